//! Mesh files as CAD programs and editors save them.

use glam::DVec3;

use crate::files::parse_mesh;

const SOLID: &str = "solid part\n facet normal 0 0 1\n  outer loop\n   vertex 0 0 0\n   vertex 2.5 0 0\n   vertex 0 2 0\n  \
                     endloop\n endfacet\nendsolid part\n";
const U: &str = "v 0 0 0\nv 3 0 0\nv 3 3 0\nv 2 3 0\nv 2 1 0\nv 1 1 0\nv 1 3 0\nv 0 3 0\nf 1 2 3 4 5 6 7 8\n";

fn area(extension: &str, file: impl AsRef<[u8]>) -> Result<f64, String> {
    let mesh = parse_mesh(extension, file.as_ref()).map_err(|error| format!("{error:#}"))?;
    let corners = mesh.triangles.iter().map(|it| it.map(|index| DVec3::from(mesh.vertices[index as usize])));
    Ok((corners.map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum::<f64>() * 1e4).round() / 1e4)
}

/// The triangle of `SOLID`, twice.
fn binary(header: &str, count: u32) -> Vec<u8> {
    let record = [f32::NAN, 0.0, 1.0, 0.0, 0.0, 0.0, 2.5, 0.0, 0.0, 0.0, 2.0, 0.0].map(f32::to_le_bytes);
    let record = [record.as_flattened(), &[0; 2]].concat();
    [format!("{header:80}").as_bytes(), &count.to_le_bytes(), &record, &record].concat()
}

#[test]
fn every_solid_of_an_stl_is_read() {
    assert_eq!(area("stl", format!("{SOLID}\u{feff}{}", SOLID.replace("2.5", "4"))), Ok(6.5));
}

#[test]
fn every_dialect_of_stl_is_read() {
    for text in [
        SOLID.replace(" part", ""),
        format!("\u{feff}{SOLID}"),
        SOLID.to_uppercase(),
        format!("\n  {SOLID}\u{1a}"),
        SOLID.replace("0 0 1", "nan -nan(ind) -1.#IND00"),
        SOLID.replace("part", "vertex of a facet"),
        SOLID.replace('\n', "\r").replace(' ', "\t"),
        SOLID.replace("2.5", "2,5e+000"),
    ] {
        assert_eq!(area("STL", &text), Ok(2.5), "{text}");
    }
    let latin_1: Vec<u8> = SOLID.replace("part", "pièce").chars().map(|it| it as u8).collect();
    assert_eq!(area("stl", latin_1), Ok(2.5));
    assert_eq!(area("stl", binary("solid part\n", 2)), Ok(5.0));
    assert_eq!(area("stl", [binary("", 2), b"\r\n".into()].concat()), Ok(5.0));
}

#[test]
fn a_concave_face_keeps_its_shape_from_any_corner_in_any_plane() {
    let corners: Vec<_> = U.lines().take(8).map(|line| line.split(' ').skip(1).collect::<Vec<_>>()).collect();
    for (first, axis, sense) in (0..48).map(|case| (case % 8, case / 8 % 3, [1, 7][case / 24])) {
        let vertex = |it: &Vec<&str>| format!("v {} {} {}\n", it[axis], it[(axis + 1) % 3], it[(axis + 2) % 3]);
        let face: Vec<_> = (0..8).map(|step| ((first + sense * step) % 8 + 1).to_string()).collect();
        let text = format!("{}f {}", corners.iter().map(vertex).collect::<String>(), face.join(" "));
        assert_eq!(area("obj", &text), Ok(7.0), "{text}");
    }
}

#[test]
fn every_dialect_of_obj_is_read() {
    for text in [
        U.replace("4 5", "4 \\\r\n 5").replace("v 3 3", "v 3\\\n3"),
        U.replace("f ", "usemtl\ng\nf "),
        format!("\u{feff}# from C:\\parts\\\nmtllib C:\\parts\\\n{U}"),
        U.to_uppercase().replace('\n', " # note\r ").replace(' ', "\t"),
        U.replace("f 1 2 3", "vn 0 0 1\nl 1 2\nf -8//1 2/1/1 3/1"),
    ] {
        assert_eq!(area("obj", &text), Ok(7.0), "{text}");
    }
}

#[test]
fn a_bad_mesh_gets_its_cause_and_its_line() {
    for (extension, file, cause) in [
        ("stl", SOLID.replace("endsolid part", "").into(), "not a whole STL"),
        ("stl", SOLID.replace("2.5", "x").into(), "line 5: \"x\" is not"),
        ("stl", SOLID.replace("vertex 0 2 0", "").into(), "line 7: a facet has 2"),
        ("stl", SOLID.replace("2.5", "nan").into(), "not finite"),
        ("stl", binary("solid", 3), "counts 3 triangles, and it holds 2"),
        ("stl", binary("", 1), "counts 1 triangles, and it holds 2"),
        ("stl", Vec::new(), "no triangles"),
        ("obj", U.replace("7 8", "7 9").into(), "line 9: a face uses vertex 9"),
        ("obj", U.replace("f 1", "f 0").into(), "line 9: \"0\""),
        ("obj", U.replace("4 5", "4\n5").into(), "line 10"),
        ("obj", U.replace("v 3 3 0", "v 3 3").into(), "line 3: a vertex needs"),
    ] {
        let message = area(extension, file).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
}
