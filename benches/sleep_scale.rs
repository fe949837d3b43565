//! The cost of an update through the C ABI, on pools of equal depth with 16,000 and 1,000,000 grains.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/allocation.rs"]
mod allocation;
#[path = "../tests/sleep/support/c_host.rs"]
mod c_host;

use std::time::Instant;

use allocation::allocations;
use c_host::{CHost, LAP};
use serde_json::{Map, json};

const ROUNDS: usize = 15;

fn main() {
    let mut report = Map::new();
    for (prefix, preset) in [("", false), ("preset_", true)] {
        let mut hosts = [CHost::armed(50, 40, preset), CHost::armed(500, 250, preset)];
        hosts.iter_mut().for_each(|host| (0..2).for_each(|_| host.lap()));
        let allocated = allocations();
        let mut best = [f64::INFINITY; 2];
        // The pools take turns, so that a change in the machine's load falls on both.
        for _ in 0..ROUNDS {
            for (host, best) in hosts.iter_mut().zip(&mut best) {
                let start = Instant::now();
                host.lap();
                *best = best.min(start.elapsed().as_secs_f64() * 1e6 / LAP as f64);
            }
        }
        let allocated = allocations() - allocated;
        for (key, value) in [
            ("update_us_16k", json!(best[0])),
            ("update_us_1m", json!(best[1])),
            ("ratio", json!(best[1] / best[0])),
            ("awake_16k", json!(hosts[0].stats().awake_count)),
            ("awake_1m", json!(hosts[1].stats().awake_count)),
            ("warm_allocations", json!(allocated)),
        ] {
            report.insert(format!("{prefix}{key}"), value);
        }
    }
    let strays = CHost::armed(500, 250, true).time_strays(100);
    report.insert("preset_update_ms_1m_with_100_strays".into(), json!(strays.as_secs_f64() * 1e3));
    println!("{}", json!(report));
}
