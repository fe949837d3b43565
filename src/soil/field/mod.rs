//! The public face of the soil. Each file adds one group of calls to [`Field`].

mod bodies;
pub(super) mod episode;
pub(super) mod export;
mod forces;
pub(super) mod heights;
pub(super) mod inputs;
pub(super) mod layers;
pub(super) mod loads;
mod loan;
pub(super) mod meshes;
pub(super) mod mounts;
pub(super) mod parcels;
pub(super) mod progress;
pub(super) mod query;
pub(super) mod ray;
pub(super) mod step;
mod totals;
pub(super) mod window;

use glam::IVec2;
use heights::Write;

use super::{
    base::{
        area::{Area, Rect},
        material::Material,
        options::{DEFAULT_REPOSE, Options},
        simd::InstructionSet,
    },
    snapshot,
    solve::Site,
};
use crate::{
    Result,
    error::{in_range, invalid},
};

/// A site: terrain, the bodies on it, and their loads.
///
/// A call that is refused changes nothing.
pub struct Field {
    site: Site,
}

impl Field {
    /// Flat ground at `options.base_height`. Memory is taken only where it is later changed.
    pub fn new(options: &Options) -> Result<Self> {
        options.validate()?;
        let mut options = options.try_clone()?;
        if options.repose_angle != DEFAULT_REPOSE {
            options.set_repose_angle(options.repose_angle);
        }
        Ok(Self { site: Site::new(&options)? })
    }

    /// Ground with the height in metres that `height` gives for each column and row. NaN means no data.
    ///
    /// ```
    /// use talus::soil::{Field, Options};
    ///
    /// let mut field = Field::from_fn(&Options::new(64, 64, 0.1), |x, _| if x < 32 { 1.0 } else { 0.0 })?;
    /// let before = field.totals();
    /// assert!(field.settle(|_| true)?.equilibrium);
    /// assert_eq!(field.totals(), before);
    /// # Ok::<(), talus::Error>(())
    /// ```
    pub fn from_fn(options: &Options, height: impl FnMut(u32, u32) -> f64) -> Result<Self> {
        let mut field = Self::new(options)?;
        field.write_heights(field.grid(), Write::Survey, height)?;
        field.mark_start()?;
        Ok(field)
    }

    /// A field that continues bit for bit as this one would, with the same body ids. The two share their shapes.
    pub fn try_clone(&self) -> Result<Self> {
        Ok(Self { site: self.site.try_clone()? })
    }

    /// Becomes a clone of `source`, which has the same grid. Where one was cloned from the other, only the terrain that has
    /// changed since is copied. That terrain counts as changed.
    pub fn copy_from(&mut self, source: &Self) -> Result<()> {
        let grid = |it: &Options| (it.size, it.cell_size, it.height_step, it.origin, it.up, it.bank);
        if grid(self.options()) != grid(source.options()) {
            return Err(invalid(
                "the source",
                "another kind of field",
                "have this one's size, cells, origin, up and bank",
            ));
        }
        self.close_abandoned_windows();
        self.site.store().check_no_window(self.site.store().grid())?;
        self.site.copy_from(&source.site)
    }

    /// The whole field as bytes, with a format version and a checksum. Their number follows the tiles touched.
    ///
    /// ```
    /// use talus::soil::{Field, InstructionSet, Options};
    ///
    /// let mut field = Field::new(&Options::new(4096, 4096, 0.05))?;
    /// field.pour([9.0, 9.0, 0.0], 0.1, 0)?;
    /// let mut copy = Field::restore(&field.save()?, InstructionSet::default())?;
    /// assert_eq!(copy.step(0.0)?, field.step(0.0)?);
    /// # Ok::<(), talus::Error>(())
    /// ```
    pub fn save(&self) -> Result<Vec<u8>> {
        snapshot::save(&self.site)
    }

    /// The field that [`save`](Self::save) saved, in this release or an earlier one, using instructions no wider than
    /// `instruction_set`. Body ids stay valid. Every tile that is not flat counts as changed.
    pub fn restore(bytes: &[u8], instruction_set: InstructionSet) -> Result<Self> {
        Ok(Self { site: snapshot::restore(bytes, instruction_set)? })
    }

    /// The options that it was made with, and the seed and repose angle of the last reset.
    pub fn options(&self) -> &Options {
        self.site.options()
    }

    /// The field's materials. There is always one.
    pub fn materials(&self) -> impl ExactSizeIterator<Item = &Material> {
        self.site.store().palette().entries().iter().map(|entry| &entry.material)
    }

    /// The whole grid.
    pub fn grid(&self) -> Rect {
        self.site.store().grid().rect()
    }

    /// The instructions that it uses on this CPU.
    pub fn instruction_set(&self) -> InstructionSet {
        self.site.relaxer().instruction_set()
    }

    /// Sets [`Options::threads`], which a restored field has as 1.
    pub fn set_threads(&mut self, threads: u32) -> Result<()> {
        self.site.set_threads(threads)
    }

    /// Makes the terrain as it is now, with its materials and bedrock, and the bodies' loads, what [`reset`](Self::reset) returns to.
    pub fn mark_start(&mut self) -> Result<()> {
        self.close_abandoned_windows();
        self.site.mark_start()
    }

    /// Starts a new episode, at a cost that follows the area touched.
    ///
    /// The terrain and the loads return to what they were when the field was made or last marked. The host's layers, and
    /// flying, held and exported soil are gone. Bodies stay, as if each had just been added at the last pose that it was given.
    /// `repose_angle`, if given, replaces that of the first material.
    pub fn reset(&mut self, seed: u64, repose_angle: Option<f64>) -> Result<()> {
        let mut options = Options { seed, ..self.site.options().try_clone()? };
        if let Some(angle) = repose_angle {
            options.set_repose_angle(angle);
            options.validate()?;
        }
        self.site.reset(options)
    }

    /// The site, for a call that changes its soil or its bodies, after which a cancelled settle has to start afresh.
    fn edit(&mut self) -> &mut Site {
        self.close_abandoned_windows();
        self.site.set_paused(None);
        &mut self.site
    }

    fn cell(&self, x: u32, y: u32) -> Result<IVec2> {
        let [width, height] = self.site.options().size;
        Ok(IVec2::new(in_range("x", x, 0..=width - 1)? as i32, in_range("y", y, 0..=height - 1)? as i32))
    }

    /// Passes a rectangle that lies on the grid.
    pub(crate) fn check_rect(&self, rect: Rect) -> Result<()> {
        let (Rect { x, y, width, height }, [columns, rows]) = (rect, self.site.options().size);
        if u64::from(x) + u64::from(width) <= columns.into() && u64::from(y) + u64::from(height) <= rows.into() {
            return Ok(());
        }
        let must = format_args!("lie within the grid of {columns} by {rows}");
        Err(invalid("rect", format_args!("{width} by {height} at ({x}, {y})"), must))
    }

    fn area(&self, rect: Rect) -> Result<Area> {
        self.check_rect(rect)?;
        let (min, size) = (glam::uvec2(rect.x, rect.y), glam::uvec2(rect.width, rect.height));
        Ok(Area::sized(min.as_ivec2(), size.as_ivec2()).clip(self.site.store().grid()))
    }

    fn material(&self, name: impl std::fmt::Display, material: u32) -> Result<u8> {
        let name = format_args!("{name}, an index into the field's materials,");
        Ok(in_range(name, material, 0..=self.materials().len() as u32 - 1)? as u8)
    }
}
