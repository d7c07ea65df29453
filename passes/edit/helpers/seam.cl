// A branch on this breaks up a long chain of arithmetic, which NVIDIA's compiler would take
// exponential time over. Its assembler then removes the branch.
CLRW_INLINE bool clrw_never(void)
{
    uint zero_ = 0;
#if defined(__NVPTX__) || defined(__NV_CL_C_VERSION)
    __asm__ volatile("mov.b32 %0, 0;" : "=r"(zero_));
#endif
    return zero_;
}
