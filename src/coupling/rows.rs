//! Turns joints and constraints into the solver's rows.

use glam::DVec3;

use super::{
    assembly::Assembly,
    machines::{Constraint, Coordinate, Machines},
    validate::in_item,
};
use crate::{
    Result, memory,
    soil::{FASTEST, Row, Spatial, check_sizes},
};

impl Constraint<'_> {
    /// The move at which it gives no force, and its force for each unit by which a move falls short of that.
    fn in_step(&self, dt: f64) -> (f64, f64) {
        let stiffness = self.stiffness + self.damping / dt;
        let share =
            if self.stiffness == f64::INFINITY { 1.0 } else { self.stiffness / stiffness.max(f64::MIN_POSITIVE) };
        ((1.0 - share) * self.speed * dt - share * self.position, stiffness)
    }
}

impl Assembly {
    pub(super) fn add_rows(&mut self, machines: &Machines, dt: f64) -> Result<()> {
        self.reactions.clear();
        for (joint, it) in (0..).zip(machines.joints) {
            for axis in (0..6).filter(|axis| it.locked >> axis & 1 == 1) {
                self.add_row(&Constraint::lock(&[(Coordinate::Joint { joint, axis }, 1.0)]), machines, dt)?;
            }
        }
        let mut constraints = machines.constraints.iter().enumerate();
        constraints.try_for_each(|(index, it)| self.add_row(it, machines, dt).map_err(in_item("constraints", index)))
    }

    fn add_row(&mut self, constraint: &Constraint, machines: &Machines, dt: f64) -> Result<()> {
        let (row, first_term, first_reaction) = (self.system.rows.len(), self.system.terms.len(), self.reactions.len());
        let (mut target, stiffness) = constraint.in_step(dt);
        if stiffness == f64::INFINITY
            && (if target > 0.0 { constraint.most } else { -constraint.least }) == f64::INFINITY
        {
            check_sizes("the speed that it asks for with any force", &[target / dt], FASTEST)?;
        }
        for &(coordinate, weight) in constraint.terms.iter().filter(|term| term.1 != 0.0) {
            let mut add_direction = |link: u32, direction: Spatial| match self.reactions[first_reaction..].last_mut() {
                Some(last) if last.1 == link => {
                    last.2 += direction;
                    Ok(())
                }
                _ => memory::push(&mut self.reactions, (row, link, direction)),
            };
            match coordinate {
                Coordinate::Freedom { mechanism, freedom } => {
                    let freedom = self.firsts[mechanism as usize] + freedom;
                    target -= weight * self.freedoms[freedom as usize].travel;
                    memory::push(&mut self.system.terms, (freedom, weight))?;
                }
                Coordinate::Link { link, axis } => {
                    add_direction(
                        link,
                        std::array::from_fn(|it| if it == axis as usize { weight } else { 0.0 }).into(),
                    )?;
                }
                Coordinate::Joint { joint, axis } => {
                    let joint = &machines.joints[joint as usize];
                    let way = joint.directions().map_or(DVec3::ZERO, |it| it[axis as usize % 3]) * weight;
                    for (link, way) in joint.links.into_iter().zip([-way, way]) {
                        let Some(link) = link else { continue };
                        let arm = DVec3::from(joint.anchor) - DVec3::from(machines.links[link as usize].position);
                        let about = Spatial { linear: DVec3::ZERO, angular: way };
                        add_direction(link, if axis < 3 { Spatial::of_force(way, arm) } else { about })?;
                    }
                }
            }
        }
        for &(_, link, direction) in &self.reactions[first_reaction..] {
            let Some(rigid) = &self.rigids[link as usize] else { continue };
            target -= direction.dot(rigid.free);
            let mut terms = rigid.columns().map(|(freedom, column)| (freedom, direction.dot(column)));
            terms.try_for_each(|term| memory::push(&mut self.system.terms, term))?;
        }
        let &Constraint { least, most, .. } = constraint;
        if [stiffness, -least, most] != [f64::INFINITY; 3] {
            self.reactions.truncate(first_reaction);
        }
        let terms = first_term..self.system.terms.len();
        memory::push(&mut self.system.rows, Row { terms, target, stiffness, least, most, force: 0.0 })
    }
}
