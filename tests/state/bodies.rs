//! Where a body is, what it is made of, and the sweeps that are refused.

use anyhow::{Result, ensure};
use glam::DVec3;
use talus::{
    Error,
    soil::{BodyOptions, Field, Geometry, Options, Pose, Preset, Rect, Up, Write},
};

use super::cases::{check_all, product};
use crate::{
    allocation::peak_bytes,
    soil_support::{BUCKET, add, fingerprint, parts_of, pose, settle},
};

const TRAY: Geometry = Geometry::Box { half_extents: [0.5, 0.5, 0.05] };

#[test]
fn a_pose_reads_back_in_the_hosts_axes_once_a_step_has_reached_it() {
    check_all([Up::Z, Up::Y], |&up| {
        let mut options = Options::new(64, 64, 0.1);
        (options.up, options.origin) = (up, [5e5, 4e6]);
        let mut field = Field::new(&options)?;
        let at = |rise: f64| if up == Up::Z { [5e5 + 1.0, 4e6 + 2.0, rise] } else { [5e5 + 1.0, rise, 4e6 + 2.0] };
        let [first, second] = [pose(at(3.0), [10.0, 20.0, 30.0]), pose(at(4.0), [-40.0, 5.0, 170.0])];
        let body = add(&mut field, BUCKET, first);
        let is_at = |field: &Field, expected: Pose| -> Result<bool> {
            let ((position, rotation), (there, turned)) = (parts_of(field.pose(body)?), parts_of(expected));
            Ok(position == there && rotation.abs_diff_eq(turned, 1e-15))
        };
        field.set_pose(body, second)?;
        ensure!(is_at(&field, first)?, "it moved before the step");
        field.step(0.01)?;
        ensure!(is_at(&field, second)?, "it is at {:?}", field.pose(body));
        field.remove_body(body)?;
        ensure!(field.pose(body) == Err(Error::StaleBody(body.0)));
        Ok(())
    });
}

#[test]
fn a_body_that_has_been_reset_catches_soil_only_where_it_was_last_put() {
    check_all(product([[1.0, 1.0, 1.0], [4.0, 1.0, 1.0]], [false, true]), |&(last_place, teleports)| {
        let mut field = Field::new(&Options::new(101, 101, 0.05))?;
        let tray = add(&mut field, TRAY, Pose::at(last_place));
        field.reset(0, None)?;
        let place = Pose::at([4.0, 4.0, 1.0]);
        if teleports { field.teleport(tray, place) } else { field.set_pose(tray, place) }?;
        let [missed, caught] = [field.pour([1.0, 1.0, 3.0], 0.05, 0)?, field.pour([4.0, 4.0, 3.0], 0.01, 0)?];
        settle(&mut field);
        ensure!((field.totals().terrain, field.load(tray)?.steps) == (missed, caught), "{:?}", field.totals());
        Ok(())
    });
}

#[test]
fn a_prepared_shape_digs_as_its_shapes_do_and_is_not_copied() -> Result<()> {
    let options = Options::new(80, 80, 0.02);
    let ball = [Geometry::Sphere { radius: 0.3 }.into()];
    let shape = Field::new(&options)?.prepare_shape(&ball)?;
    let (mut fields, mut bytes) = ([Field::new(&options)?, Field::new(&options)?], [0; 2]);
    for (is_prepared, (field, bytes)) in [true, false].into_iter().zip(fields.iter_mut().zip(&mut bytes)) {
        // The first body sizes the memory that drawing reuses.
        let far = Pose::at([0.8, 0.8, 5.0]);
        field.add_body(&[Geometry::Sphere { radius: 0.35 }.into()], far, BodyOptions::default())?;
        let (place, options) = (Pose::at([0.8, 0.8, 0.2]), BodyOptions::default());
        *bytes = peak_bytes(|| {
            if is_prepared {
                field.add_prepared_body(&shape, place, options)
            } else {
                field.add_body(&ball, place, options)
            }
            .unwrap();
        });
        settle(field);
    }
    ensure!(
        fingerprint(&fields[0]) == fingerprint(&fields[1]) && fields[0].sample([0.8, 0.8, 0.0], false)?.height < -0.09
    );
    let mesh_bytes = 12 * fields[0].body_triangles(fields[0].bodies().last().unwrap())?.count();
    ensure!(bytes[0] + mesh_bytes <= bytes[1], "{bytes:?} bytes, for a mesh of at least {mesh_bytes}");
    Ok(())
}

#[test]
fn a_shape_prepared_for_another_grid_is_refused() {
    let changes: [fn(&mut Options); 3] = [|it| it.cell_size = 0.1, |it| it.height_step = 0.01, |it| it.up = Up::Y];
    check_all(changes, |change| {
        let mut options = Options::new(8, 8, 0.05);
        let shape = Field::new(&options)?.prepare_shape(&[BUCKET.into()])?;
        change(&mut options);
        let mut field = Field::new(&options)?;
        let refusal = field.add_prepared_body(&shape, Pose::at([0.0; 3]), BodyOptions::default());
        ensure!(refusal.is_err_and(|why| why.to_string().contains("cell_size, height_step and up")));
        ensure!(field.bodies().count() == 0);
        Ok(())
    });
}

#[test]
fn a_long_sweep_deep_under_the_terrain_is_refused_and_any_real_dig_is_not() {
    // From, to, and whether it is refused. A ridge 30 m high stands across x = 100 to 110 m.
    let sweeps = [
        ([0.0, 0.0, 0.2], [40.0, 20.0, -40.0], true),
        ([0.0, 0.0, 0.2], [0.0, 0.0, -20.0], true),
        ([0.0, 0.0, -20.0], [10.0, 0.0, -20.0], true),
        ([95.0, 0.0, 1.0], [115.0, 0.0, 1.0], true),
        ([0.0, 0.0, 0.2], [10.0, 5.0, -10.0], false),
        ([0.0, 0.0, -5.0], [90.0, 0.0, -5.0], false),
        ([0.0, 0.0, -40.0], [2.0, 0.0, -41.0], false),
        ([0.0, 0.0, 0.2], [40.0, 20.0, 40.0], false),
    ];
    check_all(product(sweeps, [true, false]), |&((from, to, is_deep), displaces)| {
        let mut options = Options::new(4001, 1001, 0.05);
        (options.origin, options.materials, options.bank) = ([-20.0; 2], vec![Preset::Loam.into()], true);
        let mut field = Field::new(&options)?;
        field.fill_heights(Rect::new(2400, 380, 200, 40), Write::Survey, 30.0)?;
        let mut kind = BodyOptions::default();
        kind.displaces = displaces;
        let body = field.add_body(&[BUCKET.into()], Pose::at(from), kind)?;
        field.step(0.01)?;
        let (before, outcome) = (field.save()?, field.set_pose(body, Pose::at(to)));
        ensure!(outcome.is_err() == (is_deep && displaces), "{outcome:?}");
        if let Err(why) = outcome {
            ensure!(why.to_string().contains("under the terrain") && field.save()? == before, "{why}");
            field.teleport(body, Pose::at(to))?;
            field.step(0.01)?;
            ensure!(DVec3::from(field.pose(body)?.position).distance(to.into()) < 1e-9);
        }
        Ok(())
    });
}
