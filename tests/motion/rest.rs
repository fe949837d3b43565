//! Soil round a body that stands still comes to rest, so that a parked machine costs little.

use glam::{DQuat, DVec3, EulerRot};
use talus::soil::{Field, Geometry, Preset, Shape};

use super::rig::*;

const DT: f64 = 0.005;

/// Whether soil never lies still for a second, in the minute after a body's middle has been lowered to `height`.
fn is_restless(shape: Shape, rotation: DQuat, height: f64) -> bool {
    let mut field = Field::new(&site(Preset::DrySand, 0.02)).unwrap();
    let mut body = Mover::new(&mut field, &[shape], DVec3::new(0.007, 0.004, height + 0.25), rotation, 0.0);
    body.velocity = DVec3::NEG_Z * 0.5;
    (0..100).for_each(|_| _ = body.step(&mut field, DT));
    (0..60).all(|_| (0..200).filter(|_| !field.step(DT).unwrap().equilibrium).count() > 0)
}

#[test]
fn soil_comes_to_rest_on_a_tilted_body_that_is_partly_buried() {
    let bodies = [
        ("wheel", wheel(0.15, 0.12)),
        ("box", slab([0.15, 0.1, 0.05], [0.0; 3])),
        ("plate", slab([0.15, 0.15, 0.003], [0.0; 3])),
        ("ball", Geometry::Sphere { radius: 0.15 }.into()),
    ];
    let mut restless = Vec::new();
    for (name, shape) in bodies {
        for turn in 0..60 {
            let [heading, roll, pitch] = [0.35, 0.17, 0.11].map(|it| it * f64::from(turn + 1));
            let rotation = DQuat::from_euler(EulerRot::ZXY, heading, roll, pitch);
            restless.extend(is_restless(shape, rotation, 0.04 * f64::from(turn % 4)).then_some((name, turn)));
        }
    }
    assert!(restless.is_empty(), "{restless:?}");
}
