//! The static model: the avalanche rule, digging and materials.

mod avalanche_pairs;
mod derived_materials;
mod digging;
mod materials;
mod pinned;
mod plates;
mod properties;
