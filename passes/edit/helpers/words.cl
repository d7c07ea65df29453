// Bytes are held in words, the first in the low bits whatever the device's byte order.
typedef ushort __attribute__((may_alias)) clrw_u16;
typedef uint __attribute__((may_alias)) clrw_u32;
typedef uint2 __attribute__((may_alias)) clrw_u64;
typedef uint4 __attribute__((may_alias)) clrw_u128;
#ifdef __ENDIAN_LITTLE__
#define CLRW_ORDER16(w_) (w_)
#define CLRW_ORDER32(w_) (w_)
#else
#define CLRW_ORDER16(w_) rotate((ushort)(w_), (ushort)8)
#define CLRW_ORDER32(w_) as_uint(as_uchar4(w_).s3210)
#endif
// Zero, though no compiler knows it. A step's accesses depend on each other through this, or they
// would be spread among its arithmetic, and each half of a cache sector would be moved on its own.
#define CLRW_TIE(w_) (((w_) & get_work_dim()) >> 16)
// A kernel may have a variable or a macro named `min`.
CLRW_INLINE int clrw_min(int a_, int b_)
{
    return min(a_, b_);
}
// How many iterations close a gap that shrinks by step_; at most what an int can index.
CLRW_INLINE int clrw_iterations(long gap_, const int step_)
{
    return gap_ > 0 ? (int)((uint)((gap_ < 0x1000000 ? gap_ : 0x1000000) - 1) / step_ + 1) : 0;
}
CLRW_INLINE bool clrw_apart(size_t a_, long a_size_, size_t b_, long b_size_)
{
    return b_ - a_ >= (ulong)a_size_ && a_ - b_ >= (ulong)b_size_;
}
CLRW_INLINE void clrw_unpack(__private void *bytes_, const int size_, __private uint *words_,
                             const int at_)
{
#pragma unroll
    for (int i_ = at_; i_ < at_ + size_; i_++)
        ((__private uchar *)bytes_)[i_ - at_] = (uchar)(words_[i_ / 4] >> i_ % 4 * 8);
}
// Drops the first skew_ bytes, at most 15.
CLRW_INLINE void clrw_skip(__private uint *words_, const int count_, int skew_)
{
#pragma unroll
    for (int i_ = 0; i_ < count_ + 2; i_++)
        if (skew_ & 8)
            words_[i_] = words_[i_ + 2];
#pragma unroll
    for (int i_ = 0; i_ < count_ + 1; i_++)
        if (skew_ & 4)
            words_[i_] = words_[i_ + 1];
#pragma unroll
    for (int i_ = 0; i_ < count_; i_++)
        words_[i_] = (uint)(upsample(words_[i_ + 1], words_[i_]) >> (skew_ & 3) * 8);
}
