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

// The tiers, from the top. Each uses only those after it, which tests/tiers.rs checks.
pub(crate) mod batch;

mod field;

mod meshing;

mod step;

mod snapshot;

mod solve;

mod forces;

mod store;

mod bodies;

mod terrain;

mod shape;

mod base;

pub(crate) use base::workers;
pub use base::{
    area::Rect,
    frame::{Pose, Quaternion},
    material::{Material, Preset},
    options::{
        AUTOMATIC_ITERATIONS, MAX_ITERATIONS, MAX_MATERIALS, MAX_PARCELS, MAX_SAMPLES, MAX_SIDE, Model, Options, Order,
        Up,
    },
    phase::PhaseTimes,
    plate::{MAX_READINGS, PlateReading},
    rule,
    simd::InstructionSet,
    workers::{MAX_THREADS, Workers},
};
pub use batch::{
    Batch, Member,
    drive::{Drive, DrivenBody},
    read::{PatchOptions, Readings},
    step_all,
};
pub use bodies::{BodyId, BodyOptions, MAX_BODIES};
pub(crate) use field::mounts::Mounted;
pub use field::{
    Field,
    episode::Episode,
    export::{ExportReport, Format},
    heights::{Strata, Write},
    inputs::BodyInput,
    layers::{Layer, Pair},
    loads::{BodyColumn, Load},
    meshes::MAX_MESH_SAMPLES,
    parcels::Parcel,
    progress::Progress,
    query::Sample,
    ray::{Hit, Ray},
    step::Report,
    window::Window,
};
pub use forces::{
    Contact, Dynamics, ForceOptions, Forces, Velocity, Wrench,
    host::mechanism::{Link, MAX_FREEDOMS, Mechanism},
};
pub(crate) use forces::{
    host::{
        inertial::Inertial,
        inference::{Expectation, Inference},
        mechanism::MassMatrix,
        types::{FASTEST, LARGEST, check_sizes},
    },
    solver::system::{Freedom, RigidFreedoms, Row, System},
    spatial::Spatial,
    tolerances::NO_TIME,
};
pub use meshing::{SurfaceMesh, Vertex};
pub use shape::{
    PreparedShape,
    geometry::{Geometry, MAX_SHAPES, MAX_TRIANGLES, Shape},
};
pub use solve::MAX_SUBSTEPS;
pub use store::Totals;
pub(crate) use store::{Lease, Shares};
pub use terrain::{MAX_LAYERS, runs::MAX_STRATA};
