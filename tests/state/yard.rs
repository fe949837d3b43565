//! A seeded site in the dynamic model, on which machines do all that the model adds, at once and close together.

use anyhow::Result;
use glam::{DQuat, DVec3};
use talus::soil::{
    BodyId, BodyOptions, Field, ForceOptions, Geometry, Layer, Model, Options, Order, Pose, Preset, Up, Velocity,
};

use super::view::upright;
use crate::soil_support::{player::Dice, pose_of};

/// A body that swings to and fro. Its vectors have z up.
#[derive(Clone)]
struct Machine {
    body: BodyId,
    middle: DVec3,
    swing: DVec3,
    /// In rad/s: of the swing, and about the axle.
    frequency: f64,
    spin: f64,
    /// In m/s.
    belt: f64,
}

/// All that the host knows, so that one yard can drive several fields.
#[derive(Clone)]
pub struct Yard {
    options: Options,
    machines: Vec<Machine>,
    dice: Dice,
    time: f64,
    dt: f64,
}

/// Any twelve seeds in a row give each kind of soil with each cap on parcels.
fn options(seed: u64, dice: &mut Dice) -> Options {
    let mut options = Options::new(50 + dice.below(20), 44, 0.06);
    (options.model, options.max_parcels) = (Model::Dynamic, [1, 7, 8192][seed as usize % 3]);
    (options.seed, options.neighbours) = (seed, 4 << dice.below(3));
    options.height_step = [0.001, 0.004][dice.below(2) as usize];
    options.order = [Order::Shuffled, Order::Sweep, Order::Sweep, Order::Multigrid][dice.below(4) as usize];
    options.up = if dice.below(3) == 0 { Up::Y } else { Up::Z };
    options.gravity = if dice.below(4) == 0 { 1.62 } else { 9.81 };
    let mixed = [Preset::Loam, Preset::DrySand, Preset::StiffClay];
    let (count, bank) = [(0, false), (1, true), (3, false), (3, true)][seed as usize % 4];
    (options.materials, options.bank) = (mixed[..count].iter().map(|&preset| preset.into()).collect(), bank);
    options
}

/// Low terraces of striped materials, with holes, shallow bedrock at one end, and a shelf of the host's.
fn ground(options: &Options) -> Result<Field> {
    let height = |x, y| if (7 * x + 13 * y) % 97 == 5 { f64::NAN } else { 0.012 * f64::from((x / 9 + y / 7) % 3) };
    let mut field = Field::from_fn(options, height)?;
    let count = field.materials().len() as u32;
    field.write_materials(field.grid(), |x, y| (x / 11 + y / 5) % count)?;
    field.write_bedrock(field.grid(), |x, _| if x < 14 { -0.05 } else { f64::NAN })?;
    field.mark_start()?;
    for (x, y) in (0..36).map(|index| (24 + index % 6, 18 + index / 6)).filter(|&(x, y)| !height(x, y).is_nan()) {
        field.set_layers(x, y, &[Layer { bottom: 0.2, top: 0.24, soil: 0.02, material: 0 }])?;
    }
    Ok(field)
}

impl Yard {
    pub fn new(seed: u64) -> Result<(Self, Field)> {
        let mut dice = Dice::new(seed);
        let options = options(seed, &mut dice);
        let mut field = ground(&options)?;
        let cuboid = |half_extents| Geometry::Box { half_extents: upright(&options, half_extents) };
        let (shaking, slashing) = (dice.between(2.0, 14.0), dice.between(5.0, 20.0));
        let (spin, belt) = (dice.between(8.0, 60.0), dice.between(0.5, 6.0));
        let plans = [
            // A wheel, a track, a rammer, a conveyor, a blade, and the floor and the wall of one tray.
            (Geometry::Sphere { radius: 0.25 }, [0.9, 0.5, 0.21], [0.4, 0.1, -0.04], 2.0, spin, 0.0),
            (cuboid([0.3, 0.12, 0.1]), [2.2, 0.4, 0.09], [0.2, 0.0, -0.04], 3.0, 0.0, -belt),
            (cuboid([0.12; 3]), [1.6, 0.85, 0.14], [0.0, 0.0, -0.06], 15.0, 0.0, 0.0),
            (cuboid([0.4, 0.15, 0.03]), [1.0, 1.2, 0.7], [0.0; 3], 0.0, 0.0, belt),
            (cuboid([0.04, 0.25, 0.2]), [1.6, 2.1, 0.16], [0.9, 0.1, 0.0], slashing, 0.0, 0.0),
            (cuboid([0.25, 0.25, 0.03]), [2.3, 1.3, 0.5], [0.25, 0.1, 0.2], shaking, 0.0, 0.0),
            (cuboid([0.03, 0.25, 0.12]), [2.55, 1.3, 0.6], [0.25, 0.1, 0.2], shaking, 0.0, 0.0),
        ];
        let dt = [1.0 / 30.0, 0.01, 0.004][dice.below(3) as usize];
        let mut yard = Self { options: options.clone(), machines: Vec::new(), dice, time: 0.0, dt };
        for (geometry, middle, swing, frequency, spin, belt) in plans {
            let start = Pose::at(upright(&options, middle));
            let body = field.add_body(&[geometry.into()], start, BodyOptions::default())?;
            let mut feeling = ForceOptions::default();
            feeling.mass = 40.0 * f64::from(yard.dice.below(2));
            if yard.dice.below(4) > 0 {
                field.set_force_options(body, feeling)?;
            }
            yard.machines.push(Machine { body, middle: middle.into(), swing: swing.into(), frequency, spin, belt });
        }
        Ok((yard, field))
    }

    fn host(&self, vector: DVec3) -> [f64; 3] {
        upright(&self.options, vector.into())
    }

    /// Throws some soil at one of the machines.
    pub fn pour(&mut self, field: &mut Field) -> talus::Result<i64> {
        let target = self.machines[self.dice.below(self.machines.len() as u32) as usize].middle;
        let point = target + self.dice.vector(0.15) + DVec3::Z * 0.25;
        let speed = [0.5, 3.0, 60.0][self.dice.below(3) as usize];
        let (velocity, volume) = (self.dice.vector(speed) - DVec3::Z, self.dice.between(0.0, 0.002));
        let material = self.dice.below(field.materials().len() as u32);
        field.pour_moving(self.host(point), self.host(velocity), volume, material)
    }

    /// Moves the machines on, and steps the field.
    pub fn step(&mut self, field: &mut Field) -> talus::Result<()> {
        self.time += self.dt;
        for &Machine { body, middle, swing, frequency, spin, belt } in &self.machines {
            let (sine, cosine) = libm::sincos(frequency * self.time);
            let turn = DQuat::from_scaled_axis(self.host(DVec3::Y * spin * self.time).into());
            field.set_pose(body, pose_of(self.host(middle + swing * sine).into(), turn))?;
            if belt != 0.0 {
                let (linear, belt) = (self.host(swing * frequency * cosine), self.host(DVec3::X * belt));
                field.set_velocity(body, Velocity { linear, angular: [0.0; 3], belt })?;
            }
        }
        field.step(self.dt).map(drop)
    }

    pub fn work(&mut self, field: &mut Field, steps: u32) -> talus::Result<()> {
        (0..steps).try_for_each(|_| self.pour(field).and_then(|_| self.step(field)))
    }
}
