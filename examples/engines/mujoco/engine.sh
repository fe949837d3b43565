# MuJoCo and this checkout's Python package go into a virtual environment in the cache. Each scene sources this.
python=$TALUS_CACHE/mujoco/bin/python
[[ -x $python ]] || python3 -m venv "$TALUS_CACHE/mujoco" || exit
# Naming the target gives the package's build a folder of its own, so that it and the C library's do not undo each other.
CARGO_BUILD_TARGET=$(rustc --print host-tuple) "$python" -m pip install --quiet --disable-pip-version-check \
    --no-compile pillow "mujoco~=4.2" "$TALUS_ROOT[mujoco,tools]" >&2 || exit
# A picture asks for OSMesa itself, so MuJoCo need not look for a display.
MUJOCO_GL=disable exec "$python" "${0%.sh}.py" "$@"
