#!/bin/bash
# exec reaches a host that links its loader and one that opens it, and changes no platform's place.
#
# Usage: loaders.sh [LOADER...]. By default, the system's.
loaders=()
for loader; do
    loaders+=("$(realpath "$loader")")
done
# shellcheck source=testsuite/tool/exec_lib.sh
. "$(dirname "$0")/exec_lib.sh"
mkdir vendors linked
cp "$OCL_ICD_VENDORS" vendors
export OCL_ICD_VENDORS=$SCRATCH/vendors/

# reaches LOADER
reaches() {
    host=$BUILD/testsuite/exec-host runs_fast_path build sum.cl ""
    ((${#loaders[@]} == 0)) || ! has_oclgrind ||
        echo /usr/lib/oclgrind/liboclgrind-rt-icd.so >vendors/oclgrind.icd
    host=$BUILD/testsuite/exec-opener runs_fast_path "$1" sum.cl
    rm -f vendors/oclgrind.icd
}

if ((${#loaders[@]} == 0)); then
    reaches libOpenCL.so
    # A loader that is not told of layers is like one that knows none.
    before=(env -u OPENCL_LAYERS)
    reaches libOpenCL.so.1
    before=(env -u LD_PRELOAD)
    reaches libOpenCL.so.1
fi
for loader in "${loaders[@]}"; do
    ln -sf "$loader" linked/libOpenCL.so.1
    LD_LIBRARY_PATH=$SCRATCH/linked reaches "$loader"
    if grep -q OPENCL_LAYERS "$loader"; then
        before=(env -u LD_PRELOAD)
        LD_LIBRARY_PATH=$SCRATCH/linked reaches "$loader"
        before=()
    fi
    echo "exec works under $loader"
done
