//! Checked access to what a host points at: values, slices, and structs that grow between releases.

use std::mem::MaybeUninit;

use crate::{
    Result,
    error::{in_range, invalid},
    memory,
};

/// Far above any struct that this library will have, so that an unset `struct_size` is refused and never followed.
const LARGEST_STRUCT: usize = 4096;

fn check<T>(name: &str, pointer: *const T, len: usize) -> Result<()> {
    if pointer.is_null() {
        return Err(invalid(name, "null", "point to valid memory"));
    }
    if !pointer.is_aligned() {
        return Err(invalid(name, "misaligned", format_args!("be aligned to {} bytes", align_of::<T>())));
    }
    in_range(format_args!("the length of {name}"), len, 0..=isize::MAX as usize / size_of::<T>().max(1))?;
    Ok(())
}

pub(super) unsafe fn input<'a, T>(name: &str, pointer: *const T) -> Result<&'a T> {
    check(name, pointer, 1)?;
    // SAFETY: it is aligned and not null, and the ABI's contract makes it readable.
    Ok(unsafe { &*pointer })
}

/// A place for a result. Ask for it before changing anything, so that a null one changes nothing.
pub(super) unsafe fn output<'a, T>(name: &str, pointer: *mut T) -> Result<&'a mut MaybeUninit<T>> {
    check(name, pointer, 1)?;
    // SAFETY: it is aligned and not null, and the ABI's contract makes it writable.
    Ok(unsafe { &mut *pointer.cast() })
}

/// An array to read, which may be null if it is empty.
pub(super) unsafe fn slice<'a, T>(name: &str, pointer: *const T, len: usize) -> Result<&'a [T]> {
    if len == 0 {
        return Ok(&[]);
    }
    check(name, pointer, len)?;
    // SAFETY: it is aligned, not null and of a possible size, and the ABI's contract makes it readable.
    Ok(unsafe { std::slice::from_raw_parts(pointer, len) })
}

/// An array to fill, which may be null if it is empty.
pub(super) unsafe fn slice_out<'a, T>(name: &str, pointer: *mut T, len: usize) -> Result<&'a mut [MaybeUninit<T>]> {
    if len == 0 {
        return Ok(&mut []);
    }
    check(name, pointer, len)?;
    // SAFETY: it is aligned, not null and of a possible size, and the ABI's contract makes it writable.
    Ok(unsafe { std::slice::from_raw_parts_mut(pointer.cast(), len) })
}

/// Hands a list to the host: its full length goes to `count`, and as much of it as fits goes to `items`.
pub(super) unsafe fn write_list<T>(
    name: &str,
    list: impl IntoIterator<Item = T>,
    items: *mut T,
    capacity: usize,
    count: *mut usize,
) -> Result<()> {
    // SAFETY: the caller passes on the ABI's contract.
    let (items, count) = unsafe { (slice_out(name, items, capacity)?, output("count", count)?) };
    let mut len = 0;
    for item in list {
        if let Some(slot) = items.get_mut(len) {
            slot.write(item);
        }
        len += 1;
    }
    count.write(len);
    Ok(())
}

/// A struct that later releases may append to.
///
/// # Safety
///
/// It is `repr(C)`, starts with `struct_size: u32`, has no implicit padding, and is valid for any bytes.
pub(super) unsafe trait Growable: Copy + Default {
    /// Its size when first released, which is the least `struct_size` accepted. It is a literal, plus so many pointers,
    /// so that it stays when the struct grows. `tests/native/abi.rs` checks it against the frozen headers.
    const FIRST_SIZE: usize;
}

unsafe fn struct_size<T: Growable>(name: &str, pointer: *const T) -> Result<usize> {
    check(name, pointer, 1)?;
    // SAFETY: every version of the struct starts with this field.
    let size = unsafe { pointer.cast::<u32>().read() } as usize;
    checked_size::<T>(name, size)
}

fn checked_size<T: Growable>(name: &str, size: usize) -> Result<usize> {
    if (T::FIRST_SIZE..=LARGEST_STRUCT).contains(&size) {
        return Ok(size);
    }
    let must = format_args!("be the struct's sizeof, at least {}", T::FIRST_SIZE);
    Err(invalid(format_args!("{name}.struct_size"), size, must))
}

/// Reads a caller's struct of any release. Fields that it lacks keep their defaults.
pub(super) unsafe fn read_struct<T: Growable>(name: &str, pointer: *const T) -> Result<T> {
    // SAFETY: the caller passes on the ABI's contract, under which `struct_size` bytes are readable.
    let bytes = unsafe { std::slice::from_raw_parts(pointer.cast::<u8>(), struct_size(name, pointer)?) };
    let (known, unknown) = bytes.split_at(bytes.len().min(size_of::<T>()));
    if unknown.iter().any(|&byte| byte != 0) {
        return Err(invalid(name, "using fields of a newer Talus", "leave them zero, or the library must be upgraded"));
    }
    let mut value = T::default();
    // SAFETY: `known` is no longer than `T`, which is valid for any bytes.
    unsafe { known.as_ptr().copy_to_nonoverlapping((&raw mut value).cast(), known.len()) };
    Ok(value)
}

/// Where each struct of a caller's array is. The first one's `struct_size` is the distance between them.
unsafe fn each_struct<T: Growable>(
    name: &str,
    pointer: *const T,
    count: usize,
) -> Result<impl Iterator<Item = (*const T, usize)>> {
    // SAFETY: the caller passes on the ABI's contract.
    let size = if count == 0 { align_of::<T>() } else { unsafe { struct_size(name, pointer) }? };
    if size % align_of::<T>() != 0 {
        return Err(invalid(format_args!("{name}.struct_size"), size, "be the struct's sizeof"));
    }
    in_range(format_args!("the length of {name}"), count, 0..=isize::MAX as usize / size)?;
    Ok((0..count).map(move |index| (pointer.wrapping_byte_add(index * size), size)))
}

/// Reads a caller's array of at most `most` structs.
pub(super) unsafe fn read_structs<T: Growable>(
    name: &str,
    pointer: *const T,
    count: usize,
    most: usize,
) -> Result<Vec<T>> {
    let mut values = memory::with_capacity(in_range(format_args!("the number of {name}"), count, 0..=most)?)?;
    // SAFETY: the caller passes on the ABI's contract.
    unsafe {
        for (index, (item, size)) in each_struct(name, pointer, count)?.enumerate() {
            in_range(format_args!("{name}[{index}].struct_size"), struct_size(name, item)?, size..=size)?;
            values.push(read_struct(name, item)?);
        }
    }
    Ok(values)
}

/// A caller's output struct whose `struct_size` has been checked.
pub(super) struct StructOut<T> {
    pointer: *mut T,
    size: usize,
}

impl<T: Growable> StructOut<T> {
    /// Ask for it before changing anything, so that a bad one changes nothing.
    pub(super) unsafe fn new(name: &str, pointer: *mut T) -> Result<Self> {
        // SAFETY: the caller passes on the ABI's contract.
        Ok(Self { pointer, size: unsafe { struct_size(name, pointer) }? })
    }

    /// Like `new`, for a struct that the caller may decline with null.
    pub(super) unsafe fn optional(name: &str, pointer: *mut T) -> Result<Option<Self>> {
        // SAFETY: the caller passes on the ABI's contract.
        (!pointer.is_null()).then(|| unsafe { Self::new(name, pointer) }).transpose()
    }

    /// Like `new`, for an array in which only the first `struct_size` has to be set.
    pub(super) unsafe fn array(name: &str, pointer: *mut T, count: usize) -> Result<impl Iterator<Item = Self>> {
        // SAFETY: the caller passes on the ABI's contract.
        Ok(unsafe { each_struct(name, pointer, count) }?.map(|(item, size)| Self { pointer: item.cast_mut(), size }))
    }

    /// Writes the fields that the caller knows, zeroes those that only it knows, and keeps its `struct_size`.
    pub(super) fn write(self, value: T) {
        let known = self.size.min(size_of::<T>());
        let bytes = self.pointer.cast::<u8>();
        // SAFETY: whoever made `self` vouched for `size` writable, aligned bytes.
        unsafe {
            bytes.copy_from_nonoverlapping((&raw const value).cast(), known);
            bytes.add(known).write_bytes(0, self.size - known);
            self.pointer.cast::<u32>().write(self.size as u32);
        }
    }
}

/// The body of every `_init` export: fills `size` bytes with the defaults.
pub(super) unsafe fn init_struct<T: Growable>(name: &str, pointer: *mut T, size: usize) -> Result<()> {
    check(name, pointer, 1)?;
    StructOut { pointer, size: checked_size::<T>(name, size)? }.write(T::default());
    Ok(())
}
