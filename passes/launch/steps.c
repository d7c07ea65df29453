// Writes a run of steps for all lanes. In each step every lane loads before any stores, as on a
// GPU. Within a lane, a load and a store that may touch one byte keep their order.
//
//     r = rgb[3 * i];                 word = the 12 bytes of four lanes
//     g = rgb[3 * i + 1];      ->     r = word >> 0, r_1 = word >> 24 ...
//     grey[i] = r + g;                *(uint *)&grey[i] = four sums
#include "passes/analysis/effects.h"
#include "passes/launch/words.h"

typedef struct {
    Writer *writer;
    GPtrArray *loads;   // of Cluster: those that no store has reached yet
    GHashTable *cells;  // a loaded object -> its Cell * in each lane
    GPtrArray *pending; // of Family
} Run;

// Stores that wait to be merged with later ones.
typedef struct {
    const char *key;
    Roots roots;
    GPtrArray *clusters;
} Family;

static const Roots anywhere = {.is_unknown = true};

static bool may_overlap(const Writer *writer, Roots a, Roots b)
{
    return a.is_unknown || b.is_unknown ||
           (writer->shape->is_distinct ? roots_shared(a, b) : roots_may_alias(a, b));
}

// An object that a variable stands in for is not in memory at present.
static const Node *memory_object(const Writer *writer, const Node *node)
{
    const Node *object = accessed_object(node);
    return object && !g_hash_table_contains(writer->stand_ins, object) ? object : NULL;
}

static bool is_read(const Node *access)
{
    return access->kind != NODE_ASSIGN || access->op != OP_NONE;
}

static bool is_conditional(const Node *node, const Node *step)
{
    for (; node != step; node = node->parent)
        if (node->position > 0 &&
            (node->parent->kind == NODE_CHOICE || node->parent->op == OP_LOGICAL_AND ||
             node->parent->op == OP_LOGICAL_OR))
            return true;
    return false;
}

static void plan_load(Run *run, const Node *object)
{
    Writer *writer = run->writer;
    Cell **cells = ARENA_ARRAY(writer->arena, Cell *, shape_lanes(writer->shape));
    Spread spread = node_spread(writer->lanes, object);
    FOR_EACH_LANE(lane, writer, spread)
    cells[lane] = find_cell(writer, run->loads, object, lane);
    g_hash_table_insert(run->cells, (void *)object, (void *)cells);
}

static void forget_loads(Run *run, Roots stored)
{
    for (guint i = run->loads->len; i-- > 0;)
        if (may_overlap(run->writer, ((Cluster *)run->loads->pdata[i])->roots, stored))
            g_ptr_array_remove_index(run->loads, i);
}

// `*changed |= differs` is a race, but one that programs get away with on a CPU. They still do if
// each lane sees the update of the one before.
static bool runs_in_turn(const Writer *writer, const Node *step)
{
    if (!step_is_plain(step))
        return true;
    const Node *target = step->kind == NODE_LOAD ? NULL : memory_object(writer, step);
    return target && lanes_share(writer->lanes, target) && node_effects(step).reads;
}

static void plan_step(Run *run, const Node *step)
{
    if (runs_in_turn(run->writer, step)) {
        forget_loads(run, anywhere);
        return;
    }
    FOR_EACH_NODE (node, (Node *)step) {
        const Node *object = memory_object(run->writer, node);
        if (object && is_read(node) && !is_conditional(node, step) &&
            fits_in_words(run->writer, object))
            plan_load(run, object);
    }
    const Node *target = step->kind == NODE_LOAD ? NULL : memory_object(run->writer, step);
    if (target)
        forget_loads(run, object_roots(target));
}

// Makes the pending stores that may touch `roots`, but for those of one family.
static void flush(Run *run, Roots roots, const char *except)
{
    for (guint i = 0; i < run->pending->len;) {
        const Family *family = run->pending->pdata[i];
        if (!may_overlap(run->writer, family->roots, roots) || !g_strcmp0(family->key, except)) {
            i++;
            continue;
        }
        FOR_EACH (Cluster, cluster, family->clusters)
            write_stores(run->writer, cluster);
        g_ptr_array_remove_index(run->pending, i);
    }
}

// Inner loads come first, as addresses may need them.
static void write_loads(Run *run, const Node *node)
{
    Writer *writer = run->writer;
    FOR_EACH_KID (kid, node)
        write_loads(run, kid);
    const Node *object = memory_object(writer, node);
    if (node->kind == NODE_CALL && node_effects(node).reads)
        flush(run, anywhere, NULL);
    if (!object || !is_read(node))
        return;
    flush(run, object_roots(object), NULL);
    Cell **cells = g_hash_table_lookup(run->cells, object);
    Spread spread = node_spread(writer->lanes, object);
    FOR_EACH_LANE(lane, writer, spread)
    {
        if (cells)
            stand_in(writer, node, lane, spread, load_cell(writer, cells[lane], object, lane));
    }
}

static void add_store(Run *run, const Node *object, const char *const *values)
{
    Writer *writer = run->writer;
    Family wanted = {cluster_key(writer, object, 0), object_roots(object), NULL};
    flush(run, wanted.roots, wanted.key);
    Family *family = NULL;
    FOR_EACH (Family, each, run->pending)
        family = g_str_equal(each->key, wanted.key) ? each : family;
    if (!family) {
        family = ARENA_NEW(writer->arena, Family);
        *family = (Family){wanted.key, wanted.roots, arena_list(writer->arena)};
        g_ptr_array_add(run->pending, family);
    }
    FOR_EACH_LANE(lane, writer, SPREAD_ALL)
    store_cell(writer, find_cell(writer, family->clusters, object, lane), object, lane,
               values[lane]);
}

// An update keeps its operator, so that floats contract as they did.
static void write_store(Run *run, const Node *step, const Node *target)
{
    Writer *writer = run->writer;
    const char *values[LANE_LIMIT] = {0};
    const char **loaded = g_hash_table_lookup(writer->stand_ins, step);
    const char *op = operator_text(step->op);
    FOR_EACH_LANE(lane, writer, SPREAD_ALL)
    {
        const char *name = values[lane] = new_name(writer, "value");
        const char *operand =
            step->kind == NODE_ASSIGN ? spell_for_lane(writer, step->kids[1], lane) : NULL;
        lines_add(&writer->lines, "%s = %s;", declarator(writer, target->type, name),
                  loaded ? loaded[lane] : operand);
        if (loaded && operand)
            lines_add(&writer->lines, "%s %s= %s;", name, op, operand);
        else if (loaded)
            lines_add(&writer->lines, "%s%s%s;", name, op, op);
    }
    add_store(run, target, values);
}

static void write_copies(Writer *writer, const Node *step)
{
    Spread spread = node_spread(writer->lanes, step);
    const Node *value = step->kind == NODE_DEFINE ? step->kids[0] : step;
    writer->is_stuck |= step->kind == NODE_DEFINE && step->decl->kind != DECL_VARIABLE;
    FOR_EACH_LANE(lane, writer, spread)
    {
        const char *name =
            step->kind == NODE_DEFINE
                ? declarator(writer, step->decl->type, lane_variable(writer, step->decl, lane))
                : "";
        lines_add(&writer->lines, "%s%s%s;", name, *name && value ? " = " : "",
                  value ? spell_for_lane(writer, value, lane) : "");
    }
}

static void write_step(Run *run, const Node *step)
{
    const Node *target = step->kind == NODE_LOAD ? NULL : memory_object(run->writer, step);
    if (runs_in_turn(run->writer, step)) {
        flush(run, anywhere, NULL);
        write_copies(run->writer, step);
        return;
    }
    write_loads(run, step);
    if (target && fits_in_words(run->writer, target)) {
        write_store(run, step, target);
        return;
    }
    if (target)
        flush(run, object_roots(target), NULL);
    write_copies(run->writer, step);
}

static Run run_new(Writer *writer)
{
    return (Run){writer, arena_list(writer->arena), arena_pointer_map(writer->arena),
                 arena_list(writer->arena)};
}

void write_steps(Writer *writer, const GPtrArray *steps)
{
    Run run = run_new(writer);
    FOR_EACH (const Node, step, steps)
        plan_step(&run, step);
    FOR_EACH (const Node, step, steps)
        write_step(&run, step);
    flush(&run, anywhere, NULL);
}

void write_cell_load(Writer *writer, const Node *object)
{
    Run run = run_new(writer);
    plan_load(&run, object);
    Cell **cells = g_hash_table_lookup(run.cells, object);
    Spread spread = node_spread(writer->lanes, object);
    const char *names[LANE_LIMIT] = {0};
    FOR_EACH_LANE(lane, writer, SPREAD_ALL)
    {
        const char *value =
            load_cell(writer, cells[lane_within(writer, lane, spread)], object, lane);
        names[lane] = new_name(writer, "cell");
        lines_add(&writer->lines, "%s = %s;", declarator(writer, object->type, names[lane]), value);
    }
    FOR_EACH_LANE(lane, writer, SPREAD_ALL)
    stand_in(writer, object, lane, SPREAD_ALL, names[lane]);
}

void write_cell_store(Writer *writer, const Node *object)
{
    Run run = run_new(writer);
    const char *const *names = g_hash_table_lookup(writer->stand_ins, object);
    g_hash_table_remove(writer->stand_ins, object);
    add_store(&run, object, names);
    flush(&run, anywhere, NULL);
}
