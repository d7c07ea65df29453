// The constants of 32-bit FNV-1a, for the kernel and the host alike.
#define FNV_BASIS 2166136261U
#define FNV_PRIME 16777619U
