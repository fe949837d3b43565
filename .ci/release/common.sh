# What the release gates share. Source it.
source abi/releases.sh

# each_release GATE: calls that function for each release, with $version, and with $release as a folder of its files.
# Each gate has its own folder, since it may change the files, and two lanes run at once.
each_release() {
    local versions
    versions=$(released_versions)
    [[ -n $versions ]]
    for version in $versions; do
        release=$PWD/target/releases/$1/$version
        unpack_release "$version" "$release"
        "$1"
    done
}

# keeps_flags RELEASED_HELP TODAYS_HELP
keeps_flags() { python3 .ci/release/flags.py "$@"; }

# keeps_lines RELEASED TODAYS: every line of the first text is in the second.
keeps_lines() {
    local gone
    [[ -n $1 ]] || { echo "Nothing was found in the release." >&2; return 1; }
    gone=$(comm -23 <(sort -u <<<"$1") <(sort -u <<<"$2"))
    [[ -z $gone ]] || { printf 'These are gone or changed:\n%s\n' "$gone" >&2; return 1; }
}

# released_docs LANGUAGE: runs the programs of the release's docs with today's library.
released_docs() { TALUS_DOCS=$1 TALUS_DOCS_ROOT=$release cargo test --quiet --test native docs::; }
