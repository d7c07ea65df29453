#define CLRW_UNROLLED _Pragma("unroll")
#define CLRW_ROLLED _Pragma("unroll 1")
// Runs a statement count_ times: in fours, then twice and once.
#define CLRW_FEW(count_, step_) \
    CLRW_UNROLLED for (int clrw_size_ = 4; clrw_size_ > 0; clrw_size_ -= clrw_size_ / 4 + 1) \
        CLRW_ROLLED for (bool clrw_due_ = clrw_size_ == 4 ? count_ >= 4 : count_ & clrw_size_; \
                         clrw_due_; clrw_due_ = clrw_size_ == 4 && (count_ -= 4) >= 4) \
            CLRW_UNROLLED for (int clrw_k_ = 0; clrw_k_ < 4; clrw_k_++, step_) \
                if (clrw_k_ == clrw_size_) break; else
// Runs a block in tiers. Tier 2 takes steps of whole_ iterations, if is_aligned_. Tier 1 takes such
// steps at any alignment, if has_middle_. Tier 0 takes steps of part_, and the last may be short.
#define CLRW_TIERS(count_, whole_, part_, is_aligned_, has_middle_) \
    CLRW_UNROLLED for (int clrw_whole_ = 2, clrw_most_ = whole_, clrw_part_ = part_; \
                       clrw_whole_ >= 0; clrw_whole_ -= has_middle_ ? 1 : 2) \
        if (clrw_whole_ ? count_ >= clrw_most_ && (clrw_whole_ == 1 || (is_aligned_)) : count_ != 0)
#define CLRW_STEP (clrw_whole_ ? clrw_most_ : clrw_part_)
// How many bytes before its start a step may read, since an earlier step has.
#define CLRW_BEHIND clrw_behind_
#define CLRW_STEPS(count_) \
    CLRW_ROLLED for (int clrw_behind_ = 0; count_ >= (clrw_whole_ ? clrw_most_ : 1); \
                     clrw_behind_ = 16, count_ -= CLRW_STEP)
// Whether a step ends before its iteration i_.
#define CLRW_ENDS(i_, count_) (!clrw_whole_ && (i_ == clrw_part_ || i_ == count_))

// A step's bytes of a stream: size_ in a whole step, else part_, of which to_ may be touched.
#define CLRW_LOAD_@space@(name_, size_, part_, align_, to_) \
    uint name_##_words[size_ / 4 + 4]; \
    if (clrw_whole_) clrw_load_whole_@space@(name_##_words, size_, name_##_start); \
    else clrw_load_@space@(name_##_words, part_, align_, name_##_start, 0, -clrw_behind_, to_)
#define CLRW_LOAD_FIRST_@space@(name_, align_, to_) \
    uint name_##_kept[4]; \
    if (!clrw_whole_) clrw_load_first_@space@(name_##_kept, align_, name_##_start, to_)
#define CLRW_LOAD_NEXT_@space@(name_, size_, part_, align_, to_) \
    uint name_##_words[size_ / 4 + 4]; \
    if (clrw_whole_) clrw_load_whole_@space@(name_##_words, size_, name_##_start); \
    else clrw_load_next_@space@(name_##_words, part_, align_, name_##_start, name_##_kept, to_)
#define CLRW_LOAD_PLAIN_@space@(name_, size_, part_, align_, to_) \
    uint name_##_words[size_ / 4]; \
    if (!clrw_whole_) clrw_load_singly_@space@(name_##_words, part_, align_, name_##_start, to_); \
    else if (clrw_whole_ == 2) clrw_load_whole_@space@(name_##_words, size_, name_##_start); \
    else clrw_load_singly_@space@(name_##_words, size_, align_, name_##_start, size_)
#define CLRW_STORE(name_, size_, part_, align_, to_) \
    if (clrw_whole_) clrw_store_whole(name_##_words, size_, name_##_start); \
    else clrw_store(name_##_words, part_, align_, name_##_start, 0, 0, to_)
#define CLRW_ELEMENTS(type_, name_, count_) type_ name_[count_] __attribute__((__aligned__(16)))
// Declares count_ elements of size_ bytes, and takes them from byte at_ of the stream's words.
#define CLRW_UNPACK(type_, name_, count_, size_, piece_, at_) \
    CLRW_ELEMENTS(type_, name_, count_); clrw_unpack(name_, count_ * size_, piece_, name_##_words, at_)

// A step's elements of a batch, one for each iteration.
#define CLRW_EACH(count_) \
    CLRW_UNROLLED for (int clrw_k_ = 0; clrw_k_ < clrw_most_; clrw_k_++) \
        if (clrw_whole_ || (clrw_k_ < clrw_part_ && clrw_k_ < count_))
#define CLRW_LOAD_EACH_@space@(name_, type_, size_, count_) \
    type_ name_[size_]; \
    CLRW_EACH(count_) name_[clrw_k_] = *(__@space@ const type_ *)(name_##_start + clrw_k_ * name_##_pitch); \
    if (clrw_whole_) clrw_tie(name_, size_, sizeof(type_))
#define CLRW_STORE_EACH(name_, type_, count_) \
    CLRW_EACH(count_) *(__global type_ *)(name_##_start + clrw_k_ * name_##_pitch) = name_[clrw_k_]
// Notes that a cell has to be stored.
#define CLRW_CHANGE(name_) name_##_changed = true
// Makes the first element wait for the last, so that all the loads are issued before any is used.
// Were it to wait for each, NVIDIA's assembler would start on the early ones to save registers.
CLRW_INLINE void clrw_tie(__private void *elements_, const int count_, const int size_)
{
    __private clrw_u32 *words_ = (__private clrw_u32 *)elements_;
    if (size_ % 4 == 0 && count_ > 1)
        words_[0] |= CLRW_TIE(words_[(count_ - 1) * size_ / 4]);
}
// A launch too small to fill the device waits on memory, so it asks for bytes ahead of their use.
// This is how many must be left for that.
CLRW_INLINE int clrw_lead(void)
{
    return get_global_size(0) * get_global_size(1) * get_global_size(2) <= 32768 ? 256 : 0x7fffffff;
}
CLRW_INLINE void clrw_fetch_ahead(__global const uchar *start_, int left_, int lead_)
{
#if defined(__NVPTX__) || defined(__NV_CL_C_VERSION)
    __asm__ volatile("{ .reg .pred p; setp.gt.s32 p, %1, %2; @p prefetch.global.L2 [%0+256]; }"
                     : : "l"((ulong)start_), "r"(left_), "r"(lead_));
#endif
}
