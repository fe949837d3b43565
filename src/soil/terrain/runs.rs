//! The *runs* of a column: stretches of one material, one over another. Bank and loose soil are runs alike, and the
//! column's floor tells them apart.
//!
//! A tile labels each column with its top run's material, and lists only the runs under that. So soil that joins or
//! leaves the top run changes nothing but a height.

use super::tile::{CELLS, NO_DATA, Plane};
use crate::{
    Error, Result, memory,
    soil::base::parts::{FEW_PARTS, Part, fold},
};

/// The bottom of a column's lowest run.
pub const BOTTOMLESS: i32 = NO_DATA - 1;
/// The most runs that writing a stratum may leave in a column.
pub const MAX_STRATA: usize = 32;
/// Room for all the strata, a loose run of each material, and those that are laid between two folds.
pub const MOST_RUNS: usize = 96;

/// One of a list of runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Node {
    pub top: i32,
    /// The index of the next run down. Index 0 ends every list.
    pub below: u16,
    pub material: u8,
    /// The runs from it down, with [`SHARED`].
    depth: u8,
}

/// Marks a node that several columns may list, and that is never changed or freed.
const SHARED: u8 = 0x80;

impl Node {
    pub const END: Self = Self { top: BOTTOMLESS, below: 0, material: 0, depth: SHARED };

    #[inline]
    fn depth(&self) -> usize {
        usize::from(self.depth & !SHARED)
    }
}

#[derive(Clone, Copy)]
pub struct Run {
    pub top: i32,
    pub bottom: i32,
    pub material: u8,
}

impl Run {
    /// Its steps between two levels.
    #[inline]
    pub fn within(&self, low: i32, high: i32) -> i32 {
        (self.top.min(high) - self.bottom.max(low)).max(0)
    }
}

/// The runs of a column from the top down.
#[derive(Clone)]
pub struct Runs<'a> {
    nodes: &'a [Node],
    next: Node,
}

impl<'a> Runs<'a> {
    #[inline]
    pub fn new(top: i32, material: u8, buried: Option<(&'a Buried, usize)>) -> Self {
        let (nodes, below) = buried.map_or((&[Node::END][..], 0), |(it, index)| (&it.nodes, it.first[index]));
        Self { nodes, next: Node { top, below, material, depth: 0 } }
    }
}

impl Iterator for Runs<'_> {
    type Item = Run;

    #[inline]
    fn next(&mut self) -> Option<Run> {
        let Node { top, below, material, .. } = self.next;
        self.next = self.nodes[usize::from(below)];
        (top != BOTTOMLESS).then_some(Run { top, bottom: self.next.top, material })
    }
}

/// A copy of a column's runs, for the changes that reach under its top.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Column {
    /// The end, and then the runs from the bottom up.
    nodes: [Node; MOST_RUNS + 1],
    count: usize,
}

impl Column {
    pub const EMPTY: Self = Self { nodes: [Node::END; MOST_RUNS + 1], count: 0 };

    pub fn plain(top: i32, material: u8) -> Self {
        let mut column = Self::EMPTY;
        column.push(top, material);
        column
    }

    pub fn of(runs: Runs) -> Self {
        let mut column = Self { count: 1 + runs.nodes[usize::from(runs.next.below)].depth(), ..Self::EMPTY };
        for (depth, Run { top, material, .. }) in (1..=column.count).rev().zip(runs) {
            column.nodes[depth] = Node { top, below: depth as u16 - 1, material, depth: depth as u8 };
        }
        column
    }

    pub fn runs(&self) -> Runs<'_> {
        Runs { nodes: &self.nodes, next: self.top() }
    }

    /// From the bottom up.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes[1..=self.count]
    }

    pub fn top(&self) -> Node {
        self.nodes[self.count]
    }

    /// Fills it with `material` up to `top`, if it is lower.
    pub fn push(&mut self, top: i32, material: u8) {
        if top > self.top().top {
            self.count += usize::from(self.count == 0 || self.top().material != material);
            self.nodes[self.count] = Node { top, below: self.count as u16 - 1, material, depth: self.count as u8 };
        }
    }

    /// With all that is under `level` made of `material`.
    pub fn painted(&self, material: u8, level: i32) -> Self {
        let mut painted = Self::plain(level.min(self.top().top), material);
        self.nodes().iter().for_each(|node| painted.push(node.top, node.material));
        painted
    }

    /// With the soil between two levels taken out, and what was over it let down.
    pub fn without(&self, low: i32, high: i32) -> Self {
        let mut rest = Self::EMPTY;
        self.nodes().iter().for_each(|it| rest.push(it.top.min(low) + (it.top - high).max(0), it.material));
        rest
    }

    /// With fewer runs, and as much of each material on each side of `floor`.
    fn folded(&self, floor: i32) -> Self {
        let (mut folded, mut level) = (Self::EMPTY, BOTTOMLESS);
        for (end, most) in [(floor, MAX_STRATA), (i32::MAX, FEW_PARTS)] {
            let (mut parts, mut count, mut bottom) = ([Part::default(); MOST_RUNS], 0, level);
            for node in self.nodes() {
                let top = node.top.min(end);
                if top > bottom {
                    parts[count] = Part { steps: (top - bottom).into(), material: node.material };
                    (count, bottom) = (count + 1, top);
                }
            }
            let count = fold(&mut parts[..count], most);
            for part in &parts[..count] {
                level += part.steps as i32;
                folded.push(level, part.material);
            }
        }
        folded
    }
}

/// The runs under the top one, in each column of a tile.
pub struct Buried {
    pub first: Plane<u16>,
    pub nodes: Vec<Node>,
    /// The first unused node, or 0, and the number of those.
    free: u16,
    free_count: usize,
    /// The most runs that any list has had.
    deepest: u8,
}

impl Buried {
    pub fn is_clone_of(&self, other: &Self) -> bool {
        self.first.is_clone_of(&other.first)
            && (self.free, self.free_count, self.deepest) == (other.free, other.free_count, other.deepest)
            && self.nodes == other.nodes
    }

    pub fn new() -> Result<Self> {
        Ok(Self { first: Plane::filled(0)?, nodes: memory::copy(&[Node::END])?, free: 0, free_count: 0, deepest: 0 })
    }

    /// All but the top run of `column`, in every cell.
    pub fn uniform(column: &Column) -> Result<Self> {
        let nodes = column.nodes[..column.count].iter().map(|&it| Node { depth: it.depth | SHARED, ..it });
        let (first, deepest) = (Plane::filled(column.top().below)?, column.count as u8);
        Ok(Self { first, nodes: memory::collect(nodes)?, free: 0, free_count: 0, deepest })
    }

    /// The labels and the buried runs of a tile with those columns. Neighbours share the runs that they agree on.
    pub fn build(mut column: impl FnMut(usize) -> Result<Column>) -> Result<(Plane<u8>, Option<Self>)> {
        let (mut labels, mut buried, mut last) = (Plane::filled(0)?, Self::new()?, [0_u16; MOST_RUNS]);
        for index in 0..CELLS {
            let column = column(index)?;
            labels[index] = column.top().material;
            buried.reserve(column.count)?;
            for (node, last) in column.nodes()[..column.count - 1].iter().zip(&mut last) {
                let known = &mut buried.nodes[usize::from(*last)];
                if (known.top, known.material, known.below) == (node.top, node.material, buried.first[index]) {
                    (known.depth, buried.first[index]) = (known.depth | SHARED, *last);
                } else {
                    buried.push(index, node.top, node.material);
                    *last = buried.first[index];
                }
            }
        }
        Ok((labels, (buried.nodes.len() > 1).then_some(buried)))
    }

    pub fn try_clone(&self) -> Result<Self> {
        Ok(Self { first: self.first.try_clone()?, nodes: memory::copy(&self.nodes)?, ..*self })
    }

    /// The run under a column's top one.
    #[inline(always)]
    pub fn under(&self, index: usize) -> &Node {
        &self.nodes[usize::from(self.first[index])]
    }

    /// Makes room for so many pushes.
    #[inline]
    pub fn reserve(&mut self, pushes: usize) -> Result<()> {
        let more = pushes.saturating_sub(self.free_count);
        if self.nodes.len() + more > usize::from(u16::MAX) {
            return Err(Error::OutOfMemory);
        }
        Ok(self.nodes.try_reserve(more)?)
    }

    /// Buries a column's top run.
    #[inline]
    pub fn push(&mut self, index: usize, top: i32, material: u8) {
        let node = Node { top, below: self.first[index], material, depth: self.under(index).depth() as u8 + 1 };
        self.deepest = self.deepest.max(node.depth);
        if self.free == 0 {
            self.first[index] = self.nodes.len() as u16;
            self.nodes.push(node);
        } else {
            self.first[index] = self.free;
            self.free = std::mem::replace(&mut self.nodes[usize::from(self.free)], node).below;
            self.free_count -= 1;
        }
    }

    /// Takes the uppermost buried run off a column's list, and gives its material.
    #[inline]
    pub fn pop(&mut self, index: usize) -> u8 {
        let (id, node) = (self.first[index], *self.under(index));
        self.first[index] = node.below;
        if node.depth & SHARED == 0 {
            self.nodes[usize::from(id)].below = std::mem::replace(&mut self.free, id);
            self.free_count += 1;
        }
        node.material
    }

    /// Gives a column all but the top run of `column`. Room that has been reserved stays so, and a failure changes nothing.
    pub fn replace(&mut self, index: usize, column: &Column) -> Result<()> {
        let old = Column::of(Runs::new(i32::MAX, 0, Some((self, index))));
        let (old, new) = (&old.nodes()[..old.count - 1], &column.nodes()[..column.count - 1]);
        let kept = old.iter().zip(new).take_while(|(old, new)| old == new).count();
        let (mut id, mut freed) = (self.first[index], 0);
        for _ in kept..old.len() {
            let node = &self.nodes[usize::from(id)];
            (id, freed) = (node.below, freed + usize::from(node.depth & SHARED == 0));
        }
        if let Some(more @ 1..) = (new.len() - kept).checked_sub(freed) {
            self.reserve(self.free_count + (self.nodes.capacity() - self.nodes.len()).min(CELLS * FEW_PARTS) + more)?;
        }
        (kept..old.len()).for_each(|_| _ = self.pop(index));
        new[kept..].iter().for_each(|node| self.push(index, node.top, node.material));
        Ok(())
    }

    /// Folds the runs of a column each time that so many `pushes` have taken it past a few more, and gives the material
    /// that is then on top.
    #[inline]
    pub fn tidy(&mut self, index: usize, pushes: usize, [height, floor]: [i32; 2], material: u8) -> u8 {
        let depth = self.under(index).depth();
        if depth < 2 * FEW_PARTS || depth % FEW_PARTS >= pushes {
            return material;
        }
        let folded = Column::of(Runs::new(height, material, Some((self, index)))).folded(floor);
        self.replace(index, &folded).map_or(material, |()| folded.top().material)
    }

    /// Whether any column may lack [room](Self::has_room).
    #[inline]
    pub fn may_be_full(&self) -> bool {
        usize::from(self.deepest) + FEW_PARTS >= MOST_RUNS
    }

    /// Whether a column can take a few more runs. Only one that has had no memory to be folded cannot.
    #[inline]
    pub fn has_room(&self, index: usize) -> bool {
        self.under(index).depth() + FEW_PARTS < MOST_RUNS
    }
}
