//! Relaxes the grid one pair at a time, where vectors cannot.

use glam::IVec2;

use super::{
    lean::{Gravity, limit},
    pair::{self, Columns, Solid},
};
use crate::{
    Result,
    soil::{
        base::{NONE, direction::Direction, rule::Surface},
        store::{
            Store,
            palette::{Lump, Palette},
        },
        terrain::{HOST, Place, Spot, Terrain},
    },
};

impl Columns for Store {
    type Key = Spot;

    #[inline(always)]
    fn palette(&self) -> &Palette {
        Store::palette(self)
    }

    #[inline(always)]
    fn beside(&self, spot: Spot, offset: IVec2) -> Option<Spot> {
        Terrain::beside(self, spot, offset)
    }

    #[inline(always)]
    fn ground(&self, spot: Spot) -> Surface {
        self.surface(Place::terrain(spot))
    }

    #[inline(always)]
    fn floor(&self, spot: Spot) -> i32 {
        self.planes(spot).floor(spot.index())
    }

    #[inline(always)]
    fn layers(&self, spot: Spot) -> impl Iterator<Item = Solid> + Clone {
        self.stack(spot).map(|(id, layer)| Solid { id, bottom: layer.bottom, top: layer.top, surface: layer.surface() })
    }

    #[inline(always)]
    fn blend(&self, spot: Spot, layer: Option<u32>, arriving: u8) -> u8 {
        Terrain::blend(self, Place { spot, layer: layer.unwrap_or(NONE) }, arriving)
    }
}

/// What would avalanche from a place in one direction, and where to.
#[inline(always)]
pub fn check(store: &Store, from: Place, direction: Direction) -> Option<(Place, Lump)> {
    check_leaning(store, from, direction, None)
}

#[inline(always)]
fn check_leaning(store: &Store, from: Place, direction: Direction, lean: Option<Gravity>) -> Option<(Place, Lump)> {
    let source = store.source(from);
    let slide = pair::check(store, from.spot, source, direction, limit(store.palette(), source.1, direction, lean))?;
    Some((Place { spot: slide.column, layer: slide.layer.unwrap_or(NONE) }, slide.lump))
}

/// Checks a place against each of `directions` in turn, moves what is unstable, and tells whether any was.
#[inline(always)]
pub fn relax_place(store: &mut Store, from: Place, directions: impl Iterator<Item = Direction>) -> Result<bool> {
    relax_leaning(store, from, directions, None)
}

/// Like [`relax_place`], under the gravity that a load feels.
#[inline(always)]
pub fn relax_leaning(
    store: &mut Store,
    from: Place,
    directions: impl Iterator<Item = Direction>,
    lean: Option<Gravity>,
) -> Result<bool> {
    let mut moved = false;
    for direction in directions {
        if let Some((to, lump)) = check_leaning(store, from, direction, lean) {
            match store.is_airborne().then(|| leaves(store, from, to, lump)).flatten() {
                Some(source) => store.spill(from, source, to.spot.cell, lump)?,
                None => store.slide(from, to, lump)?,
            }
            moved = true;
        }
    }
    Ok(moved)
}

/// The slot of the body that a lump leaves in a slide, if it then has far enough to fall to fly.
#[inline]
fn leaves(store: &Store, from: Place, to: Place, lump: Lump) -> Option<u32> {
    let layer = store.layer(from.layer).filter(|it| it.owner != HOST)?;
    let is_off = store.layer(to.layer).is_none_or(|it| it.owner != layer.owner);
    (is_off && store.is_flight(layer.top - store.surface(to).top, lump)).then_some(layer.owner)
}
