//! How fast soil falls through an opening in a body, by Beverloo's law: the size of the opening sets the flow, and the
//! depth of the soil over it does not.

use glam::IVec2;

use super::pair::{Columns, FIBONACCI_HASH, Slide};
use crate::soil::base::{direction::Direction, frame::Frame, rule::Source};

/// Each metre of a rim passes this many times `√g D^1.5`, where `D` is the opening's hydraulic diameter. That is
/// Beverloo's 0.58 over π.
const DISCHARGE: f64 = 0.185;
/// An opening that would pass this many times what is sliding holds nothing back, so it is measured no further.
const AMPLE: f64 = 4.0;
/// In cells. A wider opening is taken for an open edge.
const WIDEST: i32 = 256;
/// The share that a long move passes. The moves along the axes make up the rim, and this only clears its corners.
const CORNER_SHARE: f64 = 0.02;

#[derive(Clone, Copy)]
pub struct Gate {
    /// The steps that one side of a cell passes in an iteration, into an opening one cell wide.
    flow: f64,
    /// One cell's size in height steps.
    cell: i32,
}

impl Gate {
    /// For iterations of so many seconds.
    pub fn new(seconds: f64, gravity: f64, frame: &Frame) -> Self {
        Self { flow: DISCHARGE * (gravity * frame.unit.x).sqrt() * seconds / frame.unit.z, cell: frame.cell_in_steps() }
    }

    /// The steps of a slide that get through in one iteration, which may be none. `salt` rounds them.
    #[inline(always)]
    pub fn pass<C: Columns>(self, columns: &C, source: Source, way: Direction, slide: Slide<C::Key>, salt: u64) -> i32 {
        match source.base {
            Some(base) if slide.level < base - 2 * self.cell => {
                self.through(columns, (base, source.top), way, slide, salt)
            }
            _ => slide.steps,
        }
    }

    #[inline(never)]
    fn through<C: Columns>(
        self,
        columns: &C,
        (base, top): (i32, i32),
        way: Direction,
        slide: Slide<C::Key>,
        salt: u64,
    ) -> i32 {
        let flow = |diameter: f64| self.flow * diameter * diameter.sqrt();
        // The cells from an open one to the rim, along a line.
        let to_rim = |start: IVec2, step: IVec2| {
            let is_narrow = |&cells: &i32| flow(f64::from(cells - 1)) < AMPLE * f64::from(slide.steps);
            let line =
                (1..WIDEST).take_while(is_narrow).map_while(|cells| columns.within(slide.column, start + step * cells));
            let is_rim = |column| columns.layers(column).any(|it| it.bottom < top && it.top >= base - 2 * self.cell);
            line.map(is_rim).position(|is_rim| is_rim).map(|open| open as i32 + 1)
        };
        let Some(along) = to_rim(IVec2::ZERO, way.offset) else { return slide.steps };
        let (middle, side) = (way.offset * (along / 2), way.offset.perp());
        let across = to_rim(middle, side).zip(to_rim(middle, -side)).map_or(f64::INFINITY, |(a, b)| f64::from(a + b));
        // A body is drawn up to a cell larger than it is, so its openings are that much wider than they look.
        let diameter = 2.0 / (f64::from(along + 1).recip() + across.recip());
        let share = if way.length == 0 { (1.0 - across.recip()).recip() } else { CORNER_SHARE };
        let rounding = f64::from((salt.wrapping_mul(FIBONACCI_HASH) >> 48) as u16) / 65_536.0;
        slide.steps.min((flow(diameter) * share + rounding) as i32)
    }
}
