//! The `MULTIGRID` order: it ends where the sweep does, on any number of threads, and can be cancelled.

mod agreement;
mod calls;
mod sites;
mod threads;
