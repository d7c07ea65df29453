#include "passes/edit/helpers.h"

#include "passes/config/macros.h"
#include "passes/edit/layout.h"
#include "passes/edit/names.h"
#include "passes/edit/wrap.h"

#include <string.h>

#define BLOCK_START                                                                                \
    "// Added by clrewrite. Build with -DCLREWRITE_FAST=1 or =0 to force its fast paths on or "    \
    "off.\n"
#define BLOCK_END "// End of clrewrite's helpers, edition " HELPER_EDITION "."
#define MARK "CLRW" HELPER_EDITION "_HAS_"
#define EVERYWHERE "CLRW" HELPER_EDITION "_EVERYWHERE"

// Who reads a piece of code. A device never sees the helpers of a fast path that it leaves out.
typedef enum { READ_BY_NONE, READ_BY_GPU, READ_BY_ANY, READ_BY_ALL } Readers;

typedef struct {
    Catalogue *catalogue;
    GPtrArray *helpers;  // of Helper: each after those that it names
    GHashTable *readers; // Helper -> Readers
    GPtrArray *watched;  // of char *: the words that a host's macros must leave alone
} Needs;

static Needs needs_new(Catalogue *catalogue)
{
    Arena *arena = catalogue->arena;
    Needs needs = {catalogue, arena_list(arena), arena_pointer_map(arena), arena_list(arena)};
    // The analyses took these at their word too.
    static const char *const types[] = {"char", "uchar", "short", "ushort", "int",
                                        "uint", "long",  "ulong", "float"};
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        g_ptr_array_add(needs.watched, (void *)types[i]);
    return needs;
}

static Readers readers_of(const Needs *needs, const Helper *helper)
{
    return (Readers)GPOINTER_TO_INT(g_hash_table_lookup(needs->readers, helper));
}

static void watch(Needs *needs, const char *word)
{
    if (!g_ptr_array_find_with_equal_func(needs->watched, word, g_str_equal, NULL))
        g_ptr_array_add(needs->watched, (void *)word);
}

// Drivers make macros of their own of built-in functions and size_t, so those cannot be watched.
static void watch_words(Needs *needs, const char *text)
{
    size_t length;
    for (const char *word = text; (word = next_word(word, &length)); word += length) {
        g_autofree char *name = g_strndup(word, length);
        bool is_lane = word > text && word[-1] == '.';
        bool is_attribute = word > text + 2 && g_str_has_prefix(word - 3, "_((") && *word != '_';
        if (is_lane || is_attribute || (names_number_type(name) && !g_str_has_prefix(name, "half")))
            watch(needs, arena_text(needs->catalogue->arena, word, length));
    }
}

static void need_helper(Needs *needs, const Helper *helper, Readers readers);

static const Helper *helper_at(Needs *needs, const char *word, size_t length)
{
    g_autofree char *name = name_is_generated(word) ? g_strndup(word, length) : NULL;
    return name ? catalogue_find(needs->catalogue, name) : NULL;
}

// A macro may paste one of its arguments onto the start of a helper's name.
static void need_pasted(Needs *needs, const Helper *macro, const char *arguments, Readers readers)
{
    const char *end = arguments + strcspn(arguments, ";");
    size_t length, rest;
    for (const char *stem = macro->text; (stem = next_word(stem, &length)); stem += length) {
        if (!name_is_generated(stem) || !g_str_has_prefix(stem + length, "##"))
            continue;
        for (const char *word = arguments; (word = next_word(word, &rest)) && word < end;
             word += rest) {
            g_autofree char *name = g_strdup_printf("%.*s%.*s", (int)length, stem, (int)rest, word);
            const Helper *helper = catalogue_find(needs->catalogue, name);
            if (helper)
                need_helper(needs, helper, readers);
        }
    }
}

static void need_names(Needs *needs, const char *text, const char *end, Readers readers)
{
    size_t length;
    for (; text < end && (text = next_word(text, &length)) && text < end; text += length) {
        const Helper *helper = helper_at(needs, text, length);
        if (helper)
            need_helper(needs, helper, readers);
        if (helper && helper->is_macro)
            need_pasted(needs, helper, text + length, readers);
    }
}

static void need_helper(Needs *needs, const Helper *helper, Readers readers)
{
    Readers before = readers_of(needs, helper);
    if (before >= readers)
        return;
    g_hash_table_insert(needs->readers, (void *)helper, GINT_TO_POINTER(readers));
    need_names(needs, helper->text, helper->text + strlen(helper->text), readers);
    if (before == READ_BY_NONE)
        g_ptr_array_add(needs->helpers, (void *)helper);
}

// What lies between a switch's #if and its #else or #endif is read only where the switch is on.
static void need_for_code(Needs *needs, const char *text)
{
    Readers readers = READ_BY_ALL;
    int depth = 0;
    for (const char *end; *(text += strspn(text, " \t\r\n")); text = end) {
        end = text + strcspn(text, "\r\n");
        bool ends = g_str_has_prefix(text, "#endif");
        if (depth == 1 && (ends || g_str_has_prefix(text, "#el"))) {
            depth = 0;
            readers = READ_BY_ALL;
        } else if (depth) {
            depth += g_str_has_prefix(text, "#if") - ends;
        } else if (g_str_has_prefix(text, "#if " SWITCH_PREFIX)) {
            depth = 1;
            readers = g_str_has_prefix(text, "#if " SWITCH_GPU) ? READ_BY_GPU : READ_BY_ANY;
        }
        need_names(needs, text, end, readers);
    }
}

static void append_helper(GString *block, const Helper *helper)
{
    if (helper->is_macro)
        g_string_append(block, helper->text);
    else
        g_string_append_printf(block, "#ifndef " MARK "%s\n#define " MARK "%s\n%s#endif\n",
                               strchr(helper->name, '_') + 1, strchr(helper->name, '_') + 1,
                               helper->text);
}

static void append_switches(GString *block, Needs *needs)
{
    Arena *arena = needs->catalogue->arena;
    FOR_EACH (const Helper, helper, needs->helpers)
        watch_words(needs, helper->text);
    g_autoptr(GString) text = g_string_new(catalogue_find(needs->catalogue, SWITCH_GPU)->text);
    const char *test =
        arena_printf(arena, "#if defined(%s)", arena_join(arena, ") || defined(", needs->watched));
    g_string_replace(text, "#if @watched@", wrap_lines(arena, test), 1);
    g_string_append_printf(block, "#undef " SWITCH_GPU "\n#undef " SWITCH_ANY "\n%s", text->str);
}

// Macros cost nothing, and conditions may name them, so all devices read them.
static void append_helpers(GString *block, const Needs *needs, Readers readers, const char *test)
{
    g_autoptr(GString) text = g_string_new(NULL);
    FOR_EACH (const Helper, helper, needs->helpers)
        if ((helper->is_macro ? READ_BY_ALL : readers_of(needs, helper)) == readers)
            append_helper(text, helper);
    if (text->len && test)
        g_string_append_printf(block, "#if %s\n%s#endif\n", test, text->str);
    else
        g_string_append(block, text->str);
}

static Needs need_everything(Catalogue *catalogue)
{
    Needs needs = needs_new(catalogue);
    FOR_EACH (const Helper, helper, catalogue->helpers)
        if (name_is_generated(helper->name))
            need_helper(&needs, helper, READ_BY_GPU);
    return needs;
}

char *helpers_header(void)
{
    g_autoptr(Arena) arena = arena_new();
    Needs needs = need_everything(catalogue_new(arena));
    GString *text = g_string_new("// clrewrite's helpers, edition " HELPER_EDITION
                                 ", for kernels that were rewritten with --helpers.\n");
    append_switches(text, &needs);
    append_helpers(text, &needs, READ_BY_ALL, NULL);
    append_helpers(text, &needs, READ_BY_GPU, SWITCH_GPU " || defined(" EVERYWHERE ")");
    return g_string_free(text, FALSE);
}

static void append_include(GString *block, Needs *needs, const char *header)
{
    bool is_everywhere = false;
    FOR_EACH (const Helper, helper, needs->helpers) {
        is_everywhere |= !helper->is_macro && readers_of(needs, helper) > READ_BY_GPU;
        if (helper->is_open)
            append_helper(block, helper);
    }
    g_string_append_printf(block, "%s#include \"%s\"\n",
                           is_everywhere ? "#define " EVERYWHERE "\n" : "", header);
    FOR_EACH (const Helper, helper, needs->catalogue->helpers)
        watch_words(needs, helper->text);
}

// The macros that the kernel is known to use are hidden from the block, and so cost no fast path.
static void hide_macros(GString *block, const Needs *needs, Unit *unit)
{
    FOR_EACH (const char, name, macro_names(unit)) {
        bool is_parameter_name =
            g_str_has_suffix(name, "_") && *name != '_' && strstr(block->str, name);
        if (!is_parameter_name &&
            !g_ptr_array_find_with_equal_func(needs->watched, name, g_str_equal, NULL))
            continue;
        g_string_prepend(block, arena_printf(unit->arena, "#pragma push_macro(\"%s\")\n#undef %s\n",
                                             name, name));
        g_string_append_printf(block, "#pragma pop_macro(\"%s\")\n", name);
    }
}

// After the comments that open the file, unless they belong to the first declaration.
static unsigned block_offset(Source *source)
{
    unsigned offset = source_text_start(source), end = offset;
    FOR_EACH_TOKEN (token, ((Span){source, 0, source->length})) {
        unsigned start = source_line_start(source, token->begin);
        bool follows_blank_line = start > end + strlen(source_line_end_style(source));
        if (follows_blank_line && layout_starts_line(source, token->begin))
            offset = start;
        if (token->kind != TOKEN_COMMENT)
            break;
        end = token->end;
    }
    return offset;
}

// The block that the file starts with; or an empty span where one can go.
static Span block_span(Source *source)
{
    unsigned offset = block_offset(source);
    const char *start = source->text + offset, *end = strstr(start, BLOCK_END);
    const char *first_end = strstr(start, "// End of clrewrite's helpers");
    bool is_ours =
        end && end == first_end && strncmp(start, BLOCK_START, strlen(BLOCK_START) - 1) == 0;
    return (Span){source, offset,
                  is_ours ? (unsigned)(end + strlen(BLOCK_END) - source->text) : offset};
}

void helpers_update(Edits *edits, Unit *unit, const char *header)
{
    Span old = block_span(unit->main);
    Needs needs = needs_new(unit_catalogue(unit));
    bool has_switch = old.end > old.begin;
    FOR_EACH (const char, text, edits_texts(edits)) {
        need_for_code(&needs, text);
        has_switch |= strstr(text, SWITCH_PREFIX) != NULL;
    }
    if (!has_switch && !needs.helpers->len)
        return;
    need_for_code(&needs, unit->main->text + old.end);
    if (unit_mentions(unit, "double")) // a device without it may define it as an error
        watch(&needs, "double");

    g_autoptr(GString) block = g_string_new(NULL);
    if (header) {
        append_include(block, &needs, header);
    } else {
        append_switches(block, &needs);
        append_helpers(block, &needs, READ_BY_ALL, NULL);
        append_helpers(block, &needs, READ_BY_ANY, SWITCH_ANY);
        append_helpers(block, &needs, READ_BY_GPU, SWITCH_GPU);
    }
    hide_macros(block, &needs, unit);
    g_string_append(g_string_prepend(block, BLOCK_START), BLOCK_END);
    if (old.end > old.begin)
        edits_replace(edits, old, block->str);
    else
        edits_insert(edits, old.begin, g_string_append(block, "\n\n")->str);
}
