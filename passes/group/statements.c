#include "passes/analysis/control.h"
#include "passes/group/item.h"

static Outcome run_if_arm(Item *item, bool truth, void *statement)
{
    const Node *arm = ((const Node *)statement)->kids[truth ? 1 : 2];
    return arm ? item_run(item, arm) : GO_ON;
}

static Outcome branch(Item *item, Number value, const Node *condition, Arm arm, void *data)
{
    Number truth = item_decide(item, value, condition);
    return truth.test ? run_both_ways(item, truth.test, condition, arm, data)
                      : arm(item, truth.known, data);
}

// A switch runs as a chain of `if`s, one for each label.
typedef struct {
    const Node *node, *body;
    Number value;
    int label, fallback; // positions in the body; -1 for none
} Cases;

static Outcome run_from(Item *item, const Node *block, int position)
{
    Outcome outcome = GO_ON;
    for (; position >= 0 && position < block->kid_count && outcome == GO_ON; position++)
        outcome = item_run(item, block->kids[position]);
    return outcome;
}

static Outcome try_next_case(Item *item, Cases cases);

static Outcome run_case(Item *item, bool matches, void *data)
{
    const Cases *cases = data;
    Outcome outcome =
        matches ? run_from(item, cases->body, cases->label) : try_next_case(item, *cases);
    return outcome == GO_ON ? GO_BREAK : outcome;
}

static Outcome try_next_case(Item *item, Cases cases)
{
    const Node *subject = cases.node->kids[0];
    while (++cases.label < cases.body->kid_count && item->now.steps < STEPS_AT_MOST) {
        Number matches = number_known(0);
        for (const Node *label = cases.body->kids[cases.label]; label->kind == NODE_CASE;
             label = label->kids[1]) {
            if (!label->kids[0]) {
                cases.fallback = cases.label;
                continue;
            }
            Number is_equal = number_operate(item->arena, OP_EQ, subject->type, cases.value,
                                             item_evaluate(item, label->kids[0]));
            matches = number_operate(item->arena, OP_OR, subject->type, matches, is_equal);
        }
        if (matches.unknown || matches.known)
            return branch(item, matches, subject, run_case, &cases);
    }
    return run_from(item, cases.body, cases.fallback);
}

static Outcome run_switch(Item *item, const Node *node)
{
    Cases cases = {node, node->kids[1], item_evaluate(item, node->kids[0]), -1, -1};
    Region region = region_open(item);
    return region_close(item, &region, GO_BREAK, try_next_case(item, cases));
}

static bool is_plain_table(const Node *list, const Object *object)
{
    if (list->kind != NODE_LIST || object->type->kind != TYPE_ARRAY ||
        object->type->element->kind != TYPE_INTEGER || object->cell_count != object->type->count)
        return false;
    FOR_EACH_KID (kid, list) {
        if (kid->type->kind != TYPE_INTEGER || kid->position >= object->cell_count)
            return false;
    }
    return true;
}

static void run_define(Item *item, const Node *define)
{
    const Node *initial = define->kids[0];
    if (define->decl->kind != DECL_VARIABLE || define->decl->type->space != SPACE_PRIVATE)
        return;
    Object *object = object_define(item, define->decl, NULL);
    if (initial && is_plain_table(initial, object)) {
        for (int i = 0; i < object->cell_count; i++)
            cell_set(item, &object->cells[i],
                     i < initial->kid_count ? item_evaluate(item, initial->kids[i])
                                            : number_known(0));
    } else if (initial) {
        Number value = item_evaluate(item, initial);
        object_define(item, define->decl, &value);
    }
}

static Outcome run_return(Item *item, const Node *node)
{
    Frame *frame = item->now.frame;
    if (node->kids[0]) {
        Number value = item_evaluate(item, node->kids[0]);
        const Premise *premise = item->now.at.premises;
        if (!frame->outer)
            record_use(item, value, node);
        frame->result = frame->has_result && premise
                            ? number_either(frame->result, value, &premise->test)
                            : value;
        frame->has_result = true;
    }
    return GO_RETURN;
}

Outcome item_run(Item *item, const Node *statement)
{
    if (++item->now.steps > STEPS_AT_MOST)
        return GO_RETURN;
    if (statement == item->rehearsal->shape.barrier_before)
        record_barrier(item, statement, true, false);
    switch (statement->kind) {
    case NODE_BLOCK:
    case NODE_DECLARATION:
        return run_from(item, statement, 0);
    case NODE_DEFINE:
        run_define(item, statement);
        return GO_ON;
    case NODE_EXPRESSION:
        item_evaluate(item, statement->kids[0]);
        return GO_ON;
    case NODE_IF:
        return branch(item, item_evaluate(item, statement->kids[0]), statement->kids[0], run_if_arm,
                      (void *)statement);
    case NODE_FOR:
    case NODE_WHILE:
    case NODE_DO:
        return item_run_loop(item, statement);
    case NODE_SWITCH:
        return run_switch(item, statement);
    case NODE_CASE:
    case NODE_LABEL:
        return item_run(item, statement->kids[statement->kid_count - 1]);
    case NODE_BREAK:
        return GO_BREAK;
    case NODE_CONTINUE:
        return GO_CONTINUE;
    case NODE_RETURN:
        return run_return(item, statement);
    case NODE_EMPTY:
        return GO_ON;
    default:
        skip_code(item, statement, NULL);
        return GO_ON;
    }
}

Number item_run_function(Item *item, Decl *function, const Number *arguments)
{
    Frame frame = {function, number_unknown(++item->clock, FROM_LOST), .outer = item->now.frame};
    item->now.frame = &frame;
    Region region = region_open(item);
    FOR_EACH (const Decl, parameter, function->parameters)
        object_define(item, parameter, &arguments[parameter_index]);
    region_close(item, &region, GO_RETURN, item_run(item, function_body(function)));
    item->now.frame = frame.outer;
    return frame.result;
}

static bool is_structured(const Node *body)
{
    FOR_EACH_NODE (node, (Node *)body) {
        const Node *parent = node->parent;
        bool is_plain_case =
            node->kind == NODE_CASE &&
            (parent->kind == NODE_CASE ||
             (parent->kind == NODE_BLOCK && parent->parent && parent->parent->kind == NODE_SWITCH));
        if (node->kind == NODE_GOTO || (node->kind == NODE_CASE && !is_plain_case) ||
            (node->kind == NODE_SWITCH && node->kids[1]->kind != NODE_BLOCK) ||
            (node->kind == NODE_OTHER && node_jumps(node)))
            return false;
    }
    return true;
}

bool function_can_run(Decl *function)
{
    // Lifting a library's long functions would take longer than the parse.
    enum { INCLUDED_BYTES_LIMIT = 3000 };
    static const char key;
    Span span = function->span;
    if (!span.source)
        return false;
    GHashTable *cache = unit_cache(span.source->unit, &key);
    void *answer;
    if (!g_hash_table_lookup_extended(cache, function, NULL, &answer)) {
        bool is_small = span.source == span.source->unit->main || function->is_kernel ||
                        span.end - span.begin <= INCLUDED_BYTES_LIMIT;
        answer = GINT_TO_POINTER(is_small && function_body(function) &&
                                 is_structured(function_body(function)));
        g_hash_table_insert(cache, function, answer);
    }
    return answer != NULL;
}
