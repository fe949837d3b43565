//! Random fields and random digging from a seed, with the same bits on every CPU.

use glam::{DQuat, DVec3};
use rand::{Rng, SeedableRng, rngs::Xoshiro256PlusPlus};
use talus::soil::{BodyId, BodyOptions, Field, Geometry, InstructionSet, Layer, Options, Order, Preset, Shape};

use super::{BUCKET, pose_of};

#[derive(Clone)]
pub struct Dice(Xoshiro256PlusPlus);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn below(&mut self, end: u32) -> u32 {
        (self.0.next_u64() % u64::from(end)) as u32
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * (self.0.next_u64() >> 11) as f64 / (1_u64 << 53) as f64
    }

    pub fn vector(&mut self, size: f64) -> DVec3 {
        DVec3::from([(); 3].map(|()| self.between(-size, size)))
    }
}

/// What the ground of a random field is made of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Soil {
    Plain,
    /// Three materials over bedrock, as bank or loose.
    Mixed,
}

/// Rough ground about 3 m wide, with holes and some of the host's layers.
pub fn field(seed: u64, order: Order, soil: Soil, instruction_set: InstructionSet) -> Field {
    let mut dice = Dice::new(seed);
    let mut options = Options::new(30 + dice.below(45), 30 + dice.below(45), 0.06);
    (options.order, options.seed, options.instruction_set) = (order, seed, instruction_set);
    options.height_step = [0.01, 0.004][dice.below(2) as usize];
    let repose_angle = dice.between(0.3, 1.0);
    (options.neighbours, options.max_iterations) = (4 << dice.below(3), 1 + dice.below(4));
    if soil == Soil::Plain {
        options.repose_angle = repose_angle;
    } else {
        options.materials = [Preset::DrySand, Preset::LunarRegolith, Preset::StiffClay].map(Into::into).to_vec();
        options.bank = dice.below(3) > 0;
    }
    let (has_holes, roughness) = (dice.below(2) == 0, dice.between(0.0, 0.2));
    let terrain = |x, y| match dice.below(60) {
        0 if has_holes => f64::NAN,
        _ => f64::from((x / 9 + y / 7) % 3) * roughness + dice.between(-roughness, roughness),
    };
    let mut field = Field::from_fn(&options, terrain).unwrap();
    if soil != Soil::Plain {
        field.write_materials(field.grid(), |x, y| (x / 37 + y / 21) % 3).unwrap();
        field.write_bedrock(field.grid(), |x, _| if x < 20 { -0.1 } else { f64::NAN }).unwrap();
    }
    field.mark_start().unwrap();
    let (left, front) = (dice.below(24), dice.below(24));
    for (x, y) in (0..dice.below(3) * 18).map(|index| (left + index % 6, front + index / 6)) {
        let (mut level, mut layers) = (field.strata(x, y).unwrap().height, Vec::new());
        for _ in 0..if level.is_nan() { 0 } else { dice.below(4) } {
            let [gap, thickness, soil] = [3, 5, 20].map(|most| f64::from(dice.below(most)) * 0.02);
            layers.push(Layer { bottom: level + gap, top: level + gap + thickness, soil, material: 0 });
            level += gap + thickness + soil;
        }
        field.set_layers(x, y, &layers).unwrap();
    }
    field
}

#[derive(Clone)]
pub struct Actor {
    pub body: BodyId,
    pub geometry: Geometry<'static>,
    pub position: DVec3,
    pub rotation: DQuat,
    velocity: DVec3,
    spin: DVec3,
}

/// Adds, removes, drives and teleports bodies, in and round a box that starts at the field's origin.
#[derive(Clone)]
pub struct Player {
    dice: Dice,
    pub actors: Vec<Actor>,
    size: DVec3,
}

/// Two open triangles and one of no area.
const RAGGED: Geometry = Geometry::Mesh {
    vertices: &[[0.0, 0.0, 0.0], [0.5, 0.0, 0.1], [0.0, 0.6, 0.2], [-0.4, 0.1, 0.4]],
    triangles: &[[0, 1, 2], [0, 3, 2], [1, 1, 3]],
    scale: [1.0; 3],
};

impl Player {
    pub fn new(seed: u64, width: f64) -> Self {
        Self { dice: Dice::new(!seed), actors: Vec::new(), size: DVec3::new(width, width, 1.0) }
    }

    fn somewhere(&mut self) -> (DVec3, DQuat) {
        ((self.dice.vector(0.55) + 0.5) * self.size, DQuat::from_scaled_axis(self.dice.vector(1.2)))
    }

    fn add(&mut self, field: &mut Field) {
        let [a, b, c] = [(); 3].map(|()| self.dice.between(0.03, 0.4));
        let geometry = match self.dice.below(8) {
            0 => Geometry::Box { half_extents: [a, b, c] },
            1 => Geometry::Sphere { radius: a },
            2 => Geometry::Cylinder { radius: a, half_length: b },
            3 => Geometry::Capsule { radius: a, half_length: b },
            4 => Geometry::Blade { joint: [0.0; 3], base: [0.0, 0.0, 0.5], teeth: [a, 0.0, -b], width: 1.0 },
            5 => RAGGED,
            _ => BUCKET,
        };
        let ((position, rotation), mut options) = (self.somewhere(), BodyOptions::default());
        options.carries = self.dice.below(8) > 0;
        let body = field.add_body(&[Shape::from(geometry)], pose_of(position, rotation), options).unwrap();
        self.actors.push(Actor { body, geometry, position, rotation, velocity: DVec3::ZERO, spin: DVec3::ZERO });
    }

    /// One step of the field.
    pub fn step(&mut self, field: &mut Field) {
        match self.dice.below(60) {
            _ if self.actors.is_empty() => self.add(field),
            0..4 if self.actors.len() < 4 => self.add(field),
            4 => field.remove_body(self.actors.remove(0).body).unwrap(),
            5 => {
                let (position, rotation) = self.somewhere();
                (self.actors[0].position, self.actors[0].rotation) = (position, rotation);
                field.teleport(self.actors[0].body, pose_of(position, rotation)).unwrap();
            }
            _ => {}
        }
        for index in 0..self.actors.len() {
            let (goal, change) = (self.somewhere().0, self.dice.below(40));
            let actor = &mut self.actors[index];
            match change {
                0 => (actor.velocity, actor.spin) = (DVec3::ZERO, DVec3::ZERO),
                1 => actor.spin = DVec3::Z * self.dice.between(-0.05, 0.05),
                2..6 => {
                    (actor.velocity, actor.spin) =
                        ((goal - actor.position) * self.dice.between(0.0, 0.06), self.dice.vector(0.04))
                }
                _ => {}
            }
            actor.position = (actor.position + actor.velocity).clamp(DVec3::new(-0.8, -0.8, -0.3), self.size + 0.8);
            actor.rotation = (DQuat::from_scaled_axis(actor.spin) * actor.rotation).normalize();
            field.set_pose(actor.body, pose_of(actor.position, actor.rotation)).unwrap();
        }
        field.step(0.01).unwrap();
    }
}
