// How the user lays code out, so that new code can match it.
#ifndef PASSES_EDIT_LAYOUT_H
#define PASSES_EDIT_LAYOUT_H

#include "passes/front/unit.h"

// The blanks that start the line which holds `offset`.
const char *layout_indent(Source *source, unsigned offset);
// One level of indentation, as the function around `node` has it.
const char *layout_level(const Node *node);
// Whether only blanks lie between `offset` and the start, or the end, of its line.
bool layout_starts_line(const Source *source, unsigned offset);
bool layout_ends_line(const Source *source, unsigned offset);

// Puts `indent` before each line of `lines` but empty ones and directives.
char *layout_indent_lines(Arena *arena, const char *lines, const char *indent);

// Where a statement starts, counting the pragmas and hint macros before it. Fails if code put
// there could come between a pragma and its loop, in this configuration or another.
bool statement_lead_in(const Node *statement, unsigned *offset);

// Builds lines of code, indented by their braces.
typedef struct {
    Arena *arena;
    GPtrArray *lines;
    const char *level;
    int depth;
} Lines;

Lines lines_new(const Node *near);
// Adds a line, or several. A final '{' indents what follows, and a leading '}' undoes that.
// An `if` that follows "} else" joins its line.
void lines_add(Lines *lines, const char *format, ...) G_GNUC_PRINTF(2, 3);
// Adds the user's code at `extra` more levels, whatever braces it has.
void lines_add_code(Lines *lines, int extra, const char *code);
// The lines so far, without a final "\n"; owned by the unit's arena.
const char *lines_text(const Lines *lines);

#endif
