//! Threads that are refused, and do not end the process, when memory has run out.
//!
//! A library that was loaded with `dlopen` gets its thread-local data from `malloc` when a thread first touches it, and
//! glibc ends the process if there is none. No thread can avoid that, since the optimiser may move a panic's use of the
//! data ahead of the panic. So a thread is started only where there is room, and takes its data before anything else can.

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
    use std::{
        cell::Cell,
        hint,
        mem::MaybeUninit,
        num::NonZeroUsize,
        ptr,
        sync::atomic::{AtomicBool, Ordering},
        thread,
    };

    use libc::c_void;
    use parking_lot::lock_api::GetThreadId;

    use super::{STACK_BYTES, Work};

    /// Dropping it leaves the thread alone, as the child of a `fork` has to.
    pub struct Thread(libc::pthread_t);

    // SAFETY: a `pthread_t` may be a pointer, but only names a thread, which any other may join.
    unsafe impl Send for Thread {}

    /// Room for the stack's guard, and for the system's allocator to grow while it serves a new thread.
    const HEADROOM_BYTES: usize = 1 << 20;

    thread_local! {
        /// The library's data is one block, so any part of it stands for the whole.
        static LOCAL_DATA: Cell<u8> = const { Cell::new(0) };
    }

    struct Start<'a, W> {
        work: &'a W,
        has_local_data: AtomicBool,
    }

    extern "C" fn run<W: Work>(start: *mut c_void) -> *mut c_void {
        LOCAL_DATA.with(|it| hint::black_box(it).get());
        let start = start.cast::<Start<W>>();
        // SAFETY: `Thread::start` keeps the `Start` until this store, and its caller keeps the work for longer.
        let work = unsafe {
            let work = (*start).work;
            (*start).has_local_data.store(true, Ordering::Release);
            work
        };
        work.work();
        ptr::null_mut()
    }

    /// Asks the system itself, since `malloc` may keep what is freed from a thread that needs it.
    fn has_room(bytes: usize) -> bool {
        let (access, kind) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
        // SAFETY: the mapping is new, and nothing uses it.
        unsafe {
            let pages = libc::mmap(ptr::null_mut(), bytes, access, kind, -1, 0);
            pages != libc::MAP_FAILED && libc::munmap(pages, bytes) == 0
        }
    }

    impl Thread {
        /// `None` if the system refuses. `work` has to stay where it is until the thread has been joined.
        pub unsafe fn start<W: Work>(work: &W) -> Option<Self> {
            let start = Start { work, has_local_data: AtomicBool::new(false) };
            let (mut thread, mut attributes) = (MaybeUninit::uninit(), MaybeUninit::uninit());
            let (attributes, argument) = (attributes.as_mut_ptr(), (&raw const start).cast_mut().cast());
            // SAFETY: the attributes and the thread are used only after the calls that fill them have succeeded.
            let thread = unsafe {
                if !has_room(STACK_BYTES + HEADROOM_BYTES) || libc::pthread_attr_init(attributes) != 0 {
                    return None;
                }
                let has_started = libc::pthread_attr_setstacksize(attributes, STACK_BYTES) == 0
                    && libc::pthread_create(thread.as_mut_ptr(), attributes, run::<W>, argument) == 0;
                libc::pthread_attr_destroy(attributes);
                has_started.then(|| Self(thread.assume_init()))?
            };
            while !start.has_local_data.load(Ordering::Acquire) {
                thread::yield_now();
            }
            Some(thread)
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
