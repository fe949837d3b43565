//! Decides what an ASCII grid measures in: by the flags, or else by its `.prj`.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::{ascii_grid::Raster, files};

/// Smaller cells are more often degrees, of up to a kilometre, than metres.
const DOUBTFUL_CELL: f64 = 0.01;
/// Words in the names of projections for the whole world, whose metres are not the ground's.
const WORLD_MAPS: [&str; 8] =
    ["MERCATOR", "CYLINDRICAL", "EQUIRECTANGULAR", "PLATE", "SINUSOIDAL", "MOLLWEIDE", "ROBINSON", "ECKERT"];
/// Words that make a Mercator projection a local one.
const LOCAL_MERCATORS: [&str; 2] = ["TRANSVERSE", "OBLIQUE"];

#[derive(Clone, Copy, Default, clap::Args)]
pub struct Units {
    /// The metres on the ground in one unit of a terrain file's x and y, whatever its .prj says.
    #[arg(long, value_name = "METRES", value_parser = positive)]
    pub xy_unit: Option<f64>,
    /// The metres in one unit of a terrain file's heights.
    #[arg(long, value_name = "METRES", value_parser = positive)]
    pub z_unit: Option<f64>,
    /// A height in a terrain file that means no data, or `none` if each value that looks like one is ground.
    #[arg(long, value_name = "VALUE", value_parser = no_data, allow_hyphen_values = true)]
    pub nodata: Option<f64>,
}

fn no_data(text: &str) -> Result<f64> {
    if text.eq_ignore_ascii_case("none") { Ok(f64::NAN) } else { files::number(text) }
}

fn positive(text: &str) -> Result<f64> {
    text.parse().ok().filter(|value: &f64| value.is_finite() && *value > 0.0).context("it must be a number above 0")
}

/// What a `.prj` says. Units are in metres.
struct System {
    /// Why its cells have no one size on the ground, if that is so.
    fault: Option<&'static str>,
    xy_unit: f64,
    z_unit: Option<f64>,
}

impl System {
    /// Reads well-known text of either version, or ArcInfo's lines of a key and a value.
    fn parse(text: &str) -> Result<Self> {
        let text = text.to_uppercase();
        let (is_geographic, projection, xy_unit, z_unit);
        if text.contains('[') {
            let text: String = text.split_whitespace().collect();
            let vertical = ["VERTCS[", "VERT_CS[", "VERTCRS["].iter().find_map(|key| text.find(key));
            let (flat, upright) = text.split_at(vertical.unwrap_or(text.len()));
            let has = |keys: &[&str]| keys.iter().any(|key| flat.contains(&format!("{key}[")));
            is_geographic = !has(&["PROJCS", "PROJCRS", "LOCAL_CS", "ENGCRS"]);
            let name = ["PROJECTION[\"", "METHOD[\""].iter().find_map(|key| flat.split(key).nth(1)?.split('"').next());
            projection = name.unwrap_or_default().to_owned();
            (xy_unit, z_unit) = (last_unit(flat), last_unit(upright));
        } else {
            let value = |key| text.lines().find_map(|line| line.trim().strip_prefix(key)).map(str::trim);
            let unit = |key| match value(key)? {
                "METERS" | "METRES" => Some(1.0),
                "FEET" => Some(1200.0 / 3937.0),
                in_a_metre => positive(in_a_metre).ok().map(f64::recip),
            };
            projection = value("PROJECTION").context("it is not a coordinate system")?.to_owned();
            is_geographic = projection == "GEOGRAPHIC";
            (xy_unit, z_unit) = (unit("UNITS").or(value("UNITS").is_none().then_some(1.0)), unit("ZUNITS"));
        }
        let is_named = |words: &[&str]| words.iter().any(|word| projection.contains(word));
        let fault = if is_geographic {
            Some("its cells are in degrees")
        } else {
            (is_named(&WORLD_MAPS) && !is_named(&LOCAL_MERCATORS)).then_some("its projection stretches the ground")
        };
        Ok(Self { fault, xy_unit: is_geographic.then_some(1.0).or(xy_unit).context("it names no unit")?, z_unit })
    }
}

/// The size of the last `UNIT["name",size]`, which is that of the axes.
fn last_unit(text: &str) -> Option<f64> {
    positive(text.rsplit_once("UNIT[\"")?.1.split_once("\",")?.1.split([',', ']']).next()?).ok()
}

/// Stops at a grid with no `.prj` that could as well be in degrees. `talus settle` has the same rule.
fn check_not_degrees(raster: &Raster) -> Result<()> {
    let (cell, [x, y]) = (raster.cell_size, raster.origin.map(f64::abs));
    let is_whole = |value: f64, within: f64| (value / value.round() - 1.0).abs() < within;
    let is_round = is_whole(cell * 1000.0, 1e-6);
    let is_minutes = cell < 0.1 && !is_round && is_whole(cell * 120.0, 1e-4);
    if (cell < DOUBTFUL_CELL || is_minutes) && x <= 360.0 + cell && y <= 90.0 + cell {
        let doubt = format!("it has no .prj, and cells of {cell} could be degrees");
        // Whole millimetres from (0, 0) are a laboratory's bed.
        let is_bed = is_round && x.max(y) < cell;
        ensure!(is_bed, "{doubt}: if so project it, and if they are metres give --xy-unit 1 or a .prj");
        eprintln!("note: {doubt}. They are taken as metres, which --xy-unit 1 confirms.");
    }
    Ok(())
}

/// The text of the `.prj` beside a grid, if there is one.
pub fn prj_beside(grid: &Path) -> Result<Option<String>> {
    let path = ["prj", "PRJ"].map(|extension| grid.with_extension(extension)).into_iter().find(|path| path.is_file());
    path.map(|path| files::text(&path)).transpose()
}

impl Units {
    pub fn to_metres(self, raster: Raster, prj: Option<&str>) -> Result<Raster> {
        let mut raster = raster.with_no_data(self.nodata)?;
        let system = prj.map(System::parse).transpose().context("in its .prj, which --xy-unit would overrule");
        let system = if self.xy_unit.is_some() { system.unwrap_or(None) } else { system? };
        let xy_unit = match (self.xy_unit, &system) {
            (Some(unit), _) => unit,
            (_, Some(System { fault: Some(fault), .. })) => {
                bail!("by its .prj {fault}: project it to UTM or a national grid, or give --xy-unit")
            }
            (_, Some(system)) => system.xy_unit,
            (_, None) => check_not_degrees(&raster).map(|()| 1.0)?,
        };
        // A map in feet may have heights in either.
        let is_in_feet = (xy_unit / 0.3048 - 1.0).abs() < 1e-3;
        let is_in_metres = system.as_ref().map_or(!is_in_feet, |it| it.xy_unit == 1.0);
        let z_unit = self.z_unit.or(system.and_then(|it| it.z_unit)).or(is_in_metres.then_some(1.0));
        let z_unit = z_unit.context("it is not in metres: give --z-unit, the metres in one unit of height")?;
        raster.cell_size *= xy_unit;
        raster.origin = raster.origin.map(|value| value * xy_unit);
        raster.heights.iter_mut().for_each(|height| *height *= z_unit);
        Ok(raster)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DEGREES: &str = r#"GEOGCS["WGS 84",DATUM["D",SPHEROID["S",6378137,298.25]],UNIT["Degree",0.01745]]"#;
    const NO_FLAGS: Units = Units { xy_unit: None, z_unit: None, nodata: None };

    fn projected(method: &str, unit: f64) -> String {
        format!("PROJCS[\"Map\",{DEGREES},\n  PROJECTION[\"{method}\"], UNIT[\"Unit\", {unit}]]")
    }

    /// The cell size and the height, in metres, of a grid whose one height is 10.
    fn read(cell: f64, [x, y]: [f64; 2], prj: Option<&str>, units: Units) -> Result<[f64; 2], String> {
        let text = format!("ncols 1 nrows 1 xllcorner {x} yllcorner {y} cellsize {cell} 10");
        let raster = units.to_metres(crate::ascii_grid::parse(&text).unwrap(), prj);
        raster.map(|it| [it.cell_size, it.heights[0]]).map_err(|error| format!("{error:#}"))
    }

    #[test]
    fn cells_that_could_be_degrees_get_a_message_wherever_they_are() {
        for cell in [0.000277778, 0.000833333, 0.0083333, 0.0166667] {
            for corner in [[-0.45, 51.2], [32.5, 0.3], [0.0, 0.0], [10.0, 20.0], [-180.0, -90.0]] {
                assert!(read(cell, corner, None, NO_FLAGS).unwrap_err().contains("degrees"), "{cell} {corner:?}");
            }
        }
        for (cell, corner) in [(0.005, [5e5, 4e6]), (0.005, [0.0, 0.0]), (0.025, [2.0, 3.0]), (1.0, [2.0, 3.0])] {
            assert_eq!(read(cell, corner, None, NO_FLAGS), Ok([cell, 10.0]));
        }
    }

    #[test]
    fn a_prj_or_a_flag_says_that_small_cells_are_metres() {
        let read = |prj, units| read(0.005, [2.0, 3.0], prj, units);
        assert!(read(None, NO_FLAGS).unwrap_err().contains("--xy-unit 1"));
        for prj in [None, Some(DEGREES), Some("nonsense")] {
            assert_eq!(read(prj, Units { xy_unit: Some(1.0), ..NO_FLAGS }), Ok([0.005, 10.0]));
        }
        let utm = projected("Transverse_Mercator", 1.0);
        let second = r#"PROJCRS["a",BASEGEOGCRS["b",ANGLEUNIT["degree",0.017]],CONVERSION["c",
            METHOD["Transverse Mercator"]],AXIS["(E)",east,LENGTHUNIT["metre",1]]]"#;
        for prj in [&utm, second, r#"LOCAL_CS["Lab",UNIT["metre",1]]"#, "Projection UTM\nZone 33\nUnits METERS\n"] {
            assert_eq!(read(Some(prj), NO_FLAGS), Ok([0.005, 10.0]), "{prj}");
        }
    }

    #[test]
    fn a_prj_that_is_not_in_ground_metres_is_converted_or_refused() {
        let feet = projected("Lambert_Conformal_Conic", 0.3048);
        for (prj, cause) in [
            (DEGREES, "degrees"),
            ("Projection GEOGRAPHIC\nUnits DD\n", "degrees"),
            (&projected("Mercator_Auxiliary_Sphere", 1.0), "stretches"),
            (&feet, "--z-unit"),
            ("", "not a coordinate system"),
        ] {
            assert!(read(1.0, [2.0, 3.0], Some(prj), NO_FLAGS).unwrap_err().contains(cause), "{prj}");
        }
        assert_eq!(read(1.0, [0.0; 2], Some(&feet), Units { z_unit: Some(1.0), ..NO_FLAGS }), Ok([0.3048, 10.0]));
        let with_heights = format!(r#"{feet},VERTCS["NAVD",UNIT["Foot",0.3048]]"#);
        assert_eq!(read(1.0, [0.0; 2], Some(&with_heights), NO_FLAGS), Ok([0.3048, 3.048]));
    }
}
