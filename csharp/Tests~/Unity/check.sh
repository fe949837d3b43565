#!/usr/bin/env bash
# Builds the package as Unity would, with the flags of its .asmdef, and runs a script against it.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
source "$here/../../../examples/build.sh"
build_library

out=$programs/unity
mkdir -p "$out"
runtime=$root/csharp/Runtime
unsafe=$(python3 -c 'import json, sys; print("+" if json.load(sys.stdin)["allowUnsafeCode"] else "-")' <"$runtime/Talus.asmdef")
mcs -warnaserror -target:library -out:"$out/UnityEngine.dll" "$here/StandIn.cs"
mcs -warnaserror -target:library -out:"$out/Talus.dll" -unsafe"$unsafe" -define:UNITY_5_3_OR_NEWER \
    -reference:"$out/UnityEngine.dll" -recurse:"$runtime/*.cs"
mcs -warnaserror -out:"$out/Script.exe" -reference:"$out/UnityEngine.dll,$out/Talus.dll" "$here/Script.cs"
LD_LIBRARY_PATH=$TALUS_LIBRARY_DIR mono "$out/Script.exe" "$here/names.txt"
