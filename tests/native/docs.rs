//! Runs or checks each fenced block of the README and of `docs/`.
//!
//! Blocks in `OPT_IN` languages need more than Rust and a C++ compiler, so they run only when `TALUS_DOCS` names one.
//! With `TALUS_DOCS_ROOT`, the folder of a release's files, it runs that release's programs on today's library.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use libtest_mimic::Trial;

use crate::{
    blocks::{self, Block},
    build::{self, BUILD, root, run},
    trial,
};

const OPT_IN: [&str; 2] = ["python", "csharp"];
const NOT_CODE: [&str; 6] = ["", "text", "json", "toml", "csv", "mermaid"];

pub fn trials() -> Vec<Trial> {
    let chosen = env::var("TALUS_DOCS").ok();
    let is_wanted = |block: &Block| {
        let (language, is_excerpt) = (block.language.as_str(), block.excerpt_of.is_some());
        match &chosen {
            Some(chosen) => language == chosen && !is_excerpt,
            None => is_excerpt || !(OPT_IN.contains(&language) || NOT_CODE.contains(&language)),
        }
    };
    let release = env::var_os("TALUS_DOCS_ROOT").map(PathBuf::from);
    let mut trials = Vec::new();
    for block in blocks::all(release.as_deref().unwrap_or(root())).into_iter().filter(is_wanted) {
        let name = format!("docs::{}.{}", block.name, block.language);
        if let Some(release) = release.clone().filter(|_| ["c", "cpp", "csharp"].contains(&block.language.as_str())) {
            let block = block.clone();
            trials.push(trial(format!("{name}::as_built_then"), move || check(&block, &release)));
        }
        trials.push(trial(name, move || check(&block, root())));
    }
    assert!(!trials.is_empty(), "the docs have no such blocks");
    trials
}

/// It is built with the headers or the C# binding of `checkout`.
fn check(block: &Block, checkout: &Path) {
    let Block { name, language, code, excerpt_of } = block;
    if let Some(path) = excerpt_of {
        return check_excerpt(code, path);
    }
    let save = |extension: &str, text: &str| -> PathBuf {
        let path = BUILD.join(format!("{}-{name}.{extension}", checkout.file_name().unwrap().display()));
        fs::write(&path, text).unwrap();
        path
    };
    match language.as_str() {
        "c" | "cpp" => build::build_and_run(&save(language, code), &checkout.join("include")),
        "rust" => run_doctest(save("md", &format!("```rust\n{code}```\n"))),
        "python" => run(Command::new("python").args(["-W", "error"]).arg(save("py", code)).current_dir(&*BUILD)),
        "csharp" => run_csharp(save("cs", code), checkout),
        "cmake" => panic!("make it an excerpt of a file that CI builds, with `<!-- from: path -->` above it"),
        "sh" => {
            check_shell_names(code);
            run(Command::new("bash").arg("-n").arg(save("sh", code)))
        }
        _ => panic!("nothing checks `{language}` blocks: use `text` for what is not code"),
    };
}

/// The block's lines stand in the file in order, whatever their indent. A comment of just `...` skips any number.
fn check_excerpt(code: &str, path: &str) {
    let file = fs::read_to_string(root().join(path)).unwrap_or_else(|error| panic!("cannot read {path}: {error}"));
    let trimmed =
        |text: &str| text.lines().map(|line| line.trim().to_owned()).filter(|line| !line.is_empty()).collect();
    let (file, code): (Vec<String>, Vec<String>) = (trimmed(&file), trimmed(code));
    let mut rest = &file[..];
    for part in code.split(|line| line.trim_start_matches(['/', '#', ' ']) == "...").filter(|part| !part.is_empty()) {
        let start = rest.windows(part.len()).position(|window| window == part);
        rest = &rest[start.unwrap_or_else(|| panic!("{path} does not hold:\n{}", part.join("\n"))) + part.len()..];
    }
}

/// The project's files and cargo targets that the commands name exist.
fn check_shell_names(code: &str) {
    let words: Vec<_> = code.split_whitespace().collect();
    for (index, word) in words.iter().enumerate() {
        let folder = match index.checked_sub(1).map(|before| words[before]) {
            Some("--example") => "examples",
            Some("--bench") => "benches",
            Some("--test") if *word != "rust" => "tests",
            _ => "",
        };
        let path = root().join(folder).join(word);
        let top = word.split_once('/').map_or("", |(top, _)| top);
        let ours = [".ci", "benches", "bindings", "cpp_tests", "csharp", "examples", "python", "scenes", "tests"];
        if (ours.contains(&top) || !folder.is_empty()) && !word.contains(['*', '$']) {
            assert!(path.exists() || path.with_extension("rs").exists(), "{} does not exist", path.display());
        }
    }
}

fn run_doctest(page: PathBuf) -> String {
    let library = build::built("libtalus.rlib");
    let mut rustdoc = Command::new("rustdoc");
    rustdoc.args(["--edition", "2024", "--test"]).arg(page).arg("-L").arg(library.parent().unwrap());
    run(rustdoc.arg("--extern").arg(format!("talus={}", library.display())).current_dir(&*BUILD))
}

fn run_csharp(source: PathBuf, checkout: &Path) -> String {
    // Releases before 0.3.0 have no `Runtime` folder, and the oldest has no safe classes.
    let folder = ["csharp/Runtime", "csharp"].map(|it| checkout.join(it)).into_iter().find(|it| it.exists()).unwrap();
    let binding = ["Talus.cs", "Safe/*.cs"].map(|files| folder.join(files));
    let binding = binding.iter().filter(|files| files.parent().unwrap().exists());
    run(Command::new("mcs").args(["-unsafe", "-warnaserror"]).arg(&source).args(binding));
    let libraries = build::library().with_file_name("");
    run(Command::new("mono").arg(source.with_extension("exe")).env("LD_LIBRARY_PATH", libraries))
}
