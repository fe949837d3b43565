//! One law for every face: a body's frame and the model change nothing, a small foot grips, and friction is its own.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_6, TAU};

use glam::{DQuat, DVec3};
use talus::soil::{BodyOptions, Field, ForceOptions, Geometry, Material, Model, Options, Preset, Shape};

use super::rig::{GRAVITY, Rig, assert_near, feeling, pose, site};

const MODELS: [Model; 2] = [Model::Static, Model::Dynamic];

fn loose(soil: impl Into<Material>, cell: f64, half: f64, model: Model) -> Options {
    let mut options = site(soil, cell, half);
    (options.bank, options.model, options.height_step) = (false, model, cell / 50.0);
    options
}

/// The mean force on a wheel 4 cm deep that lies at `offset` and `frame` in its body, whose pose undoes both.
fn tow(model: Model, frame: DQuat, offset: DVec3, spin: f64) -> DVec3 {
    let (mut field, dt) = (Field::new(&loose(Preset::DrySand, 0.02, 2.0, model)).unwrap(), 1.0 / 120.0);
    let geometry = Geometry::Cylinder { radius: 0.25, half_length: 0.1 };
    let shape = Shape { geometry, offset: pose(offset, frame * DQuat::from_rotation_x(FRAC_PI_2)) };
    let at = |time: f64| {
        let turn = DQuat::from_rotation_y(spin * time) * frame.inverse();
        pose(DVec3::new(0.5 * time, 0.0, 0.25 - 0.04 * (4.0 * time).min(1.0)) - turn * offset, turn)
    };
    let mut options = BodyOptions::default();
    options.carries = false;
    let wheel = field.add_body(&[shape], at(0.0), options).unwrap();
    field.set_force_options(wheel, ForceOptions::default()).unwrap();
    let forces: Vec<_> = (1..=300)
        .map(|step| {
            field.set_pose(wheel, at(f64::from(step) * dt)).unwrap();
            field.step(dt).unwrap();
            DVec3::from(field.forces(wheel).unwrap().total.force)
        })
        .collect();
    forces[180..].iter().sum::<DVec3>() / 120.0
}

#[test]
fn a_wheel_feels_one_force_in_any_frame_and_either_model() {
    for spin in [0.0, 2.5] {
        let usual = tow(Model::Static, DQuat::IDENTITY, DVec3::ZERO, spin);
        for (model, frame, offset) in [
            (Model::Dynamic, DQuat::IDENTITY, DVec3::ZERO),
            (Model::Static, DQuat::IDENTITY, DVec3::X * 0.02),
            (Model::Dynamic, DQuat::from_rotation_z(FRAC_PI_6), DVec3::ZERO),
            (Model::Static, DQuat::from_scaled_axis(DVec3::new(0.7, -1.1, 0.4)), DVec3::new(0.3, -0.2, 0.5)),
        ] {
            let force = tow(model, frame, offset, spin);
            assert!(force.distance(usual) < 0.05 * usual.length(), "{force} and {usual}, at {offset} in {model:?}");
        }
    }
}

/// How far a foot of 33 kg slides under a pull of 0.3 of its weight.
fn slide(soil: Preset, model: Model, tool_friction: f64) -> f64 {
    let mut options = site(soil, 0.02, 4.0);
    options.model = model;
    let forces = feeling(|it| (it.mass, it.inertia, it.tool_friction) = (33.0, [1e6; 3], tool_friction));
    let foot = Geometry::Box { half_extents: [0.09, 0.03, 0.008] };
    let mut rig = Rig::new(&options, foot, DVec3::Z * 0.008, DQuat::IDENTITY, forces);
    for step in 0..1000 {
        let pull = (f64::from(step - 200) / 1000.0).clamp(0.0, 0.3);
        rig.fly(DVec3::new(pull, 0.0, -(f64::from(step) / 100.0).min(1.0)) * (33.0 * GRAVITY));
    }
    rig.position.x
}

#[test]
fn a_small_foot_grips_at_once_unless_it_is_slick() {
    for (soil, model) in
        [Preset::Loam, Preset::StiffClay, Preset::Road].into_iter().flat_map(|it| MODELS.map(|m| (it, m)))
    {
        let [rough, slick] = [1.0, 0.02].map(|friction| slide(soil, model, friction));
        assert!(rough.abs() < 0.002 && slick > 10.0 * rough.abs(), "{rough} and {slick} m on {soil:?} in {model:?}");
    }
}

#[test]
fn a_tilted_plate_is_pushed_along_its_normal_and_more_so_if_it_is_smooth() {
    let seeds = Material::derive(640.0, 36_f64.to_radians(), 0.0, GRAVITY).unwrap();
    for model in MODELS {
        let [rough, smooth] = [0.46, 0.01].map(|friction| {
            let (plate, tilt) = (Geometry::Box { half_extents: [0.0127, 0.019, 0.0032] }, -FRAC_PI_6);
            let (options, forces) = (loose(seeds, 0.004, 0.2, model), feeling(|it| it.tool_friction = friction));
            let mut rig = Rig::new(&options, plate, DVec3::Z * 0.02, DQuat::from_rotation_y(tilt), forces);
            rig.dt = 0.1;
            let force = rig.drag(DVec3::Z * -0.08, 80)[79].total.force;
            -force[0] / force[2]
        });
        assert!(0.0 < rough && rough < smooth, "{rough} and {smooth}");
    }
}

/// A prism about y whose outline has a corner at each of `radii`.
fn wheel_mesh(radii: &[f64], half_width: f64) -> (Vec<[f64; 3]>, Vec<[u32; 3]>) {
    let count = radii.len() as u32;
    let corner = |(index, radius): (u32, &f64)| {
        let (sin, cos) = (TAU * f64::from(index) / f64::from(count)).sin_cos();
        [-half_width, half_width].map(|y| [radius * cos, y, radius * sin])
    };
    let vertices = (0..).zip(radii).flat_map(corner).chain([[0.0, -half_width, 0.0], [0.0, half_width, 0.0]]);
    let faces = |index: u32| {
        let (here, next, hub) = (2 * index, 2 * ((index + 1) % count), 2 * count);
        [[here, next, here + 1], [next, next + 1, here + 1], [hub, next, here], [hub + 1, here + 1, next + 1]]
    };
    (vertices.collect(), (0..count).flat_map(faces).collect())
}

#[test]
fn lugs_bear_as_their_envelope_and_grip_with_the_soil() {
    let [plain, lugged] = [0.25, 0.23].map(|root| {
        let (vertices, triangles) = wheel_mesh(&[0.25, 0.25, root, root].repeat(24), 0.1);
        let wheel = Geometry::Mesh { vertices: &vertices, triangles: &triangles, scale: [1.0; 3] };
        let (options, slick) =
            (loose(Preset::DrySand, 0.02, 2.0, Model::Static), feeling(|it| it.tool_friction = 0.05));
        let mut rig = Rig::new(&options, wheel, DVec3::Z * 0.25, DQuat::IDENTITY, slick);
        rig.dt = 0.01;
        let lift = rig.drag(DVec3::Z * -0.03, 50)[49].bearing.force[2];
        rig.spin = DVec3::Y * 2.5;
        let last = rig.drag(DVec3::X * 0.5, 100)[99];
        (lift, last.traction.force[0] / last.bearing.force[2])
    });
    assert_near("the lift on lugs", lugged.0, plain.0, 0.15);
    assert!(plain.1 < 0.1 && lugged.1 > 0.3, "they grip with {} and {}", plain.1, lugged.1);
}

#[test]
fn a_dish_that_slides_nose_up_keeps_its_lift() {
    let scoria = Material::derive(658.0, 40_f64.to_radians(), 0.0, GRAVITY).unwrap();
    let corner = |index: u32| {
        let (rise, turn) = (f64::from(index / 32) * FRAC_PI_2 / 8.0, f64::from(index % 32) * TAU / 32.0);
        if index < 288 { [rise.sin() * turn.cos(), rise.sin() * turn.sin(), -rise.cos()] } else { [0.0; 3] }
    };
    let faces = |here: u32| {
        let next = here - here % 32 + (here + 1) % 32;
        [[here, next, next + 32], [here, next + 32, here + 32]]
    };
    let (vertices, triangles): (Vec<_>, Vec<_>) = ((0..320).map(corner).collect(), (0..288).flat_map(faces).collect());
    let dish = Geometry::Mesh { vertices: &vertices, triangles: &triangles, scale: [0.0762, 0.0762, 0.036] };
    for model in MODELS {
        let (options, tilt) = (loose(scoria, 0.0127, 1.5, model), DQuat::from_rotation_y(-0.4));
        let mut rig = Rig::new(&options, dish, DVec3::Z * 0.066, tilt, ForceOptions::default());
        rig.dt = 0.007;
        rig.drag(DVec3::new(0.25, 0.0, -0.0808), 42);
        let lift = rig.drag(DVec3::X * 0.75, 125)[60..].iter().map(|it| it.total.force[2]).sum::<f64>() / 65.0;
        // Run 1-6 of NASA's report AM-68-1. With no plate reading, the soil's bearing is only an estimate.
        assert!((0.6..1.6).contains(&(lift / 118.0)), "{lift} N in {model:?}");
    }
}

#[test]
fn each_cohesive_preset_grips_and_bears_about_as_it_cuts() {
    for preset in [Preset::Loam, Preset::StiffClay] {
        let soil = Material::from(preset);
        let like = Material::derive(soil.density, soil.friction_angle, soil.cohesion, GRAVITY).unwrap();
        let [own, derived] = [soil, like].map(|it| super::bearing::bekker(&it, 0.2, 0.1));
        assert!((0.5..2.0).contains(&(own / derived)), "{preset:?} bears {own} Pa against {derived}");

        let track = Geometry::Box { half_extents: [1.7, 0.3, 0.3] };
        let mut rig = Rig::new(&site(soil, 0.1, 3.0), track, DVec3::Z * 0.3, DQuat::IDENTITY, ForceOptions::default());
        let grip = rig.drag(DVec3::Z * -0.002, 20)[19].contact.traction_limit;
        assert!(grip > soil.cohesion * 3.4 * 0.6, "{preset:?} grips with {grip} N");
    }
}
