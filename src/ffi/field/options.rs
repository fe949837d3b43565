//! A field's options.

use std::ptr;

use super::{choice, flag, handle::talus_field, materials::talus_material, number, reserved};
use crate::{
    Result,
    ffi::{
        guard::{self, guard},
        pointers::{self, Growable, StructOut},
        status::talus_status,
    },
    soil::{Field, InstructionSet, MAX_MATERIALS, Model, Options, Order, Up},
};

/// Classes of pairs that share no cell, in a seeded random order, with vector instructions.
pub const TALUS_ORDER_SWEEP: u32 = 0;
/// Cells that may be unstable, and then their neighbours, in a seeded shuffle. Far slower.
pub const TALUS_ORDER_SHUFFLED: u32 = 1;
/// Like `TALUS_ORDER_SWEEP`, but wide avalanches share `threads`, and a settle moves them on coarser grids first.
/// It settles wide piles and sites far faster.
pub const TALUS_ORDER_MULTIGRID: u32 = 3;

/// The default of `max_iterations`, which leaves the pace of the soil to the field.
pub const TALUS_AUTOMATIC_ITERATIONS: u32 = 4294967295;
const _: () = assert!(TALUS_AUTOMATIC_ITERATIONS == crate::soil::AUTOMATIC_ITERATIONS);

/// The widest instructions that the CPU has.
pub const TALUS_INSTRUCTIONS_WIDEST: u32 = 0;
/// What every CPU of the target has.
pub const TALUS_INSTRUCTIONS_BASELINE: u32 = 1;
/// 256-bit vectors on x86-64.
pub const TALUS_INSTRUCTIONS_AVX2: u32 = 2;
/// 512-bit vectors on x86-64.
pub const TALUS_INSTRUCTIONS_AVX512: u32 = 3;

/// Z is up, columns run along x and rows along y. Left- and right-handed hosts alike.
///
/// Beware that this is not a sleep axis: as a sleep controller's `up_axis`, 0 means X. Use `TALUS_SLEEP_UP_Z` there.
pub const TALUS_UP_Z: u32 = 0;
/// Y is up, columns run along x and rows along z. Left- and right-handed hosts alike.
pub const TALUS_UP_Y: u32 = 1;

/// Soil lands in the step in which it falls, and nothing depends on speed.
pub const TALUS_MODEL_STATIC: u32 = 0;
/// Soil flies, loads feel acceleration, and wheels that slip dig in.
pub const TALUS_MODEL_DYNAMIC: u32 = 1;

const MODELS: [Model; 2] = [Model::Static, Model::Dynamic];
const ORDERS: [Option<Order>; 4] = [Some(Order::Sweep), Some(Order::Shuffled), None, Some(Order::Multigrid)];
const AXES: [Up; 2] = [Up::Z, Up::Y];
const SETS: [InstructionSet; 3] = [InstructionSet::Baseline, InstructionSet::Avx2, InstructionSet::Avx512];

pub(super) fn instruction_set(value: u32) -> Result<InstructionSet> {
    let [baseline, avx2, avx512] = SETS;
    choice("instructions", value, &[InstructionSet::default(), baseline, avx2, avx512], "TALUS_INSTRUCTIONS_")
}

/// How to make a field. Fill it with `talus_field_options_init`, and set at least the size and `cell_size`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct talus_field_options {
    /// `sizeof` this struct.
    pub struct_size: u32,
    /// The number of columns, at most 2^20.
    pub width: u32,
    /// The number of rows, at most 2^20. There may be 2^34 samples in all; only those that change take memory.
    pub height: u32,
    /// 4 makes diamond-shaped piles. 8 and 16 make rounder ones at more cost. The default stands for 8 in a field with
    /// materials or forces, and for 4 in any other.
    ///
    /// That default is 0.
    pub neighbours: u32,
    /// The distance between samples, in metres.
    pub cell_size: f64,
    /// Every height is a whole number of these, in metres, up to 2^28 either side of 0. The default is 1 mm.
    pub height_step: f64,
    /// Where sample (0, 0) is along the columns' axis.
    pub origin_x: f64,
    /// Where sample (0, 0) is along the rows' axis: y if z is up, and z if y is up.
    pub origin_y: f64,
    /// The height of ground that nobody has written. The default is 0.
    pub base_height: f64,
    /// The slope of the soil in radians, from 0 to pi/2. The default is 34 degrees, and leaves `materials` their own. Any
    /// other value replaces that of the first material.
    pub repose_angle: f64,
    /// If above 0, a step runs this many iterations for each second of its time step, in place of `max_iterations`.
    pub iterations_per_second: f64,
    /// In m/s^2, for forces and for the height of walls. The default is 9.81.
    pub gravity: f64,
    /// The same seed gives the same bits. The default is 0.
    pub seed: u64,
    /// The most iterations in a step, or in each of its sub-steps, where 0 relaxes nothing. By default the soil of a
    /// field with materials or forces flows in real time, and any other makes 3.
    ///
    /// That default is `TALUS_AUTOMATIC_ITERATIONS`.
    pub max_iterations: u32,
    /// The cells by which reported areas are padded: at least 2, and 4 by default.
    pub cell_buffer: u32,
    /// A `TALUS_ORDER_`: the order in which cells are relaxed. The default is `TALUS_ORDER_SWEEP`.
    pub order: u32,
    /// A `TALUS_INSTRUCTIONS_`: the widest vector instructions to use. It changes speed alone.
    pub instructions: u32,
    /// A `TALUS_UP_`: the vertical axis. The default is `TALUS_UP_Z`.
    pub up: u32,
    /// 1 if the ground starts as undisturbed bank, which holds walls and swells when dug. 0, the default, is loose.
    pub bank: u32,
    /// Up to 32 materials, which are copied. Every column starts as the first. With none, the soil is cohesionless
    /// and does not swell.
    pub materials: *const talus_material,
    /// The number of `materials`.
    pub material_count: usize,
    /// A `TALUS_MODEL_`: whether the soil has momentum. The default is `TALUS_MODEL_STATIC`.
    pub model: u32,
    /// The most parcels in flight, from 1 to 2^22. Beyond it neighbours merge. The default is 8,192, which in the
    /// static model 0 also stands for.
    pub max_parcels: u32,
    /// The most threads that `TALUS_ORDER_MULTIGRID` uses, the caller's among them: 1 by default, or 0 for one on each
    /// core. It changes speed alone. The other orders use the caller's thread.
    pub threads: u32,
    /// 0.
    pub reserved: u32,
}

// SAFETY: it is `repr(C)`, starts with its size, and is numbers and a pointer with no gaps.
unsafe impl Growable for talus_field_options {
    const FIRST_SIZE: usize = 112 + 2 * size_of::<usize>();
}

impl Default for talus_field_options {
    fn default() -> Self {
        Self::of(&Options::new(0, 0, 0.0))
    }
}

impl talus_field_options {
    fn of(options: &Options) -> Self {
        Self {
            struct_size: 0,
            width: options.size[0],
            height: options.size[1],
            neighbours: options.neighbours,
            cell_size: options.cell_size,
            height_step: options.height_step,
            origin_x: options.origin[0],
            origin_y: options.origin[1],
            base_height: options.base_height,
            repose_angle: options.repose_angle,
            iterations_per_second: options.iterations_per_second,
            gravity: options.gravity,
            seed: options.seed,
            max_iterations: options.max_iterations,
            cell_buffer: options.cell_buffer,
            order: number(Some(options.order), &ORDERS),
            instructions: TALUS_INSTRUCTIONS_WIDEST,
            up: number(options.up, &AXES),
            bank: options.bank.into(),
            materials: ptr::null(),
            material_count: options.materials.len(),
            model: number(options.model, &MODELS),
            max_parcels: options.max_parcels,
            threads: options.threads,
            reserved: 0,
        }
    }

    pub(super) unsafe fn read(options: *const Self) -> Result<Options> {
        // SAFETY: the caller passes on the ABI's contract.
        let given = unsafe { pointers::read_struct("options", options) }?;
        // SAFETY: as above.
        let materials =
            unsafe { pointers::read_structs("materials", given.materials, given.material_count, MAX_MATERIALS) }?;
        reserved("options", given.reserved)?;
        let model = choice("model", given.model, &MODELS, "TALUS_MODEL_")?;
        // Members that are appended to a struct have to accept 0.
        let is_unset = model == Model::Static && given.max_parcels == 0;
        Ok(Options {
            size: [given.width, given.height],
            cell_size: given.cell_size,
            height_step: given.height_step,
            origin: [given.origin_x, given.origin_y],
            base_height: given.base_height,
            repose_angle: given.repose_angle,
            max_iterations: given.max_iterations,
            iterations_per_second: given.iterations_per_second,
            cell_buffer: given.cell_buffer,
            neighbours: given.neighbours,
            order: choice("order", given.order, &ORDERS, "TALUS_ORDER_")?,
            seed: given.seed,
            instruction_set: instruction_set(given.instructions)?,
            up: choice("up", given.up, &AXES, "TALUS_UP_")?,
            gravity: given.gravity,
            materials: materials.into_iter().map(talus_material::read).collect::<Result<_>>()?,
            bank: flag("bank", given.bank)?,
            model,
            max_parcels: if is_unset { Self::default().max_parcels } else { given.max_parcels },
            threads: given.threads,
        })
    }
}

/// Fills the `size` bytes of `options`, which is its `sizeof`, with the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_options_init(options: *mut talus_field_options, size: usize) -> talus_status {
    // SAFETY: the ABI's contract.
    guard(|| unsafe { pointers::init_struct("options", options, size) })
}

/// Gives a field's options, with the `instructions` that it really uses. `materials` is null: read each with
/// `talus_field_get_material`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_get_options(
    field: *const talus_field,
    options: *mut talus_field_options,
) -> talus_status {
    let describe = |field: &Field| {
        let instructions = number(field.instruction_set(), &SETS) + 1;
        talus_field_options { instructions, ..talus_field_options::of(field.options()) }
    };
    // SAFETY: the ABI's contract.
    unsafe { guard::with(field, |field| StructOut::new("options", options).map(|out| out.write(describe(field)))) }
}
