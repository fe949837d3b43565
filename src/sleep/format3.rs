//! The payload of a controller's snapshot in format 3: format 2, and then what that lacks.
//!
//! Once a release has written it, never edit this type: the order of its fields is the format.

use serde::{Deserialize, Serialize};

use super::format2;

#[derive(Serialize, Deserialize)]
pub(super) struct Controller<Records> {
    pub base: format2::Controller<Records>,
    pub guard_apex: bool,
    pub batch_updates: u32,
    /// How many more updates wait for the next batch.
    pub held_updates: u32,
}
