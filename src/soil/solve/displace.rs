//! Finds room for soil that a body has entered. One flood from all of it finds the exits, and one pass back from those
//! gives every place its nearest, so the work follows the columns involved.

use std::{cmp::Reverse, collections::BinaryHeap, mem};

use glam::IVec2;

use super::{
    intrude::{Intrusion, Move, Moves},
    spread::heap_up,
};
use crate::{
    Result, memory,
    soil::{
        base::{NONE, direction::DIRECTIONS},
        store::{Parcel, Store, palette::Lump},
        terrain::{Place, Spot},
    },
};

/// What passing to the next cell costs across the way that the soil is pushed. Costs are rounded down to whole numbers.
const SIDEWAYS_COST: f64 = 8.5;
/// How much less it costs straight ahead, and more straight back, so that a blade pushes soil rather than parting it.
const FORWARD_GAIN: f64 = 3.0;
/// What passing under a lip costs: as much as 32 cells, so that it is the last resort.
const SQUEEZE_COST: u32 = 256;

/// A place that soil may pass through, between the heights `low` and `high`.
struct Node {
    place: Place,
    low: i32,
    high: i32,
    lump: Lump,
    /// The move that pushes the soil here, as in [`Intrusion`].
    cause: u32,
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
    /// Two for each layer: the node of its own surface, and that of the terrain if it is the lowest over that. A mark may
    /// be stale, so it counts only if the node agrees.
    marks: Vec<u32>,
    /// The node of each intrusion that has soil.
    starts: Vec<u32>,
}

/// The place in a neighbouring column that soil at `level` can be pushed to. It may pass where the moving body has just
/// arrived, since that was open, but never where the body or anything else already was.
#[inline]
fn passage(store: &Store, spot: Spot, level: i32, moves: &Moves, cause: Option<&Move>) -> Option<Place> {
    let holds = |bottom: i32, top: i32| (bottom..top).contains(&level);
    let is_other = |owner: u32| cause.is_none_or(|it| it.slot != owner);
    let is_wall = cause
        .is_some_and(|it| moves.spans_before(store, it, spot.cell).any(|(bottom, top)| holds(bottom, top)))
        || store.stack(spot).any(|(_, layer)| is_other(layer.owner) && holds(layer.bottom, layer.top))
        || level < store.planes(spot).bedrock(spot.index());
    (!is_wall).then(|| store.place_under(spot, level))
}

/// What it costs soil that a move pushes to pass to the next cell, in each direction.
fn costs(cause: Option<&Move>) -> [u32; 4] {
    let forward = cause.map_or(IVec2::ZERO, |it| if it.shift() == IVec2::ZERO { it.heading } else { it.shift() });
    let forward = forward.as_dvec2().normalize_or_zero();
    [0, 1, 2, 3].map(|way| (SIDEWAYS_COST - FORWARD_GAIN * forward.dot(DIRECTIONS[way].offset.as_dvec2())) as u32)
}

impl Search {
    /// Places the soil of `intrusions`. What has nowhere to go is held, for which room has been reserved.
    pub fn displace(&mut self, store: &mut Store, intrusions: &mut [Intrusion], moves: &Moves) -> Result<()> {
        self.nodes.clear();
        self.links.clear();
        self.queue.clear();
        self.order.clear();
        self.starts.clear();
        let result = self.flood(store, intrusions, moves);
        if result.is_ok() {
            for (intrusion, &start) in intrusions.iter_mut().filter(|it| it.lump.steps > 0).zip(&self.starts) {
                let node = &mut self.nodes[start as usize];
                node.lump = store.merge(node.lump, mem::take(&mut intrusion.lump));
            }
            self.drain(store, moves);
            self.fill_pockets(store);
        }
        let unplaced = intrusions.iter().map(|it| (it.place, it.low, it.lump));
        for (place, level, lump) in unplaced.chain(self.nodes.iter().map(|node| (node.place, node.low, node.lump))) {
            store.hold(Parcel { cell: place.spot.cell, level, lump });
        }
        result
    }

    /// The node of a place, made if there is none. Bare terrain is an exit, so it is never visited twice.
    #[inline]
    fn visit(&mut self, store: &Store, place: Place, [low, high]: [i32; 2], cause: u32) -> Result<u32> {
        let (layer, is_terrain) =
            if place.layer == NONE { (store.first_layer(place.spot), 1) } else { (place.layer, 0) };
        let id = self.nodes.len() as u32;
        if let Some(mark) =
            self.marks.as_chunks_mut::<2>().0.get_mut(layer as usize).map(|marks| &mut marks[is_terrain])
        {
            if self.nodes.get(*mark as usize).is_some_and(|node| node.place == place) {
                return Ok(*mark);
            }
            *mark = id;
        }
        let (lump, beside) = (Lump::default(), [NONE; 4]);
        let node = Node { place, low, high, lump, cause, beside, way_out: None, link: NONE, cost: u32::MAX };
        memory::push(&mut self.nodes, node).map(|()| id)
    }

    /// Spreads from the intrusions through every place that might fill up, as far as those that cannot.
    fn flood(&mut self, store: &mut Store, intrusions: &[Intrusion], moves: &Moves) -> Result<()> {
        if self.marks.len() < 2 * store.all_layers().len() {
            memory::refill(&mut self.marks, NONE, 4 * store.all_layers().len())?;
        }
        self.starts.try_reserve(intrusions.len())?;
        let mut total = 0;
        for intrusion in intrusions.iter().filter(|intrusion| intrusion.lump.steps > 0) {
            let start = self.visit(store, intrusion.place, [intrusion.low, intrusion.high], intrusion.cause)?;
            self.starts.push(start);
            total += intrusion.lump.steps;
        }
        let (mut id, mut priced) = (0, (NONE, costs(None)));
        while let Some(&Node { place, low, high, cause, .. }) = self.nodes.get(id as usize) {
            let own = moves.list.get(cause as usize);
            if priced.0 != cause {
                priced = (cause, costs(own));
            }
            // Ground that a body presses on can also squeeze under a lip, such as a wheel's grouser.
            let is_pressed = place.layer == NONE && own.is_some_and(|it| it.shift() == IVec2::ZERO);
            let under = is_pressed.then_some((low - moves.cell, SQUEEZE_COST));
            // Ties between exits go one way on white squares and the other on black, so that they cancel.
            let flip = ((place.spot.cell.x ^ place.spot.cell.y) & 1) as usize * 3;
            for way in (0..4).map(|way| way ^ flip) {
                let Some(spot) = store.beside(place.spot, DIRECTIONS[way].offset) else { continue };
                let mut levels = [(low, 0), (high - 1, 0)].into_iter().chain(under);
                let Some((to, level, cost)) =
                    levels.find_map(|(z, more)| Some((passage(store, spot, z, moves, own)?, z, priced.1[way] + more)))
                else {
                    continue;
                };
                store.open(spot.tile)?;
                let surface = store.surface(to);
                if i64::from(surface.room()) >= total || (to.layer == NONE && store.first_layer(spot) == NONE) {
                    let node = &mut self.nodes[id as usize];
                    if cost < node.cost {
                        (node.cost, node.way_out) = (cost, Some(Way::Exit(to, DIRECTIONS[way].offset)));
                    }
                    continue;
                }
                let next = self.visit(
                    store,
                    to,
                    [level.max(low.min(surface.ceiling)), surface.ceiling.max(level + 1)],
                    cause,
                )?;
                self.nodes[id as usize].beside[way] = next;
                let link = mem::replace(&mut self.nodes[next as usize].link, self.links.len() as u32);
                memory::push(&mut self.links, Link { from: id, cost, next: link })?;
            }
            id += 1;
        }
        self.queue.try_reserve(self.nodes.len() + self.links.len())?;
        self.order.try_reserve(self.nodes.len())?;
        store.reserve_held(self.nodes.len() + intrusions.len())
    }

    /// Sends the soil along the shortest ways out, filling what room there is as it goes.
    fn drain(&mut self, store: &mut Store, moves: &Moves) {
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
            let Node { place, way_out, lump, cause, .. } = &mut self.nodes[id as usize];
            if lump.steps == 0 {
                continue;
            }
            store.put(*place, lump, i32::MAX);
            match *way_out {
                Some(Way::Exit(exit, step)) => {
                    let ahead = moves
                        .list
                        .get(*cause as usize)
                        .filter(|it| it.shift().dot(step) > 0 && it.heading.dot(step) > 0);
                    heap_up(store, exit, ahead.map_or(step, |it| it.heading), lump);
                }
                Some(Way::Node(next)) => {
                    let (lump, next) = (mem::take(lump), &mut self.nodes[next as usize]);
                    next.lump = store.merge(next.lump, lump);
                }
                None => {}
            }
        }
    }

    /// Soil with no exit fills what room it can reach, in one pass over each sealed region.
    fn fill_pockets(&mut self, store: &mut Store) {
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
                    store.put(self.nodes[room as usize].place, &mut lump, i32::MAX);
                    rooms.next_if(|_| lump.steps > 0);
                }
                self.nodes[id as usize].lump = lump;
            }
        }
    }
}
