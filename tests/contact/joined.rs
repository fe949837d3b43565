//! Bodies that are part of a mechanism which Talus is told little of.

use glam::{DQuat, DVec3};
use talus::soil::{BodyOptions, Dynamics, Field, Velocity};

use super::{
    bodies::plate,
    check::{Check, conclude, highest, range},
    host::{Freedom, GRAVITY, Host, pose},
    sweep::Sweep,
};

#[test]
fn feet_of_one_rigid_table_rest_when_they_share_its_mass() {
    const MASS: f64 = 60.0;
    const FEET: [[f64; 2]; 4] = [[0.4, 0.3], [0.4, -0.3], [-0.4, 0.3], [-0.4, -0.3]];
    let mut unrest = Check::at_most("unrest of a table's foot, % of its load", 0.2);
    for case in Sweep::of(plate("table's foot", 0.0)).cases() {
        let mut field = Field::new(&case.site(1.0)).unwrap();
        let place = |[x, y]: [f64; 2], height: f64| pose(case.to_field() * DVec3::new(x, y, height), case.to_field());
        let mut dynamics = Dynamics::new([[0.0; 6]; 6]);
        (dynamics.mobility[2][2], dynamics.free_acceleration[2]) = (FEET.len() as f64 / MASS, -GRAVITY);
        let (mut height, mut speed, mut loads) = (case.body.standing_height, 0.0, Vec::new());
        let feet = FEET.map(|at| {
            let foot = field.add_body(&[case.body.shape], place(at, height), BodyOptions::default()).unwrap();
            field.set_force_options(foot, case.body.force_options(1.0)).unwrap();
            field.set_dynamics(foot, Some(dynamics)).unwrap();
            foot
        });
        for time in case.times(2.0) {
            for (foot, at) in feet.into_iter().zip(FEET) {
                field.set_pose(foot, place(at, height)).unwrap();
                field.set_velocity(foot, Velocity { linear: [0.0, 0.0, speed], ..Velocity::default() }).unwrap();
            }
            field.step(case.dt()).unwrap();
            let lifts = feet.map(|foot| field.forces(foot).unwrap().total.force[2]);
            speed += (lifts.iter().sum::<f64>() / MASS - GRAVITY) * case.dt();
            height += speed * case.dt();
            loads.extend((time > 1.5).then(|| 100.0 * lifts[0] * FEET.len() as f64 / (MASS * GRAVITY)));
        }
        unrest.record(case, range(&loads));
    }
    conclude([unrest]);
}

#[test]
fn a_foot_that_shakes_on_a_stiff_leg_is_not_thrown_up() {
    // In kg, N/m and N s/m. At 60 Hz the leg all but reverses the foot in each step.
    let (carried, stiffness, damping) = (30.0, 3000.0, 80.0);
    let mut rise = Check::at_most("the rise of a mass on a shaking foot, mm", 10.0);
    for case in Sweep::of(plate("shaking foot", 2.0)).cases() {
        let mut host = Host::new(&case, Field::new(&case.site(1.0)).unwrap(), DVec3::Z * 0.02, DQuat::IDENTITY);
        let (start, mut height, mut speed) = (host.position.z, host.position.z, 0.0);
        let heights = case.times(4.0).map(|time| {
            let gravity = GRAVITY * (time / 2.0).min(1.0);
            let leg = stiffness * (host.position.z - height) + damping * (host.velocity.z - speed);
            host.fly(Freedom::Along(DVec3::Z), DVec3::NEG_Z * (case.body.mass * gravity + leg));
            speed += (leg / carried - gravity) * case.dt();
            height += speed * case.dt();
            1e3 * (height - start)
        });
        rise.record(case, highest(heights));
    }
    conclude([rise]);
}
