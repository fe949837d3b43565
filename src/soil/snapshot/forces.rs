//! Saves and restores what the force model knows of a body.

use glam::IVec2;

use super::{
    bodies::restore_pose,
    format, format3, require,
    values::{items, list},
};
use crate::{
    Result, memory,
    snapshot::List,
    soil::{
        base::{area::Area, frame::Frame},
        forces::{
            Dynamics, ForceOptions, ForceState, SoilWrenches, Wrench,
            host::{inference::Expectation, soil_pose::SoilPose},
            law::{
                Parts, Passed, bearing::Bearing, cutting::Cutting, ploughing::Digging, reference::ReferenceSurface,
                uplift::Uplift,
            },
            solver::load::LoadMotion,
            state::Rest,
        },
        solve::Site,
    },
};

pub fn save(state: &ForceState) -> Result<(format::ForceOptions, format::ForceState)> {
    let SoilWrenches { cutting, bearing, traction, cutting_limit, contact } = state.wrenches;
    let Bearing { reference, grips, .. } = &state.parts.bearing;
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
        reference_cells: list(reference.columns.iter().copied().zip(reference.seen.iter().copied()))?,
        grips: list(grips.iter().copied())?,
        slip: [[0.0; 2]; 2],
        cutting: state.parts.cutting.state.into(),
        coupling: None,
        account: format::Account { work: [0.0; 3], peak: 0.0 },
        rest: state.rest.map(|Rest { pose, ground, .. }| format::Rest { pose: pose.into(), ground }),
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
    let seen = memory::collect(saved.reference_cells.0.iter().map(|it| it.seen))?;
    let reference = ReferenceSurface::new(area, items(saved.reference_cells)?, seen);
    let rest = |format::Rest { pose, ground }| {
        restore_pose(pose, frame).map(|pose| Rest { pose, ground, spring: Default::default() })
    };
    Ok(ForceState {
        options,
        dynamics,
        wrenches: SoilWrenches { cutting, bearing, traction, cutting_limit, contact: saved.contact.into() },
        parts: Parts::new(Bearing::new(reference, items(saved.grips)?), Cutting::new(saved.cutting.into())),
        rest: saved.rest.map(rest).transpose()?,
        soil_pose: None,
        expectation: None,
        load: None,
        borne: Default::default(),
    })
}

pub fn save_integrated(site: &Site) -> Result<List<format3::Integrated>> {
    let save = |state: &ForceState| {
        Ok(format3::Integrated {
            borne: state.borne.into(),
            rest_spring: state.rest.map(|it| it.spring).unwrap_or_default().into(),
            passed: list(state.parts.passed.iter().map(|it| (it.to, it.wrench.into(), it.is_joint)))?,
            uplift: state.parts.uplift.held,
            drift: state.parts.bearing.reference.drift.into(),
            hardness: list(state.parts.bearing.reference.columns.iter().map(|it| it.hardness))?,
            sliding: list(state.parts.bearing.grips.iter().map(|it| it.hold.sliding))?,
            digging: [state.parts.bearing.digging.by_slip, state.parts.bearing.digging.by_scraping],
            soil_pose: state
                .soil_pose
                .map(|it| format3::SoilPose { pose: it.pose.into(), velocity: it.velocity.map(Into::into) }),
            expectation: state.expectation.map(|(it, dt)| format3::Expectation {
                velocity: it.velocity.into(),
                assumed: it.assumed.into(),
                measured: it.measured.map(Into::into),
                dt,
            }),
            load: state.load.map(|it| format3::LoadMotion {
                kilograms: it.kilograms,
                spread: it.spread,
                velocity: it.velocity.into(),
                centre_velocity: it.centre_velocity.into(),
                wrench: it.wrench.map(Into::into),
            }),
        })
    };
    let slots =
        (0..site.bodies().slots()).map(|slot| site.forces().get(slot).map_or_else(|| Ok(Default::default()), save));
    memory::try_collect(slots).map(List)
}

/// Fills a site that has its bodies. The solver drops any other value that is not finite, as it does a host's.
pub fn restore_integrated(site: &mut Site, List(saved): List<format3::Integrated>) -> Result<()> {
    require(saved.len() == site.bodies().slots() as usize, "forces")?;
    for (
        slot,
        format3::Integrated {
            soil_pose,
            expectation,
            load,
            borne,
            rest_spring,
            passed,
            uplift,
            drift,
            hardness,
            sliding,
            digging,
        },
    ) in (0..).zip(saved)
    {
        let Some(state) = site.unfilled().forces.get_mut(slot) else { continue };
        let shown = load.iter().flat_map(|it| it.wrench.iter().chain([&it.velocity]));
        require(shown.flatten().all(|value| value.is_finite()), "loads' motion")?;
        let forces = passed.0.iter().flat_map(|it| &it.1).chain(&borne).chain(&rest_spring).chain(&uplift);
        require(forces.into_iter().all(|it| it.abs() <= 1e100) && drift.iter().all(|it| it.abs() <= 1.0), "forces")?;
        require(hardness.0.iter().all(|it| (0.0..=1e9).contains(it)), "forces")?;
        state.parts.bearing.digging = Digging { by_slip: digging[0], by_scraping: digging[1] };
        require(sliding.0.iter().chain(&digging).all(|it| (0.0..=1.0).contains(it)), "forces")?;
        state.parts.bearing.grips.iter_mut().zip(sliding.0).for_each(|(grip, sliding)| grip.hold.sliding = sliding);
        let columns = state.parts.bearing.reference.columns.iter_mut();
        columns.zip(hardness.0).for_each(|(column, hardness)| column.hardness = hardness);
        let passed = passed.0.into_iter().map(|(to, wrench, is_joint)| Passed { to, wrench: wrench.into(), is_joint });
        state.rest.iter_mut().for_each(|rest| rest.spring = rest_spring.into());
        (state.borne, state.parts.passed) = (borne.into(), memory::collect(passed)?);
        (state.parts.uplift, state.parts.bearing.reference.drift) = (Uplift::new(uplift), drift.into());
        state.soil_pose = soil_pose.map(|it| SoilPose { pose: it.pose.into(), velocity: it.velocity.map(Into::into) });
        state.expectation = expectation.map(|format3::Expectation { velocity, assumed, measured, dt }| {
            (Expectation { velocity: velocity.into(), assumed: assumed.into(), measured: measured.map(Into::into) }, dt)
        });
        state.load = load.map(|it| LoadMotion {
            kilograms: it.kilograms,
            spread: it.spread,
            velocity: it.velocity.into(),
            centre_velocity: it.centre_velocity.into(),
            wrench: it.wrench.map(Into::into),
        });
    }
    Ok(())
}
