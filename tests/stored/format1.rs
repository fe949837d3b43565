//! The snapshots of release 0.1.0, against the whole of their records.

use std::{fs, path::Path};

use anyhow::{Result, ensure};
use talus::{
    sleep::Controller,
    soil::{Field, InstructionSet},
};

use super::{Record, field, fixtures, sleep};
use crate::state::cases::check_all;

#[test]
fn a_field_shows_what_the_release_recorded() {
    let paths = fixtures("format1", "field");
    assert_eq!(paths.len(), 25, "a fixture is missing, or has been added");
    check_all(paths, |path| {
        let (name, bytes) = (path.file_stem().unwrap().to_string_lossy(), fs::read(path)?);
        let open = |bytes: &[u8]| Field::restore(bytes, InstructionSet::default()).unwrap();
        compare("as the release saved it", &field::record(&name, || open(&bytes)), path)?;
        let saved_again = open(&bytes).save()?;
        compare("saved again", &field::record(&name, || open(&saved_again)), path)
    });
}

#[test]
fn a_controller_shows_what_the_release_recorded() {
    let paths = fixtures("format1", "sleep");
    assert_eq!(paths.len(), 4, "a fixture is missing, or has been added");
    check_all(paths, |path| {
        let controller = Controller::restore(&fs::read(path)?)?;
        let saved_again = controller.save()?;
        compare("as the release saved it", &sleep::record(controller), path)?;
        compare("saved again", &sleep::record(Controller::restore(&saved_again)?), path)
    });
}

/// The release also recorded checksums of further steps, whose bits are no promise.
fn recorded(fixture: &Path) -> Record {
    let text = fs::read_to_string(fixture.with_extension("txt")).unwrap();
    let lines = text.lines().map(|line| line.split_once(" = ").unwrap());
    lines.filter(|(name, _)| !name.ends_with("continued")).map(|(name, value)| (name.into(), value.into())).collect()
}

fn compare(when: &str, today: &Record, fixture: &Path) -> Result<()> {
    let expected = recorded(fixture);
    let names = expected.keys().chain(today.keys().filter(|name| !expected.contains_key(*name)));
    let differences: String = names
        .filter(|name| today.get(*name) != expected.get(*name))
        .map(|name| format!("\n{name}\n  expected {:?}\n  today    {:?}", expected.get(name), today.get(name)))
        .collect();
    ensure!(differences.is_empty(), "{when}:{differences}");
    Ok(())
}
