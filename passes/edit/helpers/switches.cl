// Fast paths are off if the host redefines a word that they use.
#if @watched@
#define CLREWRITE_ON_GPU 0
#define CLREWRITE_ON_ANY 0
#elif defined(CLREWRITE_FAST)
#define CLREWRITE_ON_GPU CLREWRITE_FAST
#define CLREWRITE_ON_ANY CLREWRITE_FAST
#else
#if defined(__NVPTX__) || defined(__NV_CL_C_VERSION) || defined(__AMDGCN__)
#define CLREWRITE_ON_GPU 1
#else
#define CLREWRITE_ON_GPU 0
#endif
#define CLREWRITE_ON_ANY 1
#endif
#if defined(__OPENCL_C_VERSION__) && __OPENCL_C_VERSION__ >= 120
#define CLRW_INLINE static inline __attribute__((always_inline))
#else
#define CLRW_INLINE inline __attribute__((always_inline))
#endif
