//! Seeded sites with avalanches wide enough for several coarse grids.

use talus::soil::{Field, Options, Order, Preset, Write};

use crate::soil_support::player::Dice;

pub const CELL: f64 = 0.05;

pub fn options(size: [u32; 2], order: Order) -> Options {
    let mut options = Options::new(size[0], size[1], CELL);
    (options.order, options.repose_angle) = (order, 0.55);
    options
}

/// Gives the field these materials, each with its own repose angle.
pub fn mix(options: &mut Options, presets: &[Preset]) {
    options.materials = presets.iter().map(|&preset| preset.into()).collect();
    options.repose_angle = options.materials[0].repose_angle;
}

pub fn heights(field: &Field) -> Vec<f64> {
    field.heights(field.grid()).unwrap()
}

/// 1 within `radius` cells of `centre`, and 0 beyond.
pub fn disc([x, y]: [u32; 2], centre: [f64; 2], radius: f64) -> f64 {
    f64::from((f64::from(x) - centre[0]).powi(2) + (f64::from(y) - centre[1]).powi(2) <= radius * radius)
}

/// Hills from -1 to 1 that are about `width` cells across, and the same on every CPU.
pub fn hills(seed: u64, width: u32) -> impl Fn(u32, u32) -> f64 {
    let knot = move |x: u32, y: u32| Dice::new(seed << 40 ^ u64::from(x) << 20 ^ u64::from(y)).between(-1.0, 1.0);
    move |x, y| {
        let ([across, up], [x, y]) =
            ([x, y].map(|it| f64::from(it % width) / f64::from(width)), [x / width, y / width]);
        let row = |y| knot(x, y) * (1.0 - across) + knot(x + 1, y) * across;
        row(y) * (1.0 - up) + row(y + 1) * up
    }
}

/// Rough ground with two heaps on it. The seed also chooses its neighbours, and its holes, rock, materials and bank.
pub fn random(seed: u64, order: Order) -> Field {
    let mut dice = Dice::new(seed);
    let size = [110 + dice.below(60), 110 + dice.below(60)];
    let mut options = options(size, order);
    (options.seed, options.neighbours) = (seed, 4 << (seed % 3));
    (options.height_step, options.repose_angle) = ([0.001, 0.004][dice.below(2) as usize], dice.between(0.4, 0.7));
    let [has_holes, has_rock, is_mixed] = [1, 2, 4].map(|bit| seed & bit != 0);
    if is_mixed {
        mix(&mut options, &[Preset::DrySand, Preset::Gravel, Preset::FineSand]);
    }
    options.bank = seed % 5 == 4;

    let (broad, fine, relief) = (hills(seed, 24), hills(!seed >> 50, 5), dice.between(0.0, 0.9));
    let heaps = [(); 2].map(|()| (size.map(|it| dice.between(0.2, 0.8) * f64::from(it)), dice.between(8.0, 20.0)));
    let (fence, gate, dam, dam_height) =
        (30 + dice.below(50), dice.below(90), 30 + dice.below(50), dice.between(0.2, 1.5));
    let ground = |x, y| relief * broad(x, y) + 0.04 * fine(x, y) + if has_rock && y == dam { dam_height } else { 0.0 };
    let holes =
        |x: u32, y: u32| has_holes && ((x == fence && !(gate..gate + 20).contains(&y)) || fine(x + 99, y) > 0.93);
    let mut field = Field::from_fn(&options, |x, y| if holes(x, y) { f64::NAN } else { ground(x, y) }).unwrap();
    if has_rock {
        field.write_bedrock(field.grid(), |x, y| ground(x, y) - if y == dam { 0.0 } else { 0.2 }).unwrap();
    }
    let heaped = |x, y| heaps.iter().map(|&(centre, radius)| 0.15 * radius * disc([x, y], centre, radius)).sum::<f64>();
    let surface = |x, y| if holes(x, y) { f64::NAN } else { ground(x, y) + heaped(x, y) };
    field.write_heights(field.grid(), Write::Edit, surface).unwrap();
    if is_mixed {
        field.write_materials(field.grid(), |x, y| (1.5 + 1.4 * broad(x / 2 + 300, y / 2)) as u32).unwrap();
    }
    field
}
