//! A million steps of random digging on a corner of a huge site. It prints the drift and the memory in use, and fails
//! on any drift.

#[path = "../tests/soil_support/mod.rs"]
mod soil_support;

use std::fs;

use soil_support::player::Player;
use talus::soil::{Field, Options, Rect, Write};

const STEPS: u32 = 1_000_000;
/// Steps between counts of all the soil, which cost far more than a step.
const COUNT_EVERY: u32 = 1000;
/// Steps between refills. The bodies would otherwise sweep all the soil out of their reach, and then move through air.
const REFILL_EVERY: u32 = 5000;
/// Metres. It is a whole number of height steps.
const REFILL_HEIGHT: f64 = 0.2;

/// The most that this process has had resident, in MB. Linux only.
fn peak_memory() -> f64 {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let kilobytes = status.split_whitespace().skip_while(|&word| word != "VmHWM:").nth(1).unwrap();
    kilobytes.parse::<f64>().unwrap() / 1024.0
}

/// Levels the ground that the bodies reach, and gives the height steps that this adds, from the heights that it replaces.
fn refill(field: &mut Field) -> i64 {
    let (reach, height_step) = (Rect::new(0, 0, 96, 96), field.options().height_step);
    let rise = |height: f64| ((REFILL_HEIGHT - height) / height_step).round() as i64;
    let added = field.heights(reach).unwrap().into_iter().map(rise).sum();
    field.write_heights(reach, Write::Edit, |_, _| REFILL_HEIGHT).unwrap();
    added
}

fn main() {
    let mut options = Options::new(65_536, 65_536, 0.06);
    options.height_step = 0.005;
    let (mut field, mut player) = (Field::new(&options).unwrap(), Player::new(1, 2.5));
    // The site starts flat at height 0, so all its soil is what the refills add.
    let (mut added, mut drift, mut worst_drift, mut peaks) = (0, 0, 0, Vec::new());
    for step in 1..=STEPS {
        player.step(&mut field);
        if step % REFILL_EVERY == 0 {
            added += refill(&mut field);
        }
        if step % COUNT_EVERY == 0 {
            drift = field.totals().steps() - added;
            worst_drift = drift.abs().max(worst_drift);
        }
        if step % (STEPS / 10) == 0 {
            peaks.push(peak_memory());
        }
    }
    let figures = serde_json::json!({
        "volume_added": added, "volume_drift": drift, "worst_volume_drift": worst_drift, "peak_mb_by_tenth": peaks,
    });
    println!("{figures}");
    assert_eq!(worst_drift, 0, "soil was gained or lost");
}
