//! The sleep controller, against plain pools with no physics.

#[macro_use]
mod support;

mod allocation;
mod guards;
mod model;
mod periodic;
mod rules;
mod snapshot;
