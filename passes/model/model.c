// Builds the model of each kernel in a file. A construct that the model lacks becomes a
// STEP_UNKNOWN, and a kernel that is too large gets no steps.
#include "passes/model/model.h"

#include "passes/front/printed.h"
#include "passes/model/lowering.h"

#include <string.h>

enum { STEP_LIMIT = 2 << 20, FRAME_LIMIT = 64 << 20 }; // steps in a file; bytes of a kernel

static const guint row_sizes[TABLE_COUNT] = {sizeof(Step),
                                             sizeof(Point),
                                             sizeof(Region),
                                             sizeof(Operand),
                                             sizeof(KernelModel),
                                             sizeof(MacroBranch),
                                             1};

// Constants come after the literals that they are made of, so the steps for them run in between.
static void lower_setup(Lowering *lowering, KernelModel *kernel)
{
    unsigned constants = new_labels(lowering, 1);
    place_label(lowering, constants);
    FOR_EACH (Decl, constant, lowering->constants) {
        const Node *value =
            constant->definition ? constant->definition->kids[0] : variable_initialiser(constant);
        if (value)
            lower_initialiser(lowering, variable_location(lowering, constant), value);
    }
    emit(lowering, STEP_STOP, NO_OPERAND, NO_OPERAND, NO_OPERAND, 0);
    kernel->setup = lowering->steps->len;
    g_array_append_vals(lowering->steps, lowering->literals->data, lowering->literals->len);
    emit_jump(lowering, NO_OPERAND, constants);
}

static void resolve_labels(const Lowering *lowering)
{
    for (unsigned i = 0; i < lowering->steps->len; i++) {
        Step *step = &g_array_index(lowering->steps, Step, i);
        if (step->kind == STEP_JUMP || step->kind == STEP_BRANCH || step->kind == STEP_CALL)
            step->detail = g_array_index(lowering->labels, unsigned, step->detail);
    }
}

static void digest_text(GChecksum *digest, const char *text)
{
    g_checksum_update(digest, (const guchar *)text, (gssize)strlen(text) + 1);
}

static void digest_pragmas(GChecksum *digest, Source *source)
{
    static const char *const families[] = {"OPENCL", "STDC", "clang", NULL};
    FOR_EACH (const Directive, directive, source_directives(source))
        if (directive->kind == DIRECTIVE_PRAGMA && directive->is_active && directive->words->len &&
            g_strv_contains(families, ((const Token *)directive->words->pdata[0])->text))
            FOR_EACH (const Token, word, directive->words)
                digest_text(digest, word->text);
}

// Follows the tree, since the steps leave out what is not modelled.
static void digest_uses(GChecksum *digest, GHashTable *met, Decl *decl, GString *functions)
{
    if (!g_hash_table_add(met, decl))
        return;
    digest_text(digest, decl_printed(decl));
    if (decl->kind == DECL_FUNCTION)
        g_string_append_printf(functions, "%s ", decl->name);
    Node *root = decl->kind == DECL_FUNCTION ? function_body(decl) : variable_initialiser(decl);
    FOR_EACH_NODE (node, root)
        if (node->decl && !node->decl->function && !node->decl->is_builtin &&
            (node->decl->kind == DECL_FUNCTION || node->decl->kind == DECL_VARIABLE))
            digest_uses(digest, met, node->decl, functions);
}

// The printed text holds all but the meaning of typedefs and enumerators, which the rest shows.
static void digest_kernel(const Lowering *lowering, Decl *function, KernelModel *kernel)
{
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA1);
    g_autoptr(GString) functions = g_string_new(" ");
    digest_uses(digest, arena_pointer_map(lowering->arena), function, functions);
    for (unsigned i = 0; i < lowering->points->len; i++)
        g_checksum_update(digest,
                          (const guchar *)&g_array_index(lowering->points, Point, i).named_hash,
                          sizeof(guint64));
    digest_pragmas(digest, lowering->file->unit->main);
    FOR_EACH (Source, source, lowering->file->unit->includes)
        digest_pragmas(digest, source);
    for (unsigned i = 0; i < lowering->steps->len; i++) {
        Step step = g_array_index(lowering->steps, Step, i);
        step.detail = step.kind == STEP_BUILT_IN ? 0 : step.detail;
        g_checksum_update(digest, (const guchar *)&step, sizeof step);
    }
    g_strlcpy(kernel->digest, g_checksum_get_string(digest), sizeof kernel->digest);
    kernel->functions = tables_text(lowering->file, functions->str);
}

static void add_kernel(Tables *file, Decl *function)
{
    if (!function->is_kernel || !function_body(function) ||
        file->tables[TABLE_STEPS]->len > STEP_LIMIT)
        return;
    g_autoptr(Arena) arena = arena_new();
    Lowering lowering = {.file = file,
                         .arena = arena,
                         .steps = arena_array(arena, sizeof(Step)),
                         .points = arena_array(arena, sizeof(Point)),
                         .regions = arena_array(arena, sizeof(Region)),
                         .literals = arena_array(arena, sizeof(Step)),
                         .labels = arena_array(arena, sizeof(unsigned)),
                         .known = arena_pointer_map(arena),
                         .targets = arena_pointer_map(arena),
                         .numbers = arena_string_map(arena),
                         .shapes = arena_pointer_map(arena),
                         .shape_uses = arena_pointer_map(arena),
                         .callees = arena_list(arena),
                         .constants = arena_list(arena)};
    GArray *parameters = arena_array(arena, sizeof(Operand));
    FOR_EACH (Decl, parameter, function->parameters) {
        Operand operand = variable_location(&lowering, parameter).base;
        g_array_append_val(parameters, operand);
    }
    const Callee *entry = callee_of(&lowering, function);
    emit(&lowering, STEP_CALL, entry->link, NO_OPERAND, NO_OPERAND, entry->label);
    emit(&lowering, STEP_STOP, NO_OPERAND, NO_OPERAND, NO_OPERAND, 0);
    FOR_EACH (const Callee, callee, lowering.callees)
        lower_function(&lowering, callee);
    KernelModel kernel = {.name = tables_text(file, function->name),
                          .frame_bytes = (guint32)lowering.frame_bytes};
    lower_setup(&lowering, &kernel);
    kernel.setup_frame_bytes = (guint32)lowering.frame_bytes;
    resolve_labels(&lowering);
    digest_kernel(&lowering, function, &kernel);
    const GArray *parts[KERNEL_TABLES] = {lowering.steps, lowering.points, lowering.regions,
                                          parameters};
    for (int table = 0; table < KERNEL_TABLES && lowering.frame_bytes <= FRAME_LIMIT; table++) {
        kernel.first[table] = file->tables[table]->len;
        kernel.count[table] = parts[table]->len;
        g_array_append_vals(file->tables[table], parts[table]->data, parts[table]->len);
    }
    g_array_append_val(file->tables[TABLE_KERNELS], kernel);
}

void model_file(const RewriteRequest *request, bool fast, GByteArray *bytes)
{
    g_autoptr(Unit) unit =
        unit_parse(request->path, request->text, request->length, request->compiler_options, fast);
    if (unit->errors->len > 0)
        return;
    Tables file = {.unit = unit,
                   .texts = arena_string_map(unit->arena),
                   .line_starts = arena_pointer_map(unit->arena)};
    for (int table = 0; table < TABLE_COUNT; table++)
        file.tables[table] = arena_array(unit->arena, row_sizes[table]);
    FOR_EACH (Decl, function, unit->functions)
        add_kernel(&file, function);
    FOR_EACH (Decl, function, unit->included_kernels)
        add_kernel(&file, function);
    list_macro_branches(&file);
    ModelHeader header;
    for (int table = 0; table < TABLE_COUNT; table++)
        header.bytes[table] = (guint64)file.tables[table]->len * row_sizes[table];
    g_byte_array_append(bytes, (const guint8 *)&header, sizeof header);
    for (int table = 0; table < TABLE_COUNT; table++) {
        g_byte_array_append(bytes, (const guint8 *)file.tables[table]->data,
                            (guint)header.bytes[table]);
        g_byte_array_append(bytes, (const guint8[8]){0}, (guint)(-header.bytes[table] % 8));
    }
}
