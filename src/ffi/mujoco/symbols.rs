//! What a host knows of its build of MuJoCo, by name.

use std::ffi::CStr;

use libc::c_char;
use rustc_hash::FxHashMap;

use crate::{Result, error::invalid, ffi::pointers};

/// One fact about a build of MuJoCo. `talus/mujoco_soil.hpp` makes the list.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct talus_mujoco_symbol {
    /// A member such as `mjData.qpos`, a struct, a constant or a function.
    pub name: *const c_char,
    /// The member's offset, the struct's size, the constant, or the function's address.
    pub value: usize,
    /// For a member, the bytes of each number that it holds or points at.
    pub item_size: usize,
}

pub(super) struct Symbols<'a>(FxHashMap<&'a [u8], &'a talus_mujoco_symbol>);

impl<'a> Symbols<'a> {
    pub unsafe fn read(symbols: *const talus_mujoco_symbol, count: usize) -> Result<Self> {
        let mut named = FxHashMap::default();
        // SAFETY: the caller passes on the ABI's contract, under which a name ends with a 0.
        unsafe {
            let symbols = pointers::slice("symbols", symbols, count)?;
            named.try_reserve(count)?;
            for symbol in symbols {
                named.insert(CStr::from_ptr(pointers::input("a symbol's name", symbol.name)?).to_bytes(), symbol);
            }
        }
        Ok(Self(named))
    }

    pub fn get(&self, name: &str) -> Result<&'a talus_mujoco_symbol> {
        let missing = || invalid(name, "not among MuJoCo's symbols", "be there, as it is from MuJoCo 3.11 to 4.2");
        self.0.get(name.as_bytes()).copied().ok_or_else(missing)
    }

    /// The offset of a member whose numbers are those of `T`.
    pub fn member<T>(&self, name: &str) -> Result<usize> {
        let &talus_mujoco_symbol { value, item_size, .. } = self.get(name)?;
        let unlike =
            || invalid(name, format_args!("of {item_size}-byte numbers"), format_args!("have {}", align_of::<T>()));
        (item_size == align_of::<T>()).then_some(value).ok_or_else(unlike)
    }
}
