//! Splits a system into *islands*: the sets of bodies that affect each other, with their freedoms and constraints.

use super::system::{Mount, System};
use crate::{Result, memory, soil::base::sets};

/// The name of an island, and the index of one of its items in the system.
pub type Item = (u32, u32);

/// Each list is in the system's order.
#[derive(Clone, Copy)]
pub struct Island<'a> {
    pub freedoms: &'a [Item],
    pub rows: &'a [Item],
    pub mounts: &'a [Item],
}

#[derive(Default)]
pub struct Islands {
    /// For each freedom, a lower one in its island, or itself.
    leaders: Vec<u32>,
    /// The freedoms, rows and mounts, each sorted by island.
    items: [Vec<Item>; 3],
}

impl Islands {
    fn join<T>(&mut self, entries: &[(u32, T)]) {
        entries.windows(2).for_each(|pair| sets::join(&mut self.leaders, pair[0].0, pair[1].0));
    }

    pub fn split(&mut self, system: &System) -> Result<()> {
        let count = system.freedoms.len() as u32;
        self.leaders.clear();
        self.leaders.try_reserve(count as usize)?;
        self.leaders.extend(0..count);
        system.inertia_rows.iter().for_each(|row| self.join(&system.inertia[row.clone()]));
        system.rows.iter().for_each(|row| self.join(&system.terms[row.terms.clone()]));
        system.mounts.iter().for_each(|mount| self.join(&system.columns[mount.columns.clone()]));
        let first_of = |mount: &Mount| {
            [system.columns[mount.columns.clone()].first(), system.ground_columns(mount).first()].map(|it| it.copied())
        };
        for mount in &system.mounts {
            if let [Some(own), Some(ground)] = first_of(mount) {
                self.join(&[own, ground]);
            }
        }

        let first_freedoms: [&mut dyn Iterator<Item = Option<u32>>; 3] = [
            &mut (0..count).map(Some),
            &mut system.rows.iter().map(|row| system.terms[row.terms.clone()].first().map(|it| it.0)),
            &mut system.mounts.iter().map(|mount| first_of(mount).into_iter().flatten().next().map(|it| it.0)),
        ];
        for (kind, firsts) in first_freedoms.into_iter().enumerate() {
            self.items[kind].clear();
            for (index, first) in (0..).zip(firsts) {
                // What no freedom moves is an island by itself.
                let island =
                    first.map_or(count + 2 * index + kind as u32 % 2, |freedom| sets::root(&mut self.leaders, freedom));
                memory::push(&mut self.items[kind], (island, index))?;
            }
            self.items[kind].sort_unstable();
        }
        Ok(())
    }

    /// Those that have a body.
    pub fn iter(&self) -> impl Iterator<Item = Island<'_>> {
        self.items[2].chunk_by(|a, b| a.0 == b.0).map(|mounts| {
            let [freedoms, rows] = [0, 1].map(|kind| {
                let rest = &self.items[kind][self.items[kind].partition_point(|it| it.0 < mounts[0].0)..];
                &rest[..rest.partition_point(|it| it.0 == mounts[0].0)]
            });
            Island { freedoms, rows, mounts }
        })
    }
}
