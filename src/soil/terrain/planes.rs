//! What the columns of a tile are made of.

use glam::USizeVec2;

use super::tile::{NO_DATA, Plane, SIDE};
use crate::{Result, soil::base::rule::LOWEST};

/// One column of terrain from top to bottom. The fields are those of [`Planes`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Profile {
    pub height: i32,
    pub floor: i32,
    pub bedrock: i32,
    pub stood: i32,
    pub bank_material: u8,
    pub loose_material: u8,
    pub kinds: u32,
}

impl Profile {
    /// Level ground of the first material, with no bedrock.
    pub fn flat(height: i32, is_bank: bool, is_mixed: bool) -> Self {
        let (floor, kinds) = (if is_bank { height } else { LOWEST }, u32::from(!(is_mixed && is_bank)));
        Self { height, floor, bedrock: LOWEST, stood: height, bank_material: 0, loose_material: 0, kinds }
    }

    /// The column of planes that are the same all over.
    pub fn of(planes: &Planes) -> Self {
        let height = planes.heights[0];
        Self {
            height,
            floor: planes.floor(0).max(LOWEST),
            bedrock: planes.bedrock(0).max(LOWEST),
            // Level ground has no walls, so it is known to stand as it is.
            stood: planes.stood.as_ref().map_or(height, |stood| stood[0].min(height)),
            bank_material: planes.bank_material(0),
            loose_material: planes.loose_material(0),
            kinds: if planes.kinds == 0 { 0 } else { 1 << planes.loose_material(0) },
        }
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
    /// Where a body that feels forces has borne on the tile: the level to which it pressed each cell, and by how much.
    pub pressed_to: Option<Plane>,
    pub pressed_by: Option<Plane>,
    /// In the dynamic model, where a body has been: the mass units that each column holds beyond its height.
    pub packed: Option<Plane>,
    pub bank_material: Option<Plane<u8>>,
    pub loose_material: Option<Plane<u8>>,
    /// A bit for each loose material that has been here. While there is one, every cell is labelled with it.
    pub kinds: u32,
}

impl Planes {
    /// The background on the `inside` columns and rows that are on the grid, and no data on the rest.
    pub fn uniform(column: &Profile, inside: USizeVec2, is_bank: bool, is_mixed: bool) -> Result<Self> {
        fn plane<T: Copy>(is_needed: bool, value: T) -> Result<Option<Plane<T>>> {
            is_needed.then(|| Plane::filled(value)).transpose()
        }
        let (mut heights, has_bedrock) = (Plane::filled(column.height)?, column.bedrock > LOWEST);
        for (y, row) in heights.chunks_mut(SIDE).enumerate() {
            row[if y < inside.y { inside.x } else { 0 }..].fill(NO_DATA);
        }
        Ok(Self {
            heights,
            has_holes: inside.min_element() < SIDE || column.height == NO_DATA,
            floor: plane(is_bank || has_bedrock, column.floor)?,
            bedrock: plane(has_bedrock, column.bedrock)?,
            stood: plane(is_bank, column.stood)?,
            pressed_to: None,
            pressed_by: None,
            packed: None,
            bank_material: plane(is_mixed && is_bank, column.bank_material)?,
            loose_material: plane(is_mixed, column.loose_material)?,
            kinds: column.kinds,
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
            packed: copy(&self.packed)?,
            bank_material: copy(&self.bank_material)?,
            loose_material: copy(&self.loose_material)?,
            ..*self
        })
    }

    #[inline(always)]
    pub fn floor(&self, index: usize) -> i32 {
        self.floor.as_ref().map_or(LOWEST, |plane| plane[index])
    }

    #[inline(always)]
    pub fn bedrock(&self, index: usize) -> i32 {
        self.bedrock.as_ref().map_or(LOWEST, |plane| plane[index])
    }

    #[inline(always)]
    pub fn bank_material(&self, index: usize) -> u8 {
        self.bank_material.as_ref().map_or(0, |plane| plane[index])
    }

    #[inline(always)]
    pub fn loose_material(&self, index: usize) -> u8 {
        self.loose_material.as_ref().map_or(0, |plane| plane[index])
    }

    #[inline(always)]
    pub fn packed(&self, index: usize) -> i32 {
        self.packed.as_ref().map_or(0, |plane| plane[index])
    }

    /// The steps by which a column counts as pressed. Digging the floor of a rut, or filling it, undoes that.
    pub fn firmness(&self, index: usize) -> i32 {
        self.firmness_at(index, self.heights[index])
    }

    /// The [`firmness`](Self::firmness) that a column has with its surface at `height`.
    #[inline]
    pub fn firmness_at(&self, index: usize, height: i32) -> i32 {
        let (Some(to), Some(by)) = (&self.pressed_to, &self.pressed_by) else { return 0 };
        by[index].saturating_sub_unsigned(height.abs_diff(to[index])).max(0)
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
        if let (Some(packed), true) = (&mut self.packed, is_survey || height < old) {
            packed[index] = 0;
        }
        if height > self.floor(index).max(old) {
            self.label(index, if old > self.floor(index) { self.loose_material(index) } else { self.native(index) });
        }
        old != height
    }

    /// The material that soil added to a bare column has.
    fn native(&self, index: usize) -> u8 {
        self.bank_material.as_ref().or(self.loose_material.as_ref()).map_or(0, |plane| plane[index])
    }

    /// Notes that loose `material` is somewhere in the tile.
    #[inline]
    pub fn admit(&mut self, material: u8) {
        if let (0, Some(labels)) = (self.kinds, &mut self.loose_material) {
            labels.fill(material);
        }
        self.kinds |= 1 << material;
    }

    #[inline]
    pub fn label(&mut self, index: usize, material: u8) {
        if self.loose_material.is_some() {
            self.admit(material);
        }
        if let Some(labels) = &mut self.loose_material {
            labels[index] = material;
        }
    }
}
