// A version of the source, which remembers where each of its bytes came from.
#ifndef PASSES_EDIT_TEXT_H
#define PASSES_EDIT_TEXT_H

#include <glib.h>
#include <stdbool.h>

typedef struct Text Text;

struct Text {
    GString *bytes;
    char *path;          // of a file as the user wrote it; NULL for a later version
    GArray *pieces;      // private: a later version's origins
    GArray *line_starts; // private: a file's lines
};

// A place in a file as the user wrote it.
typedef struct {
    const Text *file;
    unsigned offset, line, column;
} Place;

Text *text_new_file(const char *path, const char *bytes, size_t length);
Text *text_new_version(void);
void text_free(Text *text);

// The files that `from` came from must outlive `text`.
void text_append_copy(Text *text, const Text *from, unsigned begin, unsigned end);
// New bytes, which count as written at `offset` of `from`.
void text_append_new(Text *text, const char *bytes, const Text *from, unsigned offset);

Place text_place(const Text *text, unsigned offset);
char *text_line_at(Place place);

#endif
