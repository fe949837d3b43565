//! What the dynamic model does: flight, loads that feel acceleration, wheels that dig in, and compaction.

mod flight;
mod ground;
mod loads;
mod rig;
mod wheels;
