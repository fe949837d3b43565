//! A load has its own momentum. It is solved with its body, and with the parcels that have just hit that, as one
//! inelastic whole, so no energy can come of it. The body gets the force between them.

use glam::{DMat3, DVec3};

use crate::soil::forces::spatial::{Spatial, Symmetric};

/// Sums over some mass, about a body's origin.
#[derive(Clone, Copy)]
pub struct Mass {
    pub kilograms: f64,
    /// Of each part times its arm, and times its arm's outer product.
    first: DVec3,
    second: DMat3,
}

fn outer(vector: DVec3) -> DMat3 {
    DMat3::from_cols(vector * vector.x, vector * vector.y, vector * vector.z)
}

fn trace(matrix: DMat3) -> f64 {
    matrix.x_axis.x + matrix.y_axis.y + matrix.z_axis.z
}

impl Mass {
    pub const NONE: Self = Self { kilograms: 0.0, first: DVec3::ZERO, second: DMat3::ZERO };

    /// With its centre at the end of `arm`, and that covariance round there.
    pub fn new(kilograms: f64, arm: DVec3, covariance: DMat3) -> Self {
        Self { kilograms, first: arm * kilograms, second: (covariance + outer(arm)) * kilograms }
    }

    fn and(self, other: Self) -> Self {
        Self {
            kilograms: self.kilograms + other.kilograms,
            first: self.first + other.first,
            second: self.second + other.second,
        }
    }

    fn scaled(self, share: f64) -> Self {
        Self { kilograms: self.kilograms * share, first: self.first * share, second: self.second * share }
    }

    fn centre(&self) -> DVec3 {
        if self.kilograms > 0.0 { self.first / self.kilograms } else { DVec3::ZERO }
    }

    /// The sum of each part times its squared distance from the centre.
    fn spread(&self) -> f64 {
        (trace(self.second) - self.first.dot(self.centre())).max(0.0)
    }

    /// Its momentum at a velocity, or the wrench that an acceleration takes.
    pub fn times(&self, Spatial { linear, angular }: Spatial) -> Spatial {
        Spatial {
            linear: linear * self.kilograms + angular.cross(self.first),
            angular: self.first.cross(linear) + angular * trace(self.second) - self.second * angular,
        }
    }

    pub fn weight(&self, gravity: f64) -> Spatial {
        self.times(Spatial { linear: DVec3::Z * -gravity, angular: DVec3::ZERO })
    }
}

/// A parcel that has hit a body in this step. It was flown as if nothing could move the body.
#[derive(Clone, Copy)]
pub struct Blow {
    pub slot: u32,
    pub parcel: u64,
    pub has_landed: bool,
    pub kilograms: f64,
    pub arm: DVec3,
    /// The velocity that the body had there, and the momentum that the parcel has given up.
    pub surface_velocity: DVec3,
    pub impulse: DVec3,
}

/// A load as the last step solved it.
#[derive(Clone, Copy)]
pub struct LoadMotion {
    pub kilograms: f64,
    /// As in [`Mass::spread`].
    pub spread: f64,
    /// At the body's origin, and at the load's centre.
    pub velocity: Spatial,
    pub centre_velocity: DVec3,
    /// On the body. `None` once the load may have changed with no solve.
    pub wrench: Option<Spatial>,
}

/// What one step solves together with a body.
#[derive(Clone, Copy)]
pub struct Burden {
    /// What stays on the body, and that with the parcels that glance off.
    staying: Mass,
    whole: Mass,
    /// At the end of the step, if the body were not there.
    momentum: Spatial,
}

impl Burden {
    /// `load` includes what has just landed. With no `last` motion it has been going with the body's `velocity`.
    pub fn new(
        load: Mass,
        last: Option<&LoadMotion>,
        velocity: Spatial,
        blows: &[Blow],
        gravity: f64,
        dt: f64,
    ) -> Self {
        let landed: f64 = blows.iter().filter(|blow| blow.has_landed).map(|blow| blow.kilograms).sum();
        let rest = load.scaled(if landed < load.kilograms { 1.0 - landed / load.kilograms } else { 0.0 });
        // Soil that has left took its momentum along. Any other that has joined was at rest, and spreading slows a spin.
        let kept = |then: f64, now: f64| if now > then { then / now } else { 1.0 };
        let velocity = last.map_or(velocity, |last| {
            let angular = last.velocity.angular * kept(last.spread, rest.spread());
            let at_centre = last.centre_velocity * kept(last.kilograms, rest.kilograms);
            Spatial { linear: at_centre - angular.cross(rest.centre()), angular }
        });
        let mut burden = Self { staying: rest, whole: rest, momentum: rest.times(velocity) };
        for blow in blows {
            let mass = Mass::new(blow.kilograms, blow.arm, DMat3::ZERO);
            burden.whole = burden.whole.and(mass);
            burden.staying = if blow.has_landed { burden.staying.and(mass) } else { burden.staying };
            burden.momentum += Spatial::of_force(blow.surface_velocity * blow.kilograms + blow.impulse, blow.arm);
        }
        burden.momentum += burden.staying.weight(gravity) * dt;
        burden
    }

    pub fn is_empty(&self) -> bool {
        self.whole.kilograms == 0.0
    }

    /// Its mass over the square of the time step.
    pub fn inertia(&self, dt: f64) -> Symmetric {
        Symmetric::of(|travel| self.whole.times(travel)).scaled((dt * dt).recip())
    }

    /// On a body that ends the step at `velocity`.
    pub fn wrench(&self, velocity: Spatial, dt: f64) -> Spatial {
        (self.momentum - self.whole.times(velocity)) * dt.recip()
    }

    pub fn motion(&self, velocity: Spatial, dt: f64) -> LoadMotion {
        let (staying, wrench) = (&self.staying, Some(self.wrench(velocity, dt)));
        let centre_velocity = velocity.at(staying.centre());
        LoadMotion { kilograms: staying.kilograms, spread: staying.spread(), velocity, centre_velocity, wrench }
    }
}
