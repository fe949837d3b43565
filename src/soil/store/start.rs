//! The state that a reset returns to: the terrain's, and the loads that the bodies had.

use glam::IVec3;

use super::{
    Flight, Loan, PackedLoad, Store,
    carrier::Carrier,
    palette::{Lump, Palette},
};
use crate::{
    Error, Result, memory,
    soil::{
        base::{NONE, blend::Blend, frame::Rigid, options::Options, parts::Part},
        shape::stamp::{Span, Stamp},
    },
};

/// A body's load at the start.
pub struct StartLoad {
    /// With no soil on it.
    pub stamp: Stamp,
    pub pose: Rigid,
    pub anchor: Option<IVec3>,
    pub seat: Option<IVec3>,
    pub scooped: i64,
    /// Each with its span, or `NONE` if it is packed, and whether it is bank. They rise by span, and then by height.
    pub parts: Vec<(u32, Part, bool)>,
}

impl StartLoad {
    pub fn try_clone(&self) -> Result<Self> {
        Ok(Self { stamp: self.stamp.try_clone()?, parts: memory::copy(&self.parts)?, ..*self })
    }

    /// The load again, for the body in `slot`.
    fn carrier(&self, slot: u32, palette: &mut Palette) -> Result<(Carrier, PackedLoad)> {
        let (mut stamp, mut packed) = (self.stamp.try_clone()?, PackedLoad::default());
        stamp.spans.iter_mut().for_each(|span| span.body = slot as u16);
        for parts in self.parts.chunk_by(|a, b| a.0 == b.0) {
            let lump = if let [(_, Part { steps, material }, false)] = *parts {
                Lump::pure(steps, material)
            } else {
                let id = palette.mixtures.make();
                if palette.mixtures.was_short {
                    return Err(Error::OutOfMemory);
                }
                parts.iter().for_each(|&(_, part, is_bank)| palette.mixtures.add(id, part, is_bank));
                palette.refresh(id)
            };
            match stamp.spans.get_mut(parts[0].0 as usize) {
                Some(span) => (span.soil, span.blend) = (lump.steps as i32, lump.blend),
                None => packed.lump = lump,
            }
        }
        Ok((Carrier { seat: self.seat, scooped: self.scooped, ..Carrier::new(stamp)? }, packed))
    }
}

impl Store {
    /// Makes the terrain and the loads as they are now the start. No body is in an assembly, and `pose` gives the slots'.
    pub fn mark_start(&mut self, pose: impl Fn(u32) -> Rigid) -> Result<()> {
        self.check_no_window(self.grid())?;
        // Shares of mixtures are drawn from a copy, to have them in whole steps.
        let mut palette = self.palette.try_clone()?;
        let loads = (0..self.carriers.len() as u32).map(|slot| {
            let carrier = self.carrier(slot);
            if !carrier.is_loaded() {
                return Ok(None);
            }
            let (mut stamp, mut parts) = (carrier.stamp().try_clone()?, Vec::new());
            stamp.spans.iter_mut().for_each(|span| *span = Span { soil: 0, blend: Blend::default(), ..*span });
            let lumps = (0..).zip(carrier.spans().map(|span| span.lump()));
            for (span, lump) in lumps.chain([(NONE, self.packed_load(slot).lump)]) {
                parts.try_reserve(2 * palette.mixtures.most_parts())?;
                match lump.blend.material() {
                    Err(id) if palette.bank_steps(lump) > 0 => {
                        parts.extend(palette.mixtures.parts(id).map(|(part, is_bank)| (span, part, is_bank)));
                    }
                    _ => palette.drain(lump, |part| parts.push((span, part, false))),
                }
            }
            Ok(Some(StartLoad {
                stamp,
                pose: pose(slot),
                anchor: carrier.anchor(),
                seat: carrier.seat(),
                scooped: carrier.scooped(),
                parts,
            }))
        });
        let loads = memory::try_collect(loads)?;
        self.mark_terrain().map(|()| self.start_loads = loads)
    }

    fn mark_terrain(&mut self) -> Result<()> {
        self.terrain.mark_start().map(|()| self.limits_at_start = self.limits_in_force())
    }

    /// The first material's limits, with none for a length of move that soil does not make.
    pub(super) fn limits_in_force(&self) -> [i32; 3] {
        let (limits, lengths) = (self.palette.get(0).limits, self.directions().len().ilog2() as usize - 1);
        [0, 1, 2].map(|length| if length < lengths { limits[length] } else { i32::MAX })
    }

    /// Has all ground that is not flat checked again, now and after each reset. It is for a start in other materials.
    pub fn recheck_start(&mut self) -> Result<()> {
        self.terrain.wake_edited();
        self.mark_terrain()
    }

    pub fn start_load(&self, slot: u32) -> Option<&StartLoad> {
        self.start_loads.get(slot as usize)?.as_ref()
    }

    pub fn forget_start_load(&mut self, slot: u32) {
        self.start_loads.get_mut(slot as usize).map(Option::take);
    }

    /// Returns to the start, with the materials of `options`, and forgets all other soil. `bodies` has, for each new slot,
    /// its old one and the stamp that it gets if it had no load at the start. A failure changes nothing.
    pub fn reset(&mut self, options: &Options, bodies: Vec<(u32, Stamp)>) -> Result<()> {
        let (mut palette, count) = (Palette::new(options)?, bodies.len());
        let (mut carriers, mut packed_loads) = (memory::with_capacity(count)?, memory::with_capacity(count)?);
        let old_slots = memory::collect(bodies.iter().map(|it| it.0))?;
        for (slot, (old, stamp)) in (0..).zip(bodies) {
            let (carrier, packed) = match self.start_load(old) {
                Some(load) => load.carrier(slot, &mut palette)?,
                None => (Carrier::new(stamp)?, PackedLoad::default()),
            };
            carriers.push(carrier);
            packed_loads.push(packed);
        }
        self.terrain.reset()?;
        (self.carriers, self.packed_loads, self.palette) = (carriers, packed_loads, palette);
        let mut slots = 0..;
        self.start_loads.retain(|_| slots.next().is_some_and(|slot| old_slots.binary_search(&slot).is_ok()));
        // Slopes that stood at the start may not stand in a gentler soil.
        if self.limits_in_force().into_iter().zip(self.limits_at_start).any(|(now, then)| now < then) {
            self.terrain.wake_edited();
        }
        self.falling.clear();
        self.flight = Flight::default();
        self.held.clear();
        self.window.clear();
        self.loan = Loan::NONE;
        self.exported.fill(0);
        (self.pour_credit, self.expected_mass, self.stranded) = (0.0, None, None);
        Ok(())
    }
}
