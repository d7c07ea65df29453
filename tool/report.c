#include "tool/report.h"

#include "tool/messages.h"

#include <stdio.h>

json_t *json_text(const char *text)
{
    if (!text)
        return json_null();
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

void print_json(json_t *report)
{
    json_dumpf(report, stdout, JSON_INDENT(2));
    putchar('\n');
    json_decref(report);
}

// XML has no way to write a control character, not even as a reference.
static void print_xml(const char *before, const char *text, const char *after)
{
    g_autofree char *plain = printable(text ? text : "", -1);
    g_autofree char *escaped = g_markup_escape_text(plain, -1);
    printf("%s%s%s", before, escaped, after);
}

void print_junit(const char *suite, const JunitCase *cases, size_t count)
{
    static const char *const elements[] = {
        [JUNIT_FAILED] = "failure", [JUNIT_ERROR] = "error", [JUNIT_SKIPPED] = "skipped"};
    size_t totals[G_N_ELEMENTS(elements)] = {0};
    for (size_t i = 0; i < count; i++)
        totals[cases[i].outcome]++;

    printf("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");
    print_xml("  <testsuite name=\"", suite, "\"");
    printf(" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\">\n", count,
           totals[JUNIT_FAILED], totals[JUNIT_ERROR], totals[JUNIT_SKIPPED]);
    for (const JunitCase *test = cases; test < cases + count; test++) {
        print_xml("    <testcase classname=\"", test->classname, "\"");
        print_xml(" name=\"", test->name, "\">");
        if (test->outcome != JUNIT_PASSED) {
            printf("<%s", elements[test->outcome]);
            print_xml(" message=\"", test->message, "\">");
            print_xml("", test->details, "");
            printf("</%s>", elements[test->outcome]);
        }
        printf("</testcase>\n");
    }
    printf("  </testsuite>\n</testsuites>\n");
}
