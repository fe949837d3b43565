#!/usr/bin/env bash
# Builds and runs one example in a real engine: run.sh ENGINE SCENE [OPTION...]
#
# A scene is ENGINE/SCENE.sh, which is run as it is, or ENGINE/SCENE.cpp. For those, ENGINE/engine.sh defines
# `compile SOURCE PROGRAM FLAG...`, which first installs or names what it needs, and may redefine `launch PROGRAM ...`.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
source "$here/../build.sh"

scene=$here/${1:-}/${2:-}
if [[ ${2:-} == engine || ! (-f $scene.sh || -f $scene.cpp) ]]; then
    echo "usage: $0 ENGINE SCENE [OPTION...], with one of these:" >&2
    (cd "$here" && find . -mindepth 2 \( -name '*.cpp' -o -name '*.sh' \) ! -name engine.sh) |
        sed -E 's|^\./(.*)/(.*)\..*|    \1 \2|' | sort -u >&2
    exit 2
fi

build_library
# Downloaded engines and settled pools stay here between runs.
export TALUS_CACHE=${TALUS_CACHE:-$target/engines}
mkdir -p "$TALUS_CACHE"
if [[ -f $scene.sh ]]; then
    exec bash "$scene.sh" "${@:3}"
fi

launch() { "$@"; }
source "$here/$1/engine.sh"
program=$programs/$1-$2
compile "$scene.cpp" "$program" "${talus_flags[@]}"
launch "$program" "${@:3}"
