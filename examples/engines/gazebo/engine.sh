# GAZEBO_PREFIX names an installed Gazebo 10. Without it, conda-forge's is put in the cache.
gazebo=${GAZEBO_PREFIX:-$TALUS_CACHE/gazebo}
plugin_build=$programs/gazebo-plugin

find_gazebo() {
    needs "CMake (Debian: cmake)" cmake --version
    if [[ -z ${GAZEBO_PREFIX:-} && ! -d $gazebo/include/gz ]]; then
        needs "Gazebo 10: set GAZEBO_PREFIX, or install micromamba so that it can be fetched" micromamba --version
        micromamba create --yes --quiet --prefix "$gazebo" --override-channels --channel conda-forge libgz-sim=10.1 >&2
    fi
    export CMAKE_PREFIX_PATH=$gazebo PATH=$PATH:$gazebo/bin
    # conda's activation would set this.
    [[ ! -d $gazebo/lib/OGRE-Next ]] || export OGRE2_RESOURCE_PATH=$gazebo/lib/OGRE-Next
}

# It shares cargo's folder, where the library has been built already.
configure_plugin() {
    cmake -S "$root" -B "$plugin_build" -DTALUS_CARGO_TARGET_DIR="$target" \
        -DCMAKE_CXX_FLAGS="-Wall -Wextra -Werror" >/dev/null
}

compile() {
    find_gazebo
    configure_plugin
    cmake --build "$plugin_build" --target talus-gazebo-soil >/dev/null
    cmake -S "$(dirname "$1")" -B "$2.build" -DSOURCE="$1" -DPROGRAM="$2" \
        -DFLAGS="$(IFS=';' && echo "${*:3}")" >/dev/null
    cmake --build "$2.build" >/dev/null
}

# Gazebo looks for peers by multicast, and may download models. So it gets a network that has nothing but loopback.
isolated() {
    local unshare=(unshare --net)
    ((EUID == 0)) || unshare+=(--map-root-user)
    needs "a network namespace of its own (Debian: util-linux iproute2)" "${unshare[@]}" ip link set lo up
    GZ_IP=127.0.0.1 "${unshare[@]}" bash -c 'ip link set lo up && exec "$@"' bash "$@"
}

launch() { GZ_SIM_SYSTEM_PLUGIN_PATH=$plugin_build/lib isolated "$@"; }
