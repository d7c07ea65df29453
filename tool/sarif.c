// Findings as SARIF 2.1.0, which code-scanning services read.
#include "tool/files.h"
#include "tool/findings.h"
#include "tool/messages.h"
#include "tool/report.h"

#define SARIF_SCHEMA                                                                               \
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
#define BAD_INPUT_RULE "bad-input"

static const struct {
    const char *id, *description;
} rules[] = {
    {"missing-wait", "An async copy's memory is used, or the kernel ends, before a wait"},
    {"wait-count", "A wait lists more events than there are"},
    {"stale-event", "An event is unset, or already released by a wait"},
    {"missing-barrier", "Work-items touch a copy's memory with no barrier before the copy"},
    {"divergent-async", "Work-items differ in reaching a copy or wait, or in its arguments"},
    {"copy-overrun", "A copy's count exceeds its array"},
    {"misaligned-cast", "A byte pointer is read as a wider type at a wrong alignment"},
    {BAD_INPUT_RULE, "The file cannot be read or parsed"},
};

// A single brace would start a placeholder.
static json_t *sarif_text(const char *text)
{
    g_autoptr(GString) doubled = g_string_new(text);
    g_string_replace(doubled, "{", "{{", 0);
    g_string_replace(doubled, "}", "}}", 0);
    return json_pack("{so}", "text", json_text(doubled->str));
}

static json_t *sarif_driver(void)
{
    json_t *list = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
        json_array_append_new(list, json_pack("{ss so}", "id", rules[i].id, "shortDescription",
                                              sarif_text(rules[i].description)));
    return json_pack("{ss ss so}", "name", "clrewrite", "version", CLREWRITE_VERSION, "rules",
                     list);
}

// Services match a relative reference against the repository's root.
static char *uri_of(const char *path)
{
    g_autofree char *shortest = path_from_here(path);
    if (g_path_is_absolute(shortest))
        return g_filename_to_uri(shortest, NULL, NULL);
    return g_uri_escape_string(shortest, "/", FALSE);
}

static json_t *sarif_location(const Diagnostic *diagnostic, const Input *input)
{
    g_autofree char *uri = uri_of(diagnostic->path ? diagnostic->path : input_name(input->path));
    json_t *region = NULL;
    if (diagnostic->line)
        region = json_pack("{si si}", "startLine", diagnostic->line, "startColumn",
                           MAX(diagnostic_character_column(diagnostic), 1));
    return json_pack("{s{s{ss} so*}}", "physicalLocation", "artifactLocation", "uri", uri, "region",
                     region);
}

static void append_results(json_t *results, const Input *input)
{
    json_t *related = NULL;
    for (unsigned i = 0; i < input->diagnostics->len; i++) {
        const Diagnostic *diagnostic = input->diagnostics->pdata[i];
        json_t *location = sarif_location(diagnostic, input);
        json_t *message = sarif_text(diagnostic->message);
        if (diagnostic->severity == SEVERITY_NOTE) {
            json_object_set_new(location, "id", json_integer((json_int_t)json_array_size(related)));
            json_object_set_new(location, "message", message);
            json_array_append_new(related, location);
            continue;
        }
        related = json_array();
        Severity level =
            diagnostic->severity == SEVERITY_REMARK ? SEVERITY_NOTE : diagnostic->severity;
        json_array_append_new(results,
                              json_pack("{ss ss so s[o] so s{sb}}", "ruleId",
                                        diagnostic->rule ? diagnostic->rule : BAD_INPUT_RULE,
                                        "level", severity_name(level), "message", message,
                                        "locations", location, "relatedLocations", related,
                                        "properties", "repaired", diagnostic->repaired));
    }
}

void report_sarif(const GPtrArray *inputs)
{
    json_t *results = json_array();
    for (unsigned i = 0; i < inputs->len; i++)
        append_results(results, inputs->pdata[i]);
    // A file that does not parse is a result. GitHub would reject a run that says it has failed.
    json_t *run = json_pack("{s{so} s[{sb}] ss so}", "tool", "driver", sarif_driver(),
                            "invocations", "executionSuccessful", true, "columnKind",
                            "unicodeCodePoints", "results", results);
    print_json(json_pack("{ss ss s[o]}", "$schema", SARIF_SCHEMA, "version", "2.1.0", "runs", run));
}
