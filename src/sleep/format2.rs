//! The payload of a controller's snapshot in format 2, which release 0.2.0 writes: format 1, and then what that lacks.
//!
//! Never edit these types: the order of their fields is the format. New state needs a new format.

use serde::{Deserialize, Serialize};

use super::format1;
use crate::snapshot::List;

#[derive(Serialize, Deserialize)]
pub(super) struct Controller<Records> {
    pub base: format1::Controller<Records>,
    pub period: [f64; 3],
    /// Present while armed.
    pub guess: Option<RadiusGuess>,
    /// The grains that have lost their support to a removal.
    pub undermined: List<u32>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct RadiusGuess {
    pub radius: f64,
    pub count: u32,
}
