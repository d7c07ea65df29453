#!/bin/bash
# Launches changed under exec: by force, and by profiles.
# shellcheck source=testsuite/tool/exec_lib.sh
. "$(dirname "$0")/../tool/exec_lib.sh"
cp "$TESTSUITE"/launches/*.cl .
host=$BUILD/testsuite/launch-host
force=(-DCLREWRITE_FAST=1 --explain --)

same_results "${force[@]}" changed.cl -DSCALE=2 auvwx stencil disguised
has stderr "'stencil', launched with 32x6 work-items, runs with 16x2 work-items in one, words"
has stderr "[coarsen]"
has stderr "'disguised' keeps its launch: its variant was not built by the driver"
[[ $(grep -c "stencil.*status 0" layered) == 1 ]] || fail "an invalid launch ran"
same_results --disable=coarsen "${force[@]}" changed.cl -DSCALE=2 a sideways
has stderr "dimension 1 first, groups of 4x2 [regroup]"
same_results --disable=coarsen,regroup "${force[@]}" changed.cl -DSCALE=2 a sideways
lacks stderr "another launch"
# The model changes nothing on a CPU.
same_results --explain -- changed.cl -DSCALE=2 a sideways
lacks stderr "another launch"

same_results "${force[@]}" kept.cl "" a meets
lacks stderr "another launch"
while read -r reason; do
    has stderr "$reason"
done < <(sed -n '3,$s|^// ||p' kept.cl | grep -v '^clrewrite o')

# A kernel with nothing to try is stored as such, though none of its data fits the limit.
tune=(--tune --profile "the team's" --budget 60 --capture-limit 0 --)
same_results "${tune[@]}" kept.cl "" a meets
has stderr "meets, 32x6: as exec runs it anyway"
profile=$(echo "the team's"/meets-*.profile)
has "$profile" "version=1"
has "$profile" "plan=usual"
same_results "${tune[@]}" kept.cl "" a meets
has stderr "(tuned before)"
# No profile can change a launch that must stay.
sed -i 's/^plan=.*/plan=lanes=4x1 group=4x1x1/' "$profile"
same_results --profile "the team's" -- kept.cl "" a meets
lacks stderr "as tuned"

expect 0 clrewrite exec --time --format=json -- "$host" changed.cl -DSCALE=2 a in_place
own="the team's/in_place-$(sed -n 's/.*"program": "\(.*\)",/\1/p' stdout).profile"
{ printf '\xef\xbb\xbf' && sed 's/^plan=.*/plan=lanes=4x2 word=16 distinct group=4x2x1 loops=off/; s/$/\r/' "$profile"; } >"$own"
same_results --profile "the team's" --explain -- changed.cl -DSCALE=2 a in_place
has stderr "runs as tuned with 4x2 work-items in one"
# Not for buffers that overlap, nor for another size, source or version.
same_results --profile "the team's" -- changed.cl -DSCALE=2 ef in_place
lacks stderr "as tuned"
same_results --profile "the team's" -- changed.cl -DSCALE=2 c in_place
has stderr "tuned for other sizes or devices"
same_results --profile "the team's" -- changed.cl -DSCALE=3 a in_place
has stderr "it is for another source or other build options"
sed -i s/version=1/version=2/ "$own"
same_results --profile "the team's" -- changed.cl -DSCALE=2 a in_place
has stderr "is ignored: it is not a profile of version 1"
expect 2 clrewrite exec --profile missing -- true
expect 2 clrewrite exec --budget 5 -- true

# An interrupt ends the search, but not before its table.
set -m
clrewrite exec --tune -- "$host" changed.cl -DSCALE=2 a stencil >stdout 2>stderr &
until grep -q "tuning 'stencil'" stderr || ! kill -0 $!; do sleep 0.05; done
kill -INT $!
wait $! || fail "an interrupt lost the program's status"
grep -qE "cut short|interrupted" stderr || fail "the interrupt went unnoticed: $(cat stderr)"
set +m

# A budget too small for any candidate leaves the launch for the next run.
same_results --tune --profile hurried --budget 0.001 -- changed.cl -DSCALE=2 a stencil
has stderr "since --budget ran out: 1; run again"
lacks stderr "the results are in"

needs_oclgrind
export OCL_ICD_VENDORS=/usr/lib/oclgrind/liboclgrind-rt-icd.so
same_results "${force[@]}" changed.cl -DSCALE=2 abcd queries stencil sideways records splats
has stderr "another launch: 5"
lacks stderr "Kernel: "
# one_flag races between groups on purpose, so its results repeat only if they take turns.
OCLGRIND_NUM_THREADS=1 same_results "${force[@]}" changed.cl -DSCALE=2 a one_flag unnamed strays early
has stderr "another launch: 3"
has stderr "'early' keeps its launch: its variant did not compile: use of undeclared identifier"
same_results -- changed.cl "-DSCALE=2 -D CLREWRITE_FAST" a sideways
has stderr "another launch: 1"
for options in "-DCLREWRITE_FAST=1 -DCLREWRITE_FAST=0" -DNO_CLREWRITE_FAST; do
    same_results -- changed.cl "-DSCALE=2 $options" a sideways
    lacks stderr "another launch"
done
expect 0 clrewrite changed.cl -DSCALE=2 --variant 'strays argument 1x1x1 lanes=4x1 distinct'
lacks stdout restrict
same_results "${force[@]}" changed.cl -DSCALE=2 aef in_place
has stderr "another launch: 1"
