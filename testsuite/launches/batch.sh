#!/bin/bash
# A few batches of random.sh, on Oclgrind and on the CPU.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
batch=(bash "$TESTSUITE/launches/random.sh" clrewrite "$BUILD/testsuite/generate-launches")
expect 0 "${batch[@]}" 2 1 4 --device cpu --no-oclgrind
expect 0 "${batch[@]}" 1 1 40 --device oclgrind
