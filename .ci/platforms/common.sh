# What the steps for other platforms share. Source it.

# A library's results do not depend on its optimisation, which is most of its cost. So Arm has enough for its vector
# instructions, Windows enough to run the tests, and macOS, which cannot run here, has none.
declare -A opt_levels=([aarch64-unknown-linux-gnu]=2 [x86_64-pc-windows-gnu]=1 [aarch64-apple-darwin]=0)

# build_packages TARGET: leaves its wheel and its archive, and nothing else, in target/packages/TARGET.
build_packages() {
    rm -rf "target/packages/$1"
    CARGO_PROFILE_RELEASE_OPT_LEVEL=${opt_levels[$1]:-3} release/build.sh "target/packages/$1" "$1"
}

# unpack ARCHIVE FOLDER: replaces the folder with the archive's files.
unpack() {
    local archive
    archive=$(realpath "$1")
    rm -rf "$2"
    mkdir -p "$2"
    (cd "$2" && cmake -E tar xf "$archive")
}

# test_portable TARGET RUNNER: the pinned checksums and the stored snapshots, on the build that `build_packages` made.
test_portable() (
    source release/tools.sh
    use_tools
    use_target "$1"
    export CARGO_PROFILE_RELEASE_OPT_LEVEL=${opt_levels[$1]}
    log=target/packages/$1.log
    cargo test --release --locked --target "$1" --config "target.$1.runner='$2'" --test portable -- \
        pinned sleep::snapshot stored:: | tee "$log"
    pinned=$(grep -rhoP --include='*.rs' '^fn \K\w*pinned\w*(?=\(\) \{)' tests)
    for name in $pinned sleep::snapshot:: stored::format{1,2}::; do
        grep -q "^test .*$name" "$log" || { echo "$name did not run: add its module to tests/portable.rs." >&2; exit 1; }
    done
)

# Prints the path of the program of `cargo test --test native`, so that it can run with another PATH.
native_tests() {
    cargo test --test native --no-run --message-format json | grep -oP '"executable":"\K[^"]*/native-[^"]*'
}

# python_blocks PAGE: the names that program gives to the page's Python blocks, in order.
python_blocks() { TALUS_DOCS=python "$(native_tests)" --list | grep -oP "^docs::(\S*\W)?$1_\d+\.python"; }
