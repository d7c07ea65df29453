// An output of release 0.1.0, as users have stored them.

// Added by clrewrite. Build with -DCLREWRITE_FAST=1 or =0 to force its fast paths on or off.
#ifndef CLRW_HAS_SWITCHES
#define CLRW_HAS_SWITCHES
#if defined(CLREWRITE_FAST)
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
#endif
#if CLREWRITE_ON_GPU && !defined(CLRW_HAS_WORDS)
#define CLRW_HAS_WORDS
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
// How many turns close a gap that shrinks by step_; at most what an int can index.
CLRW_INLINE int clrw_turns(long gap_, const int step_)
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
#endif
#if CLREWRITE_ON_GPU && !defined(CLRW_HAS_LOAD_GLOBAL)
#define CLRW_HAS_LOAD_GLOBAL
// Loads the words that lie within p_[from_] to p_[to_ - 1], unit_ bytes at a time where it can,
// and the bytes at both ends. p_ is start_ + at_, and aligned to unit_.
CLRW_INLINE void clrw_fill_global(__private uint *words_, const int count_, const int unit_,
                                 __global const uchar *start_, int at_, int from_, int to_)
{
#define CLRW_AT(type_, i_) (*(__global const type_ *)(start_ + (at_ + (i_))))
    uint first_ = 0, last_ = 0;
    if (from_ > 0 && (from_ & 1))
        first_ = (uint)CLRW_AT(uchar, from_) << (from_ & 3) * 8;
    if (from_ > 0 && ((from_ + 1) & 2))
        first_ |= (uint)CLRW_ORDER16(CLRW_AT(clrw_u16, (from_ + 1) & ~1)) << 16;
    if (to_ & 2)
        last_ = CLRW_ORDER16(CLRW_AT(clrw_u16, to_ & ~3));
    if (to_ & 1)
        last_ |= (uint)CLRW_AT(uchar, to_ - 1) << (to_ & 2) * 8;
#pragma unroll
    for (int i_ = 0; i_ < 4 * count_; i_ += 16) {
        uint4 v_;
        if (unit_ == 16 && i_ >= from_ && i_ + 16 <= to_) {
            v_ = CLRW_AT(clrw_u128, i_);
            v_ = (uint4)(CLRW_ORDER32(v_.s0), CLRW_ORDER32(v_.s1), CLRW_ORDER32(v_.s2),
                         CLRW_ORDER32(v_.s3));
        } else {
#define CLRW_WORD(j_) \
    ((j_) < from_ ? first_ : (j_) + 4 > to_ ? last_ : CLRW_ORDER32(CLRW_AT(clrw_u32, j_)))
            if (unit_ == 8 && i_ >= from_ && i_ + 8 <= to_) {
                v_.lo = CLRW_AT(clrw_u64, i_);
                v_.lo = (uint2)(CLRW_ORDER32(v_.s0), CLRW_ORDER32(v_.s1));
            } else {
                v_.lo = (uint2)(CLRW_WORD(i_), CLRW_WORD(i_ + 4));
            }
            v_.hi = (uint2)(CLRW_WORD(i_ + 8), CLRW_WORD(i_ + 12));
        }
        words_[i_ / 4] = v_.s0, words_[i_ / 4 + 1] = v_.s1;
        words_[i_ / 4 + 2] = v_.s2, words_[i_ / 4 + 3] = v_.s3;
    }
#undef CLRW_WORD
#undef CLRW_AT
}
// Loads size_ bytes that start and end on 16-byte boundaries.
CLRW_INLINE void clrw_load_whole_global(__private uint *words_, const int size_,
                                       __global const uchar *start_)
{
    uint others_ = size_ > 16 ? ~0u : 0;
    clrw_fill_global(words_, size_ / 4, 16, start_, 0, 0, size_);
#pragma unroll
    for (int i_ = 4; i_ < size_ / 4; i_ += 4)
        others_ &= words_[i_];
    words_[3] |= CLRW_TIE(others_);
}
// A stream at any alignment loads each aligned 16 bytes once: a step keeps its last for the next.
CLRW_INLINE void clrw_load_first_global(__private uint *kept_, __global const uchar *start_,
                                       int to_)
{
    const int skew_ = (size_t)start_ % 16;
    clrw_fill_global(kept_, 4, 16, start_, -skew_, skew_, to_ < 16 ? min(skew_ + to_, 16) : 16);
}
CLRW_INLINE void clrw_load_next_global(__private uint *words_, const int size_,
                                      __global const uchar *start_, __private uint *kept_, int to_)
{
    const int skew_ = (size_t)start_ % 16, left_ = to_ + skew_ - 16;
    clrw_fill_global(words_ + 4, size_ / 4, 16, start_, 16 - skew_, 0, min(max(left_, 0), size_));
#pragma unroll
    for (int i_ = 0; i_ < 4; i_++)
        words_[i_] = kept_[i_], kept_[i_] = words_[size_ / 4 + i_];
    clrw_skip(words_, size_ / 4, skew_);
}
// Loads the size_ bytes at start_ + at_, touching only start_[from_] to start_[to_ - 1].
CLRW_INLINE void clrw_load_global(__private uint *words_, const int size_,
                                 __global const uchar *start_, int at_, int from_, int to_)
{
    const int count_ = (size_ + 15) / 16 * 4, best_ = size_ < 16 ? 8 : 16;
    const int unit_ = size_ < 32 ? 4 : 16;
    const uint address_ = (uint)(size_t)start_ + at_;
    if (address_ % best_ == 0 && at_ >= from_ && at_ + size_ <= to_) {
        clrw_fill_global(words_, count_, best_, start_, at_, 0, size_);
    } else {
        const int skew_ = address_ % unit_, reach_ = (skew_ + size_ + unit_ - 1) & -unit_;
        at_ -= skew_;
        clrw_fill_global(words_, count_ + 4, unit_, start_, at_, from_ - at_, min(to_ - at_, reach_));
        clrw_skip(words_, count_, skew_);
    }
}
#endif
// End of clrewrite's helpers.

__kernel void earlier(__global const uchar *in, __global uint *out, int n)
{
    uint sum = 0;
    {
        int i = 0;
#if CLREWRITE_ON_GPU
        int clrw_count;
        if ((ulong)((long)n - i) <= 31 && (clrw_count = (int)((long)n - i)) >= 0) {
#pragma unroll 1
            for (; clrw_count >= 4; clrw_count -= 4) {
#pragma unroll
                for (int clrw_turn = 0; clrw_turn < 4; clrw_turn++, i++) {
                    sum = sum * 3 + in[i];
                }
            }
            if (clrw_count & 2) {
#pragma unroll
                for (int clrw_turn = 0; clrw_turn < 2; clrw_turn++, i++) {
                    sum = sum * 3 + in[i];
                }
            }
            if (clrw_count & 1) {
#pragma unroll
                for (int clrw_turn = 0; clrw_turn < 1; clrw_turn++, i++) {
                    sum = sum * 3 + in[i];
                }
            }
        } else if ((long)n - i > 31 &&
            (((long)n - i) % 32 == 0 || (long)n - i > 47) &&
            (clrw_count = clrw_turns((long)n - i, 1) & -4) >= 32) {
            __global const uchar *clrw_in_start = (__global const uchar *)in + (long)i;
#pragma unroll
            for (int clrw_whole = 1; clrw_whole >= 0; clrw_whole--) {
                if (clrw_whole ? !(clrw_count % 64 == 0 && (size_t)clrw_in_start % 16 == 0) : !clrw_count)
                    continue;
                uint clrw_in_kept[4];
                if (!clrw_whole)
                    clrw_load_first_global(clrw_in_kept, clrw_in_start, 16);
#pragma unroll 1
                while (clrw_count > 0) {
                    uint clrw_in_words[20];
                    if (clrw_whole)
                        clrw_load_whole_global(clrw_in_words, 64, clrw_in_start);
                    else
                        clrw_load_next_global(clrw_in_words, 32, clrw_in_start, clrw_in_kept, clrw_count);
#pragma unroll
                    for (int clrw_at = 0; clrw_at < 64; clrw_at += 4) {
                        if (!clrw_whole && (clrw_at == 32 || clrw_at == clrw_count))
                            break;
                        uchar clrw_in_bytes[4];
                        clrw_unpack(clrw_in_bytes, 4, clrw_in_words, clrw_at);
#pragma unroll
                        for (int clrw_turn = 0; clrw_turn < 4; clrw_turn++, i++) {
                            sum = sum * 3 + clrw_in_bytes[clrw_turn];
                        }
                    }
                    clrw_count -= (clrw_whole ? 64 : 32);
                    clrw_in_start += (clrw_whole ? 64 : 32);
                }
            }
#pragma unroll 1
            for (; i < n; i++)
                sum = sum * 3 + in[i];
        } else
#endif
    for (; i < n; i++)
        sum = sum * 3 + in[i];
    }
    out[0] = sum;
}
