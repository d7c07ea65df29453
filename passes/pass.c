#include "passes/pass.h"

#include "passes/report.h"

#include <string.h>

bool pass_enabled(const Pass *pass, PassId id)
{
    return pass->request->passes & PASS_BIT(id);
}

// The regions from "clrewrite off" to "clrewrite on", as an array of Span.
static const GArray *protected_regions(Source *source)
{
    static const char key;
    GHashTable *cache = unit_cache(source->unit, &key);
    GArray *regions = g_hash_table_lookup(cache, source);
    if (regions)
        return regions;
    regions = arena_array(source->unit->arena, sizeof(Span));
    g_hash_table_insert(cache, source, regions);
    Span *open = NULL;
    FOR_EACH_TOKEN (token, ((Span){source, 0, source->length})) {
        if (token->kind != TOKEN_COMMENT || !strstr(token->text, "clrewrite"))
            continue;
        const char *pattern =
            open ? "^/[/*\\s]+clrewrite[:\\s]+on\\b" : "^/[/*\\s]+clrewrite[:\\s]+off\\b";
        if (!g_regex_match_simple(pattern, token->text, G_REGEX_RAW, 0))
            continue;
        if (open) {
            open->end = token->end;
            open = NULL;
        } else {
            g_array_append_vals(regions, &(Span){source, token->begin, source->length}, 1);
            open = &g_array_index(regions, Span, regions->len - 1);
        }
    }
    return regions;
}

static bool is_switched_off(Span span)
{
    const GArray *regions = protected_regions(span.source);
    unsigned after = spans_index(regions, MAX(span.end, span.begin + 1));
    return after && g_array_index(regions, Span, after - 1).end > span.begin;
}

static const Failure *failure_within(const Pass *pass, Span span)
{
    if (!pass->failures->len || span.source != pass->unit->main)
        return NULL;
    Place begin = text_place(pass->text, span.begin), end = text_place(pass->text, span.end);
    FOR_EACH (const Failure, failure, pass->failures)
        if (g_str_equal(failure->path, begin.file->path) && begin.offset <= failure->offset &&
            failure->offset <= end.offset)
            return failure;
    return NULL;
}

bool pass_protected(const Pass *pass, Span span)
{
    return is_switched_off(span) || failure_within(pass, span);
}

// Whether a comment on the line of `offset` holds `marker`, bare or with a list that names `rule`.
static bool line_silences(Source *source, unsigned offset, const char *marker, const char *rule)
{
    unsigned start = source_line_start(source, offset);
    Span line = {source, start, start + (unsigned)strcspn(source->text + start, "\r\n")};
    const char *pattern = arena_printf(
        source->unit->arena, "%s(?![\\w(])|%s\\(([^)]*[, ])?(%s|\\*)[, )]", marker, marker, rule);
    FOR_EACH_TOKEN (token, line) {
        if (token->kind == TOKEN_COMMENT &&
            g_regex_match_simple(pattern, token->text, G_REGEX_RAW, 0))
            return true;
    }
    return false;
}

bool pass_silenced(const Pass *pass, Span span, const char *rule)
{
    Source *source = span.source;
    unsigned start = source_line_start(source, span.begin);
    unsigned line_end = (unsigned)strlen(source_line_end_style(source));
    return (pass->request->disabled_rules & rule_bit(rule)) ||
           is_switched_off((Span){source, span.begin, span.begin}) ||
           line_silences(source, span.begin, "NOLINT", rule) ||
           (span.end > span.begin && line_silences(source, span.end - 1, "NOLINT", rule)) ||
           (start >= line_end && line_silences(source, start - line_end, "NOLINTNEXTLINE", rule));
}

G_GNUC_PRINTF(5, 0)
static Diagnostic *add(Pass *pass, Severity severity, Span span, const char *rule,
                       const char *format, va_list arguments)
{
    g_autofree char *said = g_strdup_vprintf(format, arguments);
    // A pass cannot tell a Failure from a protected region.
    const char *region = strstr(said, "it is in a 'clrewrite off' region");
    g_autofree char *message =
        region && !is_switched_off(span) && pass->failures->len
            ? g_strdup_printf("%.*sits new code would not compile", (int)(region - said), said)
            : g_strdup(said);
    return report_add(pass->report, severity, report_place(pass->report, pass->text, span), rule,
                      message);
}

void pass_finding(Pass *pass, Span span, const char *rule, bool repaired, const char *format, ...)
{
    if (pass_silenced(pass, span, rule)) {
        report_skip(pass->report);
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    Diagnostic *finding = add(pass, SEVERITY_WARNING, span, rule, format, arguments);
    va_end(arguments);
    if (finding)
        finding->repaired = repaired;
}

void pass_remark(Pass *pass, PassId id, Span span, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add(pass, SEVERITY_REMARK, span, pass_name(id), format, arguments);
    va_end(arguments);
}

void pass_note(Pass *pass, Span span, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add(pass, SEVERITY_NOTE, span, NULL, format, arguments);
    va_end(arguments);
}

void pass_advice(Pass *pass, Span span, const char *topic, const char *format, ...)
{
    if (pass_silenced(pass, span, topic)) {
        report_skip(pass->report);
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    add(pass, SEVERITY_REMARK, span, topic, format, arguments);
    va_end(arguments);
}

void pass_fix(Pass *pass, Span span, const char *insertion, const char *message)
{
    Diagnostic *note = report_add(pass->report, SEVERITY_NOTE,
                                  report_place(pass->report, pass->text, span), NULL, message);
    if (note)
        note->insertion = g_strdup(insertion);
}

static const char *chosen(const Pass *pass, const Site *site, const char *preferred)
{
    for (const char *const *choice = pass->request->choices; choice && *choice; choice++) {
        const char *name = g_str_has_prefix(*choice, EVERY_SITE "=") ? EVERY_SITE : site->name;
        size_t length = strlen(name);
        if (g_str_has_prefix(*choice, name) && (*choice)[length] == '=' &&
            g_strv_contains((const char *const *)site->candidates, *choice + length + 1))
            preferred = *choice + length + 1;
    }
    return preferred;
}

const Site *pass_site(Pass *pass, PassId id, const Node *node, const char *const *candidates,
                      const char *preferred)
{
    Place place = report_place(pass->report, pass->text, node->span);
    // Inlined files have lines of their own.
    g_autofree char *file = g_str_equal(place.file->path, pass->request->path)
                                ? NULL
                                : g_path_get_basename(place.file->path);
    g_autofree char *name = g_strdup_printf("%s@%s%s%u:%u", pass_name(id), file ? file : "",
                                            file ? ":" : "", place.line, place.column);
    Site *site = report_site(pass->report, name);
    site->pass = id;
    site->line = place.line;
    site->column = place.column;
    g_free(site->function);
    site->function = g_strdup(node_function(node)->name);
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    g_strv_builder_add(all, "off");
    g_strv_builder_addv(all, (const char **)candidates);
    g_strfreev(site->candidates);
    site->candidates = g_strv_builder_end(all);
    g_free(site->choice);
    site->choice = g_strdup(chosen(pass, site, preferred));
    return site;
}

bool site_is_off(const Site *site)
{
    return g_str_equal(site->choice, "off");
}

const char *pass_trace(Pass *pass, const Site *site)
{
    guint index;
    if (!pass->request->trace_sites || !g_ptr_array_find(report_sites(pass->report), site, &index))
        return NULL;
    return arena_printf(pass->unit->arena, "printf(\"" SITE_TRACE_PREFIX "%u\\n\");", index);
}

const char *pass_switch(Pass *pass, const char *usual)
{
    return pass->request->fast_everywhere ? SWITCH_ANY : usual;
}
