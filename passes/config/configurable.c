#include "passes/config/configurable.h"

#include "passes/config/dependencies.h"
#include "passes/config/macros.h"
#include "passes/front/references.h"

static bool branch_holds(const Directive *branch, Span span)
{
    const Directive *at = source_branch_at(span.source, span.begin);
    while (at && at != branch)
        at = at->parent;
    return at != NULL;
}

// Whether `span` may be skipped while `user`, if there is one, is not.
static bool is_conditional(Span span, const Span *user)
{
    const Directive *branch = source_branch_at(span.source, span.begin);
    if (branch && branch_may_change(branch))
        return !user || !branch_holds(branch, *user);
    const Directive *includer = source_includer(span.source);
    return includer && (!user || user->source != span.source) &&
           is_conditional(includer->span, user);
}

bool span_has_changing_macro(Span span)
{
    FOR_EACH_TOKEN (token, span)
        if (token->kind == TOKEN_WORD && token_is_code(token) &&
            macro_may_change(span.source->unit, token->text))
            return true;
    return false;
}

static bool branch_holds_code(const Directive *branch)
{
    FOR_EACH_TOKEN (token,
                    ((Span){branch->span.source, branch->span.end, branch->next->span.begin}))
        if (token->directive ? token->directive->kind == DIRECTIVE_INCLUDE
                             : token->kind != TOKEN_COMMENT)
            return true;
    return false;
}

bool span_has_conditional(Span span)
{
    unsigned end = source_directive_index(span.source, span.end);
    for (unsigned i = source_directive_index(span.source, span.begin); i < end; i++) {
        const Directive *branch = span.source->directives->pdata[i];
        if (branch->next && group_may_change(branch->opening) && branch_holds_code(branch))
            return true;
    }
    return false;
}

// The function whose text holds the declaration: a local enumerator does not know its owner.
static Decl *function_around(const Decl *decl)
{
    if (decl->function || !decl->span.source)
        return decl->function;
    FOR_EACH (Decl, function, decl->span.source->unit->functions)
        if (span_holds(function->span, decl->span))
            return function;
    return NULL;
}

bool constant_may_change(const Decl *constant)
{
    if (!constant->span.source || constant->span.source->is_system)
        return false;
    Decl *function = function_around(constant);
    return has_dependencies(declaration_dependencies(function ? function : (Decl *)constant));
}

bool literal_may_change(const Node *literal)
{
    if (literal->decl && constant_may_change(literal->decl))
        return true;
    if (literal->kind == NODE_SIZEOF)
        return has_dependencies(declaration_dependencies(node_function(literal)));
    Source *source = literal->written.source;
    const Token *name =
        literal->starts_in_text ? NULL : source_code_after(source, literal->written.begin);
    return name && macro_may_change(source->unit, name->text);
}

bool helper_may_change(const Decl *helper, const Node *call)
{
    return is_conditional(helper->span, &call->span) || span_has_conditional(helper->span);
}

static const char size_attribute[] = "reqd_work_group_size";

static bool writes_attribute(const MacroEvent *macro, void *unused G_GNUC_UNUSED)
{
    return g_ptr_array_find_with_equal_func(macro->body, size_attribute, g_str_equal, NULL);
}

// The word, and the brackets that follow it.
static Span with_arguments(Span header, const Token *word)
{
    Span span = {header.source, word->begin, word->end};
    int depth = 0;
    FOR_EACH_TOKEN (token, ((Span){header.source, word->end, header.end})) {
        if (!token_is_code(token))
            continue;
        if (depth == 0 && !token_is(token, "("))
            break;
        depth += token_is(token, "(") - token_is(token, ")");
        span.end = token->end;
    }
    return span;
}

static bool has_fixed_attribute(Decl *function)
{
    const Node *body = function_body(function);
    if (!body || body->span.source != function->span.source)
        return false;
    Span header = {body->span.source, function->span.begin, body->span.begin};
    FOR_EACH_TOKEN (word, header)
        if (token_is_code(word) &&
            (token_is(word, size_attribute) ||
             macro_reaches(header.source->unit, word->text, writes_attribute, NULL))) {
            Span attribute = with_arguments(header, word);
            return !is_conditional(attribute, &body->span) &&
                   !has_dependencies(text_dependencies(attribute));
        }
    return false;
}

bool function_fixed_group_size(Decl *function, int64_t sizes[3])
{
    // A kernel that another calls runs in the caller's groups.
    return function_required_group_size(function, sizes) && has_fixed_attribute(function) &&
           function_calls_to(function)->len == 0;
}

bool function_runs_alone(Decl *function)
{
    int64_t sizes[3];
    return function_required_group_size(function, sizes) && sizes[0] == 1 && sizes[1] == 1 &&
           sizes[2] == 1;
}

bool function_always_runs_alone(Decl *function)
{
    int64_t sizes[3];
    return function_runs_alone(function) && function_fixed_group_size(function, sizes);
}
