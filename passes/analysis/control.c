#include "passes/analysis/control.h"

static bool case_is_within(const Node *label, const Node *root)
{
    for (const Node *at = label; at != root;) {
        at = at->parent;
        if (at->kind == NODE_SWITCH)
            return true;
    }
    return false;
}

unsigned node_jumps(const Node *node)
{
    unsigned jumps = 0;
    FOR_EACH_NODE (each, (Node *)node) {
        if (each->kind == NODE_RETURN)
            jumps |= JUMP_RETURN;
        else if (each->kind == NODE_GOTO)
            jumps |= JUMP_GOTO;
        else if (each->kind == NODE_LABEL ||
                 (each->kind == NODE_CASE && !case_is_within(each, node)))
            jumps |= JUMP_IN;
        else if ((each->kind == NODE_BREAK || each->kind == NODE_CONTINUE) &&
                 !node_holds(node, node_jump_target(each)))
            jumps |= each->kind == NODE_BREAK ? JUMP_BREAK : JUMP_CONTINUE;
    }
    return jumps;
}

Node *node_statement(const Node *node)
{
    while (node->parent && (!node_is_statement(node) || node->kind == NODE_DEFINE))
        node = node->parent;
    return (Node *)node;
}

Node *node_repeater(const Node *node)
{
    for (; node->parent; node = node->parent)
        if (node_is_loop(node->parent) && node->position != LOOP_INIT)
            return node->parent;
    return NULL;
}

bool loop_is_wrapper(const Node *loop)
{
    const Node *test =
        loop->kind == NODE_DO ? node_skip_implicit(loop->kids[LOOP_CONDITION]) : NULL;
    return test && test->kind == NODE_INTEGER && test->value == 0;
}

static Node *sibling(const Node *statement, int position)
{
    const Node *block = statement->parent;
    bool exists =
        block && block->kind == NODE_BLOCK && position >= 0 && position < block->kid_count;
    return exists ? block->kids[position] : NULL;
}

Node *statement_next(const Node *statement)
{
    return sibling(statement, statement->position + 1);
}

Node *statement_previous(const Node *statement)
{
    return sibling(statement, statement->position - 1);
}
