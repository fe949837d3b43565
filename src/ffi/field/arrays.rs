//! Rectangles, and the host's two-dimensional arrays.

use libc::c_void;

use super::{choice, reserved};
use crate::{Result, error::invalid, ffi::pointers, soil::Rect};

/// The array holds `double`.
pub const TALUS_F64: u32 = 0;
/// The array holds `float`.
pub const TALUS_F32: u32 = 1;

/// A rectangle of samples. An empty one is all zeros.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct talus_rect {
    /// The first column.
    pub x: u32,
    /// The first row.
    pub y: u32,
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
}

impl From<Rect> for talus_rect {
    fn from(Rect { x, y, width, height }: Rect) -> Self {
        Self { x, y, width, height }
    }
}

impl From<talus_rect> for Rect {
    fn from(talus_rect { x, y, width, height }: talus_rect) -> Self {
        Self { x, y, width, height }
    }
}

/// A grid of numbers that the library reads. They need no alignment. With both strides 0 it is one value, which is read
/// once: on the whole grid, a call then costs time and memory only for the ground that is not flat.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct talus_array {
    /// The value at column 0 and row 0.
    pub data: *const c_void,
    /// The bytes from one column to the next. It may be negative, or 0 to repeat a value.
    pub x_stride: isize,
    /// The bytes from one row to the next, likewise.
    pub y_stride: isize,
    /// `TALUS_F64` or `TALUS_F32`.
    pub scalar: u32,
    /// 0.
    pub reserved: u32,
}

/// A grid of numbers that the library writes. They need no alignment.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct talus_buffer {
    /// The value at column 0 and row 0.
    pub data: *mut c_void,
    /// The bytes from one column to the next. It may be negative.
    pub x_stride: isize,
    /// The bytes from one row to the next. It may be negative.
    pub y_stride: isize,
    /// `TALUS_F64` or `TALUS_F32`.
    pub scalar: u32,
    /// 0.
    pub reserved: u32,
}

/// A host's array whose layout has been checked for a size.
#[derive(Clone, Copy)]
struct Grid {
    data: *mut u8,
    strides: [isize; 2],
    is_f32: bool,
}

impl Grid {
    fn new(name: &str, array: talus_buffer, size: [u32; 2], is_written: bool) -> Result<Self> {
        let is_f32 = choice(format_args!("{name}.scalar"), array.scalar, &[false, true], "TALUS_F64 and TALUS_F32")?;
        reserved(name, array.reserved)?;
        let strides = [array.x_stride, array.y_stride];
        let extent = (0..2).map(|axis| strides[axis].unsigned_abs() as u128 * u128::from(size[axis].saturating_sub(1)));
        let overlaps = (0..2).any(|axis| size[axis] > 1 && strides[axis].unsigned_abs() < if is_f32 { 4 } else { 8 });
        if array.data.is_null() && !size.contains(&0) {
            return Err(invalid(format_args!("{name}.data"), "null", "point to valid memory"));
        } else if extent.sum::<u128>() >= 1 << 47 || (is_written && overlaps && !size.contains(&0)) {
            let must = "count the bytes from one value to the next";
            return Err(invalid(format_args!("{name}.x_stride and y_stride"), format_args!("{strides:?}"), must));
        }
        Ok(Self { data: array.data.cast(), strides, is_f32 })
    }

    #[inline]
    fn at(self, x: u32, y: u32) -> *mut u8 {
        self.data.wrapping_offset(x as isize * self.strides[0] + y as isize * self.strides[1])
    }
}

/// Reads the values of a host's array of `size`. The reader must be given only columns and rows within that.
pub(super) unsafe fn reader(name: &str, array: *const talus_array, size: [u32; 2]) -> Result<impl Fn(u32, u32) -> f64> {
    // SAFETY: the caller passes on the ABI's contract.
    let talus_array { data, x_stride, y_stride, scalar, reserved } = *unsafe { pointers::input(name, array) }?;
    let grid =
        Grid::new(name, talus_buffer { data: data.cast_mut(), x_stride, y_stride, scalar, reserved }, size, false)?;
    // SAFETY: the ABI's contract makes every value within `size` readable.
    Ok(move |x, y| unsafe {
        let at = grid.at(x, y);
        if grid.is_f32 { at.cast::<f32>().read_unaligned().into() } else { at.cast::<f64>().read_unaligned() }
    })
}

/// The one value of a host's array of `size`, if both of its strides are 0. An empty array has none.
pub(super) unsafe fn repeated_value(name: &str, array: *const talus_array, size: [u32; 2]) -> Result<Option<f64>> {
    // SAFETY: the caller passes on the ABI's contract.
    let (layout, value) = unsafe { (pointers::input(name, array)?, reader(name, array, size)?) };
    Ok((layout.x_stride == 0 && layout.y_stride == 0 && !size.contains(&0)).then(|| value(0, 0)))
}

/// Writes the values of a host's array of `size`. The writer must be given only columns and rows within that.
pub(super) unsafe fn writer(name: &str, buffer: *const talus_buffer, size: [u32; 2]) -> Result<impl Fn(u32, u32, f64)> {
    // SAFETY: the caller passes on the ABI's contract.
    let grid = Grid::new(name, *unsafe { pointers::input(name, buffer) }?, size, true)?;
    // SAFETY: the ABI's contract makes every value within `size` writable.
    Ok(move |x, y, value: f64| unsafe {
        let at = grid.at(x, y);
        if grid.is_f32 {
            at.cast::<f32>().write_unaligned(value as f32)
        } else {
            at.cast::<f64>().write_unaligned(value)
        }
    })
}
