// The built-ins that random kernels and their rewrites call, for running them as plain functions.
size_t host_local_id(uint), host_local_size(uint), host_group_id(uint);
size_t host_global_id(uint), host_global_size(uint), host_global_offset(uint);
void host_barrier(void), host_wait(int, size_t);
event_t host_copy(size_t, size_t, size_t, size_t, size_t, event_t);
float host_from_half(ushort);
ushort host_to_half(double);

#ifndef HOST_HAS_GROUPS
// A group is one work-item, whose private memory serves as local memory.
#define __kernel
#define __local
#endif

#define get_work_dim() 1
#define get_local_id(dimension) host_local_id(dimension)
#define get_local_size(dimension) host_local_size(dimension)
#define get_group_id(dimension) host_group_id(dimension)
#define get_global_id(dimension) host_global_id(dimension)
#define get_global_size(dimension) host_global_size(dimension)
#define get_global_offset(dimension) host_global_offset(dimension)
#define barrier(flags) host_barrier()
#define async_work_group_strided_copy(to, from, count, stride, event) \
    host_copy((size_t)(to), (size_t)(from), count, sizeof *(to), stride, event)
#define async_work_group_copy(to, from, count, event) \
    async_work_group_strided_copy(to, from, count, 1, event)
#define wait_group_events(count, events) host_wait(count, (size_t)(events))

#define atomic_max(p, value) (*(p) = max(*(p), value))
#define atomic_xor(p, value) (*(p) ^= (value))
#define mul24(a, b) ((a) * (b))
#define mad24(a, b, c) ((a) * (b) + (c))
#define mad(a, b, c) ((a) * (b) + (c))
#define min(a, b) __builtin_elementwise_min(a, b)
#define max(a, b) __builtin_elementwise_max(a, b)
#define abs(a) __builtin_elementwise_abs(a)
#define upsample(high, low) ((ulong)(high) << 32 | (uint)(low))
#define rotate(value, bits) __builtin_rotateleft16(value, bits) // only ever of a ushort
#define vstore2(value, offset, p) ((p)[2 * (offset)] = (value).x, (p)[2 * (offset) + 1] = (value).y)
#define vload_half(offset, p) host_from_half(((ushort *)(size_t)(p))[offset])
#define vstore_half(value, offset, p) (void)(((ushort *)(size_t)(p))[offset] = host_to_half(value))
#define vstore_half_rte vstore_half
