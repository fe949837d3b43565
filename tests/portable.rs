//! The modules of `main.rs` that hold the pinned checksums and the stored snapshots, which CI runs on other platforms.

// The rigs also serve the modules that are left out.
#![allow(dead_code, unused_imports, unused_macros)]

mod soil_support;
mod stored;

mod exchange {
    mod paths;
    mod pool;
    mod rig;
}

mod forces {
    mod promises;
    mod rig;
}

mod multigrid {
    mod sites;
    mod threads;
}

mod sleep {
    #[macro_use]
    mod support;

    mod snapshot;
}

mod soil {
    mod pinned;
}

mod state {
    pub mod cases;
}
