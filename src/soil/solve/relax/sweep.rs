//! The `SWEEP` order on the terrain: relaxes the pending rows of one tile after another.

use glam::IVec2;

use super::{
    block::{Block, Detail, Part, Passes, Workspace, part_offset},
    kernel::Class,
};
use crate::{
    Result,
    soil::{
        base::{
            NONE,
            area::Area,
            simd::{InstructionSet, Vectorised},
        },
        store::Store,
        terrain::tile::{SIDE, Tile},
    },
};

/// One iteration over `tiles`, which are taken from its end. Those left after a failure are still pending.
pub struct Sweep<'a> {
    pub store: &'a mut Store,
    pub workspace: &'a mut Workspace,
    pub classes: &'a [Class],
    pub tiles: &'a mut Vec<u32>,
    pub is_backwards: bool,
    pub set: InstructionSet,
}

impl Vectorised for Sweep<'_> {
    type Output = Result<()>;

    #[inline(always)]
    fn run(mut self) -> Result<()> {
        while let Some(id) = self.tiles.pop() {
            let whole = self.store.tiles()[id as usize].area();
            let (mut area, has_flowed) = (self.store.work().take_pending(id), self.store.work().has_flowed(id));
            // Soil that flows steadily through a row does not change it, so such a tile rests only after a full check.
            let has_changed = loop {
                match self.relax(whole.min, area) {
                    Ok(false) if has_flowed && area.size().y < SIDE as i32 => area = whole,
                    Ok(has_changed) => break has_changed,
                    Err(error) => {
                        self.store.work().keep_pending(area);
                        return Err(error);
                    }
                }
            };
            self.store.work().note_sweep(id, has_changed);
        }
        Ok(())
    }
}

impl Sweep<'_> {
    /// Relaxes the rows of `area` in the tile at `corner`, and tells whether anything changed.
    #[inline(always)]
    fn relax(&mut self, corner: IVec2, area: Area) -> Result<bool> {
        let Self { ref mut store, ref mut workspace, classes, is_backwards, set, .. } = *self;
        let (mut ids, mut parts) = ([NONE; 4], [Part::Wall; 4]);
        for part in 0..4 {
            let cell = corner + part_offset(part);
            if let Some(spot) = store.spot(cell) {
                let Tile { planes, canopy, .. } = store.tile(spot);
                (ids[part], parts[part]) = (spot.tile, Part::Tile(planes, canopy.as_ref().map(|it| &it.ceiling)));
            } else if store.grid().contains(cell) {
                parts[part] = Part::Flat(store.background());
            }
        }
        let owned = (area.min.y - corner.y) as usize..(area.max.y - corner.y) as usize;
        let (palette, reach) = (store.palette(), store.reach() as usize);
        let passes = Passes {
            palette,
            classes,
            classes_in_a_pass: classes.len(),
            reach,
            is_backwards,
            detail: Detail::Runs,
            set,
        };
        workspace.relax(&Block { corner, parts, owned, margins: None }, passes)?;

        let mut changed_rows = [0..0, 0..0, 0..0, 0..0];
        for (part, rows) in changed_rows.iter_mut().enumerate() {
            let Some(tile) = store.tiles().get(ids[part] as usize) else { continue };
            *rows = workspace.changed_rows(part, &tile.planes);
            if rows.start < rows.end {
                store.open(ids[part])?;
                workspace.prepare(part, store.lend_planes(ids[part]))?;
            }
        }
        let mut changed = Area::EMPTY;
        for (part, rows) in changed_rows.into_iter().enumerate() {
            if rows.start < rows.end {
                changed = changed.union(workspace.write(part, store.lend_planes(ids[part]), rows));
            }
        }
        store.note_avalanched(changed);
        Ok(!changed.is_empty())
    }
}
