//! Finds the fenced blocks of the README and of `docs/`.

use std::{fs, path::Path};

#[derive(Clone)]
pub struct Block {
    /// The page and the line, such as `install_12` or `guides-dig_14`.
    pub name: String,
    pub language: String,
    pub code: String,
    /// The file named by a `<!-- from: path -->` line just above the fence.
    pub excerpt_of: Option<String>,
}

/// The blocks of the checkout at `top`.
pub fn all(top: &Path) -> Vec<Block> {
    let mut blocks = parse("README", &fs::read_to_string(top.join("README.md")).unwrap());
    add_folder(&top.join("docs"), "", &mut blocks);
    blocks
}

/// Adds the pages in `folder` and under it. Their names start with `prefix`, since two folders may share a page's name.
fn add_folder(folder: &Path, prefix: &str, blocks: &mut Vec<Block>) {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    for path in paths {
        let name = format!("{prefix}{}", path.file_stem().unwrap().display());
        if path.is_dir() {
            add_folder(&path, &format!("{name}-"), blocks);
        } else if path.extension().is_some_and(|end| end == "md") {
            blocks.extend(parse(&name, &fs::read_to_string(path).unwrap()));
        }
    }
}

fn parse(page: &str, text: &str) -> Vec<Block> {
    let (mut blocks, mut above) = (Vec::new(), "");
    let mut lines = text.lines().zip(1..);
    while let Some((line, number)) = lines.next() {
        if let Some((indent, language)) = line.split_once("```").filter(|(indent, _)| indent.trim().is_empty()) {
            let inside = lines.by_ref().map(|(line, _)| line).take_while(|line| line.trim() != "```");
            let source = above.trim().strip_prefix("<!-- from:").and_then(|rest| rest.strip_suffix("-->"));
            blocks.push(Block {
                name: format!("{page}_{number}"),
                language: language.trim().to_owned(),
                code: inside.map(|line| format!("{}\n", line.strip_prefix(indent).unwrap_or(line))).collect(),
                excerpt_of: source.map(|path| path.trim().to_owned()),
            });
        }
        above = line;
    }
    blocks
}
