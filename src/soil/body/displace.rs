//! Finds room for soil that a body has entered. One flood from all of it finds the exits, and one pass back from those
//! gives every place its nearest, so the work follows the columns involved.

use std::{cmp::Reverse, collections::BinaryHeap};

use glam::IVec2;

use super::{
    intrude::{Intrusion, Push},
    spread::heap_up,
};
use crate::{
    Result, memory,
    soil::{
        ground::{Ground, Parcel, Place, Spot, tile::NONE},
        palette::{DIRECTIONS, Lump},
    },
};

/// What passing under a lip costs, where a move sideways costs 8.
const SQUEEZE_COST: u32 = 256;

/// A place that soil may pass through, between the heights `low` and `high`.
struct Node {
    place: Place,
    low: i32,
    high: i32,
    lump: Lump,
    /// The node that soil can go to in each direction.
    beside: [u32; 4],
    /// The first step to the nearest exit.
    way_out: Option<Way>,
    /// The latest link that leads here.
    link: u32,
    cost: u32,
}

#[derive(Clone, Copy)]
enum Way {
    /// A place with room, and the direction in which soil enters it.
    Exit(Place, IVec2),
    Node(u32),
}

struct Link {
    from: u32,
    cost: u32,
    next: u32,
}

/// Memory that the search reuses.
#[derive(Default)]
pub struct Search {
    nodes: Vec<Node>,
    links: Vec<Link>,
    queue: BinaryHeap<Reverse<(u32, u32)>>,
    order: Vec<u32>,
}

/// The place in a neighbouring column that soil at `level` can be pushed to. It may pass where the moving body has just
/// arrived, since that was open, but never where the body or anything else already was.
#[inline]
fn passage(ground: &Ground, spot: Spot, level: i32, push: &Push) -> Option<Place> {
    let holds = |bottom: i32, top: i32| (bottom..top).contains(&level);
    let is_wall = push.spans_before(spot.cell).any(|(bottom, top)| holds(bottom, top))
        || ground
            .stack(spot)
            .any(|(_, layer)| (push.slot == NONE || layer.owner != push.slot) && holds(layer.bottom, layer.top))
        || level < ground.strata(spot).bedrock(spot.index());
    (!is_wall).then(|| ground.place_under(spot, level))
}

impl Search {
    /// Places the soil of `intrusions`. What has nowhere to go is held, for which `ground.held` must have room.
    pub fn displace(&mut self, ground: &mut Ground, intrusions: &mut [Intrusion], push: &Push) -> Result<()> {
        self.nodes.clear();
        self.links.clear();
        self.queue.clear();
        self.order.clear();
        let result = self.flood(ground, intrusions, push);
        if result.is_ok() {
            for intrusion in intrusions.iter_mut().filter(|intrusion| intrusion.lump.steps > 0) {
                let node = self.node_of(ground, intrusion.place) as usize;
                self.nodes[node].lump =
                    ground.palette.merge(self.nodes[node].lump, std::mem::take(&mut intrusion.lump));
            }
            self.drain(ground, push);
            self.fill_pockets(ground);
        }
        let unplaced = intrusions.iter().map(|it| (it.place, it.low, it.lump));
        let unplaced = unplaced.chain(self.nodes.iter().map(|node| (node.place, node.low, node.lump)));
        for (place, level, lump) in unplaced.filter(|(.., lump)| lump.steps > 0) {
            ground.held.push(Parcel { cell: place.spot.cell, level, lump });
        }
        result
    }

    /// A place's node, or `NONE`. The mark that a place keeps may be stale, so it counts only if the node agrees.
    fn node_of(&self, ground: &Ground, place: Place) -> u32 {
        let mark = match ground.layers.get(place.layer as usize) {
            Some(layer) => layer.node,
            None => ground.tile(place.spot).cover.as_ref().map_or(NONE, |cover| cover.node[place.spot.index()]),
        };
        if self.nodes.get(mark as usize).is_some_and(|node| node.place == place) { mark } else { NONE }
    }

    fn visit(&mut self, ground: &mut Ground, place: Place, low: i32, high: i32) -> Result<u32> {
        let known = self.node_of(ground, place);
        if known != NONE {
            return Ok(known);
        }
        let (id, lump, beside) = (self.nodes.len() as u32, Lump::default(), [NONE; 4]);
        memory::push(
            &mut self.nodes,
            Node { place, low, high, lump, beside, way_out: None, link: NONE, cost: u32::MAX },
        )?;
        if let Some(layer) = ground.layers.get_mut(place.layer as usize) {
            layer.node = id;
        } else if let Some(cover) = &mut ground.tiles[place.spot.tile as usize].cover {
            cover.node[place.spot.index()] = id;
        }
        Ok(id)
    }

    /// Spreads from the intrusions through every place that might fill up, as far as those that cannot.
    fn flood(&mut self, ground: &mut Ground, intrusions: &[Intrusion], push: &Push) -> Result<()> {
        let mut total = 0;
        for intrusion in intrusions.iter().filter(|intrusion| intrusion.lump.steps > 0) {
            self.visit(ground, intrusion.place, intrusion.low, intrusion.high)?;
            total += intrusion.lump.steps;
        }
        let forward = if push.shift == IVec2::ZERO { push.heading } else { push.shift }.as_dvec2().normalize_or_zero();
        let costs = [0, 1, 2, 3].map(|way| (8.5 - 3.0 * forward.dot(DIRECTIONS[way].offset.as_dvec2())) as u32);
        let mut id = 0;
        while let Some(&Node { place, low, high, .. }) = self.nodes.get(id as usize) {
            // Ties between exits go one way on white squares and the other on black, so that they cancel.
            let flip = ((place.spot.cell.x ^ place.spot.cell.y) & 1) as usize * 3;
            for way in (0..4).map(|way| way ^ flip) {
                let Some(spot) = ground.beside(place.spot, DIRECTIONS[way].offset) else { continue };
                // Ground that a body presses on can also squeeze under a lip, such as a wheel's grouser, as a last resort.
                let under =
                    (push.shift == IVec2::ZERO && place.layer == NONE).then_some((low - push.cell, SQUEEZE_COST));
                let mut levels = [(low, 0), (high - 1, 0)].into_iter().chain(under);
                let Some((to, level, cost)) =
                    levels.find_map(|(z, more)| Some((passage(ground, spot, z, push)?, z, costs[way] + more)))
                else {
                    continue;
                };
                ground.open(spot.tile)?;
                let surface = ground.surface(to);
                if i64::from(surface.room()) >= total || (to.layer == NONE && ground.first_layer(spot) == NONE) {
                    let node = &mut self.nodes[id as usize];
                    if cost < node.cost {
                        (node.cost, node.way_out) = (cost, Some(Way::Exit(to, DIRECTIONS[way].offset)));
                    }
                    continue;
                }
                let next =
                    self.visit(ground, to, level.max(low.min(surface.ceiling)), surface.ceiling.max(level + 1))?;
                self.nodes[id as usize].beside[way] = next;
                let link = std::mem::replace(&mut self.nodes[next as usize].link, self.links.len() as u32);
                memory::push(&mut self.links, Link { from: id, cost, next: link })?;
            }
            id += 1;
        }
        self.queue.try_reserve(self.nodes.len() + self.links.len())?;
        self.order.try_reserve(self.nodes.len())?;
        Ok(ground.held.try_reserve(self.nodes.len() + intrusions.len())?)
    }

    /// Sends the soil along the shortest ways out, filling what room there is as it goes.
    fn drain(&mut self, ground: &mut Ground, push: &Push) {
        let near_exits = (0..).zip(&self.nodes).filter(|(_, node)| node.way_out.is_some());
        self.queue.extend(near_exits.map(|(id, node)| Reverse((node.cost, id))));
        while let Some(Reverse((cost, id))) = self.queue.pop() {
            if cost > self.nodes[id as usize].cost {
                continue;
            }
            self.order.push(id);
            let mut link = self.nodes[id as usize].link;
            while let Some(&Link { from, cost: more, next }) = self.links.get(link as usize) {
                let node = &mut self.nodes[from as usize];
                if cost + more < node.cost {
                    (node.cost, node.way_out) = (cost + more, Some(Way::Node(id)));
                    self.queue.push(Reverse((node.cost, from)));
                }
                link = next;
            }
        }
        while let Some(id) = self.order.pop() {
            let Node { place, way_out, lump, .. } = &mut self.nodes[id as usize];
            if lump.steps == 0 {
                continue;
            }
            ground.put(*place, lump, i32::MAX);
            match *way_out {
                Some(Way::Exit(exit, step)) => {
                    let is_ahead = push.shift.dot(step) > 0 && push.heading.dot(step) > 0;
                    heap_up(ground, exit, if is_ahead { push.heading } else { step }, lump);
                }
                Some(Way::Node(next)) => {
                    let (lump, next) = (std::mem::take(lump), &mut self.nodes[next as usize]);
                    next.lump = ground.palette.merge(next.lump, lump);
                }
                None => {}
            }
        }
    }

    /// Soil with no exit fills what room it can reach, in one pass over each sealed region.
    fn fill_pockets(&mut self, ground: &mut Ground) {
        for first in 0..self.nodes.len() {
            if self.nodes[first].lump.steps == 0 || self.nodes[first].way_out.is_some() {
                continue;
            }
            // Gathers the region in the order of distance, and then spends the soil of each of its places on it.
            self.order.clear();
            self.order.push(first as u32);
            self.nodes[first].way_out = Some(Way::Node(NONE));
            let mut next = 0;
            while let Some(&id) = self.order.get(next) {
                for beside in self.nodes[id as usize].beside {
                    if let Some(node) = self.nodes.get_mut(beside as usize).filter(|node| node.way_out.is_none()) {
                        node.way_out = Some(Way::Node(NONE));
                        self.order.push(beside);
                    }
                }
                next += 1;
            }
            let mut rooms = self.order.iter().peekable();
            for &id in &self.order {
                let mut lump = self.nodes[id as usize].lump;
                while let Some(&&room) = rooms.peek().filter(|_| lump.steps > 0) {
                    ground.put(self.nodes[room as usize].place, &mut lump, i32::MAX);
                    rooms.next_if(|_| lump.steps > 0);
                }
                self.nodes[id as usize].lump = lump;
            }
        }
    }
}
