//! The payload of a controller's snapshot in format 1, which release 0.1.0 writes.
//!
//! Never edit these types: the order of their fields and variants is the format. New state needs a new format.

use serde::{Deserialize, Serialize};

/// Generic in the list of [`Record`], so that saving need not copy it.
#[derive(Serialize, Deserialize)]
pub(super) struct Controller<Records> {
    pub options: Options,
    pub stats: Stats,
    /// Present while armed.
    pub roster: Option<Roster<Records>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Options {
    pub policy: Policy,
    pub halo: f64,
    pub speed_threshold: f64,
    pub angular_speed_threshold: f64,
    pub quiet_steps: u32,
    pub extra_wake_distance: f64,
    pub keep_above_z: Option<f64>,
    pub up_axis: UpAxis,
    pub wake_upward: bool,
    pub wedge_angle: f64,
    pub wedge_lean: f64,
    pub impact_speed: f64,
    pub support_shift: f64,
    pub guard_mid_air: bool,
    pub contact_margin: f64,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Policy {
    Radius,
    Quiet,
    WakeOnce,
}

#[derive(Serialize, Deserialize)]
pub(super) enum UpAxis {
    X,
    Y,
    Z,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Stats {
    pub updates: u64,
    pub wake_transitions: u64,
    pub sleep_transitions: u64,
    pub impact_wakes: u64,
    pub support_wakes: u64,
    pub last_wakes: u32,
    pub last_sleeps: u32,
    pub mean_awake_share: f64,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Roster<Records> {
    pub pool_id: u64,
    pub records: Records,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    pub position: [f64; 3],
    pub radius: f64,
    pub climb: f64,
    pub quiet_updates: u32,
    pub state: State,
}

#[derive(Serialize, Deserialize)]
pub(super) enum State {
    Fixed,
    Awake,
    Asleep,
    Waking,
}
