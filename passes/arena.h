// One pool for everything that lives as long as a parse, freed once.
#ifndef PASSES_ARENA_H
#define PASSES_ARENA_H

#include <glib.h>

typedef struct Arena Arena;

Arena *arena_new(void);
void arena_free(Arena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arena, arena_free)

// Zeroed memory.
void *arena_alloc(Arena *arena, size_t size) G_GNUC_MALLOC;
#define ARENA_NEW(arena, type) ((type *)arena_alloc(arena, sizeof(type)))
#define ARENA_ARRAY(arena, type, count) ((type *)arena_alloc(arena, sizeof(type) * (size_t)(count)))

// Hands an object to the arena, and returns it.
void *arena_own(Arena *arena, void *object, GDestroyNotify destroy);

char *arena_text(Arena *arena, const char *text, size_t length);
char *arena_printf(Arena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);
char *arena_join(Arena *arena, const char *separator, const GPtrArray *texts);
GPtrArray *arena_list(Arena *arena);
GArray *arena_array(Arena *arena, guint element_size); // it grows with zeros
GHashTable *arena_pointer_map(Arena *arena);
GHashTable *arena_string_map(Arena *arena);

// Declares `item`, a `type *`, and visits each element of a GPtrArray. The body may append.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define FOR_EACH(type, item, list)                                                                 \
    for (const GPtrArray *item##_list = (list); item##_list; item##_list = NULL)                   \
        for (guint item##_index = 0, item##_more = 1; item##_more; item##_more = 0)                \
            for (type *item = NULL;                                                                \
                 item##_index < item##_list->len && (item = item##_list->pdata[item##_index], 1);  \
                 item##_index++)
// NOLINTEND(bugprone-macro-parentheses)

#endif
