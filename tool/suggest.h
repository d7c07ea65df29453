#ifndef TOOL_SUGGEST_H
#define TOOL_SUGGEST_H

// Returns "; did you mean 'NAME'?" for the one of the NULL-terminated names that is nearest to
// what was typed, or "" if none is near. To be freed with g_free.
char *suggestion(const char *typed, const char *const *names);

#endif
