//! Poses, shapes and rectangles as C structs.

use arbitrary::Arbitrary;
use talus::{
    ffi::field::{arrays::talus_rect, shapes::*},
    soil::{Pose, Quaternion},
};
use talus_fuzz::{Number, Place, Small, Vector, plain};

use crate::sized;

pub fn pose(place: Place) -> talus_pose {
    let Pose { position, rotation: Quaternion { w, x, y, z } } = place.into();
    talus_pose { position, rotation: talus_quaternion { w, x, y, z } }
}

#[derive(Arbitrary, Clone, Copy, Debug)]
pub struct Window([Small<16>; 4]);

impl From<Window> for talus_rect {
    fn from(window: Window) -> Self {
        let [x, y, width, height] = window.0.map(|number| number.0);
        Self { x, y, width, height }
    }
}

#[derive(Arbitrary, Debug)]
pub struct Part {
    kind: Small<7>,
    offset: Option<Place>,
    size: Number,
    points: [Vector; 3],
}

impl Part {
    /// A mesh's `vertices` are the three points, so the result must not outlive them.
    pub fn describe(&self, points: &mut [[f64; 3]; 3]) -> talus_shape {
        *points = self.points.map(|point| plain(point).map(|metres| metres / 2.0));
        let ([joint, base, teeth], half_extents) = (*points, points[0].map(f64::abs));
        let (width, radius) = (self.size.0.abs(), self.size.0 / 2.0);
        let blank = talus_shape { kind: self.kind.0, ..sized!(talus_shape) };
        let mut shape = match self.kind.0 {
            TALUS_SHAPE_BUCKET | TALUS_SHAPE_BLADE => talus_shape { joint, base, teeth, width, ..blank },
            TALUS_SHAPE_BOX => talus_shape { half_extents, ..blank },
            TALUS_SHAPE_SPHERE => talus_shape { radius, ..blank },
            TALUS_SHAPE_CYLINDER | TALUS_SHAPE_CAPSULE => talus_shape { radius, half_length: half_extents[0], ..blank },
            _ => {
                let (vertices, indices) = (points.as_ptr().cast(), [0, 1, 2].as_ptr());
                talus_shape { vertices, vertex_count: 3, indices, triangle_count: 1, ..blank }
            }
        };
        shape.offset = self.offset.map_or(shape.offset, pose);
        shape
    }
}
