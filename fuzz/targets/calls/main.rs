//! Makes any sequence of C calls. No handle is poisoned, no mass drifts, forces and parcels are finite, and a
//! refused call changes nothing.

#![no_main]

mod batch;
mod coupling;
mod field;
mod link;
mod meshes;
mod motion;
mod shapes;
mod sleep;
mod soil;

use std::ffi::CStr;

use arbitrary::Arbitrary;
use talus::ffi::status::*;

#[derive(Arbitrary, Debug)]
#[allow(clippy::large_enum_variant, reason = "there is one at a time")]
enum Input {
    Field(field::Setup, Vec<field::Call>),
    Sleep(sleep::Setup, Vec<sleep::Call>),
}

fn last_error() -> String {
    // SAFETY: the message is never null, and ends with a zero.
    unsafe { CStr::from_ptr(talus_last_error()) }.to_string_lossy().into_owned()
}

#[track_caller]
fn succeeds(status: talus_status) {
    assert_eq!(status, TALUS_OK, "{}", last_error());
}

fn saved(save: impl Fn(*mut u8, usize, *mut usize) -> talus_status) -> Vec<u8> {
    let mut size = 0;
    succeeds(save(std::ptr::null_mut(), 0, &mut size));
    let mut bytes = vec![0; size];
    succeeds(save(bytes.as_mut_ptr(), size, &mut size));
    bytes
}

/// A zeroed output struct with its `struct_size` set.
macro_rules! sized {
    ($kind:ident) => {
        $kind { struct_size: size_of::<$kind>() as u32, ..Default::default() }
    };
}
use sized;

libfuzzer_sys::fuzz_target!(|input: Input| match input {
    Input::Field(setup, calls) => field::run(&setup, &calls),
    Input::Sleep(setup, calls) => sleep::run(&setup, &calls),
});
