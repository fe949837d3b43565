//! Materials and their presets.

use super::{arrays::talus_rect, bodies::talus_body, handle::talus_field, reserved, terrain::with_rect};
use crate::{
    Result,
    error::{in_range, invalid},
    ffi::{
        guard::{self, guard},
        pointers::{self, Growable, StructOut},
        status::talus_status,
    },
    memory,
    soil::{BodyId, MAX_READINGS, Material, PlateReading, Preset},
};

/// The most materials in a field.
pub const TALUS_MAX_MATERIALS: u32 = 32;
const _: () = assert!(TALUS_MAX_MATERIALS as usize == crate::soil::MAX_MATERIALS);

/// Dry sand.
pub const TALUS_PRESET_DRY_SAND: u32 = 0;
/// Gravel.
pub const TALUS_PRESET_GRAVEL: u32 = 1;
/// Loam.
pub const TALUS_PRESET_LOAM: u32 = 2;
/// Stiff clay.
pub const TALUS_PRESET_STIFF_CLAY: u32 = 3;
/// Lunar regolith. Set the field's gravity to 1.62 to go with it.
pub const TALUS_PRESET_LUNAR_REGOLITH: u32 = 4;
/// Loose, fine sand.
pub const TALUS_PRESET_FINE_SAND: u32 = 6;
/// A firm haul road of crushed stone.
pub const TALUS_PRESET_ROAD: u32 = 7;

fn preset_numbered(number: u32) -> Result<Preset> {
    match number {
        TALUS_PRESET_DRY_SAND => Ok(Preset::DrySand),
        TALUS_PRESET_GRAVEL => Ok(Preset::Gravel),
        TALUS_PRESET_LOAM => Ok(Preset::Loam),
        TALUS_PRESET_STIFF_CLAY => Ok(Preset::StiffClay),
        TALUS_PRESET_LUNAR_REGOLITH => Ok(Preset::LunarRegolith),
        TALUS_PRESET_FINE_SAND => Ok(Preset::FineSand),
        TALUS_PRESET_ROAD => Ok(Preset::Road),
        _ => Err(invalid("preset", number, "be one of the TALUS_PRESET_ constants")),
    }
}

/// A kind of soil. Fill it with one of the `talus_material_` functions, and change what differs.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct talus_material {
    /// `sizeof` this struct.
    pub struct_size: u32,
    /// 0.
    pub reserved: u32,
    /// Bank density in kg/m^3, from 10 to 30,000. It is rounded to a whole number.
    pub density: f64,
    /// The slope of loose soil in radians, from 0 to pi/2.
    pub repose_angle: f64,
    /// Bank cohesion in Pa, for cutting and for walls. Loose soil has none.
    pub cohesion: f64,
    /// Internal friction in radians, from 0 to 1.2, for cutting and for walls.
    pub friction_angle: f64,
    /// How much bank soil grows when it is loosened: 0.25 is a quarter. From 0 to 2.
    pub swell: f64,
    /// Bekker's exponent n, from 0.1 to 3.
    pub bekker_n: f64,
    /// Bekker's cohesive modulus, in N/m^(n+1). It is negative in a soil that bears more under a wider plate.
    pub bekker_kc: f64,
    /// Bekker's frictional modulus, in N/m^(n+2).
    pub bekker_kphi: f64,
    /// Cohesion for traction, in Pa.
    pub traction_cohesion: f64,
    /// Friction for traction in radians, from 0 to 1.2.
    pub traction_angle: f64,
    /// Janosi's shear modulus K, in metres.
    pub shear_modulus: f64,
}

// SAFETY: it is `repr(C)`, starts with its size, and is numbers with no gaps.
unsafe impl Growable for talus_material {
    const FIRST_SIZE: usize = 96;
}

impl Default for talus_material {
    fn default() -> Self {
        Material::from(Preset::DrySand).into()
    }
}

/// Builds one of the two material structs from the other, whose fields have the same names.
macro_rules! material {
    ($kind:ident from $from:expr $(, $name:ident: $value:expr)*) => {
        $kind {
            $($name: $value,)*
            density: $from.density,
            repose_angle: $from.repose_angle,
            cohesion: $from.cohesion,
            friction_angle: $from.friction_angle,
            swell: $from.swell,
            bekker_n: $from.bekker_n,
            bekker_kc: $from.bekker_kc,
            bekker_kphi: $from.bekker_kphi,
            traction_cohesion: $from.traction_cohesion,
            traction_angle: $from.traction_angle,
            shear_modulus: $from.shear_modulus,
        }
    };
}

impl From<Material> for talus_material {
    fn from(material: Material) -> Self {
        material!(Self from material, struct_size: 0, reserved: 0)
    }
}

impl talus_material {
    pub(super) fn read(self) -> Result<Material> {
        reserved("materials", self.reserved).map(|()| material!(Material from self))
    }
}

/// One reading of a flat, round plate that is pressed straight down.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct talus_plate_reading {
    /// In metres. For a square plate, give 1.13 times its side.
    pub diameter: f64,
    /// In newtons.
    pub force: f64,
    /// In metres under the surface.
    pub depth: f64,
}

/// # Safety
///
/// `material` is null or has `size` bytes.
unsafe fn fill(material: *mut talus_material, size: usize, soil: Material) -> Result<()> {
    // SAFETY: the caller's promise.
    unsafe {
        pointers::init_struct("material", material, size)?;
        StructOut::new("material", material).map(|out| out.write(soil.into()))
    }
}

/// Fills the `size` bytes of `material`, which is its `sizeof`, with a `TALUS_PRESET_`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_material_init(material: *mut talus_material, size: usize, preset: u32) -> talus_status {
    // SAFETY: the ABI's contract.
    guard(|| unsafe { fill(material, size, preset_numbered(preset)?.into()) })
}

/// Fills the `size` bytes of `material`, which is its `sizeof`, with a soil of this bank density in kg/m^3, friction
/// angle in radians and cohesion in Pa. Its other values are estimated, for a field with this `gravity` in m/s^2.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_material_derive(
    material: *mut talus_material,
    size: usize,
    density: f64,
    friction_angle: f64,
    cohesion: f64,
    gravity: f64,
) -> talus_status {
    // SAFETY: the ABI's contract.
    guard(|| unsafe { fill(material, size, Material::derive(density, friction_angle, cohesion, gravity)?) })
}

/// Like `talus_material_derive`, for a soil whose `packing` is known: 0 if it has been poured loose, 1 if it has been
/// compacted, and 0.5 for what that function takes it to be.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_material_from_packing(
    material: *mut talus_material,
    size: usize,
    density: f64,
    friction_angle: f64,
    cohesion: f64,
    gravity: f64,
    packing: f64,
) -> talus_status {
    // SAFETY: the ABI's contract.
    guard(|| unsafe {
        fill(material, size, Material::from_packing(density, friction_angle, cohesion, gravity, packing)?)
    })
}

/// Like `talus_material_derive`, for a soil that bears as a plate has found it to. It takes from 1 to 100,000 `readings`.
/// One sets how much the soil bears. Several depths also set how that grows with depth, and several plates how it changes
/// with width.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_material_from_plate(
    material: *mut talus_material,
    size: usize,
    density: f64,
    friction_angle: f64,
    cohesion: f64,
    readings: *const talus_plate_reading,
    count: usize,
) -> talus_status {
    // SAFETY: the ABI's contract.
    guard(|| unsafe {
        in_range("the number of readings", count, 1..=MAX_READINGS)?;
        let read = |&talus_plate_reading { diameter, force, depth }: &_| PlateReading { diameter, force, depth };
        let readings = memory::collect(pointers::slice("readings", readings, count)?.iter().map(read))?;
        fill(material, size, Material::from_plate(density, friction_angle, cohesion, &readings)?)
    })
}

/// Gives one of a field's materials. A field that was given none has one, made from its repose angle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_get_material(
    field: *const talus_field,
    index: u32,
    material: *mut talus_material,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(field, |field| {
            let (out, mut all) = (StructOut::new("material", material)?, field.materials());
            let index = in_range("index", index as usize, 0..=all.len() - 1)?;
            out.write(all.nth(index).copied().map(Into::into).unwrap_or_default());
            Ok(())
        })
    }
}

/// Lists the kilograms of each material in the ground of `rect`, or of the grid if that is null: its terrain, what has been
/// packed into that, and the cover on buried bodies. Where there is no bedrock the lowest stratum has no bottom. It then
/// counts from height 0, and is negative if its top is lower. `count` gets the number of materials, and `kilograms` as many as
/// `capacity` allows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_get_composition(
    field: *const talus_field,
    rect: *const talus_rect,
    kilograms: *mut f64,
    capacity: usize,
    count: *mut usize,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        with_rect(field, rect, |field, rect, _| {
            pointers::write_list("kilograms", field.composition(rect)?, kilograms, capacity, count)
        })
    }
}

/// Like `talus_field_get_composition`, for a body's load.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_get_load_composition(
    field: *const talus_field,
    body: talus_body,
    kilograms: *mut f64,
    capacity: usize,
    count: *mut usize,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(field, |field| {
            pointers::write_list("kilograms", field.load_composition(BodyId(body))?, kilograms, capacity, count)
        })
    }
}

/// Lists each material's part of the `mass` in `talus_totals`, wherever it is. Only the host's writes and pours change
/// one, and an exchange until its windows are closed. `count` gets the number of materials, and `masses` as many as
/// `capacity` allows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_get_masses(
    field: *const talus_field,
    masses: *mut i64,
    capacity: usize,
    count: *mut usize,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe { guard::with(field, |field| pointers::write_list("masses", field.masses(), masses, capacity, count)) }
}
