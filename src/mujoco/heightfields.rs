//! Keeps a model's heightfields equal to the terrain.

use glam::{DMat3, DVec2, DVec3, UVec2};

use super::{
    Adapter,
    model::{kind, rotation},
};
use crate::{
    Error, Result,
    coupling::{HeightfieldOptions, Prop},
    error::invalid,
    ffi::mujoco::engine::Engine,
    memory,
    soil::{Field, Format},
};

/// The share of a cell by which a heightfield's samples may miss the field's, for numbers rounded in a model's file.
const MISFIT: f64 = 0.01;

/// A geom whose samples lie on every so many of the field's.
#[derive(Clone, Copy)]
pub struct Follower {
    pub geom: usize,
    pub coarsening: u32,
    /// The height that it stores as 0.
    pub lowest: f64,
    /// One that collides is a *footing*. Its heights are the coupling's, which keeps them out of the props.
    pub is_footing: bool,
}

impl Engine {
    /// A heightfield geom's columns and rows, its half sides, and the metres that it stores as 1.
    pub fn heightfield(&self, geom: usize) -> (UVec2, DVec2, f64) {
        let asset = self.geom_dataid()[geom] as usize;
        let [x, y, span, _] = self.hfield_size()[asset];
        (UVec2::new(self.hfield_ncol()[asset] as u32, self.hfield_nrow()[asset] as u32), DVec2::new(x, y), span)
    }

    fn samples(&mut self, geom: usize) -> &mut [f32] {
        let first = self.hfield_adr()[self.geom_dataid()[geom] as usize] as usize;
        &mut self.hfield_data_mut()[first..]
    }

    fn fit(&self, geom: usize, field: &Field) -> Result<Follower> {
        let (options, (size, half, _), place) =
            (field.options(), self.heightfield(geom), DVec3::from(self.geom_xpos()[geom]));
        let (cell, origin, cells) = (options.cell_size, DVec2::from(options.origin), UVec2::from(options.size) - 1);
        let coarsening = (libm::round(2.0 * half.x / f64::from(size.x - 1) / cell) as u32).max(1);
        let misses =
            [place.truncate() - half - origin, 2.0 * half - (size - 1).as_dvec2() * (f64::from(coarsening) * cell)];
        let is_upright = rotation(self.geom_xmat()[geom]).abs_diff_eq(DMat3::IDENTITY, 1e-8);
        if misses.iter().all(|it| it.abs().max_element() <= MISFIT * cell)
            && cells / coarsening == size - 1
            && is_upright
        {
            return Ok(Follower { geom, coarsening, lowest: place.z, is_footing: self.can_collide(geom) });
        }
        let (radii, [columns, rows]) = (cells.as_dvec2() * (cell / 2.0), options.size);
        Err(Error::InvalidArgument(format!(
            "the samples of {} are not on the field's: give it nrow={rows}, ncol={columns}, radii of {:.4} and {:.4}, its centre \
             at x={:.4}, y={:.4} and no turn; or leave it out of the option `heightfields`",
            self.geom_label(geom),
            radii.x,
            radii.y,
            origin.x + radii.x,
            origin.y + radii.y
        )))
    }
}

impl Adapter {
    /// Has those `geoms` follow the terrain, or else each heightfield that overlaps the field and is not only scenery.
    pub fn follow(&mut self, field: &Field, geoms: Option<&[i32]>) -> Result<()> {
        self.engine.mj_kinematics()?;
        let (engine, options) = (&self.engine, field.options());
        let is_heightfield = |geom: usize| engine.geom_type().get(geom) == Some(&kind::HEIGHTFIELD);
        if let Some(stranger) = geoms.into_iter().flatten().find(|&&it| !is_heightfield(it as usize)) {
            return Err(invalid("a heightfield", stranger, "be the id of such a geom"));
        }
        let half = (UVec2::from(options.size) - 1).as_dvec2() * (options.cell_size / 2.0);
        let overlaps = |geom: usize| {
            let apart = DVec3::from(engine.geom_xpos()[geom]).truncate() - DVec2::from(options.origin) - half;
            (apart.abs() - half - engine.heightfield(geom).1).max_element() < -MISFIT * options.cell_size
        };
        let is_chosen = |&geom: &usize| {
            is_heightfield(geom)
                && (engine.can_collide(geom) || !engine.is_scenery(geom))
                && geoms.map_or_else(|| overlaps(geom), |it| it.contains(&(geom as i32)))
                && self.kept.heightfields.iter().all(|it| it.geom != geom)
        };
        for follower in memory::try_collect((0..engine.ngeom()).filter(is_chosen).map(|geom| engine.fit(geom, field)))?
        {
            let (Follower { geom, coarsening, lowest, .. }, (size, _, span)) =
                (follower, self.engine.heightfield(follower.geom));
            self.kept.heightfields.try_reserve(1)?;
            if follower.is_footing {
                let added = self
                    .kept
                    .coupling
                    .add_heightfield(field, HeightfieldOptions { coarsening, range: Some([lowest, lowest + span]) });
                added.map_err(advised(self.engine.geom_label(geom)))?;
            }
            self.kept.heightfields.push(follower);
            let format = Format {
                offset: lowest,
                scale: span,
                lowest: 0.0,
                highest: 1.0,
                no_data: 0.0,
                coarsening,
                ..Format::default()
            };
            let samples = self.engine.samples(geom);
            field.export(&[field.grid()], &format, |x, y, share| samples[(y * size.x + x) as usize] = share as f32)?;
        }
        Ok(())
    }

    pub fn heightfields(&self) -> impl Iterator<Item = usize> {
        self.kept.heightfields.iter().map(|it| it.geom)
    }

    /// Whether a step writes to the model.
    pub fn has_footing(&self) -> bool {
        !self.kept.coupling.heightfields().is_empty()
    }

    pub(super) fn update_footings(&mut self, field: &mut Field) -> Result<()> {
        let Some(first) = self.kept.heightfields.iter().find(|it| it.is_footing).map(|it| it.geom) else {
            return Ok(());
        };
        let (engine, footings, props) =
            (&self.engine, self.kept.heightfields.iter().filter(|it| it.is_footing), &mut self.loading.props);
        let stands = |&geom: &usize| {
            engine.body_treeid()[engine.body_of(geom)] >= 0 && footings.clone().any(|it| engine.collides(it.geom, geom))
        };
        props.clear();
        for (centre, sides) in (0..engine.ngeom()).filter(stands).map(|geom| engine.box_round(geom)) {
            let half = sides.into_iter().map(DVec3::abs).sum::<DVec3>();
            memory::push(props, Prop { min: (centre - half).into(), max: (centre + half).into() })?;
        }
        let updated = self.kept.coupling.update_ground(field, props);
        self.copy_patches();
        updated.map_err(|error| advised(self.engine.geom_label(first))(error))
    }

    /// Writes what has changed in the coupling's heightfields into the model's.
    pub(super) fn copy_patches(&mut self) {
        for (footing, ours) in
            self.kept.heightfields.iter().filter(|it| it.is_footing).zip(self.kept.coupling.heightfields())
        {
            let span = self.engine.heightfield(footing.geom).2;
            let samples = self.engine.samples(footing.geom);
            for (patch, y) in ours.patches().iter().flat_map(|it| (it.y..it.y + it.height).map(move |y| (it, y))) {
                let first = (y * ours.size()[0] + patch.x) as usize;
                for (sample, &height) in
                    samples[first..].iter_mut().zip(&ours.heights()[first..][..patch.width as usize])
                {
                    // No data, which is NaN, becomes the lowest.
                    let share = (f64::from(height) - footing.lowest) / span;
                    *sample = if share > 0.0 { share.min(1.0) as f32 } else { 0.0 };
                }
            }
        }
    }
}

fn advised(geom: String) -> impl FnOnce(Error) -> Error {
    move |error| match error {
        Error::InvalidArgument(why) => {
            Error::InvalidArgument(format!("{why}, by lowering {geom} and raising its elevation"))
        }
        other => other,
    }
}
