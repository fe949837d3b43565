//! A list of grains that checks how it is called, and fails when told to.

use talus::{
    Error, Result,
    exchange::{self, NewGrain},
    sleep::{self, Grain},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Callback {
    Read,
    SetFixed,
    Add,
    Remove,
}

#[derive(Clone, Default)]
pub struct PlainPool {
    pub id: u64,
    pub grains: Vec<Grain>,
    /// This callback fails once it has done this share of its list.
    pub fault: Option<(Callback, f64)>,
    pub batches: usize,
    pub own_density: Option<f64>,
}

impl PlainPool {
    fn each<T>(&mut self, callback: Callback, items: &[T], mut work: impl FnMut(&mut Self, usize, &T)) -> Result<()> {
        assert!(!items.is_empty());
        let share = self.fault.filter(|fault| fault.0 == callback).map(|fault| fault.1);
        let done = (items.len() as f64 * share.unwrap_or(1.0)) as usize;
        items[..done].iter().enumerate().for_each(|(k, item)| work(self, k, item));
        share.map_or(Ok(()), |_| Err(Error::CallbackFailed(format!("{callback:?}"))))
    }
}

impl sleep::Pool for PlainPool {
    fn id(&self) -> u64 {
        self.id
    }

    fn count(&self) -> usize {
        self.grains.len()
    }

    fn read(&mut self, indices: &[u32], grains: &mut [Grain]) -> Result<()> {
        assert!(indices.is_sorted_by(|a, b| a < b));
        self.each(Callback::Read, indices, |pool, k, &index| grains[k] = pool.grains[index as usize])
    }

    fn set_fixed(&mut self, indices: &[u32], fixed: bool) -> Result<()> {
        assert!(indices.is_sorted_by(|a, b| a < b));
        self.each(Callback::SetFixed, indices, |pool, _, &index| {
            let grain = &mut pool.grains[index as usize];
            (grain.fixed, grain.velocity) = (fixed, [0.0; 3]);
        })
    }
}

impl exchange::Pool for PlainPool {
    fn add(&mut self, grains: &[NewGrain]) -> Result<()> {
        self.batches += 1;
        self.each(Callback::Add, grains, |pool, _, &NewGrain { position, radius, .. }| {
            pool.grains.push(Grain { position, radius, fixed: true, ..Grain::default() });
        })
    }

    fn remove(&mut self, indices: &[u32]) -> Result<()> {
        assert!(indices.is_sorted_by(|a, b| a > b));
        self.batches += 1;
        self.each(Callback::Remove, indices, |pool, _, &index| _ = pool.grains.swap_remove(index as usize))
    }

    fn own_density(&self) -> Option<f64> {
        self.own_density
    }
}
