//! A coupling to MuJoCo as bytes, with the engine's state.

use super::{Adapter, Kept, format1 as format, heightfields::Follower, model::kind};
use crate::{
    Result,
    coupling::Coupling,
    memory,
    snapshot::{self, Kind, List, bad},
    soil::{BodyId, Field, Format},
};

fn list<T>(items: impl Iterator<Item = T>) -> Result<List<T>> {
    memory::collect(items).map(List)
}

impl Adapter {
    fn counts(&self) -> [u64; 2] {
        [self.engine.nbody() as u64, self.engine.ngeom() as u64]
    }

    fn count_readings(&self) -> usize {
        self.engine.readings().map(<[f64]>::len).sum()
    }

    pub fn save(&self) -> Result<Vec<u8>> {
        let Kept { coupling, bodies, belts, floors, heightfields, start, time, damping } = &self.kept;
        let mut readings = memory::with_capacity(self.count_readings())?;
        self.engine.readings().for_each(|array| readings.extend_from_slice(array));
        let saved = format::Adapter {
            counts: self.counts(),
            coupling: List(coupling.save()?),
            bodies: list(bodies.iter().map(|&(body, id)| (body as u32, id.0)))?,
            belts: list(belts.iter().map(|&(id, belt)| (id.0, belt)))?,
            floors: list(floors.iter().map(|&geom| geom as u32))?,
            heightfields: list(
                heightfields.iter().map(|it| (it.geom as u32, it.coarsening, it.lowest, it.is_footing)),
            )?,
            states: [List(self.state(self.engine.constants.whole_state)?), List(memory::copy(start)?)],
            readings: List(readings),
            time: *time,
            damping: List(memory::copy(damping)?),
        };
        snapshot::seal(Kind::Mujoco, &saved)
    }

    /// Returns to a saved moment. `field` becomes a copy of `source`, if it is not already the field of that moment.
    pub fn restore(&mut self, field: &mut Field, source: Option<&Field>, bytes: &[u8]) -> Result<()> {
        let saved: format::Adapter = snapshot::decode(snapshot::unseal(Kind::Mujoco, bytes)?.1)?;
        let ([List(state), List(start)], engine, then) = (saved.states, &self.engine, source.unwrap_or(field));
        let follower = |(geom, coarsening, lowest, is_footing)| Follower {
            geom: u32::try_into(geom).unwrap_or(usize::MAX),
            coarsening,
            lowest,
            is_footing,
        };
        let kept = Kept {
            coupling: Coupling::restore(&saved.coupling.0)?,
            bodies: memory::collect(saved.bodies.0.into_iter().map(|(body, id)| (body as usize, BodyId(id))))?,
            belts: memory::collect(saved.belts.0.into_iter().map(|(id, belt)| (BodyId(id), belt)))?,
            floors: memory::collect(saved.floors.0.into_iter().map(|geom| geom as usize))?,
            heightfields: memory::collect(saved.heightfields.0.into_iter().map(follower))?,
            start,
            time: saved.time,
            damping: saved.damping.0,
        };
        let size = |it: &Follower| {
            (engine.geom_type().get(it.geom) == Some(&kind::HEIGHTFIELD))
                .then(|| engine.heightfield(it.geom).0.to_array())
        };
        let fits = |it: &Follower| {
            size(it).is_some()
                && size(it) == then.export_size(&Format { coarsening: it.coarsening, ..Format::default() }).ok()
        };
        let is_alike = saved.counts == self.counts()
            && state.len() == engine.state_size(engine.constants.whole_state)
            && saved.readings.0.len() == self.count_readings()
            && kept.bodies.iter().all(|&(body, id)| body < engine.nbody() && then.pose(id).is_ok())
            && kept.floors.iter().all(|&geom| geom < engine.ngeom())
            && kept.heightfields.iter().all(fits)
            && kept.heightfields.iter().filter(|it| it.is_footing).map(size).eq(kept
                .coupling
                .heightfields()
                .iter()
                .map(|it| Some(it.size())));
        if !is_alike {
            return Err(bad("it is of another model, another field or another release of MuJoCo"));
        }
        source.map_or(Ok(()), |source| field.copy_from(source))?;
        (self.kept, self.is_midway) = (kept, false);
        self.copy_patches();
        self.engine.readings_mut().flatten().zip(saved.readings.0).for_each(|(it, saved)| *it = saved);
        self.engine.set_state(&state, self.engine.constants.whole_state)
    }
}
