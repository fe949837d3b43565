//! Steps a model of MuJoCo and a field together, for every language. The origin of each body in the field is its centre of
//! mass, where MuJoCo applies forces.

mod bodies;
mod contacts;
mod episodes;
mod floors;
mod format1;
mod heightfields;
mod machine;
mod model;
mod ranges;
mod saved;
mod step;
mod warnings;

pub use bodies::Request;

use crate::{
    Result,
    coupling::Coupling,
    error::invalid,
    ffi::mujoco::engine::Engine,
    memory,
    soil::{BodyId, Field, Wrench},
};

/// It keeps no reference to its field, so each call is given that.
pub struct Adapter {
    pub engine: Engine,
    kept: Kept,
    /// Whether MuJoCo has done the first half of a step.
    is_midway: bool,
    machine: machine::Machine,
    loading: step::Loading,
}

/// All that a step depends on, besides the field and MuJoCo's own state.
#[derive(Default)]
struct Kept {
    coupling: Coupling,
    /// Each with its id in the model.
    bodies: Vec<(usize, BodyId)>,
    belts: Vec<(BodyId, [f64; 3])>,
    /// The geoms that the soil stands in for. Its contacts name the first.
    floors: Vec<usize>,
    heightfields: Vec<heightfields::Follower>,
    /// MuJoCo's state at the start.
    start: Vec<f64>,
    /// Midway through the last step, if there has been one since the start.
    time: Option<f64>,
    /// For each freedom, the damping that an implicit integrator found in the last step, besides that of servos.
    damping: Vec<f64>,
}

impl Adapter {
    pub fn new(engine: Engine) -> Result<Self> {
        engine.check_options()?;
        let (kept, machine, loading) = Default::default();
        Ok(Self { engine, kept, is_midway: false, machine, loading })
    }

    /// The body in the field, if that of the model is attached.
    pub fn find(&self, body: usize) -> Option<BodyId> {
        self.kept.bodies.iter().find(|it| it.0 == body).map(|it| it.1)
    }

    pub fn body(&self, body: i32) -> Result<BodyId> {
        let body = self.engine.check_body(body)?;
        self.find(body).ok_or_else(|| invalid(self.engine.body_label(body), "not attached", "be given to attach"))
    }

    pub fn set_belt(&mut self, field: &Field, body: i32, velocity: [f64; 3]) -> Result<()> {
        let id = self.body(body)?;
        if self.engine.body_treeid()[body as usize] < 0 {
            return Err(invalid(
                self.engine.body_label(body as usize),
                "fixed or a mocap body",
                "be moved by a joint to have a belt",
            ));
        }
        self.kept.belts.try_reserve(1)?;
        self.kept.coupling.set_belt(field, id, velocity)?;
        self.kept.belts.retain(|it| it.0 != id);
        memory::push(&mut self.kept.belts, (id, velocity))
    }

    pub fn teleport(&mut self, field: &Field, body: i32) -> Result<()> {
        let id = self.body(body)?;
        self.kept.coupling.teleport(field, id)
    }

    /// Each attached body of the model, with the soil's wrench on it in the last step.
    pub fn wrenches(&self, field: &Field) -> impl Iterator<Item = Result<(usize, Wrench)>> {
        self.kept.bodies.iter().map(|&(body, id)| Ok((body, field.forces(id)?.total)))
    }
}

/// Empties a list, and gives its memory to one of items that borrow from elsewhere.
fn recycled<T, U>(mut items: Vec<T>) -> Vec<U> {
    items.clear();
    items.into_iter().map(|_| unreachable!("it is empty")).collect()
}
