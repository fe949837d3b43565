//! A step. The field steps between MuJoCo's two halves, where the poses are up to date, so its answer comes with no delay.

use std::mem;

use glam::DVec3;

use super::{
    Adapter,
    contacts::{self, Point},
    machine::link,
    model::kind,
};
use crate::{
    Result,
    coupling::Prop,
    error::invalid,
    ffi::mujoco::{contacts::Contact, engine::Engine},
    soil::{Field, Spatial},
};

/// What the soil puts on the model, and memory to reuse.
#[derive(Default)]
pub struct Loading {
    contacts: Vec<Contact>,
    points: Vec<Point>,
    pub props: Vec<Prop>,
    /// The host's own applied forces, while ours are added to them.
    on_bodies: Vec<[f64; 6]>,
    on_freedoms: Vec<f64>,
    /// The joints' positions that the contacts were found at.
    positions: Vec<f64>,
}

fn keep<T: Copy>(kept: &mut Vec<T>, values: &[T]) -> Result<()> {
    kept.clear();
    kept.try_reserve(values.len())?;
    kept.extend_from_slice(values);
    Ok(())
}

/// Applies a wrench to the freedoms that move a body, as a contact does.
fn push_joints(engine: &mut Engine, body: usize, wrench: Spatial) {
    let Some(link) = link(engine, body) else { return };
    let (Spatial { linear, angular }, mut next) = (wrench.acting_at(link.offset.into()), link.freedom as i32);
    while let Ok(freedom) = usize::try_from(next) {
        engine.qfrc_applied_mut()[freedom] +=
            Spatial::from(engine.cdof()[freedom]).dot(Spatial { linear: angular, angular: linear });
        next = engine.dof_parentid()[freedom];
    }
}

/// Newer releases work out a contact sensor that reports no force in the first half of a step, before the soil has contacts.
fn sense_contacts_again(engine: &mut Engine) -> Result<()> {
    let (constants, sensors) = (engine.constants, engine.sensor_type().iter().zip(engine.sensor_needstage()));
    let stages = sensors.filter(|it| *it.0 == constants.contact_sensor).map(|it| *it.1);
    let [has_position, has_velocity] =
        [-1, 0].map(|it| stages.clone().any(|stage| stage == constants.velocity_stage + it));
    if has_position {
        engine.mj_sensorPos()?;
    }
    if has_velocity { engine.mj_sensorVel() } else { Ok(()) }
}

impl Adapter {
    /// Takes `count` steps. Only the last one's sensors can be read, so only those are put right.
    pub fn step(&mut self, field: &mut Field, count: u32) -> Result<()> {
        (1..=count).try_for_each(|step| self.begin(field).and_then(|()| self.finish(field, step == count)))
    }

    fn begin(&mut self, field: &mut Field) -> Result<()> {
        self.follow_clock(field)?;
        self.engine.mj_step1()?;
        // MuJoCo resets itself when it meets a bad number.
        self.follow_clock(field).map(|()| self.is_midway = true)
    }

    /// `mj_step1`, with sensors that read the soil's surface and its contacts of the last step.
    pub fn begin_and_sense(&mut self, field: &mut Field) -> Result<()> {
        self.begin(field)?;
        self.loaded(field, true, sense_contacts_again)?;
        self.sense_ranges(field)
    }

    /// The field's step, and `mj_step2`.
    pub fn finish(&mut self, field: &mut Field, is_read: bool) -> Result<()> {
        if !mem::take(&mut self.is_midway) {
            return Err(invalid("the second half of a step", "called alone", "follow the first"));
        }
        self.engine.check_options()?;
        let middle = self.engine.time() + self.engine.timestep() / 2.0;
        self.machine.step(&mut self.engine, &mut self.kept, field)?;
        self.kept.time = Some(middle);
        if is_read {
            let stages = [sense_contacts_again, Engine::mj_step2, Engine::mj_rnePostConstraint];
            self.loaded(field, true, |engine| stages.iter().try_for_each(|stage| stage(engine)))?;
            self.sense_ranges(field)?;
        } else {
            self.loaded(field, self.engine.nsensor() > 0, Engine::mj_step2)?;
        }
        self.machine.remember_damping(&self.engine, &mut self.kept.damping)?;
        if self.engine.time() < middle {
            // MuJoCo has reset itself, so the contacts are of a state that is gone.
            self.loading.contacts.clear();
        }
        self.update_footings(field)
    }

    /// `mj_forward`, with the wrenches of the last step.
    pub fn forward(&mut self, field: &mut Field) -> Result<()> {
        let was_midway = self.is_midway;
        self.begin_and_sense(field)?;
        self.is_midway = was_midway;
        self.loaded(field, true, |engine| {
            engine.forward_from_velocities(true).and_then(|()| engine.mj_rnePostConstraint())
        })?;
        if was_midway { Ok(()) } else { self.list_contacts() }
    }

    /// Runs some of MuJoCo's `stages` under the soil's wrenches. The ground's come as contacts, if it `is_sensed`.
    fn loaded(&mut self, field: &Field, is_sensed: bool, stages: impl FnOnce(&mut Engine) -> Result<()>) -> Result<()> {
        let Self { engine, loading, .. } = self;
        keep(&mut loading.on_bodies, engine.xfrc_applied())?;
        keep(&mut loading.on_freedoms, engine.qfrc_applied())?;
        keep(&mut loading.positions, engine.qpos())?;
        let result =
            self.load(field, is_sensed).and_then(|()| self.engine.with_contacts(&self.loading.contacts, stages));
        self.engine.xfrc_applied_mut().copy_from_slice(&self.loading.on_bodies);
        self.engine.qfrc_applied_mut().copy_from_slice(&self.loading.on_freedoms);
        result
    }

    fn load(&mut self, field: &Field, is_sensed: bool) -> Result<()> {
        let (Self { engine, loading, kept, .. }, cell) = (self, field.options().cell_size);
        let floor = kept.floors.first().map_or(-1, |&geom| geom as i32);
        loading.contacts.clear();
        for &(body, id) in &kept.bodies {
            let forces = field.forces(id)?;
            if forces.total == Default::default() {
                continue;
            }
            // One that the host has put elsewhere since the last step has left its contact behind.
            let stride = || engine.timestep() * engine.qvel().iter().fold(0.0, |most, it| it.abs().max(most));
            let strayed = DVec3::from(field.pose(id)?.position).distance(engine.xipos()[body].into());
            if strayed > cell && strayed > cell + stride() {
                continue;
            }
            let mut applied = Spatial { linear: forces.total.force.into(), angular: forces.total.torque.into() };
            let ground = contacts::of_ground(&forces);
            // A mocap body has no contact with a floor either, and some releases stop at one.
            let has_contacts = ground != Spatial::ZERO && engine.body_treeid()[body] >= 0;
            if has_contacts && is_sensed {
                contacts::share(engine, field, (body, &forces), floor, &mut loading.points, &mut loading.contacts)?;
            }
            // MuJoCo counts a contact among a body's external forces only if both sides are geoms.
            if has_contacts && floor >= 0 {
                push_joints(engine, body, ground);
                applied = applied - ground;
            }
            engine.xfrc_applied_mut()[body] = (Spatial::from(engine.xfrc_applied()[body]) + applied).into();
        }
        Ok(())
    }

    /// Leaves the last step's contacts with the soil in the data, for the host to read. It costs a part of a step.
    pub fn list_contacts(&mut self) -> Result<()> {
        let Self { engine, loading, kept, .. } = self;
        // The discrete integrator keeps more of its own with the rows, which cannot be made again alone.
        if loading.contacts.is_empty() || kept.floors.is_empty() || engine.integrator() == kind::DISCRETE {
            return Ok(());
        }
        engine.qpos_mut().swap_with_slice(&mut loading.positions);
        let result = engine.add_contacts(&loading.contacts);
        engine.qpos_mut().swap_with_slice(&mut loading.positions);
        loading.contacts.clear();
        result
    }
}
