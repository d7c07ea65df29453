// Copies in the widest elements that both pointers can be aligned to, with a head and a tail.
#define CLRW_COPY(copy_, to_, from_, count_, event_) \
    copy_(to_, from_, (size_t)(count_) * sizeof *(to_), event_)
#define CLRW_COPY_FUNCTION(name_, TO_, FROM_) \
    CLRW_INLINE event_t name_(TO_ void *to_, const FROM_ void *from_, size_t size_, event_t e_) \
    { \
        TO_ uchar *t_ = (TO_ uchar *)to_; \
        const FROM_ uchar *f_ = (const FROM_ uchar *)from_; \
        const uint low_ = (uint)(size_t)t_, skew_ = low_ ^ (uint)(size_t)f_; \
        const uint mask_ = skew_ & 1 ? 0 : skew_ & 2 ? 1 : skew_ & 12 ? 3 : 15; \
        const size_t head_ = (-low_ & mask_) < size_ ? -low_ & mask_ : size_; \
        const size_t tail_ = (size_ - head_) & mask_, body_ = size_ - head_ - tail_; \
        if (head_) \
            e_ = async_work_group_copy(t_, f_, head_, e_); \
        t_ += head_, f_ += head_; \
        if (tail_) \
            e_ = async_work_group_copy(t_ + body_, f_ + body_, tail_, e_); \
        if (mask_ == 15 && body_) \
            return async_work_group_copy((TO_ uint4 *)t_, (const FROM_ uint4 *)f_, body_ / 16, e_); \
        if (mask_ == 3 && body_) \
            return async_work_group_copy((TO_ uchar4 *)t_, (const FROM_ uchar4 *)f_, body_ / 4, e_); \
        if (mask_ == 1 && body_) \
            return async_work_group_copy((TO_ uchar2 *)t_, (const FROM_ uchar2 *)f_, body_ / 2, e_); \
        return async_work_group_copy(t_, f_, body_, e_); \
    }
CLRW_COPY_FUNCTION(clrw_copy_in, __local, __global)
CLRW_COPY_FUNCTION(clrw_copy_out, __global, __local)
