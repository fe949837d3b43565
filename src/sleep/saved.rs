//! A controller as bytes. The grid and the lists are not saved, since they follow from the records.

use serde::{
    Deserialize, Deserializer,
    de::{SeqAccess, Visitor},
};

use super::{
    Controller, MAX_GRAINS, Options, Stats,
    roster::{Record, Roster, State, check_radius},
};
use crate::{
    Result,
    error::{in_range, invalid},
    memory,
    snapshot::{self, Kind},
};

impl Controller {
    /// Saves the options, the statistics and, when armed, what is known of each grain. The host saves its own pool.
    pub fn save(&self) -> Result<Vec<u8>> {
        let armed = self.roster.as_ref().map(|roster| (roster.pool_id, &roster.records));
        snapshot::seal(Kind::Sleep, &(self.options, self.stats, armed))
    }

    /// A controller that continues exactly as the saved one would. [`attach`](Self::attach) it to the restored pool,
    /// unless that has the same id and its sleepers are still fixed.
    pub fn restore(bytes: &[u8]) -> Result<Self> {
        let (options, stats, armed): (Options, Stats, Option<(u64, Records)>) = snapshot::open(Kind::Sleep, bytes)?;
        let mut controller = Self::new(options).map_err(snapshot::bad)?;
        check_stats(&stats).map_err(snapshot::bad)?;
        controller.stats = stats;
        if let Some((pool_id, Records(records))) = armed {
            let records = records?;
            check_records(&options, &records).map_err(snapshot::bad)?;
            controller.roster = Some(Roster::new(pool_id, records)?);
        }
        Ok(controller)
    }
}

fn check_stats(stats: &Stats) -> Result<()> {
    for total in
        [stats.updates, stats.wake_transitions, stats.sleep_transitions, stats.impact_wakes, stats.support_wakes]
    {
        in_range("a total", total, 0..=u64::MAX / 2)?;
    }
    in_range("mean_awake_share", stats.mean_awake_share, 0.0..=1.0).map(drop)
}

fn check_records(options: &Options, records: &[Record]) -> Result<()> {
    in_range("the pool's count", records.len(), 0..=MAX_GRAINS)?;
    for (index, record) in records.iter().enumerate() {
        check_radius(options, index, record.radius)?;
        if record.state == State::Asleep && !record.position.is_finite() {
            return Err(invalid(format_args!("the position of sleeper {index}"), record.position, "be finite"));
        }
    }
    Ok(())
}

/// Grows with the bytes really read, and reports a refused allocation where a plain `Vec` would abort.
struct Records(Result<Vec<Record>>);

impl<'de> Deserialize<'de> for Records {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self(Ok(Vec::new())))
    }
}

impl<'de> Visitor<'de> for Records {
    type Value = Self;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a list of grains")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(record) = list.next_element()? {
            self.0 = self.0.and_then(|mut records| memory::push(&mut records, record).map(|()| records));
        }
        Ok(self)
    }
}
