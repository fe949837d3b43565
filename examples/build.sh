# What the example scripts share. Source it from bash.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
target=$(cd "$root" && mkdir -p "${CARGO_TARGET_DIR:-target}" && cd "${CARGO_TARGET_DIR:-target}" && pwd)
programs=$target/hosts
export TALUS_ROOT=$root TALUS_LIBRARY_DIR=$target/release

# They go after the source file.
talus_flags=(-std=c++17 -O2 -Wall -Wextra -Werror -I"$root/include" -L"$TALUS_LIBRARY_DIR" -ltalus -Wl,-rpath,"$programs")

# Builds the shared library, and gives it the versioned names that cargo does not make.
build_library() {
    (cd "$root" && cargo build --release --lib --quiet)
    mkdir -p "$programs"
    ln -sf "$TALUS_LIBRARY_DIR/libtalus.so" "$programs/libtalus.so.1"
    ln -sf "$TALUS_LIBRARY_DIR/libtalus.dylib" "$programs/libtalus.1.dylib"
}

# needs WHAT COMMAND...: stops with the name of what is missing unless the command succeeds.
needs() {
    "${@:2}" >/dev/null 2>&1 || { echo "This example needs $1." >&2; exit 1; }
}
