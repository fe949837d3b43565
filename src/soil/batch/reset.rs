//! Starts new episodes in some fields of a batch.

use super::{Batch, Member, for_each, with_rows};
use crate::{
    Result,
    error::invalid,
    memory,
    soil::{BodyId, Episode, Pose},
};

impl<M: Member> Batch<'_, M> {
    /// Resets each field whose item of `episodes` is not `None`, with its bodies in `rows` at their poses. The rows of
    /// other fields are ignored.
    pub fn reset(&mut self, episodes: &[Option<Episode>], rows: &[(usize, BodyId, Pose)]) -> Result<()> {
        if episodes.len() != self.fields.len() {
            return Err(invalid("the number of episodes", episodes.len(), "be that of the fields"));
        }
        let is_reset = |field: usize| episodes.get(field).is_some_and(Option::is_some);
        let rows = rows.iter().map(|&(field, body, pose)| (field, is_reset(field).then_some((body, pose))));
        let mut rows =
            self.checked(rows, |field, place| place.map_or(Ok(()), |(body, pose)| field.check_placement(body, pose)))?;
        let chosen = with_rows(self.fields, &mut rows).zip(episodes).enumerate();
        let chosen =
            chosen.filter_map(|(index, ((field, rows), episode))| Some((index, field, rows, (*episode)?, None)));
        let mut jobs = memory::collect(chosen)?;
        // All the new ground is built before any field changes.
        for_each(&mut jobs, self.workers, |(index, field, _, episode, ready)| {
            let prepared = field.with(|field| field.prepare_episode(episode));
            prepared.map(|it| *ready = Some(it)).map_err(|error| error.in_episode(*index))
        })?;
        for_each(&mut jobs, self.workers, |(_, field, rows, _, ready)| {
            field.with(|field| {
                rows.iter().filter_map(|row| row.item).try_for_each(|(body, pose)| field.teleport(body, pose))?;
                ready.take().map_or(Ok(()), |ready| field.start_episode(ready))
            })
        })
    }
}
