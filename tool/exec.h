#ifndef TOOL_EXEC_H
#define TOOL_EXEC_H

#include "tool/options.h"

// The unlisted command that the layer runs for each program; see layer/session.h.
#define EXEC_REWRITE_COMMAND "exec-rewrite"

// A command line, shell-quoted, that has that command rewrite as these options ask.
char *exec_rewriter_line(const Options *options);

#endif
