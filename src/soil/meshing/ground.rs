//! The terrain round a docked load, which the load runs on into while its body digs.

use glam::{DAffine3, DVec3, IVec2};

use crate::soil::terrain::{Terrain, tile::NO_DATA};

#[derive(Clone, Copy)]
pub struct Ground<'a> {
    pub terrain: &'a Terrain,
    /// While the stamp is docked, the field's cell that its first is on.
    pub anchor: Option<IVec2>,
    /// From the field's lattice.
    pub to_stamp: DAffine3,
}

impl Ground<'_> {
    /// The top of the terrain in a column of a docked stamp, if that is higher than `level`.
    pub fn over(&self, cell: IVec2, level: f64) -> Option<DVec3> {
        let cell = self.anchor? + cell;
        let height = self.terrain.height(cell);
        Some(self.to_stamp.transform_point3(cell.extend(height).as_dvec3()))
            .filter(|top| height != NO_DATA && top.z > level)
    }
}
