//! The soil's force on bodies.

use std::array;

use super::{bodies::talus_body, flag, handle::talus_field, reserved};
use crate::{
    ffi::{
        guard::{self, guard},
        pointers::{self, Growable, StructOut},
        status::talus_status,
    },
    soil::{BodyId, Dynamics, ForceOptions, Forces, Velocity, Wrench},
};

/// Which parts of the soil's force a body feels, and what keeps them stable. `talus_force_options_init` turns every
/// part on.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct talus_force_options {
    /// `sizeof` this struct.
    pub struct_size: u32,
    /// 1 for the weight and the inertia of the soil that it carries, and in the dynamic model the impacts of parcels.
    pub load: u32,
    /// 1 for the resistance of the soil ahead of a face that advances.
    pub cutting: u32,
    /// 1 for the pressure of the soil under it.
    pub bearing: u32,
    /// 1 for the shear under it. That follows the bearing pressure, whether or not `bearing` is on.
    pub traction: u32,
    /// 0.
    pub reserved: u32,
    /// The kilograms that the host's solver accelerates with the wrench, from which the force is solved one step ahead.
    /// It may be from a tenth to 1.25 times the true mass: too much makes the body jitter, and too little lets it
    /// overshoot. The default of 0 is for a body that follows a set path, whatever the force.
    pub mass: f64,
    /// The moments of inertia about the body's axes, in kg m^2. Each 0 stands for 0.6 of a solid box's round the body.
    /// Any other needs a `mass`.
    pub inertia: [f64; 3],
    /// The angle of friction between the tool and the soil in radians, from 0 to 1.2, and no more than the soil's own
    /// in effect. The default is a coefficient of 0.5.
    pub tool_friction: f64,
}

// SAFETY: it is `repr(C)`, starts with its size, and is numbers with no gaps.
unsafe impl Growable for talus_force_options {
    const FIRST_SIZE: usize = 64;
}

impl Default for talus_force_options {
    fn default() -> Self {
        ForceOptions::default().into()
    }
}

impl From<ForceOptions> for talus_force_options {
    fn from(ForceOptions { load, cutting, bearing, traction, mass, inertia, tool_friction }: ForceOptions) -> Self {
        let [load, cutting, bearing, traction] = [load, cutting, bearing, traction].map(u32::from);
        Self { struct_size: 0, load, cutting, bearing, traction, reserved: 0, mass, inertia, tool_friction }
    }
}

/// How a body moves, in the host's world axes.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct talus_velocity {
    /// Of the body's origin, in m/s.
    pub linear: [f64; 3],
    /// In rad/s.
    pub angular: [f64; 3],
    /// Of a track's ground run relative to the body, in m/s: backwards when it drives forwards. The belt runs round the
    /// whole body at that speed. 0 for anything else.
    pub belt: [f64; 3],
}

impl From<talus_velocity> for Velocity {
    fn from(talus_velocity { linear, angular, belt }: talus_velocity) -> Self {
        Self { linear, angular, belt }
    }
}

/// A force and a torque, in the host's world axes.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct talus_wrench {
    /// In N.
    pub force: [f64; 3],
    /// In N m, about the body's origin.
    pub torque: [f64; 3],
}

impl From<Wrench> for talus_wrench {
    fn from(Wrench { force, torque }: Wrench) -> Self {
        Self { force, torque }
    }
}

impl From<talus_wrench> for Wrench {
    fn from(talus_wrench { force, torque }: talus_wrench) -> Self {
        Self { force, torque }
    }
}

/// How a body responds in the host's next step, in place of the force options' `mass` and `inertia`. Six numbers are
/// three along the host's world axes and three about them, at the body's origin.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct talus_dynamics {
    /// `sizeof` this struct.
    pub struct_size: u32,
    /// 0.
    pub reserved: u32,
    /// The acceleration that each unit of wrench gives, as 6 rows of 6: J M^-1 J^T for a link with Jacobian J in a
    /// mechanism with mass matrix M. It is symmetric and positive semi-definite. All 0 is a body that no force moves.
    pub mobility: [f64; 36],
    /// What else acts on the body in that step, such as its weight. What is left out is inferred a step late.
    pub other_forces: talus_wrench,
    /// The same as an acceleration, for a host that has it so. The two are added.
    pub free_acceleration: [f64; 6],
}

// SAFETY: it is `repr(C)`, starts with its size, and is numbers with no gaps.
unsafe impl Growable for talus_dynamics {
    const FIRST_SIZE: usize = 392;
}

impl Default for talus_dynamics {
    fn default() -> Self {
        let (other_forces, free_acceleration) = Default::default();
        Self { struct_size: 0, reserved: 0, mobility: [0.0; 36], other_forces, free_acceleration }
    }
}

impl From<talus_dynamics> for Dynamics {
    fn from(given: talus_dynamics) -> Self {
        Self {
            mobility: array::from_fn(|row| array::from_fn(|column| given.mobility[6 * row + column])),
            other_forces: given.other_forces.into(),
            free_acceleration: given.free_acceleration,
        }
    }
}

/// What the soil does to a body. A part that is switched off is 0, and so is the contact when there is none.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct talus_forces {
    /// `sizeof` this struct, set by the caller.
    pub struct_size: u32,
    /// 0.
    pub reserved: u32,
    /// The sum of the four parts.
    pub total: talus_wrench,
    /// From the load and the parcels that hit the body in the last step. On a set path the load has only weight.
    /// `talus_field_get_load` has the load's mass and centre.
    pub load: talus_wrench,
    /// The resistance of the soil ahead.
    pub cutting: talus_wrench,
    /// The pressure underneath.
    pub bearing: talus_wrench,
    /// The shear underneath.
    pub traction: talus_wrench,
    /// What `cutting` comes to if the body keeps going the way that it has been pushed.
    pub cutting_limit: talus_wrench,
    /// The force along `contact_normal` beyond which the body sinks further, in N.
    pub bearing_limit: f64,
    /// The shear at full slip under the present pressure, in N.
    pub traction_limit: f64,
    /// The area that bears on the soil, in m^2.
    pub contact_area: f64,
    /// From the body's origin to the centre of the pressure, in world axes.
    pub contact_offset: [f64; 3],
    /// The direction in which the soil pushes there.
    pub contact_normal: [f64; 3],
    /// The depth of the contact's deepest part under the ground as it was before anything pressed it, in metres.
    pub sinkage: f64,
}

// SAFETY: it is `repr(C)`, starts with its size, and is numbers with no gaps.
unsafe impl Growable for talus_forces {
    const FIRST_SIZE: usize = 376;
}

impl From<Forces> for talus_forces {
    fn from(forces: Forces) -> Self {
        let (wrench, contact) = (talus_wrench::from, forces.contact);
        Self {
            struct_size: 0,
            reserved: 0,
            total: wrench(forces.total),
            load: wrench(forces.load),
            cutting: wrench(forces.cutting),
            bearing: wrench(forces.bearing),
            traction: wrench(forces.traction),
            cutting_limit: wrench(forces.cutting_limit),
            bearing_limit: contact.bearing_limit,
            traction_limit: contact.traction_limit,
            contact_area: contact.area,
            contact_offset: contact.offset,
            contact_normal: contact.normal,
            sinkage: contact.sinkage,
        }
    }
}

/// Fills the `size` bytes of `options`, which is its `sizeof`, with the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_force_options_init(options: *mut talus_force_options, size: usize) -> talus_status {
    // SAFETY: the ABI's contract.
    guard(|| unsafe { pointers::init_struct("options", options, size) })
}

/// Has each step work out the soil's force on a body. A body starts with every part off, which costs nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_set_force_options(
    field: *mut talus_field,
    body: talus_body,
    options: *const talus_force_options,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(field, |field| {
            let given: talus_force_options = pointers::read_struct("options", options)?;
            reserved("options", given.reserved)?;
            let options = ForceOptions {
                load: flag("load", given.load)?,
                cutting: flag("cutting", given.cutting)?,
                bearing: flag("bearing", given.bearing)?,
                traction: flag("traction", given.traction)?,
                mass: given.mass,
                inertia: given.inertia,
                tool_friction: given.tool_friction,
            };
            field.set_force_options(BodyId(body), options)
        })
    }
}

/// Gives which forces a body feels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_get_force_options(
    field: *const talus_field,
    body: talus_body,
    options: *mut talus_force_options,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(field, |field| {
            StructOut::new("options", options)?.write(field.force_options(BodyId(body))?.into());
            Ok(())
        })
    }
}

/// Gives the velocity with which a body reaches its pose in the next step, and in that step only. Without it the step
/// takes the change of pose over its time step. A rim or a belt that slips digs, and a belt conveys. In the dynamic
/// model the velocity also sways the load and throws what spills.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_set_velocity(
    field: *mut talus_field,
    body: talus_body,
    velocity: *const talus_velocity,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(field, |field| field.set_velocity(BodyId(body), (*pointers::input("velocity", velocity)?).into()))
    }
}

/// Fills the `size` bytes of `dynamics`, which is its `sizeof`, with the defaults, which are all 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_dynamics_init(dynamics: *mut talus_dynamics, size: usize) -> talus_status {
    // SAFETY: the ABI's contract.
    guard(|| unsafe { pointers::init_struct("dynamics", dynamics, size) })
}

/// Tells how a body responds, in place of its force options' `mass` and `inertia`. The body must have its forces on. It
/// holds until the next call, a reset, or the force options' return to those of a new body. `dynamics` may be null,
/// which goes back to `mass` and `inertia`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_set_dynamics(
    field: *mut talus_field,
    body: talus_body,
    dynamics: *const talus_dynamics,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(field, |field| {
            if dynamics.is_null() {
                return field.set_dynamics(BodyId(body), None);
            }
            let given: talus_dynamics = pointers::read_struct("dynamics", dynamics)?;
            reserved("dynamics", given.reserved)?;
            field.set_dynamics(BodyId(body), Some(given.into()))
        })
    }
}

/// Gives the soil's force on a body, as of the last step, to apply until the next. With a `mass` or dynamics it is
/// solved one step ahead, for the move that the host is about to make. With neither it is that of the move just made.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_get_forces(
    field: *const talus_field,
    body: talus_body,
    forces: *mut talus_forces,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(field, |field| {
            StructOut::new("forces", forces)?.write(field.forces(BodyId(body))?.into());
            Ok(())
        })
    }
}
