//! A controller as bytes. The grid and the lists are not saved, since they follow from the records.

use super::{
    Controller, MAX_GRAINS, Options, Stats,
    convert::RecordsAsFormat1,
    format1,
    roster::{Record, Roster, State, check_radius},
};
use crate::{
    Result,
    error::{in_range, invalid},
    memory,
    snapshot::{self, Kind, List},
};

impl Controller {
    /// Saves the options, the statistics and, when armed, what is known of each grain. The host saves its own pool.
    pub fn save(&self) -> Result<Vec<u8>> {
        let roster = self.roster.as_ref();
        let roster = roster.map(|it| format1::Roster { pool_id: it.pool_id, records: RecordsAsFormat1(&it.records) });
        snapshot::seal(
            Kind::Sleep,
            &format1::Controller { options: self.options.into(), stats: self.stats.into(), roster },
        )
    }

    /// A controller that continues exactly as the saved one would. [`attach`](Self::attach) it to the restored pool,
    /// unless that has the same id and its sleepers are still fixed.
    pub fn restore(bytes: &[u8]) -> Result<Self> {
        let saved: format1::Controller<List<format1::Record>> = snapshot::open(Kind::Sleep, bytes)?;
        let (options, stats) = (saved.options.into(), saved.stats.into());
        let mut controller = Self::new(options).map_err(snapshot::bad)?;
        check_stats(&stats).map_err(snapshot::bad)?;
        controller.stats = stats;
        if let Some(format1::Roster { pool_id, records: List(saved_records) }) = saved.roster {
            let mut records = memory::with_capacity(saved_records.len())?;
            records.extend(saved_records.into_iter().map(Record::from));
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
