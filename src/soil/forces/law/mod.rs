//! The law: what the soil does against a given move of one body.
//!
//! `cutting`, `bearing`, `sides` and `uplift` turn the soil round the body into `springs` and sliders, and `parts` holds
//! them together. They work from the body's true triangles, so the force does not depend on which cells it covers.

pub mod bearing;
pub mod cutting;
mod ground;
mod motion;
mod parts;
pub mod reference;
mod sections;
mod sides;
pub mod slip;
mod springs;
mod strips;
mod support;
mod underside;
pub mod uplift;
mod weakness;
mod wedge;

pub use ground::{Pace, Surroundings};
pub use motion::Motion;
pub use parts::{Outcome, Parts, Passed};
pub use springs::Law;
pub use support::Support;

use super::{Contact, ForceOptions, spatial, tolerances};
