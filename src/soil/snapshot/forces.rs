//! Saves and restores what the force model knows of a body.

use glam::IVec2;

use super::{
    bodies::restore_pose,
    format, require,
    values::{items, list},
};
use crate::{
    Result,
    soil::{
        base::{area::Area, frame::Frame},
        forces::{
            Dynamics, ForceOptions, ForceState, Parts, SoilWrenches, Wrench,
            bearing::Bearing,
            coupling::Coupling,
            cutting::Cutting,
            reference::ReferenceSurface,
            slip::{Rolling, Slip},
            state::Rest,
        },
    },
};

pub fn save(state: &ForceState) -> Result<(format::ForceOptions, format::ForceState)> {
    let SoilWrenches { cutting, bearing, traction, cutting_limit, contact } = state.wrenches;
    let Bearing { reference, grips, slip: Slip(slip), .. } = &state.parts.bearing;
    let pair = |wrench: Wrench| [wrench.force, wrench.torque];
    let saved = format::ForceState {
        dynamics: state.dynamics.map(|Dynamics { mobility, other_forces, free_acceleration }| format::Dynamics {
            mobility,
            other_forces: pair(other_forces),
            free_acceleration,
        }),
        wrenches: [cutting, bearing, traction, cutting_limit].map(pair),
        contact: contact.into(),
        reference_area: reference.area.into(),
        reference_cells: list(reference.columns.iter().copied())?,
        grips: list(grips.iter().copied())?,
        slip: [slip.travel.into(), slip.rim.into()],
        cutting: state.parts.cutting.state.into(),
        coupling: state.coupling.map(|it| format::Coupling {
            soil_pose: it.soil_pose.map(Into::into),
            soil_velocity: it.soil_velocity.into(),
            expected_velocity: it.expected_velocity.into(),
            unexplained: it.unexplained.into(),
            dt: it.dt,
            was_pushed: it.was_pushed,
        }),
        account: state.account.into(),
        rest: state.rest.map(|Rest { pose, ground }| format::Rest { pose: pose.into(), ground }),
    };
    Ok((state.options.into(), saved))
}

pub fn restore((options, saved): (format::ForceOptions, format::ForceState), frame: &Frame) -> Result<ForceState> {
    let (options, area) = (ForceOptions::from(options), Area::from(saved.reference_area));
    let is_near = |corner: IVec2| corner.cmpgt(Area::EMPTY.max).all() && corner.cmplt(Area::EMPTY.min).all();
    let is_area = area == Area::EMPTY || is_near(area.min) && is_near(area.max);
    require(options.validate().is_ok() && is_area && saved.reference_cells.0.len() == area.count(), "forces")?;
    let wrench = |[force, torque]: [[f64; 3]; 2]| Wrench { force, torque };
    let dynamics = saved.dynamics.map(|format::Dynamics { mobility, other_forces, free_acceleration }| Dynamics {
        mobility,
        other_forces: wrench(other_forces),
        free_acceleration,
    });
    require(dynamics.is_none_or(|it| it.validate().is_ok()), "dynamics")?;
    let [cutting, bearing, traction, cutting_limit] = saved.wrenches.map(wrench);
    let reference = ReferenceSurface::new(area, items(saved.reference_cells)?);
    require(saved.slip.as_flattened().iter().all(|it| it.abs() <= 2.0), "forces")?;
    let slip = Slip(Rolling { travel: saved.slip[0].into(), rim: saved.slip[1].into() });
    let rest = |format::Rest { pose, ground }| restore_pose(pose, frame).map(|pose| Rest { pose, ground });
    Ok(ForceState {
        options,
        dynamics,
        wrenches: SoilWrenches { cutting, bearing, traction, cutting_limit, contact: saved.contact.into() },
        parts: Parts::new(Bearing::new(reference, items(saved.grips)?, slip), Cutting::new(saved.cutting.into())),
        coupling: saved.coupling.map(|it| Coupling {
            soil_pose: it.soil_pose.map(Into::into),
            soil_velocity: it.soil_velocity.into(),
            expected_velocity: it.expected_velocity.into(),
            unexplained: it.unexplained.into(),
            dt: it.dt,
            was_pushed: it.was_pushed,
        }),
        account: saved.account.into(),
        rest: saved.rest.map(rest).transpose()?,
        weight: Default::default(),
        plan: None,
    })
}
