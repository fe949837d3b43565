//! Notes where something changed, so that a step looks only there.
//!
//! There are three kinds of unfinished work. *Pending* terrain may avalanche. *Active* columns have layers whose soil
//! may. *Undercut* cells may have stopped holding up a wall of bank soil.

use std::mem;

use glam::IVec2;

use super::{
    Lists, Spot, Terrain,
    tile::{SIDE, Tile},
};
use crate::{
    Result,
    soil::base::{area::Area, options::Order, sets::each_bit},
};

/// Adds `more` to an area of a tile, and lists the tile when that area stops being empty.
#[inline(always)]
pub(super) fn note(area: &mut Area, more: Area, list: &mut Vec<u32>, tile: u32) {
    if area.is_empty() {
        list.push(tile);
    }
    *area = area.union(more);
}

/// Makes the layered columns in a piece of a tile active.
#[inline(always)]
fn activate(tile: &mut Tile, piece: Area, list: &mut Vec<u32>, id: u32) {
    let Some(canopy) = &mut tile.canopy else { return };
    canopy.stale = canopy.stale.union(piece);
    let (min, max) = (piece.min - tile.corner, piece.max - tile.corner);
    let columns = (u32::MAX >> (SIDE as i32 - (max.x - min.x))) << min.x;
    let mut any = 0;
    for y in min.y as usize..max.y as usize {
        let bits = canopy.layered[y % SIDE] & columns;
        canopy.active[y % SIDE] |= bits;
        any |= bits;
    }
    if any != 0 && !mem::replace(&mut canopy.is_listed, true) {
        list.push(id);
    }
}

/// Notes the cells of a tile whose heights have `changed`, and those `around` them.
#[inline(always)]
fn note_piece<const IS_PENDING: bool>(
    tile: &mut Tile,
    [changed, around]: [Area; 2],
    lists: &mut Lists,
    id: u32,
    is_bank: bool,
) {
    if IS_PENDING {
        note(&mut tile.pending, around, &mut lists.pending, id);
    }
    activate(tile, around, &mut lists.active, id);
    if !changed.is_empty() {
        note(&mut tile.changed, changed, &mut lists.changed, id);
        if is_bank {
            note(&mut tile.undercut, changed, &mut lists.undercut, id);
        }
    }
}

impl Terrain {
    /// Hands `visit` each tile that exists in `area`, with its piece of the area.
    #[inline(always)]
    fn each_tile(&mut self, area: Area, mut visit: impl FnMut(&mut Tile, Area, &mut Lists, u32)) {
        let (side, area) = (SIDE as i32, area.clip(self.grid));
        let mut y = area.min.y;
        while y < area.max.y {
            let mut x = area.min.x;
            while x < area.max.x {
                if let Some(spot) = self.spot((x, y).into()) {
                    let tile = &mut self.tiles[spot.tile as usize];
                    let piece = Area { min: spot.cell, max: area.max.min(tile.corner + side) };
                    visit(tile, piece, &mut self.lists, spot.tile);
                }
                x = (x | (side - 1)) + 1;
            }
            y = (y | (side - 1)) + 1;
        }
    }

    pub(super) fn note_pending(&mut self, area: Area) {
        self.each_tile(area, |tile, piece, lists, id| note(&mut tile.pending, piece, &mut lists.pending, id));
    }

    pub(super) fn note_undercut(&mut self, area: Area) {
        self.each_tile(area, |tile, piece, lists, id| note(&mut tile.undercut, piece, &mut lists.undercut, id));
    }

    /// The heights in `area` have changed.
    #[inline(never)]
    pub fn heights_changed(&mut self, area: Area) {
        self.note_change::<true>(area);
    }

    /// The heights in `area` have changed, and the caller notes which of them are still pending.
    pub fn heights_relaxed(&mut self, area: Area) {
        self.note_change::<false>(area);
    }

    /// Like [`heights_changed`](Self::heights_changed), for one cell.
    #[inline(always)]
    pub fn height_changed(&mut self, spot: Spot) {
        let (tile, cell) = (&mut self.tiles[spot.tile as usize], Area::cell(spot.cell));
        let around = Area { min: cell.min - self.reach, max: cell.max + self.reach };
        if tile.area().encloses(around) && self.grid.encloses(around) {
            note_piece::<true>(tile, [cell, around], &mut self.lists, spot.tile, self.is_bank);
        } else {
            self.heights_changed(cell);
        }
    }

    #[inline(always)]
    fn note_change<const IS_PENDING: bool>(&mut self, area: Area) {
        let is_bank = self.is_bank;
        self.each_tile(
            area.grown(self.reach),
            #[inline(always)]
            |tile, piece, lists, id| {
                let inner = Area { min: piece.min.max(area.min), max: piece.max.min(area.max) };
                note_piece::<IS_PENDING>(tile, [inner, piece], lists, id, is_bank);
            },
        );
    }

    /// Something that the stability of `area` depends on has changed, such as its layers, but no height has.
    pub fn wake(&mut self, area: Area) {
        let is_bank = self.is_bank;
        self.each_tile(area.grown(self.reach), |tile, piece, lists, id| {
            note(&mut tile.pending, piece, &mut lists.pending, id);
            activate(tile, piece, &mut lists.active, id);
            if is_bank {
                note(&mut tile.undercut, piece, &mut lists.undercut, id);
            }
        });
    }

    /// Wakes every tile that is not flat.
    pub fn wake_edited(&mut self) {
        for id in 0..self.tiles.len() {
            if self.tiles[id].is_edited {
                self.wake(self.tiles[id].area());
            }
        }
    }

    /// The soil on layers in `area`, which is mostly in the tile `near`, has changed.
    #[inline(always)]
    pub fn load_changed(&mut self, near: u32, area: Area) {
        let (tile, around) =
            (&mut self.tiles[near as usize], Area { min: area.min - self.reach, max: area.max + self.reach });
        if self.order != Order::Shuffled && tile.area().encloses(around) {
            activate(tile, around, &mut self.lists.active, near);
        } else {
            self.load_changed_anywhere(area);
        }
    }

    fn load_changed_anywhere(&mut self, area: Area) {
        // A sweep finds terrain that can reach a layer from the layer's side, and a shuffle from the terrain's.
        if self.order == Order::Shuffled {
            return self.wake(area);
        }
        self.each_tile(area.grown(self.reach), |tile, piece, lists, id| activate(tile, piece, &mut lists.active, id));
    }

    /// Whether every pair on the grid is known to be stable.
    pub fn is_at_rest(&self) -> bool {
        self.lists.pending.is_empty() && self.lists.active.is_empty() && self.lists.undercut.is_empty()
    }

    /// The cells of a tile that are pending.
    pub fn pending(&self, tile: u32) -> Area {
        self.tiles[tile as usize].pending
    }

    /// The tiles that have pending cells, in no fixed order.
    pub fn pending_tiles(&self) -> &[u32] {
        &self.lists.pending
    }

    /// The number of cells that are pending.
    pub fn pending_cells(&self) -> usize {
        self.lists.pending.iter().map(|&tile| self.pending(tile).count()).sum()
    }

    pub fn has_active_columns(&self) -> bool {
        !self.lists.active.is_empty()
    }

    /// Whether any active column has soil on a layer.
    pub fn has_active_loads(&self) -> bool {
        self.lists.active.iter().any(|&id| {
            let Tile { corner, canopy: Some(canopy), .. } = &self.tiles[id as usize] else { return false };
            let rows = (0..).zip(canopy.active).filter(|&(_, bits)| bits != 0);
            let cells = rows.flat_map(|(y, bits)| each_bit(bits).map(move |x| corner + IVec2::new(x as i32, y)));
            cells.flat_map(|cell| self.stack(Spot { cell, tile: id })).any(|(_, layer)| layer.soil > 0)
        })
    }

    /// The cells that soil has avalanched from or to in this step.
    pub fn avalanched(&self) -> Area {
        self.avalanched
    }

    #[inline(always)]
    pub fn work(&mut self) -> Work<'_> {
        Work(self)
    }
}

/// A tile, with a bit for each column that was active.
pub struct ActiveTile {
    pub id: u32,
    rows: [u32; SIDE],
}

impl ActiveTile {
    /// Those columns on one `colour` of a chessboard, from the tile's corner. Four rows of them fit in one word.
    #[inline(always)]
    pub fn columns(&self, colour: u64) -> impl Iterator<Item = IVec2> {
        let (squares, mut fours) = (0x5555_5555_u32 << colour, (0..).step_by(4).zip(self.rows.as_chunks().0));
        let (mut y, mut bits) = (0, 0_u64);
        std::iter::from_fn(move || {
            while bits == 0 {
                let (first, &[a, b, c, d]) = fours.next()?;
                let both = |even: u32, odd: u32| u64::from(even & squares | odd & !squares);
                (y, bits) = (first, both(a, b) | both(c, d) << 32);
            }
            let bit = bits.trailing_zeros() as i32;
            bits &= bits - 1;
            Some(IVec2::new(bit & 31, y + 2 * (bit >> 5) + ((bit ^ colour as i32) & 1)))
        })
    }
}

/// Takes and returns unfinished work. It can change no soil, so the store lends it out.
///
/// A `take_..._tiles` call fills an empty list, in the order of the tiles' places. The taker then takes the area of
/// each tile, or gives the tile back.
pub struct Work<'a>(&'a mut Terrain);

impl Work<'_> {
    fn take_tiles(self, list: fn(&mut Lists) -> &mut Vec<u32>, tiles: &mut Vec<u32>) -> Result<()> {
        debug_assert!(tiles.is_empty(), "work that was taken has been neither done nor given back");
        let list = list(&mut self.0.lists);
        tiles.try_reserve(list.len())?;
        tiles.append(list);
        self.0.sort(tiles);
        Ok(())
    }

    pub fn take_pending_tiles(self, tiles: &mut Vec<u32>) -> Result<()> {
        self.take_tiles(|lists| &mut lists.pending, tiles)
    }

    pub fn give_back_pending_tiles(self, tiles: &mut Vec<u32>) {
        self.0.lists.pending.append(tiles);
    }

    #[inline(always)]
    pub fn take_pending(self, tile: u32) -> Area {
        mem::take(&mut self.0.tiles[tile as usize].pending)
    }

    /// Has the next iteration check the terrain in `area`.
    pub fn keep_pending(self, area: Area) {
        self.0.note_pending(area);
    }

    /// Like [`keep_pending`](Self::keep_pending), where soil may be flowing through the rest of those tiles too.
    pub fn keep_flowing(self, area: Area) {
        self.0.each_tile(area, |tile, piece, lists, id| {
            note(&mut tile.pending, piece, &mut lists.pending, id);
            tile.has_flowed = tile.has_flowed.map(|_| true);
        });
    }

    pub fn take_undercut_tiles(self, tiles: &mut Vec<u32>) -> Result<()> {
        self.take_tiles(|lists| &mut lists.undercut, tiles)
    }

    pub fn give_back_undercut_tiles(self, tiles: &mut Vec<u32>) {
        self.0.lists.undercut.append(tiles);
    }

    pub fn take_undercut(self, tile: u32) -> Area {
        mem::take(&mut self.0.tiles[tile as usize].undercut)
    }

    /// Fills `taken` with the tiles that have active columns, which then have none.
    pub fn take_active_tiles(self, taken: &mut Vec<ActiveTile>) -> Result<()> {
        taken.clear();
        taken.try_reserve(self.0.lists.active.len())?;
        let mut ids = mem::take(&mut self.0.lists.active);
        self.0.sort(&mut ids);
        for id in ids.drain(..) {
            if let Some(canopy) = &mut self.0.tiles[id as usize].canopy {
                canopy.is_listed = false;
                taken.push(ActiveTile { id, rows: mem::take(&mut canopy.active) });
            }
        }
        self.0.lists.active = ids;
        Ok(())
    }

    pub fn give_back_active_tile(self, taken: &ActiveTile) {
        let tile = &mut self.0.tiles[taken.id as usize];
        activate(tile, tile.area().clip(self.0.grid), &mut self.0.lists.active, taken.id);
    }

    /// Whether soil may have moved in a tile's last sweep.
    #[inline(always)]
    pub fn has_flowed(self, tile: u32) -> bool {
        self.0.tiles[tile as usize].has_flowed.unwrap_or(true)
    }

    #[inline(always)]
    pub fn note_sweep(self, tile: u32, has_flowed: bool) {
        if self.0.tiles[tile as usize].has_flowed.replace(has_flowed).is_none() {
            self.0.lists.swept.push(tile);
        }
    }

    pub fn wake(self, area: Area) {
        self.0.wake(area);
    }

    #[inline(always)]
    pub fn note_avalanche(self, area: Area) {
        self.0.avalanched = self.0.avalanched.union(area);
    }

    pub fn forget_avalanches(self) {
        self.0.avalanched = Area::EMPTY;
    }

    /// Frees the canopies that have no layers left, which returns their tiles to the fastest path.
    pub fn shed_canopies(self) {
        let Terrain { lists, tiles, spare_canopies: spares, .. } = self.0;
        lists.layered.retain(|&id| {
            let Some(canopy) = tiles[id as usize].canopy.take_if(|it| !it.is_listed && !it.has_layers()) else {
                return true;
            };
            if spares.len() < spares.capacity() {
                spares.push(canopy.emptied());
            }
            false
        });
    }
}
