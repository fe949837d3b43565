//! One iteration of relaxation on the grid: the terrain, and then the soil on layers.

mod bank;
mod kernel;
pub(crate) mod pair;
mod screen;
mod simd;
mod sweep;

use bank::Strength;
use glam::IVec2;
use kernel::{Class, Window};
use pair::chosen;
use rand::{Rng, SeedableRng, rngs::Xoshiro256PlusPlus};
pub use simd::InstructionSet;

use super::{
    Options, Order,
    area::Area,
    ground::{
        Ground, Place, Spot,
        tile::{NONE, SIDE},
    },
    palette::{DIRECTIONS, Direction},
};
use crate::{Result, memory};

/// The generator, and memory that iterations reuse.
pub(crate) struct Relaxer {
    pub random: Xoshiro256PlusPlus,
    pub instruction_set: InstructionSet,
    /// For each direction, which of its two classes goes first. It follows from the seed.
    first_parities: u64,
    strengths: Vec<Strength>,
    window: Vec<Window>,
    tiles: Vec<u32>,
    spots: Vec<Spot>,
}

/// Fisher and Yates's shuffle on the generator's raw output, which unlike rand's own is the same in every version.
fn shuffle<T>(items: &mut [T], random: &mut Xoshiro256PlusPlus) {
    for last in (1..items.len()).rev() {
        items.swap(last, ((u128::from(random.next_u64()) * (last as u128 + 1)) >> 64) as usize);
    }
}

fn first_parities(seed: u64) -> u64 {
    Xoshiro256PlusPlus::seed_from_u64(!seed).next_u64()
}

impl Relaxer {
    pub fn new(options: &Options, ground: &Ground) -> Result<Self> {
        Ok(Self {
            random: Xoshiro256PlusPlus::seed_from_u64(options.seed),
            instruction_set: options.instruction_set.available(),
            first_parities: first_parities(options.seed),
            strengths: Strength::of_each(&ground.palette, options),
            window: memory::filled(Window::new(), 1)?,
            tiles: Vec::new(),
            spots: Vec::new(),
        })
    }

    /// Takes up a new seed and new materials.
    pub fn restart(&mut self, options: &Options, ground: &Ground) {
        self.random = Xoshiro256PlusPlus::seed_from_u64(options.seed);
        self.first_parities = first_parities(options.seed);
        self.strengths = Strength::of_each(&ground.palette, options);
    }

    pub fn iterate(&mut self, ground: &mut Ground) -> Result<()> {
        self.tiles.try_reserve(ground.tiles.len())?;
        if !ground.lists.undercut.is_empty() {
            self.tiles.append(&mut ground.lists.undercut);
            ground.sort(&mut self.tiles);
            let result = ground.fail_walls(&self.strengths, &mut self.tiles);
            ground.lists.undercut.append(&mut self.tiles);
            result?;
        }
        if !ground.lists.pending.is_empty() {
            self.tiles.append(&mut ground.lists.pending);
            ground.sort(&mut self.tiles);
            let result = match ground.order {
                Order::Sweep => self.sweep_terrain(ground),
                Order::Shuffled => self.shuffle_terrain(ground),
            };
            ground.lists.pending.append(&mut self.tiles);
            result?;
        }
        if !ground.lists.restless.is_empty() {
            self.relax_layers(ground).inspect_err(|_| self.wake_spots(ground))?;
        }
        Ok(())
    }

    /// After a failure, keeps the cells that were being worked on for the next iteration.
    fn wake_spots(&self, ground: &mut Ground) {
        self.spots.iter().for_each(|spot| ground.wake(Area::cell(spot.cell)));
    }

    fn sweep_terrain(&mut self, ground: &mut Ground) -> Result<()> {
        let (mut turns, count): ([usize; 16], _) = (std::array::from_fn(|turn| turn & !1), ground.directions.len());
        shuffle(&mut turns[..count], &mut self.random);
        // A direction's two classes always alternate, since the same one twice running finds little to move.
        let mut parities = self.first_parities;
        let classes = turns.map(|way| {
            parities ^= 1 << way;
            Class { direction: DIRECTIONS[way], parity: (parities >> way & 1) as usize }
        });
        let classes = &classes[..count];
        let dice = self.random.next_u64();
        // Soil crosses a seam sooner in the direction that the tiles are taken.
        if dice & 2 == 0 {
            self.tiles.reverse();
        }
        let (window, tiles) = (&mut self.window[0], &mut self.tiles);
        self.instruction_set.run(sweep::Sweep { ground, window, classes, tiles, dice })
    }

    fn shuffled_directions(&mut self, ground: &Ground) -> impl Iterator<Item = Direction> + use<> {
        let (mut directions, count) = (DIRECTIONS, ground.directions.len());
        shuffle(&mut directions[..count], &mut self.random);
        directions.into_iter().take(count)
    }

    /// Lists the cells that may be unstable, shuffles them, and checks each against its shuffled neighbours.
    fn shuffle_terrain(&mut self, ground: &mut Ground) -> Result<()> {
        self.spots.clear();
        for &tile in &self.tiles {
            let area = ground.tiles[tile as usize].pending;
            self.spots.try_reserve(area.count())?;
            self.spots.extend(area.cells().map(|cell| Spot { cell, tile }).filter(|&spot| {
                let (source, material) = ground.source(Place::terrain(spot));
                let limits = ground.palette.get(material).limits;
                let is_steep = |way: &Direction| {
                    ground
                        .beside(spot, way.offset)
                        .is_some_and(|to| source.top - ground.terrain(to) > limits[way.length])
                };
                source.soil > 0 && ground.directions.iter().any(is_steep)
            }));
        }
        self.tiles.drain(..).for_each(|tile| ground.tiles[tile as usize].pending = Area::EMPTY);
        shuffle(&mut self.spots, &mut self.random);
        for index in 0..self.spots.len() {
            let directions = self.shuffled_directions(ground);
            ground
                .relax_place(Place::terrain(self.spots[index]), directions)
                .inspect_err(|_| self.wake_spots(ground))?;
        }
        Ok(())
    }

    /// Lists the restless columns, one colour of a chessboard first, so that no direction is favoured.
    fn list_restless(&mut self, ground: &mut Ground, dice: u64) -> Result<()> {
        self.spots.clear();
        self.spots.try_reserve(ground.lists.restless.len() * SIDE * SIDE)?;
        self.tiles.append(&mut ground.lists.restless);
        ground.sort(&mut self.tiles);
        for colour in [dice & 1, !dice & 1] {
            for &id in &self.tiles {
                let tile = &mut ground.tiles[id as usize];
                let Some(cover) = &mut tile.cover else { continue };
                cover.is_listed = false;
                for y in 0..SIDE {
                    let squares = 0x5555_5555_u32 << ((y as u64 ^ colour) & 1);
                    let mut bits = cover.restless[y] & squares;
                    cover.restless[y] &= !squares;
                    while bits != 0 {
                        let cell = tile.corner + IVec2::new(bits.trailing_zeros() as i32, y as i32);
                        self.spots.push(Spot { cell, tile: id });
                        bits &= bits - 1;
                    }
                }
            }
        }
        self.tiles.clear();
        Ok(())
    }

    fn relax_layers(&mut self, ground: &mut Ground) -> Result<()> {
        let dice = self.random.next_u64();
        self.list_restless(ground, dice)?;
        if ground.order == Order::Shuffled {
            shuffle(&mut self.spots, &mut self.random);
        } else {
            self.spots.iter().try_for_each(|&spot| draw_terrain(ground, spot, dice))?;
        }
        for index in 0..self.spots.len() {
            let spot = self.spots[index];
            let mut layer = ground.first_layer(spot);
            while layer != NONE {
                let (from, next) = (Place { spot, layer }, ground.layers[layer as usize].next);
                let is_loaded = ground.layers[layer as usize].soil > 0;
                if is_loaded && ground.order == Order::Shuffled {
                    ground.relax_place(from, self.shuffled_directions(ground))?;
                } else if is_loaded {
                    let ways = ground.steep_ways(from);
                    if ways != 0 {
                        ground.relax_place(from, chosen(ground.directions, ways, dice, spot.index() as u32))?;
                    }
                }
                layer = next;
            }
        }
        Ok(())
    }
}

/// The part of the terrain's relaxation that vectors leave: soil that lands on a layer because none fits under it.
#[inline(always)]
fn draw_terrain(ground: &mut Ground, spot: Spot, dice: u64) -> Result<()> {
    let ways = ground.ways_onto(spot);
    if ways != 0 {
        for way in chosen(ground.directions, ways, dice, spot.index() as u32) {
            let Some(from) = ground.beside(spot, -way.offset) else { continue };
            ground.relax_place(Place::terrain(from), [way].into_iter())?;
        }
    }
    Ok(())
}
