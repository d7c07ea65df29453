#!/bin/bash
# Patches, C headers, make rules and reports, each read by the tool that it is meant for.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
cp "$TESTSUITE"/tool/kernels/{sum,no_wait}.cl .

mkdir -p repository/src
git init -q repository
sed 's/$/\r/' sum.cl >"repository/src/dos line ends.cl"
head -c -1 no_wait.cl >'repository/src/"ядро".cl'
: >repository/src/empty.cl
cp -r repository/src wanted
expect 0 clrewrite -i wanted/*.cl
(cd repository && clrewrite --diff ./src/d*.cl "$PWD"/src/\"*.cl src/empty.cl >../patch 2>/dev/null)
git -C repository apply --whitespace=nowarn ../patch
diff -r wanted repository/src
expect 0 clrewrite --diff wanted/*.cl
same stdout /dev/null

# Longer than any string that MSVC takes, with text that would break a literal.
{
    printf '// "quoted" \\x41 ??= */ \xe9\xff\r\n'
    printf '// %0100d\n' {1..700}
    cat sum.cl
} >3-big.cl
expect 0 clrewrite 3-big.cl -o big.h --emit=c
expect 0 clrewrite sum.cl -o named.h --emit=c --symbol named
cat >print.c <<'END'
#include <stdio.h>
#include "big.h"
#include "big.h"
#include "named.h"
int main(void) { return fputs(kernel_3_big_cl, stdout) < 0 || named[sizeof named - 1]; }
END
cc -std=c89 -pedantic -Wall -Werror print.c -o print
./print >printed
clrewrite 3-big.cl | same - printed
expect 2 clrewrite sum.cl --emit=c --symbol 'a[1]'
expect 2 clrewrite sum.cl --emit=c --symbol int
cp sum.cl int
expect 0 clrewrite int --emit=c -o int.c
has int.c "kernel_int[]"
cc -fsyntax-only int.c

header='odd $ #1: a|b%c=d%/h.h'
mkdir "${header%/*}"
touch "$header"
echo '#include "h.h"' >k.cl
printf '%s\n' 'my\ out.cl: ; touch "$@"' 'include my\ out.d' >Makefile
expect 0 clrewrite k.cl -I "${header%/*}" -o "my out.cl" -MD -MP
expect 0 make -q
touch -d '1 minute' "$header"
expect 1 make -q
rm "$header"
expect 0 make
expect 0 clrewrite sum.cl -o out.cl -MF rule -MT other
has rule "other: sum.cl"
cp sum.cl 'in=|%.cl'
expect 0 clrewrite 'in=|%.cl' -o 'out=|%.cl' -MF rule
cat >Makefile <<'END'
all: out$(strip =)\|%.cl
out%.cl: ; true
include rule
END
expect 0 make -q
touch -d '1 minute' 'in=|%.cl'
expect 1 make -q
expect 0 clrewrite 'in=|%.cl' -o 'out=|%.cl' -MF rule --ninja
has rule 'out=|%.cl: in=|%.cl'

# holds FILTER: jq's filter is true of the last output.
holds() {
    jq -e "$1" stdout >/dev/null || fail "not $1:"$'\n'"$(cat stdout)"
}
odd=$'a "<b>" & \xe9\x01.cl'
sed 's|out\[me\] =|/* é */ &|' no_wait.cl >"$odd"

expect 2 clrewrite check --format=json "$odd" sum.cl absent.cl
same stderr /dev/null
holds '[.files[].status] == ["faulty", "clean", "error"]'
holds '.files[1] | .changed and .sites[0].pass == "widen-loads"'
holds '.diagnostics[0] | .rule == "missing-wait" and .line == 7 and .repaired and .notes[0].line == 6'
holds '.diagnostics[0].file == "a \"<b>\" & \ufffd\u0001.cl"'
holds '.diagnostics[1] | .severity == "error" and .file == "absent.cl"'
column=$(jq '.diagnostics[0].column' stdout)

expect 1 clrewrite check --format sarif "$PWD/$odd"
holds '.version == "2.1.0" and (.runs[0] | .results[0].ruleId == .tool.driver.rules[0].id)'
holds ".runs[0].results[0].locations[0].physicalLocation == {
    artifactLocation: {uri: \"a%20%22%3Cb%3E%22%20%26%20%E9%01.cl\"},
    region: {startLine: 7, startColumn: $((column - 1))}}"
expect 0 clrewrite check --format=sarif sum.cl
holds '.runs[0].results == []'
echo 'kernel void k(void) {' >open.cl
expect 2 clrewrite check --format=sarif open.cl no_wait.cl
holds '.runs[0] | .invocations[0].executionSuccessful and .results[-1].ruleId == "missing-wait"'
holds '.runs[0].results[0] | .ruleId == "bad-input" and (.message.text | contains("}}"))'

expect 1 clrewrite check --format=junit "$odd" sum.cl
xmllint --xpath 'concat(//@tests, //@failures, //failure)' stdout >text
has text '21a "<b>" & '
has text "[missing-wait]"

on_terminal=(env TERM=xterm script -qec "clrewrite check no_wait.cl" /dev/null)
NO_COLOR='' expect 1 "${on_terminal[@]}" </dev/null
has stdout $'\e[1;35m warning'
NO_COLOR=1 expect 1 "${on_terminal[@]}" </dev/null
lacks stdout $'\e'
