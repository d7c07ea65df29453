#!/bin/bash
# debian.sh FOLDER [N]: the spelling test, on every Nth kernel of the larger Debian packages and on
# all those of the smaller. FOLDER keeps the packages.
CACHE=$(realpath -m "$1") EVERY=${2:-1}
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=testsuite/spelling/compare.sh
. "$TESTSUITE/spelling/compare.sh"

SCIENCE='NIMAGE=1024 NBINS=64 WORKGROUP_SIZE=64'
declare -A MACROS=([darktable]='' [piglit]='' [python3-silx]=$SCIENCE [python3-pyfai]=$SCIENCE
    [hashcat-data]='KERNEL_STATIC INCLUDE_PATH=. XM2S(x)=#x M2S(x)=XM2S(x) LOCAL_MEM_TYPE=1 VENDOR_ID=64
        VECT_SIZE=1 DEVICE_TYPE=2 DGST_R0=0 DGST_R1=3 DGST_R2=2 DGST_R3=1 DGST_ELEM=4 KERN_TYPE=0
        ATTACK_EXEC=11 ATTACK_KERN=0 ATTACK_MODE=0 FIXED_LOCAL_SIZE=64 FIXED_LOCAL_SIZE_COMP=64
        SCRYPT_N=1024 SCRYPT_R=1 SCRYPT_P=1 SCRYPT_TMTO=1 SCRYPT_TMP_ELEM=8')

mkdir -p "$CACHE"
touch "$CACHE/for_eclipse.h" # silx and pyFAI include it, and their hosts strip the line
for package in "${!MACROS[@]}"; do
    if [[ ! -d $CACHE/$package ]]; then
        apt-get -qq download "$package"
        dpkg -x "$package"_*.deb "$CACHE/$package"
    fi
    read -r -d '' -a macros <<<"${MACROS[$package]}" || true
    mapfile -t files < <(find "$CACHE/$package" -name '*.cl' | sort)
    step=$((${#files[@]} > 100 ? EVERY : 1))
    for ((i = 0; i < ${#files[@]}; i += step)); do
        compare_spellings "-I${files[i]%/*}" "-I$CACHE" "${macros[@]/#/-D}" -- "${files[i]}"
    done
done
conclude
