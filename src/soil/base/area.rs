//! Rectangles of cells.

use glam::IVec2;

/// A rectangle of samples on the grid. An empty one is all zeros.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    /// The first column.
    pub x: u32,
    /// The first row.
    pub y: u32,
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
}

impl Rect {
    /// The rectangle of `width` by `height` samples that starts at `x`, `y`.
    pub const fn new(x: u32, y: u32, width: u32, height: u32) -> Self {
        Self { x, y, width, height }
    }

    /// The number of samples in it.
    #[inline]
    pub fn samples(self) -> usize {
        self.width as usize * self.height as usize
    }
}

/// The cells from `min` up to but not including `max`, which may lie off the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Area {
    pub min: IVec2,
    pub max: IVec2,
}

impl Default for Area {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Area {
    /// Inside out, so that a union needs no branch.
    pub const EMPTY: Self = Self { min: IVec2::splat(1 << 30), max: IVec2::splat(-(1 << 30)) };

    #[inline]
    pub fn sized(min: IVec2, size: IVec2) -> Self {
        Self { min, max: min + size }
    }

    #[inline]
    pub fn cell(cell: IVec2) -> Self {
        Self::sized(cell, IVec2::ONE)
    }

    #[inline]
    pub fn pair(a: IVec2, b: IVec2) -> Self {
        Self { min: a.min(b), max: a.max(b) + 1 }
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.min.x >= self.max.x || self.min.y >= self.max.y
    }

    #[inline]
    pub fn size(self) -> IVec2 {
        if self.is_empty() { IVec2::ZERO } else { self.max - self.min }
    }

    #[inline]
    pub fn count(self) -> usize {
        self.size().x as usize * self.size().y as usize
    }

    #[inline]
    pub fn contains(self, cell: IVec2) -> bool {
        cell.cmpge(self.min).all() && cell.cmplt(self.max).all()
    }

    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        !self.clip(other).is_empty()
    }

    #[inline]
    pub fn encloses(self, other: Self) -> bool {
        (self.min.x <= other.min.x)
            & (self.min.y <= other.min.y)
            & (other.max.x <= self.max.x)
            & (other.max.y <= self.max.y)
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub fn clip(self, other: Self) -> Self {
        let shared = Self { min: self.min.max(other.min), max: self.max.min(other.max) };
        if shared.is_empty() { Self::EMPTY } else { shared }
    }

    #[inline]
    pub fn grown(self, margin: i32) -> Self {
        if self.is_empty() { Self::EMPTY } else { Self { min: self.min - margin, max: self.max + margin } }
    }

    /// Every cell, x fastest.
    #[inline]
    pub fn cells(self) -> Cells {
        Cells { next: if self.is_empty() { self.max } else { self.min }, area: self }
    }

    /// Where `cell` is in an array that holds this area.
    #[inline]
    pub fn index(self, cell: IVec2) -> usize {
        (cell.y - self.min.y) as usize * (self.max.x - self.min.x) as usize + (cell.x - self.min.x) as usize
    }

    /// The public form of an area on the grid.
    #[inline]
    pub fn rect(self) -> Rect {
        if self.is_empty() {
            return Rect::default();
        }
        Rect::new(self.min.x as u32, self.min.y as u32, self.size().x as u32, self.size().y as u32)
    }
}

/// The cells of an area. Two ranges in a `flat_map` make several times the code, and a slower `for` loop.
#[derive(Clone)]
pub(crate) struct Cells {
    next: IVec2,
    area: Area,
}

impl Iterator for Cells {
    type Item = IVec2;

    #[inline]
    fn next(&mut self) -> Option<IVec2> {
        let (cell, Area { min, max }) = (self.next, self.area);
        (cell.y < max.y).then(|| {
            self.next = if cell.x + 1 < max.x { cell + IVec2::X } else { IVec2::new(min.x, cell.y + 1) };
            cell
        })
    }
}
