//! Layers that the host sets column by column, and the avalanche rule for one pair.

use super::{handle::talus_field, reserved};
use crate::{
    Result,
    error::in_range,
    ffi::{guard, pointers, status::talus_status},
    soil::{Field, Layer, MAX_LAYERS, Pair},
};

/// The `layer` of a pair whose source is the terrain.
pub const TALUS_TERRAIN: i32 = -1;

/// A solid slice of one column, in metres.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct talus_layer {
    /// The height of its underside.
    pub bottom: f64,
    /// The height of its upper side.
    pub top: f64,
    /// The thickness of the soil on it.
    pub soil: f64,
    /// The body that it is part of, or 0 for one of the host's. Setting layers takes only 0.
    pub body: u64,
    /// The material of the soil on it.
    pub material: u32,
    /// 0.
    pub reserved: u32,
}

/// A source of soil, and one of its neighbours.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct talus_pair {
    /// The source's column.
    pub x: u32,
    /// The source's row.
    pub y: u32,
    /// The source's layer, counted from the lowest, or `TALUS_TERRAIN`.
    pub layer: i32,
    /// The neighbour's column.
    pub to_x: u32,
    /// The neighbour's row.
    pub to_y: u32,
}

/// Replaces the host's layers in one column, and the soil on them. There may be 256, lowest first. They are refused if
/// they overlap soil or one another.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_set_layers(
    field: *mut talus_field,
    x: u32,
    y: u32,
    layers: *const talus_layer,
    count: usize,
) -> talus_status {
    let read = |&talus_layer { bottom, top, soil, body, material, reserved: spare }: &talus_layer| {
        in_range("layers.body", body, 0..=0)?;
        reserved("layers", spare).map(|()| Layer { bottom, top, soil, material })
    };
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(field, |field| {
            let layers = pointers::slice("layers", layers, in_range("the number of layers", count, 0..=MAX_LAYERS)?)?;
            field.set_layers(x, y, &layers.iter().map(read).collect::<Result<Vec<_>>>()?)
        })
    }
}

/// Lists one column's layers, lowest first: the host's, and those of the bodies that touch soil. `count` gets their
/// number, and `layers` as many as `capacity` allows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_get_layers(
    field: *const talus_field,
    x: u32,
    y: u32,
    layers: *mut talus_layer,
    capacity: usize,
    count: *mut usize,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(field, |field| {
            let found = field.layers(x, y)?.map(|(Layer { bottom, top, soil, material }, body)| talus_layer {
                bottom,
                top,
                soil,
                body: body.map_or(0, |id| id.0),
                material,
                reserved: 0,
            });
            pointers::write_list("layers", found, layers, capacity, count)
        })
    }
}

unsafe fn with_pair(
    field: *const talus_field,
    pair: *const talus_pair,
    status: *mut u32,
    call: impl FnOnce(&mut Field, Pair) -> Result<u8>,
) -> talus_status {
    // SAFETY: the caller passes on the ABI's contract.
    unsafe {
        guard::with(field, |field| {
            let (talus_pair { x, y, layer, to_x, to_y }, out) =
                (*pointers::input("pair", pair)?, pointers::output("status", status)?);
            let layer = in_range("pair.layer", layer, TALUS_TERRAIN..=i32::MAX)?.try_into().ok();
            out.write(call(field, Pair { from: [x, y], layer, to: [to_x, to_y] })?.into());
            Ok(())
        })
    }
}

/// The rule's check, which changes nothing. `status` gets 0 for a stable pair, and otherwise two digits. The first is
/// 4, 1 or 3 for a neighbour with no, one or more layers. The second is where soil would land: 0 on the terrain, 3 or 4
/// on the lowest layer with or without soil on it, and 1 or 2 likewise on a higher one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_check_pair(
    field: *const talus_field,
    pair: *const talus_pair,
    status: *mut u32,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe { with_pair(field, pair, status, |field, pair| field.check_pair(pair)) }
}

/// The rule's move: relaxes one pair once. `status` gets what the check found before it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_move_pair(
    field: *mut talus_field,
    pair: *const talus_pair,
    status: *mut u32,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe { with_pair(field, pair, status, Field::move_pair) }
}
