//! A hashed grid of grains that do not move. Filing and removing a grain take constant time and allocate nothing.

use glam::DVec3;

use super::{period::Period, roster::Record};
use crate::{Result, memory};

const NONE: u32 = u32::MAX;

/// Covers the rounding between a box's edge and an exact test of what lies on it, as a share of a cell.
const EDGE: f64 = 1e-3;

#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub low: DVec3,
    pub high: DVec3,
}

impl Bounds {
    const EMPTY: Self = Self { low: DVec3::INFINITY, high: DVec3::NEG_INFINITY };

    pub(super) fn round(center: DVec3, extent: DVec3) -> Self {
        Self { low: center - extent, high: center + extent }
    }

    pub(super) fn swept(self, travel: DVec3) -> Self {
        Self { low: self.low + travel.min(DVec3::ZERO), high: self.high + travel.max(DVec3::ZERO) }
    }

    pub(super) fn union(self, other: &Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }
}

#[derive(Clone, Copy)]
struct Link {
    previous: u32,
    next: u32,
}

pub(super) struct Grid {
    cells_per_metre: f64,
    /// The first grain of each bucket's list.
    heads: Vec<u32>,
    links: Vec<Link>,
    /// Round every grain that was filed since the last `clear`, where the host has it.
    bounds: Bounds,
    /// Likewise round their wrapped images, by which they are filed.
    filed: Bounds,
    period: Period,
}

impl Grid {
    /// An empty grid for indices below `capacity`, with cells that suit the spacing of `records`.
    pub(super) fn new(records: &[Record], capacity: usize, period: Period) -> Result<Self> {
        Ok(Self {
            cells_per_metre: 0.5 / spacing(records),
            heads: memory::filled(NONE, capacity.next_power_of_two())?,
            links: memory::filled(Link { previous: NONE, next: NONE }, capacity)?,
            bounds: Bounds::EMPTY,
            filed: Bounds::EMPTY,
            period,
        })
    }

    pub(super) fn capacity(&self) -> usize {
        self.links.len()
    }

    pub(super) fn bounds(&self) -> &Bounds {
        &self.bounds
    }

    pub(super) fn clear(&mut self) {
        self.heads.fill(NONE);
        (self.bounds, self.filed) = (Bounds::EMPTY, Bounds::EMPTY);
    }

    fn cell(&self, point: DVec3) -> [i64; 3] {
        // `floor` is a library call on the baseline x86-64.
        let round_down = |value: f64| (value as i64).wrapping_sub(i64::from(value < value as i64 as f64));
        (point * self.cells_per_metre).to_array().map(round_down)
    }

    /// Cells next to each other in x get buckets next to each other, so a search reads few cache lines.
    fn bucket(&self, cell: [i64; 3]) -> usize {
        let [x, y, z] = cell.map(|value| value as u64);
        let mixed = y.wrapping_mul(0x9E37_79B9_7F4A_7C15) ^ z.wrapping_mul(0xC2B2_AE3D_27D4_EB4F);
        let row = (mixed ^ mixed >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 32;
        row.wrapping_add(x) as usize & (self.heads.len() - 1)
    }

    pub(super) fn insert(&mut self, index: u32, position: DVec3) {
        let image = self.period.wrap(position);
        let bucket = self.bucket(self.cell(image));
        let next = std::mem::replace(&mut self.heads[bucket], index);
        self.links[index as usize] = Link { previous: NONE, next };
        if next != NONE {
            self.links[next as usize].previous = index;
        }
        self.bounds = self.bounds.union(&Bounds { low: position, high: position });
        self.filed = self.filed.union(&Bounds { low: image, high: image });
    }

    pub(super) fn remove(&mut self, index: u32, position: DVec3) {
        let Link { previous, next } = self.links[index as usize];
        if next != NONE {
            self.links[next as usize].previous = previous;
        }
        if previous == NONE {
            let bucket = self.bucket(self.cell(self.period.wrap(position)));
            self.heads[bucket] = next;
        } else {
            self.links[previous as usize].next = next;
        }
    }

    /// Visits every grain with an image in `bounds`, and some others, perhaps more than once. `may_matter` gets a ball
    /// round a cell, as its radius and centre, and can rule the cell out. A periodic grid does not ask it.
    #[inline]
    pub(super) fn search(&self, bounds: Bounds, may_matter: impl Fn(f64, DVec3) -> bool, mut visit: impl FnMut(u32)) {
        if self.period.repeats() {
            let edge = EDGE / self.cells_per_metre;
            let padded = Bounds { low: bounds.low - edge, high: bounds.high + edge };
            self.period.for_each_piece(padded, |piece| self.search_filed(piece, |_, _| true, &mut visit));
        } else {
            self.search_filed(bounds, may_matter, visit);
        }
    }

    #[inline]
    fn search_filed(&self, bounds: Bounds, may_matter: impl Fn(f64, DVec3) -> bool, mut visit: impl FnMut(u32)) {
        let side = 1.0 / self.cells_per_metre;
        // With the grid's own bounds second, a NaN in the others widens the search.
        let low = (bounds.low - EDGE * side).max(self.filed.low);
        let high = (bounds.high + EDGE * side).min(self.filed.high);
        if low.cmpgt(high).any() {
            return;
        }
        let mut walk = |mut index: u32| {
            while index != NONE {
                visit(index);
                index = self.links[index as usize].next;
            }
        };
        let cells = ((high - low) * self.cells_per_metre + 1.0).element_product();
        let cells_are_exact = low.abs().max(high.abs()).max_element() * self.cells_per_metre < 1e12;
        if cells > self.heads.len() as f64 || !cells_are_exact {
            return self.heads.iter().copied().for_each(walk);
        }
        let (first, last) = (self.cell(low), self.cell(high));
        for z in first[2]..=last[2] {
            for y in first[1]..=last[1] {
                for x in first[0]..=last[0] {
                    let head = self.heads[self.bucket([x, y, z])];
                    if head != NONE && may_matter(0.87 * side, (DVec3::new(x as f64, y as f64, z as f64) + 0.5) * side)
                    {
                        walk(head);
                    }
                }
            }
        }
    }
}

/// The median distance from a few grains to their nearest neighbours, which strays and far-apart heaps do not upset.
pub(super) fn spacing(records: &[Record]) -> f64 {
    const SAMPLES: usize = 7;
    let mut nearest = [f64::INFINITY; SAMPLES];
    if !records.is_empty() {
        let samples: [_; SAMPLES] = std::array::from_fn(|k| records[k * records.len() / SAMPLES].position);
        for record in records {
            for (nearest, sample) in nearest.iter_mut().zip(samples) {
                let squared = record.position.distance_squared(sample);
                if squared < *nearest && squared > 0.0 {
                    *nearest = squared;
                }
            }
        }
    }
    nearest.sort_by(f64::total_cmp);
    let found = nearest.partition_point(|squared| squared.is_finite());
    if found == 0 { 1.0 } else { nearest[found / 2].sqrt() }
}
