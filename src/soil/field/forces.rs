//! The forces on bodies.

use super::Field;
use crate::{
    Result,
    error::invalid,
    soil::{
        bodies::BodyId,
        forces::{Dynamics, ForceOptions, Forces, Velocity},
    },
};

impl Field {
    /// Which forces a body feels.
    pub fn force_options(&self, id: BodyId) -> Result<ForceOptions> {
        let mut options = self.site.forces().get(self.slot(id)?).map_or(ForceOptions::NONE, |state| state.options);
        options.inertia = self.site.frame().swap(options.inertia).into();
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
        if options.mass == 0.0 && options.inertia != [0.0; 3] {
            return Err(invalid("inertia", "given with a mass of 0", "come with the mass, or be 0 for a set path"));
        }
        options.inertia = self.site.frame().swap(options.inertia).into();
        let slot = self.slot(id)?;
        self.site.set_force_options(slot, options)
    }

    /// Gives the velocity with which a body reaches its pose in the next step, and in that step only. Without it the
    /// step takes the change of pose over its time step. A rim or a belt that slips digs, and a belt conveys. In the
    /// dynamic model the velocity also sways the load and throws what spills.
    pub fn set_velocity(&mut self, id: BodyId, velocity: Velocity) -> Result<()> {
        velocity.validate()?;
        let slot = self.slot(id)?;
        self.site.set_velocity(slot, [velocity.linear, velocity.angular, velocity.belt]);
        Ok(())
    }

    /// Tells how a body with forces responds, in place of its options' `mass` and `inertia`. It holds until the next
    /// call or a reset, and `None` goes back to the options.
    pub fn set_dynamics(&mut self, id: BodyId, dynamics: Option<Dynamics>) -> Result<()> {
        dynamics.as_ref().map_or(Ok(()), |dynamics| self.check_dynamics(id, dynamics))?;
        let slot = self.slot(id)?;
        self.site.set_dynamics(slot, dynamics);
        Ok(())
    }

    pub(super) fn check_dynamics(&self, id: BodyId, dynamics: &Dynamics) -> Result<()> {
        dynamics.validate()?;
        let refusal = || invalid("body", "one with no forces", "have its forces enabled before it is given dynamics");
        self.site.forces().get(self.slot(id)?).map(drop).ok_or_else(refusal)
    }

    /// The soil's force on a body, as of the last step, to apply until the next.
    pub fn forces(&self, id: BodyId) -> Result<Forces> {
        Ok(self.site.forces_on(self.slot(id)?))
    }
}
