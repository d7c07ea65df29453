#if CLREWRITE_ON_GPU
#define CLRW_ALIGNED __attribute__((aligned(16)))
#else
#define CLRW_ALIGNED
#endif
