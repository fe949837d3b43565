//! Decides which bodies have to be docked. The tests may say yes too often, but never no wrongly.

use std::mem;

use glam::{DAffine3, DVec2, IVec2};

use super::Site;
use crate::{
    Result, memory,
    soil::{
        base::{
            area::Area,
            direction::DIRECTIONS,
            frame::{Bounds, Rigid, floor, nearest},
        },
        bodies::{Body, broad_phase::BroadPhase},
        shape::stamp::{Span, Stamp},
        store::{CarrierView, Store},
        terrain::{Terrain, tile::NO_DATA},
    },
};

/// Terrain this many cells from a body may avalanche against it within one iteration.
pub const NEAR: i32 = 2;
/// The height steps by which drawing a body and docking it may round its underside down.
const ROUNDING: f64 = 2.0;

/// A body where it is about to be.
#[derive(Clone, Copy)]
pub struct Placement {
    pub pose: Rigid,
    /// From its stamp's lattice to the field's.
    pub transform: DAffine3,
    pub is_docked: bool,
}

/// A body and its load where they are about to be, on the field's lattice.
#[derive(Clone, Copy, Default)]
pub struct Reach {
    /// The cells near them.
    pub area: Area,
    lowest: f64,
    highest: f64,
}

#[derive(Default)]
pub struct Contacts {
    /// For each slot that has a stamp, but for the bodies that are aloof.
    pub placements: Vec<Option<Placement>>,
    pub aloof: Vec<(u32, Rigid)>,
    reaches: Vec<Reach>,
    broad_phase: BroadPhase,
    /// The bodies that displace soil and are near each other.
    pub pairs: Vec<[u32; 2]>,
    /// Likewise where only the second displaces soil, and the first has a load that it may be digging.
    visits: Vec<[u32; 2]>,
    /// For each slot, the span that last touched the terrain, which is the first to try.
    witnesses: Vec<usize>,
    heights: Vec<i32>,
}

impl Placement {
    /// The steps by which a span's corner may be lower than its middle.
    fn clearance(&self) -> f64 {
        ROUNDING + self.transform.matrix3.x_axis.z.abs() + self.transform.matrix3.y_axis.z.abs()
    }

    /// Whether terrain, or a layer that the host has set, is as high as the body anywhere near it.
    fn touches_ground(
        &self,
        stamp: &Stamp,
        terrain: &Terrain,
        witness: &mut usize,
        heights: &mut Vec<i32>,
    ) -> Result<bool> {
        let (bounds, clearance) = (stamp.bounds().transformed(&self.transform), self.clearance());
        let area = bounds.area(NEAR + 1);
        let underside = |span: &Span| {
            let point = self.transform.transform_point3(span.at(span.bottom));
            let corner = IVec2::new(floor(point.x), floor(point.y));
            (Area::sized(corner, IVec2::splat(2)).grown(NEAR - 1).clip(area), floor(point.z - clearance))
        };
        if let Some((near, level)) = stamp.spans.get(*witness).map(underside)
            && near.cells().any(|cell| terrain.height(cell) >= level)
        {
            return Ok(true);
        }
        let mut highest = terrain.highest(area);
        if !terrain.has_host_layers() && f64::from(highest) < bounds.min.z - clearance - 1.0 {
            return Ok(false);
        }

        memory::refill(heights, NO_DATA, area.count())?;
        terrain.rows(area, |start, run| heights[area.index(start)..][..run.len()].copy_from_slice(run));
        for spot in terrain.host_spots(area) {
            let top = terrain.host_stack(spot).last().map_or(NO_DATA, |layer| layer.surface().top);
            (heights[area.index(spot.cell)], highest) = (top, highest.max(top));
        }
        if self.clears_slope(stamp, area, heights) {
            return Ok(false);
        }
        let found = stamp.spans.iter().map(underside).position(|(near, level)| {
            let row = |y| &heights[area.index(near.min.with_y(y))..][..near.size().x as usize];
            level <= highest && (near.min.y..near.max.y).any(|y| row(y).iter().any(|&height| height >= level))
        });
        *witness = found.unwrap_or(*witness);
        Ok(found.is_some())
    }

    /// Whether a plane with the slope of the land parts the body from the `heights` of `area`. On a hillside, a
    /// machine's hull is lower than the ground beside it.
    fn clears_slope(&self, stamp: &Stamp, area: Area, heights: &[i32]) -> bool {
        let (width, first) = (area.size().x as usize, f64::from(heights[0]));
        let corners = DVec2::new(heights[width - 1].into(), heights[heights.len() - width].into());
        let slope = (corners - first) / area.size().as_dvec2();
        let normal = (-slope).extend(1.0);
        let on_stamp = self.transform.matrix3.transpose() * normal;
        let lowest = stamp.spans.iter().fold(f64::MAX, |low, span| low.min(on_stamp.dot(span.at(span.bottom))));
        let margin = self.clearance() + 1.0 + f64::from(NEAR) * slope.abs().element_sum();
        let level = lowest + normal.dot(self.transform.translation - area.min.as_dvec2().extend(0.0)) - margin;
        (0..).zip(heights.chunks_exact(width)).all(|(y, row)| {
            let level = level + slope.y * f64::from(y);
            (0..).zip(row).fold(true, |all, (x, &height)| all & (f64::from(height) < level + slope.x * f64::from(x)))
        })
    }

    fn reach(&self, carrier: CarrierView) -> Reach {
        let bounds @ Bounds { min, max } = carrier.bounds().transformed(&self.transform);
        Reach { area: bounds.area(NEAR + 1), lowest: min.z, highest: max.z }
    }
}

impl Contacts {
    /// Whether the box round the load in slot `a` comes near the body in `b`.
    pub fn load_is_near(&self, store: &Store, [a, b]: [u32; 2]) -> bool {
        let (here, reach) = (self.placements[a as usize].as_ref(), self.reaches[b as usize]);
        let load = here.zip(store.carrier(a).summary().bounds).map(|(here, load)| load.transformed(&here.transform));
        load.is_some_and(|load| {
            load.area(0).overlaps(reach.area)
                && load.min.z <= reach.highest + ROUNDING
                && reach.lowest <= load.max.z + ROUNDING
        })
    }

    /// Whether the load in slot `a` meets the body in `b`. A docked body's soil goes straight to the surface under it, so
    /// for one of those it is enough that the other is below.
    fn load_meets(&self, store: &Store, [a, b]: [u32; 2]) -> bool {
        let (Some(here), Some(there)) = (&self.placements[a as usize], &self.placements[b as usize]) else {
            return false;
        };
        let (loaded, other, reach) = (store.carrier(a), store.carrier(b), self.reaches[b as usize]);
        let Some(load) = loaded.summary().bounds.map(|load| load.transformed(&here.transform)) else { return false };
        let slack = here.clearance() + there.clearance();
        let is_above = !here.is_docked && load.min.z > reach.highest + slack;
        if is_above || load.max.z < reach.lowest - slack || !load.area(0).overlaps(reach.area) {
            return false;
        }
        let to_other = there.transform.inverse() * here.transform;
        loaded.spans().filter(|span| span.soil > 0).any(|span| {
            let base = to_other.transform_point3(span.at(span.top));
            let (low, high) = (base.z - slack, base.z + f64::from(span.soil) + slack);
            let beside = DIRECTIONS[..4].iter().map(|way| nearest(base) + way.offset);
            let mut spans = beside.chain([nearest(base)]).flat_map(|cell| other.spans_at(cell));
            spans.any(|it| f64::from(it.bottom) < high && (here.is_docked || f64::from(it.surface().top) > low))
        })
    }

    /// Docks both of each pair in which one's load meets the other, until that docks no more.
    fn dock_neighbours(&mut self, store: &Store) {
        let mut has_grown = true;
        while mem::take(&mut has_grown) {
            for &[a, b] in &self.pairs {
                let rides = |slot: u32| self.placements[slot as usize].is_some_and(|it| !it.is_docked);
                if (rides(a) || rides(b)) && (self.load_meets(store, [a, b]) || self.load_meets(store, [b, a])) {
                    for slot in [a, b] {
                        self.placements[slot as usize].iter_mut().for_each(|it| it.is_docked = true);
                    }
                    has_grown = true;
                }
            }
        }
    }
}

impl Site {
    /// Works out where each body is after one of its `remaining` sub-steps, or is now, and whether it has to be docked.
    pub fn find_contacts(&mut self, remaining: Option<u32>) -> Result<()> {
        self.place(remaining)?;
        self.find_pairs()?;
        if self.join_assemblies()? {
            self.place(remaining)?;
            self.find_pairs()?;
        }
        self.dock_visited()?;
        self.scratch.contacts.dock_neighbours(&self.store);
        Ok(())
    }

    /// Fills the placements, with those docked that touch the ground.
    fn place(&mut self, remaining: Option<u32>) -> Result<()> {
        let (Contacts { placements, aloof, witnesses, .. }, slots) = (&mut self.scratch.contacts, self.bodies.slots());
        memory::refill(placements, None, slots as usize)?;
        aloof.clear();
        if witnesses.len() != slots as usize {
            memory::refill(witnesses, 0, slots as usize)?;
        }
        let pose_of = |body: &Body| match remaining.filter(|_| body.pose != body.target) {
            None => body.pose,
            Some(1) => body.target,
            Some(remaining) => body.pose.towards(body.target, 1.0 / f64::from(remaining)),
        };
        let (mut airspace, margin) = (None, 2.0 * ROUNDING * self.frame.unit.z + self.frame.unit.x / 2.0);
        for slot in 0..slots {
            let Some(body) = self.bodies.leading(slot) else { continue };
            let (pose, carrier, displaces) = (pose_of(body), self.store.carrier(slot), body.options.displaces);
            let may_be_aloof = !carrier.is_docked() && !carrier.is_loaded();
            if may_be_aloof && self.is_aloof(airspace.get_or_insert_with(|| self.airspace(pose_of)), slot, pose, margin)
            {
                memory::push(&mut self.scratch.contacts.aloof, (slot, pose))?;
                continue;
            }
            // A body that stands still stays docked, so that nothing can flicker for ever.
            let mut is_docked = carrier.is_docked() && pose == body.pose;
            self.catch_up(slot)?;
            self.spin_stamp(slot, pose.rotation);
            let (stamp, Contacts { placements, witnesses, heights, .. }) =
                (self.store.carrier(slot).stamp(), &mut self.scratch.contacts);
            let placement = Placement { pose, transform: stamp.stamp_to_field(pose, &self.frame), is_docked };
            if !is_docked && displaces {
                is_docked = placement.touches_ground(stamp, &self.store, &mut witnesses[slot as usize], heights)?;
            }
            placements[slot as usize] = Some(Placement { is_docked, ..placement });
        }
        Ok(())
    }

    fn find_pairs(&mut self) -> Result<()> {
        let Contacts { placements, reaches, broad_phase, pairs, visits, .. } = &mut self.scratch.contacts;
        pairs.clear();
        visits.clear();
        if placements.len() < 2 {
            return Ok(());
        }
        let displaces = |slot: u32| self.bodies[slot].options.displaces;
        memory::refill(reaches, Reach::default(), placements.len())?;
        for ((slot, placement), reach) in (0..).zip(&*placements).zip(&mut *reaches) {
            if let Some(placement) =
                placement.as_ref().filter(|_| displaces(slot) || self.store.carrier(slot).is_loaded())
            {
                *reach = placement.reach(self.store.carrier(slot));
            }
        }
        let candidates = broad_phase.pairs(reaches.iter().map(|reach| reach.area))?;
        pairs.try_reserve(candidates.len())?;
        for &[a, b] in candidates.iter().filter(|&&[a, b]| reaches[a as usize].area.overlaps(reaches[b as usize].area))
        {
            match (displaces(a), displaces(b)) {
                (true, true) => pairs.push([a, b]),
                (false, true) => memory::push(visits, [a, b])?,
                (true, false) => memory::push(visits, [b, a])?,
                (false, false) => {}
            }
        }
        Ok(())
    }

    /// Docks each body that displaces nothing while another is in its load, so that this can be dug. One that touches the
    /// ground has to ride, or it would dig that.
    fn dock_visited(&mut self) -> Result<()> {
        let contacts = &mut self.scratch.contacts;
        for index in 0..contacts.visits.len() {
            let pair @ [host, _] = contacts.visits[index];
            let Some(placement) = contacts.placements[host as usize] else { continue };
            let (stamp, meets) = (self.store.carrier(host).stamp(), contacts.load_meets(&self.store, pair));
            let witness = &mut contacts.witnesses[host as usize];
            if meets
                && (placement.is_docked
                    || !placement.touches_ground(stamp, &self.store, witness, &mut contacts.heights)?)
            {
                pair.into_iter()
                    .for_each(|slot| contacts.placements[slot as usize].iter_mut().for_each(|it| it.is_docked = true));
            }
        }
        Ok(())
    }

    /// Docks the riding bodies that moving soil has come near.
    pub fn dock_touched(&mut self) -> Result<()> {
        if self.bodies.leaders().any(|(slot, body)| body.options.displaces && !self.store.carrier(slot).is_docked()) {
            self.find_contacts(None)?;
            self.dock_against_soil()?;
            self.land()?;
        }
        Ok(())
    }
}
