# What the release gates share. Source it.
source abi/releases.sh

# gate NAME: calls that function for each release, with $version, and with $release as a folder of its files. It prints
# a line for each break that it finds, and those must be just the ones that abi/breaks.txt lists.
gate() {
    local versions status=0
    versions=$(released_versions)
    [[ -n $versions ]]
    for version in $versions; do
        # Each gate has its own folder, since it may change the files, and two lanes run at once.
        release=$PWD/target/releases/$1/$version
        unpack_release "$version" "$release"
        "$1" >"$release/found.txt"
        diff <(listed_breaks "$1" "$version" | sort) <(sort -u "$release/found.txt") || {
            echo "Against $version, the gate $1 finds breaks that abi/breaks.txt lacks (>), or misses listed ones (<)." >&2
            status=1
        }
    done
    return "$status"
}

# The lines of abi/breaks.txt under a heading.
break_entries() { sed -n 's/^    //p' abi/breaks.txt; }

# listed_breaks GATE VERSION
listed_breaks() { break_entries | sed -n "s/^$1 $2 //p"; }

# The changelog has each heading of abi/breaks.txt, and each entry is one that a gate will look at.
breaks_are_announced() {
    local words gate version
    while read -r words; do
        grep -qF -- "$words" CHANGELOG.md || { echo "CHANGELOG.md does not mention $words." >&2; return 1; }
    done < <(grep '^[^ #]' abi/breaks.txt)
    while read -r gate version _; do
        grep -qxF "gate $gate" .ci/steps/* && grep -qxF "$version" <(released_versions) ||
            { echo "abi/breaks.txt names $gate $version, which is never run." >&2; return 1; }
    done < <(break_entries)
}

# failing_docs LANGUAGE: runs the programs of the release's docs on today's library, and names those that fail.
failing_docs() {
    local log=$release/docs.log
    TALUS_DOCS=$1 TALUS_DOCS_ROOT=$release cargo test --test native docs:: >"$log" || cat "$log" >&2
    grep '^test result' "$log" >&2
    sed -n 's/^test docs::\(\S*\) *\.\.\. FAILED$/\1/p' "$log"
}
