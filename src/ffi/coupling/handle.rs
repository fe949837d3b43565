//! Makes, steps, resets and saves a coupling.

use super::machines::{talus_machines, with_machines};
use crate::{
    Result,
    coupling::{self, Coupling},
    ffi::{
        field::{bodies::talus_body, forces::talus_wrench, handle::talus_field, step::talus_report},
        guard::{self, Handle, Opaque},
        pointers::{self, StructOut},
        status::talus_status,
    },
    soil::{BodyId, Field},
};

/// Solves a host's machines together with the soil of one field. It keeps no pointer to that field, so each call is given
/// it. Any thread may use it, and calls from two take turns.
pub struct talus_coupling(Handle<Coupling>);

impl Opaque for talus_coupling {
    type Value = Coupling;
    const NAME: &'static str = "coupling";

    fn wrap(handle: Handle<Coupling>) -> Self {
        Self(handle)
    }

    fn handle(&self) -> &Handle<Coupling> {
        &self.0
    }
}

/// The field is locked first, as it is when one of its own callbacks calls a coupling.
pub(super) unsafe fn with_both(
    coupling: *mut talus_coupling,
    field: *const talus_field,
    call: impl FnOnce(&mut Coupling, &mut Field) -> Result<()>,
) -> talus_status {
    // SAFETY: the caller passes on the ABI's contract.
    unsafe { guard::with(field, |field| pointers::input("coupling", coupling)?.enter(|it| call(it, field))) }
}

unsafe fn vector(name: &str, pointer: *const f64) -> Result<[f64; 3]> {
    // SAFETY: the caller passes on the ABI's contract.
    unsafe { pointers::input(name, pointer.cast::<[f64; 3]>()) }.copied()
}

/// Makes a coupling, with no heightfield.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_coupling_create(coupling: *mut *mut talus_coupling) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe { guard::create(coupling, || Ok(Coupling::new())) }
}

/// Frees a coupling, or does nothing with null. Its field keeps its bodies, and may be freed before or after it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_coupling_destroy(coupling: *mut talus_coupling) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe { guard::destroy(coupling) }
}

/// Moves the mounted bodies to their poses and steps the field, with the forces of the step of `dt` seconds that the host
/// is about to take. A body that is far from where its velocity has taken it is teleported.
/// `wrenches` gets one for each mount, about its body's origin, to apply in that step.
/// `reactions` may be null. It gets one for each link, about its centre of mass: that of the joints, and of the
/// constraints that are rigid and have no bounds. A host whose solver iterates can apply these too, so that it starts from
/// its answer. `report` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_coupling_step(
    coupling: *mut talus_coupling,
    field: *mut talus_field,
    machines: *const talus_machines,
    dt: f64,
    wrenches: *mut talus_wrench,
    reactions: *mut talus_wrench,
    report: *mut talus_report,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        with_both(coupling, field, |coupling, field| {
            with_machines(machines, |machines| {
                let links = if reactions.is_null() { 0 } else { machines.links.len() };
                let wrenches = pointers::slice_out("wrenches", wrenches, machines.mounts.len())?;
                let reactions = pointers::slice_out("reactions", reactions, links)?;
                let (out, report) = (StructOut::optional("report", report)?, coupling.step(field, machines, dt)?);
                let found = coupling.wrenches().iter().copied().chain(coupling.reactions());
                wrenches.iter_mut().chain(reactions).zip(found).for_each(|(out, wrench)| _ = out.write(wrench.into()));
                out.into_iter().for_each(|out| out.write(report.into()));
                Ok(())
            })
        })
    }
}

/// Makes a body a track until the next call or reset. `velocity` is three numbers: that of its ground run, in its own axes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_coupling_set_belt(
    coupling: *mut talus_coupling,
    field: *const talus_field,
    body: talus_body,
    velocity: *const f64,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe { with_both(coupling, field, |it, field| it.set_belt(field, BodyId(body), vector("velocity", velocity)?)) }
}

/// Has the next step put a body at the pose that it is then given, and disturb nothing on the way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_coupling_teleport(
    coupling: *mut talus_coupling,
    field: *const talus_field,
    body: talus_body,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe { with_both(coupling, field, |coupling, field| coupling.teleport(field, BodyId(body))) }
}

/// Does `talus_field_mark_start`, reads the heightfields anew, and forgets what has been inferred.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_coupling_mark_start(
    coupling: *mut talus_coupling,
    field: *mut talus_field,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe { with_both(coupling, field, Coupling::mark_start) }
}

/// Does `talus_field_reset`, stops the belts, and reads the heightfields anew.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_coupling_reset(
    coupling: *mut talus_coupling,
    field: *mut talus_field,
    seed: u64,
    repose_angle: *const f64,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        with_both(coupling, field, |coupling, field| {
            let angle = (!repose_angle.is_null()).then(|| pointers::input("repose_angle", repose_angle));
            coupling.reset(field, seed, angle.transpose()?.copied())
        })
    }
}

/// Saves the coupling. Save its field and the engine at the same moment.
/// `count` gets the snapshot's length, and `bytes` as much as fits in `capacity`; it may be null if that is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_coupling_save(
    coupling: *const talus_coupling,
    bytes: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe { guard::with(coupling, |it| pointers::write_list("bytes", it.save()?, bytes, capacity, count)) }
}

/// Makes a coupling that continues bit for bit as the saved one would, over the field that was saved with it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_coupling_restore(
    bytes: *const u8,
    size: usize,
    coupling: *mut *mut talus_coupling,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe { guard::create(coupling, || Coupling::restore(pointers::slice("bytes", bytes, size)?)) }
}

/// Refuses an engine's `gravity`, which is three numbers, unless it points down the field's up axis and is as strong as
/// the field's. It passes 0, since such a host applies the weights itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_coupling_check_gravity(field: *const talus_field, gravity: *const f64) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe { guard::with(field, |field| coupling::check_gravity(field, vector("gravity", gravity)?)) }
}

/// Gives the upper and then the lower end of a ray through the soil's surface at `point`, as six numbers. They are NaN
/// where there is no ground. If the engine finds a floor on it that a body there collides with, the body would be held
/// up twice.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_coupling_floor_ray(
    field: *const talus_field,
    point: *const f64,
    ends: *mut f64,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(field, |field| {
            let ray = coupling::floor_ray(field, vector("point", point)?)?;
            pointers::output("ends", ends.cast())?.write(ray.unwrap_or([[f64::NAN; 3]; 2]));
            Ok(())
        })
    }
}
