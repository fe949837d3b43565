#!/usr/bin/env bash
# Builds the shared library, then builds the example, or the C# files that it is given, and runs that under Mono.
set -euo pipefail
source "$(dirname "$0")/../build.sh"

needs "Mono's C# compiler, which Debian has as mono-mcs" mcs --version
build_library
mcs -unsafe -warnaserror -out:"$programs/csharp.exe" "${@:-$root/examples/csharp/Example.cs}" \
    -recurse:"$root/csharp/Runtime/*.cs"
LD_LIBRARY_PATH=$TALUS_LIBRARY_DIR DYLD_LIBRARY_PATH=$TALUS_LIBRARY_DIR mono "$programs/csharp.exe"
