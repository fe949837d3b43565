//! Feet, tracks and blades, used as machines use them, with the default forces.

use glam::{DQuat, DVec3};
use talus::soil::{Field, ForceOptions, Geometry};

use super::{
    bodies::{Body, round_foot},
    check::{Check, conclude, highest, range},
    host::{Freedom, GRAVITY, Host},
    sweep::{Case, Soil, Sweep},
};

#[test]
fn a_buried_foot_that_moves_sideways_regains_its_support() {
    /// In m/s and metres: a slow step, a slide of more than the foot's width, and a push of half that width.
    const SPEED: f64 = 0.2;
    const SLIDE: f64 = 0.06;
    const PUSH: f64 = 0.025;
    let mut kept = Check::at_least("support after a slide, % of that without", 58.0);
    let feet = [round_foot().weighing(0.0), Body::cuboid("square foot", [0.025, 0.025, 0.023], 0.0, 0.02)];
    for case in feet.into_iter().flat_map(|foot| Sweep::of(foot).cases()) {
        let mut host = Host::on_level(&case, 0.5, 0.005);
        for depth in [0.04, 0.1, 0.2] {
            host.drag(DVec3::NEG_Z * (depth - host.depth()), SPEED);
            let mut slid = host.fork();
            slid.drag(DVec3::X * SLIDE, SPEED);
            let [with, without] =
                [&mut slid, &mut host].map(|host| host.drag(DVec3::NEG_Z * PUSH, SPEED).pop().unwrap().z);
            kept.record(
                format_args!("{case}, {depth} m deep: {with:.0} N against {without:.0} N"),
                100.0 * with / without,
            );
        }
    }
    conclude([kept]);
}

#[test]
fn a_box_track_climbs_from_the_flat_onto_a_slope() {
    /// In metres: a track that bears 36 kPa, and where the slope begins ahead of its middle.
    const HALF_EXTENTS: [f64; 3] = [1.5, 0.25, 0.3];
    const FOOT_OF_SLOPE: f64 = 2.5;
    /// In metres: its middle is watched from where its tail is on the slope, to a metre further.
    const ON_SLOPE: f64 = FOOT_OF_SLOPE + HALF_EXTENTS[0] + 0.25;
    const GOAL: f64 = ON_SLOPE + 1.0;
    /// In seconds. At 1 m/s, this allows a third of the belt's travel to be slip.
    const STANDING: f64 = 0.5;
    const DRIVING: f64 = 8.0;
    let mut reached = Check::at_least("a track's travel, m", GOAL);
    let mut off_surface = Check::at_most("a track's distance from the slope's surface, cm", 3.5);
    let mut sweep = Sweep::of(Body::cuboid("box track", HALF_EXTENTS, 5500.0, 0.2));
    sweep.soils = vec![Soil::LOAM, Soil { name: "loose loam", is_bank: false, ..Soil::LOAM }];
    for (case, degrees) in sweep.cases().into_iter().flat_map(|case| [(case, 10.0), (case, 20.0)]) {
        let (site, slope) = (case.site(8.0), f64::to_radians(degrees));
        let ground = |ahead: f64| slope.tan() * (ahead - FOOT_OF_SLOPE).max(0.0);
        let field = Field::from_fn(&site, |column, row| ground(case.ahead(&site, column, row))).unwrap();
        let (mut host, mut gaps) = (Host::new(&case, field, DVec3::Z * HALF_EXTENTS[2], DQuat::IDENTITY), Vec::new());
        for time in case.times(STANDING + DRIVING) {
            host.belt_speed = if time > STANDING { 1.0 } else { 0.0 };
            host.fly(Freedom::InPlane, host.weight());
            let sole = host.position - host.rotation * DVec3::Z * HALF_EXTENTS[2];
            gaps.extend((host.position.x > ON_SLOPE).then(|| (sole.z - ground(sole.x)).abs() * slope.cos()));
            if host.position.x > GOAL {
                break;
            }
        }
        let pitch = (host.rotation * DVec3::X).z.asin().to_degrees();
        let label = format!("{case}, onto {degrees}°, ends pitched by {pitch:.1}°");
        reached.record(&label, host.position.x);
        off_surface.record(&label, 100.0 * highest(gaps));
    }
    conclude([reached, off_surface]);
}

/// The angle in degrees from straight back to the horizontal force on a yawed blade, towards its face's normal.
fn deflection(case: &Case, yaw: f64, tool_friction: f64) -> f64 {
    /// In metres and m/s.
    const DEPTH: f64 = 0.1;
    const SPEED: f64 = 1.0;
    let (field, mut options) = (Field::new(&case.site(4.0)).unwrap(), ForceOptions::default());
    let mut host = Host::new(case, field, DVec3::ZERO, DQuat::from_rotation_z(yaw.to_radians()));
    options.tool_friction = tool_friction;
    host.field.set_force_options(host.body, options).unwrap();
    host.drag(DVec3::new(0.5, 0.0, -DEPTH), SPEED);
    host.drag(DVec3::X * 0.5, SPEED);
    let force: DVec3 = host.drag(DVec3::X * 0.5, SPEED).into_iter().sum();
    f64::atan2(-force.y, -force.x).to_degrees()
}

/// A smooth face is pushed along its normal. Friction turns the force back towards the path, by at most its own angle.
#[test]
fn an_angled_blade_is_pushed_sideways_as_friction_allows() {
    /// In degrees. The face's rake widens the cone of friction, as seen from above, by 2°.
    const SLACK: f64 = 3.0;
    let mut smooth = Check::at_most("a smooth blade's force off its normal, degrees", SLACK);
    let mut cone = Check::at_most("a rough blade's force outside its cone of friction, degrees", SLACK);
    let mut turned = Check::at_least("friction's turn of the force towards the path, degrees", 4.5);
    let blade = Geometry::Blade { joint: [0.0, 0.0, 0.25], base: [0.05, 0.0, 0.8], teeth: [0.1, 0.0, 0.0], width: 2.0 };
    let friction = ForceOptions::default().tool_friction;
    for case in Sweep::of(Body::tool("angled blade", blade, 0.0, 0.1)).cases() {
        let cone_angle = friction.min(case.soil.material().friction_angle).to_degrees();
        // One yaw to each side: the first is inside the cone of friction in sand and loam, and the second is not.
        for yaw in [-20.0_f64, 45.0] {
            let [without, with] = [0.0, friction].map(|friction| deflection(&case, yaw, friction) * yaw.signum());
            let label = format!("{case}, yawed {yaw}°: {without:.1}° if smooth, {with:.1}° if rough");
            smooth.record(&label, (without - yaw.abs()).abs());
            cone.record(&label, highest([with - yaw.abs(), (yaw.abs() - cone_angle).max(0.0) - with]));
            turned.record(&label, without - with);
        }
    }
    conclude([smooth, cone, turned]);
}

/// The last half second of a foot's depths in mm, after a mass on a spring is let down on it.
fn stand(case: &Case, declares_dynamics: bool) -> Vec<f64> {
    /// In kg, N/m and N·s/m: a quarter of a 12 kg quadruped, on a leg that an explicit host can step at 120 Hz.
    const CARRIED: f64 = 3.0;
    const STIFFNESS: f64 = 1500.0;
    const DAMPING: f64 = 30.0;
    /// In seconds: the leg's swing dies to a thousandth.
    const SETTLING: f64 = 1.5;
    let (mut host, mut depths) = (Host::on_level(case, 0.5, 0.0), Vec::new());
    let (mut height, mut speed) = (host.position.z, 0.0);
    for time in case.times(SETTLING + 0.5) {
        let leg = STIFFNESS * (host.position.z - height) + DAMPING * (host.velocity.z - speed);
        let push = host.weight() - DVec3::Z * leg;
        if declares_dynamics && push.is_finite() {
            host.declare_vertical(push.z);
        }
        host.fly(Freedom::Along(DVec3::Z), push);
        speed += (leg / CARRIED - GRAVITY) * case.dt();
        height += speed * case.dt();
        depths.extend((time > SETTLING).then(|| 1e3 * host.depth()));
    }
    depths
}

#[test]
fn a_light_foot_under_a_sprung_mass_stands_at_one_depth() {
    let mut spread = Check::at_most("a sprung foot's depth over rates, %", 6.0);
    let mut still = Check::at_most("a sprung foot's unrest, mm", 0.05);
    // At 120 Hz the leg's damper all but stops the foot in one step, which needs its dynamics:
    // see `docs/reference/forces.md`.
    for (declares_dynamics, given, slowest) in [(false, "given its mass", 240), (true, "given its dynamics", 120)] {
        for group in Sweep::of(Body::ball("sprung foot", 0.03, 0.27, 0.02)).starting_at(slowest).across_rates() {
            let run = |case| {
                let depths = stand(case, declares_dynamics);
                still.record(format_args!("{case}, {given}"), range(&depths));
                depths[depths.len() - 1]
            };
            let depths: Vec<_> = group.iter().map(run).collect();
            spread.record_spread(&group, &depths, 0.0, format_args!("mm, {given}"));
        }
    }
    conclude([spread, still]);
}
