//! Loosens the bank of walls that have failed.
//!
//! Bank swells as it loosens. Left in its own column the swell would lift the ground above the wall, so each column keeps
//! its height and the rest goes into the hollow that the wall faces. When that is full the collapse chokes, as a real one
//! does, and the bank behind stays whole until the hollow is emptied again.

use glam::IVec2;

use super::{
    surfaces::{Gap, Support, Surfaces},
    walls::{LONGEST_FACE, support},
};
use crate::{
    Result, memory,
    soil::{
        base::area::Area,
        store::{Clod, Store},
        terrain::{Place, Spot, planes::Profile},
    },
};

/// The line of columns that leads away from the foot of a face, which its swell fills from the foot outwards.
pub struct Hollow {
    pub foot: Spot,
    /// The level up to which the foot was filled when the face failed.
    level: i32,
    pub outwards: IVec2,
    /// The first gap that may still have room, once it is known, and how many come before it.
    front: Option<(Gap, i32)>,
    is_full: bool,
}

fn is_on_grid(gap: &Gap) -> bool {
    matches!(gap.support, Support::Grid(..))
}

impl Hollow {
    pub fn new(foot: Spot, level: i32, outwards: IVec2) -> Self {
        Self { foot, level, outwards, front: None, is_full: false }
    }

    /// Lists gaps until they have room under a `column`'s height for the steps that are `needed`, and gives the steps that
    /// they have room for. Nothing that stands as high as the column's bank is passed.
    fn find_room(
        &mut self,
        store: &Store,
        surfaces: &mut Surfaces,
        column: &Profile,
        needed: i64,
        gaps: &mut Vec<Gap>,
    ) -> Result<i64> {
        let (mut next, mut passed) = match self.front {
            Some((gap, passed)) => (Some(surfaces.again(store, &gap)?), passed),
            None => {
                let at_foot = surfaces.column(store, self.foot.cell.as_dvec2(), None)?;
                (at_foot.iter().copied().rfind(|gap| is_on_grid(gap) && gap.base <= self.level), 0)
            }
        };
        let mut room = 0;
        while let Some(gap) = next.filter(|_| passed < LONGEST_FACE) {
            self.front = Some((gap, passed));
            let steps = gap.room.min(column.height - gap.top);
            if steps > 0 {
                room += i64::from(steps);
                memory::push(gaps, gap)?;
            }
            if room >= needed {
                break;
            }
            // One axis at a time, so that no wall is passed at a corner.
            let is_along_x = self.outwards.y == 0 || (self.outwards.x != 0 && passed % 2 == 0);
            let step = self.outwards * if is_along_x { IVec2::X } else { IVec2::Y };
            next = surfaces.beside(store, &gap, step)?.find(|gap| is_on_grid(gap) && gap.base < column.floor);
            passed += 1;
        }
        Ok(room)
    }

    /// Loosens the bank above `level` in one column of the face, as far as there is room for its swell. `gaps` is scratch.
    pub fn loosen(
        &mut self,
        store: &mut Store,
        surfaces: &mut Surfaces,
        cell: IVec2,
        level: i32,
        gaps: &mut Vec<Gap>,
    ) -> Result<()> {
        if self.is_full {
            return Ok(());
        }
        let (place, column) = (Place::terrain(store.open_cell(cell)?), store.profile(cell));
        let (level, mut swell, mut rounding) = (level.max(column.bedrock), 0.0_f64, 0);
        // The most that any stratum swells by. Each may come out a step over, with what earlier cuts have left.
        for run in store.runs(cell).filter(|run| run.within(level, column.floor) > 0) {
            let entry = store.palette().get(run.material);
            (swell, rounding) = (swell.max(entry.bank_density as f64 / entry.loose_density as f64 - 1.0), rounding + 2);
        }
        let mut steps = i64::from(column.floor - level);
        gaps.clear();
        if swell > 0.0 {
            let needed = (steps as f64 * swell) as i64 + rounding;
            let room = self.find_room(store, surfaces, &column, needed, gaps)?;
            if room < needed {
                (steps, self.is_full) = (steps.min(((room - rounding).max(0) as f64 / swell) as i64), true);
            }
        }
        if steps > 0 {
            store.reserve_held(1)?;
            let mut lump = store.cut_bank(place.spot, column.floor - steps as i32)?;
            store.put(place, &mut lump, steps as i32);
            store.note_heights(Area::cell(cell));
            store.work().note_avalanche(Area::cell(cell));
            let spread = gaps.iter().try_for_each(|gap| {
                store.work().note_avalanche(Area::cell(gap.cell()));
                surfaces.put(store, gap, &mut lump, column.height - gap.top)
            });
            store.hold(Clod { cell, level: column.height, lump });
            spread?;
        }
        if self.is_full {
            // The rest of the face is checked again when its foot gets lower than it is now.
            store.set_stood(self.foot, support(store, self.foot));
        }
        Ok(())
    }
}
