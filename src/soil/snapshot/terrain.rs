//! Saves and restores the tiles, the host's layers and the unfinished work.

use std::mem;

use glam::{IVec2, USizeVec2};

use super::{
    format, require,
    values::{items, list},
};
use crate::{
    Result, memory,
    snapshot::{List, bad},
    soil::{
        base::{
            area::Area,
            rule::{HIGHEST, LOWEST},
        },
        solve::Site,
        store::Store,
        terrain::{
            GridLayer, HOST, MAX_LAYERS, Place, Terrain,
            planes::{Planes, Profile},
            saved::{SavedTile, SavedWork},
            tile::{CELLS, NO_DATA, Plane, SIDE},
        },
    },
};

fn pack<T: Copy + Into<i32>>(plane: &Plane<T>) -> Result<format::Plane> {
    let mut last = 0_i32;
    list(plane.iter().map(|&value| value.into().wrapping_sub(mem::replace(&mut last, value.into()))))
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

fn save_planes(planes: &Planes) -> Result<(format::Planes, Option<format::Plane>)> {
    let saved = format::Planes {
        heights: pack(&planes.heights)?,
        floor: planes.floor.as_ref().map(pack).transpose()?,
        bedrock: planes.bedrock.as_ref().map(pack).transpose()?,
        stood: planes.stood.as_ref().map(pack).transpose()?,
        pressed_to: planes.pressed_to.as_ref().map(pack).transpose()?,
        pressed_by: planes.pressed_by.as_ref().map(pack).transpose()?,
        bank_material: planes.bank_material.as_ref().map(pack).transpose()?,
        loose_material: planes.loose_material.as_ref().map(pack).transpose()?,
        kinds: planes.kinds,
    };
    Ok((saved, planes.packed.as_ref().map(pack).transpose()?))
}

pub fn save(site: &Site) -> Result<format::Terrain> {
    let (store, frame, options) = (site.store(), site.frame(), site.options());
    let tiles = store.saved_tiles()?.map(|SavedTile { corner, planes, is_open, start }| {
        Ok(format::Tile {
            corner: corner.into(),
            planes: save_planes(planes)?,
            is_open,
            start: start.map(save_planes).transpose()?,
        })
    });
    let mut spots = memory::collect(store.host_spots(store.grid()))?;
    spots.sort_unstable_by_key(|spot| (spot.cell.y, spot.cell.x));
    let host_layers = spots.into_iter().flat_map(|spot| {
        store.host_stack(spot).map(move |&GridLayer { bottom, top, soil, material, .. }| format::HostLayer {
            cell: spot.cell.into(),
            bottom,
            top,
            soil,
            material,
        })
    });
    let flat =
        Profile::flat(frame.steps("base_height", options.base_height)?, options.bank, store.palette().is_mixed());
    let (backgrounds, work) = ([*store.background(), *store.background_at_start()], store.saved_work()?);
    Ok(format::Terrain {
        backgrounds: (backgrounds != [flat; 2]).then(|| backgrounds.map(Into::into)),
        tiles: List(memory::try_collect(tiles)?),
        host_layers: list(host_layers)?,
        work: format::Work {
            pending: list(work.pending)?,
            undercut: list(work.undercut)?,
            active: list(work.active.into_iter().map(|(corner, rows)| (corner.to_array(), rows)))?,
            calm: list(work.calm)?,
            pending_at_start: list(work.pending_at_start)?,
            undercut_at_start: list(work.undercut_at_start)?,
        },
    })
}

fn is_level(value: i32) -> bool {
    value == NO_DATA || (LOWEST..=HIGHEST).contains(&value)
}

/// Passes planes whose columns are in order, and have data only where `is_on_grid` says that they may.
fn check_planes(planes: &Planes, store: &Store, is_on_grid: impl Fn(usize) -> bool) -> Result<()> {
    let (is_bank, is_mixed, materials) = (store.is_bank(), store.palette().is_mixed(), store.palette().entries().len());
    let present = [planes.stood.is_some(), planes.bank_material.is_some(), planes.loose_material.is_some()];
    let has_floor = planes.floor.is_some() || !(is_bank || planes.bedrock.is_some());
    let has_kinds = u64::from(planes.kinds) >> materials == 0;
    require(present == [is_bank, is_bank && is_mixed, is_mixed] && has_floor && has_kinds, "planes")?;
    let may_pack = store.packs() && planes.pressed_to.is_some() && planes.pressed_by.is_some();
    require(planes.packed.is_none() || may_pack, "planes")?;
    for (index, &height) in planes.heights.iter().enumerate() {
        let (floor, rock, label) = (planes.floor(index), planes.bedrock(index), planes.loose_material(index));
        let is_labelled = planes.kinds >> label & 1 == 1 || (is_bank && planes.kinds == 0 && height == floor);
        let is_floored = if is_bank { rock <= floor } else { rock == floor } && (LOWEST..=height).contains(&floor);
        require(height == NO_DATA || (is_on_grid(index) && is_floored && is_labelled), "terrain")?;
    }
    Ok(())
}

fn restore_planes(
    (saved, packed): &(format::Planes, Option<format::Plane>),
    store: &Store,
    corner: IVec2,
) -> Result<Planes> {
    let is_material = |label: i32| (label as usize) < store.palette().entries().len();
    let levels = |plane: &Option<format::Plane>| plane.as_ref().map(|plane| unpack(plane, is_level)).transpose();
    let labels = |plane: &Option<format::Plane>| plane.as_ref().map(|plane| unpack(plane, is_material)).transpose();
    let heights = unpack(&saved.heights, is_level)?;
    let planes = Planes {
        has_holes: heights.contains(&NO_DATA),
        heights,
        floor: levels(&saved.floor)?,
        bedrock: levels(&saved.bedrock)?,
        stood: levels(&saved.stood)?,
        pressed_to: levels(&saved.pressed_to)?,
        pressed_by: levels(&saved.pressed_by)?,
        packed: packed.as_ref().map(|plane| unpack(plane, |mass| (0..=HIGHEST).contains(&mass))).transpose()?,
        bank_material: labels(&saved.bank_material)?,
        loose_material: labels(&saved.loose_material)?,
        kinds: saved.kinds,
    };
    let cell = |index: usize| corner + USizeVec2::new(index % SIDE, index / SIDE).as_ivec2();
    check_planes(&planes, store, |index| store.grid().contains(cell(index))).map(|()| planes)
}

fn check_background(profile: &Profile, store: &Store) -> Result<()> {
    let are_levels = [profile.height, profile.floor, profile.bedrock, profile.stood].into_iter().all(is_level);
    let are_materials =
        usize::from(profile.bank_material.max(profile.loose_material)) < store.palette().entries().len();
    require(are_levels && are_materials, "background")?;
    let planes = Planes::uniform(profile, USizeVec2::splat(SIDE), store.is_bank(), store.palette().is_mixed())?;
    check_planes(&planes, store, |_| true)?;
    require(Profile::of(&planes) == *profile, "background")
}

/// Passes an area that is part of one tile.
fn check_piece(terrain: &Terrain, area: &Area) -> Result<()> {
    let is_piece = || area.max.cmple((area.min | (SIDE as i32 - 1)) + 1).all();
    require(terrain.grid().contains(area.min) && !area.is_empty() && is_piece(), "unfinished work")
}

/// Passes an area whose tiles were all saved.
pub fn check_saved(terrain: &Terrain, area: Area) -> Result<()> {
    let is_saved = terrain.pieces(area).all(|piece| terrain.is_edited(piece.min));
    if is_saved { Ok(()) } else { Err(bad("something lies on a tile that it lacks")) }
}

fn restore_host_layer(
    store: &mut Store,
    format::HostLayer { cell, bottom, top, soil, material }: format::HostLayer,
) -> Result<()> {
    let (cell, height) = (cell.into(), store.height(cell.into()));
    let is_solid = height != NO_DATA && [height, bottom, top, HIGHEST].is_sorted();
    let fits =
        is_solid && (0..=HIGHEST - top).contains(&soil) && usize::from(material) < store.palette().entries().len();
    require(fits && store.spot(cell).is_some_and(|spot| store.stack(spot).count() < MAX_LAYERS), "layers")?;
    check_saved(store, Area::cell(cell))?;
    store.restore_host_layer(cell, GridLayer::new(bottom, top, soil, material, HOST, true))
}

fn restore_work(store: &mut Store, saved: format::Work) -> Result<()> {
    let work = SavedWork {
        pending: items(saved.pending)?,
        undercut: items(saved.undercut)?,
        active: memory::collect(saved.active.0.into_iter().map(|(corner, rows)| (corner.into(), rows)))?,
        calm: items(saved.calm)?,
        pending_at_start: items(saved.pending_at_start)?,
        undercut_at_start: items(saved.undercut_at_start)?,
    };
    let areas = [&work.pending, &work.undercut, &work.pending_at_start, &work.undercut_at_start];
    areas.into_iter().flatten().try_for_each(|area| check_piece(store, area))?;
    require(store.is_bank() || (work.undercut.is_empty() && work.undercut_at_start.is_empty()), "unfinished work")?;
    require(
        work.active.iter().all(|&(cell, _)| store.grid().contains(cell) && store.is_edited(cell)),
        "unfinished work",
    )?;
    store.restore_work(work)
}

/// Fills a new store.
pub fn restore(store: &mut Store, saved: format::Terrain) -> Result<()> {
    let backgrounds = saved.backgrounds.map_or([*store.background(); 2], |both| both.map(Into::into));
    backgrounds.iter().try_for_each(|profile| check_background(profile, store))?;
    let mut last = [-1; 2];
    let tiles = saved.tiles.0.into_iter().map(|format::Tile { corner, planes, is_open, start }| {
        let (is_next, corner) = (mem::replace(&mut last, [corner[1], corner[0]]) < last, IVec2::from(corner));
        let is_tile = store.grid().contains(corner) && corner % SIDE as i32 == IVec2::ZERO;
        require(is_next && is_tile && (is_open || start.is_none()), "tiles")?;
        let start = start.map(|start| restore_planes(&start, store, corner)).transpose()?;
        Ok(SavedTile { corner, planes: restore_planes(&planes, store, corner)?, is_open, start })
    });
    let tiles = memory::try_collect(tiles)?;
    store.restore_terrain(backgrounds, tiles)?;
    saved.host_layers.0.into_iter().try_for_each(|layer| restore_host_layer(store, layer))?;
    restore_work(store, saved.work)
}

/// Passes a grid in which no soil is inside a layer.
pub fn check_room(terrain: &Terrain) -> Result<()> {
    terrain.covered_spots(terrain.grid()).try_for_each(|spot| {
        let is_rock = terrain.height_at(spot) == terrain.planes(spot).bedrock(spot.index());
        let is_clear = terrain.surface(Place::terrain(spot)).room() >= 0 || is_rock;
        require(is_clear && terrain.stack(spot).all(|(_, layer)| layer.surface().room() >= 0), "loads")
    })
}
