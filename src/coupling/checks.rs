//! Set-ups of an engine that cannot work with a field.

use glam::DVec3;

use crate::{
    Error, Result,
    soil::{Field, LARGEST, Up, check_sizes},
};

/// A field's gravity may differ from the engine's by this share, which lets 10 m/s² pass for 9.81.
const GRAVITY_TOLERANCE: f64 = 0.05;
/// The engine's gravity may lean until its downward share is this, or 45°, since hosts so imitate a slope.
const LEAST_DOWNWARD_SHARE: f64 = 0.7;
/// A fixed surface within these metres of the soil's takes the weight that the soil should bear.
const FLOOR_GAP: f64 = 0.02;

pub(super) fn up_index(field: &Field) -> usize {
    if field.options().up == Up::Y { 1 } else { 2 }
}

/// Passes an engine's gravity if it points down the field's up axis, and is as strong as the field's. It also passes 0,
/// since such a host applies the weights itself.
pub fn check_gravity(field: &Field, gravity: [f64; 3]) -> Result<()> {
    check_sizes("gravity", &gravity, LARGEST)?;
    let (strength, own, up) = (DVec3::from(gravity).length(), field.options().gravity, up_index(field));
    let fault = if -gravity[up] < LEAST_DOWNWARD_SHARE * strength {
        format!(
            "the field has {} up, and the engine's gravity of {gravity:?} does not point down it: set the field's option \
             `up` to match, or change the engine's gravity",
            &"xyz"[up..=up]
        )
    } else if strength > 0.0 && (strength - own).abs() > GRAVITY_TOLERANCE * strength {
        format!(
            "the engine's gravity is {strength:.2} and the field's is {own}: set the field's option `gravity` to match"
        )
    } else {
        return Ok(());
    };
    Err(Error::InvalidArgument(fault))
}

/// The upper and lower ends of a ray through the soil's surface at `point`, or `None` where there is no ground. If the
/// engine finds a floor on it that a body there collides with, the body would be held up twice.
pub fn floor_ray(field: &Field, point: [f64; 3]) -> Result<Option<[[f64; 3]; 2]>> {
    let (surface, mut ends) = (field.sample(point, false)?.height, [point; 2]);
    (ends[0][up_index(field)], ends[1][up_index(field)]) = (surface + FLOOR_GAP, surface - FLOOR_GAP);
    Ok(surface.is_finite().then_some(ends))
}
