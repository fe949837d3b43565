//! Each kind of body that the law is validated on, led along a set path through dry sand.

use std::{
    f64::consts::{FRAC_PI_2, TAU},
    hint::black_box,
};

use glam::{DQuat, DVec3};
use talus::soil::{BodyOptions, ForceOptions, Geometry, Shape, Velocity};

use super::{
    RADIUS, SPEED, SPIN, TIME_STEP, TIMED_STEPS, UNTIMED_STEPS, WIDTH, sand,
    timing::{pose, seconds},
};

const LUGS: u32 = 24;

pub struct Kind {
    pub name: &'static str,
    /// With none, it is a wheel with lugs.
    geometry: Option<Geometry<'static>>,
    lying: DQuat,
    /// The height of its origin, and how far it rises from there three times a second.
    height: f64,
    hop: f64,
    /// Its velocity, its spin about y, and its belt's speed.
    travel: DVec3,
    spin: f64,
    belt: f64,
}

pub fn all() -> Vec<Kind> {
    let slab = |half_extents| Some(Geometry::Box { half_extents });
    let wheel = Kind {
        name: "locked_wheel",
        geometry: Some(Geometry::Cylinder { radius: RADIUS, half_length: WIDTH / 2.0 }),
        lying: DQuat::from_rotation_x(FRAC_PI_2),
        height: RADIUS - 0.03,
        hop: 0.0,
        travel: DVec3::X * SPEED,
        spin: 0.0,
        belt: 0.0,
    };
    let level = Kind { lying: DQuat::IDENTITY, ..wheel };
    vec![
        Kind { name: "plate", geometry: slab([0.1, 0.1, 0.1]), height: 0.1, travel: DVec3::Z * -0.02, ..level },
        Kind {
            name: "round_foot",
            geometry: Some(Geometry::Sphere { radius: 0.025 }),
            height: 0.0,
            hop: 0.08,
            ..level
        },
        Kind { name: "flat_foot", geometry: slab([0.09, 0.03, 0.01]), height: 0.0, hop: 0.08, ..level },
        Kind { name: "footpad", geometry: Some(Geometry::Sphere { radius: 0.1 }), height: 0.05, ..level },
        Kind { name: "blade", geometry: slab([0.01, 0.2, 0.3]), height: 0.2, ..level },
        Kind { name: "track", geometry: slab([0.4, 0.1, 0.1]), height: 0.08, belt: -1.2 * SPEED, ..level },
        Kind { name: "lugged_wheel", geometry: None, spin: SPIN, ..level },
        Kind { name: "spinning_wheel", travel: DVec3::X * (SPEED / 5.0), spin: SPIN, ..wheel },
        Kind { name: "sliding_wheel", travel: DVec3::new(0.8, 0.6, 0.0) * SPEED, spin: SPIN, ..wheel },
        wheel,
    ]
}

/// The corners and the triangles of a wheel about y.
fn lugged() -> (Vec<[f64; 3]>, Vec<[u32; 3]>) {
    let corner = |index: u32| {
        let (sin, cos) = (TAU * f64::from(index.div_ceil(2)) / f64::from(2 * LUGS)).sin_cos();
        let radius = if index % 4 < 2 { RADIUS } else { RADIUS - 0.02 };
        [(0.0, -0.5), (radius, -0.5), (radius, 0.5), (0.0, 0.5)].map(|(out, y)| [out * cos, y * WIDTH, out * sin])
    };
    let faces = |here: u32| {
        let next = (here + 4) % (16 * LUGS);
        [[here, next, next + 1], [here, next + 1, here + 1]]
    };
    ((0..4 * LUGS).flat_map(corner).collect(), (0..16 * LUGS).filter(|it| it % 4 < 3).flat_map(faces).collect())
}

impl Kind {
    pub fn step_seconds(&self) -> f64 {
        let (mut field, mut options, (vertices, triangles)) = (sand(201, 0.02), BodyOptions::default(), lugged());
        let mesh = Geometry::Mesh { vertices: &vertices, triangles: &triangles, scale: [1.0; 3] };
        let shape = Shape { geometry: self.geometry.unwrap_or(mesh), offset: pose(DVec3::ZERO, self.lying) };
        let place = |step: u32| {
            let time = f64::from(step) * TIME_STEP;
            self.travel * time + DVec3::Z * (self.height + self.hop * (1.5 * TAU * time).sin().powi(2))
        };
        options.carries = false;
        let body = field.add_body(&[shape], pose(place(0), DQuat::IDENTITY), options).unwrap();
        field.set_force_options(body, ForceOptions::default()).unwrap();
        let mut play = |step: u32| {
            let (turn, linear) = (self.spin * f64::from(step) * TIME_STEP, (place(step) - place(step - 1)) / TIME_STEP);
            let velocity =
                Velocity { linear: linear.into(), angular: [0.0, self.spin, 0.0], belt: [self.belt, 0.0, 0.0] };
            field.set_pose(body, pose(place(step), DQuat::from_rotation_y(turn))).unwrap();
            field.set_velocity(body, velocity).unwrap();
            field.step(TIME_STEP).unwrap();
            black_box(field.forces(body).unwrap());
        };
        (1..=UNTIMED_STEPS).for_each(&mut play);
        seconds(|| (1..=TIMED_STEPS).for_each(|step| play(UNTIMED_STEPS + step))) / f64::from(TIMED_STEPS)
    }
}
