//! The ground and the bodies, as columns that a path can be traced through.

use glam::IVec2;

use super::trace::{Relief, Slab};
use crate::soil::{
    base::{NONE, area::Area},
    bodies::Bodies,
    store::{CarrierView, Store},
    terrain::tile::NO_DATA,
};

/// The terrain and the host's layers.
pub struct Ground<'a>(pub &'a Store);

impl Relief for Ground<'_> {
    #[inline]
    fn area(&self) -> Area {
        self.0.grid()
    }

    #[inline]
    fn slabs(&self, cell: IVec2) -> impl Iterator<Item = Slab> {
        let slab =
            |bottom: f64, base: f64, top: i32| Slab { bottom, base, surface: top.into(), body: NONE, carries: true };
        let terrain = Some(self.0.height(cell)).filter(|&it| it != NO_DATA).map(|it| slab(f64::MIN, f64::MIN, it));
        let layers = self.0.has_host_layers().then(|| self.0.spot(cell)).flatten().into_iter();
        let layers = layers.flat_map(|spot| self.0.host_stack(spot));
        terrain.into_iter().chain(layers.map(move |it| slab(it.bottom.into(), it.top.into(), it.surface().top)))
    }
}

/// A stamp with its load.
pub struct Solid<'a>(pub CarrierView<'a>, pub &'a Bodies);

impl Relief for Solid<'_> {
    #[inline]
    fn area(&self) -> Area {
        self.0.stamp().area()
    }

    #[inline]
    fn slabs(&self, cell: IVec2) -> impl Iterator<Item = Slab> {
        self.0.spans_at(cell).map(|span| Slab {
            bottom: span.bottom.into(),
            base: span.top.into(),
            surface: span.surface().top.into(),
            body: span.body.into(),
            carries: self.1[span.body.into()].options.carries,
        })
    }
}
