//! Saves and restores the soil that lies on nothing.

use super::{format, motion, require, values::list};
use crate::{
    Result,
    error::in_range,
    memory,
    snapshot::List,
    soil::{
        base::options::Options,
        store::{Clod, SavedSoil, Store, palette::Lump},
    },
};

/// More steps than are ever held, and few enough that their mass cannot overflow.
pub const MOST_HELD: i64 = 1 << 46;
/// More steps than are ever exported, and few enough that the sum for all materials cannot overflow.
const MOST_EXPORTED: i64 = 1 << 56;

pub fn save(store: &Store) -> Result<format::Soil> {
    let SavedSoil { held, flight, exported, remainders, pour_credit, limits_at_start } = store.saved_soil()?;
    let held = held.into_iter().map(|Clod { cell, level, lump }| format::Parcel {
        cell: cell.into(),
        level,
        steps: lump.steps,
        material: store.palette().main_material(lump),
    });
    Ok(format::Soil {
        held: list(held)?,
        flight: motion::save_flight(&flight, store)?,
        exported: List(exported),
        remainders: List(remainders),
        pour_credit,
        limits_at_start,
    })
}

pub fn restore(store: &mut Store, saved: format::Soil, options: &Options) -> Result<()> {
    let format::Soil { held, exported: List(exported), remainders: List(remainders), limits_at_start, .. } = saved;
    let (materials, mut total) = (store.palette().entries(), 0);
    let held = memory::try_collect(held.0.into_iter().map(|format::Parcel { cell, level, steps, material }| {
        let is_soil = (1..MOST_HELD - total).contains(&steps) && usize::from(material) < materials.len();
        require(is_soil && store.grid().contains(cell.into()), "held soil")?;
        total += steps;
        Ok(Clod { cell: cell.into(), level, lump: Lump::pure(steps, material) })
    }))?;
    require(exported.len() == materials.len() && remainders.len() == materials.len(), "materials")?;
    require(exported.iter().all(|steps| (0..MOST_EXPORTED).contains(steps)), "exported soil")?;
    require(remainders.iter().zip(materials).all(|(mass, it)| (0..it.loose_density).contains(mass)), "remainders")?;
    let pour_credit = in_range("the steps being poured", saved.pour_credit, -1.0..=1.0)?;
    let flight = motion::restore_flight(saved.flight, store, options)?;
    store.restore_soil(SavedSoil { held, flight, exported, remainders, pour_credit, limits_at_start });
    Ok(())
}
