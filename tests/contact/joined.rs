//! Bodies that are part of a mechanism which Talus is told little of.

use glam::DVec3;
use talus::soil::{BodyOptions, Dynamics, Field, Velocity};

use super::{
    bodies::plate,
    check::{Check, conclude, range},
    host::{GRAVITY, pose},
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
