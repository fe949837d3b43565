# Puts the Python tools of the checks, in a virtual environment of their own, first on the PATH. Source it.
export VIRTUAL_ENV=$PWD/target/venv
[[ -d $VIRTUAL_ENV ]] || python3 -m venv "$VIRTUAL_ENV"
PATH=$VIRTUAL_ENV/bin:$PATH
pip install --quiet --disable-pip-version-check --no-compile -r .ci/requirements.txt

# Builds this checkout's manylinux wheel as a release does, and installs it there.
install_wheel() {
    rm -rf target/wheels
    release/build.sh target/wheels x86_64-unknown-linux-gnu
    pip install --quiet --disable-pip-version-check --force-reinstall --no-deps target/wheels/*.whl
}
