//! Puts each link after one that it is joined to. The solver's cost is then linear in the links of a tree, in whatever
//! order the host lists them.

use super::machines::{Coordinate, Machines};
use crate::{Result, memory};

#[derive(Default)]
pub struct LinkOrder {
    /// The links' indices.
    pub order: Vec<u32>,
    /// For each link, the first one of its machine.
    pub roots: Vec<u32>,
    /// Both ways round, and sorted.
    pairs: Vec<[u32; 2]>,
}

impl LinkOrder {
    pub fn find(&mut self, machines: &Machines) -> Result<()> {
        const UNSEEN: u32 = u32::MAX;
        let Self { order, roots, pairs } = self;
        // A link on a set path passes no force on.
        let is_free = |&link: &u32| machines.links[link as usize].is_free();
        pairs.clear();
        let mut join = |links: &mut dyn Iterator<Item = u32>| -> Result<()> {
            let mut links = links.filter(is_free);
            let Some(mut last) = links.next() else { return Ok(()) };
            for link in links {
                pairs.try_reserve(2)?;
                pairs.extend([[last, link], [link, last]].iter().filter(|_| link != last));
                last = link;
            }
            Ok(())
        };
        machines.joints.iter().try_for_each(|joint| join(&mut joint.links.into_iter().flatten()))?;
        for constraint in machines.constraints.iter().filter(|_| !machines.links.is_empty()) {
            let links = constraint.terms.iter().flat_map(|term| match term.0 {
                Coordinate::Link { link, .. } => [Some(link), None],
                Coordinate::Joint { joint, .. } => machines.joints[joint as usize].links,
                Coordinate::Freedom { .. } => [None; 2],
            });
            join(&mut links.flatten())?;
        }
        pairs.sort_unstable();
        pairs.dedup();

        memory::refill(roots, UNSEEN, machines.links.len())?;
        order.clear();
        order.try_reserve(machines.links.len())?;
        for root in 0..machines.links.len() as u32 {
            let mut next = order.len();
            if roots[root as usize] == UNSEEN {
                roots[root as usize] = root;
                order.push(root);
            }
            while let Some(&link) = order.get(next) {
                let from = pairs.partition_point(|pair| pair[0] < link);
                for &[_, other] in pairs[from..].iter().take_while(|pair| pair[0] == link) {
                    if roots[other as usize] == UNSEEN {
                        roots[other as usize] = root;
                        order.push(other);
                    }
                }
                next += 1;
            }
        }
        Ok(())
    }
}
