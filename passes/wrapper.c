#include "passes/wrapper.h"

#include <string.h>

#define SKIPPED "//[^\\r\\n]*|/\\*.*?\\*/|\"(?:[^\"\\\\\\n]|\\\\.)*+\"|'(?:[^'\\\\\\n]|\\\\.)*+'"
#define DIRECTIVE "\\#(?:[^\\\\\\n]++|\\\\\\r?.)*+"

static GRegex *compile(const char *pattern)
{
    return g_regex_new(pattern, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
}

static void add_stretch(Wrapper *wrapper, int begin, int end)
{
    g_array_append_vals(wrapper->stretches, &(Stretch){(unsigned)begin, (unsigned)end}, 1);
}

// Returns the offset past the macro's closing bracket, or 0. A `\n` in the argument is the host's
// way to end a directive's line, and no part of the kernel.
static int take_argument(Wrapper *wrapper, const char *text, int length, int begin)
{
    g_autoptr(GRegex) tokens = compile(SKIPPED "|[()]|\\\\n");
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(tokens, text, length, begin, 0, &match, NULL);
    for (int depth = 1, at, end; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_match_info_fetch_pos(match, 0, &at, &end);
        depth += (text[at] == '(') - (text[at] == ')');
        if (depth == 0 || text[at] == '\\') {
            add_stretch(wrapper, begin, at);
            begin = end;
        }
        if (depth == 0)
            return end;
    }
    return 0;
}

// Returns the offset past the string's end, or 0.
static int take_raw_string(Wrapper *wrapper, const char *text, int begin, const char *delimiter)
{
    g_free(wrapper->closer);
    wrapper->closer = g_strconcat(")", delimiter, "\"", NULL);
    const char *end = strstr(text + begin, wrapper->closer);
    // `#ifdef __cplusplus` around the opener makes a file that is OpenCL C as it stands.
    if (!end || g_str_has_prefix(text + begin + strspn(text + begin, " \t\r\n"), "#endif"))
        return 0;
    add_stretch(wrapper, begin, (int)(end - text));
    return (int)(end - text + strlen(wrapper->closer));
}

// Fails at what only OpenCL C has outside a wrapper, and at a wrapper that does not end.
static bool take_all(Wrapper *wrapper, const char *text, int length)
{
    enum { DELIMITER = 1, MACRO, KERNEL };
    g_autoptr(GRegex) tokens = compile(
        "\\bR\"([^()\\\\\\s]{0,16})\\(|" SKIPPED "|" DIRECTIVE
        "|(?<![(,])\\b(\\w*(?:STRINGI[FSZ]|TO_?STRING|QUOTE)\\w*)\\s*\\((?=[^;{)]*[;{(\\\\])"
        "|\\b(__kernel|kernel\\s+void|__global)\\b");
    for (int next = 0, at;;) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match_full(tokens, text, length, next, 0, &match, NULL))
            return true;
        g_match_info_fetch_pos(match, 0, &at, &next);
        int group = g_match_info_get_match_count(match) - 1;
        g_autofree char *word = g_match_info_fetch(match, group);
        if (group == DELIMITER)
            next = take_raw_string(wrapper, text, next, word);
        else if (group == MACRO)
            next = take_argument(wrapper, text, length, next);
        if (group == KERNEL || next == 0)
            return false;
    }
}

Wrapper *wrapper_find(const char *text)
{
    if (!strstr(text, "R\"") && !strstr(text, "STRING") && !strstr(text, "QUOTE"))
        return NULL;
    g_autoptr(Wrapper) wrapper = g_new0(Wrapper, 1);
    wrapper->stretches = g_array_new(FALSE, FALSE, sizeof(Stretch));
    bool is_wrapped = take_all(wrapper, text, (int)strlen(text)) && wrapper->stretches->len > 0;
    return is_wrapped ? g_steal_pointer(&wrapper) : NULL;
}

void wrapper_free(Wrapper *wrapper)
{
    g_array_unref(wrapper->stretches);
    g_free(wrapper->closer);
    g_free(wrapper);
}

void wrapper_blank(char *text)
{
    g_autoptr(Wrapper) wrapper = wrapper_find(text);
    for (unsigned at = 0, next = 0; wrapper && text[at]; at++) {
        const Stretch *stretches = (const Stretch *)(void *)wrapper->stretches->data;
        while (next < wrapper->stretches->len && at == stretches[next].begin)
            at = stretches[next++].end;
        if (text[at] != '\n' && text[at] != '\r')
            text[at] = ' ';
    }
}
