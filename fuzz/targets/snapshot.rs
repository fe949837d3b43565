//! Alters snapshots of fields and controllers, and repairs the checksum. They are refused, or what they give keeps working.

#![no_main]

use std::sync::LazyLock;

use talus::{
    Error, Result,
    sleep::{self, Controller, Grain, Pool, WakeVolume},
    soil::{
        BodyOptions, Field, ForceOptions, Geometry, InstructionSet, Layer, Model, Options, Order, Pose, Preset, Ray,
        Velocity,
    },
};
use talus_fuzz::{Edit, altered, asks_for_long_work};

struct Row(Vec<Grain>);

impl Row {
    fn new() -> Self {
        Self(
            (0..12)
                .map(|x| Grain { position: [0.2 * f64::from(x), 0.0, 0.0], radius: 0.1, ..Grain::default() })
                .collect(),
        )
    }
}

impl Pool for Row {
    fn count(&self) -> usize {
        self.0.len()
    }

    fn read(&mut self, indices: &[u32], grains: &mut [Grain]) -> Result<()> {
        indices.iter().zip(grains).for_each(|(&index, grain)| *grain = self.0[index as usize]);
        Ok(())
    }

    fn set_fixed(&mut self, indices: &[u32], fixed: bool) -> Result<()> {
        indices.iter().for_each(|&index| self.0[index as usize].fixed = fixed);
        Ok(())
    }
}

/// A field in mid-work, with a loaded body, a layer, no-data and exported soil.
fn saved_field(is_bank: bool) -> Result<Vec<u8>> {
    let mut options = Options::new(10, 8, 0.2);
    options.height_step = 0.02;
    if is_bank {
        (options.bank, options.order, options.neighbours) = (true, Order::Shuffled, 8);
        options.materials = vec![Preset::Loam.into(), Preset::Gravel.into()];
    }
    let mut field = Field::from_fn(&options, |x, y| if x + y == 0 { f64::NAN } else { 0.05 * f64::from(x) })?;
    field.set_layers(8, 6, &[Layer { bottom: 1.0, top: 1.1, soil: 0.3, material: 0 }])?;
    let bucket = Geometry::Bucket { joint: [0.0; 3], base: [0.0, 0.0, -0.4], teeth: [0.5, 0.0, -0.4], width: 0.5 };
    let body = field.add_body(&[bucket.into()], Pose::at([0.4, 0.7, 0.45]), BodyOptions::default())?;
    if is_bank {
        field.set_force_options(body, ForceOptions::default())?;
    }
    for x in [0.4, 0.6, 0.8] {
        field.set_pose(body, Pose::at([x, 0.7, 0.45]))?;
        field.pour([x + 0.2, 0.7, 2.0], 0.02, is_bank.into())?;
        field.pour([-5.0, 0.0, 2.0], 0.01, 0)?;
        field.step(0.01)?;
    }
    field.save()
}

/// A floor and a wall that share a load, in the middle of a cancelled sweep over a strip whose background has changed.
fn saved_assembly() -> Result<Vec<u8>> {
    let mut options = Options::new(32_800, 1, 0.2);
    (options.height_step, options.bank) = (0.02, true);
    options.materials = vec![Preset::Loam.into(), Preset::Gravel.into()];
    let mut field = Field::new(&options)?;
    field.fill_bedrock(field.grid(), -1.0)?;
    for (half_extents, x) in [([0.4, 0.3, 0.1], 1.0), ([0.1, 0.3, 0.4], 1.4)] {
        field.add_body(&[Geometry::Box { half_extents }.into()], Pose::at([x, 0.0, 1.0]), BodyOptions::default())?;
    }
    field.pour([1.1, 0.0, 2.0], 0.02, 1)?;
    field.step(0.01)?;
    for (body, x) in field.bodies().collect::<Vec<_>>().into_iter().zip([16.0, 16.4]) {
        field.set_pose(body, Pose::at([x, 0.0, 1.0]))?;
    }
    assert_eq!(field.settle(|_| false), Err(Error::Cancelled));
    field.save()
}

/// A dynamic field with parcels up to its cap, a loaded track that digs and conveys, and compacted ground.
fn saved_in_motion() -> Result<Vec<u8>> {
    let mut options = Options::new(10, 8, 0.2);
    (options.height_step, options.model, options.max_parcels) = (0.01, Model::Dynamic, 4);
    options.materials = vec![Preset::Loam.into(), Preset::Gravel.into()];
    let mut field = Field::new(&options)?;
    let track = [Geometry::Box { half_extents: [0.4, 0.3, 0.1] }.into()];
    let body = field.add_body(&track, Pose::at([0.8, 0.7, 0.1]), BodyOptions::default())?;
    field.set_force_options(body, ForceOptions::default())?;
    for step in 0..8 {
        field.set_pose(body, Pose::at([0.8, 0.7, 0.1 - 0.01 * f64::from(step)]))?;
        // It packs the ground only until its belt starts to slip.
        if step >= 6 {
            field.set_velocity(body, Velocity { belt: [-3.0, 0.0, 0.0], ..Velocity::default() })?;
        }
        field.pour_moving([0.6, 0.7, 0.25 + 0.2 * f64::from(step % 2)], [1.0, 0.0, -3.0], 0.004, step % 2)?;
        field.step(0.02)?;
    }
    let totals = field.totals();
    assert!(totals.flying > 0 && totals.compacted > 0 && totals.loads > 0, "{totals:?}");
    field.save()
}

/// Strata round a buried box, and a tray whose mixed load is part of the start.
fn saved_with_strata() -> Result<Vec<u8>> {
    let mut options = Options::new(10, 8, 0.2);
    (options.height_step, options.bank) = (0.01, true);
    options.materials = vec![Preset::Loam.into(), Preset::Gravel.into(), Preset::StiffClay.into()];
    let mut field = Field::new(&options)?;
    field.fill_stratum(field.grid(), 2, -0.2)?;
    field.write_stratum(field.grid(), 1, |x, _| -0.3 - 0.1 * f64::from(x / 4))?;
    for height in [-0.6, 0.8] {
        let slab = [Geometry::Box { half_extents: [0.4, 0.3, 0.1] }.into()];
        let body = field.add_body(&slab, Pose::at([0.8, 0.7, height]), BodyOptions::default())?;
        field.set_force_options(body, ForceOptions::default())?;
    }
    for material in 0..3 {
        field.pour([0.8, 0.7, 2.0], 0.02, material)?;
        field.step(0.01)?;
    }
    field.mark_start()?;
    field.step(0.05)?;
    field.save()
}

/// Two materials by a rock and a hole, which the multigrid order has begun to relax.
fn saved_in_multigrid() -> Result<Vec<u8>> {
    let mut options = Options::new(34, 18, 0.2);
    (options.height_step, options.order, options.neighbours) = (0.01, Order::Multigrid, 16);
    options.materials = vec![Preset::DrySand.into(), Preset::Gravel.into()];
    let mut field = Field::from_fn(&options, |x, y| if x + y == 3 { f64::NAN } else { 9.0 * f64::from(x < 9) })?;
    field.write_materials(field.grid(), |x, y| (x + y) / 7 % 2)?;
    field.write_bedrock(field.grid(), |x, _| if x == 20 { 0.0 } else { f64::NAN })?;
    field.step(0.01)?;
    field.save()
}

fn saved_controller() -> Result<Vec<u8>> {
    let (mut controller, mut pool) = (Controller::new(sleep::Options::accurate())?, Row::new());
    controller.arm(&mut pool)?;
    controller.update(&mut pool, &[WakeVolume::sphere([0.0; 3], 0.1)], 0.01)?;
    controller.save()
}

/// Today's library writes only the newest format, so these are stored fields of format 1.
const FORMAT_1: [&[u8]; 3] = [
    include_bytes!("../../tests/fixtures/format1/in_contact.field"),
    include_bytes!("../../tests/fixtures/format1/mixed_materials.field"),
    include_bytes!("../../tests/fixtures/format1/cancelled_in_sweep.field"),
];

/// A controller, and then fields of each format.
static ORIGINALS: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let fields = [saved_field(false), saved_field(true), saved_assembly(), saved_in_motion(), saved_in_multigrid()];
    let newest = [saved_controller(), saved_with_strata()].into_iter().chain(fields).map(Result::unwrap);
    newest.chain(FORMAT_1.map(Vec::from)).collect()
});

fn use_field(mut field: Field) -> Result<()> {
    let (masses, options) = (field.masses().collect::<Vec<_>>(), field.options().clone());
    // Longer work is what such options ask for, and no fault.
    if field.grid().samples() > 1 << 16 || asks_for_long_work(&options) {
        return Ok(());
    }
    field.try_clone()?.settle(|_| false).ok();
    field.step(0.01)?;
    assert!(field.parcels().len() <= options.max_parcels as usize, "there are too many parcels");
    assert!(field.parcels().flat_map(|it| [it.position, it.velocity]).flatten().all(f64::is_finite));
    field.read_compaction(field.grid(), |_, _, metres| assert!(metres >= 0.0))?;
    for body in field.bodies().collect::<Vec<_>>() {
        field.load(body)?;
        field.teleport(body, Pose::at([1.0, 0.6, 0.4]))?;
        field.step(0.01)?;
        field.remove_body(body)?;
    }
    field.cast_rays(&[Ray { origin: [0.1, 0.1, 2.0], direction: [1.0, 0.7, -1.0], reach: 9.0 }], true)?.count();
    field.take_changes(4)?;
    field.step(0.01)?;
    assert!(field.masses().eq(masses), "a mass drifted");
    field.composition(field.grid())?;
    field.reset(1, None)?;
    field.step(0.01).map(drop)
}

fn use_controller(mut controller: Controller) -> Result<()> {
    let mut pool = Row::new();
    controller.attach(&mut pool)?;
    for x in [0.0, 1.0, 9.0] {
        controller.update(&mut pool, &[WakeVolume::sphere([x, 0.0, 0.0], 0.1)], 0.01)?;
    }
    controller.release(&mut pool)
}

libfuzzer_sys::fuzz_target!(|input: (u8, Vec<(u16, Edit)>)| {
    let which = usize::from(input.0) % ORIGINALS.len();
    let bytes = altered(&ORIGINALS[which], &input.1);
    let used = match which {
        0 => Controller::restore(&bytes).map(use_controller),
        _ => Field::restore(&bytes, InstructionSet::default()).map(use_field),
    };
    assert!(matches!(used, Ok(_) | Err(Error::BadSnapshot(_))), "{used:?}");
    assert!(!input.1.is_empty() || used == Ok(Ok(())), "an unaltered snapshot gave {used:?}");
});
