#!/bin/bash
# exec and its layer, under a host that knows nothing of them.
# shellcheck source=testsuite/tool/exec_lib.sh
. "$(dirname "$0")/exec_lib.sh"

# The program's arguments, input and status are its own.
expect 7 clrewrite exec sh -c 'cat; exit 7' --help <<<"passed on"
has stdout "passed on"
has stderr "the layer was never loaded"
expect 143 clrewrite exec -- sh -c 'kill $$'
expect 2 clrewrite exec -- ./no-such-program
has stderr no-such-program

runs_fast_path build sum.cl -DFACTOR=3 "-D FACTOR=5 -cl-fast-relaxed-math"
has stderr "2 rewritten, 0 with nothing to rewrite, 0 failed"
has stderr "ran: 2, of which 2 from rewritten"
runs_fast_path threads sum.cl
has stderr "4 rewritten"
runs_fast_path identity sum.cl
{ echo '#include "factor.h"' && cat sum.cl; } >including.cl
runs_fast_path link including.cl

same_results --trace-sites -- build sum.cl ""
lacks stdout clrewrite-site
has stderr "off on a CPU"
same_results --disable=widen-loads -- build sum.cl ""
has stderr "0 rewritten, 1 with nothing to rewrite"

# The program's options are known, so no guard is needed; those of exec are only guesses.
printf '#ifndef JOIN\n#define JOIN(a, b) a##b\n#endif\n' >pasting.cl
sed 's/total = total/JOIN(to, tal) = total/' sum.cl >>pasting.cl
runs_fast_path build pasting.cl ""
sed 's/id \* n + i\]/id * n + i * STEP]/; 1i #ifndef STEP\n#define STEP 0\n#endif' sum.cl >guessed.cl
same_results -DCLREWRITE_FAST=1 -DSTEP=1 -- build guessed.cl ""

# A second run starts no rewriter, until an included file changes or is hidden by another.
loads_passes() {
    local before=(env LD_DEBUG=files)
    same_results --inline-includes -- build including.cl "-I near -I far"
    grep -q clrewrite-passes stderr
}
mkdir near far
echo '#define FACTOR 11' >far/factor.h
loads_passes || fail "the first run was cached"
! loads_passes || fail "the second run was not cached"
echo '#define FACTOR 13' >far/factor.h
loads_passes || fail "a changed header went unnoticed"
echo '#define FACTOR 17' >near/factor.h
loads_passes || fail "a new header went unnoticed"
echo '#define FACTOR 19' >factor.h
loads_passes || fail "a header in the current folder went unnoticed"
has stderr "1 rewritten"
rm factor.h
XDG_CACHE_HOME=$SCRATCH/sum.cl/cache POCL_CACHE_DIR=$SCRATCH/pocl same_results -- build sum.cl ""
has stderr "1 rewritten"

# On a failure of the rewriter or of the driver, the original runs.
{ printf '#ifdef __SPIR__\n#error not for the rewriter\n#endif\n' && cat sum.cl; } >refused.cl
same_results -- build refused.cl ""
has stderr "keeps its original kernels: it could not be rewritten"
# That failure is remembered, until an included file changes.
head -n 3 refused.cl >refusal.h
{ echo '#include "refusal.h"' && cat sum.cl; } >refused.cl
expect 0 clrewrite exec -- "$host" build refused.cl ""
expect 0 clrewrite exec -- env LD_DEBUG=files "$host" build refused.cl ""
has stderr "not for the rewriter"
lacks stderr clrewrite-passes
: >refusal.h
expect 0 clrewrite exec -- "$host" build refused.cl ""
has stderr "1 rewritten"
{ printf '#if !defined __SPIR__ && CLREWRITE_FAST\n#error\n#endif\n' && cat sum.cl; } >unbuilt.cl
same_results -DCLREWRITE_FAST=1 -- build unbuilt.cl ""
has stderr "the driver did not build its rewrite"
has stderr "ran: 1, of which 0 from rewritten"
sed 's/^__kernel/#if CLREWRITE_FAST\n__attribute__((reqd_work_group_size(3, 1, 1)))\n#endif\n&/' \
    sum.cl >unlaunched.cl
same_results -DCLREWRITE_FAST=1 -- build unlaunched.cl ""
has stderr "the kernel 'sum' runs as it was"

# A binary that the host saves under exec is the original's, and leads back to its source, unless
# an included file has changed since.
echo '#define FACTOR 19' >factor.h
runs_fast_path save including.cl saved.bin
cp layered saved
runs_fast_path load saved.bin
same saved alone
echo '#define FACTOR 23' >factor.h
same_results -- load saved.bin
has stderr "came from a binary"
rm factor.h

# A captured launch computes what the host's did, with no other file at hand.
replays() {
    expect 0 env -C "$1" sh -c 'clrewrite run ./*.cl --sum out'
    has stdout "$(cut -d' ' -f2 layered)"
}
same_results --capture "my captures" -- every every_argument.cl
has stderr "launches captured in my captures: 1"
has my\ captures/every-*.launch "again = same(out)"
replays "my captures"
same_results --capture linked -- link including.cl
replays linked
{ echo '#ifdef WANTED' && cat sum.cl && echo '#endif'; } >optional.cl
same_results --capture optional -- build optional.cl -DWANTED
expect 0 clrewrite verify optional/sum-*.cl
lacks stdout "changes nothing"

same_results --capture none --capture-limit 0 -- build sum.cl ""
has stderr "would pass --capture-limit"
same_results --capture none -- gated sum.cl
has stderr "waiting for a user event"
rmdir none || fail "a launch that was left out left files"

# The cache keeps to its limit, and drops what was used longest ago.
cache=$XDG_CACHE_HOME/clrewrite
mkdir "$cache/sources/old"
head -c 1000000 /dev/zero >"$cache/sources/old/old.cl"
touch -d yesterday "$cache/sources/old"
expect 0 clrewrite exec --cache-limit 1 --disable=widen-stores -- "$host" build sum.cl ""
[[ ! -e $cache/sources/old ]] || fail "the cache is past its limit"
expect 0 clrewrite exec --disable=widen-stores -- env LD_DEBUG=files "$host" build sum.cl ""
lacks stderr clrewrite-passes
expect 0 clrewrite exec --cache-limit 0 --disable=fuse-copies -- "$host" load saved.bin
same_results -- load saved.bin
has stderr "came from a binary"
