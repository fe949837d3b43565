//! The exchange's handle, and the structs that cross with it.

pub mod handle;
pub mod options;
pub mod pool;
pub mod stats;
