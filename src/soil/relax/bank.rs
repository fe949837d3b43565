//! Walls of bank soil fail where the ground at their foot has been taken lower than it has ever been.

use std::mem;

use glam::IVec2;

use crate::{
    Result,
    soil::{
        Options,
        area::Area,
        ground::{Ground, Parcel, Place, Spot, tile},
        palette::{DIRECTIONS, Direction, Palette},
    },
};

/// How a material's bank stands, in height steps, and in steps for each cell of distance.
pub struct Strength {
    critical_height: f64,
    friction_slope: f64,
    wedge_slope: f64,
}

impl Strength {
    pub fn of_each(palette: &Palette, options: &Options) -> Vec<Self> {
        let cell = options.cell_size / options.height_step;
        let strengths = palette.entries.iter().map(|entry| Self {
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

impl Ground {
    /// The level up to which a column is filled with soil and bodies, and so holds up its neighbours.
    fn support(&self, spot: Spot) -> i32 {
        let mut surface = self.surface(Place::terrain(spot));
        for (_, layer) in self.stack(spot) {
            if surface.room() > 0 {
                break;
            }
            surface = layer.surface();
        }
        surface.top
    }

    /// Checks the faces above every cell that has reached a new low.
    pub(super) fn fail_walls(&mut self, strengths: &[Strength], tiles: &mut Vec<u32>) -> Result<()> {
        while let Some(id) = tiles.pop() {
            let area = mem::take(&mut self.tiles[id as usize].undercut);
            self.fail_walls_in(strengths, id, area).inspect_err(|_| self.wake(area))?;
        }
        Ok(())
    }

    fn fail_walls_in(&mut self, strengths: &[Strength], tile: u32, area: Area) -> Result<()> {
        for y in area.min.y..area.max.y {
            let (strata, start) = (&self.tiles[tile as usize].strata, tile::index(IVec2::new(area.min.x, y)));
            let Some(stood) = &strata.stood else { continue };
            let row = strata.heights[start..][..area.size().x as usize].iter().zip(&stood[start..]);
            let mut lows = row.enumerate().fold(0_u32, |lows, (x, (now, stood))| lows | u32::from(now < stood) << x);
            while lows != 0 {
                let foot = Spot { cell: IVec2::new(area.min.x + lows.trailing_zeros() as i32, y), tile };
                lows &= lows - 1;
                let level = self.support(foot);
                if level == tile::NO_DATA || self.strata(foot).stood.as_ref().is_some_and(|s| level >= s[foot.index()])
                {
                    continue;
                }
                self.open(tile)?;
                DIRECTIONS[..8].iter().try_for_each(|&direction| self.fail_face(strengths, foot, level, direction))?;
                if let Some(stood) = &mut self.strata_mut(foot).stood {
                    stood[foot.index()] = level;
                }
            }
        }
        Ok(())
    }

    /// Climbs the face that rises from `foot` for as long as it is steeper than friction holds. If it is too tall, the
    /// wedge above the failure plane becomes loose.
    fn fail_face(&mut self, strengths: &[Strength], foot: Spot, level: i32, direction: Direction) -> Result<()> {
        let spacing = direction.offset.as_dvec2().length();
        // Bank on the face, `count` cells up it: its column, strength, distance and height over the foot.
        let face = |ground: &Self, count: i32| {
            let cell = foot.cell + direction.offset * count;
            let spot = ground.spot(cell);
            let strata = spot.map(|spot| (ground.strata(spot), spot.index()));
            let (top, material) =
                strata.map_or((ground.base, 0), |(s, index)| (s.floor(index), s.bank_material(index)));
            let (strength, cells) = (&strengths[material as usize], f64::from(count) * spacing);
            let rise = f64::from(top - level);
            (ground.height(cell) != tile::NO_DATA && rise > cells * strength.friction_slope && count <= LONGEST_FACE)
                .then_some((cell, strength, cells, rise))
        };
        let mut columns = (1..).map_while(|count| face(self, count));
        if !columns.any(|(_, strength, cells, rise)| rise > strength.tallest(cells, spacing)) {
            return Ok(());
        }
        for count in 1.. {
            let Some((cell, strength, cells, rise)) = face(self, count) else { break };
            let keeps = strength.tallest(cells, spacing).min((cells - spacing / 2.0) * strength.wedge_slope + 0.5);
            let keeps = keeps.max(cells * strength.friction_slope + 0.5);
            if rise > keeps {
                self.loosen(cell, level + keeps as i32)?;
            }
        }
        Ok(())
    }

    /// Turns the bank above `level` into loose soil where it lies.
    fn loosen(&mut self, cell: IVec2, level: i32) -> Result<()> {
        let spot = self.make(cell)?;
        self.open(spot.tile)?;
        self.held.try_reserve(1)?;
        let before = self.terrain(spot);
        let mut lump = self.cut_bank(spot, level);
        if self.terrain(spot) == before {
            return Ok(());
        }
        self.put(Place::terrain(spot), &mut lump, i32::MAX);
        if lump.steps > 0 {
            self.held.push(Parcel { cell, level: self.terrain(spot), lump });
        }
        self.moved = self.moved.union(Area::cell(cell));
        self.terrain_changed(Area::cell(cell));
        Ok(())
    }
}

/// The most cells that one face is followed for, which bounds the work for a soil with no friction.
const LONGEST_FACE: i32 = 1024;
