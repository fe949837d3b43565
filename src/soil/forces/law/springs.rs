//! The soil's answer to a move: springs that push, and sliders that rub.
//!
//! Each is very stiff until it yields, and each acts along the very direction in which its movement is measured. So none
//! can give back more work than it took, and together they have one solution for any body and time step.

use glam::DVec2;

use super::{
    spatial::{Spatial, Symmetric},
    tolerances::NEARBY,
};

/// A positive number to a power, in under half the time of `pow`, which takes care over its last bit.
#[inline]
pub fn raised(base: f64, exponent: f64) -> f64 {
    libm::exp(exponent * libm::log(base))
}

/// Bekker's force on a pad, as the pad goes deeper.
#[derive(Clone, Copy)]
pub struct Sinkage {
    /// How deep the pad's lowest edge is at no advance, and how much deeper for each metre of advance.
    pub depth: f64,
    pub rate: f64,
    /// From the pad's lowest edge to its highest.
    pub height: f64,
    /// How far the soil had been pressed before.
    pub firmness: f64,
    /// Bekker's modulus times the pad's area, and his exponent.
    pub modulus: f64,
    pub exponent: f64,
    /// The force that the soil's hardness and its inertia add once all of the pad is in it.
    pub added: f64,
    /// A sinkage, and its power.
    pub known: (f64, f64),
}

impl Sinkage {
    /// The share of a pad that is in the soil when its lowest edge is at `depth`, and the sinkage of that share.
    #[inline]
    pub fn immersion(&self, depth: f64) -> (f64, f64) {
        let share = if depth >= self.height { 1.0 } else { depth / self.height };
        (share, depth - share * self.height / 2.0 + self.firmness)
    }

    /// Works out the power at `advance`, near which it is then cheap.
    #[inline]
    pub fn expect(&mut self, advance: f64) {
        let depth = self.depth + self.rate * advance;
        if depth > 0.0 {
            let sinkage = self.immersion(depth).1;
            self.known = (sinkage, raised(sinkage, self.exponent));
        }
    }

    /// Takes the force at the expected sinkage a `share` of the way down to `force`, if it is higher.
    #[inline]
    pub fn weaken(&mut self, share: f64, force: f64) {
        if self.modulus * self.known.1 > force {
            self.modulus += share * (force / self.known.1 - self.modulus);
        }
    }

    /// The force and its derivative, for a spring of that stiffness.
    #[inline]
    fn limit(&self, advance: f64, stiffness: f64) -> (f64, f64) {
        let depth = self.depth + self.rate * advance;
        if depth <= 0.0 {
            return (0.0, 0.0);
        }
        let ((share, sinkage), (known, power), n) = (self.immersion(depth), self.known, self.exponent);
        let power = if (sinkage - known).abs() < NEARBY * known {
            power * ((1.0 - n) * known + (1.0 + n) * sinkage) / ((1.0 + n) * known + (1.0 - n) * sinkage)
        } else {
            raised(sinkage, n)
        };
        let force = self.modulus * share * power + self.added * share;
        if force > stiffness * depth {
            return (stiffness * depth, stiffness * self.rate);
        }
        (force, force * self.rate * if share < 1.0 { 1.0 / depth + n / 2.0 / sinkage } else { n / sinkage })
    }
}

/// The force at which a spring yields.
#[derive(Clone, Copy)]
pub enum Strength {
    Fixed(f64),
    Sinking(Sinkage),
}

/// Resists an advance, and lets go of a retreat.
#[derive(Clone, Copy)]
pub struct Spring {
    /// Its product with a move is the advance.
    pub direction: Spatial,
    /// The force before the move. It is negative while there is a gap to close.
    pub held: f64,
    pub stiffness: f64,
    pub strength: Strength,
}

impl Spring {
    /// The force at which it yields after `advance`, and the derivative of that.
    #[inline]
    pub fn limit(&self, advance: f64) -> (f64, f64) {
        match &self.strength {
            Strength::Fixed(limit) => (*limit, 0.0),
            Strength::Sinking(sinkage) => sinkage.limit(advance, self.stiffness),
        }
    }

    /// The force after `advance` if it could neither yield nor let go.
    #[inline]
    pub fn elastic(&self, advance: f64) -> f64 {
        self.held + self.stiffness * advance
    }

    /// The force against `travel`, and its derivative by the advance.
    #[inline]
    pub fn respond(&self, travel: Spatial) -> (f64, f64) {
        let advance = self.direction.dot(travel);
        let elastic = self.elastic(advance);
        if elastic < 0.0 {
            return (0.0, 0.0);
        }
        let limit = self.limit(advance);
        if elastic < limit.0 { (elastic, self.stiffness) } else { limit }
    }
}

/// Resists a slide in a plane.
#[derive(Clone, Copy)]
pub struct Slider {
    /// Their products with a move are the slide.
    pub directions: [Spatial; 2],
    /// The force before the move, with what a belt adds in the step.
    pub held: DVec2,
    pub stiffness: f64,
    /// It slips from this force on. It then keeps the share `hardening` of its stiffness, up to the `most` force.
    pub limit: f64,
    pub hardening: f64,
    pub most: f64,
}

impl Slider {
    /// One that does not harden.
    #[inline]
    pub fn new(directions: [Spatial; 2], held: DVec2, stiffness: f64, limit: f64) -> Self {
        Self { directions, held, stiffness, limit, hardening: 0.0, most: limit }
    }

    #[inline]
    pub fn slide(&self, travel: Spatial) -> DVec2 {
        DVec2::new(self.directions[0].dot(travel), self.directions[1].dot(travel))
    }

    /// The force against `travel`, and its share of what it would be if the slider stuck.
    #[inline]
    pub fn respond(&self, travel: Spatial) -> (DVec2, f64) {
        let elastic = self.held + self.slide(travel) * self.stiffness;
        let squared = elastic.length_squared();
        if squared <= self.limit * self.limit {
            return (elastic, 1.0);
        }
        let length = squared.sqrt();
        let share = (self.limit + self.hardening * (length - self.limit)).min(self.most) / length;
        (elastic * share, share)
    }

    #[inline]
    pub fn wrench(&self, force: DVec2) -> Spatial {
        self.directions[0] * force.x + self.directions[1] * force.y
    }
}

/// The springs and sliders that act on a body.
#[derive(Clone, Copy, Default)]
pub struct Law<'a> {
    pub springs: [&'a [Spring]; 3],
    pub sliders: [&'a [Slider]; 3],
    /// What the body pushes the soil with, whatever its move.
    pub thrust: Spatial,
}

impl Law<'_> {
    fn springs(&self) -> impl Iterator<Item = &Spring> {
        self.springs.into_iter().flatten()
    }

    fn sliders(&self) -> impl Iterator<Item = &Slider> {
        self.sliders.into_iter().flatten().filter(|slider| slider.most > 0.0)
    }

    /// Whether no move meets any force.
    pub fn is_empty(&self) -> bool {
        self.springs().next().is_none() && self.sliders().next().is_none() && self.thrust == Spatial::ZERO
    }

    /// The wrench with which the body pushes the soil as it makes `travel`.
    pub fn resistance(&self, travel: Spatial) -> Spatial {
        let pushed = self.springs().fold(self.thrust, |sum, it| sum + it.direction * it.respond(travel).0);
        self.sliders().fold(pushed, |sum, slider| sum + slider.wrench(slider.respond(travel).0))
    }

    /// The derivative of that by the move.
    pub fn stiffness(&self, travel: Spatial) -> Symmetric {
        let mut sum = Symmetric::default();
        self.springs().for_each(|spring| {
            let slope = spring.respond(travel).1;
            if slope > 0.0 {
                sum.add_outer(spring.direction, slope);
            }
        });
        self.sliders().for_each(|slider| match slider.respond(travel) {
            (_, 1.0) => slider.directions.into_iter().for_each(|it| sum.add_outer(it, slider.stiffness)),
            (force, share) => {
                let (way, length) = force.normalize_and_length();
                sum.add_outer(slider.wrench(way.perp()), slider.stiffness * share);
                if slider.hardening > 0.0 && length < slider.most * (1.0 - 1e-12) {
                    sum.add_outer(slider.wrench(way), slider.stiffness * slider.hardening);
                }
            }
        });
        sum
    }
}
