//! What the force model knows of one body between steps.

use glam::DMat3;

use super::{
    Contact, Dynamics, ForceOptions, Forces, Wrench,
    host::{inference::Expectation, soil_pose::SoilPose},
    law::{Law, Outcome, Parts},
    solver::{
        load::LoadMotion,
        scene::{BodyStep, Scene},
    },
    spatial::Spatial,
};
use crate::{
    Result,
    soil::{
        base::frame::{Frame, Rigid},
        bodies::Arrival,
    },
};

/// What the last step found, in the host's axes.
#[derive(Clone, Copy, Default)]
pub struct SoilWrenches {
    pub cutting: Wrench,
    pub bearing: Wrench,
    pub traction: Wrench,
    pub cutting_limit: Wrench,
    pub contact: Contact,
}

impl SoilWrenches {
    pub fn total(&self) -> Wrench {
        self.cutting + self.bearing + self.traction
    }
}

/// Where a body has come to rest. Its law is not set up again until it or the ground moves.
#[derive(Clone, Copy)]
pub struct Rest {
    pub pose: Rigid,
    /// The checksum of the heights round it, and of its load's weight.
    pub ground: u64,
    /// By how much the bearing wrench has changed since, in local axes.
    pub spring: Spatial,
}

pub struct ForceState {
    pub options: ForceOptions,
    pub dynamics: Option<Dynamics>,
    pub wrenches: SoilWrenches,
    pub parts: Parts,
    pub rest: Option<Rest>,
    /// While the host integrates it near the ground.
    pub soil_pose: Option<SoilPose>,
    /// While it is solved by itself, with the seconds of the step that this is for.
    pub expectation: Option<(Expectation<Spatial>, f64)>,
    /// While the host integrates it, and it feels its load.
    pub load: Option<LoadMotion>,
    /// What other bodies have put on its load in the last step, in local axes.
    pub borne: Spatial,
}

impl ForceState {
    pub(super) fn new(options: ForceOptions) -> Self {
        let (dynamics, wrenches, parts, rest, soil_pose, expectation, load, borne) = Default::default();
        Self { options, dynamics, wrenches, parts, rest, soil_pose, expectation, load, borne }
    }

    pub(super) fn try_clone(&self) -> Result<Self> {
        Ok(Self { parts: self.parts.try_clone()?, ..*self })
    }

    pub(super) fn configure(&mut self, options: ForceOptions) {
        if options.bears() != self.options.bears() {
            self.release();
        }
        self.rest = self.rest.filter(|_| options == self.options);
        self.load = self.load.filter(|_| options.load);
        self.borne = if options.load { self.borne } else { Spatial::ZERO };
        self.options = options;
    }

    pub fn set_dynamics(&mut self, dynamics: Option<Dynamics>) {
        self.rest = self.rest.filter(|_| dynamics == self.dynamics);
        self.dynamics = dynamics;
    }

    pub(super) fn law(&self, scene: &Scene) -> Law<'_> {
        self.parts.law(&self.options, scene.instructions)
    }

    /// Takes in how the body has come to the step.
    pub(super) fn begin(&mut self, step: &BodyStep, scene: &Scene) {
        if scene.bodies[step.slot].arrival != Arrival::Sweep {
            self.forget();
        }
        self.rest = None;
        if step.carried != Spatial::ZERO {
            self.parts.bearing.reference.ride(step.carried.linear, scene.frame);
        }
        if !self.parts.bearing.grips.is_empty()
            && let Ok(skin) = scene.bodies[step.slot].shape.skin()
        {
            let rotation = DMat3::from_quat(step.pose.rotation);
            self.parts.bearing.dig(skin, rotation, (step.over_ground(), step.belt), scene.frame);
        }
    }

    /// Forgets all contact, and how the body and its load have been moving.
    pub fn forget(&mut self) {
        self.release();
        (self.expectation, self.load) = (None, None);
    }

    pub(super) fn release(&mut self) {
        self.parts.clear();
        (self.wrenches, self.rest, self.soil_pose) = Default::default();
    }

    /// Whether the soil holds it in every direction, and passes that on to no other body.
    pub(super) fn is_held(&self) -> bool {
        let is_borne = self.wrenches.bearing != Wrench::default();
        is_borne && self.wrenches.contact.traction_limit > 0.0 && self.options.traction && self.parts.passed.is_empty()
    }

    pub(super) fn weigh_load(&mut self) {
        self.load.iter_mut().for_each(|load| load.wrench = None);
    }

    /// The whole of the soil's force. A load that has not been solved has the wrench that `weight` gives.
    pub fn forces(&self, weight: impl FnOnce() -> Spatial, frame: &Frame) -> Forces {
        let load = (self.load.and_then(|load| load.wrench).unwrap_or_else(weight) + self.borne).to_host(frame);
        let SoilWrenches { cutting, bearing, traction, cutting_limit, contact } = self.wrenches;
        Forces { total: load + cutting + bearing + traction, load, cutting, bearing, traction, cutting_limit, contact }
    }

    pub(super) fn publish(&mut self, Outcome { wrenches, cutting_limit, contact }: Outcome, frame: &Frame) {
        let [cutting, bearing, traction] = wrenches.map(|wrench| wrench.to_host(frame));
        self.wrenches =
            SoilWrenches { cutting, bearing, traction, cutting_limit: cutting_limit.to_host(frame), contact };
    }
}
