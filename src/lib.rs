//! Diggable soil and affordable grain pools for any physics engine.
//!
//! - [`soil`] is a heightfield that avalanches to its repose angle, on the ground and on the bodies that dig it.
//! - [`sleep`] freezes the quiet grains of a host's own pool away from moving objects.
//! - [`exchange`] joins the two: it turns soil into the host's grains round moving objects, and back behind them.
//! - [`coupling`] solves a host's machines together with the soil.
//! - [`ffi`] is the C ABI over all of them.
//!
//! Units are SI, angles are radians, and the same input gives the same bits on every CPU.

#![deny(unsafe_code)]
#![cfg_attr(test, allow(dead_code, unused_imports, reason = "unit tests leave out the C entry points"))]

// maturin runs cbindgen over the whole crate, so the modules that are not the C ABI are marked for it to pass over.
/// Solves a host's machines together with the soil, and keeps the engine's heightfield true.
///
/// <!--
/// cbindgen:ignore
/// -->
///
pub mod coupling;
mod error;
/// An endless bed: the host's own grains round its moving objects, asleep further out, and a heightfield beyond.
///
/// <!--
/// cbindgen:ignore
/// -->
///
pub mod exchange;
#[allow(unsafe_code)]
pub mod ffi;
mod memory;
/// cbindgen:ignore
#[cfg(not(test))]
mod mujoco;
/// Freezes the quiet grains of a host's pool, and wakes them round moving objects.
///
/// <!--
/// cbindgen:ignore
/// -->
///
pub mod sleep;
mod snapshot;
/// A heightfield that avalanches to its repose angle, on the ground and on the bodies that dig and carry it.
///
/// <!--
/// cbindgen:ignore
/// -->
///
pub mod soil;

pub use error::{Error, Result};
pub use ffi::thread_pool::Threads;
