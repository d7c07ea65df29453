// The rewriter as the layer runs it.
#include "tool/commands.h"
#include "tool/files.h"
#include "tool/layer/answer.h"
#include "tool/messages.h"
#include "tool/rewriter.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

// The host is waiting in clBuildProgram, and can go on with its original.
enum { TIME_LIMIT_SECONDS = 120 };

static char **list_files(const RewriteResult *result)
{
    g_autoptr(GStrvBuilder) files = g_strv_builder_new();
    for (unsigned i = 0; i < result->includes->len; i++)
        g_strv_builder_add(files, result->includes->pdata[i]);
    return g_strv_builder_end(files);
}

// Any tail of an included file's path may be the name that it was included by.
static char **list_rivals(const Options *options, char **files)
{
    g_autoptr(GStrvBuilder) rivals = g_strv_builder_new();
    for (char **word = options->compiler; *word; word++) {
        for (char **file = files; *file && g_str_has_prefix(*word, "-I"); file++) {
            for (const char *tail = *file; tail; tail = strchr(tail + 1, '/')) {
                g_autofree char *rival = g_build_filename(*word + strlen("-I"), tail, NULL);
                g_strv_builder_add(rivals, rival);
            }
        }
    }
    return g_strv_builder_end(rivals);
}

static bool has_namesake(const Options *options, const char *file, const char *name)
{
    g_autofree char *here = g_build_filename(".", name, NULL);
    for (char **word = options->compiler; *word && access(here, F_OK) == 0; word++) {
        g_autofree char *there = g_str_has_prefix(*word, "-I")
                                     ? g_build_filename(*word + strlen("-I"), name, NULL)
                                     : NULL;
        if (there && access(there, F_OK) == 0 && !same_file(here, there) &&
            (same_file(file, here) || same_file(file, there)))
            return true;
    }
    return false;
}

static bool order_matters(const Options *options, char **files)
{
    for (char **file = files; *file; file++)
        for (const char *tail = *file; tail; tail = strchr(tail + 1, '/'))
            if (has_namesake(options, *file, tail))
                return true;
    return false;
}

// Repairs and --widen=all have no sites, so with them any function may have changed.
static char **list_changed_functions(const Options *options, const RewriteResult *result)
{
    bool sites_tell = !options->widen_all;
    for (unsigned i = 0; i < result->diagnostics->len; i++)
        sites_tell &= !((Diagnostic *)result->diagnostics->pdata[i])->repaired;
    g_autoptr(GStrvBuilder) functions = g_strv_builder_new();
    for (unsigned i = 0; sites_tell && i < result->sites->len; i++) {
        const Site *site = result->sites->pdata[i];
        if (!g_str_equal(site->choice, "off"))
            g_strv_builder_add(functions, site->function);
    }
    return g_strv_builder_end(functions);
}

static char *format_messages(const Options *options, const RewriteResult *result)
{
    GString *text = g_string_new(NULL);
    g_autoptr(GPtrArray) shown = shown_diagnostics(result, options->explain && result->output);
    for (unsigned i = 0; i < shown->len; i++)
        append_diagnostic(text, shown->pdata[i], false);
    return g_string_free(text, FALSE);
}

// If passes were asked for and only inlining took place, a twin would gain the host nothing.
static bool is_worth_a_twin(RewriteRequest request, const GString *output)
{
    if (g_str_equal(request.text, output->str))
        return false;
    if (!request.inline_includes || (!request.passes && !request.widen_all))
        return true;
    request.passes = 0;
    request.widen_all = false;
    request.variant_count = 0;
    g_autoptr(RewriteResult) inlined = rewriter_run(&request);
    return !inlined->output || !g_string_equal(inlined->output, output);
}

// Nothing tells where a file that is missing might appear.
static bool lacks_a_file(const Answer *answer)
{
    return !answer->parsed && strstr(answer->messages, "not found");
}

int command_exec_rewrite(const Options *options)
{
    alarm(TIME_LIMIT_SECONDS);
    const char *path = options->files[0];
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) source = read_source(path, &error);
    if (!source)
        return fail_at(path, "%s", error->message);
    RewriteRequest request = rewriter_request(options, path, source);
    request.finds_variables = true;
    request.controls_launches = true;
    g_autoptr(RewriteResult) result = rewriter_run(&request);
    if (!result)
        return fail("%s", rewriter_unavailable());

    g_autoptr(Answer) answer = g_new0(Answer, 1);
    answer->parsed = result->output != NULL;
    answer->has_variables = result->has_variables;
    answer->messages = format_messages(options, result);
    answer->may_be_kept = !lacks_a_file(answer);
    answer->text = g_strdup(
        answer->parsed && is_worth_a_twin(request, result->output) ? result->output->str : "");
    answer->functions = list_changed_functions(options, result);
    answer->kernels = g_array_ref(result->kernels);
    answer->files = list_files(result);
    answer->rivals = list_rivals(options, answer->files);
    answer->order_matters = order_matters(options, answer->files);
    g_autoptr(GBytes) bytes = answer_encode(answer);
    fwrite(g_bytes_get_data(bytes, NULL), 1, g_bytes_get_size(bytes), stdout);
    return STATUS_DONE;
}
