#!/bin/bash
# bench and tune. No check here depends on speed, beyond a thousandfold difference in work.
# shellcheck source=testsuite/runtime/lib.sh
. "$(dirname "$0")/lib.sh"

{ hash_launch edges 5 '7 | 70' && hash_launch speed 256 100; } >hash.launch
variant hash.cl 'BEFORE for (volatile int spin = 0; spin < 100000; spin++)' >slow.cl
copy_without_libclang
expect 0 "$BARE" bench slow.cl hash.cl --launch hash.launch --device cpu --min-speedup 2
for label in 'device: ' 'hash [speed]' 'build ms' 'upload' 'GB/s' '95% interval' 'control: ' ', faster'; do
    has stdout "$label"
done
expect 1 "$BARE" bench hash.cl slow.cl --device cpu --min-speedup 0.9 --format=json
has stdout '"fell_short": true'
variant hash.cl 'AFTER out[id]++' >wrong.cl
expect 1 "$BARE" bench hash.cl wrong.cl --device cpu
lacks stdout 'speed-up'
expect 0 clrewrite bench hash.cl hash.cl --device cpu --infer
has stdout 'hash [speed.hash]'
has stdout 'the launch was inferred'
has stdout "of the device's limit"

# A width follows the grid, a count does not, and the buffers are large enough for Oclgrind.
cat >window.cl <<'END'
__kernel void k(__global const uchar *in, __global uint *out, int width, int side)
{
    int x = get_global_id(0), y = get_global_id(1);
    for (int i = 0; i < side * side; i++)
        out[y * width + x] += in[(y + i / side) * (width + side) + x + i % side];
}
END
expect 0 clrewrite launch window.cl --device oclgrind --only speed.k -o window.launch
for line in 'global = 32, 32' 'width = 32' 'side = 8'; do
    has window.launch "$line"
done
expect 0 clrewrite verify window.cl window.cl --device oclgrind --only speed

# The options that tune prints give its output again.
sed 's/STEP;/h = h * 31 + p[i];/; s/; i < n/i = 0&/' hash.cl >plain.cl
cp hash.launch plain.launch
reproduces() {
    eval "expect 0 clrewrite plain.cl -o again.cl $(sed -n 's/^options: //p' stdout)"
    same "$1" again.cl
}
expect 0 clrewrite tune plain.cl -o tuned.cl --device cpu
has stdout 'every site off'
has stdout '=16'
reproduces tuned.cl

expect 0 clrewrite tune plain.cl --write-candidates candidates
expect 0 "$BARE" tune plain.cl --candidates candidates -o remote.cl --device cpu
reproduces remote.cl
expect 2 "$BARE" tune hash.cl --candidates candidates -o none.cl
has stderr 'another text'
expect 2 "$BARE" tune plain.cl -o none.cl
echo >>candidates/candidate-1.cl
expect 2 "$BARE" tune plain.cl --candidates candidates -o none.cl
has stderr 'has changed'

# Candidates of our own making, so that the winner is certain: one is fast, and one does not build.
stage_candidates() {
    rm -rf staged && mkdir staged
    local list='' number=0
    for file in slow.cl "$@"; do
        cp "$file" staged/candidate-$number.cl
        list+="${list:+,}{\"sha1\": \"$(sha1sum <"$file" | cut -c1-40)\", \"choices\": [\"site=$file\"]}"
        number=$((number + 1))
    done
    echo "{\"version\": 1, \"sha1\": \"$(sha1sum <slow.cl | cut -c1-40)\", \"options\": [], \"candidates\": [$list]}" \
        >staged/candidates.json
}
echo broken >broken.cl
stage_candidates broken.cl hash.cl
expect 0 "$BARE" tune slow.cl --candidates staged --launch hash.launch -o won.cl --device cpu --no-oclgrind
same won.cl hash.cl
has stdout 'left out (site=broken.cl)'
has stdout 'hash: equivalent in 3 launches'
variant hash.cl 'AFTER out[id] += n == 7' >subtle.cl
stage_candidates subtle.cl
expect 1 "$BARE" tune slow.cl --candidates staged --launch hash.launch -o none.cl --device cpu --no-oclgrind
[[ ! -e none.cl ]] || fail "a wrong winner was written"
