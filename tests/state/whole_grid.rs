//! One value written to the whole grid, and `disturb`, cost what is edited rather than what the site measures.

use anyhow::{Context, Result, ensure};
use talus::soil::{Field, InstructionSet, Options, Pose, Preset, Rect, Write};

use super::{
    cases::{check_all, product},
    view::{SPARSE_SIZE, View},
};
use crate::{
    allocation::peak_bytes,
    soil_support::{BUCKET, add, play, settle},
};

/// It has 15,876 tiles, and their heights alone would take 64 MB.
const LARGE: [u32; 2] = [4001, 4001];
const HOLE: Rect = Rect::new(5, 5, 2, 2);

/// Room for a few dozen tiles, and not for 64 bytes on each.
const MOST_BYTES: usize = 1 << 20;
const MOST_SNAPSHOT_BYTES: usize = 1 << 16;
/// The four tiles at the hole's corner.
const MOST_CELLS: usize = 64 * 64;

#[derive(Clone, Copy, Debug)]
enum Edit {
    Heights(Write, f64),
    Bedrock(f64),
    Materials(u32),
    Disturb,
}

const EDITS: [Edit; 9] = [
    Edit::Heights(Write::Edit, -0.5),
    Edit::Heights(Write::Edit, 0.3),
    Edit::Heights(Write::Survey, 1.0),
    Edit::Bedrock(-5.0),
    // It is above the hole's floor, which becomes bare rock.
    Edit::Bedrock(-0.05),
    Edit::Bedrock(f64::NAN),
    Edit::Materials(1),
    Edit::Materials(0),
    Edit::Disturb,
];

impl Edit {
    fn apply(self, field: &mut Field, rect: Rect) -> talus::Result<()> {
        match self {
            Self::Heights(write, height) => field.write_heights(rect, write, |_, _| height),
            Self::Bedrock(height) => field.write_bedrock(rect, |_, _| height),
            Self::Materials(material) => field.write_materials(rect, |_, _| material),
            Self::Disturb => field.disturb(rect),
        }
    }

    fn apply_to_all(self, field: &mut Field) -> talus::Result<()> {
        self.apply(field, field.grid())
    }

    /// The halves meet inside a tile.
    fn apply_in_halves(self, field: &mut Field) -> talus::Result<()> {
        let Rect { width, height, .. } = field.grid();
        self.apply(field, Rect::new(0, 0, width / 2, height))?;
        self.apply(field, Rect::new(width / 2, 0, width - width / 2, height))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Ground {
    Bank,
    Loose,
}

const GROUNDS: [Ground; 2] = [Ground::Bank, Ground::Loose];

/// A flat site that starts at rest with one small hole.
fn site([width, height]: [u32; 2], ground: Ground) -> Result<Field> {
    let mut options = Options::new(width, height, 0.05);
    (options.materials, options.bank) = (vec![Preset::Loam.into(), Preset::Gravel.into()], ground == Ground::Bank);
    let mut field = Field::new(&options)?;
    field.write_heights(HOLE, Write::Edit, |_, _| -0.1)?;
    settle(&mut field);
    field.mark_start()?;
    field.reset(0, None)?;
    Ok(field)
}

fn ensure_cheap<T>(what: &str, call: impl FnOnce() -> talus::Result<T>) -> Result<T> {
    let mut outcome = None;
    let bytes = peak_bytes(|| outcome = Some(call()));
    ensure!(bytes <= MOST_BYTES, "{what} took {} KB", bytes >> 10);
    Ok(outcome.context("the call was not made")??)
}

fn ensure_stays_cheap(field: &mut Field) -> Result<()> {
    let report = ensure_cheap("the next step", || field.step(0.01))?;
    ensure!(report.relax_area.samples() <= MOST_CELLS, "the next step gave {report:?}");
    let bytes = field.save()?.len();
    ensure!(bytes <= MOST_SNAPSHOT_BYTES, "the snapshot has {} KB", bytes >> 10);
    Ok(())
}

/// Rectangles that are woken for nothing show only in the cells that `settle` reports as being checked.
fn ensure_little_is_checked(field: &mut Field) -> Result<()> {
    // A heap keeps the settle going until it reports.
    field.pour([0.5, 0.5, 2.0], 0.02, 0)?;
    let mut most = 0;
    field.settle(|progress| {
        most = most.max(progress.active_cells as usize);
        true
    })?;
    ensure!(most <= MOST_CELLS, "{most} cells were being checked");
    Ok(())
}

/// Digs and pours on ground that was flat, so that what lies under the surface comes to matter.
fn work_on(field: &mut Field) -> Result<()> {
    settle(field);
    let level = field.strata(100, 70)?.height;
    field.write_heights(Rect::new(110, 20, 6, 6), Write::Edit, |_, _| level - 0.4)?;
    field.pour([3.75, 2.0, level], 0.02, 1)?;
    let bucket = add(field, BUCKET, Pose::at([3.0, 3.5, level + 0.4]));
    play(field, bucket, [Pose::at([4.0, 3.5, level + 0.35])]);
    settle(field);
    Ok(())
}

fn ensure_alike(mut fields: [Field; 2]) -> Result<()> {
    View::of(&fields[0], 0)?.ensure_same(&View::of(&fields[1], 0)?).context("at once")?;
    fields.iter_mut().try_for_each(work_on)?;
    View::of(&fields[0], 0)?.ensure_same(&View::of(&fields[1], 0)?).context("after more work")
}

#[test]
fn a_small_edit_leaves_a_large_site_nearly_free() {
    check_all(product(EDITS, GROUNDS), |&(edit, ground)| {
        let mut field = site(LARGE, ground)?;
        ensure_cheap("the call", || edit.apply(&mut field, Rect::new(2, 2, 12, 12)))?;
        ensure_stays_cheap(&mut field)?;
        ensure_little_is_checked(&mut field)
    });
}

#[test]
fn one_value_on_the_whole_grid_leaves_a_large_site_nearly_free() {
    check_all(product(EDITS, GROUNDS), |&(edit, ground)| {
        let mut field = site(LARGE, ground)?;
        ensure_cheap("the call", || edit.apply_to_all(&mut field))?;
        let snapshot = ensure_cheap("saving", || field.save())?;
        let mut copy = ensure_cheap("restoring", || Field::restore(&snapshot, InstructionSet::default()))?;
        ensure_little_is_checked(&mut copy)?;
        ensure_stays_cheap(&mut field)?;
        ensure_cheap("the reset", || field.reset(0, None))?;
        ensure_stays_cheap(&mut field).context("after a reset")
    });
}

#[test]
fn one_value_on_the_whole_grid_costs_the_same_on_a_site_of_any_size() {
    check_all(product(product(EDITS, GROUNDS), [200, 1024, 1025]), |&((edit, ground), side)| {
        let mut field = site([side; 2], ground)?;
        ensure_cheap("the call", || edit.apply_to_all(&mut field))?;
        ensure_stays_cheap(&mut field)
    });
}

#[test]
fn one_value_on_the_whole_grid_means_the_same_as_in_two_halves() {
    // In pairs, since each edit has to build on what another left of the flat ground.
    check_all(
        product(product(EDITS, [EDITS[0], EDITS[1], EDITS[4], EDITS[6]]), GROUNDS),
        |&((first, second), ground)| {
            let [mut whole, mut halves] = [site(SPARSE_SIZE, ground)?, site(SPARSE_SIZE, ground)?];
            for edit in [first, second] {
                edit.apply_to_all(&mut whole)?;
                edit.apply_in_halves(&mut halves)?;
                View::of(&whole, 0)?.ensure_same(&View::of(&halves, 0)?).with_context(|| format!("after {edit:?}"))?;
            }
            ensure_alike([whole, halves])
        },
    );
}

#[test]
fn a_reset_undoes_one_value_on_the_whole_grid() {
    check_all(product(product(EDITS, GROUNDS), [false, true]), |&((edit, ground), is_saved)| {
        let mut field = site(SPARSE_SIZE, ground)?;
        edit.apply_to_all(&mut field)?;
        field.pour([5.0, 3.5, 2.0], 0.01, 0)?;
        field.step(0.01)?;
        if is_saved {
            field = Field::restore(&field.save()?, InstructionSet::default())?;
        }
        field.reset(0, None)?;
        ensure_alike([field, site(SPARSE_SIZE, ground)?])
    });
}

#[test]
fn a_marked_start_keeps_one_value_on_the_whole_grid() {
    check_all(product(EDITS, GROUNDS), |&(edit, ground)| {
        let [mut used, mut fresh] = [site(SPARSE_SIZE, ground)?, site(SPARSE_SIZE, ground)?];
        edit.apply_to_all(&mut used)?;
        edit.apply_in_halves(&mut fresh)?;
        [&mut used, &mut fresh].into_iter().try_for_each(Field::mark_start)?;
        EDITS.iter().try_for_each(|later| later.apply_to_all(&mut used))?;
        [&mut used, &mut fresh].into_iter().try_for_each(|field| field.reset(0, None))?;
        ensure_alike([used, fresh])
    });
}
