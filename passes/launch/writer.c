#include "passes/launch/writer.h"

#include "passes/edit/expression.h"

#include <string.h>

Writer writer_new(const Survey *survey, const VariantRequest *request)
{
    Arena *arena = survey->kernel->span.source->unit->arena;
    return (Writer){.arena = arena,
                    .survey = survey,
                    .request = request,
                    .shape = &request->shape,
                    .lines = lines_new(function_body(survey->kernel)),
                    .stand_ins = arena_pointer_map(arena),
                    .widened = arena_pointer_map(arena)};
}

int lane_within(const Writer *writer, int lane, Spread spread)
{
    const LaunchShape *shape = writer->shape;
    int across = lane % shape->lanes[0];
    return (spread >> shape_host_dimension(shape, 0) & 1 ? across : 0) +
           (spread >> shape_host_dimension(shape, 1) & 1 ? lane - across : 0);
}

int lane_distance(const Writer *writer, int lane, int dimension)
{
    const LaunchShape *shape = writer->shape;
    int real = shape_host_dimension(shape, dimension);
    if (lane == LONE_LANE || real == 2)
        return 0;
    return real ? lane / shape->lanes[0] : lane % shape->lanes[0] * shape->step;
}

Spread merged_dimensions(const LaunchShape *shape)
{
    return (Spread)(shape->lanes[0] > 1) << shape_host_dimension(shape, 0) |
           (Spread)(shape->lanes[1] > 1) << shape_host_dimension(shape, 1);
}

const char *lane_variable(const Writer *writer, const Decl *variable, int lane)
{
    int own = lane_within(writer, lane, variable_spread(writer->lanes, variable));
    return own ? arena_printf(writer->arena, "clrw_%s_%d", variable->name, own) : variable->name;
}

const char *new_name(Writer *writer, const char *stem)
{
    return arena_printf(writer->arena, "clrw_%s%d", stem, writer->names++);
}

const char *declarator(Writer *writer, const Type *type, const char *name)
{
    const char *bounds = strchr(type->spelling, '[');
    Type element = *type;
    if (bounds)
        element.spelling =
            arena_text(writer->arena, type->spelling, (size_t)(bounds - type->spelling));
    writer->is_stuck |= strchr(type->spelling, '(') != NULL;
    const char *base = type_unqualified(writer->arena, &element);
    const char *gap = g_str_has_suffix(base, "*") ? "" : " ";
    return arena_printf(writer->arena, "%s%s%s%s%s%s", base, gap, type->is_const ? "const " : "",
                        type->is_volatile ? "volatile " : "", name, bounds ? bounds : "");
}

void stand_in(Writer *writer, const Node *node, int lane, Spread spread, const char *text)
{
    const char **texts = g_hash_table_lookup(writer->stand_ins, node);
    if (!texts) {
        texts = ARENA_ARRAY(writer->arena, const char *, shape_lanes(writer->shape));
        g_hash_table_insert(writer->stand_ins, (void *)node, (void *)texts);
    }
    for (int other = 0; other < shape_lanes(writer->shape); other++)
        if (lane_within(writer, other, spread) == lane)
            texts[other] = text;
}

const char *id_type(const Writer *writer)
{
    return writer->request->host == HOST_IN_ARGUMENT ? "uint" : "size_t";
}

const char *host_size(const Writer *writer, int dimension)
{
    int real = shape_host_dimension(writer->shape, dimension);
    int lanes = real < 2 ? writer->shape->lanes[real] : 1;
    if (writer->request->host == HOST_IN_ARGUMENT)
        return arena_printf(writer->arena, "clrw_host.s%d", dimension);
    return writer->request->host == HOST_LAUNCH_DIVIDED && lanes > 1
               ? arena_printf(writer->arena, "(get_global_size(%d) * %d)", real, lanes)
               : arena_printf(writer->arena, "get_global_size(%d)", real);
}

const char *host_offset(const Writer *writer, int dimension)
{
    return writer->request->host == HOST_IN_ARGUMENT
               ? arena_printf(writer->arena, "clrw_host.s%d", 4 + dimension)
               : arena_printf(writer->arena, "get_global_offset(%d)",
                              shape_host_dimension(writer->shape, dimension));
}

// Not a helper's name, so that later passes rewrite its loops.
const char *copy_name(const Writer *writer, const Decl *function)
{
    return arena_printf(writer->arena, "clrewrite__%s_in_%s", function->name,
                        writer->survey->kernel->name);
}

const char *id_parameters(const Writer *writer)
{
    const char *type = id_type(writer);
    return arena_printf(writer->arena, "%s clrw_id0, %s clrw_id1, %s clrw_id2%s", type, type, type,
                        writer->request->host == HOST_IN_ARGUMENT ? ", uint8 clrw_host" : "");
}

static const char *lane_id(const Writer *writer, int lane, int dimension)
{
    int distance = lane_distance(writer, lane, dimension);
    return distance ? arena_printf(writer->arena, "(clrw_id%d + %d)", dimension, distance)
                    : arena_printf(writer->arena, "clrw_id%d", dimension);
}

const char *id_arguments(const Writer *writer, int lane)
{
    return arena_printf(writer->arena, "%s, %s, %s%s", lane_id(writer, lane, 0),
                        lane_id(writer, lane, 1), lane_id(writer, lane, 2),
                        writer->request->host == HOST_IN_ARGUMENT ? ", clrw_host" : "");
}

// What the host's launch would have given; `query` is a built-in's name without "get_".
static const char *answer(const Writer *writer, const char *query, int lane, int dimension)
{
    Arena *arena = writer->arena;
    const char *id = lane_id(writer, lane, dimension), *offset = host_offset(writer, dimension);
    unsigned local = writer->request->local[dimension];
    if (g_str_has_prefix(query, "global_"))
        return g_str_has_suffix(query, "id")     ? id
               : g_str_has_suffix(query, "size") ? host_size(writer, dimension)
                                                 : offset;
    if (g_str_has_suffix(query, "local_size"))
        return arena_printf(arena, "%u", local);
    if (g_str_equal(query, "num_groups"))
        return arena_printf(arena, "(%s / %u)", host_size(writer, dimension), local);
    return arena_printf(arena, "((%s - %s) %c %u)", id, offset,
                        g_str_equal(query, "local_id") ? '%' : '/', local);
}

static const char *linear_id(const Writer *writer, bool is_global, int lane)
{
    const char *text = "0";
    for (int dimension = 3; dimension-- > 0;) {
        const char *id = answer(writer, is_global ? "global_id" : "local_id", lane, dimension);
        text =
            arena_printf(writer->arena, "((size_t)%s * %s + %s - %s)", text,
                         answer(writer, is_global ? "global_size" : "local_size", lane, dimension),
                         id, is_global ? host_offset(writer, dimension) : "0");
    }
    return text;
}

static const char *spell_query(const Writer *writer, Speller *speller, const Node *call, int lane)
{
    const char *query = call->decl->name + strlen("get_");
    if (!call->kid_count)
        return linear_id(writer, g_str_has_prefix(query, "global"), lane);
    if (query_dimension(call) >= 0)
        return arena_printf(writer->arena, "((size_t)%s)",
                            answer(writer, query, lane, query_dimension(call)));
    const char *which = spell(speller, call->kids[0]);
    // Past the third dimension drivers differ, but launches do not.
    const char *text = arena_printf(writer->arena, "%s(%s)", call->decl->name, which);
    for (int dimension = 3; dimension-- > 0;)
        text = arena_printf(writer->arena, "(uint)(%s) == %d ? %s : %s", which, dimension,
                            answer(writer, query, lane, dimension), text);
    return arena_printf(writer->arena, "((size_t)(%s))", text);
}

static const char *spell_call(const Writer *writer, Speller *speller, const Node *call, int lane)
{
    const char *arguments = "";
    FOR_EACH_KID (argument, call)
        arguments = arena_printf(writer->arena, "%s%s, ", arguments, spell(speller, argument));
    return arena_printf(writer->arena, "%s(%s%s)", copy_name(writer, call->decl), arguments,
                        id_arguments(writer, lane));
}

// A variable that `root` itself defines is one lane's alone, and keeps its name.
static void find_replacements(const Writer *writer, Speller *speller, const Node *root,
                              const Node *node, int lane)
{
    const char **texts = lane == LONE_LANE ? NULL : g_hash_table_lookup(writer->stand_ins, node);
    const char *text = texts ? texts[lane] : NULL;
    for (int i = 0; !text && i < node->kid_count; i++)
        if (node->kids[i])
            find_replacements(writer, speller, root, node->kids[i], lane);
    if (!text && node->kind == NODE_VARIABLE && lane > 0 &&
        !(node->decl->definition && node_holds(root, node->decl->definition)))
        text = lane_variable(writer, node->decl, lane);
    else if (!text && node->kind == NODE_CALL && is_query(node))
        text = spell_query(writer, speller, node, lane);
    else if (!text && node->kind == NODE_CALL &&
             g_hash_table_contains(writer->survey->askers, node->decl))
        text = spell_call(writer, speller, node, lane);
    if (text && (node->kind != NODE_VARIABLE || text != node->decl->name))
        g_hash_table_insert(speller->replaced, (void *)node, (void *)text);
}

const char *spell_for_lane(Writer *writer, const Node *node, int lane)
{
    Speller speller = speller_new(node->span.source->unit);
    find_replacements(writer, &speller, node, node, lane);
    const char *text = spell(&speller, node);
    writer->is_stuck |= speller.stuck != NULL;
    writer->spells_out_macros |= speller.spelled_out;
    return text;
}
