//! Reads an ESRI ASCII raster.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};

use crate::files;

const KEYS: [&str; 10] =
    ["ncols", "nrows", "xllcorner", "yllcorner", "xllcenter", "yllcenter", "cellsize", "dx", "dy", "nodata_value"];
const MARKS: [f64; 12] =
    [-999999.0, -99999.0, -32768.0, -32767.0, -9999.9, -9999.0, -999.9, -999.0, 9999.0, 32767.0, 65535.0, 99999.0];
/// A mark is a real height if other heights come within one unit, or within this share of their range.
const MARK_GAP: f64 = 0.01;
/// No ground is this far from its datum, even in millimetres.
const FARTHEST: f64 = 1e8;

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
        let is_nan = ["null", "1.#qnan", "1.#snan", "1.#ind", "nan(ind)", "nan(snan)"].contains(&word.as_str());
        if is_nan { Ok(f64::NAN) } else { Err(error) }
    })
}

/// Refuses a usual mark for no data that stands clear of all other heights, since it would swallow or bury the site.
fn check_marks(heights: &[f64]) -> Result<()> {
    let is_mark = |height: f64| MARKS.contains(&height) || height.abs() > FARTHEST;
    let others = heights.iter().filter(|&&height| !is_mark(height));
    let (low, high) = others.fold((f64::MAX, f64::MIN), |(low, high), &it| (low.min(it), high.max(it)));
    let margin = (MARK_GAP * (high - low)).max(1.0);
    let near = low - margin..=high + margin;
    match heights.iter().find(|&&height| is_mark(height) && (low > high || !near.contains(&height))) {
        Some(mark) => bail!(
            "it holds {mark:?}, which it does not call no-data: give --nodata={mark:?}, or --nodata none if it is ground"
        ),
        None => Ok(()),
    }
}

impl Raster {
    /// Makes `value` no-data too, and then looks for marks. NaN says that all heights are real.
    pub fn with_no_data(mut self, value: Option<f64>) -> Result<Self> {
        self.heights.iter_mut().filter(|height| Some(**height) == value).for_each(|height| *height = f64::NAN);
        if !value.is_some_and(f64::is_nan) {
            check_marks(&self.heights)?;
        }
        Ok(self)
    }
}

pub fn parse(text: &str) -> Result<Raster> {
    let mut words = text.split_whitespace().peekable();
    let mut header = HashMap::new();
    while let Some(word) = words.next_if(|word| word.starts_with(char::is_alphabetic) && number(word).is_err()) {
        let key = word.to_lowercase();
        ensure!(KEYS.contains(&key.as_str()), "{word:?} is not a header key; those are {}", KEYS.join(", "));
        let value = number(words.next().unwrap_or_default()).with_context(|| format!("in the header's {key}"))?;
        ensure!(header.insert(key, value).is_none(), "the header has {word} twice");
    }
    let get = |key: &str| header.get(key).copied().with_context(|| format!("the header has no {key}"));
    let count = |key: &str| {
        let count = get(key)?;
        ensure!(
            count.fract() == 0.0 && (1.0..=talus::soil::MAX_SIDE.into()).contains(&count),
            "{key} cannot be {count}"
        );
        Ok(count as u32)
    };
    let size = [count("ncols")?, count("nrows")?];
    let cell_size = match (get("dx"), get("dy")) {
        (Ok(dx), Ok(dy)) if (dx / dy - 1.0).abs() < 1e-6 => dx,
        (Ok(dx), Ok(dy)) => bail!("the cells are {dx} by {dy}: resample the raster to square ones"),
        _ => get("cellsize")?,
    };
    let centre =
        |axis| get(&format!("{axis}llcenter")).or_else(|_| Ok(get(&format!("{axis}llcorner"))? + cell_size / 2.0));
    let [x, y]: [Result<f64>; 2] = ["x", "y"].map(centre);
    let (x, y) = (x?, y?);

    // Tools round the header's no-data value differently from the cells', so the two are compared as 32-bit floats.
    let no_data = get("nodata_value").unwrap_or(-9999.0);
    let is_void =
        |value: f64| value as f32 == no_data as f32 || (no_data.abs() > 1e37 && (value / no_data - 1.0).abs() < 1e-4);
    let (width, expected) = (size[0] as usize, size[0] as usize * size[1] as usize);
    let values = words.enumerate().map(|(index, word)| {
        let value =
            number(word).with_context(|| format!("in row {}, column {}", index / width + 1, index % width + 1))?;
        Ok(if is_void(value) { f64::NAN } else { value })
    });
    let mut heights = values.collect::<Result<Vec<f64>>>()?;
    ensure!(heights.len() == expected, "it has {} values, and ncols times nrows is {expected}", heights.len());
    heights.reverse();
    heights.chunks_mut(width).for_each(<[f64]>::reverse);
    Ok(Raster { size, cell_size, origin: [x, y], heights })
}

#[cfg(test)]
mod tests {
    use super::parse;

    const CLEAN: &str =
        "ncols 2\nnrows 2\nxllcorner 10\nyllcorner 20\ncellsize 2\nNODATA_value -9999\n1 2.5\n-9999 4\n";

    fn summary(text: &str) -> String {
        let raster = parse(text).unwrap();
        format!("{:?} {} {:?} {:?}", raster.size, raster.cell_size, raster.origin, raster.heights)
    }

    #[test]
    fn the_northern_row_comes_last_and_the_origin_is_a_centre() {
        assert_eq!(summary(CLEAN), "[2, 2] 2 [11.0, 21.0] [NaN, 4.0, 1.0, 2.5]");
    }

    #[test]
    fn every_dialect_reads_as_the_clean_file() {
        for text in [
            CLEAN.to_uppercase(),
            CLEAN.replace('\n', " \r\n\r\n").replace(' ', "\t "),
            CLEAN.replace("corner 10", "center 11").replace("corner 20", "center 21"),
            CLEAN.replace("cellsize 2", "dx 2\ndy 2.0"),
            CLEAN.replace("NODATA_value -9999\n", ""),
            CLEAN.replace("-9999", "nan"),
            CLEAN.replace("-9999", "null"),
            CLEAN.replace("-9999", "-1.#QNAN"),
            CLEAN.replace("-9999", "-1.#IND00"),
            CLEAN.replace("value -9999", "value -3.40282e+38").replace("-9999", "-3.4028234663852886e+38"),
            CLEAN.replace("2.5\n", "2,5 "),
        ] {
            assert_eq!(summary(&text), summary(CLEAN), "{text}");
        }
    }

    #[test]
    fn an_undeclared_mark_is_never_taken_for_ground() {
        for mark in [65535.0, 32767.0, -9999.0, -3.4e38] {
            let text = CLEAN.replace("-9999", "nan").replace(" 4", &format!(" {mark:?}"));
            let last = |flag| parse(&text).unwrap().with_no_data(flag).map(|raster| raster.heights[1]);
            assert!(last(None).unwrap_err().to_string().contains("does not call no-data"));
            assert!(last(Some(mark)).unwrap().is_nan());
            assert_eq!(last(Some(f64::NAN)).unwrap(), mark);
        }
    }

    #[test]
    fn a_bad_file_gets_its_cause() {
        for (text, cause) in [
            (CLEAN.replace(" 4\n", ""), "3 values"),
            (CLEAN.replace("cellsize 2", "dx 2\ndy 3"), "square"),
            (CLEAN.replace("nrows 2\n", ""), "no nrows"),
            (CLEAN.replace("nrows 2", "nrows 1e12"), "nrows cannot"),
            (CLEAN.replace(" 4", " four"), "row 2, column 2"),
        ] {
            assert!(format!("{:#}", parse(&text).err().unwrap()).contains(cause), "{text}");
        }
    }
}
