//! Nothing round that is set down on level ground starts to roll.

use talus::soil::Geometry;

use super::{
    bodies::{Body, mesh_wheel},
    check::{Check, conclude, highest},
    host::{Freedom, Host},
    sweep::Sweep,
};

/// In seconds, for a body to sink in and for a wheel to tip onto its lugs.
const SETTLING: f64 = 1.5;
/// In seconds: long enough to show a creep of 0.3 mm/s.
const WATCHED: f64 = 4.0;

#[test]
fn nothing_round_starts_to_roll() {
    let mut creep = Check::at_most("rolling once it has sunk in, mm", 0.03);
    let mut shift = Check::at_most("a smooth body's whole travel, % of its radius", 0.01);
    let bodies = [
        Body::ball("football", 0.11, 0.43, 0.1),
        Body::ball("37 kg rock", 0.15, 37.0, 0.1),
        Body::roller("50 kg log", Geometry::Capsule { radius: 0.1, half_length: 1.0 }, 50.0, 0.1),
        Body::roller("30 kg wheel", Geometry::Cylinder { radius: 0.25, half_length: 0.1 }, 30.0, 0.08),
        mesh_wheel(),
    ];
    for case in bodies.into_iter().flat_map(|body| Sweep::of(body).cases()) {
        let mut host = Host::on_level(&case, 3.0, 0.0);
        let mut farthest = |seconds: f64| {
            let start = host.position;
            highest(case.times(seconds).map(|_| {
                host.fly(Freedom::Free, host.weight());
                (host.position - start).truncate().length()
            }))
        };
        let (early, late) = (farthest(SETTLING), farthest(WATCHED));
        creep.record(case, 1e3 * late);
        if !matches!(case.body.shape.geometry, Geometry::Mesh { .. }) {
            shift.record(case, 100.0 * (early + late) / case.body.standing_height);
        }
    }
    conclude([creep, shift]);
}
