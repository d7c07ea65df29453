#include "passes/paths/explore.h"

#include "passes/analysis/control.h"

enum { PATH_LIMIT = 400, REPEAT_LIMIT = 100, STEP_LIMIT = 2000000 };

struct Paths {
    GQueue fresh, repeats; // of GByteArray: choices to start with
    GByteArray *current;
    unsigned position;
    GHashTable *seen, *numbers;
    int count;
    long steps;
    bool has_dropped;
};

Paths *paths_new(void)
{
    Paths *paths = g_new0(Paths, 1);
    paths->seen = g_hash_table_new(NULL, NULL);
    paths->numbers = g_hash_table_new(NULL, NULL);
    g_queue_push_tail(&paths->fresh, g_byte_array_new());
    return paths;
}

void paths_free(Paths *paths)
{
    g_queue_clear_full(&paths->fresh, (GDestroyNotify)g_byte_array_unref);
    g_queue_clear_full(&paths->repeats, (GDestroyNotify)g_byte_array_unref);
    g_clear_pointer(&paths->current, g_byte_array_unref);
    g_hash_table_unref(paths->seen);
    g_hash_table_unref(paths->numbers);
    g_free(paths);
}

bool paths_next(Paths *paths, long steps)
{
    g_clear_pointer(&paths->current, g_byte_array_unref);
    paths->steps += steps;
    paths->position = 0;
    if (paths->count++ >= PATH_LIMIT || paths->steps > STEP_LIMIT)
        return false;
    paths->current = g_queue_pop_head(&paths->fresh);
    if (!paths->current && paths->count <= REPEAT_LIMIT && paths->steps < STEP_LIMIT / 8)
        paths->current = g_queue_pop_head(&paths->repeats);
    return paths->current != NULL;
}

// Branches are numbered as they are met, so that no address decides what is explored.
static bool is_new(Paths *paths, const Node *branch, unsigned state)
{
    size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(paths->numbers, branch));
    if (!number) {
        number = g_hash_table_size(paths->numbers) + 1;
        g_hash_table_insert(paths->numbers, (void *)branch, GSIZE_TO_POINTER(number));
    }
    return g_hash_table_add(paths->seen, GSIZE_TO_POINTER(number * 0x9E3779B1U + state));
}

bool paths_choose(Paths *paths, const Node *branch, unsigned state)
{
    if (paths->position == paths->current->len) {
        bool is_fresh = is_new(paths, branch, state);
        GQueue *queue = is_fresh ? &paths->fresh : &paths->repeats;
        // Going on keeps more of the function in view than leaving it does.
        guint8 way = branch->kind != NODE_IF || !(node_jumps(branch->kids[1]) & JUMP_RETURN);
        guint8 other = !way;
        if (queue->length < PATH_LIMIT) {
            GByteArray *choices = g_byte_array_sized_new(paths->position + 1);
            g_byte_array_append(choices, paths->current->data, paths->position);
            g_queue_push_tail(queue, g_byte_array_append(choices, &other, 1));
        } else {
            paths->has_dropped |= is_fresh;
        }
        g_byte_array_append(paths->current, &way, 1);
    }
    return paths->current->data[paths->position++];
}

bool paths_are_covered(const Paths *paths)
{
    return !paths->has_dropped && paths->fresh.length == 0;
}
