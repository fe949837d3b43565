//! Keeps the episodes' player complete as `Field` gains methods.

use std::{fs, path::Path};

const PLAYER: [&str; 2] = [include_str!("host.rs"), include_str!("../view.rs")];

/// The `pub fn`s in every `impl Field` block under `path`. It relies on rustfmt's layout.
fn public_methods(path: &Path) -> Vec<String> {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().flat_map(|entry| public_methods(&entry.unwrap().path())).collect();
    }
    let (mut methods, mut is_in_field) = (Vec::new(), false);
    for line in fs::read_to_string(path).unwrap().lines() {
        if line.starts_with("impl") || line == "}" {
            is_in_field = line.ends_with(" Field {") || line.ends_with("::Field {");
        } else if is_in_field && line.starts_with("    pub ") {
            let name = line.split_once(" fn ").and_then(|(_, rest)| rest.split(['(', '<']).next());
            methods.extend(name.map(str::to_owned));
        }
    }
    methods
}

#[test]
fn the_player_makes_every_public_call() {
    let methods = public_methods(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    assert!(methods.len() >= 45, "the search has lost sight of some methods, and finds only {methods:?}");
    let player: String = PLAYER.concat().split_whitespace().collect();
    let is_played =
        |name: &str| [format!("field.{name}("), format!("Field::{name}(")].iter().any(|it| player.contains(it));
    let missing: Vec<_> = methods.iter().filter(|name| !is_played(name)).collect();
    assert!(missing.is_empty(), "add {missing:?} to `Call` and `Host::call`, or to `View` if they only read");
}
