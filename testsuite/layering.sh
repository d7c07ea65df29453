#!/bin/bash
# No include runs against the order of the folders in docs/architecture.md.
set -euo pipefail
cd "$(dirname "$0")/.."

# Each may include those before it. The passes proper, at the end, may not include each other.
SHARED=(front config values analysis paths group edit)
PROPER=(loops async launch rules model)

# forbid PATTERN PATH...
forbid() {
    if grep -rnE --include='*.[ch]' "#include *[<\"]($1)" "${@:2}"; then
        status=1
    fi
}

status=0
later=("${SHARED[@]}" "${PROPER[@]}")
for folder in passes/*/; do
    if [[ " ${later[*]} " != *" $(basename "$folder") "* ]]; then
        echo "$folder has no place in the order"
        status=1
    fi
done
for folder in "${SHARED[@]}"; do
    later=("${later[@]:1}")
    for other in "${later[@]}"; do
        forbid "passes/$other/" "passes/$folder"
    done
done
for folder in "${PROPER[@]}"; do
    for other in "${PROPER[@]}"; do
        [[ $folder == "$other" || ! -d passes/$folder ]] || forbid "passes/$other/" "passes/$folder"
    done
done
forbid 'clang-c/|passes/front/parse\.h' --exclude-dir=front passes tool
forbid 'CL/|runtime/|tool/' passes
forbid 'clang-c/|passes/|tool/' runtime
exit $status
