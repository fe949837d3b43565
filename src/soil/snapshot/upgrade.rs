//! Turns each older format into the next.

use super::{format1, format2, format3, motion::save_sway, planes::differences, require};
use crate::{
    Result, memory,
    snapshot::List,
    soil::{
        base::{
            options::{DEFAULT_PARCELS, MAX_MATERIALS},
            rule::LOWEST,
        },
        terrain::tile::{CELLS, SIDE},
    },
};

/// The pieces, one for each tile, of the cells that an avalanche can reach from `areas`.
fn reach_of(areas: &[format1::Area], options: &format1::Options) -> Result<List<format2::Area>> {
    let (reach, side) = (if options.neighbours == 16 { 2 } else { 1 }, SIDE as i32);
    let mut pieces = Vec::new();
    for area in areas {
        // Format 1's areas lie within a tile, so each axis has the part before it, the part in it and the part after.
        let [columns, rows] = [0, 1].map(|axis| {
            let (first, size) = (area.min[axis] & !(side - 1), options.size[axis].min(i32::MAX as u32) as i32);
            let (min, max) =
                (area.min[axis].saturating_sub(reach).max(0), area.max[axis].saturating_add(reach).min(size));
            let cuts = [min, min.max(first), max.min(first.saturating_add(side)), max];
            [0, 1, 2].map(|part| (cuts[part], cuts[part + 1]))
        });
        for ((left, right), (front, back)) in rows.into_iter().flat_map(|row| columns.map(|column| (column, row))) {
            if left < right && front < back {
                memory::push(&mut pieces, format2::Area { min: [left, front], max: [right, back] })?;
            }
        }
    }
    Ok(List(pieces))
}

/// A body goes on bearing as it did. Its coupling starts afresh, and a tool takes up its strain again in 0.2 mm.
fn forces(old: format1::ForceState) -> Result<format2::ForceState> {
    let format1::ForceState { wrenches, contact, reference_area, reference_cells, grips, cutting, work } = old;
    let grip = |format1::Grip { pad, pressure, gap, shear, slip }| format2::Grip {
        pad,
        is_on_rock: false,
        pressure,
        gap,
        shear,
        slip,
    };
    let cell = |format1::ReferenceCell { level, firmness, seen, deepest }| format2::ReferenceCell {
        level,
        firmness,
        seen,
        deepest,
        spoil: 0,
        is_borne: false,
    };
    Ok(format2::ForceState {
        dynamics: None,
        wrenches,
        contact,
        reference_area,
        reference_cells: List(memory::collect(reference_cells.0.into_iter().map(cell))?),
        grips: List(memory::collect(grips.0.into_iter().map(grip))?),
        slip: [[0.0; 2]; 2],
        cutting: format2::Cutting { strain: [0.0; 6], path: [0.0; 6], energy: 0.0, draft: cutting.draft },
        coupling: None,
        account: format2::Account { work, peak: 0.0 },
        rest: None,
    })
}

fn bodies(slots: Vec<format1::Slot>) -> Result<format2::Bodies> {
    let (generations, mut meshes) = (memory::collect(slots.iter().map(|slot| slot.generation))?, Vec::new());
    meshes.try_reserve(slots.len())?;
    let mut upgrade = |index: u32, body: format1::Body| -> Result<_> {
        let format1::Body { displaces, carries, pose, target, patch, anchor, .. } = body;
        let (forces, velocity) = body.forces.map(|(options, velocity, state)| ((options, state), velocity)).unzip();
        let forces = forces.map(|(options, state)| self::forces(state).map(|state| (options, state))).transpose()?;
        let arrival = if body.teleports { format2::Arrival::Teleport } else { format2::Arrival::Sweep };
        let active = if body.is_active { body.active } else { List(Vec::new()) };
        let (followers, span_bodies) = (List(Vec::new()), List(Vec::new()));
        let carrier = Some(format2::Carrier { patch, followers, span_bodies, anchor, active });
        let (mesh, velocity) = (meshes.len() as u32, velocity.flatten());
        meshes.push(body.mesh);
        Ok(format2::Body {
            index,
            displaces,
            carries,
            mesh,
            pose,
            target,
            arrival,
            velocity,
            tilt_axis: None,
            carrier,
            forces,
        })
    };
    let slots = memory::try_collect(
        (0..).zip(slots).map(|(index, slot)| slot.body.map(|body| upgrade(index, body)).transpose()),
    )?;
    Ok(format2::Bodies {
        generations: List(generations),
        meshes: List(meshes),
        slots: List(slots),
        sways: List(Vec::new()),
    })
}

pub fn from_format1(old: format1::Field) -> Result<format2::Field> {
    let format1::Field { options, random, iteration_credit, pour_credit, tiles, host_layers, .. } = old;
    let format1::Field { pending, undercut, active, held, exported, remainders, limits_at_start, .. } = old;
    let work = format2::Work {
        pending,
        undercut,
        active,
        calm: List(Vec::new()),
        pending_at_start: reach_of(&old.work_at_start.0, &options)?,
        undercut_at_start: reach_of(if options.bank { &old.work_at_start.0 } else { &[] }, &options)?,
    };
    let tile = |format1::Tile { corner, planes, is_open, start }| format2::Tile {
        corner,
        planes: (planes, None),
        is_open,
        start: start.map(|planes| (planes, None)),
    };
    let (tiles, flight) = (
        List(memory::collect(tiles.0.into_iter().map(tile))?),
        format2::Flight { fliers: List(Vec::new()), last_id: 0 },
    );
    Ok(format2::Field {
        order: match options.order {
            format1::Order::Sweep => format2::Order::Sweep,
            format1::Order::Shuffled => format2::Order::Shuffled,
        },
        pairwise_mixing: false,
        options,
        model: format2::Model::Static,
        max_parcels: DEFAULT_PARCELS,
        random,
        iteration_credit,
        paused: None,
        terrain: format2::Terrain { backgrounds: None, tiles, host_layers, work },
        soil: format2::Soil { held, flight, exported, remainders, pour_credit, limits_at_start },
        window: List(Vec::new()),
        bodies: bodies(old.slots.0)?,
    })
}

/// A body goes on from its soil pose, with the acceleration that had been inferred. Its load moves with it.
fn integrated(old: format2::Coupling) -> format3::Integrated {
    let (assumed, velocity) = (old.unexplained, old.was_pushed.then_some(old.soil_velocity));
    let expectation = format3::Expectation { velocity: old.expected_velocity, assumed, measured: None, dt: old.dt };
    let soil_pose = old.soil_pose.map(|pose| format3::SoilPose { pose, velocity });
    format3::Integrated { soil_pose, expectation: Some(expectation), ..Default::default() }
}

pub fn from_format2(mut base: format2::Field) -> Result<format3::Field> {
    let couplings = base.bodies.slots.0.iter_mut().map(|body| body.as_mut()?.forces.as_mut()?.1.coupling.take());
    let integrated = List(memory::collect(couplings.map(|old| old.map(integrated).unwrap_or_default()))?);
    let ground = ground(&mut base)?;
    // Each metre of slip dug 2 cm.
    base.bodies.sways.0.iter_mut().for_each(|sway| sway.sheared = sway.sheared.map(|slip| 0.02 * slip));
    if matches!(base.model, format2::Model::Static) {
        base.bodies.sways = List(memory::collect(base.bodies.slots.0.iter().map(|_| save_sway(&Default::default())))?);
    }
    Ok(format3::Field {
        surplus: base.window.0.is_empty().then_some(0),
        base,
        integrated,
        ground,
        capsules: List(Vec::new()),
    })
}

/// The values of a plane, or `absent` for each cell if there is none.
fn values(plane: Option<&format2::Plane>, absent: i32) -> Result<Vec<i32>> {
    let mut last = 0_i32;
    let Some(List(differences)) = plane else { return memory::filled(absent, CELLS) };
    require(differences.len() == CELLS, "tile size")?;
    memory::collect(differences.iter().map(|&difference| {
        last = last.wrapping_add(difference);
        last
    }))
}

/// The top run's material of a column that had one for its bank and one for its loose soil, and the run under that.
fn runs(height: i32, floor: i32, [bank, loose]: [u8; 2]) -> (u8, Option<(i32, u8)>) {
    if height > floor { (loose, (bank != loose).then_some((floor, bank))) } else { (bank, None) }
}

/// `lent` gives the height and the floor of a column that is in a window.
fn tile(
    (planes, packed): &mut (format2::Planes, Option<format2::Plane>),
    lent: impl Fn(usize) -> Option<(i32, i32)>,
) -> Result<format3::Tile> {
    let (heights, mut labels) = (values(Some(&planes.heights), 0)?, values(planes.loose_material.as_ref(), 0)?);
    let mut tile = format3::Tile::default();
    if let Some(bank) = planes.bank_material.take() {
        let (bank, floors, mut last) = (values(Some(&bank), 0)?, values(planes.floor.as_ref(), LOWEST)?, None);
        for index in 0..CELLS {
            let (height, floor) = lent(index).unwrap_or((heights[index], floors[index]));
            let (label, buried) = runs(height, floor, [bank[index], labels[index]].map(|it| it.clamp(0, 255) as u8));
            labels[index] = label.into();
            if std::mem::replace(&mut last, buried) != buried {
                memory::push(&mut tile.buried.0, (index as u16, List(memory::collect(buried)?)))?;
            }
        }
        planes.kinds = labels.iter().fold(0, |kinds, &label| kinds | 1_u32.wrapping_shl(label as u32));
        planes.loose_material = Some(differences(labels.iter().copied())?);
    }
    if let Some(packed) = packed.take() {
        let (packed, pressed) = (values(Some(&packed), 0)?, values(planes.pressed_by.as_ref(), 0)?);
        for material in 0..MAX_MATERIALS as i32 {
            let own = packed.iter().zip(&labels).map(|(&mass, &label)| if label == material { mass } else { 0 });
            if own.clone().any(|mass| mass != 0) {
                memory::push(&mut tile.packed.0, (material as u8, differences(own)?))?;
            }
        }
        // It lay within four times as deep as the column had been pressed.
        let from = heights
            .iter()
            .zip(pressed)
            .map(|(height, by)| height.saturating_sub(by.max(1).saturating_mul(4)).max(LOWEST));
        tile.packed_from = (!tile.packed.0.is_empty()).then(|| differences(from)).transpose()?;
    }
    Ok(tile)
}

fn ground(base: &mut format2::Field) -> Result<format3::Ground> {
    let mut ground = format3::Ground::default();
    for format2::Tile { corner, planes, start, .. } in &mut base.terrain.tiles.0 {
        let lent = |index: usize| {
            let cell = [corner[1].wrapping_add((index / SIDE) as i32), corner[0].wrapping_add((index % SIDE) as i32)];
            let at = base.window.0.binary_search_by_key(&cell, |it| [it.cell[1], it.cell[0]]).ok()?;
            Some((base.window.0[at].height, base.window.0[at].floor))
        };
        let upgraded = (tile(planes, lent)?, start.as_mut().map(|start| tile(start, |_| None)).transpose()?);
        memory::push(&mut ground.tiles.0, upgraded)?;
    }
    for (flat, buried) in base.terrain.backgrounds.iter_mut().flatten().zip(&mut ground.backgrounds) {
        let materials = [if base.options.bank { flat.bank_material } else { flat.loose_material }, flat.loose_material];
        let (label, under) = runs(flat.height, flat.floor, materials);
        (flat.loose_material, *buried) = (label, List(memory::collect(under)?));
    }
    ground.has_had_forces = base.bodies.slots.0.iter().flatten().any(|body| body.forces.is_some());
    // Any body that is not wholly under ground is taken for a tool, so that the heights are what they were.
    let dug = |_| format3::Load { scooped: i64::MAX, ..Default::default() };
    ground.loads = List(memory::collect(base.bodies.slots.0.iter().map(dug))?);
    Ok(ground)
}
