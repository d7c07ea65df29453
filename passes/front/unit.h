// One parse of a file and of what it includes.
#ifndef PASSES_FRONT_UNIT_H
#define PASSES_FRONT_UNIT_H

#include "passes/front/tree.h"

// How deep statements and expressions may nest, counting each `else if` and each operator.
enum { TREE_DEPTH_LIMIT = 10000 };

typedef struct {
    Span span; // span.source is NULL if the error has no place
    const char *message;
    bool is_note;
} ParseError;

struct Unit {
    Arena *arena;
    Source *main;
    GPtrArray *preludes;         // of Source: the -include files, in order
    GPtrArray *includes;         // of Source: all of the user's other files
    GPtrArray *macros;           // of char *: the -D and -U options, as "DNAME=value" and "UNAME"
    GPtrArray *functions;        // of Decl: those defined in `main`, in order
    GPtrArray *included_kernels; // of Decl: the kernels defined in other files
    GPtrArray *errors;           // of ParseError; if there is one, there are no functions
    GHashTable *facts;           // what analyses have cached; see unit_cache()
    bool options_are_known;      // no host will pass other macros; set by whoever parses
    struct Parse *parse;         // private to the front end
};

// `text` must outlive the unit. The parse sees CLREWRITE_FAST as `fast`.
Unit *unit_parse(const char *path, const char *text, size_t length, const char *const *options,
                 bool fast);
// The same, for a caller that wants only the errors.
Unit *unit_check_syntax(const char *path, const char *text, size_t length,
                        const char *const *options, bool fast);
void unit_free(Unit *unit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Unit, unit_free)

// A function's NODE_BLOCK, lifted on demand; NULL if it has no definition, or nests too deeply.
Node *function_body(Decl *function);
// The sizes in a kernel's reqd_work_group_size, if it has one.
bool function_required_group_size(Decl *function, int64_t sizes[3]);

// The user's program-scope declarations of this name (of Decl), or NULL.
GPtrArray *unit_declarations(Unit *unit, const char *name);
// Every name that unit_declarations() knows.
GPtrArray *unit_declared_names(Unit *unit);
// Whether any variable keeps a value from one launch to the next. Visits every function.
bool unit_has_variables(Unit *unit);

// A pointer map that lives as long as the unit, one for each `owner` (the address of any static).
GHashTable *unit_cache(Unit *unit, const void *owner);

char *front_clang_version(void);

#endif
