//! Statuses, the last error's message, and the library's version.

use std::cell::Cell;

use libc::c_char;

use crate::Error;

/// What every fallible function returns: `TALUS_OK`, or a `TALUS_ERROR_` code that `talus_last_error` explains.
pub type talus_status = i32;

/// Success.
pub const TALUS_OK: talus_status = 0;
/// A pointer, size, enum or number is missing, unknown, not finite or out of range. Nothing changed.
pub const TALUS_ERROR_INVALID_ARGUMENT: talus_status = 1;
/// The system refused an allocation. The handle is still usable, and no soil or grain is lost.
pub const TALUS_ERROR_OUT_OF_MEMORY: talus_status = 2;
/// The sleep controller is already armed.
pub const TALUS_ERROR_ALREADY_ARMED: talus_status = 3;
/// The sleep controller is not armed.
pub const TALUS_ERROR_NOT_ARMED: talus_status = 4;
/// The pool's grain count changed while armed, unannounced.
pub const TALUS_ERROR_COUNT_CHANGED: talus_status = 5;
/// The sleep controller is armed on another pool.
pub const TALUS_ERROR_WRONG_POOL: talus_status = 6;
/// A handle was called from inside one of its own callbacks.
pub const TALUS_ERROR_BUSY: talus_status = 7;
/// A callback returned a value other than 0.
pub const TALUS_ERROR_CALLBACK_FAILED: talus_status = 8;
/// The progress callback cancelled the call. The next one resumes the work.
pub const TALUS_ERROR_CANCELLED: talus_status = 9;
/// A body id was never issued, or its body has been removed.
pub const TALUS_ERROR_STALE_BODY: talus_status = 10;
/// Snapshot bytes are truncated, altered, of another kind or of a newer format.
pub const TALUS_ERROR_BAD_SNAPSHOT: talus_status = 11;
/// A fault inside the library. The handle that met it can only be destroyed.
pub const TALUS_ERROR_POISONED: talus_status = 12;
/// An exchange's windows need more than `max_grains`. Some did not grow, and the rest of the update was done.
pub const TALUS_ERROR_POOL_FULL: talus_status = 13;

/// The major version of this header. `talus_version` gives that of the library, which may be newer.
pub const TALUS_VERSION_MAJOR: u32 = 0;
/// The minor version of this header.
pub const TALUS_VERSION_MINOR: u32 = 3;
/// The patch version of this header.
pub const TALUS_VERSION_PATCH: u32 = 0;
/// This header's version as one number to compare: major * 1000000 + minor * 1000 + patch. 0.1.0 does not define it.
pub const TALUS_VERSION_NUMBER: u32 = 3000;

const MESSAGE_BYTES: usize = 512;

thread_local! {
    // A plain array needs no allocation and no destructor, so it works when memory is short and after an unload.
    static MESSAGE: Cell<[u8; MESSAGE_BYTES]> = const { Cell::new([0; MESSAGE_BYTES]) };
}

/// Keeps the message of `error` for this thread, and gives its status.
#[cold]
pub(super) fn report(error: &Error) -> talus_status {
    use std::io::Write;
    let mut message = [0; MESSAGE_BYTES];
    // A message that does not fit is cut short, which is all that can fail here.
    let _ = write!(&mut message[..MESSAGE_BYTES - 1], "{error}");
    MESSAGE.set(message);
    match error {
        Error::InvalidArgument(_) => TALUS_ERROR_INVALID_ARGUMENT,
        Error::OutOfMemory => TALUS_ERROR_OUT_OF_MEMORY,
        Error::AlreadyArmed => TALUS_ERROR_ALREADY_ARMED,
        Error::NotArmed => TALUS_ERROR_NOT_ARMED,
        Error::CountChanged { .. } => TALUS_ERROR_COUNT_CHANGED,
        Error::WrongPool { .. } => TALUS_ERROR_WRONG_POOL,
        Error::Busy => TALUS_ERROR_BUSY,
        Error::CallbackFailed(_) => TALUS_ERROR_CALLBACK_FAILED,
        Error::Cancelled => TALUS_ERROR_CANCELLED,
        Error::StaleBody(_) | Error::StaleRow { .. } => TALUS_ERROR_STALE_BODY,
        Error::BadSnapshot(_) => TALUS_ERROR_BAD_SNAPSHOT,
        Error::Poisoned(_) => TALUS_ERROR_POISONED,
        Error::PoolFull { .. } => TALUS_ERROR_POOL_FULL,
    }
}

/// The message of this thread's last failed call, or "" if none has failed. Never null.
/// The next failed call on this thread overwrites it.
#[unsafe(no_mangle)]
pub extern "C" fn talus_last_error() -> *const c_char {
    MESSAGE.with(|message| message.as_ptr().cast())
}

/// The library's version, as "major.minor.patch".
#[unsafe(no_mangle)]
pub extern "C" fn talus_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
