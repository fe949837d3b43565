//! What a host tells of its bodies and machines, and what is made of that.
//!
//! A host may leave things out, and so move a body otherwise than was solved. `inference` then finds the acceleration
//! that is missing, and `soil_pose` keeps the stray move from pressing the soil.

pub mod inertial;
pub mod inference;
pub mod mechanism;
pub mod soil_pose;
pub mod types;
