//! Decides what an ASCII grid measures in: by the flags, or else by the files beside it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::{
    ascii_grid::{self, Raster},
    files, no_data,
};

/// Smaller cells are more often degrees, of up to a kilometre, than metres.
const DOUBTFUL_CELL: f64 = 0.01;
/// Words in the names of projections for the whole world or a polar cap, whose metres are not the ground's.
const WORLD_MAPS: [&str; 14] = [
    "MERCATOR",
    "CYLINDRICAL",
    "EQUIRECTANGULAR",
    "PLATE",
    "SINUSOIDAL",
    "MOLLWEIDE",
    "ROBINSON",
    "ECKERT",
    "EARTH",
    "WINKEL",
    "GRINTEN",
    "GALL",
    "POLAR",
    "POLE",
];
/// The degrees between a conformal cone's standard parallels at which the map between them is 0.5% too small.
const WIDEST_CONE: f64 = 11.5;
/// The metres in a unit of height, by its names.
const HEIGHT_UNITS: [(f64, &str); 5] = [
    (1.0, "m, metre, meter, metres, meters"),
    (0.01, "cm, centimetre, centimeter, centimetres, centimeters"),
    (0.001, "mm, millimetre, millimeter, millimetres, millimeters"),
    (0.3048, "ft, foot, feet, international foot"),
    (1200.0 / 3937.0, "us survey foot, us survey feet, ftus, us-ft, foot_us"),
];
/// Words that make a Mercator projection a local one.
const LOCAL_MERCATORS: [&str; 2] = ["TRANSVERSE", "OBLIQUE"];

#[derive(Default, PartialEq, clap::Args)]
pub struct Units {
    /// The metres on the ground in one unit of a terrain file's x and y, whatever its .prj says.
    #[arg(long, value_name = "METRES", value_parser = positive)]
    pub xy_unit: Option<f64>,
    /// The metres in one unit of a terrain file's heights.
    #[arg(long, value_name = "METRES", value_parser = positive)]
    pub z_unit: Option<f64>,
    /// A height in a terrain file that means no data, or `none` if each value that looks like one is ground. It may be repeated.
    #[arg(long, value_name = "VALUE", value_parser = mark, allow_hyphen_values = true)]
    pub nodata: Vec<f64>,
}

fn mark(text: &str) -> Result<f64> {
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
    has_depths: bool,
}

impl System {
    /// Reads well-known text of either version, or ArcInfo's lines of a key and a value.
    fn parse(text: &str) -> Result<Self> {
        let text = text.to_uppercase();
        let (is_geographic, projection, xy_unit, z_unit);
        let (mut has_depths, mut cone) = (false, 0.0);
        if text.contains('[') {
            let text: String = text.split_whitespace().collect();
            let vertical = ["VERTCS[", "VERT_CS[", "VERTCRS["].iter().find_map(|key| text.find(key));
            let (flat, upright) = text.split_at(vertical.unwrap_or(text.len()));
            let has = |keys: &[&str]| keys.iter().any(|key| flat.contains(&format!("{key}[")));
            is_geographic = !has(&["PROJCS", "PROJCRS", "LOCAL_CS", "ENGCRS"]);
            let name = ["PROJECTION[\"", "METHOD[\""].iter().find_map(|key| flat.split(key).nth(1)?.split('"').next());
            projection = name.unwrap_or_default().to_owned();
            (xy_unit, z_unit) = (last_unit(flat), last_unit(upright));
            has_depths = upright.contains(",DOWN") || upright.contains("\"DIRECTION\",-1");
            let parameter = |names: [&str; 2]| {
                names.iter().find_map(|name| flat.split(name).nth(1)?.split([',', ']']).nth(1)?.parse::<f64>().ok())
            };
            let first = parameter(["STANDARD_PARALLEL_1", "1STSTANDARDPARALLEL"]);
            let second = parameter(["STANDARD_PARALLEL_2", "2NDSTANDARDPARALLEL"]);
            cone = first.zip(second).map_or(cone, |(first, second)| (first - second).abs());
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
            let is_wide_cone = is_named(&["CONFORMAL"]) && cone > WIDEST_CONE;
            (is_wide_cone || (is_named(&WORLD_MAPS) && !is_named(&LOCAL_MERCATORS)))
                .then_some("its projection stretches the ground")
        };
        let xy_unit = is_geographic.then_some(1.0).or(xy_unit).context("it names no unit")?;
        Ok(Self { fault, xy_unit, z_unit, has_depths })
    }
}

/// The size of the last `UNIT["name",size]`, which is that of the axes.
fn last_unit(text: &str) -> Option<f64> {
    positive(text.rsplit_once("UNIT[\"")?.1.split_once("\",")?.1.split([',', ']']).next()?).ok()
}

/// Stops at a grid with no `.prj` that could as well be in degrees. `talus settle` has the same rule.
fn check_not_degrees(raster: &Raster) -> Result<()> {
    let cell = raster.cell_size;
    let [west, south] = raster.origin.map(|centre| centre - cell / 2.0);
    let is_whole = |value: f64, within: f64| (value / value.round() - 1.0).abs() < within;
    let is_round = is_whole(cell * 1000.0, 1e-6);
    let is_minutes = cell < 0.1 && !is_round && is_whole(cell * 120.0, 1e-4);
    if (cell < DOUBTFUL_CELL || is_minutes) && west.abs() <= 360.0 + cell && south.abs() <= 90.0 + cell {
        let doubt = format!("it has no .prj, and cells of {cell} could be degrees");
        // Whole millimetres from (0, 0) are a laboratory's bed.
        let ends_at_zero = |start: f64, cells: u32| start.abs().min((start + f64::from(cells) * cell).abs()) < cell;
        let is_bed = is_round && ends_at_zero(west, raster.size[0]) && ends_at_zero(south, raster.size[1]);
        ensure!(is_bed, "{doubt}: if so project it, and if they are metres give --xy-unit 1 or a .prj");
        eprintln!("note: {doubt}. They are taken as metres, which --xy-unit 1 confirms.");
    }
    Ok(())
}

/// The text of the first of `paths` that is a file.
fn text_of(paths: &[PathBuf]) -> Result<Option<String>> {
    paths.iter().find(|path| path.is_file()).map(|path| files::text(path)).transpose()
}

/// What GDAL has noted of the values in a grid's `.aux.xml`.
struct Band {
    scale: f64,
    offset: f64,
    unit: Option<String>,
}

impl Band {
    fn parse(xml: &str) -> Result<Self> {
        let element = |name: &str| Some(xml.split(&format!("<{name}>")).nth(1)?.split('<').next()?.trim());
        let number = |name, default| element(name).map_or(Ok(default), files::number);
        let unit = element("UnitType").filter(|name| !name.is_empty()).map(str::to_lowercase);
        let (scale, offset): (f64, f64) = (number("Scale", 1.0)?, number("Offset", 0.0)?);
        ensure!(scale != 0.0 && (scale + offset).is_finite(), "its scale is {scale} and its offset {offset}");
        Ok(Self { scale, offset, unit })
    }
}

impl Units {
    /// The grid at `path`, in metres.
    pub fn read(&self, path: &Path) -> Result<Raster> {
        let mut raster = ascii_grid::parse(&files::text(path)?)?;
        let beside = |suffix: &str| PathBuf::from(format!("{}.{suffix}", path.display()));
        ensure!(!beside("msk").exists(), "a .msk file hides some of its cells: make those no-data, and remove it");
        let band = Band::parse(&text_of(&[beside("aux.xml")])?.unwrap_or_default()).context("in its .aux.xml")?;
        let prj = text_of(&["prj", "PRJ"].map(|extension| path.with_extension(extension)))?;
        let system =
            prj.as_deref().map(System::parse).transpose().context("in its .prj, which --xy-unit would overrule");
        let system = if self.xy_unit.is_some() { system.unwrap_or(None) } else { system? };
        let xy_unit = match (self.xy_unit, &system) {
            (Some(unit), _) => unit,
            (_, Some(System { fault: Some(fault), .. })) => {
                bail!("by its .prj {fault}: project it to UTM or a national grid, or give --xy-unit")
            }
            (_, Some(system)) => system.xy_unit,
            (_, None) => check_not_degrees(&raster).map(|()| 1.0)?,
        };
        let z_unit = self.height_unit(&band, system.as_ref(), xy_unit);
        let z_unit = z_unit.context("it is not in metres: give --z-unit, the metres in one unit of height")?;
        let metres = |stored: f64| (stored * band.scale + band.offset) * z_unit;
        no_data::clear(&mut raster.heights, &self.nodata, metres)?;
        raster.cell_size *= xy_unit;
        raster.origin = raster.origin.map(|value| value * xy_unit);
        raster.heights.iter_mut().for_each(|height| *height = metres(*height));
        Ok(raster)
    }

    /// The metres in one unit of height, which are negative for depths.
    fn height_unit(&self, band: &Band, system: Option<&System>, xy_unit: f64) -> Option<f64> {
        // A map in feet may have heights in either.
        let is_in_metres = system.map_or((xy_unit / 0.3048 - 1.0).abs() >= 1e-3, |it| it.xy_unit == 1.0);
        let stated = match &band.unit {
            Some(name) => HEIGHT_UNITS.iter().find(|it| it.1.split(", ").any(|known| known == name)).map(|it| it.0),
            None => system.and_then(|it| it.z_unit).or(is_in_metres.then_some(1.0)),
        };
        self.z_unit.or(stated).map(|size| if system.is_some_and(|it| it.has_depths) { -size } else { size })
    }
}
