#!/usr/bin/env bash
# Freezes the version in Cargo.toml: its headers and its symbols. tests/native/abi.rs compares today's with them.
set -euo pipefail
cd "$(dirname "$0")/.."
source abi/releases.sh

version=$(sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
released=$(released_versions)
if grep -qxF "$version" <<<"$released"; then
    echo "$version is released, so its frozen copy must not change. Raise the version first." >&2
    exit 1
fi

frozen=abi/$version
rm -rf "$frozen"
mkdir "$frozen"
# Only the headers that cpp_tests include, which leaves out the engine adapters.
"${CXX:-c++}" -std=c++17 -MM -Iinclude cpp_tests/*.cpp | grep -oE 'include/\S+' |
    xargs realpath --relative-to=. | sort -u | xargs cp --parents -t "$frozen"
# tests/native/header.rs checks that the library exports exactly these.
"${CXX:-c++}" -E -P -x c++ include/talus.h | grep -oE 'talus_\w+\(' | tr -d '(' | sort >"$frozen/symbols.txt"
echo "Froze $frozen. Commit it, then add $version and that commit to abi/releases.txt."
