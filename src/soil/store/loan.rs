//! What the windows owe the field, so that it can close them with no exchange and have exactly its own mass again.

use std::{
    panic::AssertUnwindSafe,
    sync::{Arc, Weak},
};

use glam::IVec2;
use parking_lot::Mutex;

use super::{Masses, Store};
use crate::soil::{
    base::{area::Area, options::MAX_MATERIALS},
    terrain::{Place, Spot, runs::Column},
};

/// The mass that each of some columns gains, by row and then by column.
pub type Shares = Vec<(IVec2, f64)>;

/// Ties open windows to their exchange. The field owns it and exchanges point at it weakly, so each side can tell when
/// the other has gone. The last exchange to go leaves in it what its grains have done to the surface. That is one
/// assignment, which no panic can leave half done.
pub type Lease = AssertUnwindSafe<Mutex<Shares>>;

pub(super) struct Loan {
    /// The mass that the surface has gained from grains, less what it has lost to them. Putting back all that was taken
    /// from the windows would leave the field this much too heavy. Format 2 of a snapshot does not have it.
    pub surplus: Option<i64>,
    /// The part of that which each material but the first has.
    pub gains: Masses,
    /// A copy of a field has none, and keeps its windows for the exchange that was copied with it.
    pub lease: Option<Arc<Lease>>,
}

impl Loan {
    pub const NONE: Self = Self { surplus: Some(0), gains: Masses([0; MAX_MATERIALS]), lease: None };
}

impl Store {
    pub fn surplus(&self) -> Option<i64> {
        self.loan.surplus
    }

    pub fn set_surplus(&mut self, surplus: Option<i64>) {
        self.loan.surplus = surplus;
    }

    /// The mass that has been taken from the columns of the windows.
    pub fn taken_mass(&self) -> i64 {
        self.window.values().fold(0, |sum: i64, lent| sum.wrapping_add(self.mass_of(lent.taken)))
    }

    #[inline]
    pub fn lease(&self) -> Option<&Arc<Lease>> {
        self.loan.lease.as_ref()
    }

    /// Ends the lease that there is, and gives it.
    pub fn replace_lease(&mut self, lease: Option<Arc<Lease>>) -> Option<Arc<Lease>> {
        std::mem::replace(&mut self.loan.lease, lease)
    }

    /// A share in the lease, which is made if there is none.
    pub fn share_lease(&mut self) -> Weak<Lease> {
        let lease = self.loan.lease.get_or_insert_default();
        // What an earlier exchange left would be out of date after the next update.
        lease.lock().clear();
        Arc::downgrade(lease)
    }

    /// The surplus of each material.
    pub fn gains(&self) -> Masses {
        let mut gains = self.loan.gains;
        gains.0[0] = self.loan.surplus.unwrap_or(0).wrapping_sub(gains.total());
        gains
    }

    /// `gains` has one for each material but the first.
    pub fn restore_gains(&mut self, gains: &[i64]) {
        self.loan.gains.0[1..][..gains.len()].copy_from_slice(gains);
    }

    /// Adds what closing the windows will.
    pub fn add_loan(&self, masses: &mut Masses) {
        self.window.values().for_each(|lent| masses.add(lent.taken.material, self.mass_of(lent.taken)));
        (0..).zip(self.gains().0).for_each(|(material, gain)| masses.add(material, gain.wrapping_neg()));
    }

    pub fn is_balanced(&self) -> bool {
        self.gains() == Masses::default()
    }

    /// Brings each material's surplus to 0 on prepared `cells` of terrain, as far as they have any of it over their
    /// bedrock. Whole steps are spread evenly, and the part of a step joins the material's remainder.
    pub fn balance(&mut self, cells: impl Iterator<Item = IVec2> + Clone) {
        // Soil is taken before any is laid over it.
        for is_laying in [false, true] {
            for material in 0..self.palette.entries.len() as u8 {
                // The bound keeps the sums in range, whatever a snapshot has held.
                let surplus = |store: &Self| store.gains().0[usize::from(material)].clamp(i64::MIN / 2, i64::MAX / 2);
                let (whole, step) = (surplus(self), self.palette.get(material).bank_density);
                if whole == 0 || is_laying != (whole < 0) {
                    continue;
                }
                // Those that show the material share it, unless none does.
                let shows = |store: &Self, cell| store.profile(cell).material == material;
                let showing = cells.clone().filter(|&cell| shows(self, cell)).count();
                let (count, mut done) = (if showing > 0 { showing } else { cells.clone().count() }, 0);
                for (is_even, cell) in
                    [true, false].into_iter().flat_map(|it| cells.clone().map(move |cell| (it, cell)))
                {
                    let Some(spot) = self.spot(cell).filter(|_| !is_even || showing == 0 || shows(self, cell)) else {
                        continue;
                    };
                    done += 1;
                    let left = if is_even { whole as f64 * (1.0 - done as f64 / count as f64).max(0.0) } else { 0.0 };
                    // Its loose soil, and then its bank.
                    for _ in 0..2 {
                        let due = surplus(self) - left as i64;
                        if is_laying && due < 0 {
                            self.repay_on(spot, material, -due);
                        } else if !is_laying && due > if left > 0.0 { step / 2 } else { 0 } {
                            self.reclaim(spot, material, due);
                        }
                    }
                }
            }
        }
    }

    fn repay_on(&mut self, spot: Spot, material: u8, mass: i64) {
        let mut lump = self.palette.loosen(mass, material);
        self.put(Place::terrain(spot), &mut lump, i32::MAX);
        self.gain(material, mass - self.palette.mass(lump));
    }

    /// Takes the fewest whole steps that have `mass` from a column's highest run of a material, as far as that goes.
    fn reclaim(&mut self, spot: Spot, material: u8, mass: i64) {
        let (before, profile) = (self.masses_at(spot), self.profile(spot.cell));
        let column = Column::of(self.runs(spot.cell));
        let Some(run) = column.runs().find(|run| run.material == material && run.top > profile.bedrock) else { return };
        let is_bank = run.top <= profile.floor;
        let step = self.palette.get(material).density(is_bank);
        let bottom = run.bottom.max(if is_bank { profile.bedrock } else { profile.floor });
        let low = (i64::from(run.top) - (mass + step - 1) / step).max(bottom.into()) as i32;
        let planes = self.terrain.planes_mut(spot.tile);
        if low < run.top && planes.set_runs(spot.index(), &column.without(low, run.top)).is_ok() {
            planes.floor.iter_mut().filter(|_| is_bank).for_each(|floors| floors[spot.index()] -= run.top - low);
            self.terrain.heights_changed(Area::cell(spot.cell));
            self.gain_since(spot, &before);
        }
    }

    /// Books mass that the surface has gained from grains, and passes it on.
    pub(super) fn gain(&mut self, material: u8, mass: i64) -> i64 {
        self.loan.surplus = Some(self.loan.surplus.unwrap_or(0).wrapping_add(mass));
        self.loan.gains.add(material, if material == 0 { 0 } else { mass });
        self.expect_more(material, mass)
    }
}
