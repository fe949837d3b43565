#!/usr/bin/env bash
# Builds the shared library, then builds and runs each host of examples/demo. Their pictures land in out/.
set -euo pipefail
source "$(dirname "$0")/build.sh"

needs "a C++17 compiler" "${CXX:-c++}" --version
build_library
mkdir -p "$root/out"
for source in "$root"/examples/demo/*.{c,cpp}; do
    program=$programs/demo-$(basename "${source%.*}")
    case $source in
        *.c) "${CC:-cc}" "$source" -o "$program" "${talus_flags[@]/c++17/c11}" -lm ;;
        *) "${CXX:-c++}" "$source" -o "$program" "${talus_flags[@]}" ;;
    esac
    (cd "$root" && "$program")
done
