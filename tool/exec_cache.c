// The cache of exec, seen from outside the program: where it is, and how large it may grow.
#include "tool/exec.h"
#include "tool/files.h"
#include "tool/layer/session.h"

#include <sys/stat.h>
#include <unistd.h>
#include <utime.h>

char *exec_open_cache(const char *fallback)
{
    g_autofree char *caches = g_canonicalize_filename(g_get_user_cache_dir(), NULL);
    g_autofree char *cache = g_build_filename(caches, "clrewrite", NULL);
    return g_strdup(make_folder(cache, 0700) ? cache : fallback);
}

// Made afresh whenever the binaries' origins have been deleted.
static char *cache_mark(const char *binaries)
{
    g_autofree char *path = g_build_filename(binaries, "mark", NULL);
    char *mark = NULL;
    if (!g_file_get_contents(path, &mark, NULL, NULL)) {
        mark = g_strdup_printf(CACHE_MARK "%u", g_random_int());
        g_file_set_contents(path, mark, -1, NULL);
    }
    return mark;
}

void exec_separate_host_caches(const char *cache)
{
    g_autofree char *binaries = g_build_filename(cache, CACHE_BINARIES, NULL);
    g_autofree char *opencv = g_build_filename(binaries, "opencv", NULL);
    make_folder(opencv, 0700);
    utime(binaries, NULL);
    g_setenv("OPENCV_OPENCL_CACHE_DIR", opencv, TRUE);
    // PyOpenCL's folder cannot be moved alone, but its entries are named after their options.
    g_autofree char *mark = cache_mark(binaries);
    const char *given = g_getenv("PYOPENCL_BUILD_OPTIONS");
    g_autofree char *options = given ? g_strjoin(" ", given, mark, NULL) : g_strdup(mark);
    g_setenv("PYOPENCL_BUILD_OPTIONS", options, TRUE);
}

typedef struct {
    char *path;
    gint64 used; // in nanoseconds
    guint64 bytes;
} Entry;

static guint64 disk_usage(const char *path)
{
    enum { BLOCK = 512 };
    struct stat status = {0};
    lstat(path, &status);
    guint64 bytes = (guint64)status.st_blocks * BLOCK;
    g_autoptr(GDir) folder = S_ISDIR(status.st_mode) ? g_dir_open(path, 0, NULL) : NULL;
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *child = g_build_filename(path, name, NULL);
        bytes += disk_usage(child);
    }
    return bytes;
}

static void add_entry(GArray *entries, const char *folder, const char *name)
{
    char *path = g_build_filename(folder, name, NULL);
    struct stat status = {0};
    lstat(path, &status);
    Entry entry = {path,
                   status.st_mtim.tv_sec * G_GINT64_CONSTANT(1000000000) + status.st_mtim.tv_nsec,
                   disk_usage(path)};
    g_array_append_val(entries, entry);
}

static int newest_first(const void *first, const void *second)
{
    gint64 a = ((const Entry *)first)->used;
    gint64 b = ((const Entry *)second)->used;
    return (a < b) - (a > b);
}

void exec_trim_cache(const char *cache, guint64 limit)
{
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_autofree char *sources = g_build_filename(cache, CACHE_SOURCES, NULL);
    g_autoptr(GDir) folder = g_dir_open(sources, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        add_entry(entries, sources, name);
    add_entry(entries, cache, CACHE_BINARIES);
    add_entry(entries, cache, "rewrites"); // where version 0.1 kept its answers
    g_array_sort(entries, newest_first);
    guint64 kept = 0;
    for (unsigned i = 0; i < entries->len; i++) {
        Entry *entry = &g_array_index(entries, Entry, i);
        if (kept + entry->bytes > limit)
            remove_tree(entry->path);
        else
            kept += entry->bytes;
        g_free(entry->path);
    }
}
