//! Keeps a host's own heightfield in step: which rectangles changed, and their heights in the host's format.

use glam::IVec2;

use super::{Field, window::Window};
use crate::{
    Result,
    error::{finite, in_range, invalid},
    memory,
    soil::{
        base::{
            NONE,
            area::{Area, Rect},
            options::MAX_SIDE,
        },
        terrain::tile::NO_DATA,
    },
};

/// The longest grid, padded by the largest block.
const MAX_PADDED_SIDE: u64 = 2 * MAX_SIDE as u64;

/// How a host stores heights. A stored value is `(height - offset) / scale`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Format {
    /// The height in metres that is stored as 0.
    pub offset: f64,
    /// The metres that one stored unit stands for.
    pub scale: f64,
    /// The lowest value that the host can hold. Lower ones are clamped and reported.
    pub lowest: f64,
    /// The highest value that the host can hold. Higher ones are clamped and reported.
    pub highest: f64,
    /// What is stored, as it is, for no data.
    pub no_data: f64,
    /// Rectangles start at multiples of this, in the host's samples, and end at one or at its grid's edge.
    pub block: u32,
    /// The host has a sample at every one in this many of the field's. It is the mean of those round it.
    pub coarsening: u32,
    /// What is shown where an exchange has turned the soil into grains.
    pub window: Window,
}

impl Default for Format {
    /// Metres, on the field's own grid.
    fn default() -> Self {
        let (lowest, highest) = (f64::NEG_INFINITY, f64::INFINITY);
        Self {
            offset: 0.0,
            scale: 1.0,
            lowest,
            highest,
            no_data: f64::NAN,
            block: 1,
            coarsening: 1,
            window: Window::Hole,
        }
    }
}

/// The heights that an export met.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ExportReport {
    /// The samples outside the host's range. If there are any, the host needs a heightfield with a wider one.
    pub clamped: u64,
    /// The lowest height in metres, before clamping, or +∞ if there was none.
    pub lowest: f64,
    /// The highest height in metres, before clamping, or −∞ if there was none.
    pub highest: f64,
}

impl ExportReport {
    const EMPTY: Self = Self { clamped: 0, lowest: f64::INFINITY, highest: f64::NEG_INFINITY };
}

impl Format {
    fn validate(&self) -> Result<()> {
        finite("format.offset", self.offset)?;
        if !self.scale.is_normal() {
            return Err(invalid("format.scale", self.scale, "be finite and not zero"));
        }
        in_range("format.lowest", self.lowest, f64::NEG_INFINITY..=f64::MAX)?;
        in_range("format.highest", self.highest, self.lowest..=f64::INFINITY)?;
        in_range("format.block", self.block, 1..=MAX_SIDE)?;
        in_range("format.coarsening", self.coarsening, 1..=1024).map(drop)
    }
}

impl Field {
    /// The rectangles whose terrain has changed since the last call, or since the field was made. They do not overlap
    /// unless there were more than `most`, and some had to be joined.
    pub fn take_changes(&mut self, most: usize) -> Result<Vec<Rect>> {
        in_range("the room for rectangles", most, 1..=usize::MAX)?;
        self.close_abandoned_windows();
        memory::collect(self.site.store_mut().take_changes(most)?.into_iter().map(Area::rect))
    }

    /// The number of columns and rows in the host's grid. Its first sample is on the field's first.
    pub fn export_size(&self, format: &Format) -> Result<[u32; 2]> {
        format.validate()?;
        Ok(self.site.options().size.map(|samples| (samples - 1) / format.coarsening + 1))
    }

    /// The rectangle of the host's grid that a change to `rect` of the field's affects, in whole blocks.
    pub fn export_rect(&self, rect: Rect, format: &Format) -> Result<Rect> {
        let (size, area) = (IVec2::from(self.export_size(format)?.map(|count| count as i32)), self.area(rect)?);
        let (every, block) = (format.coarsening as i32, format.block as i32);
        if area.is_empty() {
            return Ok(Rect::default());
        }
        let (first, last) = ((area.min - every / 2 + every - 1) / every, (area.max - 1 + every / 2) / every);
        Ok(Area { min: first / block * block, max: ((last / block + 1) * block).min(size) }.rect())
    }

    /// Hands `put` the column, row and stored value of each of the host's samples that changes to `rects` affect.
    pub fn export(&self, rects: &[Rect], format: &Format, mut put: impl FnMut(u32, u32, f64)) -> Result<ExportReport> {
        format.validate()?;
        rects.iter().try_for_each(|&rect| self.check_rect(rect))?;
        let mut report = ExportReport::EMPTY;
        for &rect in rects {
            self.export_samples(self.export_rect(rect, format)?, format, &mut report, &mut put)?;
        }
        Ok(report)
    }

    /// Hands `put` each sample of `patch`, a rectangle of the host's grid such as [`Field::export_rect`] gives. Columns
    /// and rows count from the patch's own corner. It may reach past the grid's far edges, where it has no data.
    ///
    /// ```
    /// use talus::soil::{Field, Format, Options, Rect};
    ///
    /// let field = Field::new(&Options::new(5, 5, 0.1))?;
    /// let mut patch = [[1.0; 2]; 2];
    /// field.export_patch(Rect::new(4, 2, 2, 2), &Format::default(), |x, y, it| patch[y as usize][x as usize] = it)?;
    /// assert!(patch.iter().all(|row| row[0] == 0.0 && row[1].is_nan()));
    /// # Ok::<(), talus::Error>(())
    /// ```
    pub fn export_patch(
        &self,
        patch: Rect,
        format: &Format,
        mut put: impl FnMut(u32, u32, f64),
    ) -> Result<ExportReport> {
        let [columns, rows] = self.export_size(format)?;
        in_range("patch.x + patch.width", u64::from(patch.x) + u64::from(patch.width), 0..=MAX_PADDED_SIDE)?;
        in_range("patch.y + patch.height", u64::from(patch.y) + u64::from(patch.height), 0..=MAX_PADDED_SIDE)?;
        let width = patch.width.min(columns.saturating_sub(patch.x));
        let height = patch.height.min(rows.saturating_sub(patch.y));
        let mut report = ExportReport::EMPTY;
        if width > 0 && height > 0 {
            let on_grid = Rect { width, height, ..patch };
            self.export_samples(on_grid, format, &mut report, |x, y, value| put(x - patch.x, y - patch.y, value))?;
        }
        for y in 0..patch.height {
            (if y < height { width } else { 0 }..patch.width).for_each(|x| put(x, y, format.no_data));
        }
        Ok(report)
    }

    /// `rect` and what `put` is given are in the host's grid.
    fn export_samples(
        &self,
        rect: Rect,
        format: &Format,
        report: &mut ExportReport,
        mut put: impl FnMut(u32, u32, f64),
    ) -> Result<()> {
        let mut store = |x: u32, y: u32, height: f64| {
            let value = (height - format.offset) / format.scale;
            report.clamped += u64::from(value < format.lowest || value > format.highest);
            (report.lowest, report.highest) = (report.lowest.min(height), report.highest.max(height));
            put(x, y, if height.is_nan() { format.no_data } else { value.clamp(format.lowest, format.highest) });
        };
        if format.coarsening == 1 && format.window == Window::Hole {
            return self.read_heights(rect, |x, y, height| store(rect.x + x, rect.y + y, height));
        }
        for sample in self.area(rect)?.cells() {
            let (every, mut sum, mut count) = (format.coarsening as i32, 0_i64, 0_u32);
            let centre = sample * every;
            // The box stays centred at the grid's edge, so that a slope keeps its height there.
            let half = centre.min(self.site.store().grid().max - 1 - centre).min(IVec2::splat(every / 2));
            self.site.store().ground_rows(Area::pair(centre - half, centre + half), NONE, |start, run| {
                let shown = (0..).zip(run).map(|(x, &height)| self.shown(start + IVec2::X * x, height, format.window));
                for height in shown.filter(|&height| height != NO_DATA) {
                    (sum, count) = (sum + i64::from(height), count + 1);
                }
            });
            store(sample.x as u32, sample.y as u32, sum as f64 / f64::from(count) * self.site.frame().unit.z);
        }
        Ok(())
    }
}
