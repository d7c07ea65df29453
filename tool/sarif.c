// Findings as SARIF 2.1.0, which code-scanning services read.
#include "tool/files.h"
#include "tool/findings.h"
#include "tool/messages.h"
#include "tool/report.h"

#define SARIF_SCHEMA                                                                               \
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
#define BAD_INPUT_RULE "bad-input"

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
    for (int i = 0; i <= RULE_COUNT; i++) {
        Rule rule = i < RULE_COUNT ? rule_at(i)
                                   : (Rule){BAD_INPUT_RULE, "The file cannot be read or parsed"};
        json_array_append_new(list, json_pack("{ss so}", "id", rule.name, "shortDescription",
                                              sarif_text(rule.description)));
    }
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

// An insertion replaces an empty region.
static json_t *sarif_fixes(const Diagnostic *note)
{
    g_autofree char *uri = uri_of(note->path);
    unsigned column = MAX(diagnostic_character_column(note), 1);
    json_t *replacement =
        json_pack("{s{si si si si} s{so}}", "deletedRegion", "startLine", note->line, "startColumn",
                  column, "endLine", note->line, "endColumn", column, "insertedContent", "text",
                  json_text(note->insertion));
    return json_pack("[{so s[{s{ss} s[o]}]}]", "description", sarif_text(note->message),
                     "artifactChanges", "artifactLocation", "uri", uri, "replacements",
                     replacement);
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
            if (diagnostic->insertion)
                json_object_set_new(json_array_get(results, json_array_size(results) - 1), "fixes",
                                    sarif_fixes(diagnostic));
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
