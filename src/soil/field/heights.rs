//! Reads and writes the terrain: heights, materials and bedrock.

use std::fmt::Display;

use super::Field;
use crate::{
    Result,
    error::invalid,
    memory,
    soil::{
        base::{
            NONE,
            area::{Area, Rect},
            rule::LOWEST,
        },
        store::{Edit, Stratum, Values},
        terrain::{planes::Profile, tile::NO_DATA},
    },
};

/// What written heights mean in bank ground. In loose ground the two are the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Write {
    /// Work on the site: a lower height is a cut, whose walls may fail, and a higher one is loose soil.
    #[default]
    Edit,
    /// The site as found: all bank, which stays as it is until something disturbs it.
    Survey,
}

/// What a column of terrain is made of. Heights are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Strata {
    /// The top of the loose soil, or NaN for no data.
    pub height: f64,
    /// The top of what does not avalanche: the bank, or else the bedrock, or else −∞.
    pub floor: f64,
    /// The top of the bedrock, or −∞.
    pub bedrock: f64,
    /// The material at the top of the bank.
    pub bank_material: u32,
    /// The material at the top of the loose soil, or of the bank where that lies bare.
    pub loose_material: u32,
}

impl Field {
    #[inline]
    pub(super) fn metres(&self, steps: i32) -> f64 {
        if steps == NO_DATA { f64::NAN } else { f64::from(steps) * self.site.frame().unit.z }
    }

    /// Hands `put` the height of the ground in metres, with the cover on buried bodies, or NaN for no data, for each column and row counted from the corner
    /// of `rect`.
    pub fn read_heights(&self, rect: Rect, mut put: impl FnMut(u32, u32, f64)) -> Result<()> {
        let area = self.area(rect)?;
        self.site.store().ground_rows(area, NONE, |start, run| {
            let start = (start - area.min).as_uvec2();
            (start.x..).zip(run).for_each(|(x, &steps)| put(x, start.y, self.metres(steps)));
        });
        Ok(())
    }

    /// The terrain's heights in `rect`, in metres, x fastest.
    pub fn heights(&self, rect: Rect) -> Result<Vec<f64>> {
        let mut heights = memory::filled(0.0, self.area(rect)?.count())?;
        self.read_heights(rect, |x, y, height| heights[y as usize * rect.width as usize + x as usize] = height)?;
        Ok(heights)
    }

    /// What one column of terrain is made of.
    pub fn strata(&self, x: u32, y: u32) -> Result<Strata> {
        let Profile { height, floor, bedrock, material, .. } = self.site.store().profile(self.cell(x, y)?);
        let level = |steps| if steps <= LOWEST { f64::NEG_INFINITY } else { self.metres(steps) };
        let (bank_material, loose_material) =
            (self.site.store().bank_material(self.cell(x, y)?).into(), material.into());
        Ok(Strata {
            height: self.metres(height),
            floor: level(floor),
            bedrock: level(bedrock),
            bank_material,
            loose_material,
        })
    }

    /// Hands `put` the bank's material and the surface's, for each column and row counted from the corner of `rect`. The
    /// surface's is that of the loose soil, or the bank's where that lies bare.
    pub fn read_materials(&self, rect: Rect, mut put: impl FnMut(u32, u32, u32, u32)) -> Result<()> {
        let area = self.area(rect)?;
        for cell in area.cells() {
            let (at, store) = ((cell - area.min).as_uvec2(), self.site.store());
            put(at.x, at.y, store.bank_material(cell).into(), store.surface_material(cell).into());
        }
        Ok(())
    }

    /// Hands `put` the compaction for each column and row counted from the corner of `rect`: the metres of loose soil that
    /// bodies have pressed into the column, beyond its height.
    pub fn read_compaction(&self, rect: Rect, mut put: impl FnMut(u32, u32, f64)) -> Result<()> {
        let (area, store) = (self.area(rect)?, self.site.store());
        for cell in area.cells() {
            let steps =
                store.spot(cell).map_or(0, |spot| store.palette().packed_steps(store.planes(spot), spot.index()));
            let at = (cell - area.min).as_uvec2();
            put(at.x, at.y, self.metres(steps as i32));
        }
        Ok(())
    }

    /// A host's height in steps, or `NO_DATA` for NaN.
    #[inline]
    fn level(&self, name: impl Display, metres: f64) -> Result<i32> {
        if metres.is_nan() { Ok(NO_DATA) } else { self.site.frame().steps(name, metres) }
    }

    fn levels(&self, name: &str, area: Area, mut height: impl FnMut(u32, u32) -> f64) -> Result<Values<i32>> {
        collect(area, |x, y| self.level(format_args!("{name} at column {x}, row {y}"), height(x, y)))
    }

    /// Sets the terrain to what `height` gives for each column and row counted from the corner of `rect`: metres, or NaN
    /// for no data. Soil written into a body is displaced, and soil written into one of the host's layers is refused.
    pub fn write_heights(&mut self, rect: Rect, write: Write, height: impl FnMut(u32, u32) -> f64) -> Result<()> {
        let area = self.area(rect)?;
        self.set_heights(area, write, self.levels("the height", area, height)?)
    }

    /// Like [`write_heights`](Self::write_heights) with one height. The whole grid is filled at the cost of what is not flat.
    pub fn fill_heights(&mut self, rect: Rect, write: Write, height: f64) -> Result<()> {
        self.set_heights(self.area(rect)?, write, Values::Same(self.level("the height", height)?))
    }

    fn set_heights(&mut self, area: Area, write: Write, values: Values<i32>) -> Result<()> {
        let buried = self.site.store().host_spots(area).filter(|&spot| {
            let new = values.at(area, spot.cell);
            new == NO_DATA || self.site.store().host_stack(spot).any(|layer| new > layer.bottom)
        });
        if let Some(cell) = buried.map(|spot| spot.cell).min_by_key(|cell| (cell.y, cell.x)) {
            let (name, new) = (format_args!("the height at {cell}"), self.metres(values.at(area, cell)));
            return Err(invalid(name, new, "not be above the bottom of the layer there, nor no-data"));
        }
        self.edit().edit(area, &Edit::Heights { values, is_survey: write == Write::Survey })
    }

    /// Gives each column of `rect` the material that `material` names for it, by its index in the options. That is the
    /// bank's material in bank ground, and the loose soil's otherwise.
    pub fn write_materials(&mut self, rect: Rect, mut material: impl FnMut(u32, u32) -> u32) -> Result<()> {
        let area = self.area(rect)?;
        let labels =
            collect(area, |x, y| self.material(format_args!("the material at column {x}, row {y}"), material(x, y)))?;
        self.paint(area, labels, Values::Same(i32::MAX))
    }

    /// Like [`write_materials`](Self::write_materials) with one. The whole grid is filled at the cost of what is not flat.
    pub fn fill_materials(&mut self, rect: Rect, material: u32) -> Result<()> {
        let (area, label) = (self.area(rect)?, self.material("material", material)?);
        self.paint(area, Values::Same(label), Values::Same(i32::MAX))
    }

    /// Makes the bank of `rect` one `material` under the heights that `top` gives: metres, or NaN to leave a column as it
    /// is. In loose ground it is the loose soil. Write the heights first, and then the strata from the top one down.
    ///
    /// ```
    /// use talus::soil::{Field, Options, Preset, Write};
    ///
    /// let mut options = Options::new(64, 64, 0.1);
    /// (options.materials, options.bank) = (vec![Preset::Loam.into(), Preset::StiffClay.into()], true);
    /// let mut field = Field::new(&options)?;
    /// field.write_stratum(field.grid(), 1, |x, _| -0.3 - 0.01 * f64::from(x))?;
    /// field.fill_heights(field.grid(), Write::Edit, -0.5)?;
    /// assert_eq!([field.strata(0, 0)?.bank_material, field.strata(63, 0)?.bank_material], [1, 0]);
    /// # Ok::<(), talus::Error>(())
    /// ```
    pub fn write_stratum(&mut self, rect: Rect, material: u32, top: impl FnMut(u32, u32) -> f64) -> Result<()> {
        let (area, label) = (self.area(rect)?, self.material("material", material)?);
        let tops = self.levels("the stratum's top", area, top)?;
        self.paint(area, Values::Same(label), tops)
    }

    /// Like [`write_stratum`](Self::write_stratum) with one height. The whole grid is filled at the cost of what is not flat.
    pub fn fill_stratum(&mut self, rect: Rect, material: u32, top: f64) -> Result<()> {
        let (area, label) = (self.area(rect)?, self.material("material", material)?);
        self.paint(area, Values::Same(label), Values::Same(self.level("the stratum's top", top)?))
    }

    fn paint(&mut self, area: Area, materials: Values<u8>, tops: Values<i32>) -> Result<()> {
        self.edit().store_mut().write_stratum(area, &Stratum { materials, tops })?;
        self.site.wake_bodies();
        Ok(())
    }

    /// Sets the height under which nothing avalanches or is dug: metres, or NaN for no bedrock. One above the terrain
    /// makes the column bare rock as it stands.
    pub fn write_bedrock(&mut self, rect: Rect, height: impl FnMut(u32, u32) -> f64) -> Result<()> {
        let area = self.area(rect)?;
        let levels = self.levels("the bedrock", area, height)?;
        self.edit_underground(area, &Edit::Bedrock(levels))
    }

    /// Like [`write_bedrock`](Self::write_bedrock) with one height. The whole grid is filled at the cost of what is not flat.
    pub fn fill_bedrock(&mut self, rect: Rect, height: f64) -> Result<()> {
        let (area, level) = (self.area(rect)?, self.level("the bedrock", height)?);
        self.edit_underground(area, &Edit::Bedrock(Values::Same(level)))
    }

    /// Makes an edit that changes no height, which a body at rest would not notice.
    fn edit_underground(&mut self, area: Area, edit: &Edit) -> Result<()> {
        self.edit().edit(area, edit)?;
        self.site.wake_bodies();
        Ok(())
    }

    /// Has the bank in `rect` checked as if it had just been cut, so that surveyed walls that are too tall fail. It costs
    /// only what is not flat.
    pub fn disturb(&mut self, rect: Rect) -> Result<()> {
        let area = self.area(rect)?;
        self.edit().store_mut().disturb(area)
    }
}

/// Reads and checks all of a host's values, x fastest, so that a bad one changes nothing. While they are all the same
/// they take no memory.
fn collect<T: Copy + PartialEq>(area: Area, mut value: impl FnMut(u32, u32) -> Result<T>) -> Result<Values<T>> {
    let (mut values, mut first) = (Vec::new(), None);
    for y in 0..area.size().y as u32 {
        for x in 0..area.size().x as u32 {
            let next = value(x, y)?;
            if !values.is_empty() {
                values.push(next);
            } else if let first = *first.get_or_insert(next)
                && first != next
            {
                values = memory::with_capacity(area.count())?;
                values.resize(y as usize * area.size().x as usize + x as usize, first);
                values.push(next);
            }
        }
    }
    Ok(first.filter(|_| values.is_empty()).map_or(Values::Each(values), Values::Same))
}
