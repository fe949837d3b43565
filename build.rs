//! Generates the C header into `OUT_DIR` and gives the shared library its versioned name.

use std::{env, path::PathBuf};

/// Raised only by a release that breaks the C ABI, which the project promises not to make.
const ABI_VERSION: u32 = 1;

fn main() {
    let variable = |name: &str| env::var(name).unwrap_or_else(|_| panic!("cargo sets {name}"));
    for input in ["src/ffi", "cbindgen.toml"] {
        println!("cargo::rerun-if-changed={input}");
    }
    cbindgen::Builder::new()
        .with_config(cbindgen::Config::from_file("cbindgen.toml").expect("cbindgen.toml is valid"))
        .with_src("src/ffi/mod.rs")
        .generate()
        .expect("src/ffi parses")
        .write_to_file(PathBuf::from(variable("OUT_DIR")).join("talus.h"));

    // `rustc-cdylib-link-arg` would leak the name into Rust libraries that depend on this one.
    if variable("CARGO_CFG_TARGET_VENDOR") == "apple" {
        println!("cargo::rustc-link-arg=-Wl,-install_name,@rpath/libtalus.{ABI_VERSION}.dylib");
    } else if variable("CARGO_CFG_TARGET_OS") == "linux" {
        println!("cargo::rustc-link-arg=-Wl,-soname,libtalus.so.{ABI_VERSION}");
    }
    // The tests hand this to the cc crate, which otherwise learns it only inside a build script.
    println!("cargo::rustc-env=TALUS_TARGET={}", variable("TARGET"));
}
