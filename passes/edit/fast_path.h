// Puts faster code beside some statements, which remain as its fallback.
//
//     #if CLREWRITE_ON_GPU && CONDITIONS        #if CLREWRITE_ON_GPU && CONDITIONS
//         // COMMENT                                // COMMENT
//         SETUP                                     SETUP
//         if (TESTS) {                              CODE
//             CODE                              #else
//         } else                                    STATEMENTS
//     #endif                                    #endif
//         {
//             STATEMENTS
//         }
//
// The second form is for a guard without tests. It has no braces, so the code may declare what the
// statements declare. Code that `continues` has no `else`: the statements run after it. A loop
// that `hoists_init` is a fallback by itself, with no braces of its own.
#ifndef PASSES_EDIT_FAST_PATH_H
#define PASSES_EDIT_FAST_PATH_H

#include "passes/config/guard.h"
#include "passes/pass.h"

// Texts are lines without a final "\n", indented from column 1 as Lines does it. Long ones are
// wrapped here. All but `first`, `guard`, `comment` and `code` may be left out.
typedef struct {
    const Node *first, *last; // exact statements, neighbours in a block; `last` defaults to `first`
    Guard guard;
    const char *comment; // sentences, without "//": what it does, and what its tests mean
    const char *setup;   // runs before the tests, and may declare what they use
    const char *code;    // runs if they pass
    const char *devices; // SWITCH_GPU, the default, or SWITCH_ANY
    const Site *site;    // traced at the start of the code
    bool continues;      // the statement takes over where the code stops
    bool hoists_init;    // the loop's initialisation runs ahead of both: see loop_can_hoist_init()
    const char *exit_label; // put after the statements, for the code to jump to
} Guarded;

// Why no fast path can be put around the statements, or NULL.
const char *fast_path_obstacle(const Pass *pass, const Node *first, const Node *last);
bool loop_can_hoist_init(const Node *loop);

// Returns why it made no edit, or NULL.
const char *fast_path_add(Pass *pass, Guarded path);

// Text to stand for an expression or a statement: `text` where the guard holds, on every device.
// NULL if the node cannot be written twice, or the text clashes with the user's names.
const char *guarded_text(Pass *pass, const Node *node, Guard guard, const char *text);
// Lines that run `code` only where the guard does not hold.
const char *unless_guard(const Node *near, Guard guard, const char *code);

#endif
