// The launch command: prints inferred launches as a launch file.
#include "tool/commands.h"
#include "tool/device/launches.h"
#include "tool/device/pair.h"
#include "tool/files.h"
#include "tool/messages.h"

#include <string.h>

static void infer_everything(Inference *inference, GPtrArray *specs)
{
    infer_sweep(inference, specs);
    infer_speed(inference, specs);
}

int command_launch(const Options *options)
{
    Options inferring = *options;
    inferring.infer = true;
    g_auto(Workbench) bench = {0};
    g_auto(Pair) pair = {0};
    Status status = workbench_read(&bench, &inferring, options->files[0]);
    if (status || (status = workbench_open(&bench, false, true)))
        return status;
    pair_find_faults(&pair, &bench);
    pair_install(&pair, &bench);
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) specs = launches_for(&bench, FOR_ANYTHING, infer_everything, &error);
    if (!specs)
        return report_error(error);
    print_device(stderr, &bench.lab);
    for (unsigned i = 0; i < bench.lab.notes->len; i++)
        say(SEVERITY_NOTE, "%s", (char *)bench.lab.notes->pdata[i]);

    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(
        text, "# Inferred by clrewrite. The sizes fit the data of --seed %" G_GINT64_FORMAT ".\n",
        options->seed);
    unsigned timed = 0;
    for (unsigned i = 0; i < specs->len; i++)
        timed += spec_is_for_timing(specs->pdata[i]);
    for (unsigned i = 0; i < specs->len; i++) {
        LaunchSpec *spec = specs->pdata[i];
        if (timed == 1 && spec_is_for_timing(spec))
            spec->section[strlen(SPEED_SECTION)] = '\0';
        g_autofree char *section = spec_format(spec);
        g_string_append_printf(text, "\n%s", section);
    }
    return write_output(options->output, text->str, text->len) ? STATUS_DONE : STATUS_BAD_INPUT;
}
