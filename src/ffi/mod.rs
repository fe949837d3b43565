//! The C ABI, from which `include/talus.h` is generated. Rust programs use [`crate::soil`] and [`crate::sleep`].
//!
//! # Safety
//!
//! One contract covers every function here. A pointer is null, which is refused unless its description allows it, or
//! it is valid for the length that the call states. A handle comes from its `create`, `clone` or `restore` function and
//! is not used during or after its `destroy`. A callback returns rather than throws.

#![allow(non_camel_case_types, clippy::missing_safety_doc)]

// No unit test calls the entry points, and they would have the whole library compiled a second time.
#[cfg(not(test))]
pub mod coupling;
#[cfg(not(test))]
pub mod exchange;
#[cfg(not(test))]
pub mod field;
mod guard;
#[cfg(not(test))]
pub mod mujoco;
mod os_thread;
mod pointers;
#[cfg(not(test))]
pub mod sleep;
pub mod status;
pub(crate) mod thread_pool;
pub mod threads;
