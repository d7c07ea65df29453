#include "tool/layer/rewriting.h"

#include <errno.h>
#include <string.h>
#include <sys/wait.h>

char *program_source(cl_program program)
{
    size_t size = 0;
    next.clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, NULL, &size);
    char *source = g_malloc0(size + 1);
    next.clGetProgramInfo(program, CL_PROGRAM_SOURCE, size, source, NULL);
    return source;
}

static bool store_file(const char *folder, const char *name, const char *text)
{
    g_autofree char *path = g_canonicalize_filename(name, folder);
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *inside = g_strconcat(folder, "/", NULL);
    if (!g_str_has_prefix(path, inside))
        return false;
    return g_file_test(path, G_FILE_TEST_EXISTS) ||
           (g_mkdir_with_parents(parent, 0700) == 0 && g_file_set_contents(path, text, -1, NULL));
}

char *store_source(const char *source, Headers headers)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) all = g_string_new(source);
    for (cl_uint i = 0; i < headers.count; i++) {
        char *text = program_source(headers.programs[i]);
        g_ptr_array_add(texts, text);
        g_string_append_printf(all, "\n%s\n%zu\n%s", headers.names[i], strlen(text), text);
    }
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, all->str, -1);
    g_autofree char *folder = g_strdup_printf("%s/sources/%.24s", settings.cache, digest);
    g_autofree char *name = g_strdup_printf("%.8s.cl", digest);
    for (cl_uint i = 0; i < headers.count; i++)
        if (!store_file(folder, headers.names[i], texts->pdata[i]))
            return NULL;
    return store_file(folder, name, source) ? g_build_filename(folder, name, NULL) : NULL;
}

static char **child_command(const Build *build, bool only_inline)
{
    g_autofree char *folder = g_path_get_dirname(build->path);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_addv(words, (const char **)settings.rewriter);
    // Headers come first, by the specification; and drivers search the current folder too.
    g_strv_builder_add_many(words, "-I", folder, "--options", build->options, "-I.", NULL);
    if (only_inline)
        g_strv_builder_add_many(words, "--disable=all", "--widen=auto", "--inline-includes", NULL);
    g_strv_builder_add(words, build->path);
    return g_strv_builder_end(words);
}

GString *rewrite_in_child(const Build *build, bool only_inline)
{
    if (!build->path)
        return NULL;
    g_auto(GStrv) command = child_command(build, only_inline);
    // These flags let GLib use posix_spawn, where a fork would have to copy a driver's mappings.
    GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_LEAVE_DESCRIPTORS_OPEN |
                        (only_inline ? G_SPAWN_STDERR_TO_DEV_NULL : 0);
    GPid child = 0;
    int from_child = -1;
    if (!g_spawn_async_with_pipes(NULL, command, NULL, flags, NULL, NULL, &child, NULL, &from_child,
                                  NULL, NULL))
        return NULL;

    g_autoptr(GIOChannel) channel = g_io_channel_unix_new(from_child);
    g_io_channel_set_encoding(channel, NULL, NULL);
    g_io_channel_set_close_on_unref(channel, TRUE);
    g_autofree char *text = NULL;
    gsize length = 0;
    g_io_channel_read_to_end(channel, &text, &length, NULL);
    // The host may reap children or ignore them, so the NUL tells success, not the exit status.
    while (waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
    return length > 0 && text[length - 1] == '\0' ? g_string_new(text) : NULL;
}
