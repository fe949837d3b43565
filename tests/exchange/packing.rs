//! New grains are a dense, random bed at rest that follows the terrain.

use std::f64::consts::PI;

use glam::DVec3;
use talus::{
    exchange::{GrainState, Options},
    sleep::WakeVolume,
};

use super::rig::{Neighbours, RADIUS, Rig, ball, field, options};

/// A window with more than one period of the packing in it, each way.
fn deep(smallest: f64, seed: u64) -> Rig {
    let mut options = Options::new(smallest, 1.1 * RADIUS);
    (options.margin, options.depth, options.seed) = (0.35, 1.7, seed);
    let mut rig = Rig::new(field(|_, _| 0.0), &options);
    rig.update(&[ball(2.0, 2.0, 1.0)]).unwrap();
    rig
}

#[test]
fn a_bed_is_as_dense_as_a_poured_one_and_every_grain_is_held() {
    for (seed, smallest) in [(0, 0.9 * RADIUS), (1, 1.1 * RADIUS), (2, 0.6 * RADIUS), (3, 1.1 * RADIUS / 3.0)] {
        let rig = deep(smallest, seed);
        rig.check_no_overlap(|_| true);
        let (grains, neighbours) = (&rig.pool.grains, Neighbours::of(&rig.pool.grains));
        assert!(grains.iter().all(|it| it.fixed && (smallest..=1.1 * RADIUS).contains(&it.radius)));
        let is_inner = |[x, y, z]: [f64; 3]| (x - 2.0).abs().max((y - 2.0).abs()) < 0.308 && (-1.6..-0.1).contains(&z);
        let inner: Vec<_> = grains.iter().filter(|it| is_inner(it.position)).collect();
        let share = inner.iter().map(|it| 4.0 / 3.0 * PI * it.radius.powi(3)).sum::<f64>() / (0.616 * 0.616 * 1.5);
        let stated = rig.exchange.stats().bulk_density / rig.exchange.options().density;
        let touching =
            |at: [f64; 3], radius: f64| neighbours.near(at).filter(|it| it.2 < radius + 0.01 * RADIUS).count() - 1;
        let loose = inner.iter().filter(|it| touching(it.position, it.radius) < 3).count() as f64 / inner.len() as f64;
        println!("smallest {smallest}: solid share {share:.4}, stated {stated:.4}, loose {loose:.4}");
        assert!((0.573..0.607).contains(&share) && (share - stated).abs() < 0.005 && loose < 0.03);
    }
}

#[test]
fn a_bed_has_no_layers() {
    let rig = deep(1.1 * RADIUS, 0);
    for axis in 0..3 {
        // A crystal's planes would scatter one wavelength with a strength near 1.
        let strongest = (60..200).map(|step| {
            let phases =
                rig.pool.grains.iter().map(|it| it.position[axis] * 2.0 * PI / (f64::from(step) * RADIUS / 80.0));
            let (sin, cos) = phases.fold((0.0, 0.0), |(sin, cos), phase| (sin + phase.sin(), cos + phase.cos()));
            f64::hypot(sin, cos) / rig.pool.grains.len() as f64
        });
        assert!(strongest.fold(0.0, f64::max) < 0.08);
    }
}

#[test]
fn the_grains_follow_the_terrain_and_the_top_ones_are_held_up() {
    let terrain = |x: f64, y: f64| 30.0 + 0.27 * x + 0.05 * (5.0 * y).sin();
    let mut rig = Rig::new(field(terrain), &options());
    rig.update(&[WakeVolume::sphere([2.0, 2.0, 31.5], 0.7)]).unwrap();
    let (grains, neighbours) = (&rig.pool.grains, Neighbours::of(&rig.pool.grains));
    let cover = |[x, y, z]: [f64; 3]| terrain(x, y) - z;
    assert!(grains.iter().all(|it| cover(it.position) > -0.002));
    let count = |from: f64| grains.iter().filter(|it| (from..from + 0.04).contains(&cover(it.position))).count() as f64;
    assert!(count(0.0) > 0.85 * count(0.08), "{} against {}", count(0.0), count(0.08));
    let free = grains.iter().zip(rig.exchange.grain_states()).filter(|&(_, state)| state != GrainState::Rim);
    let top: Vec<_> = free.map(|(grain, _)| grain).filter(|grain| cover(grain.position) <= 0.03).collect();
    let touching =
        |at: [f64; 3], radius: f64| neighbours.near(at).filter(|it| it.2 < radius + 0.2 * RADIUS).count() - 1;
    let loose = top.iter().filter(|it| touching(it.position, it.radius) < 3).count();
    println!("{loose} of {} top grains lack a support", top.len());
    assert!(top.len() > 1000 && 500 * loose < top.len());
}

#[test]
fn the_grains_do_not_depend_on_the_way_that_the_window_came() {
    let arrive = |from: f64| {
        let mut rig = Rig::new(field(|x, _| 0.1 * x), &options());
        (0..=20).for_each(|k| rig.update(&[ball(2.0 + from * f64::from(20 - k), 2.0, 0.4)]).unwrap());
        let near = rig.pool.grains.iter().filter(|it| DVec3::from(it.position).distance([2.0, 2.0, 0.2].into()) < 0.15);
        let mut near: Vec<_> = near.map(|it| it.position.map(f64::to_bits)).collect();
        near.sort();
        near
    };
    assert!(arrive(0.05).len() > 50 && arrive(0.05) == arrive(-0.05));
}
