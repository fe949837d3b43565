//! The space that one wake volume keeps awake: the volume swept over the step, its halo, and the wedge above it.

use glam::{DMat3, DQuat, DVec3};

use super::{Options, Policy, Shape, WakeVolume, grid::Bounds, period::Period};

/// Batches widen the halo by this share, so that a volume that moves unannounced does not force one in every update.
const BATCH_MARGIN: f64 = 0.03;

/// Every shape is a box with a skin: a capsule's box is a line, and a sphere's is a point.
#[derive(Clone, Copy)]
struct Core {
    center: DVec3,
    /// Turns the world into the box's frame. Its rows are the box's axes.
    to_local: DMat3,
    half: DVec3,
}

impl Core {
    fn axis(&self, index: usize) -> DVec3 {
        self.to_local.row(index)
    }

    fn extent_along(&self, direction: DVec3) -> f64 {
        (self.to_local * direction).abs().dot(self.half)
    }

    /// Whether the box comes within `distance` of `point` as it travels by `travel`.
    #[inline]
    fn passes_within(&self, distance: f64, point: DVec3, travel: DVec3) -> bool {
        let offset = point - self.center;
        let nearest = if self.half == DVec3::ZERO {
            squared_distance_to_path(offset, travel)
        } else {
            squared_distance_to_box(self.to_local * offset, -(self.to_local * travel), self.half)
        };
        nearest <= distance * distance
    }

    fn bounds(&self, skin: f64, travel: DVec3) -> Bounds {
        let extent = DVec3::from(DVec3::AXES.map(|axis| self.extent_along(axis))) + skin;
        Bounds::round(self.center, extent).swept(travel)
    }

    /// The level rectangle round the box's shadow, along its longest side, at the height of its lowest point.
    fn footprint(&self, up: usize) -> Self {
        let vertical = DVec3::AXES[up];
        let sides = [0, 1, 2].map(|index| (self.axis(index) * self.half[index]).reject_from_normalized(vertical));
        let longest = sides.into_iter().reduce(|a, b| if b.length_squared() > a.length_squared() { b } else { a });
        let along = longest.and_then(DVec3::try_normalize).unwrap_or(DVec3::AXES[(up + 1) % 3]);
        let across = vertical.cross(along);
        Self {
            center: self.center - vertical * self.extent_along(vertical),
            to_local: DMat3::from_cols(along, across, vertical).transpose(),
            half: DVec3::new(self.extent_along(along), self.extent_along(across), 0.0),
        }
    }
}

/// From `point` to the segment between the origin and `path`.
#[inline]
pub(super) fn squared_distance_to_path(point: DVec3, path: DVec3) -> f64 {
    let along = point.dot(path);
    if along > 0.0 { point - path * (along / path.length_squared()).min(1.0) } else { point }.length_squared()
}

/// From the segment between `start` and `start + path` to a box round the origin.
fn squared_distance_to_box(start: DVec3, path: DVec3, half: DVec3) -> f64 {
    let outside = |time: f64| {
        let point = start + path * time;
        point - point.max(-half).min(half)
    };
    // The squared distance is convex in time, and its slope is linear between the crossings of the box's planes.
    let sample = |time: f64| (time, outside(time).dot(path));
    let (mut early, mut late) = (sample(0.0), sample(1.0));
    if early.1 >= 0.0 || late.1 <= 0.0 {
        return outside(if early.1 >= 0.0 { 0.0 } else { 1.0 }).length_squared();
    }
    for time in [-half, half].into_iter().flat_map(|plane| ((plane - start) / path).to_array()) {
        if early.0 < time && time < late.0 {
            let crossing = sample(time);
            *(if crossing.1 < 0.0 { &mut early } else { &mut late }) = crossing;
        }
    }
    outside(early.0 + (late.0 - early.0) * early.1 / (early.1 - late.1)).length_squared()
}

/// The space above a footprint, which widens and stretches ahead as it rises.
struct Wedge {
    footprint: Core,
    /// The volume's underside is this far below the footprint. Soil fails from there up, so the widening counts from there.
    radius: f64,
    up: usize,
    /// Metres of widening for each metre of rise.
    spread: f64,
    /// The stretch for each metre of rise.
    lean: DVec3,
}

pub(super) struct Reach {
    core: Core,
    skin: f64,
    travel: DVec3,
    wedge: Option<Wedge>,
    period: Period,
}

impl Wedge {
    /// False only if nothing within `slack` of `point` is in the wedge, grown by `skin`.
    #[inline]
    fn may_come_within(&self, skin: f64, slack: f64, point: DVec3) -> bool {
        let base = self.footprint.center[self.up];
        let rise = point[self.up] + slack - base;
        let mut level = point;
        level[self.up] = base;
        let height = rise + self.radius;
        rise > 0.0 && self.footprint.passes_within(skin + slack + height * self.spread, level, self.lean * height)
    }

    /// A box round the part that lies no higher than `top`.
    fn bounds(&self, skin: f64, top: DVec3) -> Bounds {
        let base = self.footprint.center[self.up];
        let rise = (top[self.up] - base).max(0.0);
        let height = rise + self.radius;
        let mut bounds = self.footprint.bounds(skin + height * self.spread, self.lean * height);
        (bounds.low[self.up], bounds.high[self.up]) = (base, base + rise);
        bounds
    }
}

impl Reach {
    /// All that a batch wakes and keeps awake. It covers the volume's move until the next batch.
    pub(super) fn ahead(volume: &WakeVolume, options: &Options, dt: f64) -> Self {
        let held = options.held_updates();
        let mut reach = Self::bare(volume, options, dt * f64::from(held + 1));
        if held > 0 {
            reach.skin += BATCH_MARGIN * options.halo;
        }
        reach.wedge = options.wake_upward.then(|| {
            // An object that falls straight down, or only trembles, has no "ahead".
            let velocity = DVec3::from(volume.velocity);
            let heading = velocity / velocity.length().max(options.speed_threshold).max(f64::MIN_POSITIVE);
            let radius = match volume.shape {
                Shape::Sphere { radius } | Shape::Capsule { radius, .. } => radius,
                Shape::Box { .. } => 0.0,
            };
            Wedge {
                footprint: reach.core.footprint(options.up()),
                radius,
                up: options.up(),
                spread: libm::tan(options.wedge_angle),
                lean: heading.reject_from_normalized(DVec3::AXES[options.up()]) * libm::tan(options.wedge_lean),
            }
        });
        reach
    }

    /// The volume with its halo, swept over `dt`, and no wedge. A sleeper in it cannot wait for a batch.
    pub(super) fn bare(volume: &WakeVolume, options: &Options, dt: f64) -> Self {
        let [w, x, y, z] = volume.rotation;
        let turned = || DMat3::from_quat(DQuat::from_xyzw(x, y, z, w).normalize()).transpose();
        let (radius, half, to_local) = match volume.shape {
            Shape::Sphere { radius } => (radius, DVec3::ZERO, DMat3::IDENTITY),
            Shape::Capsule { radius, half_length } => (radius, DVec3::Z * half_length, turned()),
            Shape::Box { half_extents } => (0.0, half_extents.into(), turned()),
        };
        let core = Core { center: volume.center.into(), to_local, half };
        let extra = if options.policy == Policy::WakeOnce { options.extra_wake_distance } else { 0.0 };
        // No turn moves a corner farther than across the box.
        let swing = half.length() * (DVec3::from(volume.angular_velocity).length() * dt).min(2.0);
        Self {
            core,
            skin: radius + options.halo + extra + swing,
            travel: DVec3::from(volume.velocity) * dt,
            wedge: None,
            period: options.period(),
        }
    }

    #[inline]
    pub(super) fn contains(&self, point: DVec3) -> bool {
        if self.period.repeats() { self.contains_an_image(point) } else { self.may_come_within(0.0, point) }
    }

    /// The wedge rises to the surface and no further, so it wraps only sideways.
    fn contains_an_image(&self, point: DVec3) -> bool {
        let in_core = |image| self.core.passes_within(self.skin, image, self.travel);
        self.period.any_image(point, self.core.bounds(self.skin, self.travel), in_core)
            || self.wedge.as_ref().is_some_and(|wedge| {
                let in_wedge = |image| wedge.may_come_within(self.skin, 0.0, image);
                self.period.without(wedge.up).any_image(point, wedge.bounds(self.skin, point), in_wedge)
            })
    }

    /// False only if nothing within `slack` of `point` is in the reach.
    #[inline]
    pub(super) fn may_come_within(&self, slack: f64, point: DVec3) -> bool {
        self.core.passes_within(self.skin + slack, point, self.travel)
            || self.wedge.as_ref().is_some_and(|wedge| wedge.may_come_within(self.skin, slack, point))
    }

    /// A box round the part of the reach that lies no higher than the top of `pool`.
    pub(super) fn bounds(&self, pool: &Bounds) -> Bounds {
        let bounds = self.core.bounds(self.skin, self.travel);
        self.wedge.as_ref().map_or(bounds, |wedge| bounds.union(&wedge.bounds(self.skin, pool.high)))
    }
}
