#include "passes/pipeline.h"

#include "passes/dump.h"
#include "passes/edit/inline.h"
#include "passes/front/limits.h"
#include "passes/program.h"
#include "passes/report.h"

#include <string.h>

typedef struct {
    PassId id;
    void (*run)(Pass *pass);
    bool always;  // runs even if disabled, as it has findings or serves several passes
    bool repeats; // until it makes no edit, or says that it has finished
    bool follows; // runs only if the stage before it made an edit
    bool finds;   // it reports faults
    bool lowers;  // runs only under --widen=all
} Stage;

static const Stage stages[] = {
    {PASS_WIDEN_LOADS, check_rules, .always = true, .finds = true},
    {PASS_REGROUP, change_launches, .always = true},
    {PASS_INSERT_WAITS, insert_waits, .always = true, .repeats = true, .finds = true},
    {PASS_FUSE_COPIES, fuse_copies, .repeats = false},
    {PASS_MERGE_EVENTS, merge_events, .repeats = true},
    {PASS_FUSE_COPIES, fuse_merged_copies, .follows = true},
    {PASS_WIDEN_COPIES, widen_copies, .repeats = false},
    {PASS_WIDEN_LOADS, rewrite_loops, .always = true, .repeats = true},
    {PASS_WIDEN_LOADS, widen_all, .always = true, .lowers = true},
};

enum { REPEAT_LIMIT = 16, BLAME_LIMIT = 6 };

typedef struct {
    const RewriteRequest *request;
    Report *report;
    GPtrArray *versions; // of Text: those that edits made
    const Text *text;
    Unit *unit;          // a parse of `text`, or NULL
    Arena *arena;        // lasts through all tries
    GPtrArray *failures; // of Failure
    bool has_failed;     // new code did not compile in this try
} Run;

static void report_errors(Run *run, const Unit *unit, const char *prefix)
{
    FOR_EACH (const ParseError, error, unit->errors) {
        g_autofree char *message = g_strconcat(error->is_note ? "" : prefix, error->message, NULL);
        report_add(run->report, error->is_note ? SEVERITY_NOTE : SEVERITY_ERROR,
                   report_place(run->report, run->text, error->span), NULL, message);
    }
}

// New text counts as written where it was put: at the statement to blame, or at its line's start.
static void blame(Run *run, const Unit *unit)
{
    FOR_EACH (const ParseError, error, unit->errors) {
        if (error->is_note)
            continue;
        Place place = report_place(run->report, run->text, error->span);
        const char *text = place.file ? place.file->bytes->str + place.offset : "";
        Failure *failure = ARENA_NEW(run->arena, Failure);
        *failure = (Failure){arena_printf(run->arena, "%s", place.file ? place.file->path : ""),
                             place.offset + (place.column == 1 ? (unsigned)strspn(text, " \t") : 0),
                             arena_printf(run->arena, "%s", error->message)};
        g_ptr_array_add(run->failures, failure);
        run->has_failed = true;
    }
}

// Errors are the user's if there is a `prefix` for them.
static bool parse_blaming(Run *run, const char *prefix)
{
    if (!run->unit) {
        const GString *bytes = run->text->bytes;
        run->unit = unit_parse(run->request->path, bytes->str, bytes->len,
                               run->request->compiler_options, false);
        run->unit->options_are_known = run->request->options_are_known;
        if (prefix)
            report_errors(run, run->unit, prefix);
        else
            blame(run, run->unit);
        for (guint i = run->unit->functions->len; i-- > 0;)
            if (name_is_generated(((const Decl *)run->unit->functions->pdata[i])->name))
                g_ptr_array_remove_index(run->unit->functions, i);
    }
    return !report_has_errors(run->report) && !run->has_failed;
}

static bool parse(Run *run)
{
    return parse_blaming(run, run->versions->len ? NULL : "");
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
        Pass pass = {stage->id,   run->request,  run->unit, run->text, edits_new(run->unit),
                     run->report, run->failures, false};
        stage->run(&pass);
        if (edits_empty(pass.edits))
            return;
        // Added along with the first edits that need them, so that no parse is spent on them.
        helpers_update(pass.edits, run->unit, NULL);
        advance(run, edits_apply(pass.edits, run->text));
        if (pass.is_finished)
            return;
    }
}

static void run_stages(Run *run)
{
    bool has_edited = false;
    for (const Stage *stage = stages; stage < stages + G_N_ELEMENTS(stages); stage++) {
        guint versions = run->versions->len;
        if ((stage->always || (run->request->passes & PASS_BIT(stage->id))) &&
            (has_edited || !stage->follows) && (stage->finds || !run->request->only_findings) &&
            (!stage->lowers || run->request->widen_all))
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
        bool is_possible = g_str_has_prefix(*choice, EVERY_SITE "=");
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
    blame(run, unit);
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

static void report_failures(Run *run)
{
    const RewriteRequest *request = run->request;
    const Text *input = report_file(run->report, request->path, request->text, request->length);
    FOR_EACH (const Failure, failure, run->failures)
        report_add(run->report, SEVERITY_REMARK,
                   g_str_equal(failure->path, input->path) ? text_place(input, failure->offset)
                                                           : (Place){.file = input},
                   NULL,
                   arena_printf(run->arena, "left alone, as new code did not compile: %s",
                                failure->error));
}

static void rewrite(Run *run)
{
    report_failures(run);
    if (run->request->inline_includes)
        run_inlining(run);
    guint unedited = run->versions->len;
    run_stages(run);
    if (report_has_errors(run->report) || run->has_failed || run->versions->len == unedited)
        return;
    check_output(run);
    if (run->request->helpers_header && parse(run)) {
        Edits *edits = edits_new(run->unit);
        helpers_update(edits, run->unit, run->request->helpers_header);
        advance(run, edits_apply(edits, run->text));
    }
}

// Sets `*obstacle` if the file's wrapper cannot hold the output. `earlier` is that of an earlier
// try.
static RewriteResult *try_once(Run *run, const char *earlier, const char **obstacle)
{
    const RewriteRequest *request = run->request;
    run->text = report_file(run->report, request->path, request->text, request->length);
    Text *program = check_files(run) ? program_assemble(request, run->report) : NULL;
    if (program)
        run->text = program;
    if (earlier) {
        g_autofree char *message = g_strconcat("rewrites were left out: ", earlier, NULL);
        report_add(run->report, SEVERITY_REMARK, text_place(run->text, 0), WRAPPER_REMARK, message);
    }
    bool parses = !report_has_errors(run->report) && check_limits(run) && parse(run);
    for (guint i = 0; run->unit && i < run->unit->includes->len; i++)
        report_include(run->report, ((const Source *)run->unit->includes->pdata[i])->path);
    bool has_variables = parses && request->finds_variables && unit_has_variables(run->unit);
    GString *output = NULL;
    if (parses && request->dump)
        output = dump_unit(
            &(Pass){
                .request = request, .unit = run->unit, .text = run->text, .report = run->report},
            request->dump);
    else if (parses)
        rewrite(run);
    g_clear_pointer(&run->unit, unit_free);
    if (!report_has_errors(run->report) && !run->failures->len)
        check_choices(run);

    if (!output && !report_has_errors(run->report) && !run->has_failed)
        output = program_output(request, run->report, run->text, obstacle);
    g_clear_pointer(&program, text_free);
    RewriteResult *result = report_finish(run->report);
    result->output = output;
    result->has_variables = has_variables;
    return result;
}

// While new code does not compile, tries again without the places to blame.
static RewriteResult *try_passes(const RewriteRequest *request, const char *earlier,
                                 const char **obstacle)
{
    g_autoptr(Arena) arena = arena_new();
    GPtrArray *failures = arena_list(arena);
    for (int round = 1;; round++) {
        g_autoptr(GPtrArray) versions = g_ptr_array_new_with_free_func((GDestroyNotify)text_free);
        Run run = {request, report_new(), versions, .arena = arena, .failures = failures};
        RewriteResult *result = try_once(&run, earlier, obstacle);
        if (run.has_failed && round == BLAME_LIMIT)
            *obstacle = "new code did not compile";
        if (!run.has_failed || round == BLAME_LIMIT)
            return result;
        result_free(result);
    }
}

RewriteResult *pipeline_run(const RewriteRequest *request)
{
    // Fewer and fewer passes, until the output compiles and fits the file's wrapper. The last
    // changes nothing.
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
