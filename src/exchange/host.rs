//! Checks the pool that an exchange is given, and tells the host's own grains from those that are soil.

use glam::DVec3;

use super::{Exchange, Options, Pool, SAME_DENSITY, SOLID_SHARE, pool::Tail};
use crate::{
    Error, Result,
    error::{in_range, invalid},
    memory,
    sleep::{self, MAX_GRAINS},
    soil::Field,
};

/// A grain within this share of the smallest radius of one of the block's lies where an exchange would have made it.
const SAME_PLACE: f64 = 0.01;
/// This many such grains are no chance: a window's rim has hundreds, and a grain of the host's is one in a million.
const FEWEST_LEFT_OVER: usize = 8;

/// The positions of the grains at `indices`.
pub(super) fn positions(pool: &mut dyn Pool, indices: &[u32]) -> Result<impl Iterator<Item = [f64; 3]> + use<>> {
    let mut read = memory::filled(sleep::Grain::default(), indices.len())?;
    if !indices.is_empty() {
        pool.read(indices, &mut read)?;
    }
    Ok(read.into_iter().map(|grain| grain.position))
}

impl Exchange {
    /// Runs `call` on the part of the pool that is the exchange's.
    pub(super) fn with_tail<R>(&mut self, pool: &mut dyn Pool, call: impl FnOnce(&mut Self, &mut dyn Pool) -> R) -> R {
        let mut tail = Tail { pool, first: self.host_count, indices: std::mem::take(&mut self.shifted) };
        let outcome = call(self, &mut tail);
        self.shifted = tail.indices;
        outcome
    }

    /// Passes the pool of the last call. An exchange with no grains takes any pool.
    pub(super) fn check_pool(&mut self, pool: &mut dyn Pool) -> Result<()> {
        let armed = self.sleep.armed_pool().map(|(id, _)| id);
        if let Some(armed) = armed.filter(|&id| id != pool.id() && !self.grains.is_empty()) {
            return Err(Error::WrongPool { armed, given: pool.id() });
        }
        if !self.has_seen_pool || armed != Some(pool.id()) || pool.count() != self.pool_count() {
            self.inspect(pool)?;
        }
        self.with_tail(pool, |exchange, pool| match armed {
            Some(id) if id == pool.id() => Ok(()),
            Some(_) => exchange.sleep.attach(pool),
            None => exchange.sleep.arm(pool),
        })
    }

    /// Moves an exchange, usually a restored one, to a copy of its pool, and fixes the sleepers and the rim there.
    pub fn attach(&mut self, pool: &mut dyn Pool) -> Result<()> {
        self.inspect(pool)?;
        self.with_tail(pool, |Self { sleep, .. }, pool| {
            let rim = memory::collect((0..pool.count() as u32).filter(|&index| sleep.is_in_rim(index as usize)))?;
            if !rim.is_empty() {
                pool.set_fixed(&rim, true)?;
            }
            if sleep.is_armed() { sleep.attach(pool) } else { Ok(()) }
        })
    }

    pub(super) fn pool_count(&self) -> usize {
        self.host_count as usize + self.grains.len()
    }

    /// Makes sure that a pool has this exchange's grains at its end, and no other's.
    fn inspect(&mut self, pool: &mut dyn Pool) -> Result<()> {
        if self.grains.is_empty() {
            let count = in_range("the pool's count", pool.count(), 0..=MAX_GRAINS)? as u32;
            self.refuse_left_over(positions(pool, &memory::collect(0..count)?)?)?;
            self.host_count = count;
        } else if pool.count() == self.pool_count() {
            self.with_tail(pool, |exchange, pool| exchange.check_places(pool))?;
        } else {
            let must = format_args!(
                "be {}: while an exchange has grains only it may add or remove any, and the two are saved together",
                self.pool_count()
            );
            return Err(invalid("the pool's count", pool.count(), must));
        }
        self.has_seen_pool = true;
        Ok(())
    }

    /// Another exchange's grains would stay fixed for ever, in the very places of the new ones.
    fn refuse_left_over(&self, positions: impl Iterator<Item = [f64; 3]>) -> Result<()> {
        let near = SAME_PLACE * self.sizes.smallest;
        let is_in_block = |&at: &DVec3| {
            let mut is_found = false;
            self.block.within(at - near, at + near, |place| is_found |= place.center.distance(at) < near);
            is_found
        };
        let local = positions.map(|position| self.layout.grid.local(position));
        let count = local.filter(|at| at.length() < 1e9 * self.layout.diameter).filter(is_in_block).count();
        if count < FEWEST_LEFT_OVER {
            return Ok(());
        }
        let must = "hold only the host's own grains: remove those, since their soil is the field's again";
        Err(invalid("the pool", format_args!("holding {count} or more grains that another exchange made"), must))
    }

    fn check_places(&self, pool: &mut dyn Pool) -> Result<()> {
        let still = memory::collect((0..self.grains.len() as u32).filter(|&it| !self.sleep.may_move(it as usize)))?;
        for (&index, position) in still.iter().zip(positions(pool, &still)?) {
            let grain = &self.grains[index as usize];
            if self.layout.grid.local(position).distance(grain.position) > grain.size.radius {
                let must = format_args!(
                    "be {:?}, where the exchange left it: save the pool and the exchange at the same moment",
                    self.layout.grid.host(grain.position)
                );
                let name = format_args!("the position of grain {}", self.host_count + index);
                return Err(invalid(name, format_args!("{position:?}"), must));
            }
        }
        Ok(())
    }

    /// Takes the density of a pool that cannot be given masses, unless the options have said what it is.
    pub(super) fn suit_density(&mut self, field: &Field, pool: &dyn Pool) -> Result<()> {
        let Some(density) = pool.own_density().filter(|_| self.is_density_open && self.grains.is_empty()) else {
            return Ok(());
        };
        // A field with no materials has been given no density for a bed to match.
        let wanted = field.loose_density() as f64 / SOLID_SHARE;
        if !field.options().materials.is_empty() && (density / wanted - 1.0).abs() > SAME_DENSITY {
            let must = format_args!(
                "be the pool's, since that takes no masses. Make the pool with grains of {wanted:.0} kg/m^3 for a bed as \
                 dense as the soil, and not of {density}, and set density to that. Or have it take each grain's mass"
            );
            return Err(invalid("the exchange's density", "not set", must));
        }
        let mut suited = Self::new(field, &Options { density, ..self.options })?;
        suited.ledger = self.ledger;
        *self = suited;
        Ok(())
    }
}
