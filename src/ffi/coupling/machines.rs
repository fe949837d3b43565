//! What a host tells a coupling in each step, in C.

use std::ptr;

use crate::{
    Result,
    coupling::{Constraint, Coordinate, Joint, Link, MAX_ITEMS, MAX_LINKS, Machines, Mount, Mover, in_item},
    error::{in_range, invalid},
    ffi::{
        field::{bodies::talus_body, forces::talus_wrench, mechanism::talus_mechanism, shapes::talus_pose},
        guard::guard,
        pointers::{self, Growable},
        status::talus_status,
    },
    memory,
    soil::{self, BodyId, Mechanism, Pose},
};

/// In place of a link's index: what never moves.
pub const TALUS_WORLD: u32 = 0xFFFF_FFFF;

/// A joint's `locked`: every axis.
pub const TALUS_JOINT_FIXED: u32 = 63;
/// A joint's `locked`: all but axis 3.
pub const TALUS_JOINT_HINGE: u32 = 55;
/// A joint's `locked`: all but axis 0.
pub const TALUS_JOINT_SLIDER: u32 = 62;
/// A joint's `locked`: axes 0, 1 and 2.
pub const TALUS_JOINT_BALL: u32 = 7;

/// A term is of a mechanism, and its `axis` is a degree of freedom.
pub const TALUS_TERM_FREEDOM: u32 = 0;
/// A term is of a link. Axes 0, 1 and 2 are its velocity, and 3, 4 and 5 its angular velocity.
pub const TALUS_TERM_LINK: u32 = 1;
/// A term is of a joint, and its `axis` is one of the joint's six.
pub const TALUS_TERM_JOINT: u32 = 2;

/// The host moves the body on a set path.
pub const TALUS_MOVER_PATH: u32 = 0;
/// The body is fixed to the link `index`.
pub const TALUS_MOVER_LINK: u32 = 1;
/// The mechanism `index` moves the body by its `axes`. Set `freedom` and `offset`.
pub const TALUS_MOVER_AXES: u32 = 2;
/// The mechanism `index` moves the body by `jacobian`.
pub const TALUS_MOVER_JACOBIAN: u32 = 3;

/// A rigid body of the host. Every vector is in world axes.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct talus_link {
    /// `sizeof` this struct.
    pub struct_size: u32,
    /// The host's name for it. What has been inferred about a link is dropped when another takes its place in the list.
    pub id: u32,
    /// Of its centre of mass.
    pub position: [f64; 3],
    /// There, in m/s.
    pub velocity: [f64; 3],
    /// In rad/s.
    pub angular_velocity: [f64; 3],
    /// One over its mass, along each axis. 0 locks that axis, and a link with no inverse at all is on a set path.
    pub inverse_mass: [f64; 3],
    /// The inverse of its inertia tensor about its centre of mass, as it is now turned, as 3 rows of 3.
    pub inverse_inertia: [f64; 9],
    /// What acts on it in the next step, such as its weight, besides the soil, the joints and the constraints.
    pub wrench: talus_wrench,
}

// SAFETY: it is `repr(C)`, starts with its size, and is numbers with no gaps.
unsafe impl Growable for talus_link {
    const FIRST_SIZE: usize = 224;
}

/// Holds two links together. It has six axes: 0, 1 and 2 are along `axis`, `normal` and their cross product, and 3, 4 and
/// 5 are about those. The speed on each is that of the second link relative to the first.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct talus_joint {
    /// `sizeof` this struct.
    pub struct_size: u32,
    /// A bit for each axis that it locks, such as a `TALUS_JOINT_` has. The default is all.
    pub locked: u32,
    /// The index of a link, or `TALUS_WORLD`, which is the default.
    pub first: u32,
    /// Likewise.
    pub second: u32,
    /// Where it is in the world.
    pub anchor: [f64; 3],
    /// A direction in the world. The default is x.
    pub axis: [f64; 3],
    /// Another, which is made square to that. With 0 any is taken.
    pub normal: [f64; 3],
}

// SAFETY: it is `repr(C)`, starts with its size, and is numbers with no gaps.
unsafe impl Growable for talus_joint {
    const FIRST_SIZE: usize = 88;
}

impl Default for talus_joint {
    fn default() -> Self {
        let ([first, second], [anchor, normal]) = ([TALUS_WORLD; 2], [[0.0; 3]; 2]);
        Self { struct_size: 0, locked: TALUS_JOINT_FIXED, first, second, anchor, axis: [1.0, 0.0, 0.0], normal }
    }
}

/// One speed of a machine, times a weight.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct talus_term {
    /// A `TALUS_TERM_`.
    pub kind: u32,
    /// Of the mechanism, link or joint.
    pub index: u32,
    /// Which of its speeds.
    pub axis: u32,
    /// 0.
    pub reserved: u32,
    /// Usually 1.
    pub weight: f64,
}

/// A force that the host's solver finds, along one direction. If s is the sum of its terms at the end of the step, the
/// force is damping (speed - s) - stiffness (position + s dt), held from `least` to `most`. By default it holds s at 0.
/// A motor sets `speed` and both bounds. A limit has no damping, infinite stiffness, a `least` of 0, and its gap as
/// `position`. A spring has a finite stiffness and damping, and its stretch as `position`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct talus_constraint {
    /// `sizeof` this struct.
    pub struct_size: u32,
    /// How many terms it has. They follow those of the constraint before it. The default is 1.
    pub term_count: u32,
    /// In m/s or rad/s.
    pub speed: f64,
    /// The default is infinite, which holds s at `speed` as far as the bounds allow.
    pub damping: f64,
    /// In metres or radians, from where the stiffness gives no force.
    pub position: f64,
    /// It may be infinite in place of the damping, which brings `position` to 0 in one step.
    pub stiffness: f64,
    /// In N or N m. The default is minus infinity.
    pub least: f64,
    /// Likewise. The default is infinity.
    pub most: f64,
}

// SAFETY: it is `repr(C)`, starts with its size, and is numbers with no gaps.
unsafe impl Growable for talus_constraint {
    const FIRST_SIZE: usize = 56;
}

impl Default for talus_constraint {
    fn default() -> Self {
        let Constraint { speed, damping, position, stiffness, least, most, .. } = Constraint::lock(&[]);
        Self { struct_size: 0, term_count: 1, speed, damping, position, stiffness, least, most }
    }
}

/// One of the field's bodies in one step, and what moves it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct talus_mount {
    /// `sizeof` this struct.
    pub struct_size: u32,
    /// A `TALUS_MOVER_`.
    pub mover: u32,
    /// The body.
    pub body: talus_body,
    /// Where it is.
    pub pose: talus_pose,
    /// Of the link or the mechanism.
    pub index: u32,
    /// The last degree of freedom that moves it.
    pub freedom: u32,
    /// From its tree's reference point to its origin, in world axes.
    pub offset: [f64; 3],
    /// Six rows with an item for each degree of freedom: the velocity of the body's origin that a unit of that speed
    /// gives, and then the angular velocity.
    pub jacobian: *const f64,
}

// SAFETY: it is `repr(C)`, starts with its size, and is numbers and a pointer with no gaps.
unsafe impl Growable for talus_mount {
    const FIRST_SIZE: usize = 104 + size_of::<usize>();
}

impl Default for talus_mount {
    fn default() -> Self {
        let (pose, jacobian) = (Pose::at([0.0; 3]).into(), ptr::null());
        Self {
            struct_size: 0,
            mover: TALUS_MOVER_PATH,
            body: 0,
            pose,
            index: 0,
            freedom: 0,
            offset: [0.0; 3],
            jacobian,
        }
    }
}

/// All the machines that touch one field, at one moment. Each is a mechanism in joint coordinates, or is made of links
/// and joints. What the soil cannot affect may be left out, and an array with a count of 0 may be null.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct talus_machines {
    /// `sizeof` this struct.
    pub struct_size: u32,
    /// Up to 1,048,576, as is each other count.
    pub mechanism_count: u32,
    /// Up to 16,384.
    pub link_count: u32,
    /// The length of `joints`.
    pub joint_count: u32,
    /// The length of `constraints`.
    pub constraint_count: u32,
    /// The length of `mounts`.
    pub mount_count: u32,
    /// The length of `terms`, which is the sum of the constraints' own counts.
    pub term_count: usize,
    /// The machines in joint coordinates.
    pub mechanisms: *const talus_mechanism,
    /// The rigid bodies of the others.
    pub links: *const talus_link,
    /// What holds those together.
    pub joints: *const talus_joint,
    /// Motors, limits, springs and contacts, on either kind.
    pub constraints: *const talus_constraint,
    /// Of all the constraints, in their order.
    pub terms: *const talus_term,
    /// The field's bodies.
    pub mounts: *const talus_mount,
}

// SAFETY: it is `repr(C)`, starts with its size, and is numbers and pointers with no gaps.
unsafe impl Growable for talus_machines {
    const FIRST_SIZE: usize = 24 + 7 * size_of::<usize>();
}

impl Default for talus_machines {
    fn default() -> Self {
        // SAFETY: it is numbers and pointers, for which 0 is valid.
        unsafe { std::mem::zeroed() }
    }
}

impl From<talus_link> for Link {
    fn from(it: talus_link) -> Self {
        let talus_link { id, position, velocity, angular_velocity, inverse_mass, .. } = it;
        let inverse_inertia = [0, 3, 6].map(|row| [0, 1, 2].map(|column| it.inverse_inertia[row + column]));
        Self { id, position, velocity, angular_velocity, inverse_mass, inverse_inertia, wrench: it.wrench.into() }
    }
}

impl From<talus_joint> for Joint {
    fn from(talus_joint { locked, first, second, anchor, axis, normal, .. }: talus_joint) -> Self {
        Self { links: [first, second].map(|link| (link != TALUS_WORLD).then_some(link)), locked, anchor, axis, normal }
    }
}

impl talus_term {
    fn read(&self) -> Result<(Coordinate, f64)> {
        let &Self { kind, index, axis, reserved, weight } = self;
        in_range("reserved", reserved, 0..=0)?;
        let coordinate = match kind {
            TALUS_TERM_FREEDOM => Coordinate::Freedom { mechanism: index, freedom: axis },
            TALUS_TERM_LINK => Coordinate::Link { link: index, axis },
            TALUS_TERM_JOINT => Coordinate::Joint { joint: index, axis },
            _ => return Err(invalid("kind", kind, "be one of the TALUS_TERM_ constants")),
        };
        Ok((coordinate, weight))
    }
}

impl talus_mount {
    unsafe fn read<'a>(&self, mechanisms: &[Mechanism]) -> Result<Mount<'a>> {
        let &Self { index, freedom, offset, .. } = self;
        let mover = match self.mover {
            TALUS_MOVER_PATH => Mover::Path,
            TALUS_MOVER_LINK => Mover::Link(index),
            TALUS_MOVER_AXES => Mover::Axes { mechanism: index, link: soil::Link { offset, freedom } },
            TALUS_MOVER_JACOBIAN => {
                let length = mechanisms.get(index as usize).map_or(0, |it| 6 * it.speeds.len());
                // SAFETY: the caller passes on the ABI's contract.
                let rows = unsafe { pointers::slice("jacobian", self.jacobian, length) }?;
                Mover::Jacobian { mechanism: index, rows }
            }
            other => return Err(invalid("mover", other, "be one of the TALUS_MOVER_ constants")),
        };
        Ok(Mount { body: BodyId(self.body), pose: self.pose.into(), mover })
    }
}

/// Converts each item of a list, and names the one that is refused.
fn each<'a, T, U>(name: &'static str, items: &'a [T], read: impl Fn(&'a T) -> Result<U>) -> Result<Vec<U>> {
    memory::try_collect(items.iter().enumerate().map(|(index, item)| read(item).map_err(in_item(name, index))))
}

/// Runs `call` with a host's machines.
pub(super) unsafe fn with_machines<R>(
    given: *const talus_machines,
    call: impl FnOnce(&Machines) -> Result<R>,
) -> Result<R> {
    // SAFETY: the caller passes on the ABI's contract.
    unsafe {
        let it = pointers::read_struct("machines", given)?;
        let mechanisms = pointers::read_structs("mechanisms", it.mechanisms, it.mechanism_count as usize, MAX_ITEMS)?;
        let mechanisms = each("mechanisms", &mechanisms, |mechanism| mechanism.read())?;
        let links = pointers::read_structs("links", it.links, it.link_count as usize, MAX_LINKS)?;
        let joints = pointers::read_structs("joints", it.joints, it.joint_count as usize, MAX_ITEMS)?;
        let mounts = pointers::read_structs("mounts", it.mounts, it.mount_count as usize, MAX_ITEMS)?;
        let constraints =
            pointers::read_structs("constraints", it.constraints, it.constraint_count as usize, MAX_ITEMS)?;
        let needed: usize = constraints.iter().map(|it| it.term_count as usize).sum();
        in_range("term_count, which is the sum of the constraints' own,", it.term_count, needed..=needed)?;
        let terms = each("terms", pointers::slice("terms", it.terms, needed)?, talus_term::read)?;
        let mut rest = terms.as_slice();
        let constraints = constraints.into_iter().map(|it| {
            let talus_constraint { speed, damping, position, stiffness, least, most, .. } = it;
            let terms = rest.split_off(..it.term_count as usize).unwrap_or_default();
            Constraint { terms, speed, damping, position, stiffness, least, most }
        });
        call(&Machines {
            mechanisms: &mechanisms,
            links: &memory::collect(links.into_iter().map(Link::from))?,
            joints: &memory::collect(joints.into_iter().map(Joint::from))?,
            constraints: &memory::collect(constraints)?,
            mounts: &each("mounts", &mounts, |mount| mount.read(&mechanisms))?,
        })
    }
}

/// Fills the `size` bytes of `link`, which is its `sizeof`, with the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_link_init(link: *mut talus_link, size: usize) -> talus_status {
    // SAFETY: the ABI's contract.
    guard(|| unsafe { pointers::init_struct("link", link, size) })
}

/// Fills the `size` bytes of `joint`, which is its `sizeof`, with the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_joint_init(joint: *mut talus_joint, size: usize) -> talus_status {
    // SAFETY: the ABI's contract.
    guard(|| unsafe { pointers::init_struct("joint", joint, size) })
}

/// Fills the `size` bytes of `constraint`, which is its `sizeof`, with the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_constraint_init(constraint: *mut talus_constraint, size: usize) -> talus_status {
    // SAFETY: the ABI's contract.
    guard(|| unsafe { pointers::init_struct("constraint", constraint, size) })
}

/// Fills the `size` bytes of `mount`, which is its `sizeof`, with the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_mount_init(mount: *mut talus_mount, size: usize) -> talus_status {
    // SAFETY: the ABI's contract.
    guard(|| unsafe { pointers::init_struct("mount", mount, size) })
}

/// Fills the `size` bytes of `machines`, which is its `sizeof`, with the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_machines_init(machines: *mut talus_machines, size: usize) -> talus_status {
    // SAFETY: the ABI's contract.
    guard(|| unsafe { pointers::init_struct("machines", machines, size) })
}
