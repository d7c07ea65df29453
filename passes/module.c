// The table that the module exports.
#include "passes/describe.h"
#include "passes/pipeline.h"
#include "passes/report.h"

#include <pthread.h>

// Only the pages that are touched take memory.
enum { STACK_SIZE = 256 << 20 };

static void *run_pipeline(void *request)
{
    return pipeline_run(request);
}

// On a thread of its own, libclang would have a stack too small for deep expressions.
static void *on_large_stack(void *(*work)(void *), const void *argument)
{
    g_setenv("LIBCLANG_NOTHREADS", "1", TRUE);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    pthread_t thread;
    void *result = NULL;
    int failure = pthread_create(&thread, &attributes, work, (void *)argument);
    if (failure)
        g_error("cannot start a thread: %s", g_strerror(failure));
    pthread_join(thread, &result);
    pthread_attr_destroy(&attributes);
    return result;
}

static RewriteResult *rewrite(const RewriteRequest *request)
{
    return on_large_stack(run_pipeline, request);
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

static GPtrArray *describe(const RewriteRequest *request, bool fast)
{
    return on_large_stack(run_describing, &(Describing){request, fast});
}

__attribute__((visibility("default"))) const PassesApi clrewrite_passes = {
    .describe = describe,
    .rewrite = rewrite,
    .free_result = result_free,
    .clang_version = front_clang_version,
};
