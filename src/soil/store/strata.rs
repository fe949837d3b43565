//! The host's writes to what the ground is made of.

use glam::IVec2;

use super::{Store, Values};
use crate::{
    Result,
    error::invalid,
    memory,
    soil::{
        base::area::Area,
        terrain::{
            planes::{Background, Profile},
            runs::{Buried, Column, MAX_STRATA},
            tile::{NO_DATA, SIDE},
        },
    },
};

/// The material that the ground gets, under a level in steps. `NO_DATA` leaves a column as it is.
pub struct Stratum {
    pub materials: Values<u8>,
    pub tops: Values<i32>,
}

impl Stratum {
    /// A column of the area with the stratum in its bank, or in loose ground in all of it.
    fn painted(&self, column: &Column, floor: Option<i32>, area: Area, cell: IVec2) -> Result<Column> {
        let (material, top) = (self.materials.at(area, cell), self.tops.at(area, cell));
        if top == NO_DATA {
            return Ok(*column);
        } else if column.top().top == NO_DATA {
            // Ground that is later written there has the material, unless it was for a depth.
            return Ok(if top == i32::MAX { Column::plain(NO_DATA, material) } else { *column });
        }
        let painted = column.painted(material, floor.map_or(top, |floor| floor.min(top)));
        if painted.nodes().len() > column.nodes().len().max(MAX_STRATA) {
            let name = format_args!("the number of strata at {cell}");
            return Err(invalid(name, painted.nodes().len(), format_args!("be at most {MAX_STRATA}")));
        }
        Ok(painted)
    }
}

impl Store {
    /// A failure changes no soil.
    pub fn write_stratum(&mut self, area: Area, stratum: &Stratum) -> Result<()> {
        if !self.palette.is_mixed() || area.is_empty() {
            return Ok(());
        }
        let is_uniform = matches!(stratum, Stratum { materials: Values::Same(_), tops: Values::Same(_) });
        let (is_bank, mut background) = (self.is_bank(), None);
        if is_uniform && area == self.grid() {
            let Background { profile, column } = self.whole_background();
            let column = stratum.painted(column, is_bank.then_some(profile.floor), area, area.min)?;
            background = Some(Background { profile: Profile { material: column.top().material, ..*profile }, column });
        } else {
            self.terrain.open_area(area)?;
        }
        let mut pieces = self.made_pieces(area)?;
        pieces.retain(|(_, piece)| self.is_edited(piece.min));
        pieces.iter().try_for_each(|&(tile, _)| self.open(tile))?;
        let painted = memory::try_collect(pieces.iter().map(|&(tile, _)| {
            let tile = &self.tiles()[tile as usize];
            Buried::build(|index| {
                let (planes, cell) =
                    (&tile.planes, tile.corner + IVec2::new((index % SIDE) as i32, (index / SIDE) as i32));
                let levels =
                    self.lent(cell).map_or((planes.heights[index], planes.floor(index)), |it| (it.height, it.floor));
                let column = match levels.0 {
                    NO_DATA => Column::plain(NO_DATA, planes.material(index)),
                    height => Column::of(planes.runs_under(index, height)),
                };
                // The labels past the grid's edge too, or the tile would count as one where materials meet.
                if !area.contains(cell) && background.is_none() {
                    return Ok(column);
                }
                stratum.painted(&column, is_bank.then_some(levels.1), area, cell)
            })
        }))?;
        background.map_or(Ok(()), |background| self.terrain.set_background(background))?;
        for ((tile, piece), runs) in pieces.into_iter().zip(painted) {
            self.terrain.planes_mut(tile).set_all_runs(runs);
            self.terrain.wake(piece);
        }
        self.expected_mass = None;
        Ok(())
    }
}
