// The reverse of unpacking.
CLRW_INLINE void clrw_pack(__private uint *words_, const int at_, __private void *from_,
                           const int size_, const int piece_)
{
#pragma unroll
    for (int i_ = 0; i_ < size_; i_ += piece_) {
        const uint value_ = piece_ == 4   ? CLRW_ORDER32(((__private clrw_u32 *)from_)[i_ / 4])
                            : piece_ == 2 ? CLRW_ORDER16(((__private clrw_u16 *)from_)[i_ / 2])
                                          : ((__private uchar *)from_)[i_];
        const int word_ = (at_ + i_) / 4, shift_ = (at_ + i_) % 4 * 8;
        words_[word_] = (words_[word_] & ~(~0u >> (32 - 8 * piece_) << shift_)) | value_ << shift_;
    }
}
// Stores p_[from_] to p_[to_ - 1], where p_ is start_ + at_, and aligned to unit_.
CLRW_INLINE void clrw_drain(__private uint *words_, const int count_, const int unit_,
                            __global uchar *start_, int at_, int from_, int to_)
{
#define CLRW_AT(type_, i_) (*(__global type_ *)(start_ + (at_ + (i_))))
#define CLRW_WORD(j_) CLRW_ORDER32(words_[(j_) / 4])
    uint first_ = 0, last_ = 0;
#pragma unroll
    for (int i_ = 0; i_ < 4 * count_; i_ += 16) {
        if (unit_ == 16 && i_ >= from_ && i_ + 16 <= to_) {
            CLRW_AT(clrw_u128, i_) = (uint4)(CLRW_WORD(i_), CLRW_WORD(i_ + 4), CLRW_WORD(i_ + 8),
                                             CLRW_WORD(i_ + 12));
            continue;
        }
        const bool pair_ = unit_ == 8 && i_ >= from_ && i_ + 8 <= to_;
        if (pair_)
            CLRW_AT(clrw_u64, i_) = (uint2)(CLRW_WORD(i_), CLRW_WORD(i_ + 4));
#pragma unroll
        for (int j_ = i_; j_ < i_ + 16; j_ += 4) {
            first_ = j_ < from_ ? words_[j_ / 4] : first_;
            last_ = j_ < to_ ? words_[j_ / 4] : last_;
            if (j_ >= from_ && j_ + 4 <= to_ && !(pair_ && j_ < i_ + 8))
                CLRW_AT(clrw_u32, j_) = CLRW_WORD(j_);
        }
    }
    if (from_ & 1)
        CLRW_AT(uchar, from_) = (uchar)(first_ >> (from_ & 3) * 8);
    if ((from_ + 1) & 2)
        CLRW_AT(clrw_u16, (from_ + 1) & ~1) = CLRW_ORDER16((ushort)(first_ >> 16));
    if (to_ & 2)
        CLRW_AT(clrw_u16, to_ & ~3) = CLRW_ORDER16((ushort)last_);
    if (to_ & 1)
        CLRW_AT(uchar, to_ - 1) = (uchar)(last_ >> (to_ & 2) * 8);
#undef CLRW_WORD
#undef CLRW_AT
}
// Stores size_ bytes that start and end on 16-byte boundaries.
CLRW_INLINE void clrw_store_whole(__private uint *words_, const int size_, __global uchar *start_)
{
    uint last_ = size_ > 16 ? words_[size_ / 4 - 1] : 0;
    clrw_drain(words_, size_ / 4, 16, start_ + CLRW_TIE(last_), 0, 0, size_);
}
// Stores the size_ bytes at start_ + at_, touching only start_[from_] to start_[to_ - 1].
// All of those are multiples of align_.
CLRW_INLINE void clrw_store(__private uint *words_, const int size_, const int align_,
                            __global uchar *start_, int at_, int from_, int to_)
{
    const int count_ = (size_ + 15) / 16 * 4, best_ = size_ < 16 ? 8 : 16;
    const int unit_ = size_ < 32 ? 4 : 16;
    const uint address_ = (uint)(size_t)start_ + at_;
    if (address_ % best_ == 0 && at_ >= from_ && at_ + size_ <= to_) {
        clrw_drain(words_, count_, best_, start_, at_, 0, size_);
    } else {
        const int skew_ = address_ % unit_ & -align_;
#pragma unroll
        for (int i_ = count_ + 3; i_ >= 0; i_--)
            words_[i_] = (uint)(upsample(i_ < count_ ? words_[i_] : 0,
                                         i_ && i_ <= count_ ? words_[i_ - 1] : 0) << skew_ % 4 * 8 >> 32);
#pragma unroll
        for (int i_ = count_ + 1; i_ >= 1; i_--)
            if (skew_ & 4)
                words_[i_] = words_[i_ - 1];
#pragma unroll
        for (int i_ = count_ + 3; i_ >= 2; i_--)
            if (skew_ & 8)
                words_[i_] = words_[i_ - 2];
        at_ -= skew_;
        clrw_drain(words_, count_ + 4, unit_, start_, at_, max(from_ - at_, skew_) & -align_,
                   min(to_ - at_, skew_ + size_) & -align_);
    }
}
