//! A square of the field, and the arrays that hold one value for each of its cells.

use std::{
    ops::{Deref, DerefMut},
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use glam::IVec2;

use super::planes::Planes;
use crate::{
    Result, memory,
    soil::base::{
        NONE,
        area::Area,
        bilinear::Bilinear,
        rule::{HIGHEST, LOWEST},
    },
};

/// The cells along a side of a tile: a row is one word of bits, and a plane of heights one page of memory.
pub const SIDE: usize = 32;
pub const CELLS: usize = SIDE * SIDE;
/// The height of a cell with no data, and of the cells of a tile that lie past the grid's edge.
pub const NO_DATA: i32 = 2 * LOWEST;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Aligned<T>([T; CELLS]);

/// One value for each cell of a tile, x fastest.
pub struct Plane<T: Copy = i32> {
    values: Box<[Aligned<T>; 1]>,
    /// A plane and its clones share a number that no other has, until they are written. It is 0 from then on.
    edition: AtomicU64,
}

static EDITIONS: AtomicU64 = AtomicU64::new(1);

impl<T: Copy> Plane<T> {
    pub fn filled(value: T) -> Result<Self> {
        Self::holding(&Aligned([value; CELLS]), 0)
    }

    fn holding(values: &Aligned<T>, edition: u64) -> Result<Self> {
        let one = memory::copy(std::slice::from_ref(values))?.into_boxed_slice();
        Ok(Self { values: one.try_into().unwrap_or_else(|_| unreachable!("it has one item")), edition: edition.into() })
    }

    pub fn try_clone(&self) -> Result<Self> {
        if self.edition.load(Relaxed) == 0 {
            self.edition.store(EDITIONS.fetch_add(1, Relaxed), Relaxed);
        }
        Self::holding(&self.values[0], self.edition.load(Relaxed))
    }

    /// Whether the two are known to be equal, without reading them.
    pub fn is_clone_of(&self, other: &Self) -> bool {
        let edition = self.edition.load(Relaxed);
        edition != 0 && edition == other.edition.load(Relaxed)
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
        &self.values[0].0
    }
}

impl<T: Copy> DerefMut for Plane<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T; CELLS] {
        *self.edition.get_mut() = 0;
        &mut self.values[0].0
    }
}

/// Whether both are missing, or both are there and pass `test`.
pub(super) fn both<T>(one: &Option<T>, other: &Option<T>, test: impl FnOnce(&T, &T) -> bool) -> bool {
    one.as_ref().zip(other.as_ref()).map_or(one.is_none() && other.is_none(), |(one, other)| test(one, other))
}

/// The layers over a tile.
pub struct Canopy {
    /// The lowest layer's underside.
    pub ceiling: Plane,
    /// The lowest layer.
    pub first: Plane<u32>,
    /// A bit for each column with a layer.
    pub(super) layered: [u32; SIDE],
    /// A bit for each layered column that the next iteration has to check.
    pub(super) active: [u32; SIDE],
    /// A bit for each column with cover, and the cells that have changed since those were found.
    pub(super) covered: [u32; SIDE],
    pub(super) stale: Area,
    /// Whether the tile is in the list of those with active columns.
    pub(super) is_listed: bool,
}

impl Canopy {
    pub(super) fn new() -> Result<Self> {
        let (ceiling, first) = (Plane::filled(HIGHEST)?, Plane::filled(NONE)?);
        let [layered, active, covered] = [[0; SIDE]; 3];
        Ok(Self { ceiling, first, layered, active, covered, stale: Area::EMPTY, is_listed: false })
    }

    /// As new, for one that has no layers.
    pub(super) fn emptied(self) -> Self {
        debug_assert!(self.ceiling.iter().all(|&it| it == HIGHEST) && self.first.iter().all(|&it| it == NONE));
        Self { active: [0; SIDE], covered: [0; SIDE], stale: Area::EMPTY, ..self }
    }

    pub(super) fn has_layers(&self) -> bool {
        self.layered != [0; SIDE]
    }

    fn try_clone(&self) -> Result<Self> {
        Ok(Self { ceiling: self.ceiling.try_clone()?, first: self.first.try_clone()?, ..*self })
    }
}

pub struct Tile {
    pub corner: IVec2,
    pub planes: Planes,
    pub canopy: Option<Canopy>,
    /// Whether `planes` may differ from the background.
    pub(super) is_edited: bool,
    /// Whether the tile may be written: its neighbours exist, and `start` holds what a reset restores.
    pub(super) is_open: bool,
    /// `None` stands for the background.
    pub(super) start: Option<Planes>,
    /// The cells whose terrain the next iteration has to check.
    pub(super) pending: Area,
    /// Whether soil moved in the last sweep, if there has been one since the start.
    pub(super) has_flowed: Option<bool>,
    /// The cells changed since the host last asked.
    pub(super) changed: Area,
    /// The cells that may have stopped holding up a wall of bank soil.
    pub(super) undercut: Area,
    /// Its mass at the last audit, unless it has been written since. Only debug builds keep it.
    pub(super) audited_mass: Option<i64>,
}

impl Tile {
    pub(super) fn new(corner: IVec2, planes: Planes) -> Self {
        let ([pending, changed, undercut], [is_edited, is_open]) = ([Area::EMPTY; 3], [false; 2]);
        let (canopy, start, has_flowed, audited_mass) = (None, None, None, None);
        Self { corner, planes, canopy, is_edited, is_open, start, pending, has_flowed, changed, undercut, audited_mass }
    }

    pub(super) fn try_clone(&self) -> Result<Self> {
        Ok(Self {
            planes: self.planes.try_clone()?,
            canopy: self.canopy.as_ref().map(Canopy::try_clone).transpose()?,
            start: self.start.as_ref().map(Planes::try_clone).transpose()?,
            ..*self
        })
    }

    /// Whether all their planes are known to be equal.
    pub(super) fn has_planes_of(&self, other: &Self) -> bool {
        let is_alike = |a: &Canopy, b: &Canopy| a.ceiling.is_clone_of(&b.ceiling) && a.first.is_clone_of(&b.first);
        self.corner == other.corner
            && self.planes.is_clone_of(&other.planes)
            && both(&self.start, &other.start, Planes::is_clone_of)
            && both(&self.canopy, &other.canopy, is_alike)
    }

    /// A clone of `other`, if it [`has_planes_of`](Self::has_planes_of) that.
    pub(super) fn into_clone_of(self, other: &Self) -> Self {
        let canopy = self.canopy.zip(other.canopy.as_ref());
        let canopy = canopy.map(|(Canopy { ceiling, first, .. }, other)| Canopy { ceiling, first, ..*other });
        Self { planes: self.planes, start: self.start, canopy, ..*other }
    }

    /// Whether it may differ from the start.
    pub fn is_open(&self) -> bool {
        self.is_open
    }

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

/// The surface between the heights of a square's four samples, unless one has no data.
#[inline(always)]
pub fn surface_between([a, b, c, d]: [i32; 4]) -> Option<Bilinear> {
    (a.min(b).min(c.min(d)) != NO_DATA).then(|| Bilinear([a.into(), b.into(), c.into(), d.into()]))
}
