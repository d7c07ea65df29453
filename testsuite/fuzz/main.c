// Random differential testing: generates kernels, rewrites them, and runs both versions.
#include "testsuite/fuzz/batch.h"

#include <glib/gstdio.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { BATCHES_PER_PROCESS = 8 };

typedef struct {
    int first, count, jobs;
    char *platforms, *family, *folder;
    gboolean keep, unoptimised;
} Plan;

typedef struct {
    int first, count;
} Range;

// How many kernels have each mark. Every process adds to it.
typedef struct {
    gint marks[MARK_COUNT];
} Tally;

static bool runs_on(const Plan *plan, const char *platform)
{
    g_auto(GStrv) names = g_strsplit(plan->platforms, ",", -1);
    return g_strv_contains((const char *const *)names, platform);
}

static void remove_folder(const char *path)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name = NULL; (name = g_dir_read_name(folder));) {
        g_autofree char *file = g_build_filename(path, name, NULL);
        g_remove(file);
    }
    g_rmdir(path);
}

static void test_batch(const Plan *plan, Range range, Devices *devices, Tally *tally)
{
    g_autoptr(Batch) batch = batch_new(range.first, range.count, plan->folder);
    if (batch_rewrite(batch)) {
        if (!batch->family->is_async && runs_on(plan, "native"))
            batch_run_traced(batch, MARK_NATIVE);
        if (!batch->family->is_async && runs_on(plan, "big-endian"))
            batch_run_traced(batch, MARK_BIG_ENDIAN);
        if (devices)
            batch_run_on_devices(batch, devices);
    }
    bool keep = plan->keep;
    FOR_EACH_ENTRY (entry, batch) {
        keep |= entry->marks[MARK_FAULT];
        for (int mark = 0; mark < MARK_COUNT; mark++)
            g_atomic_int_add(&tally->marks[mark], entry->marks[mark]);
    }
    if (!keep)
        remove_folder(batch->folder);
}

static bool test_ranges(const Plan *plan, const Range *ranges, unsigned count, Tally *tally)
{
    CpuUse use = !runs_on(plan, "cpu") ? CPU_NONE
                 : plan->unoptimised   ? CPU_UNOPTIMISED
                                       : CPU_OPTIMISED;
    g_autoptr(GError) error = NULL;
    g_autoptr(Devices) devices =
        use != CPU_NONE || runs_on(plan, "oclgrind") ? devices_open(use, &error) : NULL;
    if (error)
        fprintf(stderr, "%s\n", error->message);
    for (unsigned i = 0; i < count && !error; i++)
        test_batch(plan, ranges[i], devices, tally);
    return !error;
}

static void await_process(GHashTable *running, Tally *tally)
{
    int status = 0;
    gpointer first = NULL;
    g_hash_table_steal_extended(running, GINT_TO_POINTER(wait(&status)), NULL, &first);
    if (status == 0)
        return;
    printf("FAULT in a batch from %d on: the rewriter or the driver failed\n",
           GPOINTER_TO_INT(first));
    g_atomic_int_inc(&tally->marks[MARK_FAULT]);
}

// Of Range: one for each batch.
static GArray *plan_ranges(const Plan *plan)
{
    GArray *ranges = g_array_new(FALSE, FALSE, sizeof(Range));
    for (int first = plan->first, left = plan->count; left > 0;
         first += BATCH_SIZE - first % BATCH_SIZE) {
        Range range = {first, MIN(left, BATCH_SIZE - first % BATCH_SIZE)};
        if (plan->family && !g_str_equal(plan->family, family_of(first)->name))
            continue;
        g_array_append_val(ranges, range);
        left -= range.count;
    }
    return ranges;
}

// A few batches share a process, so that a crash ends no more than those.
static void test_batches(const Plan *plan, Tally *tally)
{
    g_autoptr(GHashTable) running = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) ranges = plan_ranges(plan);
    unsigned share = CLAMP(ranges->len / plan->jobs, 1, BATCHES_PER_PROCESS);
    for (unsigned done = 0; done < ranges->len; done += share) {
        const Range *next = &g_array_index(ranges, Range, done);
        if ((int)g_hash_table_size(running) == plan->jobs)
            await_process(running, tally);
        pid_t child = fork();
        if (child < 0)
            g_error("cannot start a process");
        if (child == 0)
            exit(!test_ranges(plan, next, MIN(share, ranges->len - done), tally));
        g_hash_table_insert(running, GINT_TO_POINTER(child), GINT_TO_POINTER(next->first));
    }
    while (g_hash_table_size(running))
        await_process(running, tally);
}

static void print_share(const char *what, int part, int whole, const char *of)
{
    printf("%-28s %6d  %3.0f%% of %d %s\n", what, part, whole ? 100.0 * part / whole : 0, whole,
           of);
}

static void print_tally(const gint *marks)
{
    int bytes = marks[MARK_BYTES];
    int copies = marks[MARK_COPIES];
    int all = bytes + copies;
    print_share("changed", marks[MARK_CHANGED], all, "kernels");
    print_share("repaired by insert-waits", marks[PASS_INSERT_WAITS], marks[MARK_DAMAGED],
                "damaged");
    print_share("left with a warning", marks[MARK_ONLY_WARNED], marks[MARK_DAMAGED], "damaged");
    for (PassId pass = PASS_MERGE_EVENTS; pass < PASS_COUNT; pass++) {
        g_autofree char *what = g_strconcat("changed by ", pass_name(pass), NULL);
        if (pass < PASS_WIDEN_LOADS)
            print_share(what, marks[pass], copies, "with copies");
        else
            print_share(what, marks[pass], bytes, "over bytes");
    }
    for (int mark = MARK_STEP_16; mark <= MARK_STEP_128; mark++) {
        g_autofree char *what =
            g_strdup_printf("with steps of %d bytes", 16 << (mark - MARK_STEP_16));
        print_share(what, marks[mark], bytes, "over bytes");
    }
    print_share("seen to take a fast path", marks[MARK_WIDER], bytes, "over bytes");
    print_share("built with other macros too", marks[MARK_OTHER_MACROS], all, "kernels");
    print_share("run on Oclgrind", marks[MARK_OCLGRIND], all, "kernels");
    print_share("run on the CPU device", marks[MARK_DEVICE], marks[MARK_CHANGED], "changed");
    print_share("run natively, traced", marks[MARK_NATIVE], bytes, "over bytes");
    print_share("run big-endian, traced", marks[MARK_BIG_ENDIAN], bytes, "over bytes");
    print_share("faults", marks[MARK_FAULT], all, "kernels");
}

static bool is_family(const char *name)
{
    for (unsigned batch = 0; batch < FAMILY_PERIOD; batch++)
        if (g_str_equal(family_of(batch * BATCH_SIZE)->name, name))
            return true;
    return false;
}

static bool parse_plan(Plan *plan, int argc, char **argv)
{
    *plan = (Plan){.count = FAMILY_PERIOD * BATCH_SIZE,
                   .jobs = 1,
                   .platforms = "native,oclgrind",
                   .folder = "fuzz"};
    const GOptionEntry entries[] = {
        {"first", 0, 0, G_OPTION_ARG_INT, &plan->first, "The first kernel's number", "N"},
        {"count", 0, 0, G_OPTION_ARG_INT, &plan->count, "How many kernels to test", "N"},
        {"family", 0, 0, G_OPTION_ARG_STRING, &plan->family, "Only kernels of this family", "NAME"},
        {"on", 0, 0, G_OPTION_ARG_STRING, &plan->platforms,
         "Any of native, big-endian, oclgrind and cpu, with commas", "LIST"},
        {"unoptimised", 0, 0, G_OPTION_ARG_NONE, &plan->unoptimised,
         "Build for the CPU with -cl-opt-disable, in half the time", NULL},
        {"jobs", 0, 0, G_OPTION_ARG_INT, &plan->jobs, "Batches to test at a time", "N"},
        {"folder", 0, 0, G_OPTION_ARG_FILENAME, &plan->folder, "Where faulty batches stay", "PATH"},
        {"keep", 0, 0, G_OPTION_ARG_NONE, &plan->keep, "Keep the other batches too", NULL},
        {0}};
    g_autoptr(GOptionContext) context = g_option_context_new("- test clrewrite on random kernels");
    g_option_context_add_main_entries(context, entries, NULL);
    g_autoptr(GError) error = NULL;
    if (g_option_context_parse(context, &argc, &argv, &error) && argc == 1 && plan->first >= 0 &&
        plan->jobs > 0 && (!plan->family || is_family(plan->family)) &&
        g_regex_match_simple("^((native|big-endian|oclgrind|cpu)(,|$))*$", plan->platforms, 0, 0))
        return true;
    fprintf(stderr, "%s; see --help\n", error ? error->message : "bad arguments");
    return false;
}

int main(int argc, char **argv)
{
    static Plan plan;
    if (!parse_plan(&plan, argc, argv))
        return 2;
    setlinebuf(stdout);
    Tally *tally =
        mmap(NULL, sizeof *tally, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    test_batches(&plan, tally);
    print_tally(tally->marks);
    return tally->marks[MARK_FAULT] > 0;
}
