// Whether rows of `size_` bytes, each starting `pitch_` bytes from the last, do not overlap.
#ifdef __EMBEDDED_PROFILE__
#define clrw_rows_apart(pitch_, size_) false
#else
CLRW_INLINE bool clrw_rows_apart(ptrdiff_t pitch_, size_t size_)
{
    return (pitch_ < 0 ? -(size_t)pitch_ : (size_t)pitch_) >= size_;
}
#endif
// Whether a sum stays in `low_`..`high_`, and so does not wrap, as it takes `steps_` steps.
#ifdef __EMBEDDED_PROFILE__
#define clrw_stays(first_, step_, steps_, low_, high_) false
#else
CLRW_INLINE bool clrw_stays(long first_, long step_, long steps_, long low_, long high_)
{
    return first_ >= low_ && first_ <= high_ && (ulong)steps_ <= 0x3FFFFFFF &&
           step_ >= -0xFFFFFFFFL && step_ <= 0xFFFFFFFFL &&
           first_ + step_ * steps_ >= low_ && first_ + step_ * steps_ <= high_;
}
#endif
