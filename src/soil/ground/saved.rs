//! The grid in a snapshot, and the checks that make a damaged one harmless.

use glam::IVec2;
use serde::{Deserialize, Serialize};

use super::{
    Ground, HOST, Parcel, Place, Spot, Stratum,
    tile::{CELLS, NO_DATA, Plane, SIDE, Strata},
    wake::note,
};
use crate::{
    Result, memory,
    snapshot::{List, bad},
    soil::{
        MAX_LAYERS,
        area::Area,
        palette::Lump,
        rule::{HIGHEST, LOWEST},
    },
};

/// More steps than any parcel or export holds, and few enough that their mass cannot overflow.
const MOST_STEPS: i64 = 1 << 46;

/// A plane as the difference from each value to the next, which is mostly one byte.
type Differences = List<i32>;

#[derive(Serialize, Deserialize)]
struct SavedStrata {
    heights: Differences,
    floor: Option<Differences>,
    bedrock: Option<Differences>,
    stood: Option<Differences>,
    pressed: [Option<Differences>; 2],
    bank_material: Option<Differences>,
    loose_material: Option<Differences>,
    kinds: u32,
}

#[derive(Serialize, Deserialize)]
struct SavedTile {
    corner: IVec2,
    strata: SavedStrata,
    is_open: bool,
    start: Option<SavedStrata>,
}

#[derive(Serialize, Deserialize)]
pub struct SavedGround {
    #[serde(deserialize_with = "crate::snapshot::list")]
    tiles: Vec<SavedTile>,
    #[serde(deserialize_with = "crate::snapshot::list")]
    pending: Vec<Area>,
    #[serde(deserialize_with = "crate::snapshot::list")]
    undercut: Vec<Area>,
    #[serde(deserialize_with = "crate::snapshot::list")]
    work_at_start: Vec<Area>,
    limits_at_start: [i32; 3],
    /// The host's layers: a cell, a bottom, a top, soil and its material.
    #[serde(deserialize_with = "crate::snapshot::list")]
    layers: Vec<(IVec2, i32, i32, i32, u8)>,
    /// A cell, a level, steps and their material.
    #[serde(deserialize_with = "crate::snapshot::list")]
    held: Vec<(IVec2, i32, i64, u8)>,
    #[serde(deserialize_with = "crate::snapshot::list")]
    exported: Vec<i64>,
    #[serde(deserialize_with = "crate::snapshot::list")]
    remainders: Vec<i64>,
}

/// Passes a condition that every saved field meets.
pub fn require(holds: bool, what: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(bad(format_args!("its {what} cannot be right"))) }
}

fn gather<T>(items: impl IntoIterator<Item = T>) -> Result<Vec<T>> {
    let mut all = Vec::new();
    items.into_iter().try_for_each(|item| memory::push(&mut all, item))?;
    Ok(all)
}

fn pack<T: Copy + Into<i32>>(plane: &Plane<T>) -> Result<Differences> {
    gather(
        plane.iter().scan(0_i32, |last, &value| Some(value.into().wrapping_sub(std::mem::replace(last, value.into())))),
    )
    .map(List)
}

fn unpack<T: Copy + Default + TryFrom<i32>>(
    List(differences): &Differences,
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

impl SavedStrata {
    fn of(strata: &Strata) -> Result<Self> {
        Ok(Self {
            heights: pack(&strata.heights)?,
            floor: strata.floor.as_ref().map(pack).transpose()?,
            bedrock: strata.bedrock.as_ref().map(pack).transpose()?,
            stood: strata.stood.as_ref().map(pack).transpose()?,
            pressed: [
                strata.pressed_to.as_ref().map(pack).transpose()?,
                strata.pressed_by.as_ref().map(pack).transpose()?,
            ],
            bank_material: strata.bank_material.as_ref().map(pack).transpose()?,
            loose_material: strata.loose_material.as_ref().map(pack).transpose()?,
            kinds: strata.kinds,
        })
    }

    fn open(&self, ground: &Ground, corner: IVec2) -> Result<Strata> {
        let materials = ground.palette.entries.len();
        let is_level = |value| value == NO_DATA || (LOWEST..=HIGHEST).contains(&value);
        let levels = |plane: &Option<Differences>| plane.as_ref().map(|plane| unpack(plane, is_level)).transpose();
        let labels = |plane: &Option<Differences>| {
            plane.as_ref().map(|plane| unpack(plane, |label| (label as usize) < materials)).transpose()
        };
        let heights = unpack(&self.heights, is_level)?;
        let strata = Strata {
            has_holes: heights.contains(&NO_DATA),
            heights,
            floor: levels(&self.floor)?,
            bedrock: levels(&self.bedrock)?,
            stood: levels(&self.stood)?,
            pressed_to: levels(&self.pressed[0])?,
            pressed_by: levels(&self.pressed[1])?,
            bank_material: labels(&self.bank_material)?,
            loose_material: labels(&self.loose_material)?,
            kinds: self.kinds,
        };
        let flat = ground.pristine(corner)?;
        let planes = |it: &Strata| [it.stood.is_some(), it.bank_material.is_some(), it.loose_material.is_some()];
        let has_floor = strata.floor.is_some() || !(ground.is_bank || strata.bedrock.is_some());
        require(planes(&strata) == planes(&flat) && has_floor && u64::from(strata.kinds) >> materials == 0, "planes")?;
        for (index, &height) in strata.heights.iter().enumerate() {
            let (floor, rock, label) = (strata.floor(index), strata.bedrock(index), strata.loose_material(index));
            let is_labelled = height == floor || strata.kinds >> label & 1 == 1;
            let is_floored =
                if ground.is_bank { rock <= floor } else { rock == floor } && (LOWEST..=height).contains(&floor);
            require(height == NO_DATA || (flat.heights[index] != NO_DATA && is_floored && is_labelled), "terrain")?;
        }
        Ok(strata)
    }
}

impl Ground {
    /// `covered` are the columns with the host's layers. Soil that is still `falling` is saved as held.
    pub fn save(
        &self,
        covered: impl Iterator<Item = Spot>,
        falling: impl Iterator<Item = Parcel>,
    ) -> Result<SavedGround> {
        let mut order = gather(0..self.tiles.len() as u32)?;
        self.sort(&mut order);
        let in_order = || order.iter().map(|&id| &self.tiles[id as usize]);
        let mut tiles = Vec::new();
        for tile in in_order().filter(|tile| tile.is_edited) {
            let (strata, start) =
                (SavedStrata::of(&tile.strata)?, tile.start.as_ref().map(SavedStrata::of).transpose()?);
            memory::push(&mut tiles, SavedTile { corner: tile.corner, strata, is_open: tile.is_open, start })?;
        }
        let mut covered = gather(covered)?;
        covered.sort_unstable_by_key(|spot| (spot.cell.y, spot.cell.x));
        let layers = covered.into_iter().flat_map(|spot| {
            let own = self.stack(spot).filter(|(_, layer)| layer.owner == HOST);
            own.map(move |(_, layer)| (spot.cell, layer.bottom, layer.top, layer.soil, layer.material))
        });
        let parcels = self.held.iter().copied().chain(falling);
        Ok(SavedGround {
            tiles,
            pending: gather(in_order().map(|tile| tile.pending).filter(|area| !area.is_empty()))?,
            undercut: gather(in_order().map(|tile| tile.undercut).filter(|area| !area.is_empty()))?,
            work_at_start: gather(self.work_at_start.iter().copied())?,
            limits_at_start: self.limits_at_start,
            layers: gather(layers)?,
            held: gather(parcels.map(|Parcel { cell, level, lump }| (cell, level, lump.steps, lump.material)))?,
            exported: self.exported.clone(),
            remainders: self.palette.entries.iter().map(|entry| entry.remainder).collect(),
        })
    }

    /// Passes an area that is part of one tile.
    fn check_piece(&self, area: Area) -> Result<()> {
        let is_piece = || area.max.cmple((area.min | (SIDE as i32 - 1)) + 1).all();
        require(self.grid.contains(area.min) && !area.is_empty() && is_piece(), "unfinished work")
    }

    /// Passes a cell of a tile that was saved.
    pub fn saved_spot(&self, cell: IVec2) -> Result<Spot> {
        self.spot(cell)
            .filter(|&spot| self.tile(spot).is_edited)
            .ok_or_else(|| bad("something lies on a tile that it lacks"))
    }

    /// Fills a new grid.
    pub fn restore(&mut self, saved: SavedGround) -> Result<()> {
        for SavedTile { corner, strata, is_open, start } in saved.tiles {
            require(
                self.grid.contains(corner) && corner % SIDE as i32 == IVec2::ZERO && (is_open || start.is_none()),
                "tiles",
            )?;
            let (strata, start) =
                (strata.open(self, corner)?, start.map(|start| start.open(self, corner)).transpose()?);
            let id = self.make(corner)?.tile;
            self.surround(id)?;
            let tile = &mut self.tiles[id as usize];
            require(!tile.is_edited, "tiles")?;
            (tile.strata, tile.start, tile.is_edited, tile.is_open) = (strata, start, true, is_open);
            self.lists.open.extend(is_open.then_some(id));
            let area = tile.area().clip(self.grid);
            note(&mut tile.changed, area, &mut self.lists.changed, id);
        }
        for (areas, is_undercut) in [(saved.pending, false), (saved.undercut, true)] {
            for area in areas {
                self.check_piece(area)?;
                let Some(Spot { tile: id, .. }) = self.spot(area.min) else { continue };
                let tile = &mut self.tiles[id as usize];
                if is_undercut {
                    note(&mut tile.undercut, area, &mut self.lists.undercut, id);
                } else {
                    note(&mut tile.pending, area, &mut self.lists.pending, id);
                }
            }
        }
        saved.work_at_start.iter().try_for_each(|&area| self.check_piece(area))?;
        (self.work_at_start, self.limits_at_start) = (saved.work_at_start, saved.limits_at_start);

        let materials = self.palette.entries.len();
        for (cell, bottom, top, soil, material) in saved.layers {
            let spot = self.saved_spot(cell)?;
            let is_solid = self.terrain(spot) != NO_DATA && [self.terrain(spot), bottom, top, HIGHEST].is_sorted();
            let fits = is_solid && (0..=HIGHEST - top).contains(&soil) && (material as usize) < materials;
            require(fits && self.stack(spot).count() < MAX_LAYERS, "layers")?;
            self.cover(Area::cell(cell), 1)?;
            self.insert_layer(spot, Stratum::new(bottom, top, soil, material, HOST, true));
            self.fit_ceilings(spot);
        }
        let mut astray = 0;
        for (cell, level, steps, material) in saved.held {
            require(
                self.grid.contains(cell)
                    && (1..MOST_STEPS - astray).contains(&steps)
                    && (material as usize) < materials,
                "held soil",
            )?;
            memory::push(&mut self.held, Parcel { cell, level, lump: Lump { steps, material } })?;
            astray += steps;
        }
        require(saved.exported.len() == materials && saved.remainders.len() == materials, "materials")?;
        require(saved.exported.iter().all(|steps| (0..MOST_STEPS << 10).contains(steps)), "exported soil")?;
        self.exported = saved.exported;
        for (entry, remainder) in self.palette.entries.iter_mut().zip(saved.remainders) {
            require((0..entry.loose_density).contains(&remainder), "remainders")?;
            entry.remainder = remainder;
        }
        Ok(())
    }

    pub fn restore_restless(&mut self, corner: IVec2, rows: [u32; SIDE]) -> Result<()> {
        let id = self.saved_spot(corner)?.tile;
        self.cover(Area::cell(corner), 0)?;
        if let Some(cover) = self.tiles[id as usize].cover.as_mut().filter(|cover| !cover.is_listed) {
            (cover.restless, cover.is_listed) = (rows, true);
            self.lists.restless.push(id);
        }
        Ok(())
    }

    /// Passes a grid in which no soil is inside a layer.
    pub fn check_room(&self) -> Result<()> {
        for &tile in &self.lists.covered {
            for spot in self.tiles[tile as usize].area().cells().map(|cell| Spot { cell, tile }) {
                let is_rock = self.terrain(spot) == self.strata(spot).bedrock(spot.index());
                let is_clear = self.surface(Place::terrain(spot)).room() >= 0 || is_rock;
                require(is_clear && self.stack(spot).all(|(_, layer)| layer.surface().room() >= 0), "loads")?;
            }
        }
        Ok(())
    }
}
