//! A coupling's heightfields.

use super::handle::{talus_coupling, with_both};
use crate::{
    Result,
    coupling::{Coupling, Heightfield, HeightfieldOptions, MAX_ITEMS, Prop},
    error::{in_range, invalid},
    ffi::{
        field::{arrays::talus_rect, handle::talus_field},
        guard,
        pointers::{self, Growable, StructOut},
        status::talus_status,
    },
    memory,
};

/// The box round a prop, which is a body that stands on a heightfield. The heights under it do not rise into it, since an
/// engine would throw it out.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct talus_prop {
    /// Its lowest corner in the world.
    pub min: [f64; 3],
    /// Its highest.
    pub max: [f64; 3],
}

/// Ground for the bodies that the soil does not bear. Its first sample is on the field's first.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct talus_heightfield {
    /// `sizeof` this struct, set by the caller.
    pub struct_size: u32,
    /// 1 if the engine has to make its heightfield anew: at first, after a reset, a mark or a restore, and when the last
    /// update left the old range. Its one patch is then the whole.
    pub is_new: u32,
    /// Its columns.
    pub width: u32,
    /// Its rows.
    pub height: u32,
    /// The lowest height in metres that the engine must make room for.
    pub lowest: f64,
    /// The highest.
    pub highest: f64,
}

// SAFETY: it is `repr(C)`, starts with its size, and is numbers with no gaps.
unsafe impl Growable for talus_heightfield {
    const FIRST_SIZE: usize = 32;
}

fn heightfield_at(coupling: &Coupling, index: u32) -> Result<&Heightfield> {
    let all = coupling.heightfields();
    all.get(index as usize)
        .ok_or_else(|| invalid("index", index, format_args!("be under the number of heightfields, {}", all.len())))
}

/// Adds a heightfield with the terrain as it is now. The first has the index 0. It has a sample at every one in
/// `coarsening` of the field's, and from 2 to 4,096 a side. `range` may be null, and it then follows the terrain. For an
/// engine that cannot make its heightfield again, it is the lowest and the highest height in metres.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_coupling_add_heightfield(
    coupling: *mut talus_coupling,
    field: *const talus_field,
    coarsening: u32,
    range: *const f64,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        with_both(coupling, field, |coupling, field| {
            let range = (!range.is_null()).then(|| pointers::input("range", range.cast::<[f64; 2]>())).transpose()?;
            coupling.add_heightfield(field, HeightfieldOptions { coarsening, range: range.copied() }).map(drop)
        })
    }
}

/// Brings the heightfields up to date. It calls `talus_field_take_changes`, so the host must not. If the terrain has left
/// a fixed range, that is an error, and the update is done all the same.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_coupling_update_ground(
    coupling: *mut talus_coupling,
    field: *mut talus_field,
    props: *const talus_prop,
    prop_count: usize,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        with_both(coupling, field, |coupling, field| {
            let props = pointers::slice("props", props, in_range("prop_count", prop_count, 0..=MAX_ITEMS)?)?;
            coupling
                .update_ground(field, &memory::collect(props.iter().map(|&talus_prop { min, max }| Prop { min, max }))?)
        })
    }
}

/// Lists the rectangles of the field that the last update, mark or reset found to have changed.
/// `count` gets their number, and `rects` as many as fit in `capacity`; it may be null if that is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_coupling_list_changes(
    coupling: *const talus_coupling,
    rects: *mut talus_rect,
    capacity: usize,
    count: *mut usize,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(coupling, |it| {
            pointers::write_list("rects", it.changes().iter().map(|&rect| rect.into()), rects, capacity, count)
        })
    }
}

/// Describes a heightfield. Set `heightfield->struct_size` first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_coupling_get_heightfield(
    coupling: *const talus_coupling,
    index: u32,
    heightfield: *mut talus_heightfield,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(coupling, |coupling| {
            let it = heightfield_at(coupling, index)?;
            let ([width, height], [lowest, highest], is_new) =
                (it.size(), it.range().map(f64::from), it.is_new().into());
            let found = talus_heightfield { struct_size: 0, is_new, width, height, lowest, highest };
            StructOut::new("heightfield", heightfield).map(|out| out.write(found))
        })
    }
}

/// Lists the rectangles of a heightfield whose samples the last update changed.
/// `count` gets their number, and `patches` as many as fit in `capacity`; it may be null if that is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_coupling_list_patches(
    coupling: *const talus_coupling,
    index: u32,
    patches: *mut talus_rect,
    capacity: usize,
    count: *mut usize,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(coupling, |it| {
            let found = heightfield_at(it, index)?.patches().iter().map(|&rect| rect.into());
            pointers::write_list("patches", found, patches, capacity, count)
        })
    }
}

/// Writes a rectangle of a heightfield into `heights`, row after row with no gaps, in metres with NaN for no data.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_coupling_read_patch(
    coupling: *const talus_coupling,
    index: u32,
    patch: *const talus_rect,
    heights: *mut f32,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(coupling, |coupling| {
            let (it, &talus_rect { x, y, width, height }) =
                (heightfield_at(coupling, index)?, pointers::input("patch", patch)?);
            let [columns, rows] = it.size().map(|side| side as usize);
            let [x, y, width, height] = [x, y, width, height].map(|number| number as usize);
            in_range("patch.x + patch.width", x.saturating_add(width), 0..=columns)?;
            in_range("patch.y + patch.height", y.saturating_add(height), 0..=rows)?;
            let found = (y..y + height).flat_map(|row| &it.heights()[row * columns + x..][..width]);
            let out = pointers::slice_out("heights", heights, width * height)?;
            out.iter_mut().zip(found).for_each(|(out, &height)| _ = out.write(height));
            Ok(())
        })
    }
}
