//! STL, binary or ASCII.

use anyhow::{Context, Result, bail, ensure};

use super::{Mesh, Point, decode, point};

/// 80 bytes of free text, and the number of triangles.
const HEADER_BYTES: usize = 84;
/// A normal, three corners, and two spare bytes.
const TRIANGLE_BYTES: usize = 50;

/// The size tells the two kinds apart, since a binary header may start with `solid`. Text read as a count is billions.
pub fn parse(bytes: &[u8]) -> Result<Mesh> {
    let Some((header, body)) = bytes.split_first_chunk::<HEADER_BYTES>() else { return ascii(&decode(bytes)) };
    let count = u32::from_le_bytes(*header.last_chunk().expect("it has four bytes")) as usize;
    let records = body.as_chunks::<TRIANGLE_BYTES>().0;
    let miscount = || format!("its header counts {count} triangles, and it holds {}", records.len());
    if count > records.len() {
        let text = decode(bytes);
        ensure!(!text.trim_end_matches('\0').contains('\0'), miscount());
        return ascii(&text);
    }
    // Some writers pad the end, but whole records there are triangles that the count leaves out.
    let rest = &body[count * TRIANGLE_BYTES..];
    ensure!(!rest.len().is_multiple_of(TRIANGLE_BYTES) || rest.iter().all(|&byte| byte == 0), miscount());
    let mut mesh = Mesh::default();
    for (index, record) in records[..count].iter().enumerate() {
        let values: Vec<f32> = record.as_chunks().0.iter().map(|&value| f32::from_le_bytes(value)).collect();
        mesh.add_face(&values.as_chunks().0[1..]).with_context(|| format!("in triangle {}", index + 1))?;
    }
    Ok(mesh)
}

/// Names and normals are skipped, whatever they hold.
fn ascii(text: &str) -> Result<Mesh> {
    let (mut mesh, mut corners, mut is_in_solid) = (Mesh::default(), Vec::<Point>::new(), false);
    for (number, line) in (1..).zip(text.lines()) {
        // Files that were joined have a byte order mark in the middle, and DOS ended one with a control character.
        let is_gap = |it: char| it.is_whitespace() || it.is_control() || it == '\u{feff}';
        let words: Vec<_> = line.split(is_gap).filter(|word| !word.is_empty()).collect();
        let Some((keyword, rest)) = words.split_first() else { continue };
        let mut read = || {
            match keyword.to_ascii_lowercase().as_str() {
                "vertex" if rest.len() == 3 => corners.push(point(rest)?),
                "vertex" => bail!("a vertex needs 3 numbers"),
                "endloop" if corners.len() >= 3 => mesh.add_face(&std::mem::take(&mut corners))?,
                "endloop" => bail!("a facet has {} vertices", corners.len()),
                _ if !corners.is_empty() => bail!("{keyword:?} stands where vertex or endloop should"),
                "solid" | "facet" => is_in_solid = true,
                "endsolid" | "end" => is_in_solid = false,
                "outer" | "endfacet" | "color" => {}
                _ => ensure!(!is_in_solid, "{keyword:?} is not a word of STL"),
            }
            Ok(())
        };
        read().with_context(|| format!("in line {number}"))?;
    }
    ensure!(!is_in_solid && corners.is_empty(), "it ends before its endsolid, so it is not a whole STL file");
    Ok(mesh)
}
