//! Each snapshot that release 0.1.0 wrote opens, shows what it showed then, and runs on with no mass lost.

mod format1_support;

use std::{fs, path::Path};

use format1_support::{Record, field, sleep};
use libtest_mimic::{Arguments, Failed, Trial};
use talus::{
    sleep::Controller,
    soil::{Field, InstructionSet},
};

fn main() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format1");
    let mut trials = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let check = match path.extension().and_then(|kind| kind.to_str()) {
            Some("field") => check_field,
            Some("sleep") => check_sleep,
            _ => continue,
        };
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        let (bytes, expected) = (fs::read(&path).unwrap(), expected(&path.with_extension("txt")));
        trials.push(Trial::test(name.clone(), move || check(&name, &bytes, &expected)));
    }
    assert_eq!(trials.len(), 29, "a fixture is missing, or has been added");
    trials.sort_by(|a, b| a.name().cmp(b.name()));
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

/// The release also recorded checksums of further steps, whose bits are no promise.
fn expected(path: &Path) -> Record {
    let text = fs::read_to_string(path).unwrap();
    let recorded = text.lines().map(|line| line.split_once(" = ").unwrap());
    recorded.filter(|(name, _)| !name.ends_with("continued")).map(|(name, value)| (name.into(), value.into())).collect()
}

fn check_field(name: &str, bytes: &[u8], expected: &Record) -> Result<(), Failed> {
    let open = |bytes: &[u8]| Field::restore(bytes, InstructionSet::default()).unwrap();
    compare("as the release saved it", &field::record(name, || open(bytes)), expected)?;
    let saved_again = open(bytes).save()?;
    compare("saved again", &field::record(name, || open(&saved_again)), expected)
}

fn check_sleep(_: &str, bytes: &[u8], expected: &Record) -> Result<(), Failed> {
    compare("as the release saved it", &sleep::record(Controller::restore(bytes)?), expected)?;
    let saved_again = Controller::restore(bytes)?.save()?;
    compare("saved again", &sleep::record(Controller::restore(&saved_again)?), expected)
}

fn compare(when: &str, today: &Record, expected: &Record) -> Result<(), Failed> {
    let names = expected.keys().chain(today.keys().filter(|name| !expected.contains_key(*name)));
    let differences: String = names
        .filter(|name| today.get(*name) != expected.get(*name))
        .map(|name| format!("\n{name}\n  expected {:?}\n  today    {:?}", expected.get(name), today.get(name)))
        .collect();
    if differences.is_empty() { Ok(()) } else { Err(format!("{when}:{differences}").into()) }
}
