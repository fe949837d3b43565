//! Every call that changes a field, as plain data, and how to pick one at random.

use std::array::from_fn;

use glam::{DQuat, DVec3};
use talus::soil::{
    BodyOptions, Dynamics, Field, ForceOptions, Geometry, Layer, Model, Options, Pair, Pose, Rect, Shape, Velocity,
    Write,
};

use crate::{
    soil_support::{parts_of, player::Dice, pose_of},
    state::view::{point_at, upright, window},
};

const MOST_BODIES: u32 = 4;

/// Bodies are named by their position in `bodies()`.
#[derive(Clone, Debug)]
pub enum Call {
    WriteHeights(Rect, Write, Values),
    WriteBedrock(Rect, Values),
    /// One material, or with `None` stripes of them all.
    WriteMaterials(Rect, Option<u32>),
    WriteStratum(Rect, u32, Values),
    Disturb(Rect),
    Pour {
        point: [f64; 3],
        velocity: Option<[f64; 3]>,
        volume: f64,
        material: u32,
    },
    SetLayers(Rect, Vec<Layer>),
    MovePair(Pair),
    AddBody(Vec<Shape<'static>>, Pose, BodyOptions),
    RemoveBody(usize),
    SetPose(usize, Pose),
    Teleport(usize, Pose),
    /// One pose for each body, which moves them all as one.
    SetAllPoses(Vec<Pose>),
    SetBodyOptions(usize, BodyOptions),
    SetForceOptions(usize, ForceOptions),
    SetVelocity(usize, Velocity),
    SetDynamics(usize, Option<Box<Dynamics>>),
    Step(f64),
    /// Steps of `dt` in which the bodies take the poses of each row, and the first has a `belt`.
    Drive {
        rows: Vec<Vec<Pose>>,
        belt: Option<[f64; 3]>,
        dt: f64,
    },
    Settle {
        cancel_at_report: Option<usize>,
    },
    MarkStart,
    CloseWindows,
    Reset {
        seed: u64,
        repose_angle: Option<f64>,
    },
    TakeChanges {
        most: usize,
    },
}

/// Heights to write, in metres.
#[derive(Clone, Copy, Debug)]
pub enum Values {
    One(f64),
    Terraces { lowest: f64, rise: f64, has_holes: bool },
}

impl Values {
    pub fn at(self, x: u32, y: u32) -> f64 {
        match self {
            Self::One(value) => value,
            Self::Terraces { has_holes: true, .. } if (7 * x + 13 * y) % 41 == 5 => f64::NAN,
            Self::Terraces { lowest, rise, .. } => lowest + rise * f64::from((x / 9 + y / 7) % 3),
        }
    }
}

/// Picks calls that suit a field. Most fall near a few places, so that they meet one another.
pub struct Picker {
    pub dice: Dice,
    options: Options,
    busy_places: [[f64; 2]; 2],
    /// Half of all pickers write only in places, which leaves flat ground untouched.
    writes_whole_grid: bool,
}

impl Picker {
    pub fn new(seed: u64, options: &Options) -> Self {
        // One is on rough ground, and one at a corner of four tiles on flat ground.
        let (busy_places, mut dice) = ([[20.0, 16.0], [96.0, 32.0]], Dice::new(seed));
        Self { writes_whole_grid: dice.below(2) == 0, dice, options: options.clone(), busy_places }
    }

    /// `poses` are those last given to the field's bodies.
    pub fn call(&mut self, field: &Field, poses: &[Pose]) -> Call {
        let count = poses.len() as u32;
        let body = self.dice.below(count.max(1)) as usize;
        match self.dice.below(100) {
            44..52 | 97.. if count > 0 && self.is_dynamic() => self.drive(poses, body),
            0..14 => self.edit(),
            14..26 => self.pour(poses),
            26..29 => self.set_layers(field),
            29..32 => self.move_pair(field),
            32..52 => Call::Step(if self.one_in(8) { 0.0 } else { self.dice.between(0.002, 0.02) }),
            52..55 => Call::Settle { cancel_at_report: None },
            55..58 => Call::Settle { cancel_at_report: Some(self.dice.below(2) as usize) },
            58 => Call::MarkStart,
            59..61 => {
                let repose_angle = self.one_in(2).then(|| self.dice.between(0.5, 0.9));
                Call::Reset { seed: self.dice.below(1000).into(), repose_angle }
            }
            61 => Call::CloseWindows,
            62..64 => Call::TakeChanges { most: [1, 3, usize::MAX][self.dice.below(3) as usize] },
            64..70 if count < MOST_BODIES => self.add_body(),
            _ if count == 0 => self.add_body(),
            70..72 => Call::RemoveBody(body),
            72..75 => Call::Teleport(body, self.pose()),
            75..77 => Call::SetBodyOptions(body, self.body_options()),
            77..82 => Call::SetForceOptions(body, self.force_options()),
            82..85 => {
                let [linear, angular, belt] = [(); 3].map(|()| self.dice.vector(1.0).into());
                Call::SetVelocity(body, Velocity { linear, angular, belt })
            }
            85..88 => self.set_dynamics(field, body),
            88..94 => self.move_all(poses, poses[body]),
            _ => Call::SetPose(body, self.pose_near(poses[body])),
        }
    }

    /// A write to the terrain, or `disturb`.
    pub fn edit(&mut self) -> Call {
        let kind = self.dice.below(10);
        let rect = self.rect(self.writes_whole_grid || kind > 6);
        // Only one value keeps a large field small.
        let is_vast = rect.samples() > window(&self.options).samples();
        match kind {
            0..3 => Call::WriteHeights(
                rect,
                [Write::Edit, Write::Survey][self.dice.below(2) as usize],
                self.values(0.0, is_vast),
            ),
            3 => Call::WriteBedrock(rect, self.values(-0.3, is_vast)),
            4 => Call::WriteMaterials(rect, (self.one_in(2) || is_vast).then(|| self.material())),
            5..7 => Call::WriteStratum(rect, self.material(), self.values(-0.1, is_vast)),
            _ => Call::Disturb(rect),
        }
    }

    pub fn one_in(&mut self, count: u32) -> bool {
        self.dice.below(count) == 0
    }

    fn is_dynamic(&self) -> bool {
        self.options.model == Model::Dynamic
    }

    fn extent(&self) -> [u32; 2] {
        let Rect { width, height, .. } = window(&self.options);
        [width, height]
    }

    fn place(&mut self) -> [f64; 2] {
        if self.one_in(6) {
            return self.extent().map(|size| self.dice.between(-2.0, f64::from(size) + 1.0));
        }
        self.busy_places[self.dice.below(2) as usize].map(|middle| middle + self.dice.between(-6.0, 6.0))
    }

    fn small_rect(&mut self, longest: u32) -> Rect {
        let ([width, height], [x, y]) = (self.extent(), self.place());
        let (x, y) = ((x as u32).min(width - 1), (y as u32).min(height - 1));
        Rect::new(x, y, 1 + self.dice.below(longest.min(width - x)), 1 + self.dice.below(longest.min(height - y)))
    }

    fn rect(&mut self, may_be_whole: bool) -> Rect {
        let [width, height] = self.options.size;
        match self.dice.below(16) {
            0..5 if may_be_whole => Rect::new(0, 0, width, height),
            5 => Rect::new(32 * self.dice.below(3), 32 * self.dice.below(2), 32, 32),
            // Refused, which must leave no trace either.
            6 => Rect::new(1, 0, width, height),
            _ => self.small_rect(20),
        }
    }

    fn values(&mut self, middle: f64, is_one: bool) -> Values {
        let level = middle + self.dice.between(-0.4, 0.3);
        match self.dice.below(if is_one { 11 } else { 16 }) {
            0 => Values::One(f64::NAN),
            1..3 => Values::One(self.options.base_height),
            3..11 => Values::One(level),
            _ => Values::Terraces { lowest: level, rise: self.dice.between(0.0, 0.15), has_holes: self.one_in(3) },
        }
    }

    fn material(&mut self) -> u32 {
        self.dice.below(self.options.materials.len().max(1) as u32)
    }

    fn pour(&mut self, poses: &[Pose]) -> Call {
        let (place, height) = (self.place(), self.dice.between(0.0, 1.5));
        let point = match poses.get(self.dice.below(MOST_BODIES) as usize) {
            Some(pose) => (DVec3::from(pose.position) + DVec3::from(upright(&self.options, [0.1, 0.0, height]))).into(),
            None => point_at(&self.options, place, height),
        };
        // The smallest are parts of a height step, which wait for the next pour.
        let most = [1e-4, 0.02, 0.1][self.dice.below(3) as usize];
        let is_thrown = self.is_dynamic() && self.one_in(2);
        let speed = is_thrown.then(|| [2.0, 20.0, 700.0][self.dice.below(3) as usize]);
        let velocity = speed.map(|speed| self.dice.vector(speed).into());
        Call::Pour { point, velocity, volume: self.dice.between(0.0, most), material: self.material() }
    }

    fn set_layers(&mut self, field: &Field) -> Call {
        let (rect, mut layers) = (self.small_rect(6), Vec::new());
        let mut level = field.heights(rect).unwrap().into_iter().fold(-1.0, f64::max);
        for _ in 0..self.dice.below(3) {
            let [gap, thickness, soil] = [10, 5, 12].map(|most| f64::from(self.dice.below(most)) * 0.02);
            layers.push(Layer { bottom: level + gap, top: level + gap + thickness, soil, material: self.material() });
            level += gap + thickness + soil;
        }
        Call::SetLayers(rect, layers)
    }

    /// An unstable pair if there is one, since a stable one does nothing.
    fn move_pair(&mut self, field: &Field) -> Call {
        let ([width, height], layer) = (self.extent(), self.one_in(3).then_some(0));
        let pairs = (0..height).flat_map(|y| (1..width).map(move |x| Pair { from: [x - 1, y], layer, to: [x, y] }));
        let has_source = |pair: &Pair| layer.is_none() || field.layers(pair.from[0], pair.from[1]).unwrap().count() > 0;
        let unstable: Vec<_> = pairs.filter(has_source).filter(|&pair| field.check_pair(pair) != Ok(0)).collect();
        let choice = unstable.get(self.dice.below(unstable.len().max(1) as u32) as usize);
        Call::MovePair(choice.copied().unwrap_or(Pair { from: [3, 3], layer, to: [3, 4] }))
    }

    fn add_body(&mut self) -> Call {
        let [a, b, c] = [(); 3].map(|()| self.dice.between(0.08, 0.4));
        let up = |vector| upright(&self.options, vector);
        let (joint, width) = ([0.0; 3], 0.7);
        let tray = Geometry::Box { half_extents: up([0.5, 0.4, 0.04]) };
        let shapes = match self.dice.below(9) {
            0 => vec![Geometry::Sphere { radius: a }.into()],
            1 => vec![Geometry::Cylinder { radius: a, half_length: b }.into()],
            2 => vec![Geometry::Blade { joint, base: up([0.0, 0.0, 0.5]), teeth: up([a, 0.0, -b]), width }.into()],
            3 => {
                let post = Geometry::Capsule { radius: 0.1, half_length: c };
                vec![tray.into(), Shape { geometry: post, offset: Pose::at(up([0.4, 0.0, -c])) }]
            }
            4 => {
                let vertices = &[[-0.4, 0.0, -0.1], [0.5, 0.0, 0.1], [0.0, 0.6, 0.2], [-0.1, 0.1, 0.5]];
                vec![Geometry::Mesh { vertices, triangles: &[[0, 1, 2], [0, 3, 1]], scale: [1.0; 3] }.into()]
            }
            5..7 => vec![tray.into()],
            _ => {
                vec![Geometry::Bucket { joint, base: up([0.0, 0.0, -0.5]), teeth: up([0.7, 0.0, -0.5]), width }.into()]
            }
        };
        Call::AddBody(shapes, self.pose(), self.body_options())
    }

    fn turn(&mut self, most_yaw: f64, most_tilt: f64) -> DQuat {
        let yaw = DVec3::from(upright(&self.options, [0.0, 0.0, self.dice.between(-most_yaw, most_yaw)]));
        let tilt = if self.one_in(2) { self.dice.vector(most_tilt) } else { DVec3::ZERO };
        DQuat::from_scaled_axis(yaw + tilt)
    }

    fn pose(&mut self) -> Pose {
        let (place, height) = (self.place(), self.dice.between(-0.5, 0.8));
        pose_of(point_at(&self.options, place, height).into(), self.turn(3.0, 0.5))
    }

    fn pose_near(&mut self, last: Pose) -> Pose {
        let (position, rotation) = parts_of(last);
        // From a part of a cell to a sweep that is long enough to cancel.
        let share = [0.005, 0.05, 0.3, 1.0][self.dice.below(4) as usize];
        let goal = DVec3::from(self.pose().position);
        let travel = (goal - position).clamp_length_max(3.0) * share;
        pose_of(position + travel, self.turn(share, share / 2.0) * rotation)
    }

    fn move_all(&mut self, poses: &[Pose], lead: Pose) -> Call {
        let ((from, was), (to, now)) = (parts_of(lead), parts_of(self.pose_near(lead)));
        let turn = now * was.inverse();
        let moved =
            poses.iter().map(|&pose| parts_of(pose)).map(|(at, own)| pose_of(to + turn * (at - from), turn * own));
        Call::SetAllPoses(moved.collect())
    }

    /// A steady move of one body or of them all, from a crawl to a slash, and with a spin.
    fn drive(&mut self, poses: &[Pose], lead: usize) -> Call {
        let (dt, moves_all) = (self.dice.between(0.002, 0.05), self.one_in(2));
        let (from, share) = (DVec3::from(poses[lead].position), [0.0, 0.02, 0.15][self.dice.below(3) as usize]);
        let travel = (DVec3::from(self.pose().position) - from).clamp_length_max(2.0) * share;
        let spin = self.turn(0.05, 0.3).to_scaled_axis();
        let row = |step: u32| {
            let (to, turn) = (from + travel * f64::from(step), DQuat::from_scaled_axis(spin * f64::from(step)));
            let moved = |(at, own): (DVec3, DQuat)| pose_of(to + turn * (at - from), turn * own);
            let each = |(body, &pose)| if moves_all || body == lead { moved(parts_of(pose)) } else { pose };
            poses.iter().enumerate().map(each).collect()
        };
        Call::Drive { rows: (1..=6).map(row).collect(), belt: self.one_in(3).then(|| self.dice.vector(8.0).into()), dt }
    }

    fn body_options(&mut self) -> BodyOptions {
        let mut options = BodyOptions::default();
        (options.displaces, options.carries) = (!self.one_in(6), !self.one_in(6));
        options
    }

    /// For a body with forces if there is one, since any other refuses.
    fn set_dynamics(&mut self, field: &Field, otherwise: usize) -> Call {
        let body = field.bodies().position(|id| field.force_options(id) != Ok(ForceOptions::NONE));
        Call::SetDynamics(body.unwrap_or(otherwise), (!self.one_in(5)).then(|| Box::new(self.dynamics())))
    }

    /// That of a link with up to six joints.
    fn dynamics(&mut self) -> Dynamics {
        let joints: Vec<[f64; 6]> =
            (0..self.dice.below(7)).map(|_| [(); 6].map(|()| self.dice.between(-0.1, 0.1))).collect();
        let entry = |row: usize, column: usize| joints.iter().map(|joint| joint[row] * joint[column]).sum();
        let mut dynamics = Dynamics::new(from_fn(|row| from_fn(|column| entry(row, column))));
        dynamics.other_forces.force = self.dice.vector(800.0).into();
        dynamics.other_forces.torque = self.dice.vector(50.0).into();
        dynamics.free_acceleration = [(); 6].map(|()| self.dice.between(-5.0, 5.0));
        if self.one_in(8) {
            // Refused, which must leave no trace either.
            dynamics.mobility[0][1] += 1.0;
        }
        dynamics
    }

    fn force_options(&mut self) -> ForceOptions {
        let mut options = ForceOptions::NONE;
        if !self.one_in(6) {
            [options.load, options.cutting, options.bearing, options.traction] = [(); 4].map(|()| !self.one_in(5));
            (options.mass, options.inertia) = if self.one_in(2) { (80.0, [4.0, 5.0, 6.0]) } else { (0.0, [0.0; 3]) };
        }
        options
    }
}
