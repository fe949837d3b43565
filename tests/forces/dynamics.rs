//! A host that applies the wrench as it is gets no jitter, no launch and no creep.

use glam::{DQuat, DVec3};
use talus::soil::{Geometry, Material, Preset, Write};

use super::rig::{GRAVITY, Rig, assert_near, feeling, site, spread};

const RATES: [usize; 2] = [240, 1000];

fn cube(soil: Preset, mass: f64, rate: usize, height: f64, rotation: DQuat) -> Rig {
    let forces = feeling(|options| (options.mass, options.inertia) = (mass, [mass * 0.015; 3]));
    let (shape, at) = (Geometry::Box { half_extents: [0.15; 3] }, DVec3::new(0.012, 0.031, 0.15 + height));
    Rig { dt: 1.0 / rate as f64, ..Rig::new(&site(soil, 0.05, 3.0), shape, at, rotation, forces) }
}

fn ramp(rig: &mut Rig, steps: usize, from: DVec3, to: DVec3) {
    (1..=steps).for_each(|step| _ = rig.fly(from.lerp(to, step as f64 / steps as f64)));
}

/// The farthest that a corner moves under a steady push, in metres. The soil's force must stay as steady.
fn creep(rig: &mut Rig, steps: usize, push: DVec3) -> f64 {
    let corner = |rig: &Rig| rig.position + rig.rotation * DVec3::splat(0.15);
    let (start, mut farthest) = (corner(rig), 0.0_f64);
    let lifts = (0..steps).map(|_| {
        let lift = rig.fly(push).total.force[2];
        farthest = farthest.max(corner(rig).distance(start));
        lift
    });
    let jitter = spread(&lifts.collect::<Vec<_>>()) / push.length();
    println!("creep {:.5} mm, jitter {:.4}%", 1e3 * farthest, 100.0 * jitter);
    assert!(jitter < 0.005);
    farthest
}

#[test]
fn a_box_rests_at_bekkers_depth_and_does_not_creep() {
    let (sand, weight) = (Material::from(Preset::DrySand), DVec3::Z * (-200.0 * GRAVITY));
    let depth = (-weight.z / 0.09 / (sand.bekker_kc / 0.3 + sand.bekker_kphi)).powf(1.0 / sand.bekker_n);
    for rate in RATES {
        let mut rig = cube(Preset::DrySand, 200.0, rate, 0.0, DQuat::from_rotation_z(0.3));
        ramp(&mut rig, 2 * rate, DVec3::ZERO, weight);
        ramp(&mut rig, rate / 2, weight, weight);
        assert_near(format!("the depth at {rate} Hz"), 0.15 - rig.position.z, depth, 0.02);
        assert!(creep(&mut rig, 10 * rate, weight) < 1e-5);
    }
}

#[test]
fn a_box_dropped_on_its_corner_is_not_launched_and_comes_to_rest() {
    let soils = [Preset::DrySand, Preset::Loam, Preset::StiffClay];
    for (soil, mass) in soils.into_iter().flat_map(|soil| [(soil, 5.0), (soil, 200.0)]) {
        for (rate, tilt) in RATES.into_iter().flat_map(|rate| [(rate, 0.1), (rate, 1.0), (rate, 2.5)]) {
            let mut rig = cube(soil, mass, rate, 0.5, DQuat::from_scaled_axis(DVec3::new(0.3, 0.2, 0.1) * tilt));
            let (weight, mut rebound) = (DVec3::Z * (-mass * GRAVITY), 0.0_f64);
            for _ in 0..6 * rate {
                rig.fly(weight);
                rebound = rebound.max(rig.velocity.z);
            }
            println!("{soil:?} at {rate} Hz: rebound {rebound:.2} m/s, height {:.3}", rig.position.z);
            // It lands at 3.1 m/s.
            assert!(rebound < 0.4 && (-0.1..0.22).contains(&rig.position.z));
            assert!(creep(&mut rig, 2 * rate, weight) < 1e-4);
        }
    }
}

#[test]
fn a_box_holds_on_a_slope() {
    for rate in RATES {
        let mut rig = cube(Preset::DrySand, 100.0, rate, 0.02, DQuat::from_rotation_y(-0.25));
        rig.field.write_heights(rig.field.grid(), Write::Survey, |x, _| (f64::from(x) * 0.05 - 3.0) * 0.2553).unwrap();
        let weight = DVec3::Z * (-100.0 * GRAVITY);
        ramp(&mut rig, 3 * rate, weight, weight);
        assert!(rig.position.x.abs() < 0.1 && creep(&mut rig, 3 * rate, weight) < 1e-4);
    }
}

#[test]
fn a_blade_stalls_under_its_limit_moves_over_it_and_is_not_thrown_back() {
    for rate in RATES {
        let (options, blade) = (site(Preset::StiffClay, 0.05, 3.0), super::rig::flat_blade(0.5, 0.5, 1.2));
        let mut rig = Rig::new(&options, blade, DVec3::Z * -0.1, DQuat::IDENTITY, feeling(|it| it.mass = 300.0));
        rig.dt = 1.0 / rate as f64;
        let limit = -rig.drag(DVec3::X * 0.02, 20)[19].cutting_limit.force[0];
        let mut push_for = |seconds: f64, share: f64| {
            let start = rig.position.x;
            for _ in 0..(seconds * rate as f64) as usize {
                rig.velocity.x += (rig.forces().total.force[0] + share * limit) * rig.dt / 300.0;
                rig.coast();
            }
            rig.position.x - start
        };
        push_for(1.0, 0.7);
        assert!(push_for(3.0, 0.7).abs() < 1e-5);
        assert!(push_for(0.3, 1.5) > 0.1);
        push_for(1.0, 0.5);
        let (recoil, limit) = (push_for(0.1, 0.0), rig.forces().cutting_limit.force[0]);
        println!("recoil {recoil} at {} m/s from {limit}", rig.velocity.x);
        assert!((-0.01..=0.0).contains(&recoil));
    }
}

#[test]
fn a_track_drives_at_its_belts_speed_and_does_not_climb_its_own_heap() {
    for rate in RATES {
        let forces = feeling(|options| (options.mass, options.inertia) = (1500.0, [1e4; 3]));
        let (shape, start) = (Geometry::Box { half_extents: [0.6, 0.2, 0.2] }, DVec3::new(-2.0, 0.0, 0.2));
        let mut rig = Rig::new(&site(Preset::DrySand, 0.05, 3.0), shape, start, DQuat::IDENTITY, forces);
        let weight = DVec3::Z * (-1500.0 * GRAVITY);
        rig.dt = 1.0 / rate as f64;
        ramp(&mut rig, rate, DVec3::ZERO, weight);
        let (height, sinkage) = (rig.position.z, rig.forces().contact.sinkage);
        rig.belt = -DVec3::X;
        ramp(&mut rig, 4 * rate, weight, weight);
        let (speed, rise) = (rig.velocity.x, rig.position.z - height);
        assert!((0.95..1.0).contains(&speed) && rise.abs() < 0.003, "it makes {speed} m/s, {rise} m higher");
        assert_near("the sinkage", rig.forces().contact.sinkage, sinkage, 0.04);
        rig.belt = DVec3::ZERO;
        ramp(&mut rig, 2 * rate, weight, weight);
        assert!(creep(&mut rig, rate, weight) < 1e-4);
    }
}
