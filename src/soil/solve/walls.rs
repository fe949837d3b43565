//! Walls of bank soil fail where the ground at their foot has been taken lower than it has ever been.

use glam::IVec2;

use super::Site;
use crate::{
    Result,
    soil::{
        base::{
            area::Area,
            direction::{DIRECTIONS, Direction},
            options::Options,
        },
        store::{Parcel, Store, palette::Palette},
        terrain::{Place, Spot, tile},
    },
};

/// How a material's bank stands, in height steps, and in steps for each cell of distance.
struct Strength {
    critical_height: f64,
    friction_slope: f64,
    wedge_slope: f64,
}

impl Strength {
    fn of_each(palette: &Palette, options: &Options) -> Vec<Self> {
        let cell = options.cell_size / options.height_step;
        let strengths = palette.entries().iter().map(|entry| Self {
            critical_height: entry.material.critical_height(options.gravity) / options.height_step,
            friction_slope: libm::tan(entry.material.friction_angle) * cell,
            wedge_slope: entry.material.wedge_slope() * cell,
        });
        strengths.collect()
    }

    /// The tallest face that stands `cells` away from its foot. One cell is as near to vertical as the grid gets.
    fn tallest(&self, cells: f64, spacing: f64) -> f64 {
        let leaning = self.critical_height + (cells - spacing) * self.friction_slope;
        leaning.max(cells * self.friction_slope).max(1.0) + 0.5
    }
}

#[derive(Default)]
pub struct Walls {
    /// For each material. Nothing that they follow from changes in a field's life.
    strengths: Vec<Strength>,
    tiles: Vec<u32>,
}

impl Site {
    /// Checks the faces above every cell that has reached a new low.
    pub fn fail_walls(&mut self) -> Result<()> {
        let (Walls { strengths, tiles }, store) = (&mut self.scratch.walls, &mut self.store);
        if !store.is_bank() {
            return Ok(());
        } else if strengths.is_empty() {
            *strengths = Strength::of_each(store.palette(), &self.options);
        }
        store.work().take_undercut_tiles(tiles)?;
        while let Some(tile) = tiles.pop() {
            let area = store.work().take_undercut(tile);
            fail_walls_in(store, strengths, tile, area).inspect_err(|_| {
                store.work().give_back_undercut_tiles(tiles);
                store.work().wake(area);
            })?;
        }
        Ok(())
    }
}

/// The level up to which a column is filled with soil and bodies, and so holds up its neighbours.
fn support(store: &Store, spot: Spot) -> i32 {
    let mut surface = store.surface(Place::terrain(spot));
    for (_, layer) in store.stack(spot) {
        if surface.room() > 0 {
            break;
        }
        surface = layer.surface();
    }
    surface.top
}

fn fail_walls_in(store: &mut Store, strengths: &[Strength], tile: u32, area: Area) -> Result<()> {
    for y in area.min.y..area.max.y {
        let (planes, start) = (&store.tiles()[tile as usize].planes, tile::index(IVec2::new(area.min.x, y)));
        let Some(stood) = &planes.stood else { continue };
        let row = planes.heights[start..][..area.size().x as usize].iter().zip(&stood[start..]);
        let mut lows = row.enumerate().fold(0_u32, |lows, (x, (now, stood))| lows | u32::from(now < stood) << x);
        while lows != 0 {
            let foot = Spot { cell: IVec2::new(area.min.x + lows.trailing_zeros() as i32, y), tile };
            lows &= lows - 1;
            let level = support(store, foot);
            if level == tile::NO_DATA || store.planes(foot).stood.as_ref().is_some_and(|s| level >= s[foot.index()]) {
                continue;
            }
            store.open(tile)?;
            DIRECTIONS[..8].iter().try_for_each(|&direction| fail_face(store, strengths, foot, level, direction))?;
            store.set_stood(foot, level);
        }
    }
    Ok(())
}

/// Climbs the face that rises from `foot` for as long as it is steeper than friction holds. If it is too tall, the
/// wedge above the failure plane becomes loose.
fn fail_face(store: &mut Store, strengths: &[Strength], foot: Spot, level: i32, direction: Direction) -> Result<()> {
    let spacing = direction.offset.as_dvec2().length();
    // Bank on the face, `count` cells up it: its column, strength, distance and height over the foot.
    let face = |store: &Store, count: i32| {
        let cell = foot.cell + direction.offset * count;
        let spot = store.spot(cell);
        let planes = spot.map(|spot| (store.planes(spot), spot.index()));
        let (top, material) = planes
            .map_or((store.background().floor, store.background().bank_material), |(s, index)| {
                (s.floor(index), s.bank_material(index))
            });
        let (strength, cells) = (&strengths[material as usize], f64::from(count) * spacing);
        let rise = f64::from(top - level);
        (store.height(cell) != tile::NO_DATA && rise > cells * strength.friction_slope && count <= LONGEST_FACE)
            .then_some((cell, strength, cells, rise))
    };
    let mut columns = (1..).map_while(|count| face(store, count));
    if !columns.any(|(_, strength, cells, rise)| rise > strength.tallest(cells, spacing)) {
        return Ok(());
    }
    for count in 1.. {
        let Some((cell, strength, cells, rise)) = face(store, count) else { break };
        let keeps = strength.tallest(cells, spacing).min((cells - spacing / 2.0) * strength.wedge_slope + 0.5);
        let keeps = keeps.max(cells * strength.friction_slope + 0.5);
        if rise > keeps {
            loosen(store, cell, level + keeps as i32)?;
        }
    }
    Ok(())
}

/// Turns the bank above `level` into loose soil where it lies.
fn loosen(store: &mut Store, cell: IVec2, level: i32) -> Result<()> {
    let spot = store.open_cell(cell)?;
    store.reserve_held(1)?;
    let before = store.height_at(spot);
    let mut lump = store.cut_bank(spot, level);
    if store.height_at(spot) == before {
        return Ok(());
    }
    store.put(Place::terrain(spot), &mut lump, i32::MAX);
    store.hold(Parcel { cell, level: store.height_at(spot), lump });
    store.work().note_avalanche(Area::cell(cell));
    store.note_heights(Area::cell(cell));
    Ok(())
}

/// The most cells that one face is followed for, which bounds the work for a soil with no friction.
const LONGEST_FACE: i32 = 1024;
