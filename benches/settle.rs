//! What a settle costs in the multigrid order against the sweep: by width, with threads, and with several materials.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/allocation.rs"]
mod allocation;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/multigrid/sites.rs"]
mod sites;
#[path = "../tests/soil_support/mod.rs"]
mod soil_support;
#[allow(dead_code, reason = "other benchmarks use the rest")]
mod timing;

use sites::{disc, hills, options};
use soil_support::{settle, site};
use talus::soil::{Field, Material, Order, Preset};
use timing::{is_picked, seconds};

/// The least milliseconds that each field takes to settle, in `rounds` of turns.
fn times<const N: usize>(rounds: usize, fields: [Field; N]) -> [f64; N] {
    let time = |field: &Field| {
        let mut field = field.try_clone().unwrap();
        1e3 * seconds(|| settle(&mut field))
    };
    let rounds = (0..rounds).map(|_| fields.each_ref().map(time));
    rounds.fold([f64::MAX; N], |best, round| std::array::from_fn(|index| best[index].min(round[index])))
}

/// The `column` scene, `scale` times as wide and as tall.
fn column(scale: u32, order: Order) -> Field {
    let (mut options, size) = (site(512 * scale + 1, 0.55), f64::from(scale));
    options.order = order;
    Field::from_fn(&options, |x, y| 8.0 * size * disc([x, y], [256.0 * size; 2], 40.0 * size)).unwrap()
}

/// A block on the middle fifth of a square, with a `map` of so many materials: sand, and others up to gravel.
fn block_of(side: u32, order: Order, count: u32, map: impl Fn(u32, u32) -> u32) -> Field {
    let (mut options, [sand, gravel]) =
        (options([side; 2], order), [Preset::DrySand, Preset::Gravel].map(Material::from));
    let between = |index: u32| {
        let (mut material, share) = (sand, f64::from(index) / f64::from(count.max(2) - 1));
        material.density += (share * (gravel.density - sand.density)).round();
        material.repose_angle += share * (gravel.repose_angle - sand.repose_angle);
        material
    };
    (options.materials, options.repose_angle) = ((0..count).map(between).collect(), sand.repose_angle);
    let mut field =
        Field::from_fn(&options, |x, y| 0.02 * f64::from(side * u32::from(is_on_block(side, x, y)))).unwrap();
    if count > 1 {
        field.write_materials(field.grid(), map).unwrap();
    }
    field
}

fn block(side: u32, order: Order) -> Field {
    block_of(side, order, 1, |_, _| 0)
}

/// Squares of 25 cells, each of any of so many materials.
fn patches(side: u32, order: Order, count: u32) -> Field {
    block_of(side, order, count, |x, y| crc32fast::hash(&[(x / 25) as u8, (y / 25) as u8, 7]) / 256 % count)
}

fn is_on_block(side: u32, x: u32, y: u32) -> bool {
    5 * x / side == 2 && 5 * y / side == 2
}

/// Hills of three widths, most of them too steep.
fn rough(side: u32, order: Order, threads: u32) -> Field {
    let (mut options, [broad, middle, fine]) = (options([side; 2], order), [40, 12, 3].map(|it| hills(it.into(), it)));
    options.threads = threads;
    Field::from_fn(&options, |x, y| 1.5 * broad(x, y) + 0.5 * middle(x, y) + 0.1 * fine(x, y)).unwrap()
}

/// The multigrid's peak memory over the sweep's: in making the field and settling it, and in the settled field alone.
fn memory(make: impl Fn(Order) -> Field) -> [f64; 2] {
    let [sweep, multigrid] = [Order::Sweep, Order::Multigrid].map(|order| {
        let mut field = None;
        let making = allocation::peak_bytes(|| field = Some(make(order)));
        let settling = allocation::peak_bytes(|| settle(&mut field.as_ref().unwrap().try_clone().unwrap()));
        [making.max(settling) as f64, settling as f64]
    });
    [0, 1].map(|index| multigrid[index] / sweep[index])
}

fn main() {
    const ORDERS: [Order; 2] = [Order::Sweep, Order::Multigrid];
    for (scale, rounds) in [(1, 15), (4, 1)].into_iter().filter(|_| is_picked("column")) {
        let [sweep, multigrid] = times(rounds, ORDERS.map(|order| column(scale, order)));
        println!("column x{scale}: sweep {sweep:.1} ms, multigrid {multigrid:.2} ms, {:.1} times", sweep / multigrid);
    }
    if is_picked("width") {
        println!(
            "block, 500 to 4000 across: {:.1?} ms",
            times(5, [500, 1000, 2000, 4000].map(|it| block(it, ORDERS[1])))
        );
        println!("column, 513 to 4097 across: {:.1?} ms", times(5, [1, 2, 4, 8].map(|it| column(it, ORDERS[1]))));
    }
    for side in [1000, 2000, 4000].into_iter().filter(|_| is_picked("threads")) {
        let [one, two] = times(7, [1, 2].map(|threads| rough(side, Order::Multigrid, threads)));
        println!("rough, {side} across: one thread {one:.0} ms, two {two:.0} ms, {:.2} times", one / two);
    }
    for order in ORDERS.into_iter().filter(|_| is_picked("materials")) {
        let (heap, halves) = (|x, y| is_on_block(400, x, y).into(), |x, _| u32::from(x < 200));
        let [one, rest @ ..] =
            times(3, [block(400, order), block_of(400, order, 2, heap), block_of(400, order, 2, halves)]);
        println!("{order:?}, two materials over one, as a heap and halves: {:.1?}", rest.map(|it| it / one));
        for side in if order == Order::Sweep { &[200, 400][..] } else { &[200, 400, 800, 1600, 3200] } {
            let [one, rest @ ..] = times(3, [1, 2, 8, 32].map(|count| patches(*side, order, count)));
            println!(
                "{order:?}, {side} across, 2, 8 and 32 materials in patches over one: {:.1?}",
                rest.map(|it| it / one)
            );
        }
    }
    if is_picked("memory") {
        println!("memory over the sweep's, in all and once made: rough {:.2?}", memory(|order| rough(1000, order, 1)));
        println!("memory over the sweep's, in all and once made: block {:.2?}", memory(|order| block(2000, order)));
    }
}
