//! Reads the ASCII grids of ESRI and of GRASS.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};

use crate::{files, no_data};

const KEYS: &str = "ncols nrows xllcorner yllcorner xllcenter yllcenter cellsize dx dy nodata_value \
    cols rows north south east west null type multiplier";
/// The format's own.
const DEFAULT_NO_DATA: f64 = -9999.0;
/// The share by which the sides of a square cell may differ, since headers round them.
const SQUARE: f64 = 1e-3;

pub struct Raster {
    pub size: [u32; 2],
    pub cell_size: f64,
    /// The centre of the south-western cell.
    pub origin: [f64; 2],
    /// x fastest, the southern row first, and NaN for no data.
    pub heights: Vec<f64>,
}

/// A number, or NaN as GRASS and Microsoft's C library write it.
fn number(word: &str) -> Result<f64> {
    files::number(word).or_else(|error| {
        let word = word.trim_start_matches(['-', '+']).trim_end_matches('0').to_lowercase();
        let is_nan = ["*", "null", "1.#qnan", "1.#snan", "1.#ind"].contains(&word.as_str());
        if is_nan || (word.starts_with("nan(") && word.ends_with(')')) { Ok(f64::NAN) } else { Err(error) }
    })
}

/// Stops at commas that may as well part thousands, unless another number shows that they start decimals.
fn check_commas(text: &str) -> Result<()> {
    let is_doubtful = |word: &str| {
        let parts = word.trim_start_matches(['-', '+']).split_once(',');
        parts.is_some_and(|(high, low)| matches!((high.len(), low.len()), (1 | 2, 3)) && !high.starts_with('0'))
    };
    let mut commas = text.split_whitespace().filter(|word| word.contains(','));
    match commas.next() {
        Some(word) if is_doubtful(word) && commas.all(is_doubtful) => {
            bail!("the comma in {word} may part thousands: remove the commas, or make them points")
        }
        _ => Ok(()),
    }
}

struct Header(HashMap<String, f64>);

impl Header {
    /// The one of `keys` that it has, and its value.
    fn one_of<'a>(&self, keys: &[&'a str]) -> Result<(&'a str, f64)> {
        let mut given = keys.iter().filter_map(|&key| Some((key, *self.0.get(key)?)));
        let (key, value) = given.next().with_context(|| format!("the header has no {}", keys[0]))?;
        if let Some((other, _)) = given.next() {
            bail!("the header has both {key} and {other}");
        }
        ensure!(value.is_finite(), "{key} cannot be {value}");
        Ok((key, value))
    }

    fn count(&self, key: &str) -> Result<u32> {
        let (_, count) = self.one_of(&[key])?;
        let is_valid = count.fract() == 0.0 && (1.0..=talus::soil::MAX_SIDE.into()).contains(&count);
        ensure!(is_valid, "{key} cannot be {count}");
        Ok(count as u32)
    }

    /// The cells along an axis, their size, and the centre of the first.
    fn esri_axis(&self, count: &str, axis: &str) -> Result<(u32, f64, f64)> {
        let (count, side) = (self.count(count)?, format!("d{axis}"));
        let (key, cell) = self.one_of(&["cellsize", &side])?;
        ensure!(cell > 0.0, "{key} cannot be {cell}");
        let (corner, centre) = (format!("{axis}llcorner"), format!("{axis}llcenter"));
        let (key, start) = self.one_of(&[&corner, &centre])?;
        Ok((count, cell, if key == corner { start + cell / 2.0 } else { start }))
    }

    fn grass_axis(&self, count: &str, low: &str, high: &str) -> Result<(u32, f64, f64)> {
        let (count, (_, low), (_, high)) = (self.count(count)?, self.one_of(&[low])?, self.one_of(&[high])?);
        ensure!(low < high, "its north and east must be above its south and west");
        let cell = (high - low) / f64::from(count);
        Ok((count, cell, low + cell / 2.0))
    }
}

pub fn parse(text: &str) -> Result<Raster> {
    ensure!(!text.is_empty(), "it is empty");
    check_commas(text)?;
    let mut words = text.split_whitespace().peekable();
    let mut header = Header(HashMap::new());
    while let Some(word) = words.next_if(|word| word.starts_with(char::is_alphabetic) && number(word).is_err()) {
        let (key, joined) = word.split_once(':').unwrap_or((word, ""));
        let key = key.to_lowercase();
        ensure!(KEYS.split(' ').any(|known| known == key), "{word:?} is not a header key; those are {KEYS}");
        let text = if joined.is_empty() { words.next().unwrap_or_default() } else { joined };
        let value = if key == "type" { 0.0 } else { number(text).with_context(|| format!("in the header's {key}"))? };
        ensure!(header.0.insert(key, value).is_none(), "the header has {word} twice");
    }
    let is_scaled = header.0.get("multiplier").is_some_and(|&factor| factor != 1.0);
    ensure!(!is_scaled, "it has a multiplier: remove that line, and give it as --z-unit");
    let ((columns, dx, x), (rows, dy, y), default) = if header.0.contains_key("north") {
        (header.grass_axis("cols", "west", "east")?, header.grass_axis("rows", "south", "north")?, f64::NAN)
    } else {
        (header.esri_axis("ncols", "x")?, header.esri_axis("nrows", "y")?, DEFAULT_NO_DATA)
    };
    ensure!((dx - dy).abs() <= SQUARE * dx.max(dy), "its cells are {dx} by {dy}, not square: resample it");

    let mark = header.0.get("nodata_value").or(header.0.get("null")).copied().unwrap_or(default);
    let (width, expected) = (columns as usize, columns as usize * rows as usize);
    let values = words.enumerate().map(|(index, word)| {
        let value =
            number(word).with_context(|| format!("in row {}, column {}", index / width + 1, index % width + 1))?;
        Ok(if no_data::is_mark(value, mark) { f64::NAN } else { value })
    });
    let mut heights = values.collect::<Result<Vec<f64>>>()?;
    ensure!(heights.len() == expected, "it has {} values, and ncols times nrows is {expected}", heights.len());
    heights.reverse();
    heights.chunks_mut(width).for_each(<[f64]>::reverse);
    Ok(Raster { size: [columns, rows], cell_size: (dx * dy).sqrt(), origin: [x, y], heights })
}
