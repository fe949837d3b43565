//! Machines that are solved whole, and the loads that they carry.

mod cart;
mod energy;
pub mod free_body;
mod ground;
mod links;
mod loads;
mod refusals;
mod rest;
