//! Saves and restores what the dynamic model knows of motion: the parcels in flight, and how each body sways.

use glam::{DVec2, DVec3};

use super::{format, require, soil::MOST_HELD, values::list};
use crate::{
    Result, memory,
    soil::{
        base::{blend::Blend, options::Options},
        forces::spatial::Spatial,
        solve::dynamic::sway::{FASTEST, Sway},
        store::{Course, Flier, Flight, Store},
    },
};

/// In metres, m/s or seconds: beyond anything that a parcel reaches, and far from any overflow.
const LARGEST: f64 = 1e15;

pub fn save_flight(Flight { fliers, last_id, .. }: &Flight, store: &Store) -> Result<format::Flight> {
    let fliers =
        fliers.iter().map(|it @ &Flier { course: Course { point, velocity, age }, steps, id, is_spill, .. }| {
            let material = store.palette().main_material(it.lump());
            format::Flier { point: point.into(), velocity: velocity.into(), age, steps, id, material, is_spill }
        });
    Ok(format::Flight { fliers: list(fliers)?, last_id: *last_id })
}

pub fn restore_flight(saved: format::Flight, store: &Store, options: &Options) -> Result<Flight> {
    let (mut last, mut total) = (0, 0);
    let fliers =
        saved.fliers.0.into_iter().map(|format::Flier { point, velocity, age, steps, id, material, is_spill }| {
            let course = Course { point: point.into(), velocity: velocity.into(), age };
            let is_course =
                point.iter().chain(&velocity).all(|it| it.abs() <= LARGEST) && (0.0..=LARGEST).contains(&age);
            let is_soil =
                (1..MOST_HELD - total).contains(&steps) && usize::from(material) < store.palette().entries().len();
            require(options.is_dynamic() && is_course && is_soil && last < id, "parcels")?;
            (last, total) = (id, total + steps);
            Ok(Flier { course, steps, id, blend: Blend::pure(material), is_spill })
        });
    let fliers = memory::try_collect(fliers)?;
    require((last..u64::MAX / 2).contains(&saved.last_id), "parcels")?;
    Ok(Flight::new(fliers, saved.last_id))
}

pub fn save_sway(
    &Sway { velocity, belt, lagged, gained, pass_credit, conveyed, sheared, impact, .. }: &Sway,
) -> format::Sway {
    format::Sway {
        velocity: velocity.into(),
        belt: belt.into(),
        lagged: lagged.map(|stages| stages.map(Into::into)),
        gained,
        pass_credit,
        conveyed: conveyed.into(),
        sheared: sheared.into(),
        impact: impact.into(),
    }
}

pub fn restore_sway(saved: format::Sway) -> Result<Sway> {
    let format::Sway { velocity, belt, lagged, gained, pass_credit, conveyed, sheared, impact } = saved;
    let mut speeds = lagged.iter().flatten().flatten().chain(&velocity).chain(&belt);
    let is_sway = speeds.all(|it| it.abs() <= 2.0 * FASTEST)
        && (0.0..=FASTEST).contains(&gained)
        && (0.0..=1.0).contains(&pass_credit)
        && conveyed.iter().all(|it| it.abs() <= 1.0)
        && sheared.iter().all(|it| it.abs() <= LARGEST)
        && Spatial::from(impact).is_finite();
    require(is_sway, "bodies' motion")?;
    Ok(Sway {
        velocity: velocity.into(),
        belt: DVec3::from(belt),
        lagged: lagged.map(|stages| stages.map(Into::into)),
        gained,
        pass_credit,
        sliding: DVec2::ZERO,
        conveyed: DVec2::from(conveyed),
        sheared: DVec2::from(sheared),
        impact: impact.into(),
    })
}
