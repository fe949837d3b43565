//! No tier of `soil` uses one above it, and only the store can write to the terrain.

use std::{fs, path::Path};

use syn::{UseTree, visit::Visit};

/// From the top. `batch` steps many fields, and so is above them.
const TIERS: [&str; 12] =
    ["batch", "field", "meshing", "step", "snapshot", "solve", "forces", "store", "bodies", "terrain", "shape", "base"];

/// The paths that a file names, from the crate's root.
struct Paths {
    module: Vec<String>,
    found: Vec<Vec<String>>,
    writes_terrain: bool,
}

impl Paths {
    fn add(&mut self, path: &[String]) {
        let ups = path.iter().take_while(|part| *part == "super").count();
        if ups > 0 {
            self.found.push([&self.module[..self.module.len() - ups], &path[ups..]].concat());
        } else if path[0] == "crate" {
            self.found.push(path[1..].to_vec());
        }
    }

    fn add_tree(&mut self, before: &[String], tree: &UseTree) {
        let and = |name: String| [before, &[name]].concat();
        match tree {
            UseTree::Path(path) => self.add_tree(&and(path.ident.to_string()), &path.tree),
            UseTree::Name(name) => self.add(&and(name.ident.to_string())),
            UseTree::Rename(rename) => self.add(&and(rename.ident.to_string())),
            UseTree::Glob(_) => self.add(&and("*".into())),
            UseTree::Group(group) => group.items.iter().for_each(|tree| self.add_tree(before, tree)),
        }
    }
}

impl Visit<'_> for Paths {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_tree(&[], &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.add(&path.segments.iter().map(|part| part.ident.to_string()).collect::<Vec<_>>());
        syn::visit::visit_path(self, path);
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        self.module.push(item.ident.to_string());
        syn::visit::visit_item_mod(self, item);
        self.module.pop();
    }

    fn visit_type_reference(&mut self, to: &syn::TypeReference) {
        let is_terrain =
            matches!(&*to.elem, syn::Type::Path(it) if it.path.segments.iter().any(|it| it.ident == "Terrain"));
        self.writes_terrain |= is_terrain && to.mutability.is_some();
        syn::visit::visit_type_reference(self, to);
    }
}

/// What the source of a module of `soil` does that its tier may not.
fn trespasses(module: &[&str], source: &str) -> Vec<String> {
    let rank = |tier: &str| TIERS.iter().position(|&it| it == tier);
    let own = rank(module[0]).unwrap_or_else(|| panic!("{} is not a known tier", module[0]));
    let module = ["soil"].iter().chain(module).map(|part| part.to_string()).collect();
    let mut paths = Paths { module, found: Vec::new(), writes_terrain: false };
    paths.visit_file(&syn::parse_file(source).unwrap());
    // What `soil` itself exports could come from any tier, so only the top one may use that.
    let is_above = |path: &&Vec<String>| match (path[0].as_str(), path.get(1)) {
        ("soil", next) => next.and_then(|tier| rank(tier)).unwrap_or(0) < own,
        (other, _) => ["coupling", "exchange", "ffi", "sleep"].contains(&other),
    };
    let mut found: Vec<_> = paths.found.iter().filter(is_above).map(|path| path.join("::")).collect();
    found.extend((paths.writes_terrain && !["store", "terrain"].contains(&TIERS[own])).then(|| "&mut Terrain".into()));
    found
}

/// Checks every file under `folder`, and gives their number.
fn check_folder(folder: &Path, module: &[&str]) -> usize {
    let check = |path: &Path| {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let module = if name == "mod" { module.to_vec() } else { [module, &[name]].concat() };
        if path.is_dir() {
            return check_folder(path, &module);
        } else if !module.is_empty() {
            assert_eq!(trespasses(&module, &fs::read_to_string(path).unwrap()), [""; 0], "in {}", path.display());
        }
        1
    };
    fs::read_dir(folder).unwrap().map(|entry| check(&entry.unwrap().path())).sum()
}

#[test]
fn no_tier_uses_one_above_it() {
    assert!(check_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/soil"), &[]) > TIERS.len());
}

#[test]
fn each_way_of_reaching_upwards_is_seen() {
    for source in [
        "use crate::soil::{base::NONE, solve::Site};",
        "use super::super::field as above;",
        "use crate::soil::Field;",
        "use crate::soil::*;",
        "fn f() { crate::soil::snapshot::save(); }",
        "mod inner { use super::super::super::step::Goal; }",
        "fn f(terrain: &mut Terrain) {}",
    ] {
        assert_eq!(trespasses(&["forces", "wedge"], source).len(), 1, "{source}");
    }
    assert_eq!(trespasses(&["forces", "wedge"], "use super::{motion, super::store::Store};"), [""; 0]);
}
