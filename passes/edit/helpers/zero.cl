// Zero, which NVIDIA's assembler knows and its optimiser does not. Used where that would otherwise
// never finish.
CLRW_INLINE int clrw_zero(void)
{
    int zero_ = 0;
#if defined(__NVPTX__) || defined(__NV_CL_C_VERSION)
    __asm__ volatile("mov.b32 %0, 0;" : "=r"(zero_));
#endif
    return zero_;
}
