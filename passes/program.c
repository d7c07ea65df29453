#include "passes/program.h"

#include "common/bom.h"
#include "passes/wrapper.h"

#include <string.h>

static void append_file(Text *program, const Text *file)
{
    const GString *bytes = file->bytes, *joined = program->bytes;
    if (joined->len && !strchr("\r\n", joined->str[joined->len - 1]))
        text_append_new(program, "\n", file, 0);
    g_autoptr(Wrapper) wrapper = wrapper_find(bytes->str);
    for (unsigned i = 0; wrapper && i < wrapper->stretches->len; i++) {
        Stretch stretch = g_array_index(wrapper->stretches, Stretch, i);
        text_append_copy(program, file, stretch.begin, stretch.end);
    }
    if (!wrapper)
        text_append_copy(program, file, bom_length(bytes->str), (unsigned)bytes->len);
}

Text *program_assemble(const RewriteRequest *request, Report *report)
{
    g_autoptr(Wrapper) wrapper = wrapper_find(request->text);
    if (!wrapper && !request->earlier_count)
        return NULL;
    Text *program = text_new_version();
    for (unsigned i = 0; i < request->earlier_count; i++) {
        const JoinedFile *file = &request->earlier[i];
        append_file(program, report_file(report, file->path, file->text, file->length));
        report_include(report, file->path);
    }
    append_file(program, report_file(report, request->path, request->text, request->length));
    return program;
}

static unsigned count_hashes(const char *text)
{
    unsigned count = 0;
    for (; *text; text++)
        count += *text == '#';
    return count;
}

// Each stretch takes the bytes of `program` that came from before the next one.
static GString *rewrap(const Wrapper *wrapper, const Text *file, const Text *program)
{
    GString *output = g_string_new(NULL);
    unsigned kept = 0, taken = 0;
    for (unsigned i = 0; i < wrapper->stretches->len; i++) {
        const Stretch *stretch = &g_array_index(wrapper->stretches, Stretch, i);
        unsigned end = i + 1 < wrapper->stretches->len ? taken : (unsigned)program->bytes->len;
        while (end < program->bytes->len && (text_place(program, end).file != file ||
                                             text_place(program, end).offset < stretch[1].begin))
            end++;
        g_string_append_len(output, file->bytes->str + kept, stretch->begin - kept);
        g_string_append_len(output, program->bytes->str + taken, end - taken);
        kept = stretch->end;
        taken = end;
    }
    return g_string_append(output, file->bytes->str + kept);
}

GString *program_output(const RewriteRequest *request, Report *report, const Text *program,
                        const char **obstacle)
{
    g_autoptr(Wrapper) wrapper = request->earlier_count ? NULL : wrapper_find(request->text);
    if (!wrapper)
        return g_string_new_len(program->bytes->str, (gssize)program->bytes->len);
    g_autoptr(GString) output = rewrap(
        wrapper, report_file(report, request->path, request->text, request->length), program);
    if (!wrapper->closer && count_hashes(output->str) > count_hashes(request->text))
        *obstacle = "a macro's argument cannot hold a directive; wrap the kernel in R\"(...)\"";
    else if (wrapper->closer && strstr(program->bytes->str, wrapper->closer))
        *obstacle =
            "their text would end the raw string; give it a delimiter, as in R\"CL(...)CL\"";
    else
        return g_steal_pointer(&output);
    return NULL;
}
