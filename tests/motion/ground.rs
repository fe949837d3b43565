//! Compaction, loose spoil, and what speed adds to a force.

use glam::{DQuat, DVec3};
use talus::soil::{Field, ForceOptions, Geometry, Model, Options, Preset, Rect, Write};

use super::rig::*;

/// The compaction at the origin.
fn compaction(field: &Field) -> f64 {
    let (middle, mut found) = (field.grid().width / 2, 0.0);
    field.read_compaction(Rect::new(middle, middle, 1, 1), |_, _, metres| found = metres).unwrap();
    found
}

/// Presses a plate `depth` into the ground at the origin, takes it away, and gives the force at the bottom.
fn press(field: &mut Field, depth: f64, speed: f64, has_forces: bool) -> f64 {
    let start = DVec3::Z * (height(field, DVec3::ZERO) + 0.1);
    let mut plate = Mover::new(field, &[slab([0.2, 0.2, 0.1], [0.0; 3])], start, DQuat::IDENTITY, 0.0);
    if !has_forces {
        field.set_force_options(plate.id, ForceOptions::NONE).unwrap();
    }
    field.step(0.01).unwrap();
    plate.velocity.z = -speed;
    let force = (0..20).map(|_| plate.step(field, depth / speed / 20.0).z).last().unwrap();
    field.remove_body(plate.id).unwrap();
    force
}

fn sand(change: impl FnOnce(&mut Options)) -> Field {
    let mut options = site(Preset::DrySand, 0.05);
    change(&mut options);
    Field::new(&options).unwrap()
}

#[test]
fn pressed_soil_gets_denser_and_stronger_until_it_is_dug() {
    let (mut field, fresh) = (sand(|_| {}), press(&mut sand(|_| {}), 0.01, 0.01, true));
    let before = field.totals();
    press(&mut field, 0.03, 0.01, false);
    let after = field.totals();
    assert_eq!((after.mass, after.steps()), (before.mass, before.steps()));
    assert_within("the compaction", compaction(&field), 0.015..=0.03);
    let pressed_out = 0.45 * 0.45 * (0.03 - compaction(&field));
    assert_within("the berm over what is not packed", raised(&field, 1.0).1 / pressed_out, 0.7..=1.2);
    assert_within("the strength over fresh soil's", press(&mut field, 0.01, 0.01, true) / fresh, 3.0..=6.0);

    let shapes = [slab([0.01, 0.9, 0.9], [0.0; 3])];
    let mut blade = Mover::new(&mut field, &shapes, DVec3::new(-1.0, 0.0, 0.3), DQuat::IDENTITY, 0.0);
    blade.velocity.x = 0.5;
    (0..400).for_each(|_| _ = blade.step(&mut field, 0.01));
    assert_eq!((compaction(&field), field.totals().mass), (0.0, before.mass));
}

#[test]
fn soil_packs_only_so_far_and_in_the_static_model_only_under_a_known_stress() {
    let mut field = sand(|_| {});
    press(&mut field, 0.15, 0.01, false);
    assert_within("the most", compaction(&field), 0.02..=0.022);
    let mut field = sand(|options| options.model = Model::Static);
    press(&mut field, 0.15, 0.01, false);
    assert_eq!(field.totals().compacted, 0);
    let mut field = sand(|options| options.model = Model::Static);
    press(&mut field, 0.15, 0.01, true);
    assert!(compaction(&field) > 0.01);
}

#[test]
fn loose_spoil_bears_less_than_bank() {
    let bank = press(&mut sand(|options| options.bank = true), 0.02, 0.01, true);
    let mut field = sand(|options| options.bank = true);
    field.fill_heights(Rect::new(380, 380, 41, 41), Write::Edit, 0.1).unwrap();
    assert_within("the spoil's strength over the bank's", press(&mut field, 0.02, 0.01, true) / bank, 0.3..=0.45);
}

#[test]
fn a_fast_plate_meets_the_inertia_of_the_soil() {
    let [slow, fast] = [0.01, 3.0].map(|speed| press(&mut sand(|_| {}), 0.02, speed, true));
    assert_within("the difference over ρv²A", (fast - slow) / (1429.0 * 9.0 * 0.16), 0.95..=1.05);
}

/// The draft of a blade 1 m wide and 0.1 m deep over its first 0.1 m, and the parcels that it has in the air after 1 m.
fn doze(model: Model, speed: f64) -> (f64, usize) {
    let mut field = sand(|options| options.model = model);
    field.fill_heights(Rect::new(380, 380, 21, 41), Write::Edit, -0.1).unwrap();
    let mut blade = Mover::new(&mut field, &[slab([0.01, 0.5, 0.3], [0.0; 3])], DVec3::Z * 0.2, DQuat::IDENTITY, 0.0);
    field.step(0.01).unwrap();
    blade.velocity.x = speed;
    let mut draft = |_| {
        blade.step(&mut field, 0.01 / speed);
        -field.forces(blade.id).unwrap().cutting.force[0]
    };
    let first = (0..10).map(&mut draft).sum::<f64>() / 10.0;
    (0..90).for_each(|step| _ = draft(step));
    (first, field.parcels().filter(|it| it.velocity[0] >= speed).count())
}

#[test]
fn a_fast_blade_meets_the_inertia_of_the_soil_and_throws_it() {
    let [still, slow, fast] =
        [(Model::Static, 5.0), (Model::Dynamic, 0.1), (Model::Dynamic, 5.0)].map(|(model, speed)| doze(model, speed));
    assert_within("the draft over the static model's", fast.0 / still.0, 0.9..=1.1);
    assert_within("what speed adds, over ρv²A", (fast.0 - slow.0) / (1429.0 * 25.0 * 0.1), 0.8..=2.5);
    assert!(slow.1 == 0 && still.1 == 0 && fast.1 > 20, "{slow:?} and {fast:?}");
}

#[test]
fn a_ball_cuts_as_its_triangles_would() {
    for depth in [0.12, 0.25] {
        // With a core it is not a plain ball, and is sliced like any mesh.
        let shapes = [Geometry::Sphere { radius: 0.1 }.into(), slab([0.01; 3], [0.0; 3])];
        let [ball, mesh] = [&shapes[..1], &shapes].map(|shapes| {
            let mut field = sand(|_| {});
            let mut tool = Mover::new(&mut field, shapes, DVec3::Z * 0.2, DQuat::IDENTITY, 0.0);
            tool.velocity = DVec3::new(0.3, 0.0, -0.1 - depth);
            (0..100).for_each(|_| _ = tool.step(&mut field, 0.01));
            tool.velocity.z = 0.0;
            let draft = |_| {
                tool.step(&mut field, 0.01);
                field.forces(tool.id).unwrap().cutting.force[0]
            };
            (0..200).map(draft).sum::<f64>()
        });
        assert_within(format!("the ball's draft over the mesh's at {depth} m"), ball / mesh, 0.9..=1.1);
    }
}
