#!/bin/bash
# The spelling test, on the golden cases and on forms.cl.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=testsuite/spelling/compare.sh
. "$TESTSUITE/spelling/compare.sh"

for folder in "$TESTSUITE"/spelling "$TESTSUITE"/cases/*; do
    plain=()
    for case in "$folder"/*.cl; do
        mapfile -t options < <(sed -n 's,^// flags:,,p' "$case" | grep -aoE ' (-D|-cl-std=)[^[:space:]]+' | cut -c2-)
        if ((${#options[@]} > 0)); then
            compare_spellings "-I$folder" "${options[@]}" -- "$case"
        else
            plain+=("$case")
        fi
    done
    compare_spellings "-I$folder" -- "${plain[@]}"
done
conclude
