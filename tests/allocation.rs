//! An allocator that counts each thread's bytes and allocations, so that cost is judged with no clock, and refuses one on request.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
};

thread_local! {
    static LIVE: Cell<isize> = const { Cell::new(0) };
    static PEAK: Cell<isize> = const { Cell::new(0) };
    static COUNT: Cell<u64> = const { Cell::new(0) };
    static GRANTS: Cell<Option<usize>> = const { Cell::new(None) };
}

/// How often this thread has allocated.
pub fn allocations() -> u64 {
    COUNT.get()
}

/// The most bytes that `work` held at once, beyond those held before it.
pub fn peak_bytes(work: impl FnOnce()) -> usize {
    let before = LIVE.get();
    PEAK.set(before);
    work();
    (PEAK.get() - before) as usize
}

/// Runs `work`, and refuses the allocation that follows the first so many.
pub fn refusing<T>(granted: usize, work: impl FnOnce() -> T) -> T {
    GRANTS.set(Some(granted));
    let outcome = work();
    GRANTS.set(None);
    outcome
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: the system's allocator does the work.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if GRANTS.replace(GRANTS.get().and_then(|left| left.checked_sub(1))) == Some(0) {
            return std::ptr::null_mut();
        }
        COUNT.set(COUNT.get() + 1);
        LIVE.set(LIVE.get() + layout.size() as isize);
        PEAK.set(PEAK.get().max(LIVE.get()));
        // SAFETY: the caller's promises are the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE.set(LIVE.get() - layout.size() as isize);
        // SAFETY: the caller's promises are the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}
