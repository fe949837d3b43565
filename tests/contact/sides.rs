//! What a body feels at its sides: friction on its walls, the wedges beside a tine, and bedrock.

use glam::{DQuat, DVec3};
use talus::soil::{Field, ForceOptions, Geometry};

use super::{
    bodies::Body,
    check::{Check, conclude, highest},
    host::{Freedom, GRAVITY, Host},
    sweep::{Case, Sweep},
};

/// In m/s.
const SPEED: f64 = 0.5;

fn mean_force(forces: &[DVec3]) -> DVec3 {
    forces.iter().sum::<DVec3>() / forces.len() as f64
}

/// Rankine's active and passive thrusts on a metre of wall, in N. Cohesion counts only in the second.
fn thrusts(case: &Case, depth: f64) -> [f64; 2] {
    let soil = case.soil.material();
    let passive = (1.0 + soil.friction_angle.sin()) / (1.0 - soil.friction_angle.sin());
    let fluid = soil.density * GRAVITY * depth * depth / 2.0;
    [fluid / passive, fluid * passive + 2.0 * soil.cohesion * depth * passive.sqrt()]
}

/// Two slabs that differ only in length differ only by their walls' friction, once they are lifted off their soles.
#[test]
fn walls_that_slide_through_soil_feel_friction() {
    /// In metres. Each move is several times the slip that brings out the soil's full shear.
    const DEPTH: f64 = 0.3;
    const MOVE: f64 = 0.05;
    const HALF_LENGTHS: [f64; 2] = [0.3, 0.8];
    // Soil at rest presses 1 + sin φ times as hard as soil that gives way, which is 126% in the clay.
    let mut least = Check::at_least("wall friction, % of that under the active thrust", 125.0);
    let mut most = Check::at_most("wall friction, % of that under the passive thrust", 33.0);
    let slab = |half_length: f64| Body::cuboid("slab", [half_length, 0.05, 0.4], 0.0, 0.1);
    for case in Sweep::of(slab(HALF_LENGTHS[0])).cases() {
        let [short, long] = HALF_LENGTHS.map(|half_length| {
            let mut host = Host::on_level(&Case { body: slab(half_length), ..case }, 2.0, 0.0);
            // The two press up different berms, and cutting those would hide the friction.
            let mut options = ForceOptions::default();
            options.cutting = false;
            host.field.set_force_options(host.body, options).unwrap();
            host.drag(DVec3::NEG_Z * (DEPTH + 1.5 * MOVE), SPEED);
            host.drag(DVec3::Z * MOVE, SPEED);
            let lifting = mean_force(&host.drag(DVec3::Z * MOVE, SPEED));
            host.drag(DVec3::X * MOVE, SPEED);
            [-lifting.z, -mean_force(&host.drag(DVec3::X * MOVE, SPEED)).x]
        });
        let friction = ForceOptions::default().tool_friction.min(case.soil.material().friction_angle).tan();
        let wall_length = 4.0 * (HALF_LENGTHS[1] - HALF_LENGTHS[0]);
        let [active, passive] = thrusts(&case, DEPTH).map(|thrust| thrust * wall_length * friction);
        for (how, force) in [("lifted", long[0] - short[0]), ("slid ahead", long[1] - short[1])] {
            let label = format!("{case}, {how}: {force:.0} N");
            least.record(&label, 100.0 * force / active);
            most.record(&label, 100.0 * force / passive);
        }
    }
    conclude([least, most]);
}

#[test]
fn a_narrow_tine_feels_more_for_its_width_than_a_wide_blade() {
    /// In metres. The side wedges of a tine four times as deep as it is wide hold more soil than the one ahead.
    const DEPTH: f64 = 0.2;
    const WIDTHS: [f64; 2] = [0.05, 1.0];
    let mut ratio = Check::at_least("a tine's drag per metre, in a blade's", 2.0);
    let tool = |width: f64| {
        let geometry = Geometry::Blade { teeth: [0.0; 3], joint: [-0.15, 0.0, 0.3], base: [-0.3, 0.0, 0.6], width };
        Body::tool("tine", geometry, 0.0, 0.05)
    };
    for case in Sweep::of(tool(WIDTHS[0])).cases() {
        let [tine, blade] = WIDTHS.map(|width| {
            let mut host = Host::on_level(&Case { body: tool(width), ..case }, 2.0, 0.0);
            host.drag(DVec3::new(DEPTH, 0.0, -DEPTH), SPEED);
            host.drag(DVec3::X * 0.1, SPEED);
            -mean_force(&host.drag(DVec3::X * 0.15, SPEED)).x / width
        });
        ratio.record(format_args!("{case}: {tine:.0} against {blade:.0} N/m"), tine / blade);
    }
    conclude([ratio]);
}

#[test]
fn bedrock_stops_a_body_from_the_side() {
    /// In metres: the body's half size, how deep it runs, and where the rock begins ahead of its middle.
    const HALF: f64 = 0.2;
    const DEPTH: f64 = 0.1;
    const FACE: f64 = 0.7;
    /// In N, at a stall: several times what the clay ahead can resist.
    const THRUST: f64 = 30e3;
    /// In seconds: time to go twice as far as the rock.
    const DRIVING: f64 = 2.5;
    // The grid places the face only to within a cell's diagonal, and the heap that a body pushes may jam against a cliff.
    let mut into = Check::at_most("a stopped body's nose past the rock's face, cells", 1.0);
    let mut short = Check::at_most("its nose short of a ledge, cells", 0.25);
    let mut jam = Check::at_most("its nose short of a cliff, m", 2.0 * HALF);
    for case in Sweep::of(Body::cuboid("2 t ram", [HALF; 3], 2000.0, 0.1)).cases() {
        for (rock, top) in [("a ledge level with the soil", 0.0), ("a cliff", 1.0)] {
            let site = case.site(2.5);
            let is_rock = |column, row| case.ahead(&site, column, row) >= FACE;
            let mut field = Field::from_fn(&site, |column, row| if is_rock(column, row) { top } else { 0.0 }).unwrap();
            field.write_bedrock(field.grid(), |column, row| if is_rock(column, row) { top } else { f64::NAN }).unwrap();
            let mut host = Host::new(&case, field, DVec3::Z * (HALF - DEPTH), DQuat::IDENTITY);
            let overshoot = highest(case.times(DRIVING).map(|_| {
                host.fly(Freedom::Along(DVec3::X), DVec3::X * THRUST * (1.0 - host.velocity.x / SPEED));
                host.position.x + HALF - FACE
            }));
            let label = format!("{case}, {rock}: {overshoot:+.3} m");
            into.record(&label, overshoot / case.cell);
            if top > 0.0 { jam.record(&label, -overshoot) } else { short.record(&label, -overshoot / case.cell) }
        }
    }
    conclude([into, short, jam]);
}
