//! Lists that are laid out for vector instructions: in *blocks* of eight items, with an array for each of their numbers.
//!
//! The arithmetic stays that of one item, in a loop over the *lanes* of a block, which the compiler turns into vectors if
//! it has no call and no early exit. Each lane has a sum of its own, so every instruction set gives the same bits.

use std::marker::PhantomData;

use glam::DVec3;

use super::simd::{InstructionSet, Transform};
use crate::{Result, memory};

pub const LANES: usize = 8;

/// A value that is made of numbers alone. [`laned!`] makes a struct one.
pub(crate) trait Laned: Copy {
    type Block: Copy;
    const ZEROS: Self::Block;

    fn get(block: &Self::Block, lane: usize) -> Self;
    fn set(self, block: &mut Self::Block, lane: usize);
    fn add_to(self, sums: &mut Self::Block, lane: usize);
    /// Over the lanes.
    fn total(block: &Self::Block) -> Self;

    /// The block of what `each` gives for its lanes.
    #[inline(always)]
    fn block(mut each: impl FnMut(usize) -> Self) -> Self::Block {
        let mut block = Self::ZEROS;
        for lane in 0..LANES {
            each(lane).set(&mut block, lane);
        }
        block
    }
}

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Lanes(pub [f64; LANES]);

impl Laned for f64 {
    type Block = Lanes;
    const ZEROS: Lanes = Lanes([0.0; LANES]);

    #[inline(always)]
    fn get(block: &Lanes, lane: usize) -> Self {
        block.0[lane]
    }

    #[inline(always)]
    fn set(self, block: &mut Lanes, lane: usize) {
        block.0[lane] = self;
    }

    #[inline(always)]
    fn add_to(self, sums: &mut Lanes, lane: usize) {
        sums.0[lane] += self;
    }

    #[inline(always)]
    fn total(&Lanes([a, b, c, d, e, f, g, h]): &Lanes) -> Self {
        ((a + e) + (c + g)) + ((b + f) + (d + h))
    }
}

/// Declares a struct that is [`Laned`], or after `impl`, makes one so that is declared elsewhere.
macro_rules! laned {
    (impl $name:ident { $($field:ident: $kind:ty),* $(,)? }) => {
        const _: () = {
            use $crate::soil::base::lanes::Laned;

            #[derive(Clone, Copy)]
            pub(crate) struct Block {
                $(pub $field: <$kind as Laned>::Block,)*
            }

            impl Laned for $name {
                type Block = Block;
                const ZEROS: Block = Block { $($field: <$kind>::ZEROS,)* };

                #[inline(always)]
                fn get(block: &Block, lane: usize) -> Self {
                    Self { $($field: Laned::get(&block.$field, lane),)* }
                }

                #[inline(always)]
                fn set(self, block: &mut Block, lane: usize) {
                    $(self.$field.set(&mut block.$field, lane);)*
                }

                #[inline(always)]
                fn add_to(self, sums: &mut Block, lane: usize) {
                    $(self.$field.add_to(&mut sums.$field, lane);)*
                }

                #[inline(always)]
                fn total(block: &Block) -> Self {
                    Self { $($field: Laned::total(&block.$field),)* }
                }
            }
        };
    };
    ($(#[$about:meta])* pub struct $name:ident { $($(#[$doc:meta])* $open:vis $field:ident: $kind:ty,)* }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Default)]
        pub struct $name {
            $($(#[$doc])* $open $field: $kind,)*
        }
        laned!(impl $name { $($field: $kind),* });
    };
}
pub(crate) use laned;

laned!(impl DVec3 { x: f64, y: f64, z: f64 });

/// The lanes past its last item hold zeros, or what a loop has made of zeros.
pub(crate) struct Table<T: Laned> {
    blocks: Vec<T::Block>,
    len: usize,
}

impl<T: Laned> Default for Table<T> {
    fn default() -> Self {
        Self { blocks: Vec::new(), len: 0 }
    }
}

impl<T: Laned> Table<T> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn blocks(&self) -> &[T::Block] {
        &self.blocks
    }

    #[inline(always)]
    pub fn blocks_mut(&mut self) -> &mut [T::Block] {
        &mut self.blocks
    }

    pub fn clear(&mut self) {
        self.blocks.clear();
        self.len = 0;
    }

    /// Gives it `len` items, for the caller to overwrite a block at a time.
    pub fn resize(&mut self, len: usize) -> Result<()> {
        self.blocks.try_reserve(len.div_ceil(LANES).saturating_sub(self.blocks.len()))?;
        self.blocks.resize(len.div_ceil(LANES), T::ZEROS);
        self.len = len;
        Ok(())
    }

    #[inline(always)]
    pub fn push(&mut self, item: T) -> Result<()> {
        if self.len.is_multiple_of(LANES) {
            memory::push(&mut self.blocks, T::ZEROS)?;
        }
        item.set(&mut self.blocks[self.len / LANES], self.len % LANES);
        self.len += 1;
        Ok(())
    }

    /// The sum of what `each` gives for its items, and for its spare lanes.
    #[inline]
    pub fn sum<S: Laned + Default>(&self, instructions: InstructionSet, each: impl Fn(T) -> S) -> S {
        if self.len == 0 {
            return S::default();
        }
        instructions.run_on(self.blocks(), &mut { S::ZEROS }, Summing(each, PhantomData))
    }

    pub fn iter(&self) -> impl Iterator<Item = T> {
        (0..self.len).map(|index| T::get(&self.blocks[index / LANES], index % LANES))
    }
}

struct Summing<T, F>(F, PhantomData<T>);

impl<T: Laned, S: Laned, F: Fn(T) -> S> Transform<[T::Block], S::Block> for Summing<T, F> {
    type Output = S;

    #[inline(always)]
    fn run(self, blocks: &[T::Block], sums: &mut S::Block) -> S {
        for block in blocks {
            for lane in 0..LANES {
                (self.0)(T::get(block, lane)).add_to(sums, lane);
            }
        }
        S::total(sums)
    }
}
