//! All soil is ground: strata, mixtures, cover, loads that bear, packed ground, and soil that pushes sideways.

mod burial;
mod flow;
mod loads;
mod mixtures;
mod packing;
mod strata;
mod walls;

use glam::{DQuat, DVec3};
use talus::soil::{Field, Material, Model, Options, Preset, Rect};

use crate::{
    coupling::free_body::MODELS,
    forces::rig::mean,
    motion::rig::{GRAVITY, Mover},
};

/// Level ground that reaches so many metres from the origin, with the default options.
fn site(soils: &[Preset], is_bank: bool, cell: f64, reach: f64, model: Model) -> Options {
    let cells = (reach / cell).round();
    let mut options = Options::new(2 * cells as u32 + 1, 2 * cells as u32 + 1, cell);
    (options.origin, options.bank, options.model) = ([-cells * cell; 2], is_bank, model);
    options.materials = soils.iter().map(|&it| Material::from(it)).collect();
    options
}

/// The samples from one corner to another, in metres.
fn rect(field: &Field, from: [f64; 2], to: [f64; 2]) -> Rect {
    let options = field.options();
    let [[x, y], [last_x, last_y]] =
        [from, to].map(|at| [0, 1].map(|axis| ((at[axis] - options.origin[axis]) / options.cell_size).round() as u32));
    Rect::new(x, y, last_x - x + 1, last_y - y + 1)
}

fn turned(degrees: f64) -> DQuat {
    DQuat::from_rotation_z(degrees.to_radians())
}

/// Moves a body on a set path by `travel` in steps of 10 ms, and gives the force of each.
fn drag(field: &mut Field, body: &mut Mover, travel: DVec3, steps: u32) -> Vec<DVec3> {
    body.velocity = travel / (0.01 * f64::from(steps));
    (0..steps).map(|_| body.step(field, 0.01)).collect()
}

/// Lets a body that moves only up and down take its weight over a second, and rest for another.
fn set_down(field: &mut Field, body: &mut Mover, mass: f64) {
    const DT: f64 = 0.005;
    for step in 0..400 {
        let force = body.step_with(field, DVec3::ZERO, DT);
        body.velocity.z += DT * (force.z / mass - GRAVITY * (f64::from(step) * DT).min(1.0));
    }
}
