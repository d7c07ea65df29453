#include "passes/launch/words.h"

#include <inttypes.h>
#include <string.h>

// The name that as_T() takes.
static const char *builtin_type(Arena *arena, const Type *type)
{
    static const char *const integers[] = {[1] = "char", [2] = "short", [4] = "int", [8] = "long"};
    const Type *scalar = type_lane(type);
    const char *name =
        scalar->kind == TYPE_FLOAT
            ? scalar->size == 4 ? "float" : "double"
            : arena_printf(arena, "%s%s", scalar->is_signed ? "" : "u", integers[scalar->size]);
    return type == scalar ? name : arena_printf(arena, "%s%" PRId64, name, type->count);
}

static bool is_packed(const Node *object)
{
    for (const Node *part = object;; part = node_skip_parens(part->kids[0])) {
        if (part->kind == NODE_SUBSCRIPT && part->kids[0]->kind == NODE_DECAY)
            part = part->kids[0];
        else if (part->kind != NODE_MEMBER)
            return part->type->align < object->type->size;
        else if (part->field->offset % object->type->size)
            return true;
        else if (part->op == OP_ARROW)
            return part->kids[0]->type->element->align < object->type->size;
    }
}

// Two addresses in one buffer of under 4 GiB are as far apart as they are modulo 2^32.
bool fits_in_words(const Writer *writer, const Node *object)
{
    const Type *type = object->type, *scalar = type_lane(type);
    const Linear *address = position_of(writer->positions, object);
    return address && (!address->provisos || writer->request->host == HOST_IN_ARGUMENT) &&
           (type->space == SPACE_GLOBAL || type->space == SPACE_CONSTANT) &&
           (scalar->kind == TYPE_INTEGER || (scalar->kind == TYPE_FLOAT && scalar->size > 2)) &&
           !type->size_varies && type->count != 3 && scalar->size <= 8 && !is_packed(object);
}

// Unknown if it grows too large; the caller then takes the lane's cell to be like no other.
static const Linear *lane_address(Writer *writer, const Node *object, int lane)
{
    Arena *arena = writer->arena;
    const Linear *address = linear_bare(arena, position_of(writer->positions, object));
    for (int dimension = 0; dimension < 3; dimension++) {
        const Atom *id = writer->positions->ids[dimension];
        int distance = lane_distance(writer, lane, dimension);
        address = linear_substitute(
            arena, address, id, linear_offset(arena, linear_atom(arena, id), distance, distance));
    }
    return address && ABS(address->low) < 1 << 28 ? address : NULL;
}

const char *cluster_key(Writer *writer, const Node *object, int lane)
{
    const Linear *address = lane_address(writer, object, lane);
    if (!address)
        return new_name(writer, "apart");
    g_autoptr(GString) key = g_string_new(NULL);
    for (const Term *term = address->terms; term < address->terms + address->count; term++)
        g_string_append_printf(key, "%+" PRId64 "*%d", term->scale, term->atom->serial);
    return arena_printf(writer->arena, "%s lane %d size %" PRId64 " skew %" PRId64, key->str,
                        lane_within(writer, lane, hidden_spread(writer->positions, address)),
                        object->type->size, address->low & (object->type->size - 1));
}

static Cell *cell_at(const Cluster *cluster, int64_t offset)
{
    FOR_EACH (Cell, cell, cluster->cells) {
        if (cell->offset == offset)
            return cell;
    }
    return NULL;
}

Cell *find_cell(Writer *writer, GPtrArray *clusters, const Node *object, int lane)
{
    const Linear *address = lane_address(writer, object, lane);
    const char *key = cluster_key(writer, object, lane);
    Cluster *cluster = NULL;
    FOR_EACH (Cluster, each, clusters)
        cluster = g_str_equal(each->key, key) ? each : cluster;
    if (!cluster) {
        cluster = ARENA_NEW(writer->arena, Cluster);
        *cluster = (Cluster){.key = key,
                             .address = address,
                             .roots = object_roots(object),
                             .size = object->type->size,
                             .cells = arena_list(writer->arena)};
        g_ptr_array_add(clusters, cluster);
    }
    Cell *cell = cell_at(cluster, address ? address->low : 0);
    if (!cell) {
        cell = ARENA_NEW(writer->arena, Cell);
        *cell = (Cell){.cluster = cluster, .offset = address ? address->low : 0, .object = object};
        g_ptr_array_add(cluster->cells, cell);
    }
    return cell;
}

// Whether the term is a multiple of `width`, if need be by asking that of a parameter or of the
// first lane's id. With `commit`, that becomes a condition of the fused body.
static bool term_is_aligned(Writer *writer, const Term *term, int width, bool commit)
{
    const LaunchShape *shape = writer->shape;
    const Atom *const *factors = term->atom->factor_count ? term->atom->factors : &term->atom;
    int64_t known = term->scale & -term->scale;
    const Decl *parameter = NULL;
    for (int i = 0; known < width && i < MAX(term->atom->factor_count, 1); i++) {
        if (factors[i] == writer->positions->ids[shape->first] && shape->step == 1) {
            known *= shape->lanes[0];
            writer->needs_aligned_id |= commit;
        }
        parameter = parameter ? parameter : factors[i]->decl;
    }
    guint index;
    if (known < width && commit &&
        g_ptr_array_find(writer->survey->kernel->parameters, parameter, &index))
        writer->multiples[index] = (uint8_t)MAX(writer->multiples[index], width / known);
    return known >= width || parameter;
}

static bool is_aligned(Writer *writer, const Linear *address, int width, bool commit)
{
    bool holds = address != NULL;
    for (int i = 0; holds && i < address->count; i++)
        holds = term_is_aligned(writer, &address->terms[i], width, commit);
    return holds;
}

// The widest aligned word around the cell that is made of cells with a value, or with none.
static int choose_word(Writer *writer, const Cell *cell)
{
    const Cluster *cluster = cell->cluster;
    for (int width = writer->shape->word; width > cluster->size; width /= 2) {
        bool is_whole = cell->offset % cluster->size == 0;
        for (int at = 0; is_whole && at < width; at += (int)cluster->size) {
            const Cell *part = cell_at(cluster, (cell->offset & -width) + at);
            is_whole = part && !part->value == !cell->value;
        }
        if (is_whole && is_aligned(writer, cluster->address, width, false))
            return is_aligned(writer, cluster->address, width, true) ? width : 0;
    }
    return 0;
}

static const char *extract(Arena *arena, const char *word, int width, int at, int size)
{
    if (size == 8)
        return arena_printf(arena, "%s.s%d%d", word, at / 4, at / 4 + 1);
    const char *part = width > 4 ? arena_printf(arena, "%s.s%d", word, at / 4) : word;
    return size == 4 ? part
                     : arena_printf(arena, "(%s)(%s >> %d)", size == 1 ? "uchar" : "ushort", part,
                                    at % 4 * 8);
}

const char *load_cell(Writer *writer, Cell *cell, const Node *object, int lane)
{
    Arena *arena = writer->arena;
    const char *type = builtin_type(arena, object->type);
    int width = cell->value ? 0 : choose_word(writer, cell), size = (int)cell->cluster->size;
    if (width) {
        const char *word = new_name(writer, "word");
        const char *space = object->type->space == SPACE_GLOBAL ? "__global" : "__constant";
        int64_t start = cell->offset & -width;
        lines_add(&writer->lines,
                  "const clrw_u%d %s = *(%s const clrw_u%d *)((%s const uchar *)&(%s) - %d);",
                  8 * width, word, space, 8 * width, space, spell_for_lane(writer, object, lane),
                  (int)(cell->offset - start));
        for (int at = 0; at < width; at += size) {
            Cell *part = cell_at(cell->cluster, start + at);
            part->value = extract(arena, word, width, at, size);
            part->is_wide = true;
        }
    } else if (!cell->value) {
        cell->value = new_name(writer, "read");
        lines_add(&writer->lines, "const %s %s = %s;", type, cell->value,
                  spell_for_lane(writer, object, lane));
    }
    if (cell->is_wide)
        g_hash_table_add(writer->widened, (void *)object);
    return !cell->is_wide && g_str_equal(type, builtin_type(arena, cell->object->type))
               ? cell->value
               : arena_printf(arena, "as_%s(%s)", type, cell->value);
}

void store_cell(Writer *writer, Cell *cell, const Node *object, int lane, const char *value)
{
    cell->object = object;
    cell->value = value;
    if (cell->cluster->anchor)
        return;
    cell->cluster->anchor = new_name(writer, "to");
    lines_add(&writer->lines, "__global uchar *const %s = (__global uchar *)&(%s);",
              cell->cluster->anchor, spell_for_lane(writer, object, lane));
}

// Also takes the cells' values, so that they are not stored again.
static const char *pack(Writer *writer, const Cluster *cluster, int64_t start, int width)
{
    static const char *const forms[] = {
        [1] = "(uint)as_uchar", [2] = "(uint)as_ushort", [4] = "as_uint", [8] = "as_uint2"};
    g_autoptr(GString) text = g_string_new(NULL);
    for (int at = 0; at < width; at += (int)cluster->size) {
        Cell *cell = cell_at(cluster, start + at);
        g_string_append_printf(text, "%s%s(%s)",
                               !at      ? ""
                               : at % 4 ? " | "
                                        : ", ",
                               forms[cluster->size], g_steal_pointer(&cell->value));
        if (at % 4)
            g_string_append_printf(text, " << %d", at % 4 * 8);
        g_hash_table_add(writer->widened, (void *)cell->object);
    }
    return arena_printf(writer->arena, "(%s)(%s)",
                        width == 16  ? "uint4"
                        : width == 8 ? "uint2"
                        : width == 4 ? "uint"
                                     : "ushort",
                        text->str);
}

void write_stores(Writer *writer, Cluster *cluster)
{
    int64_t origin = ((const Cell *)cluster->cells->pdata[0])->offset;
    FOR_EACH (Cell, cell, cluster->cells) {
        if (!cell->value)
            continue;
        int width = choose_word(writer, cell);
        int64_t start = width ? cell->offset & -width : cell->offset;
        const char *type = width ? arena_printf(writer->arena, "clrw_u%d", 8 * width)
                                 : builtin_type(writer->arena, cell->object->type);
        lines_add(&writer->lines, "*(__global %s *)(%s + %" PRId64 ") = %s;", type, cluster->anchor,
                  start - origin,
                  width ? pack(writer, cluster, start, width) : g_steal_pointer(&cell->value));
    }
}
