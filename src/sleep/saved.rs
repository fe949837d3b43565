//! A controller as bytes. The grid and the lists are not saved, since they follow from the records.

use super::{
    Controller, MAX_GRAINS, Options, Stats,
    convert::RecordsAsFormat1,
    format1, format2, format3,
    roster::{RadiusGuess, Record, Roster, State, check_radius},
    volume::LARGEST,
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
        let guess = roster.map(|it| format2::RadiusGuess { radius: it.guess.radius, count: it.guess.count });
        let mut undermined = Vec::new();
        for (index, _) in roster.iter().flat_map(|it| (0..).zip(&it.records)).filter(|(_, it)| it.undermined) {
            memory::push(&mut undermined, index)?;
        }
        let roster = roster.map(|it| format1::Roster { pool_id: it.pool_id, records: RecordsAsFormat1(&it.records) });
        let base = format1::Controller { options: self.options.into(), stats: self.stats.into(), roster };
        let Options { period, guard_apex, batch_updates, .. } = self.options;
        let base = format2::Controller { base, period, guess, undermined: List(undermined) };
        let held_updates = self.roster.as_ref().map_or(0, |it| it.held_updates);
        snapshot::seal(Kind::Sleep, &format3::Controller { base, guard_apex, batch_updates, held_updates })
    }

    /// A controller that continues exactly as the saved one would. [`attach`](Self::attach) it to the restored pool,
    /// unless that has the same id and its sleepers are still fixed.
    pub fn restore(bytes: &[u8]) -> Result<Self> {
        let format3::Controller { base, guard_apex, batch_updates, held_updates } = open(bytes)?;
        let format2::Controller { base: saved, period, guess, undermined } = base;
        let (options, stats) =
            (Options { period, guard_apex, batch_updates, ..saved.options.into() }, saved.stats.into());
        let mut controller = Self::new(options).map_err(snapshot::bad)?;
        check_stats(&stats).map_err(snapshot::bad)?;
        controller.stats = stats;
        if let Some(format1::Roster { pool_id, records: List(saved_records) }) = saved.roster {
            let mut records = memory::with_capacity(saved_records.len())?;
            records.extend(saved_records.into_iter().map(Record::from));
            check_records(&options, &records).map_err(snapshot::bad)?;
            for index in undermined.0 {
                let unknown = || snapshot::bad(format_args!("it has no grain {index}"));
                records.get_mut(index as usize).ok_or_else(unknown)?.undermined = true;
            }
            let guess = guess.map_or_else(|| Ok(RadiusGuess::of(&records)), check_guess).map_err(snapshot::bad)?;
            in_range("the wait for a batch", held_updates, 0..=options.held_updates()).map_err(snapshot::bad)?;
            controller.roster = Some(Roster { held_updates, ..Roster::new(pool_id, &options, records, guess)? });
        }
        Ok(controller)
    }
}

fn open(bytes: &[u8]) -> Result<format3::Controller<List<format1::Record>>> {
    let from_1 = |base| format2::Controller { base, period: [0.0; 3], guess: None, undermined: List(Vec::new()) };
    let from_2 = |base| format3::Controller { base, guard_apex: false, batch_updates: 1, held_updates: 0 };
    match snapshot::unseal(Kind::Sleep, bytes)? {
        (1, payload) => snapshot::decode(payload).map(from_1).map(from_2),
        (2, payload) => snapshot::decode(payload).map(from_2),
        (_, payload) => snapshot::decode(payload),
    }
}

fn check_guess(format2::RadiusGuess { radius, count }: format2::RadiusGuess) -> Result<RadiusGuess> {
    Ok(RadiusGuess { radius: in_range("the guessed radius", radius, 0.0..=LARGEST)?, count })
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
        in_range(format_args!("the radius of grain {index}"), record.radius, 0.0..=LARGEST)?;
        if record.state == State::Asleep && !record.position.is_finite() {
            return Err(invalid(format_args!("the position of sleeper {index}"), record.position, "be finite"));
        }
    }
    Ok(())
}
