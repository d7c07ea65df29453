#include "passes/pipeline.h"

#include "passes/edit/inline.h"
#include "passes/front/limits.h"
#include "passes/program.h"
#include "passes/report.h"

#include <string.h>

typedef struct {
    PassId id;
    void (*run)(Pass *pass);
    bool always;  // runs even if disabled, as it has findings or serves several passes
    bool repeats; // until it makes no edit
    bool follows; // runs only if the stage before it made an edit
} Stage;

static const Stage stages[] = {
    {PASS_WIDEN_LOADS, check_casts, .always = true},
    {PASS_INSERT_WAITS, insert_waits, .always = true, .repeats = true},
    {PASS_FUSE_COPIES, fuse_copies, .repeats = false},
    {PASS_MERGE_EVENTS, merge_events, .repeats = true},
    {PASS_FUSE_COPIES, fuse_merged_copies, .follows = true},
    {PASS_WIDEN_COPIES, widen_copies, .repeats = false},
    {PASS_WIDEN_LOADS, widen_bytes, .always = true},
    {PASS_WIDEN_LOADS, widen_all, .always = true},
};

enum { REPEAT_LIMIT = 16 };

typedef struct {
    const RewriteRequest *request;
    Report *report;
    GPtrArray *versions; // of Text: those that edits made
    const Text *text;
    Unit *unit; // a parse of `text`, or NULL
} Run;

static void report_errors(Run *run, const Unit *unit, const char *prefix)
{
    FOR_EACH (const ParseError, error, unit->errors) {
        g_autofree char *message = g_strconcat(error->is_note ? "" : prefix, error->message, NULL);
        report_add(run->report, error->is_note ? SEVERITY_NOTE : SEVERITY_ERROR,
                   report_place(run->report, run->text, error->span), NULL, message);
    }
}

#define INTERNAL_ERROR "internal error, please report it: the rewritten text does not parse: "

static bool parse_blaming(Run *run, const char *prefix)
{
    if (!run->unit) {
        const GString *bytes = run->text->bytes;
        run->unit = unit_parse(run->request->path, bytes->str, bytes->len,
                               run->request->compiler_options, false);
        report_errors(run, run->unit, prefix);
    }
    return !report_has_errors(run->report);
}

static bool parse(Run *run)
{
    return parse_blaming(run, run->versions->len ? INTERNAL_ERROR : "");
}

static void advance(Run *run, Text *text)
{
    g_ptr_array_add(run->versions, text);
    run->text = text;
    unit_free(g_steal_pointer(&run->unit));
}

static void run_stage(Run *run, const Stage *stage)
{
    for (int round = 0; round < (stage->repeats ? REPEAT_LIMIT : 1) && parse(run); round++) {
        Pass pass = {
            stage->id, run->request, run->unit, run->text, edits_new(run->unit), run->report, 0};
        stage->run(&pass);
        if (edits_empty(pass.edits))
            return;
        // Added along with the first edits that need them, so that no parse is spent on them.
        if (pass.helpers)
            helpers_add(pass.edits, run->unit, pass.helpers, pass_switch(&pass, SWITCH_GPU));
        advance(run, edits_apply(pass.edits, run->text));
    }
}

static void run_stages(Run *run)
{
    bool has_edited = false;
    for (const Stage *stage = stages; stage < stages + G_N_ELEMENTS(stages); stage++) {
        guint versions = run->versions->len;
        if ((stage->always || (run->request->passes & PASS_BIT(stage->id))) &&
            (has_edited || !stage->follows))
            run_stage(run, stage);
        has_edited = run->versions->len > versions;
    }
}

static void run_inlining(Run *run)
{
    Text *text = inline_includes(run->unit, run->text, run->request, run->report);
    if (!text)
        return;
    advance(run, text);
    parse_blaming(run, "with the includes inlined: ");
}

static bool check_encoding(Run *run)
{
    const GString *bytes = run->text->bytes;
    size_t zero = strlen(bytes->str);
    bool has_wide_mark =
        g_str_has_prefix(bytes->str, "\xFF\xFE") || g_str_has_prefix(bytes->str, "\xFE\xFF");
    if (has_wide_mark || (zero < 2 && zero < bytes->len))
        report_add(
            run->report, SEVERITY_ERROR, (Place){.file = run->text}, NULL,
            "the file is UTF-16 or UTF-32, which OpenCL compilers do not read; save it as UTF-8");
    else if (zero < bytes->len)
        report_add(run->report, SEVERITY_ERROR, text_place(run->text, (unsigned)zero), NULL,
                   "a NUL byte: this is not a text file");
    return !report_has_errors(run->report);
}

static bool check_limits(Run *run)
{
    size_t offset = 0;
    g_autofree char *excess = find_excess(run->text->bytes->str, &offset);
    if (excess)
        report_add(run->report, SEVERITY_ERROR, text_place(run->text, (unsigned)offset), NULL,
                   excess);
    return !excess;
}

static void check_choices(Run *run)
{
    for (const char *const *choice = run->request->choices; choice && *choice; choice++) {
        g_autoptr(GString) known = g_string_new(NULL);
        bool is_possible = false;
        FOR_EACH (const Site, site, report_sites(run->report)) {
            g_autofree char *candidates = g_strjoinv("|", site->candidates);
            g_string_append_printf(known, " %s=%s", site->name, candidates);
            size_t length = strlen(site->name);
            is_possible |=
                g_str_has_prefix(*choice, site->name) && (*choice)[length] == '=' &&
                g_strv_contains((const char *const *)site->candidates, *choice + length + 1);
        }
        g_autofree char *message = g_strdup_printf("cannot choose '%s'; the choices are:%s",
                                                   *choice, known->len ? known->str : " none");
        if (!is_possible)
            report_add(run->report, SEVERITY_ERROR, (Place){.file = text_place(run->text, 0).file},
                       NULL, message);
    }
}

static void check_output(Run *run)
{
    const GString *bytes = run->text->bytes;
    g_autoptr(Unit) unit = unit_check_syntax(run->request->path, bytes->str, bytes->len,
                                             run->request->compiler_options, true);
    report_errors(run, unit, INTERNAL_ERROR);
}

static bool check_files(Run *run)
{
    const Text *last = run->text;
    for (unsigned i = 0; i <= run->request->earlier_count; i++) {
        const JoinedFile *file = i < run->request->earlier_count ? &run->request->earlier[i] : NULL;
        run->text = file ? report_file(run->report, file->path, file->text, file->length) : last;
        if (!check_encoding(run))
            return false;
    }
    return true;
}

// Sets `*obstacle` if the file's wrapper cannot hold the output. `earlier` is that of an earlier
// try.
static RewriteResult *try_passes(const RewriteRequest *request, const char *earlier,
                                 const char **obstacle)
{
    g_autoptr(GPtrArray) versions = g_ptr_array_new_with_free_func((GDestroyNotify)text_free);
    Run run = {.request = request, .report = report_new(), .versions = versions};
    run.text = report_file(run.report, request->path, request->text, request->length);
    Text *program = check_files(&run) ? program_assemble(request, run.report) : NULL;
    if (program)
        run.text = program;
    if (earlier) {
        g_autofree char *message = g_strconcat("rewrites were left out: ", earlier, NULL);
        report_add(run.report, SEVERITY_REMARK, text_place(run.text, 0), WRAPPER_REMARK, message);
    }
    if (!report_has_errors(run.report) && check_limits(&run) && parse(&run)) {
        FOR_EACH (const Source, source, run.unit->includes)
            report_include(run.report, source->path);
        if (request->inline_includes)
            run_inlining(&run);
        run_stages(&run);
    }
    g_clear_pointer(&run.unit, unit_free);
    if (!report_has_errors(run.report))
        check_choices(&run);
    if (!report_has_errors(run.report) && versions->len)
        check_output(&run);

    GString *output = report_has_errors(run.report)
                          ? NULL
                          : program_output(request, run.report, run.text, obstacle);
    g_clear_pointer(&program, text_free);
    RewriteResult *result = report_finish(run.report);
    result->output = output;
    return result;
}

RewriteResult *pipeline_run(const RewriteRequest *request)
{
    // Fewer and fewer passes, until the output fits the file's wrapper. The last changes nothing.
    static const PassSet fallbacks[] = {PASS_BIT(PASS_INSERT_WAITS), 0};
    const char *obstacle = NULL;
    RewriteResult *result = try_passes(request, NULL, &obstacle);
    for (size_t i = 0; obstacle && i < G_N_ELEMENTS(fallbacks); i++) {
        RewriteRequest modest = *request;
        modest.passes &= fallbacks[i];
        modest.widen_all = modest.inline_includes = false;
        modest.choices = NULL;
        result_free(result);
        const char *earlier = g_steal_pointer(&obstacle);
        result = try_passes(&modest, earlier, &obstacle);
    }
    return result;
}
