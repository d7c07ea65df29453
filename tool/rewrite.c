// The rewrite and check commands.
#include "tool/commands.h"
#include "tool/files.h"
#include "tool/messages.h"
#include "tool/rewriter.h"

static Status process(const Options *options, const char *path, bool write)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) text = read_source(path, &error);
    if (!text)
        return fail_at(input_name(path), "%s", error->message);
    RewriteRequest request = rewriter_request(options, path, text);
    g_autoptr(RewriteResult) result = rewriter_run(&request);
    if (!result)
        return fail("%s", rewriter_unavailable());
    print_diagnostics(result, options->explain);
    if (!result->output)
        return STATUS_BAD_INPUT;
    if (write && !write_output(options->output, result->output->str, result->output->len))
        return STATUS_BAD_INPUT;
    for (unsigned i = 0; i < result->diagnostics->len && (!write || options->werror); i++)
        if (((Diagnostic *)result->diagnostics->pdata[i])->severity == SEVERITY_WARNING)
            return STATUS_FAULT;
    return STATUS_DONE;
}

int command_rewrite(const Options *options)
{
    return process(options, options->files[0], true);
}

int command_check(const Options *options)
{
    Status worst = STATUS_DONE;
    for (char **path = options->files; *path; path++) {
        Status status = process(options, *path, false);
        worst = MAX(worst, status);
    }
    return worst;
}
