//! Avalanches. One iteration on the grid relaxes the terrain, and then the soil on layers.

mod block;
mod dice;
pub mod gate;
pub mod grid;
mod kernel;
mod layered;
pub mod lean;
mod mixed;
pub mod multigrid;
mod pair;
mod riding;
mod screen;
mod sweep;

use dice::Dice;
use gate::Gate;
use grid::{Conditions, relax_place};
use layered::Layered;
use multigrid::Crew;

use crate::{
    Result,
    soil::{
        base::{
            area::Area,
            direction::Direction,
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
    pub dice: Dice,
    /// The part of an iteration that `iterations_per_second` has earned and not yet run.
    pub iteration_credit: f64,
    crew: Crew,
    tiles: Vec<u32>,
    spots: Vec<Spot>,
    layered: Layered,
}

/// How many iterations a call makes on the terrain.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stride {
    One,
    /// [`multigrid::BURST_ITERATIONS`].
    Burst,
    /// [`multigrid::HAUL_ITERATIONS`], after which the materials are carried.
    Haul,
}

impl Relaxer {
    pub fn new(options: &Options) -> Result<Self> {
        Ok(Self {
            dice: Dice::new(options.seed),
            iteration_credit: 0.0,
            crew: Crew::new(options)?,
            tiles: Vec::new(),
            spots: Vec::new(),
            layered: Layered::default(),
        })
    }

    pub fn try_clone(&self) -> Result<Self> {
        let (dice, crew) = (self.dice.clone(), self.crew.try_clone()?);
        Ok(Self { dice, crew, tiles: Vec::new(), spots: Vec::new(), layered: Layered::default(), ..*self })
    }

    pub fn restart(&mut self, seed: u64) {
        (self.dice, self.iteration_credit) = (Dice::new(seed), 0.0);
    }

    pub fn instruction_set(&self) -> InstructionSet {
        self.crew.instruction_set()
    }

    pub fn set_threads(&mut self, threads: u32) -> Result<()> {
        self.crew.set_threads(threads)
    }

    /// Adds to the iterations earned, and gives the whole ones.
    pub fn earn_iterations(&mut self, more: f64) -> u32 {
        self.iteration_credit += more;
        let whole = (self.iteration_credit + CREDIT_ROUNDING) as u32;
        self.iteration_credit -= f64::from(whole);
        whole
    }

    pub fn iterate(&mut self, store: &mut Store, stride: Stride, gate: Option<Gate>) -> Result<()> {
        store.work().take_pending_tiles(&mut self.tiles)?;
        if !self.tiles.is_empty() {
            let result = match store.order() {
                Order::Multigrid if stride == Stride::Burst || self.tiles.len() >= multigrid::TILES_TO_SHARE => {
                    multigrid::relax(store, &mut self.tiles, &mut self.crew, &mut self.dice, stride)
                }
                Order::Sweep if stride == Stride::Haul => {
                    multigrid::relax(store, &mut self.tiles, &mut self.crew, &mut self.dice, stride)
                }
                Order::Sweep | Order::Multigrid => self.sweep_terrain(store),
                Order::Shuffled => self.shuffle_terrain(store),
            };
            store.work().give_back_pending_tiles(&mut self.tiles);
            result?;
        }
        if store.has_active_columns() {
            self.layered.relax(store, &mut self.dice, gate)?;
        }
        Ok(())
    }

    /// After a failure, keeps the cells that were being worked on for the next iteration.
    fn wake_spots(&self, store: &mut Store) {
        self.spots.iter().for_each(|spot| store.work().wake(Area::cell(spot.cell)));
    }

    fn sweep_terrain(&mut self, store: &mut Store) -> Result<()> {
        let count = store.directions().len();
        let classes = self.dice.classes(count);
        let (classes, is_backwards) = (&classes[..count], self.dice.salt() & 2 == 0);
        // Soil crosses a seam sooner in the direction that the tiles are taken.
        if is_backwards {
            self.tiles.reverse();
        }
        let (set, workspace, tiles) = (self.instruction_set(), self.crew.own_workspace(), &mut self.tiles);
        set.run(sweep::Sweep { store, workspace, classes, tiles, is_backwards, set })
    }

    /// See [`multigrid::correct`].
    pub fn correct(&mut self, store: &mut Store, depth: usize, bodies: &[(Area, f64)]) -> Result<bool> {
        multigrid::correct(store, &mut self.crew, &mut self.dice, depth, bodies)
    }

    /// See [`multigrid::settle_lines`].
    pub fn settle_lines(&mut self, store: &mut Store) -> Result<()> {
        multigrid::settle_lines(store, &mut self.crew, &mut self.dice)
    }

    /// Stops the threads, and frees the coarse grids.
    #[inline]
    pub fn end_call(&mut self) {
        self.crew.end_call();
    }

    /// Lists the cells that may be unstable, shuffles them, and checks each against its shuffled neighbours.
    fn shuffle_terrain(&mut self, store: &mut Store) -> Result<()> {
        self.spots.clear();
        self.spots.try_reserve(self.tiles.iter().map(|&tile| store.pending(tile).count()).sum())?;
        for tile in self.tiles.drain(..) {
            let area = store.work().take_pending(tile);
            self.spots.extend(area.cells().map(|cell| Spot { cell, tile }).filter(|&spot| {
                let (source, limits) = store.movable(Place::terrain(spot));
                let is_steep = |way: &Direction| {
                    store
                        .beside(spot, way.offset)
                        .is_some_and(|to| source.top - store.height_at(to) > limits[way.length])
                };
                source.soil > 0 && store.directions().iter().any(is_steep)
            }));
        }
        self.dice.shuffle(&mut self.spots);
        for index in 0..self.spots.len() {
            let directions = self.dice.directions(store.directions().len());
            relax_place(store, Place::terrain(self.spots[index]), directions, Conditions::default())
                .inspect_err(|_| self.wake_spots(store))?;
        }
        Ok(())
    }
}
