//! What tools and their loads do.

use glam::{DQuat, DVec3};
use talus::{
    Error,
    soil::{BodyId, BodyOptions, Field, Geometry, Options, Pose, Progress, Shape},
};

use crate::soil_support::{
    BUCKET, add, assert_stable, glide, height, parts_of, play, player::Dice, pose, pose_of, scoop_poses, settle, site,
    volume,
};

const LIFTED: usize = 412;
const SWUNG: usize = 708;

fn dig(options: &Options, poses: &[Pose]) -> (Field, BodyId) {
    let mut field = Field::new(options).unwrap();
    let bucket = add(&mut field, BUCKET, poses[0]);
    play(&mut field, bucket, poses.iter().copied());
    (field, bucket)
}

fn lifted(options: &Options, poses: &[Pose]) -> f64 {
    let (field, bucket) = dig(options, poses);
    volume(&field, bucket)
}

fn cuboid(half_extents: [f64; 3], at: [f64; 3]) -> Shape<'static> {
    Shape { geometry: Geometry::Box { half_extents }, offset: Pose::at(at) }
}

/// A floor whose top is at the origin, with three walls, open towards −x.
fn truck_bed() -> [Shape<'static>; 4] {
    let side = |y| cuboid([0.8, 0.02, 0.25], [0.0, y, 0.25]);
    [cuboid([0.8, 0.6, 0.02], [0.0, 0.0, -0.02]), side(-0.6), side(0.6), cuboid([0.02, 0.6, 0.25], [0.8, 0.0, 0.25])]
}

#[test]
fn a_bucket_lifts_keeps_and_dumps_its_load() {
    let poses = scoop_poses();
    let (mut field, bucket) = dig(&site(161, 0.85), &poses[..=LIFTED]);
    let load = volume(&field, bucket);
    assert!((0.07..=0.14).contains(&load), "{load}");
    play(&mut field, bucket, poses[LIFTED..=SWUNG].iter().copied());
    assert!(volume(&field, bucket) >= 0.99 * load);
    play(&mut field, bucket, poses[SWUNG..=889].iter().copied());
    assert!(volume(&field, bucket) < 0.02 * load);
    assert_eq!((field.totals().steps(), field.totals().held, field.totals().exported), (0, 0, 0));
}

#[test]
fn jitter_does_not_shake_the_load_out() {
    let poses = scoop_poses();
    let (mut field, bucket) = dig(&site(161, 0.85), &poses[..=LIFTED]);
    let (load, (position, rotation), mut dice) = (volume(&field, bucket), parts_of(poses[LIFTED]), Dice::new(3));
    let jitter = |_| {
        pose_of(position + dice.vector(0.002), DQuat::from_scaled_axis(dice.vector(0.5_f64.to_radians())) * rotation)
    };
    play(&mut field, bucket, (0..1000).map(jitter));
    assert!(volume(&field, bucket) > 0.98 * load);
}

#[test]
fn slow_and_fast_tipping_leave_the_same_load() {
    let [slow, fast] = [1000, 20].map(|steps| {
        let (mut field, bucket) = dig(&site(161, 0.85), &scoop_poses()[..=LIFTED]);
        let at = |tens: u32| pose([-0.2, 0.0, 1.5], [0.0, 10.0 * f64::from(tens) - 35.0, 0.0]);
        let amounts = (0..10).map(|tens| {
            play(&mut field, bucket, glide(at(tens), at(tens + 1), steps));
            settle(&mut field);
            volume(&field, bucket)
        });
        amounts.collect::<Vec<_>>()
    });
    assert!(slow[0] > 0.07 && slow[9] < 0.002 && slow.is_sorted_by(|a, b| a >= b), "{slow:?}");
    assert!(
        slow.iter().zip(&fast).all(|(slow, fast)| (slow - fast).abs() <= 0.05 * slow.max(0.005)),
        "{slow:?} {fast:?}"
    );
}

#[test]
fn a_level_load_starts_to_slide_at_the_repose_angle() {
    for (repose_angle, degrees_a_step) in [(0.65, 0.5), (0.65, 0.01), (0.85, 0.5), (0.55, 0.1)] {
        let mut field = Field::new(&site(81, repose_angle)).unwrap();
        let mut shapes = truck_bed().to_vec();
        shapes.push(cuboid([0.02, 0.6, 0.25], [-0.8, 0.0, 0.25]));
        let bed = field.add_body(&shapes, Pose::at([0.0, 0.0, 1.5]), BodyOptions::default()).unwrap();
        field.step(0.0).unwrap();
        for column in field.body_columns(bed).unwrap().filter(|column| column.top[2] < 1.6).collect::<Vec<_>>() {
            field.pour([column.top[0], column.top[1], 3.0], 0.2 * 0.05 * 0.05, 0).unwrap();
        }
        // Until it slides, its surface tilts with the bed, less the degree and a half that a riding load ignores.
        let slides = (1..).map(|step| f64::from(step) * degrees_a_step).find(|&degrees| {
            field.set_pose(bed, pose([0.0, 0.0, 1.5], [0.0, degrees, 0.0])).unwrap();
            settle(&mut field);
            let top = |x| field.sample([x, 0.0, 0.0], true).unwrap().height;
            degrees - ((top(-0.1) - top(0.5)) / 0.6).atan().to_degrees() > 2.0 || degrees > 80.0
        });
        assert!((slides.unwrap() - repose_angle.to_degrees()).abs() <= 5.0, "{slides:?} for {repose_angle}");
    }
}

#[test]
fn the_load_depends_little_on_the_time_step_or_the_heading() {
    let (poses, mut options) = (&scoop_poses()[..=LIFTED + 8], site(161, 0.85));
    let load = lifted(&options, poses);
    let sparse: Vec<_> = poses.iter().copied().step_by(10).collect();
    assert!((lifted(&options, &sparse) / load - 1.0).abs() < 0.15, "{} against {load}", lifted(&options, &sparse));
    options.neighbours = 8;
    for degrees in [0.0, 10.0, 22.5, 30.0, 45.0, 77.0, 90.0, 135.0, 200.0, 301.0_f64] {
        let turn = DQuat::from_rotation_z(degrees.to_radians());
        let turned: Vec<_> = poses
            .iter()
            .map(|&pose| parts_of(pose))
            .map(|(at, rotation)| pose_of(turn * at, turn * rotation))
            .collect();
        let other = lifted(&options, &turned);
        assert!((other / load - 1.0).abs() < 0.15, "{other} at {degrees} degrees against {load}");
    }
}

#[test]
fn a_blade_leaves_a_flat_floor_a_heap_and_windrows() {
    for degrees in [0.0, 30.0_f64] {
        let (mut field, turn) = (Field::new(&site(161, 0.65)).unwrap(), DQuat::from_rotation_z(degrees.to_radians()));
        let at = |x, z| pose_of(turn * DVec3::new(x, 0.0, z), turn);
        let blade = add(&mut field, Geometry::Box { half_extents: [0.002, 1.4, 0.5] }, at(-2.0, 0.6));
        play(&mut field, blade, glide(at(-2.0, 0.6), at(-1.8, 0.4), 20).chain(glide(at(-1.8, 0.4), at(1.0, 0.4), 400)));
        let level = |x, y| height(&field, (turn * DVec3::new(x, y, 0.0)).x, (turn * DVec3::new(x, y, 0.0)).y);
        for (x, y) in (-14..=8).flat_map(|x| (-3..=3).map(move |y| (0.1 * f64::from(x), 0.1 * f64::from(y)))) {
            assert!((level(x, y) + 0.1).abs() < 1e-9, "{} at {x}, {y}, heading {degrees}", level(x, y));
        }
        let (heap, windrows) = (level(1.15, 0.0), [level(0.0, 1.55), level(0.0, -1.55)]);
        assert!(heap > 0.25 && windrows.iter().all(|&height| height > 0.03), "{heap}, {windrows:?} at {degrees}");
    }
}

#[test]
fn a_wheel_leaves_a_rut_with_berms() {
    let mut options = Options::new(201, 81, 0.02);
    options.origin = [-2.0, -0.8];
    let mut field = Field::new(&options).unwrap();
    let at = |x: f64, z| {
        pose_of(DVec3::new(x, 0.0, z), DQuat::from_rotation_y(x / 0.25) * DQuat::from_rotation_x(90_f64.to_radians()))
    };
    let wheel = add(&mut field, Geometry::Cylinder { radius: 0.25, half_length: 0.1 }, at(-1.5, 0.25));
    play(
        &mut field,
        wheel,
        (0..600).map(|step| at(-1.5 + 0.005 * f64::from(step), (0.25 - 0.001 * f64::from(step)).max(0.21))),
    );
    for x in [-0.5, 0.0, 0.5, 1.0] {
        assert!(height(&field, x, 0.0) < -0.03 && height(&field, x, 0.15) > 0.01 && height(&field, x, -0.15) > 0.01);
    }
    assert_eq!((field.totals().steps(), field.totals().held), (0, 0));
}

#[test]
fn a_truck_takes_a_load_away_and_tips_it() {
    let (poses, mut options) = (scoop_poses(), site(241, 0.85));
    options.max_iterations = 10;
    let (mut field, bucket) = dig(&options, &poses[..=SWUNG]);
    let (parked, away) = (pose([0.5, 2.0, 0.2], [0.0, 0.0, 70.0]), pose([3.0, -2.0, 0.8], [0.0, 0.0, -20.0]));
    let (bed, poured) = (field.add_body(&truck_bed(), parked, BodyOptions::default()).unwrap(), volume(&field, bucket));
    play(&mut field, bucket, poses[SWUNG..].iter().copied());
    let received = volume(&field, bed);
    assert!(received >= 0.95 * poured, "{received} of {poured}");
    play(&mut field, bed, glide(parked, away, 200));
    assert_eq!(volume(&field, bed), received);
    play(&mut field, bed, glide(away, pose([3.0, -2.0, 1.5], [0.0, -65.0, -20.0]), 200));
    assert!(volume(&field, bed) < 0.02 * received && height(&field, 2.6, -1.85) > 0.1);
}

#[test]
fn a_bucket_digs_from_another_bodys_load() {
    let mut field = Field::new(&site(101, 0.65)).unwrap();
    let bed = field.add_body(&truck_bed(), Pose::at([0.0, 0.0, 1.0]), BodyOptions::default()).unwrap();
    field.step(0.0).unwrap();
    field.pour([0.3, 0.0, 3.0], 0.3, 0).unwrap();
    settle(&mut field);
    let path = [
        pose([-1.6, 0.0, 1.55], [0.0; 3]),
        pose([-0.2, 0.0, 1.55], [0.0; 3]),
        pose([-0.2, 0.0, 2.8], [0.0, -35.0, 0.0]),
    ];
    let (bucket, total) = (add(&mut field, BUCKET, path[0]), field.totals().steps());
    play(&mut field, bucket, glide(path[0], path[1], 140).chain(glide(path[1], path[2], 140)));
    assert!(volume(&field, bucket) > 0.05 && volume(&field, bed) > 0.1, "{}", volume(&field, bucket));
    assert_eq!(field.totals().steps(), total);
}

#[test]
fn soil_with_nowhere_to_go_is_held_and_comes_back() {
    let mut field = Field::new(&site(21, 0.65)).unwrap();
    let (up, down) = (Pose::at([0.0, 0.0, 0.3]), Pose::at([0.0, 0.0, 0.0]));
    let lid = add(&mut field, Geometry::Box { half_extents: [1.0, 1.0, 0.1] }, up);
    play(&mut field, lid, glide(up, down, 30));
    assert_eq!((field.totals().held, field.totals().steps()), (21 * 21 * 10, 0));
    play(&mut field, lid, glide(down, up, 30));
    assert!(field.totals().held == 0 && field.heights(field.grid()).unwrap().iter().all(|&height| height == 0.0));
}

#[test]
fn soil_is_never_pushed_through_a_wall() {
    let mut field = Field::new(&site(41, 0.65)).unwrap();
    let wall = Geometry::Box { half_extents: [0.001, 2.0, 2.0] };
    add(&mut field, wall, Pose::at([0.5, 0.0, 1.5]));
    let piston = add(&mut field, wall, Pose::at([-1.2, 0.0, 1.8]));
    settle(&mut field);
    let beyond = |field: &Field| field.heights(talus::soil::Rect::new(31, 0, 10, 41)).unwrap();
    let before = beyond(&field);
    play(&mut field, piston, glide(Pose::at([-1.2, 0.0, 1.8]), Pose::at([0.3, 0.0, 1.8]), 10));
    settle(&mut field);
    assert!(beyond(&field) == before && height(&field, 0.4, 0.0) > 1.0 && height(&field, 0.0, 0.0) < -0.199);
}

#[test]
fn a_load_leaves_the_grid_and_returns_and_what_falls_there_is_exported() {
    let poses = scoop_poses();
    let (mut field, bucket) = dig(&site(161, 0.85), &poses[..=LIFTED]);
    let (load, far) = (field.load(bucket).unwrap().steps, pose([30.0, 0.0, 1.5], [0.0, -35.0, 0.0]));
    play(&mut field, bucket, [far, poses[LIFTED]]);
    assert_eq!((field.load(bucket).unwrap().steps, field.totals().exported), (load, 0));
    play(&mut field, bucket, [far]);
    field.remove_body(bucket).unwrap();
    assert_eq!((field.totals().exported, field.totals().steps()), (load, 0));
}

#[test]
fn a_jump_is_swept_and_a_teleport_is_not() {
    let (from, to) = (Pose::at([-1.5, 0.0, 0.5]), Pose::at([1.5, 0.0, 0.5]));
    let [swept, teleported] = [Field::set_pose, Field::teleport].map(|send| {
        let mut field = Field::new(&site(101, 0.65)).unwrap();
        let ball = add(&mut field, Geometry::Sphere { radius: 0.6 }, from);
        send(&mut field, ball, to).unwrap();
        (field.step(0.0).unwrap().substeps, height(&field, 0.0, 0.0))
    });
    assert!(swept.0 == 60 && swept.1 < -0.09, "{swept:?}");
    assert_eq!(teleported, (1, 0.0));
}

#[test]
fn the_hollow_between_two_leaky_skins_stays_empty() {
    let corner = |bits: u32| [0, 1, 2].map(|axis| if bits >> axis & 1 == 1 { 0.3 } else { -0.3 });
    // Each face is shrunk a little, so that no two share an edge.
    let faces = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]]
        .map(|face| face.map(corner).map(DVec3::from));
    let vertices: Vec<[f64; 3]> =
        faces.iter().flat_map(|face| face.map(|at| at.lerp(face[0].midpoint(face[2]), 0.02).into())).collect();
    let triangles: Vec<_> =
        (0..6).flat_map(|face| [[0, 1, 2], [0, 2, 3]].map(|corners| corners.map(|corner| 4 * face + corner))).collect();
    let mut field = Field::new(&site(61, 0.65)).unwrap();
    let hollow = add(
        &mut field,
        Geometry::Mesh { vertices: &vertices, triangles: &triangles, scale: [1.0; 3] },
        Pose::at([0.0; 3]),
    );
    settle(&mut field);
    assert!(field.layers(30, 30).unwrap().count() == 1 && height(&field, 0.0, 0.0) < -0.299);
    assert!(field.body_columns(hollow).unwrap().all(|column| column.top[2] > 0.28) && field.totals().held == 0);
}

#[test]
fn a_rate_makes_a_pile_fall_as_fast_at_any_time_step() {
    let [slow, fast] = [240, 1000].map(|hertz| {
        let mut options = site(61, 0.65);
        options.iterations_per_second = 150.0;
        let mut field = Field::new(&options).unwrap();
        field.pour([0.0; 3], 0.5, 0).unwrap();
        let iterations: u64 = (0..hertz / 2).map(|_| field.step(1.0 / f64::from(hertz)).unwrap().iterations).sum();
        (iterations, field.heights(field.grid()).unwrap())
    });
    assert!(slow.0 == 75 && slow == fast);
}

#[test]
fn the_switches_turn_off_displacing_and_carrying() {
    let (mut field, mut options) = (Field::new(&site(61, 0.65)).unwrap(), BodyOptions::default());
    options.displaces = false;
    let slab = field.add_body(&[cuboid([0.4, 0.4, 0.3], [0.0; 3])], Pose::at([0.0; 3]), options).unwrap();
    field.step(0.0).unwrap();
    field.pour([0.0, 0.0, 2.0], 0.01, 0).unwrap();
    settle(&mut field);
    assert!(height(&field, 0.0, 0.0) == 0.0 && (volume(&field, slab) - 0.01).abs() < 1e-9);
    (options.displaces, options.carries) = (true, false);
    field.set_body_options(slab, options).unwrap();
    field.step(0.0).unwrap();
    field.pour([0.0, 0.0, 2.0], 0.01, 0).unwrap();
    settle(&mut field);
    assert!(height(&field, 0.0, 0.0) < -0.299 && volume(&field, slab) == 0.0 && field.totals().held == 0);
}

#[test]
fn two_bodies_that_do_not_displace_do_not_pass_soil_back_and_forth() {
    let (mut field, mut options) = (Field::new(&site(61, 0.65)).unwrap(), BodyOptions::default());
    options.displaces = false;
    for x in [-0.3, 0.35] {
        field.add_body(&[cuboid([0.3, 0.5, 0.02], [0.0; 3])], Pose::at([x, 0.0, 1.0]), options).unwrap();
    }
    field.step(0.0).unwrap();
    field.pour([0.0, 0.0, 2.0], 0.002, 0).unwrap();
    assert!(field.settle(|progress| progress.iterations < 200).unwrap().equilibrium);
}

#[test]
fn settling_can_be_cancelled_while_a_body_travels() {
    // With the first limit all the work falls in the sub-steps' own iterations, and in the air there are none.
    for (max_iterations, level) in [(1_000_000, 0.28), (1, 0.28), (1, 2.0)] {
        let mut options = site(161, 0.6);
        options.max_iterations = max_iterations;
        let mut field = Field::new(&options).unwrap();
        let plough = add(&mut field, Geometry::Box { half_extents: [0.05, 0.5, 0.3] }, Pose::at([-3.0, 0.0, level]));
        field.set_pose(plough, Pose::at([3.0, 0.0, level])).unwrap();
        let (mut cancels, mut last) = (0, None);
        let mut cancel = |progress: Progress| {
            last = Some(progress);
            assert!(progress.iterations <= 64, "{progress:?}");
            false
        };
        assert_eq!(field.settle(&mut cancel), Err(Error::Cancelled));
        assert_eq!(height(&field, 2.0, 0.0), 0.0);
        while field.settle(&mut cancel) == Err(Error::Cancelled) {
            cancels += 1;
            assert!(cancels < 10_000 && field.totals().steps() == 0);
        }
        assert_eq!(last.unwrap().active_cells, 0);
        assert!((height(&field, 2.0, 0.0) - (level - 0.3_f64).min(0.0)).abs() < 1e-9);
        assert_stable(&field);
    }
}
