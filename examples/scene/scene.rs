//! A scene file, and the field that it describes.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use glam::{DQuat, DVec3};
use serde::Deserialize;
use talus::soil::{BodyId, BodyOptions, Field, Geometry, Options, Pose, Quaternion};

use crate::{files, units::Units};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scene {
    cells: Option<[u32; 2]>,
    cell_size: Option<f64>,
    height_step: Option<f64>,
    repose_angle: Option<f64>,
    max_iterations: Option<u32>,
    cell_buffer: Option<u32>,
    neighbours: Option<u32>,
    terrain: Option<Terrain>,
    body: Option<Body>,
    #[serde(default)]
    poses: Vec<[f64; 7]>,
    /// More bodies, each with its own path.
    #[serde(default)]
    actors: Vec<Actor>,
    #[serde(default)]
    pub marks: BTreeMap<String, usize>,
    #[serde(skip)]
    folder: PathBuf,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
enum Terrain {
    Cylinder { radius_cells: f64, height: f64 },
    File(PathBuf),
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase", deny_unknown_fields)]
enum Body {
    Bucket { joint: [f64; 3], base: [f64; 3], teeth: [f64; 3], width: f64 },
    Blade { joint: [f64; 3], base: [f64; 3], teeth: [f64; 3], width: f64 },
    Box { half_extents: [f64; 3] },
    Mesh { file: PathBuf, scale: Option<f64> },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Actor {
    body: Body,
    /// A step, a position, and degrees of roll, pitch and yaw. Poses between keys are interpolated.
    keys: Vec<(usize, f64, f64, f64, f64, f64, f64)>,
}

/// The longest scene, in steps.
const MOST_STEPS: usize = 10_000_000;

/// A body in the field, and its pose at each step. It rests at the last one.
pub struct Track {
    pub body: BodyId,
    pub poses: Vec<Pose>,
}

/// The terrain's height at the start, in metres, for a column and a row.
pub type Start = Box<dyn Fn(u32, u32) -> f64>;

impl Actor {
    fn poses(&self) -> Result<Vec<Pose>> {
        let is_ordered = self.keys.first().is_some_and(|key| key.0 == 0) && self.keys.is_sorted_by(|a, b| a.0 < b.0);
        ensure!(
            is_ordered && self.keys.iter().all(|key| key.0 < MOST_STEPS),
            "keys must rise from step 0 to under {MOST_STEPS}"
        );
        let keys: Vec<_> =
            self.keys.iter().map(|&(at, x, y, z, a, b, c)| (at, DVec3::new(x, y, z), DVec3::new(a, b, c))).collect();
        let pose = |position: DVec3, degrees: DVec3| {
            let [roll, pitch, yaw] = degrees.to_array().map(f64::to_radians);
            let [x, y, z, w] = DQuat::from_euler(glam::EulerRot::ZYX, yaw, pitch, roll).to_array();
            Pose { position: position.into(), rotation: Quaternion { w, x, y, z } }
        };
        let legs = keys.iter().zip(&keys[1..]).flat_map(|(from, to)| {
            let shares = (1..=to.0 - from.0).map(|done| done as f64 / (to.0 - from.0) as f64);
            shares.map(|share| pose(from.1.lerp(to.1, share), from.2.lerp(to.2, share)))
        });
        Ok([pose(keys[0].1, keys[0].2)].into_iter().chain(legs).collect())
    }
}

impl Scene {
    pub fn read(path: &Path) -> Result<Self> {
        let mut scene: Self = serde_json::from_str(&files::text(path)?)?;
        ensure!(scene.body.is_some() != scene.poses.is_empty(), "a scene needs both a body and poses, or neither");
        ensure!(scene.has_bodies() || scene.marks.is_empty(), "marks need a scene with poses");
        scene.folder = path.parent().unwrap_or(Path::new("")).to_owned();
        Ok(scene)
    }

    pub fn has_bodies(&self) -> bool {
        self.body.is_some() || !self.actors.is_empty()
    }

    /// Makes the field, with the options as `adjust` leaves them.
    pub fn field(&self, units: &Units, adjust: impl FnOnce(&mut Options)) -> Result<(Field, Start)> {
        let has_file = matches!(self.terrain, Some(Terrain::File(_)));
        ensure!(has_file || *units == Units::default(), "--xy-unit, --z-unit and --nodata need a terrain file");
        let (mut options, start): (_, Start) = match (&self.terrain, self.cells, self.cell_size) {
            (Some(Terrain::File(file)), ..) => {
                let path = self.folder.join(file);
                let raster = units.read(&path).with_context(|| format!("in {path:?}"))?;
                let (size, cell) = (raster.size, raster.cell_size);
                ensure!(
                    self.cells.is_none_or(|it| it == size)
                        && self.cell_size.is_none_or(|it| (it / cell - 1.0).abs() < 1e-6),
                    "{path:?} has {size:?} cells of {cell} m: leave out the scene's cells and cell_size"
                );
                let mut options = Options::new(raster.size[0], raster.size[1], raster.cell_size);
                options.origin = raster.origin;
                (options, Box::new(move |x, y| raster.heights[y as usize * raster.size[0] as usize + x as usize]))
            }
            (terrain, Some([width, height]), Some(cell_size)) => {
                let mut options = Options::new(width, height, cell_size);
                let middle = [width / 2, height / 2].map(f64::from);
                options.origin = middle.map(|cells| -cells * cell_size);
                let (radius, top) = match *terrain {
                    Some(Terrain::Cylinder { radius_cells, height }) => (radius_cells, height),
                    _ => (0.0, 0.0),
                };
                let squared = move |x, y| (f64::from(x) - middle[0]).powi(2) + (f64::from(y) - middle[1]).powi(2);
                (options, Box::new(move |x, y| if squared(x, y) <= radius * radius { top } else { 0.0 }))
            }
            _ => bail!("a scene needs cells and cell_size, or a terrain file"),
        };
        options.height_step = self.height_step.unwrap_or(options.height_step);
        options.repose_angle = self.repose_angle.unwrap_or(options.repose_angle);
        options.max_iterations = self.max_iterations.unwrap_or(options.max_iterations);
        options.cell_buffer = self.cell_buffer.unwrap_or(options.cell_buffer);
        options.neighbours = self.neighbours.unwrap_or(options.neighbours);
        adjust(&mut options);
        let field = if self.terrain.is_some() { Field::from_fn(&options, &start) } else { Field::new(&options) };
        Ok((field?, start))
    }

    /// Adds the bodies.
    pub fn cast(&self, field: &mut Field, options: BodyOptions) -> Result<Vec<Track>> {
        let listed = self
            .poses
            .iter()
            .map(|&[px, py, pz, w, x, y, z]| Pose { position: [px, py, pz], rotation: Quaternion { w, x, y, z } });
        let first = self.body.iter().map(|body| (body, Ok(listed.clone().collect())));
        let tracks = first.chain(self.actors.iter().map(|actor| (&actor.body, actor.poses()))).map(|(body, poses)| {
            let mesh;
            let geometry = match *body {
                Body::Bucket { joint, base, teeth, width } => Geometry::Bucket { joint, base, teeth, width },
                Body::Blade { joint, base, teeth, width } => Geometry::Blade { joint, base, teeth, width },
                Body::Box { half_extents } => Geometry::Box { half_extents },
                Body::Mesh { ref file, scale } => {
                    let path = self.folder.join(file);
                    mesh = files::mesh(&path).with_context(|| format!("in {path:?}"))?;
                    Geometry::Mesh {
                        vertices: &mesh.vertices,
                        triangles: &mesh.triangles,
                        scale: [scale.unwrap_or(1.0); 3],
                    }
                }
            };
            let poses: Vec<Pose> = poses?;
            Ok(Track { body: field.add_body(&[geometry.into()], poses[0], options)?, poses })
        });
        tracks.collect()
    }
}
