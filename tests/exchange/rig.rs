//! A field, an exchange and a pool, with checks that look only at the field and the pool.

use std::f64::consts::PI;

use glam::{DVec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use talus::{
    Result,
    exchange::{self, Exchange, GrainState},
    sleep::{Grain, WakeVolume},
    soil::{self, Field, Format, Up, Window},
};

use super::pool::PlainPool;

pub const RADIUS: f64 = 0.02;
pub const DT: f64 = 0.01;

/// A small halo keeps the windows small.
pub fn options() -> exchange::Options {
    let mut options = exchange::Options::new(0.9 * RADIUS, 1.1 * RADIUS);
    (options.sleep.halo, options.sleep.quiet_steps) = (0.08, 2);
    options
}

/// 4 m square, with the height that `height` gives for x and y.
pub fn field(height: impl Fn(f64, f64) -> f64) -> Field {
    Field::from_fn(&soil::Options::new(101, 101, 0.04), |x, y| height(0.04 * f64::from(x), 0.04 * f64::from(y)))
        .unwrap()
}

pub fn ball(x: f64, y: f64, z: f64) -> WakeVolume {
    WakeVolume::sphere([x, y, z], 0.1)
}

pub fn exported(field: &Field, window: Window) -> Vec<f64> {
    let (mut format, mut heights) = (Format::default(), Vec::new());
    format.window = window;
    heights.resize(field.grid().samples(), 0.0);
    field.export(&[field.grid()], &format, |x, y, it| heights[(x + y * field.grid().width) as usize] = it).unwrap();
    heights
}

/// Finds the grains near a point.
pub struct Neighbours<'a>(FxHashMap<[i64; 3], Vec<(usize, &'a Grain)>>);

impl<'a> Neighbours<'a> {
    const CELL: f64 = 4.0 * RADIUS;

    pub fn of(grains: &'a [Grain]) -> Self {
        let mut cells = FxHashMap::<_, Vec<_>>::default();
        for (index, grain) in grains.iter().enumerate() {
            cells.entry(grain.position.map(|it| (it / Self::CELL).floor() as i64)).or_default().push((index, grain));
        }
        Self(cells)
    }

    /// Each with its index and the distance to its skin. All that are within 2.5 radii are among them.
    pub fn near(&self, point: [f64; 3]) -> impl Iterator<Item = (usize, &'a Grain, f64)> {
        let [x, y, z] = point.map(|it| (it / Self::CELL).floor() as i64);
        let cells = (0..27).filter_map(move |k| self.0.get(&[x + k % 3 - 1, y + k / 3 % 3 - 1, z + k / 9 - 1]));
        cells
            .flatten()
            .map(move |&(index, it)| (index, it, DVec3::from(it.position).distance(point.into()) - it.radius))
    }
}

pub struct Rig {
    pub field: Field,
    pub exchange: Exchange,
    pub pool: PlainPool,
    pub start: i64,
}

impl Rig {
    pub fn new(field: Field, options: &exchange::Options) -> Self {
        let (exchange, start) = (Exchange::new(&field, options).unwrap(), field.totals().mass);
        Self { field, exchange, pool: PlainPool::default(), start }
    }

    /// Through snapshots, and with another pool whose grains are all dynamic.
    pub fn restored(&self) -> Self {
        let field = Field::restore(&self.field.save().unwrap(), Default::default()).unwrap();
        let mut exchange = Exchange::restore(&self.exchange.save().unwrap()).unwrap();
        let mut pool = PlainPool { id: self.pool.id + 1, fault: None, ..self.pool.clone() };
        pool.grains[exchange.stats().host_count as usize..].iter_mut().for_each(|grain| grain.fixed = false);
        exchange.attach(&mut pool).unwrap();
        Self { field, exchange, pool, start: self.start }
    }

    /// What a copy of the field weighs once it has closed its windows alone.
    pub fn mass_alone(field: &Field) -> i64 {
        let mut copy = field.try_clone().unwrap();
        copy.close_windows().unwrap();
        copy.totals().mass
    }

    pub fn update(&mut self, volumes: &[WakeVolume]) -> Result<()> {
        let outcome = self.exchange.update(&mut self.field, &mut self.pool, volumes, DT);
        assert_eq!(self.drift(), 0);
        outcome
    }

    /// The field then has exactly the mass that it began with.
    pub fn release(&mut self) {
        self.exchange.release(&mut self.field, &mut self.pool).unwrap();
        let stats = self.exchange.stats();
        assert_eq!((self.pool.grains.len(), stats.window_cells), (stats.host_count as usize, 0));
        assert_eq!((self.field.totals().mass, stats.remainder), (self.start, 0));
    }

    /// Moves the awake grains along x, and throws some of them out of the window.
    pub fn plough(&mut self, x: f64) {
        self.update(&[ball(x, 2.0, 0.0)]).unwrap();
        let first = self.exchange.stats().host_count as usize;
        for (k, grain) in self.pool.grains[first..].iter_mut().filter(|grain| !grain.fixed).enumerate() {
            grain.position[usize::from(k % 8 == 0)] += if k % 8 == 0 { 1.0 } else { 0.03 };
        }
        self.update(&[ball(x, 2.0, 0.0)]).unwrap();
        assert!(self.exchange.stats().grains_thrown > 0);
    }

    /// Weighs the pool's own grains.
    pub fn drift(&self) -> i64 {
        let (totals, density) = (self.field.totals(), self.exchange.options().density);
        let weigh =
            |grain: &Grain| (4.0 / 3.0 * PI * grain.radius.powi(3) * density / totals.step_volume).round() as i64;
        let stats = self.exchange.stats();
        let grains = &self.pool.grains[stats.host_count as usize..];
        totals.mass + grains.iter().map(weigh).sum::<i64>() + stats.remainder - self.start
    }

    /// Turns a vector with z up into the field's axes, and back.
    pub fn swap(&self, vector: impl Into<DVec3>) -> DVec3 {
        if self.field.options().up == Up::Y { vector.into().xzy() } else { vector.into() }
    }

    /// The grains that `is_new` overlap no other.
    pub fn check_no_overlap(&self, is_new: impl Fn(&Grain) -> bool) {
        let neighbours = Neighbours::of(&self.pool.grains);
        for (index, grain) in self.pool.grains.iter().enumerate().filter(|(_, grain)| is_new(grain)) {
            for (other, _, distance) in neighbours.near(grain.position) {
                assert!(other == index || distance >= grain.radius, "{grain:?} overlaps {:?}", self.pool.grains[other]);
            }
        }
    }

    /// Whether a grain that leaves `from` in a straight line runs into a fixed grain of the rim within `length`.
    pub fn meets_rim(
        &self,
        neighbours: &Neighbours,
        states: &[GrainState],
        from: DVec3,
        way: DVec3,
        length: f64,
    ) -> bool {
        (0..(length / RADIUS) as u32).any(|k| {
            let mut near = neighbours.near((from + self.swap(way) * (RADIUS * f64::from(k))).into());
            near.any(|(index, it, distance)| states[index] == GrainState::Rim && it.fixed && distance < 0.9 * RADIUS)
        })
    }
}
