// A libFuzzer target: whatever the text, there is no internal error, and a second rewrite changes
// nothing. Mutations mostly move whole tokens and lines, so that many inputs still parse.
#include "passes/confine.h"
#include "passes/pipeline.h"
#include "passes/report.h"

#include <stdint.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

static RewriteResult *rewrite(RewriteRequest request, const GString *text)
{
    request.text = text->str;
    request.length = text->len;
    RewriteResult *result = pipeline_run(&request);
    FOR_EACH (const Diagnostic, diagnostic, result->diagnostics)
        if (g_str_has_prefix(diagnostic->message, "internal error"))
            g_error("%s\n%s", diagnostic->message, diagnostic->source_line);
    return result;
}

static void *rewrite_twice(void *argument)
{
    const GString *text = argument;
    RewriteRequest request = {.path = "fuzz.cl",
                              .passes = PASSES_DEFAULT,
                              .checks = true,
                              .explains = true,
                              .assume_padded = strstr(text->str, "--assume-padded"),
                              .widen_all = strstr(text->str, "--assume-padded --widen=all")};
    RewriteResult *first = rewrite(request, text);
    if (first->output && !g_string_equal(first->output, text)) {
        RewriteResult *second = rewrite(request, first->output);
        if (!second->output || !g_string_equal(first->output, second->output))
            g_error("a second rewrite changes the output");
        result_free(second);
    }
    result_free(first);
    return NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GString) text = g_string_new_len((const char *)data, (gssize)size);
    if (strstr(text->str, "include")) // it would read whatever path the fuzzer makes up
        return -1;
    run_on_large_stack(rewrite_twice, text);
    return 0;
}

// Replaces one match of the pattern with another, or puts the other before it.
static void transplant(GString *text, const char *pattern, bool replaces, GRand *dice)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int spans[2][2] = {0};
    g_regex_match(regex, text->str, 0, &match);
    for (int seen = 1; g_match_info_matches(match); seen++, g_match_info_next(match, NULL))
        for (int i = 0; i < 2; i++)
            if (g_rand_int_range(dice, 0, seen) == 0)
                g_match_info_fetch_pos(match, 0, &spans[i][0], &spans[i][1]);
    g_autofree char *other = g_strndup(text->str + spans[1][0], spans[1][1] - spans[1][0]);
    g_string_erase(text, spans[0][0], replaces ? spans[0][1] - spans[0][0] : 0);
    g_string_insert(text, spans[0][0], other);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed)
{
    static const char *const patterns[] = {
        "^ .*;\n",           "^ .*;\n",        "\\b[0-9]+\\b",  "\\b[a-z]{1,4}\\b",
        " [-+*/%<>=&|^!]+ ", "\\[[^][\n]*\\]", "\\([^()\n]*\\)"};
    g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
    int kind = g_rand_int_range(dice, 0, G_N_ELEMENTS(patterns) + 1);
    if (kind == G_N_ELEMENTS(patterns))
        return LLVMFuzzerMutate(data, size, capacity);
    g_autoptr(GString) text = g_string_new_len((const char *)data, (gssize)size);
    transplant(text, patterns[kind], kind != 0, dice);
    memcpy(data, text->str, MIN(text->len, capacity));
    return MIN(text->len, capacity);
}
