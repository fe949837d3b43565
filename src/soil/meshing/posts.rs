//! A load as *posts*: upright lines of soil at the cells' centres, each linked to at most one post on each side.

use glam::{DVec2, IVec2, dvec2};

use super::{CLEARANCE, STEEPEST, ground::Ground, section::Solid};
use crate::{
    Result, memory,
    soil::{
        base::{NONE, area::Area},
        shape::stamp::Span,
        store::{CarrierView, palette::place},
    },
};

/// The four sides of a cell, anticlockwise.
pub const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
/// In cells: how far to look towards the next centre, so that a wall that lies on that centre is seen.
const REACH: f64 = 1.0 + CLEARANCE;
/// In cells: a span whose top is further than this over the body at its centre holds a wall. A 45° floor gives 0.71.
const WALL: f64 = 0.75;
/// In cells: how far soil stays under a roof. That is usually a steep wall, which is then only `CLEARANCE` away.
const HEADROOM: f64 = 5.0 * CLEARANCE;
/// Two passes take out the ripple of single cells, and lower the tip of a heap by about half a cell.
const SMOOTHING_PASSES: usize = 2;

fn opposite(side: usize) -> usize {
    (side + 2) % 4
}

#[derive(Clone, Copy)]
pub struct Post {
    pub cell: IVec2,
    /// How many spans are under its own.
    pub storey: u32,
    /// Just clear of the body.
    pub bottom: f64,
    /// The soil's surface, which fitting the volume may move.
    pub top: f64,
    /// Just clear of the body above.
    pub ceiling: f64,
    pub material: u8,
    /// The slot of the body whose load it is part of.
    pub body: u16,
    /// The post on each side, or `NONE`.
    pub links: [u32; 4],
    /// How the surface rises along x and y. Only a post with a side that has no link needs it.
    pub slope: DVec2,
    /// Whether its soil reaches the span above, so that its height says nothing of the free surface.
    is_full: bool,
    /// The cell whose soil it shows: its own, or one next to it.
    source: IVec2,
}

struct Builder<'a> {
    carrier: CarrierView<'a>,
    solid: &'a mut Solid,
    ground: Ground<'a>,
    /// The cells in a height step.
    step: f64,
    posts: Vec<Post>,
    /// Each span's post, or `NONE`.
    of_span: Vec<u32>,
    /// How many of the posts have been spread from.
    spread: usize,
}

/// The posts of a whole stamp. `step` is the cells in a height step.
pub fn stand(carrier: CarrierView, solid: &mut Solid, ground: Ground, step: f64) -> Result<Vec<Post>> {
    let of_span = memory::filled(NONE, carrier.stamp().spans.len())?;
    let mut builder = Builder { carrier, solid, ground, step, posts: Vec::new(), of_span, spread: 0 };
    // Soil that is open above and close over a floor is surest of its place, so the rest is reached from that if it can be.
    let mut rest = Vec::new();
    for (index, span) in carrier.spans().enumerate().filter(|(_, span)| span.soil > 0) {
        if builder.post_of(span).is_full || !builder.stand_on_floor(index, span)? {
            memory::push(&mut rest, (span.top, index))?;
        }
    }
    builder.spread()?;
    rest.sort_unstable();
    for (_, index) in rest {
        if builder.of_span[index] == NONE && !builder.stand_on_floor(index, carrier.span(index))? {
            builder.perch(index, carrier.span(index))?;
        }
        builder.spread()?;
    }
    builder.keep_under_each_other();
    builder.link()?;
    for index in 0..builder.posts.len() {
        let post = builder.posts[index];
        if post.links.contains(&NONE) && post.source == post.cell {
            builder.posts[index].slope = builder.slope_round(&post);
        }
    }
    smooth(&mut builder.posts)?;
    Ok(builder.posts)
}

impl Builder<'_> {
    fn cells(&self, steps: i32) -> f64 {
        f64::from(steps) * self.step
    }

    /// A post of a span's own soil, on the span's top.
    fn post_of(&self, span: Span) -> Post {
        let [bottom, top] = [span.top, span.surface().top].map(|steps| self.cells(steps) + CLEARANCE);
        let Span { cell, body, .. } = span;
        let material = self.carrier.palette().top_material(span.lump(), place(cell));
        let (ceiling, is_full) = (self.cells(span.ceiling), span.soil > 0 && span.surface().top >= span.ceiling);
        Post {
            cell,
            storey: 0,
            bottom,
            top,
            ceiling,
            material,
            body,
            links: [NONE; 4],
            slope: DVec2::ZERO,
            is_full,
            source: cell,
        }
    }

    /// The soil in a column that is level with a post's.
    fn soil_near(&self, post: &Post, cell: IVec2) -> Option<Post> {
        let loaded = self.carrier.spans_at(cell).filter(|span| span.soil > 0);
        loaded.map(|span| self.post_of(span)).find(|other| are_level(other, post))
    }

    /// The mean slope of the soil in the nine columns round a post. That of one pair would make an oblique rim ragged.
    fn slope_round(&self, post: &Post) -> DVec2 {
        let free_top = |cell| self.soil_near(post, cell).filter(|it| !it.is_full).map(|it| it.top);
        let tops = [-1, 0, 1].map(|y| [-1, 0, 1].map(|x| free_top(post.cell + IVec2::new(x, y))));
        let mean = |top: &dyn Fn(usize, usize) -> Option<f64>| {
            let rises = (0..6).filter_map(|pair| Some(top(pair % 2 + 1, pair / 2)? - top(pair % 2, pair / 2)?));
            let (sum, count) = rises.fold((0.0, 0.0_f64), |(sum, count), rise| (sum + rise, count + 1.0));
            (sum / count.max(1.0)).clamp(-STEEPEST, STEEPEST)
        };
        dvec2(mean(&|x, y| tops[y][x]), mean(&|y, x| tops[y][x]))
    }

    fn add(&mut self, index: usize, post: Post) -> Result<()> {
        self.of_span[index] = self.posts.len() as u32;
        let storey = (index - self.carrier.stamp().indices(post.cell).start) as u32;
        memory::push(&mut self.posts, Post { storey, ..post })
    }

    fn posts_at(&self, cell: IVec2) -> impl Iterator<Item = &Post> {
        self.carrier.stamp().indices(cell).filter_map(|index| self.posts.get(self.of_span[index] as usize))
    }

    /// Stands a span's soil on the body, if that is close under it.
    fn stand_on_floor(&mut self, index: usize, span: Span) -> Result<bool> {
        let (post, lowest) = (self.post_of(span), (self.cells(span.top - 1) - WALL).max(self.cells(span.bottom - 1)));
        let (section, foot) = (self.solid.cut(span.cell.as_dvec2(), DVec2::X, CLEARANCE)?, dvec2(0.0, post.bottom));
        let Some(floor) = section.floor_under(foot, lowest) else { return Ok(false) };
        let ceiling = section.roof_over(foot) - HEADROOM;
        self.add(index, Post { bottom: floor + CLEARANCE, ceiling, ..post }).map(|()| true)
    }

    /// Leaves soil that has no floor under its centre on its span. At a load's edge it would hang outside a lip or a
    /// wall, and is left out.
    fn perch(&mut self, index: usize, span: Span) -> Result<()> {
        let post = self.post_of(span);
        let goes_on = |cell| self.soil_near(&post, cell).is_some() || self.ground.over(cell, post.bottom).is_some();
        let is_at_edge = !SIDES.iter().all(|&side| goes_on(span.cell + side));
        let mut near = Area::cell(span.cell).grown(1).cells().flat_map(|cell| self.posts_at(cell));
        let overhangs =
            is_at_edge && near.any(|it| it.body == post.body && it.bottom < post.bottom + WALL && are_level(it, &post));
        drop(near);
        if overhangs { Ok(()) } else { self.add(index, post) }
    }

    /// Carries the soil on into the cells that hold a wall, where their centres are on its side of that wall.
    fn spread(&mut self) -> Result<()> {
        while let Some(&from) = self.posts.get(self.spread) {
            self.spread += 1;
            for side in SIDES {
                for index in self.carrier.stamp().indices(from.cell + side) {
                    if self.of_span[index] == NONE
                        && let Some(post) = self.post_beside(&from, side, self.carrier.span(index))?
                    {
                        self.add(index, post)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// The post on `span` if the soil of `from` reaches its centre.
    fn post_beside(&mut self, from: &Post, side: IVec2, span: Span) -> Result<Option<Post>> {
        let (own, way) = (self.post_of(span), side.as_dvec2());
        let (span_top, span_bottom) = (self.cells(span.top), self.cells(span.bottom - 1));
        let shows_own_soil = span.soil > 0 && span_top < from.top + STEEPEST;
        let is_near = shows_own_soil || (span.cell - from.source).abs().max_element() <= 1;
        if span_top < from.bottom || span_bottom > from.top || !is_near {
            return Ok(None);
        }
        let slope = if from.source == from.cell { self.slope_round(from) } else { from.slope };
        let carried_on = from.top + slope.dot(way);
        let body = if span.soil > 0 { span.body } else { from.body };
        let mut post = if shows_own_soil { own } else { Post { cell: span.cell, slope, body, ..*from } };
        if own.is_full || (span.soil == 0 && span.ceiling > span.top && own.ceiling < carried_on) {
            // The span of a wall that leans over the soil reaches far lower than the wall does at its centre.
            post.top = carried_on.max(own.top);
        } else if !shows_own_soil {
            post.top = carried_on.min(span_top);
        }

        let (section, start) =
            (self.solid.cut(from.cell.as_dvec2(), way, REACH)?, dvec2(1.0, post.top.min(own.bottom)));
        let Some(floor) = section.floor_under(start, span_bottom) else { return Ok(None) };
        (post.bottom, post.ceiling) = (floor + CLEARANCE, section.roof_over(start) - HEADROOM);
        let [here, there] = [from, &post].map(|it| (it.bottom + it.top.min(it.ceiling)) / 2.0);
        let ways = [
            [dvec2(0.0, from.bottom + CLEARANCE), dvec2(1.0, post.bottom + CLEARANCE)],
            [dvec2(0.0, here), dvec2(REACH, here + (there - here) * REACH)],
        ];
        let is_reached = ways.iter().all(|&[start, end]| section.first_hit(start, end).is_none());
        // Borrowed soil that ran downhill could creep down the outside of a lip.
        let is_downhill = post.bottom < from.bottom - WALL;
        let leans_on_it = shows_own_soil || (!is_downhill && (carried_on < span_top || span_top - floor > WALL));
        Ok((leans_on_it && post.bottom < post.top.min(post.ceiling) && is_reached).then_some(post))
    }

    /// A span may hold soil where the body does not reach its centre, and is then no roof to the post under it.
    fn keep_under_each_other(&mut self) {
        let mut over: Option<Post> = None;
        for &index in self.of_span.iter().rev().filter(|&&index| index != NONE) {
            let post = &mut self.posts[index as usize];
            if let Some(over) = over.filter(|over| over.cell == post.cell) {
                post.ceiling = post.ceiling.min(over.bottom - CLEARANCE);
            }
            over = Some(*post);
        }
    }

    /// Links two columns' posts from the lowest up, so that no links cross.
    fn link(&mut self) -> Result<()> {
        let (stamp, floors) = (self.carrier.stamp(), memory::collect(self.posts.iter().map(|post| post.bottom))?);
        for (side, &offset) in SIDES[..2].iter().enumerate() {
            let (mut cell, mut free) = (IVec2::MIN, 0..0);
            for (index, span) in stamp.spans.iter().enumerate() {
                let here = self.of_span[index];
                if here == NONE {
                    continue;
                } else if span.cell != cell {
                    (cell, free) = (span.cell, stamp.indices(span.cell + offset));
                }
                for other in free.clone() {
                    let there = self.of_span[other];
                    if there != NONE && self.join([here, there].map(|post| post as usize), &floors)? {
                        self.posts[here as usize].links[side] = there;
                        self.posts[there as usize].links[opposite(side)] = here;
                        free.start = other + 1;
                        break;
                    }
                }
            }
        }
        Ok(())
    }

    /// Whether two posts are in one sheet of soil. If so, the underside between them is lifted over any step in the floor.
    fn join(&mut self, [a, b]: [usize; 2], floors: &[f64]) -> Result<bool> {
        let (upper, lower) = if floors[a] >= floors[b] { (a, b) } else { (b, a) };
        let (high, low) = (self.posts[upper], &mut self.posts[lower]);
        if !are_level(&high, low) {
            return Ok(false);
        }
        let section = self.solid.cut(high.cell.as_dvec2(), (low.cell - high.cell).as_dvec2(), 1.0)?;
        if section.first_hit(dvec2(0.0, high.top.min(high.ceiling)), dvec2(1.0, low.top.min(low.ceiling))).is_some() {
            return Ok(false);
        }
        let start = dvec2(0.0, floors[upper]);
        if let Some(edge) = section.landing(start, start + DVec2::X, floors[lower]) {
            let over_edge = start.y + (edge.y + CLEARANCE / 2.0 - start.y) / edge.x;
            low.bottom = low.bottom.max(over_edge.min(start.y).min(low.top).min(low.ceiling));
        }
        Ok(true)
    }
}

/// Whether the soil of two posts that are side by side is near enough in height to touch.
fn are_level(a: &Post, b: &Post) -> bool {
    a.bottom.max(b.bottom) < a.top.min(b.top) + STEEPEST
}

/// For each post, the depth of the deepest in its heap: all of one body's posts that links lead to.
pub fn heap_depths(posts: &[Post]) -> Result<Vec<f64>> {
    let (mut depths, mut heap) = (memory::filled(f64::NAN, posts.len())?, memory::with_capacity(posts.len())?);
    for first in 0..posts.len() {
        if !depths[first].is_nan() {
            continue;
        }
        let (mut deepest, mut done) = (f64::MIN, 0);
        heap.push(first);
        depths[first] = deepest;
        while let Some(post) = heap.get(done).map(|&index| &posts[index]) {
            (deepest, done) = (deepest.max(post.top - post.bottom), done + 1);
            for other in post.links.map(|link| link as usize) {
                if posts.get(other).is_some_and(|it| it.body == post.body) && depths[other].is_nan() {
                    depths[other] = deepest;
                    heap.push(other);
                }
            }
        }
        heap.drain(..).for_each(|index| depths[index] = deepest);
    }
    Ok(depths)
}

/// Rounds the surface off. A plane stays as it is, up to its edge.
fn smooth(posts: &mut [Post]) -> Result<()> {
    for _ in 0..SMOOTHING_PASSES {
        let tops = memory::collect(posts.iter().map(|post| post.top))?;
        for (post, top) in posts.iter_mut().zip(&tops).filter(|(post, _)| !post.is_full) {
            for (side, link) in SIDES.iter().zip(post.links) {
                let beside = tops.get(link as usize).copied().unwrap_or(top + post.slope.dot(side.as_dvec2()));
                post.top += (beside - top) / 8.0;
            }
        }
    }
    Ok(())
}
