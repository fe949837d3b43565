//! A field as bytes, from which it continues bit for bit.
//!
//! Each format is a file of plain structs that share nothing with the live ones. Opening upgrades an older format to the
//! present one, and then checks every value as it builds the field, so that a damaged snapshot is harmless.

mod bodies;
mod carriers;
mod forces;
mod format1;
mod format2;
mod format3;
mod loads;
mod motion;
mod planes;
mod soil;
mod terrain;
mod upgrade;
mod values;
mod window;

use format2 as format;
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus};

use super::{
    base::{area::Area, options::Options, simd::InstructionSet},
    solve::{Brinks, Site, Unfinished, relax::multigrid::Schedule},
};
use crate::{
    Error, Result,
    error::in_range,
    snapshot::{self, Kind, bad},
};

/// Passes a condition that every saved field meets.
fn require(holds: bool, what: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(bad(format_args!("its {what} cannot be right"))) }
}

/// rand shows a generator's state only through serde.
fn state_of(random: &Xoshiro256PlusPlus) -> Result<[u64; 4]> {
    postcard::from_bytes(postcard::to_slice(random, &mut [0; 64]).map_err(bad)?).map_err(bad)
}

pub fn save(site: &Site) -> Result<Vec<u8>> {
    let Brinks { burdened, waited } = site.brinks();
    let mut ground = format3::Ground {
        gains: values::list(site.store().gains().0.into_iter().take(site.store().palette().entries().len()).skip(1))?,
        has_had_forces: site.has_had_forces(),
        burdened: (!burdened.is_empty()).then(|| burdened.into()),
        waited,
        ..Default::default()
    };
    loads::save(site, &mut ground)?;
    let (bodies, capsules) = bodies::save(site)?;
    let base = format::Field {
        options: values::save_options(site.options())?,
        order: site.options().order.into(),
        model: site.options().model.into(),
        pairwise_mixing: false,
        max_parcels: site.options().max_parcels,
        random: state_of(&site.relaxer().dice.random)?,
        iteration_credit: site.relaxer().iteration_credit,
        paused: site
            .paused()
            .map(|left| [left.substeps, left.iterations, left.schedule.corrections, left.schedule.rounds_left]),
        terrain: terrain::save(site, &mut ground)?,
        soil: soil::save(site.store())?,
        window: window::save(site.store())?,
        bodies,
    };
    let (surplus, integrated) = (site.store().surplus(), forces::save_integrated(site)?);
    snapshot::seal(Kind::Field, &format3::Field { base, surplus, integrated, ground, capsules })
}

pub fn restore(bytes: &[u8], instruction_set: InstructionSet) -> Result<Site> {
    let saved = match snapshot::unseal(Kind::Field, bytes)? {
        (1, payload) => upgrade::from_format2(upgrade::from_format1(snapshot::decode(payload)?)?)?,
        (2, payload) => upgrade::from_format2(snapshot::decode(payload)?)?,
        (_, payload) => snapshot::decode(payload)?,
    };
    build(saved, instruction_set).map_err(|error| match error {
        Error::InvalidArgument(why) => bad(why),
        other => other,
    })
}

fn build(saved: format3::Field, instruction_set: InstructionSet) -> Result<Site> {
    let format3::Field { base: saved, surplus, integrated, ground, capsules } = saved;
    let (order, model, max_parcels) = (saved.order.into(), saved.model.into(), saved.max_parcels);
    let options = Options { instruction_set, order, model, max_parcels, ..values::restore_options(saved.options)? };
    options.validate()?;
    let mut site = Site::new(&options)?;
    let seed = std::array::from_fn(|byte| saved.random[byte / 8].to_le_bytes()[byte % 8]);
    site.unfilled().relaxer.dice.random = Xoshiro256PlusPlus::from_seed(seed);
    site.unfilled().relaxer.iteration_credit = in_range("the iterations earned", saved.iteration_credit, -1.0..=1.0)?;
    if ground.has_had_forces {
        site.note_forces();
    }
    let burdened = ground.burdened.map_or(Area::EMPTY, |it| Area::from(it).clip(site.store().grid()));
    *site.unfilled().brinks = Brinks { burdened, waited: in_range("the seconds waited", ground.waited, 0.0..=1.0)? };
    terrain::restore(site.store_mut(), saved.terrain, &ground)?;
    soil::restore(site.store_mut(), saved.soil, &options)?;
    window::restore(site.store_mut(), saved.window)?;
    site.store_mut().set_surplus(surplus);
    require(ground.gains.0.len() < site.store().palette().entries().len(), "window")?;
    site.store_mut().restore_gains(&ground.gains.0);
    bodies::restore(&mut site, saved.bodies, &capsules.0)?;
    loads::restore(&mut site, ground)?;
    forces::restore_integrated(&mut site, integrated)?;
    terrain::check_room(site.store())?;
    site.store_mut().restore_cover();
    if let Some([substeps, iterations, corrections, rounds_left]) = saved.paused {
        require(substeps <= bodies::MOST_SUBSTEPS && iterations <= site.iteration_cap(), "unfinished settle")?;
        let schedule = Schedule { corrections, rounds_left };
        require(schedule.is_possible(), "unfinished settle")?;
        site.set_paused(Some(Unfinished { substeps, iterations, schedule }));
    }
    Ok(site)
}
