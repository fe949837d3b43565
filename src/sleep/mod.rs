//! Settle the pool, [`arm`](crate::sleep::Controller::arm), call [`update`](crate::sleep::Controller::update) before
//! every step of the host, and [`release`](crate::sleep::Controller::release) at the end. An update costs what is
//! awake, whatever the pool's size.
//!
//! ```
//! use talus::sleep::{Controller, Grain, Options, Pool, WakeVolume};
//!
//! struct Row(Vec<Grain>);
//!
//! impl Pool for Row {
//!     fn count(&self) -> usize {
//!         self.0.len()
//!     }
//!     fn read(&mut self, indices: &[u32], grains: &mut [Grain]) -> talus::Result<()> {
//!         indices.iter().zip(grains).for_each(|(&index, grain)| *grain = self.0[index as usize]);
//!         Ok(())
//!     }
//!     fn set_fixed(&mut self, indices: &[u32], fixed: bool) -> talus::Result<()> {
//!         indices.iter().for_each(|&index| self.0[index as usize].fixed = fixed);
//!         Ok(())
//!     }
//! }
//!
//! let mut pool = Row((0..10).map(|x| Grain { position: [x as f64, 0.0, 0.0], ..Grain::default() }).collect());
//! let mut sleep = Controller::new(Options::default())?;
//! sleep.arm(&mut pool)?;
//! sleep.update(&mut pool, &[WakeVolume::sphere([0.0; 3], 1.0)], 0.001)?;
//! assert_eq!(sleep.sleeping_count(), 8);
//! sleep.release(&mut pool)?;
//! # Ok::<(), talus::Error>(())
//! ```

mod contacts;
mod controller;
mod convert;
mod format1;
mod format2;
mod format3;
mod grid;
mod options;
mod period;
mod pool;
mod reach;
pub(crate) mod rim;
mod roster;
mod saved;
mod stats;
mod update;
mod volume;

pub use controller::Controller;
pub use options::{Options, Policy, UpAxis};
pub use pool::{Grain, MAX_GRAINS, Pool};
pub use roster::Removal;
pub use stats::Stats;
pub use volume::{MAX_VOLUMES, Shape, WakeVolume};
