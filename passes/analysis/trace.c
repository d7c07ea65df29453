// Traces statements: states, branches, jumps and inlined calls.
#include "passes/analysis/tracer.h"

enum { STEP_LIMIT = 40000, CALL_DEPTH_LIMIT = 6 };

Atom *tracer_atom(Tracer *tracer, AtomKind kind, Decl *decl, const Node *node, const Type *type)
{
    Atom *atom = atom_new(tracer->arena, kind, type);
    atom->decl = decl;
    atom->node = node;
    return atom;
}

bool tracer_is_certain(const Tracer *tracer)
{
    for (const Frame *frame = tracer->frame; frame; frame = frame->outer)
        if (frame->is_left)
            return false;
    return tracer->state && !tracer->trace->exit;
}

bool variable_is_tracked(const Decl *variable)
{
    const Type *type = variable->type;
    return (type_is_scalar(type) || type->kind == TYPE_BOOL) && type->space == SPACE_PRIVATE &&
           !type->is_volatile && !variable->is_address_taken;
}

static const Linear *state_get(Tracer *tracer, State *state, Decl *variable)
{
    void *value;
    if (state && g_hash_table_lookup_extended(state, variable, NULL, &value))
        return value;
    if (!g_hash_table_contains(tracer->entry_atoms, variable)) {
        Atom *atom = tracer_atom(tracer, ATOM_VARIABLE, variable, NULL, variable->type);
        atom->has_likely = variable_likely_value(variable, &atom->likely);
        g_hash_table_insert(tracer->entry_atoms, variable,
                            (void *)linear_atom(tracer->arena, atom));
    }
    return g_hash_table_lookup(tracer->entry_atoms, variable);
}

const Linear *tracer_get(Tracer *tracer, Decl *variable)
{
    return state_get(tracer, tracer->state, variable);
}

void tracer_set(Tracer *tracer, Decl *variable, const Linear *value)
{
    if (tracer->state && variable_is_tracked(variable))
        g_hash_table_insert(tracer->state, variable,
                            (void *)(value ? value : linear_any(tracer->arena, variable->type)));
}

State *state_copy(Tracer *tracer, State *state)
{
    if (!state)
        return NULL;
    State *copy = arena_pointer_map(tracer->arena);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, state);
    for (void *variable, *value; g_hash_table_iter_next(&iterator, &variable, &value);)
        g_hash_table_insert(copy, variable, value);
    return copy;
}

static int compare_decls(const void *a, const void *b)
{
    const Decl *left = a, *right = b;
    int by_place = (left->span.begin > right->span.begin) - (left->span.begin < right->span.begin);
    return by_place ? by_place : g_strcmp0(left->name, right->name);
}

State *state_join(Tracer *tracer, State *a, State *b)
{
    if (!a || !b)
        return state_copy(tracer, a ? a : b);
    // In a fixed order, as this may make atoms, whose order shows in the output.
    GList *variables = g_list_sort(
        g_list_concat(g_hash_table_get_keys(a), g_hash_table_get_keys(b)), compare_decls);
    State *both = arena_pointer_map(tracer->arena);
    for (const GList *link = variables; link; link = link->next) {
        Decl *variable = link->data;
        const Linear *value = linear_join(tracer->arena, state_get(tracer, a, variable),
                                          state_get(tracer, b, variable));
        g_hash_table_insert(both, variable,
                            (void *)(value ? value : linear_any(tracer->arena, variable->type)));
    }
    g_list_free(variables);
    return both;
}

const Linear *trace_arm(Tracer *tracer, const Node *node)
{
    if (node && !node_is_statement(node))
        return trace_value(tracer, node);
    if (node)
        trace_statement(tracer, node);
    return NULL;
}

bool access_is_aligned(const Access *access)
{
    const Type *type = access->type;
    if (type->kind != TYPE_RECORD && type->align != type->size)
        return false;
    for (const Node *part = access->node; part->kid_count && part->kind != NODE_LOAD;
         part = part->kids[0]) {
        if (part->kind != NODE_MEMBER)
            continue;
        const Type *record =
            part->op == OP_ARROW ? part->kids[0]->type->element : part->kids[0]->type;
        if (record->align < type->align || part->field->offset % type->align)
            return false;
    }
    return true;
}

// Either then vouches for the other's alignment too, so they must promise the same.
static bool is_same_access(const Access *a, const Access *b)
{
    return a->is_certain && b->is_certain && linear_is_exact(a->address) &&
           linear_equal(a->address, b->address) && a->size == b->size && a->reads == b->reads &&
           a->writes == b->writes && a->type->align == b->type->align && access_is_aligned(a) &&
           access_is_aligned(b);
}

// Each arm is traced as if it were certain. What only one of them does is not.
static void keep_common_accesses(Tracer *tracer, guint first, guint second)
{
    GPtrArray *all = tracer->trace->accesses;
    g_autofree bool *is_common = g_new0(bool, all->len - first + 1);
    for (guint i = first; i < second; i++) {
        for (guint j = second; j < all->len; j++) {
            Access *a = all->pdata[i], *b = all->pdata[j];
            if (!is_same_access(a, b))
                continue;
            is_common[i - first] = is_common[j - first] = true;
            a->address = b->address = linear_inherit(tracer->arena, a->address, b->address);
        }
    }
    for (guint i = first; i < all->len; i++)
        ((Access *)all->pdata[i])->is_certain = is_common[i - first];
}

const Linear *trace_either(Tracer *tracer, const Node *a, const Node *b)
{
    guint first = tracer->trace->accesses->len;
    State *before = state_copy(tracer, tracer->state);
    tracer->arms++;
    const Linear *left = trace_arm(tracer, a);
    State *after = tracer->state;
    guint second = tracer->trace->accesses->len;
    tracer->state = before;
    const Linear *right = trace_arm(tracer, b);
    tracer->arms--;
    tracer->state = state_join(tracer, after, tracer->state);
    keep_common_accesses(tracer, first, second);
    return linear_join(tracer->arena, left, right);
}

static void trace_switch(Tracer *tracer, const Node *node)
{
    trace_value(tracer, node->kids[0]);
    Frame frame = {
        .node = node, .at_entry = tracer->state, .is_left = true, .outer = tracer->frame};
    tracer->frame = &frame;
    tracer->state = NULL;
    trace_statement(tracer, node->kids[1]);
    tracer->frame = frame.outer;
    tracer->state =
        state_join(tracer, state_join(tracer, tracer->state, frame.at_break), frame.at_entry);
}

static void trace_case(Tracer *tracer, const Node *node)
{
    const Frame *frame = tracer->frame;
    if (frame && frame->node->kind == NODE_SWITCH)
        tracer->state = state_join(tracer, tracer->state, frame->at_entry);
    else // control enters from outside, or into a loop
        tracer->trace->obstacle = node;
    trace_statement(tracer, node->kids[1]);
}

static void trace_jump(Tracer *tracer, const Node *jump)
{
    const Linear *result =
        jump->kind == NODE_RETURN && jump->kids[0] ? trace_value(tracer, jump->kids[0]) : NULL;
    const Node *target =
        jump->kind == NODE_BREAK || jump->kind == NODE_CONTINUE ? node_jump_target(jump) : NULL;
    Frame *frame = tracer->frame;
    for (; frame && frame->node != target && frame->node->kind != NODE_CALL; frame = frame->outer)
        frame->is_left = frame->is_broken = true;
    if (jump->kind == NODE_GOTO && tracer->calls) {
        tracer->trace->obstacle = jump;
    } else if (!frame) {
        tracer->trace->exit = tracer->trace->exit ? tracer->trace->exit : jump;
    } else if (jump->kind == NODE_CONTINUE) {
        frame->at_continue = state_join(tracer, frame->at_continue, tracer->state);
        frame->is_left = true;
    } else {
        frame->at_break = state_join(tracer, frame->at_break, tracer->state);
        frame->result =
            frame->is_broken ? linear_join(tracer->arena, frame->result, result) : result;
        frame->is_left = frame->is_broken = true;
        frame->first_break = frame->first_break ? frame->first_break : jump;
    }
    tracer->state = NULL;
}

const Linear *trace_inlined_call(Tracer *tracer, const Node *call, const Linear *const *arguments)
{
    Node *body = function_body(call->decl);
    if (tracer->calls == CALL_DEPTH_LIMIT || (int)call->decl->parameters->len != call->kid_count) {
        tracer->trace->obstacle = call;
        return NULL;
    }
    // The callee cannot assign to the caller's tracked variables.
    State *outside = tracer->state;
    tracer->state = outside ? arena_pointer_map(tracer->arena) : NULL;
    FOR_EACH (Decl, parameter, call->decl->parameters)
        tracer_set(tracer, parameter, arguments[parameter_index]);
    Frame frame = {.node = call, .outer = tracer->frame};
    tracer->frame = &frame;
    tracer->calls++;
    trace_statement(tracer, body);
    tracer->calls--;
    tracer->frame = frame.outer;
    tracer->state = outside;
    return frame.result;
}

static void trace_define(Tracer *tracer, const Node *define)
{
    const Type *type = define->decl->type;
    // What is hoisted before the region could not name these, and a copy would make a second one.
    if (!tracer->calls && (define->decl->kind != DECL_VARIABLE || type->space != SPACE_PRIVATE))
        tracer->trace->obstacle = define;
    const Node *value = define->kids[0];
    tracer_set(tracer, define->decl, value ? trace_value(tracer, value) : NULL);
}

void trace_statement(Tracer *tracer, const Node *statement)
{
    g_assert(statement);
    tracer->trace->cost++;
    if (tracer->steps++ > STEP_LIMIT)
        tracer->trace->obstacle = statement;
    if (tracer->trace->obstacle)
        return;
    switch (statement->kind) {
    case NODE_BLOCK:
    case NODE_DECLARATION:
    case NODE_EMPTY:
        FOR_EACH_KID (kid, statement)
            trace_statement(tracer, kid);
        break;
    case NODE_DEFINE:
        trace_define(tracer, statement);
        break;
    case NODE_EXPRESSION:
        trace_value(tracer, statement->kids[0]);
        break;
    case NODE_IF:
        if (trace_check(tracer, statement, &(const Linear *){NULL}))
            break;
        trace_value(tracer, statement->kids[0]);
        trace_either(tracer, statement->kids[1], statement->kids[2]);
        break;
    case NODE_FOR:
    case NODE_WHILE:
    case NODE_DO:
        trace_inner_loop(tracer, statement);
        break;
    case NODE_SWITCH:
        trace_switch(tracer, statement);
        break;
    case NODE_CASE:
        trace_case(tracer, statement);
        break;
    case NODE_GOTO:
    case NODE_BREAK:
    case NODE_CONTINUE:
    case NODE_RETURN:
        trace_jump(tracer, statement);
        break;
    default:
        tracer->trace->obstacle = statement;
    }
}

Tracer tracer_new(Arena *arena)
{
    Trace *trace = ARENA_NEW(arena, Trace);
    *trace = (Trace){.accesses = arena_list(arena),
                     .calls = arena_list(arena),
                     .counts = arena_pointer_map(arena),
                     .loops = arena_list(arena),
                     .limits = arena_list(arena)};
    return (Tracer){.arena = arena,
                    .trace = trace,
                    .iteration_limit = ITERATION_LIMIT,
                    .state = arena_pointer_map(arena),
                    .entry_atoms = arena_pointer_map(arena),
                    .address_atoms = arena_pointer_map(arena),
                    .expression_atoms = arena_list(arena),
                    .stored = arena_pointer_map(arena),
                    .defined = arena_string_map(arena)};
}

void tracer_note_stores(Tracer *tracer, const Node *root)
{
    tracer->writes |= node_effects(root).writes;
    FOR_EACH_NODE (node, (Node *)root) {
        if (node->kind == NODE_DEFINE) {
            g_hash_table_add(tracer->stored, node->decl);
            g_hash_table_add(tracer->defined, (void *)node->decl->name);
        }
        if (node->kind == NODE_ASSIGN || node->kind == NODE_INCREMENT)
            g_hash_table_add(tracer->stored, node_container(node->kids[0]));
    }
}

Trace *trace_checked_loop(Arena *arena, const Node *loop, GHashTable *checks)
{
    Tracer tracer = tracer_new(arena);
    tracer.checks = checks;
    FOR_EACH_KID (part, loop) {
        if (part->position != LOOP_INIT)
            tracer_note_stores(&tracer, part);
    }
    trace_outer_loop(&tracer, loop);
    return tracer.trace;
}

Trace *trace_loop(Arena *arena, const Node *loop)
{
    return trace_checked_loop(arena, loop, NULL);
}

Trace *trace_statements(Arena *arena, Node *const *statements, int count)
{
    Tracer tracer = tracer_new(arena);
    for (int i = 0; i < count; i++)
        tracer_note_stores(&tracer, statements[i]);
    for (int i = 0; i < count; i++)
        trace_statement(&tracer, statements[i]);
    return tracer.trace;
}
