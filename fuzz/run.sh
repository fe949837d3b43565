#!/usr/bin/env bash
# Runs each fuzz target for some seconds, 1,200 by default, with overflow checks and debug assertions on.
set -euo pipefail
cd "$(dirname "$0")/.."

# A sanitizer would need nightly Rust. Valgrind watches the unsafe code instead.
for target in snapshot mesh calls exchange; do
    # Each input of the exchange pours a block of grains, so they are too few to grow from short ones.
    [[ $target == exchange ]] && growth=0 || growth=20
    cargo fuzz run --sanitizer none -O --debug-assertions "$target" -- \
        -max_total_time="${1:-1200}" -max_len=600 -len_control="$growth" -timeout=25
done
