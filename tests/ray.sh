#!/usr/bin/env bash
# Checks that rollouts on two local Ray workers give the same bits. Run `.ci/run 30-python` first, and have `ip` installed.
# Ray listens on every interface, so it runs only in a network namespace that has nothing but loopback. Not every machine
# grants one, which is why this is no step of `.ci/run`. It fails if the namespace is refused.
set -euo pipefail
cd "$(dirname "$0")/.."
source .ci/python.sh
pip install --quiet --disable-pip-version-check --no-compile ray==2.61.0
isolated=(unshare --net)
((EUID == 0)) || isolated+=(--map-root-user)
RAY_USAGE_STATS_ENABLED=0 "${isolated[@]}" sh -c 'ip link set lo up && exec python examples/python/ray_rollouts.py --envs 8'
