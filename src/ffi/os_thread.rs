//! Threads that start, and lock handles, with no thread-local data.
//!
//! A library that was loaded with `dlopen` gets that data from `malloc` when a thread first touches it, and glibc ends
//! the process if there is none. `std::thread` touches it as each thread starts, and allocates with no way to fail.

pub use system::{Thread, ThreadId};

/// What a [`Thread`] does.
pub trait Work: Sync + 'static {
    /// It must not panic.
    fn work(&self);
}

/// As much as Rust gives its own threads. The system's default is from 128 KB to whatever `ulimit -s` says.
const STACK_BYTES: usize = 2 << 20;

#[cfg(unix)]
mod system {
    use std::{mem::MaybeUninit, num::NonZeroUsize, ptr};

    use libc::c_void;
    use parking_lot::lock_api::GetThreadId;

    use super::{STACK_BYTES, Work};

    /// Dropping it leaves the thread alone, as the child of a `fork` has to.
    pub struct Thread(libc::pthread_t);

    // SAFETY: a `pthread_t` may be a pointer, but only names a thread, which any other may join.
    unsafe impl Send for Thread {}

    extern "C" fn run<W: Work>(work: *mut c_void) -> *mut c_void {
        // SAFETY: `start` passes a `W` that outlives the thread.
        unsafe { &*work.cast::<W>() }.work();
        ptr::null_mut()
    }

    impl Thread {
        /// `None` if the system refuses. `work` has to stay where it is until the thread has been joined.
        pub unsafe fn start<W: Work>(work: &W) -> Option<Self> {
            let (mut thread, mut attributes) = (MaybeUninit::uninit(), MaybeUninit::uninit());
            let (attributes, work) = (attributes.as_mut_ptr(), ptr::from_ref(work).cast_mut().cast());
            // SAFETY: the attributes and the thread are used only after the calls that fill them have succeeded.
            unsafe {
                if libc::pthread_attr_init(attributes) != 0 {
                    return None;
                }
                let has_started = libc::pthread_attr_setstacksize(attributes, STACK_BYTES) == 0
                    && libc::pthread_create(thread.as_mut_ptr(), attributes, run::<W>, work) == 0;
                libc::pthread_attr_destroy(attributes);
                has_started.then(|| Self(thread.assume_init()))
            }
        }

        pub fn join(self) {
            // SAFETY: the thread is joinable, and this consumes its only name.
            unsafe { libc::pthread_join(self.0, ptr::null_mut()) };
        }
    }

    /// Tells a lock which thread is calling. parking_lot's own is the address of a thread-local.
    pub struct ThreadId;

    // SAFETY: no two living threads have the same `pthread_t`.
    unsafe impl GetThreadId for ThreadId {
        const INIT: Self = Self;

        fn nonzero_thread_id(&self) -> NonZeroUsize {
            // SAFETY: it has no conditions.
            NonZeroUsize::new(unsafe { libc::pthread_self() } as usize)
                .expect("it is the address of the thread's record")
        }
    }
}

/// Windows makes a thread's local data along with the thread.
#[cfg(not(unix))]
mod system {
    use std::{ptr, thread};

    pub use parking_lot::RawThreadId as ThreadId;

    use super::{STACK_BYTES, Work};

    pub struct Thread(thread::JoinHandle<()>);

    impl Thread {
        /// `None` if the system refuses. `work` has to stay where it is until the thread has been joined.
        pub unsafe fn start<W: Work>(work: &W) -> Option<Self> {
            // SAFETY: the caller keeps it for as long as the thread runs.
            let work: &'static W = unsafe { &*ptr::from_ref(work) };
            thread::Builder::new().stack_size(STACK_BYTES).spawn(|| work.work()).ok().map(Self)
        }

        pub fn join(self) {
            drop(self.0.join());
        }
    }
}
