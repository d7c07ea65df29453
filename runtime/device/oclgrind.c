#include "runtime/device/oclgrind.h"

#include <string.h>

static guint64 number_after(const char *line, const char *label, unsigned base)
{
    const char *at = strstr(line, label);
    return at ? g_ascii_strtoull(at + strlen(label), NULL, base) : 0;
}

static Finding classify(const char *start, const char *end)
{
    g_autofree char *line = g_strndup(start, (gsize)(end - start));
    Finding finding = {.kind = FINDING_OTHER, .start = start};
    bool is_global = strstr(line, " at global memory address 0x");
    if (g_str_has_prefix(line, "OCLGRIND FATAL ERROR")) {
        finding.kind = FINDING_LIMIT;
    } else if (is_global && g_str_has_prefix(line, "Read-write data race")) {
        finding.kind = FINDING_READ_RACE;
    } else if (is_global && g_str_has_prefix(line, "Invalid ")) {
        finding.kind = FINDING_BOUNDS;
        finding.address = number_after(line, "address 0x", 16);
        finding.size = number_after(line, "of size ", 10);
    }
    return finding;
}

// A report is a line at the margin, and details that are indented by a tab.
bool next_finding(const char **cursor, Finding *finding)
{
    for (const char *end = NULL; (end = strchr(*cursor, '\n'));) {
        const char *start = *cursor;
        *cursor = end + 1;
        bool is_fatal = strncmp(start, "OCLGRIND FATAL", strlen("OCLGRIND FATAL")) == 0;
        if (is_fatal || (start != end && *start != '\t' && end[1] == '\t')) {
            *finding = classify(start, end);
            return true;
        }
    }
    return false;
}

char *finding_format(const Finding *finding)
{
    const char *end = strstr(finding->start, "\n\n");
    g_autofree char *report = g_strndup(finding->start, end ? (gsize)(end - finding->start) : 4096);
    g_auto(GStrv) lines = g_strsplit(report, "\n", -1);
    // The first line of a fatal error only gives a place in Oclgrind's own source.
    GString *text = g_string_new(lines[finding->kind == FINDING_LIMIT && lines[1]]);
    if (strstr(text->str, " address 0x"))
        g_string_truncate(text, (gsize)(strstr(text->str, " address 0x") - text->str));
    g_string_replace(text, " at global memory", " in global memory", 1);
    g_string_replace(text, " at local memory", " in local memory", 1);
    g_string_replace(text, " at private memory", " in private memory", 1);
    guint64 line = number_after(report, "\tAt line ", 10);
    if (line)
        g_string_append_printf(text, ", at line %" G_GUINT64_FORMAT, line);
    return g_string_free(text, FALSE);
}

const char *count_name(CountKind kind)
{
    static const char *const names[COUNT_KINDS] = {"loads", "stores", "constant-loads",
                                                   "bytes-loaded", "waits"};
    return names[kind];
}

// Each match adds the product of the numbers that it captures. A vloadN or vstoreN counts N times,
// since a GPU's compiler cannot take it to be aligned.
static const char *const count_patterns[COUNT_KINDS] = {
    "(\\d+) - (?:load global|call _Z\\d+(?:vloada_half\\d*|vload(?:_half)?(\\d+)?)mPU3AS1)",
    "(\\d+) - (?:store global|call _Z\\d+vstore(?:a_half\\d*|(?:_half)?(\\d+)?)\\w*mPU3AS1)",
    "(\\d+) - load constant",
    "load global \\((\\d+) bytes",
    "(\\d+) - call _Z17wait_group_events",
};

Counts parse_counts(const char *output)
{
    Counts counts = {0};
    for (CountKind kind = 0; kind < COUNT_KINDS; kind++) {
        g_autoptr(GRegex) pattern = g_regex_new(count_patterns[kind], G_REGEX_RAW, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;
        for (g_regex_match(pattern, output, 0, &match); g_match_info_matches(match);
             g_match_info_next(match, NULL)) {
            g_auto(GStrv) groups = g_match_info_fetch_all(match);
            guint64 product = 1;
            for (char **group = groups + 1; *group; group++)
                product *= g_ascii_strtoull(*group, NULL, 10);
            counts.of[kind] += product;
        }
    }
    return counts;
}
