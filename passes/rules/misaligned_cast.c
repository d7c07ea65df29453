// misaligned-cast: a byte pointer that is accessed as a wider type at an address that is provably
// misaligned for some work-item. OpenCL C 6.1.5 leaves that undefined.
//
// Kernel arguments are taken as aligned. A condition that could pick out the aligned cases silences
// it.
#include "passes/analysis/effects.h"
#include "passes/analysis/estimates.h"
#include "passes/pass.h"

#include <inttypes.h>

// The byte pointer that this pointer was cast from, through locals that are set once; or NULL.
static const Node *byte_origin(const Node *pointer)
{
    enum { DEPTH_LIMIT = 16 };
    for (int depth = 0; depth < DEPTH_LIMIT && pointer->type->kind == TYPE_POINTER; depth++) {
        const Decl *variable = node_variable(pointer);
        if (type_is_byte(pointer->type->element))
            return pointer;
        if (variable && variable->definition && variable->definition->kids[0] &&
            !variable->is_assigned && !variable->is_address_taken)
            pointer = variable->definition->kids[0];
        else if (pointer->kind == NODE_CAST || pointer->kind == NODE_CONVERT ||
                 pointer->kind == NODE_PAREN)
            pointer = pointer->kids[0];
        else
            break;
    }
    return NULL;
}

// Ordering a value against another says nothing of its low bits; anything else may.
static bool may_select_alignment(const Node *condition)
{
    const Node *test = node_skip_implicit(condition);
    if (test->kind == NODE_BINARY && (test->op == OP_LOGICAL_AND || test->op == OP_LOGICAL_OR))
        return may_select_alignment(test->kids[0]) || may_select_alignment(test->kids[1]);
    if (test->kind != NODE_BINARY || test->op < OP_LT || test->op > OP_GE)
        return true;
    int64_t bound;
    FOR_EACH_KID (side, test) {
        if (node_likely_value(side, &bound) ? bound == 1 || bound == 0
                                            : node_estimate(side, 0).spacing != SPACING_CONSTANT)
            return true;
    }
    return false;
}

static bool has_exit(const Node *root)
{
    FOR_EACH_NODE (node, (Node *)root) {
        if (node->kind >= NODE_GOTO && node->kind <= NODE_RETURN)
            return true;
    }
    return false;
}

static bool may_be_selected(const Node *access)
{
    for (const Node *node = access; node->parent; node = node->parent) {
        const Node *parent = node->parent;
        bool is_branch = parent->kind == NODE_IF || parent->kind == NODE_CHOICE ||
                         (parent->kind == NODE_BINARY &&
                          (parent->op == OP_LOGICAL_AND || parent->op == OP_LOGICAL_OR));
        const Node *condition = is_branch && node->position ? parent->kids[0]
                                : node_is_loop(parent)      ? parent->kids[LOOP_CONDITION]
                                                            : NULL;
        if (parent->kind == NODE_SWITCH || (condition && may_select_alignment(condition)))
            return true;
        for (int i = 0; parent->kind == NODE_BLOCK && i < node->position; i++) {
            const Node *earlier = parent->kids[i];
            if (earlier && earlier->kind == NODE_IF && has_exit(earlier) &&
                may_select_alignment(earlier->kids[0]))
                return true;
        }
    }
    return false;
}

static void check_access(Pass *pass, const Node *object)
{
    const Node *bytes = byte_origin(object->kids[0]);
    int64_t align = object->type->align;
    // A typedef may lower the alignment, and a device may have less for size_t.
    if (!bytes || align < 2 || object->type->size_varies ||
        (!object_is_read(object) && !object_is_written(object)))
        return;
    Estimate estimate = node_estimate(bytes, 0);
    bool is_known = estimate.spacing == SPACING_CONSTANT && !estimate.is_uncertain &&
                    (INT64_C(1) << estimate.known_bits) >= align;
    if (!is_known ||
        !(estimate.stride % align || estimate.iteration % align || estimate.residue % align) ||
        may_be_selected(object))
        return;
    const char *cause = estimate.stride % align      ? "work-items are"
                        : estimate.iteration % align ? "iterations of the loop are"
                                                     : "it is";
    int64_t distance = estimate.stride % align      ? estimate.stride
                       : estimate.iteration % align ? estimate.iteration
                                                    : (estimate.residue % align + align) % align;
    pass_finding(pass, object->span, "misaligned-cast", false,
                 "'%s' needs %" PRId64 "-byte alignment, but %s %" PRId64
                 " byte%s %s; use vloadn() or vstoren() on the bytes",
                 type_unqualified(pass->unit->arena, object->type), align, cause, ABS(distance),
                 ABS(distance) == 1 ? "" : "s",
                 estimate.stride % align || estimate.iteration % align ? "apart" : "past it");
}

void check_casts(Pass *pass)
{
    if (!pass->request->checks)
        return;
    FOR_EACH (Decl, function, pass->unit->functions) {
        FOR_EACH_NODE (node, function_body(function)) {
            if (node->kind == NODE_DEREF || node->kind == NODE_SUBSCRIPT)
                check_access(pass, node);
        }
    }
}
