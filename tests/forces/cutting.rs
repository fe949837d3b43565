//! A blade moved through a field meets the earthmoving equation.

use glam::{DQuat, DVec3};
use talus::soil::{BodyOptions, Geometry, Material, Preset, Rect, Write};

use super::rig::{Rig, assert_near, feeling, flat_blade, mean, site, spread};

fn soil(density: f64, cohesion: f64, friction_degrees: f64) -> Material {
    let mut material = Material::from(Preset::DrySand);
    (material.density, material.cohesion, material.swell) = (density, cohesion, 0.0);
    (material.friction_angle, material.repose_angle) = (friction_degrees.to_radians(), friction_degrees.to_radians());
    material
}

#[derive(Clone, Copy)]
struct Cut<'a> {
    /// In place of a flat blade.
    shape: Option<Geometry<'a>>,
    material: Material,
    width: f64,
    depth: f64,
    rake: f64,
    tool_friction: f64,
}

impl Cut<'_> {
    fn in_sand(rake: f64) -> Self {
        Self { shape: None, material: soil(1460.0, 0.0, 38.0), width: 0.33, depth: 0.1, rake, tool_friction: 26.6 }
    }

    fn start(&self, cell: f64, heading: f64, half: f64) -> Rig {
        let blade = self.shape.unwrap_or(flat_blade(self.width, 4.0 * self.depth, self.rake.to_radians()));
        let forces = feeling(|options| options.tool_friction = self.tool_friction.to_radians());
        let (start, turn) = (DVec3::new(-half / 2.0, 0.013, -self.depth), DQuat::from_rotation_z(heading.to_radians()));
        // The equation is that of a slow cut.
        Rig { dt: 0.05, ..Rig::new(&site(self.material, cell, half), blade, turn * start, turn, forces) }
    }

    /// The horizontal force in each millimetre of 20 cells, with the heap taken away after each.
    fn drafts(&self, cell: f64, heading: f64) -> Vec<f64> {
        let mut rig = self.start(cell, heading, 30.0 * cell + 10.0 * self.depth);
        let (way, per_cell) = (rig.rotation * DVec3::X, (cell * 1000.0) as usize);
        let around = ((self.width / 2.0 + 4.0 * self.depth) / cell) as u32 + 3;
        let drafts = (0..22 * per_cell).map(|_| {
            let total = rig.drag(way * 0.001, 1)[0].total;
            let at = ((rig.position.truncate() - rig.field.options().origin[0]) / cell).as_uvec2() - around;
            let rect = Rect::new(at.x, at.y, 2 * around, 2 * around);
            let heights = rig.field.heights(rect).unwrap();
            if heights.iter().any(|&height| height > 0.0) {
                let level = |x, y| heights[(y * rect.width + x) as usize].min(0.0);
                rig.field.write_heights(rect, Write::Edit, level).unwrap();
            }
            -way.dot(total.force.into())
        });
        drafts.skip(2 * per_cell).collect()
    }

    fn check(&self, expected: f64, cells: [f64; 2]) {
        for (cell, heading) in cells.into_iter().flat_map(|cell| [0.0, 22.5, 45.0].map(|heading| (cell, heading))) {
            let drafts = self.drafts(cell, heading);
            let ripple = spread(&drafts) / mean(&drafts);
            let what = format!("rake {}, cell {cell}, heading {heading}, ripple {:.2}%", self.rake, 100.0 * ripple);
            assert_near(&what, mean(&drafts), expected, 0.01);
            assert!(ripple < 0.01, "{what}");
        }
    }
}

#[test]
fn a_blade_in_dry_sand_meets_the_equation_at_each_rake() {
    for (rake, expected) in [(30.0, 76.9), (45.0, 87.5), (60.0, 112.9), (75.0, 168.5)] {
        Cut::in_sand(rake).check(expected, [0.02, 0.05]);
    }
}

#[test]
fn a_smooth_upright_wall_meets_rankine() {
    let wall =
        Cut { shape: None, material: soil(1800.0, 10e3, 30.0), width: 1.0, depth: 0.5, rake: 90.0, tool_friction: 0.0 };
    wall.check(23_942.0, [0.05, 0.1]);
}

#[test]
fn with_the_heap_left_the_force_rises_and_levels_off() {
    let mut rig = Cut::in_sand(75.0).start(0.05, 0.0, 8.0);
    let drafts: Vec<_> = rig.drag(DVec3::X * 9.0, 1800).iter().map(|forces| -forces.total.force[0]).collect();
    let metres: Vec<_> = drafts.chunks(200).map(mean).collect();
    println!("each metre: {metres:.0?}, last ripple {:.1}%", 100.0 * spread(&drafts[1600..]) / metres[8]);
    assert!(spread(&drafts[1600..]) < 0.07 * metres[8]);
    assert!(metres[8] > 1.5 * 168.5 && metres[1] > metres[0]);
    assert_near("the last two metres", mean(&metres[7..]), mean(&metres[5..7]), 0.01);
}

#[test]
fn a_mound_far_ahead_does_not_relieve_a_blade() {
    let [level, with_mound] = [0.0, 1.5].map(|height| {
        let mut rig = Cut::in_sand(90.0).start(0.025, 0.0, 4.0);
        let mound = |x: u32, _| (0.019 * f64::from(x)).min(height);
        rig.field.write_heights(Rect::new(150, 120, 160, 80), Write::Survey, mound).unwrap();
        let drafts: Vec<_> = rig.drag(DVec3::X * 1.2, 240).iter().map(|forces| -forces.total.force[0]).collect();
        drafts[120..].iter().copied().fold(f64::MAX, f64::min)
    });
    assert_near("the least draft", with_mound, level, 0.02);
}

#[test]
fn a_mesh_of_two_skins_cuts_like_one_plate() {
    let corners = |x: f64| [[x, -0.165, 0.0], [x, 0.165, 0.0], [x - 0.4, 0.165, 0.4], [x - 0.4, -0.165, 0.4]];
    let (vertices, triangles) = ([corners(0.0), corners(-0.03)].concat(), [[0, 1, 2], [3, 2, 0], [4, 5, 6], [4, 6, 7]]);
    let mesh = Geometry::Mesh { vertices: &vertices, triangles: &triangles, scale: [1.0; 3] };
    Cut { shape: Some(mesh), ..Cut::in_sand(45.0) }.check(87.5, [0.02, 0.05]);
}

#[test]
fn a_corner_that_digs_in_makes_a_torque() {
    for roll in [-0.2_f64, 0.2] {
        let (options, blade) = (site(Preset::Loam, 0.05, 2.0), flat_blade(2.0, 0.5, 1.0));
        let mut rig = Rig::new(&options, blade, DVec3::Z * 0.1, DQuat::from_rotation_x(roll), feeling(|_| ()));
        let cutting = rig.drag(DVec3::X * 0.1, 50)[49].cutting;
        // The part in the soil is a triangle over the outer half of one side.
        assert_near("the arm", cutting.torque[2] / cutting.force[0], 0.82 * roll.signum(), 0.04);
    }
}

#[test]
fn a_blade_that_turns_on_the_spot_is_resisted_at_both_ends() {
    let (options, blade) = (site(Preset::StiffClay, 0.05, 2.0), flat_blade(2.0, 0.5, 90_f64.to_radians()));
    let start = || Rig::new(&options, blade, DVec3::Z * -0.1, DQuat::IDENTITY, feeling(|_| ()));
    let draft = -start().drag(DVec3::X * 0.02, 20)[19].cutting.force[0];
    let mut rig = start();
    rig.spin = DVec3::Z;
    let cutting = rig.drag(DVec3::ZERO, 10)[9].cutting;
    assert_near("the torque", -cutting.torque[2], draft / 2.0, 0.01);
    assert!(cutting.force[0].abs() < 0.05 * draft);
}

#[test]
fn loose_soil_cuts_more_easily_than_bank_and_bedrock_is_not_cut() {
    let draft = |is_bank: bool, bedrock: f64| {
        let mut options = site(Preset::StiffClay, 0.05, 2.0);
        options.bank = is_bank;
        let mut rig = Rig::new(&options, flat_blade(0.5, 0.6, 1.0), DVec3::Z * 0.1, DQuat::IDENTITY, feeling(|_| ()));
        rig.field.write_bedrock(rig.field.grid(), |_, _| bedrock).unwrap();
        rig.drag(DVec3::Z * -0.3, 1);
        -rig.drag(DVec3::X * 0.02, 10)[9].cutting.force[0]
    };
    let bank = draft(true, f64::NAN);
    assert!((10.0..bank / 3.0).contains(&draft(false, f64::NAN)));
    assert!((0.3 * bank..0.7 * bank).contains(&draft(true, -0.1)));
}

#[test]
fn soil_on_the_plate_weighs_on_it_once() {
    let vertical = |carries: bool| {
        let mut rig = Rig { dt: 0.002, ..Cut::in_sand(30.0).start(0.02, 0.0, 1.0) };
        let mut options = BodyOptions::default();
        options.carries = carries;
        rig.field.set_body_options(rig.body, options).unwrap();
        rig.drag(DVec3::X * 0.3, 100).pop().unwrap()
    };
    let (with, without) = (vertical(true), vertical(false));
    assert!(with.load.force[2] < -40.0 && without.load.force[2] == 0.0);
    let per_draft = |wrench: talus::soil::Wrench| wrench.force[2] / wrench.force[0];
    assert_near("the slope of the force", per_draft(without.cutting), 1.0 / 56.6_f64.to_radians().tan(), 0.01);
    assert!(per_draft(with.cutting) < 0.7 * per_draft(without.cutting));
}

#[test]
fn a_bucket_is_not_borne_by_the_floor_that_it_has_cut() {
    let bucket =
        Geometry::Bucket { joint: [-0.5, 0.0, 0.6], base: [-0.6, 0.0, 0.0], teeth: [0.0, 0.0, 0.0], width: 0.6 };
    let tipped = DQuat::from_rotation_y(0.1);
    let mut rig = Rig::new(&site(Preset::Loam, 0.05, 3.0), bucket, DVec3::ZERO, tipped, feeling(|_| ()));
    rig.drag(DVec3::new(1.0, 0.0, -0.08), 300);
    let level = rig.drag(DVec3::X, 300).pop().unwrap();
    assert!(level.cutting.force[0] < -500.0 && level.bearing.force[2] < 50.0, "{level:?}");
    rig.spin = DVec3::Y * -1.0;
    let heel_down = rig.drag(DVec3::ZERO, 70).pop().unwrap();
    assert!(heel_down.bearing.force[2] > 5000.0, "{heel_down:?}");
}
