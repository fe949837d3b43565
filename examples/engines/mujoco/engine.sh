# MUJOCO_DIR names a folder with MuJoCo's include/ and its library. Without it, MuJoCo's own wheel is put in the cache.
python=$TALUS_CACHE/mujoco/bin/python

install() {
    [[ -x $python ]] || python3 -m venv "$TALUS_CACHE/mujoco"
    "$python" -m pip install --quiet --disable-pip-version-check --no-compile "mujoco~=4.2" "$@" >&2
}

compile() {
    local folder=${MUJOCO_DIR:-} library
    if [[ -z $folder ]]; then
        install
        folder=$("$python" -c 'import sysconfig; print(sysconfig.get_path("platlib"))')/mujoco
    fi
    library=$(find "$folder" -name 'libmujoco.*' -print -quit)
    "${CXX:-c++}" "$1" -o "$2" "${@:3}" -isystem "$folder/include" "$library" -Wl,-rpath,"${library%/*}"
}
