//! What the controller asks of a host.

use crate::Result;

/// The largest pool.
pub const MAX_GRAINS: usize = 100_000_000;

/// One grain, as the host reports it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Grain {
    /// Its centre, in metres.
    pub position: [f64; 3],
    /// In m/s.
    pub velocity: [f64; 3],
    /// In rad/s.
    pub angular_velocity: [f64; 3],
    /// In metres. It is taken once, when the controller first meets the grain. The guards need it. Without them it
    /// may be 0, and what leant on a removed grain is then found by the pool's spacing.
    pub radius: f64,
    /// A grain that is fixed when the controller first meets it is never changed.
    pub fixed: bool,
}

/// A host's grains. Indices always come in ascending order, and never as an empty list.
pub trait Pool {
    /// Tells this pool from others.
    fn id(&self) -> u64 {
        0
    }

    /// The direction of gravity, at any scale, or zeros if it is not told. While `up_axis` is left at Z, `arm` takes X
    /// or Y instead if gravity pulls mostly down that axis.
    fn gravity(&self) -> [f64; 3] {
        [0.0; 3]
    }

    /// How many grains it has.
    fn count(&self) -> usize;

    /// Fills `grains[k]` with the state of grain `indices[k]`.
    fn read(&mut self, indices: &[u32], grains: &mut [Grain]) -> Result<()>;

    /// Makes grains fixed, clearing their velocities and contact history, or makes them dynamic.
    /// After a failure, a grain may be asked to take the state that it already has.
    fn set_fixed(&mut self, indices: &[u32], fixed: bool) -> Result<()>;
}

pub(super) fn toggle(pool: &mut dyn Pool, indices: &[u32], fixed: bool) -> Result<()> {
    if indices.is_empty() { Ok(()) } else { pool.set_fixed(indices, fixed) }
}

/// Reads grains into a buffer that is kept between calls.
pub(super) fn read(pool: &mut dyn Pool, indices: &[u32], grains: &mut Vec<Grain>) -> Result<()> {
    grains.try_reserve(indices.len().saturating_sub(grains.len()))?;
    grains.resize(indices.len(), Grain::default());
    if indices.is_empty() { Ok(()) } else { pool.read(indices, grains) }
}
