// Every #define and #undef that the preprocessor met or skipped, in order, across files.
#ifndef PASSES_CONFIG_MACROS_H
#define PASSES_CONFIG_MACROS_H

#include "passes/front/unit.h"

typedef struct {
    const char *name;
    int time;             // see macros_time()
    Directive *directive; // NULL for the command line
    bool is_active;
    bool is_definition;
    bool is_setting; // a host may give it another body: it comes from -D, or is an #ifndef default
    GPtrArray *parameters; // of char *; NULL for an object-like macro
    GPtrArray *body;       // of char *: its tokens
    const char *text;      // the body as written, with single spaces
} MacroEvent;

// Orders places in all files by when the preprocessor gets there.
int macros_time(Source *source, unsigned offset);
// Of MacroEvent; NULL if the name is never a macro of the user's.
GPtrArray *macro_events(Unit *unit, const char *name);
GPtrArray *macro_names(Unit *unit);
// Of Directive, in order, skipped ones too: each `#pragma pack`, and each #define that holds one.
GPtrArray *packing_directives(Unit *unit);
// The last obeyed #define or #undef of the name before `time`, or NULL.
const MacroEvent *macro_state(Unit *unit, const char *name, int time);

bool macro_is_number(const MacroEvent *event);
bool word_starts_type(Unit *unit, const char *word);
// Calls `test` on each definition of the name, and of the macros that those name, until it holds.
bool macro_reaches(Unit *unit, const char *name, bool (*test)(const MacroEvent *, void *),
                   void *data);
// Whether no macro is defined or undefined between two times.
bool macros_stay(Unit *unit, int from, int to);

// Whether a group of branches may go another way in another configuration.
bool group_may_change(const Directive *opening);
// The same for whether this branch is taken, or this directive obeyed.
bool branch_may_change(const Directive *directive);
bool event_may_change(const MacroEvent *event);
// Whether another of the name's definitions, or the host's, may be in force at `time`.
bool definition_may_change(Unit *unit, const char *name, int time);
// Whether the name is a macro that may expand to something else in another configuration.
bool macro_may_change(Unit *unit, const char *name);

// Put on an include guard when its file is inlined, after which nothing else tells it from an #if.
#define INLINED_GUARD_MARK "/* include guard */"

// Whether this branch is an include guard, and so is taken whatever the configuration.
bool branch_is_include_guard(const Directive *branch);
// The branch or the #include that holds a directive, or NULL.
const Directive *directive_enclosing(const Directive *directive);
// The #include that first brought a file in, or NULL.
const Directive *source_includer(Source *source);
// Whether a file is read more than once, so that what we know of its branches may not hold.
bool source_is_reread(Source *source);

#endif
