// Writes a kernel's body for all lanes at once: one `if` and one loop where they agree.
//
//     if (x < n)                          if (x < n != x_3 < n) return false;
//         for (k = 0; k < n; k++)    ->   if (x < n)
//             sum += a[k] * b[x];             for (k = 0; k < n; k++) {
//                                                 read = a[k];
//                                                 sum += read * ..., sum_1 += read * ...
#include "passes/analysis/control.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/trace.h"
#include "passes/config/macros.h"
#include "passes/launch/words.h"

#include <string.h>

enum { FUSED_SIZE_LIMIT = 16000 }; // nodes times lanes

static void write_statement(Writer *writer, const Node *statement);

static void write_run(Writer *writer, const Node *node)
{
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    if (node)
        append_steps(steps, node);
    write_steps(writer, steps);
}

static void write_contents(Writer *writer, const Node *statement)
{
    if (statement->kind != NODE_BLOCK) {
        write_statement(writer, statement);
        return;
    }
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    FOR_EACH_KID (kid, statement) {
        if (kid->kind == NODE_DECLARATION || kid->kind == NODE_EXPRESSION) {
            append_steps(steps, kid);
            continue;
        }
        write_steps(writer, steps);
        g_ptr_array_set_size(steps, 0);
        write_statement(writer, kid);
    }
    write_steps(writer, steps);
}

// Whether the value is largest, and smallest, in the lanes at the corners.
static bool peaks_at_corners(const Writer *writer, const Node *operand)
{
    const Linear *value = position_of(writer->positions, operand);
    int64_t low, high;
    if (!node_spread(writer->lanes, operand))
        return true;
    if (hidden_spread(writer->positions, value) || value->provisos ||
        (operand->type->size == 8 && !(linear_bounds(value, &low, &high) && low >= 0)))
        return false;
    for (int dimension = 0; dimension < 3; dimension++)
        if (!linear_slope(writer->arena, value, writer->positions->ids[dimension]))
            return false;
    return true;
}

// Finds the comparisons that decide whether lanes agree; false unless the corners tell for each.
static bool find_edges(const Writer *writer, const Node *test, GPtrArray *edges)
{
    test = node_skip_parens(test);
    if (!node_spread(writer->lanes, test))
        return true;
    if (test->op == OP_LOGICAL_AND || test->op == OP_LOGICAL_OR || test->op == OP_NOT)
        return find_edges(writer, test->kids[0], edges) &&
               find_edges(writer, test->kids[test->kid_count - 1], edges);
    g_ptr_array_add(edges, (void *)test);
    return test->kind == NODE_BINARY && test->op >= OP_LT && test->op <= OP_GE &&
           !node_may_trap(test) && peaks_at_corners(writer, test->kids[0]) &&
           peaks_at_corners(writer, test->kids[1]);
}

static bool is_corner(const LaunchShape *shape, int lane)
{
    int across = lane % shape->lanes[0], down = lane / shape->lanes[0];
    return (!across || across == shape->lanes[0] - 1) && (!down || down == shape->lanes[1] - 1);
}

static void write_guard(Writer *writer, const Node *condition)
{
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    g_autoptr(GPtrArray) differences = g_ptr_array_new();
    bool corners_tell = find_edges(writer, condition, tests);
    if (!corners_tell) {
        g_ptr_array_set_size(tests, 0);
        g_ptr_array_add(tests, (void *)condition);
    }
    FOR_EACH (const Node, test, tests) {
        Spread spread = node_spread(writer->lanes, test);
        FOR_EACH_LANE(lane, writer, spread)
        {
            if (lane && (!corners_tell || is_corner(writer->shape, lane)))
                g_ptr_array_add(differences, arena_printf(writer->arena, "(!(%s) != !(%s))",
                                                          spell_for_lane(writer, test, 0),
                                                          spell_for_lane(writer, test, lane)));
        }
    }
    lines_add(&writer->lines, "if (%s)\n%sreturn false;",
              arena_join(writer->arena, " | ", differences), writer->lines.level);
}

static void write_if(Writer *writer, const Node *statement)
{
    if (g_hash_table_contains(writer->lanes->guards, statement))
        write_guard(writer, statement->kids[0]);
    lines_add(&writer->lines, "if (%s) {", spell_for_lane(writer, statement->kids[0], 0));
    write_contents(writer, statement->kids[1]);
    if (statement->kids[2]) {
        lines_add(&writer->lines, "} else {");
        write_contents(writer, statement->kids[2]);
    }
    lines_add(&writer->lines, "}");
}

// The objects that name one cell, if the loop can reach its buffer in no other way; otherwise NULL.
static GPtrArray *cell_uses(const Writer *writer, const Node *loop, const Node *cell)
{
    Roots roots = object_roots(cell);
    GPtrArray *uses = arena_list(writer->arena);
    if (roots.is_unknown || changes_operands(loop, cell) || node_effects(cell).reads ||
        !node_is_pure(cell) || lanes_share(writer->lanes, cell))
        return NULL;
    FOR_EACH_NODE (node, (Node *)loop) {
        const Node *object = accessed_object(node);
        Effects effects = node->kind == NODE_CALL ? node_effects(node) : (Effects){0};
        if (node->kind == NODE_CALL && builtin_kind(node) != BUILTIN_PURE &&
            (effects.reads || effects.writes))
            return NULL;
        if (object && node_equal(object, cell) && node_holds(loop->kids[LOOP_BODY], object))
            g_ptr_array_add(uses, (void *)object);
        else if (object &&
                 (object_roots(object).is_unknown || roots_shared(object_roots(object), roots)))
            return NULL;
    }
    return uses;
}

// Of GPtrArray: the uses of each cell that every iteration updates, and that can live in a
// variable.
static GPtrArray *find_cells(const Writer *writer, const Node *loop)
{
    GPtrArray *cells = arena_list(writer->arena);
    const Node *body = loop->kids[LOOP_BODY];
    if (!writer->shape->is_distinct || loop->kind == NODE_DO || !loop->kids[LOOP_CONDITION] ||
        node_jumps(body))
        return cells;
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    FOR_EACH_NODE (node, (Node *)body) {
        const Node *object = accessed_object(node), *statement = node->parent;
        if (!object || node->op == OP_NONE || statement->kind != NODE_EXPRESSION ||
            (statement != body && !(statement->parent == body && body->kind == NODE_BLOCK)) ||
            g_hash_table_contains(taken, object) ||
            g_hash_table_contains(writer->stand_ins, object) || !fits_in_words(writer, object))
            continue;
        GPtrArray *uses = cell_uses(writer, loop, object);
        if (!uses)
            continue;
        FOR_EACH (Node, use, uses)
            g_hash_table_add(taken, use);
        g_ptr_array_insert(uses, 0, (void *)object);
        g_ptr_array_add(cells, uses);
    }
    return cells;
}

static const char *spell_loop_step(Writer *writer, const Node *node)
{
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    if (node)
        append_steps(steps, node);
    FOR_EACH (const Node, step, steps) {
        Spread spread = node_spread(writer->lanes, step);
        FOR_EACH_LANE(lane, writer, spread)
        g_ptr_array_add(texts, (void *)spell_for_lane(writer, step, lane));
    }
    return arena_join(writer->arena, ", ", texts);
}

static bool is_innermost(const Node *loop)
{
    FOR_EACH_NODE (node, loop->kids[LOOP_BODY]) {
        if (node_is_loop(node))
            return false;
    }
    return true;
}

static void write_loop(Writer *writer, const Node *loop)
{
    Lines *lines = &writer->lines;
    const Node *test = loop->kids[LOOP_CONDITION];
    lines_add(lines, "{");
    write_run(writer, loop->kids[LOOP_INIT]);
    const char *condition = test ? spell_for_lane(writer, test, 0) : "";
    GPtrArray *cells = find_cells(writer, loop);
    if (cells->len)
        lines_add(lines, "if (%s) {", condition);
    FOR_EACH (GPtrArray, uses, cells) {
        write_cell_load(writer, uses->pdata[0]);
        void *names = g_hash_table_lookup(writer->stand_ins, uses->pdata[0]);
        FOR_EACH (Node, use, uses)
            g_hash_table_insert(writer->stand_ins, use, names);
    }
    if (writer->shape->unroll && loop->kind != NODE_DO && is_innermost(loop))
        lines_add(lines, "#pragma unroll %d", writer->shape->unroll);
    if (loop->kind == NODE_DO)
        lines_add(lines, "do {");
    else
        lines_add(lines, "for (; %s; %s) {", condition,
                  spell_loop_step(writer, loop->kids[LOOP_STEP]));
    write_contents(writer, loop->kids[LOOP_BODY]);
    if (loop->kind == NODE_DO)
        lines_add(lines, "} while (%s);", condition);
    else
        lines_add(lines, "}");
    FOR_EACH (GPtrArray, uses, cells)
        write_cell_store(writer, uses->pdata[0]);
    lines_add(lines, cells->len ? "}\n}" : "}");
}

static void write_statement(Writer *writer, const Node *statement)
{
    if (g_hash_table_contains(writer->lanes->serial, statement)) {
        Spread spread = node_spread(writer->lanes, statement);
        FOR_EACH_LANE(lane, writer, spread)
        lines_add_code(&writer->lines, 0, spell_for_lane(writer, statement, lane));
    } else if (statement->kind == NODE_BLOCK) {
        lines_add(&writer->lines, "{");
        write_contents(writer, statement);
        lines_add(&writer->lines, "}");
    } else if (statement->kind == NODE_IF) {
        write_if(writer, statement);
    } else if (node_is_loop(statement)) {
        write_loop(writer, statement);
    } else if (statement->kind == NODE_RETURN) {
        lines_add(&writer->lines, "return true;");
    } else if (statement->kind == NODE_BREAK || statement->kind == NODE_CONTINUE) {
        lines_add(&writer->lines, statement->kind == NODE_BREAK ? "break;" : "continue;");
    } else if (statement->kind != NODE_EMPTY) {
        write_run(writer, statement);
    }
}

static bool is_annotation(const char *word)
{
    return g_str_has_prefix(word, "__attribute") || g_str_equal(word, "_Alignas") ||
           g_str_equal(word, "FP_CONTRACT") || g_str_equal(word, "clang") ||
           (*word == '"' && !strstr(word, "unroll"));
}

static bool holds_annotation(const MacroEvent *macro, void *unused G_GNUC_UNUSED)
{
    for (guint i = 0; macro->body && i < macro->body->len; i++)
        if (is_annotation(macro->body->pdata[i]))
            return true;
    return false;
}

// Statements are written one by one, without what attributes and pragmas say of them.
static bool has_annotation(const Node *body)
{
    FOR_EACH_TOKEN (token, body->span) {
        if (token->is_active && token->kind != TOKEN_COMMENT &&
            (is_annotation(token->text) ||
             macro_reaches(body->span.source->unit, token->text, holds_annotation, NULL)))
            return true;
    }
    return false;
}

void write_fused_body(Writer *writer)
{
    Decl *kernel = writer->survey->kernel;
    const Node *body = function_body(kernel);
    writer->is_stuck |=
        body->size * shape_lanes(writer->shape) > FUSED_SIZE_LIMIT || has_annotation(body);
    if (writer->is_stuck)
        return;
    writer->lanes = lanes_analyse(writer->survey, merged_dimensions(writer->shape));
    writer->is_stuck |= writer->lanes->cannot_fuse;
    if (writer->is_stuck)
        return;
    writer->positions = find_positions(writer->lanes);
    FOR_EACH (const Decl, parameter, kernel->parameters) {
        FOR_EACH_LANE(lane, writer, variable_spread(writer->lanes, parameter))
        {
            if (lane)
                lines_add(
                    &writer->lines, "%s = %s;",
                    declarator(writer, parameter->type, lane_variable(writer, parameter, lane)),
                    parameter->name);
        }
    }
    write_contents(writer, body);
    lines_add(&writer->lines, "return true;");
}
