// regroup and coarsen: lists the kernels whose launch may change, and adds the variants asked for.
//
// They assume that a kernel has no race. They leave alone what survey.c rules out, and code that
// would not mean the same in a copy.
#include "passes/config/assumptions.h"
#include "passes/config/generated.h"
#include "passes/config/macros.h"
#include "passes/edit/helpers.h"
#include "passes/edit/wrap.h"
#include "passes/front/references.h"
#include "passes/launch/writer.h"
#include "passes/report.h"

#include <string.h>

typedef struct {
    int from, to; // see macros_time()
} Interval;

static bool names_its_place(const char *word)
{
    static const char *const words[] = {"__LINE__", "__COUNTER__",  "__FILE__",
                                        "__func__", "__FUNCTION__", "__PRETTY_FUNCTION__",
                                        NULL};
    return g_strv_contains(words, word);
}

static bool is_unsteady(const MacroEvent *macro, void *data)
{
    const Interval *interval = data;
    for (guint i = 0; macro->body && i < macro->body->len; i++)
        if (names_its_place(macro->body->pdata[i]))
            return true;
    return macro->is_active && macro->time >= MIN(interval->from, interval->to) &&
           macro->time <= MAX(interval->from, interval->to);
}

// Whether the function's text would mean something else at `offset` of the main file.
static bool cannot_move(Unit *unit, const Decl *function, unsigned offset)
{
    int arrival = macros_time(unit->main, offset);
    FOR_EACH_TOKEN (token, function->span) {
        if (token->is_active && token->directive && token->directive->kind == DIRECTIVE_INCLUDE)
            return true;
        if (!token_is_code(token) || token->kind != TOKEN_WORD)
            continue;
        Interval interval = {macros_time(function->span.source, token->begin), arrival};
        if (names_its_place(token->text) || name_is_generated(token->text) ||
            macro_reaches(unit, token->text, is_unsteady, &interval))
            return true;
    }
    return false;
}

static bool sets_contraction(const Source *source)
{
    return strstr(source->text, "FP_CONTRACT") || strstr(source->text, "clang fp");
}

// Whether the user has given another meaning to a word that variants are written in.
static bool is_reserved(const char *name)
{
    return g_regex_match_simple(
        "^(u?(char|short|int|long)\\d*|float\\d*|double\\d*|size_t|bool|true|false|"
        "as_\\w+|get_global_\\w+|s\\d+|INT_MAX|const|return|if|else|for|__global|__kernel)$",
        name, 0, 0);
}

static const char *copying_obstacle(Unit *unit, const Survey *survey, unsigned offset)
{
    FOR_EACH (const char, name, macro_names(unit)) {
        const MacroEvent *macro = macro_state(unit, name, macros_time(unit->main, offset));
        if (macro && macro->is_definition && is_reserved(name))
            return arena_printf(unit->arena, "'%s' is a macro", name);
    }
    bool contraction_varies = sets_contraction(unit->main);
    FOR_EACH (Source, source, unit->includes)
        contraction_varies |= sets_contraction(source);
    FOR_EACH (const Decl, function, survey->functions) {
        bool is_kernel = function == survey->kernel;
        if (!is_kernel && !g_hash_table_contains(survey->askers, function))
            continue;
        if (cannot_move(unit, function, offset))
            return "its text, or a macro in it, would mean something else in a copy";
        if (contraction_varies && (!is_kernel || function->span.source != unit->main))
            return "a pragma on contraction might not reach a copy of it";
    }
    return NULL;
}

// Whether the kernel's text is its own and all of it, and nothing calls it.
static bool can_be_replaced(Unit *unit, Decl *kernel)
{
    Span span = kernel->span;
    if (span.source != unit->main)
        return false;
    const Token *before = source_code_before(span.source, span.begin);
    FOR_EACH_TOKEN (token, span) {
        const Directive *directive = token->directive;
        if (directive && directive->kind > DIRECTIVE_ENDIF && directive->kind != DIRECTIVE_PRAGMA)
            return false;
    }
    return (!before || token_is(before, "}") || token_is(before, ";") || token_is(before, ")")) &&
           !source_invocation_at(span.source, span.end - 1) &&
           !source_invocation_at(span.source, kernel->name_span.begin) &&
           source_branch_at(span.source, span.begin) ==
               source_branch_at(span.source, span.end - 1) &&
           !function_calls_to(kernel)->len;
}

// The driver compiles every kernel of a program, and only the variant is wanted.
static void remove_kernels(Pass *pass)
{
    FOR_EACH (Decl, function, pass->unit->functions) {
        if (function->is_kernel && can_be_replaced(pass->unit, function) &&
            !pass_protected(pass, function->span))
            edits_replace(pass->edits, function->span, "");
    }
}

static unsigned variant_offset(Unit *unit, const Decl *kernel, HostLaunch host)
{
    return kernel->span.source != unit->main ? unit->main->length
           : host == HOST_IN_ARGUMENT        ? kernel->span.end
                                             : kernel->span.begin;
}

static Guard guard_kernel(Unit *unit, Decl *kernel, unsigned offset)
{
    Assumptions *assumptions = assumptions_new(unit, offset);
    assume_function(assumptions, kernel);
    assume_all_numbers(assumptions);
    return assumptions_guard(assumptions);
}

static bool names_char(const MacroEvent *macro, void *unused G_GNUC_UNUSED)
{
    return macro->is_definition && strstr(macro->text, "char");
}

static bool has_char_macro_in_header(Unit *unit, const Survey *survey)
{
    FOR_EACH (Decl, function, survey->functions) {
        Span header = {function->span.source, function->span.begin,
                       function_body(function)->span.begin};
        FOR_EACH_TOKEN (token, header) {
            // Typedefs keep their names, and only the sign of a char can escape the #if.
            if (macro_reaches(unit, token->text, names_char, NULL))
                return true;
        }
    }
    return false;
}

static const char *add_variant(Pass *pass, const Survey *survey, const VariantRequest *request,
                               Guard guard, KernelTraits *traits)
{
    Unit *unit = pass->unit;
    Decl *kernel = survey->kernel;
    bool is_added = request->host == HOST_IN_ARGUMENT;
    if (!is_added && !can_be_replaced(unit, kernel))
        return "it is called, defines macros, or comes from a macro or an included file";
    if (request->host == HOST_LAUNCH_KEPT && survey->asks_groups)
        return "it asks about its group";
    if (!pass_enabled(pass, shape_lanes(&request->shape) > 1 ? PASS_COARSEN : PASS_REGROUP))
        return "the pass is disabled";
    unsigned offset = variant_offset(unit, kernel, request->host);
    const char *obstacle = copying_obstacle(unit, survey, offset);
    if (obstacle)
        return obstacle;
    const LaunchShape *shape = &request->shape;
    if (survey->has_floats && (!traits->is_studied || lanes_may_round_anew(lanes_analyse(
                                                          survey, merged_dimensions(shape)))))
        return "a product might be fused with another sum, or folded, and so round otherwise";
    Writer writer = write_variant(survey, request, guard);
    // Where a test fails the lanes run one by one, in copies that must then hold the user's macros.
    if (writer.is_stuck ||
        (guard.tests->len && (writer.spells_out_macros || has_char_macro_in_header(unit, survey))))
        return "a part of it cannot be copied out of its macro";

    memcpy(traits->multiples, writer.multiples, sizeof traits->multiples);
    // Only where the launch is kept can the original stand in, and so be switched to.
    if (request->host == HOST_LAUNCH_KEPT)
        guard_require(guard.conditions, SWITCH_ANY);
    const char *condition = guard_condition(unit->arena, guard);
    const char *text = arena_printf(unit->arena, "%s#if %s\n%s\n",
                                    layout_starts_line(unit->main, offset) && !is_added ? "" : "\n",
                                    condition ? condition : "1",
                                    wrap_lines(unit->arena, lines_text(&writer.lines)));
    if (is_added) {
        edits_insert(pass->edits, offset, arena_printf(unit->arena, "%s#endif\n", text));
        return NULL;
    }
    // A replacement, so that helpers which go to the same offset come before it.
    const Token *first = span_next_token(kernel->span, NULL);
    const char *refusal = "#error the new launch was made for other macros\n";
    edits_replace(pass->edits, (Span){unit->main, offset, first->end},
                  arena_printf(unit->arena, "%s#else\n%s%s", text,
                               request->host == HOST_LAUNCH_KEPT ? "" : refusal, first->text));
    edits_insert(pass->edits, kernel->span.end, "\n#endif\n");
    return NULL;
}

// Without a request, it only lists the kernel.
static const char *visit_kernel(Pass *pass, Decl *kernel, const VariantRequest *request)
{
    if (request && pass->failures->len)
        return arena_printf(pass->unit->arena, "its variant did not compile: %s",
                            ((const Failure *)pass->failures->pdata[0])->error);
    Survey survey = survey_kernel(pass, kernel);
    if (survey.obstacle)
        return survey.obstacle;
    Guard guard = guard_kernel(
        pass->unit, kernel,
        variant_offset(pass->unit, kernel, request ? request->host : HOST_IN_ARGUMENT));
    if (guard.obstacle)
        return guard.obstacle;
    KernelTraits traits = kernel_traits(&survey);
    traits.has_conditions = !guard_is_empty(guard);
    const char *obstacle = request ? add_variant(pass, &survey, request, guard, &traits) : NULL;
    if (!obstacle)
        report_kernel(pass->report, &traits);
    return obstacle;
}

// Whoever names a variant by hand would go on to launch the kernel as it was, in the new way.
static void report_obstacle(Pass *pass, const Decl *kernel, const VariantRequest *variant,
                            const char *obstacle)
{
    const char *message =
        arena_printf(pass->unit->arena, "'%s' keeps its launch: %s", kernel->name, obstacle);
    if (pass->request->controls_launches)
        pass_remark(pass, variant && shape_lanes(&variant->shape) > 1 ? PASS_COARSEN : PASS_REGROUP,
                    kernel->name_span, "%s", message);
    else
        report_add(pass->report, SEVERITY_ERROR,
                   report_place(pass->report, pass->text, kernel->name_span), NULL, message);
}

void change_launches(Pass *pass)
{
    const RewriteRequest *request = pass->request;
    bool lists = request->controls_launches && !request->variant_count &&
                 (pass_enabled(pass, PASS_REGROUP) || pass_enabled(pass, PASS_COARSEN));
    unsigned written = 0;
    GPtrArray *functions = arena_list(pass->unit->arena);
    g_ptr_array_extend(functions, pass->unit->functions, NULL, NULL);
    g_ptr_array_extend(functions, pass->unit->included_kernels, NULL, NULL);
    FOR_EACH (Decl, function, functions) {
        const VariantRequest *variant = NULL;
        for (unsigned i = 0; i < request->variant_count; i++)
            if (g_str_equal(request->variants[i].kernel, function->name))
                variant = &request->variants[i];
        const char *obstacle = function->is_kernel && (lists || variant)
                                   ? visit_kernel(pass, function, variant)
                                   : NULL;
        if (obstacle)
            report_obstacle(pass, function, variant, obstacle);
        written += variant && function->is_kernel && !obstacle;
    }
    bool are_added = written > 0;
    for (unsigned i = 0; i < request->variant_count; i++)
        are_added &= request->variants[i].host == HOST_IN_ARGUMENT;
    if (are_added)
        remove_kernels(pass);
    if (!request->controls_launches && written < request->variant_count &&
        !report_has_errors(pass->report))
        report_add(pass->report, SEVERITY_ERROR, (Place){.file = text_place(pass->text, 0).file},
                   NULL, "--variant names a kernel that is not here, or one kernel twice");
}
