//! What a field shows on opening and after a reset.

use talus::soil::{BodyId, BodyOptions, Field, Forces, Geometry, Pose, Quaternion, Up};

use super::{Record, checksum, describe, prefixed};

const DT: f64 = 0.01;

/// How a fixture is continued.
#[derive(Clone, Copy, Default)]
pub struct Sequel {
    /// The first body moves between these two places. Each is x, across, up, and the pitch of [`pose`].
    path: Option<[[f64; 4]; 2]>,
    /// It starts with `settle`, to resume one that was cancelled, where the others start with a step.
    resumes_settle: bool,
}

impl Sequel {
    /// The sequel of the fixture of this name.
    fn of(name: &str) -> Self {
        let along = |from, to| Self { path: Some([from, to]), ..Self::default() };
        match name {
            "in_contact" | "y_up" | "mixed_materials" => along([0.7, 0.8, 0.2, 0.0], [0.9, 0.8, 0.5, -0.2]),
            "carrying" | "pending_teleport" => along([0.8, 0.8, 0.9, -0.2], [1.0, 0.7, 0.9, 0.5]),
            "spilling" => along([0.8, 0.8, 0.9, 0.25], [0.8, 0.8, 0.9, 0.4]),
            "bearing" | "velocity_given" => along([0.82, 0.8, 0.13, 0.0], [0.86, 0.8, 0.12, 0.0]),
            "cutting" | "bank" | "bedrock" | "removed_bodies" | "two_bodies" => {
                along([0.8, 0.8, 0.1, 0.0], [1.0, 0.8, 0.1, 0.0])
            }
            "pending_sweep" => along([1.2, 0.8, 0.1, 0.0], [1.3, 0.9, 0.1, 0.0]),
            "held" => along([0.2, 0.2, 0.1, 0.0], [0.2, 0.2, 0.6, 0.0]),
            "exported" => along([1.8, 0.8, 0.9, 0.4], [1.9, 0.8, 0.9, 0.8]),
            "marked_start" | "just_reset" => along([0.8, 0.8, 0.1, 0.0], [1.0, 0.8, 0.1, 0.0]),
            "cancelled_in_sweep" | "cancelled_after_sweep" => {
                Self { resumes_settle: true, ..along([1.6, 0.8, 0.1, 0.0], [1.6, 1.0, 0.1, 0.0]) }
            }
            _ => Self::default(),
        }
    }
}

/// A pose in the field's own axes. `pitch` is the tangent of half the angle nose down, which needs no trigonometry.
fn pose(field: &Field, [x, across, up, pitch]: [f64; 4]) -> Pose {
    if field.options().up == Up::Y {
        Pose { position: [x, up, across], rotation: Quaternion { w: 1.0, x: 0.0, y: 0.0, z: -pitch } }
    } else {
        Pose { position: [x, across, up], rotation: Quaternion { w: 1.0, x: 0.0, y: pitch, z: 0.0 } }
    }
}

/// Moves a body along a straight path, and shows `watch` the field after each step.
fn glide(field: &mut Field, body: BodyId, [from, to]: [[f64; 4]; 2], steps: u32, watch: impl Fn(&Field)) {
    for step in 1..=steps {
        let share = f64::from(step) / f64::from(steps);
        let place = [0, 1, 2, 3].map(|axis| from[axis] * (1.0 - share) + to[axis] * share);
        field.set_pose(body, pose(field, place)).unwrap();
        field.step(DT).unwrap();
        watch(field);
    }
}

/// The whole record of a fixture. `open` gives a fresh copy each time.
pub fn record(name: &str, open: impl Fn() -> Field) -> Record {
    let sequel = Sequel::of(name);
    let mut record = prefixed("opened", observe(&open()));
    record.insert("opened.next_ids".into(), next_ids(open()));
    play(&mut open(), sequel);

    let mut field = open();
    field.reset(7, None).unwrap();
    record.extend(prefixed("reset", terrain(&field)));
    play(&mut field, sequel);
    record
}

/// Plays the sequel, in which no mass may drift and every force is finite.
pub fn play(field: &mut Field, sequel: Sequel) {
    let mass = field.totals().mass;
    let watch = |field: &Field| {
        assert_eq!(field.totals().mass, mass);
        assert!(field.bodies().flat_map(|body| force_values(field.forces(body).unwrap())).all(f64::is_finite));
    };
    // No pose is given yet, so this uses the poses and velocities that were waiting.
    if sequel.resumes_settle { field.settle(|_| true) } else { field.step(DT) }.unwrap();
    watch(field);
    if let Some(path) = sequel.path {
        let body = field.bodies().next().unwrap();
        glide(field, body, path, 10, watch);
    } else {
        for _ in 0..10 {
            field.step(DT).unwrap();
            watch(field);
        }
    }
    assert!(field.settle(|_| true).unwrap().equilibrium);
    watch(field);
}

/// The ids that new bodies get, which show the generations of empty slots.
fn next_ids(mut field: Field) -> String {
    let ball = [Geometry::Sphere { radius: 0.05 }.into()];
    let place = Pose::at([field.options().origin[0], 2.0, 2.0]);
    format!("{:x?}", [(); 3].map(|()| field.add_body(&ball, place, BodyOptions::default()).unwrap().0))
}

fn cells(field: &Field) -> impl Iterator<Item = (u32, u32)> {
    let [width, height] = field.options().size;
    (0..height).flat_map(move |y| (0..width).map(move |x| (x, y)))
}

fn terrain(field: &Field) -> Record {
    let strata = cells(field).map(|(x, y)| field.strata(x, y).unwrap());
    let strata = strata.flat_map(|it| [it.floor, it.bedrock, it.bank_material.into(), it.loose_material.into()]);
    Record::from([
        ("heights".into(), checksum(field.heights(field.grid()).unwrap())),
        ("strata".into(), checksum(strata)),
        ("totals".into(), describe!(field.totals(); terrain, loads, held, exported, mass, remainders, step_volume)),
    ])
}

fn observe(field: &Field) -> Record {
    let layers = cells(field).flat_map(|(x, y)| {
        field.layers(x, y).unwrap().flat_map(move |(layer, body)| {
            let owner = body.map_or(0.0, |body| body.0 as f64);
            [x.into(), y.into(), layer.bottom, layer.top, layer.soil, layer.material.into(), owner]
        })
    });
    let materials = field.materials().flat_map(|it| {
        let own = [it.density, it.repose_angle, it.cohesion, it.friction_angle, it.swell, it.shear_modulus];
        own.into_iter().chain([it.bekker_n, it.bekker_kc, it.bekker_kphi, it.traction_cohesion, it.traction_angle])
    });
    let options = describe!(field.options(); size, cell_size, height_step, origin, base_height, repose_angle,
        max_iterations, iterations_per_second, cell_buffer, neighbours, order, seed, up, gravity, bank);

    let mut record = terrain(field);
    record.extend([
        ("options".into(), options),
        ("materials".into(), format!("{} given, {}", field.options().materials.len(), checksum(materials))),
        ("layers".into(), checksum(layers)),
        ("ids".into(), format!("{:x?}", field.bodies().map(|body| body.0).collect::<Vec<_>>())),
    ]);
    for (rank, body) in field.bodies().enumerate() {
        record.extend(prefixed(&format!("body{rank}"), observe_body(field, body)));
    }
    record
}

fn observe_body(field: &Field, body: BodyId) -> Record {
    let columns = field.body_columns(body).unwrap().flat_map(|column| {
        [column.bottom, column.top, column.surface].into_iter().flatten().chain([column.soil, column.material.into()])
    });
    let load = field.load(body).unwrap();
    let load_place = checksum(load.center.into_iter().chain(load.axis));
    let force_options = field.force_options(body).unwrap();
    let force_options = describe!(force_options; load, cutting, bearing, traction, mass, inertia, tool_friction);
    Record::from([
        ("options".into(), describe!(field.body_options(body).unwrap(); displaces, carries)),
        ("load".into(), format!("{}, place {load_place}", describe!(load; steps, volume, mass))),
        ("columns".into(), checksum(columns)),
        ("triangles".into(), checksum(field.body_triangles(body).unwrap().flatten().flatten())),
        ("force_options".into(), force_options),
        ("forces".into(), checksum(force_values(field.forces(body).unwrap()))),
    ])
}

fn force_values(forces: Forces) -> impl Iterator<Item = f64> {
    let Forces { total, load, cutting, bearing, traction, cutting_limit, contact, .. } = forces;
    let wrenches = [total, load, cutting, bearing, traction, cutting_limit].map(|it| [it.force, it.torque]);
    let vectors = wrenches.into_iter().flatten().chain([contact.offset, contact.normal]);
    vectors.flatten().chain([contact.area, contact.sinkage, contact.bearing_limit, contact.traction_limit])
}
