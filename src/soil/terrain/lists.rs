//! The lists through which the terrain finds the few tiles that need something done.

use crate::{Result, memory};

/// Lists of tiles, each named after what its tiles have. Each has room for every tile, so adding to one cannot fail.
#[derive(Default)]
pub struct Lists {
    pub pending: Vec<u32>,
    pub active: Vec<u32>,
    pub changed: Vec<u32>,
    pub undercut: Vec<u32>,
    pub swept: Vec<u32>,
    pub open: Vec<u32>,
    pub layered: Vec<u32>,
}

impl Lists {
    pub fn reserve(&mut self, tiles: usize) -> Result<()> {
        let Self { pending, active, changed, undercut, swept, open, layered } = self;
        let lists = [pending, active, changed, undercut, swept, open, layered];
        lists.into_iter().try_for_each(|list| Ok(list.try_reserve(tiles - list.len())?))
    }

    pub fn try_clone(&self, tiles: usize) -> Result<Self> {
        let copy = |list: &[u32]| -> Result<Vec<u32>> {
            let mut copy = memory::with_capacity(tiles)?;
            copy.extend(list);
            Ok(copy)
        };
        Ok(Self {
            pending: copy(&self.pending)?,
            active: copy(&self.active)?,
            changed: copy(&self.changed)?,
            undercut: copy(&self.undercut)?,
            swept: copy(&self.swept)?,
            open: copy(&self.open)?,
            layered: copy(&self.layered)?,
        })
    }
}
