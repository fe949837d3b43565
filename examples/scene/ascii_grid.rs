//! Reads an ESRI ASCII raster.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};

const KEYS: [&str; 10] =
    ["ncols", "nrows", "xllcorner", "yllcorner", "xllcenter", "yllcenter", "cellsize", "dx", "dy", "nodata_value"];

pub struct Raster {
    pub size: [u32; 2],
    pub cell_size: f64,
    /// The centre of the south-western cell.
    pub origin: [f64; 2],
    /// x fastest, the southern row first, and NaN for no data.
    pub heights: Vec<f64>,
}

/// Tools set to some languages write a decimal comma.
fn number(word: &str) -> Result<f64> {
    word.parse()
        .or_else(|_| word.replacen(',', ".", 1).parse())
        .ok()
        .with_context(|| format!("{word:?} is not a number"))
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
    let is_geographic = cell_size < 0.01 && (1.0..=360.0).contains(&x.abs()) && (1.0..=90.0).contains(&y.abs());
    ensure!(!is_geographic, "cells of {cell_size} at ({x}, {y}) look like degrees: project the raster to metres");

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
            CLEAN.replace("value -9999", "value -3.40282e+38").replace("-9999", "-3.4028234663852886e+38"),
            CLEAN.replace("2.5\n", "2,5 "),
        ] {
            assert_eq!(summary(&text), summary(CLEAN), "{text}");
        }
    }

    #[test]
    fn a_bad_file_gets_its_cause() {
        for (text, cause) in [
            (CLEAN.replace(" 4\n", ""), "3 values"),
            (CLEAN.replace("cellsize 2", "dx 2\ndy 3"), "square"),
            (CLEAN.replace("cellsize 2", "cellsize 0.000277778"), "degrees"),
            (CLEAN.replace("nrows 2\n", ""), "no nrows"),
            (CLEAN.replace("nrows 2", "nrows 1e12"), "nrows cannot"),
            (CLEAN.replace(" 4", " four"), "row 2, column 2"),
        ] {
            assert!(format!("{:#}", parse(&text).err().unwrap()).contains(cause), "{text}");
        }
    }
}
