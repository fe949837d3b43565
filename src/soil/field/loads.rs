//! Reports the soil on bodies.

use glam::DVec3;

use super::Field;
use crate::{
    Result,
    soil::{bodies::BodyId, store::palette::place},
};

/// The soil on a body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Load {
    /// In height steps of one cell, exactly.
    pub steps: i64,
    /// In cubic metres.
    pub volume: f64,
    /// In kilograms.
    pub mass: f64,
    /// Its centre of mass in the world, or the body's origin if there is none.
    pub center: [f64; 3],
    /// The direction of one side of its columns, which are squares one cell wide.
    pub axis: [f64; 3],
}

/// One layer of a body as the soil sees it: three points in the world, one over another.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyColumn {
    /// The layer's underside.
    pub bottom: [f64; 3],
    /// Its upper side, which the soil rests on.
    pub top: [f64; 3],
    /// The top of the soil. It equals `top` where there is none.
    pub surface: [f64; 3],
    /// The soil's thickness in metres.
    pub soil: f64,
    /// The soil's material. The columns of a mixture each show one of its materials, in proportion.
    pub material: u32,
}

impl Field {
    /// The soil on a body, as of the last step.
    pub fn load(&self, id: BodyId) -> Result<Load> {
        let (slot, frame) = (self.slot(id)?, self.site.frame());
        let (load, transform, pose) = (self.site.load(slot), self.site.to_field(slot), self.site.bodies()[slot].pose);
        let center = if load.steps > 0 { transform.transform_point3(load.center) } else { pose.position / frame.unit };
        Ok(Load {
            steps: load.steps,
            volume: load.steps as f64 * frame.step_volume(),
            mass: load.mass as f64 * frame.step_volume(),
            center: frame.host(center),
            axis: frame.swap((transform.transform_vector3(DVec3::X) * frame.unit).normalize()).into(),
        })
    }

    /// Every layer of a body, loaded or not. To draw the load, see [`load_mesh`](Self::load_mesh).
    pub fn body_columns(&self, id: BodyId) -> Result<impl Iterator<Item = BodyColumn>> {
        let (slot, frame) = (self.slot(id)?, self.site.frame());
        let transform = self.site.to_field(slot);
        let spans = self.site.store().carrier(self.site.bodies().leader(slot)).spans();
        Ok(spans.filter(move |span| u32::from(span.body) == slot).map(move |span| {
            let at = |height: i32| frame.host(transform.transform_point3(span.at(height)));
            let (soil, material) = (
                self.metres(span.soil),
                self.site.store().palette().some_material(span.lump(), place(span.cell)).into(),
            );
            BodyColumn { bottom: at(span.bottom), top: at(span.top), surface: at(span.surface().top), soil, material }
        }))
    }
}
