//! What holds of a field after every call that succeeds.

use anyhow::{Result, ensure};
use talus::soil::{Field, Model};

pub fn ensure_sound(field: &Field) -> Result<()> {
    let (options, totals, parcels) = (field.options(), field.totals(), field.parcels().collect::<Vec<_>>());
    let most = if options.model == Model::Dynamic { options.max_parcels as usize } else { 0 };
    ensure!(parcels.len() <= most, "there are {} parcels, and room for {most}", parcels.len());
    ensure!(parcels.is_sorted_by(|a, b| a.id < b.id), "the parcels' ids do not rise");
    for it in &parcels {
        let is_finite = it.position.iter().chain(&it.velocity).all(|part| part.is_finite());
        ensure!(is_finite && it.radius > 0.0 && (it.material as usize) < field.materials().len(), "there is {it:?}");
    }
    let flying: i64 = parcels.iter().map(|it| (it.volume / totals.step_volume).round() as i64).sum();
    ensure!(flying == totals.flying, "the parcels hold {flying} steps, against {totals:?}");
    ensure!(totals.compacted >= 0 && field.masses().fold(0, i64::wrapping_add) == totals.mass, "there is {totals:?}");
    for body in field.bodies() {
        let wrench = field.forces(body)?.total;
        ensure!(wrench.force.iter().chain(&wrench.torque).all(|part| part.is_finite()), "a body feels {wrench:?}");
    }
    Ok(())
}
