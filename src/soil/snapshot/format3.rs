//! Format 3 of a field, which this library writes. Once a release has written it, never edit this file: add a format.

use serde::{Deserialize, Serialize};

use super::format2;

#[derive(Serialize, Deserialize)]
pub struct Field {
    pub base: format2::Field,
    /// The mass that the surface has gained from the grains of its windows, less what it has lost to them. It is `None`
    /// for the open windows of format 2, until their exchange tells it.
    pub surplus: Option<i64>,
}
