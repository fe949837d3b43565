//! The `SWEEP` order on the terrain: copies each pending tile into a window, relaxes every class, and copies it back.

use std::{mem, ops::Range};

use glam::{IVec2, USizeVec2};

use super::{
    kernel::{Class, Sheet, Window, row_by_row},
    simd::Vectorised,
};
use crate::{
    Result,
    soil::{
        area::Area,
        ground::{
            Ground,
            tile::{NO_DATA, NONE, Plane, SIDE, Tile},
        },
        rule::{HIGHEST, LOWEST},
    },
};

/// One iteration over `tiles`, which are taken from its end. Those left after a failure are still pending.
pub struct Sweep<'a> {
    pub ground: &'a mut Ground,
    pub window: &'a mut Window,
    pub classes: &'a [Class],
    pub tiles: &'a mut Vec<u32>,
    pub dice: u64,
}

/// A tile, and those right of it, above it, and both. One that is `NONE` is flat, or past the grid's edge.
struct Quad {
    corner: IVec2,
    tiles: [u32; 4],
    is_off_grid: [bool; 4],
}

impl Vectorised for Sweep<'_> {
    type Output = Result<()>;

    #[inline(always)]
    fn run(mut self) -> Result<()> {
        while let Some(id) = self.tiles.pop() {
            let tile = &mut self.ground.tiles[id as usize];
            let (whole, mut area, has_flowed) = (tile.area(), mem::take(&mut tile.pending), tile.has_flowed);
            // Soil that flows steadily through a row does not change it, so such a tile rests only after a full check.
            self.ground.tiles[id as usize].has_flowed = loop {
                match self.relax(whole.min, area) {
                    Ok(false) if has_flowed && area.size().y < SIDE as i32 => area = whole,
                    Ok(has_changed) => break has_changed,
                    Err(error) => {
                        self.ground.keep_pending(id, area);
                        return Err(error);
                    }
                }
            };
        }
        Ok(())
    }
}

impl Sweep<'_> {
    /// Relaxes the rows of `area` in the tile at `corner`, and tells whether anything changed.
    #[inline(always)]
    fn relax(&mut self, corner: IVec2, area: Area) -> Result<bool> {
        let (ground, window) = (&mut *self.ground, &mut *self.window);
        let mut quad = Quad { corner, tiles: [NONE; 4], is_off_grid: [false; 4] };
        let (mut kinds, mut has_holes, mut is_bounded) = (0, false, false);
        for part in 0..4 {
            let cell = corner + IVec2::new(part as i32 & 1, part as i32 >> 1) * SIDE as i32;
            quad.is_off_grid[part] = !ground.grid.contains(cell);
            has_holes |= quad.is_off_grid[part];
            if let Some(spot) = ground.spot(cell) {
                let Tile { strata, cover, .. } = ground.tile(spot);
                quad.tiles[part] = spot.tile;
                kinds |= strata.kinds;
                has_holes |= strata.has_holes;
                is_bounded |= cover.is_some() || strata.floor.is_some();
            } else if !quad.is_off_grid[part] {
                kinds |= u32::from(!(ground.is_bank && ground.palette.is_mixed()));
            }
        }
        if kinds == 0 {
            return Ok(false);
        } else if !kinds.is_power_of_two() {
            let rows =
                Area { min: area.min.with_x(corner.x), max: area.max.with_x(corner.x + SIDE as i32) + ground.reach };
            return ground.relax_mixed(rows, self.dice);
        }
        let material = kinds.ilog2() as u8;
        let limits = ground.palette.get(material).limits;
        let owned = (area.min.y - corner.y) as usize..(area.max.y - corner.y) as usize;
        let rows = owned.start..owned.end + ground.reach as usize;

        quad.gather(ground, &mut window.heights, rows.clone(), |tile| Some(&tile.strata.heights), ground.base);
        if is_bounded || has_holes {
            quad.gather(ground, &mut window.lowest, rows.clone(), |tile| tile.strata.floor.as_ref(), LOWEST);
            quad.gather(ground, &mut window.highest, rows.clone(), |tile| Some(&tile.cover.as_ref()?.ceiling), HIGHEST);
            pin_walls(window, rows.clone());
            for &class in self.classes {
                window.relax::<true>(class, owned.clone(), limits[class.direction.length]);
            }
        } else {
            for &class in self.classes {
                window.relax::<false>(class, owned.clone(), limits[class.direction.length]);
            }
        }
        let changed = quad.scatter(ground, &window.heights, rows, material)?;
        ground.moved = ground.moved.union(changed);
        ground.terrain_changed(changed);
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

impl Quad {
    #[inline(always)]
    fn gather(
        &self,
        ground: &Ground,
        sheet: &mut Sheet,
        rows: Range<usize>,
        plane: fn(&Tile) -> Option<&Plane>,
        absent: i32,
    ) {
        for (half, rows) in halves(rows).into_iter().enumerate() {
            let plane = |part: usize| ground.tiles.get(self.tiles[part] as usize).and_then(plane);
            let absent = |part: usize| if self.is_off_grid[part] { NO_DATA } else { absent };
            load::<SIDE>(sheet, 0, plane(2 * half), absent(2 * half), rows.clone());
            load::<2>(sheet, SIDE, plane(2 * half + 1), absent(2 * half + 1), rows);
        }
    }

    /// Copies the window back, and gives the cells that changed.
    #[inline(always)]
    fn scatter(&self, ground: &mut Ground, sheet: &Sheet, rows: Range<usize>, material: u8) -> Result<Area> {
        let halves = halves(rows);
        let mut changed_rows = [0..0, 0..0, 0..0, 0..0];
        for (part, changed) in changed_rows.iter_mut().enumerate() {
            let Some(tile) = ground.tiles.get(self.tiles[part] as usize) else { continue };
            let (old, rows) = (tile.strata.heights.rows(), halves[part / 2].clone());
            *changed = if part % 2 == 0 {
                differing::<SIDE>(old, sheet, 0, rows)
            } else {
                differing::<2>(old, sheet, SIDE, rows)
            };
            if changed.start < changed.end {
                ground.open(self.tiles[part])?;
            }
        }
        let mut area = Area::EMPTY;
        for (part, rows) in changed_rows.into_iter().enumerate() {
            if rows.is_empty() {
                continue;
            }
            let strata = &mut ground.tiles[self.tiles[part] as usize].strata;
            strata.admit(material);
            let columns = if part % 2 == 0 {
                store::<SIDE>(&mut strata.heights, sheet, 0, rows.clone())
            } else {
                store::<2>(&mut strata.heights, sheet, SIDE, rows.clone())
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
fn store<const WIDTH: usize>(heights: &mut Plane, sheet: &Sheet, left: usize, rows: Range<usize>) -> Range<usize> {
    let mut differences = [0; WIDTH];
    for y in rows {
        let new: [i32; WIDTH] = *sheet.0[y][left..].first_chunk().expect("rows are padded");
        let old: &mut [i32; WIDTH] = heights[y % SIDE * SIDE..].first_chunk_mut().expect("within a row");
        for x in 0..WIDTH {
            differences[x] |= old[x] ^ new[x];
        }
        *old = new;
        row_by_row();
    }
    // Hidden from the compiler, which otherwise takes some lanes of the loop above out of their vectors.
    let differences = std::hint::black_box(differences);
    let unchanged_left = differences.iter().take_while(|&&difference| difference == 0).count();
    let unchanged_right = differences.iter().rev().take_while(|&&difference| difference == 0).count();
    left + unchanged_left..left + WIDTH - unchanged_right
}
