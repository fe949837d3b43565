//! The host's writes to the terrain, which with pours are the only things that change how much soil there is.

use glam::{IVec2, USizeVec2};

use super::Store;
use crate::{
    Result,
    soil::{
        base::{
            area::Area,
            direction::DIRECTIONS,
            rule::{HIGHEST, LOWEST},
        },
        terrain::{
            GridLayer,
            planes::{Planes, Profile},
            tile::{self, Plane, SIDE},
        },
    },
};

/// What the host gives for the cells of an area.
pub enum Values<T> {
    Same(T),
    /// x fastest.
    Each(Vec<T>),
}

impl<T: Copy> Values<T> {
    #[inline]
    pub fn at(&self, area: Area, cell: IVec2) -> T {
        match self {
            Self::Same(value) => *value,
            Self::Each(values) => values[area.index(cell)],
        }
    }
}

/// Levels are in height steps, or `NO_DATA`.
pub enum Edit {
    Heights { values: Values<i32>, is_survey: bool },
    Materials(Values<u8>),
    Bedrock(Values<i32>),
}

impl Edit {
    fn is_uniform(&self) -> bool {
        matches!(
            self,
            Self::Heights { values: Values::Same(_), .. }
                | Self::Materials(Values::Same(_))
                | Self::Bedrock(Values::Same(_))
        )
    }

    /// Makes the planes that it writes to.
    fn prepare(&self, planes: &mut Planes) -> Result<()> {
        if let Self::Bedrock(_) = self {
            Plane::ensure(&mut planes.floor, LOWEST)?;
            Plane::ensure(&mut planes.bedrock, LOWEST)?;
        }
        Ok(())
    }

    /// Writes the part of `area` that is a `piece` of one tile, and gives the cells whose heights changed.
    fn write(&self, planes: &mut Planes, area: Area, piece: Area, is_bank: bool) -> Area {
        let (cells, mut changed) = (piece.cells().map(|cell| (cell, tile::index(cell))), Area::EMPTY);
        match self {
            Self::Heights { values, is_survey } => cells.for_each(|(cell, index)| {
                if planes.set_height(index, values.at(area, cell), *is_survey) {
                    changed = changed.union(Area::cell(cell));
                }
            }),
            Self::Materials(values) => {
                if let Some(plane) = if is_bank { &mut planes.bank_material } else { &mut planes.loose_material } {
                    cells.for_each(|(cell, index)| plane[index] = values.at(area, cell));
                    if !is_bank {
                        planes.kinds = plane.iter().fold(0, |kinds, label| kinds | 1 << label);
                    }
                }
            }
            Self::Bedrock(values) => {
                if let (Some(floor), Some(bedrock)) = (&mut planes.floor, &mut planes.bedrock) {
                    cells.for_each(|(cell, index)| {
                        bedrock[index] = values.at(area, cell).max(LOWEST).min(planes.heights[index]);
                        floor[index] = if is_bank { floor[index].max(bedrock[index]) } else { bedrock[index] };
                    });
                }
            }
        }
        changed
    }
}

impl Store {
    /// Whether an edit replaces the background, and so has to touch only the tiles that differ from it.
    fn is_background_edit(&self, area: Area, edit: &Edit) -> bool {
        edit.is_uniform() && area == self.grid()
    }

    /// Does the allocations for tiles that an edit needs, and changes no soil.
    pub fn prepare_edit(&mut self, area: Area, edit: &Edit) -> Result<()> {
        if !matches!(edit, Edit::Materials(_)) {
            self.check_no_window(area)?;
        }
        let is_background_edit = self.is_background_edit(area, edit);
        if !is_background_edit {
            let flat = *self.background();
            for piece in self.pieces(area) {
                let leaves_flat = || match edit {
                    Edit::Heights { values, is_survey } => {
                        let hardens = *is_survey && self.is_bank() && flat.floor < flat.height;
                        !hardens && piece.cells().all(|cell| values.at(area, cell) == flat.height)
                    }
                    _ => false,
                };
                if !leaves_flat() {
                    self.open_cell(piece.min)?;
                }
            }
        }
        for (tile, piece) in self.made_pieces(area)? {
            if self.is_edited(piece.min) {
                self.open(tile)?;
                edit.prepare(self.terrain.planes_mut(tile))?;
            }
        }
        Ok(())
    }

    /// Makes an edit that has been prepared, where no body is docked. A failure changes nothing.
    pub fn edit(&mut self, area: Area, edit: &Edit) -> Result<()> {
        let (is_bank, is_background_edit) = (self.is_bank(), self.is_background_edit(area, edit));
        let pieces = self.made_pieces(area)?;
        if is_background_edit {
            let mut planes =
                Planes::uniform(self.background(), USizeVec2::splat(SIDE), is_bank, self.palette.is_mixed())?;
            edit.prepare(&mut planes)?;
            edit.write(&mut planes, area, Area::sized(IVec2::ZERO, IVec2::splat(SIDE as i32)), is_bank);
            self.terrain.set_background(Profile::of(&planes))?;
        }
        for (tile, mut piece) in pieces {
            if !self.is_edited(piece.min) {
                continue;
            } else if is_background_edit && matches!(edit, Edit::Materials(_)) {
                // The labels past the grid's edge too, or the tile would count as one where materials meet.
                piece = self.tiles()[tile as usize].area();
            }
            let changed = edit.write(self.terrain.planes_mut(tile), area, piece, is_bank);
            match edit {
                Edit::Heights { .. } => self.terrain.heights_changed(changed),
                Edit::Materials(_) | Edit::Bedrock(_) => self.terrain.wake(piece),
            }
        }
        self.expected_mass = None;
        Ok(())
    }

    /// Has every cell of `area` that may be the foot of a wall checked as if it had just been cut.
    pub fn disturb(&mut self, area: Area) -> Result<()> {
        let mut pieces = self.made_pieces(area)?;
        let flat = self.background().height;
        let is_under_bank = |cell: IVec2| {
            let beside = DIRECTIONS[..8].iter().map(|way| cell + way.offset);
            beside.filter(|&it| self.is_edited(it)).any(|it| self.profile(it).floor > flat)
        };
        pieces.retain(|&(tile, piece)| {
            let inside = self.tiles()[tile as usize].area().grown(-1);
            self.is_edited(piece.min) || piece.cells().filter(|&cell| !inside.contains(cell)).any(is_under_bank)
        });
        pieces.iter().try_for_each(|&(tile, _)| self.open(tile))?;
        for (tile, piece) in pieces {
            if let Some(stood) = &mut self.terrain.planes_mut(tile).stood {
                piece.cells().for_each(|cell| stood[tile::index(cell)] = HIGHEST);
            }
            self.terrain.wake(piece);
        }
        Ok(())
    }

    /// Replaces the host's layers in one column, and the soil on them.
    pub fn set_host_layers(&mut self, cell: IVec2, layers: &[GridLayer]) -> Result<()> {
        self.terrain.prepare_layers(Area::cell(cell), layers.len())?;
        let spot = self.open_cell(cell)?;
        self.terrain.set_host_layers(spot, layers);
        self.terrain.wake(Area::cell(cell));
        self.expected_mass = None;
        Ok(())
    }
}
