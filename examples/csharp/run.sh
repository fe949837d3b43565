#!/usr/bin/env bash
# Builds the shared library, then builds a C# program with the binding and runs it under Mono.
set -euo pipefail
source "$(dirname "$0")/../build.sh"

needs "Mono's C# compiler, which Debian has as mono-mcs" mcs --version
build_library
mcs -unsafe -warnaserror -out:"$programs/csharp.exe" "${1:-$root/examples/csharp/Example.cs}" \
    "$root/csharp/Talus.cs" "$root"/csharp/Safe/*.cs
LD_LIBRARY_PATH=$TALUS_LIBRARY_DIR DYLD_LIBRARY_PATH=$TALUS_LIBRARY_DIR mono "$programs/csharp.exe"
