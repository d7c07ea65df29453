#include "passes/edit/helpers.h"

#include "passes/edit/layout.h"

#include <string.h>

#define BLOCK_START                                                                                \
    "// Added by clrewrite. Build with -DCLREWRITE_FAST=1 or =0 to force its fast paths on or "    \
    "off.\n"
#define BLOCK_END "// End of clrewrite's helpers.\n"

// CMake turns helpers/NAME.cl into the array helper_NAME.
#include "helper_texts.h"

typedef struct {
    const char *name; // guards it, since outputs get concatenated
    const unsigned char *text;
    HelperSet needs;   // earlier helpers
    bool is_for_speed; // a device without fast paths never sees it
    const char *space; // for a text that is a template: what @space@ stands for
} HelperText;

#define WORDS HELPER_BIT(HELPER_WORDS)

static const HelperText helper_texts[HELPER_COUNT] = {
    [HELPER_SWITCHES] = {"SWITCHES", helper_switches, 0, false, NULL},
    [HELPER_MACRO_TESTS] = {"MACRO_TESTS", helper_macro_tests, 0, false, NULL},
    [HELPER_WORDS] = {"WORDS", helper_words, 0, true, NULL},
    [HELPER_LOAD_GLOBAL] = {"LOAD_GLOBAL", helper_load, WORDS, true, "global"},
    [HELPER_LOAD_CONSTANT] = {"LOAD_CONSTANT", helper_load, WORDS, true, "constant"},
    [HELPER_STORE] = {"STORE", helper_store, WORDS, true, NULL},
    [HELPER_SEARCH] = {"SEARCH", helper_search, WORDS, true, NULL},
    [HELPER_ZERO] = {"ZERO", helper_zero, 0, true, NULL},
    [HELPER_BYTE] = {"BYTE", helper_byte, 0, false, NULL},
    [HELPER_GROUP] = {"GROUP", helper_group, 0, true, NULL},
    [HELPER_STAGE] = {"STAGE", helper_stage, WORDS | HELPER_BIT(HELPER_GROUP), true, NULL},
    [HELPER_ALIGNED] = {"ALIGNED", helper_aligned, 0, false, NULL},
    [HELPER_COPY] = {"COPY", helper_copy, 0, true, NULL},
};

// After the comments that open the file, unless they belong to the first declaration.
static unsigned block_offset(Source *source)
{
    const char *earlier = strstr(source->text, "// End of clrewrite's helpers.");
    if (earlier && !source_branch_at(source, (unsigned)(earlier - source->text)))
        return (unsigned)(earlier - source->text);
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

static void append_helper(GString *block, const HelperText *helper, const char *fast)
{
    g_autoptr(GString) text = g_string_new((const char *)helper->text);
    if (helper->space)
        g_string_replace(text, "@space@", helper->space, 0);
    if (helper->is_for_speed)
        g_string_append_printf(block, "#if %s && !defined(CLRW_HAS_%s)\n", fast, helper->name);
    else
        g_string_append_printf(block, "#ifndef CLRW_HAS_%s\n", helper->name);
    g_string_append_printf(block, "#define CLRW_HAS_%s\n%s#endif\n", helper->name, text->str);
}

void helpers_add(Edits *edits, Unit *unit, HelperSet helpers, const char *fast)
{
    helpers |= HELPER_BIT(HELPER_SWITCHES);
    for (int helper = HELPER_COUNT; helper-- > 0;)
        if (helpers & HELPER_BIT(helper))
            helpers |= helper_texts[helper].needs;

    Source *source = unit->main;
    unsigned offset = block_offset(source);
    g_autofree char *earlier = g_strndup(source->text, offset);
    g_autoptr(GString) block = g_string_new(NULL);
    for (int helper = 0; helper < HELPER_COUNT; helper++) {
        const HelperText *text = &helper_texts[helper];
        g_autofree char *guard =
            text->is_for_speed ? g_strdup_printf("%s && !defined(CLRW_HAS_%s)", fast, text->name)
                               : g_strdup_printf("#ifndef CLRW_HAS_%s", text->name);
        if ((helpers & HELPER_BIT(helper)) && !strstr(earlier, guard))
            append_helper(block, text, fast);
    }
    if (!strstr(earlier, "#define CLRW_HAS_SWITCHES"))
        g_string_append(g_string_prepend(block, BLOCK_START), BLOCK_END "\n");
    if (block->len)
        edits_insert(edits, offset, block->str);
}
