# The quick start of docs/guides/gazebo.md: installs the plug-in, and runs a world with Gazebo's own commands.
set -euo pipefail
source "$(dirname "$0")/../../build.sh"
source "$(dirname "$0")/engine.sh"

install_plugin() {
    cmake -S . -B "$build" -DCMAKE_PREFIX_PATH="$gazebo"
    cmake --build "$build"
    cmake --install "$build" --prefix "$prefix"
    export GZ_SIM_SYSTEM_PLUGIN_PATH=$prefix/lib
}

run_world() {
    gz sim -s -r --iterations 1500 examples/engines/gazebo/site.sdf &
    gz topic -e -n 20 -t /world/site/soil/rover/front_left/wrench
    wait $!
}

cd "$root"
build=$plugin_build prefix=$(mktemp -d)
trap 'rm -rf "$prefix"' EXIT
find_gazebo
configure_plugin
install_plugin >/dev/null
export -f run_world
# The rover weighs 1,764 N, and its four wheels share that unevenly as it drives.
isolated timeout 60 bash -euc run_world | awk '
    $1 == "force" { is_force = 1 }
    is_force && $1 == "z:" { lift = $2; is_force = 0 }
    END { print "the soil bears the wheel with " lift " N"; exit !(lift > 250 && lift < 650) }'
