//! Builds and runs each program of `cpp_tests/`. An argument picks programs by name.

mod native;

use libtest_mimic::{Arguments, Trial};

fn main() {
    let trials = native::sources(&native::root().join("cpp_tests")).into_iter().map(|source| {
        Trial::test(source.file_stem().unwrap().to_string_lossy().into_owned(), move || {
            native::build_and_run(&source, &native::root().join("include"));
            Ok(())
        })
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}
