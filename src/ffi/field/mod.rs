//! The soil's handle, `talus_field`. Each file holds one group of calls.

pub mod arrays;
pub mod batch;
pub mod bodies;
pub mod drive;
pub mod episode;
pub mod export;
pub mod forces;
pub mod handle;
pub mod layers;
pub mod materials;
pub mod mechanism;
pub mod meshes;
pub mod options;
pub mod parcels;
pub mod prepared;
pub mod queries;
pub mod rows;
pub mod shapes;
pub mod step;
pub mod terrain;
pub mod timing;

use std::fmt::Display;

use crate::{Result, error::invalid};

/// The choice that a C enum's value stands for. `prefix` starts the names of its constants.
fn choice<T>(name: impl Display, value: u32, choices: &[impl Copy + Into<Option<T>>], prefix: &str) -> Result<T> {
    choices
        .get(value as usize)
        .and_then(|&choice| choice.into())
        .ok_or_else(|| invalid(name, value, format_args!("be one of the {prefix} constants")))
}

/// The value of the C enum that stands for a choice.
fn number<T: PartialEq>(choice: T, choices: &[T]) -> u32 {
    choices.iter().take_while(|&other| *other != choice).count() as u32
}

pub(super) fn flag(name: &str, value: u32) -> Result<bool> {
    if value <= 1 { Ok(value == 1) } else { Err(invalid(name, value, "be 0 or 1")) }
}

/// A later release may give such a field a meaning.
pub(super) fn reserved(name: impl Display, value: u32) -> Result<()> {
    if value == 0 { Ok(()) } else { Err(invalid(format_args!("{name}.reserved"), value, "be 0")) }
}
