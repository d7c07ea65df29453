# shellcheck shell=bash
# Inputs of a given size. Each function takes the size, and prints a kernel file.

# repeat COUNT TEXT: each @ in the text becomes the number of the repetition, and ^ the one before.
repeat() {
    local text=${2//&/'\&'}
    text=${text//$'\n'/'\n'}
    text=${text//@/'\2'}
    paste <(seq 0 $(($1 - 1))) <(seq "$1") | LC_ALL=C sed -E "s|(.*)\t(.*)|${text//^/'\1'}|"
}

kernel() {
    echo '__kernel void k(__global const uchar *in, __global uchar *out, int n) { uint h = 0;'
    cat
    echo 'out[0] = h; }'
}

unary_operators() { { echo 'h ='; repeat "$1" '~'; echo 'n;'; } | kernel; }
long_sum() { { echo 'h = n'; repeat "$1" '+ n'; echo ';'; } | kernel; }
else_ifs() { { repeat "$1" 'if (n == @) h = @; else'; echo 'h = 1;'; } | kernel; }
choices() { { echo 'h ='; repeat "$1" 'n == @ ? @ :'; echo '0;'; } | kernel; }
brackets() { { echo 'h ='; repeat "$1" '('; echo n; repeat "$1" ')'; echo ';'; } | kernel; }
blocks() { { repeat "$1" '{'; repeat "$1" '}'; } | kernel; }
nested_loops() { { repeat "$1" 'for (int i@ = 0; i@ < n; i@++)'; echo 'h += in[i1];'; } | kernel; }
long_condition() { printf '#if 1 %s\n#endif\n' "$(repeat "$1" '- -' | tr '\n' ' ') + 1"; }

macro_chain() {
    echo '#define M0 n'
    repeat "$1" '#define M@ M^'
    echo "for (int i = 0; i < M$1; i++) h += in[i];" | kernel
}

macro_bomb() {
    echo '#define M0(x) x x'
    repeat "$1" '#define M@(x) M^(M^(x))'
    echo "M$1(h++;)" | kernel
}

call_chain() {
    echo 'uint f0(__global const uchar *p) { return *p; }'
    repeat "$1" 'uint f@(__global const uchar *p) { return f^(p) + f^(p + 1); }'
    echo "for (int i = 0; i < n; i++) h += in[i] + f$1(in);" | kernel
}

variable_chain() {
    {
        echo 'int v0 = n;'
        repeat "$1" 'int v@ = v^ + v^;'
        echo "for (int i = 0; i < n; i++) h += in[v$1 + i];"
    } | kernel
}

many_functions() {
    repeat "$1" '__kernel void k@(__global const uchar *in, __global uchar *out, int n)
{ for (int i = 0; i < n; i++) out[i] = in[i] + @; }'
}

many_loops() { repeat "$1" 'for (int i = 0; i < n; i++) h = h * @ + in[i + @];' | kernel; }
long_run() { repeat "$1" 'h = h * 31 + in[@];' | kernel; }
long_store_run() { repeat "$1" 'out[@] = h + @;' | kernel; }

strided_lines() { repeat "$1" 'out[@ * n] = in[@ * n + 1];' | kernel; }

many_counters() {
    {
        repeat "$1" 'uint c@ = @;'
        echo 'for (int i = 0; i < n; i++) {'
        repeat "$1" 'h += in[c@]; c@++;'
        echo '}'
    } | kernel
}

many_macros() {
    repeat "$1" '#ifndef N@
#define N@ 64
#endif'
    repeat "$1" 'for (int i = 0; i < N@; i++) h = h * 31 + in[i];' | kernel
}

many_conditionals() {
    repeat "$1" '#ifdef TRACE
out[@] = h;
#endif
for (int i = 0; i < n; i++) h = h * @ + in[i];' | kernel
}

many_options() {
    repeat "$1" '#ifdef TRACE@
out[@] = h;
#endif
for (int i = 0; i < n; i++) h = h * @ + in[i];' | kernel
}

many_copies() {
    repeat "$1" '__local uchar t@[4];
event_t e@ = async_work_group_copy(t@, in + @, 4, 0); wait_group_events(1, &e@);' | kernel
}

copies_to_one_array() {
    { echo "__local uchar t[4 * $1 + 4]; event_t e;"
      repeat "$1" 'e = async_work_group_copy(t + 4 * @, in + @, 4, 0); wait_group_events(1, &e);'; } | kernel
}

many_row_loops() {
    repeat "$1" '__local uchar t@[16];
for (int r = 0; r < 4; r++) {
event_t e = async_work_group_copy(t@ + r * 4, in + r * n, 4, 0); wait_group_events(1, &e); }' | kernel
}

many_late_waits() {
    repeat "$1" '__kernel void k@(__global int *in) { __local int t[4];
event_t e = async_work_group_copy(t, in, 4, 0); in[9] = t[1]; wait_group_events(1, &e); }'
}

many_missing_waits() {
    repeat "$1" '__local uchar t@[4];
event_t e@ = async_work_group_copy(t@, in + @, 4, 0);
if (n > @) h += t@[1];' | kernel
}
