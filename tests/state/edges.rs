//! Soil that is pushed to the grid's edge or to no-data makes no pillar there.

use anyhow::{Result, ensure};
use glam::{DQuat, DVec2};
use talus::soil::{BodyOptions, Field, Geometry, Model, Options, Pose, Preset, Quaternion, Rect, Write};

use super::cases::{check_all, product};

/// Where the ground ends, along x.
const END: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Wall {
    Edge,
    NoData,
}

fn highest(field: &Field) -> Result<f64> {
    Ok(field.heights(field.grid())?.into_iter().fold(0.0, f64::max))
}

#[test]
fn a_heap_that_is_pushed_against_a_wall_stays_about_as_high_as_it_was() {
    let grids = product([0.1, 0.05], [0.0, 20_f64.to_radians()]);
    let cases = product(product([Wall::Edge, Wall::NoData], [Model::Static, Model::Dynamic]), grids);
    check_all(cases, |&((wall, model), (cell, heading))| {
        let (columns, more) = ((END / cell) as u32 + 1, if wall == Wall::NoData { 20 } else { 0 });
        let mut options = Options::new(columns + more, (5.0 / cell) as u32, cell);
        (options.materials, options.model) = (vec![Preset::DrySand.into()], model);
        let mut field = Field::new(&options)?;
        field.write_heights(Rect::new(columns, 0, more, options.size[1]), Write::Edit, |_, _| f64::NAN)?;
        let [x, y, z, w] = DQuat::from_rotation_z(heading).to_array();
        let at = |way: f64| Pose {
            position: (DVec2::new(END, 2.5) + DVec2::from_angle(heading) * way).extend(0.2).into(),
            rotation: Quaternion { w, x, y, z },
        };
        let blade = Geometry::Box { half_extents: [0.05, 0.5, 0.3] };
        let blade = field.add_body(&[blade.into()], at(-2.8), BodyOptions::default())?;
        let (mass, mut heap, mut most) = (field.totals().mass, 0.0, 0.0_f64);
        for centimetres in -280..40 {
            field.set_pose(blade, at(f64::from(centimetres) / 100.0))?;
            field.step(0.01)?;
            most = most.max(highest(&field)?);
            heap = if centimetres < -90 { most } else { heap };
        }
        ensure!(field.totals().mass == mass, "the mass drifted");
        // It may have to top the blade, which stands 0.5 m over the ground.
        ensure!(heap > 0.3 && most < 1.3 * heap.max(0.5), "a heap of {heap} m rose to {most} m");
        Ok(())
    });
}
