#include "tool/layer/rewriting.h"

#include <errno.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utime.h>

char *program_text(cl_program program, cl_program_info name)
{
    size_t size = 0;
    next.clGetProgramInfo(program, name, 0, NULL, &size);
    char *text = g_malloc0(size + 1);
    next.clGetProgramInfo(program, name, size, text, NULL);
    return text;
}

bool store_in_cache(const char *path, const char *bytes, size_t length)
{
    if (first_time("cache grew"))
        record_event(EVENT_CACHE_GREW);
    g_autofree char *folder = g_path_get_dirname(path);
    return g_mkdir_with_parents(folder, 0700) == 0 &&
           g_file_set_contents(path, bytes, (gssize)length, NULL);
}

static bool store_file(const char *folder, const char *name, const char *text)
{
    g_autofree char *path = g_canonicalize_filename(name, folder);
    g_autofree char *inside = g_strconcat(folder, "/", NULL);
    if (!g_str_has_prefix(path, inside))
        return false;
    return g_file_test(path, G_FILE_TEST_EXISTS) || store_in_cache(path, text, strlen(text));
}

char *store_source(const char *source, Headers headers)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) all = g_string_new(source);
    for (cl_uint i = 0; i < headers.count; i++) {
        char *text = program_text(headers.programs[i], CL_PROGRAM_SOURCE);
        g_ptr_array_add(texts, text);
        g_string_append_printf(all, "\n%s\n%zu\n%s", headers.names[i], strlen(text), text);
    }
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, all->str, -1);
    g_autofree char *folder = g_strdup_printf("%s/" CACHE_SOURCES "/%.24s", settings.cache, digest);
    g_autofree char *name = g_strdup_printf("%.8s.cl", digest);
    utime(folder, NULL); // the least recently used are the first to be deleted
    for (cl_uint i = 0; i < headers.count; i++)
        if (!store_file(folder, headers.names[i], texts->pdata[i]))
            return NULL;
    return store_file(folder, name, source) ? g_build_filename(folder, name, NULL) : NULL;
}

static char **child_command(const char *path, const char *options, const char *const *extra)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_addv(words, (const char **)settings.rewriter);
    // Headers come first, by the specification; then PoCL searches the current folder.
    g_strv_builder_add_many(words, "-I", folder, "-I.", "--options", options, "--options",
                            settings.include_options, NULL);
    if (extra)
        g_strv_builder_addv(words, (const char **)extra);
    g_strv_builder_add(words, path);
    return g_strv_builder_end(words);
}

// The host may reap children or ignore them, so the output tells success, not the exit status.
static GBytes *run_child(char **command)
{
    // These flags let GLib use posix_spawn, where a fork would have to copy a driver's mappings.
    GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_LEAVE_DESCRIPTORS_OPEN;
    GPid child = 0;
    int from_child = -1;
    if (!g_spawn_async_with_pipes(NULL, command, NULL, flags, NULL, NULL, &child, NULL, &from_child,
                                  NULL, NULL))
        return g_bytes_new(NULL, 0);

    g_autoptr(GIOChannel) channel = g_io_channel_unix_new(from_child);
    g_io_channel_set_encoding(channel, NULL, NULL);
    g_io_channel_set_close_on_unref(channel, TRUE);
    char *output = NULL;
    gsize length = 0;
    g_io_channel_read_to_end(channel, &output, &length, NULL);
    while (waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
    return g_bytes_new_take(output, length);
}

static void digest_text(GChecksum *digest, const char *text)
{
    g_checksum_update(digest, (const guchar *)text, (gssize)strlen(text) + 1);
}

char *digest_files(char **paths)
{
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_MD5);
    for (char **path = paths; *path; path++) {
        g_autofree char *text = NULL;
        digest_text(digest, g_file_get_contents(*path, &text, NULL, NULL) ? text : "\xff missing");
    }
    return g_strdup(g_checksum_get_string(digest));
}

// An entry is this digest, of the files as they were, and then the answer.
enum { STATE_LENGTH = 32 };

static char *state_of_files(const Answer *answer)
{
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_MD5);
    g_autofree char *contents = digest_files(answer->files);
    digest_text(digest, contents);
    for (char **rival = answer->rivals; *rival; rival++)
        digest_text(digest, access(*rival, F_OK) == 0 ? *rival : "");
    return g_strdup(g_checksum_get_string(digest));
}

// The source's path is in the command, and stands for its text.
static char *entry_path(const char *path, char **command)
{
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_MD5);
    g_autofree char *here = g_get_current_dir();
    digest_text(digest, settings.version);
    digest_text(digest, here);
    for (char **word = command; *word; word++)
        digest_text(digest, *word);
    return g_strconcat(path, ".", g_checksum_get_string(digest), NULL);
}

static Answer *read_entry(const char *entry)
{
    g_autofree char *text = NULL;
    gsize length = 0;
    if (!g_file_get_contents(entry, &text, &length, NULL) || length < STATE_LENGTH)
        return NULL;
    g_autoptr(GBytes) bytes = g_bytes_new(text + STATE_LENGTH, length - STATE_LENGTH);
    g_autoptr(Answer) answer = answer_decode(bytes);
    g_autofree char *state = answer ? state_of_files(answer) : NULL;
    return state && memcmp(state, text, STATE_LENGTH) == 0 ? g_steal_pointer(&answer) : NULL;
}

// A cache that cannot be written costs only time.
static void write_entry(const char *entry, const Answer *answer, GBytes *encoded)
{
    g_autofree char *state = state_of_files(answer);
    g_autoptr(GString) text = g_string_new(state);
    g_string_append_len(text, g_bytes_get_data(encoded, NULL), (gssize)g_bytes_get_size(encoded));
    store_in_cache(entry, text->str, text->len);
}

Answer *ask_rewriter(const char *path, const char *options, const char *const *extra)
{
    if (!path)
        return NULL;
    g_auto(GStrv) command = child_command(path, options, extra);
    g_autofree char *entry = entry_path(path, command);
    Answer *answer = read_entry(entry);
    if (answer)
        return answer;
    g_autoptr(GBytes) output = run_child(command);
    answer = answer_decode(output);
    if (answer && answer->may_be_kept)
        write_entry(entry, answer, output);
    return answer;
}
