//! Some steps of a coupling whose machines move the field's bodies, made so that most get past their checks.

use std::ptr::{null, null_mut};

use arbitrary::Arbitrary;
use talus::ffi::{
    coupling::{ground::*, handle::*, machines::*},
    field::{bodies::*, forces::talus_wrench, handle::*, mechanism::talus_mechanism},
    status::*,
};
use talus_fuzz::{Edit, Number, Small, Vector, altered, plain};

use crate::{last_error, saved, sized, succeeds};

const FREEDOMS: usize = 3;

/// Its speed and position, damping and stiffness, and bounds, with `None` for infinity. Then its terms.
type ConstraintParts = ([Number; 2], [Option<Number>; 4], [([Small<3>; 2], Small<6>, Number); 2]);

#[derive(Arbitrary, Debug)]
pub struct Coupled {
    /// The columns of a factor of the mass matrix, and each freedom's speed, force and axis.
    factor: [Vector; FREEDOMS],
    freedoms: [(Number, Number, [Number; 6]); FREEDOMS],
    /// With none the mass matrix is dense.
    parents: Option<[Small<3>; FREEDOMS]>,
    /// Each one's place, velocity, spin and force, and its inverse mass and inertia.
    links: [([Vector; 4], [Number; 2]); 2],
    joints: Vec<(Small<64>, [Small<3>; 2], [Vector; 2])>,
    constraints: Vec<ConstraintParts>,
    /// For each body, its mover and that one's index, and how far it moves in a step.
    mounts: [(Small<4>, Small<2>, Vector); 3],
    steps: Vec<(Number, Option<Aside>)>,
}

#[derive(Arbitrary, Debug)]
enum Aside {
    Belt(Vector),
    Teleport,
    AddHeightfield(Small<4>, Option<[Number; 2]>),
    UpdateGround([Vector; 2]),
    Restore(Vec<(u16, Edit)>),
}

impl Coupled {
    /// A refusal may come after earlier steps have changed the field, so it is checked here and not passed on.
    pub unsafe fn make(&self, field: *mut talus_field, bodies: &[u64]) -> talus_status {
        let mut coupling = null_mut();
        // SAFETY: the caller's field is live, and so is every other value that is pointed at.
        unsafe {
            succeeds(talus_coupling_create(&mut coupling));
            let state = |coupling| {
                (
                    saved(|a, b, c| talus_field_save(field, a, b, c)),
                    saved(|a, b, c| talus_coupling_save(coupling, a, b, c)),
                )
            };
            for (dt, aside) in self.steps.iter().take(8) {
                let status =
                    aside.as_ref().map(|it| it.make(&mut coupling, field, bodies.first().copied().unwrap_or(0)));
                assert_ne!(status, Some(TALUS_ERROR_POISONED), "{aside:?}: {}", last_error());
                let before = state(coupling);
                match self.step(coupling, field, bodies, dt.0.abs() / 20.0) {
                    TALUS_ERROR_POISONED => return TALUS_ERROR_POISONED,
                    TALUS_ERROR_INVALID_ARGUMENT | TALUS_ERROR_STALE_BODY => {
                        assert!(state(coupling) == before, "a refused step changed something: {}", last_error());
                    }
                    _ => {}
                }
            }
            talus_coupling_destroy(coupling)
        }
    }

    unsafe fn step(
        &self,
        coupling: *mut talus_coupling,
        field: *mut talus_field,
        bodies: &[u64],
        dt: f64,
    ) -> talus_status {
        let entry =
            |row: usize, column: usize| self.factor.iter().map(|it| 50.0 * it[row].0 * it[column].0).sum::<f64>();
        let parents =
            self.parents.map(|all| [0, 1, 2].map(|index| (all[index].0 as i32).wrapping_sub(1).min(index as i32 - 1)));
        let mass_matrix: Vec<_> = match parents {
            Some(_) => (0..FREEDOMS).map(|index| entry(index, index)).collect(),
            None => (0..FREEDOMS * FREEDOMS).map(|at| entry(at / FREEDOMS, at % FREEDOMS)).collect(),
        };
        let (speeds, forces) = (self.freedoms.map(|it| it.0.0), self.freedoms.map(|it| 500.0 * it.1.0));
        let (axes, row_lengths) = (self.freedoms.map(|it| plain(it.2)), [1; FREEDOMS]);
        let mechanism = talus_mechanism {
            freedom_count: FREEDOMS as u32,
            parents: parents.as_ref().map_or(null(), |it| it.as_ptr()),
            row_lengths: parents.map_or(null(), |_| row_lengths.as_ptr()),
            axes: parents.map_or(null(), |_| axes.as_ptr().cast()),
            mass_matrix: mass_matrix.as_ptr(),
            entry_count: mass_matrix.len(),
            speeds: speeds.as_ptr(),
            forces: forces.as_ptr(),
            ..sized!(talus_mechanism)
        };
        let links = self.links.map(|(vectors, [mass, inertia])| {
            let [position, velocity, angular_velocity, force] = vectors.map(plain);
            talus_link {
                position,
                velocity,
                angular_velocity,
                inverse_mass: [mass.0.abs(); 3],
                inverse_inertia: std::array::from_fn(|at| if at % 4 == 0 { 10.0 * inertia.0.abs() } else { 0.0 }),
                wrench: talus_wrench { force: force.map(|part| 500.0 * part), torque: [0.0; 3] },
                ..sized!(talus_link)
            }
        });
        let joint = |&(locked, ends, [anchor, axis]): &(Small<64>, [Small<3>; 2], [Vector; 2])| {
            let [first, second] = ends.map(|end| end.0.wrapping_sub(1));
            talus_joint {
                locked: locked.0,
                first,
                second,
                anchor: plain(anchor),
                axis: plain(axis),
                ..sized!(talus_joint)
            }
        };
        let (joints, mut constraints, mut terms) =
            (self.joints.iter().map(joint).collect::<Vec<_>>(), Vec::new(), Vec::new());
        for &([speed, position], sizes, own) in &self.constraints {
            let [damping, stiffness, least, most] = sizes.map(|it| it.map_or(f64::INFINITY, |it| 1000.0 * it.0.abs()));
            let (speed, position, least, term_count) = (speed.0, position.0, -least, 2);
            constraints.push(talus_constraint {
                term_count,
                speed,
                position,
                damping,
                stiffness,
                least,
                most,
                ..sized!(talus_constraint)
            });
            terms.extend(own.map(|([kind, index], axis, weight)| talus_term {
                kind: kind.0,
                index: index.0 / 2,
                axis: axis.0,
                reserved: 0,
                weight: weight.0,
            }));
        }
        let mount = |(&body, &(mover, index, travel)): (&u64, &(Small<4>, Small<2>, Vector))| {
            let (mover, jacobian) = (mover.0, axes.as_ptr().cast());
            let (index, freedom) = if mover == TALUS_MOVER_LINK { (index.0, 0) } else { (0, index.0) };
            let mut mount = talus_mount { body, mover, index, freedom, jacobian, ..sized!(talus_mount) };
            // SAFETY: the caller's field is live.
            unsafe { talus_field_get_body_pose(field, body, &mut mount.pose) };
            (0..3).for_each(|axis| mount.pose.position[axis] += travel[axis].0 * travel[axis].0.abs() / 10.0);
            mount
        };
        let mounts: Vec<_> = bodies.iter().zip(&self.mounts).map(mount).collect();
        let machines = talus_machines {
            mechanisms: &mechanism,
            mechanism_count: 1,
            links: links.as_ptr(),
            link_count: 2,
            joints: joints.as_ptr(),
            joint_count: joints.len() as u32,
            constraints: constraints.as_ptr(),
            constraint_count: constraints.len() as u32,
            terms: terms.as_ptr(),
            term_count: terms.len(),
            mounts: mounts.as_ptr(),
            mount_count: mounts.len() as u32,
            ..sized!(talus_machines)
        };
        let mut wrenches = [talus_wrench::default(); 5];
        let (on_bodies, on_links) = wrenches.split_at_mut(3);
        // SAFETY: the caller's handles are live, and each array is as long as the call is told.
        let status = unsafe {
            talus_coupling_step(
                coupling,
                field,
                &machines,
                dt,
                on_bodies.as_mut_ptr(),
                on_links.as_mut_ptr(),
                null_mut(),
            )
        };
        assert!(wrenches.iter().flat_map(|it| [it.force, it.torque]).flatten().all(f64::is_finite));
        status
    }
}

impl Aside {
    unsafe fn make(&self, coupling: &mut *mut talus_coupling, field: *mut talus_field, body: u64) -> talus_status {
        // SAFETY: the caller's handles are live, and so is every other value that is pointed at.
        unsafe {
            match *self {
                Self::Belt(velocity) => talus_coupling_set_belt(*coupling, field, body, plain(velocity).as_ptr()),
                Self::Teleport => talus_coupling_teleport(*coupling, field, body),
                Self::AddHeightfield(coarsening, range) => {
                    let range = range.map(plain);
                    let range = range.as_ref().map_or(null(), |it| it.as_ptr());
                    talus_coupling_add_heightfield(*coupling, field, coarsening.0, range)
                }
                Self::UpdateGround([min, max]) => {
                    talus_coupling_update_ground(*coupling, field, &talus_prop { min: plain(min), max: plain(max) }, 1)
                }
                Self::Restore(ref edits) => {
                    let bytes = altered(&saved(|a, b, c| talus_coupling_save(*coupling, a, b, c)), edits);
                    let mut copy = null_mut();
                    let status = talus_coupling_restore(bytes.as_ptr(), bytes.len(), &mut copy);
                    assert!(status == TALUS_OK || !edits.is_empty(), "{}", last_error());
                    if status == TALUS_OK { talus_coupling_destroy(std::mem::replace(coupling, copy)) } else { status }
                }
            }
        }
    }
}
