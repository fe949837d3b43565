//! All that a step solves for: freedoms with their inertia, the constraints on them, and the bodies that they move.
//!
//! The unknown of each freedom is how far it goes in the step beyond its *free move*, which is the one that it would make
//! with no soil, load or constraint. Inertia is a mass over the square of the time step, so it turns that into a force.

use std::ops::Range;

use glam::DVec3;

use super::scene::BodyStep;
use crate::{
    Result, memory,
    soil::base::frame::Rigid,
    soil::forces::{
        ForceState,
        host::{
            inertial::Inertial,
            inference::{Expectation, Inference},
            soil_pose,
        },
        spatial::{Spatial, Triangular},
    },
};

/// Each is a move beyond the free one.
#[derive(Clone, Copy, Default)]
pub struct Freedom {
    /// Standing still.
    pub still: f64,
    /// The host's last move, and the one that the last step solved for.
    pub made: f64,
    pub expected: f64,
    /// The part of the free move that is inferred, and once solved, the part of that which constraints have absorbed.
    pub inferred: f64,
    /// `None` if no body that feels the soil depends on it.
    pub solved: Option<f64>,
}

/// A force along one direction, in proportion to how far the move there falls short of `target`, and within bounds.
#[derive(Clone)]
pub struct Row {
    /// In the system's `terms`, which give the direction.
    pub terms: Range<usize>,
    pub target: f64,
    /// Infinite if it is rigid.
    pub stiffness: f64,
    pub least: f64,
    pub most: f64,
    pub force: f64,
}

/// A body that freedoms move. All is in local axes.
#[derive(Clone)]
pub struct Mount {
    pub slot: u32,
    /// In the system's `columns`.
    pub columns: Range<usize>,
    pub free: Spatial,
    /// The part of its free acceleration that is inferred.
    pub inferred: Spatial,
    /// The index of the mount whose load is its ground, and the arm from that one's origin to its own.
    pub ground: Option<(usize, DVec3)>,
}

impl Mount {
    /// Where its body's step starts from, and what that gains on the host in the step.
    pub fn start(&self, step: &BodyStep, state: &ForceState, gravity: f64) -> (Rigid, Spatial) {
        soil_pose::start(state.soil_pose.as_ref(), step.pose, step.radius, self.inferred.linear.length() / gravity)
    }
}

#[derive(Default)]
pub struct System {
    /// Whether it is a body that no coupling has. That rests only when it is frozen, with nothing solved.
    pub is_one_body: bool,
    pub freedoms: Vec<Freedom>,
    /// For each freedom, its row of `inertia` up to the diagonal, which comes last.
    pub(super) inertia_rows: Vec<Range<usize>>,
    pub(super) inertia: Vec<(u32, f64)>,
    pub rows: Vec<Row>,
    /// A freedom and its weight.
    pub terms: Vec<(u32, f64)>,
    pub mounts: Vec<Mount>,
    /// The slots of the bodies that freedoms move too, and that no soil can reach.
    pub aloof: Vec<u32>,
    /// A freedom, and the body's move for a unit of it.
    pub columns: Vec<(u32, Spatial)>,
}

/// A rigid body's freedoms. They are scaled and turned so that its inertia is 1, and a locked direction has none.
#[derive(Clone, Copy)]
pub struct RigidFreedoms {
    first: usize,
    /// Of its mobility times the square of the time step.
    factor: Triangular,
    pub free: Spatial,
    pub inference: Inference<Spatial>,
}

impl RigidFreedoms {
    pub fn columns(&self) -> impl Iterator<Item = (u32, Spatial)> {
        (self.first as u32..).zip(self.factor.columns().map(|(_, column)| column))
    }

    /// What a solved system expects of it after `dt` seconds.
    pub fn expectation(&self, system: &System, dt: f64) -> Option<Expectation<Spatial>> {
        let (mut travel, mut absorbed) = (self.free, Spatial::ZERO);
        for (index, column) in self.columns() {
            let freedom = &system.freedoms[index as usize];
            (travel, absorbed) = (travel + column * freedom.solved?, absorbed + column * freedom.inferred);
        }
        Some(self.inference.expect(travel * dt.recip(), absorbed * (dt * dt).recip()))
    }
}

impl System {
    pub fn clear(&mut self) {
        self.freedoms.clear();
        self.inertia_rows.clear();
        self.inertia.clear();
        self.rows.clear();
        self.terms.clear();
        self.mounts.clear();
        self.aloof.clear();
        self.columns.clear();
    }

    /// `inertia` has its entries against the earlier freedoms in their order, and then its own.
    pub fn add_freedom(&mut self, freedom: Freedom, inertia: impl IntoIterator<Item = (u32, f64)>) -> Result<()> {
        let start = self.inertia.len();
        inertia.into_iter().try_for_each(|entry| memory::push(&mut self.inertia, entry))?;
        memory::push(&mut self.inertia_rows, start..self.inertia.len())?;
        memory::push(&mut self.freedoms, freedom)
    }

    /// Adds a body that has reached `velocity` in the host's last step. `dts` are that step's seconds and the next one's.
    pub fn add_rigid(
        &mut self,
        inertial: &Inertial,
        velocity: Spatial,
        last: Option<&Expectation<Spatial>>,
        [last_dt, dt]: [f64; 2],
    ) -> Result<RigidFreedoms> {
        let (inference, factor) = (Inference::new(last, velocity, last_dt), inertial.mobility.scaled(dt * dt).factor());
        let free = (velocity + (inertial.acceleration + inference.acceleration) * dt) * dt;
        let expected = last.map_or(velocity, |last| last.velocity);
        let moves = [free * -1.0, velocity * dt - free, expected * dt - free, inference.acceleration * (dt * dt)];
        let (moves, first) = (moves.map(|it| <[f64; 6]>::from(factor.solve(it))), self.freedoms.len());
        for (index, (axis, _)) in (first as u32..).zip(factor.columns()) {
            let [still, made, expected, inferred] = moves.map(|it| it[axis]);
            self.add_freedom(Freedom { still, made, expected, inferred, solved: None }, [(index, 1.0)])?;
        }
        Ok(RigidFreedoms { first, factor, free, inference })
    }

    /// `columns` must name no freedom twice.
    pub fn add_mount(
        &mut self,
        slot: u32,
        [free, inferred]: [Spatial; 2],
        columns: impl IntoIterator<Item = (u32, Spatial)>,
    ) -> Result<()> {
        let start = self.columns.len();
        columns.into_iter().try_for_each(|column| memory::push(&mut self.columns, column))?;
        memory::push(&mut self.mounts, Mount { slot, columns: start..self.columns.len(), free, inferred, ground: None })
    }

    /// Has a body that works in the load of another be solved together with it, if both are mounted.
    pub fn join(&mut self, guest: u32, carrier: u32, arm: DVec3) {
        let [guest, carrier] = [guest, carrier].map(|slot| self.mounts.iter().position(|it| it.slot == slot));
        if let Some((guest, carrier)) = guest.zip(carrier) {
            self.mounts[guest].ground = Some((carrier, arm));
        }
    }

    /// The freedoms that move a mount's ground.
    pub fn ground_columns(&self, mount: &Mount) -> &[(u32, Spatial)] {
        mount.ground.map_or(&[], |(carrier, _)| &self.columns[self.mounts[carrier].columns.clone()])
    }
}
