//! The seeded orders in which cells and directions are relaxed.

use rand::{Rng, SeedableRng, rngs::Xoshiro256PlusPlus};

use super::kernel::Class;
use crate::soil::base::direction::{DIRECTIONS, Direction};

#[derive(Clone)]
pub struct Dice {
    pub random: Xoshiro256PlusPlus,
    /// For each direction, which of its two classes goes first. It follows from the seed.
    first_parities: u64,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        let first_parities = Xoshiro256PlusPlus::seed_from_u64(!seed).next_u64();
        Self { random: Xoshiro256PlusPlus::seed_from_u64(seed), first_parities }
    }

    /// One random number, from which many cells derive their own orders.
    #[inline]
    pub fn salt(&mut self) -> u64 {
        self.random.next_u64()
    }

    #[inline]
    pub fn toss(&mut self) -> bool {
        self.salt() & 2 == 0
    }

    /// Fisher and Yates's shuffle on the generator's raw output, which unlike rand's own is the same in every version.
    #[inline]
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, ((u128::from(self.salt()) * (last as u128 + 1)) >> 64) as usize);
        }
    }

    /// The first `count` directions, shuffled.
    pub fn directions(&mut self, count: usize) -> impl Iterator<Item = Direction> + use<> {
        let mut directions = DIRECTIONS;
        self.shuffle(&mut directions[..count]);
        directions.into_iter().take(count)
    }

    /// The first `count` are the classes of as many directions.
    #[inline]
    pub fn classes(&mut self, count: usize) -> [Class; 16] {
        let mut turns: [usize; 16] = std::array::from_fn(|turn| turn & !1);
        self.shuffle(&mut turns[..count]);
        // A direction's two classes always alternate, since the same one twice running finds little to move.
        let mut parities = self.first_parities;
        turns.map(|way| {
            parities ^= 1 << way;
            Class { direction: DIRECTIONS[way], parity: (parities >> way & 1) as usize }
        })
    }
}
