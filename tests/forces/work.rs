//! Soil never drives a body, whatever its shape and its path.

use glam::{DQuat, DVec3};
use proptest::{prelude::*, test_runner::RngSeed};
use talus::soil::{BodyOptions, Geometry, Preset};

use super::{
    promises::BUCKET,
    rig::{Rig, feeling, flat_blade, site},
};

const PRESETS: [Preset; 5] = [Preset::DrySand, Preset::Gravel, Preset::Loam, Preset::StiffClay, Preset::LunarRegolith];

fn vector(size: f64) -> impl Strategy<Value = DVec3> {
    prop::array::uniform3(-size..size).prop_map(DVec3::from)
}

fn shape() -> impl Strategy<Value = Geometry<'static>> {
    prop_oneof![
        Just(BUCKET),
        (0.3..2.2).prop_map(|rake| flat_blade(0.6, 0.4, rake)),
        prop::array::uniform3(0.01..0.3).prop_map(|half_extents| Geometry::Box { half_extents }),
        (0.1..0.3).prop_map(|radius| Geometry::Cylinder { radius, half_length: 0.1 }),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 120, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_work_of_each_part_since_first_contact_is_never_positive(
        (shape, soil, mass) in (shape(), 0..5_usize, prop_oneof![Just(0.0), 1.0..2000.0]),
        (turn, dt) in (vector(2.0), 0.001..0.0042),
        legs in prop::collection::vec((vector(1.5), vector(3.0), 1..25_usize, prop_oneof![Just(1.0), Just(0.01)]), 12),
    ) {
        let (options, turn) = (site(PRESETS[soil], 0.05, 2.0), DQuat::from_scaled_axis(turn));
        // The soil's weight does work, through the cutting of a body with pads. A mass that the path ignores would make
        // the other parts resist the move that this weight, or a cover's, is expected to cause.
        let has_pads = legs[0].2 % 2 == 0;
        let mut switches = feeling(|it| (it.mass, it.bearing, it.traction) = (mass, has_pads, has_pads));
        switches.cutting = !has_pads || mass == 0.0;
        let mut rig = Rig { dt, ..Rig::new(&options, shape, DVec3::Z * 0.1, turn, switches) };
        let mut carrying = BodyOptions::default();
        carrying.carries = mass == 0.0;
        rig.field.set_body_options(rig.body, carrying).unwrap();
        let (before, mut work) = (rig.field.totals().mass, [0.0; 3]);
        for (velocity, spin, steps, pace) in legs {
            (rig.velocity, rig.spin) = ((velocity - DVec3::Z * 0.5) * pace, spin * pace);
            for _ in 0..steps {
                let forces = rig.coast();
                for (sum, part) in work.iter_mut().zip([forces.cutting, forces.bearing, forces.traction]) {
                    *sum += (rig.velocity.dot(part.force.into()) + rig.spin.dot(part.torque.into())) * dt;
                }
                prop_assert!(work[usize::from(has_pads)..].iter().all(|&sum| sum <= 0.0), "{work:?}");
            }
        }
        prop_assert!(work.iter().sum::<f64>() < 0.0 || rig.position.z > 0.0 || !has_pads);
        prop_assert_eq!(rig.field.totals().mass, before);
    }
}
