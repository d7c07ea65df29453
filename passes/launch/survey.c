// Work-items that share no local memory and never wait for each other give the same results in any
// grouping and any order, provided that the kernel has no race.
#include "passes/launch/survey.h"

#include "passes/analysis/effects.h"
#include "passes/config/assumptions.h"
#include "passes/config/generated.h"

#include <string.h>

enum { WEIGHT_LIMIT = 20000 };

bool is_query(const Node *call)
{
    return builtin_kind(call) == BUILTIN_WORK_ITEM && !node_calls(call, "get_work_dim");
}

int query_dimension(const Node *call)
{
    const Node *argument = call->kid_count ? node_skip_implicit(call->kids[0]) : NULL;
    if (!argument || argument->kind != NODE_INTEGER || node_is_free_number(argument))
        return -1;
    return argument->value >= 0 && argument->value < 3 ? (int)argument->value : -1;
}

static const char *query_obstacle(Survey *survey, const Node *call)
{
    const char *name = call->decl->name;
    if (strstr(name, "sub_group"))
        return "it asks about sub-groups";
    if (call->kid_count && !node_is_pure(call->kids[0]))
        return "the dimension of a work-item query has a side effect";
    survey->asks_groups |= !g_str_has_prefix(name, "get_global_");
    g_hash_table_add(survey->askers, node_function(call));
    return NULL;
}

static const char *variable_obstacle(const Decl *variable)
{
    const Type *type = variable->type;
    if (type->space == SPACE_LOCAL ||
        (type->kind == TYPE_POINTER && type->element->space == SPACE_LOCAL))
        return "it uses local memory";
    if (type->space == SPACE_GLOBAL)
        return "it uses a program-scope variable";
    if (type->space == SPACE_CONSTANT && variable->function)
        return "it declares a __constant variable";
    return type->kind == TYPE_OTHER ? "it uses a pipe, a queue or a block" : NULL;
}

static const char *visit(Survey *survey, Decl *function, bool *reads_atomic);

static const char *node_obstacle(Survey *survey, const Node *node, bool *reads_atomic)
{
    const Type *scalar = type_lane(node->type);
    survey->has_loops |= node_is_loop(node) || node->kind == NODE_GOTO;
    survey->has_floats |= scalar->kind == TYPE_FLOAT && node->op != OP_NONE;
    survey->has_stray_pointers |=
        node->type->kind == TYPE_POINTER &&
        (node->kind == NODE_LOAD
             ? !node_variable(node)
             : node->kind == NODE_CAST && node->kids[0]->type->kind != TYPE_POINTER);
    if (node->kind == NODE_VARIABLE ||
        (node->kind == NODE_DEFINE && node->decl->kind == DECL_VARIABLE))
        return variable_obstacle(node->decl);
    if (node->kind != NODE_CALL)
        return NULL;
    BuiltinKind kind = builtin_kind(node);
    survey->has_images |= kind == BUILTIN_IMAGE;
    survey->has_atomics |= kind == BUILTIN_ATOMIC;
    *reads_atomic |= kind == BUILTIN_ATOMIC && node->parent->kind != NODE_EXPRESSION;
    if (is_query(node))
        return query_obstacle(survey, node);
    if (kind != BUILTIN_NONE)
        return NULL;
    const char *obstacle = visit(survey, node->decl, reads_atomic);
    if (g_hash_table_contains(survey->askers, node->decl))
        g_hash_table_add(survey->askers, node_function(node));
    return obstacle;
}

// The effects are known by now, so every callee has a body and none recurses.
static const char *visit(Survey *survey, Decl *function, bool *reads_atomic)
{
    if (g_ptr_array_find(survey->functions, function, NULL))
        return NULL;
    Node *body = function_body(function);
    survey->weight += body->size;
    if (survey->weight > WEIGHT_LIMIT)
        return "it is too large";
    if (span_has_generated(function->span))
        return "it has been rewritten already";
    const char *obstacle = NULL;
    FOR_EACH (const Decl, parameter, function->parameters)
        obstacle = obstacle ? obstacle : variable_obstacle(parameter);
    FOR_EACH_NODE (node, body)
        obstacle = obstacle ? obstacle : node_obstacle(survey, node, reads_atomic);
    g_ptr_array_add(survey->functions, function);
    return obstacle;
}

static const char *kernel_obstacle(const Pass *pass, Survey *survey)
{
    Decl *kernel = survey->kernel;
    int64_t sizes[3];
    if (function_required_group_size(kernel, sizes))
        return "it has a reqd_work_group_size";
    if (kernel->parameters->len > PARAMETER_LIMIT || strlen(kernel->name) >= KERNEL_NAME_LIMIT)
        return "its signature is too long";
    Effects effects = function_effects(kernel);
    if (effects.converges)
        return "its work-items meet at a barrier or another collective call";
    if (effects.synchronises)
        return "it may wait on memory, through a fence, an exchange or a volatile access";
    if (effects.is_opaque)
        return "it prints, or has code that cannot be analysed";
    bool reads_atomic = false;
    const char *obstacle = visit(survey, kernel, &reads_atomic);
    if (obstacle)
        return obstacle;
    FOR_EACH (const Decl, function, survey->functions) {
        if (pass_protected(pass, function->span))
            return "it is in a 'clrewrite off' region";
    }
    return reads_atomic && survey->has_loops ? "it may wait on memory, through an atomic in a loop"
                                             : NULL;
}

Survey survey_kernel(const Pass *pass, Decl *kernel)
{
    Arena *arena = pass->unit->arena;
    Survey survey = {
        .kernel = kernel, .functions = arena_list(arena), .askers = arena_pointer_map(arena)};
    survey.obstacle = kernel_obstacle(pass, &survey);
    return survey;
}
