//! Finds the fenced blocks of the README and of `docs/`.

use std::{fs, path::Path};

#[derive(Clone)]
pub struct Block {
    /// The page and the line, such as `install_12`.
    pub name: String,
    pub language: String,
    pub code: String,
    /// The file named by a `<!-- from: path -->` line just above the fence.
    pub excerpt_of: Option<String>,
}

/// The blocks of the checkout at `top`.
pub fn all(top: &Path) -> Vec<Block> {
    let pages = fs::read_dir(top.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut pages: Vec<_> = pages.filter(|page| page.extension().is_some_and(|end| end == "md")).collect();
    pages.sort();
    pages.insert(0, top.join("README.md"));
    let blocks = pages.iter().map(|page| (page.file_stem().unwrap().to_str().unwrap(), fs::read_to_string(page)));
    blocks.flat_map(|(page, text)| parse(page, &text.unwrap())).collect()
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
