// Messages for people, on standard error, in colour on a terminal.
#ifndef TOOL_MESSAGES_H
#define TOOL_MESSAGES_H

#include "passes/passes.h"
#include "tool/status.h"

// Print "clrewrite: error: ..." or "PATH: error: ...", and return STATUS_BAD_INPUT.
Status fail(const char *format, ...) G_GNUC_PRINTF(1, 2);
Status fail_at(const char *path, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Prints "clrewrite: warning: ...", or a note or a remark.
void say(Severity severity, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Prints the location, the message, the source line and a caret.
void print_diagnostic(const Diagnostic *diagnostic);
void append_diagnostic(GString *out, const Diagnostic *diagnostic, bool in_colour);

// The user's text as valid UTF-8, with no control character but tabs and newlines. A negative
// length means all of it.
char *printable(const char *text, gssize length);

const char *severity_name(Severity severity);

// The diagnostic's column counted in characters, as editors count it.
unsigned diagnostic_character_column(const Diagnostic *diagnostic);

// Whether the descriptor is a terminal whose user has not asked for plain text.
bool wants_colour(int descriptor);

#endif
