//! The exchange, against a plain pool with no physics.

mod hosts;
mod lifetimes;
mod packing;
mod paths;
mod pool;
mod rig;
mod soil;
mod state;
