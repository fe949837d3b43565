//! Alters the snapshots of an exchange and of its field, and then drives them. They are refused, or no mass drifts.

#![no_main]

#[allow(dead_code)]
#[path = "../../tests/exchange/pool.rs"]
mod pool;

use std::sync::LazyLock;

use arbitrary::Arbitrary;
use pool::{Callback, PlainPool};
use talus::{
    Error, Result,
    exchange::{self, Exchange},
    sleep::{Shape, WakeVolume},
    soil::{self, Field, InstructionSet, Preset},
};
use talus_fuzz::{Edit, Number, Vector, altered, asks_for_long_work, plain};

#[derive(Arbitrary, Debug)]
enum Call {
    Update { center: Vector, half_extents: Vector, velocity: Vector, dt: Number },
    Shove { grain: u16, by: Vector, velocity: Vector },
    Fail { callback: u8, done: u8 },
    Step,
    Release,
    CloseWindows,
}

/// A window of a few hundred grains on a bank with a hole, so that each snapshot is under 64 kB.
fn start() -> Result<([Vec<u8>; 2], PlainPool)> {
    let mut site = soil::Options::new(20, 20, 0.1);
    (site.origin, site.bank, site.materials) = ([-1.0; 2], true, vec![Preset::Loam.into(), Preset::Gravel.into()]);
    let mut field = Field::from_fn(&site, |x, y| if (x, y) == (7, 7) { f64::NAN } else { 0.01 * f64::from(x) })?;
    let mut options = exchange::Options::new(0.06, 0.06);
    (options.sleep.halo, options.margin, options.depth, options.max_grains) = (0.1, 0.05, 0.05, 5000);
    let (mut exchange, mut pool) = (Exchange::new(&field, &options)?, PlainPool::default());
    exchange.update(&mut field, &mut pool, &[WakeVolume::sphere([0.3, 0.3, 0.1], 0.0)], 0.01)?;
    Ok(([field.save()?, exchange.save()?], pool))
}

static START: LazyLock<([Vec<u8>; 2], PlainPool)> = LazyLock::new(|| start().unwrap());

fn drive(mut field: Field, mut exchange: Exchange, calls: &[Call]) {
    // An exchange that does not agree with its field begins anew, so it is the field's own books that must hold.
    let mass = |field: &Field| {
        let mut alone = field.try_clone().unwrap();
        alone.close_windows().unwrap();
        alone.masses().collect::<Vec<_>>()
    };
    let options = field.options();
    // Longer work is what such options ask for, and no fault.
    if exchange.options().max_grains > 50_000 || asks_for_long_work(options) {
        return;
    }
    let (before, mut pool) = (mass(&field), START.1.clone());
    for call in calls {
        match *call {
            Call::Update { center, half_extents, velocity, dt } => {
                let shape = Shape::Box { half_extents: plain(half_extents).map(f64::abs) };
                let volume = WakeVolume { velocity: plain(velocity), ..WakeVolume::new(shape, plain(center)) };
                _ = exchange.update(&mut field, &mut pool, &[volume], dt.0.abs());
            }
            Call::Shove { grain, by, velocity } => {
                if let Some(grain) = pool.grains.iter_mut().filter(|it| !it.fixed).nth(usize::from(grain % 64)) {
                    grain.position.iter_mut().zip(plain(by)).for_each(|(at, by)| *at += by);
                    grain.velocity = plain(velocity);
                }
            }
            Call::Fail { callback, done } => {
                let callbacks = [Callback::Read, Callback::SetFixed, Callback::Add, Callback::Remove];
                pool.fault = callbacks.get(usize::from(callback % 8)).map(|&it| (it, f64::from(done) / 255.0));
            }
            Call::Step => _ = field.step(0.01),
            Call::Release => _ = exchange.release(&mut field, &mut pool),
            Call::CloseWindows => _ = field.close_windows(),
        }
        assert_eq!(mass(&field), before, "a mass drifted");
    }
}

libfuzzer_sys::fuzz_target!(|input: ([Vec<(u16, Edit)>; 2], Vec<Call>)| {
    let field = Field::restore(&altered(&START.0[0], &input.0[0]), InstructionSet::default());
    match field.and_then(|field| Ok((field, Exchange::restore(&altered(&START.0[1], &input.0[1]))?))) {
        Ok((field, exchange)) => drive(field, exchange, &input.1),
        Err(error) => assert!(matches!(error, Error::BadSnapshot(_)), "{error}"),
    }
});
