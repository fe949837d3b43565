//! A field's materials in whole steps and mass units, and the exchange of soil between them.

use glam::IVec2;

use super::{
    Material, Options,
    rule::{self, HIGHEST, Source, Surface},
};

/// Some loose soil.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Lump {
    pub steps: i64,
    pub material: u8,
}

/// The way to a neighbouring cell.
#[derive(Clone, Copy)]
pub(crate) struct Direction {
    pub offset: IVec2,
    /// 0 along an axis, 1 on a diagonal, 2 for a knight's move.
    pub length: usize,
}

impl Direction {
    /// The two cells that a long move passes, from its start.
    #[inline]
    pub fn between(self) -> [IVec2; 2] {
        let IVec2 { x, y } = self.offset;
        match (x.abs(), y.abs()) {
            (2, _) => [IVec2::new(x / 2, 0), IVec2::new(x / 2, y)],
            (_, 2) => [IVec2::new(0, y / 2), IVec2::new(x, y / 2)],
            _ => [IVec2::new(x, 0), IVec2::new(0, y)],
        }
    }
}

/// The first 4, 8 or 16 are a neighbourhood. Each one with an even index points along or up, and the next is its opposite.
pub(crate) const DIRECTIONS: [Direction; 16] = {
    let forward = [(1, 0, 0), (0, 1, 0), (1, 1, 1), (-1, 1, 1), (2, 1, 2), (-2, 1, 2), (1, 2, 2), (-1, 2, 2)];
    let mut all = [Direction { offset: IVec2::ZERO, length: 0 }; 16];
    let mut index = 0;
    while index < 16 {
        let ((x, y, length), sign) = (forward[index / 2], 1 - 2 * (index as i32 % 2));
        all[index] = Direction { offset: IVec2::new(x * sign, y * sign), length };
        index += 1;
    }
    all
};

/// A bit for each of `directions` that passes `test`. The first four are constants, so that their tests unroll.
#[inline(always)]
pub(crate) fn each_way(directions: &[Direction], test: impl Fn(Direction) -> bool) -> u32 {
    let mut ways = 0;
    for (index, &way) in DIRECTIONS[..4].iter().enumerate() {
        ways |= u32::from(test(way)) << index;
    }
    for (index, &way) in directions.iter().enumerate().skip(4) {
        ways |= u32::from(test(way)) << index;
    }
    ways
}

#[derive(Clone)]
pub(crate) struct Entry {
    pub material: Material,
    /// The largest stable difference, for each length of move.
    pub limits: [i32; 3],
    pub bank_density: i64,
    pub loose_density: i64,
    /// Mass left over from making whole steps of this material: less than one step's.
    pub remainder: i64,
}

#[derive(Clone)]
pub(crate) struct Palette {
    pub entries: Vec<Entry>,
}

impl Palette {
    pub fn new(options: &Options) -> Self {
        let entry = |material: Material| {
            let rise = options.cell_size * libm::tan(material.repose_angle) / options.height_step;
            // A limit of 0 would swap one step back and forth for ever.
            let limit = |squared: f64| libm::round(squared.sqrt() * rise).clamp(1.0, f64::from(2 * HIGHEST)) as i32;
            let (bank_density, loose_density) = (material.bank_density().into(), material.loose_density().into());
            Entry { material, limits: [1.0, 2.0, 5.0].map(limit), bank_density, loose_density, remainder: 0 }
        };
        let plain = options.materials.is_empty().then(|| Material::plain(options.repose_angle));
        Self { entries: plain.into_iter().chain(options.materials.iter().copied()).map(entry).collect() }
    }

    #[inline]
    pub fn get(&self, material: u8) -> &Entry {
        &self.entries[material as usize]
    }

    pub fn is_mixed(&self) -> bool {
        self.entries.len() > 1
    }

    pub fn mass(&self, lump: Lump) -> i64 {
        lump.steps * self.get(lump.material).loose_density
    }

    /// The whole steps of loose `material` that `mass` makes. The rest waits for the next call.
    pub fn loosen(&mut self, mass: i64, material: u8) -> Lump {
        let entry = &mut self.entries[material as usize];
        let total = mass + entry.remainder;
        entry.remainder = total % entry.loose_density;
        Lump { steps: total / entry.loose_density, material }
    }

    /// `lump` as the same mass of `material`.
    #[inline]
    pub fn convert(&mut self, lump: Lump, material: u8) -> Lump {
        if lump.material == material { lump } else { self.loosen(self.mass(lump), material) }
    }

    /// Two lumps as one, of the larger one's material.
    pub fn merge(&mut self, a: Lump, b: Lump) -> Lump {
        let material = if a.steps >= b.steps { a.material } else { b.material };
        Lump { steps: self.convert(a, material).steps + self.convert(b, material).steps, material }
    }

    /// Takes from `lump` what fits in `room` steps of `material`, and gives those steps.
    #[inline]
    pub fn pour(&mut self, lump: &mut Lump, material: u8, room: i32) -> i32 {
        let mut fits = i64::from(room.max(0));
        if lump.material != material {
            fits = fits * self.get(material).loose_density / self.get(lump.material).loose_density;
        }
        let taken = lump.steps.min(fits);
        lump.steps -= taken;
        self.convert(Lump { steps: taken, ..*lump }, material).steps as i32
    }

    /// How many steps leave `source`, of material `from`, for `target`, where they become material `to`.
    #[inline(always)]
    pub fn avalanche(&self, source: Source, from: u8, target: Surface, to: u8, length: usize) -> i32 {
        let amount = rule::amount(source, target, self.get(from).limits[length]);
        if amount <= 0 || from == to {
            return amount;
        }
        // Soil that grows as it lands must still fit, and must not rise above its source and flow back.
        let (from, to) = (self.get(from).loose_density, self.get(to).loose_density);
        let level = i64::from(source.top - target.top) * to / (from + to);
        level.min(i64::from(target.room()) * to / from).min(amount.into()) as i32
    }
}
