//! Converts plain values to the present format and back. Those that need checking are checked by their users.

use super::format2 as format;
use crate::{
    Result, memory,
    snapshot::List,
    soil::{
        base::{
            area::Area,
            frame::Rigid,
            material::Material,
            options::{Model, Options, Order, Up},
        },
        bodies::{Arrival, Twist},
        forces::{
            Contact, ForceOptions,
            law::{bearing::Grip, cutting::CuttingState, pad::Hold, reference::ReferenceCell},
        },
    },
};

/// Converts both ways between two structs whose fields have the same names, or two enums whose variants have.
macro_rules! twins {
    (struct $live:ident, $saved:ty: $($field:ident),+) => {
        impl From<$live> for $saved {
            fn from(live: $live) -> Self {
                Self { $($field: live.$field.into()),+ }
            }
        }

        impl From<$saved> for $live {
            fn from(saved: $saved) -> Self {
                Self { $($field: saved.$field.into()),+ }
            }
        }
    };
    (enum $live:ident, $saved:ty: $($variant:ident),+) => {
        impl From<$live> for $saved {
            fn from(live: $live) -> Self {
                match live { $($live::$variant => Self::$variant),+ }
            }
        }

        impl From<$saved> for $live {
            fn from(saved: $saved) -> Self {
                match saved { $(<$saved>::$variant => Self::$variant),+ }
            }
        }
    };
}

twins!(enum Order, format::Order: Sweep, Shuffled, Multigrid);
twins!(enum Model, format::Model: Static, Dynamic);
twins!(enum Up, format::Up: Z, Y);
twins!(enum Arrival, format::Arrival: Sweep, Teleport, Appear);
twins!(struct Area, format::Area: min, max);
twins!(struct Twist, format::Twist: linear, angular, belt);
twins!(struct CuttingState, format::Cutting: strain, path, energy, draft);
twins!(struct Contact, format::Contact: area, sinkage, offset, normal, bearing_limit, traction_limit);
twins!(struct ForceOptions, format::ForceOptions: load, cutting, bearing, traction, mass, inertia, tool_friction);
twins!(
    struct Material, format::Material: density, repose_angle, cohesion, friction_angle, swell, bekker_n, bekker_kc,
    bekker_kphi, traction_cohesion, traction_angle, shear_modulus
);

impl From<(ReferenceCell, i32)> for format::ReferenceCell {
    fn from((ReferenceCell { level, firmness, deepest, spoil, is_borne, .. }, seen): (ReferenceCell, i32)) -> Self {
        Self { level, firmness, seen, deepest, spoil, is_borne }
    }
}

impl From<format::ReferenceCell> for ReferenceCell {
    fn from(format::ReferenceCell { level, firmness, deepest, spoil, is_borne, .. }: format::ReferenceCell) -> Self {
        Self { level, firmness, hardness: 0.0, deepest, spoil, is_borne }
    }
}

impl From<Rigid> for format::Pose {
    fn from(pose: Rigid) -> Self {
        Self { position: pose.position.into(), rotation: pose.rotation.into() }
    }
}

impl From<format::Pose> for Rigid {
    fn from(pose: format::Pose) -> Self {
        Self { position: pose.position.into(), rotation: glam::DQuat::from_array(pose.rotation) }
    }
}

/// A saved list of converted items.
pub fn list<T>(items: impl IntoIterator<Item: Into<T>>) -> Result<List<T>> {
    memory::collect(items.into_iter().map(Into::into)).map(List)
}

/// The converted items of a saved list.
pub fn items<T>(List(saved): List<impl Into<T>>) -> Result<Vec<T>> {
    memory::collect(saved.into_iter().map(Into::into))
}

pub fn save_options(options: &Options) -> Result<format::Options> {
    Ok(format::Options {
        size: options.size,
        cell_size: options.cell_size,
        height_step: options.height_step,
        origin: options.origin,
        base_height: options.base_height,
        repose_angle: options.repose_angle,
        max_iterations: options.max_iterations,
        iterations_per_second: options.iterations_per_second,
        cell_buffer: options.cell_buffer,
        neighbours: options.neighbours,
        order: super::format1::Order::Sweep,
        seed: options.seed,
        up: options.up.into(),
        gravity: options.gravity,
        materials: list(options.materials.iter().copied())?,
        bank: options.bank,
    })
}

pub fn restore_options(saved: format::Options) -> Result<Options> {
    let format::Options { size, cell_size, height_step, origin, base_height, repose_angle, seed, gravity, .. } = saved;
    let format::Options { max_iterations, iterations_per_second, cell_buffer, neighbours, bank, .. } = saved;
    Ok(Options {
        height_step,
        origin,
        base_height,
        repose_angle,
        max_iterations,
        iterations_per_second,
        cell_buffer,
        neighbours,
        seed,
        up: saved.up.into(),
        gravity,
        materials: items(saved.materials)?,
        bank,
        ..Options::new(size[0], size[1], cell_size)
    })
}

impl From<Grip> for format::Grip {
    fn from(Grip { pad, is_on_rock, hold: Hold { pressure, gap, shear, slip, .. } }: Grip) -> Self {
        Self { pad, is_on_rock, pressure, gap, shear: shear.into(), slip }
    }
}

impl From<format::Grip> for Grip {
    fn from(format::Grip { pad, is_on_rock, pressure, gap, shear, slip }: format::Grip) -> Self {
        Self { pad, is_on_rock, hold: Hold { pressure, gap, shear: shear.into(), slip, sliding: 0.0 } }
    }
}
