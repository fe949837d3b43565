//! The bodies of a field: where they are, how they move, and which are near each other.
//!
//! A body's *slot* is its index in this tier's list and in those of the tiers above, and the order in which a step takes
//! it. Its id is the host's name for it. The two are kept apart so that a reset can close the gaps between slots.

mod assembly;
pub mod broad_phase;

pub use assembly::{MAX_MEMBERS, Role};
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{
    base::{NONE, frame::Rigid},
    shape::PreparedShape,
};
use crate::{Error, Result, error::invalid, memory};

/// The most bodies in one field.
pub const MAX_BODIES: usize = 4096;

/// Names a body in one field. An id is never used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BodyId(pub u64);

impl BodyId {
    pub(crate) fn new(index: usize, generation: u32) -> Self {
        Self(u64::from(generation) << 32 | index as u64)
    }

    pub(crate) fn index(self) -> usize {
        self.0 as u32 as usize
    }
}

/// What a body does to soil.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BodyOptions {
    /// Whether it pushes soil aside. One that does not passes through the terrain, but still catches falling soil.
    pub displaces: bool,
    /// Whether soil can rest on it.
    pub carries: bool,
}

impl Default for BodyOptions {
    fn default() -> Self {
        Self { displaces: true, carries: true }
    }
}

/// How the next step takes a body to its target.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arrival {
    /// Through everything on the way.
    Sweep,
    /// At once.
    Teleport,
    /// It is new, or the field has been reset, so it has no past: it is always at its target already.
    Appear,
}

/// A body's velocity in local axes, or the move that it makes in a step.
#[derive(Clone, Copy, Default)]
pub struct Twist {
    pub linear: DVec3,
    pub angular: DVec3,
    pub belt: DVec3,
}

#[derive(Clone)]
pub struct Body {
    pub id: BodyId,
    pub options: BodyOptions,
    pub shape: PreparedShape,
    /// Where it is, and where the next step takes it.
    pub pose: Rigid,
    pub target: Rigid,
    pub arrival: Arrival,
    /// For the next step, if the host has given it.
    pub velocity: Option<Twist>,
    /// Of the turn that it was last drawn for, in its own frame, if it is docked or has a load.
    pub tilt_axis: Option<DVec3>,
    pub role: Role,
}

/// What the low half of an id stands for.
#[derive(Clone, Copy)]
struct Name {
    generation: u32,
    /// `NONE` once the body has been removed.
    slot: u32,
}

#[derive(Default)]
pub struct Bodies {
    slots: Vec<Option<Body>>,
    names: Vec<Name>,
}

impl Bodies {
    /// Bodies whose ids all differ, and agree with the last generation that was given out for each index.
    pub fn restore(slots: Vec<Option<Body>>, generations: &[u32]) -> Result<Self> {
        let names = memory::collect(generations.iter().map(|&generation| Name { generation, slot: NONE }))?;
        let mut bodies = Self { slots, names };
        bodies.link_names();
        Ok(bodies)
    }

    pub fn try_clone(&self) -> Result<Self> {
        Ok(Self { slots: memory::collect(self.slots.iter().cloned())?, names: memory::copy(&self.names)? })
    }

    pub fn generations(&self) -> impl Iterator<Item = u32> {
        self.names.iter().map(|name| name.generation)
    }

    /// The number of slots, empty or not.
    pub fn slots(&self) -> u32 {
        self.slots.len() as u32
    }

    #[inline]
    pub fn get(&self, slot: u32) -> Option<&Body> {
        self.slots.get(slot as usize)?.as_ref()
    }

    /// The bodies, with their slots.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (u32, &Body)> + Clone {
        (0..).zip(&self.slots).filter_map(|(slot, body)| Some((slot, body.as_ref()?)))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (u32, &mut Body)> {
        (0..).zip(&mut self.slots).filter_map(|(slot, body)| Some((slot, body.as_mut()?)))
    }

    pub fn slot(&self, id: BodyId) -> Result<u32> {
        let slot = self.names.get(id.index()).map_or(NONE, |name| name.slot);
        if self.get(slot).is_some_and(|body| body.id == id) { Ok(slot) } else { Err(Error::StaleBody(id.0)) }
    }

    /// The slot and the id that the next body gets. After this, adding it cannot fail.
    pub fn vacancy(&mut self) -> Result<(u32, BodyId)> {
        let is_free = |name: &Name| name.slot == NONE && name.generation < u32::MAX;
        let index = self.names.iter().position(is_free).unwrap_or(self.names.len());
        if index == MAX_BODIES {
            return Err(invalid("the number of bodies", index, "be lower to add one: remove another first"));
        }
        self.slots.try_reserve(1)?;
        self.names.try_reserve(1)?;
        let slot = self.slots.iter().position(Option::is_none).unwrap_or(self.slots.len());
        Ok((slot as u32, BodyId::new(index, self.names.get(index).map_or(1, |name| name.generation + 1))))
    }

    /// Fills the [`vacancy`](Self::vacancy). The body shares its shape with any other that has the same one.
    pub fn add(&mut self, slot: u32, mut body: Body) {
        if let Some((_, twin)) = self.iter().find(|(_, other)| other.shape.is_same(&body.shape)) {
            body.shape = twin.shape.clone();
        }
        let (name, index) = (Name { generation: (body.id.0 >> 32) as u32, slot }, body.id.index());
        self.names.resize(self.names.len().max(index + 1), name);
        self.slots.resize(self.slots.len().max(slot as usize + 1), None);
        (self.names[index], self.slots[slot as usize]) = (name, Some(body));
    }

    pub fn remove(&mut self, slot: u32) {
        if let Some(body) = self.slots[slot as usize].take() {
            self.names[body.id.index()].slot = NONE;
        }
    }

    /// Leaves the bodies as if each had just been added at its target, in the order of their slots.
    pub fn reset(&mut self) {
        self.slots.retain(Option::is_some);
        self.link_names();
        for (_, body) in self.iter_mut() {
            (body.pose, body.arrival, body.velocity, body.role) = (body.target, Arrival::Appear, None, Role::ALONE);
            body.tilt_axis = None;
        }
    }

    fn link_names(&mut self) {
        for (slot, body) in (0..).zip(&self.slots) {
            body.iter().for_each(|body| self.names[body.id.index()].slot = slot);
        }
    }
}

impl std::ops::Index<u32> for Bodies {
    type Output = Body;

    #[inline]
    fn index(&self, slot: u32) -> &Body {
        self.get(slot).expect("the slot holds a body")
    }
}

impl std::ops::IndexMut<u32> for Bodies {
    #[inline]
    fn index_mut(&mut self, slot: u32) -> &mut Body {
        self.slots[slot as usize].as_mut().expect("the slot holds a body")
    }
}
