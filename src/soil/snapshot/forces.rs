//! Saves and restores what the force model knows of a body.

use glam::IVec2;

use super::{
    format, require,
    values::{items, list},
};
use crate::{
    Result,
    soil::{
        base::area::Area,
        forces::{
            ForceOptions, ForceState, SoilWrenches, Wrench,
            bearing::Bearing,
            cutting::{Cutting, CuttingState, Strain},
            reference::ReferenceSurface,
        },
    },
};

pub fn save(state: &ForceState) -> Result<(format::ForceOptions, format::ForceState)> {
    let SoilWrenches { cutting, bearing, traction, cutting_limit, contact } = state.wrenches;
    let CuttingState { anchor, reach, strain: Strain { shift, yaw }, flow, draft } = state.cutting.state;
    let saved = format::ForceState {
        wrenches: [cutting, bearing, traction, cutting_limit].map(|wrench| [wrench.force, wrench.torque]),
        contact: contact.into(),
        reference_area: state.bearing.reference.area.into(),
        reference_cells: list(state.bearing.reference.columns.iter().copied())?,
        grips: list(state.bearing.grips.iter().copied())?,
        cutting: format::Cutting {
            anchor: anchor.map(Into::into),
            reach: reach.into(),
            shift: shift.into(),
            yaw,
            flow,
            draft,
        },
        work: state.work,
    };
    Ok((state.options.into(), saved))
}

pub fn restore((options, saved): (format::ForceOptions, format::ForceState)) -> Result<ForceState> {
    let (options, area) = (ForceOptions::from(options), Area::from(saved.reference_area));
    let is_near = |corner: IVec2| corner.cmpgt(Area::EMPTY.max).all() && corner.cmplt(Area::EMPTY.min).all();
    let is_area = area == Area::EMPTY || is_near(area.min) && is_near(area.max);
    require(options.validate().is_ok() && is_area && saved.reference_cells.0.len() == area.count(), "forces")?;
    let [cutting, bearing, traction, cutting_limit] = saved.wrenches.map(|[force, torque]| Wrench { force, torque });
    let format::Cutting { anchor, reach, shift, yaw, flow, draft } = saved.cutting;
    let (anchor, reach, strain) = (anchor.map(Into::into), reach.into(), Strain { shift: shift.into(), yaw });
    Ok(ForceState {
        options,
        wrenches: SoilWrenches { cutting, bearing, traction, cutting_limit, contact: saved.contact.into() },
        bearing: Bearing::new(ReferenceSurface::new(area, items(saved.reference_cells)?), items(saved.grips)?),
        cutting: Cutting::new(CuttingState { anchor, reach, strain, flow, draft }),
        work: saved.work,
    })
}
