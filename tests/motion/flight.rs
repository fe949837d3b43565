//! Parcels: where they land, what stops them, and what they give to it.

use glam::{DQuat, DVec3};
use talus::soil::{BodyOptions, Field, Layer, Preset};

use super::rig::*;

fn sand(cell: f64) -> Field {
    Field::new(&site(Preset::DrySand, cell)).unwrap()
}

fn run(field: &mut Field, seconds: f64, rate: f64) {
    (0..(seconds * rate) as u32).for_each(|_| _ = field.step(1.0 / rate).unwrap());
}

#[test]
fn a_pour_lands_where_a_stone_would() {
    let range = 3.0 * (2.0 * 3.0 / GRAVITY).sqrt();
    for rate in [1.0, 60.0, 240.0, 1000.0] {
        let (mut field, way) = (sand(0.05), DVec3::new(0.8, 0.6, 0.0));
        field.pour_moving([0.0, 0.0, 3.0], (way * 3.0).into(), 0.002, 0).unwrap();
        run(&mut field, 1.0, rate);
        assert_eq!(field.parcels().len(), 0);
        assert_within(format!("the miss at {rate} Hz"), raised(&field, 3.0).0.distance(way * range), 0.0..=0.08);
    }
}

#[test]
fn soil_that_leaves_a_moving_body_keeps_its_velocity() {
    let range = 3.0 * (2.0 * 3.0 / GRAVITY).sqrt();
    for rate in RATES {
        let mut field = sand(0.05);
        let mut plate =
            Mover::new(&mut field, &[slab([0.1, 0.1, 0.01], [0.0; 3])], DVec3::Z * 3.0, DQuat::IDENTITY, 0.0);
        plate.velocity = DVec3::X * 3.0;
        (0..3).for_each(|_| _ = plate.step(&mut field, 1.0 / rate));
        // Most of this runs off so small a plate at once.
        let start = plate.position.x;
        field.pour_moving((plate.position + DVec3::Z * 0.02).into(), plate.velocity.into(), 0.003, 0).unwrap();
        (0..rate as u32).for_each(|_| _ = plate.step(&mut field, 1.0 / rate));
        let (middle, volume) = raised(&field, 4.0);
        assert!(volume > 0.002);
        assert_within(format!("the range at {rate} Hz, over the true one"), (middle.x - start) / range, 0.97..=1.08);
    }
}

#[test]
fn a_moving_truck_gets_all_that_falls_inside_its_walls() {
    for (rate, heading) in RATES.into_iter().zip([0.0, 0.5, 2.0]) {
        let (mut field, rotation) = (sand(0.05), DQuat::from_rotation_z(heading));
        let way = rotation * DVec3::X;
        let mut bed = Mover::new(&mut field, &truck(), DVec3::Z - way * 2.0, rotation, 0.0);
        bed.velocity = way * 3.0;
        let (fall, mut poured) = ((2.0 * 1.5 / GRAVITY).sqrt(), 0);
        for _ in 0..(2.0 * rate) as u32 {
            // From a spout that stands still, for as long as the stream will pass the rim inside the walls.
            if (bed.position + bed.velocity * fall).dot(way).abs() < 0.9 {
                poured += field.pour([0.0, 0.0, 3.0], 0.1 / rate, 0).unwrap();
            }
            bed.step(&mut field, 1.0 / rate);
        }
        assert!(poured as f64 * field.totals().step_volume > 0.03);
        assert_eq!(field.load(bed.id).unwrap().steps, poured, "at {rate} Hz");
    }
}

#[test]
fn nothing_tunnels_through_a_thin_wall() {
    for (speed, wall_speed, heading) in [(5.0, 0.0, 0.0), (300.0, 0.0, 0.7), (0.0, -40.0, 0.3), (100.0, -10.0, 2.4)] {
        let (mut field, rotation) = (sand(0.05), DQuat::from_rotation_z(heading));
        let way = rotation * DVec3::X;
        let shapes = [slab([0.001, 1.0, 2.0], [0.0; 3])];
        let mut wall = Mover::new(&mut field, &shapes, way + DVec3::Z * 2.5, rotation, 0.0);
        wall.velocity = way * wall_speed;
        field.step(1.0 / 60.0).unwrap();
        for index in 0..50 {
            let point = rotation * DVec3::new(0.003, 0.03, 0.02) * f64::from(index - 25) + DVec3::Z * 3.0;
            field.pour_moving(point.into(), (way * speed).into(), 1e-5, 0).unwrap();
        }
        for _ in 0..20 {
            wall.step(&mut field, 1.0 / 60.0);
            assert!(field.parcels().all(|it| (DVec3::from(it.position) - wall.position).dot(way) < 0.0));
        }
        assert_eq!(field.parcels().len(), 50);
    }
}

#[test]
fn a_layer_of_the_hosts_stops_a_parcel() {
    let mut field = sand(0.05);
    (395..406).for_each(|y| field.set_layers(420, y, &[Layer { top: 3.0, ..Layer::default() }]).unwrap());
    field.pour_moving([0.0, 0.0, 2.0], [50.0, 0.0, 0.0], 5e-5, 0).unwrap();
    run(&mut field, 1.0, 60.0);
    assert_within("where it lies", raised(&field, 3.0).0.x, 0.9..=0.98);
}

#[test]
fn a_steep_face_turns_a_stream_and_keeps_none() {
    for (carries, rate) in [(true, 60.0), (true, 1000.0), (false, 240.0)] {
        let (mut field, mut options) = (sand(0.025), BodyOptions::default());
        options.carries = carries;
        let at = pose(DVec3::Z * 2.0, DQuat::from_rotation_y(50_f64.to_radians()));
        let chute = field.add_body(&[slab([0.5, 0.5, 0.01], [0.0; 3])], at, options).unwrap();
        field.pour([0.0, 0.0, 3.0], 1e-5, 0).unwrap();
        run(&mut field, 0.8, rate);
        let parcel = field.parcels().next().unwrap();
        assert_eq!((parcel.id, field.load(chute).unwrap().steps), (1, 0));
        // It meets the face at 4.4 m/s, keeps 1.9 along it, and gains a little on the way down.
        assert_within(format!("its speed away from the chute at {rate} Hz"), parcel.velocity[0], 1.1..=2.2);
    }
}

#[test]
fn a_body_gets_the_momentum_of_what_hits_it() {
    for rate in RATES {
        let mut field = sand(0.05);
        let mut bed = Mover::new(&mut field, &truck(), DVec3::Z, DQuat::IDENTITY, 0.0);
        let steps = field.pour_moving([0.0, 0.0, 1.9], [3.0, 0.0, 0.0], 0.001, 0).unwrap();
        let mass = steps as f64 * field.totals().step_volume * 1429.0;
        let impulse = (0..rate as u32).map(|_| bed.step(&mut field, 1.0 / rate) / rate).sum::<DVec3>();
        assert_eq!(field.load(bed.id).unwrap().steps, steps);
        assert_within("the push, over the momentum", impulse.x / (3.0 * mass), 0.999..=1.001);
        // All that gravity has given it in the second ends up in the body.
        assert_within("the weight, over the true one", -impulse.z / (GRAVITY * mass), 0.98..=1.02);
    }
}

#[test]
fn the_cap_merges_parcels_and_keeps_their_mass_and_momentum() {
    let mut options = site(Preset::DrySand, 0.05);
    options.max_parcels = 40;
    let (mut field, mut momentum) = (Field::new(&options).unwrap(), 0.0);
    for index in (0..500).map(f64::from) {
        let steps = field.pour_moving([index.sin(), index.cos(), 5.0], [index / 100.0, 0.0, 0.0], 1e-4, 0).unwrap();
        momentum += steps as f64 * field.totals().step_volume * index / 100.0;
        assert!(field.parcels().len() <= 40);
    }
    assert!(field.parcels().len() >= 30 && field.totals().flying == 500 * 40);
    let kept = field.parcels().map(|it| it.volume * it.velocity[0]).sum::<f64>();
    assert_within("the momentum kept", kept / momentum, 0.999_999..=1.000_001);
}

#[test]
fn what_flies_off_the_grid_is_exported() {
    let mut field = sand(0.05);
    let steps = field.pour_moving([19.0, 0.0, 1.0], [10.0, 0.0, 0.0], 0.01, 0).unwrap();
    run(&mut field, 3.0, 60.0);
    assert_eq!((field.totals().exported, field.parcels().len()), (steps, 0));
}

#[test]
fn a_chute_sends_soil_straight_down_its_slope_at_any_heading() {
    for heading in [0.3, 0.6, 0.785, 0.97] {
        let (mut field, yaw) = (sand(0.05), DQuat::from_rotation_z(heading));
        let rotation = yaw * DQuat::from_rotation_y(40_f64.to_radians());
        Mover::new(&mut field, &[slab([1.5, 1.0, 0.03], [0.0; 3])], DVec3::Z * 2.5, rotation, 0.0);
        field.pour((rotation * DVec3::NEG_X + DVec3::Z * 2.7).into(), 1e-5, 0).unwrap();
        run(&mut field, 4.0, 120.0);
        assert_within(format!("its drift at {heading} rad"), raised(&field, 4.0).0.dot(yaw * DVec3::Y), -0.08..=0.08);
    }
}

#[test]
fn a_heavy_parcel_takes_a_light_body_no_faster_than_itself() {
    let mut field = sand(0.05);
    let mut plate = Mover::new(&mut field, &[slab([0.01, 0.3, 0.3], [0.0; 3])], DVec3::Z * 2.0, DQuat::IDENTITY, 0.1);
    field.pour_moving([-0.1, 0.0, 2.0], [5.0, 0.0, 0.0], 0.01, 0).unwrap();
    for _ in 0..5 {
        let push = plate.step_with(&mut field, DVec3::ZERO, 0.01).x;
        plate.velocity.x += push / 0.1 * 0.01;
    }
    assert_within("the speed that it is given", plate.velocity.x, 4.9..=5.1);
}
