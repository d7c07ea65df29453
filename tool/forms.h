// The forms in which a build takes a rewrite: a patch, a C header, a make rule.
#ifndef TOOL_FORMS_H
#define TOOL_FORMS_H

#include <glib.h>
#include <stdbool.h>

bool append_patch(GString *out, const char *path, const GString *before, const GString *after,
                  GError **error);

// Whether C and C++ both let a variable have this name.
bool is_free_identifier(const char *name);

// A C identifier made of a path's last part: "src/crc-32.cl" gives "crc_32_cl".
char *symbol_for_path(const char *path);
void append_c_header(GString *out, const char *symbol, const GString *source);

// Source may be NULL. Fails on a name that make cannot spell.
bool append_make_rule(GString *out, const char *target, const char *source,
                      const GPtrArray *includes, bool for_ninja, GError **error);

#endif
