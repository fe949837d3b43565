//! A coupling as bytes.

use super::{
    Coupling, Heightfield, HeightfieldOptions, MAX_HEIGHTFIELD_SIDE, MAX_HEIGHTFIELDS, format1 as format, past::Past,
};
use crate::{
    Result, memory,
    snapshot::{self, Kind, List, bad},
    soil::{BodyId, Expectation, Rect},
};

fn save<T: Into<U>, U>(Expectation { velocity, assumed, measured }: Expectation<T>) -> format::Expectation<U> {
    format::Expectation { velocity: velocity.into(), assumed: assumed.into(), measured: measured.map(Into::into) }
}

fn restore<T: Into<U>, U>(
    format::Expectation { velocity, assumed, measured }: format::Expectation<T>,
) -> Expectation<U> {
    Expectation { velocity: velocity.into(), assumed: assumed.into(), measured: measured.map(Into::into) }
}

fn list<T>(items: impl Iterator<Item = T>) -> Result<List<T>> {
    memory::collect(items).map(List)
}

fn restore_heightfield(saved: format::Heightfield) -> Result<Heightfield> {
    let format::Heightfield { coarsening, fixed_range, size, range, heights: List(heights), held: List(held) } = saved;
    let is_on_grid = |rect: &[u32; 4]| (0..2).all(|axis| rect[axis].saturating_add(rect[axis + 2]) <= size[axis]);
    let is_sound = size.iter().all(|side| (2..=MAX_HEIGHTFIELD_SIDE).contains(side))
        && heights.len() == size[0] as usize * size[1] as usize
        && range.iter().all(|it| it.is_finite())
        && held.iter().all(is_on_grid);
    if !is_sound {
        return Err(bad("its heightfields cannot be right"));
    }
    let held = memory::collect(held.into_iter().map(|[x, y, width, height]| Rect { x, y, width, height }))?;
    let (options, patches) = (HeightfieldOptions { coarsening, range: fixed_range }, memory::with_capacity(1)?);
    let mut heightfield = Heightfield { options, size, range, heights, held, patches, is_new: true };
    heightfield.renew();
    Ok(heightfield)
}

impl Coupling {
    /// The coupling as bytes, with a format version and a checksum. Save its field and the engine at the same moment.
    pub fn save(&self) -> Result<Vec<u8>> {
        let Past { dt, links, freedoms, freedom_counts, belts, jumpers } = &self.past;
        let heightfields = self.heightfields.iter().map(|it| {
            Ok(format::Heightfield {
                coarsening: it.options.coarsening,
                fixed_range: it.options.range,
                size: it.size,
                range: it.range,
                heights: List(memory::copy(&it.heights)?),
                held: list(it.held.iter().map(|rect| [rect.x, rect.y, rect.width, rect.height]))?,
            })
        });
        let saved = format::Coupling {
            dt: *dt,
            links: list(links.iter().map(|&(id, it)| (id, it.map(save))))?,
            freedoms: list(freedoms.iter().map(|it| it.map(save)))?,
            freedom_counts: List(memory::copy(freedom_counts)?),
            belts: list(belts.iter().map(|&(body, belt)| (body.0, belt)))?,
            jumpers: list(jumpers.iter().map(|body| body.0))?,
            heightfields: List(memory::try_collect(heightfields)?),
        };
        snapshot::seal(Kind::Coupling, &saved)
    }

    /// The coupling that [`save`](Self::save) saved. Over the field that was saved with it, it continues bit for bit.
    pub fn restore(bytes: &[u8]) -> Result<Self> {
        let saved: format::Coupling = snapshot::decode(snapshot::unseal(Kind::Coupling, bytes)?.1)?;
        let past = Past {
            dt: saved.dt,
            links: memory::collect(saved.links.0.into_iter().map(|(id, it)| (id, it.map(restore))))?,
            freedoms: memory::collect(saved.freedoms.0.into_iter().map(|it| it.map(restore)))?,
            freedom_counts: saved.freedom_counts.0,
            belts: memory::collect(saved.belts.0.into_iter().map(|(body, belt)| (BodyId(body), belt)))?,
            jumpers: memory::collect(saved.jumpers.0.into_iter().map(BodyId))?,
        };
        let is_sound = (0.0..f64::INFINITY).contains(&past.dt)
            && past.freedom_counts.iter().map(|&count| u64::from(count)).sum::<u64>() == past.freedoms.len() as u64
            && past.belts.is_sorted_by_key(|it| it.0)
            && past.jumpers.is_sorted()
            && saved.heightfields.0.len() <= MAX_HEIGHTFIELDS;
        if !is_sound {
            return Err(bad("its machines cannot be right"));
        }
        let heightfields = memory::try_collect(saved.heightfields.0.into_iter().map(restore_heightfield))?;
        Ok(Self { past, heightfields, ..Self::default() })
    }
}
