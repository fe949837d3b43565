//! The boundary that every export goes through: it catches panics, takes turns between threads and refuses re-entry.

use std::{
    cell::{Cell, RefCell},
    hint, mem,
    panic::{AssertUnwindSafe, catch_unwind},
    thread,
};

use parking_lot::{RawMutex, lock_api::ReentrantMutex};

use super::{
    os_thread::ThreadId,
    pointers,
    status::{TALUS_OK, report, talus_last_error, talus_status},
};
use crate::{Error, Result};

/// Stops for good a thread that is made to exit inside a callback, as Python before 3.14 does to its daemon threads.
/// glibc unwinds such a thread, and would abort the process on reaching `catch_unwind`.
struct ParkIfExiting;

impl Drop for ParkIfExiting {
    fn drop(&mut self) {
        // In other hosts this could be an escaped C++ exception, for which an abort says more than a hang.
        while !thread::panicking() && is_python_exiting() {
            thread::park();
        }
    }
}

/// Asks the process, so that one build of the library serves Python and every other host.
#[cfg(target_os = "linux")]
fn is_python_exiting() -> bool {
    // The function lost its underscore in Python 3.13.
    [c"Py_IsFinalizing", c"_Py_IsFinalizing"].iter().any(|name| {
        // SAFETY: a function of either name is Python's, has this type, and needs no lock. A null address is `None`.
        unsafe {
            let address = libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr());
            mem::transmute::<*mut libc::c_void, Option<unsafe extern "C" fn() -> libc::c_int>>(address)
                .is_some_and(|is_finalizing| is_finalizing() != 0)
        }
    })
}

/// Other systems end a thread without unwinding it.
#[cfg(not(target_os = "linux"))]
fn is_python_exiting() -> bool {
    false
}

fn catch<R>(call: impl FnOnce() -> Result<R>) -> Result<R> {
    let watched = || {
        let on_unwind = ParkIfExiting;
        let result = call();
        mem::forget(on_unwind);
        result
    };
    catch_unwind(AssertUnwindSafe(watched)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Error::Poisoned(text.unwrap_or("a panic").to_owned()))
    })
}

/// Runs the body of an export and turns its outcome into a status.
pub(super) fn guard(call: impl FnOnce() -> Result<()>) -> talus_status {
    // The system may allocate the message on a thread's first use, which must not be to report that memory has run out.
    hint::black_box(talus_last_error());
    catch(call).map_or_else(|error| report(&error), |()| TALUS_OK)
}

/// A value behind an opaque pointer. The lock lets its own thread back in, so that the cell can answer "busy".
pub(super) struct Handle<T>(ReentrantMutex<RawMutex, ThreadId, Guarded<T>>);

struct Guarded<T> {
    value: RefCell<T>,
    poisoned: Cell<bool>,
}

impl<T> Handle<T> {
    pub(super) fn new(value: T) -> Self {
        Self(ReentrantMutex::new(Guarded { value: RefCell::new(value), poisoned: Cell::new(false) }))
    }

    /// Runs `call` with the value to itself.
    pub(super) fn with<R>(&self, call: impl FnOnce(&mut T) -> Result<R>) -> Result<R> {
        let guarded = self.0.lock();
        let mut value = guarded.value.try_borrow_mut().map_err(|_| Error::Busy)?;
        if guarded.poisoned.get() {
            return Err(Error::Poisoned("an earlier call met it".to_owned()));
        }
        let result = catch(|| call(&mut value));
        guarded.poisoned.set(matches!(result, Err(Error::Poisoned(_))));
        result
    }

    /// Whether this thread is inside one of the handle's callbacks.
    pub(super) fn is_busy(&self) -> bool {
        self.0.lock().value.try_borrow_mut().is_err()
    }
}

/// A C handle type.
pub(super) trait Opaque: Sized {
    type Value;
    /// The parameter's name in messages.
    const NAME: &'static str;
    fn wrap(handle: Handle<Self::Value>) -> Self;
    fn handle(&self) -> &Handle<Self::Value>;

    /// Runs `call` with the value up to date. A type overrides this if other handles can leave it work to do.
    fn enter<R>(&self, call: impl FnOnce(&mut Self::Value) -> Result<R>) -> Result<R> {
        self.handle().with(call)
    }
}

/// Like `Box::into_raw(Box::new(value))`, but its memory may be refused.
pub(super) fn boxed<T>(value: T) -> Result<*mut T> {
    let mut one = Vec::new();
    one.try_reserve_exact(1)?;
    one.push(value);
    Ok(Box::into_raw(one.into_boxed_slice()).cast())
}

/// Makes a handle and stores it in `out`, which a failure leaves as it was.
pub(super) unsafe fn create<H: Opaque>(out: *mut *mut H, make: impl FnOnce() -> Result<H::Value>) -> talus_status {
    guard(|| {
        // SAFETY: the ABI's contract makes `out` null or writable.
        let out = unsafe { pointers::output(H::NAME, out) }?;
        out.write(boxed(H::wrap(Handle::new(make()?)))?);
        Ok(())
    })
}

/// Runs the body of an export on a handle's value.
pub(super) unsafe fn with<H: Opaque>(handle: *const H, call: impl FnOnce(&mut H::Value) -> Result<()>) -> talus_status {
    // SAFETY: the ABI's contract makes `handle` null or live.
    guard(|| unsafe { pointers::input(H::NAME, handle) }?.enter(call))
}

/// Frees a handle. Null is accepted, as `free` accepts it.
pub(super) unsafe fn destroy<H: Opaque>(handle: *mut H) -> talus_status {
    guard(|| {
        // SAFETY: the ABI's contract makes `handle` null or live.
        match unsafe { handle.as_ref() } {
            None => {}
            Some(live) if live.handle().is_busy() => return Err(Error::Busy),
            // SAFETY: `create` boxed it, no call is inside it, and the contract ends its use here.
            Some(_) => drop(unsafe { Box::from_raw(handle) }),
        }
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error_and_poisons_the_handle() {
        let handle = Handle::new(0);
        assert_eq!(handle.with::<()>(|_| panic!("broken")), Err(Error::Poisoned("broken".into())));
        assert!(matches!(handle.with(|_| Ok(())), Err(Error::Poisoned(_))));
    }

    #[test]
    fn re_entry_is_busy_and_leaves_the_handle_usable() {
        let handle = Handle::new(7);
        assert_eq!(handle.with(|_| handle.with(|_| Ok(()))), Err(Error::Busy));
        assert_eq!(handle.with(|value| Ok(*value)), Ok(7));
    }
}
