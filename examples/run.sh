#!/usr/bin/env bash
# Builds the shared library, then builds and runs each C++ host of examples/demo. Their pictures land in out/.
set -euo pipefail
source "$(dirname "$0")/build.sh"

needs "a C++17 compiler" "${CXX:-c++}" --version
build_library
mkdir -p "$root/out"
for source in "$root"/examples/demo/*.cpp; do
    program=$programs/demo-$(basename "$source" .cpp)
    "${CXX:-c++}" "$source" -o "$program" "${talus_flags[@]}"
    (cd "$root" && "$program")
done
