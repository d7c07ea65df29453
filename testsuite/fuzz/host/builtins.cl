// The built-ins that kernels over bytes call, for running them as plain functions.
extern size_t work_item(void);

#define __kernel
#define get_global_id(dimension) work_item()
// A group is one work-item, whose private memory serves as local memory.
#define __local
#define get_work_dim() 1
#define get_local_id(dimension) 0
#define get_local_size(dimension) 1
#define atomic_max(p, value) (*(p) = max(*(p), value))
#define barrier(flags) (void)0
#define mul24(a, b) ((a) * (b))
#define mad24(a, b, c) ((a) * (b) + (c))
#define min(a, b) __builtin_elementwise_min(a, b)
#define max(a, b) __builtin_elementwise_max(a, b)
#define upsample(high, low) ((ulong)(high) << 32 | (uint)(low))
#define rotate(value, bits) __builtin_rotateleft16(value, bits) // only ever of a ushort
#define atomic_xor(p, value) (*(p) ^= (value))
#define vstore2(value, offset, p) ((p)[2 * (offset)] = (value).x, (p)[2 * (offset) + 1] = (value).y)
