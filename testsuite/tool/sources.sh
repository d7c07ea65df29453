#!/bin/bash
# Kernels in C++ wrappers, and programs that are joined from several files.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

HASH='__kernel void hash(__global const uchar *in, __global uint *out, uint n)
{
    uint h = 17;
    for (uint i = 0; i < n; i++)
        h = h * 31 + in[get_global_id(0) * n + i];
    out[get_global_id(0)] = h;
}'
NO_WAIT='__kernel void stage(__global const int *in, __global int *out, __local int *tile)
{
    event_t copied = async_work_group_copy(tile, in, 64, 0);
    out[get_global_id(0)] = tile[get_local_id(0)];
}'

# A raw string is rewritten in place, to what its text alone would give.
printf '\n%s\n' "$HASH" >bare.cl
expect 0 clrewrite bare.cl -o bare.fast.cl
printf '// Say R"( here.\nconst char *kernel = R"CL(\n%s\n)CL";\n' "$HASH" >raw.cl
cp raw.cl raw.before
expect 0 clrewrite -i raw.cl
{ printf '// Say R"( here.\nconst char *kernel = R"CL(' && cat bare.fast.cl && echo ')CL";'; } >wanted
diff wanted raw.cl || fail "the raw string does not hold the rewrite"
expect 0 clrewrite --diff raw.cl
[[ ! -s stdout ]] || fail "a second rewrite changes the raw string"
printf '[small]\nglobal = 4\nn = 70\nin = random(global * n)\nout = zeros(global)\n' >raw.launch
expect 0 clrewrite verify raw.before raw.cl --launch raw.launch --device cpu --no-oclgrind
expect 0 clrewrite raw.before --emit=c
lacks stdout 'Say R'

# Long kernels come as several strings. Each keeps its own text, and lines are the file's.
printf 'R"(\r\n%s\r\n)"\r\n// between\r\nR"(\r\n%s\r\n)"\r\n' "$HASH" "$NO_WAIT" >two.cl
expect 1 clrewrite check two.cl
has stderr 'two.cl:15:'
expect 0 clrewrite two.cl -o two.fast.cl
sed -n '/between/,$p' two.fast.cl >second
has second 'wait_group_events'
lacks second 'void hash'
expect 0 clrewrite check two.fast.cl

# A macro's argument takes repairs, but nothing that needs a directive.
printf 'STRINGIFY(\n\\n#define WIDTH 64\\n\n%s\n%s\n)\n' "$HASH" "${NO_WAIT/64/WIDTH}" >macro.cl
expect 0 clrewrite macro.cl -o macro.fast.cl
has stderr 'macro.cl:13:'
has stderr 'cannot hold a directive'
has macro.fast.cl 'wait_group_events'
diff <(grep -v wait_group_events macro.fast.cl) macro.cl || fail "more than the repair has changed"

printf 'R"(\n%s\n' "$HASH" >unended.cl
expect 2 clrewrite check unended.cl
has stderr 'unended.cl:1:'

# Joined files make one program, and messages name the file that holds the cause.
printf '\xEF\xBB\xBF#define WIDTH 64 // no line end' >'common part.cl'
printf '// Wrapped.\nR"(\n%s\n)"\n' "${NO_WAIT/64/WIDTH}" >stage.cl
expect 2 clrewrite check 'common part.cl' stage.cl bare.cl
expect 1 clrewrite check --join 'common part.cl' stage.cl bare.cl
has stderr 'stage.cl:6:'
expect 0 clrewrite check --join 'common part.cl' stage.cl bare.cl --disable missing-wait
expect 0 clrewrite --join 'common part.cl' stage.cl bare.cl -o program.cl -MD
has program.cl 'wait_group_events'
has program.cl 'CLREWRITE_FAST'
has program.d 'stage.cl'
expect 0 clrewrite check program.cl
expect 2 clrewrite check --join absent.cl bare.cl
has stderr 'absent.cl: error'
expect 2 clrewrite --join 'common part.cl' stage.cl -i
for source in stage.cl 'common part.cl'; do
    expect 2 clrewrite --join 'common part.cl' stage.cl -o "$source"
    has stderr 'would replace a source'
done
