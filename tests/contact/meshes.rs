//! The real meshes, and small ones that stand in for them.

use std::{f64::consts::TAU, path::PathBuf, sync::LazyLock};

use glam::DVec2;
use talus::soil::Geometry;

pub static REAL_BLADE: LazyLock<Mesh> = LazyLock::new(|| read("d37_blade.stl"));
pub static REAL_BUCKET: LazyLock<Mesh> = LazyLock::new(|| read("zx120_bucket.stl"));
pub static LARGE_BUCKET: LazyLock<Mesh> = LazyLock::new(|| read("zx200_bucket.stl"));
pub static VIPER_WHEEL: LazyLock<Mesh> = LazyLock::new(|| read("viper_wheel.obj"));

/// A mouldboard 2 m wide and 0.6 m high, with a sharp edge and a thick back.
pub static CURVED_BLADE: LazyLock<Mesh> = LazyLock::new(|| {
    let face = [[0.2, -0.3], [0.09, -0.18], [0.03, -0.03], [0.04, 0.14], [0.12, 0.3]];
    let back = [[0.18, -0.3], [0.0, -0.22], [-0.08, -0.03], [-0.07, 0.14], [0.05, 0.3]];
    extrude(face.into_iter().zip(back).map(|(face, back)| [face.into(), back.into()]), 2.0)
});

/// A rim of the VIPER wheel's size, with 12 lugs 2 cm high.
pub static LUGGED_WHEEL: LazyLock<Mesh> = LazyLock::new(|| {
    const CORNERS: u32 = 72;
    let rung = |corner: u32| {
        let outwards = DVec2::from_angle(TAU * f64::from(corner) / f64::from(CORNERS));
        [outwards * if corner.is_multiple_of(6) { 0.25 } else { 0.23 }, outwards * 0.2]
    };
    extrude((0..=CORNERS).map(rung), 0.2)
});

pub struct Mesh {
    vertices: Vec<[f64; 3]>,
    triangles: Vec<[u32; 3]>,
}

impl Mesh {
    pub fn geometry(&self) -> Geometry<'_> {
        Geometry::Mesh { vertices: &self.vertices, triangles: &self.triangles, scale: [1.0; 3] }
    }

    pub fn vertices(&self) -> &[[f64; 3]] {
        &self.vertices
    }
}

/// The closed solid between two lines in x and z, given as pairs of points, and `width` across.
fn extrude(rungs: impl Iterator<Item = [DVec2; 2]>, width: f64) -> Mesh {
    let corners =
        |[a, b]: [DVec2; 2]| [(a, -0.5), (a, 0.5), (b, 0.5), (b, -0.5)].map(|(at, side)| [at.x, side * width, at.y]);
    let vertices: Vec<_> = rungs.flat_map(corners).collect();
    let last = vertices.len() as u32 - 4;
    let sides = (0..last).map(|at| (at, at / 4 * 4 + (at + 1) % 4)).map(|(at, next)| [at, next, next + 4, at + 4]);
    let ends = [[3, 2, 1, 0], [last, last + 1, last + 2, last + 3]];
    Mesh { vertices, triangles: sides.chain(ends).flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect() }
}

fn data_file(name: &str) -> PathBuf {
    let path = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../shared/data").join(name);
    assert!(path.is_file(), "this part of the sweep needs {}", path.display());
    path
}

fn read(name: &str) -> Mesh {
    let mesh = super::files::mesh(&data_file(name)).unwrap();
    Mesh { vertices: mesh.vertices, triangles: mesh.triangles }
}
