//! Checks a body that was read from a snapshot, and rebuilds what the snapshot leaves out.

use glam::{DQuat, DVec3};

use super::{
    Body, dock,
    patch::{MARGIN, Patch},
};
use crate::{
    Result, memory,
    soil::{
        MAX_SUBSTEPS,
        field::bodies::substeps,
        frame::Frame,
        ground::{Ground, saved::require},
        rule::HIGHEST,
    },
};

fn is_rotation(rotation: DQuat) -> bool {
    (rotation.length() - 1.0).abs() < 1e-9
}

impl Patch {
    /// Checks the patch against the box that its mesh fills, from `min` to `max` on its lattice.
    fn revive(&mut self, (min, max): (DVec3, DVec3), materials: usize) -> Result<()> {
        let (margin, far) = (f64::from(MARGIN), self.size.as_dvec2().extend(self.height.into()));
        // Rounding out to whole cells, and then to an odd width, adds up to 2.5 and the raster's slack.
        let is_near = |a: DVec3, b: DVec3| (a - b).abs().cmple(DVec3::splat(3.0)).all();
        let sides = DVec3::new(margin, margin, 0.0);
        require(
            is_near(min, sides) && is_near(max + sides, far) && self.size.min_element() > 2 * MARGIN,
            "body's size",
        )?;
        require(self.size.x % 2 == 1 && !self.spans.is_empty(), "body's size")?;

        let area = self.area();
        self.starts = memory::with_capacity(area.count() + 1)?;
        for (index, span) in self.spans.iter().enumerate() {
            let above = self.spans.get(index + 1).filter(|next| next.cell == span.cell);
            let is_solid = 0 <= span.bottom && span.bottom < span.top && span.top <= self.height.min(span.ceiling);
            let is_stacked = is_solid && span.ceiling == above.map_or(HIGHEST, |next| next.bottom);
            let fits = is_stacked
                && (0..=span.ceiling - span.top).contains(&span.soil)
                && (span.material as usize) < materials;
            require(
                fits && area.grown(-MARGIN).contains(span.cell) && area.index(span.cell) + 1 >= self.starts.len(),
                "body's layers",
            )?;
            self.starts.resize(area.index(span.cell) + 1, index as u32);
        }
        self.starts.resize(area.count() + 1, self.spans.len() as u32);
        Ok(())
    }
}

impl Body {
    pub fn revive(&mut self, slot: u32, ground: &mut Ground, frame: &Frame) -> Result<()> {
        let Self { mesh, patch, unrest, pose, target, .. } = self;
        let is_indexed = mesh.triangles.iter().flatten().all(|&corner| (corner as usize) < mesh.vertices.len());
        require(
            is_indexed && !mesh.triangles.is_empty() && mesh.vertices.iter().all(|vertex| vertex.is_finite()),
            "mesh",
        )?;
        mesh.validate(frame)?;
        let is_placed =
            |position: DVec3| (position / frame.unit).abs().cmple(DVec3::splat(Frame::BODY_RANGE + 1.0)).all();
        require([pose.rotation, target.rotation, patch.rotation].into_iter().all(is_rotation), "rotations")?;
        require(is_placed(pose.position) && is_placed(target.position) && patch.origin.is_finite(), "poses")?;

        let to_patch = patch.body_to_patch(frame);
        let bounds = super::mesh::box_round(mesh.vertices.iter().map(|&vertex| to_patch.transform_point3(vertex)));
        require(
            (i64::from(patch.size.x) * i64::from(patch.size.y) + 63) / 64 == unrest.bits.len() as i64,
            "body's size",
        )?;
        patch.revive(bounds, ground.palette.entries.len())?;
        require(self.teleports || substeps(self, self.target, frame) <= f64::from(2 * MAX_SUBSTEPS), "poses")?;
        self.summarise(&ground.palette);
        require(self.feeler.as_ref().is_none_or(|feeler| feeler.is_sound()), "forces")?;
        require(self.options.carries || self.load.steps == 0, "loads")?;

        let Some(berth) = self.berth else { return Ok(()) };
        let offset = berth.as_dvec3() + self.patch.origin - self.pose.position / frame.unit;
        require(offset.abs().max_element() < 4.0 && self.options.displaces, "poses")?;
        // The grid relaxes a docked load. If the patch did too, what it spilled would be in both.
        require(!self.unrest.is_any, "loads")?;
        let area = dock::footprint(&self.patch, berth);
        ground.pieces(area).try_for_each(|piece| ground.saved_spot(piece.min).map(drop))?;
        ground.cover(area, self.patch.spans.len())?;
        self.layers.try_reserve(self.patch.spans.len())?;
        dock::insert(&self.patch, &mut self.layers, (slot, self.options.carries), berth, ground, |_, _| {});
        Ok(())
    }
}
