//! What the columns of a tile are made of.

use glam::USizeVec2;

use super::{
    runs::{BOTTOMLESS, Buried, Column, Runs},
    tile::{NO_DATA, Plane, SIDE, both},
};
use crate::{Error, Result, memory, soil::base::rule::LOWEST};

/// In pascals. The hardest ground is then 13 MPa.
pub const HARDNESS_UNIT: f64 = 200.0;
/// The steps by which a pad and the body as it is drawn may disagree on the level of a rut.
const ROUNDING: i32 = 2;

/// The levels of one column of terrain, and the material at its top. The fields are those of [`Planes`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Profile {
    pub height: i32,
    pub floor: i32,
    pub bedrock: i32,
    pub stood: i32,
    pub material: u8,
}

/// The column that stands wherever no tile has been edited.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Background {
    pub profile: Profile,
    pub column: Column,
}

impl Background {
    /// Level ground of the first material, with no bedrock.
    pub fn flat(height: i32, is_bank: bool) -> Self {
        let floor = if is_bank { height } else { LOWEST };
        Self::plain(Profile { height, floor, bedrock: LOWEST, stood: height, material: 0 })
    }

    pub fn plain(profile: Profile) -> Self {
        Self { profile, column: Column::plain(profile.height, profile.material) }
    }

    /// The column of planes that are the same all over.
    pub fn of(planes: &Planes) -> Self {
        let (height, material) = (planes.heights[0], planes.material(0));
        let profile = Profile {
            height,
            floor: planes.floor(0).max(LOWEST),
            bedrock: planes.bedrock(0).max(LOWEST),
            // Level ground has no walls, so it is known to stand as it is.
            stood: planes.stood.as_ref().map_or(height, |stood| stood[0].min(height)),
            material,
        };
        if height == NO_DATA { Self::plain(profile) } else { Self { profile, column: Column::of(planes.runs(0)) } }
    }
}

/// The terrain of a tile. A plane that is missing costs nothing.
pub struct Planes {
    pub heights: Plane,
    /// Whether any height may be `NO_DATA`.
    pub has_holes: bool,
    /// The top of what does not avalanche: the bank, or else the bedrock.
    pub floor: Option<Plane>,
    /// What no tool cuts.
    pub bedrock: Option<Plane>,
    /// In bank ground, the lowest level at which each cell is known to hold up the walls round it.
    pub stood: Option<Plane>,
    /// Where a body has borne on the tile: the level to which it pressed each cell, and by how much.
    pub pressed_to: Option<Plane>,
    pub pressed_by: Option<Plane>,
    /// What the surface that was pressed bears beyond Bekker's pressure, in units of [`HARDNESS_UNIT`].
    pub hardness: Option<Plane<u16>>,
    /// For each material that has been packed here, in order: the mass units that each column holds beyond its height.
    pub packed: Vec<(u8, Plane)>,
    /// With those, the level down to which each column has been packed.
    pub packed_from: Option<Plane>,
    /// In a field of several materials, that of each column's top run, which is never empty.
    pub labels: Option<Plane<u8>>,
    pub buried: Option<Buried>,
    /// A bit for each label that has been here.
    pub kinds: u32,
}

/// The packed soil of a column between two levels, to scale, if it ends at `from`.
pub fn packed_between(from: i32, low: i32, high: i32) -> f64 {
    let [low, high] = [low, high].map(|level| f64::from(level.saturating_sub(from).max(0)));
    high * high - low * low
}

impl Planes {
    /// The background on the `inside` columns and rows that are on the grid, and no data on the rest.
    pub fn uniform(background: &Background, inside: USizeVec2, is_bank: bool, is_mixed: bool) -> Result<Self> {
        fn plane<T: Copy>(is_needed: bool, value: T) -> Result<Option<Plane<T>>> {
            is_needed.then(|| Plane::filled(value)).transpose()
        }
        let Background { profile, column } = background;
        let (mut heights, has_bedrock) = (Plane::filled(profile.height)?, profile.bedrock > LOWEST);
        for (y, row) in heights.chunks_mut(SIDE).enumerate() {
            row[if y < inside.y { inside.x } else { 0 }..].fill(NO_DATA);
        }
        Ok(Self {
            heights,
            has_holes: inside.min_element() < SIDE || profile.height == NO_DATA,
            floor: plane(is_bank || has_bedrock, profile.floor)?,
            bedrock: plane(has_bedrock, profile.bedrock)?,
            stood: plane(is_bank, profile.stood)?,
            pressed_to: None,
            pressed_by: None,
            hardness: None,
            packed: Vec::new(),
            packed_from: None,
            labels: plane(is_mixed, profile.material)?,
            buried: (column.nodes().len() > 1).then(|| Buried::uniform(column)).transpose()?,
            kinds: 1 << profile.material,
        })
    }

    pub fn try_clone(&self) -> Result<Self> {
        fn copy<T: Copy>(plane: &Option<Plane<T>>) -> Result<Option<Plane<T>>> {
            plane.as_ref().map(Plane::try_clone).transpose()
        }
        Ok(Self {
            heights: self.heights.try_clone()?,
            floor: copy(&self.floor)?,
            bedrock: copy(&self.bedrock)?,
            stood: copy(&self.stood)?,
            pressed_to: copy(&self.pressed_to)?,
            pressed_by: copy(&self.pressed_by)?,
            hardness: copy(&self.hardness)?,
            packed: memory::try_collect(self.packed.iter().map(|(material, it)| Ok((*material, it.try_clone()?))))?,
            packed_from: copy(&self.packed_from)?,
            labels: copy(&self.labels)?,
            buried: self.buried.as_ref().map(Buried::try_clone).transpose()?,
            ..*self
        })
    }

    /// Whether the two are known to be equal, without reading their planes.
    pub fn is_clone_of(&self, other: &Self) -> bool {
        let Self {
            heights,
            has_holes,
            floor,
            bedrock,
            stood,
            pressed_to,
            pressed_by,
            hardness,
            packed,
            packed_from,
            labels,
            buried,
            kinds,
        } = self;
        let levels = [
            (floor, &other.floor),
            (bedrock, &other.bedrock),
            (stood, &other.stood),
            (pressed_to, &other.pressed_to),
            (pressed_by, &other.pressed_by),
            (packed_from, &other.packed_from),
        ];
        heights.is_clone_of(&other.heights)
            && (*has_holes, *kinds, packed.len()) == (other.has_holes, other.kinds, other.packed.len())
            && levels.into_iter().all(|(ours, theirs)| both(ours, theirs, Plane::is_clone_of))
            && packed
                .iter()
                .zip(&other.packed)
                .all(|(ours, theirs)| ours.0 == theirs.0 && ours.1.is_clone_of(&theirs.1))
            && both(hardness, &other.hardness, Plane::is_clone_of)
            && both(labels, &other.labels, Plane::is_clone_of)
            && both(buried, &other.buried, Buried::is_clone_of)
    }

    #[inline(always)]
    pub fn floor(&self, index: usize) -> i32 {
        self.floor.as_ref().map_or(LOWEST, |plane| plane[index])
    }

    #[inline(always)]
    pub fn bedrock(&self, index: usize) -> i32 {
        self.bedrock.as_ref().map_or(LOWEST, |plane| plane[index])
    }

    /// That of a column's top run.
    #[inline(always)]
    pub fn material(&self, index: usize) -> u8 {
        self.labels.as_ref().map_or(0, |plane| plane[index])
    }

    /// The bottom of a column's top run.
    #[inline(always)]
    pub fn base(&self, index: usize) -> i32 {
        self.buried.as_ref().map_or(BOTTOMLESS, |buried| buried.under(index).top)
    }

    #[inline]
    pub fn runs(&self, index: usize) -> Runs<'_> {
        self.runs_under(index, self.heights[index])
    }

    /// The runs of a column whose top is, or was, at `height`.
    #[inline]
    pub fn runs_under(&self, index: usize, height: i32) -> Runs<'_> {
        Runs::new(height, self.material(index), self.buried.as_ref().map(|buried| (buried, index)))
    }

    /// The mass units that a column holds beyond its height, of each material that has any.
    #[inline]
    pub fn packed(&self, index: usize) -> impl Iterator<Item = (u8, i64)> {
        self.packed.iter().map(move |(material, plane)| (*material, plane[index].into())).filter(|it| it.1 != 0)
    }

    /// The steps by which a column counts as pressed with its surface at `height`. Digging the floor of a rut, or filling
    /// it, undoes that.
    #[inline]
    pub fn firmness(&self, index: usize, height: i32) -> i32 {
        let (Some(to), Some(by)) = (&self.pressed_to, &self.pressed_by) else { return 0 };
        by[index].saturating_sub_unsigned(height.abs_diff(to[index])).max(0)
    }

    /// In pascals. It is only a crust, which a little digging breaks and a little fill hides.
    #[inline]
    pub fn hardness(&self, index: usize, height: i32) -> f64 {
        let (Some(hardness), Some(by)) = (&self.hardness, &self.pressed_by) else { return 0.0 };
        let (firmness, by) = (self.firmness(index, height), by[index]);
        let left = if firmness > 0 { (f64::from(firmness + ROUNDING) / f64::from(by)).min(1.0) } else { 0.0 };
        f64::from(hardness[index]) * HARDNESS_UNIT * (left * left) * (left * left)
    }

    /// Writes a host's height, and tells whether it differs. What was surveyed, or had no data, is undisturbed bank.
    #[inline]
    pub fn set_height(&mut self, index: usize, height: i32, is_survey: bool) -> bool {
        let old = std::mem::replace(&mut self.heights[index], height);
        self.has_holes |= height == NO_DATA;
        for plane in [&mut self.floor, &mut self.bedrock].into_iter().flatten() {
            plane[index] = plane[index].max(LOWEST).min(height);
        }
        if let (Some(floor), Some(stood), true) = (&mut self.floor, &mut self.stood, is_survey || old == NO_DATA) {
            (floor[index], stood[index]) = (height, height);
        }
        if let (Some(pressed), true) = (&mut self.pressed_by, is_survey) {
            pressed[index] = 0;
        }
        if !self.packed.is_empty() && (is_survey || height < old) {
            let kept = if is_survey { 0.0 } else { self.packed_left(index, old) };
            self.packed.iter_mut().for_each(|(_, plane)| plane[index] = (f64::from(plane[index]) * kept) as i32);
        }
        self.shed_runs(index);
        old != height
    }

    /// The share of a column's packed soil that is under its height, if that was `top` before.
    pub fn packed_left(&self, index: usize, top: i32) -> f64 {
        let (Some(from), Some(to)) = (&self.packed_from, &self.pressed_to) else { return 0.0 };
        let (from, rock) = (from[index], self.bedrock(index));
        // What has been laid on the pressed surface since holds none.
        let top = if to[index] > from { top.min(to[index]) } else { top };
        let after = packed_between(from, rock, self.heights[index].min(top));
        if after > 0.0 { after / packed_between(from, rock, top) } else { 0.0 }
    }

    /// Drops the runs that a column's height no longer reaches.
    #[inline]
    pub fn shed_runs(&mut self, index: usize) {
        let (Some(buried), Some(labels)) = (&mut self.buried, &mut self.labels) else { return };
        while self.heights[index] != NO_DATA && buried.under(index).top >= self.heights[index] {
            labels[index] = buried.pop(index);
            self.kinds |= 1 << labels[index];
        }
    }

    /// Makes room for so many new runs.
    #[inline]
    pub fn reserve_runs(&mut self, runs: usize) -> Result<&mut Buried> {
        let buried = match &mut self.buried {
            Some(buried) => buried,
            none => none.insert(Buried::new()?),
        };
        buried.reserve(runs).map(|()| buried)
    }

    /// Lays steps of a material on a column. It fails only with no room for a new run, and then changes nothing.
    #[inline(always)]
    pub fn lay(&mut self, index: usize, steps: i32, material: u8) -> Result<()> {
        if self.material(index) != material {
            return self.lay_new_run(index, steps, material);
        }
        self.heights[index] += steps;
        Ok(())
    }

    fn lay_new_run(&mut self, index: usize, steps: i32, material: u8) -> Result<()> {
        let (top, floor, under) = (self.heights[index], self.floor(index), self.material(index));
        let buried = self.reserve_runs(1)?;
        if !buried.has_room(index) {
            return Err(Error::OutOfMemory);
        }
        buried.push(index, top, under);
        let label = buried.tidy(index, 1, [top + steps, floor], material);
        self.heights[index] = top + steps;
        self.label(index, label);
        Ok(())
    }

    /// Gives a column other runs, and their height. A failure changes nothing.
    pub fn set_runs(&mut self, index: usize, column: &Column) -> Result<()> {
        if self.buried.is_some() || column.nodes().len() > 1 {
            self.reserve_runs(0)?.replace(index, column)?;
        }
        self.heights[index] = column.top().top;
        self.label(index, column.top().material);
        Ok(())
    }

    #[inline]
    pub fn label(&mut self, index: usize, material: u8) {
        if let Some(labels) = &mut self.labels {
            (labels[index], self.kinds) = (material, self.kinds | 1 << material);
        }
    }

    /// Gives every column other runs of its own height, as [`Buried::build`] has made them.
    pub fn set_all_runs(&mut self, (labels, buried): (Plane<u8>, Option<Buried>)) {
        self.kinds = labels.iter().fold(0, |kinds, label| kinds | 1 << label);
        (self.labels, self.buried) = (Some(labels), buried);
    }
}
