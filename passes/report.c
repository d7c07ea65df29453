#include "passes/report.h"

// A diagnostic with its notes.
typedef struct {
    Place place;
    GPtrArray *diagnostics;
} Entry;

struct Report {
    RewriteResult *result;
    Arena *arena;
    GHashTable *files; // path -> Text
    GHashTable *sites; // name -> Site
    GHashTable *seen;
    GPtrArray *entries;
    Entry *current; // where notes go; NULL to drop them
    bool has_errors;
};

static void diagnostic_free(void *data)
{
    Diagnostic *diagnostic = data;
    g_free(diagnostic->rule);
    g_free(diagnostic->message);
    g_free(diagnostic->path);
    g_free(diagnostic->source_line);
    g_free(diagnostic->insertion);
    g_free(diagnostic);
}

static void site_free(void *data)
{
    Site *site = data;
    g_free(site->name);
    g_free(site->function);
    g_strfreev(site->candidates);
    g_free(site->choice);
    g_free(site);
}

void result_free(RewriteResult *result)
{
    if (result->output)
        g_string_free(result->output, TRUE);
    g_ptr_array_unref(result->diagnostics);
    g_ptr_array_unref(result->sites);
    g_array_unref(result->kernels);
    g_ptr_array_unref(result->includes);
    g_free(result);
}

Report *report_new(void)
{
    Arena *arena = arena_new();
    Report *report = ARENA_NEW(arena, Report);
    *report = (Report){.result = g_new(RewriteResult, 1),
                       .arena = arena,
                       .files = arena_string_map(arena),
                       .sites = arena_string_map(arena),
                       .seen = arena_string_map(arena),
                       .entries = arena_list(arena)};
    *report->result =
        (RewriteResult){.diagnostics = g_ptr_array_new_with_free_func(diagnostic_free),
                        .sites = g_ptr_array_new_with_free_func(site_free),
                        .kernels = g_array_new(FALSE, FALSE, sizeof(KernelTraits)),
                        .includes = g_ptr_array_new_with_free_func(g_free)};
    return report;
}

static int compare_entries(const void *left, const void *right)
{
    Place a = (*(const Entry *const *)left)->place, b = (*(const Entry *const *)right)->place;
    int by_file = g_strcmp0(a.file ? a.file->path : NULL, b.file ? b.file->path : NULL);
    return by_file ? by_file : (a.offset > b.offset) - (a.offset < b.offset);
}

RewriteResult *report_finish(Report *report)
{
    RewriteResult *result = report->result;
    if (!report->has_errors) // a compiler's errors follow from each other
        g_ptr_array_sort(report->entries, compare_entries);
    FOR_EACH (Entry, entry, report->entries)
        g_ptr_array_extend(result->diagnostics, entry->diagnostics, NULL, NULL);
    arena_free(report->arena);
    return result;
}

const Text *report_file(Report *report, const char *path, const char *bytes, size_t length)
{
    Text *file = g_hash_table_lookup(report->files, path);
    if (!file) {
        file =
            arena_own(report->arena, text_new_file(path, bytes, length), (GDestroyNotify)text_free);
        g_hash_table_insert(report->files, file->path, file);
    }
    return file;
}

Place report_place(Report *report, const Text *text, Span span)
{
    const Source *source = span.source;
    if (!source)
        return (Place){0};
    if (source != source->unit->main)
        text = report_file(report, source->path, source->text, source->length);
    return text_place(text, span.begin);
}

void report_skip(Report *report)
{
    report->current = NULL;
}

static bool start_entry(Report *report, Severity severity, Place place, const char *rule,
                        const char *message)
{
    char *key = arena_printf(report->arena, "%p %u %s", (const void *)place.file, place.offset,
                             severity == SEVERITY_WARNING ? rule : message);
    report_skip(report);
    if (!g_hash_table_add(report->seen, key))
        return false;
    report->current = ARENA_NEW(report->arena, Entry);
    *report->current = (Entry){place, arena_list(report->arena)};
    g_ptr_array_add(report->entries, report->current);
    return true;
}

Diagnostic *report_add(Report *report, Severity severity, Place place, const char *rule,
                       const char *message)
{
    if (severity == SEVERITY_NOTE ? !report->current
                                  : !start_entry(report, severity, place, rule, message))
        return NULL;
    Diagnostic *diagnostic = g_new(Diagnostic, 1);
    *diagnostic = (Diagnostic){.severity = severity,
                               .rule = g_strdup(rule),
                               .message = g_strdup(message),
                               .path = place.file ? g_strdup(place.file->path) : NULL,
                               .line = place.line,
                               .column = place.column,
                               .source_line = place.line ? text_line_at(place) : NULL};
    g_ptr_array_add(report->current->diagnostics, diagnostic);
    report->has_errors |= severity == SEVERITY_ERROR;
    return diagnostic;
}

bool report_has_errors(const Report *report)
{
    return report->has_errors;
}

Site *report_site(Report *report, const char *name)
{
    Site *site = g_hash_table_lookup(report->sites, name);
    if (!site) {
        site = g_new0(Site, 1);
        site->name = g_strdup(name);
        g_hash_table_insert(report->sites, site->name, site);
        g_ptr_array_add(report->result->sites, site);
    }
    return site;
}

void report_kernel(Report *report, const KernelTraits *traits)
{
    g_array_append_vals(report->result->kernels, traits, 1);
}

GPtrArray *report_sites(Report *report)
{
    return report->result->sites;
}

void report_include(Report *report, const char *path)
{
    g_ptr_array_add(report->result->includes, g_strdup(path));
}
