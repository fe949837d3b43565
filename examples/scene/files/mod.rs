//! Reads users' text and mesh files.
//!
//! The crates for STL and OBJ each refuse or misread forms that CAD programs write, so those two are read here.

mod obj;
mod stl;

use std::{collections::HashMap, fs, path::Path, str::FromStr};

use anyhow::{Context, Result, bail, ensure};
use earcut::{Earcut, utils3d::project3d_to_2d};
use glam::DVec2;

/// Bytes in UTF-8, or in the encoding that their byte order mark names, with each line ended by `\n`.
fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n")
}

pub fn text(path: &Path) -> Result<String> {
    Ok(decode(&fs::read(path)?))
}

/// Tools set to some languages write a decimal comma.
pub fn number<T: FromStr>(word: &str) -> Result<T> {
    let parsed = word.parse().or_else(|_| word.replacen(',', ".", 1).parse());
    parsed.ok().with_context(|| format!("{word:?} is not a number"))
}

/// Both formats hold single precision.
type Point = [f32; 3];

fn point(words: &[&str]) -> Result<Point> {
    let [x, y, z, ..] = words else { bail!("a vertex needs 3 numbers") };
    Ok([number(x)?, number(y)?, number(z)?])
}

#[derive(Default)]
pub struct Mesh {
    pub vertices: Vec<[f64; 3]>,
    pub triangles: Vec<[u32; 3]>,
    /// Each vertex's index, by its bits.
    indices: HashMap<[u32; 3], u32>,
}

impl Mesh {
    fn add_face(&mut self, corners: &[Point]) -> Result<()> {
        ensure!(corners.as_flattened().iter().all(|value| value.is_finite()), "a vertex is not finite");
        for triangle in triangulate(corners) {
            let indices = triangle.map(|corner| {
                *self.indices.entry(corners[corner].map(f32::to_bits)).or_insert_with(|| {
                    self.vertices.push(corners[corner].map(f64::from));
                    self.vertices.len() as u32 - 1
                })
            });
            self.triangles.push(indices);
        }
        Ok(())
    }
}

/// A fan from the first corner, unless that would fold over, as it can in a concave face.
fn triangulate(corners: &[Point]) -> Vec<[usize; 3]> {
    let fan: Vec<_> = (2..corners.len()).map(|last| [0, last - 1, last]).collect();
    let (points, mut flat): (Vec<_>, _) = (corners.iter().map(|corner| corner.map(f64::from)).collect(), Vec::new());
    if fan.len() < 2 || !project3d_to_2d(&points, points.len(), &mut flat) {
        return fan;
    }
    let areas = fan.iter().map(|triangle| {
        let [a, b, c] = triangle.map(|corner| DVec2::from(flat[corner]));
        (b - a).perp_dot(c - a)
    });
    if areas.clone().all(|area| area >= 0.0) || areas.clone().all(|area| area <= 0.0) {
        return fan;
    }
    let mut ears = Vec::new();
    Earcut::new().earcut(flat, &[], &mut ears);
    ears.as_chunks().0.into()
}

/// The mesh in `bytes`, in the format that a file's `extension` names.
pub fn parse_mesh(extension: &str, bytes: &[u8]) -> Result<Mesh> {
    let mesh = match extension.to_ascii_lowercase().as_str() {
        "stl" => stl::parse(bytes)?,
        "obj" => obj::parse(&decode(bytes))?,
        _ => bail!("a mesh must be an .stl or an .obj file"),
    };
    ensure!(!mesh.triangles.is_empty(), "it has no triangles");
    Ok(mesh)
}

pub fn mesh(path: &Path) -> Result<Mesh> {
    parse_mesh(&path.extension().unwrap_or_default().to_string_lossy(), &fs::read(path)?)
}
