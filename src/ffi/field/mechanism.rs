//! A mechanism in joint coordinates.

use std::ptr;

use super::forces::{talus_dynamics, talus_velocity};
use crate::{
    Result,
    error::{in_range, invalid},
    ffi::{
        guard::guard,
        pointers::{self, Growable, StructOut},
        status::talus_status,
    },
    memory,
    soil::{Link, MAX_FREEDOMS, Mechanism, Velocity},
};

/// Joints at one moment, as a reduced-coordinate engine has them. Each array but `mass_matrix` has an item for
/// each degree of freedom.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct talus_mechanism {
    /// `sizeof` this struct.
    pub struct_size: u32,
    /// The number of degrees of freedom, up to 65,536.
    pub freedom_count: u32,
    /// The next degree of freedom towards the root, which has a lower index, or -1. It is null if the mass matrix is dense.
    pub parents: *const i32,
    /// How many entries each row has in `mass_matrix`: from 1 to one more than the number of its ancestors. If it is
    /// null, each row has them all.
    pub row_lengths: *const i32,
    /// With `parents`, row after row: the entries for its nearest ancestors, the farthest first, and then the diagonal
    /// one. Without, the whole square matrix.
    pub mass_matrix: *const f64,
    /// The number of entries in `mass_matrix`.
    pub entry_count: usize,
    /// What an implicit integrator adds to the diagonal: the time step times the damping. Below 0 it counts as 0. It may
    /// be null.
    pub damping: *const f64,
    /// Null, or all 1. A coupling shares a mechanism's inertia among its bodies by itself.
    pub shares: *const f64,
    /// Six numbers each: the motion that a unit of its speed gives, in world axes. The first three are angular, and the
    /// others linear at a reference point of the host's choice for each tree. It needs `parents`, and may be null if
    /// Jacobians are given instead.
    pub axes: *const f64,
    /// Its speed.
    pub speeds: *const f64,
    /// The force on it in the next step, from all but the soil and the constraints.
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

impl talus_mechanism {
    pub(in crate::ffi) unsafe fn read<'a>(&self) -> Result<Mechanism<'a>> {
        let each = in_range("freedom_count", self.freedom_count as usize, 0..=MAX_FREEDOMS)?;
        let unless = |is_null: bool| if is_null { 0 } else { each };
        // SAFETY: the caller passes on the ABI's contract.
        unsafe {
            let shares = pointers::slice("shares", self.shares, unless(self.shares.is_null()))?;
            if let Some(share) = shares.iter().find(|&&share| share != 1.0) {
                return Err(invalid(
                    "a share",
                    share,
                    "be 1: to have bodies share a mechanism, use talus_coupling_step",
                ));
            }
            Ok(Mechanism {
                parents: pointers::slice("parents", self.parents, unless(self.parents.is_null()))?,
                row_lengths: pointers::slice("row_lengths", self.row_lengths, unless(self.row_lengths.is_null()))?,
                mass_matrix: pointers::slice("mass_matrix", self.mass_matrix, self.entry_count)?,
                damping: pointers::slice("damping", self.damping, unless(self.damping.is_null()))?,
                axes: pointers::slice("axes", self.axes.cast(), unless(self.axes.is_null()))?,
                speeds: pointers::slice("speeds", self.speeds, each)?,
                forces: pointers::slice("forces", self.forces, each)?,
            })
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
/// have the `struct_size` of its first row set. A bad row is named, and then no row is written. A field solves
/// such bodies apart, so where two of them can touch the soil at once, use a coupling instead.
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
        let mechanism = pointers::read_struct("mechanism", mechanism)?.read()?;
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
