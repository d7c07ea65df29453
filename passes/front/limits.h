// Spots nesting that is far past the limit without parsing: clang's time grows with its square.
#ifndef PASSES_FRONT_LIMITS_H
#define PASSES_FRONT_LIMITS_H

#include <stddef.h>

// The limit that the NUL-terminated text passes, to be freed, and where; NULL if it passes none.
char *find_excess(const char *text, size_t *offset);

#endif
