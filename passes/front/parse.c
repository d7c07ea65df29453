// Runs libclang, and records the errors and program-scope declarations that it found.
#include "passes/front/parse.h"

#include "passes/front/dialects.h"

#include <string.h>

#define EXTENSIONS_PATH "/clrewrite/extensions.h"

// Khronos extensions that clang does not declare.
static const char extensions[] =
    "#pragma clang system_header\n"
    "#define CLRW_DECLARE(to, from)"
    " event_t __attribute__((overloadable)) async_work_group_copy_2D2D(to void *, size_t,"
    " const from void *, size_t, size_t, size_t, size_t, size_t, size_t, event_t);"
    " event_t __attribute__((overloadable)) async_work_group_copy_3D3D(to void *, size_t,"
    " const from void *, size_t, size_t, size_t, size_t, size_t, size_t, size_t, size_t, size_t,"
    " event_t);\n"
    "CLRW_DECLARE(__local, __global)\n"
    "CLRW_DECLARE(__global, __local)\n"
    "#undef CLRW_DECLARE\n"
    "void __attribute__((overloadable)) async_work_group_copy_fence(cl_mem_fence_flags);\n";

const char *parse_string(Unit *unit, CXString string)
{
    const char *text = clang_getCString(string);
    char *copy = text ? arena_text(unit->arena, text, strlen(text)) : "";
    clang_disposeString(string);
    return copy;
}

static enum CXChildVisitResult append_child(CXCursor child, CXCursor parent, CXClientData children)
{
    (void)parent;
    g_array_append_val((GArray *)children, child);
    return CXChildVisit_Continue;
}

GArray *cursor_children(CXCursor cursor)
{
    GArray *children = g_array_new(FALSE, FALSE, sizeof(CXCursor));
    clang_visitChildren(cursor, append_child, children);
    return children;
}

bool cursor_integer(CXCursor cursor, int64_t *value)
{
    CXEvalResult result = clang_Cursor_Evaluate(cursor);
    if (!result)
        return false;
    bool is_integer = clang_EvalResult_getKind(result) == CXEval_Int;
    if (is_integer)
        *value = clang_EvalResult_getAsLongLong(result);
    clang_EvalResult_dispose(result);
    return is_integer;
}

GHashTable *unit_cache(Unit *unit, const void *owner)
{
    GHashTable *cache = g_hash_table_lookup(unit->facts, owner);
    if (!cache) {
        cache = arena_pointer_map(unit->arena);
        g_hash_table_insert(unit->facts, (void *)owner, cache);
    }
    return cache;
}

// The value of an option written as "-Xvalue" or "-X value"; NULL for another option.
static const char *option_value(const char *const **option, const char *name)
{
    if (!g_str_has_prefix(**option, name))
        return NULL;
    const char *joined = **option + strlen(name);
    return *joined || !(*option)[1] ? joined : *++*option;
}

// Keeps the options that change how the source reads. The rest are for a driver.
static void add_user_options(Unit *unit, GPtrArray *arguments, const char *const *options)
{
    static const char *const with_value[] = {"-D", "-U", "-I", "-include", "-isystem", "-cl-std="};
    static const char *const flags[] = {"-cl-fast-relaxed-math", "-cl-finite-math-only",
                                        "-cl-single-precision-constant", NULL};
    for (const char *const *option = options; option && *option; option++) {
        if (g_strv_contains(flags, *option))
            g_ptr_array_add(arguments, (void *)*option);
        for (size_t i = 0; i < G_N_ELEMENTS(with_value); i++) {
            const char *name = with_value[i];
            const char *value = option_value(&option, name);
            if (!value)
                continue;
            if (*value)
                g_ptr_array_add(arguments, arena_printf(unit->arena, "%s%s", name, value));
            if (name[1] == 'D' || name[1] == 'U')
                g_ptr_array_add(unit->macros, arena_printf(unit->arena, "%c%s", name[1], value));
            break;
        }
    }
}

static GPtrArray *clang_arguments(Unit *unit, const char *const *options, bool fast,
                                  const Dialects *dialects)
{
    // A driver defines __OPENCL_VERSION__, and NVIDIA's knows `asm`; clang does neither.
    static const char *const fixed[] = {"-xcl",
                                        "--target=spir64",
                                        "-isystem",
                                        CLANG_INCLUDE_DIR,
                                        "-w",
                                        "-ferror-limit=10",
                                        "-fno-spell-checking",
                                        "-fasm",
                                        "-D__OPENCL_VERSION__=__OPENCL_C_VERSION__"};
    GPtrArray *arguments = arena_list(unit->arena);
    for (size_t i = 0; i < G_N_ELEMENTS(fixed); i++)
        g_ptr_array_add(arguments, (void *)fixed[i]);
    // The defaults of clang 19, so that later versions take and refuse the same kernels.
    g_ptr_array_add(arguments, "-Wno-incompatible-pointer-types");
    g_ptr_array_add(arguments, "-fbracket-depth=256");
    g_ptr_array_extend(arguments, dialects->arguments, NULL, NULL);
    g_ptr_array_add(arguments, "-include" EXTENSIONS_PATH);
    add_user_options(unit, arguments, options);
    g_ptr_array_add(arguments, fast ? "-DCLREWRITE_FAST=1" : "-DCLREWRITE_FAST=0");
    return arguments;
}

static void add_error(Unit *unit, Span span, const char *message, bool is_note)
{
    ParseError *error = ARENA_NEW(unit->arena, ParseError);
    *error = (ParseError){span, message, is_note};
    g_ptr_array_add(unit->errors, error);
}

static void add_diagnostic(Unit *unit, CXDiagnostic diagnostic, bool is_note)
{
    Span span = location_span(unit, clang_getDiagnosticLocation(diagnostic));
    if (is_note && (!span.source || span.source->is_system))
        return;
    add_error(unit, span, parse_string(unit, clang_getDiagnosticSpelling(diagnostic)), is_note);
}

static void collect_errors(Unit *unit)
{
    CXDiagnosticSet all = clang_getDiagnosticSetFromTU(unit->parse->translation);
    bool casts_spaces = false;
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(all); i++) {
        CXDiagnostic diagnostic = clang_getDiagnosticInSet(all, i);
        if (clang_getDiagnosticSeverity(diagnostic) < CXDiagnostic_Error)
            continue;
        add_diagnostic(unit, diagnostic, false);
        casts_spaces |=
            g_pattern_match_simple("casting * to type '__private * changes address space*",
                                   parse_string(unit, clang_getDiagnosticSpelling(diagnostic)));
        CXDiagnosticSet notes = clang_getChildDiagnostics(diagnostic);
        if (clang_getNumDiagnosticsInSet(notes) == 1) // more are a list of overloads
            add_diagnostic(unit, clang_getDiagnosticInSet(notes, 0), true);
    }
    if (casts_spaces)
        add_error(unit, (Span){0},
                  "if your compiler takes casts that drop an address space, "
                  "-cl-std=CL2.0 lets clrewrite read them too",
                  true);
}

static guint hash_cursor(const void *cursor)
{
    return clang_hashCursor(*(const CXCursor *)cursor);
}

static gboolean same_cursor(const void *a, const void *b)
{
    return (gboolean)clang_equalCursors(*(const CXCursor *)a, *(const CXCursor *)b);
}

static Unit *unit_new(void)
{
    Arena *arena = arena_new();
    Unit *unit = ARENA_NEW(arena, Unit);
    *unit = (Unit){.arena = arena,
                   .preludes = arena_list(arena),
                   .includes = arena_list(arena),
                   .macros = arena_list(arena),
                   .functions = arena_list(arena),
                   .included_kernels = arena_list(arena),
                   .errors = arena_list(arena),
                   .facts = arena_pointer_map(arena),
                   .parse = ARENA_NEW(arena, Parse)};
    *unit->parse = (Parse){.index = clang_createIndex(0, 0),
                           .sources = arena_pointer_map(arena),
                           .types = arena_pointer_map(arena),
                           .decls = arena_own(arena, g_hash_table_new(hash_cursor, same_cursor),
                                              (GDestroyNotify)g_hash_table_unref),
                           .declared = arena_string_map(arena),
                           .main_expansions = arena_array(arena, sizeof(CXCursor)),
                           .other_expansions = arena_array(arena, sizeof(CXCursor))};
    return unit;
}

static Unit *run_clang_once(const char *path, const char *text, size_t length,
                            const char *const *options, bool fast, unsigned flags,
                            const Dialects *dialects)
{
    Unit *unit = unit_new();
    Parse *parse = unit->parse;
    GPtrArray *arguments = clang_arguments(unit, options, fast, dialects);
    FOR_EACH (char, argument, arguments) {
        if (g_ascii_strncasecmp(argument, "-cl-std=clc++", strlen("-cl-std=clc++")) == 0) {
            add_error(unit, (Span){0}, "C++ for OpenCL is not supported, only OpenCL C", false);
            return unit;
        }
    }
    if (path[0] == '-') // not an option
        path = arena_printf(unit->arena, "./%s", path);
    struct CXUnsavedFile files[] = {
        {path, text, length}, {EXTENSIONS_PATH, dialects->header->str, dialects->header->len}};
    if (clang_parseTranslationUnit2(parse->index, path, (const char *const *)arguments->pdata,
                                    (int)arguments->len, files, G_N_ELEMENTS(files), flags,
                                    &parse->translation) != CXError_Success) {
        add_error(unit, (Span){0}, "clang cannot parse this file with these compiler options",
                  false);
        return unit;
    }
    unit->main = parse_source(unit, clang_getFile(parse->translation, path));
    collect_errors(unit);
    return unit;
}

static Unit *run_clang(const char *path, const char *text, size_t length,
                       const char *const *options, bool fast, unsigned flags)
{
    enum { ATTEMPT_LIMIT = 8 };
    g_autoptr(GPtrArray) arguments = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) header = g_string_new(extensions);
    Dialects dialects = {arguments, header};
    for (int attempt = 1;; attempt++) {
        Unit *unit = run_clang_once(path, text, length, options, fast, flags, &dialects);
        if (!unit->errors->len || attempt == ATTEMPT_LIMIT ||
            !dialects_extend(&dialects, unit->errors))
            return unit;
        unit_free(unit);
    }
}

static void file_inclusion(Unit *unit, CXCursor cursor)
{
    Source *included = parse_source(unit, clang_getIncludedFile(cursor));
    if (!included || included->is_system)
        return;
    Span at = location_span(unit, clang_getCursorLocation(cursor));
    if (at.source) {
        Source *before = g_hash_table_lookup(at.source->included, GUINT_TO_POINTER(at.begin));
        at.source->includes_vary |= before && before != included;
        g_hash_table_insert(at.source->included, GUINT_TO_POINTER(at.begin), included);
    } else {
        g_ptr_array_add(unit->preludes, included);
    }
    if (included != unit->main && !g_ptr_array_find(unit->includes, included, NULL))
        g_ptr_array_add(unit->includes, included);
}

static void file_declaration(Unit *unit, CXCursor cursor)
{
    const char *name = parse_string(unit, clang_getCursorSpelling(cursor));
    GPtrArray *cursors = g_hash_table_lookup(unit->parse->declared, name);
    if (!cursors) {
        cursors = arena_list(unit->arena);
        g_hash_table_insert(unit->parse->declared, (void *)name, cursors);
    }
    CXCursor *copy = ARENA_NEW(unit->arena, CXCursor);
    *copy = cursor;
    g_ptr_array_add(cursors, copy);
}

static enum CXChildVisitResult file_cursor(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    Unit *unit = data;
    if (cursor.kind == CXCursor_InclusionDirective) {
        file_inclusion(unit, cursor);
    } else if (cursor.kind == CXCursor_MacroExpansion) {
        bool is_main = location_span(unit, clang_getCursorLocation(cursor)).source == unit->main;
        g_array_append_val(is_main ? unit->parse->main_expansions : unit->parse->other_expansions,
                           cursor);
    } else if (clang_isDeclaration(cursor.kind) &&
               !clang_Location_isInSystemHeader(clang_getCursorLocation(cursor))) {
        // The preprocessor's cursors come first, so all of them are in.
        file_expansions(unit, unit->parse->main_expansions);
        file_declaration(unit, cursor);
        if (cursor.kind == CXCursor_FunctionDecl && clang_isCursorDefinition(cursor)) {
            if (location_span(unit, clang_getCursorLocation(cursor)).source == unit->main)
                g_ptr_array_add(unit->functions, lift_decl(unit, cursor));
            else if (cursor_is_kernel(unit, cursor))
                g_ptr_array_add(unit->included_kernels, lift_decl(unit, cursor));
        }
        if (cursor.kind == CXCursor_EnumDecl)
            return CXChildVisit_Recurse;
    }
    return CXChildVisit_Continue;
}

static enum CXChildVisitResult file_only_inclusion(CXCursor cursor, CXCursor parent,
                                                   CXClientData data)
{
    return cursor.kind == CXCursor_InclusionDirective ? file_cursor(cursor, parent, data)
                                                      : CXChildVisit_Continue;
}

Unit *unit_check_syntax(const char *path, const char *text, size_t length,
                        const char *const *options, bool fast)
{
    return run_clang(path, text, length, options, fast, CXTranslationUnit_None);
}

Unit *unit_parse(const char *path, const char *text, size_t length, const char *const *options,
                 bool fast)
{
    Unit *unit =
        run_clang(path, text, length, options, fast, CXTranslationUnit_DetailedPreprocessingRecord);
    if (unit->main)
        clang_visitChildren(clang_getTranslationUnitCursor(unit->parse->translation),
                            unit->errors->len ? file_only_inclusion : file_cursor, unit);
    if (unit->errors->len)
        return unit;
    file_expansions(unit, unit->parse->main_expansions);
    FOR_EACH (Decl, function, unit->functions) {
        if (function_body(function))
            continue;
        add_error(unit, function->name_span,
                  arena_printf(unit->arena,
                               "the statements and operators of '%s' nest more than %d deep",
                               function->name, TREE_DEPTH_LIMIT),
                  false);
        g_ptr_array_set_size(unit->functions, 0);
    }
    return unit;
}

void unit_free(Unit *unit)
{
    clang_disposeTranslationUnit(unit->parse->translation);
    clang_disposeIndex(unit->parse->index);
    arena_free(unit->arena);
}

char *front_clang_version(void)
{
    CXString version = clang_getClangVersion();
    char *text = g_strdup(clang_getCString(version));
    clang_disposeString(version);
    return text;
}
