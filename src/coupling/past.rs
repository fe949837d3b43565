//! What a coupling keeps from one step to the next, besides its heightfields.

use crate::soil::{BodyId, Expectation, Spatial};

#[derive(Default)]
pub struct Past {
    /// The seconds of the last step, or 0 before the first.
    pub dt: f64,
    /// For each link, its id and what the last step expects of it.
    pub links: Vec<(u32, Option<Expectation<Spatial>>)>,
    /// Likewise for each freedom, and how many of those each mechanism had.
    pub freedoms: Vec<Option<Expectation<f64>>>,
    pub freedom_counts: Vec<u32>,
    /// In the bodies' own axes, sorted by body.
    pub belts: Vec<(BodyId, [f64; 3])>,
    /// The bodies that the next step teleports, sorted.
    pub jumpers: Vec<BodyId>,
}

impl Past {
    pub fn belt(&self, body: BodyId) -> [f64; 3] {
        self.belts.binary_search_by_key(&body, |it| it.0).map_or([0.0; 3], |index| self.belts[index].1)
    }
}
