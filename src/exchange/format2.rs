//! Format 2 of an exchange, which this library writes. Once a release has written it, never edit this file: add a format.

use serde::{Deserialize, Serialize};

use super::format1;

#[derive(Serialize, Deserialize)]
pub struct Exchange {
    /// Its indices leave out the host's own grains.
    pub base: format1::Exchange,
    pub host_count: u32,
    pub restarts: u32,
}
