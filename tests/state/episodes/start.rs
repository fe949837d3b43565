//! The start of an episode: a field of several tiles, rough in one corner at most.

use anyhow::Result;
use talus::soil::{AUTOMATIC_ITERATIONS, Model, Options, Order, Preset, Up};

use super::{
    call::{Call, Picker, Values},
    host::Host,
};
use crate::{soil_support::player::Dice, state::view::SPARSE_SIZE};

/// Any twelve seeds in a row give each kind of soil with each number of neighbours. Every second dozen is dynamic.
pub fn options(seed: u64) -> Options {
    let mut dice = Dice::new(seed);
    // Wide enough that some tiles are not even next to the rough corner.
    let mut options = Options::new(128 + dice.below(12), 64 + dice.below(8), 0.1);
    if seed % 7 < 2 {
        options.size = SPARSE_SIZE;
    }
    (options.height_step, options.repose_angle, options.origin) = (0.01, dice.between(0.5, 0.9), [-3.0, 7.5]);
    (options.seed, options.neighbours, options.max_iterations) = (seed, 4 << (seed % 3), 1 + dice.below(4));
    options.order = [Order::Shuffled, Order::Sweep, Order::Multigrid][dice.below(3) as usize];
    options.up = if dice.below(3) == 0 { Up::Y } else { Up::Z };
    options.base_height = if dice.below(3) == 0 { 0.1 } else { 0.0 };
    options.iterations_per_second = if dice.below(4) == 0 { 230.0 } else { 0.0 };
    let mixed = [Preset::LunarRegolith, Preset::DrySand, Preset::StiffClay];
    let (count, bank) = [(0, false), (1, true), (3, false), (3, true)][seed as usize % 4];
    (options.materials, options.bank) = (mixed[..count].iter().map(|&preset| preset.into()).collect(), bank);
    if count > 0 && dice.below(3) == 0 {
        (options.neighbours, options.max_iterations) = (0, AUTOMATIC_ITERATIONS);
    }
    if seed / 12 % 2 == 1 {
        (options.model, options.max_parcels) = (Model::Dynamic, [1, 5, 8192][dice.below(3) as usize]);
    }
    options
}

/// A field made by writes alone, so that its start does not depend on `options.seed`.
pub fn made(seed: u64, options: &Options) -> Result<Host> {
    let mut picker = Picker::new(seed, options);
    let rough = Values::Terraces { lowest: -0.2, rise: picker.dice.between(0.02, 0.25), has_holes: picker.one_in(3) };
    let terrain = |x, y| if x < 30 && y < 26 { rough.at(x, y) } else { options.base_height };
    // Only a start with no work waiting shows an iteration that is run for nothing.
    let is_flat = seed % 5 < 2;
    let mut host = Host::new(options, (!is_flat).then_some(terrain))?;
    if picker.one_in(if is_flat { 4 } else { 2 }) {
        for _ in 0..3 {
            host.call(&picker.edit())?;
        }
        host.call(&Call::MarkStart)?;
    }
    Ok(host)
}
