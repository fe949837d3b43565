//! Contact follows what a host does outside an ordinary step: a step of no time, a teleport, and edits to the ground.

use glam::DVec3;
use talus::soil::{Field, Write};

use super::{
    bodies::{Body, cube},
    check::{Check, conclude},
    host::{Freedom, GRAVITY, Host},
    sweep::{Case, Sweep},
};

/// In m/s: slow enough for nothing to depend on it.
const SLOW: f64 = 0.1;
/// In metres: deep enough for a force of kilonewtons in any soil.
const PRESS: f64 = 0.03;
/// In metres, round a cube of 30 cm.
const REACH: f64 = 1.0;
/// The second material's share of the first's bearing strength.
const SOFTER: f64 = 0.2;
/// In metres: a cut that leaves the cube in the air.
const CUT: f64 = 0.1;

fn held_cube() -> Body {
    cube().weighing(0.0)
}

#[test]
fn a_move_in_no_time_feels_like_a_slow_one() {
    let mut error = Check::at_most("the force with dt 0 off that of a slow move, %", 0.1);
    for case in Sweep::of(held_cube()).cases() {
        let mut slow = Host::on_level(&case, REACH, 0.0);
        let mut timeless = [held_cube(), cube()].map(|body| Host::on_level(&Case { body, ..case }, REACH, 0.0));
        for (how, travel) in [("pressed", DVec3::NEG_Z * PRESS), ("then slid", DVec3::X * 0.05)] {
            let forces = slow.drag(travel, SLOW);
            let expected = forces[forces.len() - 1];
            for host in &mut timeless {
                for _ in &forces {
                    host.position += travel / forces.len() as f64;
                    host.field.set_pose(host.body, host.pose()).unwrap();
                    host.field.step(0.0).unwrap();
                }
                let (force, mass) = (host.force(), host.case.body.mass);
                let label = format_args!("{case}, mass {mass}, {how}: {force:.0} against {expected:.0} N");
                error.record(label, 100.0 * force.distance(expected) / expected.length());
            }
        }
    }
    conclude([error]);
}

#[test]
fn a_teleport_ends_contact_in_settle() {
    let mut left = Check::at_most("force and area left after a teleport and `settle`, %", 0.0);
    for case in Sweep::of(held_cube()).cases() {
        let mut host = Host::on_level(&case, REACH, 0.0);
        host.drag(DVec3::new(PRESS, 0.0, -PRESS), SLOW);
        let contact = |host: &Host| [host.force().length(), host.field.forces(host.body).unwrap().contact.area];
        let before = contact(&host);
        host.position += DVec3::splat(0.5);
        host.field.teleport(host.body, host.pose()).unwrap();
        host.field.settle(|_| true).unwrap();
        contact(&host).into_iter().zip(before).for_each(|(after, before)| left.record(case, 100.0 * after / before));
    }
    conclude([left]);
}

/// On a site that also has a softer material.
fn editable(case: &Case) -> Host {
    let (mut site, mut soft) = (case.site(REACH), case.soil.material());
    (soft.bekker_kc, soft.bekker_kphi) = (SOFTER * soft.bekker_kc, SOFTER * soft.bekker_kphi);
    site.materials.push(soft);
    Host::new(case, Field::new(&site).unwrap(), DVec3::Z * case.body.standing_height, Default::default())
}

/// Two copies of a host: one with its ground cut away, and one with its ground softened.
fn edited(host: &Host) -> [Host; 2] {
    let (mut cut, mut softened, grid) = (host.fork(), host.fork(), host.field.grid());
    cut.field.write_heights(grid, Write::Edit, |_, _| -CUT).unwrap();
    softened.field.write_materials(grid, |_, _| 1).unwrap();
    [cut, softened]
}

#[test]
fn a_held_body_notices_edits_under_it() {
    let mut after_cut = Check::at_most("a held body's support once its ground is cut away, %", 0.0);
    let mut after_softening = Check::at_most("a held body's support once its ground is a fifth as strong, %", 25.0);
    for case in Sweep::of(held_cube()).cases() {
        let hold = |host: &mut Host| {
            case.times(0.25).for_each(|_| _ = host.place(host.position, host.rotation));
            host.force().z
        };
        let mut host = editable(&case);
        host.drag(DVec3::NEG_Z * PRESS, SLOW);
        let before = hold(&mut host);
        let [cut, softened] = edited(&host).map(|mut host| 100.0 * (hold(&mut host) / before).abs());
        after_cut.record(case, cut);
        after_softening.record(case, softened);
    }
    conclude([after_cut, after_softening]);
}

#[test]
fn a_free_body_at_rest_notices_edits_under_it() {
    /// In metres: the cube's.
    const SIDE: f64 = 0.3;
    let mut after_cut = Check::at_least("a resting body's depth once its ground is cut away, % of the cut", 99.0);
    let mut after_softening = Check::at_least("a resting body's depth on softened ground, % of Bekker's", 90.0);
    for case in Sweep::of(cube()).cases() {
        let mut host = editable(&case);
        // Its weight comes on slowly, so that it lies no deeper than it must.
        case.times(2.0).for_each(|time| host.fly(Freedom::Free, host.weight() * time.min(1.0)));
        let [cut, softened] = edited(&host).map(|mut host| {
            case.times(0.5).for_each(|_| host.fly(Freedom::Free, host.weight()));
            host.depth()
        });
        let (soil, pressure) = (case.soil.material(), GRAVITY * case.body.mass / (SIDE * SIDE));
        let bekker = (pressure / (SOFTER * (soil.bekker_kc / SIDE + soil.bekker_kphi))).powf(1.0 / soil.bekker_n);
        after_cut.record(case, 100.0 * cut / CUT);
        after_softening.record(case, 100.0 * softened / bekker);
    }
    conclude([after_cut, after_softening]);
}
