//! Builds and runs C and C++ programs against the real shared library.

#![allow(dead_code, reason = "each test program uses its own part")]

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
    sync::LazyLock,
};

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// `cargo test` leaves the shared library beside the test programs.
pub fn library() -> PathBuf {
    env::current_exe().unwrap().with_file_name(format!("{}talus{}", env::consts::DLL_PREFIX, env::consts::DLL_SUFFIX))
}

/// Where programs are built, with the library under the versioned names that cargo does not make.
pub static BUILD: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(env!("CARGO_CRATE_NAME"));
    // CI checks the docs of two languages at once.
    let folder = folder.join(env::var("TALUS_DOCS").unwrap_or_default());
    fs::create_dir_all(&folder).unwrap();
    for name in ["libtalus.so.1", "libtalus.1.dylib"] {
        fs::copy(library(), folder.join(name)).unwrap();
    }
    folder
});

/// The C or C++ compiler, with warnings as errors.
pub fn compiler(standard: &str) -> Command {
    let target = env!("TALUS_TARGET");
    let mut build = cc::Build::new();
    build.cpp(standard.contains("++")).std(standard).target(target).host(target).opt_level(1).cargo_metadata(false);
    let mut command = build.get_compiler().to_command();
    command.args(["-Wall", "-Wextra", "-Werror", "-pedantic"]);
    command
}

/// Runs a command that has to succeed, and gives what it printed.
pub fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let printed = String::from_utf8_lossy(&output.stdout).into_owned();
    let complaints = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?}: {}\n{printed}{complaints}", output.status);
    printed
}

/// Builds one source file against the headers in `include` and runs it, under `TALUS_TEST_RUNNER` if that is set.
pub fn build_and_run(source: &Path, include: &Path) -> String {
    // Each frozen release has programs of the same names.
    let owner = include.parent().unwrap().file_name().unwrap();
    let program = BUILD.join(format!("{}-{}", owner.display(), source.file_stem().unwrap().display()));
    let standard = if source.extension().unwrap() == "c" { "c99" } else { "c++17" };
    let mut build = compiler(standard);
    build.arg("-I").arg(include).arg(source).arg(library()).args(["-pthread", "-lm", "-o"]).arg(&program);
    run(build.arg(format!("-Wl,-rpath,{}", BUILD.display())));

    let runner = env::var("TALUS_TEST_RUNNER").unwrap_or_default();
    let mut words = runner.split_whitespace().map(PathBuf::from).chain([program]);
    run(Command::new(words.next().unwrap()).args(words).current_dir(&*BUILD).env("TALUS_ROOT", root()))
}

/// The C and C++ sources in a folder, sorted.
pub fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut sources: Vec<_> = paths.filter(|path| path.extension().is_some_and(|e| e == "c" || e == "cpp")).collect();
    sources.sort();
    sources
}
