//! Reads users' text and mesh files.

use std::{fs, io::Cursor, path::Path};

use anyhow::{Context, Result, bail};

/// The text of a file in UTF-8, or in the encoding that its byte order mark names.
pub fn text(path: &Path) -> Result<String> {
    Ok(encoding_rs::UTF_8.decode(&fs::read(path)?).0.into_owned())
}

pub struct Mesh {
    pub vertices: Vec<[f64; 3]>,
    pub triangles: Vec<[u32; 3]>,
}

pub fn mesh(path: &Path) -> Result<Mesh> {
    let mut mesh = Mesh { vertices: Vec::new(), triangles: Vec::new() };
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("stl") => {
            let stl = stl_io::read_stl(&mut Cursor::new(fs::read(path)?)).context("it is not a whole STL file")?;
            mesh.vertices.extend(stl.vertices.iter().map(|vertex| vertex.0.map(f64::from)));
            mesh.triangles.extend(stl.faces.iter().map(|face| face.vertices.map(|index| index as u32)));
        }
        Some("obj") => {
            let options =
                tobj::LoadOptions { triangulate: true, ignore_points: true, ignore_lines: true, ..Default::default() };
            let (models, _) = tobj::load_obj_buf(&mut text(path)?.replace('\r', "\n").as_bytes(), &options, |_| {
                Ok(Default::default())
            })?;
            for part in models.iter().map(|model| &model.mesh) {
                let first = mesh.vertices.len() as u32;
                mesh.vertices.extend(part.positions.as_chunks().0.iter().map(|vertex| vertex.map(f64::from)));
                mesh.triangles.extend(part.indices.as_chunks().0.iter().map(|face| face.map(|index| index + first)));
            }
        }
        _ => bail!("a mesh must be an .stl or an .obj file"),
    }
    Ok(mesh)
}
