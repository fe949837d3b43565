//! The snapshots of release 0.2.0, against the heart of their records, so that every CPU is tried. The release's Python
//! package wrote the records, and `python/tests/test_release_fixtures.py` compares the whole of them.

use std::{fs, path::Path};

use anyhow::{Result, ensure};
use talus::{
    exchange::Exchange,
    sleep::Controller,
    soil::{Field, InstructionSet},
};

use super::{Record, checksum, field, fixtures};
use crate::state::cases::check_all;

fn compare<const N: usize>(fixture: &Path, today: [(&str, String); N]) -> Result<()> {
    let record: Record = serde_json::from_slice(&fs::read(fixture.with_extension("json"))?)?;
    for (name, value) in today {
        let recorded = &record[&format!("opened.{name}")];
        ensure!(value == *recorded, "{name} is {value}, and was {recorded}");
    }
    Ok(())
}

#[test]
fn a_field_has_the_ground_and_the_mass_that_the_release_recorded() {
    check_all(fixtures("format2", "field"), |path| {
        let mut field = Field::restore(&fs::read(path)?, InstructionSet::default())?;
        let totals = field.totals();
        let today = [
            ("heights", checksum(field.heights(field.grid())?)),
            ("totals.Totals.mass", totals.mass.to_string()),
            ("totals.Totals.loads", totals.loads.to_string()),
            ("totals.Totals.flying", totals.flying.to_string()),
            ("totals.Totals.compacted", totals.compacted.to_string()),
        ];
        compare(path, today)?;
        field::play(&mut field, field::Sequel::default());
        Ok(())
    });
}

#[test]
fn a_controller_has_the_sleepers_that_the_release_recorded() {
    check_all(fixtures("format2", "sleep"), |path| {
        let sleep = Controller::restore(&fs::read(path)?)?;
        let sleepers: Vec<_> = sleep.sleeping_grains().collect();
        let period = sleep.options().period;
        compare(path, [("sleepers", format!("{sleepers:?}")), ("options.period", format!("{period:?}"))])
    });
}

#[test]
fn an_exchange_has_the_grains_that_the_release_recorded() {
    check_all(fixtures("format2", "exchange"), |path| {
        let stats = Exchange::restore(&fs::read(path)?)?.stats();
        let today = [
            ("exchange.stats.ExchangeStats.grain_mass", stats.grain_mass.to_string()),
            ("exchange.stats.ExchangeStats.remainder", stats.remainder.to_string()),
            ("exchange.stats.ExchangeStats.rim_count", stats.rim_count.to_string()),
        ];
        compare(path, today)
    });
}
