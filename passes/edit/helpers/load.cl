// Loads the words that lie within p_[from_] to p_[to_ - 1], unit_ bytes at a time where it can,
// and the bytes at both ends. p_ is start_ + at_, and aligned to unit_.
CLRW_INLINE void clrw_fill_@space@(__private uint *words_, const int count_, const int unit_,
                                 __@space@ const uchar *start_, int at_, int from_, int to_)
{
#define CLRW_AT(type_, i_) (*(__@space@ const type_ *)(start_ + (at_ + (i_))))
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
CLRW_INLINE void clrw_load_whole_@space@(__private uint *words_, const int size_,
                                       __@space@ const uchar *start_)
{
    uint others_ = size_ > 16 ? ~0u : 0;
    clrw_fill_@space@(words_, size_ / 4, 16, start_, 0, 0, size_);
#pragma unroll
    for (int i_ = 4; i_ < size_ / 4; i_ += 4)
        others_ &= words_[i_];
    words_[3] |= CLRW_TIE(others_);
}
// Loads those of size_ bytes that lie before to_, in pieces of align_ bytes: 4, or 8.
CLRW_INLINE void clrw_load_singly_@space@(__private uint *words_, const int size_, const int align_,
                                          __@space@ const uchar *start_, int to_)
{
#pragma unroll
    for (int i_ = 0; i_ < size_; i_ += align_) {
        if (i_ < to_ && align_ == 8) {
            const uint2 v_ = *(__@space@ const clrw_u64 *)(start_ + i_);
            words_[i_ / 4] = CLRW_ORDER32(v_.s0), words_[i_ / 4 + 1] = CLRW_ORDER32(v_.s1);
        } else if (i_ < to_) {
            words_[i_ / 4] = CLRW_ORDER32(*(__@space@ const clrw_u32 *)(start_ + i_));
        }
    }
}
// A stream at any alignment loads each aligned 16 bytes once: a step keeps its last for the next.
CLRW_INLINE void clrw_load_first_@space@(__private uint *kept_, const int align_,
                                         __@space@ const uchar *start_, int to_)
{
    const int skew_ = (size_t)start_ % 16 & -align_;
    clrw_fill_@space@(kept_, 4, 16, start_, -skew_, skew_, to_ < 16 ? min(skew_ + to_, 16) & -align_ : 16);
}
CLRW_INLINE void clrw_load_next_@space@(__private uint *words_, const int size_, const int align_,
                                      __@space@ const uchar *start_, __private uint *kept_, int to_)
{
    const int skew_ = (size_t)start_ % 16 & -align_, left_ = to_ + skew_ - 16;
    clrw_fill_@space@(words_ + 4, size_ / 4, 16, start_, 16 - skew_, 0, min(max(left_, 0), size_) & -align_);
#pragma unroll
    for (int i_ = 0; i_ < 4; i_++)
        words_[i_] = kept_[i_], kept_[i_] = words_[size_ / 4 + i_];
    clrw_skip(words_, size_ / 4, skew_);
}
// Loads the size_ bytes at start_ + at_, touching only start_[from_] to start_[to_ - 1].
// All of those are multiples of align_.
CLRW_INLINE void clrw_load_@space@(__private uint *words_, const int size_, const int align_,
                                 __@space@ const uchar *start_, int at_, int from_, int to_)
{
    const int count_ = (size_ + 15) / 16 * 4, best_ = size_ < 16 ? 8 : 16;
    const int unit_ = size_ < 32 ? 4 : 16;
    const uint address_ = (uint)(size_t)start_ + at_;
    if (address_ % best_ == 0 && at_ >= from_ && at_ + size_ <= to_) {
        clrw_fill_@space@(words_, count_, best_, start_, at_, 0, size_);
    } else {
        const int skew_ = address_ % unit_ & -align_, reach_ = (skew_ + size_ + unit_ - 1) & -unit_;
        at_ -= skew_;
        clrw_fill_@space@(words_, count_ + 4, unit_, start_, at_, (from_ - at_) & -align_,
                          min(to_ - at_, reach_) & -align_);
        clrw_skip(words_, count_, skew_);
    }
}
