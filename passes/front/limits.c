#include "passes/front/limits.h"

#include "passes/front/unit.h"

#include <string.h>

enum { OPERATOR_LIMIT = 2 * TREE_DEPTH_LIMIT, BRACE_LEVELS = 256 };

typedef struct {
    unsigned operators;           // since the expression began
    unsigned elses[BRACE_LEVELS]; // in the chain that is open at each level of braces
    unsigned level;
    bool follows_else, follows_hash;
} Scan;

static const char *skip_quoted(const char *at)
{
    char quote = *at++;
    while (*at && *at != quote && *at != '\n')
        at += *at == '\\' && at[1] ? 2 : 1;
    return at + (*at == quote);
}

// The end of the comment or blank at `at`, or NULL.
static const char *skip_blank(const char *at)
{
    if (at[0] == '/' && at[1] == '/')
        return at + strcspn(at, "\r\n");
    if (at[0] != '/' || at[1] != '*')
        return g_ascii_isspace(*at) ? at + 1 : NULL;
    const char *end = strstr(at + 2, "*/");
    return end ? end + 2 : at + strlen(at);
}

static const char *scan_word(Scan *scan, const char *at)
{
    const char *end = at;
    while (g_ascii_isalnum(*end) || *end == '_')
        end++;
    bool is_else = !scan->follows_hash && end - at == 4 && memcmp(at, "else", 4) == 0;
    bool is_if = !scan->follows_hash && end - at == 2 && memcmp(at, "if", 2) == 0;
    unsigned *elses = &scan->elses[scan->level % BRACE_LEVELS];
    *elses = is_if && !scan->follows_else ? 0 : *elses + is_else;
    scan->follows_else = is_else;
    scan->follows_hash = false;
    return end;
}

static const char *scan_punctuation(Scan *scan, const char *at)
{
    scan->follows_else = false;
    scan->follows_hash = *at == '#';
    scan->level += (*at == '{') - (*at == '}');
    if (strchr(";,{}#", *at))
        scan->operators = 0;
    size_t length = strspn(at, "+-*%&|^<>=?~!");
    scan->operators += length > 0 || *at == '/';
    return at + MAX(length, 1);
}

char *find_excess(const char *text, size_t *offset)
{
    Scan scan = {0};
    for (const char *at = text; *at;) {
        *offset = (size_t)(at - text);
        const char *blank_end = skip_blank(at);
        if (blank_end)
            at = blank_end;
        else if (*at == '"' || *at == '\'')
            at = skip_quoted(at);
        else if (g_ascii_isalnum(*at) || *at == '_')
            at = scan_word(&scan, at);
        else
            at = scan_punctuation(&scan, at);
        if (scan.operators > OPERATOR_LIMIT)
            return g_strdup_printf("an expression has more operators than the limit of %d",
                                   OPERATOR_LIMIT);
        if (scan.elses[scan.level % BRACE_LEVELS] > TREE_DEPTH_LIMIT)
            return g_strdup_printf("a chain of 'else if' is longer than the limit of %d",
                                   TREE_DEPTH_LIMIT);
    }
    return NULL;
}
