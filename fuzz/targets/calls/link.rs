//! A body's dynamics, made so that most get past their checks.

use arbitrary::Arbitrary;
use talus::ffi::field::forces::{talus_dynamics, talus_wrench};
use talus_fuzz::{Number, Vector, plain};

use crate::sized;

/// A link of a mechanism.
#[derive(Arbitrary, Debug)]
pub struct Link {
    /// How each joint moves it. Their outer products sum to a matrix that is symmetric and positive semi-definite.
    joints: [Option<[Number; 6]>; 6],
    /// An entry of the mobility, and what to add to it.
    flaw: Option<(u8, Number)>,
    other_forces: [Vector; 2],
    free_acceleration: [Number; 6],
}

impl Link {
    pub fn dynamics(&self) -> talus_dynamics {
        let joints = || self.joints.iter().flatten();
        let mut mobility: [f64; 36] =
            std::array::from_fn(|at| joints().map(|joint| joint[at / 6].0 * joint[at % 6].0 / 100.0).sum());
        if let Some((at, error)) = self.flaw {
            mobility[usize::from(at) % 36] += error.0;
        }
        let [force, torque] = self.other_forces.map(|vector| plain(vector).map(|part| 5000.0 * part));
        talus_dynamics {
            mobility,
            other_forces: talus_wrench { force, torque },
            free_acceleration: plain(self.free_acceleration).map(|part| 10.0 * part),
            ..sized!(talus_dynamics)
        }
    }
}
