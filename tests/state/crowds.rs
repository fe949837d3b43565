//! Rocks that lie side by side push soil out from under the whole crowd. `benches/crowds.rs` times it.

use anyhow::ensure;
use talus::soil::{BodyOptions, Field, Geometry, Options, Pose};

use super::cases::{check_all, product};
use crate::soil_support::{assert_no_soil_in_layers, settle};

#[test]
fn a_crowd_that_sinks_holds_no_soil_and_favours_no_side() {
    let rocks = [Geometry::Sphere { radius: 0.15 }, Geometry::Box { half_extents: [0.15; 3] }];
    check_all(product(rocks, [2, 4, 9]), |&(rock, side)| {
        let mut options = Options::new(101, 101, 0.05);
        options.origin = [-2.5; 2];
        let mut field = Field::new(&options)?;
        let pose = |index: u32, sunk: f64| {
            let [x, y] =
                [index % side, index / side].map(|place| (f64::from(place) - f64::from(side - 1) / 2.0) * 0.31);
            Pose::at([x, y, 0.15 - sunk])
        };
        let add = |index| field.add_body(&[rock.into()], pose(index, 0.0), BodyOptions::default());
        let bodies = (0..side * side).map(add).collect::<Result<Vec<_>, _>>()?;
        for step in 0..=10 {
            (0..).zip(&bodies).try_for_each(|(index, &it)| field.set_pose(it, pose(index, 0.003 * f64::from(step))))?;
            ensure!(field.step(0.01)?.held == 0.0, "soil is held at step {step}");
        }
        settle(&mut field);
        assert_no_soil_in_layers(&field);
        ensure!(field.totals().steps() == 0);
        // Moved one by one, the first rocks would push soil under the last.
        let heights = field.heights(field.grid())?;
        let raised = |rows: &[f64]| rows.iter().map(|height| height.max(0.0)).sum::<f64>();
        let (front, back) = (raised(&heights[..50 * 101]), raised(&heights[51 * 101..]));
        ensure!(front > 0.0 && (front / back - 1.0).abs() < 0.1, "{front} m raised in front, and {back} behind");
        Ok(())
    });
}
