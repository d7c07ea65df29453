#!/bin/bash
# Inputs and outputs as people have them. Whatever fails, nothing is lost.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
cp "$TESTSUITE"/tool/kernels/{sum,no_wait}.cl .
expect 0 clrewrite sum.cl -o wanted.cl
! cmp -s sum.cl wanted.cl || fail "the sample is not rewritten"
echo precious >old

# refused MESSAGE COMMAND...: the command fails, and out/kept.cl is as it was, and alone.
mkdir out
refused() {
    cp old out/kept.cl
    expect 2 "${@:2}"
    has stderr "$1"
    same old out/kept.cl
    [[ $(ls -A out) == kept.cl ]] || fail "left behind: $(ls -A out)"
}

refused "absent.cl: error: cannot read: No such file" clrewrite absent.cl -o out/kept.cl
refused "Is a directory" clrewrite out -o out/kept.cl
refused "limit of 64 MiB" clrewrite /dev/zero -o out/kept.cl
printf '__kernel void k(void)\n{\n\tint x = ;\n}\n' >broken.cl
refused "broken.cl:3:10: error: " clrewrite broken.cl -o out/kept.cl
has stderr $'\t        ^'
iconv -t UTF-16 sum.cl >wide.cl
refused UTF-16 clrewrite wide.cl -o out/kept.cl
refused "cannot write: No such file" clrewrite sum.cl -o out/absent/new.cl
refused "cannot write: Is a directory" clrewrite sum.cl -o out
refused "cannot write: No space left" clrewrite sum.cl -o /dev/full
refused "cannot write: No space left" sh -c 'clrewrite sum.cl >/dev/full'
refused "cannot write: File too large" sh -c 'ulimit -f 1; clrewrite sum.cl -o out/kept.cl'

# A full disk, and signals, in the very call that puts the kernel on the disk.
# LeakSanitizer cannot run under a tracer.
tampered=(env "ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0" strace -o /dev/null)
refused "No space left" "${tampered[@]}" -e inject=write:error=ENOSPC:when=1 \
    clrewrite sum.cl -o out/kept.cl
expect 143 "${tampered[@]}" -e inject=write:signal=TERM:when=1 clrewrite sum.cl -o out/kept.cl
same wanted.cl out/kept.cl
[[ $(ls -A out) == kept.cl ]] || fail "an interrupt left $(ls -A out)"
cp old out/kept.cl
expect 137 "${tampered[@]}" -e inject=write:signal=KILL:when=1 clrewrite sum.cl -o out/kept.cl
same old out/kept.cl

expect 1 clrewrite no_wait.cl -o out/kept.cl --Werror
same old out/kept.cl
expect 0 clrewrite no_wait.cl -o out/kept.cl
has stderr "[missing-wait]"
has stderr "repairs 1 of 1 finding"
expect 1 clrewrite check no_wait.cl sum.cl -o unwritten.cl -MD
[[ ! -s stdout && ! -e unwritten.cl && ! -e unwritten.d ]] || fail "check wrote something"
expect 2 clrewrite check absent.cl no_wait.cl
has stderr "[missing-wait]"

# Pipes and devices.
clrewrite - <sum.cl | same - wanted.cl
clrewrite <(cat sum.cl) -o /dev/stdout | same - wanted.cl
{ echo before && clrewrite sum.cl -o /dev/stdout && echo after; } >between
{ echo before && cat wanted.cl && echo after; } | same - between
mkfifo fifo
clrewrite sum.cl -o fifo &
same fifo wanted.cl
wait $!

# Links stay links, and permissions stay.
mkdir links
ln -s ../target.cl links/dangling.cl
ln -s dangling.cl links/chain.cl
expect 0 clrewrite sum.cl -o links/chain.cl
same wanted.cl target.cl
chmod 664 target.cl
(umask 077 && clrewrite no_wait.cl -o links/chain.cl 2>/dev/null)
[[ -L links/chain.cl && -L links/dangling.cl && $(stat -c %a target.cl) == 664 ]] ||
    fail "a link or a mode was lost"
ln -s loop loop
expect 2 clrewrite sum.cl -o loop

# The input as its own output.
cp sum.cl own.cl
expect 2 clrewrite own.cl -o own.cl --emit=c
expect 2 clrewrite own.cl -o new.cl -MF own.cl
expect 2 clrewrite -i own.cl broken.cl
same sum.cl own.cl
expect 0 clrewrite own.cl -o ./own.cl
same wanted.cl own.cl
cp sum.cl other.cl
touch -d 2001-01-01 own.cl
expect 0 clrewrite -i own.cl other.cl
same wanted.cl other.cl
[[ own.cl -ot sum.cl ]] || fail "-i touched a file that it did not change"
echo '#include "sum.cl"' >outer.cl
expect 2 clrewrite outer.cl -o sum.cl
has stderr "would replace a source"

for name in "with space" "ядро/核" $'latin\xe9' "-dash" "it's \"a\" \$name"; do
    mkdir -p -- "$name"
    cp -- sum.cl "$name/in.cl"
    LC_ALL=C expect 0 clrewrite -o "$name/out.cl" -- "$name/in.cl"
    same wanted.cl "$name/out.cl"
done

# Parallel jobs, even with one output between them.
printf '%%.out:\n\tclrewrite sum.cl -o $@ && clrewrite sum.cl -o shared.cl\n' >Makefile
expect 0 make -j8 {1..8}.out
for output in {1..8}.out shared.cl; do
    same wanted.cl "$output"
done

# A host's options, in any position, steer the parse and stay out of the output.
mkdir "my headers"
echo '#define FROM_HEADER 1' >"my headers/h.h"
echo '#define FROM_PRELUDE 1' >prelude.h
printf '#include <h.h>\n#if A + B + FROM_HEADER + FROM_PRELUDE != 5 || C\n#error\n#endif\n' >macros.cl
expect 0 clrewrite -D A=1 -DC macros.cl --options '-D B=2 -I "my headers" -cl-nv-verbose -w' \
    -UC -include prelude.h -cl-std=CL2.0 --options ''
same macros.cl stdout
