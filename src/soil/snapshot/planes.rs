//! Saves and restores the planes of one tile, and the background.

use std::mem;

use glam::{IVec2, USizeVec2};

use super::{format, format3, require, values::list};
use crate::{
    Result, memory,
    snapshot::{List, bad},
    soil::{
        base::rule::{HIGHEST, LOWEST},
        store::Store,
        terrain::{
            planes::{Background, Planes, Profile},
            runs::{Buried, Column, MOST_RUNS},
            tile::{CELLS, NO_DATA, Plane, SIDE},
        },
    },
};

pub fn differences(values: impl Iterator<Item = i32>) -> Result<format::Plane> {
    let mut last = 0_i32;
    list(values.map(|value| value.wrapping_sub(mem::replace(&mut last, value))))
}

fn pack<T: Copy + Into<i32>>(plane: &Plane<T>) -> Result<format::Plane> {
    differences(plane.iter().map(|&value| value.into()))
}

fn unpack<T: Copy + Default + TryFrom<i32>>(
    List(differences): &format::Plane,
    allowed: impl Fn(i32) -> bool,
) -> Result<Plane<T>> {
    require(differences.len() == CELLS, "tile size")?;
    let (mut plane, mut last) = (Plane::filled(T::default())?, 0_i32);
    for (slot, &difference) in plane.iter_mut().zip(differences) {
        last = last.wrapping_add(difference);
        *slot = T::try_from(last).ok().filter(|_| allowed(last)).ok_or_else(|| bad("a cell is out of range"))?;
    }
    Ok(plane)
}

/// All but the top one.
fn save_runs(column: &Column) -> impl Iterator<Item = (i32, u8)> + Clone {
    column.nodes().split_last().into_iter().flat_map(|it| it.1).map(|node| (node.top, node.material))
}

pub fn save(planes: &Planes) -> Result<(format::Planes, format3::Tile)> {
    let saved = format::Planes {
        heights: pack(&planes.heights)?,
        floor: planes.floor.as_ref().map(pack).transpose()?,
        bedrock: planes.bedrock.as_ref().map(pack).transpose()?,
        stood: planes.stood.as_ref().map(pack).transpose()?,
        pressed_to: planes.pressed_to.as_ref().map(pack).transpose()?,
        pressed_by: planes.pressed_by.as_ref().map(pack).transpose()?,
        bank_material: None,
        loose_material: planes.labels.as_ref().map(pack).transpose()?,
        kinds: planes.kinds,
    };
    let (mut buried, mut last) = (Vec::new(), Column::EMPTY);
    for index in (0..CELLS).take_while(|_| planes.buried.is_some()) {
        let column = Column::of(planes.runs_under(index, i32::MAX));
        if save_runs(&column).ne(save_runs(&last)) {
            memory::push(&mut buried, (index as u16, list(save_runs(&column))?))?;
            last = column;
        }
    }
    let packed = memory::try_collect(planes.packed.iter().map(|(material, plane)| Ok((*material, pack(plane)?))))?;
    let hardness = planes.hardness.as_ref().map(pack).transpose()?;
    let packed_from = planes.packed_from.as_ref().map(pack).transpose()?;
    Ok((saved, format3::Tile { buried: List(buried), packed: List(packed), packed_from, hardness }))
}

pub fn save_background(Background { profile, column }: &Background) -> Result<(format::Profile, format3::Runs)> {
    let Profile { height, floor, bedrock, stood, material } = *profile;
    let saved = format::Profile { height, floor, bedrock, stood, bank_material: 0, loose_material: material, kinds: 0 };
    Ok((saved, list(save_runs(column))?))
}

fn is_level(value: i32) -> bool {
    value == NO_DATA || (LOWEST..=HIGHEST).contains(&value)
}

/// A column with these buried runs, under a top one of `material` that reaches `height`.
fn restore_column(buried: &[(i32, u8)], height: i32, material: u8, store: &Store) -> Result<Column> {
    require(buried.len() < MOST_RUNS - 2 && buried.iter().all(|run| (LOWEST..=HIGHEST).contains(&run.0)), "strata")?;
    let mut column = Column::EMPTY;
    for &(top, material) in buried.iter().chain([&(height, material)]) {
        require(usize::from(material) < store.palette().entries().len(), "strata")?;
        column.push(top, material);
    }
    require(column.nodes().len() == buried.len() + 1, "strata").map(|()| column)
}

/// Passes planes whose columns are in order, and have data only where `is_on_grid` says that they may.
fn check(planes: &Planes, store: &Store, is_on_grid: impl Fn(usize) -> bool) -> Result<()> {
    let (is_bank, is_mixed, materials) = (store.is_bank(), store.palette().is_mixed(), store.palette().entries().len());
    let has_floor = planes.floor.is_some() || !(is_bank || planes.bedrock.is_some());
    let has_kinds = u64::from(planes.kinds) >> materials == 0;
    require(
        [planes.stood.is_some(), planes.labels.is_some()] == [is_bank, is_mixed] && has_floor && has_kinds,
        "planes",
    )?;
    let may_pack = [&planes.pressed_to, &planes.pressed_by, &planes.packed_from].iter().all(|plane| plane.is_some());
    let is_sorted = planes.packed.iter().map(|it| usize::from(it.0)).chain([materials]).is_sorted_by(|a, b| a < b);
    require(planes.packed.is_empty() || (may_pack && is_sorted), "planes")?;
    for (index, &height) in planes.heights.iter().enumerate() {
        let (floor, rock) = (planes.floor(index), planes.bedrock(index));
        let is_labelled = planes.kinds >> planes.material(index) & 1 == 1 && planes.base(index) < height;
        let is_floored = if is_bank { rock <= floor } else { rock == floor } && (LOWEST..=height).contains(&floor);
        require(height == NO_DATA || (is_on_grid(index) && is_floored && is_labelled), "terrain")?;
    }
    Ok(())
}

pub fn restore(saved: &format::Planes, more: &format3::Tile, store: &Store, corner: IVec2) -> Result<Planes> {
    let is_material = |label: i32| (label as usize) < store.palette().entries().len();
    let levels = |plane: &Option<format::Plane>| plane.as_ref().map(|plane| unpack(plane, is_level)).transpose();
    let (heights, mut changes) = (unpack(&saved.heights, is_level)?, more.buried.0.iter().peekable());
    let labels: Option<Plane<u8>> =
        saved.loose_material.as_ref().map(|plane| unpack(plane, is_material)).transpose()?;
    let (mut buried, mut runs) = (None, &[][..]);
    if let Some(labels) = labels.as_ref().filter(|_| changes.peek().is_some()) {
        (_, buried) = Buried::build(|index| {
            runs = changes.next_if(|it| usize::from(it.0) == index).map_or(runs, |it| &it.1.0);
            restore_column(runs, i32::MAX, labels[index], store)
        })?;
    }
    require(changes.next().is_none(), "strata")?;
    let packed =
        more.packed.0.iter().map(|(material, it)| Ok((*material, unpack(it, |mass| (0..=HIGHEST).contains(&mass))?)));
    let planes = Planes {
        has_holes: heights.contains(&NO_DATA),
        heights,
        floor: levels(&saved.floor)?,
        bedrock: levels(&saved.bedrock)?,
        stood: levels(&saved.stood)?,
        pressed_to: levels(&saved.pressed_to)?,
        pressed_by: levels(&saved.pressed_by)?,
        packed: memory::try_collect(packed)?,
        packed_from: levels(&more.packed_from)?,
        hardness: more.hardness.as_ref().map(|plane| unpack(plane, |_| true)).transpose()?,
        labels,
        buried,
        kinds: saved.kinds,
    };
    let cell = |index: usize| corner + USizeVec2::new(index % SIDE, index / SIDE).as_ivec2();
    check(&planes, store, |index| store.grid().contains(cell(index))).map(|()| planes)
}

pub fn restore_background(saved: &format::Profile, buried: &format3::Runs, store: &Store) -> Result<Background> {
    let format::Profile { height, floor, bedrock, stood, loose_material: material, .. } = *saved;
    require([height, floor, bedrock, stood].into_iter().all(is_level), "background")?;
    let column = restore_column(&buried.0, height, material, store)?;
    let background = Background { profile: Profile { height, floor, bedrock, stood, material }, column };
    let planes = Planes::uniform(&background, USizeVec2::splat(SIDE), store.is_bank(), store.palette().is_mixed())?;
    check(&planes, store, |_| true)?;
    require(Background::of(&planes) == background, "background").map(|()| background)
}
