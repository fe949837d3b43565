//! A square of the field, kept as separate planes.

use std::ops::{Deref, DerefMut};

use glam::IVec2;

use crate::{
    Result, memory,
    soil::{
        area::Area,
        rule::{HIGHEST, LOWEST},
    },
};

pub const SIDE: usize = 32;
pub const CELLS: usize = SIDE * SIDE;
/// The height of a cell with no data, and of the cells of a tile that lie past the grid's edge.
pub const NO_DATA: i32 = 2 * LOWEST;
/// No tile, layer or node.
pub const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Aligned<T>([T; CELLS]);

/// One value for each cell of a tile, x fastest.
pub struct Plane<T: Copy = i32>(Box<[Aligned<T>; 1]>);

impl<T: Copy> Plane<T> {
    pub fn filled(value: T) -> Result<Self> {
        let one = memory::filled(Aligned([value; CELLS]), 1)?.into_boxed_slice();
        Ok(Self(one.try_into().unwrap_or_else(|_| unreachable!("it has one item"))))
    }

    pub fn try_clone(&self) -> Result<Self> {
        let mut copy = Self::filled(self[0])?;
        *copy = **self;
        Ok(copy)
    }

    /// The plane in `slot`, made if there is none.
    pub fn ensure(slot: &mut Option<Self>, value: T) -> Result<&mut Self> {
        Ok(match slot {
            Some(plane) => plane,
            None => slot.insert(Self::filled(value)?),
        })
    }

    #[inline(always)]
    pub fn rows(&self) -> &[[T; SIDE]] {
        self.as_chunks().0
    }
}

impl<T: Copy> Deref for Plane<T> {
    type Target = [T; CELLS];
    #[inline(always)]
    fn deref(&self) -> &[T; CELLS] {
        &self.0[0].0
    }
}

impl<T: Copy> DerefMut for Plane<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T; CELLS] {
        &mut self.0[0].0
    }
}

/// The terrain of a tile. A plane that is missing costs nothing.
pub struct Strata {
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
    pub bank_material: Option<Plane<u8>>,
    pub loose_material: Option<Plane<u8>>,
    /// A bit for each loose material that has been here. While there is one, every cell is labelled with it.
    pub kinds: u32,
}

impl Strata {
    /// Flat ground at `base` on the cells of the tile at `corner` that are inside `grid`.
    pub fn pristine(corner: IVec2, grid: Area, base: i32, bank: bool, mixed: bool) -> Result<Self> {
        let mut heights = Plane::filled(base)?;
        let inside = (grid.max - corner).min(IVec2::splat(SIDE as i32)).as_usizevec2();
        for (y, row) in heights.chunks_mut(SIDE).enumerate() {
            row[if y < inside.y { inside.x } else { 0 }..].fill(NO_DATA);
        }
        let level = || bank.then(|| Plane::filled(base)).transpose();
        let labels = |wanted: bool| wanted.then(|| Plane::filled(0)).transpose();
        Ok(Self {
            heights,
            has_holes: inside.min_element() < SIDE,
            floor: level()?,
            bedrock: None,
            stood: level()?,
            pressed_to: None,
            pressed_by: None,
            bank_material: labels(mixed && bank)?,
            loose_material: labels(mixed)?,
            kinds: u32::from(!(mixed && bank)),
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

    /// The steps by which a column counts as pressed. Digging the floor of a rut, or filling it, undoes that.
    pub fn firmness(&self, index: usize) -> i32 {
        let (Some(to), Some(by)) = (&self.pressed_to, &self.pressed_by) else { return 0 };
        by[index].saturating_sub_unsigned(self.heights[index].abs_diff(to[index])).max(0)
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

/// The layers over a tile.
pub struct Cover {
    /// The lowest layer's underside.
    pub ceiling: Plane,
    /// The lowest layer.
    pub first: Plane<u32>,
    /// Scratch for the search for room.
    pub node: Plane<u32>,
    /// A bit for each column with a layer.
    pub covered: [u32; SIDE],
    /// A bit for each covered column that the next iteration has to check.
    pub restless: [u32; SIDE],
    pub is_listed: bool,
}

impl Cover {
    pub fn new() -> Result<Self> {
        let (ceiling, first, node) = (Plane::filled(HIGHEST)?, Plane::filled(NONE)?, Plane::filled(NONE)?);
        Ok(Self { ceiling, first, node, covered: [0; SIDE], restless: [0; SIDE], is_listed: false })
    }
}

pub struct Tile {
    pub corner: IVec2,
    pub strata: Strata,
    /// Whether `strata` may differ from pristine ground.
    pub is_edited: bool,
    /// Whether the tile may be written: its neighbours exist, and `start` holds what a reset restores.
    pub is_open: bool,
    /// `None` stands for pristine ground.
    pub start: Option<Strata>,
    pub cover: Option<Cover>,
    /// The cells whose terrain the next iteration has to check.
    pub pending: Area,
    /// Whether soil may have moved in the last sweep. Setting it wrongly costs time alone, so snapshots leave it out.
    pub has_flowed: bool,
    /// The cells changed since the host last asked.
    pub changed: Area,
    /// The cells that may have stopped holding up a wall of bank soil.
    pub undercut: Area,
}

impl Tile {
    #[inline]
    pub fn area(&self) -> Area {
        Area::sized(self.corner, IVec2::splat(SIDE as i32))
    }
}

/// Where a cell is in its tile's planes.
#[inline(always)]
pub fn index(cell: IVec2) -> usize {
    (cell.y as usize % SIDE) * SIDE + cell.x as usize % SIDE
}
