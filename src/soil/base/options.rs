//! A field's options.

use std::f64::consts::FRAC_PI_2;

use serde::{Deserialize, Serialize};

use super::{
    direction::{DIRECTIONS, Direction},
    material::Material,
    simd::InstructionSet,
    workers::MAX_THREADS,
};
use crate::{
    Result,
    error::{in_range, invalid},
    memory,
};

/// The most samples along one side of a field.
pub const MAX_SIDE: u32 = 1 << 20;
/// The most samples in a field, touched or not.
pub const MAX_SAMPLES: u64 = 1 << 34;
/// The most materials in a field.
pub const MAX_MATERIALS: usize = 32;
/// The most iterations in one step.
pub const MAX_ITERATIONS: u32 = 1_000_000;
/// The default of [`Options::max_iterations`], which leaves the pace of the soil to the field.
pub const AUTOMATIC_ITERATIONS: u32 = u32::MAX;
/// The highest that [`Options::max_parcels`] may be.
pub const MAX_PARCELS: u32 = 1 << 22;
/// More than a bucket or a few wheels have in the air, and few enough to draw.
pub(crate) const DEFAULT_PARCELS: u32 = 8192;
/// Beside materials it stands for no angle at all, since the options cannot tell whether they were set.
pub(crate) const DEFAULT_REPOSE: f64 = 34_f64.to_radians();

/// Whether the soil has momentum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Model {
    /// Soil lands in the step in which it falls, and nothing depends on speed.
    #[default]
    Static,
    /// Soil flies, loads feel acceleration, and wheels that slip dig in.
    Dynamic,
}

/// The order in which cells are relaxed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Order {
    /// Many pairs of cells at once with vector instructions, one direction at a time in a seeded random order.
    #[default]
    Sweep,
    /// Cells that may be unstable, and then their neighbours, in a seeded shuffle. Far slower.
    Shuffled,
    /// Like `Sweep`, but wide avalanches share [`Options::threads`], and a settle moves them on coarser grids first.
    Multigrid,
}

/// The host's vertical axis. Left- and right-handed hosts need nothing more, since soil is the same in a mirror.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Up {
    /// Columns run along x and rows along y.
    #[default]
    Z,
    /// Columns run along x and rows along z.
    Y,
}

/// How to make a [`Field`](crate::soil::Field). Start from [`Options::new`] and set what differs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Options {
    /// The number of columns and of rows.
    pub size: [u32; 2],
    /// The distance between samples, in metres.
    pub cell_size: f64,
    /// Every height is a whole number of these, in metres. The default is 1 mm.
    pub height_step: f64,
    /// Where sample (0, 0) is, along the columns' axis and the rows' axis.
    pub origin: [f64; 2],
    /// The height of ground that nobody has written.
    pub base_height: f64,
    /// The slope of the soil in radians, from 0 to π/2. The default is 34°, and leaves `materials` their own. Any other
    /// value replaces that of the first material.
    pub repose_angle: f64,
    /// The most iterations in a step, or in each of its sub-steps, where 0 relaxes nothing. With the default,
    /// [`AUTOMATIC_ITERATIONS`], the soil of a field with materials or forces flows in real time, and any other makes 3.
    pub max_iterations: u32,
    /// If above 0, a step runs this many iterations for each second of its time step, in place of `max_iterations`.
    pub iterations_per_second: f64,
    /// The cells by which reported areas are padded: at least 2, and 4 by default.
    pub cell_buffer: u32,
    /// 4 makes diamond-shaped piles. 8 and 16 make rounder ones at more cost. The default, 0, stands for 8 in a field with
    /// materials or forces, and for 4 in any other.
    pub neighbours: u32,
    /// The order in which cells are relaxed.
    pub order: Order,
    /// The same seed gives the same bits.
    pub seed: u64,
    /// The widest instructions to use. It changes speed alone, so snapshots leave it out.
    #[serde(skip)]
    pub instruction_set: InstructionSet,
    /// The host's vertical axis.
    pub up: Up,
    /// In m/s², for forces and for the height of walls.
    pub gravity: f64,
    /// The field's materials. Every column starts as the first. With none, the soil is cohesionless and does not swell.
    #[serde(deserialize_with = "crate::snapshot::list")]
    pub materials: Vec<Material>,
    /// Whether the ground starts as undisturbed bank, which holds walls and swells when dug, rather than loose.
    pub bank: bool,
    /// Whether the soil has momentum.
    #[serde(default)]
    pub model: Model,
    /// The most parcels in flight, from 1 to [`MAX_PARCELS`]. Beyond it neighbours merge. The default is 8,192.
    #[serde(default = "default_parcels")]
    pub max_parcels: u32,
    /// The most threads that [`Order::Multigrid`] uses, the caller's among them: 1 by default, or 0 for one on each
    /// core. It changes speed alone, so snapshots leave it out.
    #[serde(skip, default = "default_threads")]
    pub threads: u32,
}

fn default_threads() -> u32 {
    1
}

fn default_parcels() -> u32 {
    DEFAULT_PARCELS
}

impl Options {
    /// The defaults, for `width` by `height` samples that are `cell_size` metres apart.
    pub fn new(width: u32, height: u32, cell_size: f64) -> Self {
        Self {
            size: [width, height],
            cell_size,
            height_step: 0.001,
            origin: [0.0; 2],
            base_height: 0.0,
            repose_angle: DEFAULT_REPOSE,
            max_iterations: AUTOMATIC_ITERATIONS,
            iterations_per_second: 0.0,
            cell_buffer: 4,
            neighbours: 0,
            order: Order::Sweep,
            seed: 0,
            instruction_set: InstructionSet::default(),
            up: Up::Z,
            gravity: 9.81,
            materials: Vec::new(),
            bank: false,
            model: Model::Static,
            max_parcels: DEFAULT_PARCELS,
            threads: default_threads(),
        }
    }

    pub(crate) fn try_clone(&self) -> Result<Self> {
        Ok(Self { materials: memory::copy(&self.materials)?, ..*self })
    }

    /// Gives `angle` to the soil, which is the first material if there are any.
    pub(crate) fn set_repose_angle(&mut self, angle: f64) {
        self.repose_angle = angle;
        self.materials.iter_mut().take(1).for_each(|first| first.repose_angle = angle);
    }

    #[inline]
    pub(crate) fn is_dynamic(&self) -> bool {
        self.model == Model::Dynamic
    }

    /// The ways in which soil avalanches, in a field that `has_forces` or not.
    pub(crate) fn directions(&self, has_forces: bool) -> &'static [Direction] {
        let default = if has_forces || !self.materials.is_empty() { 8 } else { 4 };
        &DIRECTIONS[..if self.neighbours == 0 { default } else { self.neighbours as usize }]
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let width = in_range("width", self.size[0], 1..=MAX_SIDE)?;
        let height = in_range("height", self.size[1], 1..=MAX_SIDE)?;
        in_range("width times height", u64::from(width) * u64::from(height), 1..=MAX_SAMPLES)?;
        in_range("cell_size", self.cell_size, 1e-5..=1e5)?;
        in_range("height_step", self.height_step, 1e-7..=1e3)?;
        in_range("origin_x", self.origin[0], -1e9..=1e9)?;
        in_range("origin_y", self.origin[1], -1e9..=1e9)?;
        in_range("repose_angle, in radians,", self.repose_angle, 0.0..=FRAC_PI_2)?;
        if self.max_iterations != AUTOMATIC_ITERATIONS {
            in_range("max_iterations", self.max_iterations, 0..=MAX_ITERATIONS)?;
        }
        in_range("iterations_per_second", self.iterations_per_second, 0.0..=1e7)?;
        in_range("cell_buffer", self.cell_buffer, 2..=MAX_SIDE)?;
        in_range("gravity", self.gravity, 1e-6..=1e3)?;
        in_range("max_parcels", self.max_parcels, 1..=MAX_PARCELS)?;
        in_range("threads", self.threads, 0..=MAX_THREADS)?;
        if ![0, 4, 8, 16].contains(&self.neighbours) {
            return Err(invalid("neighbours", self.neighbours, "be 4, 8 or 16, or 0 for the default"));
        }
        in_range("the number of materials", self.materials.len(), 0..=MAX_MATERIALS)?;
        self.materials.iter().enumerate().try_for_each(|(index, material)| material.validate(index))
    }
}
