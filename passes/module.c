// The entry to clrewrite-passes.so: the one table of functions through which the tool calls it.
#include "passes/confine.h"
#include "passes/describe.h"
#include "passes/model/model.h"
#include "passes/pipeline.h"
#include "passes/report.h"
#include "passes/wire.h"

static void run_pipeline(const void *request, GByteArray *reply)
{
    result_encode(pipeline_run(request), reply);
}

static RewriteResult *rewrite(const RewriteRequest *request)
{
    g_autofree char *failure = NULL;
    g_autoptr(GByteArray) reply = run_confined(run_pipeline, request, request->length, &failure);
    if (reply)
        return result_decode(reply);
    Report *report = report_new();
    Place file = {.file = report_file(report, request->path, "", 0)};
    report_add(report, SEVERITY_ERROR, file, NULL, failure);
    return report_finish(report);
}

typedef struct {
    const RewriteRequest *request;
    bool fast;
} Describing;

static void *run_describing(void *argument)
{
    const Describing *describing = argument;
    return describe_kernels(describing->request, describing->fast);
}

static void try_describing(const void *describing, GByteArray *reply G_GNUC_UNUSED)
{
    run_describing((void *)describing);
}

// Descriptions are seldom wanted, so a confined trial and a second run do in place of a wire form.
static GPtrArray *describe(const RewriteRequest *request, bool fast)
{
    Describing describing = {request, fast};
    g_autofree char *failure = NULL;
    g_autoptr(GByteArray) reply =
        run_confined(try_describing, &describing, request->length, &failure);
    return reply ? run_on_large_stack(run_describing, &describing) : NULL;
}

static void run_modelling(const void *argument, GByteArray *reply)
{
    const Describing *describing = argument;
    model_file(describing->request, describing->fast, reply);
}

static GBytes *model(const RewriteRequest *request, bool fast)
{
    g_autofree char *failure = NULL;
    g_autoptr(GByteArray) reply =
        run_confined(run_modelling, &(Describing){request, fast}, request->length, &failure);
    return reply && reply->len ? g_byte_array_free_to_bytes(g_steal_pointer(&reply)) : NULL;
}

__attribute__((visibility("default"))) const PassesApi clrewrite_passes = {
    .describe = describe,
    .model = model,
    .rewrite = rewrite,
    .free_result = result_free,
    .clang_version = front_clang_version,
    .helpers_header = helpers_header,
};
