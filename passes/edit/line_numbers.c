#include "passes/edit/line_numbers.h"

#include "passes/edit/layout.h"
#include "passes/edit/text.h"

#include <string.h>

static bool may_use_line(Source *source)
{
    if (strstr(source->text, "__LINE__"))
        return true;
    FOR_EACH (const Directive, directive, source_directives(source)) {
        if (directive->kind == DIRECTIVE_INCLUDE && !directive->is_active)
            return true;
    }
    return false;
}

bool line_numbers_matter(Unit *unit)
{
    FOR_EACH (Source, source, unit->includes) {
        if (may_use_line(source))
            return true;
    }
    // A host may define any of its macros in terms of __LINE__.
    return unit->macros->len > 0 || may_use_line(unit->main);
}

static unsigned physical_line(Source *source, unsigned offset)
{
    static const char texts;
    GHashTable *cache = unit_cache(source->unit, &texts);
    Text *text = g_hash_table_lookup(cache, source);
    if (!text) {
        text = arena_own(source->unit->arena,
                         text_new_file(source->path, source->text, source->length),
                         (GDestroyNotify)text_free);
        g_hash_table_insert(cache, source, text);
    }
    return text_place(text, offset).line;
}

static unsigned presumed_line(Source *source, unsigned offset)
{
    unsigned line = physical_line(source, offset);
    for (unsigned i = source_directive_index(source, offset); i-- > 0;) {
        const Directive *directive = source->directives->pdata[i];
        if (directive->kind != DIRECTIVE_LINE || !directive->is_active)
            continue;
        const char *number = directive->keyword; // as in `# 12 "file"`
        if (!g_ascii_isdigit(*number))
            number = ((const Token *)directive->words->pdata[0])->text;
        return (unsigned)g_ascii_strtoull(number, NULL, 10) + line -
               physical_line(source, directive->span.end) - 1;
    }
    return line;
}

const char *line_directive(Source *source, unsigned offset)
{
    Arena *arena = source->unit->arena;
    unsigned line = presumed_line(source, offset);
    if (offset == source_line_start(source, offset))
        return arena_printf(arena, "#line %u\n", line);
    if (layout_ends_line(source, offset))
        return arena_printf(arena, "\n#line %u", line + 1);
    return arena_printf(arena, "\n#line %u\n%s", line, layout_indent(source, offset));
}
