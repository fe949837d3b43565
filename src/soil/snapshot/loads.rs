//! Saves and restores what the soil off the terrain is made of, and what is kept of each load beside its spans.

use glam::{DVec2, IVec3};

use super::{
    bodies::restore_pose,
    carriers::{ANCHOR_LAG, restore_stamp, save_stamp},
    format3, require,
    soil::MOST_HELD,
    values::list,
};
use crate::{
    Result, memory,
    snapshot::List,
    soil::{
        base::{
            NONE,
            parts::Part,
            rule::{HIGHEST, LOWEST},
        },
        solve::{Site, dynamic::sway::FASTEST},
        store::{PackedLoad, SavedMixture, StartLoad, Store, palette::Lump},
    },
};

fn save_part((Part { steps, material }, is_bank): (Part, bool)) -> format3::Part {
    (steps, material, is_bank)
}

pub fn save(site: &Site, ground: &mut format3::Ground) -> Result<()> {
    let store = site.store();
    let (mixtures, holders) = store.saved_mixtures()?;
    let mixtures = mixtures.into_iter().map(|SavedMixture { parts, density, limits }| {
        Ok(format3::Mixture { parts: list(parts.into_iter().map(save_part))?, density, limits })
    });
    let loads = (0..site.bodies().slots()).map(|slot| {
        let PackedLoad { lump, within } = store.packed_load(slot);
        let start =
            store.start_load(slot).map(|StartLoad { stamp, pose, anchor, seat, scooped, parts }| -> Result<_> {
                let parts = list(parts.iter().map(|&(span, part, is_bank)| (span, save_part((part, is_bank)))))?;
                let (anchor, seat) = (anchor.map(Into::into), seat.map(Into::into));
                Ok(format3::StartLoad {
                    patch: save_stamp(stamp, site)?,
                    pose: (*pose).into(),
                    anchor,
                    seat,
                    scooped: *scooped,
                    parts,
                })
            });
        Ok(format3::Load {
            packed: if lump.steps > 0 { (lump.steps, store.palette().main_material(lump), within) } else { (0, 0, 0) },
            seat: store.carrier(slot).seat().map(Into::into),
            scooped: store.carrier(slot).scooped(),
            sliding: site.sways().get(slot as usize).map_or([0.0; 2], |sway| sway.sliding.into()),
            start: start.transpose()?,
        })
    });
    (ground.mixtures, ground.holders) = (List(memory::try_collect(mixtures)?), List(holders));
    ground.loads = List(memory::try_collect(loads)?);
    Ok(())
}

/// Passes the parts of one mixture, and gives them with their steps.
fn restore_parts(saved: impl Iterator<Item = format3::Part>, store: &Store) -> Result<(Vec<(Part, bool)>, i64)> {
    let parts = memory::collect(saved.map(|(steps, material, is_bank)| (Part { steps, material }, is_bank)))?;
    let is_part = |(it, _): &(Part, bool)| {
        (1..MOST_HELD).contains(&it.steps) && usize::from(it.material) < store.palette().entries().len()
    };
    let is_short = parts.chunk_by(|a, b| a.1 == b.1).all(|same| same.len() <= store.most_parts());
    require(
        !parts.is_empty() && parts.iter().all(is_part) && parts.is_sorted_by_key(|it| !it.1) && is_short,
        "mixtures",
    )?;
    let steps = parts.iter().map(|it| it.0.steps).sum();
    Ok((parts, steps))
}

fn restore_seat(saved: Option<[i32; 3]>) -> Result<Option<IVec3>> {
    require(saved.iter().flatten().all(|it| (2 * LOWEST..=2 * HIGHEST).contains(it)), "poses")
        .map(|()| saved.map(Into::into))
}

fn restore_start(site: &Site, slot: u32, saved: format3::StartLoad) -> Result<StartLoad> {
    require(site.bodies().get(slot).is_some_and(|body| body.options.carries), "loads")?;
    let (stamp, pose) = (restore_stamp(site, (slot, &[]), saved.patch, &[])?, restore_pose(saved.pose, site.frame())?);
    let (anchor, seat, List(parts)) = (restore_seat(saved.anchor)?, restore_seat(saved.seat)?, saved.parts);
    let lag = anchor.map(|it| (it.as_dvec3() + stamp.origin - pose.position / site.frame().unit).abs().max_element());
    require(lag.is_none_or(|it| it < ANCHOR_LAG) && parts.is_sorted_by_key(|it| it.0), "loads")?;
    require(stamp.spans.iter().all(|span| span.soil == 0), "loads")?;
    for same in parts.chunk_by(|a, b| a.0 == b.0) {
        let (checked, steps) = restore_parts(same.iter().map(|it| it.1), site.store())?;
        let fits =
            stamp.spans.get(same[0].0 as usize).map_or(same[0].0 == NONE, |it| steps <= it.surface().room().into());
        require(fits && (!checked[0].1 || (seat.is_some() && same[0].0 != NONE)), "loads")?;
    }
    let parts = parts.into_iter().map(|(span, (steps, material, is_bank))| (span, Part { steps, material }, is_bank));
    Ok(StartLoad { stamp, pose, anchor, seat, scooped: saved.scooped.max(0), parts: memory::collect(parts)? })
}

/// Fills a site that has all its soil, as if each lump were of one material.
pub fn restore(site: &mut Site, ground: format3::Ground) -> Result<()> {
    require(ground.loads.0.len() == site.bodies().slots() as usize, "loads")?;
    for (slot, format3::Load { packed: (steps, material, within), seat, scooped, sliding, start }) in
        (0..).zip(ground.loads.0)
    {
        let is_soil =
            usize::from(material) < site.store().palette().entries().len() && (0..MOST_HELD).contains(&within);
        let most = if site.bodies().get(slot).is_some() { MOST_HELD / i64::from(site.bodies().slots()) } else { 1 };
        require(is_soil && (0..most).contains(&steps) && sliding.iter().all(|it| it.abs() <= 2.0 * FASTEST), "loads")?;
        let (packed, seat) = (PackedLoad { lump: Lump::pure(steps, material), within }, restore_seat(seat)?);
        let start = start.map(|start| restore_start(site, slot, start)).transpose()?;
        site.store_mut().restore_load(slot, packed, (seat, scooped.max(0)), start)?;
        site.unfilled().sways.get_mut(slot as usize).into_iter().for_each(|sway| sway.sliding = DVec2::from(sliding));
    }
    let mixtures =
        memory::try_collect(ground.mixtures.0.into_iter().map(|format3::Mixture { parts, density, limits }| {
            require(
                (1.0..=1e5).contains(&density) && limits.iter().all(|it| (1..=2 * HIGHEST).contains(it)),
                "mixtures",
            )?;
            Ok(SavedMixture { parts: restore_parts(parts.0.into_iter(), site.store())?.0, density, limits })
        }))?;
    require(site.store_mut().restore_mixtures(&mixtures, &ground.holders.0)?, "mixtures")
}
