// Rewrites a batch, and checks all that needs no kernel to be run.
#include "passes/front/unit.h"
#include "testsuite/fuzz/batch.h"

#include <dlfcn.h>
#include <string.h>

const PassesApi *own_passes(void)
{
    static const PassesApi *passes;
    void *module = passes ? NULL : dlopen(PASSES_PATH, RTLD_NOW | RTLD_LOCAL);
    if (module)
        passes = dlsym(module, PASSES_SYMBOL);
    if (!passes)
        g_error("%s", dlerror());
    return passes;
}

static RewriteResult *rewrite(const Batch *batch, const char *name, const GString *text,
                              char **choices, const char *program)
{
    g_autofree char *path = batch_path(batch, name);
    g_auto(GStrv) options = g_strsplit(batch->macros[0]->str, " ", -1);
    RewriteRequest request = {.path = path,
                              .text = text->str,
                              .length = text->len,
                              .compiler_options = (const char *const *)options,
                              .passes = PASSES_DEFAULT |
                                        (batch->family->is_staged ? PASS_BIT(PASS_STAGE_LOCAL) : 0),
                              .assume_padded = batch->family->is_padded,
                              .widen_all = batch->family->widens_all,
                              .choices = (const char *const *)choices};
    return program ? external_rewrite(program, &request) : own_passes()->rewrite(&request);
}

static void free_result(RewriteResult *result, const char *program)
{
    (program ? external_result_free : own_passes()->free_result)(result);
}

// Any candidate but "off", which a second rewrite would rightly undo.
static char **random_choices(const RewriteResult *result)
{
    g_autoptr(GStrvBuilder) choices = g_strv_builder_new();
    FOR_EACH (const Site, site, result->sites) {
        const char *choice =
            site->candidates[g_str_hash(site->name) % g_strv_length(site->candidates)];
        g_autofree char *option = g_strconcat(site->name, "=", choice, NULL);
        if (!g_str_equal(choice, "off"))
            g_strv_builder_add(choices, option);
    }
    return g_strv_builder_end(choices);
}

static Entry *entry_at(Batch *batch, unsigned line)
{
    FOR_EACH_ENTRY (entry, batch)
        if (line && line <= entry->last_line)
            return entry;
    return NULL;
}

// Only a remark says that an edit was made: a site may be declined after it is offered.
static void heed_remark(Entry *entry, const char *message)
{
    static const char *const patterns[MARK_BYTES] = {
        [PASS_MERGE_EVENTS] = "^merged",
        [PASS_FUSE_COPIES] = "^fused",
        [PASS_WIDEN_COPIES] = "^widened",
        [PASS_WIDEN_LOADS] = "^(loop|run) widened: [1-9]|^read lowered",
        [PASS_WIDEN_STORES] = "^(loop|run) widened: .* [1-9][0-9]* written",
        [PASS_STAGE_LOCAL] = "^loop staged",
        [MARK_STEP_16] = "^loop widened.* 16 bytes a step",
        [MARK_STEP_32] = "^loop widened.* 32 bytes a step",
        [MARK_STEP_64] = "^loop widened.* 64 bytes a step",
        [MARK_STEP_128] = "^loop widened.* 128 bytes a step",
    };
    static GRegex *compiled[MARK_BYTES];
    for (size_t mark = 0; mark < G_N_ELEMENTS(patterns); mark++) {
        if (patterns[mark] && !compiled[mark])
            compiled[mark] = g_regex_new(patterns[mark], G_REGEX_RAW, 0, NULL);
        entry->marks[mark] |= compiled[mark] && g_regex_match(compiled[mark], message, 0, NULL);
    }
}

static void heed_diagnostic(Batch *batch, const Diagnostic *diagnostic)
{
    Entry *entry = entry_at(batch, diagnostic->line);
    if (diagnostic->severity == SEVERITY_ERROR)
        batch_fault(batch, entry, "line %u: %s", diagnostic->line, diagnostic->message);
    else if (diagnostic->severity == SEVERITY_REMARK && entry)
        heed_remark(entry, diagnostic->message);
    else if (diagnostic->severity != SEVERITY_WARNING)
        return;
    else if (!entry || !entry->marks[MARK_DAMAGED])
        batch_fault(batch, entry, "line %u: a false alarm: %s", diagnostic->line,
                    diagnostic->message);
    else
        entry->marks[diagnostic->repaired ? PASS_INSERT_WAITS : MARK_ONLY_WARNED] = true;
}

static void mark_changes(Batch *batch, const RewriteResult *result)
{
    FOR_EACH_ENTRY (entry, batch)
        entry->marks[MARK_CHANGED] = !strstr(result->output->str, entry->sample->input->str);
    // The passes after stage-local are known by their sites.
    for (unsigned i = 0; result->sites && i < result->sites->len; i++) {
        const Site *site = result->sites->pdata[i];
        Entry *entry = entry_at(batch, site->line);
        if (entry && site->pass > PASS_STAGE_LOCAL && !g_str_equal(site->choice, "off"))
            entry->marks[site->pass] = entry->marks[MARK_CHANGED];
    }
}

void batch_check_second_rewrite(Batch *batch, const char *program)
{
    RewriteResult *again = rewrite(batch, "rewritten.cl", batch->rewritten, NULL, program);
    if (!again->output || !g_string_equal(again->output, batch->rewritten))
        batch_fault(batch, NULL, "a second rewrite %s", again->output ? "changes it" : "fails");
    free_result(again, program);
}

bool batch_rewrite(Batch *batch, const char *program)
{
    RewriteResult *result = rewrite(batch, "input.cl", batch->input, NULL, program);
    if (batch->family->is_tuned && result->output && !program) {
        g_auto(GStrv) choices = random_choices(result);
        free_result(result, program);
        result = rewrite(batch, "input.cl", batch->input, choices, program);
    }
    FOR_EACH (const Diagnostic, diagnostic, result->diagnostics)
        heed_diagnostic(batch, diagnostic);
    if (result->output) {
        mark_changes(batch, result);
        batch->rewritten = g_string_new(result->output->str);
        batch_save(batch, "rewritten.cl", batch->rewritten);
        batch_save_launches(batch);
    }
    free_result(result, program);
    return batch->rewritten != NULL;
}
