// The report of exec --time.
#include "tool/exec.h"
#include "tool/files.h"
#include "tool/layer/session.h"
#include "tool/messages.h"
#include "tool/report.h"

#include <stdio.h>
#include <string.h>

static int longest_first(const void *first, const void *second)
{
    const Tally *a = *(Tally *const *)first;
    const Tally *b = *(Tally *const *)second;
    if (a->nanoseconds != b->nanoseconds)
        return a->nanoseconds < b->nanoseconds ? 1 : -1;
    int order = strcmp(a->kernel, b->kernel);
    return order ? order : strcmp(a->program, b->program);
}

GPtrArray *exec_read_tallies(const char *folder)
{
    GPtrArray *tallies = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    for (const char *name; files && (name = g_dir_read_name(files));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *bytes = NULL;
        gsize size = 0;
        if (g_file_get_contents(path, &bytes, &size, NULL) && size == sizeof(Tally))
            g_ptr_array_add(tallies, g_memdup2(bytes, size));
    }
    g_ptr_array_sort(tallies, longest_first);
    return tallies;
}

static double milliseconds(const Tally *tally)
{
    return (double)tally->nanoseconds / 1e6;
}

static double share(const Tally *tally, const Tally *total)
{
    return total->nanoseconds ? milliseconds(tally) / milliseconds(total) : 0;
}

static json_t *json_measure(const Tally *tally, double value)
{
    return tally->timed_launches ? json_real(value) : json_null();
}

static char *format_json(const GPtrArray *tallies, const Tally *total)
{
    json_t *kernels = json_array();
    for (unsigned i = 0; i < tallies->len; i++) {
        const Tally *tally = tallies->pdata[i];
        json_array_append_new(
            kernels, json_pack("{so so sI sI so so sb sI}", "kernel", json_text(tally->kernel),
                               "program", json_text(*tally->program ? tally->program : NULL),
                               "launches", (json_int_t)tally->launches, "timed_launches",
                               (json_int_t)tally->timed_launches, "ms",
                               json_measure(tally, milliseconds(tally)), "share",
                               json_measure(tally, share(tally, total)), "rewritten",
                               tally->rewritten_launches > 0, "rewritten_launches",
                               (json_int_t)tally->rewritten_launches));
    }
    json_t *report = json_pack("{ss sI so so}", "version", CLREWRITE_VERSION, "launches",
                               (json_int_t)total->launches, "ms",
                               json_measure(total, milliseconds(total)), "kernels", kernels);
    g_autofree char *text = json_dumps(report, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    json_decref(report);
    return g_strconcat(text, "\n", NULL);
}

static void append_figures(GString *out, const Tally *tally, const Tally *total)
{
    g_string_append_printf(out, "%9" G_GUINT64_FORMAT, (guint64)tally->launches);
    if (tally->timed_launches)
        g_string_append_printf(out, " %12.3f %6.1f%%", milliseconds(tally),
                               100 * share(tally, total));
    else
        g_string_append_printf(out, " %12s %7s", "-", "-");
}

static char *format_table(const GPtrArray *tallies, const Tally *total)
{
    GString *out = g_string_new(" launches    device ms   share  rewritten  program   kernel\n");
    for (unsigned i = 0; i < tallies->len; i++) {
        const Tally *tally = tallies->pdata[i];
        const char *rewritten = tally->rewritten_launches == tally->launches ? "yes"
                                : tally->rewritten_launches                  ? "partly"
                                                                             : "no";
        g_autofree char *name = printable(tally->kernel, -1);
        append_figures(out, tally, total);
        g_string_append_printf(out, "  %-9s  %-8s  %s\n", rewritten,
                               *tally->program ? tally->program : "-", name);
    }
    append_figures(out, total, total);
    g_string_append_printf(out, "%23stotal\n", "");
    return g_string_free(out, FALSE);
}

bool exec_report_times(const Options *options, const GPtrArray *tallies)
{
    Tally total = {0};
    for (unsigned i = 0; i < tallies->len; i++) {
        const Tally *tally = tallies->pdata[i];
        total.launches += tally->launches;
        total.timed_launches += tally->timed_launches;
        total.nanoseconds += tally->nanoseconds;
    }
    if (total.timed_launches < total.launches)
        say(SEVERITY_WARNING,
            "launches with no time: %" G_GUINT64_FORMAT "; they failed, the program did not wait "
            "for them, or the driver's timestamps cannot be true",
            (guint64)(total.launches - total.timed_launches));
    bool is_json = options->format == FORMAT_JSON;
    g_autofree char *report = (is_json ? format_json : format_table)(tallies, &total);
    if (is_json || options->output)
        return write_output(options->output, report, strlen(report));
    fputs(report, stderr);
    return true;
}
