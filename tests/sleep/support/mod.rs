//! A pool that records what the controller does to it.

pub mod c_host;
pub mod model;

use talus::{
    Error, Result,
    sleep::{Controller, Grain, Options, Pool},
};

/// A callback that fails. A toggle first changes this many of its grains.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    Read,
    Toggle { fixed: bool, after: usize },
}

#[derive(Clone, Debug, Default)]
pub struct Host {
    pub grains: Vec<Grain>,
    pub toggles: Vec<(bool, Vec<u32>)>,
    pub reads: Vec<Vec<u32>>,
    pub fault: Option<Fault>,
    /// It reports positions wrapped to between 0 and this, where that is not 0.
    pub period: [f64; 3],
}

/// Struct update syntax, which `Options` does not allow outside its crate: `options!(base; field: value, ...)`.
macro_rules! options {
    ($base:expr; $($field:ident: $value:expr),+ $(,)?) => {{
        let mut options = $base;
        $(options.$field = $value;)+
        options
    }};
}

pub const RADIUS: f64 = 0.02;

pub fn grain_at(position: [f64; 3]) -> Grain {
    Grain { position, radius: RADIUS, ..Grain::default() }
}

impl Host {
    pub fn new(grains: impl IntoIterator<Item = Grain>) -> Self {
        Self { grains: grains.into_iter().collect(), ..Self::default() }
    }

    /// Touching grains in a cubic lattice from the origin, x fastest.
    pub fn block([nx, ny, nz]: [usize; 3]) -> Self {
        Self::new(
            (0..nx * ny * nz).map(|k| grain_at([k % nx, k / nx % ny, k / nx / ny].map(|n| n as f64 * 2.0 * RADIUS))),
        )
    }

    pub fn armed(&mut self, options: Options) -> Controller {
        let mut sleep = Controller::new(options).unwrap();
        sleep.arm(self).unwrap();
        sleep
    }

    pub fn dynamic(&self) -> Vec<usize> {
        (0..self.grains.len()).filter(|&index| !self.grains[index].fixed).collect()
    }
}

impl Pool for Host {
    fn count(&self) -> usize {
        self.grains.len()
    }

    fn read(&mut self, indices: &[u32], grains: &mut [Grain]) -> Result<()> {
        if self.fault == Some(Fault::Read) {
            return Err(Error::CallbackFailed("read".into()));
        }
        self.reads.push(indices.to_vec());
        indices.iter().zip(&mut *grains).for_each(|(&index, grain)| *grain = self.grains[index as usize]);
        for (place, length) in grains.iter_mut().flat_map(|grain| grain.position.iter_mut().zip(self.period)) {
            *place = if length > 0.0 { place.rem_euclid(length) } else { *place };
        }
        Ok(())
    }

    fn set_fixed(&mut self, indices: &[u32], fixed: bool) -> Result<()> {
        self.toggles.push((fixed, indices.to_vec()));
        let stop = match self.fault {
            Some(Fault::Toggle { fixed: faulty, after }) if faulty == fixed => Some(after),
            _ => None,
        };
        for &index in indices.iter().take(stop.unwrap_or(usize::MAX)) {
            let grain = &mut self.grains[index as usize];
            grain.fixed = fixed;
            if fixed {
                (grain.velocity, grain.angular_velocity) = ([0.0; 3], [0.0; 3]);
            }
        }
        stop.map_or(Ok(()), |_| Err(Error::CallbackFailed("set_fixed".into())))
    }
}
