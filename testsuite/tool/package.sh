#!/bin/bash
# The .deb names what it needs, and its files work by themselves.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

expect 0 cpack --config "$BUILD/CPackConfig.cmake" -B packages
dpkg-deb --field packages/*.deb Depends >depends
for package in libclang1- libclang-common- ocl-icd-libopencl1 libglib2.0 libjansson4; do
    has depends "$package"
done

dpkg-deb --extract packages/*.deb root
expect 0 root/usr/bin/clrewrite verify root/usr/share/doc/clrewrite/docs/example/hash.cl
has stdout equivalent

cp -r root/usr/share/doc/clrewrite/docs/tutorial .
expect 0 make -C tutorial host
ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0 expect 0 env -C tutorial "$SCRATCH/root/usr/bin/clrewrite" \
    exec --tune --budget 1 -- ./host
has stderr "product, 256x256: "
