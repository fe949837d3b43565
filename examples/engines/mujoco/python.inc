# Runs the Python scene that has the name of the script that sources this. MuJoCo and this checkout's Python package go
# into a virtual environment in the cache.
source "$(dirname "$0")/engine.sh"
# Naming the target gives the package's build a folder of its own, so that it and the C library's do not undo each other.
CARGO_BUILD_TARGET=$(rustc --print host-tuple) install pillow "$TALUS_ROOT[mujoco,tools]" || exit
# A picture asks for OSMesa itself, so MuJoCo need not look for a display.
MUJOCO_GL=disable exec "$python" "${0%.sh}.py" "$@"
