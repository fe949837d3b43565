//! Saves and restores the columns that an exchange has turned into grains.

use glam::IVec2;

use super::{format, require, values::list};
use crate::{
    Result,
    snapshot::List,
    soil::{
        base::{
            parts::Part,
            rule::{HIGHEST, LOWEST},
        },
        store::{Lent, Store},
        terrain::tile::NO_DATA,
    },
};

pub fn save(store: &Store) -> Result<List<format::Lent>> {
    list(store.saved_window()?.into_iter().map(|(cell, Lent { height, floor, bedrock, taken })| format::Lent {
        cell: cell.into(),
        height,
        floor,
        bedrock,
        taken: taken.steps,
        material: taken.material,
    }))
}

/// Each column has to be one that its tile could hold.
pub fn restore(store: &mut Store, saved: List<format::Lent>) -> Result<()> {
    for format::Lent { cell, height, floor, bedrock, taken, material } in saved.0 {
        let cell = IVec2::from(cell);
        let is_hole = store.grid().contains(cell) && store.is_edited(cell) && store.height(cell) == NO_DATA;
        let fits = store.spot(cell).filter(|&spot| is_hole && store.stack(spot).next().is_none()).is_some_and(|spot| {
            let (planes, is_bank) = (store.planes(spot), store.is_bank());
            let is_labelled = planes.kinds >> planes.material(spot.index()) & 1 == 1;
            [LOWEST, bedrock, floor, height, HIGHEST].is_sorted()
                && (is_bank || floor == bedrock)
                && (planes.bedrock.is_some() || bedrock == LOWEST)
                && is_labelled
                && planes.base(spot.index()) < height
        });
        let is_soil = (0..=HIGHEST.into()).contains(&taken) && usize::from(material) < store.palette().entries().len();
        require(fits && is_soil && store.lent(cell).is_none(), "window")?;
        store.restore_lent(cell, Lent { height, floor, bedrock, taken: Part { steps: taken, material } })?;
    }
    Ok(())
}
