//! Puts contacts that MuJoCo has not solved among its own, so that all that reads those reads these too.

use std::ptr;

use super::{
    engine::{DATA, Engine},
    symbols::Symbols,
};
use crate::{Result, memory};

/// MuJoCo's default softness, which only has to be valid.
const SOLREF: [f64; 2] = [0.02, 1.0];
const SOLIMP: [f64; 5] = [0.9, 0.95, 1e-3, 0.5, 2.0];

/// A contact whose force is known.
#[derive(Clone, Copy)]
pub struct Contact {
    /// The ground's, or −1 if it has none, and the body's.
    pub geoms: [i32; 2],
    pub position: [f64; 3],
    /// The normal, and two tangents.
    pub frame: [f64; 9],
    pub depth: f64,
    /// The force and the torque on the body, in that frame.
    pub wrench: [f64; 6],
}

/// The size of an `mjContact`, the offsets of its members and of the list in the data, and memory to reuse.
pub(super) struct ContactLayout {
    size: usize,
    reals: [usize; 6],
    whole: [usize; 6],
    list: usize,
    contacts: Vec<u64>,
    forces: Vec<f64>,
    states: Vec<i32>,
}

impl ContactLayout {
    pub fn new(symbols: &Symbols) -> Result<Self> {
        let (mut reals, mut whole) = ([0; 6], [0; 6]);
        let names = [
            [
                "mjContact.dist",
                "mjContact.pos",
                "mjContact.frame",
                "mjContact.friction",
                "mjContact.solref",
                "mjContact.solimp",
            ],
            [
                "mjContact.dim",
                "mjContact.geom",
                "mjContact.geom1",
                "mjContact.geom2",
                "mjContact.flex",
                "mjContact.efc_address",
            ],
        ];
        for at in 0..6 {
            (reals[at], whole[at]) = (symbols.member::<f64>(names[0][at])?, symbols.member::<i32>(names[1][at])?);
        }
        let (size, list) = (symbols.get("mjContact")?.value, symbols.get("mjData.contact")?.value);
        Ok(Self { size, reals, whole, list, contacts: Vec::new(), forces: Vec::new(), states: Vec::new() })
    }

    /// Fills a zeroed `mjContact`.
    unsafe fn write(&self, out: *mut u8, contact: &Contact, row: i32) {
        let reals: [&[f64]; 6] = [&[-contact.depth], &contact.position, &contact.frame, &[1.0; 5], &SOLREF, &SOLIMP];
        // The elements and the vertices follow the flexes.
        let whole: [&[i32]; 6] = [&[6], &contact.geoms, &contact.geoms[..1], &contact.geoms[1..], &[-1; 6], &[row]];
        // SAFETY: the caller gives room for the struct, whose members have those types and lengths.
        unsafe {
            (0..6).for_each(|at| {
                reals[at].as_ptr().copy_to_nonoverlapping(out.add(self.reals[at]).cast(), reals[at].len())
            });
            (0..6).for_each(|at| {
                whole[at].as_ptr().copy_to_nonoverlapping(out.add(self.whole[at]).cast(), whole[at].len())
            });
        }
    }
}

impl Contact {
    /// The forces of its rows. A pyramid has two edges for each direction but the normal's, here with a friction of 1.
    fn rows(&self, is_elliptic: bool) -> impl Iterator<Item = f64> {
        let edge = move |row: usize| self.wrench[0] / 10.0 + self.wrench[1 + row / 2] * [0.5, -0.5][row % 2];
        (0..if is_elliptic { 6 } else { 10 }).map(move |row| if is_elliptic { self.wrench[row] } else { edge(row) })
    }
}

impl Engine {
    fn is_elliptic(&self) -> bool {
        self.cone() == self.constants.elliptic_cone
    }

    /// Runs the stages that follow the positions with `added` among the contacts. Their rows lie past those that the solver
    /// sees, so they move nothing.
    pub fn with_contacts(&mut self, added: &[Contact], stages: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let Some(forces_at) = self.layout.efc_force.filter(|_| !added.is_empty()) else { return stages(self) };
        let (count, rows, is_elliptic, size) = (self.ncon(), self.nefc(), self.is_elliptic(), self.contacts.size);
        let members = (
            self.at::<*mut u8>(DATA, self.contacts.list),
            self.at::<*mut f64>(DATA, forces_at),
            self.at::<i32>(DATA, self.layout.ncon.0),
        );
        let own = &mut self.contacts;
        memory::refill(&mut own.contacts, 0, ((count + added.len()) * size).div_ceil(8))?;
        memory::refill(&mut own.forces, 0.0, rows)?;
        own.forces.try_reserve(10 * added.len())?;
        let list = own.contacts.as_mut_ptr().cast::<u8>();
        for (index, contact) in added.iter().enumerate() {
            // SAFETY: the list has room for them all.
            unsafe { own.write(list.add((count + index) * size), contact, own.forces.len() as i32) };
            own.forces.extend(contact.rows(is_elliptic));
        }
        let forces = own.forces.as_mut_ptr();
        // SAFETY: the members have those types, and MuJoCo's arrays those lengths. It gets its own back before ours can move,
        // unless it has made new ones, as it does when it resets itself.
        unsafe {
            let theirs =
                (members.0.replace(list), members.1.replace(forces), members.2.replace((count + added.len()) as i32));
            if count > 0 {
                ptr::copy_nonoverlapping(theirs.0, list, count * size);
            }
            let result = stages(self);
            if *members.0 == list {
                (*members.0, *members.2) = (theirs.0, theirs.2);
                if count > 0 {
                    ptr::copy_nonoverlapping(list, theirs.0, count * size);
                }
            }
            if *members.1 == forces {
                *members.1 = theirs.1;
                if rows > 0 {
                    ptr::copy_nonoverlapping(forces, theirs.1, rows);
                }
            }
            result
        }
    }

    /// Makes `added` contacts of MuJoCo's own, with rows that have their forces. The positions must be those of the rows.
    pub fn add_contacts(&mut self, added: &[Contact]) -> Result<()> {
        let (mut forces, mut states) =
            (std::mem::take(&mut self.contacts.forces), std::mem::take(&mut self.contacts.states));
        memory::refill(&mut forces, 0.0, self.efc_force().len())?;
        memory::refill(&mut states, 0, self.efc_state().len())?;
        forces.copy_from_slice(self.efc_force());
        states.copy_from_slice(self.efc_state());
        let (first, size, add) = (self.ncon(), self.contacts.size, self.layout.mj_addContact);
        for contact in added {
            memory::refill(&mut self.contacts.contacts, 0, size.div_ceil(8))?;
            let one = self.contacts.contacts.as_mut_ptr().cast::<u8>();
            // SAFETY: it has room for one, which MuJoCo copies.
            unsafe {
                self.contacts.write(one, contact, -1);
                self.call(|model, data| add(model, data, one))?;
            }
        }
        [Self::mj_makeConstraint, Self::mj_island, Self::mj_projectConstraint, Self::mj_referenceConstraint]
            .iter()
            .try_for_each(|stage| stage(self))?;
        self.efc_force_mut()
            .iter_mut()
            .zip(forces.iter().chain(std::iter::repeat(&0.0)))
            .for_each(|(new, old)| *new = *old);
        self.efc_state_mut()
            .iter_mut()
            .zip(states.iter().chain(std::iter::repeat(&0)))
            .for_each(|(new, old)| *new = *old);
        (self.contacts.forces, self.contacts.states) = (forces, states);
        for (index, contact) in (first..self.ncon()).zip(added) {
            // SAFETY: the list has that many, whose member has this type.
            let row = unsafe {
                *(*self.at::<*mut u8>(DATA, self.contacts.list))
                    .add(index * size + self.contacts.whole[5])
                    .cast::<i32>()
            };
            let forces = contact.rows(self.is_elliptic());
            self.efc_force_mut().iter_mut().skip(row as usize).zip(forces).for_each(|(out, force)| *out = force);
        }
        Ok(())
    }
}
