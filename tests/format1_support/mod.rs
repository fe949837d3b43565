//! How a snapshot is observed, as release 0.1.0 observed it for its record, and how it is run on.

pub mod field;
pub mod sleep;

use std::collections::BTreeMap;

/// What public calls showed, by name.
pub type Record = BTreeMap<String, String>;

/// A checksum of numbers, in which all NaNs are alike, as are both zeros.
pub fn checksum(values: impl IntoIterator<Item = f64>) -> String {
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
