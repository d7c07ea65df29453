// Follows names through the text, since bounds, attributes and the operand of `sizeof` are not in
// the tree. A name stands for every declaration that has it.
#include "passes/config/configurable.h"

#include "passes/config/macros.h"
#include "passes/front/references.h"

typedef struct {
    Unit *unit;
    const Decl *function; // whose locals are in sight, or NULL
    GHashTable *names;    // those already followed
} Search;

static bool text_may_change(Search *search, Span span);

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
    if (branch && (branch->parent || !branch_is_include_guard(branch)))
        return !user || !branch_holds(branch, *user);
    const Directive *includer = source_includer(span.source);
    return includer && (!user || user->source != span.source) &&
           is_conditional(includer->span, user);
}

static bool declaration_may_change(Search *search, const Decl *decl)
{
    Span span = decl->span;
    if (!span.source || span.source->is_system || decl->kind == DECL_FUNCTION)
        return false;
    return is_conditional(span, search->function ? &search->function->span : NULL) ||
           text_may_change(search, span);
}

static bool any_may_change(Search *search, const GPtrArray *decls, const char *name)
{
    for (guint i = 0; decls && i < decls->len; i++) {
        const Decl *decl = decls->pdata[i];
        // A local enum is listed without its enumerators.
        bool is_named = !name || g_str_equal(decl->name, name) || decl->kind == DECL_TYPE;
        if (is_named && declaration_may_change(search, decl))
            return true;
    }
    return false;
}

static bool name_may_change(Search *search, const char *name);

static bool body_may_change(const MacroEvent *macro, void *search)
{
    FOR_EACH (const char, word, macro->body)
        if (name_may_change(search, word))
            return true;
    return false;
}

static bool name_may_change(Search *search, const char *name)
{
    const Decl *function = search->function;
    if (!g_hash_table_add(search->names, (void *)name))
        return false;
    return macro_may_change(search->unit, name) ||
           macro_reaches(search->unit, name, body_may_change, search) ||
           any_may_change(search, unit_declarations(search->unit, name), NULL) ||
           (function && (any_may_change(search, function->locals, name) ||
                         any_may_change(search, function->parameters, name)));
}

static bool has_conditional(Span span)
{
    FOR_EACH_TOKEN (token, span)
        if (token->directive && token->directive->opening)
            return true;
    return false;
}

static bool text_may_change(Search *search, Span span)
{
    FOR_EACH_TOKEN (token, span)
        if (token->kind == TOKEN_WORD && token_is_code(token) &&
            name_may_change(search, token->text))
            return true;
    return has_conditional(span);
}

// Answers once for each `key`.
static bool span_may_change(const void *key, Span span, const Decl *function)
{
    static const char owner;
    if (!span.source || span.source->is_system)
        return false;
    GHashTable *cache = unit_cache(span.source->unit, &owner);
    void *answer;
    if (!g_hash_table_lookup_extended(cache, key, NULL, &answer)) {
        g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
        Search search = {span.source->unit, function, names};
        answer = GINT_TO_POINTER(text_may_change(&search, span));
        g_hash_table_insert(cache, (void *)key, answer);
    }
    return answer != NULL;
}

// The function whose text holds the declaration: a local enumerator does not know its owner.
static const Decl *function_around(const Decl *decl)
{
    if (decl->function || !decl->span.source)
        return decl->function;
    FOR_EACH (const Decl, function, decl->span.source->unit->functions)
        if (span_holds(function->span, decl->span))
            return function;
    return NULL;
}

bool constant_may_change(const Decl *constant)
{
    return span_may_change(constant, constant->span, function_around(constant));
}

bool literal_may_change(const Node *literal)
{
    if (literal->decl && constant_may_change(literal->decl))
        return true;
    if (literal->kind == NODE_SIZEOF)
        return span_may_change(literal, literal->span, node_function(literal));
    Source *source = literal->written.source;
    const Token *name =
        literal->starts_in_text ? NULL : source_code_after(source, literal->written.begin);
    return name && macro_may_change(source->unit, name->text);
}

bool helper_may_change(const Decl *helper, const Node *call)
{
    return is_conditional(helper->span, &call->span) || has_conditional(helper->span);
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
                   !span_may_change(function, attribute, NULL);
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
