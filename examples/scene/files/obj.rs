//! The vertices and faces of a Wavefront OBJ file. Its groups, materials, normals, lines and points are skipped.

use anyhow::{Context, Result, bail, ensure};

use super::{Mesh, Point, point};

fn words(line: &str) -> (Vec<&str>, bool) {
    let code = line.split('#').next().unwrap_or_default().trim_end();
    (code.trim_end_matches('\\').split_whitespace().collect(), code.ends_with('\\'))
}

/// A corner's vertex, counted from 0. The file counts from 1, or back from the `known` ones.
fn index(corner: &str, known: usize) -> Result<usize> {
    let index = match corner.split('/').next().unwrap_or_default().parse::<isize>() {
        Ok(back @ ..0) => known.checked_add_signed(back),
        Ok(forward) => (forward as usize).checked_sub(1),
        Err(_) => None,
    };
    index.with_context(|| format!("{corner:?} is not the number of a vertex"))
}

pub fn parse(text: &str) -> Result<Mesh> {
    let (mut vertices, mut faces) = (Vec::<Point>::new(), Vec::new());
    let mut lines = (1..).zip(text.lines().map(words)).peekable();
    while let Some((number, (mut words, mut is_continued))) = lines.next() {
        // A name may end in a backslash, so a line that starts a vertex or a face continues nothing.
        while let Some((_, (more, goes_on))) =
            lines.next_if(|(_, (next, _))| is_continued && !matches!(next.first(), Some(&("v" | "f" | "V" | "F"))))
        {
            words.extend(more);
            is_continued = goes_on;
        }
        let Some((keyword, rest)) = words.split_first() else { continue };
        let mut read = || {
            match keyword.to_ascii_lowercase().as_bytes() {
                b"v" => vertices.push(point(rest)?),
                b"f" | b"fo" => {
                    let corners = rest.iter().map(|corner| index(corner, vertices.len()));
                    faces.push((number, corners.collect::<Result<Vec<_>>>()?));
                }
                b"surf" => bail!("it has a curved surface: export it as polygons"),
                [b'v' | b'f', next, ..] if !next.is_ascii_alphabetic() => bail!("{keyword:?} is not a word of OBJ"),
                [first, ..] => {
                    ensure!(first.is_ascii_alphabetic() || *first < b' ', "{keyword:?} is not a word of OBJ")
                }
                [] => {}
            }
            Ok(())
        };
        read().with_context(|| format!("in line {number}"))?;
    }
    let mut mesh = Mesh::default();
    for (number, face) in faces {
        let missing = |index| format!("a face uses vertex {}, and there are {}", index + 1, vertices.len());
        let corners = face.iter().map(|&index| vertices.get(index).copied().with_context(|| missing(index)));
        let corners: Result<Vec<_>> = corners.collect();
        corners.and_then(|corners| mesh.add_face(&corners)).with_context(|| format!("in line {number}"))?;
    }
    Ok(mesh)
}
