//! A host: it makes calls on a field, and keeps its own copy of the heights and of what it gave each body.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use talus::soil::{BodyId, BodyInput, Episode, Field, Format, Options, Pose, Shape, Velocity};

use super::call::{Call, Values};
use crate::state::{
    sound::ensure_sound,
    view::{is_same, window},
};

/// Several times what the slowest settle of these fields takes.
const MOST_ITERATIONS: u64 = 20_000;

pub struct Host {
    pub field: Field,
    given: HashMap<BodyId, (Vec<Shape<'static>>, Pose)>,
    heights: Vec<f64>,
}

impl Host {
    /// Flat ground, with `terrain` written over it if there is any.
    pub fn new(options: &Options, terrain: Option<impl FnMut(u32, u32) -> f64>) -> Result<Self> {
        let field = match terrain {
            Some(terrain) => Field::from_fn(options, terrain)?,
            None => Field::new(options)?,
        };
        Ok(Self { heights: field.heights(window(options))?, field, given: HashMap::new() })
    }

    /// Carries on with a restored copy of the field, as a new program would: it knows only flat ground.
    pub fn restore(&mut self) -> Result<()> {
        let field = &self.field;
        self.field = Field::restore(&field.save()?, field.options().instruction_set)?;
        self.field.set_threads(2)?;
        let options = self.field.options();
        self.heights.fill(Field::new(options)?.strata(0, 0)?.height);
        Ok(())
    }

    /// Carries on with a clone of the field.
    pub fn swap_for_clone(&mut self) -> Result<()> {
        let field = &self.field;
        self.field = field.try_clone()?;
        let field = &mut self.field;
        ensure!(field.phase_times() == Default::default(), "a clone has its source's clocks");
        field.time_phases(true);
        Ok(())
    }

    /// Makes some `calls`, and then takes them back from a clone.
    pub fn try_out(&mut self, calls: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let (saved, given) = (self.field.try_clone()?, self.given.clone());
        let looks = |field: &Field| {
            anyhow::Ok((field.terrain_checksum(window(field.options()))?, field.terrain_mesh(window(field.options()))?))
        };
        let before = looks(&saved)?;
        calls(self)?;
        let after = looks(&self.field)?;
        ensure!(before.0 != after.0 || before.1 == after.1, "the terrain's mesh has changed, and its checksum has not");
        self.given = given;
        let field = &mut self.field;
        Ok(field.copy_from(&saved)?)
    }

    /// The pose last given to each body.
    pub fn poses(&self) -> Vec<Pose> {
        self.field.bodies().map(|id| self.given[&id].1).collect()
    }

    /// Adds the bodies of `other`, in their order, with their options, at the poses last given to them.
    pub fn add_bodies_of(&mut self, other: &Self) -> Result<()> {
        for theirs in other.field.bodies() {
            let (shapes, pose) = other.given[&theirs].clone();
            let ours = self.field.add_prepared_body(
                &other.field.prepare_shape(&shapes)?,
                pose,
                other.field.body_options(theirs)?,
            )?;
            self.field.set_force_options(ours, other.field.force_options(theirs)?)?;
            self.given.insert(ours, (shapes, pose));
        }
        Ok(())
    }

    pub fn remove_bodies(&mut self) -> talus::Result<()> {
        self.field.bodies().collect::<Vec<_>>().into_iter().try_for_each(|id| self.field.remove_body(id))
    }

    /// Makes a call, and gives all that came of it as text, a refusal included. It fails if the field is then unsound.
    pub fn call(&mut self, call: &Call) -> Result<String> {
        use Call::*;
        let masses: Vec<_> = self.field.masses().collect();
        let outcome = self.make(call)?;
        let is_write =
            matches!(call, WriteHeights(..) | WriteBedrock(..) | WriteMaterials(..) | WriteStratum(..) | SetLayers(..));
        for (index, (before, after)) in (0..).zip(masses.into_iter().zip(self.field.masses())) {
            let is_poured = matches!(*call, Pour { material, .. } if material == index);
            ensure!(
                is_write || is_poured || matches!(call, Reset { .. }) || before == after,
                "it changed mass {index}"
            );
        }
        ensure_sound(&self.field).map(|()| outcome)
    }

    /// It fails if the host's heights are wrong.
    fn make(&mut self, call: &Call) -> Result<String> {
        let Self { field, given, heights } = self;
        let ids: Vec<_> = field.bodies().collect();
        let mut posed = |id, pose| _ = given.entry(id).and_modify(|it| it.1 = pose);
        Ok(match *call {
            // The rectangle's corner picks one of the two ways to write one value.
            Call::WriteHeights(rect, write, Values::One(value)) if rect.x % 2 == 0 => {
                text(field.fill_heights(rect, write, value))
            }
            Call::WriteBedrock(rect, Values::One(value)) if rect.x % 2 == 0 => text(field.fill_bedrock(rect, value)),
            Call::WriteMaterials(rect, Some(one)) if rect.x % 2 == 0 => text(field.fill_materials(rect, one)),
            Call::WriteStratum(rect, material, Values::One(top)) if rect.x % 2 == 0 => {
                text(field.fill_stratum(rect, material, top))
            }
            Call::WriteStratum(rect, material, tops) => text(field.write_stratum(rect, material, |x, y| tops.at(x, y))),
            Call::WriteHeights(rect, write, values) => text(field.write_heights(rect, write, |x, y| values.at(x, y))),
            Call::WriteBedrock(rect, values) => text(field.write_bedrock(rect, |x, y| values.at(x, y))),
            Call::WriteMaterials(rect, one) => {
                let count = field.materials().len() as u32;
                text(field.write_materials(rect, |x, y| one.unwrap_or((x / 11 + y / 5) % count)))
            }
            Call::Disturb(rect) => text(field.disturb(rect)),
            Call::Pour { point, velocity: None, volume, material } => text(field.pour(point, volume, material)),
            Call::Pour { point, velocity: Some(velocity), volume, material } => {
                text(field.pour_moving(point, velocity, volume, material))
            }
            Call::SetLayers(rect, ref layers) => {
                let cells = (0..rect.height).flat_map(|y| (0..rect.width).map(move |x| (rect.x + x, rect.y + y)));
                text(cells.map(|(x, y)| field.set_layers(x, y, layers)).collect::<Vec<_>>())
            }
            Call::MovePair(pair) => text(field.move_pair(pair)),
            Call::AddBody(ref shapes, pose, options) => {
                let id = field.add_body(shapes, pose, options)?;
                given.insert(id, (shapes.clone(), pose));
                format!("position {:?} in bodies()", field.bodies().position(|other| other == id))
            }
            Call::RemoveBody(body) => text(field.remove_body(ids[body])),
            Call::SetPose(body, pose) => text(field.set_pose(ids[body], pose).map(|()| posed(ids[body], pose))),
            Call::SetAllPoses(ref poses) => {
                let row = |(&body, &pose)| BodyInput { body, pose: Some(pose), velocity: None, dynamics: None };
                let outcome = field.set_bodies(&ids.iter().zip(poses).map(row).collect::<Vec<_>>());
                text(outcome.map(|()| ids.iter().zip(poses).for_each(|(&id, &pose)| posed(id, pose))))
            }
            Call::Teleport(body, pose) => text(field.teleport(ids[body], pose).map(|()| posed(ids[body], pose))),
            Call::SetBodyOptions(body, options) => text(field.set_body_options(ids[body], options)),
            Call::SetForceOptions(body, options) => text(field.set_force_options(ids[body], options)),
            Call::SetVelocity(body, velocity) => text(field.set_velocity(ids[body], velocity)),
            Call::SetDynamics(body, ref dynamics) => text(field.set_dynamics(ids[body], dynamics.as_deref().copied())),
            Call::Step(dt) => text(field.step(dt)),
            Call::Drive { ref rows, belt, dt } => {
                let step = |row: &Vec<Pose>| {
                    for (&id, &pose) in ids.iter().zip(row) {
                        field.set_pose(id, pose).map(|()| posed(id, pose))?;
                    }
                    belt.map_or(Ok(()), |belt| field.set_velocity(ids[0], Velocity { belt, ..Velocity::default() }))?;
                    field.step(dt)
                };
                text(rows.iter().map(step).collect::<Vec<_>>())
            }
            Call::Settle { cancel_at_report } => {
                let mut reports = Vec::new();
                let outcome = field.settle(|progress| {
                    reports.push(progress);
                    cancel_at_report != Some(reports.len() - 1) && progress.iterations < MOST_ITERATIONS
                });
                ensure!(
                    reports.iter().all(|it| it.iterations < MOST_ITERATIONS),
                    "it never comes to rest: {:?}",
                    field.step(0.01)
                );
                ensure!(outcome.is_err() || field.totals().flying == 0, "a settle left soil in the air");
                text((outcome, reports))
            }
            Call::MarkStart => text(field.mark_start()),
            Call::CloseWindows => text(field.close_windows()),
            Call::Reset { seed, repose_angle: None } if seed % 2 == 0 => text(field.reset_to(&Episode::new(seed))),
            Call::Reset { seed, repose_angle } => text(field.reset(seed, repose_angle)),
            // The rectangles may differ between fields, since their hosts have seen different things.
            Call::TakeChanges { most } => update_heights(field, heights, most).map(text)?,
        })
    }
}

fn text(value: impl std::fmt::Debug) -> String {
    format!("{value:?}")
}

fn update_heights(field: &mut Field, copy: &mut [f64], most: usize) -> Result<()> {
    let (mut changes, window) = (field.take_changes(most)?, window(field.options()));
    let width = window.width as usize;
    ensure!(changes.len() <= most, "take_changes gave {} rectangles", changes.len());
    changes.retain(|it| it.x < window.width && it.y < window.height);
    for it in &mut changes {
        (it.width, it.height) = (it.width.min(window.width - it.x), it.height.min(window.height - it.y));
    }
    field.export(&changes, &Format::default(), |x, y, height| copy[y as usize * width + x as usize] = height)?;
    let stale = field.heights(window)?.into_iter().zip(copy).position(|(height, copy)| !is_same(height, *copy));
    ensure!(stale.is_none(), "take_changes left out the sample at {:?}", stale.map(|at| (at % width, at / width)));
    Ok(())
}
