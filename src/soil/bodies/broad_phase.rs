//! Finds the pairs of bodies that may be near each other, without comparing every pair.
//!
//! It sorts their boxes along one axis and sweeps them. The boxes are padded, so the answer stands until one body
//! leaves its own.

use glam::IVec2;

use crate::{Result, memory, soil::base::area::Area};

/// The cells by which a box is padded. More gives more needless pairs, and less has them found again more often.
const PADDING: i32 = 2;

#[derive(Default)]
pub struct BroadPhase {
    /// The padded box of each slot, or nothing while `pairs` is out of date.
    boxes: Vec<Area>,
    order: Vec<u32>,
    pairs: Vec<[u32; 2]>,
}

impl BroadPhase {
    /// Every pair of slots whose `areas` overlap, and some whose do not. Which others, and in what order, depends on
    /// earlier calls, so no result may.
    pub fn pairs(&mut self, areas: impl ExactSizeIterator<Item = Area> + Clone) -> Result<&[[u32; 2]]> {
        let stands = areas.len() == self.boxes.len()
            && areas.clone().zip(&self.boxes).all(|(area, padded)| padded.encloses(area));
        if !stands {
            self.boxes.clear();
            self.boxes.try_reserve(areas.len())?;
            self.boxes.extend(areas.map(|area| area.grown(PADDING)));
            self.sweep().inspect_err(|_| self.boxes.clear())?;
        }
        Ok(&self.pairs)
    }

    fn sweep(&mut self) -> Result<()> {
        let Self { boxes, order, pairs } = self;
        pairs.clear();
        order.clear();
        order.try_reserve(boxes.len())?;
        order.extend((0..).zip(&*boxes).filter(|(_, area)| !area.is_empty()).map(|(slot, _)| slot));
        let all = boxes.iter().copied().fold(Area::EMPTY, Area::union);
        let axis = IVec2::saturating_sub(all.max, all.min).max_position();
        order.sort_unstable_by_key(|&slot| boxes[slot as usize].min[axis]);
        for (rank, &slot) in order.iter().enumerate() {
            let own = boxes[slot as usize];
            let ahead = order[rank + 1..].iter().take_while(|&&other| boxes[other as usize].min[axis] < own.max[axis]);
            for &other in ahead.filter(|&&other| boxes[other as usize].overlaps(own)) {
                memory::push(pairs, [slot, other])?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng, rngs::Xoshiro256PlusPlus};

    use super::*;

    #[test]
    fn no_overlapping_pair_is_missed_as_boxes_drift() {
        let (mut random, mut broad_phase) = (Xoshiro256PlusPlus::seed_from_u64(1), BroadPhase::default());
        let mut vector = |end: u32| IVec2::new((random.next_u32() % end) as i32, (random.next_u32() % end) as i32);
        let mut areas: Vec<_> = (0..200).map(|_| Area::sized(vector(300), vector(20) + 1)).collect();
        for round in 0..400 {
            let moved = &mut areas[round % 7];
            *moved = Area::sized(moved.min + vector(5) - 2, moved.size());
            let pairs = broad_phase.pairs(areas.iter().copied()).unwrap();
            let found = pairs.iter().filter(|pair| areas[pair[0] as usize].overlaps(areas[pair[1] as usize])).count();
            let earlier = |(rank, area): (usize, &Area)| areas[..rank].iter().filter(|it| it.overlaps(*area)).count();
            assert_eq!(found, areas.iter().enumerate().map(earlier).sum::<usize>());
            assert!(found > 0 && pairs.len() < 3 * found);
        }
    }
}
