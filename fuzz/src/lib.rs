//! What the fuzz targets share.

use arbitrary::{Arbitrary, Result, Unstructured};
use talus::soil::{AUTOMATIC_ITERATIONS, Options, Pose, Quaternion};

const EXTREMES: [f64; 12] =
    [f64::NAN, f64::INFINITY, f64::MAX, f64::MIN_POSITIVE, 1e-160, 1e-30, 1e-9, 1e-4, 40.0, 1e5, 1e9, 1e18];

/// Mostly from -1 to 1, so that calls get past their checks. It is often round, and sometimes extreme.
#[derive(Clone, Copy, Debug)]
pub struct Number(pub f64);

impl Arbitrary<'_> for Number {
    fn arbitrary(input: &mut Unstructured) -> Result<Self> {
        Ok(Self(match input.arbitrary::<i8>()? {
            i8::MIN => input.arbitrary()?,
            -127 => -*input.choose(&EXTREMES)?,
            127 => *input.choose(&EXTREMES)?,
            round @ -20..=20 => f64::from(round) / 20.0,
            _ => f64::from(input.arbitrary::<i16>()?) / 32_768.0,
        }))
    }
}

/// Mostly below `LIMIT`, and sometimes anything.
#[derive(Clone, Copy, Debug)]
pub struct Small<const LIMIT: u32>(pub u32);

impl<const LIMIT: u32> Arbitrary<'_> for Small<LIMIT> {
    fn arbitrary(input: &mut Unstructured) -> Result<Self> {
        Ok(Self(match input.arbitrary::<u8>()? {
            u8::MAX => input.arbitrary()?,
            byte => u32::from(byte) % LIMIT,
        }))
    }
}

pub type Vector = [Number; 3];

pub fn plain<const N: usize>(numbers: [Number; N]) -> [f64; N] {
    numbers.map(|number| number.0)
}

/// A pose near the origin, level or turned.
#[derive(Arbitrary, Clone, Copy, Debug)]
pub struct Place(Vector, Option<[Number; 4]>);

impl From<Place> for Pose {
    fn from(Place(position, rotation): Place) -> Self {
        let wxyz = rotation.map_or([1.0, 0.0, 0.0, 0.0], plain);
        let length = wxyz.iter().map(|part| part * part).sum::<f64>().sqrt();
        let [w, x, y, z] = wxyz.map(|part| if length < 2.0 { part / length } else { part });
        Self { position: plain(position), rotation: Quaternion { w, x, y, z } }
    }
}

/// Most edits replace one whole value, so that the values after it are still read as what they are.
#[derive(Arbitrary, Debug)]
pub enum Edit {
    Byte(u8),
    Float(Number),
    Varint { bits: u8, below: u8 },
    Insert(Vec<u8>),
    Remove(u8),
}

impl Edit {
    fn apply(&self, bytes: &mut Vec<u8>, at: usize) {
        let (length, new) = match *self {
            Self::Byte(byte) => (1, vec![byte]),
            Self::Float(number) => (8, number.0.to_le_bytes().to_vec()),
            Self::Varint { bits, below } => {
                let value = ((1_u128 << (bits % 65)) as u64).wrapping_sub(below.into());
                let parts = std::iter::successors(Some(value), |&rest| (rest > 127).then_some(rest >> 7));
                let old = bytes[at..].iter().take_while(|&&byte| byte > 127).count() + 1;
                (old, parts.map(|rest| rest as u8 & 127 | u8::from(rest > 127) << 7).collect())
            }
            Self::Insert(ref new) => (0, new.clone()),
            Self::Remove(count) => (count.into(), Vec::new()),
        };
        bytes.splice(at..bytes.len().min(at + length), new);
    }
}

/// A snapshot with each edit made at its place, and its checksum repaired.
pub fn altered(snapshot: &[u8], edits: &[(u16, Edit)]) -> Vec<u8> {
    let mut bytes = snapshot[..snapshot.len() - 4].to_vec();
    for (at, edit) in edits {
        let at = usize::from(*at) % (bytes.len() + 1);
        edit.apply(&mut bytes, at);
    }
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// Whether a step is meant to take long, which is then no fault.
pub fn asks_for_long_work(options: &Options) -> bool {
    let pace = (options.gravity / options.cell_size).sqrt() / options.cell_size;
    let is_long =
        if options.max_iterations == AUTOMATIC_ITERATIONS { pace > 1e4 } else { options.max_iterations > 100 };
    is_long || options.iterations_per_second > 1e4
}
