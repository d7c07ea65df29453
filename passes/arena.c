#include "passes/arena.h"

#include <stdalign.h>
#include <stddef.h>
#include <string.h>

enum { BLOCK_SIZE = 64 << 10 };

typedef struct {
    void *object;
    GDestroyNotify destroy;
} Owned;

struct Arena {
    char *next;
    size_t left;
    GArray *owned;
};

Arena *arena_new(void)
{
    Arena *arena = g_new0(Arena, 1);
    arena->owned = g_array_new(FALSE, FALSE, sizeof(Owned));
    return arena;
}

void arena_free(Arena *arena)
{
    for (guint i = arena->owned->len; i-- > 0;) {
        Owned owned = g_array_index(arena->owned, Owned, i);
        owned.destroy(owned.object);
    }
    g_array_unref(arena->owned);
    g_free(arena);
}

void *arena_own(Arena *arena, void *object, GDestroyNotify destroy)
{
    Owned owned = {object, destroy};
    g_array_append_val(arena->owned, owned);
    return object;
}

void *arena_alloc(Arena *arena, size_t size)
{
    size = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (size > arena->left || !arena->next) {
        arena->left = MAX(size, BLOCK_SIZE);
        arena->next = arena_own(arena, g_malloc0(arena->left), g_free);
    }
    void *memory = arena->next;
    arena->next += size;
    arena->left -= size;
    return memory;
}

char *arena_text(Arena *arena, const char *text, size_t length)
{
    return memcpy(arena_alloc(arena, length + 1), text, length);
}

char *arena_printf(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return arena_own(arena, text, g_free);
}

char *arena_join(Arena *arena, const char *separator, const GPtrArray *texts)
{
    GString *joined = g_string_new(NULL);
    FOR_EACH (const char, text, texts)
        g_string_append_printf(joined, "%s%s", text_index ? separator : "", text);
    return arena_own(arena, g_string_free(joined, FALSE), g_free);
}

GPtrArray *arena_list(Arena *arena)
{
    return arena_own(arena, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
}

GArray *arena_array(Arena *arena, guint element_size)
{
    return arena_own(arena, g_array_new(FALSE, TRUE, element_size), (GDestroyNotify)g_array_unref);
}

GHashTable *arena_pointer_map(Arena *arena)
{
    return arena_own(arena, g_hash_table_new(NULL, NULL), (GDestroyNotify)g_hash_table_unref);
}

GHashTable *arena_string_map(Arena *arena)
{
    return arena_own(arena, g_hash_table_new(g_str_hash, g_str_equal),
                     (GDestroyNotify)g_hash_table_unref);
}
