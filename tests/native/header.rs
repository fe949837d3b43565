//! `include/talus.h` is current, portable, and declares exactly what the library exports.

use std::{collections::BTreeSet, env, fs};

use libtest_mimic::Trial;

use crate::{
    build::{self, compiler, root, run},
    trial,
};

const GENERATED: &str = include_str!(concat!(env!("OUT_DIR"), "/talus.h"));

pub fn trials() -> Vec<Trial> {
    vec![
        trial("header::is_the_generated_one", the_committed_header_is_the_generated_one),
        trial("header::is_c99_and_cpp11_with_no_padding", the_header_is_c99_and_cpp11_with_no_padding),
        trial("header::has_the_version_of_cargo_toml", the_version_macros_are_those_of_cargo_toml),
        trial("header::declares_what_is_exported", the_library_exports_exactly_what_the_header_declares)
            .with_ignored_flag(!cfg!(target_os = "linux")),
    ]
}

fn the_committed_header_is_the_generated_one() {
    let path = root().join("include/talus.h");
    if env::var_os("TALUS_BLESS").is_some() {
        fs::write(&path, GENERATED).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == GENERATED, "run `TALUS_BLESS=1 cargo test --test native header::`");
}

fn the_header_is_c99_and_cpp11_with_no_padding() {
    for (language, standard) in [("c", "c99"), ("c++", "c++11")] {
        let header = concat!(env!("OUT_DIR"), "/talus.h");
        run(compiler(standard).args(["-Wpadded", "-fsyntax-only", "-x", language, header]));
    }
}

fn the_version_macros_are_those_of_cargo_toml() {
    let parts = [env!("CARGO_PKG_VERSION_MAJOR"), env!("CARGO_PKG_VERSION_MINOR"), env!("CARGO_PKG_VERSION_PATCH")];
    let [major, minor, patch] = parts.map(|part| part.parse::<u32>().unwrap());
    let number = major * 1_000_000 + minor * 1000 + patch;
    for (name, value) in [("MAJOR", major), ("MINOR", minor), ("PATCH", patch), ("NUMBER", number)] {
        let definition = format!("#define TALUS_VERSION_{name} {value}");
        assert!(GENERATED.lines().any(|line| line == definition), "src/ffi/status.rs should give `{definition}`");
    }
}

fn the_library_exports_exactly_what_the_header_declares() {
    let code = GENERATED.lines().filter(|line| !line.starts_with([' ', '/', '#']) && !line.starts_with("typedef"));
    let declared: BTreeSet<_> = code.filter_map(|line| line.split_once('(')?.0.rsplit([' ', '*']).next()).collect();
    let symbols = build::symbols();
    assert!(declared.contains("talus_version"));
    assert_eq!(symbols.lines().collect::<BTreeSet<_>>(), declared);
}
