# The tools that build Talus's packages, and their settings for each target. Source it in the checkout.

cross=$PWD/target/cross
# These are all built on x86-64 Linux. Any other machine builds for itself alone, with its own Rust.
cross_targets=(x86_64-unknown-linux-gnu aarch64-unknown-linux-gnu x86_64-pc-windows-gnu aarch64-apple-darwin)
is_cross_builder() { [[ $(uname -sm) == "Linux x86_64" ]]; }

# The newest Rust that conda-forge has with all of these targets, and glibc 2.17 to link against for manylinux2014.
conda_packages=(rust{,-src,-std-aarch64-{unknown-linux-gnu,apple-darwin}}"=1.94" sysroot_linux-{64,aarch64}"=2.17")

# Installs the tools under target/cross, and puts them on the PATH.
use_tools() {
    mkdir -p "$cross/bin"
    if is_cross_builder; then
        if [[ $(cat "$cross/rust/packages" 2>/dev/null) != "${conda_packages[*]}" ]]; then
            rm -rf "$cross/rust"
            micromamba create --quiet -y -p "$cross/rust" -c conda-forge "${conda_packages[@]}"
            echo "${conda_packages[*]}" >"$cross/rust/packages"
        fi
        PATH=$cross/rust/bin:$PATH
        # Windows needs it to build std. Cargo would build the macro crates again if it changed between targets.
        export RUSTC_BOOTSTRAP=1
    fi
    [[ -d $cross/venv ]] || python3 -m venv "$cross/venv"
    PATH=$cross/venv/bin:$cross/venv/Scripts:$PATH
    install_python_tools maturin cffi
    export CARGO_TARGET_DIR=$cross/cargo
    # Cargo cannot link-time optimise a library that is also an rlib, so it would only slow the build of a test.
    export CARGO_PROFILE_RELEASE_LTO=false
}

install_python_tools() {
    python -m pip install --quiet --disable-pip-version-check --no-compile --constraint .ci/requirements.txt "$@"
}

# use_target TARGET: sets cargo's environment and $cmake_settings for that target. Call it in a subshell.
use_target() {
    # See Cargo.toml.
    local flags=(--cfg talus_packaged)
    cmake_settings=()
    export MACOSX_DEPLOYMENT_TARGET=11.0
    if is_cross_builder; then
        case $1 in
        x86_64-unknown-linux-gnu | aarch64-unknown-linux-gnu) cross_to_linux "${1%%-*}" ;;
        x86_64-pc-windows-gnu) cross_to_windows ;;
        aarch64-apple-darwin) cross_to_macos ;;
        *) echo "Cannot build $1 here. The targets are: ${cross_targets[*]}." >&2 && return 2 ;;
        esac
    fi
    CARGO_ENCODED_RUSTFLAGS=$(IFS=$'\x1f' && echo "${flags[*]}")
    export CARGO_ENCODED_RUSTFLAGS
}

# cross_with SYSTEM PROCESSOR COMPILER
cross_with() {
    command -v "$3" >/dev/null || { echo "The build for $1 on $2 needs $3." >&2; return 1; }
    cmake_settings+=(-DCMAKE_SYSTEM_NAME="$1" -DCMAKE_SYSTEM_PROCESSOR="$2" -DCMAKE_C_COMPILER="$3")
    flags+=(-Clinker="$3")
}

# Zig could link these too, but with an unwinder of its own, which cannot share a stack with the host's.
cross_to_linux() {
    local root=$cross/rust/$1-conda-linux-gnu/sysroot
    cross_with Linux "$1" "$1-linux-gnu-gcc"
    flags+=(-Clink-arg={--sysroot="$root",-B"$root/usr/lib64",-L"$root/usr/lib64",-L"$root/lib64"})
    # The compiler's libgcc_s asks for a newer glibc, which would stop a test program from linking.
    flags+=("-Clink-arg=-Wl,--allow-shlib-undefined")
}

cross_to_windows() {
    cross_with Windows AMD64 x86_64-w64-mingw32-gcc-posix
    # conda-forge has no std for this target.
    export CARGO_UNSTABLE_BUILD_STD=std,panic_unwind,test
}

# Zig supplies Clang and a stub of the system's library. Its own linker would export all of Rust's symbols.
cross_to_macos() {
    export SDKROOT=$cross/macos
    local zig library stubs=$SDKROOT/usr/lib
    # Later stubs name processors that this linker does not know.
    install_python_tools ziglang==0.14.1
    zig=$(python -c 'import ziglang; print(ziglang.__path__[0])')
    mkdir -p "$stubs"
    for library in System c m iconv; do ln -sf "$zig/lib/libc/darwin/libSystem.tbd" "$stubs/lib$library.tbd"; done
    printf '#!/usr/bin/env bash\nexec %s "$@"\n' "$(printf '%q ' "$zig/zig" clang -Qunused-arguments \
        --target="arm64-apple-macos$MACOSX_DEPLOYMENT_TARGET" -isysroot "$SDKROOT" -fuse-ld=lld \
        --ld-path="$(llvm_tools)/gcc-ld/ld64.lld")" >"$cross/bin/macos-clang"
    chmod +x "$cross/bin/macos-clang"
    cross_with Darwin arm64 "$cross/bin/macos-clang"
    # CMake asks for this tool, but uses it only on what it has linked itself.
    cmake_settings+=(-DCMAKE_INSTALL_NAME_TOOL=false)
}

# The folder of Rust's own LLVM programs.
llvm_tools() { echo "$(rustc --print sysroot)/lib/rustlib/$(rustc --print host-tuple)/bin"; }

# exported_symbols LIBRARY: the names that a shared library of any of the targets exports, one a line.
exported_symbols() {
    case $1 in
    *.dll) "$(llvm_tools)/llvm-readobj" --coff-exports "$1" | sed -n 's/^ *Name: //p' ;;
    *.dylib) "$(llvm_tools)/llvm-nm" --extern-only --defined-only -j "$1" | sed 's/^_//' ;;
    *) "$(llvm_tools)/llvm-nm" --dynamic --defined-only -j "$1" ;;
    esac
}
