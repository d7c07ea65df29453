// Kernels that keep their launch, each under the reason that --explain gives.
#define KERNEL(name) __kernel void name(__global uint *in, __global uint *out, int n)

// at a barrier
KERNEL(meets) { barrier(CLK_GLOBAL_MEM_FENCE); out[get_global_id(0)] = 1; }
// uses local memory
KERNEL(shares) { __local uint own[64]; own[get_local_id(0)] = n; out[get_global_id(0)] = own[get_local_id(0)]; }
// reqd_work_group_size
__attribute__((reqd_work_group_size(8, 2, 1))) KERNEL(insists) { out[get_global_id(0)] = 1; }
// it prints
KERNEL(prints) { if (n < 0) printf("%d", n); }
// through a fence, an exchange or a volatile access
KERNEL(spins) { while (n < 0 && *(volatile __global uint *)in) {} }
// through an atomic in a loop
KERNEL(polls) { while (n < 0 && atomic_add(in, 0)) {} }
// 'clrewrite off' region
// clrewrite off
KERNEL(shielded) { out[get_global_id(0)] = 1; }
// clrewrite on
