//! What holds for any field and any digging. `PROPTEST_CASES` asks for more cases.

use glam::{DVec3, Vec3Swizzles};
use proptest::{prelude::*, test_runner::RngSeed};
use talus::soil::{Field, Geometry, InstructionSet, Order};

use crate::soil_support::{
    assert_no_soil_in_layers, assert_stable, cells, fingerprint,
    player::{self, Player, Soil},
    settle,
};

const WIDEST: InstructionSet = InstructionSet::Avx512;

fn config() -> ProptestConfig {
    let cases = if std::env::var_os("PROPTEST_CASES").is_some() { ProptestConfig::default().cases } else { 24 };
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Default::default()
    }
}

fn orders() -> impl Strategy<Value = Order> {
    prop_oneof![Just(Order::Sweep), Just(Order::Shuffled), Just(Order::Multigrid)]
}

fn soils() -> impl Strategy<Value = Soil> {
    prop_oneof![Just(Soil::Plain), Just(Soil::Mixed)]
}

/// How far inside a solid a point of its own frame is.
fn depth(geometry: Geometry, point: DVec3) -> f64 {
    match geometry {
        Geometry::Box { half_extents } => (DVec3::from(half_extents) - point.abs()).min_element(),
        Geometry::Sphere { radius } => radius - point.length(),
        Geometry::Cylinder { radius, half_length } => (radius - point.xy().length()).min(half_length - point.z.abs()),
        Geometry::Capsule { radius, half_length } => {
            radius - point.with_z((point.z.abs() - half_length).max(0.0)).length()
        }
        _ => 0.0,
    }
}

/// Checks the soil on the grid against the bodies' true forms, of which the library's layers are only a picture.
fn assert_no_soil_in_solids(field: &Field, player: &Player) {
    let options = field.options();
    let terrain =
        cells(field).map(|(x, y)| (x, y, field.strata(x, y).unwrap())).filter(|(.., it)| it.height > it.bedrock);
    let terrain =
        terrain.map(|(x, y, it)| [f64::from(x) * options.cell_size, f64::from(y) * options.cell_size, it.height]);
    let loads = field.bodies().flat_map(|body| field.body_columns(body).unwrap()).filter(|column| column.soil > 0.0);
    let loads = loads.map(|column| column.surface).filter(|&at| !field.sample(at, false).unwrap().height.is_nan());
    for top in terrain.chain(loads).map(DVec3::from) {
        for actor in &player.actors {
            let inside = depth(actor.geometry, actor.rotation.inverse() * (top - actor.position));
            assert!(inside <= 1.5 * options.height_step, "{top} is {inside} m inside {:?}", actor.geometry);
        }
    }
}

/// The mass that the public heights, densities and remainders add up to, where each column is one material.
fn recount(field: &Field) -> i64 {
    let steps = |metres: f64| (metres / field.options().height_step).round() as i64;
    let materials: Vec<_> = field.materials().collect();
    let loose = |thickness, material: u32| steps(thickness) * i64::from(materials[material as usize].loose_density());
    let mut mass = field.totals().remainders;
    for (x, y) in cells(field) {
        let strata = field.strata(x, y).unwrap();
        let floor = if strata.floor.is_finite() { strata.floor } else { 0.0 };
        if !strata.height.is_nan() {
            mass += steps(floor) * i64::from(materials[strata.bank_material as usize].bank_density());
            mass += loose(strata.height - floor, strata.loose_material);
        }
        mass += field
            .layers(x, y)
            .unwrap()
            .filter(|(_, body)| body.is_none())
            .map(|(it, _)| loose(it.soil, it.material))
            .sum::<i64>();
    }
    mass + field
        .bodies()
        .flat_map(|body| field.body_columns(body).unwrap())
        .map(|it| loose(it.soil, it.material))
        .sum::<i64>()
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn terrain_and_layers_settle_with_no_drift(seed: u64, order in orders(), soil in soils()) {
        let mut field = player::field(seed, order, soil, WIDEST);
        field.disturb(field.grid()).unwrap();
        let masses: Vec<_> = field.masses().collect();
        let (before, mass, holes) = (field.totals(), recount(&field), field.heights(field.grid()).unwrap());
        settle(&mut field);
        assert_stable(&field);
        assert_no_soil_in_layers(&field);
        prop_assert!(field.heights(field.grid()).unwrap().iter().map(|h| h.is_nan()).eq(holes.iter().map(|h| h.is_nan())));
        prop_assert_eq!((field.totals().mass, field.totals().exported), (before.mass, 0));
        prop_assert!(field.masses().eq(masses));
        prop_assert!(soil == Soil::Mixed || field.totals().held > 0 || recount(&field) == mass);
        prop_assert!(soil == Soil::Mixed || field.totals().steps() == before.steps());
    }

    #[test]
    fn digging_loses_nothing_and_leaves_no_soil_in_a_body(seed: u64, order in orders(), soil in soils()) {
        let (mut field, mut player) = (player::field(seed, order, soil, WIDEST), Player::new(seed, 2.5));
        let (before, mass, masses) = (field.totals(), recount(&field), field.masses().collect::<Vec<_>>());
        for _ in 0..120 {
            player.step(&mut field);
            assert_no_soil_in_layers(&field);
            assert_no_soil_in_solids(&field, &player);
            let now = field.totals();
            prop_assert!(now.mass == before.mass && field.masses().eq(masses.iter().copied()));
            prop_assert!(soil == Soil::Mixed || now.steps() == before.steps());
            prop_assert!(soil == Soil::Mixed || now.held + now.exported > 0 || recount(&field) == mass);
        }
        settle(&mut field);
        assert_stable(&field);
        prop_assert_eq!(field.totals().mass, before.mass);
    }

    #[test]
    fn every_instruction_set_gives_the_same_bits(seed: u64, order in orders(), soil in soils()) {
        let [baseline, avx2, avx512] = [InstructionSet::Baseline, InstructionSet::Avx2, WIDEST].map(|set| {
            let (mut field, mut player) = (player::field(seed, order, soil, set), Player::new(seed, 2.5));
            assert_eq!(field.instruction_set(), set.available());
            (0..30).for_each(|_| player.step(&mut field));
            field.save().unwrap()
        });
        prop_assert!(baseline == avx2 && baseline == avx512);
    }

    #[test]
    fn a_restored_field_continues_bit_for_bit(seed: u64, order in orders(), soil in soils(), steps in 0..80) {
        let (mut field, mut player) = (player::field(seed, order, soil, WIDEST), Player::new(seed, 2.5));
        (0..steps).for_each(|_| player.step(&mut field));
        let (mut copy, mut twin) = (Field::restore(&field.save().unwrap(), WIDEST).unwrap(), player.clone());
        for _ in 0..40 {
            player.step(&mut field);
            twin.step(&mut copy);
        }
        prop_assert_eq!(fingerprint(&field), fingerprint(&copy));
        prop_assert!(field.save() == copy.save());
        [&mut field, &mut copy].into_iter().for_each(|field| field.reset(7, None).unwrap());
        prop_assert_eq!(fingerprint(&field), fingerprint(&copy));
    }

    #[test]
    fn an_episode_does_not_depend_on_the_one_before(seed: u64, order in orders(), soil in soils()) {
        let [fresh, used] = [0, 60].map(|steps| {
            let (mut field, mut player) = (player::field(seed, order, soil, WIDEST), Player::new(!seed, 2.5));
            settle(&mut field);
            field.mark_start().unwrap();
            field.reset(1, (steps > 0).then_some(0.1)).unwrap();
            (0..steps).for_each(|_| player.step(&mut field));
            player.actors.iter().for_each(|actor| field.remove_body(actor.body).unwrap());
            field.reset(5, Some(0.6)).unwrap();
            let mut player = Player::new(seed, 2.5);
            (0..30).for_each(|_| player.step(&mut field));
            fingerprint(&field)
        });
        prop_assert_eq!(fresh, used);
    }
}
