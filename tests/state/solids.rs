//! Neither `pour` nor displacement takes soil through a solid.

use anyhow::{Result, ensure};
use glam::DVec3;
use talus::soil::{BodyId, BodyOptions, Field, Geometry, Layer, Options, Pose, Rect, Write};

use super::{
    cases::{check_all, product},
    parts::Plate,
};
use crate::soil_support::{add, cells, glide, pose, settle};

const CELL: f64 = 0.05;
/// The field reaches this far from the origin each way.
const REACH: f64 = 1.5;
const THIN_AND_THICK: [f64; 2] = [0.01, 0.2];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Build {
    OneBody,
    /// One body with legs down into the ground, at the first plate's corners.
    OnLegs,
    BodyForEachPlate,
    HostLayers,
}

const ROOFS: [Build; 3] = [Build::OneBody, Build::OnLegs, Build::HostLayers];
const WALLS: [Build; 2] = [Build::OneBody, Build::HostLayers];

fn site() -> Result<Field> {
    let mut options = Options::new(61, 61, CELL);
    (options.origin, options.neighbours) = ([-REACH; 2], 8);
    Ok(Field::new(&options)?)
}

/// Bare rock, in which legs and rims can stand without pushing any soil about.
fn rock() -> Result<Field> {
    let mut field = site()?;
    field.write_bedrock(field.grid(), |_, _| 0.0)?;
    Ok(field)
}

fn metres(sample: u32) -> f64 {
    f64::from(sample) * CELL - REACH
}

fn add_body(field: &mut Field, plates: &[Plate]) -> Result<BodyId> {
    let shapes: Vec<_> = plates.iter().map(|plate| plate.shape()).collect();
    let body = field.add_body(&shapes, Pose::at([0.0; 3]), BodyOptions::default())?;
    field.step(0.01)?;
    Ok(body)
}

/// Gives each column one layer, which spans the plates that reach its square.
fn set_layers(field: &mut Field, plates: &[Plate]) -> Result<()> {
    for (x, y) in cells(field) {
        let reaches = |axis: usize, at: f64, it: &Plate| it.0[axis] < at + CELL / 2.0 && at - CELL / 2.0 < it.1[axis];
        let here = plates.iter().filter(|plate| reaches(0, metres(x), plate) && reaches(1, metres(y), plate));
        let span = here.map(|plate| (plate.0[2], plate.1[2])).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        if let Some((bottom, top)) = span {
            // A layer may not overlap the terrain, so one that is sunk stands in a slot.
            if bottom < field.strata(x, y)?.height {
                field.write_heights(Rect::new(x, y, 1, 1), Write::Edit, |_, _| bottom)?;
            }
            field.set_layers(x, y, &[Layer { bottom, top, ..Layer::default() }])?;
        }
    }
    Ok(())
}

fn erect(field: &mut Field, build: Build, plates: &[Plate]) -> Result<()> {
    match build {
        Build::OneBody => _ = add_body(field, plates)?,
        Build::OnLegs => {
            let Plate([left, front, underside], [right, back, _]) = plates[0];
            let corners = product([left, right - 0.1], [front, back - 0.1]).into_iter();
            let legs = corners.map(|(x, y)| Plate([x, y, -0.02], [x + 0.1, y + 0.1, underside]));
            add_body(field, &legs.chain(plates.iter().copied()).collect::<Vec<_>>())?;
        }
        Build::BodyForEachPlate => plates.iter().try_for_each(|&plate| add_body(field, &[plate]).map(drop))?,
        Build::HostLayers => set_layers(field, plates)?,
    }
    settle(field);
    Ok(())
}

/// The litres that rest on bodies and layers whose upper side is at `level` or above.
fn litres_resting_above(field: &Field, level: f64) -> Result<f64> {
    let (mut depth, level) = (0.0, level - 0.005);
    for body in field.bodies() {
        depth += field.body_columns(body)?.filter(|it| it.top[2] >= level).map(|it| it.soil).sum::<f64>();
    }
    for (x, y) in cells(field) {
        let of_host = field.layers(x, y)?.filter(|(layer, body)| body.is_none() && layer.top >= level);
        depth += of_host.map(|(layer, _)| layer.soil).sum::<f64>();
    }
    Ok(depth * CELL * CELL * 1e3)
}

fn ensure_bare(field: &Field, plate: Plate) -> Result<()> {
    let litres = litres_resting_above(field, plate.1[2])?;
    ensure!(litres == 0.0, "{litres:.2} L got on top");
    Ok(())
}

/// The terrain has not risen above `before` anywhere that is `beyond` a solid.
fn ensure_none_beyond(field: &Field, before: &[f64], beyond: impl Fn(f64, f64) -> bool) -> Result<()> {
    let rises = field.heights(field.grid())?.into_iter().zip(before).map(|(now, then)| (now - then).max(0.0));
    let depth: f64 = cells(field).zip(rises).filter(|&((x, y), _)| beyond(metres(x), metres(y))).map(|it| it.1).sum();
    ensure!(depth == 0.0, "{:.2} L got through", depth * CELL * CELL * 1e3);
    Ok(())
}

/// Runs `check` after the call, after each of the first steps, and at rest. No soil may be lost meanwhile.
fn watch(field: &mut Field, check: impl Fn(&Field) -> Result<()>) -> Result<()> {
    let mass = field.totals().mass;
    for _ in 0..4 {
        check(field)?;
        field.step(0.01)?;
    }
    settle(field);
    ensure!(field.totals().mass == mass, "soil was lost or made");
    check(field)
}

/// Moves a body from the origin, with `check` after each step and until all is at rest.
fn drive(field: &mut Field, body: BodyId, to: DVec3, steps: u32, check: impl Fn(&Field) -> Result<()>) -> Result<()> {
    let mass = field.totals().mass;
    for pose in glide(Pose::at([0.0; 3]), Pose::at(to.into()), steps) {
        field.set_pose(body, pose)?;
        field.step(0.01)?;
        check(field)?;
    }
    ensure!(field.totals().mass == mass, "soil was lost or made");
    watch(field, check)
}

/// A tray 0.8 m square, with its upper side at `top`, and a heap of 20 L that is about 0.2 m high.
fn loaded_tray(field: &mut Field, top: f64) -> Result<BodyId> {
    let tray = add_body(field, &[Plate::level(0.4, top - 0.04, 0.04)])?;
    let poured = field.pour([0.0, 0.0, top + 0.1], 0.02, 0)?;
    settle(field);
    ensure!(field.load(tray)?.steps == poured, "the tray did not take its load");
    Ok(tray)
}

#[test]
fn soil_poured_over_a_roof_stays_on_it() {
    check_all(product(ROOFS, THIN_AND_THICK), |&(build, thickness)| {
        let (mut field, roof) = (rock()?, Plate::level(1.0, 0.9, thickness));
        erect(&mut field, build, &[roof])?;
        field.pour([0.0, 0.0, 1.5], 0.05, 0)?;
        watch(&mut field, |field| {
            let litres = litres_resting_above(field, roof.1[2])?;
            ensure!((litres - 50.0).abs() < 0.01, "{litres} L is on the roof");
            Ok(())
        })
    });
}

#[test]
fn soil_poured_under_a_roof_lands_under_it() {
    // The largest would stand 80 m tall in one cell, and its heap is lower than the roof.
    let pours = product([0.001, 0.01, 0.2], [[0.0, 0.0, 0.5], [0.0, 0.0, 0.89], [0.98, 0.2, 0.5]]);
    check_all(product(product(ROOFS, THIN_AND_THICK), pours), |&((build, thickness), (volume, point))| {
        let (mut field, roof) = (rock()?, Plate::level(1.0, 0.9, thickness));
        erect(&mut field, build, &[roof])?;
        let poured = field.pour(point, volume, 0)?;
        watch(&mut field, |field| ensure_bare(field, roof))?;
        ensure!(field.totals().terrain == poured, "not all of {poured} steps landed: {:?}", field.totals());
        Ok(())
    });
}

#[test]
fn a_heap_that_reaches_a_low_roof_stays_under_it() {
    check_all(product(product(ROOFS, THIN_AND_THICK), [0.02, 0.1]), |&((build, thickness), volume)| {
        let (mut field, roof) = (rock()?, Plate::level(1.2, 0.15, thickness));
        erect(&mut field, build, &[roof])?;
        field.pour([0.0, 0.0, 0.1], volume, 0)?;
        watch(&mut field, |field| ensure_bare(field, roof))
    });
}

#[test]
fn soil_poured_on_a_bodys_lower_shelf_stays_off_its_upper_one() {
    let builds = [Build::OneBody, Build::OnLegs];
    check_all(product(product(builds, THIN_AND_THICK), [0.0005, 0.01, 0.05]), |&((build, thickness), volume)| {
        let (mut field, upper) = (rock()?, Plate::level(0.8, 1.0, thickness));
        erect(&mut field, build, &[Plate::level(0.8, 0.45, 0.05), Plate([0.7, -0.8, 0.5], [0.8, 0.8, 1.0]), upper])?;
        let poured = field.pour([0.0, 0.0, 0.8], volume, 0)?;
        watch(&mut field, |field| ensure_bare(field, upper))?;
        ensure!(field.totals().loads == poured, "not all of {poured} steps are on the shelf: {:?}", field.totals());
        Ok(())
    });
}

#[test]
fn soil_poured_on_a_tray_under_a_roof_stays_on_the_tray() {
    check_all(product(product(ROOFS, THIN_AND_THICK), [0.0005, 0.02]), |&((build, thickness), volume)| {
        let (mut field, roof) = (rock()?, Plate::level(1.0, 1.0, thickness));
        erect(&mut field, build, &[roof])?;
        let tray = add_body(&mut field, &[Plate::level(0.5, 0.45, 0.05)])?;
        let poured = field.pour([0.0, 0.0, 0.8], volume, 0)?;
        watch(&mut field, |field| ensure_bare(field, roof))?;
        ensure!(field.load(tray)?.steps == poured, "not all of {poured} steps are on the tray: {:?}", field.totals());
        Ok(())
    });
}

#[test]
fn soil_poured_in_a_closed_box_stays_in_it() {
    // The ground is its floor, since a hollow that one body closes on all sides is solid. It holds about 0.15 m³.
    let builds = [Build::OneBody, Build::BodyForEachPlate, Build::HostLayers];
    check_all(product(product(builds, THIN_AND_THICK), [0.005, 0.05, 0.4]), |&((build, thickness), volume)| {
        let (mut field, lid) = (rock()?, Plate::level(0.31 + thickness, 0.4, thickness));
        let walls = Plate([-0.31, -0.31, -0.02], [0.31, 0.31, 0.4]).walls(thickness);
        erect(&mut field, build, &[&[lid], &walls[..]].concat())?;
        let before = field.heights(field.grid())?;
        field.pour([0.1, 0.0, 0.3], volume, 0)?;
        watch(&mut field, |field| {
            ensure_bare(field, lid)?;
            ensure_none_beyond(field, &before, |x, y| x.abs().max(y.abs()) > 0.31)
        })
    });
}

#[test]
fn soil_poured_beside_a_wall_stays_on_its_side() {
    check_all(product(product(WALLS, THIN_AND_THICK), [0.002, 0.15]), |&((build, thickness), volume)| {
        let (mut field, wall) = (rock()?, Plate([0.0, -2.0, -0.02], [thickness, 2.0, 1.0]));
        erect(&mut field, build, &[wall])?;
        let before = field.heights(field.grid())?;
        field.pour([-CELL, 0.0, 0.7], volume, 0)?;
        watch(&mut field, |field| {
            ensure_bare(field, wall)?;
            ensure_none_beyond(field, &before, |x, _| x > 0.0)
        })
    });
}

#[derive(Clone, Copy, Debug)]
enum Tool {
    /// It cuts 0.1 m deep along x, and stops 0.15 m short of the origin.
    Blade,
    /// It sinks 0.2 m, with one side 0.1 m short of the origin.
    Press,
}

impl Tool {
    /// Its solid, which is nowhere above 0.1 m, and its move.
    fn stroke(self) -> (Plate, DVec3) {
        match self {
            Self::Blade => (Plate([-1.25, -0.4, -0.1], [-1.15, 0.4, 0.1]), DVec3::X),
            Self::Press => (Plate([-0.7, -0.3, 0.0], [-0.1, 0.3, 0.1]), DVec3::NEG_Z * 0.2),
        }
    }
}

fn strokes() -> Vec<(Tool, u32)> {
    product([Tool::Blade, Tool::Press], [1, 30])
}

#[test]
fn soil_pushed_under_a_low_roof_stays_under_it() {
    check_all(product(product(WALLS, THIN_AND_THICK), strokes()), |&((build, thickness), (tool, steps))| {
        // It covers the whole field, so there is no way round it.
        let (mut field, roof, (solid, to)) = (site()?, Plate::level(REACH + 0.1, 0.12, thickness), tool.stroke());
        erect(&mut field, build, &[roof])?;
        let body = add_body(&mut field, &[solid])?;
        drive(&mut field, body, to, steps, |field| ensure_bare(field, roof))
    });
}

#[test]
fn soil_pushed_against_a_wall_stays_on_its_side() {
    check_all(product(product(WALLS, THIN_AND_THICK), strokes()), |&((build, thickness), (tool, steps))| {
        let (mut field, wall, (solid, to)) = (site()?, Plate([0.0, -2.0, -0.3], [thickness, 2.0, 1.5]), tool.stroke());
        erect(&mut field, build, &[wall])?;
        let before = field.heights(field.grid())?;
        let body = add_body(&mut field, &[solid])?;
        drive(&mut field, body, to, steps, |field| {
            ensure_bare(field, wall)?;
            ensure_none_beyond(field, &before, |x, _| x > 0.0)
        })
    });
}

#[test]
fn a_load_lifted_against_a_plate_stays_under_it() {
    check_all(product(product(ROOFS, THIN_AND_THICK), [1, 8, 50]), |&((build, thickness), steps)| {
        let (mut field, plate) = (rock()?, Plate::level(1.2, 1.0, thickness));
        let tray = loaded_tray(&mut field, 0.5)?;
        erect(&mut field, build, &[plate])?;
        drive(&mut field, tray, DVec3::Z * 0.48, steps, |field| ensure_bare(field, plate))
    });
}

#[derive(Clone, Copy, Debug)]
enum Release {
    Remove,
    StopCarrying,
}

impl Release {
    const BOTH: [Self; 2] = [Self::Remove, Self::StopCarrying];

    fn apply(self, field: &mut Field, body: BodyId) -> talus::Result<()> {
        let mut options = BodyOptions::default();
        options.carries = false;
        match self {
            Self::Remove => field.remove_body(body),
            Self::StopCarrying => field.set_body_options(body, options),
        }
    }
}

#[test]
fn a_load_dropped_under_a_roof_stays_under_it() {
    // From a tray in the air, and from one so near the ground that its heap lands as tall as the roof allows.
    let drops = product(Release::BOTH, [0.5, 0.05]);
    check_all(product(product(ROOFS, THIN_AND_THICK), drops), |&((build, thickness), (release, top))| {
        let (mut field, roof) = (rock()?, Plate::level(1.0, top + 0.25, thickness));
        let tray = loaded_tray(&mut field, top)?;
        erect(&mut field, build, &[roof])?;
        release.apply(&mut field, tray)?;
        watch(&mut field, |field| ensure_bare(field, roof))
    });
}

#[test]
fn a_load_dropped_over_a_roof_stays_on_it() {
    check_all(product(product(ROOFS, THIN_AND_THICK), Release::BOTH), |&((build, thickness), release)| {
        let mut field = rock()?;
        erect(&mut field, build, &[Plate::level(1.0, 0.5, thickness)])?;
        let (tray, before) = (loaded_tray(&mut field, 0.56 + thickness)?, field.heights(field.grid())?);
        release.apply(&mut field, tray)?;
        watch(&mut field, |field| ensure_none_beyond(field, &before, |_, _| true))
    });
}

#[test]
fn soil_poured_where_there_is_no_room_comes_out_beside_the_body_on_any_site() {
    // The slab is buried, sunk, lying on the ground, or just clear of it.
    check_all([-0.5, -0.05, 0.0, 0.002], |&underside| {
        let mut options = Options::new(60_000, 60_000, CELL);
        options.origin = [-1500.0; 2];
        let mut field = Field::new(&options)?;
        add_body(&mut field, &[Plate::level(0.5, underside, 0.1)])?;
        settle(&mut field);
        let before = field.totals();
        let poured = field.pour([0.0, 0.0, underside - 0.01], 0.5, 0)?;
        let after = field.totals();
        ensure!(after.steps() - before.steps() == poured && after.held <= before.held, "{after:?}");
        ensure!(field.save()?.len() < 200_000, "it spread over much of the site");
        Ok(())
    });
}

#[test]
fn a_curved_blade_leaves_no_soil_behind_it() {
    let (depth, blades) = (0.04, product([0.06, 0.12, 0.2], [0.0, 30.0]));
    check_all(product(blades, product([4, 8], [0.04, 0.05])), |&((bend, yaw), (neighbours, cell))| {
        let mut options = Options::new((5.0 / cell) as u32, (4.0 / cell) as u32, cell);
        (options.origin, options.neighbours, options.max_iterations) = ([-1.0, -2.0], neighbours, 10);
        let mut field = Field::new(&options)?;
        let shape = Geometry::Blade { joint: [-bend, 0.0, 0.25], base: [0.0, 0.0, 0.6], teeth: [0.0; 3], width: 2.4 };
        let [start, end] = [0.0, 2.5].map(|x| pose([x, 0.0, -depth], [0.0, 0.0, yaw]));
        let blade = add(&mut field, shape, start);
        for pose in glide(start, end, 125) {
            field.set_pose(blade, pose)?;
            field.step(0.02)?;
        }
        for (x, y) in product([0.8, 1.0, 1.2, 1.4, 1.6, 1.8], [-0.5, 0.0, 0.5]) {
            let left = field.sample([x, y, 0.0], false)?.height + depth;
            ensure!(left < 0.0015, "{left:.3} m is left at {x}, {y}");
        }
        Ok(())
    });
}
