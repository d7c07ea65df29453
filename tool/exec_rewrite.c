// The rewriter as the layer runs it, behind a cache.
//
// Which files a source includes is known only once it has been parsed. So a first entry, named
// after the source and the options, lists those files; and the result is named after that and
// their present contents. No entry is ever out of date, and processes need no lock to share them.
#include "tool/commands.h"
#include "tool/exec.h"
#include "tool/files.h"
#include "tool/layer/session.h"
#include "tool/messages.h"
#include "tool/rewriter.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// The host is waiting in clBuildProgram, and can go on with its original.
enum { TIME_LIMIT_SECONDS = 120 };

static void digest_text(GChecksum *digest, const char *text)
{
    g_checksum_update(digest, (const guchar *)text, (gssize)strlen(text) + 1);
}

static GChecksum *digest_request(const Options *options, const GString *source)
{
    g_autofree char *module = sibling_path(PASSES_MODULE);
    struct stat status = {0};
    stat(module, &status);
    g_autofree char *version = g_strdup_printf(CLREWRITE_VERSION " %jd %jd",
                                               (intmax_t)status.st_size, (intmax_t)status.st_mtime);
    g_autofree char *line = exec_rewriter_line(options);
    g_autofree char *here = g_get_current_dir();
    GChecksum *digest = g_checksum_new(G_CHECKSUM_SHA256);
    const char *parts[] = {version, line, here, options->files[0], source->str};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        digest_text(digest, parts[i]);
    return digest;
}

// A new file of the same name elsewhere on the search path may hide the one that was included.
static void digest_rivals(GChecksum *digest, const Options *options, const char *include)
{
    for (const char *tail = include; tail; tail = strchr(tail + 1, '/')) {
        for (char **word = options->compiler; *word; word++) {
            if (!g_str_has_prefix(*word, "-I"))
                continue;
            g_autofree char *rival = g_build_filename(*word + strlen("-I"), tail, NULL);
            digest_text(digest, access(rival, F_OK) == 0 ? rival : "");
        }
    }
}

static char *entry_path(const GChecksum *request, const Options *options, char **includes,
                        const char *suffix)
{
    g_autoptr(GChecksum) digest = g_checksum_copy(request);
    for (char **include = includes; include && *include; include++) {
        g_autoptr(GString) text = read_source(*include, NULL);
        digest_text(digest, text ? text->str : "\xff missing");
        digest_rivals(digest, options, *include);
    }
    return g_strconcat(g_getenv(ENV_CACHE), "/rewrites/", g_checksum_get_string(digest), suffix,
                       NULL);
}

// A result is the messages, a NUL and the kernel.
static bool deliver(const char *result, size_t length)
{
    size_t messages = strnlen(result, length);
    if (messages == length)
        return false;
    fputs(result, stderr);
    fwrite(result + messages + 1, 1, length - messages - 1, stdout);
    putchar('\0');
    return true;
}

static bool deliver_cached(const GChecksum *request, const Options *options)
{
    g_autofree char *list_path = entry_path(request, options, NULL, ".includes");
    g_autofree char *list = NULL;
    if (!g_file_get_contents(list_path, &list, NULL, NULL))
        return false;
    g_auto(GStrv) includes = g_strsplit(list, "\n", -1);
    g_autofree char *path = entry_path(request, options, includes, ".result");
    g_autofree char *result = NULL;
    gsize length = 0;
    return g_file_get_contents(path, &result, &length, NULL) && deliver(result, length);
}

// A cache that cannot be written costs only time.
static void store(const GChecksum *request, const Options *options, const GPtrArray *included,
                  const GString *result)
{
    g_autofree char **includes = g_new0(char *, included->len + 1);
    for (unsigned i = 0; i < included->len; i++)
        includes[i] = included->pdata[i];
    g_autofree char *list = g_strjoinv("\n", includes);
    g_autofree char *list_path = entry_path(request, options, NULL, ".includes");
    g_autofree char *path = entry_path(request, options, includes, ".result");
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0700);
    if (g_file_set_contents_full(path, result->str, (gssize)result->len,
                                 G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL))
        g_file_set_contents(list_path, list, -1, NULL);
}

// Whether passes were asked for and did nothing: a twin would then gain the host nothing.
static bool is_only_inlined(RewriteRequest request, const GString *output)
{
    if (!request.inline_includes || (!request.passes && !request.widen_all))
        return false;
    request.passes = 0;
    request.widen_all = false;
    g_autoptr(RewriteResult) inlined = rewriter_run(&request);
    return inlined->output && g_string_equal(inlined->output, output);
}

int command_exec_rewrite(const Options *options)
{
    alarm(TIME_LIMIT_SECONDS);
    if (!g_getenv(ENV_CACHE))
        return fail("this command is for the layer of clrewrite exec");
    const char *path = options->files[0];
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) source = read_source(path, &error);
    if (!source)
        return fail_at(path, "%s", error->message);
    g_autoptr(GChecksum) digest = digest_request(options, source);
    if (deliver_cached(digest, options))
        return STATUS_DONE;

    RewriteRequest request = rewriter_request(options, path, source);
    g_autoptr(RewriteResult) rewrite = rewriter_run(&request);
    if (!rewrite)
        return fail("%s", rewriter_unavailable());
    if (!rewrite->output) {
        print_diagnostics(rewrite, false);
        return STATUS_BAD_INPUT;
    }
    g_autoptr(GString) result = g_string_new(NULL);
    g_autoptr(GPtrArray) shown = shown_diagnostics(rewrite, options->explain);
    for (unsigned i = 0; i < shown->len; i++)
        append_diagnostic(result, shown->pdata[i], false);
    g_string_append_c(result, '\0');
    g_string_append(result,
                    is_only_inlined(request, rewrite->output) ? source->str : rewrite->output->str);
    store(digest, options, rewrite->includes, result);
    deliver(result->str, result->len);
    return STATUS_DONE;
}
