//! Soil in a vessel of several bodies that move together stays in it.

use anyhow::{Result, ensure};
use glam::{DQuat, DVec3};
use talus::soil::{BodyId, BodyOptions, Field, Geometry, Options, Pose, Shape};

use super::{
    cases::{check_all, product},
    parts::Plate,
    view::View,
};
use crate::soil_support::{player::Dice, pose_of, settle};

const BOOM: f64 = 3.0;
const HEIGHT: f64 = 2.5;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    /// An open V of 1.2 by 0.8 by 0.6 m, hinged at its origin.
    Clamshell,
    /// The same, with lips that reach 5 cm past the seam.
    OverlappingClamshell,
    /// A floor and four walls round 0.9 by 0.7 by 0.4 m, each with its origin at its own middle.
    Bin,
}

const KINDS: [Kind; 3] = [Kind::Clamshell, Kind::OverlappingClamshell, Kind::Bin];

const fn jaw(side: f64, overlap: f64) -> [[f64; 3]; 6] {
    let (rim, lip) = (0.6 * side, -overlap * side);
    [[rim, -0.4, 0.0], [rim, 0.4, 0.0], [lip, -0.4, -0.6], [lip, 0.4, -0.6], [lip, -0.4, 0.0], [lip, 0.4, 0.0]]
}

impl Kind {
    fn parts(self) -> Vec<Shape<'static>> {
        let mesh = |vertices: &'static [[f64; 3]; 6]| {
            Geometry::Mesh { vertices, triangles: &[[0, 1, 2], [1, 3, 2], [0, 2, 4], [1, 3, 5]], scale: [1.0; 3] }
                .into()
        };
        match self {
            Self::Clamshell => const { &[jaw(-1.0, 0.0), jaw(1.0, 0.0)] }.iter().map(mesh).collect(),
            Self::OverlappingClamshell => const { &[jaw(-1.0, 0.05), jaw(1.0, 0.05)] }.iter().map(mesh).collect(),
            Self::Bin => {
                let floor = Plate([-0.49, -0.39, -0.44], [0.49, 0.39, -0.4]);
                let walls = Plate([-0.45, -0.35, -0.4], [0.45, 0.35, 0.0]).walls(0.04);
                [floor].into_iter().chain(walls).map(Plate::shape).collect()
            }
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Trip {
    cell_size: f64,
    /// Where the boom starts, in degrees. It swings 90° from there.
    heading: f64,
    /// Each way.
    steps: u32,
    is_heaped: bool,
    /// By the end of the swing, in metres and in degrees.
    lift: f64,
    tilt: f64,
    /// The error in each body's pose, in metres and in radians.
    noise: f64,
    /// Whether it swings into place while empty, so that its parts have moved before they first share a load.
    arrives_empty: bool,
}

const PLAIN: Trip = Trip {
    cell_size: 0.05,
    heading: 0.0,
    steps: 100,
    is_heaped: false,
    lift: 0.0,
    tilt: 0.0,
    noise: 0.0,
    arrives_empty: false,
};

const LEVEL: [Trip; 5] = [
    Trip { steps: 300, ..PLAIN },
    Trip { heading: 45.0, steps: 1, ..PLAIN },
    Trip { cell_size: 0.025, heading: 200.0, steps: 40, ..PLAIN },
    Trip { cell_size: 0.08, heading: 17.0, ..PLAIN },
    Trip { cell_size: 0.04, heading: -70.0, steps: 7, ..PLAIN },
];
const HEAPED: [Trip; 2] =
    [Trip { is_heaped: true, ..PLAIN }, Trip { is_heaped: true, cell_size: 0.07, heading: 31.0, steps: 20, ..PLAIN }];
const LIFTED: [Trip; 2] = [Trip { lift: 1.5, ..PLAIN }, Trip { lift: -0.7, heading: 58.0, is_heaped: true, ..PLAIN }];
const TILTED: [Trip; 2] = [Trip { tilt: 1.0, ..PLAIN }, Trip { tilt: 5.0, heading: 110.0, lift: 0.5, ..PLAIN }];
const MOVED_FIRST: [Trip; 2] =
    [Trip { arrives_empty: true, ..PLAIN }, Trip { arrives_empty: true, heading: 77.0, is_heaped: true, ..PLAIN }];
const NOISY: [Trip; 2] =
    [Trip { noise: 1e-6, is_heaped: true, ..PLAIN }, Trip { noise: 2e-4, heading: 25.0, steps: 200, ..PLAIN }];

#[derive(Clone, Copy, PartialEq)]
enum Build {
    OneBody,
    BodyForEachPart,
}

struct Vessel {
    field: Field,
    /// Each body, and where its origin is in the vessel.
    bodies: Vec<(BodyId, DVec3)>,
    trip: Trip,
    dice: Dice,
}

impl Trip {
    /// The vessel's place when a `share` of the swing is done.
    fn place(&self, share: f64) -> (DVec3, DQuat) {
        let (slew, out) = (DQuat::from_rotation_z((self.heading + 90.0 * share).to_radians()), share.max(0.0));
        let tilt = DQuat::from_axis_angle(DVec3::new(0.6, 0.8, 0.0), (self.tilt * out).to_radians());
        (slew * DVec3::new(BOOM, 0.0, HEIGHT + self.lift * out), slew * tilt)
    }
}

impl Vessel {
    fn filled(kind: Kind, build: Build, trip: Trip) -> Result<Self> {
        let cells = (12.0 / trip.cell_size) as u32;
        let mut options = Options::new(cells, cells, trip.cell_size);
        options.origin = [-6.0; 2];
        let mut vessel = Self { field: Field::new(&options)?, bodies: Vec::new(), trip, dice: Dice::new(1) };
        let groups = match build {
            Build::OneBody => vec![(kind.parts(), DVec3::ZERO)],
            Build::BodyForEachPart => {
                kind.parts().iter().map(|part| (vec![part.geometry.into()], part.offset.position.into())).collect()
            }
        };
        let first = if trip.arrives_empty { -0.37 } else { 0.0 };
        let (position, rotation) = trip.place(first);
        for (shapes, origin) in groups {
            let pose = pose_of(position + rotation * origin, rotation);
            vessel.bodies.push((vessel.field.add_body(&shapes, pose, BodyOptions::default())?, origin));
        }
        vessel.field.step(0.01)?;
        vessel.swing(first, 0.0, 10)?;
        vessel.fill()?;
        Ok(vessel)
    }

    fn fill(&mut self) -> Result<()> {
        let (position, rotation) = self.trip.place(0.0);
        // The vessels hold about 0.25 m³ to the rim.
        let each = if self.trip.is_heaped { 0.04 } else { 0.008 };
        let mut poured = 0;
        for spot in 0..9 {
            let over = DVec3::new(f64::from(spot % 3 - 1) * 0.15, f64::from(spot / 3 - 1) * 0.12, 1.0);
            poured += self.field.pour((position + rotation * over).into(), each, 0)?;
            settle(&mut self.field);
        }
        let (load, least) = (self.load()?, if self.trip.is_heaped { 0.5 } else { 0.99 });
        ensure!(load as f64 >= least * poured as f64, "standing still, it took {load} of {poured} steps poured in");
        Ok(())
    }

    /// The bodies' loads together, which must be all the soil that is on anything.
    fn load(&self) -> Result<i64> {
        let loads = self.bodies.iter().map(|&(body, _)| Ok(self.field.load(body)?.steps));
        let (sum, total) = (loads.sum::<Result<i64>>()?, self.field.totals().loads);
        ensure!(sum == total, "the bodies' loads add up to {sum} steps, and the total is {total}");
        Ok(sum)
    }

    fn swing(&mut self, from: f64, to: f64, steps: u32) -> Result<()> {
        let before = self.field.totals().steps();
        for step in 1..=steps {
            let (position, rotation) = self.trip.place(from + (to - from) * f64::from(step) / f64::from(steps));
            for &(body, origin) in &self.bodies {
                let [shift, turn] = [(); 2].map(|()| self.dice.vector(self.trip.noise));
                let pose = pose_of(position + rotation * origin + shift, DQuat::from_scaled_axis(turn) * rotation);
                self.field.set_pose(body, pose)?;
            }
            self.field.step(0.01)?;
            if step % 10 == 0 {
                self.load()?;
            }
        }
        ensure!(self.field.totals().steps() == before, "soil was lost or made");
        Ok(())
    }

    /// A body's pose when the vessel is at the end of its swing, and a `share` of the way open.
    fn opened(&self, kind: Kind, part: usize, share: f64) -> Pose {
        let (shift, degrees) = match (kind, part) {
            (Kind::Bin, 0) => (DVec3::NEG_Z * 0.8, 70.0),
            (Kind::Bin, _) => (DVec3::ZERO, 0.0),
            (_, 0) => (DVec3::ZERO, 50.0),
            (_, _) => (DVec3::ZERO, -50.0),
        };
        let ((position, rotation), turn) =
            (self.trip.place(1.0), DQuat::from_rotation_y((degrees * share).to_radians()));
        pose_of(position + rotation * (self.bodies[part].1 + shift * share), rotation * turn)
    }
}

#[track_caller]
fn check_keeps(build: Build, trips: &[Trip]) {
    check_all(product(KINDS, trips), |&(kind, &trip)| {
        let mut vessel = Vessel::filled(kind, build, trip)?;
        let filled = vessel.load()?;
        vessel.swing(0.0, 1.0, trip.steps)?;
        vessel.swing(1.0, 0.0, trip.steps)?;
        settle(&mut vessel.field);
        let kept = 100.0 * vessel.load()? as f64 / filled as f64;
        ensure!(kept >= 99.0, "it kept {kept:.1}%");
        Ok(())
    });
}

#[test]
fn a_vessel_of_one_body_keeps_its_soil_on_every_trip() {
    check_keeps(Build::OneBody, &[&LEVEL[..], &HEAPED, &LIFTED, &TILTED, &MOVED_FIRST, &NOISY].concat());
}

#[test]
fn several_bodies_keep_a_level_load_through_a_swing() {
    check_keeps(Build::BodyForEachPart, &LEVEL);
}

#[test]
fn several_bodies_keep_a_heaped_load_through_a_swing() {
    check_keeps(Build::BodyForEachPart, &HEAPED);
}

#[test]
fn several_bodies_keep_their_load_through_a_lift() {
    check_keeps(Build::BodyForEachPart, &LIFTED);
}

#[test]
fn several_bodies_keep_their_load_through_a_small_common_tilt() {
    check_keeps(Build::BodyForEachPart, &TILTED);
}

#[test]
fn several_bodies_keep_a_load_that_they_took_after_moving() {
    check_keeps(Build::BodyForEachPart, &MOVED_FIRST);
}

#[test]
fn several_bodies_keep_their_load_through_a_solvers_noise() {
    check_keeps(Build::BodyForEachPart, &NOISY);
}

#[test]
fn a_vessel_empties_when_it_opens() {
    // The slow opening is too slow for any one step to tell it from noise.
    check_all(product(KINDS, [1, 30, 600]), |&(kind, steps)| {
        let mut vessel = Vessel::filled(kind, Build::BodyForEachPart, Trip { heading: 20.0, ..PLAIN })?;
        let filled = vessel.load()?;
        vessel.swing(0.0, 1.0, 10)?;
        for step in 1..=steps {
            for part in 0..vessel.bodies.len() {
                let pose = vessel.opened(kind, part, f64::from(step) / f64::from(steps));
                vessel.field.set_pose(vessel.bodies[part].0, pose)?;
            }
            vessel.field.step(0.01)?;
        }
        settle(&mut vessel.field);
        let fallen = 100.0 * vessel.field.totals().terrain as f64 / filled as f64;
        ensure!(fallen >= 98.0, "{fallen:.1}% reached the ground");
        vessel.load().map(drop)
    });
}

#[test]
fn a_copy_of_a_loaded_vessel_continues_to_the_same_bits() {
    check_all(product(KINDS, [false, true]), |&(kind, is_saved)| {
        let filled = || Vessel::filled(kind, Build::BodyForEachPart, Trip { noise: 2e-4, tilt: 5.0, ..HEAPED[1] });
        let (mut original, mut copied) = (filled()?, filled()?);
        for turn in 0..16 {
            let field = &copied.field;
            copied.field = if is_saved {
                Field::restore(&field.save()?, field.options().instruction_set)?
            } else {
                field.try_clone()?
            };
            for vessel in [&mut original, &mut copied] {
                if turn < 10 {
                    vessel.swing(f64::from(turn) / 10.0, f64::from(turn + 1) / 10.0, 2)?;
                } else {
                    // One part opens, and the others stay together.
                    vessel.field.set_pose(vessel.bodies[0].0, vessel.opened(kind, 0, f64::from(turn - 9) / 30.0))?;
                    vessel.field.step(0.01)?;
                }
            }
            View::of(&original.field, 0)?.ensure_same(&View::of(&copied.field, 0)?)?;
        }
        Ok(())
    });
}

#[test]
fn a_vessel_keeps_its_soil_through_a_teleport_and_drops_it_with_a_part() {
    check_all(KINDS, |&kind| {
        let mut vessel = Vessel::filled(kind, Build::BodyForEachPart, PLAIN)?;
        let (filled, (position, rotation)) = (vessel.load()?, vessel.trip.place(2.3));
        for &(body, origin) in &vessel.bodies {
            vessel.field.teleport(body, pose_of(position + rotation * origin, rotation))?;
        }
        settle(&mut vessel.field);
        ensure!(vessel.load()? == filled, "{} of {filled} steps arrived", vessel.load()?);
        vessel.field.remove_body(vessel.bodies.remove(0).0)?;
        settle(&mut vessel.field);
        let under = vessel.field.sample(position.into(), false)?.height;
        ensure!(
            vessel.load()? < filled / 50 && under > 0.1,
            "{} steps stayed, over a heap of {under} m",
            vessel.load()?
        );
        Ok(())
    });
}

#[test]
fn parts_that_carry_nothing_still_hold_soil_in() {
    check_all([HEAPED[0], TILTED[1]], |&trip| {
        let mut vessel = Vessel::filled(Kind::Bin, Build::BodyForEachPart, Trip { is_heaped: false, ..trip })?;
        let mut options = BodyOptions::default();
        options.carries = false;
        vessel.bodies[1..].iter().try_for_each(|&(wall, _)| vessel.field.set_body_options(wall, options))?;
        let filled = vessel.load()?;
        vessel.swing(0.0, 1.0, 50)?;
        vessel.field = Field::restore(&vessel.field.save()?, vessel.field.instruction_set())?;
        vessel.swing(1.0, 0.0, 50)?;
        ensure!(vessel.field.load(vessel.bodies[0].0)?.steps == filled, "it kept {} of {filled}", vessel.load()?);
        Ok(())
    });
}

#[test]
fn a_scoop_of_several_bodies_digs_alike_through_rounding_in_its_poses() {
    let dig = |noise: f64| -> Result<f64> {
        let (mut field, mut dice) = (Field::new(&Options::new(101, 61, 0.05))?, Dice::new(2));
        let sides = [-0.32, 0.28].map(|y| Plate([-0.3, y, 0.0], [0.3, y + 0.04, 0.4]));
        let plates = [Plate::level(0.3, -0.02, 0.04), Plate([-0.32, -0.3, 0.0], [-0.28, 0.3, 0.4]), sides[0], sides[1]];
        // Enter, drag, curl and lift: x, z and the pitch.
        let keys = [[1.0, 0.5, 0.2], [1.2, -0.15, 0.1], [2.2, -0.2, 0.0], [2.4, -0.05, -0.7], [2.4, 1.0, -0.7]];
        let add = |plate: &Plate| field.add_body(&[plate.shape()], Pose::at([1.0, 1.5, 0.5]), BodyOptions::default());
        let bodies = plates.iter().map(add).collect::<Result<Vec<_>, _>>()?;
        for (leg, step) in keys.windows(2).flat_map(|leg| (0..60).map(move |step| (leg, f64::from(step)))) {
            let [x, z, pitch] = DVec3::from(leg[0]).lerp(leg[1].into(), step / 60.0).into();
            for &body in &bodies {
                field.set_pose(
                    body,
                    pose_of(DVec3::new(x, 1.5, z) + dice.vector(noise), DQuat::from_rotation_y(pitch)),
                )?;
            }
            field.step(0.01)?;
        }
        Ok(field.totals().loads as f64)
    };
    let exact = dig(0.0).unwrap();
    check_all([1e-7, 2e-6], |&noise| {
        let share = dig(noise)? / exact;
        ensure!((share - 1.0).abs() < 0.05, "it lifts {share:.2} of what it does with exact poses");
        Ok(())
    });
}
