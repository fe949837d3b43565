//! The envelope round every snapshot: an 8-byte tag, the format version, a postcard payload and a CRC-32.

use std::{cell::Cell, fmt, marker::PhantomData};

use serde::{
    Deserialize, Deserializer, Serialize,
    de::{self, DeserializeOwned, SeqAccess, Visitor},
};

use crate::{Error, Result, memory};

/// What a snapshot holds.
#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Field,
    Sleep,
    Exchange,
    Coupling,
    Mujoco,
}

impl Kind {
    /// The newest format that this library writes and reads.
    fn version(self) -> u32 {
        match self {
            Self::Coupling | Self::Mujoco => 1,
            Self::Exchange => 2,
            Self::Field => 3,
            Self::Sleep => 3,
        }
    }

    fn tag_and_name(self) -> (&'static [u8; 8], &'static str) {
        match self {
            Self::Coupling => (b"TALUSCPL", "coupling"),
            Self::Exchange => (b"TALUSXCH", "exchange"),
            Self::Field => (b"TALUSFLD", "field"),
            Self::Mujoco => (b"TALUSMJC", "coupling to MuJoCo"),
            Self::Sleep => (b"TALUSSLP", "sleep controller"),
        }
    }
}

/// Refuses a snapshot.
pub(crate) fn bad(why: impl ToString) -> Error {
    Error::BadSnapshot(why.to_string())
}

pub(crate) fn seal(kind: Kind, state: &impl Serialize) -> Result<Vec<u8>> {
    let size = postcard::serialize_with_flavor(state, postcard::ser_flavors::Size::default()).map_err(bad)?;
    let mut bytes = memory::with_capacity(size + 16)?;
    bytes.extend(kind.tag_and_name().0);
    bytes.extend(kind.version().to_le_bytes());
    let mut bytes = postcard::to_extend(state, bytes).map_err(bad)?;
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    Ok(bytes)
}

/// The format and the payload. The checksum catches accidents only, so the caller still has to check every value.
pub(crate) fn unseal(kind: Kind, bytes: &[u8]) -> Result<(u32, &[u8])> {
    let truncated = || bad(format_args!("it is truncated, at {} bytes", bytes.len()));
    let (checked, checksum) = bytes.split_last_chunk::<4>().ok_or_else(truncated)?;
    let (tag, rest) = checked.split_first_chunk::<8>().ok_or_else(truncated)?;
    let (version, payload) = rest.split_first_chunk::<4>().ok_or_else(truncated)?;
    let (expected, name) = kind.tag_and_name();
    if tag != expected {
        return Err(bad(format_args!("these bytes are not a saved {name}")));
    }
    let (version, newest) = (u32::from_le_bytes(*version), kind.version());
    if version > newest {
        return Err(bad(format_args!("its format, {version}, is newer than this library's, {newest}: upgrade Talus")));
    }
    if version == 0 || crc32fast::hash(checked) != u32::from_le_bytes(*checksum) {
        return Err(bad("its checksum does not match, so it was truncated or altered"));
    }
    Ok((version, payload))
}

pub(crate) fn decode<T: DeserializeOwned>(payload: &[u8]) -> Result<T> {
    let refuse = |error| if RAN_OUT.take() { Error::OutOfMemory } else { bad(error) };
    match postcard::take_from_bytes(payload).map_err(refuse)? {
        (state, []) => Ok(state),
        _ => Err(bad("bytes follow its end")),
    }
}

thread_local! {
    /// Tells `decode` why a list failed, since postcard's errors carry no cause.
    static RAN_OUT: Cell<bool> = const { Cell::new(false) };
}

/// Reads a saved `Vec`. It grows with the bytes really read, and fails where serde's own would abort the host.
pub(crate) fn list<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Vec<T>, D::Error> {
    deserializer.deserialize_seq(Items(PhantomData))
}

/// A `Vec` that is read by [`list`], for where no field can carry the attribute.
#[derive(Serialize, Deserialize)]
#[serde(bound(deserialize = "T: Deserialize<'de>"))]
pub(crate) struct List<T>(#[serde(deserialize_with = "list")] pub Vec<T>);

impl<T> Default for List<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

struct Items<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for Items<T> {
    type Value = Vec<T>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut saved: A) -> Result<Vec<T>, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = saved.next_element()? {
            memory::push(&mut items, item).inspect_err(|_| RAN_OUT.set(true)).map_err(de::Error::custom)?;
        }
        Ok(items)
    }
}
