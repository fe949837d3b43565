//! What the benchmarks of contact and of motion share.

use std::{path::Path, process::Command, time::Instant};

use glam::{DQuat, DVec3};
use talus::soil::{Pose, Quaternion};

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// Each figure is the best of this many runs.
pub const RUNS: usize = 7;

pub fn pose(position: DVec3, rotation: DQuat) -> Pose {
    let [x, y, z, w] = rotation.to_array();
    Pose { position: position.into(), rotation: Quaternion { w, x, y, z } }
}

pub fn seconds(work: impl FnOnce()) -> f64 {
    let began = Instant::now();
    work();
    began.elapsed().as_secs_f64()
}

pub fn best(run: impl Fn() -> f64) -> f64 {
    (0..RUNS).map(|_| run()).fold(f64::MAX, f64::min)
}

/// The seconds that `yardstick.c` takes.
pub fn yardstick() -> f64 {
    let (source, program) = (Path::new(ROOT).join("benches/yardstick.c"), env!("CARGO_TARGET_TMPDIR"));
    let program = Path::new(program).join("yardstick");
    assert!(Command::new("cc").arg("-O2").arg(source).arg("-o").arg(&program).status().unwrap().success());
    let milliseconds = String::from_utf8(Command::new(program).output().unwrap().stdout).unwrap();
    milliseconds.trim().parse::<f64>().unwrap() / 1e3
}

/// Whether the arguments ask for a figure. With none, all are picked.
pub fn is_picked(name: &str) -> bool {
    let filters: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    filters.is_empty() || filters.iter().any(|filter| name.contains(filter))
}
