//! The `MULTIGRID` order: it ends where the sweep does, on any number of threads, and can be cancelled.

mod agreement;
#[allow(dead_code, reason = "the state's tests use the rest")]
#[path = "../state/allocation.rs"]
mod allocation;
mod calls;
mod sites;
#[path = "../soil_support/mod.rs"]
mod soil_support;
mod threads;
