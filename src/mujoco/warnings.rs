//! What will run, but likely not as the host means it to.

use std::fmt::Write;

use super::Adapter;
use crate::{coupling::check_gravity, soil::Field};

impl Adapter {
    /// A line for each.
    pub fn warnings(&self, field: &Field) -> String {
        let (engine, mut lines) = (&self.engine, String::new());
        let mut warn = |line: std::fmt::Arguments| _ = writeln!(lines, "{line}");
        if let Err(error) = check_gravity(field, engine.gravity()) {
            warn(format_args!("{error}"));
        }
        let is_off = |body: usize| field.sample(engine.xipos()[body], false).is_ok_and(|it| it.height.is_nan());
        let mut digging = self.kept.bodies.iter().filter(|it| field.body_options(it.1).is_ok_and(|it| it.displaces));
        if let Some(&(body, _)) = digging.find(|it| is_off(it.0)) {
            warn(format_args!(
                "{} starts where the field has no ground: make the field larger, or give it the origin that its lowest x and y should have",
                engine.body_label(body)
            ));
        }
        if engine.nflex() > 0 {
            warn(format_args!("the soil will not touch a flex, which falls through it unless a geom holds it up"));
        }
        if let Some(body) = engine.movable_bodies().find(|&body| self.falls_through(field, body)) {
            warn(format_args!(
                "nothing holds up {}, which falls through the soil: attach it, or give it a heightfield to stand on",
                engine.body_label(body)
            ));
        }
        if let Some(sensor) = engine.rangefinders().find(|&sensor| !engine.can_see_soil(sensor)) {
            warn(format_args!(
                "sensor {sensor} will not see the soil, since it is a rangefinder with a history or an orthographic camera"
            ));
        }
        lines
    }

    /// Whether it is the root of a free tree that neither the soil nor anything else can touch.
    fn falls_through(&self, field: &Field, body: usize) -> bool {
        let engine = &self.engine;
        let is_in_tree = |other: usize| engine.body_rootid()[other] == body as i32;
        let bears =
            |other: usize| self.find(other).is_some_and(|id| field.force_options(id).is_ok_and(|it| it.bearing));
        let mut own = (0..engine.ngeom()).filter(|&geom| is_in_tree(engine.body_of(geom)));
        is_in_tree(body)
            && engine.body_dofnum()[body] == 6
            && !own.any(|geom| {
                bears(engine.body_of(geom))
                    || (0..engine.ngeom())
                        .any(|other| !is_in_tree(engine.body_of(other)) && engine.collides(geom, other))
            })
    }
}
