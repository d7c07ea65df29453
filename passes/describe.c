// Describes each kernel for the commands that run it: how it uses its parameters and work-items,
// and how much memory it declares.
//
// Values are followed through variables and calls with no regard to order, so the answers are
// hints. Nothing here decides whether a rewrite is legal.
#include "passes/describe.h"

#include "passes/front/unit.h"

#include <string.h>

// What a value is made from: a bit for each parameter of the kernel, and some for work-item ids.
typedef guint64 Origins;
enum { TRACKED_PARAMETERS = 60, FIRST_ID = 60, GROUP_ID = 63 };
#define ORIGIN(bit) ((Origins)1 << (bit))
#define PARAMETER_ORIGINS (ORIGIN(TRACKED_PARAMETERS) - 1)

enum { SPREAD_ROUNDS = 4, CONSTANT_LIMIT = 8, FIELD_LIMIT = 256, LARGEST_GROUP = 1024 };

typedef struct {
    KernelDescription *kernel;
    GPtrArray *functions;  // of Decl: the kernel, and all that it calls
    GHashTable *origins;   // of each variable, and of what each function returns
    GHashTable *stacks;    // the private bytes of each function, with those of its callees
    GHashTable *constants; // the __constant variables that were counted
    GArray *array_sizes;   // of gint64: the extents of local arrays
    Origins pointers;      // the parameters that are pointers
} Survey;

static bool calls_any(const Node *node, const char *prefix)
{
    return node->kind == NODE_CALL && node->decl && node->decl->is_builtin &&
           g_str_has_prefix(node->decl->name, prefix);
}

static bool fold(const Node *node, gint64 *value)
{
    node = node_skip_implicit(node);
    gint64 left = 0;
    gint64 right = 0;
    if (node->kind == NODE_INTEGER || node->kind == NODE_SIZEOF) {
        *value = node->value;
    } else if (node->kind == NODE_VARIABLE && node->decl->has_value) {
        *value = node->decl->value;
    } else if (node->kind == NODE_CAST) {
        return fold(node->kids[0], value);
    } else if (node->kind == NODE_UNARY && node->op == OP_NEGATE && fold(node->kids[0], &left)) {
        return !__builtin_sub_overflow(0, left, value);
    } else if (node->kind == NODE_BINARY && fold(node->kids[1], &right) &&
               fold(node->kids[0], &left)) {
        return (node->op == OP_ADD && !__builtin_add_overflow(left, right, value)) ||
               (node->op == OP_SUB && !__builtin_sub_overflow(left, right, value)) ||
               (node->op == OP_MUL && !__builtin_mul_overflow(left, right, value));
    } else {
        return false;
    }
    return true;
}

static unsigned dimension_of(const Node *call)
{
    gint64 dimension = 0;
    return call->kid_count == 1 && fold(call->kids[0], &dimension)
               ? (unsigned)CLAMP(dimension, 0, 2)
               : 0;
}

static Origins origins_held(const Survey *survey, const Decl *decl)
{
    const Origins *held = g_hash_table_lookup(survey->origins, decl);
    return held ? *held : 0;
}

static Origins origins_of(const Survey *survey, const Node *node)
{
    if (node_calls(node, "get_global_id"))
        return ORIGIN(FIRST_ID + dimension_of(node));
    if (node_calls(node, "get_group_id"))
        return ORIGIN(GROUP_ID) | ORIGIN(FIRST_ID + dimension_of(node));
    if (node->kind == NODE_VARIABLE ||
        (node->kind == NODE_CALL && node->decl && !node->decl->is_builtin))
        return origins_held(survey, node->decl);
    // What is read from a buffer comes from the buffer, whatever chose the place.
    if (node->kind == NODE_LOAD && !node_container(node->kids[0]))
        return origins_of(survey, node->kids[0]) & survey->pointers;
    if (node->kind == NODE_SUBSCRIPT)
        return origins_of(survey, node->kids[0]);
    Origins origins = 0;
    FOR_EACH_KID (kid, node)
        origins |= origins_of(survey, kid);
    return origins;
}

static void add_origins(Survey *survey, Decl *decl, Origins origins)
{
    origins |= origins_held(survey, decl);
    if (decl && origins)
        g_hash_table_insert(survey->origins, decl, g_memdup2(&origins, sizeof origins));
}

static void spread(Survey *survey, Decl *function, const Node *node)
{
    if (node->kind == NODE_DEFINE && node->kid_count > 0 && node->kids[0])
        add_origins(survey, node->decl, origins_of(survey, node->kids[0]));
    else if (node->kind == NODE_ASSIGN)
        add_origins(survey, node_container(node->kids[0]), origins_of(survey, node->kids[1]));
    else if (node->kind == NODE_RETURN && node->kid_count > 0 && node->kids[0])
        add_origins(survey, function, origins_of(survey, node->kids[0]));
    if (node->kind != NODE_CALL || !node->decl || node->decl->is_builtin || !node->decl->parameters)
        return;
    for (int i = 0; i < MIN(node->kid_count, (int)node->decl->parameters->len); i++)
        add_origins(survey, node->decl->parameters->pdata[i], origins_of(survey, node->kids[i]));
}

// The next parameter among `*origins`, which loses it; or NULL.
static ParameterUse *next_use(const Survey *survey, Origins *origins)
{
    if (!(*origins & PARAMETER_ORIGINS))
        return NULL;
    int index = __builtin_ctzll(*origins);
    *origins &= *origins - 1;
    return &g_array_index(survey->kernel->parameters, ParameterUse, index);
}

static void add_once(GArray *numbers, gint64 number)
{
    for (unsigned i = 0; i < numbers->len; i++)
        if (g_array_index(numbers, gint64, i) == number)
            return;
    if (numbers->len < CONSTANT_LIMIT)
        g_array_append_val(numbers, number);
}

static void add_group_size(GArray *sizes, gint64 size)
{
    if (size > 1 && size <= LARGEST_GROUP)
        add_once(sizes, size);
}

static void mark_use(const Survey *survey, const Node *value, bool is_loop_test)
{
    Origins origins = value ? origins_of(survey, value) : 0;
    for (ParameterUse *use; (use = next_use(survey, &origins));) {
        use->steers = true;
        *(is_loop_test ? &use->counts : &use->indexes) = true;
    }
}

static void mark_steering(const Survey *survey, const Node *value)
{
    mark_use(survey, value, false);
}

static void note_comparison(const Survey *survey, const Node *side, const Node *other)
{
    Origins origins = origins_of(survey, side);
    Origins against = origins_of(survey, other) & ~ORIGIN(GROUP_ID);
    gint64 constant = 0;
    bool is_constant = fold(other, &constant);
    bool is_lone_scalar = (origins & (origins - 1)) == 0 && !(origins & survey->pointers);
    for (ParameterUse *use;
         side->type->kind != TYPE_POINTER && (use = next_use(survey, &origins));) {
        if (is_constant)
            add_once(use->constants, constant);
        for (int d = 2; d >= 0; d--)
            if (is_lone_scalar && against == ORIGIN(FIRST_ID + d))
                use->bounded_id = use->bounded_id < 0 ? d : MIN(use->bounded_id, d);
    }
}

static void note_operator(const Survey *survey, const Node *node)
{
    for (int side = 0; side < 2; side++) {
        const Node *operand = node->kids[side];
        const Node *other = node->kids[1 - side];
        gint64 scale = 0;
        if (operator_compares(node->op))
            note_comparison(survey, operand, other);
        else if (other->type->kind == TYPE_POINTER && operand->type->kind == TYPE_INTEGER)
            mark_steering(survey, operand);
        else if (node->op == OP_MUL && fold(other, &scale) &&
                 (origins_of(survey, operand) & ORIGIN(GROUP_ID)))
            add_group_size(survey->kernel->group_sizes, scale);
    }
}

static void note_image(const Survey *survey, const Node *call)
{
    const char *name = call->decl->name;
    Origins origins = origins_of(survey, call->kids[0]);
    for (ParameterUse *use; (use = next_use(survey, &origins));)
        use->channels = g_str_has_suffix(name, "ui")  ? "uint"
                        : g_str_has_suffix(name, "i") ? "int"
                                                      : "float";
    mark_steering(survey, call->kids[call->kid_count - (name[0] == 'w' ? 2 : 1)]);
}

static void note_builtin(const Survey *survey, const Node *call)
{
    KernelDescription *kernel = survey->kernel;
    bool is_copy = calls_any(call, "async_work_group");
    if (calls_any(call, "get_") && g_str_has_suffix(call->decl->name, "_id"))
        kernel->dimensions = MAX(kernel->dimensions, dimension_of(call) + 1);
    kernel->uses_groups |= is_copy || calls_any(call, "get_local_") ||
                           calls_any(call, "get_group_") || calls_any(call, "barrier") ||
                           calls_any(call, "work_group_");
    kernel->uses_atomics |= calls_any(call, "atom");
    if ((calls_any(call, "read_image") || calls_any(call, "write_image")) && call->kid_count >= 2)
        note_image(survey, call);
    else if (calls_any(call, "vload") && call->kid_count == 2)
        mark_steering(survey, call->kids[0]);
    else if (calls_any(call, "vstore") && call->kid_count == 3)
        mark_steering(survey, call->kids[1]);
    for (int i = 2; is_copy && i < call->kid_count; i++)
        mark_steering(survey, call->kids[i]);
}

static void note_variable(const Survey *survey, const Node *node)
{
    const Type *type = node->decl->type;
    if (type->space == SPACE_CONSTANT && g_hash_table_add(survey->constants, node->decl))
        survey->kernel->constant_bytes += type->size;
    if (type->space != SPACE_LOCAL || node->kind != NODE_DEFINE)
        return;
    survey->kernel->local_bytes += type->size;
    survey->kernel->uses_groups = true;
    for (; type->kind == TYPE_ARRAY; type = type->element)
        add_group_size(survey->array_sizes, type->count);
}

static void note_use(const Survey *survey, const Node *node)
{
    const Node *choice = node;
    if (node->kind == NODE_SUBSCRIPT) {
        mark_steering(survey, node->kids[1]);
    } else if (node_is_loop(node)) {
        mark_use(survey, node->kids[LOOP_CONDITION], true);
    } else if (node->kind == NODE_BINARY || node->kind == NODE_ASSIGN) {
        note_operator(survey, node);
    } else if (calls_any(node, "")) {
        note_builtin(survey, node);
    } else if (node->kind == NODE_VARIABLE || node->kind == NODE_DEFINE) {
        note_variable(survey, node);
    } else if (node->kind == NODE_CASE && node->kids[0]) {
        while (choice->kind != NODE_SWITCH)
            choice = choice->parent;
        note_comparison(survey, choice->kids[0], node->kids[0]);
    }
}

// Also lists each function that it meets.
static gint64 stack_bytes(Survey *survey, Decl *function)
{
    gpointer known = NULL;
    if (g_hash_table_lookup_extended(survey->stacks, function, NULL, &known) ||
        !function_body(function))
        return known ? *(gint64 *)known : 0;
    g_hash_table_insert(survey->stacks, function, NULL);
    g_ptr_array_add(survey->functions, function);
    gint64 own = 0;
    gint64 callees = 0;
    FOR_EACH_NODE (node, function_body(function)) {
        if (node->kind == NODE_DEFINE && node->decl->type->space == SPACE_PRIVATE)
            own += node->decl->type->size;
        if (node->kind == NODE_CALL && node->decl && !node->decl->is_builtin) {
            gint64 callee = stack_bytes(survey, node->decl);
            callees = MAX(callees, callee);
        }
    }
    gint64 total = own + callees;
    g_hash_table_insert(survey->stacks, function, g_memdup2(&total, sizeof total));
    return total;
}

// False unless each number lies where plain alignment would put it, as launch files assume.
static bool list_fields(const Type *type, gint64 offset, gint64 *end, GPtrArray *names)
{
    static const char *const integers[] = {[1] = "char", [2] = "short", [4] = "int", [8] = "long"};
    static const char *const reals[] = {[2] = "half", [4] = "float", [8] = "double"};
    bool is_plain = !type->is_union && names->len < FIELD_LIMIT;
    if (type->kind == TYPE_RECORD) {
        FOR_EACH (const Field, field, type->fields)
            is_plain = is_plain && list_fields(field->type, offset + field->offset, end, names);
        return is_plain;
    }
    if (type->kind == TYPE_ARRAY) {
        for (gint64 i = 0; is_plain && i < type->count; i++)
            is_plain = list_fields(type->element, offset + i * type->element->size, end, names);
        return is_plain;
    }
    const Type *lane = type_lane(type);
    if (!is_plain || (lane->kind != TYPE_INTEGER && lane->kind != TYPE_FLOAT) || lane->size > 8 ||
        offset != (*end + type->size - 1) / type->size * type->size)
        return false;
    *end = offset + type->size;
    bool is_integer = lane->kind == TYPE_INTEGER;
    g_ptr_array_add(names, g_strdup_printf("%s%s%.0d", is_integer && !lane->is_signed ? "u" : "",
                                           (is_integer ? integers : reals)[lane->size],
                                           lane == type ? 0 : (int)type->count));
    return true;
}

static char **fields_of(const Type *type)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    gint64 end = 0;
    bool is_listed =
        type->kind == TYPE_RECORD && list_fields(type, 0, &end, names) && names->len > 0;
    return is_listed && type->size - end < type->align ? g_strdupv((char **)names->pdata) : NULL;
}

static void parameter_clear(gpointer data)
{
    ParameterUse *use = data;
    g_array_unref(use->constants);
    g_strfreev(use->fields);
}

static void add_parameters(Survey *survey, const Decl *function)
{
    for (unsigned i = 0; function->parameters && i < function->parameters->len; i++) {
        Decl *parameter = function->parameters->pdata[i];
        const Type *type = parameter->type;
        ParameterUse use = {.steers = i >= TRACKED_PARAMETERS,
                            .bounded_id = -1,
                            .channels = "float",
                            .constants = g_array_new(FALSE, FALSE, sizeof(gint64)),
                            .fields = fields_of(type->kind == TYPE_POINTER ? type->element : type)};
        g_array_append_val(survey->kernel->parameters, use);
        survey->kernel->uses_groups |=
            type->kind == TYPE_POINTER && type->element->space == SPACE_LOCAL;
        if (i >= TRACKED_PARAMETERS)
            continue;
        add_origins(survey, parameter, ORIGIN(i));
        survey->pointers |= type->kind == TYPE_POINTER ? ORIGIN(i) : 0;
    }
}

static KernelDescription *describe_kernel(Decl *function)
{
    KernelDescription *kernel = g_new0(KernelDescription, 1);
    kernel->name = g_strdup(function->name);
    kernel->group_sizes = g_array_new(FALSE, FALSE, sizeof(gint64));
    kernel->parameters = g_array_new(FALSE, FALSE, sizeof(ParameterUse));
    g_array_set_clear_func(kernel->parameters, parameter_clear);
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    g_autoptr(GHashTable) origins = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) stacks = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) constants = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) array_sizes = g_array_new(FALSE, FALSE, sizeof(gint64));
    Survey survey = {kernel, functions, origins, stacks, constants, array_sizes, 0};
    kernel->private_bytes = stack_bytes(&survey, function);
    add_parameters(&survey, function);
    for (int round = 0; round < SPREAD_ROUNDS; round++)
        FOR_EACH (Decl, each, functions)
            FOR_EACH_NODE (node, function_body(each))
                spread(&survey, each, node);
    FOR_EACH (Decl, each, functions)
        FOR_EACH_NODE (node, function_body(each))
            note_use(&survey, node);
    for (unsigned i = 0; i < array_sizes->len; i++)
        add_once(kernel->group_sizes, g_array_index(array_sizes, gint64, i));
    return kernel;
}

static void description_free(gpointer data)
{
    KernelDescription *kernel = data;
    g_array_unref(kernel->parameters);
    g_array_unref(kernel->group_sizes);
    g_free(kernel->name);
    g_free(kernel);
}

GPtrArray *describe_kernels(const RewriteRequest *request, bool fast)
{
    g_autoptr(Unit) unit =
        unit_parse(request->path, request->text, request->length, request->compiler_options, fast);
    if (unit->errors->len > 0)
        return NULL;
    GPtrArray *kernels = g_ptr_array_new_with_free_func(description_free);
    FOR_EACH (Decl, function, unit->functions)
        if (function->is_kernel)
            g_ptr_array_add(kernels, describe_kernel(function));
    FOR_EACH (Decl, function, unit->included_kernels)
        g_ptr_array_add(kernels, describe_kernel(function));
    return kernels;
}
