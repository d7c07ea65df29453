// Source files as the preprocessor saw them: tokens, directives and macro invocations.
// Offsets are raw bytes, BOM and CRs included.
#ifndef PASSES_FRONT_SOURCE_H
#define PASSES_FRONT_SOURCE_H

#include "passes/arena.h"

#include <stdbool.h>

typedef struct Unit Unit;
typedef struct Source Source;
typedef struct Directive Directive;

typedef struct {
    Source *source;
    unsigned begin, end;
} Span;

typedef enum { TOKEN_WORD, TOKEN_LITERAL, TOKEN_PUNCTUATION, TOKEN_COMMENT } TokenKind;

typedef struct {
    TokenKind kind;
    unsigned begin, end;
    const char *text;     // with line splices removed
    Directive *directive; // the directive that it is part of, or NULL
    bool is_active;       // not in a skipped branch
} Token;

typedef enum {
    DIRECTIVE_IF, // also #ifdef and #ifndef
    DIRECTIVE_ELIF,
    DIRECTIVE_ELSE,
    DIRECTIVE_ENDIF,
    DIRECTIVE_DEFINE,
    DIRECTIVE_UNDEF,
    DIRECTIVE_INCLUDE,
    DIRECTIVE_PRAGMA,
    DIRECTIVE_LINE,
    DIRECTIVE_OTHER
} DirectiveKind;

struct Directive {
    DirectiveKind kind;
    Span span;           // from '#' to the end of its last token
    const char *keyword; // "ifdef"
    GPtrArray *words;    // of Token: what follows the keyword, without comments
    bool is_active;      // obeyed; for #if, #elif and #else: its branch is taken
    Directive *parent;   // the #if, #elif or #else whose branch holds it
    Directive *opening;  // in a conditional group: its #if
    Directive *next;     // in a conditional group: the next #elif, #else or #endif
    Source *included;    // what an active #include names
};

struct Source {
    Unit *unit;
    const char *path;
    const char *text;
    unsigned length;
    bool is_system;     // one of the compiler's own headers
    bool includes_vary; // one of its #includes named several files, in several readings
    GArray *expanded;   // of Span: macro invocations by start, those within arguments too
    GArray *outermost;  // of Span: the invocations that no other holds

    // Private to the front end; filled on demand.
    void *handle;
    GArray *tokens;
    GPtrArray *directives;
    GHashTable *included;
};

const GArray *source_tokens(Source *source);        // of Token, comments and skipped ones too
const GPtrArray *source_directives(Source *source); // of Directive, skipped ones too

// The index of the first token that starts at or after `offset`.
unsigned source_token_index(Source *source, unsigned offset);
// The index of the first directive that starts at or after `offset`.
unsigned source_directive_index(Source *source, unsigned offset);

// The index of the first span of a sorted array that starts at or after `offset`.
unsigned spans_index(const GArray *spans, unsigned offset);

// Declares `token` and visits each token that starts in `span`.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define FOR_EACH_TOKEN(token, span)                                                                \
    for (const Token *token = span_next_token(span, NULL); token;                                  \
         token = span_next_token(span, token))
// NOLINTEND(bugprone-macro-parentheses)
const Token *span_next_token(Span span, const Token *token);

// The last token before `offset` that is no comment, though it may be skipped or in a directive.
const Token *source_token_before(Source *source, unsigned offset);
// The nearest active token outside directives and comments, or NULL.
const Token *source_code_before(Source *source, unsigned offset);
const Token *source_code_after(Source *source, unsigned offset);

// The #if, #elif or #else whose branch holds `offset`, or NULL.
Directive *source_branch_at(Source *source, unsigned offset);
// The outermost macro invocation that holds the byte at `offset`, or NULL.
const Span *source_invocation_at(const Source *source, unsigned offset);

unsigned source_text_start(const Source *source); // past a BOM
unsigned source_line_start(const Source *source, unsigned offset);
const char *source_line_end_style(const Source *source); // "\n", "\r\n" or "\r"

bool token_is(const Token *token, const char *text); // false for NULL
bool token_is_code(const Token *token);              // active, and neither comment nor directive
char *span_text(Span span);
bool span_holds(Span outer, Span inner);
bool span_has_directive(Span span);

#endif
