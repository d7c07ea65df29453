// Conditionals are kept, and includes in skipped branches are inlined too, so the output is right
// under any macros. A file that guards itself is left out where an earlier copy is sure to have
// been read. Files given with -include stay out: the host supplies them.
#include "passes/edit/inline.h"

#include "passes/config/macros.h"
#include "passes/edit/headers.h"
#include "passes/edit/line_numbers.h"

#include <string.h>

// A file may include itself, as a template does; but not from within that copy again.
enum { SELF_NESTING_LIMIT = 2 };

typedef struct {
    Arena *arena;
    Report *report;
    Text *out;
    const char *line_end;
    bool keeps_lines;
    GPtrArray *read; // of Header: guarded files that every path to this point has read
    GPtrArray *open; // of Header: the files being copied
    bool changed;
} Inliner;

// One copy of a file, in progress.
typedef struct {
    const Header *header;
    const Text *text;
    unsigned done;        // bytes dealt with
    GArray *read_counts;  // for each open conditional, the length of Inliner.read at its start
    unsigned moved_depth; // how many of those conditionals hold added lines
} Copy;

static void copy_file(Inliner *inliner, const Header *header);

static void copy_up_to(Inliner *inliner, Copy *copy, unsigned end)
{
    const char *bytes = copy->text->bytes->str;
    bool converts = !g_str_equal(source_line_end_style(copy->header->source), inliner->line_end);
    while (copy->done < end) {
        unsigned stop =
            converts ? MIN(end, copy->done + (unsigned)strcspn(bytes + copy->done, "\r\n")) : end;
        text_append_copy(inliner->out, copy->text, copy->done, stop);
        if (stop < end) {
            text_append_new(inliner->out, inliner->line_end, copy->text, stop);
            stop += g_str_has_prefix(bytes + stop, "\r\n") ? 2 : 1;
        }
        copy->done = stop;
    }
}

static void add_text(Inliner *inliner, const Copy *copy, const char *text)
{
    g_autoptr(GString) bytes = g_string_new(text);
    g_string_replace(bytes, "\n", inliner->line_end, 0);
    text_append_new(inliner->out, bytes->str, copy->text, copy->done);
}

static void report_at(Inliner *inliner, const Copy *copy, const Directive *directive,
                      Severity severity, const char *message)
{
    report_add(inliner->report, severity, text_place(copy->text, directive->span.begin),
               severity == SEVERITY_REMARK ? "inline-includes" : NULL, message);
}

// Before any comment that follows the directive.
static unsigned words_end(const Directive *directive)
{
    return ((const Token *)directive->words->pdata[directive->words->len - 1])->end;
}

static void restore_line(Inliner *inliner, Copy *copy, const Directive *directive)
{
    if (!inliner->keeps_lines)
        return;
    copy_up_to(inliner, copy, directive->span.end);
    add_text(inliner, copy, line_directive(copy->header->source, directive->span.end));
}

static unsigned times_open(const Inliner *inliner, const Header *header)
{
    unsigned count = 0;
    FOR_EACH (const Header, open, inliner->open)
        count += open == header;
    return count;
}

static void replace_include(Inliner *inliner, Copy *copy, const Directive *directive,
                            const Header *target)
{
    g_autofree char *name = g_path_get_basename(target->source->path);
    Arena *arena = inliner->arena;
    inliner->changed = true;
    copy_up_to(inliner, copy, directive->span.begin);
    if (g_ptr_array_find(inliner->read, target, NULL)) {
        add_text(inliner, copy, arena_printf(arena, "/* %s has been read already */", name));
    } else if (times_open(inliner, target) == SELF_NESTING_LIMIT) {
        add_text(inliner, copy, "#error \"a file includes itself too deeply to be inlined\"");
    } else {
        add_text(inliner, copy, arena_printf(arena, "/* Start of %s */\n", name));
        copy_file(inliner, target);
        add_text(inliner, copy, arena_printf(arena, "/* End of %s */", name));
    }
    copy->done = words_end(directive);
    restore_line(inliner, copy, directive);
    copy->moved_depth = copy->read_counts->len;
}

static void visit_include(Inliner *inliner, Copy *copy, const Directive *directive)
{
    const Header *target = g_hash_table_lookup(copy->header->targets, directive);
    if (!target) {
        report_at(inliner, copy, directive, SEVERITY_REMARK,
                  "not inlined: no file of yours was found for this #include");
    } else if (include_is_computed(directive) && copy->header->source->includes_vary) {
        report_at(inliner, copy, directive, SEVERITY_ERROR,
                  "cannot inline: this file includes different files each time that it is read");
    } else if (inliner->out->bytes->len > SOURCE_SIZE_LIMIT) {
        report_at(inliner, copy, directive, SEVERITY_ERROR,
                  arena_printf(inliner->arena,
                               "with its includes, the file is larger than the limit of %d MiB",
                               SOURCE_SIZE_LIMIT >> 20));
    } else {
        if (include_is_computed(directive))
            report_at(inliner, copy, directive, SEVERITY_REMARK,
                      "inlined the file that the macro names now, whatever it names later");
        replace_include(inliner, copy, directive, target);
    }
}

static void visit_conditional(Inliner *inliner, Copy *copy, const Directive *directive)
{
    GArray *counts = copy->read_counts;
    if (directive->kind == DIRECTIVE_IF) {
        g_array_append_val(counts, inliner->read->len);
        if (inliner->open->len > 1 && branch_is_include_guard(directive)) {
            copy_up_to(inliner, copy, words_end(directive));
            add_text(inliner, copy, " " INLINED_GUARD_MARK);
        }
        return;
    }
    // What a guard skips has been read before, so it is read on either path.
    if (directive->opening != copy->header->guard)
        g_ptr_array_set_size(inliner->read, g_array_index(counts, int, counts->len - 1));
    // A #line in a skipped branch has no effect.
    if (counts->len <= copy->moved_depth)
        restore_line(inliner, copy, directive);
    if (directive->kind == DIRECTIVE_ENDIF)
        g_array_set_size(counts, counts->len - 1);
    copy->moved_depth = MIN(copy->moved_depth, counts->len);
}

static void copy_body(Inliner *inliner, Copy *copy, const char *once_macro)
{
    const Header *header = copy->header;
    g_autoptr(GArray) read_counts = copy->read_counts = g_array_new(FALSE, FALSE, sizeof(int));
    if (header->guard || header->is_always_once)
        g_ptr_array_add(inliner->read, (void *)header);
    g_ptr_array_add(inliner->open, (void *)header);
    FOR_EACH (const Directive, directive, source_directives(header->source)) {
        if (report_has_errors(inliner->report))
            break;
        if (directive->kind == DIRECTIVE_INCLUDE) {
            visit_include(inliner, copy, directive);
        } else if (directive->opening) {
            visit_conditional(inliner, copy, directive);
        } else if (once_macro && directive_is_pragma_once(directive)) {
            copy_up_to(inliner, copy, directive->span.begin);
            add_text(inliner, copy, arena_printf(inliner->arena, "#define %s", once_macro));
            copy->done = words_end(directive);
        }
    }
    g_ptr_array_remove_index(inliner->open, inliner->open->len - 1);
    copy_up_to(inliner, copy, header->source->length);
}

static const Text *text_of(Inliner *inliner, const Source *source)
{
    return report_file(inliner->report, source->path, source->text, source->length);
}

static void copy_file(Inliner *inliner, const Header *header)
{
    Copy copy = {header, text_of(inliner, header->source),
                 .done = source_text_start(header->source)};
    if (header->once_macro)
        add_text(inliner, &copy,
                 arena_printf(inliner->arena, "#ifndef %s%s\n", header->once_macro,
                              header->is_always_once ? " " INLINED_GUARD_MARK : ""));
    if (inliner->keeps_lines)
        add_text(inliner, &copy, "#line 1\n");
    copy_body(inliner, &copy, header->once_macro);

    // The file's last line may be unfinished, or end in a backslash.
    const GString *out = inliner->out->bytes;
    if (!g_str_has_suffix(out->str + out->len - 2, inliner->line_end))
        add_text(inliner, &copy, "\n");
    if (out->str[out->len - strlen(inliner->line_end) - 1] == '\\')
        add_text(inliner, &copy, "\n");
    if (header->once_macro)
        add_text(inliner, &copy, "#endif\n");
}

// A prelude's #pragma once would not keep a copy of the same file from being read again.
static void mark_read_by_prelude(Inliner *inliner, const Header *header, GHashTable *visited)
{
    if (!header || !g_hash_table_add(visited, (void *)header))
        return;
    if (header->is_always_once)
        g_ptr_array_add(inliner->read, (void *)header);
    FOR_EACH (const Directive, directive, source_directives(header->source))
        if (directive->included)
            mark_read_by_prelude(inliner, g_hash_table_lookup(header->targets, directive), visited);
}

Text *inline_includes(Unit *unit, const Text *text, const RewriteRequest *request, Report *report)
{
    Headers headers = headers_find(unit, request->compiler_options);
    Inliner inliner = {.arena = unit->arena,
                       .report = report,
                       .out = text_new_version(),
                       .line_end = source_line_end_style(unit->main),
                       .keeps_lines = line_numbers_matter(unit),
                       .read = arena_list(unit->arena),
                       .open = arena_list(unit->arena)};
    FOR_EACH (const Header, header, headers.all) {
        if (g_ptr_array_find(unit->preludes, header->source, NULL))
            mark_read_by_prelude(&inliner, header, arena_pointer_map(unit->arena));
        if (header->source->unit != unit)
            report_include(report, header->source->path);
    }
    copy_body(&inliner, &(Copy){.header = headers.main, .text = text}, NULL);
    if (!inliner.changed || report_has_errors(report))
        g_clear_pointer(&inliner.out, text_free);
    return inliner.out;
}
