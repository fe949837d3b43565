//! The soil's answer to a move: springs that push, and sliders that rub.
//!
//! Each is very stiff until it yields, and each acts along the very direction in which its movement is measured. So none
//! can give back more work than it took, and together they have one solution for any body and time step.

use glam::{DVec3, Vec3Swizzles};

use super::{
    pad::PadLaw,
    spatial::{Spatial, Symmetric},
};
use crate::soil::base::{
    lanes::{Table, laned},
    simd::InstructionSet,
};

laned!(impl Spatial { linear: DVec3, angular: DVec3 });

laned! {
    /// Resists a move along one direction.
    pub struct Spring {
        /// Its product with a move is the advance.
        pub direction: Spatial,
        /// The force before the move. It is negative while there is a gap to close.
        pub held: f64,
        pub stiffness: f64,
        /// The forces at which it yields. With a `least` of 0 it lets go of a retreat.
        pub least: f64,
        pub most: f64,
    }
}

impl Spring {
    /// The force against `travel` if it could not yield.
    #[inline(always)]
    pub fn elastic(&self, travel: Spatial) -> f64 {
        self.held + self.stiffness * self.direction.dot(travel)
    }

    #[inline(always)]
    pub fn force(&self, travel: Spatial) -> f64 {
        self.elastic(travel).max(self.least).min(self.most)
    }

    #[inline(always)]
    pub fn wrench(&self, travel: Spatial) -> Spatial {
        self.direction * self.force(travel)
    }

    #[inline(always)]
    fn tangent(&self, travel: Spatial) -> Tangent {
        let (elastic, Spatial { linear, angular }) = (self.elastic(travel), self.direction);
        let slope = if (elastic >= self.least) & (elastic < self.most) { self.stiffness } else { 0.0 };
        let (linears, angulars) = (Moments::of(linear, slope), Moments::of(angular, slope));
        let cross = linear * slope;
        Tangent { linears, angulars, x: angular * cross.x, y: angular * cross.y, z: angular * cross.z }
    }
}

laned! {
    /// Resists a slide in a plane.
    pub struct Slider {
        /// The force before the move, with what a belt adds in the step.
        pub held: DVec3,
        /// It slips from this force on. It then keeps the share `hardening` of its stiffness, up to the `most` force.
        pub limit: f64,
        pub hardening: f64,
        pub most: f64,
    }
}

impl Slider {
    /// The force against a `slide`, and its share of what it would be if the slider stuck.
    #[inline(always)]
    pub fn respond(&self, slide: DVec3, stiffness: f64) -> (DVec3, f64) {
        let elastic = self.held + slide * stiffness;
        let length = elastic.length_squared().sqrt();
        let slipping = (self.limit + self.hardening * (length - self.limit)).min(self.most) / length;
        let share = if length <= self.limit { 1.0 } else { slipping };
        (elastic * share, share)
    }

    /// The derivative of its force by its point's move, with a `slope` along the `normal` of its plane.
    #[inline(always)]
    pub fn tangent(&self, slide: DVec3, stiffness: f64, (normal, slope): (DVec3, f64)) -> Moments {
        let (force, share) = self.respond(slide, stiffness);
        let (across, squared) = (if self.most > 0.0 { stiffness * share } else { 0.0 }, force.length_squared());
        let along = if squared < self.most * self.most * (1.0 - 1e-12) { stiffness * self.hardening } else { 0.0 };
        let change = if (share < 1.0) & (squared > 1e-200) { (along - across) / squared } else { 0.0 };
        // A force that is all rounding may point out of the plane, and must take no stiffness from the spring.
        let (by_normal, by_force) =
            (Moments::of(normal, slope - across), Moments::of(force.reject_from_normalized(normal), change));
        by_normal.plus(Moments { squares: by_force.squares + across, ..by_force })
    }
}

laned! {
    /// A slider on a side of the body. It holds nothing from step to step, and does not harden.
    pub struct Rub {
        pub arm: DVec3,
        pub normal: DVec3,
        pub stiffness: f64,
        pub limit: f64,
    }
}

impl Rub {
    #[inline(always)]
    fn slider(&self, travel: Spatial) -> (Slider, DVec3) {
        let slider = Slider { held: DVec3::ZERO, limit: self.limit, hardening: 0.0, most: self.limit };
        (slider, travel.at(self.arm).reject_from_normalized(self.normal))
    }

    #[inline(always)]
    pub fn wrench(&self, travel: Spatial) -> Spatial {
        let (slider, slide) = self.slider(travel);
        Spatial::of_force(slider.respond(slide, self.stiffness).0, self.arm)
    }

    #[inline(always)]
    fn tangent(&self, travel: Spatial) -> Tangent {
        let (slider, slide) = self.slider(travel);
        Tangent::at(self.arm, slider.tangent(slide, self.stiffness, (self.normal, 0.0)))
    }
}

laned! {
    /// A symmetric matrix of three rows: its diagonal, and its entries yz, zx and xy.
    pub struct Moments {
        squares: DVec3,
        products: DVec3,
    }
}

impl Moments {
    /// `weight` times the product of `vector` with itself.
    #[inline(always)]
    fn of(vector: DVec3, weight: f64) -> Self {
        let weighted = vector * weight;
        Self { squares: weighted * vector, products: weighted.yzx() * vector.zxy() }
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self { squares: self.squares + other.squares, products: self.products + other.products }
    }

    #[inline(always)]
    fn rows(self) -> [DVec3; 3] {
        let Self { squares: on, products: off } = self;
        [DVec3::new(on.x, off.z, off.y), DVec3::new(off.z, on.y, off.x), DVec3::new(off.y, off.x, on.z)]
    }
}

laned! {
    /// The derivative of a wrench by a move.
    pub struct Tangent {
        linears: Moments,
        angulars: Moments,
        /// The torque for a shift along each axis.
        x: DVec3,
        y: DVec3,
        z: DVec3,
    }
}

impl Tangent {
    /// Of a force at the end of `arm`, which has those derivatives by the move of that point.
    #[inline(always)]
    fn at(arm: DVec3, linears: Moments) -> Self {
        let [x, y, z] = linears.rows();
        let (x, y, z) = (arm.cross(x), arm.cross(y), arm.cross(z));
        let a = arm.cross(DVec3::new(x.x, y.x, z.x));
        let b = arm.cross(DVec3::new(x.y, y.y, z.y));
        let c = arm.cross(DVec3::new(x.z, y.z, z.z));
        let angulars = Moments { squares: DVec3::new(a.x, b.y, c.z), products: DVec3::new(b.z, a.z, a.y) };
        Self { linears, angulars, x, y, z }
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        let (linears, angulars) = (self.linears.plus(other.linears), self.angulars.plus(other.angulars));
        Self { linears, angulars, x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }

    fn matrix(self) -> Symmetric {
        let (linears, angulars, torques) = (self.linears.rows(), self.angulars.rows(), [self.x, self.y, self.z]);
        let shift = |axis: usize| Spatial { linear: linears[axis], angular: torques[axis] }.into();
        let turn = |axis: usize| {
            Spatial { linear: DVec3::new(self.x[axis], self.y[axis], self.z[axis]), angular: angulars[axis] }.into()
        };
        Symmetric([shift(0), shift(1), shift(2), turn(0), turn(1), turn(2)])
    }
}

/// The springs and sliders that act on a body.
#[derive(Clone, Copy)]
pub struct Law<'a> {
    pub pads: &'a Table<PadLaw>,
    pub rubs: &'a Table<Rub>,
    pub springs: &'a Table<Spring>,
    /// What the body pushes the soil with, whatever its move.
    pub thrust: Spatial,
    /// Whether the pads' pressure acts, and their shear.
    pub acts: [bool; 2],
    pub instructions: InstructionSet,
}

impl Law<'_> {
    /// Whether no move meets any force.
    pub fn is_empty(&self) -> bool {
        self.pads.len() + self.rubs.len() + self.springs.len() == 0 && self.thrust == Spatial::ZERO
    }

    /// The wrench with which the body pushes the soil as it makes `travel`.
    #[rustfmt::skip]
    pub fn resistance(&self, travel: Spatial) -> Spatial {
        let [presses, shears] = self.acts.map(f64::from);
        let pads = self.pads.sum(self.instructions, #[inline(always)] move |pad| {
            let answer = pad.respond(travel);
            Spatial::of_force(pad.normal * (answer.force * presses) + answer.shear * shears, pad.arm)
        });
        let springs = self.springs.sum(self.instructions, #[inline(always)] move |spring| spring.wrench(travel));
        self.thrust + pads + springs + self.rubbing(travel)
    }

    /// The part of that which is the sides'.
    #[rustfmt::skip]
    pub fn rubbing(&self, travel: Spatial) -> Spatial {
        self.rubs.sum(self.instructions, #[inline(always)] move |rub| rub.wrench(travel))
    }

    /// The derivative of the whole wrench by the move.
    #[rustfmt::skip]
    pub fn stiffness(&self, travel: Spatial) -> Symmetric {
        let [presses, shears] = self.acts.map(f64::from);
        let pads = self.pads.sum(self.instructions, #[inline(always)] move |pad| {
            let (answer, slider) = (pad.respond(travel), Slider { most: pad.slider.most * shears, ..pad.slider });
            Tangent::at(pad.arm, slider.tangent(answer.slide, pad.stiffness, (pad.normal, answer.slope * presses)))
        });
        let rubs = self.rubs.sum(self.instructions, #[inline(always)] move |rub| rub.tangent(travel));
        let springs = self.springs.sum(self.instructions, #[inline(always)] move |spring| spring.tangent(travel));
        pads.plus(rubs).plus(springs).matrix()
    }
}
