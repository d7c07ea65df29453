// Finds the conditions under which a pass declines, and makes each one breakable at run time.
//
// Usage: clrewrite-instrument FILE.c COMPILER-OPTION...
// Edits the file in place, and prints a line for each condition. A condition is known by what it
// leads to, a reason in words for --explain, so nothing here goes stale when the code changes. Each
// side of an `||` counts by itself.
#include <clang-c/Index.h>
#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct {
    unsigned offset;
    char *text;
} Insertion;

typedef struct {
    const char *path;
    GString *source;
    GArray *insertions; // of Insertion
} File;

static enum CXChildVisitResult append_child(CXCursor child, CXCursor parent G_GNUC_UNUSED,
                                            CXClientData children)
{
    g_array_append_val((GArray *)children, child);
    return CXChildVisit_Continue;
}

static GArray *children_of(CXCursor cursor)
{
    GArray *children = g_array_new(FALSE, FALSE, sizeof(CXCursor));
    clang_visitChildren(cursor, append_child, children);
    return children;
}

#define CHILD(children, index) g_array_index(children, CXCursor, index)

static bool spelling_matches(CXCursor cursor, const char *pattern)
{
    CXString spelling = clang_getCursorSpelling(cursor);
    bool matches = g_regex_match_simple(pattern, clang_getCString(spelling), 0, 0);
    clang_disposeString(spelling);
    return matches;
}

static bool gives_reason(CXCursor cursor)
{
    if (cursor.kind == CXCursor_StringLiteral)
        return spelling_matches(cursor, "^\"[^{}=#]*[a-z]+ [a-z]+ [a-z]+[^{}=]*$");
    if (cursor.kind == CXCursor_DeclRefExpr) { // a reason that has a name
        CXCursor variable = clang_getCursorReferenced(cursor);
        return clang_Cursor_hasVarDeclGlobalStorage(variable) == 1 && gives_reason(variable);
    }
    bool has_own_condition = clang_isStatement(cursor.kind) &&
                             cursor.kind != CXCursor_CompoundStmt &&
                             cursor.kind != CXCursor_ReturnStmt;
    bool is_other_text =
        cursor.kind == CXCursor_CallExpr &&
        spelling_matches(cursor, "^(pass_(finding|note)|lines_|report_|remark_wid)");
    g_autoptr(GArray) children = children_of(cursor);
    for (guint i = 0; i < children->len && !has_own_condition && !is_other_text; i++)
        if (gives_reason(CHILD(children, i)))
            return true;
    return false;
}

// `passing` is the value with which the condition does not decline.
static void make_breakable(File *file, CXCursor condition, bool passing)
{
    enum CXBinaryOperatorKind joiner = passing ? CXBinaryOperator_LAnd : CXBinaryOperator_LOr;
    if (clang_getCursorBinaryOperatorKind(condition) == joiner) {
        g_autoptr(GArray) sides = children_of(condition);
        make_breakable(file, CHILD(sides, 0), passing);
        make_breakable(file, CHILD(sides, 1), passing);
        return;
    }
    CXSourceRange range = clang_getCursorExtent(condition);
    unsigned line = 0, column = 0, begin = 0, end = 0;
    clang_getExpansionLocation(clang_getRangeStart(range), NULL, &line, &column, &begin);
    clang_getExpansionLocation(clang_getRangeEnd(range), NULL, NULL, NULL, &end);
    if (end <= begin) // inside a macro
        return;
    g_autofree char *name = g_strdup_printf("%s:%u:%u", file->path, line, column);
    Insertion ends[] = {{begin, g_strdup_printf("breakable(\"%s\", %d, ", name, passing)},
                        {end, g_strdup(")")}};
    g_array_append_vals(file->insertions, ends, 2);
    g_autofree char *text = g_strndup(file->source->str + begin, end - begin);
    printf("%s %s\n", name, g_strdelimit(text, "\n", ' '));
}

static enum CXChildVisitResult visit(CXCursor cursor, CXCursor parent, CXClientData file)
{
    if (parent.kind == CXCursor_TranslationUnit &&
        !clang_Location_isFromMainFile(clang_getCursorLocation(cursor)))
        return CXChildVisit_Continue;
    if (cursor.kind != CXCursor_IfStmt && cursor.kind != CXCursor_ConditionalOperator)
        return CXChildVisit_Recurse;
    g_autoptr(GArray) parts = children_of(cursor);
    bool if_true = gives_reason(CHILD(parts, 1));
    bool if_false = parts->len > 2 && gives_reason(CHILD(parts, 2));
    // A choice between two reasons declines either way.
    if (if_true != if_false || (if_true && cursor.kind == CXCursor_IfStmt))
        make_breakable(file, CHILD(parts, 0), !if_true);
    return CXChildVisit_Recurse;
}

static int later_first(const void *a, const void *b)
{
    return (int)((const Insertion *)b)->offset - (int)((const Insertion *)a)->offset;
}

int main(int argc, char **argv)
{
    char *text = NULL;
    if (argc < 2 || !g_file_get_contents(argv[1], &text, NULL, NULL))
        g_error("usage: clrewrite-instrument FILE.c COMPILER-OPTION...");
    File file = {argv[1], g_string_new(text), g_array_new(FALSE, FALSE, sizeof(Insertion))};
    CXTranslationUnit unit = clang_parseTranslationUnit(
        clang_createIndex(0, 1), file.path, (const char *const *)argv + 2, argc - 2, NULL, 0, 0);
    if (!unit || clang_getNumDiagnostics(unit))
        g_error("%s does not parse", file.path);
    clang_visitChildren(clang_getTranslationUnitCursor(unit), visit, &file);
    g_array_sort(file.insertions, later_first);
    for (guint i = 0; i < file.insertions->len; i++) {
        Insertion insertion = g_array_index(file.insertions, Insertion, i);
        g_string_insert(file.source, insertion.offset, insertion.text);
    }
    g_string_prepend(file.source, "#include \"testsuite/mutation/breakable.h\"\n#line 1\n");
    return !g_file_set_contents(file.path, file.source->str, -1, NULL);
}
