//! Which bodies are in an assembly: several that move as one, and share the stamp of the first, their *leader*.

use super::{Bodies, Body};
use crate::soil::{
    base::frame::{Bounds, Rigid},
    shape::raster::Part,
};

/// The most bodies in an assembly. More than any vessel has parts, and few enough that a crowd of rocks is never one.
pub const MAX_MEMBERS: usize = 64;

#[derive(Clone)]
pub enum Role {
    /// It has a stamp, on which these others are drawn too. Each comes with its pose in this one's frame.
    Leader(Vec<(u32, Rigid)>),
    /// It is drawn on the stamp of the body in this slot.
    Follower(u32),
}

impl Role {
    pub const ALONE: Self = Self::Leader(Vec::new());
}

impl Body {
    /// In the order of their slots.
    #[inline]
    pub fn followers(&self) -> &[(u32, Rigid)] {
        match &self.role {
            Role::Leader(followers) => followers,
            Role::Follower(_) => &[],
        }
    }

    /// Whether soil may rest on any span of its stamp.
    pub fn may_carry(&self) -> bool {
        self.options.carries || !self.followers().is_empty()
    }

    /// The body alone, to draw it.
    pub fn part(&self, slot: u32) -> Part<'_> {
        Part { shape: &self.shape, slot, offset: None, has_room: true }
    }
}

impl Bodies {
    /// The bodies that have stamps, with their slots.
    #[inline]
    pub fn leaders(&self) -> impl Iterator<Item = (u32, &Body)> + Clone {
        self.iter().filter(|(_, body)| matches!(body.role, Role::Leader(_)))
    }

    /// The body in a slot, if it is one of those.
    #[inline]
    pub fn leading(&self, slot: u32) -> Option<&Body> {
        self.get(slot).filter(|body| matches!(body.role, Role::Leader(_)))
    }

    /// The slot whose stamp a body is drawn on.
    #[inline]
    pub fn leader(&self, slot: u32) -> u32 {
        match self[slot].role {
            Role::Leader(_) => slot,
            Role::Follower(leader) => leader,
        }
    }

    /// A leader and its followers.
    pub fn members(&self, leader: u32) -> impl Iterator<Item = u32> {
        [leader].into_iter().chain(self[leader].followers().iter().map(|&(slot, _)| slot))
    }

    /// What is drawn on the stamp of `leader` if it has `followers`.
    pub fn parts_with<'a>(
        &'a self,
        leader: u32,
        followers: &'a [(u32, Rigid)],
    ) -> impl Iterator<Item = Part<'a>> + Clone {
        let offsets = [(leader, None)].into_iter().chain(followers.iter().map(|&(slot, offset)| (slot, Some(offset))));
        offsets.map(move |(slot, offset)| Part {
            offset: offset.map(Rigid::affine),
            has_room: self[slot].options.carries || followers.is_empty(),
            ..self[slot].part(slot)
        })
    }

    /// The box round those parts, in the leader's frame.
    pub fn bounds_with(&self, leader: u32, followers: &[(u32, Rigid)]) -> Bounds {
        let boxes = followers.iter().map(|&(slot, offset)| self[slot].shape.bounds().transformed(&offset.affine()));
        Bounds::round(boxes.chain([self[leader].shape.bounds()]).flat_map(|bounds| [bounds.min, bounds.max]))
    }

    pub fn join(&mut self, leader: u32, followers: Vec<(u32, Rigid)>) {
        followers.iter().for_each(|&(slot, _)| self[slot].role = Role::Follower(leader));
        self[leader].role = Role::Leader(followers);
    }

    pub fn part(&mut self, leader: u32) {
        if let Role::Leader(followers) = std::mem::replace(&mut self[leader].role, Role::ALONE) {
            followers.into_iter().for_each(|(slot, _)| self[slot].role = Role::ALONE);
        }
    }

    /// Moves a leader, and its followers with it. They reach their own targets when it reaches its.
    #[inline]
    pub fn move_to(&mut self, leader: u32, pose: Rigid) {
        let has_arrived = pose == self[leader].target;
        self[leader].pose = pose;
        for index in 0..self[leader].followers().len() {
            let (slot, offset) = self[leader].followers()[index];
            self[slot].pose = if has_arrived { self[slot].target } else { pose.then(offset) };
        }
    }
}
