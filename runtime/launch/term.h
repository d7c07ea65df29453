// The values of a launch file: arithmetic, calls such as `random(n, 0, 9)`, and lists.
#ifndef RUNTIME_LAUNCH_TERM_H
#define RUNTIME_LAUNCH_TERM_H

#include "runtime/error.h"
#include "runtime/launch/element.h"

enum { TERM_DEPTH_LIMIT = 200 };

typedef struct {
    Number number;
    bool is_real; // integers divide as they do in C
} Value;

typedef enum { TERM_NUMBER, TERM_NAME, TERM_CALL, TERM_OPERATOR, TERM_LIST, TERM_TEXT } TermKind;

typedef struct {
    TermKind kind;
    Value value;
    char symbol;     // of an operator, which has two kids; `-x` is `-1 * x`
    char *text;      // a name, a callee, or the unparsed argument of file() and bytes()
    GPtrArray *kids; // of Term
    unsigned depth;
} Term;

// `a, b` and `(a, b)` both give a TERM_LIST.
Term *term_parse(const char *text, GError **error);
void term_free(Term *term);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Term, term_free)

const Term *term_kid(const Term *term, unsigned index);
bool term_is(const Term *term, TermKind kind, const char *text);

// Anything but a list counts as a list of itself.
unsigned term_length(const Term *term);
const Term *term_item(const Term *term, unsigned index);

typedef struct Scope Scope;
struct Scope {
    bool (*look_up)(Scope *scope, const char *name, Value *value, GError **error);
    unsigned depth; // of evaluation, across the names that were looked up
};

bool term_evaluate(const Term *term, Scope *scope, Value *value, GError **error);

#endif
