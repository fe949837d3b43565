# small_python PACKAGE...: sets $python to an interpreter with those packages, at the versions of requirements.txt.
# It is for lane 1, since the other lane may be installing into the shared environment. Source it.
small_python() {
    python=$PWD/target/small-venv/bin/python
    [[ -x $python ]] || python3 -m venv target/small-venv
    "$python" -m pip install --quiet --disable-pip-version-check --no-compile -c .ci/requirements.txt "$@"
}
