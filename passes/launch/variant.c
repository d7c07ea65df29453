// Writes a kernel for another launch than its host's.
//
// The body becomes a function of the host's ids, and every work-item query gives the host's answer,
// so the variant may be launched in any groups and with two dimensions traded. A work-item of it
// runs one or more lanes: together where it can, and one by one at the edges.
#include "passes/analysis/footprint.h"
#include "passes/launch/writer.h"

#include <string.h>

typedef enum { AS_ARGUMENTS, FOR_A_COPY, FOR_THE_KERNEL } ListForm;

static bool may_touch(const Decl *parameter, bool writes)
{
    FOR_EACH (const Reach, reach, node_footprint(function_body(parameter->function))) {
        if ((writes ? reach->writes : reach->reads) &&
            (reach->roots.is_unknown || g_ptr_array_find(reach->roots.decls, parameter, NULL)))
            return true;
    }
    return false;
}

// NVIDIA's compiler makes one load of `c ? a[i] : b[i]`. If `a` is `restrict` and no store to it is
// left, that load goes through the read-only cache, and misses the kernel's own stores to `b`.
static bool may_become_restrict(const Writer *writer, const Decl *parameter)
{
    if (!writer->shape->is_distinct || writer->survey->has_stray_pointers)
        return false;
    FOR_EACH (const Decl, other, parameter->function->parameters) {
        if (other != parameter && may_touch(other, true) && may_touch(other, false))
            return !may_touch(parameter, false);
    }
    return true;
}

// Each parameter's name or declaration, followed by a comma. Only the kernel's say `restrict`:
// Oclgrind cannot run what inlining makes of it, and other compilers need it nowhere else.
static const char *parameter_list(Writer *writer, const Decl *function, ListForm form)
{
    const char *list = "";
    FOR_EACH (const Decl, parameter, function->parameters) {
        const Type *type = parameter->type;
        const char *name = *parameter->name
                               ? parameter->name
                               : arena_printf(writer->arena, "clrw_unnamed%u", parameter_index);
        if (form == FOR_THE_KERNEL && type->kind == TYPE_POINTER &&
            (type->is_restrict || may_become_restrict(writer, parameter)))
            name = arena_printf(writer->arena, "restrict %s", name);
        list = arena_printf(writer->arena, "%s%s, ", list,
                            form == AS_ARGUMENTS ? name : declarator(writer, type, name));
    }
    return list;
}

static void write_header(Writer *writer, const Decl *function, const Type *result, const char *name)
{
    lines_add(&writer->lines, "CLRW_INLINE %s(%s%s)", declarator(writer, result, name),
              parameter_list(writer, function, FOR_A_COPY), id_parameters(writer));
}

static void write_copies(Writer *writer)
{
    const Survey *survey = writer->survey;
    FOR_EACH (Decl, function, survey->functions) {
        if (function != survey->kernel && !g_hash_table_contains(survey->askers, function))
            continue;
        lines_add(&writer->lines, "// %s() for the work-item with these ids in the host's launch.",
                  function->name);
        write_header(writer, function, function->type, copy_name(writer, function));
        lines_add_code(&writer->lines, 0,
                       spell_for_lane(writer, function_body(function), LONE_LANE));
    }
}

// Returns its name, or NULL if the lanes cannot run together.
static const char *write_fused_function(Writer *writer)
{
    static const Type result = {.kind = TYPE_BOOL, .spelling = "bool"};
    const Decl *kernel = writer->survey->kernel;
    const char *name = arena_printf(writer->arena, "clrewrite__%s_fused", kernel->name);
    Writer fused = writer_new(writer->survey, writer->request);
    lines_add(&fused.lines,
              "// The same for %d x %d work-items. Fails, with nothing stored, if they part ways.",
              writer->shape->lanes[0], writer->shape->lanes[1]);
    write_header(&fused, kernel, &result, name);
    lines_add(&fused.lines, "{");
    write_fused_body(&fused);
    lines_add(&fused.lines, "}");
    if (fused.is_stuck)
        return NULL;
    lines_add_code(&writer->lines, 0, lines_text(&fused.lines));
    writer->widened = fused.widened;
    writer->needs_aligned_id = fused.needs_aligned_id;
    memcpy(writer->multiples, fused.multiples, sizeof writer->multiples);
    return name;
}

// Sets clrw_idN to the first lane's id, and clrw_leftN to how many ids there are from it on.
static void write_ids(Writer *writer)
{
    const char *type = id_type(writer);
    for (int dimension = 0; dimension < 3; dimension++) {
        int real = shape_host_dimension(writer->shape, dimension);
        int lanes = real < 2 ? writer->shape->lanes[real] : 1,
            step = real ? 1 : writer->shape->step;
        const char *index =
            writer->request->host == HOST_IN_ARGUMENT
                ? arena_printf(writer->arena, "(uint)get_global_id(%d)", real)
                : arena_printf(writer->arena, "(get_global_id(%d) - get_global_offset(%d))", real,
                               real);
        if (step > 1)
            index = arena_printf(writer->arena, "%s / %d * %d + %s %% %d", index, step,
                                 step * lanes, index, step);
        else if (lanes > 1)
            index = arena_printf(writer->arena, "%s * %d", index, lanes);
        lines_add(&writer->lines, "const %s clrw_at%d = %s, clrw_id%d = clrw_at%d + %s;", type,
                  dimension, index, dimension, dimension, host_offset(writer, dimension));
    }
    lines_add(&writer->lines, "if (clrw_at0 >= %s || clrw_at1 >= %s || clrw_at2 >= %s)\n%sreturn;",
              host_size(writer, 0), host_size(writer, 1), host_size(writer, 2),
              writer->lines.level);
}

static const char *fused_test(Writer *writer, Guard guard)
{
    Arena *arena = writer->arena;
    const LaunchShape *shape = writer->shape;
    for (int dimension = 0; dimension < 3; dimension++) {
        int reach = lane_distance(writer, shape_lanes(shape) - 1, dimension);
        if (reach)
            guard_require(guard.run_tests, arena_printf(arena, "clrw_at%d + %d < %s", dimension,
                                                        reach, host_size(writer, dimension)));
        if (writer->request->host != HOST_IN_ARGUMENT)
            guard_require(guard.run_tests,
                          arena_printf(arena, "clrw_id%d <= INT_MAX - %d", dimension, reach));
    }
    if (writer->needs_aligned_id)
        guard_require(guard.run_tests,
                      arena_printf(arena, "%s %% %d == 0", host_offset(writer, shape->first),
                                   shape->lanes[0]));
    FOR_EACH (const Decl, parameter, writer->survey->kernel->parameters) {
        if (writer->multiples[parameter_index] > 1)
            guard_require(guard.run_tests,
                          arena_printf(arena, "(size_t)%s %% %d == 0", parameter->name,
                                       writer->multiples[parameter_index]));
    }
    return guard_test(arena, guard);
}

static void write_lane_loops(Writer *writer, const char *call)
{
    const LaunchShape *shape = writer->shape;
    const char *ids[3] = {"clrw_id0", "clrw_id1", "clrw_id2"};
    int depth = writer->lines.depth;
    for (int real = 2; real-- > 0;) {
        int dimension = shape_host_dimension(shape, real), step = real ? 1 : shape->step;
        if (shape->lanes[real] == 1)
            continue;
        const char *by = arena_printf(writer->arena, "clrw_by%d", dimension);
        lines_add(&writer->lines,
                  "#pragma unroll 1\nfor (uint %s = 0; %s < %d && clrw_at%d + %s < %s; %s += %d)",
                  by, by, shape->lanes[real] * step, dimension, by, host_size(writer, dimension),
                  by, step);
        writer->lines.depth++;
        ids[dimension] = arena_printf(writer->arena, "clrw_id%d + clrw_by%d", dimension, dimension);
    }
    lines_add(&writer->lines, "%s%s, %s, %s%s);", call, ids[0], ids[1], ids[2],
              writer->request->host == HOST_IN_ARGUMENT ? ", clrw_host" : "");
    writer->lines.depth = depth;
}

static void write_kernel(Writer *writer, Guard guard)
{
    Lines *lines = &writer->lines;
    const Decl *kernel = writer->survey->kernel;
    bool is_added = writer->request->host == HOST_IN_ARGUMENT;
    bool may_gain =
        shape_lanes(writer->shape) > 1 || writer->shape->is_distinct || writer->shape->unroll;
    const char *fused = may_gain ? write_fused_function(writer) : NULL;
    const char *parameters = parameter_list(writer, kernel, FOR_THE_KERNEL);
    const char *arguments = parameter_list(writer, kernel, AS_ARGUMENTS);
    if (is_added)
        lines_add(lines, "__kernel void " VARIANT_PREFIX "%s(%suint8 clrw_host)\n{", kernel->name,
                  parameters);
    else
        lines_add(lines, "__kernel void %s(%.*s)\n{", kernel->name,
                  MAX((int)strlen(parameters) - 2, 0), parameters);
    write_ids(writer);
    if (fused) {
        const char *test = fused_test(writer, guard);
        bool is_wide = g_hash_table_size(writer->widened) > 0;
        lines_add(lines, "%sif (%s%s%s(%s%s))\n%sreturn;%s",
                  is_wide ? "#ifdef __ENDIAN_LITTLE__\n" : "", test ? test : "", test ? " && " : "",
                  fused, arguments, id_arguments(writer, 0), lines->level,
                  is_wide ? "\n#endif" : "");
    }
    write_lane_loops(writer,
                     arena_printf(writer->arena, "%s(%s", copy_name(writer, kernel), arguments));
    lines_add(lines, "}");
}

Writer write_variant(const Survey *survey, const VariantRequest *request, Guard guard)
{
    Writer writer = writer_new(survey, request);
    write_copies(&writer);
    write_kernel(&writer, guard);
    return writer;
}
