// Lifts declarations, each once.
#include "passes/front/parse.h"

#include <string.h>

static DeclKind decl_kind(CXCursor cursor)
{
    switch (cursor.kind) {
    case CXCursor_FunctionDecl:
        return DECL_FUNCTION;
    case CXCursor_ParmDecl:
        return DECL_PARAMETER;
    case CXCursor_VarDecl:
        return DECL_VARIABLE;
    case CXCursor_EnumConstantDecl:
        return DECL_ENUMERATOR;
    case CXCursor_LabelStmt:
        return DECL_LABEL;
    default:
        return DECL_TYPE;
    }
}

typedef struct {
    Unit *unit;
    bool found;
} KernelSearch;

static enum CXChildVisitResult find_kernel_word(CXCursor child, CXCursor parent, CXClientData data)
{
    (void)parent;
    KernelSearch *search = data;
    if (!clang_isAttribute(child.kind))
        return CXChildVisit_Break; // attributes come first
    Span word = spelling_span(search->unit, clang_getCursorLocation(child));
    if (word.source) {
        const char *text = word.source->text + word.begin;
        search->found |= g_str_has_prefix(text + strspn(text, "_"), "kernel");
    }
    return CXChildVisit_Continue;
}

bool cursor_is_kernel(Unit *unit, CXCursor function)
{
    KernelSearch search = {unit, false};
    if (clang_Cursor_hasAttrs(function))
        clang_visitChildren(function, find_kernel_word, &search);
    return search.found;
}

static void lift_function(Unit *unit, Decl *function, CXCursor cursor)
{
    function->type = lift_type(unit, clang_getCursorResultType(cursor));
    function->is_builtin = !clang_isCursorDefinition(cursor) &&
                           !g_hash_table_contains(unit->parse->declared, function->name);
    function->is_kernel = !function->is_builtin && cursor_is_kernel(unit, cursor);
    function->parameters = arena_list(unit->arena);
    function->locals = arena_list(unit->arena);
    for (int i = 0; !function->is_builtin && i < clang_Cursor_getNumArguments(cursor); i++) {
        Decl *parameter = lift_decl(unit, clang_Cursor_getArgument(cursor, (unsigned)i));
        parameter->function = function;
        g_ptr_array_add(function->parameters, parameter);
    }
}

static void set_value(Decl *decl, CXCursor cursor)
{
    if (decl->kind == DECL_ENUMERATOR) {
        decl->has_value = true;
        decl->value = clang_getEnumConstantDeclValue(cursor);
    } else if (decl->kind == DECL_VARIABLE && decl->type->space == SPACE_CONSTANT &&
               decl->type->kind == TYPE_INTEGER) {
        decl->has_value = cursor_integer(cursor, &decl->value);
    }
}

Decl *lift_decl(Unit *unit, CXCursor cursor)
{
    if (cursor.kind != CXCursor_LabelStmt) {
        CXCursor definition = clang_getCursorDefinition(cursor);
        cursor = clang_Cursor_isNull(definition) ? clang_getCanonicalCursor(cursor) : definition;
    }
    Decl *decl = g_hash_table_lookup(unit->parse->decls, &cursor);
    if (decl)
        return decl;
    decl = ARENA_NEW(unit->arena, Decl);
    CXCursor *key = ARENA_NEW(unit->arena, CXCursor);
    *key = cursor;
    g_hash_table_insert(unit->parse->decls, key, decl);

    decl->cursor = key;
    decl->kind = decl_kind(cursor);
    decl->name = parse_string(unit, clang_getCursorSpelling(cursor));
    decl->name_span = location_span(unit, clang_getCursorLocation(cursor));
    decl->name_span.end += (unsigned)strlen(decl->name);
    if (decl->name_span.source)
        decl->name_span.end = MIN(decl->name_span.end, decl->name_span.source->length);
    decl->span = span_widened(range_span(unit, clang_getCursorExtent(cursor)));
    decl->type = lift_type(unit, clang_getCursorType(cursor));
    if (decl->kind == DECL_PARAMETER)
        decl->type = type_decayed(unit, decl->type);
    if (decl->kind == DECL_FUNCTION)
        lift_function(unit, decl, cursor);
    set_value(decl, cursor);
    return decl;
}

GPtrArray *unit_declarations(Unit *unit, const char *name)
{
    GPtrArray *cursors = g_hash_table_lookup(unit->parse->declared, name);
    if (!cursors)
        return NULL;
    file_expansions(unit, unit->parse->other_expansions);
    GPtrArray *decls = arena_list(unit->arena);
    FOR_EACH (CXCursor, cursor, cursors) {
        // An enumerator's value depends on those before it.
        bool is_enumerator = cursor->kind == CXCursor_EnumConstantDecl;
        g_ptr_array_add(
            decls,
            lift_decl(unit, is_enumerator ? clang_getCursorSemanticParent(*cursor) : *cursor));
    }
    return decls;
}

static enum CXChildVisitResult find_variable(CXCursor cursor, CXCursor parent, CXClientData unused)
{
    (void)parent;
    (void)unused;
    CXType type = clang_getCanonicalType(clang_getCursorType(cursor));
    bool is_variable = cursor.kind == CXCursor_VarDecl && type.kind != CXType_Invalid &&
                       clang_getAddressSpace(type) == SPACE_GLOBAL &&
                       !clang_isConstQualifiedType(type);
    return is_variable ? CXChildVisit_Break : CXChildVisit_Recurse;
}

bool unit_has_variables(Unit *unit)
{
    return clang_visitChildren(clang_getTranslationUnitCursor(unit->parse->translation),
                               find_variable, NULL);
}

GPtrArray *unit_declared_names(Unit *unit)
{
    GPtrArray *names = arena_list(unit->arena);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, unit->parse->declared);
    for (void *name; g_hash_table_iter_next(&iterator, &name, NULL);)
        g_ptr_array_add(names, name);
    return names;
}

// The attribute's arguments are not children of its cursor, but clang prints them.
bool function_required_group_size(Decl *function, int64_t sizes[3])
{
    static const char attribute[] = "reqd_work_group_size(";
    CXCursor cursor = *(CXCursor *)function->cursor;
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(cursor);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, 1);
    const char *text =
        parse_string(function->span.source->unit, clang_getCursorPrettyPrinted(cursor, policy));
    clang_PrintingPolicy_dispose(policy);
    const char *at = strstr(text, attribute);
    if (!at)
        return false;
    at += strlen(attribute);
    for (int i = 0; i < 3; i++) {
        char *end;
        sizes[i] = g_ascii_strtoll(at + strspn(at, " ("), &end, 10);
        at = end + strspn(end, "UL)");
        if (sizes[i] <= 0 || (i < 2 && *at++ != ','))
            return false;
    }
    return true;
}
