#!/bin/bash
# Mesa's rusticl, on its CPU device: a second compiler, and in version 22 a driver with no clock.
# shellcheck source=testsuite/tool/exec_lib.sh
. "$(dirname "$0")/exec_lib.sh"
export OCL_ICD_VENDORS=/etc/OpenCL/vendors/rusticl.icd RUSTICL_ENABLE=llvmpipe LP_CL=1

same_results -DCLREWRITE_FAST=1 --time -- build sum.cl ""
grep -qE ' yes +[0-9a-f]{8} +sum$' stderr || fail "the rewrite did not run: $(cat stderr)"
has_clock=true
! grep -q 'launches with no time: 1' stderr || has_clock=false

# This driver, unlike PoCL, does not look in the current folder for <name>.
mkdir far
echo '#define FACTOR 11' >far/factor.h
echo '#define FACTOR 19' >factor.h
{ echo '#include <factor.h>' && cat sum.cl; } >including.cl
same_results --inline-includes -- build including.cl -Ifar
has stderr "the driver may take either"

printf '[%s]\nglobal = 64\nn = %s\nin = random(global * n)\nout = zeros(global)\n' \
    edges '7 | 131' speed 1000 >sum.launch
# Mesa aborts on some hints before a `do` loop.
sed 's/for (uint i = 0; i < n; i++)/uint i = 0;\ndo/; s/id \* n + i\];/& while (++i < n);/' \
    sum.cl >do.cl
for kernel in sum.cl do.cl; do
    expect 0 clrewrite verify $kernel --launch sum.launch --no-oclgrind
    has stdout rusticl
done
if $has_clock; then
    expect 0 clrewrite bench sum.cl --no-oclgrind
    has stdout GB/s
else
    expect 3 clrewrite bench sum.cl --no-oclgrind
    has stdout "cannot be true"
    lacks stdout GB/s
fi
