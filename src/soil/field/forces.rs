//! The forces on bodies.

use glam::DVec3;

use super::{Field, bodies_mut};
use crate::{
    Result,
    error::in_range,
    soil::{
        BodyId, ForceOptions, Forces, Velocity,
        force::{Effort, Feeler, Felt, Scene, Twist},
    },
};

/// In m/s or rad/s. A solver that gives more has blown up.
const FASTEST: f64 = 1e6;

impl Field {
    /// Which forces a body feels.
    pub fn force_options(&self, id: BodyId) -> Result<ForceOptions> {
        let mut options = self.body(id)?.feeler.as_ref().map_or(ForceOptions::NONE, |feeler| feeler.options);
        options.inertia = self.frame.swap(options.inertia).into();
        Ok(options)
    }

    /// Has each step work out the soil's force on a body. [`ForceOptions::NONE`] stops that.
    ///
    /// ```
    /// use talus::soil::{BodyOptions, Field, ForceOptions, Geometry, Options, Pose};
    ///
    /// let mut field = Field::new(&Options::new(41, 41, 0.05))?;
    /// let foot = Geometry::Box { half_extents: [0.15; 3] };
    /// let foot = field.add_body(&[foot.into()], Pose::at([1.0, 1.0, 0.15]), BodyOptions::default())?;
    /// field.set_force_options(foot, ForceOptions::default())?;
    /// for millimetres in 0..=20 {
    ///     field.set_pose(foot, Pose::at([1.0, 1.0, 0.15 - 0.001 * f64::from(millimetres)]))?;
    ///     field.step(0.01)?;
    /// }
    /// assert!((field.forces(foot)?.total.force[2] - 1865.0).abs() < 5.0);
    /// # Ok::<(), talus::Error>(())
    /// ```
    pub fn set_force_options(&mut self, id: BodyId, mut options: ForceOptions) -> Result<()> {
        options.validate()?;
        let frame = self.frame;
        options.inertia = frame.swap(options.inertia).into();
        Feeler::configure(self.body_mut(id)?, options, &frame)
    }

    /// Gives the velocity with which a body reaches its pose in the next step, and in that step only. Without it the
    /// step takes the change of pose over its time step. It affects nothing but the forces.
    pub fn set_velocity(&mut self, id: BodyId, velocity: Velocity) -> Result<()> {
        let Velocity { linear, angular, belt } = velocity;
        for (name, vector) in [("linear", linear), ("angular", angular), ("belt", belt)] {
            for value in vector {
                in_range(format_args!("velocity.{name}"), value, -FASTEST..=FASTEST)?;
            }
        }
        let frame = self.frame;
        if let Some(feeler) = &mut self.body_mut(id)?.feeler {
            let (linear, angular, belt) = (frame.swap(linear), frame.swap_axis(angular), frame.swap(belt));
            feeler.velocity = Some(Twist { linear, angular, belt });
        }
        Ok(())
    }

    /// The soil's force on a body, as of the last step, to apply until the next.
    pub fn forces(&self, id: BodyId) -> Result<Forces> {
        let (body, frame) = (self.body(id)?, &self.frame);
        let Some(feeler) = &body.feeler else { return Ok(Forces::default()) };
        let mut weight = Effort::default();
        if feeler.options.load && body.load.steps > 0 {
            let centre = body.patch_to_field(frame).transform_point3(body.load.center) * frame.unit;
            let newtons = body.load.mass as f64 * frame.step_volume() * self.options.gravity;
            weight.add(DVec3::new(0.0, 0.0, -newtons), centre - body.pose.position);
        }
        let (load, Felt { cutting, bearing, traction, cutting_limit, contact }) = (weight.to_host(frame), feeler.felt);
        Ok(Forces {
            total: load + cutting + bearing + traction,
            load,
            cutting,
            bearing,
            traction,
            cutting_limit,
            contact,
        })
    }

    /// Works out the forces of a step, before it moves anything.
    pub(super) fn feel(&mut self, dt: f64) -> Result<()> {
        let Self { ground, frame, slots, options, .. } = self;
        bodies_mut(slots).try_for_each(|(slot, body)| {
            Feeler::feel(body, dt, Scene { ground, frame, gravity: options.gravity, slot, highest: 0.0 })
        })
    }
}
