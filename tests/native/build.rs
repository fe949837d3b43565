//! Builds and runs C and C++ programs against the real shared library.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
    sync::LazyLock,
};

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// `cargo test` leaves the libraries beside the test programs.
pub fn built(name: &str) -> PathBuf {
    env::current_exe().unwrap().with_file_name(name)
}

/// The shared library, unless `TALUS_LIBRARY` names another build of it.
pub fn library() -> PathBuf {
    let own = || built(&format!("{}talus{}", env::consts::DLL_PREFIX, env::consts::DLL_SUFFIX));
    env::var_os("TALUS_LIBRARY").map_or_else(own, PathBuf::from)
}

/// Where programs are built, with the library under the versioned names that cargo does not make.
pub static BUILD: LazyLock<PathBuf> = LazyLock::new(|| {
    // CI checks the docs of two languages at once.
    let folder =
        Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("native{}", env::var("TALUS_DOCS").unwrap_or_default()));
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
    build.cpp(standard.contains("++")).std(standard).target(target).host(target).opt_level(0).cargo_metadata(false);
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
    let program = BUILD.join(source.file_stem().unwrap());
    let standard = if source.extension().unwrap() == "c" { "c99" } else { "c++17" };
    let mut build = compiler(standard);
    build.arg("-I").arg(include).arg(source).arg(library()).args(["-pthread", "-lm", "-o"]).arg(&program);
    run(build.arg(format!("-Wl,-rpath,{}", BUILD.display())));

    let runner = env::var("TALUS_TEST_RUNNER").unwrap_or_default();
    let mut words = runner.split_whitespace().map(PathBuf::from).chain([program]);
    run(Command::new(words.next().unwrap()).args(words).current_dir(&*BUILD).env("TALUS_ROOT", root()))
}

/// The names that the shared library exports, one a line.
pub fn symbols() -> String {
    run(Command::new("nm").args(["-D", "--defined-only", "-j"]).arg(library()))
}
