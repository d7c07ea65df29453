// What the files of the front end share. Nothing outside front/ includes this.
#ifndef PASSES_FRONT_PARSE_H
#define PASSES_FRONT_PARSE_H

#include "passes/front/unit.h"

#include <clang-c/Index.h>

typedef struct Parse {
    CXIndex index;
    CXTranslationUnit translation;
    GHashTable *sources;  // CXFile -> Source
    GHashTable *types;    // CXType's identity -> Type
    GHashTable *decls;    // CXCursor -> Decl
    GHashTable *declared; // name -> GPtrArray of CXCursor, at program scope
    // Of CXCursor: macro invocations not yet filed. Few parses need those of included files.
    GArray *main_expansions, *other_expansions;
} Parse;

// NULL for no file.
Source *parse_source(Unit *unit, CXFile file);
// Moves macro invocations from `pending` to their sources.
void file_expansions(Unit *unit, GArray *pending);
const char *parse_string(Unit *unit, CXString string);
// The cursor's children, of CXCursor; to be freed.
GArray *cursor_children(CXCursor cursor);
bool cursor_integer(CXCursor cursor, int64_t *value);

// Where a location is in the file: within a macro's argument, or else at the invocation.
Span location_span(Unit *unit, CXSourceLocation location);
// Where its characters are, be it in a macro's definition.
Span spelling_span(Unit *unit, CXSourceLocation location);
Span range_span(Unit *unit, CXSourceRange range);
// Appends the Tokens of a text that starts outside any token. The last may reach past its end.
void read_tokens(Span text, GArray *list);
// Whether a line ends between the offsets, other than at a splice.
bool source_breaks_line(const Source *source, unsigned begin, unsigned end);
// Grown to whole macro invocations.
Span span_widened(Span span);

extern const Type void_type;
const Type *lift_type(Unit *unit, CXType type);
// libclang shows an array parameter, and values computed from it, as arrays.
const Type *type_decayed(Unit *unit, const Type *type);

Decl *lift_decl(Unit *unit, CXCursor cursor);
bool cursor_is_kernel(Unit *unit, CXCursor function);

#endif
