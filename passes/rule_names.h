// The rules, as users name them.
#ifndef PASSES_RULE_NAMES_H
#define PASSES_RULE_NAMES_H

#include <string.h>

typedef struct {
    const char *name, *description;
} Rule;

enum { RULE_COUNT = 12 };

// A bit for each index of rule_at().
typedef unsigned RuleSet;

static inline Rule rule_at(int index)
{
    static const Rule rules[RULE_COUNT] = {
        {"missing-wait", "An async copy's memory is used, or the kernel ends, before a wait"},
        {"wait-count", "A wait lists more events than there are"},
        {"stale-event", "An event is unset, or already released by a wait"},
        {"missing-barrier", "Work-items touch a copy's memory with no barrier before the copy"},
        {"divergent-async", "Work-items differ in reaching a copy or wait, or in its arguments"},
        {"copy-overrun", "A copy's count exceeds its array"},
        {"misaligned-cast", "Memory is accessed as a wider type at a wrong alignment"},
        {"divergent-barrier", "Work-items of a group differ in reaching a barrier"},
        {"local-race", "Two work-items touch the same local memory with no fence between"},
        {"uninitialised-read", "Private or local memory is read before anything is stored there"},
        {"out-of-bounds", "An index leaves an array of known size"},
        {"type-punning", "A declared variable or array is accessed as an incompatible type"}};
    return rules[index];
}

// 0 if no rule has this name.
static inline RuleSet rule_bit(const char *name)
{
    for (int index = 0; index < RULE_COUNT; index++)
        if (strcmp(rule_at(index).name, name) == 0)
            return 1U << index;
    return 0;
}

#endif
