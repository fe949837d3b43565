//! Builds and runs each program of `cpp_tests/`.

use std::fs;

use libtest_mimic::Trial;

use crate::{
    build::{build_and_run, root},
    trial,
};

pub fn trials() -> Vec<Trial> {
    let paths = fs::read_dir(root().join("cpp_tests")).unwrap().map(|entry| entry.unwrap().path());
    let mut sources: Vec<_> = paths.filter(|path| path.extension().is_some_and(|e| e == "c" || e == "cpp")).collect();
    sources.sort();
    let trials = sources.into_iter().map(|source| {
        let name = format!("cpp::{}", source.file_stem().unwrap().display());
        trial(name, move || drop(build_and_run(&source, &root().join("include"))))
    });
    trials.collect()
}
