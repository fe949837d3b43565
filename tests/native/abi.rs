//! The ABI gate: what was built against each release in `abi/` works with today's library.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use libtest_mimic::Trial;

use crate::{
    build::{self, BUILD, compiler, root, run},
    trial,
};

pub fn trials() -> Vec<Trial> {
    let mut trials = vec![trial("abi::first_sizes", first_sizes_are_those_first_released)];
    for release in frozen_releases() {
        let name = format!("abi::{}", release.file_name().unwrap().display());
        if cfg!(target_os = "linux") {
            let release = release.clone();
            trials.push(trial(format!("{name}::symbols"), move || symbols_are_still_exported(&release)));
        }
        trials.push(trial(format!("{name}::declarations"), move || declarations_are_unchanged(&release)));
    }
    assert!(trials.len() > 1, "no release is frozen: run abi/freeze.sh");
    trials
}

/// The folders of `abi/`, oldest first.
fn frozen_releases() -> Vec<PathBuf> {
    let paths = fs::read_dir(root().join("abi")).unwrap().map(|entry| entry.unwrap().path());
    let mut folders: Vec<_> = paths.filter(|path| path.is_dir()).collect();
    folders.sort_by_key(|folder| {
        let version = folder.file_name().unwrap().to_string_lossy();
        version.split('.').map(|part| part.parse::<u32>().unwrap()).collect::<Vec<_>>()
    });
    folders
}

fn symbols_are_still_exported(release: &Path) {
    let exported = build::symbols();
    for symbol in fs::read_to_string(release.join("symbols.txt")).unwrap().lines() {
        assert!(exported.lines().any(|line| line == symbol), "{symbol} is gone");
    }
}

/// The constants, types and functions of a `talus.h`, each on one line.
fn declarations(folder: &Path) -> Vec<String> {
    let header = fs::read_to_string(folder.join("include/talus.h")).unwrap();
    let code = header.split("/*").map(|part| part.split_once("*/").map_or(part, |(_, code)| code)).collect::<String>();
    // cbindgen puts a blank line between declarations, and only spaces before a field's comment.
    let items = code.split("\n\n").map(|item| item.split_whitespace().collect::<Vec<_>>().join(" "));
    items.filter(|item| item.starts_with("#define TALUS_") || item.ends_with(';')).collect()
}

/// A struct with a `struct_size` may gain fields at its end. Any may give a reserved field a name, or leave a deleted
/// option's slot reserved.
fn is_kept(old: &str, new: &str) -> bool {
    let (Some((old_fields, name)), Some((new_fields, new_name))) = (old.split_once("; }"), new.split_once("; }"))
    else {
        return old == new;
    };
    let (old_fields, new_fields): (Vec<_>, Vec<_>) = (old_fields.split(';').collect(), new_fields.split(';').collect());
    let is_same = |(old, new): (&&str, &&str)| {
        let ((old_kind, old_name), (kind, name)) = (old.rsplit_once(' ').unwrap(), new.rsplit_once(' ').unwrap());
        let names = [old_name, name];
        let is_slot = names.iter().any(|it| it.starts_with("reserved")) && !names.concat().contains(['*', '[']);
        old == new || (is_slot && old_kind == kind)
    };
    let has_grown = old.contains("struct_size") && new_fields.len() > old_fields.len();
    name == new_name
        && (has_grown || new_fields.len() == old_fields.len())
        && old_fields.iter().zip(&new_fields).all(is_same)
}

fn declarations_are_unchanged(release: &Path) {
    let (frozen, today) = (declarations(release), declarations(root()));
    assert!(frozen.contains(&"#define TALUS_OK 0".to_owned()), "the frozen header was not understood");
    for old in frozen.into_iter().filter(|old| !old.starts_with("#define TALUS_VERSION_")) {
        assert!(today.iter().any(|new| is_kept(&old, new)), "this is gone or changed: {old}");
    }
}

/// All the Rust in a folder and those under it.
fn rust_in(folder: &Path) -> String {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| if path.is_dir() { rust_in(&path) } else { fs::read_to_string(path).unwrap() }).collect()
}

/// Each struct's `FIRST_SIZE` is its `sizeof` in the oldest header that has it.
fn first_sizes_are_those_first_released() {
    let (source, mut seen) = (rust_in(&root().join("src/ffi")), BTreeSet::new());
    for folder in frozen_releases().into_iter().chain([root().to_owned()]) {
        let mut checks = String::from("#include <talus.h>\n");
        for item in declarations(&folder).iter().filter(|item| item.contains("{ uint32_t struct_size;")) {
            let name = item.trim_end_matches(';').rsplit(' ').next().unwrap();
            if seen.insert(name.to_owned()) {
                let (_, body) = source.split_once(&format!("Growable for {name} {{")).expect(name);
                let size = body.split(['=', ';']).nth(1).unwrap().replace("size_of::<usize>()", "sizeof(void*)");
                checks += &format!("static_assert(sizeof({name}) =={size}, \"the FIRST_SIZE of {name}\");\n");
            }
        }
        let path = BUILD.join("first_sizes.cpp");
        fs::write(&path, checks).unwrap();
        run(compiler("c++17").arg("-fsyntax-only").arg("-I").arg(folder.join("include")).arg(path));
    }
    assert!(seen.contains("talus_pool"), "the headers were not understood");
}
