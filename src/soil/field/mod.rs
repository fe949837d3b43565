//! The public face of the soil. Each file adds one group of calls to [`Field`].

pub(super) mod bodies;
pub(super) mod export;
mod fall;
mod forces;
pub(super) mod heights;
pub(super) mod layers;
pub(super) mod progress;
pub(super) mod query;
pub(super) mod ray;
mod snapshot;
pub(super) mod step;
pub(super) mod totals;

use glam::IVec2;

use super::{
    InstructionSet, Material, Options, Rect, Write,
    area::Area,
    body::{Body, Site, Workshop, contact::Placement},
    frame::Frame,
    ground::Ground,
    palette::Palette,
    relax::Relaxer,
};
use crate::{
    Result,
    error::{in_range, invalid},
};

/// A site: terrain, the bodies on it, and their loads.
///
/// A call that is refused changes nothing.
pub struct Field {
    options: Options,
    frame: Frame,
    ground: Ground,
    relaxer: Relaxer,
    slots: Vec<Slot>,
    workshop: Workshop,
    /// For each slot, where its body is in the present sub-step.
    placements: Vec<Option<Placement>>,
    catchers: Vec<fall::Catcher>,
    /// The cells with the host's own layers, or `None` if they have to be found again.
    layer_area: Option<Area>,
    /// The part of an iteration that `iterations_per_second` has earned and not yet run.
    iteration_credit: f64,
    /// The part of a height step that has been poured and has not yet landed.
    pour_credit: f64,
}

#[derive(serde::Serialize, serde::Deserialize)]
struct Slot {
    generation: u32,
    body: Option<Body>,
}

/// The bodies, with their slots.
fn bodies(slots: &[Slot]) -> impl Iterator<Item = (u32, &Body)> + Clone {
    (0..).zip(slots).filter_map(|(index, slot)| Some((index, slot.body.as_ref()?)))
}

fn bodies_mut(slots: &mut [Slot]) -> impl Iterator<Item = (u32, &mut Body)> {
    (0..).zip(slots).filter_map(|(index, slot)| Some((index, slot.body.as_mut()?)))
}

impl Field {
    /// Flat ground at `options.base_height`. Memory is taken only where it is later changed.
    pub fn new(options: &Options) -> Result<Self> {
        options.validate()?;
        let frame = Frame::new(options);
        let ground = Ground::new(options, frame.steps("base_height", options.base_height)?)?;
        Ok(Self {
            options: options.clone(),
            frame,
            relaxer: Relaxer::new(options, &ground)?,
            ground,
            slots: Vec::new(),
            workshop: Workshop::default(),
            placements: Vec::new(),
            catchers: Vec::new(),
            layer_area: None,
            iteration_credit: 0.0,
            pour_credit: 0.0,
        })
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

    /// The options that it was made with, and the seed and repose angle of the last reset.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The field's materials. There is always one.
    pub fn materials(&self) -> impl ExactSizeIterator<Item = &Material> {
        self.ground.palette.entries.iter().map(|entry| &entry.material)
    }

    /// The whole grid.
    pub fn grid(&self) -> Rect {
        self.ground.grid.rect()
    }

    /// The instructions that it uses on this CPU.
    pub fn instruction_set(&self) -> InstructionSet {
        self.relaxer.instruction_set
    }

    /// Makes the terrain as it is now, with its materials and bedrock, the one that [`reset`](Self::reset) returns to.
    pub fn mark_start(&mut self) -> Result<()> {
        self.ground.mark_start()
    }

    /// Starts a new episode, at a cost that follows the area touched.
    ///
    /// The terrain returns to what it was when the field was made or last marked. Loads, the host's layers, and held
    /// and exported soil are gone. Bodies stay, and the next step puts each at its pose without sweeping it there.
    /// `repose_angle`, if given, replaces that of the first material.
    pub fn reset(&mut self, seed: u64, repose_angle: Option<f64>) -> Result<()> {
        let mut options = Options { seed, ..self.options.clone() };
        if let Some(angle) = repose_angle {
            options.repose_angle = angle;
            options.materials.iter_mut().take(1).for_each(|first| first.repose_angle = angle);
            options.validate()?;
        }
        self.ground.reset(Palette::new(&options))?;
        self.relaxer.restart(&options, &self.ground);
        self.workshop.falling.clear();
        bodies_mut(&mut self.slots).for_each(|(_, body)| body.restart());
        (self.options, self.layer_area, self.iteration_credit, self.pour_credit) = (options, None, 0.0, 0.0);
        Ok(())
    }

    /// What moving a body needs, and the bodies.
    fn site(&mut self) -> (Site<'_>, &mut [Slot]) {
        (Site { ground: &mut self.ground, frame: &self.frame, workshop: &mut self.workshop }, &mut self.slots)
    }

    fn cell(&self, x: u32, y: u32) -> Result<IVec2> {
        let [width, height] = self.options.size;
        Ok(IVec2::new(in_range("x", x, 0..=width - 1)? as i32, in_range("y", y, 0..=height - 1)? as i32))
    }

    /// Passes a rectangle that lies on the grid.
    pub(crate) fn check_rect(&self, rect: Rect) -> Result<()> {
        let (Rect { x, y, width, height }, [columns, rows]) = (rect, self.options.size);
        if u64::from(x) + u64::from(width) <= columns.into() && u64::from(y) + u64::from(height) <= rows.into() {
            return Ok(());
        }
        let must = format_args!("lie within the grid of {columns} by {rows}");
        Err(invalid("rect", format_args!("{width} by {height} at ({x}, {y})"), must))
    }

    fn area(&self, rect: Rect) -> Result<Area> {
        self.check_rect(rect)?;
        let (min, size) = (glam::uvec2(rect.x, rect.y), glam::uvec2(rect.width, rect.height));
        Ok(Area::sized(min.as_ivec2(), size.as_ivec2()).clip(self.ground.grid))
    }

    fn material(&self, name: impl std::fmt::Display, material: u32) -> Result<u8> {
        Ok(in_range(name, material, 0..=self.materials().len() as u32 - 1)? as u8)
    }
}
