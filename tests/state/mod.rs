//! Promises about the soil's state that hold for a whole kind of case, tested through the public API alone.

pub mod cases;
mod parts;
mod sound;
mod view;
mod yard;

mod bodies;
mod cancel;
mod collapse;
mod crowds;
mod dynamics;
mod edges;
mod episodes;
mod meshes;
mod motion;
mod options;
mod refusals;
mod shortcuts;
mod solids;
mod vessels;
mod whole_grid;
