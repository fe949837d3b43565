//! Piles, walls of bank soil, swell, and materials that meet.

use glam::DVec2;
use talus::soil::{Field, Geometry, Material, Options, Order, Pose, Preset, Rect, Write};

use crate::soil_support::{BUCKET, add, assert_stable, cells, glide, height, play, pose, settle, site};

fn bank(width: u32, height: u32, cell_size: f64, preset: Preset) -> Options {
    let mut options = Options::new(width, height, cell_size);
    (options.materials, options.bank) = (vec![preset.into()], true);
    options
}

fn column(mut options: Options, radius: f64, top: f64) -> Field {
    let middle = f64::from(options.size[0] / 2);
    options.origin = [-middle * options.cell_size; 2];
    let inside = |x, y| (DVec2::new(f64::from(x), f64::from(y)) - middle).length() <= radius;
    let mut field = Field::from_fn(&options, |x, y| if inside(x, y) { top } else { 0.0 }).unwrap();
    settle(&mut field);
    field
}

#[test]
fn a_column_falls_to_a_centred_pile_in_both_orders() {
    let [sweep, shuffled] = [Order::Sweep, Order::Shuffled].map(|order| {
        let mut options = site(129, 0.55);
        options.order = order;
        let field = column(options, 10.0, 2.0);
        let heights = field.heights(field.grid()).unwrap();
        let moment: DVec2 =
            cells(&field).zip(&heights).map(|((x, y), &height)| DVec2::new(x.into(), y.into()) * height).sum();
        assert!((moment / heights.iter().sum::<f64>()).distance(DVec2::splat(64.0)) < 1.0);
        height(&field, 0.0, 0.0)
    });
    assert!((sweep / shuffled - 1.0).abs() < 0.05);
}

#[test]
fn sixteen_neighbours_make_a_round_pile() {
    let mut options = Options::new(161, 161, 0.05);
    (options.repose_angle, options.neighbours) = (0.55, 16);
    let field = column(options, 10.0, 4.0);
    let peak = height(&field, 0.0, 0.0);
    for degrees in 0..360 {
        let ray = DVec2::from_angle(f64::from(degrees).to_radians());
        let reaches = |share: f64| {
            (0..).map(|mm| f64::from(mm) / 1e3).find(|&r| height(&field, r * ray.x, r * ray.y) <= share * peak)
        };
        let slope = (0.6 * peak / (reaches(0.2).unwrap() - reaches(0.8).unwrap())).atan();
        assert!((slope - 0.55).to_degrees().abs() < 1.25, "{} degrees at {degrees}", slope.to_degrees());
    }
}

#[test]
fn a_long_move_does_not_jump_a_wall() {
    for order in [Order::Sweep, Order::Shuffled, Order::Multigrid] {
        let mut options = Options::new(40, 40, 0.1);
        (options.neighbours, options.order) = (16, order);
        let side = |x: u32, y: u32| (x + y / 2).cmp(&30) as i32;
        let mut field = Field::from_fn(&options, |x, y| [5.0, f64::NAN, 0.0][(side(x, y) + 1) as usize]).unwrap();
        settle(&mut field);
        assert!(cells(&field).filter(|&(x, y)| side(x, y) > 0).all(|(x, y)| field.strata(x, y).unwrap().height == 0.0));
    }
}

#[test]
fn a_wall_stands_under_its_critical_height_and_fails_only_where_it_is_over() {
    for (preset, critical) in [(Preset::Loam, 2.13), (Preset::StiffClay, 4.67), (Preset::LunarRegolith, 0.176)] {
        assert!((Material::from(preset).critical_height(9.81) / critical - 1.0).abs() < 0.005);
        for cell_size in [0.05, 0.2] {
            let cells_in = |metres: f64| (metres / cell_size).round() as u32;
            let mut field = Field::new(&bank(cells_in(16.0), cells_in(26.0), cell_size, preset)).unwrap();
            for (from, share) in [(1.0, 0.8), (16.0, 1.2)] {
                let pit = Rect::new(cells_in(6.0), cells_in(from), cells_in(4.0), cells_in(4.0));
                field.write_heights(pit, Write::Edit, |_, _| -share * critical).unwrap();
            }
            let (before, mass) = (field.heights(field.grid()).unwrap(), field.totals().mass);
            settle(&mut field);
            let after = field.heights(field.grid()).unwrap();
            for (((x, y), before), after) in cells(&field).zip(before).zip(after) {
                let from_pit =
                    (DVec2::new(x.into(), y.into()) * cell_size - DVec2::new(8.0, 18.0)).abs().max_element() - 2.0;
                assert!(
                    before == after || from_pit <= 1.2 * critical + cell_size,
                    "{preset:?} moved at {x}, {y} of {cell_size} m"
                );
            }
            assert!(
                field.strata(cells_in(10.0), cells_in(18.0)).unwrap().floor < -0.1 * critical,
                "{preset:?} on {cell_size} m"
            );
            assert_eq!(field.totals().mass, mass);
        }
    }
}

#[test]
fn a_face_counts_whole_even_if_no_two_cells_differ_by_much() {
    let stepped = |depth: f64| {
        let mut field = Field::new(&bank(160, 8, 0.05, Preset::Loam)).unwrap();
        field
            .write_heights(field.grid(), Write::Edit, |x, _| (-0.5 * f64::from(x.saturating_sub(80))).max(-depth))
            .unwrap();
        settle(&mut field);
        field.strata(80, 4).unwrap().floor
    };
    assert!(stepped(2.0) == 0.0 && stepped(3.0) < -0.5);
}

#[test]
fn a_trench_in_sand_slumps() {
    for cell_size in [0.05, 0.2] {
        let count = (8.0 / cell_size) as u32;
        let mut field = Field::new(&bank(count, 6, cell_size, Preset::DrySand)).unwrap();
        field.write_heights(Rect::new(count * 2 / 5, 0, count / 5, 6), Write::Edit, |_, _| -1.0).unwrap();
        settle(&mut field);
        let row = field.heights(Rect::new(0, 3, count, 1)).unwrap();
        assert!(
            row.windows(2).all(|pair| ((pair[0] - pair[1]).abs() / cell_size).atan().to_degrees() < 35.0),
            "{row:?}"
        );
    }
}

#[test]
fn spoil_is_larger_than_its_hole_by_the_swell() {
    for (preset, cell_size) in [(Preset::Loam, 0.05), (Preset::StiffClay, 0.2)] {
        let count = (8.0 / cell_size) as u32;
        let mut field = Field::new(&bank(count, count, cell_size, preset)).unwrap();
        let (up, down) = (Pose::at([4.0, 4.0, 1.1]), Pose::at([4.0, 4.0, 0.0]));
        let punch = add(&mut field, Geometry::Box { half_extents: [0.49, 0.49, 1.0] }, up);
        play(&mut field, punch, glide(up, down, 50).chain(glide(down, up, 50)));
        settle(&mut field);
        let strata: Vec<_> = cells(&field).map(|(x, y)| field.strata(x, y).unwrap()).collect();
        let hole = -strata.iter().map(|it| it.floor).sum::<f64>() * cell_size * cell_size;
        let spoil = strata.iter().map(|it| it.height - it.floor).sum::<f64>() * cell_size * cell_size;
        assert!(
            hole > 0.99 && (spoil / hole / (1.0 + Material::from(preset).swell) - 1.0).abs() < 0.01,
            "{spoil} from {hole}"
        );
    }
}

#[test]
fn a_survey_stays_until_it_is_disturbed() {
    let mut field = Field::from_fn(&bank(64, 64, 0.5, Preset::DrySand), |x, _| f64::from(x / 16) * 3.0).unwrap();
    let survey = field.heights(field.grid()).unwrap();
    settle(&mut field);
    assert_eq!(field.heights(field.grid()).unwrap(), survey);
    field.disturb(Rect::new(15, 30, 1, 1)).unwrap();
    settle(&mut field);
    assert!(field.strata(16, 30).unwrap().height < 2.5 && field.strata(48, 30).unwrap().height == 9.0);
}

#[test]
fn clay_carried_onto_sand_keeps_its_mass_and_stays_clay() {
    let mut options = site(121, 0.6);
    (options.materials, options.bank) = (vec![Preset::DrySand.into(), Preset::StiffClay.into()], true);
    let mut field = Field::new(&options).unwrap();
    field.write_materials(field.grid(), |_, y| u32::from(y < 60)).unwrap();
    field.pour([-2.0, 1.5, 1.0], 0.05, 0).unwrap();
    let mass = field.totals().mass;
    let at = |x, y, z, pitch| pose([x, y, z], [0.0, pitch, 0.0]);
    let path = [
        at(-2.0, -1.5, 0.9, 25.0),
        at(-1.5, -1.5, 0.3, 0.0),
        at(-0.5, -1.5, 0.3, 0.0),
        at(-0.5, -1.5, 1.5, -35.0),
        at(0.0, 1.5, 1.5, -35.0),
        at(0.0, 1.5, 1.5, 85.0),
    ];
    let bucket = add(&mut field, BUCKET, path[0]);
    play(&mut field, bucket, path.windows(2).flat_map(|leg| glide(leg[0], leg[1], 100)));
    settle(&mut field);
    assert_stable(&field);
    let (clay, sand) = (field.strata(64, 90).unwrap(), field.strata(20, 90).unwrap());
    assert!(
        clay.height > 0.1 && (clay.bank_material, clay.loose_material, sand.loose_material) == (0, 1, 0),
        "{clay:?}"
    );
    field.pour([-2.0, 1.5, 1.0], 0.01, 1).unwrap();
    assert_eq!(field.strata(20, 90).unwrap().loose_material, 1);
    assert_eq!(field.totals().mass - mass, 400 * i64::from(options.materials[1].loose_density()));
}

#[test]
fn bedrock_is_neither_dug_nor_moved() {
    let mut field = Field::from_fn(&site(61, 0.6), |x, _| if x < 10 { 2.0 } else { 0.0 }).unwrap();
    field.write_bedrock(field.grid(), |x, _| if x < 10 { 5.0 } else { -0.1 }).unwrap();
    add(&mut field, Geometry::Box { half_extents: [0.2, 0.2, 0.5] }, Pose::at([0.5, 0.0, 0.0]));
    settle(&mut field);
    assert!((height(&field, 0.5, 0.0) + 0.1).abs() < 1e-9 && field.strata(9, 30).unwrap().height == 2.0);
}
