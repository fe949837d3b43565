# Puts the Python tools of the checks, in a virtual environment of their own, first on the PATH. Source it.
export VIRTUAL_ENV=$PWD/target/venv
[[ -d $VIRTUAL_ENV ]] || python3 -m venv "$VIRTUAL_ENV"
PATH=$VIRTUAL_ENV/bin:$PATH
pip install --quiet --disable-pip-version-check --no-compile -r .ci/requirements.txt

# Builds this checkout's wheel, and installs it there.
install_wheel() {
    rm -rf target/wheels
    # Naming the target gives the wheel its own build folder, so that it and the C library do not undo each other.
    CARGO_BUILD_TARGET=$(rustc --print host-tuple) maturin build --release --out target/wheels
    pip install --quiet --disable-pip-version-check --force-reinstall --no-deps target/wheels/*.whl
}
