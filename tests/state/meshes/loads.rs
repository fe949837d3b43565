//! A load's mesh is closed, has the load's volume, and fits its body.

use glam::{DQuat, DVec3};
use talus::soil::{BodyId, BodyOptions, Field, Geometry, InstructionSet, Options, Order, Pose, Shape, SurfaceMesh, Up};

use super::{closed_volume, corners};
use crate::{
    soil_support::{
        BUCKET, add, cells, parts_of, play,
        player::{self, Dice, Player, Soil},
        pose, pose_of, scoop_poses, settle, site,
    },
    state::{parts::Plate, view::upright},
};

const CELL: f64 = 0.05;

/// Ground far below the origin.
fn open_air(up: Up) -> Field {
    let mut options = Options::new(81, 81, CELL);
    (options.origin, options.base_height, options.neighbours, options.up) = ([-2.0; 2], -2.0, 8, up);
    Field::new(&options).unwrap()
}

fn add_shapes(field: &mut Field, shapes: &[Shape]) -> BodyId {
    field.add_body(shapes, Pose::at([0.0; 3]), BodyOptions::default()).unwrap()
}

fn heap(field: &mut Field, point: [f64; 3], volume: f64) {
    field.pour(point, volume, 0).unwrap();
    settle(field);
}

/// A load's mesh, which has to be closed and within `tolerance` of the load's volume.
#[track_caller]
fn mesh_within(field: &Field, body: BodyId, tolerance: f64) -> SurfaceMesh {
    let mesh = field.load_mesh(body).unwrap();
    let share = closed_volume(&mesh).unwrap() / field.load(body).unwrap().volume;
    assert!((share - 1.0).abs() <= tolerance, "the mesh has {share} of the load's volume");
    mesh
}

/// The number of separate parts of a closed mesh with no handles, by Euler's formula.
fn parts(mesh: &SurfaceMesh) -> usize {
    (2 * mesh.vertices.len() - mesh.triangles.len()) / 4
}

#[test]
fn every_load_of_a_random_dig_is_closed_and_reading_it_changes_nothing() {
    let (mut riding, mut docked) = (Vec::new(), Vec::new());
    for seed in 0..24 {
        let soil = [Soil::Plain, Soil::Mixed][seed as usize % 2];
        let mut field = player::field(seed, Order::Sweep, soil, InstructionSet::default());
        let mut player = Player::new(seed, 2.5);
        for step in 0..150 {
            player.step(&mut field);
            let before = (step % 50 == 0).then(|| field.save().unwrap());
            for body in field.bodies() {
                let (mesh, load) = (field.load_mesh(body).unwrap(), field.load(body).unwrap());
                let volume = closed_volume(&mesh).unwrap_or_else(|error| panic!("seed {seed}, step {step}: {error}"));
                assert_eq!(mesh.vertices.is_empty(), load.steps == 0, "seed {seed}, step {step}");
                let is_docked = load.steps > 0
                    && cells(&field).any(|(x, y)| field.layers(x, y).unwrap().any(|it| it.1 == Some(body)));
                let errors = if is_docked { &mut docked } else { &mut riding };
                errors.extend((load.volume > 0.005).then(|| (volume / load.volume - 1.0).abs()));
            }
            assert!(before.is_none_or(|before| field.terrain_mesh(field.grid()).is_ok() && field.save() == Ok(before)));
        }
    }
    // A buried body's mesh also takes in some of the ground round it.
    for (mut errors, limit) in [(riding, 0.02), (docked, 0.3)] {
        errors.sort_by(f64::total_cmp);
        let [median, most] = [50, 90].map(|percent| errors[errors.len() * percent / 100]);
        println!("{} loads: the volume is out by {median:.4} at the median, and {most:.4} at 90%", errors.len());
        assert!(errors.len() > 30 && median < 0.005 && most < limit);
    }
}

#[test]
fn soil_scattered_over_random_shelves_is_closed() {
    for seed in 0..40 {
        let (mut dice, mut field) = (Dice::new(seed), open_air([Up::Z, Up::Y][seed as usize % 2]));
        let options = field.options().clone();
        let shelves = [(); 8].map(|()| {
            let size = [0.5, 0.5, 0.06].map(|most| dice.between(0.001, most));
            let turn = DQuat::from_scaled_axis(dice.vector(0.4 * f64::from(seed as u32 % 3)));
            Shape {
                geometry: Geometry::Box { half_extents: upright(&options, size) },
                offset: pose_of(dice.vector(0.4), turn),
            }
        });
        let body = add_shapes(&mut field, &shelves);
        for round in 0..6 {
            for _ in 0..100 {
                field.pour(dice.vector(0.7).into(), dice.between(0.0, 3e-4), 0).unwrap();
            }
            let volume = closed_volume(&field.load_mesh(body).unwrap());
            assert!(volume.unwrap_or_else(|error| panic!("seed {seed}, round {round}: {error}")) > 0.0);
            if round > 2 {
                field.step(0.0).unwrap();
            }
        }
    }
}

#[test]
fn no_load_one_cell_and_cells_that_touch_at_a_corner() {
    let mut field = open_air(Up::Z);
    let body = add_shapes(&mut field, &[Plate::level(0.5, -0.1, 0.1).shape()]);
    assert_eq!(field.load_mesh(body), Ok(SurfaceMesh::default()));
    for (count, corner) in [(1, 0.0), (2, CELL)] {
        heap(&mut field, [corner, corner, 1.0], 0.02 * CELL * CELL);
        assert_eq!(field.body_columns(body).unwrap().filter(|column| column.soil > 0.0).count(), count);
        assert_eq!(parts(&mesh_within(&field, body, 0.01)), count);
    }
    field.remove_body(body).unwrap();
    assert!(field.load_mesh(body).is_err());
}

#[test]
fn heaps_one_over_another_stay_apart() {
    let mut field = open_air(Up::Z);
    let body = add_shapes(&mut field, &[0.0, 0.5].map(|level| Plate::level(0.5, level, 0.02).shape()));
    heap(&mut field, [0.0, 0.0, 0.4], 0.02);
    heap(&mut field, [0.0, 0.0, 1.0], 0.02);
    assert_eq!(parts(&mesh_within(&field, body, 0.01)), 2);
}

#[test]
fn a_heap_is_a_cone_at_its_repose_angle_whichever_way_is_up() {
    for up in [Up::Z, Up::Y] {
        let mut field = open_air(up);
        let options = field.options().clone();
        let plate = Geometry::Box { half_extents: upright(&options, [1.0, 1.0, 0.05]) };
        let body = add_shapes(&mut field, &[plate.into()]);
        heap(&mut field, upright(&options, [0.0, 0.0, 2.0]), 0.2);
        let mesh = mesh_within(&field, body, 0.01);
        let local = |vector: [f64; 3]| DVec3::from(upright(&options, vector));
        let flank = mesh.vertices.iter().filter(|it| (0.07..0.35).contains(&local(it.position).z));
        assert!(flank.clone().count() > 300);
        for vertex in flank {
            let (outwards, angle) = (local(vertex.position).with_z(0.0).normalize(), options.repose_angle);
            let of_cone = outwards * angle.sin() + DVec3::Z * angle.cos();
            assert!(local(vertex.normal).angle_between(of_cone) < 0.3, "{vertex:?}");
        }
    }
}

#[test]
fn soil_in_a_thin_bucket_reaches_its_walls_and_never_passes_them() {
    // How far a point in the bucket's frame is inside its back, its floor and its sides.
    let depths = |point: DVec3| [point.x, point.z + 0.5, 0.25 - point.y.abs()];
    for seed in 0..40 {
        let (mut dice, mut field) = (Dice::new(seed), open_air(Up::Z));
        let turn = [dice.between(-8.0, 8.0), dice.between(-60.0, -20.0), dice.between(0.0, 360.0)];
        // The first has its sides exactly on the cells' centres.
        let at = if seed == 0 { pose([0.0; 3], [0.0, -35.0, 0.0]) } else { pose(dice.vector(CELL).into(), turn) };
        let (body, (origin, rotation)) = (add(&mut field, BUCKET, at), parts_of(at));
        let middle = origin + rotation * DVec3::new(0.15, 0.0, -0.35);
        heap(&mut field, middle.with_z(1.0).into(), dice.between(0.02, 0.15));
        let mesh = mesh_within(&field, body, 0.06);
        let in_bucket = |point: DVec3| rotation.conjugate() * (point - origin);
        let is_under_lip = |point: DVec3| point.z < -point.x * 0.5 / 0.7;
        let (mut gaps, mut area) = (0.0, 0.0);
        for [a, b, c] in corners(&mesh).map(|corners| corners.map(in_bucket)) {
            let centre = (a + b + c) / 3.0;
            for point in [a, centre, a.midpoint(b)].into_iter().filter(|&point| is_under_lip(point)) {
                assert!(depths(point).iter().all(|&depth| depth > -0.002 * CELL), "seed {seed}: {point} is outside");
            }
            let normal = rotation * (b - a).cross(c - a);
            if normal.z < 1e-9 && is_under_lip(centre) {
                gaps += depths(centre).into_iter().fold(f64::MAX, f64::min) * normal.length();
                area += normal.length();
            }
        }
        assert!(gaps / area < 0.15 * CELL, "seed {seed}: the underside is {} m off the bucket", gaps / area);
    }
}

#[test]
fn a_scoop_keeps_its_volume_in_the_ground_and_in_the_air() {
    let (mut field, poses) = (Field::new(&site(241, 0.65)).unwrap(), scoop_poses());
    let (body, mut checked) = (add(&mut field, BUCKET, poses[0]), 0);
    for pose in poses {
        play(&mut field, body, [pose]);
        if field.load(body).unwrap().volume > 0.02 {
            mesh_within(&field, body, 0.1);
            checked += 1;
        }
    }
    assert!(checked > 400);
}

#[test]
fn the_members_of_an_assembly_share_one_heap_with_no_crack() {
    let mut field = open_air(Up::Z);
    let halves = [-0.6, 0.0].map(|left| Plate([left, -0.6, -0.05], [left + 0.6, 0.6, 0.0]));
    let bodies = halves.map(|plate| add_shapes(&mut field, &[plate.shape()]));
    field.step(0.0).unwrap();
    heap(&mut field, [0.1, 0.0, 1.0], 0.05);
    let [left, right] = bodies.map(|body| mesh_within(&field, body, 0.03));
    let seam = left.vertices.iter().map(|it| it.position[0]).fold(f64::MIN, f64::max);
    let on_seam: Vec<_> = left.vertices.iter().filter(|it| it.position[0] > seam - 1e-9).collect();
    assert!(on_seam.iter().any(|it| it.position[2] > 0.15));
    for vertex in on_seam {
        let is_met = right.vertices.iter().any(|it| DVec3::from(it.position).distance(vertex.position.into()) < 1e-9);
        assert!(is_met, "{vertex:?}");
    }
}
