//! Steady motion, which single poses seldom make, and what holds of the soil that it throws.

use std::ptr::null_mut;

use arbitrary::Arbitrary;
use talus::ffi::{
    field::{bodies::*, forces::*, handle::talus_field, options::*, parcels::*, shapes::*, step::*, terrain::*},
    status::*,
};
use talus_fuzz::{Number, Vector, plain};

use crate::{sized, succeeds};

/// Some steps in which bodies go on as they began.
#[derive(Arbitrary, Debug)]
pub struct Drive {
    steps: u8,
    dt: Number,
    travel: Vector,
    /// The angular velocity and the belt's, if the host gives those.
    given: Option<[Vector; 2]>,
}

impl Drive {
    /// A refusal may come after earlier steps have changed the field, so it is not passed on.
    pub unsafe fn make(&self, field: *mut talus_field, lead: u64, other: Option<u64>) -> talus_status {
        let (dt, travel) = (self.dt.0.abs() / 20.0, plain(self.travel).map(|part| part * part.abs() / 4.0));
        // SAFETY: the caller's field is live, and so is every other value that is pointed at.
        unsafe {
            for _ in 0..=self.steps % 8 {
                for body in other.into_iter().chain([lead]) {
                    let rotation = talus_quaternion { w: 1.0, x: 0.0, y: 0.0, z: 0.0 };
                    let mut pose = talus_pose { position: [0.0; 3], rotation };
                    talus_field_get_body_pose(field, body, &mut pose);
                    pose.position = [0, 1, 2].map(|axis| pose.position[axis] + travel[axis]);
                    talus_field_set_pose(field, body, &pose);
                }
                if let Some(given) = self.given {
                    let [angular, belt] = given.map(|vector| plain(vector).map(|part| 24.0 * part));
                    let linear = travel.map(|part| part / dt);
                    talus_field_set_velocity(field, lead, &talus_velocity { linear, angular, belt });
                }
                if talus_field_step(field, dt, null_mut()) == TALUS_ERROR_POISONED {
                    return TALUS_ERROR_POISONED;
                }
            }
        }
        TALUS_OK
    }
}

/// The parcels are finite, fit under the cap, and are what the totals count.
pub unsafe fn check_parcels(field: *const talus_field, is_settled: bool) {
    let (mut options, mut totals, mut count) = (sized!(talus_field_options), sized!(talus_totals), 0);
    // SAFETY: the caller's field is live, and the array is as long as the call is told.
    let parcels = unsafe {
        succeeds(talus_field_get_options(field, &mut options));
        succeeds(talus_field_get_totals(field, &mut totals));
        succeeds(talus_field_get_parcels(field, null_mut(), 0, &mut count));
        let mut parcels = vec![talus_parcel::default(); count];
        succeeds(talus_field_get_parcels(field, parcels.as_mut_ptr(), count, &mut count));
        parcels
    };
    let most = if options.model == TALUS_MODEL_DYNAMIC && !is_settled { options.max_parcels } else { 0 };
    assert!(count <= most as usize, "there are {count} parcels, and room for {most}");
    assert!(parcels.iter().flat_map(|it| [it.position, it.velocity]).flatten().all(f64::is_finite));
    assert_eq!(parcels.iter().map(|it| (it.volume / totals.step_volume).round() as i64).sum::<i64>(), totals.flying);
}
