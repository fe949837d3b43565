//! The coupling's handle, `talus_coupling`.

pub mod ground;
pub mod handle;
pub mod machines;
