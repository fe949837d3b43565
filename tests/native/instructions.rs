//! A check for each wider set of instructions. Where the CPU lacks one, its check is ignored and says so.

use libtest_mimic::Trial;
use talus::soil::{BodyOptions, Field, ForceOptions, Geometry, InstructionSet, Options, Pose, Preset};

/// The snapshot after a pile has settled and a ball has ploughed through it.
fn plough(instruction_set: InstructionSet) -> Vec<u8> {
    let mut options = Options::new(80, 80, 0.02);
    (options.materials, options.instruction_set) = (vec![Preset::Loam.into()], instruction_set);
    let (mut field, mut forces) = (Field::new(&options).unwrap(), ForceOptions::default());
    assert_eq!(field.instruction_set(), instruction_set);
    field.pour([0.8, 0.8, 1.0], 0.02, 0).unwrap();
    field.settle(|_| true).unwrap();
    let at = |step: u32| Pose::at([0.2 + f64::from(step) / 200.0, 0.75, 0.03]);
    let ball = field.add_body(&[Geometry::Sphere { radius: 0.1 }.into()], at(0), BodyOptions::default()).unwrap();
    forces.mass = 20.0;
    field.set_force_options(ball, forces).unwrap();
    for step in 0..120 {
        field.set_pose(ball, at(step)).unwrap();
        field.step(0.005).unwrap();
    }
    assert!(field.forces(ball).unwrap().total.force[0] < -10.0);
    field.save().unwrap()
}

pub fn trials() -> Vec<Trial> {
    let check = |(name, set): (&str, InstructionSet)| {
        let is_missing = set.available() != set;
        let outcome = if is_missing { "is_not_checked_since_this_cpu_lacks_it" } else { "gives_the_baselines_bits" };
        crate::trial(format!("instructions::{name}_{outcome}"), move || {
            assert!(plough(set) == plough(InstructionSet::Baseline))
        })
        .with_ignored_flag(is_missing)
    };
    [("avx2", InstructionSet::Avx2), ("avx512", InstructionSet::Avx512)].map(check).into()
}
