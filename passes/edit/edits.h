// The edit list: changes to one text, recorded in any order and applied at once.
//
// Write "\n" in new text: it takes the file's own line ends. Where __LINE__ could show that lines
// have moved, #line directives are added. Helpers' names get their edition: see catalogue.h.
#ifndef PASSES_EDIT_EDITS_H
#define PASSES_EDIT_EDITS_H

#include "passes/edit/text.h"
#include "passes/front/unit.h"

typedef struct Edits Edits;

Edits *edits_new(Unit *unit);
bool edits_empty(const Edits *edits);
GPtrArray *edits_texts(const Edits *edits); // of char *

// Insertions at one offset keep the order of the calls. Replaced spans must not overlap.
void edits_insert(Edits *edits, unsigned offset, const char *text);
void edits_replace(Edits *edits, Span span, const char *text);

// Adds whole lines (no final "\n") before or after an exact statement, indented like it; lines
// that start with '#' stay in column 1. A statement that is the bare body of another gets braces.
// "Before" is before a loop's pragmas, and needs statement_lead_in() to succeed.
void edits_before_statement(Edits *edits, const Node *statement, const char *lines);
void edits_after_statement(Edits *edits, const Node *statement, const char *lines);
// Adds lines before `first` and after `last`, and indents those statements `depth` levels more.
void edits_enclose(Edits *edits, const Node *first, const Node *last, const char *before,
                   const char *after, int depth);
// Removes an exact statement, with its line if nothing else is on it.
void edits_remove_statement(Edits *edits, const Node *statement);

// A name that starts with "clrw_", that the file does not use, and that no earlier call gave.
const char *edits_fresh_name(Edits *edits, const char *stem);

Text *edits_apply(Edits *edits, const Text *text);

#endif
