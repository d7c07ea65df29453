// Tests of the macros that a fast path assumed. The compiler folds them.
#define CLRW_QUOTE(x_) #x_
#define CLRW_TEXT(x_) CLRW_QUOTE(x_)
#define CLRW_SAME(a_, b_) \
    (sizeof CLRW_TEXT(a_) == sizeof CLRW_TEXT(b_) && \
     clrw_same(CLRW_TEXT(a_), CLRW_TEXT(b_), sizeof CLRW_TEXT(a_)))
#define CLRW_NUMBER(x_) (CLRW_TEXT((x_))[1] - (uint)'0' < 10 && sizeof((char)sizeof +x_) == 1)
#define CLRW_TYPED(x_, t_) \
    (sizeof(x_) == sizeof(t_) && ((x_) * 0 - 1) / 2 == ((t_)0 - 1) / 2)
CLRW_INLINE bool clrw_same(__constant char *a_, __constant char *b_, const int size_)
{
    bool same_ = true;
#pragma unroll
    for (int i_ = 0; i_ < size_; i_++)
        same_ &= a_[i_] == b_[i_];
    return same_;
}
