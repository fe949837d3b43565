//! Draws a field with a depth buffer: from above for a settled terrain, and at a slant for a dig.

use anyhow::Result;
use glam::{DMat3, DVec2, DVec3, Vec3Swizzles};
use image::{Rgba, RgbaImage};
use talus::soil::{Field, Rect};

use crate::scene::Start;

const SKY: Rgba<u8> = Rgba([244, 246, 250, 255]);
const GROUND: DVec3 = DVec3::new(222.0, 200.0, 156.0);
const CUT: DVec3 = DVec3::new(176.0, 140.0, 104.0);
const FILL: DVec3 = DVec3::new(226.0, 164.0, 92.0);
const STEEL: DVec3 = DVec3::new(96.0, 132.0, 176.0);
/// Larger terrains are drawn from every second sample, or fewer.
const MOST_SAMPLES: u32 = 1200;

pub struct Camera {
    /// The part of the grid that is drawn.
    rect: Rect,
    /// From the world to pixels across, pixels down, and nearness.
    matrix: DMat3,
    shift: DVec3,
    size: [u32; 2],
}

struct Canvas<'a> {
    camera: &'a Camera,
    image: RgbaImage,
    nearness: Vec<f64>,
}

fn position(field: &Field, x: u32, y: u32) -> DVec2 {
    DVec2::from(field.options().origin) + DVec2::new(x.into(), y.into()) * field.options().cell_size
}

impl Camera {
    /// Frames `rect` between two heights, `tilt` radians from straight down, in a picture whose longer side is `pixels`.
    pub fn new(field: &Field, rect: Rect, heights: [f64; 2], tilt: f64, pixels: u32) -> Self {
        let turn = DMat3::from_rotation_x(-tilt) * DMat3::from_rotation_z(-0.55 * tilt);
        let view = DMat3::from_diagonal(DVec3::new(1.0, -1.0, 1.0)) * turn;
        let corners = (0..8).map(|bits: u32| {
            let flat = position(field, rect.x + (bits & 1) * rect.width, rect.y + (bits >> 1 & 1) * rect.height);
            view * flat.extend(heights[bits as usize >> 2])
        });
        let (min, max) =
            corners.fold((DVec3::MAX, DVec3::MIN), |(min, max), corner| (min.min(corner), max.max(corner)));
        let scale = f64::from(pixels) / (max - min).xy().max_element();
        let size = ((max - min).xy() * scale).ceil().as_uvec2().into();
        Self { rect, matrix: view * scale, shift: -min * scale, size }
    }

    pub fn draw(&self, field: &Field, start: &Start) -> Result<RgbaImage> {
        let [width, height] = self.size;
        let (image, nearness) = (RgbaImage::from_pixel(width, height, SKY), vec![f64::MIN; (width * height) as usize]);
        let mut canvas = Canvas { camera: self, image, nearness };
        canvas.terrain(field, start)?;
        for body in field.bodies() {
            field.body_triangles(body)?.for_each(|corners| canvas.triangle(corners.map(DVec3::from), STEEL));
            let load = field.load_mesh(body)?;
            for triangle in load.triangles {
                let corners = triangle.map(|index| load.vertices[index as usize]);
                canvas.shaded(corners.map(|it| it.position.into()), corners.map(|it| it.normal.into()), FILL);
            }
        }
        Ok(canvas.image)
    }
}

impl Canvas<'_> {
    fn terrain(&mut self, field: &Field, start: &Start) -> Result<()> {
        let rect = self.camera.rect;
        let every = rect.width.max(rect.height).div_ceil(MOST_SAMPLES) as usize;
        let mut below: Vec<(DVec3, f64)> = Vec::new();
        for y in (rect.y..rect.y + rect.height).step_by(every) {
            let samples = (rect.x..).zip(field.heights(Rect::new(rect.x, y, rect.width, 1))?).step_by(every);
            let row: Vec<_> =
                samples.map(|(x, height)| (position(field, x, y).extend(height), height - start(x, y))).collect();
            for (lower, upper) in below.windows(2).zip(row.windows(2)) {
                let change = (lower[0].1 / (4.0 * field.options().height_step)).clamp(-1.0, 1.0);
                let colour = GROUND.lerp(if change < 0.0 { CUT } else { FILL }, change.abs());
                self.quad([lower[0].0, lower[1].0, upper[1].0, upper[0].0], colour);
            }
            below = row;
        }
        Ok(())
    }

    fn quad(&mut self, [a, b, c, d]: [DVec3; 4], colour: DVec3) {
        self.triangle([a, b, c], colour);
        self.triangle([a, c, d], colour);
    }

    fn triangle(&mut self, corners: [DVec3; 3], colour: DVec3) {
        let Some(normal) = (corners[1] - corners[0]).cross(corners[2] - corners[0]).try_normalize() else { return };
        let is_facing = (self.camera.matrix * normal).z > 0.0;
        self.shaded(corners, [if is_facing { normal } else { -normal }; 3], colour);
    }

    /// Draws a triangle whose light is blended from a normal at each corner.
    fn shaded(&mut self, corners: [DVec3; 3], normals: [DVec3; 3], colour: DVec3) {
        let [a, b, c] = corners.map(|corner| self.camera.matrix * corner + self.camera.shift);
        let area = (b - a).xy().perp_dot((c - a).xy());
        let lights = DVec3::from(normals.map(|normal| normal.dot(DVec3::new(-0.55, -0.3, 0.78)).max(0.0)));
        let (min, max) = (a.min(b).min(c).xy().ceil().as_uvec2(), (a.max(b).max(c).xy() + 1.0).as_uvec2());
        for y in min.y..max.y.min(self.image.height()) {
            for x in min.x..max.x.min(self.image.width()) {
                let pixel = DVec2::new(x.into(), y.into());
                let weight = |from: DVec3, to: DVec3| (to - from).xy().perp_dot(pixel - from.xy()) / area;
                let weights = DVec3::new(weight(b, c), weight(c, a), weight(a, b));
                let (nearness, index) = (weights.dot(DVec3::new(a.z, b.z, c.z)), (y * self.image.width() + x) as usize);
                if weights.min_element() >= -1e-9 && nearness > self.nearness[index] {
                    self.nearness[index] = nearness;
                    let [red, green, blue] =
                        (colour * (0.42 + 0.68 * weights.dot(lights))).to_array().map(|it| it as u8);
                    self.image.put_pixel(x, y, Rgba([red, green, blue, 255]));
                }
            }
        }
    }
}
