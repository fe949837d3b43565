//! Moves one body by one sub-step, riding or docked.

use std::mem;

use glam::{DQuat, DVec2, DVec3, IVec2, IVec3};

use super::{
    Body, Workshop,
    dock::{self, footprint},
    intrude::{Intrusion, Push, make_way},
    patch::Patch,
    raster::whole_steps,
    ride::Ride,
    spread::{heading, shove},
};
use crate::{
    Result,
    soil::{
        area::Area,
        frame::{Frame, Rigid, floor, nearest, turn},
        ground::{Ground, Parcel, Place, tile::NONE},
        palette::Lump,
    },
};

/// A riding body may tilt this many radians before its load feels it. Jitter stays inside that, and tipping at any rate
/// passes through the same series of patches.
const TILT_STEP: f64 = 0.0255;

/// All that moving a body touches, apart from the body.
pub(crate) struct Site<'a> {
    pub ground: &'a mut Ground,
    pub frame: &'a Frame,
    pub workshop: &'a mut Workshop,
}

/// The point of a body that keeps its place in a cell when the body is drawn again: the middle of its load, or its own.
fn pivot(body: &Body) -> DVec3 {
    let bounds = body.bounds();
    if body.load.steps > 0 { body.load.center } else { (bounds.min + bounds.max) / 2.0 }
}

/// Where a patch that has the body's rotation goes on the grid.
fn berth_of(patch: &Patch, pose: Rigid, frame: &Frame) -> IVec3 {
    let corner = pose.position / frame.unit - patch.origin;
    nearest(corner).extend(whole_steps(corner.z))
}

impl Site<'_> {
    /// Draws the body with `rotation` into the spare patch. `phase` places its origin, if the pivot is not to stay.
    fn draw_spare(&mut self, body: &mut Body, rotation: DQuat, phase: Option<DVec2>) -> Result<()> {
        let Workshop { raster, spare, .. } = self.workshop;
        let phase = phase.unwrap_or_else(|| {
            let arm = (pivot(body) - body.patch.origin) * self.frame.unit;
            (pivot(body) - rotation * body.patch.rotation.conjugate() * arm / self.frame.unit).truncate()
        });
        raster.draw(&body.mesh, rotation, phase, self.frame, spare)?;
        body.unrest.reserve(spare)
    }

    /// Gives a riding body the spare patch, with its load on it, and leaves the old one as the spare.
    fn adopt_spare(&mut self, body: &mut Body, slot: u32) -> Result<()> {
        let Workshop { resampler, spare, falling, .. } = self.workshop;
        falling.try_reserve(body.patch.spans.len())?;
        if body.patch.spans.iter().any(|span| span.soil > 0) {
            let to_old = body.patch.body_to_patch(self.frame) * spare.body_to_patch(self.frame).inverse();
            resampler.carry(&body.patch, spare, &to_old, &mut self.ground.palette)?;
        }
        mem::swap(&mut body.patch, spare);
        body.unrest.mark_all(&body.patch);
        body.summarise(&self.ground.palette);
        self.let_fall(body, slot);
        Ok(())
    }

    /// Turns what has been spilled from a patch into falling soil, for which there must be room.
    fn let_fall(&mut self, body: &Body, slot: u32) {
        let Workshop { resampler, falling, .. } = self.workshop;
        if !resampler.spills.is_empty() {
            let transform = body.patch_to_field(self.frame);
            falling.extend(resampler.spills.drain(..).map(|(point, lump)| {
                let point = transform.transform_point3(point);
                (Parcel { cell: nearest(point), level: floor(point.z), lump }, slot)
            }));
        }
    }

    /// Drops a body's whole load from where it lies.
    pub fn drop_load(&mut self, body: &mut Body, slot: u32) -> Result<()> {
        self.workshop.falling.try_reserve(body.patch.spans.len())?;
        self.workshop.resampler.spills.try_reserve(body.patch.spans.len())?;
        let berth = body.berth;
        body.undock(slot, self.ground);
        for span in body.patch.spans.iter_mut().filter(|span| span.soil > 0) {
            let lump = Lump { steps: mem::take(&mut span.soil).into(), material: span.material };
            self.workshop.resampler.spills.push((span.at(span.top + lump.steps as i32), lump));
        }
        body.berth = berth;
        self.let_fall(body, slot);
        body.berth = None;
        body.summarise(&self.ground.palette);
        Ok(())
    }

    /// Puts a body at its target, through whatever lies between. An empty one forgets where it has been.
    pub fn teleport(&mut self, body: &mut Body, slot: u32) -> Result<()> {
        body.undock(slot, self.ground);
        if body.load.steps == 0 {
            self.redraw(body, slot, body.target)?;
        }
        self.ride_to(body, slot, body.target)?;
        body.teleports = false;
        Ok(())
    }

    /// Draws a riding body exactly as it is on the grid at `pose`.
    fn redraw(&mut self, body: &mut Body, slot: u32, pose: Rigid) -> Result<()> {
        self.draw_spare(body, pose.rotation, Some((pose.position / self.frame.unit).truncate()))?;
        self.adopt_spare(body, slot)
    }

    /// Moves a body that touches nothing at `pose`, tilting its load with it.
    pub fn ride_to(&mut self, body: &mut Body, slot: u32, pose: Rigid) -> Result<()> {
        body.undock(slot, self.ground);
        body.pose = pose;
        loop {
            let up = body.patch.rotation * pose.rotation.conjugate() * DVec3::Z;
            let tilt = libm::atan2(up.truncate().length(), up.z);
            if tilt <= TILT_STEP {
                return Ok(());
            }
            let axis = up.cross(DVec3::Z).try_normalize().unwrap_or(DVec3::X);
            let angle = if body.load.steps > 0 { TILT_STEP } else { (tilt / TILT_STEP).floor() * TILT_STEP };
            self.draw_spare(body, (DQuat::from_axis_angle(axis, angle) * body.patch.rotation).normalize(), None)?;
            self.adopt_spare(body, slot)?;
        }
    }

    /// One iteration on the load of a riding body.
    pub fn relax_riding(&mut self, body: &mut Body, slot: u32, dice: u64) -> Result<()> {
        let Workshop { resampler, falling, due, .. } = self.workshop;
        falling.try_reserve(body.patch.spans.len() * 2)?;
        let (palette, directions, spills) = (&mut self.ground.palette, self.ground.directions, &mut resampler.spills);
        let moved = Ride { patch: &mut body.patch, unrest: &mut body.unrest, palette, directions, spills }
            .iterate(dice, due)?;
        if !moved.is_empty() {
            let mut bounds = body.bounds();
            bounds.min = moved.min.as_dvec2().extend(bounds.min.z);
            bounds.max = (moved.max - 1).as_dvec2().extend(bounds.max.z);
            let cells = bounds.transformed(&body.patch_to_field(self.frame)).area(0);
            self.ground.moved = self.ground.moved.union(cells.clip(self.ground.grid));
            body.load.is_stale = true;
            self.let_fall(body, slot);
        }
        Ok(())
    }

    /// Whether the patch is the body at `rotation`, to within half a height step.
    fn is_drawn_at(&self, body: &Body, rotation: DQuat) -> bool {
        turn(body.patch.rotation, rotation) * body.radius(self.frame) <= self.frame.unit.min_element() / 2.0
    }

    /// Docks a riding body where it is.
    pub fn dock(&mut self, body: &mut Body, slot: u32) -> Result<()> {
        if body.berth.is_some() {
            return Ok(());
        }
        if body.load.steps == 0 || !self.is_drawn_at(body, body.pose.rotation) {
            self.redraw(body, slot, body.pose)?;
        }
        self.enter(body, slot, berth_of(&body.patch, body.pose, self.frame), None, IVec2::ZERO)
    }

    /// Moves a docked body to a pose at most a cell away: first its rotation, and then its place.
    pub fn push_to(&mut self, body: &mut Body, slot: u32, pose: Rigid) -> Result<()> {
        let Some(mut berth) = body.berth else { return Ok(()) };
        let point = body.patch.body_to_patch(self.frame).inverse().transform_point3(pivot(body));
        let way =
            heading((pose.affine().transform_point3(point) - body.pose.affine().transform_point3(point)).truncate());
        if !self.is_drawn_at(body, pose.rotation) {
            let (before, pivot_before) = (berth, pivot(body) + berth.as_dvec3());
            self.draw_spare(body, pose.rotation, None)?;
            let turned = self.workshop.spare.body_to_patch(self.frame).transform_point3(point);
            berth = nearest(pivot_before - turned).extend(berth_of(&self.workshop.spare, pose, self.frame).z);
            body.undock(slot, self.ground);
            self.adopt_spare(body, slot)?;
            let old = mem::take(&mut self.workshop.spare);
            let result = self.enter(body, slot, berth, Some((Some(&old), before)), way);
            self.workshop.spare = old;
            result?;
        }
        body.pose = pose;
        let end = berth_of(&body.patch, pose, self.frame);
        while berth != end {
            let before = berth;
            berth = (berth.truncate() + (end - berth).truncate().signum()).extend(end.z);
            body.undock(slot, self.ground);
            self.enter(body, slot, berth, Some((None, before)), way)?;
        }
        Ok(())
    }

    /// Docks a body at `berth` and displaces the soil there. `before` is its last patch, if that was another, and berth.
    pub fn enter(
        &mut self,
        body: &mut Body,
        slot: u32,
        berth: IVec3,
        before: Option<(Option<&Patch>, IVec3)>,
        heading: IVec2,
    ) -> Result<()> {
        dock::prepare(&body.patch, &mut body.layers, berth, self.ground)?;
        let most_intrusions = 2 * (2 * body.patch.spans.len() + self.ground.layers.len());
        self.workshop.intrusions.clear();
        self.workshop.intrusions.try_reserve(most_intrusions)?;
        self.ground.held.try_reserve(most_intrusions)?;
        let shift =
            before.filter(|(patch, _)| patch.is_none()).map_or(IVec2::ZERO, |(_, from)| (berth - from).truncate());
        let before = before.map(|(patch, from)| (patch.unwrap_or(&body.patch), from));
        let push = Push { slot, before, shift, heading, cell: self.frame.cell_in_steps() };
        let mut cut = Area::EMPTY;
        dock::insert(
            &body.patch,
            &mut body.layers,
            (slot, body.options.carries),
            berth,
            self.ground,
            |ground, spot| {
                cut = cut.union(make_way(ground, spot, &push, &mut self.workshop.intrusions));
            },
        );
        (body.berth, body.unrest.is_any) = (Some(berth), false);
        self.ground.wake(footprint(&body.patch, berth));
        self.ground.terrain_changed(cut);
        let Workshop { intrusions, search, .. } = self.workshop;
        intrusions.iter().filter(|it| it.is_scooped).for_each(|scooped| shove(self.ground, scooped, &push));
        if intrusions.iter().any(|it| it.lump.steps > 0) {
            search.displace(self.ground, intrusions, &push)
        } else {
            Ok(())
        }
    }

    /// Puts soil on a place in an open tile, and what does not fit there in the nearest room.
    pub fn deposit(&mut self, place: Place, mut lump: Lump) -> Result<()> {
        self.ground.put(place, &mut lump, i32::MAX);
        if lump.steps == 0 {
            return Ok(());
        }
        let high = self.ground.surface(place).top + 1;
        let push = Push { slot: NONE, before: None, shift: IVec2::ZERO, heading: IVec2::ZERO, cell: 0 };
        let mut intrusion = [Intrusion { place, low: high - 2, high, lump, is_scooped: false }];
        self.workshop.search.displace(self.ground, &mut intrusion, &push)
    }
}
