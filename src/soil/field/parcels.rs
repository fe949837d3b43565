//! Pours soil, and reports what is in the air.

use std::f64::consts::PI;

use glam::DVec3;

use super::Field;
use crate::{
    Result,
    error::in_range,
    soil::{
        base::{
            area::Area,
            frame::{floor, nearest},
            rule::{HIGHEST, LOWEST},
        },
        solve::{Site, dynamic::sway::FASTEST},
    },
};

/// Some loose soil in flight.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Parcel {
    /// It lasts until the parcel lands, or merges into an older one. Ids count up from 1 after each reset.
    pub id: u64,
    /// In the world.
    pub position: [f64; 3],
    /// In m/s.
    pub velocity: [f64; 3],
    /// In cubic metres.
    pub volume: f64,
    /// Of a ball with that volume, to draw it. It hits things as a point.
    pub radius: f64,
    /// An index into the field's materials. The parcels of a mixture each show one of its materials, in proportion.
    pub material: u32,
}

impl Field {
    /// Drops `volume` m³ of loose soil at a point. It lands on the first surface under the point, or on the terrain if
    /// that is higher, and passes through no solid. Gives the whole height steps that fell: what is less than one waits
    /// for the next pour. In the dynamic model it falls as one parcel, in the steps that follow.
    pub fn pour(&mut self, point: [f64; 3], volume: f64, material: u32) -> Result<i64> {
        self.pour_moving(point, [0.0; 3], volume, material)
    }

    /// Like [`pour`](Self::pour), with a velocity of up to 1,000 m/s. The static model's soil drops straight down.
    ///
    /// ```
    /// use talus::soil::{Field, Model, Options};
    ///
    /// let mut options = Options::new(100, 20, 0.05);
    /// options.model = Model::Dynamic;
    /// let mut field = Field::new(&options)?;
    /// field.pour_moving([0.5, 0.5, 3.0], [3.0, 0.0, 0.0], 0.001, 0)?;
    /// field.step(0.5)?;
    /// assert!(field.parcels().all(|parcel| (parcel.position[0] - 2.0).abs() < 1e-9));
    /// field.settle(|_| true)?;
    /// assert!(field.sample([2.85, 0.5, 0.0], false)?.height > 0.03);
    /// # Ok::<(), talus::Error>(())
    /// ```
    pub fn pour_moving(&mut self, point: [f64; 3], velocity: [f64; 3], volume: f64, material: u32) -> Result<i64> {
        let (frame, store) = (*self.site.frame(), self.site.store());
        let (point, material) = (frame.lattice("point", point)?, self.material("material", material)?);
        let velocity = frame.vector("velocity", velocity)?;
        in_range("velocity, in m/s,", velocity.length(), 0.0..=FASTEST)?;
        let point = point.clamp(DVec3::splat(LOWEST.into()), DVec3::splat(HIGHEST.into()));
        let (cell, level) = (nearest(point), floor(point.z));
        let place = store.spot(cell).map(|spot| store.place_under(spot, level));
        let top = place.map_or(store.background().height, |place| store.surface(place).top);
        let volume = in_range("volume", volume, 0.0..=f64::from(HIGHEST - top.max(0)) * frame.step_volume())?;
        let (site, steps) = (self.edit(), volume / frame.step_volume());
        let steps = if site.options().is_dynamic() {
            site.store_mut().pour_flying(point * frame.unit, velocity, steps, material)?
        } else {
            site.store_mut().pour(cell, level, steps, material)?
        };
        site.burden(Area::cell(cell).clip(site.store().grid()));
        site.phase("a pour", Site::land_in_bulk).map(|()| steps)
    }

    /// The soil in flight, oldest first. The static model has none.
    pub fn parcels(&self) -> impl ExactSizeIterator<Item = Parcel> {
        let frame = self.site.frame();
        self.site.store().fliers().iter().map(|flier| {
            let volume = flier.steps as f64 * frame.step_volume();
            Parcel {
                id: flier.id,
                position: frame.host(flier.course.point / frame.unit),
                velocity: frame.swap(flier.course.velocity).into(),
                volume,
                radius: libm::cbrt(volume * 3.0 / (4.0 * PI)),
                material: self.site.store().palette().some_material(flier.lump(), flier.id as u32).into(),
            }
        })
    }
}
