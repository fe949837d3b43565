//! The grid and the riding bodies seen as one, for soil that has to find its way between all of them.
//!
//! A riding body is not in the grid, so to the avalanche rule it is not there. Soil that is placed in bulk could pass
//! right through one, and is placed by this view instead.

use glam::{DAffine3, DVec2, IVec2};

use super::Site;
use crate::{
    Result,
    soil::{
        base::{
            NONE,
            area::Area,
            frame::{floor, nearest},
            rule::{HIGHEST, LOWEST},
        },
        store::{Store, palette::Lump},
        terrain::{HOST, Place, tile::NO_DATA},
    },
};

/// A riding body, with the transforms to and from the field's lattice.
pub struct Rider {
    pub slot: u32,
    /// The cells near it and its load.
    pub area: Area,
    /// The height of its load's highest point, or its own.
    pub top: f64,
    pub to_field: DAffine3,
    pub to_stamp: DAffine3,
    pub carries: bool,
    displaces: bool,
    /// The heights of its own middle and top.
    middle: f64,
    solid_top: f64,
    /// The steps by which two neighbouring spans may miss each other on the field's lattice, since the stamp leans.
    slack: i32,
}

/// What soil lies on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Support {
    /// A cell, and one of its layers or `NONE` for its terrain.
    Grid(IVec2, u32),
    /// A rider's index, and one of its spans.
    Span(u32, u32),
    /// Nothing: the cell has no ground.
    Void(IVec2),
}

/// A surface, and the free height over it. Levels are on the field's lattice.
#[derive(Clone, Copy)]
pub struct Gap {
    pub support: Support,
    /// The middle of its column.
    pub point: DVec2,
    /// The underside and the top of what does not move.
    pub bottom: i32,
    pub base: i32,
    /// The top of the soil.
    pub top: i32,
    /// The underside of the next solid up.
    pub ceiling: i32,
    /// How much more soil it takes.
    pub room: i32,
    slack: i32,
}

impl Gap {
    /// Whether soil can pass sideways between the two.
    pub fn opens_onto(&self, other: &Self) -> bool {
        self.ceiling.min(other.ceiling) > self.base.max(other.base) + self.slack.max(other.slack)
    }

    pub fn cell(&self) -> IVec2 {
        nearest(self.point.extend(0.0))
    }
}

#[derive(Default)]
pub struct Surfaces {
    riders: Vec<Rider>,
    column: Vec<Gap>,
}

impl Site {
    /// Has the surfaces show the bodies that ride now, except the one in the slot `hidden`.
    pub(super) fn list_riders(&mut self, hidden: u32) -> Result<()> {
        self.list_riders_under(hidden, f64::MAX)
    }

    /// Likewise, for soil that cannot get higher than `level`.
    pub(super) fn list_riders_under(&mut self, hidden: u32, level: f64) -> Result<()> {
        self.scratch.surfaces.riders.clear();
        self.scratch.surfaces.riders.try_reserve(self.bodies.slots() as usize)?;
        for slot in (0..self.bodies.slots()).filter(|&slot| slot != hidden) {
            let Some(body) = self.bodies.leading(slot) else { continue };
            if body.followers().is_empty() && body.shape.bounds_at(body.pose).min.z / self.frame.unit.z > level {
                continue;
            }
            self.catch_up(slot)?;
            let (body, riders) = (&self.bodies[slot], &mut self.scratch.surfaces.riders);
            let (carrier, carries, displaces) = (self.store.carrier(slot), body.may_carry(), body.options.displaces);
            if !carrier.is_docked() && (carries || displaces) {
                let to_field = carrier.to_field(body.pose, &self.frame);
                let [all, solid] = [carrier.bounds(), carrier.stamp().bounds()].map(|it| it.transformed(&to_field));
                let lean = to_field.matrix3.x_axis.z.abs() + to_field.matrix3.y_axis.z.abs();
                riders.push(Rider {
                    slot,
                    area: all.area(1),
                    top: all.max.z,
                    to_field,
                    to_stamp: to_field.inverse(),
                    carries,
                    displaces,
                    middle: (solid.min.z + solid.max.z) / 2.0,
                    solid_top: solid.max.z,
                    slack: 1 + lean as i32,
                });
            }
        }
        Ok(())
    }
}

impl Surfaces {
    pub fn riders(&self) -> &[Rider] {
        &self.riders
    }

    /// Whether any solid in `area` is higher than `level`.
    pub fn has_solid_above(&self, store: &Store, area: Area, level: i32) -> bool {
        self.riders.iter().any(|rider| rider.area.overlaps(area) && rider.solid_top > level.into())
            || store.layered_spots(area).any(|spot| store.stack(spot).any(|(_, layer)| layer.top > level))
    }

    /// The gaps of the column at `point`, lowest first. A body that displaces nothing is solid only to the soil on it,
    /// so `from` is what the soil lies on now, if anything.
    pub fn column(&mut self, store: &Store, point: DVec2, from: Option<Support>) -> Result<&[Gap]> {
        self.column.clear();
        self.add_grid(store, nearest(point.extend(0.0)))?;
        let (on_grid, ground) = (self.column.len(), self.column[0].top);
        for rider in 0..self.riders.len() {
            if self.riders[rider].area.contains(self.column[0].cell()) {
                self.add_spans(store, rider, point, ground)?;
            }
        }
        if self.column.len() > on_grid {
            self.column[1..].sort_unstable_by_key(|gap| (gap.base, gap.bottom, gap.top));
            self.fit_ceilings(from);
        }
        Ok(&self.column)
    }

    fn add_grid(&mut self, store: &Store, cell: IVec2) -> Result<()> {
        let (spot, height, profile) = (store.spot(cell), store.height(cell), store.profile(cell));
        self.column.try_reserve(1 + spot.map_or(0, |spot| store.stack(spot).count()))?;
        let (point, ceiling) = (cell.as_dvec2(), spot.map_or(HIGHEST, |spot| store.ceiling(spot)));
        let (support, base, top) = if height == NO_DATA {
            (Support::Void(cell), LOWEST, LOWEST)
        } else {
            (Support::Grid(cell, NONE), profile.floor, height)
        };
        let terrain = Gap { support, point, bottom: LOWEST, base, top, ceiling, room: ceiling - top, slack: 0 };
        self.column.push(terrain);
        self.column.extend(spot.into_iter().flat_map(|spot| store.stack(spot)).map(|(id, layer)| Gap {
            support: Support::Grid(cell, id),
            bottom: layer.bottom,
            base: layer.top,
            top: layer.surface().top,
            ceiling: store.layers_from(layer.next).fold(HIGHEST, |low, (_, above)| low.min(above.bottom)),
            room: layer.surface().room(),
            ..terrain
        }));
        Ok(())
    }

    /// Adds a rider's spans at `point`, except those that are buried under the level `ground`.
    fn add_spans(&mut self, store: &Store, index: usize, point: DVec2, ground: i32) -> Result<()> {
        let (rider, carrier) = (&self.riders[index], store.carrier(self.riders[index].slot));
        let local = rider.to_stamp.transform_point3(point.extend(rider.middle));
        let (cell, indices) = (nearest(local), carrier.stamp().indices(nearest(local)));
        let centre = rider.to_field.transform_point3(cell.as_dvec2().extend(local.z));
        let rise = floor((centre.z - local.z).clamp(LOWEST.into(), HIGHEST.into()) + 0.5);
        self.column.try_reserve(indices.len())?;
        let spans = indices.map(|span| (span as u32, carrier.span(span)));
        self.column.extend(spans.filter(|(_, span)| span.surface().top + rise >= ground).map(|(id, span)| Gap {
            support: Support::Span(index as u32, id),
            point: centre.truncate(),
            bottom: span.bottom + rise,
            base: span.top + rise,
            top: span.surface().top + rise,
            ceiling: HIGHEST,
            room: if rider.carries { span.surface().room() } else { 0 },
            slack: rider.slack,
        }));
        Ok(())
    }

    /// Lowers each gap's ceiling and room to the solids over it.
    fn fit_ceilings(&mut self, from: Option<Support>) {
        let (mut ceiling, slack) = (HIGHEST, self.column.iter().map(|gap| gap.slack).max().unwrap_or(0));
        for gap in self.column.iter_mut().rev() {
            gap.ceiling = gap.ceiling.min(ceiling);
            (gap.room, gap.slack) = (gap.room.min(gap.ceiling - gap.top), slack);
            let is_solid = match (gap.support, from) {
                (Support::Span(rider, _), Some(Support::Span(own, _))) if rider == own => true,
                (Support::Span(rider, _), _) => self.riders[rider as usize].displaces,
                _ => true,
            };
            ceiling = if is_solid { ceiling.min(gap.bottom) } else { ceiling };
        }
    }

    /// The slot of the body that `lump` leaves between two gaps, if it then has far enough to fall to fly.
    pub fn edge(&self, store: &Store, from: &Gap, to: &Gap, lump: Lump) -> Option<u32> {
        let owner = |gap: &Gap| match gap.support {
            Support::Span(rider, _) => Some(self.riders[rider as usize].slot),
            Support::Grid(_, layer) => store.layer(layer).map(|it| it.owner).filter(|&it| it != HOST),
            Support::Void(_) => None,
        };
        owner(from).filter(|&slot| owner(to) != Some(slot) && store.is_flight(from.base - to.top, lump.blend))
    }

    /// A gap as it is now.
    pub fn again(&mut self, store: &Store, gap: &Gap) -> Result<Gap> {
        let column = self.column(store, gap.point, Some(gap.support))?;
        Ok(column.iter().copied().find(|it| it.support == gap.support).unwrap_or(Gap { room: 0, ..*gap }))
    }

    /// The gaps that soil can pass to from `gap`, one cell away along the axes of what it lies on, lowest first. Where
    /// there is no ground, only soil that leaves a riding body can go.
    pub fn beside(&mut self, store: &Store, gap: &Gap, offset: IVec2) -> Result<impl Iterator<Item = Gap>> {
        let (gap, offset) = (*gap, offset.as_dvec2());
        let (offset, is_riding) = match gap.support {
            Support::Span(rider, _) => {
                (self.riders[rider as usize].to_field.transform_vector3(offset.extend(0.0)).truncate(), true)
            }
            _ => (offset, false),
        };
        let column = self.column(store, gap.point + offset, Some(gap.support))?.iter().copied();
        Ok(column.filter(move |it| gap.opens_onto(it) && (is_riding || !matches!(it.support, Support::Void(_)))))
    }

    /// Puts as much of `lump` as fits, and at most `most` steps, in a gap.
    pub fn put(&self, store: &mut Store, gap: &Gap, lump: &mut Lump, most: i32) -> Result<()> {
        let most = most.min(gap.room);
        match gap.support {
            Support::Grid(cell, layer) => {
                let spot = store.open_cell(cell)?;
                store.put(Place { spot, layer }, lump, most);
            }
            Support::Span(rider, span) => {
                store.put_on_span(self.riders[rider as usize].slot, span as usize, lump, most)
            }
            Support::Void(cell) => store.export_if_void(cell, &mut lump.take(most.into())),
        }
        Ok(())
    }
}
