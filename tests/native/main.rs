//! The tests that build or run other programs against the real shared library. An argument picks tests by name.

mod blocks;
mod build;

mod abi;
mod cpp;
mod docs;
mod header;
mod instructions;

use libtest_mimic::{Arguments, Trial};

fn trial(name: impl Into<String>, check: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name, || {
        check();
        Ok(())
    })
}

fn main() {
    let trials = [cpp::trials(), docs::trials(), abi::trials(), header::trials(), instructions::trials()];
    libtest_mimic::run(&Arguments::from_args(), trials.into_iter().flatten().collect()).exit();
}
