//! Reads, writes and counts the terrain.

use super::{
    arrays::{self, talus_array, talus_buffer, talus_rect},
    choice,
    handle::talus_field,
};
use crate::{
    Result,
    ffi::{
        guard,
        pointers::{self, Growable, StructOut},
        status::talus_status,
    },
    soil::{Field, Rect, Strata, Totals, Write},
};

/// Work on the site. In bank ground a lower height is a cut, whose walls may fail, and a higher one is loose soil.
pub const TALUS_WRITE_EDIT: u32 = 0;
/// The site as found. In bank ground it is all bank, which stays as it is until something disturbs it.
pub const TALUS_WRITE_SURVEY: u32 = 1;

/// Where the soil is, exactly. Volumes are in height steps of one cell.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct talus_totals {
    /// `sizeof` this struct, set by the caller.
    pub struct_size: u32,
    /// 0.
    pub reserved: u32,
    /// The sum of the next four, `flying` and `compacted`. With one material and no swell, only the host's writes and
    /// pours change it.
    pub steps: i64,
    /// The sum of the terrain's heights, which is negative below height 0.
    pub terrain: i64,
    /// On bodies and on the host's layers.
    pub loads: i64,
    /// With nowhere to go. It returns where it was once there is room.
    pub held: i64,
    /// Dropped off the grid or on no-data.
    pub exported: i64,
    /// The mass of it all, in units of `step_volume` kilograms. It wraps at 64 bits, which keeps differences exact.
    /// Only the host's writes and pours change it.
    pub mass: i64,
    /// The part of `mass` that is less than a height step of each material.
    pub remainders: i64,
    /// The cubic metres in one height step of one cell.
    pub step_volume: f64,
    /// In the air, in the dynamic model.
    pub flying: i64,
    /// Pressed into the terrain and into loads, as the loose soil that it was.
    pub compacted: i64,
}

// SAFETY: it is `repr(C)`, starts with its size, and is numbers with no gaps.
unsafe impl Growable for talus_totals {
    const FIRST_SIZE: usize = 72;
}

/// What a column of terrain is made of. Heights are in metres.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct talus_strata {
    /// `sizeof` this struct, set by the caller.
    pub struct_size: u32,
    /// 0.
    pub reserved: u32,
    /// The top of the loose soil, or NaN for no data.
    pub height: f64,
    /// The top of what does not avalanche: the bank, or else the bedrock, or else minus infinity.
    pub floor: f64,
    /// The top of the bedrock, or minus infinity.
    pub bedrock: f64,
    /// The material at the top of the bank.
    pub bank_material: u32,
    /// The material at the top of the loose soil, or of the bank where that lies bare.
    pub loose_material: u32,
}

// SAFETY: it is `repr(C)`, starts with its size, and is numbers with no gaps.
unsafe impl Growable for talus_strata {
    const FIRST_SIZE: usize = 40;
}

/// Runs a call on a rectangle of a field, which is the whole grid if `rect` is null.
pub(super) unsafe fn with_rect(
    field: *const talus_field,
    rect: *const talus_rect,
    call: impl FnOnce(&mut Field, Rect, [u32; 2]) -> Result<()>,
) -> talus_status {
    // SAFETY: the caller passes on the ABI's contract.
    unsafe {
        guard::with(field, |field| {
            let rect = if rect.is_null() { field.grid() } else { (*pointers::input("rect", rect)?).into() };
            field.check_rect(rect)?;
            call(field, rect, [rect.width, rect.height])
        })
    }
}

/// Copies the terrain in `rect`, or all of it if that is null, to `heights`, which starts at the rectangle's corner.
/// They are metres, with NaN for no data, and take in the cover on buried bodies.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_read_heights(
    field: *const talus_field,
    rect: *const talus_rect,
    heights: *const talus_buffer,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        with_rect(field, rect, |field, rect, size| field.read_heights(rect, arrays::writer("heights", heights, size)?))
    }
}

/// Like `talus_field_read_heights`, for the metres of loose soil that bodies have pressed into each column, beyond its
/// height. It is 0 where there is no data.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_read_compaction(
    field: *const talus_field,
    rect: *const talus_rect,
    compaction: *const talus_buffer,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        with_rect(field, rect, |field, rect, size| {
            field.read_compaction(rect, arrays::writer("compaction", compaction, size)?)
        })
    }
}

/// Sets the terrain in `rect`, or all of it if that is null. `write` is a `TALUS_WRITE_`. Soil written over a body
/// buries it, soil written into one is displaced, and soil written into one of the host's layers is refused. On the whole grid, `heights` whose strides are
/// both 0 cost only what is not flat.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_write_heights(
    field: *mut talus_field,
    rect: *const talus_rect,
    heights: *const talus_array,
    write: u32,
) -> talus_status {
    let write = || choice("write", write, &[Write::Edit, Write::Survey], "TALUS_WRITE_");
    // SAFETY: the ABI's contract.
    unsafe {
        with_rect(field, rect, |field, rect, size| {
            let write = write()?;
            match arrays::repeated_value("heights", heights, size)? {
                Some(height) => field.fill_heights(rect, write, height),
                None => field.write_heights(rect, write, arrays::reader("heights", heights, size)?),
            }
        })
    }
}

/// Copies the materials in `rect`, or in the whole grid if that is null. `bank` and `surface` each get one index for each
/// column, x fastest, and either may be null. The surface's is that of the loose soil, or the bank's where that lies bare.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_read_materials(
    field: *const talus_field,
    rect: *const talus_rect,
    bank: *mut u8,
    surface: *mut u8,
) -> talus_status {
    // SAFETY: the ABI's contract gives each array that is not null a byte for each column of the rectangle. They stay
    // raw pointers because nothing stops a host from passing one array twice.
    unsafe {
        with_rect(field, rect, |field, rect, _| {
            if bank.is_null() && surface.is_null() {
                return Ok(());
            }
            field.read_materials(rect, |x, y, bank_material, surface_material| {
                for (array, material) in [(bank, bank_material), (surface, surface_material)] {
                    if !array.is_null() {
                        array.add(y as usize * rect.width as usize + x as usize).write(material as u8);
                    }
                }
            })
        })
    }
}

/// Gives each column of `rect`, or of the grid if that is null, a material by its index in the options: the bank's in
/// bank ground, and the loose soil's otherwise. `materials` holds one for each, x fastest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_write_materials(
    field: *mut talus_field,
    rect: *const talus_rect,
    materials: *const u8,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        with_rect(field, rect, |field, rect, _| {
            let materials = pointers::slice("materials", materials, rect.samples())?;
            field.write_materials(rect, |x, y| materials[y as usize * rect.width as usize + x as usize].into())
        })
    }
}

/// Like `talus_field_write_materials` with one material. On the whole grid it costs only what is not flat.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_fill_materials(
    field: *mut talus_field,
    rect: *const talus_rect,
    material: u32,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe { with_rect(field, rect, |field, rect, _| field.fill_materials(rect, material)) }
}

/// Makes the bank in `rect`, or everywhere if that is null, one material under the heights `tops`. NaN leaves a column as
/// it is. In loose ground it is the loose soil. Write the heights first, and then the strata from the top one down: a
/// column takes 32. On the whole grid, `tops` whose strides are both 0 cost only what is not flat.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_write_stratum(
    field: *mut talus_field,
    rect: *const talus_rect,
    material: u32,
    tops: *const talus_array,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        with_rect(field, rect, |field, rect, size| match arrays::repeated_value("tops", tops, size)? {
            Some(top) => field.fill_stratum(rect, material, top),
            None => field.write_stratum(rect, material, arrays::reader("tops", tops, size)?),
        })
    }
}

/// Sets the height under which nothing avalanches or is dug, in `rect` or everywhere if that is null. NaN means no
/// bedrock, and a height above the terrain makes the column bare rock as it stands. On the whole grid, `heights` whose
/// strides are both 0 cost only what is not flat.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_write_bedrock(
    field: *mut talus_field,
    rect: *const talus_rect,
    heights: *const talus_array,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        with_rect(field, rect, |field, rect, size| match arrays::repeated_value("heights", heights, size)? {
            Some(height) => field.fill_bedrock(rect, height),
            None => field.write_bedrock(rect, arrays::reader("heights", heights, size)?),
        })
    }
}

/// Has the bank in `rect`, or everywhere if that is null, checked as if it had just been cut, so that surveyed walls
/// that are too tall fail. It costs only what is not flat.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_disturb(field: *mut talus_field, rect: *const talus_rect) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe { with_rect(field, rect, |field, rect, _| field.disturb(rect)) }
}

/// Drops `volume` m^3 of a loose material at `point`, which is x, y, z. It lands on the first surface under the point,
/// or on the terrain if that is higher, and passes through no solid. `steps` may be null, or gets the whole height
/// steps that fell; what is less than one waits for the next pour. In the dynamic model it falls as one parcel, in the
/// steps that follow.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_pour(
    field: *mut talus_field,
    point: *const f64,
    volume: f64,
    material: u32,
    steps: *mut i64,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(field, |field| {
            let out = (!steps.is_null()).then(|| pointers::output("steps", steps)).transpose()?;
            let fell = field.pour(*pointers::input("point", point.cast())?, volume, material)?;
            out.map(|out| out.write(fell));
            Ok(())
        })
    }
}

/// Counts all soil afresh, from the heights and loads themselves. The cost follows the tiles touched.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_get_totals(field: *const talus_field, totals: *mut talus_totals) -> talus_status {
    let describe =
        |all @ Totals { terrain, loads, held, exported, flying, compacted, mass, remainders, step_volume }: Totals| {
            talus_totals {
                steps: all.steps(),
                terrain,
                loads,
                held,
                exported,
                mass,
                remainders,
                step_volume,
                flying,
                compacted,
                ..Default::default()
            }
        };
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(field, |field| StructOut::new("totals", totals).map(|out| out.write(describe(field.totals()))))
    }
}

/// Tells what one column of terrain is made of.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_get_strata(
    field: *const talus_field,
    x: u32,
    y: u32,
    strata: *mut talus_strata,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(field, |field| {
            let Strata { height, floor, bedrock, bank_material, loose_material } = field.strata(x, y)?;
            let found = talus_strata { height, floor, bedrock, bank_material, loose_material, ..Default::default() };
            StructOut::new("strata", strata).map(|out| out.write(found))
        })
    }
}
