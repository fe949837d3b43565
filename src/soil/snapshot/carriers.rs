//! Saves and restores the bodies' stamps, with their loads.

use glam::{DQuat, DVec3};

use super::{bodies::is_rotation, format, require, terrain::check_saved, values::list};
use crate::{
    Result, memory,
    snapshot::List,
    soil::{
        base::{
            blend::Blend,
            frame::{Bounds, Frame, Rigid},
            rule::HIGHEST,
        },
        shape::{
            geometry::facet_gap,
            stamp::{MARGIN, Span, Stamp},
        },
        solve::Site,
        store::SavedCarrier,
    },
};

/// The cells or steps by which a stamp may differ from its mesh. Rounding out to whole cells, and then to an odd width,
/// adds up to 2.5.
const STAMP_ROUNDING: f64 = 3.0;
/// The cells or steps by which a docked stamp may be from its body's pose, in the middle of a push.
pub const ANCHOR_LAG: f64 = 4.0;

/// The metres by which a stamp of a round body may differ from its facets.
pub fn facet_allowance(frame: &Frame) -> f64 {
    frame.unit.x / 4.0 + 6.0 * facet_gap(frame)
}

pub fn save(site: &Site, slot: u32) -> Result<format::Carrier> {
    let SavedCarrier { stamp, anchor, active } = site.store().saved_carrier(slot)?;
    let followers = list(site.bodies()[slot].followers().iter().map(|&(slot, offset)| (slot, offset.into())))?;
    let span_bodies = list(stamp.spans.iter().map(|span| span.body).take_while(|_| !followers.0.is_empty()))?;
    let patch = save_stamp(&stamp, site)?;
    Ok(format::Carrier { patch, followers, span_bodies, anchor: anchor.map(Into::into), active: List(active) })
}

pub fn save_stamp(stamp: &Stamp, site: &Site) -> Result<format::Patch> {
    let spans = stamp.spans.iter().map(|span @ &Span { cell, bottom, top, ceiling, soil, fraction, .. }| {
        let material = site.store().palette().main_material(span.lump());
        format::Span { cell: cell.into(), bottom, top, ceiling, soil, fraction, material }
    });
    let (rotation, origin, size) = (stamp.rotation.into(), stamp.origin.into(), stamp.size.into());
    Ok(format::Patch { rotation, origin, size, height: stamp.height, spans: list(spans)? })
}

/// Checks a stamp against the body that it is a drawing of, with those followers, and indexes its columns.
pub fn restore_stamp(
    site: &Site,
    (slot, followers): (u32, &[(u32, Rigid)]),
    saved: format::Patch,
    span_bodies: &[u16],
) -> Result<Stamp> {
    require(saved.spans.0.iter().all(|it| usize::from(it.material) < site.store().palette().entries().len()), "loads")?;
    let spans =
        saved.spans.0.into_iter().map(|format::Span { cell, bottom, top, ceiling, soil, fraction, material }| Span {
            cell: cell.into(),
            bottom,
            top,
            ceiling,
            soil,
            fraction,
            blend: Blend::pure(material),
            body: slot as u16,
        });
    let (rotation, origin, size) = (DQuat::from_array(saved.rotation), saved.origin.into(), saved.size.into());
    let mut stamp =
        Stamp { rotation, origin, size, height: saved.height, spans: memory::collect(spans)?, starts: Vec::new() };
    require(is_rotation(rotation) && origin.is_finite(), "poses")?;
    require(span_bodies.len() == if followers.is_empty() { 0 } else { stamp.spans.len() }, "assemblies")?;
    require(span_bodies.iter().all(|&body| site.bodies().members(slot).any(|it| it == body.into())), "assemblies")?;
    stamp.spans.iter_mut().zip(span_bodies).for_each(|(span, &body)| span.body = body);

    let to_stamp = stamp.body_to_stamp(site.frame());
    let Bounds { min, max } = Bounds::round(site.bodies().parts_with(slot, followers).flat_map(|part| {
        let to_stamp = part.offset.map_or(to_stamp, |offset| to_stamp * offset);
        part.shape.mesh().vertices.iter().map(move |&vertex| to_stamp.transform_point3(vertex))
    }));
    let (sides, far) = (DVec3::splat(MARGIN.into()).with_z(0.0), size.as_dvec2().extend(stamp.height.into()));
    let is_near = |a: DVec3, b: DVec3| {
        (a - b).abs().cmple(STAMP_ROUNDING + facet_allowance(site.frame()) / site.frame().unit).all()
    };
    let is_sized = is_near(min, sides) && is_near(max + sides, far) && size.min_element() > 2 * MARGIN;
    require(is_sized && size.x % 2 == 1 && !stamp.spans.is_empty(), "body's size")?;

    let area = stamp.area();
    stamp.starts = memory::with_capacity(area.count() + 1)?;
    for (index, span) in stamp.spans.iter().enumerate() {
        let above =
            stamp.spans.get(index + 1).filter(|next| next.cell == span.cell).map_or(HIGHEST, |next| next.bottom);
        let is_solid = 0 <= span.bottom && span.bottom < span.top && span.top <= stamp.height.min(above);
        let carries = site.bodies()[span.body.into()].options.carries;
        let ceiling = if carries || followers.is_empty() { above } else { span.top };
        let room = if carries && is_solid { above - span.top } else { 0 };
        let fits = is_solid && span.ceiling == ceiling && (0..=room).contains(&span.soil);
        let is_next = area.grown(-MARGIN).contains(span.cell) && area.index(span.cell) + 1 >= stamp.starts.len();
        require(fits && is_next, "body's layers")?;
        stamp.starts.resize(area.index(span.cell) + 1, index as u32);
    }
    stamp.starts.resize(area.count() + 1, stamp.spans.len() as u32);
    Ok(stamp)
}

pub fn restore(site: &Site, slot: u32, saved: format::Carrier) -> Result<SavedCarrier> {
    let (body, List(active), anchor) = (&site.bodies()[slot], saved.active, saved.anchor.map(glam::IVec3::from));
    let stamp = restore_stamp(site, (slot, body.followers()), saved.patch, &saved.span_bodies.0)?;
    require(active.is_empty() || active.len() == stamp.area().count().div_ceil(64), "body's size")?;
    if let Some(anchor) = anchor {
        let lag = |centre| (anchor.as_dvec3() - stamp.corner(body.pose, centre, site.frame())).abs().max_element();
        // A body follows its centre, and in earlier formats its origin.
        require(lag(body.shape.centre()).min(lag(DVec3::ZERO)) < ANCHOR_LAG, "poses")?;
        // The grid relaxes a docked load. If the stamp did too, what it spilled would be in both.
        require(active.is_empty(), "loads")?;
        check_saved(site.store(), stamp.footprint(anchor))?;
    }
    Ok(SavedCarrier { stamp, anchor, active })
}
