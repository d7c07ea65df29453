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
// The most iterations that a fast path takes, so that an int can index them.
#define CLRW_MOST 0x1000000
// How many iterations close a gap that shrinks by step_.
CLRW_INLINE int clrw_iterations(long gap_, const int step_)
{
    return gap_ > 0 ? (int)((uint)((gap_ < CLRW_MOST ? gap_ : CLRW_MOST) - 1) / step_ + 1) : 0;
}
// Whether a loop is long enough: least_ iterations do if they keep its rows aligned, else enough_.
CLRW_INLINE bool clrw_pays(long gap_, const int step_, const int least_, const int enough_)
{
    return gap_ > (least_ - 1) * step_ && (gap_ % (least_ * step_) == 0 || gap_ > (enough_ - 1) * step_);
}
// How far above the first of count_ rows the highest lies.
CLRW_INLINE long clrw_reach(long pitch_, long count_)
{
    return pitch_ > 0 ? (long)((ulong)pitch_ * (count_ - 1)) : 0;
}
// The addresses that some accesses may touch: a start and a size. Oclgrind cannot inline a struct.
CLRW_INLINE ulong2 clrw_range(long start_, long size_)
{
    return (ulong2)((ulong)start_, (ulong)size_);
}
CLRW_INLINE ulong2 clrw_rows(long start_, long size_, long pitch_, long count_)
{
    const long below_ = clrw_reach(-pitch_, count_);
    return clrw_range((ulong)start_ - below_, size_ + below_ + clrw_reach(pitch_, count_));
}
CLRW_INLINE bool clrw_apart(ulong2 a_, ulong2 b_)
{
    const size_t gap_ = b_.s0 - (clrw_zero() + a_.s0);
    return gap_ >= a_.s1 && -gap_ >= b_.s1;
}
// Whether two columns of one matrix, which start with these ranges, never meet.
CLRW_INLINE bool clrw_side_by_side(ulong2 a_, ulong2 b_, long pitch_)
{
    const ulong row_ = pitch_ < 0 ? -pitch_ : pitch_;
    const size_t gap_ = b_.s0 - a_.s0;
    return clrw_apart(a_, b_) && a_.s1 + b_.s1 <= row_ &&
           (gap_ <= row_ - b_.s1 || -gap_ <= row_ - a_.s1);
}
// Sets size_ bytes of elements from byte at_ of the words, piece_ bytes at a time.
CLRW_INLINE void clrw_unpack(__private void *to_, const int size_, const int piece_,
                             __private uint *words_, const int at_)
{
#pragma unroll
    for (int i_ = 0; i_ < size_; i_ += piece_) {
        const uint word_ = words_[(at_ + i_) / 4] >> (at_ + i_) % 4 * 8;
        if (piece_ == 4)
            ((__private clrw_u32 *)to_)[i_ / 4] = CLRW_ORDER32(word_);
        else if (piece_ == 2)
            ((__private clrw_u16 *)to_)[i_ / 2] = CLRW_ORDER16((ushort)word_);
        else
            ((__private uchar *)to_)[i_] = (uchar)word_;
    }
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
