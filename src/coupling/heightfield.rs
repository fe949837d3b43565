//! The heights that an engine's heightfield should have, and which of them have changed.

use std::mem;

use super::{checks::up_index, validate::in_item};
use crate::{
    Error, Result,
    error::{in_range, invalid},
    memory,
    soil::{Field, Format, LARGEST, Rect, check_sizes},
};

/// Along a side. The engine and the coupling each keep every sample, which at this size takes about 130 MB.
pub const MAX_HEIGHTFIELD_SIDE: u32 = 4096;
/// The metres to dig and to pile before a heightfield needs a new range. More would cost an engine precision.
const SPARE_RANGE: f64 = 2.0;

/// How an engine's heightfield is laid over a field.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct HeightfieldOptions {
    /// It has a sample at every one in this many of the field's. The default is 1.
    pub coarsening: u32,
    /// The lowest and highest height in metres, for an engine that cannot make its heightfield again. By default the
    /// range follows the terrain.
    pub range: Option<[f64; 2]>,
}

impl Default for HeightfieldOptions {
    fn default() -> Self {
        Self { coarsening: 1, range: None }
    }
}

/// The box round a *prop*, which is a body that stands on a heightfield. The heights under it do not rise into it, since
/// an engine would throw it out.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Prop {
    pub min: [f64; 3],
    pub max: [f64; 3],
}

/// Ground for the bodies that the soil does not bear. Its first sample is on the field's first.
#[derive(Clone, Debug)]
pub struct Heightfield {
    pub(super) options: HeightfieldOptions,
    pub(super) size: [u32; 2],
    pub(super) range: [f32; 2],
    pub(super) heights: Vec<f32>,
    /// Under the props that have kept samples down. They are read again in each update.
    pub(super) held: Vec<Rect>,
    pub(super) patches: Vec<Rect>,
    pub(super) is_new: bool,
}

pub(super) fn check_props(props: &[Prop]) -> Result<()> {
    let check = |&Prop { min, max }: &Prop| {
        check_sizes("min", &min, LARGEST)?;
        (0..3).try_for_each(|axis| in_range("max", max[axis], min[axis]..=LARGEST).map(drop))
    };
    props.iter().enumerate().try_for_each(|(index, prop)| check(prop).map_err(in_item("props", index)))
}

/// The column and row of each sample that both rectangles have.
fn overlap(a: Rect, b: Rect) -> impl Iterator<Item = (u32, u32)> {
    let (columns, rows) =
        (a.x.max(b.x)..(a.x + a.width).min(b.x + b.width), a.y.max(b.y)..(a.y + a.height).min(b.y + b.height));
    let rows = if columns.is_empty() { 0..0 } else { rows };
    rows.flat_map(move |row| columns.clone().map(move |column| (column, row)))
}

impl Heightfield {
    /// Its columns and rows.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// In metres, row after row, with NaN for no data.
    pub fn heights(&self) -> &[f32] {
        &self.heights
    }

    /// The lowest and highest height that the engine must make room for.
    pub fn range(&self) -> [f32; 2] {
        self.range
    }

    /// Whether the engine has to make its heightfield anew, with that range: at first, after a reset, a mark or a
    /// restore, and when the last update left the old range. Its one patch is then the whole.
    pub fn is_new(&self) -> bool {
        self.is_new
    }

    /// The rectangles whose samples the last update changed.
    pub fn patches(&self) -> &[Rect] {
        &self.patches
    }

    /// With no heights yet.
    pub(super) fn over(field: &Field, options: HeightfieldOptions) -> Result<Self> {
        let size @ [columns, rows] = field.export_size(&format(&options))?;
        if columns.min(rows) < 2 || columns.max(rows) > MAX_HEIGHTFIELD_SIDE {
            let must = format_args!(
                "be from 2 to {MAX_HEIGHTFIELD_SIDE} a side: change the option `coarsening`, or have none"
            );
            return Err(invalid("the heightfield", format_args!("{columns} by {rows} samples"), must));
        }
        if let Some([lowest, highest]) = options.range {
            check_sizes("the lowest height", &[lowest], LARGEST)?;
            in_range("the highest height", highest, lowest.next_up()..=LARGEST)?;
        }
        let (heights, held, patches) = (Vec::new(), Vec::new(), memory::with_capacity(1)?);
        Ok(Self { options, size, range: [0.0; 2], heights, held, patches, is_new: true })
    }

    fn whole(&self) -> Rect {
        Rect::new(0, 0, self.size[0], self.size[1])
    }

    pub(super) fn check_fits(&self, field: &Field) -> Result<()> {
        let fits = field.export_size(&format(&self.options))? == self.size;
        if fits { Ok(()) } else { Err(invalid("the field", "of another size", "be the one that the coupling is for")) }
    }

    /// Takes every height as it is in the field.
    pub(super) fn read_all(&mut self, field: &Field) -> Result<()> {
        let (whole, columns) = (self.whole(), self.size[0] as usize);
        memory::refill(&mut self.heights, 0.0, whole.samples())?;
        let put = |x: u32, y: u32, height: f64| self.heights[y as usize * columns + x as usize] = height as f32;
        field.export_patch(whole, &format(&self.options), put)?;
        self.held.clear();
        self.renew();
        self.choose_range()
    }

    pub(super) fn renew(&mut self) {
        self.patches.clear();
        self.patches.push(self.whole());
        self.is_new = true;
    }

    fn choose_range(&mut self) -> Result<()> {
        let extend = |[lowest, highest]: [f32; 2], &height: &f32| [lowest.min(height), highest.max(height)];
        let met = self.heights.iter().fold([f32::NAN; 2], extend);
        let [lowest, highest] = met.map(|it| if it.is_nan() { 0.0 } else { it });
        let spare = [lowest - SPARE_RANGE as f32, highest + SPARE_RANGE as f32];
        self.range = self.options.range.map_or(spare, |range| range.map(|it| it as f32));
        if met[0] < self.range[0] || met[1] > self.range[1] {
            let [from, to] = self.range;
            return Err(Error::InvalidArgument(format!(
                "the terrain reaches from {lowest} to {highest} m, and a heightfield only from {from} to {to} m: give that \
                 more room"
            )));
        }
        Ok(())
    }

    /// The samples whose triangles may touch a prop, and the height of its underside.
    fn footprint(&self, prop: &Prop, field: &Field) -> (Rect, f32) {
        let (options, up) = (field.options(), up_index(field));
        let [(x, width), (y, height)] = [(0, 0), (1, 3 - up)].map(|(side, axis)| {
            let place =
                |at: f64| (at - options.origin[side]) / (options.cell_size * f64::from(self.options.coarsening));
            let within = |sample: f64| sample.clamp(0.0, f64::from(self.size[side])) as u32;
            let first = within(libm::floor(place(prop.min[axis])));
            (first, within(libm::ceil(place(prop.max[axis])) + 1.0) - first)
        });
        (Rect { x, y, width, height }, prop.min[up] as f32)
    }

    /// Takes in those `changes` of the field.
    pub(super) fn update(&mut self, field: &Field, changes: &[Rect], props: &[Prop]) -> Result<()> {
        (self.is_new, ()) = (false, self.patches.clear());
        if changes.is_empty() && self.held.is_empty() {
            return Ok(());
        }
        let (format, columns, mut fits) = (format(&self.options), self.size[0] as usize, true);
        let mut footprints = memory::collect(props.iter().map(|prop| (self.footprint(prop, field), false)))?;
        let (mut rects, mut fresh) = (mem::take(&mut self.held), Vec::new());
        changes.iter().try_for_each(|&change| memory::push(&mut rects, field.export_rect(change, &format)?))?;
        self.patches.try_reserve(rects.len())?;
        for rect in rects {
            memory::refill(&mut fresh, 0.0, rect.samples())?;
            let in_rect = |x: u32, y: u32| y as usize * rect.width as usize + x as usize;
            field.export_patch(rect, &format, |x, y, height| fresh[in_rect(x, y)] = height as f32)?;
            for ((footprint, underside), is_holding) in &mut footprints {
                for (x, y) in overlap(rect, *footprint) {
                    let most = underside.max(self.heights[y as usize * columns + x as usize]);
                    let height = &mut fresh[in_rect(x - rect.x, y - rect.y)];
                    if *height > most {
                        (*height, *is_holding) = (most, true);
                    }
                }
            }
            // The field reports whole tiles, which would wake bodies that nothing has come near.
            let (mut min, mut max) = ([u32::MAX; 2], [0; 2]);
            for ((x, y), &height) in overlap(rect, rect).zip(&fresh) {
                let kept = mem::replace(&mut self.heights[y as usize * columns + x as usize], height);
                if kept != height && !(kept.is_nan() && height.is_nan()) {
                    (min, max) = ([min[0].min(x), min[1].min(y)], [max[0].max(x), y]);
                }
                fits &= !(height < self.range[0] || height > self.range[1]);
            }
            self.patches.extend(
                (min[0] <= max[0]).then(|| Rect::new(min[0], min[1], max[0] - min[0] + 1, max[1] - min[1] + 1)),
            );
        }
        self.held = memory::collect(footprints.into_iter().filter(|it| it.1).map(|it| it.0.0))?;
        if fits {
            return Ok(());
        }
        self.renew();
        self.choose_range()
    }
}

fn format(options: &HeightfieldOptions) -> Format {
    Format { coarsening: options.coarsening, ..Format::default() }
}
