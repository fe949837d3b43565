//! What an exchange asks of a host, beyond what its sleep controller does.

use crate::{Result, sleep};

/// A grain for the host to make.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NewGrain {
    /// Its centre, in metres.
    pub position: [f64; 3],
    /// In metres.
    pub radius: f64,
    /// In kilograms.
    pub mass: f64,
}

/// A host's grains. Those that it has while the exchange has none are the host's own, and stay at its start. While the
/// exchange has grains, only that adds or removes any. No list is empty.
///
/// A call that fails may have done the first part of its list, as long as `count` shows how much.
pub trait Pool: sleep::Pool {
    /// Appends the grains in order, at rest and fixed.
    fn add(&mut self, grains: &[NewGrain]) -> Result<()>;

    /// Removes the grains in turn, each time moving the last grain into the gap. The indices descend.
    fn remove(&mut self, indices: &[u32]) -> Result<()>;

    /// For a pool whose `add` ignores masses: the density of its grains in kg/m³, unless the exchange's options give it.
    fn own_density(&self) -> Option<f64> {
        None
    }
}

/// A pool without the `first` grains, which are the host's own. A removal never moves one of those.
pub(super) struct Tail<'a> {
    pub pool: &'a mut dyn Pool,
    pub first: u32,
    /// Scratch space.
    pub indices: Vec<u32>,
}

impl Tail<'_> {
    fn shifted(&mut self, indices: &[u32], call: impl FnOnce(&mut dyn Pool, &[u32]) -> Result<()>) -> Result<()> {
        self.indices.clear();
        self.indices.try_reserve(indices.len())?;
        self.indices.extend(indices.iter().map(|index| self.first + index));
        call(self.pool, &self.indices)
    }
}

impl sleep::Pool for Tail<'_> {
    fn id(&self) -> u64 {
        self.pool.id()
    }

    fn count(&self) -> usize {
        self.pool.count().saturating_sub(self.first as usize)
    }

    fn read(&mut self, indices: &[u32], grains: &mut [sleep::Grain]) -> Result<()> {
        self.shifted(indices, |pool, indices| pool.read(indices, grains))
    }

    fn set_fixed(&mut self, indices: &[u32], fixed: bool) -> Result<()> {
        self.shifted(indices, |pool, indices| pool.set_fixed(indices, fixed))
    }
}

impl Pool for Tail<'_> {
    fn add(&mut self, grains: &[NewGrain]) -> Result<()> {
        self.pool.add(grains)
    }

    fn remove(&mut self, indices: &[u32]) -> Result<()> {
        self.shifted(indices, |pool, indices| pool.remove(indices))
    }
}

/// Lets `see` look at each grain that is read from a pool.
pub(super) struct Watched<'a, F> {
    pub pool: &'a mut dyn Pool,
    pub see: F,
}

impl<F: FnMut(u32, &sleep::Grain)> sleep::Pool for Watched<'_, F> {
    fn id(&self) -> u64 {
        self.pool.id()
    }

    fn count(&self) -> usize {
        self.pool.count()
    }

    fn read(&mut self, indices: &[u32], grains: &mut [sleep::Grain]) -> Result<()> {
        self.pool.read(indices, grains)?;
        indices.iter().zip(&*grains).for_each(|(&index, grain)| (self.see)(index, grain));
        Ok(())
    }

    fn set_fixed(&mut self, indices: &[u32], fixed: bool) -> Result<()> {
        self.pool.set_fixed(indices, fixed)
    }
}

/// A pool as it will be once `added` follow its first `before` grains. The controller learns of them from this, so that
/// nothing can fail after the host has made them.
pub(super) struct Foreseen<'a> {
    pub id: u64,
    pub before: usize,
    pub added: &'a [NewGrain],
}

impl sleep::Pool for Foreseen<'_> {
    fn id(&self) -> u64 {
        self.id
    }

    fn count(&self) -> usize {
        self.before + self.added.len()
    }

    fn read(&mut self, indices: &[u32], grains: &mut [sleep::Grain]) -> Result<()> {
        for (&index, grain) in indices.iter().zip(grains) {
            let NewGrain { position, radius, .. } = self.added[index as usize - self.before];
            *grain = sleep::Grain { position, radius, fixed: true, ..sleep::Grain::default() };
        }
        Ok(())
    }

    fn set_fixed(&mut self, _: &[u32], _: bool) -> Result<()> {
        Ok(())
    }
}
