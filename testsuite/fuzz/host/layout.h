// What the generated kernels over bytes may take for granted about their arguments.
#ifndef TESTSUITE_FUZZ_HOST_LAYOUT_H
#define TESTSUITE_FUZZ_HOST_LAYOUT_H

enum {
    LONGEST = 300, // n is at most this
    MARGIN = 48,   // a and b are within 32 of this
    PITCH = 1792,  // pitch is at least this, and less than 16 more
    WIDEST = 4,    // bytes in an element, under any macros
};

// The letters by which the harness is told about a kernel.
enum { TRAIT_MAY_ALIAS = 'a', TRAIT_MAY_BE_ODD = 'o', TRAIT_IS_PADDED = 'p' };

#endif
