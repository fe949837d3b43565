# JOLT_PREFIX names an installed Jolt with its CMake package. Without it, conda-forge's is put in the cache.

compile() {
    needs "CMake (Debian: cmake)" cmake --version
    local prefix=${JOLT_PREFIX:-$TALUS_CACHE/jolt}
    if [[ -z ${JOLT_PREFIX:-} && ! -d $prefix/include/Jolt ]]; then
        needs "Jolt 5.5: set JOLT_PREFIX, or install micromamba so that it can be fetched" micromamba --version
        micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge jolt-physics=5.5 >&2
    fi
    # A program must be built with the same definitions as Jolt itself, and only its CMake package knows them.
    cmake -S "$(dirname "$1")" -B "$2.build" -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_BUILD_TYPE=Distribution \
        -DSOURCE="$1" -DPROGRAM="$2" -DFLAGS="$(IFS=';' && echo "${*:3}")" >/dev/null
    cmake --build "$2.build" >/dev/null
}
