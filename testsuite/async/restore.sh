#!/usr/bin/env bash
# Takes each wait and each barrier in turn out of correct kernels. `check` must notice, and the
# rewrite must bring the results back.
# shellcheck source=testsuite/lib.sh
source "$(dirname "$0")/../lib.sh"

for kernel in "$TESTSUITE"/cases/async/clean_*.cl; do
    mapfile -t lines < <(grep -nE '^ +(wait_group_events|barrier|finish|FINISH)\(.*;$' "$kernel")
    for line in "${lines[@]}"; do
        # A barrier that only orders work-items among themselves is none of our business.
        [[ $line == *barrier* && $kernel == *halo* ]] && continue
        echo "$(basename "$kernel") without line $line"
        sed "${line%%:*}s/[^ ].*/;/" "$kernel" >broken.cl
        expect 1 clrewrite check broken.cl
        expect 0 clrewrite broken.cl -o repaired.cl
        expect 0 clrewrite check repaired.cl
        expect 0 clrewrite verify "$kernel" repaired.cl --device oclgrind --launch "${kernel%.cl}.launch"
    done
done
