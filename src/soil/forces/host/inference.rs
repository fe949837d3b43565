//! Infers the acceleration that a host has not told of, from how its last two steps differed from what was solved.
//!
//! Their mean is blind to a force that reverses in each step, as that of a stiff leg or of a mass given too high does.
//! Following such a force a step late would feed it.

use std::ops::{Add, Mul, Sub};

/// What a step expects of a velocity, which is one speed or a body's six.
#[derive(Clone, Copy)]
pub struct Expectation<T> {
    pub velocity: T,
    /// The inferred acceleration that is in it.
    pub assumed: T,
    /// What the step before was found to lack.
    pub measured: Option<T>,
}

/// What is taken to be missing from the step that the host is about to take.
#[derive(Clone, Copy, Default)]
pub struct Inference<T> {
    pub acceleration: T,
    measured: Option<T>,
}

impl<T: Copy + Default + Add<Output = T> + Sub<Output = T> + Mul<f64, Output = T>> Inference<T> {
    /// From the `velocity` that the host has reached in a step of `last_dt` seconds.
    pub fn new(last: Option<&Expectation<T>>, velocity: T, last_dt: f64) -> Self {
        last.map_or_else(Self::default, |last| {
            let measured = last.assumed + (velocity - last.velocity) * last_dt.recip();
            Self { acceleration: (measured + last.measured.unwrap_or(measured)) * 0.5, measured: Some(measured) }
        })
    }

    /// The part of the acceleration that constraints have `absorbed` is dropped. No step would ever correct it.
    pub fn expect(&self, velocity: T, absorbed: T) -> Expectation<T> {
        Expectation { velocity, assumed: self.acceleration - absorbed, measured: self.measured }
    }
}
