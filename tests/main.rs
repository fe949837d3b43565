//! The tests of the Rust API, in one program. An argument picks tests by name, such as `sleep::guards`.

mod allocation;
mod soil_support;

mod contact;
mod coupling;
mod exchange;
mod forces;
mod fuzz_findings;
mod ground;
mod motion;
mod multigrid;
mod sleep;
mod soil;
mod state;
mod stored;
mod tiers;
