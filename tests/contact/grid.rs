//! What a tool on a set path feels and digs does not depend on the size of the cells.

use glam::{DQuat, DVec3};
use serde::Deserialize;
use talus::soil::{BodyOptions, Field, ForceOptions};

use super::{
    bodies::{Body, bucket, mesh_wheel, real_bucket},
    check::{Check, conclude, highest, mean},
    host::Host,
    meshes::{CURVED_BLADE, REAL_BLADE},
    sweep::{Case, Sweep, has_real_meshes},
    table::Table,
};

/// The iterations in a step, as the scenes of the real tools have them.
const SCENE_ITERATIONS: u32 = 10;

/// Poses at even times.
struct Path {
    keys: Vec<(DVec3, DQuat)>,
    /// In seconds, between two keys.
    interval: f64,
}

impl Path {
    /// The dig of `docs/python.md`, for the primitive bucket.
    fn dig() -> Self {
        let keys = [[-2.0, 0.6, 0.1], [-1.5, 0.3, 0.1], [-0.4, 0.25, 0.0], [-0.2, 0.35, -0.6], [-0.2, 1.5, -0.6]];
        let keys = keys.map(|[x, z, pitch]| (DVec3::new(x, 0.0, z), DQuat::from_rotation_y(pitch)));
        Self { keys: keys.into(), interval: 1.0 }
    }

    /// The real bucket's scene, until it has lifted its load.
    fn scoop() -> Self {
        #[derive(Deserialize)]
        struct Scene {
            poses: Vec<[f64; 7]>,
        }
        const LIFTED: usize = 660;
        let scene: Scene = serde_json::from_str(include_str!("../../scenes/scoop_mesh.json")).unwrap();
        let key =
            |&[px, py, pz, w, x, y, z]: &[f64; 7]| (DVec3::new(px, py, pz), DQuat::from_xyzw(x, y, z, w).normalize());
        Self { keys: scene.poses[..LIFTED].iter().map(key).collect(), interval: 0.01 }
    }

    fn start(&self, case: &Case, field: Field) -> Host {
        Host::new(case, field, self.keys[0].0, self.keys[0].1)
    }

    /// Gives the largest force on the way.
    fn follow(&self, host: &mut Host) -> f64 {
        let legs = self.keys.len() - 1;
        highest(host.case.times(legs as f64 * self.interval).map(|time| {
            let leg = ((time / self.interval) as usize).min(legs - 1);
            let (from, to, share) = (self.keys[leg], self.keys[leg + 1], time / self.interval - leg as f64);
            host.place(from.0.lerp(to.0, share), from.1.slerp(to.1, share)).length()
        }))
    }
}

fn compare_cells(
    groups: Vec<Vec<Case>>,
    mut spread: Check,
    unit: &str,
    table_name: &str,
    measure: impl Fn(&Case) -> f64,
) {
    let mut table = Table::default();
    for group in groups {
        let values: Vec<_> = group.iter().map(&measure).collect();
        spread.record_spread(&group, &values, 0.0, unit);
        table.add(&group, &values);
    }
    table.save(table_name);
    conclude([spread]);
}

#[test]
fn a_blade_drags_alike_on_any_grid() {
    /// In metres and m/s: a dozer's cut.
    const DEPTH: f64 = 0.15;
    const SPEED: f64 = 1.0;
    // The drag is that of the last third of the run, when the heap has grown.
    // The curved blade is only six of the coarsest cells tall, so its heap is coarser than the real one's.
    let (name, mesh, run, spread) = if has_real_meshes() {
        ("real blade", &REAL_BLADE, 6.0, 18.0)
    } else {
        ("curved blade", &CURVED_BLADE, 3.0, 28.0)
    };
    let sweep = Sweep::of(Body::mesh(name, mesh, DQuat::IDENTITY, 0.1));
    compare_cells(
        sweep.across_cells(),
        Check::at_most("a blade's drag over cells, %", spread),
        "kN",
        "blade_drag",
        |case| {
            let mut site = case.site(run + 3.0);
            (site.neighbours, site.max_iterations) = (8, SCENE_ITERATIONS);
            let start = DVec3::Z * (case.body.standing_height + 0.1);
            let mut host = Host::new(case, Field::new(&site).unwrap(), start, DQuat::IDENTITY);
            host.drag(DVec3::new(1.0, 0.0, -0.1 - DEPTH), SPEED);
            host.drag(DVec3::X * (run * 2.0 / 3.0 - 1.0), SPEED);
            mean(&host.drag(DVec3::X * (run / 3.0), SPEED).iter().map(|force| -force.x / 1e3).collect::<Vec<_>>())
        },
    );
}

#[test]
fn a_buckets_force_peaks_alike_on_any_grid() {
    let (body, path) =
        if has_real_meshes() { (real_bucket(DQuat::IDENTITY), Path::scoop()) } else { (bucket(), Path::dig()) };
    let spread = Check::at_most("a bucket's peak force over cells, %", if has_real_meshes() { 3.0 } else { 8.0 });
    compare_cells(Sweep::of(body).across_cells(), spread, "kN", "bucket_peak", |case| {
        let mut site = case.site(6.0);
        site.max_iterations = SCENE_ITERATIONS;
        path.follow(&mut path.start(case, Field::new(&site).unwrap())) / 1e3
    });
}

#[test]
fn a_dig_takes_one_payload_on_any_grid() {
    let (sweep, path) = (Sweep::of(Body { coarsest_cell: 0.05, ..bucket() }), Path::dig());
    let payload = |case: &Case| {
        let mut host = path.start(case, Field::new(&case.site(4.0)).unwrap());
        host.field.set_force_options(host.body, ForceOptions::NONE).unwrap();
        path.follow(&mut host);
        host.field.load(host.body).unwrap().mass
    };
    let (along, across) = sweep.across_cells().into_iter().partition(|group| group[0].heading == 0.0);
    compare_cells(along, Check::at_most("payload over cells, along the grid, %", 15.0), "kg", "payload", payload);
    // A wall fills every cell that it touches, and across the grid it touches more.
    compare_cells(across, Check::at_most("payload over cells, across it, %", 20.0), "kg", "payload_across", payload);
}

#[test]
fn a_lugged_wheel_lifts_alike_on_any_grid() {
    /// In metres, m/s and rad/s: the drive of `benches/contact.rs`, which slips by 20%.
    const DEPTH: f64 = 0.03;
    const SPEED: f64 = 0.5;
    const SPIN: f64 = 2.5;
    /// In seconds: to leave the pit that it starts in, and then for half a turn.
    const RUN_IN: f64 = 1.0;
    const MEASURED: f64 = std::f64::consts::PI / SPIN;
    let mut sweep = Sweep::of(mesh_wheel().weighing(0.0));
    sweep.cells = vec![0.02, 0.01];
    compare_cells(
        sweep.across_cells(),
        Check::at_most("a wheel's lift over cells, %", 12.0),
        "kN",
        "wheel_lift",
        |case| {
            let (mut host, mut options) = (Host::on_level(case, 2.0, -DEPTH), BodyOptions::default());
            options.carries = false;
            host.field.set_body_options(host.body, options).unwrap();
            let lifts = case.times(RUN_IN + MEASURED).filter_map(|time| {
                let force = host.place(host.position.with_x(SPEED * time), DQuat::from_rotation_y(SPIN * time));
                (time > RUN_IN).then_some(force.z / 1e3)
            });
            mean(&lifts.collect::<Vec<_>>())
        },
    );
}
