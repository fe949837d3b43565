//! The sleep controller's handle, and the structs that cross with it.

pub mod controller;
pub mod options;
pub mod pool;
pub mod stats;
pub mod volume;
