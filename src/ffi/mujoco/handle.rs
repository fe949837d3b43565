//! Makes, steps, resets and saves a coupling to MuJoCo.

use std::ptr;

use libc::{c_char, c_void};

use super::{
    engine::Engine,
    symbols::{Symbols, talus_mujoco_symbol},
};
use crate::{
    Result,
    error::in_range,
    ffi::{
        field::{
            bodies::talus_body,
            flag,
            forces::talus_wrench,
            handle::talus_field,
            reserved,
            shapes::{talus_shape, with_shapes},
        },
        guard::{self, Handle, Opaque},
        pointers::{self, Growable},
        status::talus_status,
    },
    memory,
    mujoco::{Adapter, Request},
    soil::{Field, MAX_BODIES, Shape, Wrench},
};

/// Steps a model of MuJoCo and a field together. It keeps no pointer to that field, so each call is given it. Bodies and
/// geoms go by their ids in the model. The origin of each body in the field is its centre of mass.
pub struct talus_mujoco(pub(super) Handle<Adapter>);

impl Opaque for talus_mujoco {
    type Value = Adapter;
    const NAME: &'static str = "coupling";

    fn wrap(handle: Handle<Adapter>) -> Self {
        Self(handle)
    }

    fn handle(&self) -> &Handle<Adapter> {
        &self.0
    }
}

/// One of a model's bodies, and how it meets the soil.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct talus_mujoco_body {
    /// `sizeof` this struct.
    pub struct_size: u32,
    /// Its id in the model.
    pub id: i32,
    /// 0 if it digs and the soil bears it, or 1 if it only carries soil and feels its weight.
    pub only_carries: u32,
    /// 0.
    pub reserved: u32,
    /// In the body's own frame. If there are none, they are made from its geoms.
    pub shapes: *const talus_shape,
    /// The number of `shapes`.
    pub shape_count: usize,
}

// SAFETY: it is `repr(C)`, starts with its size, and is numbers and a nullable pointer with no gaps.
unsafe impl Growable for talus_mujoco_body {
    const FIRST_SIZE: usize = 16 + 2 * size_of::<usize>();
}

impl Default for talus_mujoco_body {
    fn default() -> Self {
        Self { struct_size: 0, id: 0, only_carries: 0, reserved: 0, shapes: ptr::null(), shape_count: 0 }
    }
}

impl talus_mujoco_body {
    unsafe fn read(&self, engine: &Engine, field: &Field) -> Result<Request> {
        reserved("body", self.reserved)?;
        let centre = engine.body_ipos()[engine.check_body(self.id)?];
        let prepare = |shapes: &[Shape]| {
            let mut shapes = memory::copy(shapes)?;
            shapes.iter_mut().for_each(|it| (0..3).for_each(|axis| it.offset.position[axis] -= centre[axis]));
            field.prepare_shape(&shapes)
        };
        // SAFETY: the caller passes on the ABI's contract.
        let shape = (self.shape_count > 0).then(|| unsafe { with_shapes(self.shapes, self.shape_count, prepare) });
        Ok(Request { body: self.id, digs: !flag("only_carries", self.only_carries)?, shape: shape.transpose()? })
    }
}

/// The field is locked first, as it is for any coupling.
unsafe fn with_both(
    coupling: *const talus_mujoco,
    field: *const talus_field,
    call: impl FnOnce(&mut Adapter, &mut Field) -> Result<()>,
) -> talus_status {
    // SAFETY: the caller passes on the ABI's contract.
    unsafe { guard::with(field, |field| pointers::input("coupling", coupling)?.enter(|it| call(it, field))) }
}

/// Makes a coupling with no bodies. `model` is an `mjModel`, and `data` its `mjData`. Both have to outlive the calls on it.
/// `symbols` describe the host's build of MuJoCo, and are not kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_mujoco_create(
    symbols: *const talus_mujoco_symbol,
    symbol_count: usize,
    model: *mut c_void,
    data: *mut c_void,
    coupling: *mut *mut talus_mujoco,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::create(coupling, || {
            pointers::input("model", model.cast::<u8>()).and(pointers::input("data", data.cast::<u8>()))?;
            Adapter::new(Engine::new(&Symbols::read(symbols, symbol_count)?, model.cast(), data.cast())?)
        })
    }
}

/// Frees a coupling, or does nothing with null. Its field keeps its bodies.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_mujoco_destroy(coupling: *mut talus_mujoco) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe { guard::destroy(coupling) }
}

/// Has `count` heightfield `geoms` follow the terrain, or all that overlap the field if that is null. One that collides is
/// brought up to date in each step, through `talus_field_take_changes`. Any other is only written now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_mujoco_follow(
    coupling: *mut talus_mujoco,
    field: *const talus_field,
    geoms: *const i32,
    count: usize,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        with_both(coupling, field, |it, field| {
            it.follow(field, (!geoms.is_null()).then(|| pointers::slice("geoms", geoms, count)).transpose()?)
        })
    }
}

/// Lists the geoms that follow the terrain. `count` gets their number, and `geoms` as many as `capacity` allows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_mujoco_list_heightfields(
    coupling: *const talus_mujoco,
    geoms: *mut i32,
    capacity: usize,
    count: *mut usize,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(coupling, |it| {
            pointers::write_list("geoms", it.heightfields().map(|it| it as i32), geoms, capacity, count)
        })
    }
}

/// Likewise lists the bodies that can move and have geoms, which are the usual ones to attach.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_mujoco_list_movable(
    coupling: *const talus_mujoco,
    bodies: *mut i32,
    capacity: usize,
    count: *mut usize,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(coupling, |it| {
            pointers::write_list("bodies", it.engine.movable_bodies().map(|it| it as i32), bodies, capacity, count)
        })
    }
}

/// Puts `bodies` in the field, with the friction of their geoms. A floor that would hold one of them up as well as the soil
/// does is refused, unless `replace_floor` is 1. Its contact is then taken off in the model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_mujoco_attach(
    coupling: *mut talus_mujoco,
    field: *mut talus_field,
    bodies: *const talus_mujoco_body,
    count: usize,
    replace_floor: u32,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        with_both(coupling, field, |it, field| {
            let given = pointers::read_structs("bodies", bodies, count, MAX_BODIES)?;
            let requests = memory::try_collect(given.iter().map(|body| body.read(&it.engine, field)))?;
            it.attach(field, &requests, flag("replace_floor", replace_floor)?)
        })
    }
}

/// Takes a body out of the field. Its load falls.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_mujoco_detach(
    coupling: *mut talus_mujoco,
    field: *mut talus_field,
    body: i32,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe { with_both(coupling, field, |it, field| it.detach(field, body)) }
}

/// Gives the field's body for an attached one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_mujoco_get_body(
    coupling: *const talus_mujoco,
    body: i32,
    id: *mut talus_body,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(coupling, |it| {
            it.body(body).and_then(|found| pointers::output("id", id).map(|out| _ = out.write(found.0)))
        })
    }
}

/// Gives a line of text for each thing that will run, but likely not as the host means it to. `length` gets their bytes, and
/// `text` as many as `capacity` allows, with no 0 at the end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_mujoco_get_warnings(
    coupling: *const talus_mujoco,
    field: *const talus_field,
    text: *mut c_char,
    capacity: usize,
    length: *mut usize,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        with_both(coupling, field, |it, field| {
            pointers::write_list("text", it.warnings(field).bytes(), text.cast(), capacity, length)
        })
    }
}

/// Does `count` times what `mj_step` does, with the soil. If MuJoCo's time has gone back to 0, to that of the start or to that
/// of a keyframe, it first resets the soil. It refuses any other rewind. An error in MuJoCo gives
/// `TALUS_ERROR_CALLBACK_FAILED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_mujoco_step(
    coupling: *mut talus_mujoco,
    field: *mut talus_field,
    count: u32,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        with_both(coupling, field, |it, field| {
            it.step(field, count).and_then(|()| if count > 0 { it.list_contacts() } else { it.follow_clock(field) })
        })
    }
}

/// Does what `mj_step1` does, with the soil.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_mujoco_step1(coupling: *mut talus_mujoco, field: *mut talus_field) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe { with_both(coupling, field, Adapter::begin_and_sense) }
}

/// Steps the field, and does what `mj_step2` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_mujoco_step2(coupling: *mut talus_mujoco, field: *mut talus_field) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe { with_both(coupling, field, |it, field| it.finish(field, true).and_then(|()| it.list_contacts())) }
}

/// Does what `mj_forward` does, with the soil's surface and the wrenches of the last step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_mujoco_forward(coupling: *mut talus_mujoco, field: *mut talus_field) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe { with_both(coupling, field, Adapter::forward) }
}

/// Gives the soil's wrench in the last step on each of the model's bodies, of which there are `count`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_mujoco_get_wrenches(
    coupling: *const talus_mujoco,
    field: *const talus_field,
    wrenches: *mut talus_wrench,
    count: usize,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        with_both(coupling, field, |it, field| {
            let outs = pointers::slice_out(
                "wrenches",
                wrenches,
                in_range("count", count, it.engine.nbody()..=it.engine.nbody())?,
            )?;
            outs.iter_mut().for_each(|out| _ = out.write(Wrench::default().into()));
            it.wrenches(field).try_for_each(|found| found.map(|(body, wrench)| _ = outs[body].write(wrench.into())))
        })
    }
}

/// Makes a body a track, through resets too. `velocity` is three numbers: that of its ground run, in its own axes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_mujoco_set_belt(
    coupling: *mut talus_mujoco,
    field: *const talus_field,
    body: i32,
    velocity: *const f64,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        with_both(coupling, field, |it, field| it.set_belt(field, body, *pointers::input("velocity", velocity.cast())?))
    }
}

/// Has the next step put a body where MuJoCo has it, and disturb nothing on the way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_mujoco_teleport(
    coupling: *mut talus_mujoco,
    field: *const talus_field,
    body: i32,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe { with_both(coupling, field, |it, field| it.teleport(field, body)) }
}

/// Makes the soil and MuJoCo's state as they are now the start.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_mujoco_mark_start(coupling: *mut talus_mujoco, field: *mut talus_field) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe { with_both(coupling, field, Adapter::mark_start) }
}

/// Does `talus_field_reset`. If `with_engine` is 1, MuJoCo's state returns to the start too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_mujoco_reset(
    coupling: *mut talus_mujoco,
    field: *mut talus_field,
    seed: u64,
    repose_angle: *const f64,
    with_engine: u32,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        with_both(coupling, field, |it, field| {
            let angle = (!repose_angle.is_null()).then(|| pointers::input("repose_angle", repose_angle));
            it.reset(field, seed, angle.transpose()?.copied(), flag("with_engine", with_engine)?)
        })
    }
}

/// Saves the coupling and MuJoCo's state. Clone or save its field at the same moment. `count` gets the snapshot's length, and
/// `bytes` as much as fits in `capacity`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_mujoco_save(
    coupling: *const talus_mujoco,
    bytes: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe { guard::with(coupling, |it| pointers::write_list("bytes", it.save()?, bytes, capacity, count)) }
}

/// Returns a coupling of the same model, and MuJoCo's state, to a saved moment. `field` becomes a copy of `saved_field`, at
/// the cost of what differs if one was cloned from the other. That may be null if `field` is already of that moment.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_mujoco_restore(
    coupling: *mut talus_mujoco,
    field: *mut talus_field,
    saved_field: *const talus_field,
    bytes: *const u8,
    size: usize,
) -> talus_status {
    // SAFETY: the ABI's contract.
    guard::guard(|| unsafe {
        let (coupling, live, bytes) = (
            pointers::input("coupling", coupling)?,
            pointers::input("field", field)?,
            pointers::slice("bytes", bytes, size)?,
        );
        let restore = |field: &mut Field, source: Option<&Field>| coupling.enter(|it| it.restore(field, source, bytes));
        // Two fields are locked in the order of their addresses, so that no two calls wait for each other.
        match saved_field.as_ref() {
            None => live.enter(|field| restore(field, None)),
            Some(saved) if saved_field < field.cast_const() => {
                saved.enter(|source| live.enter(|field| restore(field, Some(source))))
            }
            Some(saved) => live.enter(|field| saved.enter(|source| restore(field, Some(source)))),
        }
    })
}
