//! A field's materials in whole steps and mass units, and the exchange of soil between them.

use super::packing;
use crate::{
    Result, memory,
    soil::{
        base::{
            material::Material,
            options::Options,
            rule::{self, HIGHEST, Source, Surface},
        },
        shape::stamp::Span,
    },
};

/// Some loose soil.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Lump {
    pub steps: i64,
    pub material: u8,
}

#[derive(Clone)]
pub(crate) struct Entry {
    pub material: Material,
    /// The largest stable difference, for each length of move.
    pub limits: [i32; 3],
    /// The tangents of its `friction_angle` and of its `traction_angle`.
    pub friction: f64,
    pub traction_friction: f64,
    pub bank_density: i64,
    pub loose_density: i64,
    /// The most mass units that pressing packs into one column.
    pub(super) packing: i64,
    /// Mass left over from making whole steps of this material: less than one step's.
    pub(super) remainder: i64,
}

pub(crate) struct Palette {
    pub(super) entries: Vec<Entry>,
}

impl Palette {
    pub fn new(options: &Options) -> Result<Self> {
        let entry = |material: Material| {
            let rise = options.cell_size * libm::tan(material.repose_angle) / options.height_step;
            // A limit of 0 would swap one step back and forth for ever.
            let limit = |squared: f64| libm::round(squared.sqrt() * rise).clamp(1.0, f64::from(2 * HIGHEST)) as i32;
            let (bank_density, loose_density) = (material.bank_density().into(), material.loose_density().into());
            let (limits, traction_friction) = ([1.0, 2.0, 5.0].map(limit), libm::tan(material.traction_angle));
            let packing = packing::capacity(material.swell, loose_density, options.height_step);
            let friction = libm::tan(material.friction_angle);
            Entry { material, limits, friction, traction_friction, bank_density, loose_density, packing, remainder: 0 }
        };
        let plain = options.materials.is_empty().then(|| Material::plain(options.repose_angle));
        Ok(Self { entries: memory::collect(plain.into_iter().chain(options.materials.iter().copied()).map(entry))? })
    }

    pub fn try_clone(&self) -> Result<Self> {
        self.with_limits(|limit| limit)
    }

    #[inline]
    pub fn get(&self, material: u8) -> &Entry {
        &self.entries[material as usize]
    }

    /// The same materials with other limits.
    pub fn with_limits(&self, change: impl Fn(i32) -> i32) -> Result<Self> {
        let entries = self.entries.iter().map(|entry| Entry { limits: entry.limits.map(&change), ..*entry });
        Ok(Self { entries: memory::collect(entries)? })
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn is_mixed(&self) -> bool {
        self.entries.len() > 1
    }

    pub fn mass(&self, lump: Lump) -> i64 {
        lump.steps.wrapping_mul(self.get(lump.material).loose_density)
    }

    /// The whole steps of loose `material` that `mass` makes. The rest waits for the next call.
    pub(super) fn loosen(&mut self, mass: i64, material: u8) -> Lump {
        let entry = &mut self.entries[material as usize];
        let total = mass + entry.remainder;
        entry.remainder = total % entry.loose_density;
        Lump { steps: total / entry.loose_density, material }
    }

    /// `lump` as the same mass of `material`.
    #[inline]
    pub(super) fn convert(&mut self, lump: Lump, material: u8) -> Lump {
        if lump.material == material { lump } else { self.loosen(self.mass(lump), material) }
    }

    /// Two lumps as one, of the larger one's material.
    pub(super) fn merge(&mut self, a: Lump, b: Lump) -> Lump {
        let material = if a.steps >= b.steps { a.material } else { b.material };
        Lump { steps: self.convert(a, material).steps + self.convert(b, material).steps, material }
    }

    /// Takes from `lump` what fits in `room` steps of `material`, and gives those steps.
    #[inline]
    pub(super) fn pour(&mut self, lump: &mut Lump, material: u8, room: i32) -> i32 {
        let mut fits = i64::from(room.max(0));
        if lump.material != material {
            fits = fits * self.get(material).loose_density / self.get(lump.material).loose_density;
        }
        let taken = lump.steps.min(fits);
        lump.steps -= taken;
        self.convert(Lump { steps: taken, ..*lump }, material).steps as i32
    }

    /// Moves as much of `lump` as fits, and at most `most` steps, onto a span.
    #[inline]
    pub(super) fn put_on_span(&mut self, span: &mut Span, lump: &mut Lump, most: i32) {
        if span.soil == 0 {
            span.material = lump.material;
        }
        span.soil += self.pour(lump, span.material, span.surface().room().min(most));
    }

    /// How many steps leave `source`, of material `from`, for `target`, where they become material `to`.
    #[inline(always)]
    pub fn avalanche(&self, source: Source, from: u8, target: Surface, to: u8, limit: i32) -> i32 {
        let amount = rule::amount(source, target, limit);
        if amount <= 0 || from == to {
            return amount;
        }
        // Soil that grows as it lands must still fit, and must not rise above its source and flow back.
        let (from, to) = (self.get(from).loose_density, self.get(to).loose_density);
        let level = i64::from(source.top - target.top) * to / (from + to);
        level.min(i64::from(target.room()) * to / from).min(amount.into()) as i32
    }
}
