// Runs a batch in host/harness.c, which traces every access.
#include "testsuite/fuzz/batch.h"
#include "testsuite/fuzz/host/layout.h"

#include <string.h>

enum { TRIALS = 60, THOROUGH_TRIALS = 120 };

static bool is_in_build(const Entry *entry, int build)
{
    return entry_should_run(entry) && (build == 0 || entry->marks[MARK_OTHER_MACROS]);
}

static char *describe_kernel(const Family *family, const Sample *sample, int build)
{
    const char traits[] = {sample->may_alias || (build && sample->drops_restrict) ? TRAIT_MAY_ALIAS
                                                                                  : '-',
                           sample->may_be_odd ? TRAIT_MAY_BE_ODD : '-',
                           family->is_padded ? TRAIT_IS_PADDED : '-',
                           family->kind == KIND_ELEMENTS ? TRAIT_HAS_ROWS : '-',
                           family->kind == KIND_COPIES ? TRAIT_HAS_COPIES : '-',
                           family->has_edges ? TRAIT_IS_UNEVEN : '-',
                           sample->number_trait,
                           0};
    return g_strdup_printf("%s:%d:%s", sample->name, sample->element_size, traits);
}

// Compiling is most of the cost. So helpers are not inlined, and the kernels that the build does
// not run are left out. Every line keeps its number.
static char *save_for_build(Batch *batch, const char *name, const GString *text, int build)
{
    g_auto(GStrv) lines = g_strsplit(text->str, "\n", -1);
    g_autoptr(GString) kept = g_string_new(NULL);
    bool is_left_out = false;
    for (char **line = lines; *line; line++) {
        if (g_str_has_prefix(*line, "__kernel "))
            is_left_out = !is_in_build(batch_find(batch, strstr(*line, "void ") + 5), build);
        if (!is_left_out || (**line == '#' && !g_str_has_prefix(*line, "#pragma")))
            g_string_append(kept, *line);
        g_string_append_c(kept, '\n');
        is_left_out &= !g_str_equal(*line, KERNEL_END);
    }
    g_string_replace(kept, "__attribute__((always_inline))", "", 0);
    g_autofree char *traced_name = g_strdup_printf("traced%d-%s", build, name);
    batch_save(batch, traced_name, kept);
    return batch_path(batch, traced_name);
}

// NULL if the build has no kernel to run.
static char **harness_command(Batch *batch, Mark target, int trials, int build, bool is_fast)
{
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_autofree char *work_folder = g_path_get_dirname(batch->folder);
    g_autofree char *reference = save_for_build(batch, "reference.cl", batch->reference, build);
    g_autofree char *rewritten = save_for_build(batch, "rewritten.cl", batch->rewritten, build);
    g_autofree char *options =
        g_strdup_printf("%s -DCLREWRITE_FAST=%d%s", batch->macros[build]->str, is_fast,
                        batch->family->kind == KIND_COPIES ? " -DHOST_HAS_GROUPS" : "");
    g_autofree char *count = g_strdup_printf("%d", trials);
    g_strv_builder_add_many(command, COMPARE_PATH, target == MARK_NATIVE ? "native" : "big-endian",
                            work_folder, reference, rewritten, options, count, NULL);
    bool any = false;
    FOR_EACH_ENTRY (entry, batch) {
        if (!is_in_build(entry, build))
            continue;
        g_autofree char *kernel = describe_kernel(batch->family, entry->sample, build);
        g_strv_builder_add(command, kernel);
        any = true;
    }
    return any ? g_strv_builder_end(command) : NULL;
}

static void run_harness(Batch *batch, Mark target, int trials, int build, bool is_fast)
{
    g_auto(GStrv) command = harness_command(batch, target, trials, build, is_fast);
    if (!command)
        return;
    g_autofree char *output = NULL;
    g_autofree char *errors = NULL;
    g_autoptr(GError) error = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, command, NULL, 0, NULL, NULL, &output, &errors, &status, &error) ||
        !g_spawn_check_wait_status(status, &error))
        batch_fault(batch, NULL, "the harness failed: %s\n%.1000s", error->message, errors);
    g_auto(GStrv) lines = g_strsplit(output ? output : "", "\n", -1);
    for (char **line = lines; *line && **line; line++) {
        Entry *entry = batch_find(batch, *line);
        const char *verdict = strchr(*line, ' ') + 1;
        entry->marks[target] = true;
        if (g_str_equal(verdict, "wider"))
            entry->marks[MARK_WIDER] = true;
        else if (!g_str_equal(verdict, "same"))
            batch_fault(batch, entry, "%s%s%s: %s", command[1], build ? ", other macros" : "",
                        is_fast ? "" : ", fast paths off", *verdict ? verdict : "crashes or hangs");
    }
}

// A run in which every kernel falls back would pass, and test nothing.
static void check_fast_paths_ran(Batch *batch, Mark target)
{
    int widened = 0;
    FOR_EACH_ENTRY (entry, batch) {
        if (entry->marks[MARK_WIDER] || !entry->marks[target])
            return;
        widened += entry->marks[PASS_WIDEN_LOADS];
    }
    if (widened >= BATCH_SIZE / 2 && !batch->family->has_collisions && !batch->family->widens_all)
        batch_fault(batch, NULL, "%d kernels were widened, and none took its fast path", widened);
}

void batch_run_traced(Batch *batch, Mark target, bool is_thorough)
{
    int trials = is_thorough ? THOROUGH_TRIALS : TRIALS;
    run_harness(batch, target, trials, 0, true);
    check_fast_paths_ran(batch, target);
    run_harness(batch, target, trials, 1, true);
    // Repairs and merges are there with the fast paths off too.
    if (is_thorough && batch->family->kind == KIND_COPIES)
        run_harness(batch, target, trials, 0, false);
}
