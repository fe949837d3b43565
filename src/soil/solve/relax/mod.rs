//! Avalanches. One iteration on the grid relaxes the terrain, and then the soil on layers.

pub mod grid;
mod kernel;
pub mod lean;
mod pair;
mod riding;
mod screen;
mod sweep;

use grid::relax_place;
use kernel::{Class, Window};
use pair::in_random_order;
use rand::{Rng, SeedableRng, rngs::Xoshiro256PlusPlus};

use crate::{
    Result, memory,
    soil::{
        base::{
            NONE,
            area::Area,
            direction::{DIRECTIONS, Direction},
            options::{Options, Order},
            simd::InstructionSet,
        },
        store::Store,
        terrain::{Place, Spot},
    },
};

/// A part of an iteration that is this close to a whole one counts as one, so that rounding loses none.
const CREDIT_ROUNDING: f64 = 1e-9;

/// The random generator, the iterations earned, and memory that iterations reuse.
pub struct Relaxer {
    pub random: Xoshiro256PlusPlus,
    /// The part of an iteration that `iterations_per_second` has earned and not yet run.
    pub iteration_credit: f64,
    instruction_set: InstructionSet,
    /// For each direction, which of its two classes goes first. It follows from the seed.
    first_parities: u64,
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
    pub fn new(options: &Options) -> Result<Self> {
        Ok(Self {
            random: Xoshiro256PlusPlus::seed_from_u64(options.seed),
            iteration_credit: 0.0,
            instruction_set: options.instruction_set.available(),
            first_parities: first_parities(options.seed),
            window: memory::filled(Window::new(), 1)?,
            tiles: Vec::new(),
            spots: Vec::new(),
        })
    }

    pub fn try_clone(&self) -> Result<Self> {
        let (random, window) = (self.random.clone(), memory::filled(Window::new(), 1)?);
        Ok(Self { random, window, tiles: Vec::new(), spots: Vec::new(), ..*self })
    }

    pub fn restart(&mut self, seed: u64) {
        self.random = Xoshiro256PlusPlus::seed_from_u64(seed);
        (self.first_parities, self.iteration_credit) = (first_parities(seed), 0.0);
    }

    pub fn instruction_set(&self) -> InstructionSet {
        self.instruction_set
    }

    /// Adds to the iterations earned, and gives the whole ones.
    pub fn earn_iterations(&mut self, more: f64) -> u32 {
        self.iteration_credit += more;
        let whole = (self.iteration_credit + CREDIT_ROUNDING) as u32;
        self.iteration_credit -= f64::from(whole);
        whole
    }

    /// One random number, from which many cells derive their own orders.
    fn next_salt(&mut self) -> u64 {
        self.random.next_u64()
    }

    pub fn iterate(&mut self, store: &mut Store) -> Result<()> {
        store.work().take_pending_tiles(&mut self.tiles)?;
        if !self.tiles.is_empty() {
            let result = match store.order() {
                Order::Sweep => self.sweep_terrain(store),
                Order::Shuffled => self.shuffle_terrain(store),
            };
            store.work().give_back_pending_tiles(&mut self.tiles);
            result?;
        }
        if store.has_active_columns() {
            self.relax_layers(store).inspect_err(|_| self.wake_spots(store))?;
        }
        Ok(())
    }

    /// After a failure, keeps the cells that were being worked on for the next iteration.
    fn wake_spots(&self, store: &mut Store) {
        self.spots.iter().for_each(|spot| store.work().wake(Area::cell(spot.cell)));
    }

    fn sweep_terrain(&mut self, store: &mut Store) -> Result<()> {
        let (mut turns, count): ([usize; 16], _) = (std::array::from_fn(|turn| turn & !1), store.directions().len());
        shuffle(&mut turns[..count], &mut self.random);
        // A direction's two classes always alternate, since the same one twice running finds little to move.
        let mut parities = self.first_parities;
        let classes = turns.map(|way| {
            parities ^= 1 << way;
            Class { direction: DIRECTIONS[way], parity: (parities >> way & 1) as usize }
        });
        let (classes, salt) = (&classes[..count], self.next_salt());
        // Soil crosses a seam sooner in the direction that the tiles are taken.
        if salt & 2 == 0 {
            self.tiles.reverse();
        }
        let (window, tiles) = (&mut self.window[0], &mut self.tiles);
        self.instruction_set.run(sweep::Sweep { store, window, classes, tiles, salt })
    }

    fn shuffled_directions(&mut self, store: &Store) -> impl Iterator<Item = Direction> + use<> {
        let (mut directions, count) = (DIRECTIONS, store.directions().len());
        shuffle(&mut directions[..count], &mut self.random);
        directions.into_iter().take(count)
    }

    /// Lists the cells that may be unstable, shuffles them, and checks each against its shuffled neighbours.
    fn shuffle_terrain(&mut self, store: &mut Store) -> Result<()> {
        self.spots.clear();
        self.spots.try_reserve(self.tiles.iter().map(|&tile| store.pending(tile).count()).sum())?;
        for tile in self.tiles.drain(..) {
            let area = store.work().take_pending(tile);
            self.spots.extend(area.cells().map(|cell| Spot { cell, tile }).filter(|&spot| {
                let (source, material) = store.source(Place::terrain(spot));
                let limits = store.palette().get(material).limits;
                let is_steep = |way: &Direction| {
                    store
                        .beside(spot, way.offset)
                        .is_some_and(|to| source.top - store.height_at(to) > limits[way.length])
                };
                source.soil > 0 && store.directions().iter().any(is_steep)
            }));
        }
        shuffle(&mut self.spots, &mut self.random);
        for index in 0..self.spots.len() {
            let directions = self.shuffled_directions(store);
            relax_place(store, Place::terrain(self.spots[index]), directions)
                .inspect_err(|_| self.wake_spots(store))?;
        }
        Ok(())
    }

    fn relax_layers(&mut self, store: &mut Store) -> Result<()> {
        let (salt, is_shuffled) = (self.next_salt(), store.order() == Order::Shuffled);
        store.work().take_active_columns(salt, &mut self.spots)?;
        if is_shuffled {
            shuffle(&mut self.spots, &mut self.random);
        } else {
            self.spots.iter().try_for_each(|&spot| relax_onto_layers(store, spot, salt))?;
        }
        for index in 0..self.spots.len() {
            let spot = self.spots[index];
            let mut id = store.first_layer(spot);
            while id != NONE {
                let (from, layer) = (Place { spot, layer: id }, &store.all_layers()[id as usize]);
                id = layer.next;
                if layer.soil > 0 && is_shuffled {
                    relax_place(store, from, self.shuffled_directions(store))?;
                } else if layer.soil > 0 {
                    let ways = screen::steep_ways(store, from);
                    if ways != 0 {
                        relax_place(store, from, in_random_order(store.directions(), ways, salt, spot.index() as u32))?;
                    }
                }
            }
        }
        Ok(())
    }
}

/// The part of the terrain's relaxation that vectors leave: soil that lands on a layer because none fits under it.
#[inline(always)]
fn relax_onto_layers(store: &mut Store, spot: Spot, salt: u64) -> Result<()> {
    let ways = screen::ways_onto(store, spot);
    if ways != 0 {
        for way in in_random_order(store.directions(), ways, salt, spot.index() as u32) {
            let Some(from) = store.beside(spot, -way.offset) else { continue };
            relax_place(store, Place::terrain(from), [way].into_iter())?;
        }
    }
    Ok(())
}
