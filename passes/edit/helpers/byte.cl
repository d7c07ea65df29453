// Reads a byte as a word and a shift, which --assume-padded allows.
CLRW_INLINE uchar clrw_byte(__global const void *byte_)
{
    typedef uint __attribute__((may_alias)) word_t_;
    const uint skew_ = (size_t)byte_ & 3;
    const uint word_ = *(__global const word_t_ *)((__global const uchar *)byte_ - skew_);
#ifdef __ENDIAN_LITTLE__
    return (uchar)(word_ >> 8 * skew_);
#else
    return (uchar)(word_ >> (24 - 8 * skew_));
#endif
}
