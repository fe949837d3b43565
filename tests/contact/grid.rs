//! What a tool on a set path feels and digs does not depend on the cells, the heading or the rate.

use glam::{DQuat, DVec3};
use serde::Deserialize;
use talus::soil::{BodyOptions, Field};

use super::{
    bodies::{Body, bucket, mesh_wheel, real_bucket},
    check::{Check, conclude, highest, mean},
    host::Host,
    meshes::{CURVED_BLADE, LARGE_BUCKET, REAL_BLADE},
    sweep::{Case, Sweep, has_real_meshes},
};

/// Poses at even times.
struct Path {
    keys: Vec<(DVec3, DQuat)>,
    /// In seconds, between two keys.
    interval: f64,
}

impl Path {
    /// The primitive bucket enters, drags, curls and lifts.
    fn dig() -> Self {
        let keys = [[-2.0, 0.6, 0.1], [-1.5, 0.3, 0.1], [-0.4, 0.25, 0.0], [-0.2, 0.35, -0.6], [-0.2, 1.5, -0.6]];
        let keys = keys.map(|[x, z, pitch]| (DVec3::new(x, 0.0, z), DQuat::from_rotation_y(pitch)));
        Self { keys: keys.into(), interval: 1.0 }
    }

    /// The real bucket's scene, until it has lifted its load, for a bucket that is `scale` times as long.
    fn scoop(scale: f64) -> Self {
        #[derive(Deserialize)]
        struct Scene {
            poses: Vec<[f64; 7]>,
        }
        const LIFTED: usize = 660;
        let scene: Scene = serde_json::from_str(include_str!("../../scenes/scoop_mesh.json")).unwrap();
        let key = |&[px, py, pz, w, x, y, z]: &[f64; 7]| {
            (DVec3::new(px, py, pz) * scale, DQuat::from_xyzw(x, y, z, w).normalize())
        };
        Self { keys: scene.poses[..LIFTED].iter().map(key).collect(), interval: 0.01 }
    }

    /// Follows it from its start.
    fn follow(&self, case: &Case) -> Dig {
        let mut host = Host::new(case, Field::new(&case.site(7.0)).unwrap(), self.keys[0].0, self.keys[0].1);
        let legs = self.keys.len() - 1;
        let place = |time: f64| {
            let leg = ((time / self.interval) as usize).min(legs - 1);
            let (from, to, share) = (self.keys[leg], self.keys[leg + 1], time / self.interval - leg as f64);
            host.place(from.0.lerp(to.0, share), from.1.slerp(to.1, share)) / 1e3
        };
        let forces: Vec<_> = case.times(legs as f64 * self.interval).map(place).collect();
        // Each path drags the bucket for that part of its time.
        let drags: Vec<_> = forces[forces.len() * 3 / 10..forces.len() / 2].iter().map(|force| -force.x).collect();
        let peak = highest(forces.iter().map(|force| force.length()));
        Dig { drag: mean(&drags), peak, payload: host.field.load(host.body).unwrap().mass }
    }
}

/// In kN and kg.
struct Dig {
    drag: f64,
    peak: f64,
    payload: f64,
}

/// The real buckets, or in the quick part a primitive one, each with its dig. The coarsest cell is about a tenth of its width or depth.
fn buckets() -> Vec<(Body, Path)> {
    /// The larger bucket is turned to lie as the other does, and its teeth are so many times as far from its pin.
    const LARGER: (f64, f64) = (-1.752, 1.215);
    if !has_real_meshes() {
        return vec![(Body { coarsest_cell: 0.04, ..bucket() }, Path::dig())];
    }
    let large = Body::mesh("large bucket", &LARGE_BUCKET, DQuat::from_rotation_y(LARGER.0), 0.1);
    vec![
        (Body { coarsest_cell: 0.07, ..real_bucket(DQuat::IDENTITY) }, Path::scoop(1.0)),
        (large, Path::scoop(LARGER.1)),
    ]
}

fn compare(groups: Vec<Vec<Case>>, mut spread: Check, unit: &str, measure: impl Fn(&Case) -> f64) {
    for group in groups {
        let values: Vec<_> = group.iter().map(&measure).collect();
        spread.record_spread(&group, &values, 0.0, unit);
    }
    conclude([spread]);
}

/// The real blade, or in the quick part a smaller one. The coarsest cell is a tenth of its height.
fn blade() -> Body {
    let (name, mesh, cell) =
        if has_real_meshes() { ("real blade", &REAL_BLADE, 0.1) } else { ("curved blade", &CURVED_BLADE, 0.06) };
    Body::mesh(name, mesh, DQuat::IDENTITY, cell)
}

/// In kN, over the last third of a run, when the heap has grown.
fn blade_drag(case: &Case) -> f64 {
    /// In metres and m/s: a dozer's cut.
    const DEPTH: f64 = 0.15;
    const SPEED: f64 = 1.0;
    let run = if has_real_meshes() { 6.0 } else { 3.0 };
    let mut host = Host::on_level(case, run + 3.0, 0.1);
    host.drag(DVec3::new(1.0, 0.0, -0.1 - DEPTH), SPEED);
    host.drag(DVec3::X * (run * 2.0 / 3.0 - 1.0), SPEED);
    mean(&host.drag(DVec3::X * (run / 3.0), SPEED).iter().map(|force| -force.x / 1e3).collect::<Vec<_>>())
}

#[test]
fn a_blade_drags_alike_on_any_grid() {
    let spread = Check::at_most("a blade's drag over cells, %", 15.0);
    compare(Sweep::of(blade()).across_cells(), spread, "kN", blade_drag);
}

#[test]
fn a_blade_drags_alike_at_any_heading_and_rate() {
    let (mut sweep, spread) = (Sweep::of(blade()), Check::at_most("a blade's drag over headings and rates, %", 10.0));
    sweep.cells.truncate(if has_real_meshes() { 2 } else { 1 });
    compare(sweep.across_headings_and_rates(), spread, "kN", blade_drag);
}

#[test]
fn a_bucket_drags_and_fills_alike_on_any_grid() {
    let mut drag = Check::at_most("a bucket's drag over cells, %", 15.0);
    let mut peak = Check::at_most("its peak force, %", if has_real_meshes() { 3.0 } else { 8.0 });
    // A wall fills every cell that it touches, which can take a fifth of a bucket that is ten cells wide.
    let mut payload = Check::at_most("its payload, %", if has_real_meshes() { 22.0 } else { 20.0 });
    for (body, path) in buckets() {
        for group in Sweep::of(body).across_cells() {
            let digs: Vec<_> = group.iter().map(|case| path.follow(case)).collect();
            let each = |figure: fn(&Dig) -> f64| digs.iter().map(figure).collect::<Vec<_>>();
            drag.record_spread(&group, &each(|it| it.drag), 0.0, "kN");
            peak.record_spread(&group, &each(|it| it.peak), 0.0, "kN");
            payload.record_spread(&group, &each(|it| it.payload), 0.0, "kg");
        }
    }
    conclude([drag, peak, payload]);
}

#[test]
fn a_bucket_fills_alike_at_any_heading_and_rate() {
    for (body, path) in buckets() {
        let (mut sweep, spread) = (Sweep::of(body), Check::at_most("payload over headings and rates, %", 10.0));
        sweep.cells.truncate(1);
        compare(sweep.across_headings_and_rates(), spread, "kg", |case| path.follow(case).payload);
    }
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
    compare(sweep.across_cells(), Check::at_most("a wheel's lift over cells, %", 12.0), "kN", |case| {
        let (mut host, mut options) = (Host::on_level(case, 2.0, -DEPTH), BodyOptions::default());
        options.carries = false;
        host.field.set_body_options(host.body, options).unwrap();
        let lifts = case.times(RUN_IN + MEASURED).filter_map(|time| {
            let force = host.place(host.position.with_x(SPEED * time), DQuat::from_rotation_y(SPIN * time));
            (time > RUN_IN).then_some(force.z / 1e3)
        });
        mean(&lifts.collect::<Vec<_>>())
    });
}
