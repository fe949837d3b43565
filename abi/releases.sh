# Reads abi/releases.txt, which has a version and its commit on each line, oldest first. Source it in the checkout.

released_versions() { cut -d ' ' -f 1 abi/releases.txt; }

# unpack_release VERSION FOLDER: replaces the folder with the files of that release.
unpack_release() {
    local commit
    commit=$(awk -v version="$1" '$1 == version { print $2 }' abi/releases.txt)
    git cat-file -e "$commit^{commit}" || { echo "Release $1 is not in this clone: fetch all history." >&2; return 1; }
    rm -rf "$2"
    mkdir -p "$2"
    git archive "$commit" | tar -x -C "$2"
}
