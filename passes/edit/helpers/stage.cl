#define CLRW_MEET() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
// The largest of the group's values.
CLRW_INLINE int clrw_most(int value_, volatile __local int *most_)
{
    CLRW_MEET();
    if (clrw_item() == 0)
        *most_ = 0;
    CLRW_MEET();
    atomic_max(most_, value_);
    CLRW_MEET();
    return *most_;
}
// The group loads count_ pieces of 16 bytes for each work-item whose start_ is not null.
CLRW_INLINE void clrw_gather(__private uint *words_, const int count_, __global uchar *start_,
                             __local uint4 *rows_, const int pitch_,
                             __global uchar *__local *starts_)
{
    const uint item_ = clrw_item(), items_ = clrw_items();
    uint4 pieces_[8];
    starts_[item_] = start_;
    CLRW_MEET();
#pragma unroll
    for (int i_ = 0; i_ < count_; i_++) {
        const uint at_ = i_ * items_ + item_;
        __global const uchar *from_ = starts_[at_ / count_];
        pieces_[i_] = from_ ? ((__global const clrw_u128 *)from_)[at_ % count_] : (uint4)0;
    }
#pragma unroll
    for (int i_ = 0; i_ < count_; i_++) {
        const uint at_ = i_ * items_ + item_;
        rows_[at_ / count_ * pitch_ + at_ % count_] = pieces_[i_];
    }
    CLRW_MEET();
#pragma unroll
    for (int i_ = 0; i_ < count_; i_++) {
        const uint4 v_ = rows_[item_ * pitch_ + i_];
        words_[4 * i_] = CLRW_ORDER32(v_.s0), words_[4 * i_ + 1] = CLRW_ORDER32(v_.s1);
        words_[4 * i_ + 2] = CLRW_ORDER32(v_.s2), words_[4 * i_ + 3] = CLRW_ORDER32(v_.s3);
    }
}
// The reverse: the group stores them.
CLRW_INLINE void clrw_scatter(__private uint *words_, const int count_, __global uchar *start_,
                              __local uint4 *rows_, const int pitch_,
                              __global uchar *__local *starts_)
{
    const uint item_ = clrw_item(), items_ = clrw_items();
    starts_[item_] = start_;
#pragma unroll
    for (int i_ = 0; i_ < count_; i_++)
        rows_[item_ * pitch_ + i_] =
            (uint4)(CLRW_ORDER32(words_[4 * i_]), CLRW_ORDER32(words_[4 * i_ + 1]),
                    CLRW_ORDER32(words_[4 * i_ + 2]), CLRW_ORDER32(words_[4 * i_ + 3]));
    CLRW_MEET();
#pragma unroll
    for (int i_ = 0; i_ < count_; i_++) {
        const uint at_ = i_ * items_ + item_;
        __global uchar *to_ = starts_[at_ / count_];
        if (to_)
            ((__global clrw_u128 *)to_)[at_ % count_] = rows_[at_ / count_ * pitch_ + at_ % count_];
    }
    CLRW_MEET();
}
