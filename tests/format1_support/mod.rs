//! How a snapshot is observed and continued. Release 0.1.0 ran this same code to write the records, so a change here
//! means running `tests/fixtures/write_format1/run.sh` again, and only that release's calls may be used.

pub mod field;
pub mod sleep;

use std::collections::BTreeMap;

/// What public calls showed, by name.
pub type Record = BTreeMap<String, String>;

/// A checksum of numbers, in which all NaNs are alike, as are both zeros.
#[derive(Default)]
struct Checksum(crc32fast::Hasher);

impl Checksum {
    fn add(&mut self, values: impl IntoIterator<Item = f64>) {
        for value in values {
            self.0.update(&(if value.is_nan() { u64::MAX } else { (value + 0.0).to_bits() }).to_le_bytes());
        }
    }

    fn add_record(&mut self, record: &Record) {
        record.values().for_each(|value| self.0.update(value.as_bytes()));
    }

    fn finish(self) -> String {
        format!("{:08x}", self.0.finalize())
    }
}

fn checksum(values: impl IntoIterator<Item = f64>) -> String {
    let mut sum = Checksum::default();
    sum.add(values);
    sum.finish()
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
