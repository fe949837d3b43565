//! ```
//! use talus::soil::{BodyOptions, Field, Geometry, Options, Pose};
//!
//! let mut field = Field::new(&Options::new(101, 101, 0.05))?;
//! let plough = Geometry::Box { half_extents: [0.05, 0.5, 0.3] };
//! let body = field.add_body(&[plough.into()], Pose::at([1.0, 2.5, 0.2]), BodyOptions::default())?;
//! for step in 0..200 {
//!     field.set_pose(body, Pose::at([1.0 + 0.01 * f64::from(step), 2.5, 0.2]))?;
//!     field.step(0.01)?;
//! }
//! assert!((field.sample([2.0, 2.5, 0.0], false)?.height + 0.1).abs() < 1e-9);
//! assert_eq!(field.totals().steps(), 0);
//! # Ok::<(), talus::Error>(())
//! ```

mod area;
pub(crate) mod batch;
mod body;
mod field;
mod force;
mod frame;
mod ground;
mod material;
mod options;
mod palette;
mod quad;
mod relax;
pub mod rule;

pub use area::Rect;
pub use batch::{MAX_THREADS, step_all};
pub use body::{
    BodyId, BodyOptions,
    shape::{Geometry, MAX_SHAPES, MAX_TRIANGLES, Shape},
};
pub use field::{
    Field,
    bodies::{BodyColumn, Load, MAX_BODIES, MAX_SUBSTEPS},
    export::{ExportReport, Format},
    heights::{Strata, Write},
    layers::{Layer, MAX_LAYERS, Pair},
    progress::Progress,
    query::Sample,
    ray::{Hit, Ray},
    step::Report,
    totals::Totals,
};
pub use force::{Contact, ForceOptions, Forces, Velocity, Wrench};
pub use frame::{Pose, Quaternion};
pub use material::{Material, Preset};
pub use options::{MAX_ITERATIONS, MAX_MATERIALS, MAX_SAMPLES, MAX_SIDE, Options, Order, Up};
pub use relax::InstructionSet;
