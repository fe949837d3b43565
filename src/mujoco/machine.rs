//! Tells the coupling of the step that MuJoCo is about to take: the model is one mechanism, whose arrays are read in place.

use std::mem;

use glam::DVec3;

use super::{Kept, model::kind, recycled};
use crate::{
    Result,
    coupling::{Constraint, Coordinate, Machines, Mount, Mover},
    ffi::mujoco::engine::Engine,
    memory,
    soil::{Field, Link, Mechanism, Report},
};

/// Their places in an affine bias.
const STIFFNESS: usize = 1;
const DAMPING: usize = 2;

/// Memory to reuse, and the damping of the servos at each freedom in this step.
#[derive(Default)]
pub struct Machine {
    forces: Vec<f64>,
    damping: Vec<f64>,
    servos: Vec<f64>,
    terms: Vec<(Coordinate, f64)>,
    ends: Vec<usize>,
    constraints: Vec<Constraint<'static>>,
    mounts: Vec<Mount<'static>>,
}

impl Machine {
    /// It comes after `mj_step1`.
    pub fn step(&mut self, engine: &mut Engine, kept: &mut Kept, field: &mut Field) -> Result<Report> {
        let dt = engine.timestep();
        self.mounts.clear();
        self.mounts.try_reserve(kept.bodies.len())?;
        self.mounts.extend(kept.bodies.iter().map(|&(body, id)| Mount {
            body: id,
            pose: engine.pose_of(body),
            mover: mover(engine, body),
        }));
        if self.mounts.iter().all(|it| it.mover == Mover::Path) {
            return kept.coupling.step(field, &Machines { mounts: &self.mounts, ..Machines::default() }, dt);
        }
        self.read_forces(engine, &kept.damping)?;
        self.read_terms(engine)?;
        let mut constraints: Vec<Constraint> = recycled(mem::take(&mut self.constraints));
        constraints.try_reserve(self.ends.len())?;
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        constraints.extend(
            starts
                .zip(&self.ends)
                .enumerate()
                .map(|(row, (start, &end))| constraint(engine, row, &self.terms[start..end])),
        );
        let mechanism = Mechanism {
            parents: engine.dof_parentid(),
            row_lengths: engine.M_rownnz(),
            mass_matrix: engine.M(),
            damping: &self.damping,
            axes: engine.cdof(),
            speeds: engine.qvel(),
            forces: &self.forces,
        };
        let machines = Machines {
            mechanisms: &[mechanism],
            constraints: &constraints,
            mounts: &self.mounts,
            ..Machines::default()
        };
        let report = kept.coupling.step(field, &machines, dt);
        self.constraints = recycled(constraints);
        report
    }

    /// The forces, and the diagonal of the damping that the integrator adds to the mass matrix. The rest of that is inferred.
    fn read_forces(&mut self, engine: &mut Engine, last_damping: &[f64]) -> Result<()> {
        let (dt, integrator, constants) = (engine.timestep(), engine.integrator(), engine.constants);
        if integrator == kind::DISCRETE {
            // No single stage gives this integrator's constraints their softness.
            engine.forward_from_velocities(false)?;
        } else {
            engine.mj_fwdActuation()?;
            engine.mj_fwdAcceleration()?;
        }
        [&mut self.forces, &mut self.damping, &mut self.servos]
            .into_iter()
            .try_for_each(|it| memory::refill(it, 0.0, engine.nv()))?;
        if integrator != kind::EULER {
            self.sum_servos(engine, if integrator == kind::DISCRETE { dt } else { 0.0 });
        }
        let is_explicit = engine.disableflags() & (constants.no_damper | constants.no_euler_damping) != 0;
        let (smooth, joints) = (engine.qfrc_smooth(), engine.dof_damping());
        for freedom in 0..smooth.len() {
            let of = |array: &[f64]| array.get(freedom).copied().unwrap_or(0.0);
            (self.forces[freedom], self.damping[freedom]) = match integrator {
                kind::EULER => (of(smooth), if is_explicit { 0.0 } else { dt * of(joints) }),
                kind::DISCRETE => (
                    of(smooth) + of(engine.efm_c()) + of(engine.efm_ca()),
                    of(engine.efm_diag()) + dt * of(&self.servos),
                ),
                // MuJoCo works the derivatives out as it integrates. The last step's do, but for servos, which may saturate.
                _ => (of(smooth), dt * (of(last_damping).max(of(joints)) + of(&self.servos))),
            };
        }
        Ok(())
    }

    /// Their damping, and `seconds` times their stiffness, by the square of each moment arm. One at its limit has neither.
    fn sum_servos(&mut self, engine: &Engine, seconds: f64) {
        let actuators = engine
            .actuator_outnum()
            .iter()
            .enumerate()
            .flat_map(|(actuator, &outputs)| (0..outputs).map(move |_| actuator));
        for (output, actuator) in actuators.enumerate() {
            let ([least, most], force) = (engine.actuator_forcerange()[actuator], engine.actuator_force()[output]);
            let is_held = engine.actuator_forcelimited()[actuator] != 0 && (force <= least || force >= most);
            if engine.actuator_biastype()[actuator] == engine.constants.affine_bias && !is_held {
                let (bias, first) = (&engine.actuator_biasprm()[actuator], engine.moment_rowadr()[output] as usize);
                for entry in first..first + engine.moment_rownnz()[output] as usize {
                    let arm = engine.actuator_moment()[entry];
                    self.servos[engine.moment_colind()[entry] as usize] -=
                        (bias[DAMPING] + seconds * bias[STIFFNESS]) * arm * arm;
                }
            }
        }
    }

    /// The damping that the step just made has had, besides that of its servos.
    pub fn remember_damping(&self, engine: &Engine, damping: &mut Vec<f64>) -> Result<()> {
        damping.clear();
        if ![kind::EULER, kind::DISCRETE].contains(&engine.integrator()) {
            damping.try_reserve(self.servos.len())?;
            let diagonal =
                engine.D_rowadr().iter().zip(engine.D_diag()).map(|(row, at)| engine.qDeriv()[(row + at) as usize]);
            damping.extend(diagonal.zip(&self.servos).map(|(derivative, servos)| -derivative - servos));
        }
        Ok(())
    }

    /// Of the rows of MuJoCo's solver: its equalities, joint friction, limits and contacts.
    fn read_terms(&mut self, engine: &Engine) -> Result<()> {
        let (jacobian, count, is_sparse) = (engine.efc_J(), engine.nv(), engine.is_sparse());
        self.terms.clear();
        self.ends.clear();
        self.terms.try_reserve(jacobian.len())?;
        self.ends.try_reserve(engine.nefc())?;
        let term = |freedom: usize, &weight: &f64| {
            (weight != 0.0).then_some((Coordinate::Freedom { mechanism: 0, freedom: freedom as u32 }, weight))
        };
        for row in 0..engine.nefc() {
            if is_sparse {
                let first = engine.efc_J_rowadr()[row] as usize;
                let entries = first..first + engine.efc_J_rownnz()[row] as usize;
                self.terms.extend(entries.filter_map(|at| term(engine.efc_J_colind()[at] as usize, &jacobian[at])));
            } else {
                self.terms
                    .extend(jacobian[row * count..][..count].iter().enumerate().filter_map(|(at, it)| term(at, it)));
            }
            self.ends.push(self.terms.len());
        }
        Ok(())
    }
}

/// The last freedom that moves a body, and where the body is in its tree.
pub fn link(engine: &Engine, body: usize) -> Option<Link> {
    let (weld, root) = (engine.body_weldid()[body] as usize, engine.body_rootid()[body] as usize);
    (engine.body_treeid()[body] >= 0).then(|| Link {
        offset: (DVec3::from(engine.xipos()[body]) - DVec3::from(engine.subtree_com()[root])).into(),
        freedom: (engine.body_dofadr()[weld] + engine.body_dofnum()[weld] - 1) as u32,
    })
}

fn mover(engine: &Engine, body: usize) -> Mover<'static> {
    link(engine, body).map_or(Mover::Path, |link| Mover::Axes { mechanism: 0, link })
}

/// Each row is a damper with bounds, which pulls towards the speed that its reference gives.
fn constraint<'a>(engine: &Engine, row: usize, terms: &'a [(Coordinate, f64)]) -> Constraint<'a> {
    let (dt, contact) = (engine.timestep(), |row: usize| (engine.efc_type()[row], engine.efc_id()[row]));
    let (least, most) = if row < engine.ne() {
        (f64::NEG_INFINITY, f64::INFINITY)
    } else if row < engine.ne() + engine.nf() {
        (-engine.efc_frictionloss()[row], engine.efc_frictionloss()[row])
    } else if row > 0 && contact(row).0 == engine.constants.elliptic_contact && contact(row - 1) == contact(row) {
        // No bounds on its rows make an elliptic cone, so its friction is left to be inferred.
        (0.0, 0.0)
    } else {
        (0.0, f64::INFINITY)
    };
    let (speed, damping) = (engine.efc_vel()[row] + dt * engine.efc_aref()[row], engine.efc_D()[row] / dt);
    Constraint { terms, speed, damping, position: 0.0, stiffness: 0.0, least, most }
}
