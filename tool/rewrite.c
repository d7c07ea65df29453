// The rewrite and check commands.
#include "passes/wrapper.h"
#include "tool/commands.h"
#include "tool/files.h"
#include "tool/findings.h"
#include "tool/forms.h"
#include "tool/messages.h"
#include "tool/rewriter.h"

#include <string.h>

static bool wants_dependencies(const Options *options)
{
    return options->write_dependencies || options->dependency_file;
}

static bool writes_named_file(const Options *options)
{
    return options->output && !g_str_equal(options->output, "-");
}

static unsigned program_count(const Options *options)
{
    return options->join ? 1 : options->file_count;
}

static const char *find_misuse(const Options *options)
{
    if (options->in_place + options->diff + options->emit_c > 1)
        return "-i, --diff and --emit=c exclude each other";
    if (options->dump && (options->in_place || options->diff || options->emit_c || options->output))
        return "--dump prints to standard output, so it excludes -o, -i, --diff and --emit=c";
    if (options->in_place && options->output)
        return "-i and -o exclude each other";
    if (options->in_place && g_strv_contains((const char *const *)options->files, "-"))
        return "-i cannot replace standard input";
    if (options->join && (options->in_place || options->diff))
        return "--join writes one whole program, so it excludes -i and --diff";
    if (program_count(options) > 1 && !options->in_place && !options->diff)
        return "several inputs need -i or --diff, or --join if they are one program; one input's "
               "output is named with -o";
    if (options->format != FORMAT_TEXT && !options->in_place && !writes_named_file(options))
        return "the report goes to standard output, so the kernel needs -o or -i";
    if (wants_dependencies(options) && (program_count(options) > 1 || !writes_named_file(options)))
        return "a make rule needs one input, and an output named with -o";
    if (options->helpers_header &&
        (!*options->helpers_header || strpbrk(options->helpers_header, "\"\r\n")))
        return "--helpers takes a file's name as #include \"...\" would";
    if (options->symbol && !options->emit_c)
        return "--symbol needs --emit=c";
    if (options->symbol && !is_free_identifier(options->symbol))
        return "--symbol takes a C identifier that is no keyword of C or C++";
    return NULL;
}

// Rewrites every input in memory, reports, and returns the worst status.
static Status examine(const Options *options, GPtrArray *inputs, bool is_written)
{
    if (rewriter_unavailable())
        return fail("%s", rewriter_unavailable());
    Status worst = STATUS_DONE;
    for (unsigned i = 0; i < program_count(options); i++) {
        Input *input = input_new(options, options->files + i,
                                 options->join ? options->file_count : 1, is_written);
        g_ptr_array_add(inputs, input);
        Status status = input_status(input);
        worst = MAX(worst, status);
    }
    report_findings(inputs, options->format);
    return worst;
}

// Only a kernel's own rewrite may replace it, and nothing may replace a file that it includes.
static bool would_lose_source(const char *path, const GPtrArray *inputs, bool is_kernel)
{
    for (unsigned i = 0; i < inputs->len; i++) {
        const Input *input = inputs->pdata[i];
        if (same_file(path, input->path) && g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return !is_kernel;
        for (unsigned j = 0; j < input->result->includes->len; j++)
            if (same_file(path, input->result->includes->pdata[j]))
                return true;
    }
    return false;
}

static char *dependency_path(const Options *options)
{
    if (options->dependency_file)
        return g_strdup(options->dependency_file);
    const char *dot = strrchr(options->output, '.');
    size_t stem =
        dot && !strchr(dot, '/') ? (size_t)(dot - options->output) : strlen(options->output);
    return g_strdup_printf("%.*s.d", (int)stem, options->output);
}

static Status write_dependencies(const Options *options, const GPtrArray *inputs)
{
    const Input *input = inputs->pdata[0];
    g_autofree char *path = dependency_path(options);
    if (would_lose_source(path, inputs, false) || g_str_equal(path, options->output) ||
        same_file(path, options->output))
        return fail_at(path, "the make rule would replace a source or the output");
    g_autoptr(GString) rule = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    if (!append_make_rule(rule,
                          options->dependency_target ? options->dependency_target : options->output,
                          g_str_equal(input->path, "-") ? NULL : input->path,
                          input->result->includes, options->ninja, &error))
        return fail("%s", error->message);
    return write_output(path, rule->str, rule->len) ? STATUS_DONE : STATUS_BAD_INPUT;
}

static bool append_form(GString *out, const Options *options, const Input *input, GError **error)
{
    const GString *kernel = input->result->output;
    if (options->diff)
        return append_patch(out, input->path, input->text, kernel, error);
    if (options->emit_c) {
        g_autofree char *derived = symbol_for_path(input->path);
        g_autoptr(GString) bare = g_string_new_len(kernel->str, (gssize)kernel->len);
        wrapper_blank(bare->str);
        append_c_header(out, options->symbol ? options->symbol : derived, bare);
    } else {
        g_string_append_len(out, kernel->str, (gssize)kernel->len);
    }
    return true;
}

static Status write_one_output(const Options *options, const GPtrArray *inputs)
{
    bool is_kernel = !options->diff && !options->emit_c && !options->join;
    if (writes_named_file(options) && would_lose_source(options->output, inputs, is_kernel))
        return fail_at(options->output, "the output would replace a source");
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    for (unsigned i = 0; i < inputs->len; i++)
        if (!append_form(out, options, inputs->pdata[i], &error))
            return fail("cannot make the patch: %s", error->message);
    // The rule goes first: a new output with an old rule would look up to date to make.
    if (wants_dependencies(options) && write_dependencies(options, inputs) != STATUS_DONE)
        return STATUS_BAD_INPUT;
    return write_output(options->output, out->str, out->len) ? STATUS_DONE : STATUS_BAD_INPUT;
}

static Status write_in_place(const GPtrArray *inputs)
{
    for (unsigned i = 0; i < inputs->len; i++) {
        const Input *input = inputs->pdata[i];
        const GString *kernel = input->result->output;
        if (!g_string_equal(input->text, kernel) &&
            !write_output(input->path, kernel->str, kernel->len))
            return STATUS_BAD_INPUT;
    }
    return STATUS_DONE;
}

static void summarise_repairs(const GPtrArray *inputs)
{
    unsigned findings = 0;
    unsigned repaired = 0;
    for (unsigned i = 0; i < inputs->len; i++) {
        const GPtrArray *diagnostics = ((const Input *)inputs->pdata[i])->diagnostics;
        for (unsigned j = 0; j < diagnostics->len; j++) {
            const Diagnostic *diagnostic = diagnostics->pdata[j];
            findings += diagnostic->severity == SEVERITY_WARNING;
            repaired += diagnostic->repaired;
        }
    }
    if (findings > 0)
        say(SEVERITY_NOTE, "the rewrite repairs %u of %u finding%s", repaired, findings,
            findings == 1 ? "" : "s");
}

// Unlike other remarks, this one is owed to a user who did not ask.
static void mention_wrappers(const GPtrArray *inputs)
{
    for (unsigned i = 0; i < inputs->len; i++) {
        const GPtrArray *diagnostics = ((const Input *)inputs->pdata[i])->result->diagnostics;
        for (unsigned j = 0; j < diagnostics->len; j++)
            if (g_strcmp0(((const Diagnostic *)diagnostics->pdata[j])->rule, WRAPPER_REMARK) == 0)
                print_diagnostic(diagnostics->pdata[j]);
    }
}

int command_rewrite(const Options *options)
{
    const char *misuse = find_misuse(options);
    if (misuse)
        return fail("%s", misuse);
    g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func((GDestroyNotify)input_free);
    Status status = examine(options, inputs, true);
    if (status == STATUS_BAD_INPUT || (status == STATUS_FAULT && options->werror))
        return status;
    if (!options->explain)
        mention_wrappers(inputs);
    if (options->format == FORMAT_TEXT)
        summarise_repairs(inputs);
    return options->in_place ? write_in_place(inputs) : write_one_output(options, inputs);
}

int command_check(const Options *options)
{
    if (options->output && options->format != FORMAT_TEXT)
        say(SEVERITY_NOTE, "check ignores -o; its report goes to standard output");
    g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func((GDestroyNotify)input_free);
    return examine(options, inputs, false);
}

int command_helpers(const Options *options)
{
    g_autofree char *text = rewriter_helpers_header();
    if (!text)
        return fail("%s", rewriter_unavailable());
    return write_output(options->output, text, strlen(text)) ? STATUS_DONE : STATUS_BAD_INPUT;
}
