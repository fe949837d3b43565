//! A million steps of random digging on a corner of a huge site. It fails on any drift, and prints the memory in use.

#[path = "../tests/soil_support/mod.rs"]
mod soil_support;

use std::fs;

use soil_support::player::Player;
use talus::soil::{Field, Options, Write};

/// The most that this process has had resident, in MB. Linux only.
fn peak_memory() -> f64 {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let kilobytes = status.split_whitespace().skip_while(|&word| word != "VmHWM:").nth(1).unwrap();
    kilobytes.parse::<f64>().unwrap() / 1024.0
}

fn main() {
    let mut options = Options::new(65_536, 65_536, 0.06);
    options.height_step = 0.005;
    let (mut field, mut player) = (Field::new(&options).unwrap(), Player::new(1, 2.5));
    let (mut expected, mut peaks) = (0, Vec::new());
    for step in 1..=1_000_000 {
        player.step(&mut field);
        if step % 1000 == 0 {
            assert_eq!(field.totals().steps(), expected, "at step {step}");
        }
        // The bodies would otherwise sweep all the soil out of their reach, and then move through air.
        if step % 5000 == 0 {
            field.write_heights(talus::soil::Rect::new(0, 0, 96, 96), Write::Edit, |_, _| 0.2).unwrap();
            expected = field.totals().steps();
        }
        if step % 100_000 == 0 {
            peaks.push(peak_memory());
        }
    }
    println!("{}", serde_json::json!({"volume_drift": field.totals().steps() - expected, "peak_mb_by_tenth": peaks}));
}
