//! What the bodies of a batch feel, carry and see.

use std::iter;

use super::{Batch, Member};
use crate::{
    Error, Result, memory,
    soil::{BodyId, Field, Forces, Load},
};

/// The arguments of [`Field::height_patch`], for a patch round each body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PatchOptions {
    /// The samples along the body's x, and across it.
    pub counts: [u32; 2],
    /// In metres.
    pub spacing: f64,
    /// Whether soil on bodies counts.
    pub with_loads: bool,
}

/// What [`Batch::read`] gives, in the order of its rows.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Readings {
    /// The soil's force on each body, and its load.
    pub bodies: Vec<(Forces, Load)>,
    /// The patches, one after another.
    pub heights: Vec<f64>,
}

impl PatchOptions {
    fn round(self, field: &Field, body: BodyId) -> Result<impl Iterator<Item = f64>> {
        field.height_patch(field.pose(body)?, self.counts, self.spacing, self.with_loads)
    }

    fn samples(self) -> usize {
        (self.counts[0] as usize).saturating_mul(self.counts[1] as usize)
    }
}

impl<M: Member> Batch<'_, M> {
    /// Reads bodies as of the last step, each with a height patch if `patch` is given.
    pub fn read(&mut self, rows: &[(usize, BodyId)], patch: Option<PatchOptions>) -> Result<Readings> {
        if let (Some(patch), Some(&(field, body))) = (patch, rows.first()) {
            // Before any memory is taken for it.
            self.checked(iter::once((field, body)), |field, &body| patch.round(field, body).map(drop))?;
        }
        let samples = patch.map_or(0, PatchOptions::samples);
        let mut heights = memory::filled(0.0, samples.checked_mul(rows.len()).ok_or(Error::OutOfMemory)?)?;
        let (mut bodies, mut patches) = (memory::filled(None, rows.len())?, heights.chunks_mut(samples.max(1)));
        let rows = rows.iter().zip(&mut bodies).map(|(&(field, body), out)| (field, (body, out, patches.next())));
        let mut rows = self.checked(rows, |field, &(body, ..)| field.body_options(body).map(drop))?;
        self.each_with_rows(&mut rows, |field, rows| {
            for (body, out, heights) in rows.iter_mut().map(|row| &mut row.item) {
                **out = Some((field.forces(*body)?, field.load(*body)?));
                if let (Some(patch), Some(heights)) = (patch, heights) {
                    heights.iter_mut().zip(patch.round(field, *body)?).for_each(|(out, height)| *out = height);
                }
            }
            Ok(())
        })?;
        Ok(Readings { bodies: memory::collect(bodies.into_iter().flatten())?, heights })
    }
}
