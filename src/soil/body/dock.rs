//! Puts a body's spans into the grid as layers, and takes them out again.

use glam::IVec3;

use super::{Body, patch::Patch};
use crate::{
    Result,
    soil::{
        area::Area,
        ground::{
            Ground, Spot, Stratum,
            tile::{NO_DATA, NONE},
        },
    },
};

/// The cells of the field under a patch at `berth`.
pub fn footprint(patch: &Patch, berth: IVec3) -> Area {
    Area::sized(berth.truncate(), patch.size)
}

/// Each column of the patch that has spans and ground under it, with the indices of those spans.
#[inline(always)]
fn each_column(
    patch: &Patch,
    berth: IVec3,
    ground: &mut Ground,
    mut visit: impl FnMut(&mut Ground, Spot, std::ops::Range<usize>),
) {
    let mut first = 0;
    for spans in patch.spans.chunk_by(|a, b| a.cell == b.cell) {
        if let Some(spot) =
            ground.spot(spans[0].cell + berth.truncate()).filter(|&spot| ground.terrain(spot) != NO_DATA)
        {
            visit(ground, spot, first..first + spans.len());
        }
        first += spans.len();
    }
}

impl Body {
    /// Copies the soil on the body's layers to its spans, and tells whether any differed.
    pub fn copy_load(&mut self, ground: &Ground) -> bool {
        let mut differs = false;
        for (span, &id) in self.patch.spans.iter_mut().zip(&self.layers) {
            if let Some(layer) = ground.layers.get(id as usize) {
                differs |= (span.soil, span.material) != (layer.soil, layer.material);
                (span.soil, span.material) = (layer.soil, layer.material);
            }
        }
        differs
    }

    /// Takes the body and its load out of the grid, if it is in.
    pub fn undock(&mut self, slot: u32, ground: &mut Ground) {
        let Some(berth) = self.berth.take() else { return };
        if self.copy_load(ground) {
            self.summarise(&ground.palette);
        }
        each_column(&self.patch, berth, ground, |ground, spot, _| ground.remove_layers(spot, slot));
        self.layers.clear();
        ground.wake(footprint(&self.patch, berth));
        self.unrest.mark_all(&self.patch);
    }
}

/// Does every allocation that docking `patch` at `berth` needs.
pub fn prepare(patch: &Patch, layers: &mut Vec<u32>, berth: IVec3, ground: &mut Ground) -> Result<()> {
    layers.try_reserve(patch.spans.len())?;
    ground.prepare_layers(footprint(patch, berth), patch.spans.len())
}

/// Puts a patch and its load into a prepared berth, and lists the layers that its spans become. `settle` is then given
/// each column, whose soil may not fit.
#[inline(always)]
pub fn insert(
    patch: &Patch,
    layers: &mut Vec<u32>,
    (slot, carries): (u32, bool),
    berth: IVec3,
    ground: &mut Ground,
    mut settle: impl FnMut(&mut Ground, Spot),
) {
    layers.clear();
    layers.resize(patch.spans.len(), NONE);
    each_column(patch, berth, ground, |ground, spot, indices| {
        for (span, id) in patch.spans[indices.clone()].iter().zip(&mut layers[indices]) {
            let layer =
                Stratum::new(span.bottom + berth.z, span.top + berth.z, span.soil, span.material, slot, carries);
            *id = ground.insert_layer(spot, layer);
        }
        ground.fit_ceilings(spot);
        settle(ground, spot);
    });
}
