#include "tool/rewriter.h"

#include "tool/files.h"
#include "tool/messages.h"

#include <dlfcn.h>

static const PassesApi *passes;
static char *load_failure;

const char *rewriter_unavailable(void)
{
    if (passes || load_failure)
        return load_failure;
    g_autofree char *path = sibling_path(PASSES_MODULE);
    void *module = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    passes = module ? dlsym(module, PASSES_SYMBOL) : NULL;
    if (!passes)
        load_failure =
            g_strdup_printf("rewriting needs libclang, which did not load: %s", dlerror());
    return load_failure;
}

char *rewriter_clang_version(void)
{
    return rewriter_unavailable() ? NULL : passes->clang_version();
}

char *rewriter_helpers_header(void)
{
    return rewriter_unavailable() ? NULL : passes->helpers_header();
}

RewriteRequest rewriter_request(const Options *options, const char *path, const GString *text)
{
    return (RewriteRequest){
        .path = input_name(path),
        .text = text->str,
        .length = text->len,
        .compiler_options = (const char *const *)options->compiler,
        .passes = options->passes,
        .disabled_rules = options->disabled_rules,
        .assume_padded = options->assume_padded,
        .options_are_known = options->assume_options,
        .widen_all = options->widen_all,
        .inline_includes = options->inline_includes,
        .fast_everywhere = options->fast_everywhere,
        .trace_sites = options->trace_sites,
        .dump = options->dump,
        .helpers_header = options->helpers_header,
        .variants = options->variants ? (void *)options->variants->data : NULL,
        .variant_count = options->variants ? options->variants->len : 0,
        .choices = (const char *const *)options->choices,
    };
}

RewriteResult *rewriter_run(const RewriteRequest *request)
{
    return rewriter_unavailable() ? NULL : passes->rewrite(request);
}

GPtrArray *rewriter_describe(const RewriteRequest *request, bool fast)
{
    return rewriter_unavailable() ? NULL : passes->describe(request, fast);
}

GBytes *rewriter_model(const RewriteRequest *request, bool fast)
{
    return rewriter_unavailable() ? NULL : passes->model(request, fast);
}

void rewrite_result_free(RewriteResult *result)
{
    passes->free_result(result);
}

GPtrArray *shown_diagnostics(const RewriteResult *result, bool remarks)
{
    GPtrArray *shown = g_ptr_array_new();
    bool showing = true;
    for (unsigned i = 0; i < result->diagnostics->len; i++) {
        Diagnostic *diagnostic = result->diagnostics->pdata[i];
        if (diagnostic->severity != SEVERITY_NOTE)
            showing = remarks || diagnostic->severity != SEVERITY_REMARK;
        if (showing)
            g_ptr_array_add(shown, diagnostic);
    }
    return shown;
}

void print_diagnostics(const RewriteResult *result, bool remarks)
{
    g_autoptr(GPtrArray) shown = shown_diagnostics(result, remarks);
    for (unsigned i = 0; i < shown->len; i++)
        print_diagnostic(shown->pdata[i]);
}
