// Whether copies may be in flight together. Arguments count as possibly the same buffer.
#ifndef PASSES_ASYNC_INDEPENDENCE_H
#define PASSES_ASYNC_INDEPENDENCE_H

#include "passes/async/families.h"
#include "passes/pass.h"

// Why the family's copies and waits cannot be rearranged at all, or NULL.
const char *family_obstacle(const Family *family);
// Whether the statement only computes and reads, so that copies can finish on either side of it.
bool statement_is_quiet(const Node *statement);
// Whether the statement is one copy, with arguments that only compute and read.
bool statement_copy(const Node *statement, Copy *copy);

// Whether two copies of one block, `earlier` first, write different bytes of one buffer and read
// nothing that the other writes. It may depend on the values of macros.
bool copies_are_apart(const Copy *earlier, const Copy *later);

// A loop that does nothing but copy rows.
typedef struct {
    const Node *loop;
    GPtrArray
        *statements;   // of Node, in order; an `if` stands for its condition, and guards the rest
    GPtrArray *copies; // of Copy
    GPtrArray *waits;  // of Node: statements
} Rows;

// Returns why it is not one, or NULL. `rows->copies` is empty if it has no copy of its own.
const char *rows_parse(const Node *loop, Rows *rows);
// Why the loop's waits are needed, apart from each copy's own rows; or NULL.
const char *rows_obstacle(const Rows *rows);

typedef enum {
    ROWS_IRREGULAR,
    ROWS_EVEN, // each row starts a fixed distance, not zero, from the last, and is as long
    ROWS_APART // no two rows meet
} Spacing;

// How the rows that a copy writes lie; with `any_macros`, whatever numbers the host's macros are.
Spacing rows_spacing(const Rows *rows, const Copy *copy, bool any_macros);
// Whether the loop runs at least once in every configuration.
bool loop_surely_runs(const Node *loop);

#endif
