//! ```
//! use talus::coupling::{Coupling, Link, Machines, Mount, Mover};
//! use talus::soil::{BodyOptions, Field, ForceOptions, Geometry, Options, Pose};
//!
//! // A table of 60 kg, which can only sink, on two feet.
//! let (mut field, mut coupling) = (Field::new(&Options::new(41, 41, 0.05))?, Coupling::new());
//! let mut table = Link::default();
//! (table.position, table.inverse_mass[2], table.wrench.force[2]) = ([1.0, 1.0, 0.1], 1.0 / 60.0, -60.0 * 9.81);
//! let mut feet = Vec::new();
//! for x in [0.5, 1.5] {
//!     let (shape, pose) = (Geometry::Box { half_extents: [0.1; 3] }, Pose::at([x, 1.0, 0.1]));
//!     let body = field.add_body(&[shape.into()], pose, BodyOptions::default())?;
//!     field.set_force_options(body, ForceOptions::default())?;
//!     feet.push(Mount { body, pose, mover: Mover::Link(0) });
//! }
//! for _ in 0..100 {
//!     let (mut machines, links) = (Machines::default(), [table]);
//!     (machines.links, machines.mounts) = (&links, &feet);
//!     coupling.step(&mut field, &machines, 0.01)?;
//!     let lift: f64 = coupling.wrenches().iter().map(|wrench| wrench.force[2]).sum();
//!     table.velocity[2] += 0.01 * (lift / 60.0 - 9.81);
//!     table.position[2] += 0.01 * table.velocity[2];
//!     feet.iter_mut().for_each(|foot| foot.pose.position[2] = table.position[2]);
//! }
//! assert!(table.velocity[2].abs() < 1e-5);
//! # Ok::<(), talus::Error>(())
//! ```

mod assembly;
mod checks;
mod format1;
mod heightfield;
mod link_order;
mod machines;
mod past;
mod rows;
mod saved;
mod validate;

use assembly::Assembly;
pub use checks::{check_gravity, floor_ray};
pub use heightfield::{Heightfield, HeightfieldOptions, MAX_HEIGHTFIELD_SIDE, Prop};
pub use machines::{Constraint, Coordinate, Joint, Link, MAX_ITEMS, MAX_LINKS, Machines, Mount, Mover};
use past::Past;
pub(crate) use validate::in_item;

use crate::{
    Result,
    error::in_range,
    memory,
    soil::{BodyId, FASTEST, Field, NO_TIME, Rect, Report, Spatial, Wrench, check_sizes},
};

/// The most heightfields that one coupling keeps.
pub const MAX_HEIGHTFIELDS: usize = 64;
/// More changed rectangles than this are joined.
const MOST_CHANGES: usize = 1024;

/// Solves a host's machines together with the soil of one field. It keeps no reference to that field, so each call is
/// given it. A call that is refused changes nothing.
#[derive(Default)]
pub struct Coupling {
    past: Past,
    heightfields: Vec<Heightfield>,
    changes: Vec<Rect>,
    wrenches: Vec<Wrench>,
    reactions: Vec<Spatial>,
    assembly: Assembly,
}

impl Coupling {
    /// With no heightfield.
    pub fn new() -> Self {
        Self::default()
    }

    /// Moves the mounted bodies to their poses and steps the field, with the forces of the step of `dt` seconds that the
    /// host is about to take. A body that is far from where its velocity has taken it is teleported.
    pub fn step(&mut self, field: &mut Field, machines: &Machines, dt: f64) -> Result<Report> {
        in_range("dt", dt, NO_TIME..=1e9)?;
        field.check_time_step(dt)?;
        self.assembly.build(machines, field, &self.past, dt)?;
        memory::refill(&mut self.wrenches, Wrench::default(), machines.mounts.len())?;
        memory::refill(&mut self.reactions, Spatial::ZERO, machines.links.len())?;
        self.assembly.mounted.iter().try_for_each(|mounted| field.place(mounted))?;
        self.assembly.mount(machines, field, dt)?;
        let report = field.step_with(dt, Some(&mut self.assembly.system));
        self.assembly.remember(machines, &mut self.past, dt)?;
        self.past.belts.retain(|belt| field.pose(belt.0).is_ok());
        for (wrench, mount) in self.wrenches.iter_mut().zip(machines.mounts) {
            *wrench = field.forces(mount.body)?.total;
        }
        for &(row, link, direction) in &self.assembly.reactions {
            self.reactions[link as usize] += direction * self.assembly.system.rows[row].force;
        }
        report
    }

    /// For each mount of the last step, the soil's wrench about its body's origin. Apply it in the host's next step.
    pub fn wrenches(&self) -> &[Wrench] {
        &self.wrenches
    }

    /// For each link of the last step, the wrench about its centre of mass of the joints, and of the constraints that are
    /// rigid and have no bounds. A host whose solver iterates can apply these too, so that it starts from its answer.
    pub fn reactions(&self) -> impl ExactSizeIterator<Item = Wrench> {
        self.reactions.iter().map(|it| Wrench { force: it.linear.into(), torque: it.angular.into() })
    }

    /// Makes a body a track whose ground run moves at `velocity`, in its own axes, until the next call or reset.
    pub fn set_belt(&mut self, field: &Field, body: BodyId, velocity: [f64; 3]) -> Result<()> {
        field.pose(body)?;
        check_sizes("the belt's velocity", &velocity, FASTEST / 2.0)?;
        let belts = &mut self.past.belts;
        belts.try_reserve(1)?;
        match belts.binary_search_by_key(&body, |belt| belt.0) {
            Ok(index) => belts[index].1 = velocity,
            Err(index) => belts.insert(index, (body, velocity)),
        }
        Ok(())
    }

    /// Has the next step put a body at the pose that it is then given, and disturb nothing on the way.
    pub fn teleport(&mut self, field: &Field, body: BodyId) -> Result<()> {
        field.pose(body)?;
        if let Err(index) = self.past.jumpers.binary_search(&body) {
            self.past.jumpers.try_reserve(1)?;
            self.past.jumpers.insert(index, body);
        }
        Ok(())
    }

    /// Adds a heightfield with the terrain as it is now, and gives its index.
    pub fn add_heightfield(&mut self, field: &Field, options: HeightfieldOptions) -> Result<usize> {
        in_range("the number of heightfields", self.heightfields.len() + 1, 1..=MAX_HEIGHTFIELDS)?;
        let mut heightfield = Heightfield::over(field, options)?;
        heightfield.read_all(field)?;
        memory::push(&mut self.heightfields, heightfield).map(|()| self.heightfields.len() - 1)
    }

    /// In the order in which they were added.
    pub fn heightfields(&self) -> &[Heightfield] {
        &self.heightfields
    }

    /// Brings the heightfields up to date. It calls the field's `take_changes`, so the host must not. If the terrain has
    /// left a fixed range, that is an error, and the update is done all the same.
    pub fn update_ground(&mut self, field: &mut Field, props: &[Prop]) -> Result<()> {
        heightfield::check_props(props)?;
        self.each_heightfield(
            field,
            |_| Ok(()),
            |heightfield, field, changes| heightfield.update(field, changes, props),
        )
    }

    /// The rectangles of the field that the last update, mark or reset found to have changed.
    pub fn changes(&self) -> &[Rect] {
        &self.changes
    }

    /// Does [`Field::mark_start`], and forgets what has been inferred, so that what follows is as after a reset.
    pub fn mark_start(&mut self, field: &mut Field) -> Result<()> {
        self.each_heightfield(field, Field::mark_start, |heightfield, field, _| heightfield.read_all(field))?;
        let Past { belts, jumpers, .. } = std::mem::take(&mut self.past);
        self.past = Past { belts, jumpers, ..Past::default() };
        Ok(())
    }

    /// Does [`Field::reset`], stops the belts, and reads the heightfields anew.
    pub fn reset(&mut self, field: &mut Field, seed: u64, repose_angle: Option<f64>) -> Result<()> {
        let reset = |field: &mut Field| field.reset(seed, repose_angle);
        self.each_heightfield(field, reset, |heightfield, field, _| heightfield.read_all(field))?;
        self.past = Past::default();
        Ok(())
    }

    /// Does something to the field, takes its changes, and then does something to every heightfield.
    fn each_heightfield(
        &mut self,
        field: &mut Field,
        first: impl FnOnce(&mut Field) -> Result<()>,
        then: impl Fn(&mut Heightfield, &Field, &[Rect]) -> Result<()>,
    ) -> Result<()> {
        self.heightfields.iter().try_for_each(|heightfield| heightfield.check_fits(field))?;
        first(field)?;
        self.changes = field.take_changes(MOST_CHANGES)?;
        self.heightfields.iter_mut().map(|it| then(it, field, &self.changes)).fold(Ok(()), Result::and)
    }
}
