//! Contact belongs to the soil and the body, and not to the time step, the grid or the heading.
//!
//! Every test takes its cases from `sweep`: a quick part by default, or the part that `TALUS_SWEEP` names.

mod bodies;
mod check;
#[path = "../../examples/scene/files/mod.rs"]
#[allow(dead_code, reason = "only its meshes are read here")]
mod files;
mod host;
mod meshes;
mod sweep;
mod table;

mod changes;
mod grid;
mod joined;
mod machines;
mod passivity;
mod rest;
mod sides;
mod time_step;
