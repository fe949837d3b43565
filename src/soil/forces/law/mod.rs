//! The law: what the soil does against a given move of one body.
//!
//! `cutting`, `bearing` and `side_friction` turn the soil round the body into `springs` and sliders, and `parts` holds
//! the three together. They work from the body's true triangles, so the force does not depend on which cells it covers.

pub mod bearing;
pub mod cutting;
mod ground;
mod motion;
mod parts;
pub mod reference;
mod sections;
mod side_friction;
pub mod slip;
mod springs;
mod strips;
mod underside;
mod weakness;
mod wedge;

pub use ground::{Pace, Surroundings};
pub use motion::Motion;
pub use parts::{Outcome, Parts};
pub use springs::Law;

use super::{Contact, ForceOptions, spatial, tolerances};
