//! Keeps a host's own heightfield in step.

use super::{
    arrays::{self, talus_buffer, talus_rect},
    handle::talus_field,
};
use crate::{
    Result,
    ffi::{
        guard::{self, guard},
        pointers::{self, Growable, StructOut},
        status::talus_status,
    },
    memory,
    soil::{ExportReport, Format, Rect, Window},
};

/// A window of grains is exported as no data, as every other reading of the field shows it.
pub const TALUS_WINDOW_HOLE: u32 = 0;
/// A window is exported as the top of the soil that is left under its grains.
pub const TALUS_WINDOW_FLOOR: u32 = 1;
/// The ground is exported as if it had no window. It learns of the grains' moves only as they turn back into soil.
pub const TALUS_WINDOW_FILLED: u32 = 2;

/// How a host stores heights. A stored value is `(height - offset) / scale`. Fill it with `talus_format_init`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct talus_format {
    /// `sizeof` this struct.
    pub struct_size: u32,
    /// Rectangles start at multiples of this, in the host's samples, and end at one or at its grid's edge. Default 1.
    pub block: u32,
    /// The host has a sample at every one in this many of the field's, the mean of those round it. Its grid is then
    /// `(width - 1) / coarsening + 1` wide, and likewise high. The default is 1.
    pub coarsening: u32,
    /// 0.
    pub reserved: u32,
    /// The height in metres that is stored as 0.
    pub offset: f64,
    /// The metres that one stored unit stands for. The default is 1.
    pub scale: f64,
    /// The lowest value that the host can hold. Lower ones are clamped and reported. The default has no limit.
    pub lowest: f64,
    /// The highest value that the host can hold, likewise.
    pub highest: f64,
    /// What is stored, as it is, for no data. The default is NaN.
    pub no_data: f64,
    /// A `TALUS_WINDOW_`: what is shown where an exchange has turned the soil into grains. The default is a hole.
    pub window: u32,
    /// 0.
    pub reserved2: u32,
}

// SAFETY: it is `repr(C)`, starts with its size, and is numbers with no gaps.
unsafe impl Growable for talus_format {
    const FIRST_SIZE: usize = 56;
}

impl Default for talus_format {
    fn default() -> Self {
        let Format { offset, scale, lowest, highest, no_data, block, coarsening, .. } = Format::default();
        let (window, reserved2) = (TALUS_WINDOW_HOLE, 0);
        Self {
            struct_size: 0,
            block,
            coarsening,
            reserved: 0,
            offset,
            scale,
            lowest,
            highest,
            no_data,
            window,
            reserved2,
        }
    }
}

impl talus_format {
    fn read(self) -> Result<Format> {
        let Self { block, coarsening, offset, scale, lowest, highest, no_data, .. } = self;
        super::reserved("format", self.reserved | self.reserved2)?;
        let windows = [Window::Hole, Window::Floor, Window::Filled];
        let window = super::choice("format.window", self.window, &windows, "TALUS_WINDOW_")?;
        Ok(Format { offset, scale, lowest, highest, no_data, block, coarsening, window })
    }
}

/// The heights that an export met.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct talus_export_report {
    /// `sizeof` this struct, set by the caller.
    pub struct_size: u32,
    /// 0.
    pub reserved: u32,
    /// The samples outside the host's range. If there are any, the host needs a heightfield with a wider one.
    pub clamped: u64,
    /// The lowest height in metres, before clamping, or infinity if there was none.
    pub lowest: f64,
    /// The highest height in metres, before clamping, or minus infinity if there was none.
    pub highest: f64,
}

// SAFETY: it is `repr(C)`, starts with its size, and is numbers with no gaps.
unsafe impl Growable for talus_export_report {
    const FIRST_SIZE: usize = 32;
}

impl From<ExportReport> for talus_export_report {
    fn from(ExportReport { clamped, lowest, highest }: ExportReport) -> Self {
        Self { clamped, lowest, highest, ..Self::default() }
    }
}

/// Fills the `size` bytes of `format`, which is its `sizeof`, for metres on the field's own grid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_format_init(format: *mut talus_format, size: usize) -> talus_status {
    // SAFETY: the ABI's contract.
    guard(|| unsafe { pointers::init_struct("format", format, size) })
}

/// Gives the rectangles whose terrain has changed since the last call, or since the field was made, and forgets them.
/// If there are more than `capacity`, which is at least 1, some are joined, so that no change is lost.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_take_changes(
    field: *mut talus_field,
    rects: *mut talus_rect,
    capacity: usize,
    count: *mut usize,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(field, |field| {
            pointers::slice_out("rects", rects, capacity).and(pointers::output("count", count))?;
            pointers::write_list(
                "rects",
                field.take_changes(capacity)?.into_iter().map(Into::into),
                rects,
                capacity,
                count,
            )
        })
    }
}

/// Writes what `count` rectangles of the field cover into `samples`, which is the host's whole grid. `written` may be
/// null, or gets for each the rectangle of the host's grid that was written; it may be `rects` itself. `report` may be
/// null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_export(
    field: *const talus_field,
    rects: *const talus_rect,
    count: usize,
    format: *const talus_format,
    samples: *const talus_buffer,
    written: *mut talus_rect,
    report: *mut talus_export_report,
) -> talus_status {
    // SAFETY: the ABI's contract. `rects` is copied before `written` is borrowed, since the two may be one array.
    unsafe {
        guard::with(field, |field| {
            let (format, out) =
                (pointers::read_struct("format", format)?.read()?, StructOut::optional("report", report)?);
            let given = pointers::slice("rects", rects, count)?;
            let mut rects = memory::with_capacity(count)?;
            rects.extend(given.iter().copied().map(Rect::from));
            let written = pointers::slice_out("written", written, if written.is_null() { 0 } else { count })?;
            let put = arrays::writer("samples", samples, field.export_size(&format)?)?;
            let met = field.export(&rects, &format, put)?;
            for (rect, slot) in rects.into_iter().zip(written) {
                slot.write(field.export_rect(rect, &format)?.into());
            }
            out.into_iter().for_each(|out| out.write(met.into()));
            Ok(())
        })
    }
}

/// Gives as `patch` the rectangle of the host's grid that a change to `rect` of the field's affects. It may be `rect`
/// itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_export_rect(
    field: *const talus_field,
    rect: *const talus_rect,
    format: *const talus_format,
    patch: *mut talus_rect,
) -> talus_status {
    // SAFETY: the ABI's contract. `rect` is copied before `patch` is borrowed, since the two may be one.
    unsafe {
        guard::with(field, |field| {
            let (rect, format) = (*pointers::input("rect", rect)?, pointers::read_struct("format", format)?.read()?);
            let affected = field.export_rect(rect.into(), &format)?;
            pointers::output("patch", patch)?.write(affected.into());
            Ok(())
        })
    }
}

/// Writes `patch`, a rectangle of the host's grid, into `samples`, which is just its size. `talus_field_export_rect`
/// gives the patch for a change. It may reach past the grid's far edges, as a padded heightfield does, and has no data
/// there. `report` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_export_patch(
    field: *const talus_field,
    patch: *const talus_rect,
    format: *const talus_format,
    samples: *const talus_buffer,
    report: *mut talus_export_report,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(field, |field| {
            let (patch, format) = (*pointers::input("patch", patch)?, pointers::read_struct("format", format)?.read()?);
            let out = StructOut::optional("report", report)?;
            let put = arrays::writer("samples", samples, [patch.width, patch.height])?;
            let met = field.export_patch(patch.into(), &format, put)?;
            out.into_iter().for_each(|out| out.write(met.into()));
            Ok(())
        })
    }
}
