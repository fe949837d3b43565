//! Stitches posts into a closed surface.
//!
//! Posts and their links make a sheet with a rim, however they lie, since a post has at most one link on each side. The
//! mesh is that sheet twice, as a top and an underside, and a band round the rim. So it is closed whatever the heights are.

use glam::DVec3;

use super::{
    CLEARANCE,
    ground::Ground,
    posts::{self, Post, SIDES},
    rim::{self, Rim, Stake},
    section::Solid,
};
use crate::{Result, memory, soil::base::NONE};

/// In cells: the most by which the surface is lowered or raised to give the mesh the load's volume.
const LARGEST_SHIFT: f64 = 1.0;
/// The share of the volume by which the mesh may be out, and the most tries at that. Two or three are usual.
const VOLUME_TOLERANCE: f64 = 0.005;
const MOST_FITS: usize = 8;
/// The share of its way by which a rim stops shorter for each span under its post: too little to see.
const STOREY_SETBACK: f64 = 0.002;

/// Heaps one over another may end at one point, which a tool that welds equal vertices would join.
fn set_back(stake: Stake, post: &Post) -> Stake {
    let share = 1.0 - 1.0 / (1.0 + STOREY_SETBACK * f64::from(post.storey));
    Stake { place: stake.place + (post.cell.as_dvec2() - stake.place) * share, ..stake }
}

pub struct Sheet<'a> {
    posts: &'a [Post],
    /// For each post, the greatest depth in its heap.
    heap_depths: Vec<f64>,
    solid: Solid,
    ground: Ground<'a>,
    /// The least thickness, which keeps the top and the underside apart.
    film: f64,
    /// How far the surface is raised.
    shift: f64,
    /// Each with its material.
    pub stakes: Vec<(Stake, u8)>,
    /// Each post's stake, or `NONE` if it is left out.
    of_post: Vec<u32>,
    /// For each side of each post with no neighbour in the sheet, the rim's stake and whether it is held.
    rims: Vec<[(u32, bool); 4]>,
    /// Three stakes, anticlockwise from above.
    faces: Vec<[u32; 3]>,
    /// Two stakes of a rim, with the soil on their left.
    edges: Vec<[u32; 2]>,
}

impl<'a> Sheet<'a> {
    pub fn new(posts: &'a [Post], solid: Solid, ground: Ground<'a>, step: f64) -> Result<Self> {
        let (of_post, rims) = (memory::filled(NONE, posts.len())?, memory::filled([(NONE, false); 4], posts.len())?);
        let (film, (stakes, faces, edges)) = (step.min(CLEARANCE) / 4.0, Default::default());
        let heap_depths = posts::heap_depths(posts)?;
        Ok(Self { posts, heap_depths, solid, ground, film, shift: 0.0, stakes, of_post, rims, faces, edges })
    }

    /// Shifts the surface until the whole sheet holds `volume`. The soil reaches out to the real walls and down to the
    /// real floor, and would else show more than there is.
    pub fn fit(&mut self, volume: f64) -> Result<()> {
        let (mut low, mut high) = (-LARGEST_SHIFT, LARGEST_SHIFT);
        for tries in 1..=MOST_FITS {
            self.stitch(|_| true)?;
            let (held, growth) = self.volume();
            if (held - volume).abs() <= VOLUME_TOLERANCE * volume || tries == MOST_FITS {
                break;
            }
            *if held < volume { &mut low } else { &mut high } = self.shift;
            let guess = self.shift + (volume - held) / growth;
            self.shift = if low < guess && guess < high { guess } else { (low + high) / 2.0 };
        }
        Ok(())
    }

    /// What it holds, and the area of the part that is thick enough to follow a shift.
    fn volume(&self) -> (f64, f64) {
        self.faces.iter().fold((0.0, 0.0), |(volume, growth), face| {
            let stakes = face.map(|stake| self.stakes[stake as usize].0);
            let third = (stakes[1].place - stakes[0].place).perp_dot(stakes[2].place - stakes[0].place) / 6.0;
            let depths = stakes.map(|stake| stake.top - stake.bottom);
            let free = depths.iter().filter(|&&depth| depth > 2.0 * self.film).count();
            (volume + third * depths.iter().sum::<f64>(), growth + third * free as f64)
        })
    }

    fn stake_of(&self, post: &Post) -> Stake {
        let top = (post.top + self.shift).min(post.ceiling).max(post.bottom + self.film);
        Stake { place: post.cell.as_dvec2(), bottom: post.bottom, top }
    }

    fn add(&mut self, stake: Stake, material: u8) -> Result<u32> {
        memory::push(&mut self.stakes, (stake, material)).map(|()| self.stakes.len() as u32 - 1)
    }

    /// Whether the shift has taken a post's surface under its floor. The rim is then found afresh, where the surface
    /// meets the body. A heap that would vanish stays as a film.
    fn has_sunk(&self, index: usize) -> bool {
        let post = &self.posts[index];
        post.top + self.shift <= post.bottom && self.heap_depths[index] + self.shift > self.film
    }

    /// The post on one side of another, whichever body it is on. A free surface ends on an overhang, and does not dive
    /// under it.
    fn beside(&self, post: &Post, side: usize) -> Option<&'a Post> {
        let (other, is_roofed) = (post.links[side] as usize, |it: &Post| it.top + self.shift > it.ceiling);
        self.posts.get(other).filter(|it| !self.has_sunk(other) && is_roofed(it) == is_roofed(post))
    }

    /// The same post's index, if it is in the sheet.
    fn next(&self, post: usize, side: usize) -> Option<usize> {
        let other = self.posts[post].links[side] as usize;
        self.beside(&self.posts[post], side).and((self.of_post.get(other) != Some(&NONE)).then_some(other))
    }

    /// How much the surface rises from a post to the next centre on one side.
    fn rise(&self, post: &Post, side: usize) -> f64 {
        let linked = self.posts.get(post.links[side] as usize);
        linked.map_or(post.slope.dot(SIDES[side].as_dvec2()), |other| other.top - post.top)
    }

    fn rim(&mut self, post: &Post, side: usize) -> Result<Rim> {
        let (from, step, rise) = (self.stake_of(post), SIDES[side].as_dvec2(), self.rise(post, side));
        if let Some(other) = self.beside(post, side) {
            return Ok(Rim { stake: from.halfway_to(self.stake_of(other)), is_held: false });
        }
        let ground = self.ground.over(post.cell + SIDES[side], from.bottom);
        let on_ground = ground.map(|it| rim::on_ground(&mut self.solid, from, step, it, self.film)).transpose()?;
        let mut rim =
            on_ground.flatten().map_or_else(|| rim::find(&mut self.solid, from, step, rise, self.film), Ok)?;
        // At the edge of an overhang the soil goes on, so it does not run out where it finds no wall.
        let other = post.links[side] as usize;
        if let Some(linked) = self.posts.get(other).filter(|_| !self.has_sunk(other))
            && rim.stake.place.distance(from.place) > 1.0 - 2.0 * CLEARANCE
        {
            rim.stake = from.towards(self.stake_of(linked), 1.0 - CLEARANCE);
        }
        Ok(Rim { stake: set_back(rim.stake, post), ..rim })
    }

    /// Makes the sheet of the posts that pass `is_shown`.
    pub fn stitch(&mut self, is_shown: impl Fn(&Post) -> bool) -> Result<()> {
        self.stakes.clear();
        self.faces.clear();
        self.edges.clear();
        let mut shown = memory::with_capacity(self.posts.len())?;
        self.of_post.fill(NONE);
        for (index, post) in self.posts.iter().enumerate() {
            if is_shown(post) && !self.has_sunk(index) {
                self.of_post[index] = self.add(self.stake_of(post), post.material)?;
                shown.push((index, post));
            }
        }
        for &(index, post) in &shown {
            for side in 0..4 {
                if self.next(index, side).is_none() {
                    let Rim { stake, is_held } = self.rim(post, side)?;
                    self.rims[index][side] = (self.add(stake, post.material)?, is_held);
                }
            }
        }
        let mut chain = Vec::new();
        for (index, _) in shown {
            self.fill_square(index)?;
            for side in 0..4 {
                if self.next(index, side).is_none() {
                    self.fill_fan(index, side, &mut chain)?;
                }
            }
        }
        Ok(())
    }

    /// Fills the square of four linked posts that starts at `first`, if there is one. Links do not cross, so no ring is longer.
    fn fill_square(&mut self, first: usize) -> Result<()> {
        let mut corners = [first; 5];
        for side in 0..4 {
            let Some(next) = self.next(corners[side], side) else { return Ok(()) };
            corners[side + 1] = next;
        }
        let [a, b, c, d, back] = corners.map(|post| self.of_post[post]);
        if back != a {
            return Ok(());
        }
        memory::push(&mut self.faces, [a, b, c])?;
        memory::push(&mut self.faces, [a, c, d])
    }

    /// Fills a square that the rim passes through. From the rim on `side` of `first`, it follows the links anticlockwise
    /// round the square to the next rim.
    fn fill_fan(&mut self, first: usize, side: usize, chain: &mut Vec<u32>) -> Result<()> {
        let (mut last, mut way) = (first, (side + 3) % 4);
        chain.clear();
        memory::push(chain, self.rims[first][side].0)?;
        memory::push(chain, self.of_post[first])?;
        while let Some(next) = self.next(last, way) {
            (last, way) = (next, (way + 1) % 4);
            memory::push(chain, self.of_post[last])?;
        }
        memory::push(chain, self.rims[last][way].0)?;
        let corner = self.corner([(first, side), (last, way)], chain.len() - 2)?;
        let hub = self.add(corner, self.posts[first].material)?;
        chain.windows(2).try_for_each(|pair| memory::push(&mut self.faces, [hub, pair[0], pair[1]]))?;
        memory::push(&mut self.edges, [hub, chain[0]])?;
        memory::push(&mut self.edges, [chain[chain.len() - 1], hub])
    }

    /// The rim inside a square, between its two `ends`: each a post and a side, with `count` posts from one to the other.
    fn corner(&mut self, ends: [(usize, usize); 2], count: usize) -> Result<Stake> {
        let (posts, sides) = (ends.map(|(post, _)| &self.posts[post]), ends.map(|(_, side)| side));
        let rims = ends.map(|(post, side)| self.rims[post][side]);
        let stakes = rims.map(|(stake, _)| self.stakes[stake as usize].0);
        let straight = stakes[0].halfway_to(stakes[1]);
        if count > 3 {
            // The end of a slit, whose two ends would else meet.
            let middle = posts[0].cell.as_dvec2() + (SIDES[sides[0]] + SIDES[(sides[0] + 3) % 4]).as_dvec2() / 2.0;
            return Ok(Stake { place: (straight.place + middle) / 2.0, ..straight });
        }
        // Where the load goes on as another member's, the two share a point of their common rim.
        for (seam, open) in [(0, 1), (1, 0)] {
            if let (1, Some(other), None) =
                (count, self.beside(posts[0], sides[seam]), self.beside(posts[0], sides[open]))
                && self.beside(other, sides[open]).is_none()
            {
                return Ok(stakes[open].halfway_to(self.rim(other, sides[open])?.stake));
            }
        }
        if count == 3 || !rims.iter().all(|&(_, is_held)| is_held) {
            return Ok(straight);
        }
        let from = self.stake_of(posts[0]).halfway_to(self.stake_of(posts[1]));
        let step = SIDES[sides[0]] + SIDES[sides[1]];
        let rise = self.rise(posts[0], sides[0]) + self.rise(posts[1], sides[1]);
        let share = 1.0 / count as f64;
        let rim = rim::find(&mut self.solid, from, step.as_dvec2() * share, rise * share, self.film)?;
        Ok(if rim.is_held { set_back(rim.stake, posts[0]) } else { straight })
    }

    /// The triangles, in which a stake's top is the vertex at twice its index and its bottom the next, and the vertices'
    /// normals, which are of any length.
    pub fn close(&self) -> Result<(Vec<[u32; 3]>, Vec<DVec3>)> {
        let mut triangles = memory::with_capacity(2 * (self.faces.len() + self.edges.len()))?;
        for face in &self.faces {
            let [a, b, c] = face.map(|stake| 2 * stake);
            triangles.extend([[a, b, c], [a + 1, c + 1, b + 1]]);
        }
        for edge in &self.edges {
            let [a, b] = edge.map(|stake| 2 * stake);
            triangles.extend([[b, a, a + 1], [b, a + 1, b + 1]]);
        }
        let mut normals = memory::filled(DVec3::ZERO, 2 * self.stakes.len())?;
        for (index, corners) in triangles.iter().enumerate() {
            let [a, b, c] = corners.map(|vertex| self.stakes[vertex as usize / 2].0.ends()[vertex as usize % 2]);
            // The band is mostly hidden by a wall, and would darken the edge of the top.
            let is_band = index >= 2 * self.faces.len();
            for &vertex in corners.iter().filter(|&vertex| !is_band || vertex % 2 == 1) {
                normals[vertex as usize] += (b - a).cross(c - a);
            }
        }
        Ok((triangles, normals))
    }
}
