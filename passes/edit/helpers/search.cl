// Loads the bytes from p_ to the end of its aligned 16, which --assume-padded allows.
#define CLRW_SKEW(p_, aligned_) ((aligned_) ? 0 : (int)((size_t)(p_) & 15))
#define CLRW_PEEK(words_, space_, p_, aligned_) \
    clrw_spread(words_, *(space_ const clrw_u128 *)((p_) - CLRW_SKEW(p_, aligned_)), \
                CLRW_SKEW(p_, aligned_))
CLRW_INLINE void clrw_spread(__private uint *words_, uint4 v_, int skew_)
{
    words_[0] = CLRW_ORDER32(v_.s0), words_[1] = CLRW_ORDER32(v_.s1);
    words_[2] = CLRW_ORDER32(v_.s2), words_[3] = CLRW_ORDER32(v_.s3);
    words_[4] = words_[5] = words_[6] = words_[7] = 0;
    if (skew_)
        clrw_skip(words_, 4, skew_);
}
