//! The law: what the soil does against a given move of one body.
//!
//! `cutting`, `bearing`, `sides` and `uplift` turn the soil round the body into `springs` and the law of each `pad`, and
//! `parts` holds them together. They work from the body's true triangles, so the force does not depend on which cells it covers.

pub mod bearing;
pub mod cutting;
mod ground;
mod low_pads;
mod motion;
mod outcome;
pub mod outline;
pub mod pad;
mod parts;
pub mod ploughing;
pub mod reference;
mod sections;
mod shear;
mod sides;
mod springs;
mod strips;
mod support;
mod underside;
pub mod uplift;
mod weakness;
mod wedge;

pub use ground::Surroundings;
pub use motion::Motion;
pub use parts::{Outcome, Parts, Passed};
pub use springs::Law;
pub use support::Support;

use super::{Contact, ForceOptions, spatial, tolerances};
