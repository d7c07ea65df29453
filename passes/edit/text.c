#include "passes/edit/text.h"

#include "common/bom.h"

#include <string.h>

// A stretch of a later version, up to the next piece.
typedef struct {
    unsigned start;
    const Text *file;
    unsigned offset; // in `file`
    bool is_new;     // all of it counts as written at `offset`
} Piece;

Text *text_new_version(void)
{
    Text *text = g_new0(Text, 1);
    text->bytes = g_string_new(NULL);
    text->pieces = g_array_new(FALSE, FALSE, sizeof(Piece));
    text->line_starts = g_array_new(FALSE, FALSE, sizeof(unsigned));
    return text;
}

Text *text_new_file(const char *path, const char *bytes, size_t length)
{
    Text *text = text_new_version();
    text->path = g_strdup(path);
    bytes = g_string_append_len(text->bytes, bytes, (gssize)length)->str;
    g_array_append_vals(text->pieces, &(Piece){.file = text}, 1);
    unsigned start = bom_length(bytes);
    g_array_append_val(text->line_starts, start);
    for (unsigned next = 1; next <= length; next++)
        if (bytes[next - 1] == '\n' || (bytes[next - 1] == '\r' && bytes[next] != '\n'))
            g_array_append_val(text->line_starts, next);
    return text;
}

void text_free(Text *text)
{
    g_string_free(text->bytes, TRUE);
    g_array_unref(text->pieces);
    g_array_unref(text->line_starts);
    g_free(text->path);
    g_free(text);
}

// The last element whose leading `unsigned` is at most `offset`; or the first.
static unsigned last_at_most(GArray *sorted, unsigned offset)
{
    size_t size = g_array_get_element_size(sorted);
    unsigned low = 0, high = sorted->len;
    while (high - low > 1) {
        unsigned middle = (low + high) / 2;
        if (*(const unsigned *)(const void *)(sorted->data + middle * size) <= offset)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static Piece piece_from(const Text *text, unsigned index, unsigned offset)
{
    Piece piece = g_array_index(text->pieces, Piece, index);
    if (!piece.is_new)
        piece.offset += offset - piece.start;
    return piece;
}

void text_append_copy(Text *text, const Text *from, unsigned begin, unsigned end)
{
    for (unsigned i = last_at_most(from->pieces, begin); i < from->pieces->len; i++) {
        unsigned start = MAX(g_array_index(from->pieces, Piece, i).start, begin);
        if (start > end)
            break;
        Piece piece = piece_from(from, i, start);
        piece.start = (unsigned)text->bytes->len + start - begin;
        g_array_append_val(text->pieces, piece);
    }
    g_string_append_len(text->bytes, from->bytes->str + begin, end - begin);
}

void text_append_new(Text *text, const char *bytes, const Text *from, unsigned offset)
{
    Piece piece = piece_from(from, last_at_most(from->pieces, offset), offset);
    piece.start = (unsigned)text->bytes->len;
    piece.is_new = true;
    g_array_append_val(text->pieces, piece);
    g_string_append(text->bytes, bytes);
}

Place text_place(const Text *text, unsigned offset)
{
    Piece piece = piece_from(text, last_at_most(text->pieces, offset), offset);
    unsigned line = last_at_most(piece.file->line_starts, piece.offset);
    unsigned start = g_array_index(piece.file->line_starts, unsigned, line);
    offset = MAX(piece.offset, start);
    return (Place){piece.file, offset, line + 1, offset - start + 1};
}

char *text_line_at(Place place)
{
    const char *start = place.file->bytes->str + place.offset - (place.column - 1);
    return g_strndup(start, strcspn(start, "\r\n"));
}
