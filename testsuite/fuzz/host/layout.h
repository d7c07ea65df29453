// What the generated kernels may take for granted about their arguments.
#ifndef TESTSUITE_FUZZ_HOST_LAYOUT_H
#define TESTSUITE_FUZZ_HOST_LAYOUT_H

enum {
    LONGEST = 300,     // n is at most this over bytes,
    LONGEST_ROW = 132, // and this over other elements
    MARGIN = 48,       // a and b are within 32 of this
    PITCH = 1792,      // pitch is at least this, and less than 16 more
    FARTHEST = 4,      // stride is within this of 0
    GROUP_LIMIT = 4,   // work-items in a group
};

// The letters by which the harness is told about a kernel.
enum {
    TRAIT_MAY_ALIAS = 'a',
    TRAIT_MAY_BE_ODD = 'o',
    TRAIT_IS_PADDED = 'p',
    TRAIT_HAS_ROWS = 'r',
    TRAIT_HAS_COPIES = 'c',
    TRAIT_IS_UNEVEN = 'u', // it requires groups of GROUP_LIMIT, and the last may be smaller
    TRAIT_HALVES = 'h',    // its buffers hold these, and no NaN
    TRAIT_FLOATS = 'f',
    TRAIT_DOUBLES = 'd',
};

#endif
