//! The velocities and dynamics of a mechanism's links, as rows for `talus_field_set_bodies`.

use std::ptr;

use super::forces::{talus_dynamics, talus_velocity};
use crate::{
    ffi::{
        guard::guard,
        pointers::{self, Growable, StructOut},
        status::talus_status,
    },
    memory,
    soil::{Link, Mechanism, Velocity},
};

/// Trees of joints at one moment, as a reduced-coordinate engine has them. Each array but `mass_matrix` has an item for
/// each degree of freedom.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct talus_mechanism {
    /// `sizeof` this struct.
    pub struct_size: u32,
    /// The number of degrees of freedom.
    pub freedom_count: u32,
    /// The next degree of freedom towards the root, which has a lower index, or -1.
    pub parents: *const i32,
    /// How many entries each row has in `mass_matrix`: from 1 to one more than the number of its ancestors.
    pub row_lengths: *const i32,
    /// Row after row: the entries for its nearest ancestors, the farthest first, and then the diagonal one.
    pub mass_matrix: *const f64,
    /// The number of entries in `mass_matrix`.
    pub entry_count: usize,
    /// What an implicit integrator adds to the diagonal: the time step times the damping. Below 0 it counts as 0.
    pub damping: *const f64,
    /// How many bodies may push on it at once, from 1 up. Each is told of that share of its inertia, so that together
    /// they never stop it more than once. With 1 throughout, a mobility is J M^-1 J^T.
    pub shares: *const f64,
    /// Six numbers each: the motion that a unit of its speed gives, in world axes. The first three are angular, and the
    /// others linear at a reference point of the host's choice for each tree.
    pub axes: *const f64,
    /// Its speed.
    pub speeds: *const f64,
    /// The force on it in the next step, from all but the soil.
    pub forces: *const f64,
}

// SAFETY: it is `repr(C)`, starts with its size, and is numbers and pointers with no gaps.
unsafe impl Growable for talus_mechanism {
    const FIRST_SIZE: usize = 8 + 9 * size_of::<usize>();
}

impl Default for talus_mechanism {
    fn default() -> Self {
        Self {
            struct_size: 0,
            freedom_count: 0,
            parents: ptr::null(),
            row_lengths: ptr::null(),
            mass_matrix: ptr::null(),
            entry_count: 0,
            damping: ptr::null(),
            shares: ptr::null(),
            axes: ptr::null(),
            speeds: ptr::null(),
            forces: ptr::null(),
        }
    }
}

/// Fills the `size` bytes of `mechanism`, which is its `sizeof`, with the defaults, which are all 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_mechanism_init(mechanism: *mut talus_mechanism, size: usize) -> talus_status {
    // SAFETY: the ABI's contract.
    guard(|| unsafe { pointers::init_struct("mechanism", mechanism, size) })
}

/// Works out the velocity and the dynamics of `count` links. `freedoms` has the last degree of freedom that moves each,
/// and `offsets` three numbers for each: from its tree's reference point to its origin, in world axes. `dynamics` must
/// have the `struct_size` of its first row set. A bad row is named, and then no row is written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_mechanism_solve(
    mechanism: *const talus_mechanism,
    freedoms: *const u32,
    offsets: *const f64,
    count: usize,
    velocities: *mut talus_velocity,
    dynamics: *mut talus_dynamics,
) -> talus_status {
    // SAFETY: the ABI's contract.
    guard(|| unsafe {
        let given: talus_mechanism = pointers::read_struct("mechanism", mechanism)?;
        let each = given.freedom_count as usize;
        let mechanism = Mechanism {
            parents: pointers::slice("parents", given.parents, each)?,
            row_lengths: pointers::slice("row_lengths", given.row_lengths, each)?,
            mass_matrix: pointers::slice("mass_matrix", given.mass_matrix, given.entry_count)?,
            damping: pointers::slice("damping", given.damping, each)?,
            shares: pointers::slice("shares", given.shares, each)?,
            axes: pointers::slice("axes", given.axes.cast(), each)?,
            speeds: pointers::slice("speeds", given.speeds, each)?,
            forces: pointers::slice("forces", given.forces, each)?,
        };
        let (freedoms, offsets) =
            (pointers::slice("freedoms", freedoms, count)?, pointers::slice("offsets", offsets.cast(), count)?);
        let links = memory::collect(freedoms.iter().zip(offsets).map(|(&freedom, &offset)| Link { offset, freedom }))?;
        let solved = mechanism.solve(&links)?;
        let velocities = pointers::slice_out("velocities", velocities, count)?;
        let rows = velocities.iter_mut().zip(StructOut::array("dynamics", dynamics, count)?);
        for ((velocity, out), (Velocity { linear, angular, belt }, found)) in rows.zip(solved) {
            velocity.write(talus_velocity { linear, angular, belt });
            let mobility = std::array::from_fn(|entry| found.mobility[entry / 6][entry % 6]);
            out.write(talus_dynamics { mobility, free_acceleration: found.free_acceleration, ..Default::default() });
        }
        Ok(())
    })
}
