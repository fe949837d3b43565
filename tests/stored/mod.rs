//! What a release stored opens, shows what it showed then, and runs on with no mass lost.

mod field;
mod format1;
mod format2;
mod sleep;

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

/// What public calls showed, by name.
type Record = BTreeMap<String, String>;

/// The fixtures of one format that are of one kind, such as `field`.
fn fixtures(format: &str, kind: &str) -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(format);
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|end| end == kind)).collect()
}

/// A checksum of numbers, in which all NaNs are alike, as are both zeros.
fn checksum(values: impl IntoIterator<Item = f64>) -> String {
    let mut sum = crc32fast::Hasher::new();
    for value in values {
        sum.update(&(if value.is_nan() { u64::MAX } else { (value + 0.0).to_bits() }).to_le_bytes());
    }
    format!("{:08x}", sum.finalize())
}

fn prefixed(prefix: &str, record: Record) -> Record {
    record.into_iter().map(|(name, value)| (format!("{prefix}.{name}"), value)).collect()
}

/// The named fields of a struct as text. Its own `Debug` would change when it gains a field.
macro_rules! describe {
    ($value:expr; $($field:ident),+) => {{
        let value = &$value;
        [$(format!("{} {:?}", stringify!($field), value.$field)),+].join(", ")
    }};
}
use describe;
