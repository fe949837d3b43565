//! The parts of a step, and the time that each has taken.

/// A part of the work of a step or a settle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    Flight,
    Forces,
    Contacts,
    Displacement,
    Landing,
    Walls,
    Avalanches,
    Loads,
}

/// The seconds that a field has spent in each phase of its steps and settles, by the wall clock.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PhaseTimes {
    /// Flying parcels.
    pub flight: f64,
    /// Finding the forces, which includes solving the machines of a coupling.
    pub forces: f64,
    /// Finding which bodies touch soil or each other.
    pub contacts: f64,
    /// Moving the bodies, and the soil that they push aside.
    pub displacement: f64,
    /// Landing the soil that has fallen.
    pub landing: f64,
    /// Failing the walls of bank.
    pub walls: f64,
    /// Relaxing the terrain, and the soil on bodies that touch it.
    pub avalanches: f64,
    /// Shaking, conveying and relaxing the loads that bodies carry.
    pub loads: f64,
}

impl PhaseTimes {
    pub(crate) fn of(&mut self, phase: Phase) -> &mut f64 {
        match phase {
            Phase::Flight => &mut self.flight,
            Phase::Forces => &mut self.forces,
            Phase::Contacts => &mut self.contacts,
            Phase::Displacement => &mut self.displacement,
            Phase::Landing => &mut self.landing,
            Phase::Walls => &mut self.walls,
            Phase::Avalanches => &mut self.avalanches,
            Phase::Loads => &mut self.loads,
        }
    }
}
