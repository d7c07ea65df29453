// One version of a kernel file, and how it is handed to a driver.
#ifndef RUNTIME_DEVICE_SOURCE_H
#define RUNTIME_DEVICE_SOURCE_H

#include <glib.h>
#include <stdbool.h>

#define FAST_MACRO "CLREWRITE_FAST"

typedef struct {
    char *path;
    char *text;
    char *digest;   // of the text
    char **options; // as a compiler takes them
} Source;

Source *source_new(const char *path, const char *text, char *const *options);
void source_free(Source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_free)

bool source_includes_files(const Source *source);
// False if FAST_MACRO certainly makes no difference to it.
bool source_may_have_fast_paths(const Source *source);

// Drivers disagree on quoting, -U and -include, so macros and preludes go into the text.
typedef struct {
    GString *text;
    GString *options;
    GString *vendor_options; // those that only some drivers know
} BuildInput;

// `more` comes after the source's own options.
BuildInput source_prepare(const Source *source, char *const *more);
void build_input_clear(BuildInput *input);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BuildInput, build_input_clear)

#endif
