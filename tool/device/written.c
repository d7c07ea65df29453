#include "tool/device/written.h"

#include "tool/device/configurations.h"
#include "tool/device/parses.h"

enum { WRITTEN_STEPS = 20 << 20 }; // that the model spends on a kernel's written launches

void measure_written(Workbench *bench, Verification *verification, const GPtrArray *specs)
{
    g_autoptr(GHashTable) all =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)changes_free);
    guint64 steps = 0;
    for (unsigned i = 0; i < specs->len; i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Launch) launch = lab_bind(&bench->lab, specs->pdata[i], &error);
        KernelReport *report = launch ? verification_kernel(verification, launch->kernel) : NULL;
        if (!report || report->verdict != VERDICT_EQUIVALENT)
            continue;
        g_autofree char *options = g_strjoinv(" ", launch->options);
        g_autofree char *key = g_strjoin(" ", launch->kernel,
                                         launch->other ? launch->other->kernel : "", options, NULL);
        if (!g_hash_table_contains(all, key))
            g_hash_table_insert(
                all, g_strdup(key),
                find_changes(bench, bench->lab.second, launch->kernel, specs->pdata[i]));
        Changes *changes = g_hash_table_lookup(all, key);
        for (int version = 0; version < VERSION_FAST && changes->models[VERSION_SECOND] &&
                              changes_are_missed(changes, true);
             version++) {
            const Launch *own = version == VERSION_SECOND && launch->other ? launch->other : launch;
            guint64 limit = WRITTEN_STEPS / (steps < WRITTEN_STEPS ? 4 : 100);
            ModelRun run = model_run(changes->models[version], own, VISIT_ALL, limit, NULL);
            if (run.fault == FAULT_TOO_LONG || run.fault == FAULT_POINTER) {
                changes_confirm(changes, changes_keep_run(changes));
                run.steps +=
                    model_run(changes->models[version], own, VISIT_CORNERS, limit, NULL).steps;
            }
            steps += run.steps;
            changes_confirm(changes, changes_keep_run(changes));
        }
        coverage_add(report->coverage, changes);
    }
    g_auto(GStrv) options = spec_options(specs->pdata[0], NULL);
    g_autoptr(GArray) skipped = find_configurations(bench, options, false);
    for (unsigned i = 0; i < skipped->len; i++)
        lab_note(&bench->lab,
                 "the versions also differ at %s, which the options of [%s] skip; it depends on %s",
                 g_array_index(skipped, Configuration, i).place,
                 ((LaunchSpec *)specs->pdata[0])->section,
                 g_array_index(skipped, Configuration, i).macros);
}
