//! A priority queue for a search whose steps cost small whole numbers: a ring with a bucket for each cost.
//!
//! Unlike a heap's, its time for an item does not grow with their number, and it hands them out in the order of memory.

use crate::{Result, soil::base::NONE};

/// More than any one step costs, and a power of two.
pub const RING: usize = 512;

pub struct Buckets {
    /// The latest entry of each bucket.
    latest: [u32; RING],
    /// A bit for each bucket that has any.
    filled: [u64; RING / 64],
    /// An item, and the entry before it in its bucket.
    entries: Vec<(u32, u32)>,
    /// The cost of the bucket that was last taken.
    cost: u32,
}

impl Default for Buckets {
    fn default() -> Self {
        Self { latest: [NONE; RING], filled: [0; RING / 64], entries: Vec::new(), cost: 0 }
    }
}

impl Buckets {
    /// Readies an empty queue for `count` pushes.
    pub fn start(&mut self, count: usize) -> Result<()> {
        debug_assert!(self.filled == [0; RING / 64], "the last search was not finished");
        self.entries.clear();
        self.cost = 0;
        Ok(self.entries.try_reserve(count)?)
    }

    #[inline(always)]
    pub fn push(&mut self, cost: u32, item: u32) {
        debug_assert!((self.cost + 1..self.cost + RING as u32).contains(&cost));
        let bucket = cost as usize % RING;
        self.entries.push((item, self.latest[bucket]));
        self.latest[bucket] = self.entries.len() as u32 - 1;
        self.filled[bucket / 64] |= 1 << (bucket % 64);
    }

    /// Hands `take` the cost and each item of the cheapest bucket, in any order, and gives that cost.
    #[inline]
    pub fn pop_all(&mut self, mut take: impl FnMut(u32, u32)) -> Option<u32> {
        if self.filled == [0; RING / 64] {
            return None;
        }
        loop {
            let ahead = self.filled[self.cost as usize % RING / 64] >> (self.cost % 64);
            if ahead != 0 {
                self.cost += ahead.trailing_zeros();
                break;
            }
            self.cost = (self.cost | 63) + 1;
        }
        let bucket = self.cost as usize % RING;
        self.filled[bucket / 64] &= !(1 << (bucket % 64));
        let mut entry = std::mem::replace(&mut self.latest[bucket], NONE);
        while let Some(&(item, before)) = self.entries.get(entry as usize) {
            take(self.cost, item);
            entry = before;
        }
        Some(self.cost)
    }
}
