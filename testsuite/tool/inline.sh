#!/bin/bash
# --inline-includes: with no header at hand and under any macros, the output preprocesses to the
# same tokens as the input.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
mkdir -p src/sub lib out

tokens() {
    cpp -w -P -undef -nostdinc -xc "$@" | tr -d '[:space:]'
}

# inlines NAME [OPTION...]
inlines() {
    local input=src/$1 output=out/$1 macros
    expect 0 clrewrite "$input" -o "$output" --inline-includes -Ilib -MD "${@:2}"
    for macros in -UA -DA -DB "-DA -DB"; do
        # shellcheck disable=SC2086
        tokens "$input" -Ilib "${@:2}" $macros >wanted && tokens "$output" "${@:2}" $macros >got
        diff wanted got || fail "$input differs under $macros"
    done
    expect 0 clrewrite "$output" --inline-includes "${@:2}"
    same stdout "$output"
}

copies() {
    [[ $(grep -c "$2" "$1") == "$3" ]] || fail "$1 does not have $3 of '$2'"
}

printf '// Guarded.\n#ifndef G\n#define G\ntypedef struct { int i; } Guarded;\n#endif\n' >lib/guarded.h
printf '\xef\xbb\xbf#pragma once\r\n#include <guarded.h>\r\nenum { ONCE = __LINE__ }; // end' >src/sub/once.h
printf '#include "once.h"\nenum { NEAR = __LINE__ };\n' >src/sub/near.h
printf '#include "near.h"\nenum { SKIPPED = __LINE__ };\n#define LAST \\\n' >src/sub/skipped.h
cat >src/all.cl <<'END'
#ifdef A
#  include "sub/skipped.h" /* a comment
                              of two lines */
enum { IN_A = __LINE__ };
#elif defined B
enum { IN_B = __LINE__ };
#endif
enum { AFTER = __LINE__ };
#define NAME "sub/once.h"
#include NAME
#include "sub/../sub/once.h"
#include <guarded.h> // kept
#ifdef __cplusplus
#include <cstdint>
#endif
enum { END = __LINE__ };
END
inlines all.cl
copies out/all.cl '} Guarded' 2
has out/all.cl "// kept"
has out/all.cl "#include <cstdint>"
lacks out/all.cl $'\r'
has out/all.d sub/near.h

sed 's/$/\r/' src/all.cl >src/dos.cl
inlines dos.cl
sed 's/$/\r/' out/all.cl | same - out/dos.cl

# Files that are meant to be read again.
echo 'int NAME(void) { return 1; }' >src/template.h
printf '#ifndef AGAIN\n#define AGAIN\nvoid again(void);\n#endif\n' >src/again.h
cat >src/twice.cl <<'END'
#ifndef INSIDE
#define INSIDE
#define NAME first
#include "twice.cl"
#undef NAME
#undef AGAIN
#define NAME second
#include "twice.cl"
#else
#include "template.h"
#include "again.h"
#endif
END
inlines twice.cl

# Guards cut a cycle, and keep a lattice of headers from growing without bound.
for i in {1..30}; do
    printf '#if !defined(H%d)\n#define H%d\n' "$i" "$i" >"lib/h$i.h"
    printf '#include "h%d.h"\n' $((i % 30 + 1)) $(((i + 1) % 30 + 1)) >>"lib/h$i.h"
    printf 'enum { E%d };\n#endif\n' "$i" >>"lib/h$i.h"
done
echo '#include "h1.h"' >src/lattice.cl
inlines lattice.cl
copies out/lattice.cl 'enum' 30

echo '#include "sub/once.h"' | tee src/prelude.h >src/fragment.cl
inlines fragment.cl -include src/prelude.h -Ilib
lacks out/fragment.cl ONCE

echo '#include PICK' >src/pick.h
printf '#define PICK "%s"\n#include "pick.h"\n#undef PICK\n' again.h template.h >src/varying.cl
expect 2 clrewrite src/varying.cl --inline-includes
has stderr "pick.h:1:1: error: cannot inline"

# What was inlined is rewritten, and is reported where it was written.
cp "$TESTSUITE"/tool/kernels/{sum,no_wait}.cl lib
printf '#include "%s"\n' sum.cl no_wait.cl >src/kernels.cl
expect 0 clrewrite src/kernels.cl -Ilib --inline-includes --explain -o out/kernels.cl
has stderr "lib/no_wait.cl:7:"
has stderr "lib/sum.cl:10:"
has out/kernels.cl wait_group_events
has out/kernels.cl CLREWRITE_FAST

# An include guard is no reason to leave a loop alone, as another #if might be.
printf '#ifndef TYPES\n#define TYPES\ntypedef uchar Byte;\n#endif\n' >lib/types.h
printf '#pragma once\n#define STEP 1\n' >lib/step.h
{ printf '#include "%s"\n' types.h step.h && sed 's/uchar/Byte/; s/i++/i += STEP/' lib/sum.cl; } >src/typed.cl
expect 0 clrewrite src/typed.cl -Ilib --inline-includes --explain
has stderr "loop widened"
