//! A field's materials in whole steps and mass units, and lumps of them.
//!
//! A step of soil never changes its material, so the steps of each are exact on their own.

use glam::IVec2;

use super::{
    mixtures::{COMMON, Mixtures, share_of},
    packing,
};
use crate::{
    Result, memory,
    soil::{
        base::{
            blend::Blend,
            material::Material,
            options::{MAX_MATERIALS, Options},
            parts::Part,
            rule::{HIGHEST, Source},
        },
        shape::stamp::Span,
        terrain::GridLayer,
    },
};

/// Some loose soil.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Lump {
    pub steps: i64,
    pub blend: Blend,
}

impl Lump {
    #[inline(always)]
    pub fn pure(steps: i64, material: u8) -> Self {
        Self { steps, blend: Blend::pure(material) }
    }

    /// Takes up to `most` steps out of it.
    #[inline(always)]
    pub fn take(&mut self, most: i64) -> Self {
        let steps = self.steps.min(most.max(0));
        self.steps -= steps;
        Self { steps, ..*self }
    }
}

#[derive(Clone)]
pub(crate) struct Entry {
    pub material: Material,
    /// The largest stable difference, for each length of move.
    pub limits: [i32; 3],
    /// The tallest wall of its bank, in steps.
    critical_height: i32,
    /// The tangent of its `traction_angle`.
    pub traction_friction: f64,
    /// Its [`Material::surface_capacity`].
    pub capacity: [f64; 2],
    pub bank_density: i64,
    pub loose_density: i64,
    /// The most that pressing shortens its loose soil by, as a share.
    pub packing: f64,
    /// Mass left over from making whole steps of this material: less than one step's.
    pub(super) remainder: i64,
}

impl Entry {
    #[inline]
    pub fn density(&self, is_bank: bool) -> i64 {
        if is_bank { self.bank_density } else { self.loose_density }
    }
}

/// A number for a cell, with which its neighbours' make no rows or stripes.
#[inline]
pub(crate) fn place(cell: IVec2) -> u32 {
    (cell.x as u32).wrapping_add((cell.y as u32).wrapping_mul(1031))
}

pub(crate) struct Palette {
    pub(super) entries: Vec<Entry>,
    pub(super) mixtures: Mixtures,
}

impl Palette {
    pub fn new(options: &Options) -> Result<Self> {
        let entry = |material: Material| {
            let steps = |metres: f64| libm::round(metres / options.height_step).min(f64::from(2 * HIGHEST)) as i32;
            let rise = options.cell_size * libm::tan(material.repose_angle) / options.height_step;
            // A limit of 0 would swap one step back and forth for ever.
            let limit = |squared: f64| libm::round(squared.sqrt() * rise).clamp(1.0, f64::from(2 * HIGHEST)) as i32;
            Entry {
                material,
                limits: [1.0, 2.0, 5.0].map(limit),
                critical_height: steps(material.critical_height(options.gravity)),
                capacity: material.surface_capacity(),
                traction_friction: libm::tan(material.traction_angle),
                bank_density: material.bank_density().into(),
                loose_density: material.loose_density().into(),
                packing: packing::greatest_strain(&material),
                remainder: 0,
            }
        };
        let plain = options.materials.is_empty().then(|| Material::plain(options.repose_angle));
        let entries = memory::collect(plain.into_iter().chain(options.materials.iter().copied()).map(entry))?;
        Ok(Self { mixtures: Mixtures::new(entries.len())?, entries })
    }

    pub fn try_clone(&self) -> Result<Self> {
        Ok(Self { mixtures: self.mixtures.try_clone()?, ..self.with_limits(|limit| limit)? })
    }

    #[inline]
    pub fn get(&self, material: u8) -> &Entry {
        &self.entries[material as usize]
    }

    /// The same materials with other limits, for the terrain alone.
    pub fn with_limits(&self, change: impl Fn(i32) -> i32) -> Result<Self> {
        let entries = self.entries.iter().map(|entry| Entry { limits: entry.limits.map(&change), ..*entry });
        Ok(Self { entries: memory::collect(entries)?, mixtures: Mixtures::default() })
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn is_mixed(&self) -> bool {
        self.entries.len() > 1
    }

    #[inline(always)]
    pub fn limits(&self, blend: Blend) -> &[i32; 3] {
        blend.material().map_or_else(|id| &self.mixtures.get(id).limits, |material| &self.get(material).limits)
    }

    /// In mass units. A share of a mixture has that mixture's mean density.
    #[inline]
    pub fn mass(&self, lump: Lump) -> i64 {
        match lump.blend.material() {
            Ok(material) => lump.steps.wrapping_mul(self.get(material).loose_density),
            Err(id) => (lump.steps as f64 * self.mixtures.get(id).density + 0.5) as i64,
        }
    }

    /// Hands `visit` each part of a lump from the bottom up, with its steps and whether it is bank.
    #[inline]
    pub fn each_part(&self, lump: Lump, mut visit: impl FnMut(u8, f64, bool)) {
        match lump.blend.material() {
            Ok(material) => visit(material, lump.steps as f64, false),
            Err(id) if lump.steps > 0 => {
                let share = lump.steps as f64 / self.mixtures.get(id).steps as f64;
                self.mixtures.parts(id).for_each(|(it, is_bank)| visit(it.material, it.steps as f64 * share, is_bank));
            }
            Err(_) => {}
        }
    }

    /// The material that a lump has most of.
    #[inline]
    pub fn main_material(&self, lump: Lump) -> u8 {
        lump.blend.material().unwrap_or_else(|_| {
            let mut sums = [0.0; MAX_MATERIALS];
            self.each_part(lump, |material, steps, _| sums[usize::from(material)] += steps);
            (0..self.entries.len()).rev().max_by(|&a, &b| sums[a].total_cmp(&sums[b])).unwrap_or(0) as u8
        })
    }

    /// One of a lump's materials. Over many `place`s, each comes as often as its share.
    #[inline]
    pub fn some_material(&self, lump: Lump, place: u32) -> u8 {
        match lump.blend.material() {
            Err(id) if lump.steps > 0 => self.material_at(id, share_of(self.mixtures.get(id).steps, place)),
            material => material.unwrap_or(0),
        }
    }

    /// The material at the top of a column's soil. Columns that share a mixture have no order.
    #[inline]
    pub fn top_material(&self, lump: Lump, place: u32) -> u8 {
        self.own_mixture(lump)
            .filter(|_| lump.steps > 0)
            .map_or_else(|| self.some_material(lump, place), |id| self.material_at(id, 0))
    }

    fn material_at(&self, mixture: usize, mut depth: i64) -> u8 {
        let is_there = |(part, _): &(Part, bool)| {
            depth -= part.steps;
            depth < 0
        };
        self.mixtures.parts(mixture).rfind(is_there).map_or(0, |it| it.0.material)
    }

    /// The steps of bank in a column's soil.
    #[inline]
    pub fn bank_steps(&self, lump: Lump) -> i64 {
        lump.blend.material().err().filter(|_| lump.steps > 0).map_or(0, |id| self.mixtures.get(id).bank_steps)
    }

    /// `source` without the bank that lies under its loose soil.
    #[inline(always)]
    pub fn movable(&self, source: Source, blend: Blend) -> Source {
        let loose = source.soil - self.bank_steps(Lump { steps: source.soil.into(), blend }) as i32;
        if loose > 0 { Source { soil: loose, ..source } } else { source }
    }

    /// The whole steps of loose `material` that `mass` makes. The rest waits for the next call.
    pub(super) fn loosen(&mut self, mass: i64, material: u8) -> Lump {
        let entry = &mut self.entries[material as usize];
        let total = mass + entry.remainder;
        entry.remainder = total % entry.loose_density;
        Lump::pure(total / entry.loose_density, material)
    }

    /// Works out a mixture's means. Bare bank stands as its top part's wall does.
    pub(super) fn refresh(&mut self, id: usize) -> Lump {
        let (mut mass, mut limits, mut wall) = (0.0, [0.0; 3], [0; 3]);
        for (part, is_bank) in self.mixtures.parts(id) {
            let (entry, steps) = (self.get(part.material), part.steps as f64);
            mass += steps * entry.density(is_bank) as f64;
            if is_bank {
                wall = entry.limits.map(|limit| limit.max(entry.critical_height));
            } else {
                limits.iter_mut().zip(entry.limits).for_each(|(sum, limit)| *sum += steps * f64::from(limit));
            }
        }
        let mixture = *self.mixtures.get(id);
        let loose = (mixture.steps - mixture.bank_steps) as f64;
        let limits = if loose > 0.0 { limits.map(|sum| (sum / loose + 0.5) as i32) } else { wall };
        self.mixtures.set_means(id, mass / mixture.steps as f64, limits);
        Lump { steps: mixture.steps, blend: Blend::mixed(id) }
    }

    /// The mixture that a lump is all of.
    #[inline(always)]
    fn own_mixture(&self, lump: Lump) -> Option<usize> {
        lump.blend.material().err().filter(|&id| id != COMMON && self.mixtures.get(id).steps == lump.steps)
    }

    /// Uses a loose lump up, and hands `give` its pieces from the bottom up.
    #[inline(always)]
    pub(super) fn drain(&mut self, lump: Lump, mut give: impl FnMut(Part)) {
        match lump.blend.material() {
            _ if lump.steps == 0 => {}
            Ok(material) => give(Part { steps: lump.steps, material }),
            Err(id) => self.mixtures.draw(id, lump.steps, |_, part| give(part)),
        }
    }

    /// One lump on another, as one.
    #[inline(always)]
    pub(super) fn merge(&mut self, below: Lump, above: Lump) -> Lump {
        let steps = below.steps + above.steps;
        if below.blend == above.blend || below.steps == 0 || above.steps == 0 {
            return Lump { steps, blend: if below.steps == 0 { above.blend } else { below.blend } };
        }
        Lump { steps, blend: self.mix(below, above) }
    }

    #[inline(never)]
    fn mix(&mut self, below: Lump, above: Lump) -> Blend {
        let id = self.own_mixture(below).unwrap_or_else(|| self.mixtures.make());
        for lump in [below, above].into_iter().filter(|lump| lump.blend != Blend::mixed(id)) {
            match lump.blend.material() {
                Ok(material) => self.mixtures.add(id, Part { steps: lump.steps, material }, false),
                Err(from) => self.mixtures.draw(from, lump.steps, |mixtures, part| mixtures.add(id, part, false)),
            }
        }
        self.refresh(id).blend
    }

    /// Takes `steps` off the top of the soil on a body's column. Bank swells.
    #[inline(always)]
    pub(super) fn take_top(&mut self, soil: &mut Lump, steps: i64) -> Lump {
        match self.own_mixture(*soil) {
            Some(id) if steps > 0 && (steps < soil.steps || self.mixtures.get(id).bank_count > 0) => {
                self.peel(id, soil, steps)
            }
            _ => soil.take(steps),
        }
    }

    #[inline(never)]
    fn peel(&mut self, id: usize, soil: &mut Lump, steps: i64) -> Lump {
        let (left, mut taken) = (soil.steps - steps, Lump::default());
        while soil.steps > left {
            let (Part { steps, material }, is_bank) = self.mixtures.take_top(id, soil.steps - left);
            let piece = self.loosen(steps * self.get(material).density(is_bank), material);
            (soil.steps, taken) = (soil.steps - steps, self.merge(piece, taken));
        }
        if left > 0 {
            let mut parts = self.mixtures.parts(id);
            let only = parts.next().filter(|&(_, is_bank)| !is_bank && parts.next().is_none());
            drop(parts);
            match only {
                Some(_) => soil.blend = Blend::pure(self.mixtures.take_top(id, left).0.material),
                None => _ = self.refresh(id),
            }
        }
        taken
    }

    /// Lays all of a lump on soil that is `steps` thick.
    #[inline(always)]
    pub(super) fn lay_on(&mut self, (steps, blend): (&mut i32, &mut Blend), lump: Lump) {
        let all = self.merge(Lump { steps: (*steps).into(), blend: *blend }, lump);
        (*steps, *blend) = (all.steps as i32, all.blend);
    }

    /// Like [`take_top`](Self::take_top), from soil that is `steps` thick.
    #[inline(always)]
    pub(super) fn take_from(&mut self, (steps, blend): (&mut i32, &mut Blend), taken: i64) -> Lump {
        let mut soil = Lump { steps: (*steps).into(), blend: *blend };
        let taken = self.take_top(&mut soil, taken);
        (*steps, *blend) = (soil.steps as i32, soil.blend);
        taken
    }

    /// Moves as much of `lump` as fits, and at most `most` steps, onto a span.
    #[inline]
    pub(super) fn put_on_span(&mut self, span: &mut Span, lump: &mut Lump, most: i32) {
        let part = lump.take(span.surface().room().min(most).into());
        self.lay_on((&mut span.soil, &mut span.blend), part);
    }
}

impl Span {
    #[inline(always)]
    pub(crate) fn lump(&self) -> Lump {
        Lump { steps: self.soil.into(), blend: self.blend }
    }
}

impl GridLayer {
    #[inline(always)]
    pub(crate) fn lump(&self) -> Lump {
        Lump { steps: self.soil.into(), blend: self.blend }
    }
}
