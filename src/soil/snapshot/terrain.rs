//! Saves and restores the tiles, the host's layers and the unfinished work.

use std::mem;

use glam::IVec2;

use super::{
    format, format3, planes, require,
    values::{items, list},
};
use crate::{
    Result, memory,
    snapshot::{List, bad},
    soil::{
        base::{area::Area, blend::Blend, rule::HIGHEST},
        solve::Site,
        store::Store,
        terrain::{
            GridLayer, HOST, MAX_LAYERS, Place, Terrain,
            planes::Background,
            saved::{SavedTile, SavedWork},
            tile::{NO_DATA, SIDE},
        },
    },
};

pub fn save(site: &Site, ground: &mut format3::Ground) -> Result<format::Terrain> {
    let (store, frame, options) = (site.store(), site.frame(), site.options());
    let tiles = memory::try_collect(store.saved_tiles()?.map(|SavedTile { corner, planes, is_open, start }| {
        let ((planes, more), (start, more_at_start)) =
            (planes::save(planes)?, start.map(planes::save).transpose()?.unzip());
        memory::push(&mut ground.tiles.0, (more, more_at_start))?;
        Ok(format::Tile { corner: corner.into(), planes: (planes, None), is_open, start: start.map(|it| (it, None)) })
    }))?;
    let mut spots = memory::collect(store.host_spots(store.grid()))?;
    spots.sort_unstable_by_key(|spot| (spot.cell.y, spot.cell.x));
    let host_layers = spots.into_iter().flat_map(|spot| {
        store.host_stack(spot).map(move |layer @ &GridLayer { bottom, top, soil, .. }| format::HostLayer {
            cell: spot.cell.into(),
            bottom,
            top,
            soil,
            material: store.palette().main_material(layer.lump()),
        })
    });
    let flat = Background::flat(frame.steps("base_height", options.base_height)?, options.bank);
    let (backgrounds, work) = ([store.whole_background(), store.background_at_start()], store.saved_work()?);
    let ((now, buried), (then, buried_then)) =
        (planes::save_background(backgrounds[0])?, planes::save_background(backgrounds[1])?);
    ground.backgrounds = [buried, buried_then];
    Ok(format::Terrain {
        backgrounds: (backgrounds != [&flat; 2]).then_some([now, then]),
        tiles: List(tiles),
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
    store.restore_host_layer(cell, GridLayer::new(bottom, top, soil, Blend::pure(material), HOST, true))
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
pub fn restore(store: &mut Store, saved: format::Terrain, ground: &format3::Ground) -> Result<()> {
    let mut backgrounds = [*store.whole_background(); 2];
    for (index, saved) in saved.backgrounds.iter().flatten().enumerate() {
        backgrounds[index] = planes::restore_background(saved, &ground.backgrounds[index], store)?;
    }
    require(saved.tiles.0.len() == ground.tiles.0.len(), "tiles")?;
    let mut last = [-1; 2];
    let tiles = saved.tiles.0.into_iter().zip(&ground.tiles.0).map(
        |(format::Tile { corner, planes, is_open, start }, more)| {
            let (is_next, corner) = (mem::replace(&mut last, [corner[1], corner[0]]) < last, IVec2::from(corner));
            let is_tile = store.grid().contains(corner) && corner % SIDE as i32 == IVec2::ZERO;
            require(
                is_next && is_tile && (is_open || start.is_none()) && start.is_some() == more.1.is_some(),
                "tiles",
            )?;
            let start = start
                .zip(more.1.as_ref())
                .map(|(start, more)| planes::restore(&start.0, more, store, corner))
                .transpose()?;
            Ok(SavedTile { corner, planes: planes::restore(&planes.0, &more.0, store, corner)?, is_open, start })
        },
    );
    let tiles = memory::try_collect(tiles)?;
    store.restore_terrain(backgrounds, tiles)?;
    saved.host_layers.0.into_iter().try_for_each(|layer| restore_host_layer(store, layer))?;
    restore_work(store, saved.work)
}

/// Passes a grid in which no soil is inside a layer.
pub fn check_room(terrain: &Terrain) -> Result<()> {
    terrain.layered_spots(terrain.grid()).try_for_each(|spot| {
        let is_rock = terrain.height_at(spot) == terrain.planes(spot).bedrock(spot.index());
        let is_clear = terrain.surface(Place::terrain(spot)).room() >= 0 || is_rock;
        require(is_clear && terrain.stack(spot).all(|(_, layer)| layer.surface().room() >= 0), "loads")
    })
}
