//! What meshes cost, and how near a load's mesh is to its volume, at each step of a dig.

#[path = "../examples/scene/files/mod.rs"]
mod files;

use std::{path::Path, time::Instant};

use anyhow::Result;
use glam::DVec3;
use serde_json::{Value, from_value};
use talus::soil::{BodyOptions, Field, Geometry, Options, Pose, Quaternion, Rect, SurfaceMesh};

/// A mesh, and the fewest milliseconds that it took.
fn timed(make: impl Fn() -> talus::Result<SurfaceMesh>) -> Result<(SurfaceMesh, f64)> {
    let mut best = f64::MAX;
    for _ in 0..3 {
        let start = Instant::now();
        make()?;
        best = best.min(start.elapsed().as_secs_f64() * 1e3);
    }
    Ok((make()?, best))
}

fn volume(mesh: &SurfaceMesh) -> f64 {
    let corners = mesh.triangles.iter().map(|it| it.map(|index| DVec3::from(mesh.vertices[index as usize].position)));
    corners.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

fn dig(name: &str) -> Result<()> {
    let scene: Value = serde_json::from_str(&files::text(format!("scenes/{name}.json").as_ref())?)?;
    let read = |value: &Value| from_value::<f64>(value.clone());
    let ([width, height], cell): ([u32; 2], _) = (from_value(scene["cells"].clone())?, read(&scene["cell_size"])?);
    let mut options = Options::new(width, height, cell);
    options.origin = [width, height].map(|samples| -cell * f64::from(samples / 2));
    (options.height_step, options.repose_angle) = (read(&scene["height_step"])?, read(&scene["repose_angle"])?);
    options.max_iterations = from_value(scene["max_iterations"].clone())?;

    let (shape, mesh);
    if let Some(file) = scene["body"]["file"].as_str() {
        let path = Path::new("scenes").join(file);
        if !path.is_file() {
            println!("{name}: skipped, since there is no {file}");
            return Ok(());
        }
        mesh = files::mesh(&path)?;
        shape = Geometry::Mesh { vertices: &mesh.vertices, triangles: &mesh.triangles, scale: [1.0; 3] };
    } else {
        let [joint, base, teeth] = ["joint", "base", "teeth"].map(|point| from_value(scene["body"][point].clone()));
        shape = Geometry::Bucket { joint: joint?, base: base?, teeth: teeth?, width: read(&scene["body"]["width"])? };
    }
    let poses: Vec<[f64; 7]> = from_value(scene["poses"].clone())?;
    let pose =
        |[px, py, pz, w, x, y, z]: [f64; 7]| Pose { position: [px, py, pz], rotation: Quaternion { w, x, y, z } };

    let (mut field, mut steps) = (Field::new(&options)?, Vec::new());
    let body = field.add_body(&[shape.into()], pose(poses[0]), BodyOptions::default())?;
    for &next in &poses {
        field.set_pose(body, pose(next))?;
        field.step(0.0)?;
        let ((mesh, time), load) = (timed(|| field.load_mesh(body))?, field.load(body)?.volume);
        steps.push((load, [mesh.triangles.len() as f64, time, 100.0 * (volume(&mesh) / load - 1.0).abs()]));
    }
    let fullest = steps.iter().map(|step| step.0).fold(0.0, f64::max);
    println!("{name}, while it is at least a tenth full:");
    for (column, figure) in ["triangles", "ms", "% error of volume"].iter().enumerate() {
        let mut values: Vec<_> = steps.iter().filter(|it| it.0 > fullest / 10.0).map(|it| it.1[column]).collect();
        values.sort_by(f64::total_cmp);
        println!("  {figure}: median {:.2}, most {:.2}", values[values.len() / 2], values[values.len() - 1]);
    }
    println!("  129 by 129 samples of terrain: {:.2} ms", timed(|| field.terrain_mesh(Rect::new(16, 16, 129, 129)))?.1);
    Ok(())
}

fn main() -> Result<()> {
    ["scoop", "scoop_fine", "scoop_mesh"].into_iter().try_for_each(dig)
}
