//! The forces on bodies, against theory and under a host that integrates them.

mod bearing;
mod cutting;
mod dynamics;
mod faces;
mod mechanism;
mod promises;
pub mod rig;
mod work;
