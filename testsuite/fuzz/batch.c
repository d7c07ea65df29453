#include "testsuite/fuzz/batch.h"

#include <stdio.h>
#include <string.h>

static unsigned count_lines(const char *text)
{
    unsigned lines = 0;
    for (; *text; text++)
        lines += *text == '\n';
    return lines;
}

static void add_options(GString *options, const char *more)
{
    if (!strstr(options->str, more))
        g_string_append(options, more);
}

static void add_sample(Batch *batch, Sample *sample)
{
    unsigned lines = batch->count ? batch->entries[batch->count - 1].last_line : 0;
    Entry *entry = &batch->entries[batch->count++];
    g_string_append_printf(batch->input, "%s\n", sample->input->str);
    g_string_append_printf(batch->reference, "%s\n", sample->reference->str);
    g_string_append(batch->macros[0], sample->macros->str);
    add_options(batch->macros[1], sample->common_options->str);
    add_options(batch->macros[0], sample->common_options->str);
    g_string_append(batch->macros[1], sample->other_macros->str);
    *entry = (Entry){.sample = sample, .last_line = lines + count_lines(sample->input->str) + 1};
    entry->marks[MARK_BYTES + batch->family->kind] = true;
    entry->marks[MARK_DAMAGED] = !g_string_equal(sample->input, sample->reference);
    entry->marks[MARK_OTHER_MACROS] = sample->other_macros->len > 0;
}

Batch *batch_new(const Range *ranges, unsigned count, const char *parent_folder)
{
    unsigned first = ranges->first;
    Batch *batch = g_new(Batch, 1);
    *batch = (Batch){.family = family_of(first),
                     .input = g_string_new(NULL),
                     .reference = g_string_new(NULL),
                     .macros = {g_string_new(NULL), g_string_new(NULL)}};
    batch->folder = g_strdup_printf("%s/%u-%s", parent_folder, first, batch->family->name);
    g_mkdir_with_parents(batch->folder, 0777);
    for (const Range *range = ranges; range < ranges + count; range++)
        for (int i = 0; i < range->count; i++)
            add_sample(batch, sample_new(range->first + i));
    batch_save(batch, "input.cl", batch->input);
    batch_save(batch, "reference.cl", batch->reference);
    return batch;
}

void batch_free(Batch *batch)
{
    FOR_EACH_ENTRY (entry, batch)
        sample_free(entry->sample);
    GString *strings[] = {batch->input, batch->reference, batch->rewritten, batch->macros[0],
                          batch->macros[1]};
    for (size_t i = 0; i < G_N_ELEMENTS(strings); i++)
        if (strings[i])
            g_string_free(strings[i], TRUE);
    g_free(batch->folder);
    g_free(batch);
}

char *batch_path(const Batch *batch, const char *name)
{
    return g_build_filename(batch->folder, name, NULL);
}

void batch_save(const Batch *batch, const char *name, const GString *contents)
{
    g_autofree char *path = batch_path(batch, name);
    g_autoptr(GError) error = NULL;
    if (!g_file_set_contents_full(path, contents->str, (gssize)contents->len,
                                  G_FILE_SET_CONTENTS_CONSISTENT, 0666, &error))
        g_error("%s", error->message);
}

bool entry_should_run(const Entry *entry)
{
    return !entry->marks[MARK_ONLY_WARNED];
}

void batch_save_launches(Batch *batch)
{
    g_autoptr(GString) file = g_string_new(NULL);
    FOR_EACH_ENTRY (entry, batch) {
        const Sample *sample = entry->sample;
        for (unsigned i = 0; i < sample->launches->len && entry_should_run(entry); i++)
            for (int build = 0; build <= entry->marks[MARK_OTHER_MACROS]; build++)
                g_string_append_printf(
                    file, "[%s%u%s]\nkernel = %s\nkernel.options = -DFUZZ%s\n%s\n", sample->name, i,
                    build ? "_other" : "", sample->name, batch->macros[build]->str,
                    (char *)sample->launches->pdata[i]);
    }
    batch_save(batch, "kernels.launch", file);
}

Entry *batch_find(Batch *batch, const char *kernel)
{
    FOR_EACH_ENTRY (entry, batch)
        if (g_str_has_prefix(kernel, entry->sample->name))
            return entry;
    return NULL;
}

void batch_fault(Batch *batch, Entry *entry, const char *format, ...)
{
    Entry *blamed = entry ? entry : batch->entries;
    if (entry && entry->marks[MARK_FAULT])
        return;
    blamed->marks[MARK_FAULT] = true;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    printf("FAULT in %s, %s: %s\n", batch->folder, entry ? entry->sample->name : "the file",
           message);
}
