// Random differential testing: generates kernels, rewrites them, and runs both versions.
#include "testsuite/fuzz/batch.h"

#include <glib/gstdio.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FILES_PER_PROCESS = 8 };

typedef struct {
    int first, count, jobs;
    char *platforms, *family, *folder, *program;
    gboolean keep, unoptimised, quick;
} Plan;

// The batches that share a file.
typedef struct {
    Range ranges[RANGE_LIMIT];
    unsigned count;
} File;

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

static void test_batch(const Plan *plan, const File *file, bool is_thorough, Devices *devices,
                       Tally *tally)
{
    g_autoptr(Batch) batch = batch_new(file->ranges, file->count, plan->folder);
    if (batch_rewrite(batch, plan->program)) {
        if (is_thorough)
            batch_check_second_rewrite(batch, plan->program);
        if (runs_on(plan, "native"))
            batch_run_traced(batch, MARK_NATIVE, is_thorough);
        if (runs_on(plan, "big-endian"))
            batch_run_traced(batch, MARK_BIG_ENDIAN, is_thorough);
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

static bool test_files(const Plan *plan, const File *files, unsigned count, Tally *tally)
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
        test_batch(plan, &files[i], !plan->quick || i == FILES_PER_PROCESS - 1, devices, tally);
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

// A file of the range's family that has room for it. A -D that collides would spoil the other
// batches, and each repair parses the whole file again.
static File *file_for(const Plan *plan, GArray *files, Range range)
{
    const Family *family = family_of(range.first);
    bool may_share = plan->quick && !family->has_collisions && !family->is_faulty;
    for (unsigned i = files->len; may_share && i-- > 0;) {
        File *file = &g_array_index(files, File, i);
        if (file->count < RANGE_LIMIT &&
            g_str_equal(family_of(file->ranges->first)->name, family->name))
            return file;
    }
    g_array_set_size(files, files->len + 1);
    return &g_array_index(files, File, files->len - 1);
}

static GArray *plan_files(const Plan *plan)
{
    GArray *files = g_array_new(FALSE, TRUE, sizeof(File));
    for (int first = plan->first, left = plan->count; left > 0;
         first += BATCH_SIZE - first % BATCH_SIZE) {
        Range range = {first, MIN(left, BATCH_SIZE - first % BATCH_SIZE)};
        if (plan->family && !g_pattern_match_simple(plan->family, family_of(first)->name))
            continue;
        File *file = file_for(plan, files, range);
        file->ranges[file->count++] = range;
        left -= range.count;
    }
    return files;
}

// A few files share a process, so that a crash ends no more than those.
static void test_batches(const Plan *plan, Tally *tally)
{
    g_autoptr(GHashTable) running = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) files = plan_files(plan);
    unsigned share = CLAMP(files->len / plan->jobs, 1, FILES_PER_PROCESS);
    for (unsigned done = 0; done < files->len; done += share) {
        const File *next = &g_array_index(files, File, done);
        if ((int)g_hash_table_size(running) == plan->jobs)
            await_process(running, tally);
        pid_t child = fork();
        if (child < 0)
            g_error("cannot start a process");
        if (child == 0)
            exit(!test_files(plan, next, MIN(share, files->len - done), tally));
        g_hash_table_insert(running, GINT_TO_POINTER(child), GINT_TO_POINTER(next->ranges->first));
    }
    while (g_hash_table_size(running))
        await_process(running, tally);
}

static bool is_family(const char *name)
{
    for (unsigned batch = 0; batch < FAMILY_PERIOD; batch++)
        if (g_pattern_match_simple(name, family_of(batch * BATCH_SIZE)->name))
            return true;
    return false;
}

static bool parse_plan(Plan *plan, int argc, char **argv)
{
    *plan = (Plan){.count = FAMILY_PERIOD * BATCH_SIZE, .jobs = 1, .folder = "fuzz"};
    const GOptionEntry entries[] = {
        {"first", 0, 0, G_OPTION_ARG_INT, &plan->first, "The first kernel's number", "N"},
        {"count", 0, 0, G_OPTION_ARG_INT, &plan->count, "How many kernels to test", "N"},
        {"family", 0, 0, G_OPTION_ARG_STRING, &plan->family, "Only these families; * is a wildcard",
         "NAME"},
        {"on", 0, 0, G_OPTION_ARG_STRING, &plan->platforms,
         "Any of native, big-endian, oclgrind and cpu, with commas", "LIST"},
        {"unoptimised", 0, 0, G_OPTION_ARG_NONE, &plan->unoptimised,
         "Build for the CPU with -cl-opt-disable, in half the time", NULL},
        {"quick", 0, 0, G_OPTION_ARG_NONE, &plan->quick,
         "Only native by default, in larger files; one in eight gets every check", NULL},
        {"clrewrite", 0, 0, G_OPTION_ARG_FILENAME, &plan->program,
         "Test this program, and not the passes of this build", "PATH"},
        {"jobs", 0, 0, G_OPTION_ARG_INT, &plan->jobs, "Batches to test at a time", "N"},
        {"folder", 0, 0, G_OPTION_ARG_FILENAME, &plan->folder, "Where faulty batches stay", "PATH"},
        {"keep", 0, 0, G_OPTION_ARG_NONE, &plan->keep, "Keep the other batches too", NULL},
        {0}};
    g_autoptr(GOptionContext) context = g_option_context_new("- test clrewrite on random kernels");
    g_option_context_add_main_entries(context, entries, NULL);
    g_autoptr(GError) error = NULL;
    bool is_parsed = g_option_context_parse(context, &argc, &argv, &error);
    if (!plan->platforms)
        plan->platforms = plan->quick ? "native" : "native,oclgrind";
    if (is_parsed && argc == 1 && plan->first >= 0 && plan->jobs > 0 &&
        (!plan->family || is_family(plan->family)) &&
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
    own_passes(); // loaded once, for all processes
    Tally *tally =
        mmap(NULL, sizeof *tally, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    test_batches(&plan, tally);
    print_tally(tally->marks);
    return tally->marks[MARK_FAULT] > 0;
}
