// Some editors start a UTF-8 file with a byte order mark, which is no part of its text.
#ifndef COMMON_BOM_H
#define COMMON_BOM_H

#include <string.h>

// 0 if the text has none.
static inline unsigned bom_length(const char *text)
{
    return strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}

#endif
