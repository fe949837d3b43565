//! Changes the terrain under bodies that are docked.

use super::{Site, intrude::Move};
use crate::{
    Result, memory,
    soil::{
        base::{NONE, area::Area},
        store::{Edit, Store},
    },
};

impl Site {
    /// Edits the terrain of `area` with the bodies there lifted out, and puts them back. A height that is written where
    /// there is cover is that of the cover.
    pub fn edit(&mut self, area: Area, edit: &Edit) -> Result<()> {
        self.store.prepare_edit(area, edit)?;
        let is_covered = matches!(edit, Edit::Heights { .. }) && self.store.has_cover();
        let spots = self.store.layered_spots(if is_covered { area } else { Area::EMPTY });
        let covered = memory::collect(spots.filter(|&spot| self.store.cover_at(spot, NONE).is_some()))?;
        let mut edited = Ok(());
        let lifted = self.lifted(area)?;
        let kept = self.store.rewrite_cover(&covered, area, edit)?;
        self.burden(area);
        self.change_under(lifted, |store| edited = store.edit(area, edit, &kept)).and(edited)
    }

    /// Runs `change` with the bodies over `area` lifted out. The inner result is that of putting them back.
    pub fn with_bodies_lifted(&mut self, area: Area, change: impl FnOnce(&mut Store)) -> Result<Result<()>> {
        self.lifted(area).map(|lifted| self.change_under(lifted, change))
    }

    fn lifted(&self, area: Area) -> Result<Vec<Move>> {
        let carriers = self.bodies.iter().map(|(slot, _)| (slot, self.store.carrier(slot)));
        let over = carriers.filter(|(_, carrier)| carrier.footprint().overlaps(area));
        memory::collect(over.filter_map(|(slot, carrier)| Some(Move::appearing(slot, carrier.anchor()?))))
    }

    fn change_under(&mut self, lifted: Vec<Move>, change: impl FnOnce(&mut Store)) -> Result<()> {
        lifted.iter().for_each(|it| self.store.undock(it.slot));
        change(&mut self.store);
        self.store.audit("an edit");
        let docked =
            self.phase("docking after an edit", |site| lifted.into_iter().try_for_each(|it| site.enter_one(it)));
        self.store.find_cover();
        docked
    }
}
