// clrewrite-respell FOLDER [COMPILER-OPTION...] -- FILE...
//
// Writes versions of each FILE that parses, which a compiler must find the same: N.text.cl as
// it is, N.tree.cl with each expression spelled from the tree, and N.spliced.cl with each variable
// replaced by its own name, as a pass would replace it (only if it has macros). N is the FILE's
// place in the list.
#include "passes/config/dependencies.h"
#include "passes/config/macros.h"
#include "passes/confine.h"
#include "passes/edit/edits.h"
#include "passes/edit/expression.h"

#include <stdio.h>

typedef struct {
    const char *folder;
    const char *const *options;
    char **files;
    unsigned spelled, stuck;
} Job;

static bool has_inexact_kid(const Node *node)
{
    FOR_EACH_KID (kid, node)
        if (kid->kind == NODE_DEFINE ? has_inexact_kid(kid) : !node_is_exact(kid))
            return true;
    return false;
}

// Edits each whole expression, or the statement around it if a macro writes more than that.
static void respell(Job *job, Edits *edits, Node *node, bool is_spliced)
{
    Unit *unit = node->span.source->unit;
    bool is_expression = !node_is_statement(node) && node->kind != NODE_DEFINE;
    if (!node->parent || node->kind == NODE_DEFINE || !(is_expression || has_inexact_kid(node))) {
        FOR_EACH_KID (kid, node)
            respell(job, edits, kid, is_spliced);
        return;
    }
    if (!node_is_exact(node) || node->span.source != unit->main || span_has_directive(node->span) ||
        text_dependencies(node->span)->counter)
        return;
    Speller speller = speller_new(unit);
    speller.prefers_tree = !is_spliced;
    FOR_EACH_NODE (each, node)
        if (is_spliced && each->kind == NODE_VARIABLE && !macro_events(unit, each->decl->name))
            g_hash_table_insert(speller.replaced, each, (void *)each->decl->name);
    const char *text = spell(&speller, node);
    job->spelled += !speller.stuck;
    job->stuck += speller.stuck != NULL;
    if (!speller.stuck)
        edits_replace(edits, node->span, arena_printf(unit->arena, " %s", text));
}

static void save(const Job *job, int number, const char *version, const Text *text)
{
    g_autofree char *path = g_strdup_printf("%s/%d.%s.cl", job->folder, number, version);
    if (!g_file_set_contents_full(path, text->bytes->str, (gssize)text->bytes->len,
                                  G_FILE_SET_CONTENTS_NONE, 0600, NULL))
        g_error("cannot write %s", path);
}

static void respell_file(Job *job, int number)
{
    g_autofree char *bytes = NULL;
    gsize length;
    if (!g_file_get_contents(job->files[number], &bytes, &length, NULL))
        g_error("cannot read %s", job->files[number]);
    g_autoptr(Unit) unit = unit_parse(job->files[number], bytes, length, job->options, false);
    if (unit->errors->len)
        return;
    unit->options_are_known = true;
    Text *original = text_new_file(job->files[number], bytes, length);
    save(job, number, "text", original);
    for (int is_spliced = 0; is_spliced <= (macro_names(unit)->len > 0); is_spliced++) {
        Edits *edits = edits_new(unit);
        FOR_EACH (Decl, function, unit->functions)
            respell(job, edits, function_body(function), is_spliced);
        Text *text = edits_apply(edits, original);
        save(job, number, is_spliced ? "spliced" : "tree", text);
        text_free(text);
    }
    text_free(original);
}

static void *respell_files(void *job)
{
    for (int i = 0; ((Job *)job)->files[i]; i++)
        respell_file(job, i);
    return NULL;
}

int main(int count, char **arguments)
{
    int dashes = 2;
    while (dashes < count && !g_str_equal(arguments[dashes], "--"))
        dashes++;
    if (dashes >= count) {
        fputs("usage: clrewrite-respell FOLDER [COMPILER-OPTION...] -- FILE...\n", stderr);
        return 2;
    }
    arguments[dashes] = NULL;
    Job job = {arguments[1], (const char *const *)arguments + 2, arguments + dashes + 1, 0, 0};
    run_on_large_stack(respell_files, &job);
    printf("%u %u\n", job.spelled, job.stuck);
    return 0;
}
