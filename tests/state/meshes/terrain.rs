//! A terrain mesh follows the heights, leaves holes for no data, and marks what has been worked.

use glam::DVec3;
use talus::soil::{Field, Options, Preset, Rect, SurfaceMesh, Up, Write};

use super::corners;
use crate::state::view::{SPARSE_SIZE, point_at, upright};

/// The columns and rows of the disturbed samples in a rectangle at the grid's corner that takes in two tiles.
fn marks(field: &Field) -> Vec<[u32; 2]> {
    let vertices = field.terrain_mesh(Rect::new(0, 0, 40, 20)).unwrap().vertices;
    (0..).zip(vertices).filter(|(_, vertex)| vertex.disturbed).map(|(index, _)| [index % 40, index / 40]).collect()
}

fn set(field: &mut Field, [x, y]: [u32; 2], height: f64) {
    field.fill_heights(Rect::new(x, y, 1, 1), Write::Edit, height).unwrap();
}

#[test]
fn a_plane_with_a_hole_faces_up_whichever_way_that_is() {
    for up in [Up::Z, Up::Y] {
        let mut options = Options::new(40, 9, 0.1);
        (options.up, options.origin) = (up, [500.0, -7.0]);
        let height = |x: u32, y: u32| 0.03 * f64::from(x) - 0.02 * f64::from(y);
        let field = Field::from_fn(&options, |x, y| if (x, y) == (32, 4) { f64::NAN } else { height(x, y) }).unwrap();
        let mesh = field.terrain_mesh(Rect::new(30, 2, 10, 7)).unwrap();
        let normal = DVec3::from(upright(&options, [-0.3, 0.2, 1.0])).normalize();
        let hole = 2 * 10 + 2;
        assert_eq!((mesh.vertices.len(), mesh.triangles.len()), (70, 2 * 9 * 6 - 6));
        assert!(!mesh.triangles.as_flattened().contains(&hole));
        assert!(corners(&mesh).all(|[a, b, c]| (b - a).cross(c - a).normalize().abs_diff_eq(normal, 1e-9)));
        for (index, vertex) in (0..).zip(&mesh.vertices) {
            let (x, y) = (30 + index % 10, 2 + index / 10);
            let level = if index == hole { height(30, 8) } else { height(x, y) };
            assert!(
                DVec3::from(point_at(&options, [x.into(), y.into()], level)).abs_diff_eq(vertex.position.into(), 1e-9)
            );
            assert!(index == hole || normal.abs_diff_eq(vertex.normal.into(), 1e-9));
            assert!(!vertex.disturbed);
        }
    }
}

#[test]
fn rectangles_agree_on_an_edge_that_they_share() {
    let mut field = Field::new(&Options::new(41, 41, 0.05)).unwrap();
    field.pour([1.1, 1.0, 0.0], 0.05, 0).unwrap();
    field.settle(|_| true).unwrap();
    let [left, right] = [0, 20].map(|x| field.terrain_mesh(Rect::new(x, 0, 21, 41)).unwrap().vertices);
    assert!(left.iter().skip(20).step_by(21).eq(right.iter().step_by(21)));
    assert!(right[20 * 21].normal[0] < -0.3);
}

#[test]
fn disturbed_is_what_a_reset_would_change() {
    for bank in [false, true] {
        let mut options = Options::new(SPARSE_SIZE[0], SPARSE_SIZE[1], 0.1);
        (options.bank, options.materials) = (bank, vec![Preset::Loam.into()]);
        let mut field = Field::new(&options).unwrap();
        set(&mut field, [3, 3], 0.02);
        set(&mut field, [35, 3], 0.02);
        assert_eq!(marks(&field), [[3, 3], [35, 3]]);
        field.mark_start().unwrap();
        assert_eq!(marks(&field), [[0; 2]; 0]);

        set(&mut field, [5, 8], -0.02);
        set(&mut field, [7, 8], 0.02);
        assert_eq!(marks(&field), [[5, 8], [6, 8], [7, 8]]);
        field.reset(0, None).unwrap();
        assert_eq!(marks(&field), [[0; 2]; 0]);

        // Only bank remembers a hole that has been filled.
        set(&mut field, [9, 9], -0.05);
        set(&mut field, [9, 9], 0.0);
        assert_eq!(marks(&field), if bank { vec![[9, 9]] } else { vec![] });
        field.fill_heights(field.grid(), Write::Edit, 1.0).unwrap();
        assert_eq!(marks(&field).len(), 40 * 20);
        assert!(field.terrain_mesh(Rect::new(260, 190, 1, 1)).unwrap().vertices[0].disturbed);
    }
}

#[test]
fn a_vertex_has_the_material_that_shows() {
    let mut options = Options::new(9, 1, 0.1);
    (options.bank, options.materials) =
        (true, [Preset::Loam, Preset::Gravel, Preset::DrySand].map(Into::into).to_vec());
    let mut field = Field::new(&options).unwrap();
    field.fill_materials(Rect::new(5, 0, 4, 1), 1).unwrap();
    field.pour([0.7, 0.0, 0.0], 1e-4, 2).unwrap();
    let mesh = field.terrain_mesh(field.grid()).unwrap();
    assert_eq!(mesh.vertices.iter().map(|it| it.material).collect::<Vec<_>>(), [0, 0, 0, 0, 0, 1, 1, 2, 1]);
    assert!(mesh.triangles.is_empty());
}

#[test]
fn a_rectangle_may_be_empty_but_not_off_the_grid_or_vast() {
    let field = Field::new(&Options::new(5000, 5000, 0.1)).unwrap();
    assert_eq!(field.terrain_mesh(Rect::new(4, 4, 0, 3)), Ok(SurfaceMesh::default()));
    for (rect, words) in [(Rect::new(4999, 0, 2, 2), "within the grid"), (field.grid(), "samples in rect")] {
        assert!(field.terrain_mesh(rect).unwrap_err().to_string().contains(words));
    }
}
