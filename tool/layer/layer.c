#include "tool/layer/layer.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

cl_icd_dispatch next;
Settings settings;

typedef struct {
    unsigned holds;
    void *record;
    GDestroyNotify destroy;
} Tracked;

static GMutex lock;
static GHashTable *objects; // of Tracked, by handle
static GHashTable *seen;

__attribute__((constructor)) static void make_tables(void)
{
    objects = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

void record_event(SessionEvent event)
{
    int file = open(settings.events, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (file < 0)
        return; // this process has outlived exec, so nobody is counting
    G_GNUC_UNUSED ssize_t written = write(file, &(char){(char)event}, 1);
    close(file);
}

bool first_time(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_mutex_lock(&lock);
    bool is_new = g_hash_table_add(seen, text);
    g_mutex_unlock(&lock);
    return is_new;
}

void track(void *object, void *record, GDestroyNotify destroy)
{
    g_mutex_lock(&lock);
    g_hash_table_insert(objects, object,
                        g_memdup2(&(Tracked){1, record, destroy}, sizeof(Tracked)));
    g_mutex_unlock(&lock);
}

static void *change_holds(void *object, int change)
{
    g_mutex_lock(&lock);
    Tracked *entry = g_hash_table_lookup(objects, object);
    Tracked copy = {0};
    if (entry) {
        entry->holds += change;
        copy = *entry;
        if (copy.holds == 0)
            g_hash_table_remove(objects, object);
    }
    g_mutex_unlock(&lock);
    // Outside the lock, because one record may let go of another.
    if (copy.record && copy.holds == 0)
        copy.destroy(g_steal_pointer(&copy.record));
    return copy.record;
}

void *tracked(void *object)
{
    return change_holds(object, 0);
}

void hold(void *object)
{
    change_holds(object, 1);
}

void let_go(void *object)
{
    change_holds(object, -1);
}

cl_int give_info(const void *answer, size_t answer_size, size_t room, void *value, size_t *size)
{
    if (value && room < answer_size)
        return CL_INVALID_VALUE;
    if (value && answer_size)
        memcpy(value, answer, answer_size);
    if (size)
        *size = answer_size;
    return CL_SUCCESS;
}
