// Lifts clang's types.
#include "passes/front/parse.h"

#include <string.h>

const Type void_type = {.kind = TYPE_VOID, .spelling = "void"};

static TypeKind type_kind(CXType canonical)
{
    switch (canonical.kind) {
    case CXType_Void:
        return TYPE_VOID;
    case CXType_Bool:
        return TYPE_BOOL;
    case CXType_Char_U:
    case CXType_UChar:
    case CXType_UShort:
    case CXType_UInt:
    case CXType_ULong:
    case CXType_Char_S:
    case CXType_SChar:
    case CXType_Short:
    case CXType_Int:
    case CXType_Long:
    case CXType_Enum:
        return TYPE_INTEGER;
    case CXType_Half:
    case CXType_Float16:
    case CXType_Float:
    case CXType_Double:
        return TYPE_FLOAT;
    case CXType_Vector:
    case CXType_ExtVector:
        return TYPE_VECTOR;
    case CXType_Pointer:
        return TYPE_POINTER;
    case CXType_ConstantArray:
    case CXType_IncompleteArray:
        return TYPE_ARRAY;
    case CXType_Record:
        return TYPE_RECORD;
    case CXType_OCLEvent:
        return TYPE_EVENT;
    case CXType_OCLSampler:
        return TYPE_SAMPLER;
    default:
        return canonical.kind >= CXType_OCLImage1dRO && canonical.kind <= CXType_OCLImage3dRW
                   ? TYPE_IMAGE
                   : TYPE_OTHER;
    }
}

static bool is_signed(CXType canonical)
{
    if (canonical.kind == CXType_Enum)
        canonical = clang_getCanonicalType(
            clang_getEnumDeclIntegerType(clang_getTypeDeclaration(canonical)));
    return canonical.kind >= CXType_Char_S && canonical.kind <= CXType_Long;
}

// Peels typedefs one at a time, which unlike canonicalising keeps those of the element.
static CXType peel(Unit *unit, CXType type, bool *is_pointer_sized)
{
    static const char *const pointer_sized[] = {"size_t", "ptrdiff_t", "intptr_t", "uintptr_t",
                                                NULL};
    while (type.kind == CXType_Elaborated || type.kind == CXType_Typedef) {
        if (type.kind == CXType_Elaborated) {
            type = clang_Type_getNamedType(type);
            continue;
        }
        if (g_strv_contains(pointer_sized, parse_string(unit, clang_getTypedefName(type))))
            *is_pointer_sized = true;
        type = clang_getTypedefDeclUnderlyingType(clang_getTypeDeclaration(type));
    }
    CXType canonical = clang_getCanonicalType(type);
    return type.kind == canonical.kind ? type : canonical;
}

typedef struct {
    Unit *unit;
    Type *record;
} FieldVisit;

static enum CXVisitorResult add_field(CXCursor cursor, CXClientData data)
{
    const FieldVisit *visit = data;
    Field *field = ARENA_NEW(visit->unit->arena, Field);
    const char *name = parse_string(visit->unit, clang_getCursorSpelling(cursor));
    field->name = strchr(name, '(') ? "" : name; // "(anonymous union at ...)"
    field->type = lift_type(visit->unit, clang_getCursorType(cursor));
    field->offset = clang_Cursor_getOffsetOfField(cursor) / 8;
    visit->record->size_varies |= field->type->size_varies;
    g_ptr_array_add(visit->record->fields, field);
    return CXVisit_Continue;
}

// Clang keeps an array's qualifiers on the array or on its element, as it happens.
static const Type *qualified_like(Unit *unit, const Type *element, const Type *array)
{
    Type *copy = ARENA_NEW(unit->arena, Type);
    *copy = *element;
    copy->space = array->space;
    copy->is_const |= array->is_const;
    copy->is_volatile |= array->is_volatile;
    if (copy->kind == TYPE_ARRAY)
        copy->element = qualified_like(unit, copy->element, array);
    return copy;
}

static void lift_parts(Unit *unit, Type *type, CXType peeled)
{
    if (type->kind == TYPE_POINTER) {
        type->element = lift_type(unit, clang_getPointeeType(peeled));
    } else if (type->kind == TYPE_ARRAY || type->kind == TYPE_VECTOR) {
        type->count = MAX(clang_getNumElements(peeled), 0);
        type->element = qualified_like(unit, lift_type(unit, clang_getElementType(peeled)), type);
        type->size_varies |= type->element->size_varies;
    } else if (type->kind == TYPE_RECORD) {
        type->is_union = clang_getTypeDeclaration(peeled).kind == CXCursor_UnionDecl;
        type->fields = arena_list(unit->arena);
        clang_Type_visitFields(peeled, add_field, &(FieldVisit){unit, type});
    }
}

const Type *lift_type(Unit *unit, CXType clang_type)
{
    if (clang_type.kind == CXType_Invalid)
        return &void_type;
    // libclang has no hash for types; clang_equalTypes() compares this word.
    void *identity = clang_type.data[0];
    Type *type = g_hash_table_lookup(unit->parse->types, identity);
    if (type)
        return type;
    type = ARENA_NEW(unit->arena, Type);
    g_hash_table_insert(unit->parse->types, identity, type);

    CXType canonical = clang_getCanonicalType(clang_type);
    unsigned space = clang_getAddressSpace(canonical);
    type->kind = type_kind(canonical);
    type->space = space <= SPACE_GENERIC ? (Space)space : SPACE_GENERIC;
    type->is_const = clang_isConstQualifiedType(canonical);
    type->is_volatile = clang_isVolatileQualifiedType(canonical);
    type->is_restrict = clang_isRestrictQualifiedType(canonical);
    type->is_signed = is_signed(canonical);
    type->spelling = parse_string(unit, clang_getTypeSpelling(clang_type));
    type->size_varies = type->kind == TYPE_POINTER || type->kind == TYPE_BOOL;
    if (type->kind != TYPE_VOID && type->kind != TYPE_OTHER) {
        type->size = MAX(clang_Type_getSizeOf(clang_type), 0);
        type->align = MAX(clang_Type_getAlignOf(clang_type), 0);
    }
    lift_parts(unit, type, peel(unit, clang_type, &type->size_varies));
    return type;
}

const Type *type_decayed(Unit *unit, const Type *type)
{
    if (type->kind != TYPE_ARRAY)
        return type;
    Type *pointer = ARENA_NEW(unit->arena, Type);
    *pointer = (Type){.kind = TYPE_POINTER,
                      .space = SPACE_PRIVATE,
                      .size_varies = true,
                      .size = 8,
                      .align = 8,
                      .element = type->element,
                      .spelling = arena_printf(unit->arena, "%s *", type->element->spelling)};
    return pointer;
}

bool names_number_type(const char *word)
{
    static const char *const scalars[] = {"char", "uchar", "short", "ushort", "int",   "uint",
                                          "long", "ulong", "half",  "float",  "double"};
    static const char *const lanes[] = {"", "2", "3", "4", "8", "16", NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(scalars); i++)
        if (*word == *scalars[i] && g_str_has_prefix(word, scalars[i]) &&
            g_strv_contains(lanes, word + strlen(scalars[i])))
            return true;
    return false;
}
