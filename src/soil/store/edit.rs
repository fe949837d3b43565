//! The host's writes to the terrain, which with pours are the only things that change how much soil there is.

use glam::{IVec2, USizeVec2};

use super::{Store, palette::Lump};
use crate::{
    Result, memory,
    soil::{
        base::{
            area::Area,
            direction::DIRECTIONS,
            rule::{HIGHEST, LOWEST},
        },
        terrain::{
            GridLayer, HOST, Place, Spot,
            planes::{Background, Planes},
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
    Bedrock(Values<i32>),
}

impl Edit {
    fn is_uniform(&self) -> bool {
        matches!(self, Self::Heights { values: Values::Same(_), .. } | Self::Bedrock(Values::Same(_)))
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
    fn write(&self, planes: &mut Planes, area: Area, piece: Area, is_bank: bool, kept: &[([i32; 2], i32)]) -> Area {
        let (cells, mut changed) = (piece.cells().map(|cell| (cell, tile::index(cell))), Area::EMPTY);
        match self {
            Self::Heights { values, is_survey } => cells.for_each(|(cell, index)| {
                let (height, found) = (values.at(area, cell), kept.binary_search_by_key(&cell.to_array(), |it| it.0));
                if !found.is_ok_and(|at| height >= kept[at].1) && planes.set_height(index, height, *is_survey) {
                    changed = changed.union(Area::cell(cell));
                }
            }),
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
        self.check_no_window(area)?;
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

    /// Gives the cover of these columns the heights of an edit, and gives the cells whose terrain has to stay under it,
    /// in order, each with the level that it may reach. A failure changes nothing.
    pub fn rewrite_cover(&mut self, covered: &[Spot], area: Area, edit: &Edit) -> Result<Vec<([i32; 2], i32)>> {
        let mut kept = memory::with_capacity(covered.len())?;
        let Edit::Heights { values, .. } = edit else { return Ok(kept) };
        for &spot in covered {
            let Some((id, &layer)) = self.stack(spot).filter(|(_, it)| it.is_cover()).last() else { continue };
            let (place, height) = (Place { spot, layer: id }, values.at(area, spot.cell));
            let (material, cut) = (self.palette.top_material(layer.lump(), 0), self.cut(place, height));
            self.palette.drain(cut, drop);
            let added = i64::from(height) - i64::from(self.surface(place).top);
            self.put(place, &mut Lump::pure(added.max(0), material), HIGHEST);
            self.place_changed(place);
            kept.push((spot.cell.to_array(), self.height_at(spot)));
        }
        kept.sort_unstable();
        self.expected_mass = None;
        Ok(kept)
    }

    /// Makes an edit that has been prepared, where no body is docked. A failure changes nothing.
    pub fn edit(&mut self, area: Area, edit: &Edit, kept: &[([i32; 2], i32)]) -> Result<()> {
        let (is_bank, is_background_edit) = (self.is_bank(), self.is_background_edit(area, edit));
        let pieces = self.made_pieces(area)?;
        if is_background_edit {
            let mut planes =
                Planes::uniform(self.whole_background(), USizeVec2::splat(SIDE), is_bank, self.palette.is_mixed())?;
            edit.prepare(&mut planes)?;
            edit.write(&mut planes, area, Area::sized(IVec2::ZERO, IVec2::splat(SIDE as i32)), is_bank, &[]);
            self.terrain.set_background(Background::of(&planes))?;
        }
        for (tile, piece) in pieces {
            if !self.is_edited(piece.min) {
                continue;
            }
            let changed = edit.write(self.terrain.planes_mut(tile), area, piece, is_bank, kept);
            match edit {
                Edit::Heights { .. } => self.terrain.heights_changed(changed),
                Edit::Bedrock(_) => self.terrain.wake(piece),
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
        for (_, layer) in self.terrain.stack(spot).filter(|it| it.1.owner == HOST) {
            self.palette.drain(layer.lump(), drop);
        }
        self.terrain.set_host_layers(spot, layers);
        self.terrain.wake(Area::cell(cell));
        self.expected_mass = None;
        Ok(())
    }
}
