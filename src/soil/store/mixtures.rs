//! The soil of several materials that is off the terrain: in lumps, in parcels and on bodies.
//!
//! A *mixture* lists its parts from the bottom up, and their steps add up to exactly what its holders have. So a lump is
//! split with no work, by having both pieces hold one mixture, and each draws its share when it lands. A mixture that has
//! only one holder keeps its order, which makes it the runs of a column on a body.

use crate::{
    Result, memory,
    soil::base::parts::{FEW_PARTS, Part, fold},
};

/// What soil joins when there is no memory for a mixture of its own. It is always there.
pub const COMMON: usize = 0;

#[derive(Clone, Copy, Default)]
pub struct Mixture {
    count: usize,
    /// How many of its lowest parts are bank, which lay over a body when that was added. It then has one holder.
    pub bank_count: usize,
    pub steps: i64,
    pub bank_steps: i64,
    /// The means over its parts. A holder's draw leaves them as they are, so that it changes nothing for the others.
    pub density: f64,
    pub limits: [i32; 3],
}

#[derive(Default)]
pub struct Mixtures {
    mixtures: Vec<Mixture>,
    /// So many for each mixture.
    stride: usize,
    parts: Vec<Part>,
    /// The mixtures that nothing holds. It has room for all.
    free: Vec<u32>,
    /// Whether one has been refused its memory since this was last cleared.
    pub was_short: bool,
}

/// A number under `total`. Those of successive turns spread evenly.
#[inline]
pub fn share_of(total: i64, turn: u32) -> i64 {
    /// The golden ratio less 1, in 32 bits.
    const GOLDEN: u32 = 0x9E37_79B9;
    ((i128::from(total) * i128::from(turn.wrapping_mul(GOLDEN))) >> 32) as i64
}

impl Mixtures {
    pub fn new(materials: usize) -> Result<Self> {
        let mut mixtures = Self { stride: 2 * (materials.max(FEW_PARTS) + 1), ..Self::default() };
        mixtures.grow().map(|_| mixtures)
    }

    pub fn try_clone(&self) -> Result<Self> {
        let mut free = memory::with_capacity(self.mixtures.len())?;
        free.extend(&self.free);
        Ok(Self { mixtures: memory::copy(&self.mixtures)?, parts: memory::copy(&self.parts)?, free, ..*self })
    }

    fn grow(&mut self) -> Result<usize> {
        self.parts.try_reserve(self.stride)?;
        self.free.try_reserve(self.mixtures.len() + 1)?;
        memory::push(&mut self.mixtures, Mixture::default())?;
        self.parts.resize(self.parts.len() + self.stride, Part::default());
        Ok(self.mixtures.len() - 1)
    }

    /// An empty one, or else the common one.
    pub fn make(&mut self) -> usize {
        let made = self.free.pop().map_or_else(|| self.grow(), |id| Ok(id as usize));
        self.was_short |= made.is_err();
        made.unwrap_or(COMMON)
    }

    /// A new one with exactly these parts, of which there are no more than it has room for.
    pub fn restore(&mut self, parts: &[(Part, bool)]) -> Result<usize> {
        let id = self.grow()?;
        self.parts[id * self.stride..].iter_mut().zip(parts).for_each(|(to, from)| *to = from.0);
        let (steps, bank_count) =
            (|parts: &[(Part, bool)]| parts.iter().map(|it| it.0.steps).sum(), parts.partition_point(|it| it.1));
        let (count, bank_steps) = (parts.len(), steps(&parts[..bank_count]));
        self.mixtures[id] = Mixture { count, bank_count, steps: steps(parts), bank_steps, ..Mixture::default() };
        Ok(id)
    }

    /// The number of ids that have been given out.
    pub fn count(&self) -> usize {
        self.mixtures.len()
    }

    /// The most parts of bank, and of loose soil, in one.
    pub fn most_parts(&self) -> usize {
        self.stride / 2 - 1
    }

    #[inline(always)]
    pub fn get(&self, id: usize) -> &Mixture {
        &self.mixtures[id]
    }

    pub fn set_means(&mut self, id: usize, density: f64, limits: [i32; 3]) {
        (self.mixtures[id].density, self.mixtures[id].limits) = (density, limits);
    }

    /// From the bottom up, each with whether it is bank.
    #[inline]
    pub fn parts(&self, id: usize) -> impl DoubleEndedIterator<Item = (Part, bool)> + Clone {
        let Mixture { count, bank_count, .. } = self.mixtures[id];
        self.parts[id * self.stride..][..count].iter().enumerate().map(move |(at, &part)| (part, at < bank_count))
    }

    /// Lays a part on top of a mixture. Bank goes only on bank.
    #[inline]
    pub fn add(&mut self, id: usize, part: Part, is_bank: bool) {
        let (mixture, parts) = (&mut self.mixtures[id], &mut self.parts[id * self.stride..][..self.stride]);
        let first = if is_bank { 0 } else { mixture.bank_count };
        match parts[first..mixture.count].last_mut().filter(|top| top.material == part.material) {
            Some(top) => top.steps += part.steps,
            None => {
                parts[mixture.count] = part;
                mixture.count = first + fold(&mut parts[first..=mixture.count], FEW_PARTS);
            }
        }
        mixture.steps += part.steps;
        if is_bank {
            (mixture.bank_count, mixture.bank_steps) = (mixture.count, mixture.steps);
        }
    }

    /// Takes up to `most` steps from the top part, and tells whether they are bank.
    pub fn take_top(&mut self, id: usize, most: i64) -> (Part, bool) {
        let mixture = &mut self.mixtures[id];
        let (top, is_bank) =
            (&mut self.parts[id * self.stride + mixture.count - 1], mixture.count == mixture.bank_count);
        let taken = Part { steps: top.steps.min(most), ..*top };
        (top.steps, mixture.steps) = (top.steps - taken.steps, mixture.steps - taken.steps);
        mixture.count -= usize::from(top.steps == 0);
        (mixture.bank_count, mixture.bank_steps) =
            (mixture.bank_count.min(mixture.count), mixture.bank_steps.min(mixture.steps));
        self.free_if_empty(id);
        (taken, is_bank)
    }

    /// Has its bank count as loose soil, and tells whether it had any.
    pub fn loosen(&mut self, id: usize) -> bool {
        let mixture = &mut self.mixtures[id];
        mixture.count = fold(&mut self.parts[id * self.stride..][..mixture.count], FEW_PARTS);
        mixture.bank_steps = 0;
        std::mem::take(&mut mixture.bank_count) > 0
    }

    /// Takes a holder's share of `steps` from a loose mixture, and hands `give` each piece from the bottom up. A share
    /// that is thinner than a stable step comes from one part, and such shares take turns in proportion.
    #[inline]
    pub fn draw(&mut self, id: usize, steps: i64, mut give: impl FnMut(&mut Self, Part)) {
        let (Mixture { count, steps: total, limits, bank_count, .. }, first) = (self.mixtures[id], id * self.stride);
        debug_assert!(bank_count == 0 && (1..=total).contains(&steps), "more is drawn than is held");
        let offset = share_of(total, total as u32);
        // A window of the parts laid end to end, or else evenly spaced samples of them.
        let (is_thin, start) = (steps <= limits[0].into(), offset.min(total - steps));
        let drawn_under = |level: i64| match is_thin || steps == total {
            true => (level - start).clamp(0, steps),
            false => ((i128::from(level) * i128::from(steps) + i128::from(offset)) / i128::from(total)) as i64,
        };
        let (mut level, mut drawn, mut kept) = (0, 0, 0);
        for at in first..first + count {
            let part = self.parts[at];
            level += part.steps;
            let share = drawn_under(level) - drawn;
            self.parts[first + kept] = Part { steps: part.steps - share, ..part };
            (drawn, kept) = (drawn + share, kept + usize::from(share < part.steps));
            if share > 0 {
                give(self, Part { steps: share, ..part });
            }
        }
        (self.mixtures[id].count, self.mixtures[id].steps) = (kept, total - steps);
        self.free_if_empty(id);
    }

    fn free_if_empty(&mut self, id: usize) {
        if self.mixtures[id].count == 0 && id != COMMON {
            self.free.push(id as u32);
        }
    }
}
