//! The coupling to MuJoCo. The library does not link MuJoCo: the host tells it where that keeps what it needs.

pub mod batch;
/// cbindgen:ignore
pub(crate) mod contacts;
/// cbindgen:ignore
pub(crate) mod engine;
/// cbindgen:ignore
mod errors;
pub mod handle;
pub mod symbols;
