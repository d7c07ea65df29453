#include "tool/suggest.h"

#include <glib.h>
#include <string.h>

enum { LONGEST_NAME = 40 };

// Insertions, deletions, changes and swaps of neighbours each count as one.
static size_t edit_distance(const char *a, const char *b)
{
    size_t rows = strlen(a);
    size_t columns = strlen(b);
    if (rows > LONGEST_NAME || columns > LONGEST_NAME)
        return G_MAXSIZE;
    size_t distance[LONGEST_NAME + 1][LONGEST_NAME + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0) {
                size_t change = g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]);
                best = MIN(distance[i - 1][j], distance[i][j - 1]) + 1;
                best = MIN(best, distance[i - 1][j - 1] + change);
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = MIN(best, distance[i - 2][j - 2] + 1);
            distance[i][j] = best;
        }
    }
    return distance[rows][columns];
}

char *suggestion(const char *typed, const char *const *names)
{
    const char *nearest = NULL;
    size_t least = (strlen(typed) / 3) + 1;
    for (; names && *names; names++) {
        gboolean abbreviates = strlen(typed) > 4 && g_str_has_prefix(*names, typed);
        size_t distance = abbreviates ? 1 : edit_distance(typed, *names);
        if (distance < least) {
            least = distance;
            nearest = *names;
        }
    }
    return nearest ? g_strdup_printf("; did you mean '%s'?", nearest) : g_strdup("");
}
