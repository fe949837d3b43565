//! Plain values and arithmetic that every room uses. Nothing here holds a field's state.

pub mod area;
pub mod bilinear;
pub mod blend;
mod derived_material;
pub mod direction;
pub mod frame;
pub mod lanes;
pub mod material;
pub mod options;
pub mod parts;
pub mod phase;
pub mod plate;
pub mod powers;
pub mod rule;
pub mod sets;
pub mod simd;
pub mod workers;

/// An index that stands for no tile, layer, body or node.
pub const NONE: u32 = u32::MAX;
