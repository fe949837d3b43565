# Puts the Python tools of the checks, in a virtual environment of their own, first on the PATH. Source it.
export VIRTUAL_ENV=$PWD/target/venv
[[ -d $VIRTUAL_ENV ]] || python3 -m venv "$VIRTUAL_ENV"
PATH=$VIRTUAL_ENV/bin:$PATH
pip install --quiet --disable-pip-version-check --no-compile -r .ci/requirements.txt
