//! Moves docked bodies through the soil, a cell at a time.

use glam::{IVec2, IVec3};

use super::{
    Scratch, Site,
    displace::Search,
    dynamic::throw::throw_ahead,
    intrude::{Before, Fate, Intrusion, Move, Moves, make_way},
    motion::pivot,
    spread::{heading, shove},
};
use crate::{
    Result, memory,
    soil::{
        base::{
            NONE,
            area::Area,
            frame::{Frame, Rigid, nearest},
            sets,
        },
        bodies::Body,
        shape::{raster::whole_steps, stamp::Stamp},
        store::palette::Lump,
        terrain::{Place, Spot},
    },
};

/// A docked body on its way to a pose.
#[derive(Clone, Copy)]
struct Mover {
    slot: u32,
    pose: Rigid,
    heading: IVec2,
}

#[derive(Default)]
pub struct Pusher {
    /// The disjoint sets of slots that move at once, and each moving slot after the first of its set.
    sets: Vec<u32>,
    order: Vec<(u32, u32)>,
    movers: Vec<Mover>,
    moves: Moves,
    overfull: Vec<Spot>,
    intrusions: Vec<Intrusion>,
    search: Search,
}

impl Pusher {
    /// A stamp to draw into. There is one for each of the bodies that move at once.
    pub fn spare(&mut self, index: usize) -> Result<&mut Stamp> {
        if index == self.moves.spares.len() {
            memory::push(&mut self.moves.spares, Stamp::default())?;
        }
        Ok(&mut self.moves.spares[index])
    }
}

/// Where a stamp that has the body's rotation goes on the grid.
fn anchor_at(stamp: &Stamp, body: &Body, pose: Rigid, frame: &Frame) -> IVec3 {
    let corner = stamp.corner(pose, body.shape.centre(), frame);
    nearest(corner).extend(whole_steps(corner.z))
}

impl Site {
    /// Docks a body where it is, unless it is docked. `arrival` makes its move from its slot and anchor.
    pub(super) fn dock_in_place(&mut self, slot: u32, arrival: fn(u32, IVec3) -> Move) -> Result<()> {
        let (carrier, pose) = (self.store.carrier(slot), self.bodies[slot].pose);
        if carrier.is_docked() {
            return Ok(());
        } else if !carrier.is_loaded() || !self.is_drawn_at(slot, pose) {
            self.redraw_on_grid(slot, pose)?;
        }
        self.enter_one(arrival(
            slot,
            anchor_at(self.store.carrier(slot).stamp(), &self.bodies[slot], pose, &self.frame),
        ))
    }

    pub(super) fn enter_one(&mut self, only: Move) -> Result<()> {
        self.scratch.pusher.moves.start(&self.frame, 1)?;
        self.scratch.pusher.moves.list.push(only);
        self.enter()
    }

    /// Moves the docked bodies to their placements, which are at most a cell away.
    ///
    /// Neighbours move at once. One by one, each would push soil into the place that the next is about to take, and in a
    /// crowd each would search the whole of it for a way out.
    pub(super) fn push_docked(&mut self) -> Result<()> {
        let (contacts, Pusher { sets, order, .. }) = (&self.scratch.contacts, &mut self.scratch.pusher);
        let moves = |slot: u32| contacts.placements[slot as usize].is_some_and(|it| it.pose != self.bodies[slot].pose);
        sets.clear();
        order.clear();
        sets.try_reserve(self.bodies.slots() as usize)?;
        order.try_reserve(self.bodies.slots() as usize)?;
        sets.extend(0..self.bodies.slots());
        contacts
            .pairs
            .iter()
            .filter(|pair| moves(pair[0]) && moves(pair[1]))
            .for_each(|&[a, b]| sets::join(sets, a, b));
        order.extend((0..self.bodies.slots()).filter(|&slot| moves(slot)).map(|slot| (sets::root(sets, slot), slot)));
        order.sort_unstable_by(|a, b| b.cmp(a));
        while self.next_movers()? {
            self.turn_movers()?;
            while self.shift_movers()? {}
        }
        Ok(())
    }

    /// Makes the next set of neighbours the movers, and tells whether there was one.
    fn next_movers(&mut self) -> Result<bool> {
        let Pusher { order, movers, .. } = &mut self.scratch.pusher;
        let Some(&(first, _)) = order.last() else { return Ok(false) };
        movers.clear();
        while let Some((_, slot)) = order.pop_if(|&mut (set, _)| set == first) {
            let pose = self.scratch.contacts.placements[slot as usize].map_or(self.bodies[slot].pose, |it| it.pose);
            memory::push(movers, Mover { slot, pose, heading: IVec2::ZERO })?;
        }
        Ok(true)
    }

    /// Gives each mover its new rotation about its pivot, and its new pose.
    fn turn_movers(&mut self) -> Result<()> {
        let (frame, count) = (self.frame, self.scratch.pusher.movers.len());
        self.scratch.pusher.moves.start(&frame, count)?;
        for index in 0..count {
            let Mover { slot, pose, .. } = self.scratch.pusher.movers[index];
            let (carrier, from) = (self.store.carrier(slot), self.bodies[slot].pose);
            let (is_drawn, before) = (self.is_drawn_at(slot, pose), carrier.anchor().expect("movers are docked"));
            if is_drawn && anchor_at(carrier.stamp(), &self.bodies[slot], pose, &frame) == before {
                continue;
            }
            let pivot = pivot(carrier);
            let point = carrier.stamp().rotation.conjugate() * ((pivot - carrier.stamp().origin) * frame.unit);
            let heading =
                heading((pose.affine().transform_point3(point) - from.affine().transform_point3(point)).truncate());
            self.scratch.pusher.movers[index].heading = heading;
            if !is_drawn {
                let spare = self.scratch.pusher.moves.list.len();
                let (rotation, tilt_axis) = self.next_drawing(slot, pose.rotation);
                self.draw(slot, rotation, None, spare)?;
                let drawn = self.scratch.pusher.spare(spare)?;
                let turned = drawn.body_to_stamp(&frame).transform_point3(point);
                let anchor = nearest(pivot + before.as_dvec3() - turned)
                    .extend(anchor_at(drawn, &self.bodies[slot], pose, &frame).z);
                self.store.undock(slot);
                self.adopt(slot, spare)?;
                self.bodies[slot].tilt_axis = tilt_axis;
                let before = Some(Before { anchor: before, spare: Some(spare) });
                self.scratch.pusher.moves.list.push(Move { slot, anchor, before, heading });
            }
        }
        self.enter()?;
        self.scratch.pusher.movers.iter().for_each(|mover| self.bodies.move_to(mover.slot, mover.pose));
        Ok(())
    }

    /// Shifts each mover that is not yet at its pose by a cell, and tells whether there was any.
    fn shift_movers(&mut self) -> Result<bool> {
        let Pusher { movers, moves, .. } = &mut self.scratch.pusher;
        moves.start(&self.frame, movers.len())?;
        for &Mover { slot, pose, heading } in &*movers {
            let carrier = self.store.carrier(slot);
            let (from, end) = (
                carrier.anchor().expect("movers are docked"),
                anchor_at(carrier.stamp(), &self.bodies[slot], pose, &self.frame),
            );
            if from != end {
                let anchor = (from.truncate() + (end - from).truncate().signum()).extend(end.z);
                moves.list.push(Move { slot, anchor, before: Some(Before { anchor: from, spare: None }), heading });
                self.store.undock(slot);
            }
        }
        let is_any = !moves.list.is_empty();
        self.enter().map(|()| is_any)
    }

    /// Docks the bodies of the listed moves, and then finds room for all the soil that they have entered.
    #[inline]
    fn enter(&mut self) -> Result<()> {
        self.scratch.pusher.intrusions.clear();
        let docked = (0..self.scratch.pusher.moves.list.len()).try_for_each(|index| self.dock(index));
        let Pusher { moves, intrusions, search, .. } = &mut self.scratch.pusher;
        if self.store.is_airborne() {
            throw_ahead(&mut self.store, intrusions, moves, &self.sways, &self.frame, self.options.gravity);
        }
        for scooped in intrusions.iter().filter(|it| it.fate == Fate::Scooped) {
            shove(&mut self.store, scooped, &moves.list[scooped.cause as usize]);
        }
        if intrusions.iter().any(|it| it.lump.steps > 0) {
            search.displace(&mut self.store, intrusions, moves)?;
            self.lay_squeezed()?;
        }
        docked
    }

    /// Docks the body of one move, and cuts out the soil that no longer fits. A failure comes before any is cut.
    fn dock(&mut self, index: usize) -> Result<()> {
        self.scratch.pusher.moves.tread = self.tread(self.scratch.pusher.moves.list[index].slot)?;
        self.scratch.pusher.moves.buries = self.is_real();
        let (Pusher { moves, intrusions, overfull, .. }, store) = (&mut self.scratch.pusher, &mut self.store);
        let Move { slot, anchor, .. } = moves.list[index];
        store.prepare_dock(slot, anchor)?;
        // Each surface of each column that it enters can give two.
        let spans = store.carrier(slot).stamp().spans.len();
        let most_intrusions = 2 * (2 * spans + store.all_layers().len());
        intrusions.try_reserve(most_intrusions)?;
        store.reserve_held(intrusions.len() + most_intrusions)?;
        if store.is_airborne() {
            store.reserve_fliers(intrusions.len() + spans)?;
        }
        overfull.clear();
        overfull.try_reserve(spans)?;
        store.dock(slot, anchor, self.bodies[slot].may_carry(), |spot| overfull.push(spot));
        let cuts = overfull.iter().map(|&spot| make_way(store, spot, moves, index as u32, intrusions));
        let cut = cuts.fold(Area::EMPTY, Area::union);
        store.note_heights(cut);
        Ok(())
    }

    /// Puts soil on a place in an open tile, and what does not fit there in the nearest room. If there is none it is held,
    /// for which room has been reserved.
    pub(super) fn deposit(&mut self, place: Place, mut lump: Lump) -> Result<()> {
        self.store.put(place, &mut lump, i32::MAX);
        if lump.steps == 0 {
            return Ok(());
        }
        let (high, Pusher { moves, search, .. }) = (self.store.surface(place).top + 1, &mut self.scratch.pusher);
        let mut intrusion = [Intrusion { place, low: high - 2, high, lump, cause: NONE, fate: Fate::Pushed }];
        search.displace(&mut self.store, &mut intrusion, moves)
    }

    /// Lays what has been squeezed out against the grid's edge as a heap, which runs along that.
    fn lay_squeezed(&mut self) -> Result<()> {
        if self.scratch.pusher.search.squeezed.is_empty() {
            return Ok(());
        }
        let mut laid = self.list_riders(NONE);
        let (store, Scratch { pusher, surfaces, heaper, .. }) = (&mut self.store, &mut self.scratch);
        for mut clod in pusher.search.squeezed.drain(..) {
            laid = laid.and_then(|()| {
                let ground = surfaces.column(store, clod.cell.as_dvec2(), None)?[0];
                heaper.lay(store, surfaces, ground, clod.level, &mut clod.lump)
            });
            store.hold(clod);
        }
        laid.and_then(|()| self.launch_spills(true))
    }
}
