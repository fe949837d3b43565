//! The `SWEEP` order on the terrain: copies each pending tile into a window, relaxes every class, and copies it back.

use std::ops::Range;

use glam::{IVec2, USizeVec2};

use super::{
    grid::relax_mixed,
    kernel::{Class, Sheet, Window},
};
use crate::{
    Result,
    soil::{
        base::{
            NONE,
            area::Area,
            rule::{HIGHEST, LOWEST},
            simd::{Vectorised, row_by_row},
        },
        store::Store,
        terrain::tile::{NO_DATA, Plane, SIDE, Tile},
    },
};

/// One iteration over `tiles`, which are taken from its end. Those left after a failure are still pending.
pub struct Sweep<'a> {
    pub store: &'a mut Store,
    pub window: &'a mut Window,
    pub classes: &'a [Class],
    pub tiles: &'a mut Vec<u32>,
    /// A random number for the tiles that are relaxed pair by pair.
    pub salt: u64,
}

/// A tile, and those right of it, above it, and both. One that is `NONE` is flat, or past the grid's edge.
struct TileBlock {
    corner: IVec2,
    tiles: [u32; 4],
    is_off_grid: [bool; 4],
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
        let (store, window) = (&mut *self.store, &mut *self.window);
        let mut block = TileBlock { corner, tiles: [NONE; 4], is_off_grid: [false; 4] };
        let (mut kinds, mut has_holes, mut is_bounded) = (0, false, false);
        for part in 0..4 {
            let cell = corner + IVec2::new(part as i32 & 1, part as i32 >> 1) * SIDE as i32;
            block.is_off_grid[part] = !store.grid().contains(cell);
            has_holes |= block.is_off_grid[part];
            if let Some(spot) = store.spot(cell) {
                let Tile { planes, cover, .. } = store.tile(spot);
                block.tiles[part] = spot.tile;
                kinds |= planes.kinds;
                has_holes |= planes.has_holes;
                is_bounded |= cover.is_some() || planes.floor.is_some();
            } else if !block.is_off_grid[part] {
                kinds |= store.background().kinds;
                has_holes |= store.background().height == NO_DATA;
            }
        }
        if kinds == 0 {
            return Ok(false);
        } else if !kinds.is_power_of_two() {
            let rows =
                Area { min: area.min.with_x(corner.x), max: area.max.with_x(corner.x + SIDE as i32) + store.reach() };
            return relax_mixed(store, rows, self.salt);
        }
        let material = kinds.ilog2() as u8;
        let limits = store.palette().get(material).limits;
        let owned = (area.min.y - corner.y) as usize..(area.max.y - corner.y) as usize;
        let rows = owned.start..owned.end + store.reach() as usize;

        block.gather(
            store,
            &mut window.heights,
            rows.clone(),
            |tile| Some(&tile.planes.heights),
            store.background().height,
        );
        if is_bounded || has_holes {
            block.gather(store, &mut window.lowest, rows.clone(), |tile| tile.planes.floor.as_ref(), LOWEST);
            block.gather(store, &mut window.highest, rows.clone(), |tile| Some(&tile.cover.as_ref()?.ceiling), HIGHEST);
            pin_walls(window, rows.clone());
            for &class in self.classes {
                window.relax::<true>(class, owned.clone(), limits[class.direction.length]);
            }
        } else {
            for &class in self.classes {
                window.relax::<false>(class, owned.clone(), limits[class.direction.length]);
            }
        }
        let changed = block.scatter(store, &window.heights, rows, material)?;
        store.work().note_avalanche(changed);
        store.note_heights(changed);
        Ok(!changed.is_empty())
    }
}

/// Leaves a cell with no data, or rock inside a body, no way to move.
#[inline(always)]
fn pin_walls(window: &mut Window, rows: Range<usize>) {
    for y in rows {
        let (heights, lowest, highest) = (&window.heights.0[y], &mut window.lowest.0[y], &mut window.highest.0[y]);
        for x in 0..SIDE + 8 {
            lowest[x] = lowest[x].min(heights[x]);
            highest[x] = if heights[x] == NO_DATA { NO_DATA } else { highest[x].max(heights[x]) };
        }
        row_by_row();
    }
}

/// The window's rows that fall in the lower pair of tiles, and those in the upper.
#[inline(always)]
fn halves(rows: Range<usize>) -> [Range<usize>; 2] {
    [rows.start..rows.end.min(SIDE), SIDE..rows.end.min(SIDE + 2)]
}

impl TileBlock {
    #[inline(always)]
    fn gather(
        &self,
        store: &Store,
        sheet: &mut Sheet,
        rows: Range<usize>,
        plane: fn(&Tile) -> Option<&Plane>,
        absent: i32,
    ) {
        for (half, rows) in halves(rows).into_iter().enumerate() {
            let plane = |part: usize| store.tiles().get(self.tiles[part] as usize).and_then(plane);
            let absent = |part: usize| if self.is_off_grid[part] { NO_DATA } else { absent };
            load::<SIDE>(sheet, 0, plane(2 * half), absent(2 * half), rows.clone());
            load::<2>(sheet, SIDE, plane(2 * half + 1), absent(2 * half + 1), rows);
        }
    }

    /// Copies the window back, and gives the cells that changed.
    #[inline(always)]
    fn scatter(&self, store: &mut Store, sheet: &Sheet, rows: Range<usize>, material: u8) -> Result<Area> {
        let halves = halves(rows);
        let mut changed_rows = [0..0, 0..0, 0..0, 0..0];
        for (part, changed) in changed_rows.iter_mut().enumerate() {
            let Some(tile) = store.tiles().get(self.tiles[part] as usize) else { continue };
            let (old, rows) = (tile.planes.heights.rows(), halves[part / 2].clone());
            *changed = if part % 2 == 0 {
                differing::<SIDE>(old, sheet, 0, rows)
            } else {
                differing::<2>(old, sheet, SIDE, rows)
            };
            if changed.start < changed.end {
                store.open(self.tiles[part])?;
            }
        }
        let mut area = Area::EMPTY;
        for (part, rows) in changed_rows.into_iter().enumerate() {
            if rows.is_empty() {
                continue;
            }
            let columns = if part % 2 == 0 {
                write::<SIDE>(store, self.tiles[part], material, sheet, 0, rows.clone())
            } else {
                write::<2>(store, self.tiles[part], material, sheet, SIDE, rows.clone())
            };
            let at = |x, y| self.corner + USizeVec2::new(x, y).as_ivec2();
            area = area.union(Area { min: at(columns.start, rows.start), max: at(columns.end, rows.end) });
        }
        Ok(area)
    }
}

/// Copies the first `WIDTH` columns of a tile's `rows` to the window's from `left`, or fills those with `absent`.
#[inline(always)]
fn load<const WIDTH: usize>(sheet: &mut Sheet, left: usize, plane: Option<&Plane>, absent: i32, rows: Range<usize>) {
    let (plane, flat) = (plane.map(Plane::rows), [absent; SIDE]);
    for y in rows {
        sheet.0[y][left..][..WIDTH].copy_from_slice(&plane.map_or(&flat, |plane| &plane[y % SIDE])[..WIDTH]);
        row_by_row();
    }
}

/// The rows from the first to the last in which the window's `WIDTH` columns from `left` differ from the tile's.
#[inline(always)]
fn differing<const WIDTH: usize>(
    old: &[[i32; SIDE]],
    sheet: &Sheet,
    left: usize,
    mut rows: Range<usize>,
) -> Range<usize> {
    while rows.start < rows.end && is_same::<WIDTH>(old, sheet, left, rows.start) {
        rows.start += 1;
    }
    while rows.start < rows.end && is_same::<WIDTH>(old, sheet, left, rows.end - 1) {
        rows.end -= 1;
    }
    rows
}

#[inline(always)]
fn is_same<const WIDTH: usize>(old: &[[i32; SIDE]], sheet: &Sheet, left: usize, y: usize) -> bool {
    let mut difference = 0;
    for (old, new) in old[y % SIDE][..WIDTH].iter().zip(&sheet.0[y][left..][..WIDTH]) {
        difference |= old ^ new;
    }
    difference == 0
}

/// Copies `rows` into a tile, and gives the window's columns from the first to the last that changed.
#[inline(always)]
fn write<const WIDTH: usize>(
    store: &mut Store,
    tile: u32,
    material: u8,
    sheet: &Sheet,
    left: usize,
    rows: Range<usize>,
) -> Range<usize> {
    let differences = store.write_swept::<WIDTH>(
        tile,
        material,
        rows,
        #[inline(always)]
        |y| *sheet.0[y][left..].first_chunk().expect("rows are padded"),
    );
    // Hidden from the compiler, which otherwise takes some lanes of that loop out of their vectors.
    let differences = std::hint::black_box(differences);
    let unchanged_left = differences.iter().take_while(|&&difference| difference == 0).count();
    let unchanged_right = differences.iter().rev().take_while(|&&difference| difference == 0).count();
    left + unchanged_left..left + WIDTH - unchanged_right
}
