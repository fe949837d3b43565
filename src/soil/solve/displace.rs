//! Finds room for soil that a body has entered. One flood from all of it finds the exits, and one pass back from those
//! gives every place its nearest, so the work follows the columns involved.

use std::mem;

use glam::IVec2;

use super::{
    buckets::{self, Buckets},
    intrude::{Intrusion, Move, Moves},
    spread::heap_up,
};
use crate::{
    Result, memory,
    soil::{
        base::{NONE, direction::DIRECTIONS, rule::HIGHEST},
        store::{Clod, Store, palette::Lump},
        terrain::{Place, Spot},
    },
};

/// What passing to the next cell costs across the way that the soil is pushed. Costs are rounded down to whole numbers.
const SIDEWAYS_COST: f64 = 8.5;
/// How much less it costs straight ahead, and more straight back, so that a blade pushes soil rather than parting it.
const FORWARD_GAIN: f64 = 3.0;
/// What passing under a lip costs: as much as 32 cells, so that it is the last resort.
const SQUEEZE_COST: u32 = 256;
/// Squeezed soil rises this many stable steps over the body's top, as a heap that is pushed in the open does.
const CREST: i32 = 2;
const _: () = assert!(SQUEEZE_COST as f64 + SIDEWAYS_COST + FORWARD_GAIN < buckets::RING as f64);

/// A place that soil may pass through, between the heights `low` and `high`.
struct Node {
    place: Place,
    low: i32,
    high: i32,
    /// The move that pushes the soil here, as in [`Intrusion`].
    cause: u32,
    /// The node that soil can go to in each direction.
    beside: [u32; 4],
}

/// A node's way out. The search visits these in no order, so they are kept small and apart from the nodes.
struct Route {
    cost: u32,
    /// The latest link that leads here.
    link: u32,
    way: Way,
    has_room: bool,
}

/// The first step to the nearest exit.
#[derive(Clone, Copy, PartialEq)]
enum Way {
    Unknown,
    Node(u32),
    /// An index into the exits.
    Exit(u32),
    /// There is none, and the node's region has been filled.
    Sealed,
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
    /// For each node, its route and the soil that is passing through it.
    routes: Vec<Route>,
    lumps: Vec<Lump>,
    /// Places with room, each with the direction in which soil enters it.
    exits: Vec<(Place, IVec2)>,
    links: Vec<Link>,
    queue: Buckets,
    order: Vec<u32>,
    /// Two for each layer: the node of its own surface, and that of the terrain if it is the lowest over that. A mark may
    /// be stale, so it counts only if the node agrees.
    marks: Vec<u32>,
    /// The node of each intrusion that has soil.
    starts: Vec<u32>,
    /// Soil that a move has pushed out on open ground against the grid's edge or no-data, at the level that it may
    /// rise to. The caller has to lay or hold it.
    pub squeezed: Vec<Clod>,
}

/// The place in a neighbouring column that soil at `level` can be pushed to. It may pass where the moving body has just
/// arrived, since that was open, but never where the body or anything else already was.
#[inline(always)]
fn passage(store: &Store, spot: Spot, level: i32, moves: &Moves, cause: Option<&Move>) -> Option<Place> {
    let holds = |bottom: i32, top: i32| (bottom..top).contains(&level);
    if cause.is_some_and(|it| moves.spans_before(store, it, spot.cell).any(|(bottom, top)| holds(bottom, top))) {
        return None;
    }
    let mut under = NONE;
    for (id, layer) in store.stack(spot) {
        if holds(layer.bottom, layer.top) && cause.is_none_or(|it| it.slot != layer.owner) {
            return None;
        }
        under = if layer.top <= level { id } else { under };
    }
    (level >= store.planes(spot).bedrock(spot.index())).then_some(Place { spot, layer: under })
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
        self.routes.clear();
        self.exits.clear();
        self.links.clear();
        self.starts.clear();
        let result = self.flood(store, intrusions, moves);
        if result.is_ok() {
            for (intrusion, &start) in intrusions.iter_mut().filter(|it| it.lump.steps > 0).zip(&self.starts) {
                let lump = &mut self.lumps[start as usize];
                *lump = store.merge(*lump, mem::take(&mut intrusion.lump));
            }
            self.find_routes();
            self.drain(store, moves);
            self.fill_pockets(store);
            for (node, &lump) in self.nodes.iter().zip(&self.lumps).filter(|(_, lump)| lump.steps > 0) {
                store.hold(Clod { cell: node.place.spot.cell, level: node.low, lump });
            }
        } else {
            intrusions
                .iter()
                .for_each(|it| store.hold(Clod { cell: it.place.spot.cell, level: it.low, lump: it.lump }));
        }
        result
    }

    /// The node of a place, made if there is none. Bare terrain is an exit, so it is never visited twice.
    #[inline(always)]
    fn visit(&mut self, store: &Store, place: Place, [low, high]: [i32; 2], cause: u32) -> Result<u32> {
        let (layer, is_terrain) =
            if place.layer == NONE { (store.first_layer(place.spot), 1) } else { (place.layer, 0) };
        let (id, marks) = (self.nodes.len() as u32, self.marks.as_chunks_mut::<2>().0);
        if let Some(mark) = marks.get_mut(layer as usize).map(|marks| &mut marks[is_terrain]) {
            if self.nodes.get(*mark as usize).is_some_and(|node| node.place == place) {
                return Ok(*mark);
            }
            *mark = id;
        }
        let has_room = store.surface(place).room() > 0;
        memory::push(&mut self.routes, Route { cost: u32::MAX, link: NONE, way: Way::Unknown, has_room })?;
        memory::push(&mut self.nodes, Node { place, low, high, cause, beside: [NONE; 4] }).map(|()| id)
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
        // In a crowd each body's own columns are finished before the next's, so that the work stays in the cache.
        let (starts, is_crowd) = (self.nodes.len(), moves.list.len() > 1);
        let (mut start, mut next, mut put_off, mut priced) = (0, starts, 0, (NONE, costs(None)));
        self.order.clear();
        loop {
            let is_same_body = start < starts && self.nodes[start].cause == priced.0;
            let id = if is_same_body || (start < starts && next == self.nodes.len()) {
                start += 1;
                start - 1
            } else if let Some(node) = self.nodes.get(next) {
                next += 1;
                // A column that two bodies share waits too, or the first would claim the columns of the next.
                let is_own = |own: &Move| {
                    let mut owners = store.stack(node.place.spot).map(|(_, layer)| layer.owner);
                    owners.next() == Some(own.slot) && owners.all(|owner| owner == own.slot)
                };
                if is_crowd && start < starts && !moves.list.get(node.cause as usize).is_some_and(is_own) {
                    memory::push(&mut self.order, next as u32 - 1)?;
                    continue;
                }
                next - 1
            } else if let Some(&id) = self.order.get(put_off) {
                put_off += 1;
                id as usize
            } else {
                break;
            };
            let cause = self.nodes[id].cause;
            if priced.0 != cause {
                priced = (cause, costs(moves.list.get(cause as usize)));
            }
            self.spread(store, id, moves, priced.1, total)?;
        }
        memory::refill(&mut self.lumps, Lump::default(), self.nodes.len())?;
        self.order.clear();
        self.order.try_reserve(self.nodes.len())?;
        self.squeezed.try_reserve(self.exits.len())?;
        self.queue.start(self.nodes.len() + self.links.len())?;
        store.reserve_held(self.nodes.len() + intrusions.len())
    }

    /// Links a node to the places beside it. One that has room for the `total` of the soil is an exit.
    #[inline(always)]
    fn spread(&mut self, store: &mut Store, id: usize, moves: &Moves, costs: [u32; 4], total: i64) -> Result<()> {
        let Node { place, low, high, cause, .. } = self.nodes[id];
        let own = moves.list.get(cause as usize);
        // Ground that a body presses on can also squeeze under a lip, such as a wheel's grouser.
        let is_pressed = place.layer == NONE && own.is_some_and(|it| it.shift() == IVec2::ZERO);
        let levels = [(low, 0), (high - 1, 0), (low - moves.cell, SQUEEZE_COST)];
        // Ties between exits go one way on white squares and the other on black, so that they cancel.
        let flip = ((place.spot.cell.x ^ place.spot.cell.y) & 1) as usize * 3;
        for way in (0..4).map(|way| way ^ flip) {
            let Some(spot) = store.beside(place.spot, DIRECTIONS[way].offset) else { continue };
            for &(level, more) in &levels[..2 + usize::from(is_pressed)] {
                let Some(to) = passage(store, spot, level, moves, own) else { continue };
                store.open(spot.tile)?;
                let (surface, cost) = (store.surface(to), costs[way] + more);
                if i64::from(surface.room()) < total && (to.layer != NONE || store.first_layer(spot) != NONE) {
                    let heights = [level.max(low.min(surface.ceiling)), surface.ceiling.max(level + 1)];
                    let next = self.visit(store, to, heights, cause)?;
                    self.nodes[id].beside[way] = next;
                    let link = mem::replace(&mut self.routes[next as usize].link, self.links.len() as u32);
                    memory::push(&mut self.links, Link { from: id as u32, cost, next: link })?;
                } else if cost < self.routes[id].cost {
                    (self.routes[id].cost, self.routes[id].way) = (cost, Way::Exit(self.exits.len() as u32));
                    memory::push(&mut self.exits, (to, DIRECTIONS[way].offset))?;
                }
                break;
            }
        }
        Ok(())
    }

    /// Gives each node that has a way out its shortest, and lists them from the nearest to an exit to the farthest.
    fn find_routes(&mut self) {
        let Self { routes, links, queue, order, .. } = self;
        (0..).zip(&*routes).filter(|(_, it)| it.way != Way::Unknown).for_each(|(id, route)| queue.push(route.cost, id));
        loop {
            // A node that has since been given a cheaper route has had its turn.
            let (done, is_current) = (order.len(), |cost: u32, id: u32| routes[id as usize].cost == cost);
            let Some(cost) = queue.pop_all(|cost, id| order.extend(is_current(cost, id).then_some(id))) else { return };
            order[done..].sort_unstable();
            for &id in &order[done..] {
                let mut link = routes[id as usize].link;
                while let Some(&Link { from, cost: more, next }) = links.get(link as usize) {
                    let route = &mut routes[from as usize];
                    if cost + more < route.cost {
                        (route.cost, route.way) = (cost + more, Way::Node(id));
                        queue.push(route.cost, from);
                    }
                    link = next;
                }
            }
        }
    }

    /// Sends the soil along its routes, filling what room there is as it goes.
    fn drain(&mut self, store: &mut Store, moves: &Moves) {
        while let Some(id) = self.order.pop() {
            let (node, route, lump) =
                (&self.nodes[id as usize], &self.routes[id as usize], &mut self.lumps[id as usize]);
            if lump.steps == 0 {
                continue;
            } else if route.has_room {
                store.put(node.place, lump, i32::MAX);
            }
            match route.way {
                Way::Exit(exit) => {
                    let ((exit, step), own) = (self.exits[exit as usize], moves.list.get(node.cause as usize));
                    let ahead = own.filter(|it| it.shift().dot(step) > 0 && it.heading.dot(step) > 0);
                    heap_up(store, exit, ahead.map_or(step, |it| it.heading), own.map_or(NONE, |it| it.slot), lump);
                    if own.is_none() {
                        store.put(exit, lump, i32::MAX);
                    } else if lump.steps > 0 && store.first_layer(exit.spot) == NONE {
                        let top = store.stack(node.place.spot).fold(node.high, |top, (_, it)| top.max(it.top));
                        let level = (top + CREST * store.palette().limits(lump.blend)[0]).min(HIGHEST);
                        self.squeezed.push(Clod { cell: exit.spot.cell, level, lump: mem::take(lump) });
                    }
                }
                Way::Node(next) => {
                    let lump = mem::take(lump);
                    self.lumps[next as usize] = store.merge(self.lumps[next as usize], lump);
                }
                Way::Unknown | Way::Sealed => {}
            }
        }
    }

    /// Soil with no exit fills what room it can reach, in one pass over each sealed region.
    fn fill_pockets(&mut self, store: &mut Store) {
        for first in 0..self.nodes.len() {
            if self.lumps[first].steps == 0 || self.routes[first].way != Way::Unknown {
                continue;
            }
            // Gathers the region in the order of distance, and then spends the soil of each of its places on it.
            self.order.clear();
            self.order.push(first as u32);
            self.routes[first].way = Way::Sealed;
            let mut next = 0;
            while let Some(&id) = self.order.get(next) {
                for beside in self.nodes[id as usize].beside {
                    if let Some(route) = self.routes.get_mut(beside as usize).filter(|it| it.way == Way::Unknown) {
                        route.way = Way::Sealed;
                        self.order.push(beside);
                    }
                }
                next += 1;
            }
            let mut rooms = self.order.iter().peekable();
            for &id in &self.order {
                let lump = &mut self.lumps[id as usize];
                while let Some(&&room) = rooms.peek().filter(|_| lump.steps > 0) {
                    store.put(self.nodes[room as usize].place, lump, i32::MAX);
                    rooms.next_if(|_| lump.steps > 0);
                }
            }
        }
    }
}
