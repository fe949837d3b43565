//! Where a multigrid settle ends, against the sweep.

use talus::soil::{BodyOptions, Field, Geometry, Order, Rect};

use super::sites::{self, CELL, disc, heights, hills, options};
use crate::soil_support::{assert_no_soil_in_layers, assert_stable, cells, pose, settle, site};

struct Outcome {
    start: Vec<f64>,
    sweep: Vec<f64>,
    multigrid: Vec<f64>,
    /// The sweep's over the multigrid's.
    iterations_saved: f64,
    field: Field,
}

/// Settles a site in both orders, and checks that the multigrid keeps its mass and leaves it stable.
fn both(make: impl Fn(Order) -> Field) -> Outcome {
    let [mut sweep, mut field] = [Order::Sweep, Order::Multigrid].map(make);
    let (start, mass) = (heights(&field), field.totals().mass);
    let [slow, quick] = [&mut sweep, &mut field].map(|it| it.settle(|now| now.iterations < 100_000).unwrap());
    assert!(quick.equilibrium && field.totals().mass == mass);
    assert_stable(&field);
    let iterations_saved = slow.iterations as f64 / quick.iterations as f64;
    Outcome { start, sweep: heights(&sweep), multigrid: heights(&field), iterations_saved, field }
}

impl Outcome {
    /// The RMS difference over the cells that either moved, as a share of the sweep's relief.
    fn error(&self) -> f64 {
        let all = self.start.iter().zip(&self.sweep).zip(&self.multigrid);
        let moved = all.filter(|((start, a), b)| !start.is_nan() && (start != a || start != b));
        let squares: Vec<_> = moved.map(|((_, a), b)| (a - b).powi(2)).collect();
        let [low, high] = [f64::min, f64::max].map(|pick| self.sweep.iter().copied().fold(f64::NAN, pick));
        (squares.iter().sum::<f64>() / squares.len() as f64).sqrt() / (high - low)
    }

    /// The cells that the multigrid has changed, and in which the sweep has changed none within `range`.
    fn strays(&self, range: u32) -> Vec<(u32, u32)> {
        let [width, height] = self.field.options().size;
        let differs = |end: &[f64], x: u32, y: u32| {
            let index = (y * width + x) as usize;
            end[index].to_bits() != self.start[index].to_bits()
        };
        let near = |at: u32, end: u32| at.saturating_sub(range)..end.min(at + range + 1);
        let is_near = |x, y| near(y, height).any(|y| near(x, width).any(|x| differs(&self.sweep, x, y)));
        cells(&self.field).filter(|&(x, y)| differs(&self.multigrid, x, y) && !is_near(x, y)).collect()
    }

    fn is_untouched_right_of(&self, column: u32) -> bool {
        let width = self.field.options().size[0] as usize;
        let is_same = |end: &[f64], index: usize| end[index].to_bits() == self.start[index].to_bits();
        let mut beyond = (0..self.start.len()).filter(|index| index % width > column as usize);
        beyond.all(|index| is_same(&self.sweep, index) && is_same(&self.multigrid, index))
    }
}

#[test]
fn the_column_ends_as_the_sweeps_does_in_a_thirtieth_of_the_iterations() {
    let outcome = both(|order| {
        let mut options = site(321, 0.55);
        options.order = order;
        Field::from_fn(&options, |x, y| 8.0 * disc([x, y], [160.0; 2], 40.0)).unwrap()
    });
    let peak = outcome.multigrid.iter().copied().fold(0.0, f64::max);
    assert!((peak / 3.56 - 1.0).abs() < 0.05, "{peak}");
    assert!(outcome.error() < 0.012 && outcome.iterations_saved > 30.0, "{}", outcome.iterations_saved);
}

#[test]
fn random_sites_end_within_two_percent_of_the_sweep() {
    let errors: Vec<_> = (0..24).map(|seed| (seed, both(|order| sites::random(seed, order)).error())).collect();
    assert!(errors.iter().all(|&(_, error)| error < 0.02), "{errors:?}");
}

#[test]
fn a_slender_column_does_not_shift_away_from_the_seams_of_coarse_tiles() {
    for (neighbours, centre) in [(4, 116.0), (8, 116.0), (16, 106.0), (16, 116.0)] {
        let outcome = both(|order| {
            let mut options = options([212, 212], order);
            options.neighbours = neighbours;
            Field::from_fn(&options, |x, y| 30.0 * disc([x, y], [centre; 2], 15.0)).unwrap()
        });
        assert!(outcome.error() < 0.015, "{} with {neighbours} neighbours", outcome.error());
    }
}

#[test]
fn stable_ground_away_from_an_avalanche_is_untouched() {
    for seed in 0..6 {
        // Hills of up to nine tenths of the repose slope, with a heap in one corner.
        let outcome = both(|order| {
            let (mut options, ground) = (options([200, 170], order), hills(seed, 16));
            options.neighbours = 4 << (seed % 3);
            Field::from_fn(&options, |x, y| 0.15 * ground(x, y) + 3.0 * disc([x, y], [60.0, 55.0], 22.0)).unwrap()
        });
        assert_eq!(outcome.strays(6), [], "seed {seed}");
    }
}

#[test]
fn a_slope_at_its_limit_is_left_alone_beside_a_pile() {
    let outcome = both(|order| {
        let ground = |x: u32, y| 0.031 * f64::from(x.saturating_sub(150)) + 3.0 * disc([x, y], [70.0, 80.0], 22.0);
        Field::from_fn(&options([300, 160], order), ground).unwrap()
    });
    assert!(outcome.is_untouched_right_of(150));
}

/// A heap that leans on whatever stands at a `column`, on the rows and columns of every parity that a coarse cell has.
fn check_barrier(build: impl Fn(Order, u32, &dyn Fn(u32, u32) -> f64) -> Field) {
    for column in 88..96 {
        let heap = |x, y| 2.5 * disc([x, y], [f64::from(column) - 26.0, 60.0], 20.0);
        let outcome = both(|order| build(order, column, &heap));
        let leans = outcome.sweep[60 * 150 + column as usize - 2] - outcome.start[60 * 150 + column as usize - 2];
        assert!(leans > 0.0 && outcome.is_untouched_right_of(column), "column {column}, {leans} m");
    }
}

fn barrier_field(order: Order, column: u32, height: impl FnMut(u32, u32) -> f64) -> Field {
    let mut options = options([150, 120], order);
    options.neighbours = 4 << (column % 3);
    Field::from_fn(&options, height).unwrap()
}

#[test]
fn no_soil_crosses_a_line_of_no_data() {
    check_barrier(|order, column, heap| {
        barrier_field(order, column, |x, y| if x == column { f64::NAN } else { heap(x, y) })
    });
}

#[test]
fn no_soil_crosses_a_thin_wall_of_rock() {
    check_barrier(|order, column, heap| {
        let rock = |x, _| if x == column { 2.0 } else { 0.0 };
        let mut field = barrier_field(order, column, |x, y| rock(x, y) + heap(x, y));
        field.write_bedrock(field.grid(), rock).unwrap();
        field
    });
}

#[test]
fn no_soil_crosses_a_body() {
    check_barrier(|order, column, heap| {
        let (mut field, wall) = (barrier_field(order, column, heap), Geometry::Box { half_extents: [0.01, 3.2, 1.5] });
        field
            .add_body(&[wall.into()], pose([CELL * f64::from(column), 3.0, 1.5], [0.0; 3]), BodyOptions::default())
            .unwrap();
        field
    });
}

#[test]
fn no_soil_crosses_a_ridge_of_loose_ground_that_the_sweep_stops_at() {
    for crest in 100..116 {
        let ridge = move |x: u32| (0.45 - 0.03 * f64::from(x.abs_diff(crest))).max(0.0);
        let heap = move |x, y| 2.5 * disc([x, y], [f64::from(crest) - 44.0, 64.0], 20.0);
        let outcome = both(|order| Field::from_fn(&options([150, 128], order), |x, y| ridge(x) + heap(x, y)).unwrap());
        let reaches = |x: u32| outcome.sweep[64 * 150 + x as usize] > ridge(x) + 0.01;
        assert!(reaches(crest - 10) && outcome.is_untouched_right_of(crest), "crest at {crest}");
    }
}

#[test]
fn a_heap_that_tops_a_wall_of_rock_spills_as_much_as_in_the_sweep() {
    for (row, top) in [(94, 0.3), (97, 0.8), (100, 0.5), (92, 1.2)] {
        let outcome = both(|order| {
            let rock = |_, y| if y == row { top } else { 0.0 };
            let heap = |x, y| rock(x, y) + 3.0 * disc([x, y], [80.0, 70.0], 20.0);
            let mut field = Field::from_fn(&options([160; 2], order), heap).unwrap();
            field.write_bedrock(field.grid(), rock).unwrap();
            field
        });
        assert!(!outcome.sweep[160 * (row as usize + 1)..].iter().all(|&height| height == 0.0));
        assert!(outcome.error() < 0.02, "{} with a wall of {top} m", outcome.error());
    }
}

#[test]
fn as_much_soil_pours_over_a_ledge_as_in_the_sweep() {
    for (neighbours, lip) in [(4, 96), (8, 96), (16, 86), (16, 96)] {
        let outcome = both(|order| {
            let mut options = options([160; 2], order);
            options.neighbours = neighbours;
            let ground = |x, y| 6.0 * disc([x, y], [56.0, 80.0], 18.0) - if x < lip { 0.0 } else { 1.5 };
            let mut field = Field::from_fn(&options, ground).unwrap();
            field.write_bedrock(field.grid(), |x, _| if x < lip { 0.0 } else { f64::NAN }).unwrap();
            field
        });
        assert!(!outcome.is_untouched_right_of(lip));
        assert!(outcome.error() < 0.02, "{} with {neighbours} neighbours and a lip at {lip}", outcome.error());
    }
}

#[test]
fn a_heap_flows_round_and_over_bodies() {
    // A slab that the soil never reaches must leave no shadow.
    for (seed, height, most) in [(0, 0.1, 0.02), (1, 0.6, 0.02), (0, 3.0, 0.006), (2, 3.0, 0.006)] {
        let outcome = both(|order| {
            let mut options = options([150, 150], order);
            options.neighbours = 4 << seed;
            let mut field = Field::from_fn(&options, |x, y| 3.5 * disc([x, y], [70.0, 75.0], 22.0)).unwrap();
            let slab = Geometry::Box { half_extents: [0.3, 0.5, 0.1] };
            field.add_body(&[slab.into()], pose([5.2, 3.7, height], [0.0; 3]), BodyOptions::default()).unwrap();
            field
        });
        assert_no_soil_in_layers(&outcome.field);
        assert!(outcome.error() < most, "{} with a slab at {height} m", outcome.error());
    }
}

#[test]
fn a_pile_on_a_vast_flat_site_settles_as_on_a_small_one() {
    let [small, vast] = [(256, 0), (100_000, 65_536)].map(|(side, start)| {
        let mut field = Field::new(&options([side; 2], Order::Multigrid)).unwrap();
        field.fill_heights(Rect::new(start + 108, start + 108, 40, 40), talus::soil::Write::Edit, 4.0).unwrap();
        settle(&mut field);
        assert!(field.save().unwrap().len() < 200_000);
        field.heights(Rect::new(start, start, 256, 256)).unwrap()
    });
    assert!(small.iter().zip(&vast).all(|(a, b)| (a - b).abs() < 0.05));
}
