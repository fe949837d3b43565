//! Steps, resets and reads many couplings to MuJoCo in one call.

use std::ptr;

use super::handle::talus_mujoco;
use crate::{
    Result,
    error::{in_range, invalid},
    ffi::{
        field::{batch::distinct_fields, handle::talus_field, reserved},
        guard::{Opaque, guard},
        pointers::{self, Growable},
        status::talus_status,
        threads::{Lent, talus_threads},
    },
    memory,
    mujoco::Adapter,
    soil::{Field, Workers, check_sizes, workers::for_each},
};

/// Couplings of models of one size, each with its own data and its own field. Results are the same for any threads.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct talus_mujoco_batch {
    /// `sizeof` this struct.
    pub struct_size: u32,
    /// 0.
    pub reserved: u32,
    /// They may share a model, unless that has a heightfield that collides.
    pub couplings: *const *mut talus_mujoco,
    /// The field of each.
    pub fields: *const *mut talus_field,
    /// The number of both.
    pub count: usize,
    /// With null, the caller's thread does all the work.
    pub threads: *mut talus_threads,
}

// SAFETY: it is `repr(C)`, starts with its size, and is numbers and nullable pointers with no gaps.
unsafe impl Growable for talus_mujoco_batch {
    const FIRST_SIZE: usize = 8 + 4 * size_of::<usize>();
}

impl Default for talus_mujoco_batch {
    fn default() -> Self {
        Self {
            struct_size: 0,
            reserved: 0,
            couplings: ptr::null(),
            fields: ptr::null(),
            count: 0,
            threads: ptr::null_mut(),
        }
    }
}

/// A batch that has been checked.
struct Members<'a> {
    each: Vec<(&'a talus_mujoco, &'a talus_field)>,
    threads: Option<&'a talus_threads>,
    /// The numbers in one coupling's controls, state and sensors.
    widths: [usize; 3],
}

impl Members<'_> {
    unsafe fn read(batch: *const talus_mujoco_batch) -> Result<Self> {
        // SAFETY: the caller passes on the ABI's contract.
        let (each, threads) = unsafe {
            let given: talus_mujoco_batch = pointers::read_struct("batch", batch)?;
            reserved("batch", given.reserved)?;
            let couplings = pointers::slice("couplings", given.couplings, given.count)?
                .iter()
                .map(|&it| pointers::input("an item of couplings", it));
            let each = couplings
                .zip(distinct_fields(given.fields, given.count)?)
                .map(|(coupling, field)| Ok((coupling?, field)));
            (memory::try_collect(each)?, given.threads.as_ref())
        };
        // Only this thread can tell that it is inside one of their callbacks. Any other would wait for ever.
        let mut facts = memory::try_collect(each.iter().map(|&(coupling, field)| {
            let engine = |it: &Adapter| {
                [it.engine.nu(), it.engine.state_size(it.engine.constants.physics_state), it.engine.nsensordata()]
            };
            field.enter(|_| coupling.enter(|it| Ok((it.engine.addresses(), it.has_footing(), engine(it)))))
        }))?;
        let widths = facts.first().map_or([0; 3], |it| it.2);
        if let Some(index) = facts.iter().position(|it| it.2 != widths) {
            return Err(invalid(
                format_args!("couplings[{index}]"),
                "of another size",
                "have the first one's controls, state and sensors",
            ));
        }
        facts.sort_unstable();
        for pair in facts.windows(2).filter(|pair| pair[0].0[0] == pair[1].0[0]) {
            if pair[0].0 == pair[1].0 {
                return Err(invalid("couplings", "sharing one mjData", "each have their own"));
            } else if pair[0].1 || pair[1].1 {
                return Err(invalid(
                    "couplings",
                    "sharing a model with a heightfield that collides",
                    "each have a copy of that model",
                ));
            }
        }
        Ok(Self { each, threads, widths })
    }

    /// The length of an array with `rows` rows of that `width` for each coupling, or 0 if it is null.
    fn length<T>(&self, array: *const T, rows: usize, width: usize) -> usize {
        if array.is_null() { 0 } else { self.each.len().saturating_mul(rows).saturating_mul(width) }
    }

    /// Runs `work` on each coupling, with its one of `items`.
    fn run<T: Send>(
        &self,
        items: impl Iterator<Item = T>,
        work: impl Fn(&mut Adapter, &mut Field, &mut T) -> Result<()> + Sync,
    ) -> Result<()> {
        let (mut jobs, alone) =
            (memory::collect(self.each.iter().zip(items).enumerate())?, Lent(None, ptr::null_mut()));
        for_each(
            &mut jobs,
            self.threads.map_or(&alone as &dyn Workers, |it| &it.0),
            |(index, ((coupling, field), item))| {
                field.enter(|field| coupling.enter(|it| work(it, field, item))).map_err(|error| error.in_row(*index))
            },
        )
    }
}

/// Parts of that `length`, and then empty ones for ever.
fn parts<T>(mut rest: &mut [T], length: usize) -> impl Iterator<Item = &mut [T]> {
    std::iter::repeat_with(move || rest.split_off_mut(..length).unwrap_or_default())
}

/// Plays `frames` frames of `steps` steps in each coupling. With 0 steps it only reads. Each array may be null, or has a row
/// for each frame of the first coupling, then for each of the second, and so on. `controls` go into `ctrl` before a frame.
/// After it, `states` get `mjSTATE_FULLPHYSICS` and `sensors` get `sensordata`. If one coupling fails, the others still play.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_mujoco_batch_step(
    batch: *const talus_mujoco_batch,
    frames: usize,
    steps: u32,
    controls: *const f64,
    states: *mut f64,
    sensors: *mut f64,
) -> talus_status {
    guard(|| {
        // SAFETY: the ABI's contract.
        let members = unsafe { Members::read(batch) }?;
        let [nu, state_size, sensor_size] = members.widths;
        in_range("frames", frames, 0..=u32::MAX as usize)?;
        let zeroed = |name: &str, array: *mut f64, width: usize| {
            // SAFETY: the ABI's contract, and all of it has been written.
            unsafe {
                let out = pointers::slice_out(name, array, members.length(array, frames, width))?;
                out.iter_mut().for_each(|it| _ = it.write(0.0));
                Ok::<_, crate::Error>(&mut *(ptr::from_mut(out) as *mut [f64]))
            }
        };
        // SAFETY: the ABI's contract.
        let controls = unsafe { pointers::slice("controls", controls, members.length(controls, frames, nu)) }?;
        check_sizes("controls", controls, f64::MAX)?;
        let outputs = parts(zeroed("states", states, state_size)?, frames * state_size)
            .zip(parts(zeroed("sensors", sensors, sensor_size)?, frames * sensor_size));
        members.run(outputs.enumerate(), |it, field, (index, (states, sensors))| {
            for (frame, (state, sensed)) in
                parts(states, state_size).zip(parts(sensors, sensor_size)).take(frames).enumerate()
            {
                if !controls.is_empty() {
                    it.engine.ctrl_mut().copy_from_slice(&controls[(*index * frames + frame) * nu..][..nu]);
                }
                it.step(field, steps)?;
                if !state.is_empty() {
                    it.engine.get_state(state, it.engine.constants.physics_state);
                }
                sensed.copy_from_slice(&it.engine.sensordata()[..sensed.len()]);
            }
            if frames > 0 && steps > 0 { it.list_contacts() } else { Ok(()) }
        })
    })
}

/// Returns the soil and MuJoCo's state to the start, and does `talus_mujoco_forward`, in each coupling whose item of `mask`
/// is not 0. Each array has an item or a row for every coupling, and may be null: for all of them, for their own seeds, and
/// for the states of the start. `states` are `mjSTATE_FULLPHYSICS`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_mujoco_batch_reset(
    batch: *const talus_mujoco_batch,
    mask: *const u8,
    seeds: *const u64,
    states: *const f64,
) -> talus_status {
    // SAFETY: the ABI's contract.
    guard(|| unsafe {
        let members = Members::read(batch)?;
        let (mask, seeds) = (
            pointers::slice("mask", mask, members.length(mask, 1, 1))?,
            pointers::slice("seeds", seeds, members.length(seeds, 1, 1))?,
        );
        let (width, is_chosen) = (members.widths[1], |index: usize| mask.get(index) != Some(&0));
        let states = pointers::slice("states", states, members.length(states, 1, width))?;
        let state = |index: usize| states.get(index * width..(index + 1) * width);
        (0..members.each.len()).filter(|&it| is_chosen(it)).try_for_each(|index| {
            check_sizes("states", state(index).unwrap_or_default(), f64::MAX).map_err(|it| it.in_row(index))
        })?;
        members.run(0.., |it, field, &mut index| {
            if !is_chosen(index) {
                return Ok(());
            }
            it.reset(field, seeds.get(index).copied().unwrap_or(field.options().seed), None, true)?;
            state(index).map_or(Ok(()), |state| it.engine.set_state(state, it.engine.constants.physics_state))?;
            it.forward(field)
        })
    })
}
