// Rewrites a batch, and checks all that needs no kernel to be run.
#include "passes/front/unit.h"
#include "testsuite/fuzz/batch.h"

#include <string.h>

extern const PassesApi clrewrite_passes;

static RewriteResult *rewrite(const Batch *batch, const char *name, const GString *text,
                              char **choices)
{
    g_autofree char *path = batch_path(batch, name);
    g_auto(GStrv) options = g_strsplit(batch->macros[0]->str, " ", -1);
    RewriteRequest request = {.path = path,
                              .text = text->str,
                              .length = text->len,
                              .compiler_options = (const char *const *)options,
                              .passes = PASSES_DEFAULT,
                              .assume_padded = batch->family->is_padded,
                              .widen_all = batch->family->widens_all,
                              .choices = (const char *const *)choices};
    return clrewrite_passes.rewrite(&request);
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

static void heed_diagnostic(Batch *batch, const Diagnostic *diagnostic)
{
    Entry *entry = entry_at(batch, diagnostic->line);
    if (diagnostic->severity == SEVERITY_ERROR)
        batch_fault(batch, entry, "line %u: %s", diagnostic->line, diagnostic->message);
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
    FOR_EACH (const Site, site, result->sites)
        if (!g_str_equal(site->choice, "off"))
            entry_at(batch, site->line)->marks[site->pass] = true;
    FOR_EACH_ENTRY (entry, batch)
        entry->marks[MARK_CHANGED] = !strstr(result->output->str, entry->sample->input->str);
}

static void check_second_rewrite(Batch *batch)
{
    RewriteResult *again = rewrite(batch, "rewritten.cl", batch->rewritten, NULL);
    if (!again->output || !g_string_equal(again->output, batch->rewritten))
        batch_fault(batch, NULL, "a second rewrite %s", again->output ? "changes it" : "fails");
    clrewrite_passes.free_result(again);
}

bool batch_rewrite(Batch *batch)
{
    RewriteResult *result = rewrite(batch, "input.cl", batch->input, NULL);
    if (batch->family->is_tuned && result->output) {
        g_auto(GStrv) choices = random_choices(result);
        clrewrite_passes.free_result(result);
        result = rewrite(batch, "input.cl", batch->input, choices);
    }
    FOR_EACH (const Diagnostic, diagnostic, result->diagnostics)
        heed_diagnostic(batch, diagnostic);
    if (result->output) {
        mark_changes(batch, result);
        batch->rewritten = g_string_new(result->output->str);
        batch_save(batch, "rewritten.cl", batch->rewritten);
        batch_save_launches(batch);
        check_second_rewrite(batch);
    }
    clrewrite_passes.free_result(result);
    return batch->rewritten != NULL;
}
