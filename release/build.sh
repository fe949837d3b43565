#!/usr/bin/env bash
# Builds the packages of a release: release/build.sh FOLDER [TARGET...]
#
# Each Rust target gets a wheel, and an archive of headers, libraries and CMake files. The target `source` is the source
# package. With none named, x86-64 Linux builds them all, and any other machine builds its own.
set -euo pipefail
(($#)) || { echo "Usage: release/build.sh FOLDER [TARGET...]" >&2; exit 2; }
mkdir -p "$1"
out=$(cd "$1" && pwd)
targets=("${@:2}")
cd "$(dirname "$0")/.."
source release/tools.sh
use_tools
if (($# == 1)); then
    if is_cross_builder; then targets=("${cross_targets[@]}" source); else targets=("$(rustc --print host-tuple)"); fi
fi
version=$(sed -n 's/^version = "\(.*\)".*/\1/p' Cargo.toml)

build_archive() {
    local name=talus-$version-$1 build=$cross/cmake/$1
    cmake -S . -B "$build" --log-level=WARNING -DCMAKE_INSTALL_LIBDIR=lib -DTALUS_GAZEBO=OFF -DTALUS_RUST_TARGET="$1" \
        -DTALUS_CARGO="$(command -v cargo)" -DTALUS_CARGO_TARGET_DIR="$CARGO_TARGET_DIR" ${cmake_settings[@]+"${cmake_settings[@]}"}
    cmake --build "$build" --config Release
    rm -rf "${build:?}/$name"
    cmake --install "$build" --config Release --prefix "$build/$name" >/dev/null
    [[ $1 != *-windows-gnu ]] || add_msvc_import_library "$build/$name"
    cd "$build"
    case $1 in
    *-windows-*) cmake -E tar cf "$out/$name.zip" --format=zip "$name" ;;
    *) cmake -E tar czf "$out/$name.tar.gz" "$name" ;;
    esac
}

# A DLL with a C interface serves any compiler, but Microsoft's linker wants an import library in its own format.
add_msvc_import_library() {
    local exports=$1/../talus.def
    printf 'LIBRARY talus.dll\nEXPORTS\n' >"$exports"
    exported_symbols "$1/bin/talus.dll" >>"$exports"
    "$(llvm_tools)/rust-lld" -flavor link /lib /machine:x64 /def:"$exports" /out:"$1/lib/talus.dll.lib"
}

build_wheel() {
    # Windows cannot start a script as a program, and so builds twice.
    [[ $(uname -s) != Linux && $(uname -s) != Darwin ]] || export CARGO=$PWD/release/cargo-for-maturin
    if is_cross_builder && [[ $1 == *-linux-* ]]; then set -- "$1" --compatibility manylinux2014; fi
    maturin build --release --interpreter "$(python -c 'import sys; print(sys.executable)')" --out "$out" --target "$@"
}

for target in "${targets[@]}"; do
    if [[ $target == source ]]; then
        maturin sdist --out "$out"
    else
        (use_target "$target"; (build_archive "$target"); build_wheel "$target")
    fi
done
