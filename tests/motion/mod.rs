//! What the dynamic model does: flight, loads that feel acceleration, wheels that dig in, and compaction.

mod flight;
mod ground;
mod loads;
mod rest;
pub mod rig;
mod wheels;
