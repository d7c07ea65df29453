// Rewrites with another clrewrite, such as an earlier release, through its command line.
#include "testsuite/fuzz/batch.h"

#include <jansson.h>

static char **rewrite_command(const char *program, const RewriteRequest *request,
                              const char *output)
{
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add_many(command, program, request->path, "-o", output, "--explain",
                            "--format=json", NULL);
    for (const char *const *option = request->compiler_options; *option; option++)
        if (**option)
            g_strv_builder_add(command, *option);
    if (request->passes & PASS_BIT(PASS_STAGE_LOCAL))
        g_strv_builder_add(command, "--enable=stage-local");
    if (request->assume_padded)
        g_strv_builder_add(command, "--assume-padded");
    if (request->widen_all)
        g_strv_builder_add(command, "--widen=all");
    return g_strv_builder_end(command);
}

static void diagnostic_free(gpointer diagnostic)
{
    g_free(((Diagnostic *)diagnostic)->message);
    g_free(diagnostic);
}

static void add_diagnostic(RewriteResult *result, Diagnostic diagnostic, const char *message)
{
    diagnostic.message = g_strdup(message);
    g_ptr_array_add(result->diagnostics, g_memdup2(&diagnostic, sizeof diagnostic));
}

static void read_report(RewriteResult *result, const char *text)
{
    json_auto_t *report = json_loads(text, 0, NULL);
    json_t *list = json_object_get(report, "diagnostics");
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *item = json_array_get(list, i);
        const char *severity = json_string_value(json_object_get(item, "severity"));
        Diagnostic diagnostic = {
            .severity = g_strcmp0(severity, "remark") == 0    ? SEVERITY_REMARK
                        : g_strcmp0(severity, "warning") == 0 ? SEVERITY_WARNING
                                                              : SEVERITY_ERROR,
            .line = (unsigned)json_integer_value(json_object_get(item, "line")),
            .repaired = json_is_true(json_object_get(item, "repaired"))};
        add_diagnostic(result, diagnostic, json_string_value(json_object_get(item, "message")));
    }
}

RewriteResult *external_rewrite(const char *program, const RewriteRequest *request)
{
    RewriteResult *result = g_new0(RewriteResult, 1);
    result->diagnostics = g_ptr_array_new_with_free_func(diagnostic_free);
    g_autofree char *output = g_strconcat(request->path, ".out", NULL);
    g_auto(GStrv) command = rewrite_command(program, request, output);
    g_autofree char *report = NULL;
    g_autofree char *text = NULL;
    g_autoptr(GError) error = NULL;
    int status = 0;
    if (g_spawn_sync(NULL, command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &report, NULL, &status,
                     &error))
        read_report(result, report);
    if (!error && g_spawn_check_wait_status(status, &error) &&
        g_file_get_contents(output, &text, NULL, &error))
        result->output = g_string_new(text);
    else
        add_diagnostic(result, (Diagnostic){.severity = SEVERITY_ERROR}, error->message);
    return result;
}

void external_result_free(RewriteResult *result)
{
    if (result->output)
        g_string_free(result->output, TRUE);
    g_ptr_array_unref(result->diagnostics);
    g_free(result);
}
