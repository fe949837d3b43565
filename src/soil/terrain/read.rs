//! Reads the terrain anywhere, whether a tile has been made there or not.

use glam::IVec2;

use super::{
    Terrain,
    planes::Profile,
    runs::Runs,
    tile::{self, NO_DATA, SIDE},
};
use crate::{
    Result, memory,
    soil::base::{area::Area, bilinear::CORNERS, rule::LOWEST, simd::row_by_row},
};

impl Terrain {
    /// The terrain at any cell, which is `NO_DATA` off the grid.
    #[inline]
    pub fn height(&self, cell: IVec2) -> i32 {
        match self.spot(cell) {
            Some(spot) => self.height_at(spot),
            None if self.grid.contains(cell) => self.background().height,
            None => NO_DATA,
        }
    }

    /// The heights of the four samples from `corner` on, x fastest.
    #[inline(always)]
    pub fn square(&self, corner: IVec2) -> [i32; 4] {
        let is_in_one_tile = (corner & (SIDE as i32 - 1)).max_element() < SIDE as i32 - 1;
        match self.spot(corner).filter(|_| is_in_one_tile && self.grid.contains(corner + 1)) {
            Some(spot) => {
                let heights = &self.planes(spot).heights[spot.index()..][..SIDE + 2];
                [heights[0], heights[1], heights[SIDE], heights[SIDE + 1]]
            }
            None => self.square_anywhere(corner),
        }
    }

    #[inline(never)]
    fn square_anywhere(&self, corner: IVec2) -> [i32; 4] {
        CORNERS.map(|step| self.height(corner.saturating_add(step)))
    }

    /// What the column at any cell of the grid is made of.
    #[inline]
    pub fn profile(&self, cell: IVec2) -> Profile {
        let Some(spot) = self.spot(cell) else { return *self.background() };
        let (planes, index) = (self.planes(spot), spot.index());
        Profile {
            height: planes.heights[index],
            floor: planes.floor(index),
            bedrock: planes.bedrock(index),
            stood: planes.stood.as_ref().map_or(planes.heights[index], |stood| stood[index]),
            material: planes.material(index),
        }
    }

    /// The runs of the column at any cell of the grid.
    #[inline]
    pub fn runs(&self, cell: IVec2) -> Runs<'_> {
        self.spot(cell).map_or_else(|| self.background.column.runs(), |spot| self.planes(spot).runs(spot.index()))
    }

    /// The material at the top of the bank there. In loose ground it is the first.
    pub fn bank_material(&self, cell: IVec2) -> u8 {
        let floor = self.profile(cell).floor;
        self.runs(cell).find(|run| run.bottom < floor).filter(|_| self.is_bank).map_or(0, |run| run.material)
    }

    /// The parts of `area` that are on the grid, one for each tile, whether made or not.
    #[inline(always)]
    pub fn pieces(&self, area: Area) -> impl Iterator<Item = Area> + use<> {
        let area = area.clip(self.grid);
        let side = SIDE as i32;
        let tiles = Area { min: area.min >> SIDE.ilog2(), max: ((area.max - 1) >> SIDE.ilog2()) + 1 };
        tiles.cells().map(move |tile| Area::sized(tile * side, IVec2::splat(side)).clip(area))
    }

    /// The parts of `area` in tiles that exist, with their ids, at a cost that follows the fewer of the two.
    pub fn made_pieces(&self, area: Area) -> Result<Vec<(u32, Area)>> {
        if area.count() / tile::CELLS < self.tiles.len() {
            return memory::collect(self.pieces(area).filter_map(|piece| Some((self.spot(piece.min)?.tile, piece))));
        }
        let pieces = self.tiles.iter().map(|tile| tile.area().clip(area).clip(self.grid));
        memory::collect((0..).zip(pieces).filter(|(_, piece)| !piece.is_empty()))
    }

    /// The parts of `area` in tiles that have been written since the start, with their ids, in no fixed order.
    pub fn open_pieces(&self, area: Area) -> impl Iterator<Item = (u32, Area)> {
        let tiles = self.lists.open.iter().take_while(move |_| !area.is_empty());
        let pieces = tiles.map(move |&id| (id, self.tiles[id as usize].area().clip(area).clip(self.grid)));
        pieces.filter(|(_, piece)| !piece.is_empty())
    }

    /// Hands `visit` each tile's rows of terrain heights in `area`, with the cell that starts each.
    #[inline(always)]
    pub fn rows(&self, area: Area, mut visit: impl FnMut(IVec2, &[i32])) {
        let flat = [self.background().height; SIDE];
        for piece in self.pieces(area) {
            let (heights, width) =
                (self.spot(piece.min).map(|spot| &self.planes(spot).heights), piece.size().x as usize);
            for start in (piece.min.y..piece.max.y).map(|y| IVec2::new(piece.min.x, y)) {
                visit(start, &heights.map_or(&flat[..], |heights| &heights[tile::index(start)..])[..width]);
            }
        }
    }

    /// The highest terrain in `area`, or `NO_DATA` if there is none.
    #[rustfmt::skip]
    pub fn highest(&self, area: Area) -> i32 {
        self.instructions.run(#[inline(always)] || {
            let mut highest = NO_DATA;
            for piece in self.pieces(area) {
                let Some(spot) = self.spot(piece.min) else {
                    highest = highest.max(self.background().height);
                    continue;
                };
                // Whole rows of a tile, since a loop of a short run's own length spends its time on its ends.
                let (first, size, mut tops) = (piece.min & (SIDE as i32 - 1), piece.size(), [NO_DATA; SIDE]);
                for row in &self.planes(spot).heights.as_chunks::<SIDE>().0[first.y as usize..][..size.y as usize] {
                    for x in 0..SIDE {
                        tops[x] = tops[x].max(row[x]);
                    }
                    row_by_row();
                }
                for (x, top) in (0..).zip(tops) {
                    highest = highest.max(if (x >= first.x) & (x < first.x + size.x) { top } else { NO_DATA });
                }
            }
            highest
        })
    }

    /// The highest bedrock in `area`.
    pub fn highest_bedrock(&self, area: Area) -> i32 {
        let highest_in = |piece: Area| match self.spot(piece.min).map(|spot| &self.planes(spot).bedrock) {
            Some(Some(plane)) => piece.cells().map(|cell| plane[tile::index(cell)]).fold(LOWEST, i32::max),
            Some(None) => LOWEST,
            None => self.background().bedrock,
        };
        self.pieces(area).map(highest_in).fold(LOWEST, i32::max)
    }
}
