// Tests of the macros that a fast path assumed. The compiler folds them.
#define CLRW_QUOTE(x_) #x_
#define CLRW_TEXT(x_) CLRW_QUOTE(x_)
#define CLRW_SAME(a_, b_) \
    (sizeof CLRW_TEXT(a_) == sizeof CLRW_TEXT(b_) && \
     clrw_same(CLRW_TEXT(a_), CLRW_TEXT(b_), sizeof CLRW_TEXT(a_)))
#define CLRW_NUMERIC(x_) (CLRW_TEXT((x_))[1] - 48u < 10)
#define CLRW_NUMBER(x_) (CLRW_NUMERIC(x_) && sizeof((char)sizeof +x_) == 1)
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
// For #if: whether a macro is a given word, or starts with it. Any other text is dropped.
#define CLRW_PROBE(stem_, x_, end_) CLRW_ANSWER(stem_##x_ end_)
#define CLRW_ANSWER(x_) (0 CLRW_DROP(x_))
#define CLRW_DROP(x_)
#define CLRW_OPEN (
#define CLRW_YES ) + 1 CLRW_DROP CLRW_OPEN
#define CLRW_IS_@word@(x_) CLRW_PROBE(CLRW_ONLY_@word@_, x_, ())
 #define CLRW_ONLY_@word@_@word@() CLRW_YES
#define CLRW_STARTS_@word@(x_) CLRW_PROBE(CLRW_FIRST_@word@_, x_, )
 #define CLRW_FIRST_@word@_@word@ CLRW_YES
// A choice that keeps the type of `b_`.
#define CLRW_EITHER(test_, a_, b_) ((__typeof__((void)0, b_))((test_) ? (a_) : (b_)))
