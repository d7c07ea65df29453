#include "runtime/model/configurations.h"

#include <string.h>

enum { SELECTION_LIMIT = 16 };

static bool is_macro(const char *word)
{
    return (g_ascii_isalpha(word[0]) || word[0] == '_') && !g_str_equal(word, "defined");
}

static void add_once(GPtrArray *texts, char *text)
{
    if (texts->len < SELECTION_LIMIT &&
        !g_ptr_array_find_with_equal_func(texts, text, g_str_equal, NULL))
        g_ptr_array_add(texts, text);
    else
        g_free(text);
}

static char **to_strv(GPtrArray *texts)
{
    g_ptr_array_add(texts, NULL);
    return (char **)g_ptr_array_free(texts, FALSE);
}

// The words of each directive, last directive first.
static GPtrArray *conditions_of(const FileModel *file, const MacroBranch *branch)
{
    GPtrArray *conditions = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    g_auto(GStrv) directives = g_strsplit(file_model_text(file, branch->condition) + 1, " #", -1);
    for (unsigned i = g_strv_length(directives); i-- > 0;)
        if (*directives[i])
            g_ptr_array_add(conditions, g_strsplit(directives[i], " ", -1));
    return conditions;
}

char **branch_macros(const FileModel *file, const MacroBranch *branch)
{
    GPtrArray *macros = g_ptr_array_new();
    g_autoptr(GPtrArray) conditions = conditions_of(file, branch);
    for (unsigned i = 0; i < conditions->len; i++)
        for (char **word = (char **)conditions->pdata[i] + 1; *word; word++)
            if (is_macro(*word))
                add_once(macros, g_strdup(*word));
    return to_strv(macros);
}

bool branch_has_twin(const MacroBranch *branch, const FileModel *other, bool with_text)
{
    for (unsigned i = 0; i < other->branch_count; i++)
        if (other->branches[i].condition_hash == branch->condition_hash &&
            (!with_text || other->branches[i].text_hash == branch->text_hash))
            return true;
    return false;
}

const MacroBranch *branch_obstacle(const FileModel *file, const MacroBranch *branch)
{
    while (branch->parent >= 0 && !file->branches[branch->parent].is_active)
        branch = &file->branches[branch->parent];
    return branch->is_active ? NULL : branch;
}

bool branch_is_changed(const FileModel *file, const MacroBranch *branch, const FileModel *other)
{
    if (branch->is_generated || !branch->text_hash || branch_has_twin(branch, other, true))
        return false;
    const MacroBranch *obstacle = branch_obstacle(file, branch);
    g_auto(GStrv) macros = obstacle ? branch_macros(file, obstacle) : NULL;
    return !macros || macros[0];
}

bool branch_has_new_condition(const FileModel *file, const MacroBranch *branch,
                              const FileModel *other)
{
    if (branch->is_generated || branch_has_twin(branch, other, false))
        return false;
    g_auto(GStrv) macros = branch_macros(file, branch);
    for (unsigned i = 0; macros[0] && i < other->branch_count; i++) {
        g_auto(GStrv) tested = branch_macros(other, &other->branches[i]);
        if (g_strv_contains((const char *const *)tested, macros[0]))
            return true;
    }
    return false;
}

const MacroBranch *branch_counterpart(const FileModel *file, const MacroBranch *branch,
                                      const FileModel *reading)
{
    for (unsigned i = 0; reading && i < reading->branch_count; i++) {
        const MacroBranch *each = &reading->branches[i];
        if (each->line == branch->line &&
            g_str_equal(file_model_text(reading, each->path), file_model_text(file, branch->path)))
            return each;
    }
    return NULL;
}

// What the macro at `word` is compared with, or NULL.
static const char *compared_value(char *const *words, char *const *word)
{
    static const char *const comparisons[] = {"==", "!=", "<", ">", "<=", ">=", NULL};
    if (word[1] && word[2] && g_strv_contains(comparisons, word[1]))
        return g_ascii_isalnum(word[2][0]) || word[2][0] == '_' ? word[2] : NULL;
    return word - words > 2 && g_strv_contains(comparisons, word[-1]) &&
                   g_ascii_isdigit(word[-2][0])
               ? word[-2]
               : NULL;
}

static bool is_negated(char *const *words, char *const *word)
{
    while (word > words + 1 && (g_str_equal(word[-1], "(") || g_str_equal(word[-1], "defined")))
        word--;
    return g_str_equal(word[-1], "!") || g_str_has_suffix(word[-1], "ndef");
}

// Options that make each test of a condition true.
static char *select_all(char *const *words)
{
    GString *options = g_string_new(NULL);
    for (char *const *word = words + 1; *word; word++) {
        if (!is_macro(*word) ||
            (strchr("=<>", word[-1][strlen(word[-1]) - 1]) && !compared_value(words, word)))
            continue;
        const char *value = compared_value(words, word);
        g_string_append(options, options->len ? " " : "");
        if (is_negated(words, word))
            g_string_append_printf(options, "-U%s", *word);
        else if (value && g_ascii_isdigit(*value) && word[1] &&
                 (g_str_equal(word[1], "<") || g_str_equal(word[1], ">")))
            g_string_append_printf(
                options, "-D%s=%" G_GINT64_FORMAT, *word,
                (gint64)(g_ascii_strtoull(value, NULL, 0) + (word[1][0] == '<' ? G_MAXUINT64 : 1)));
        else
            g_string_append_printf(options, "-D%s=%s", *word, value ? value : "1");
    }
    return g_string_free(options, FALSE);
}

char **branch_selections(const FileModel *file, const MacroBranch *branch)
{
    GPtrArray *selections = g_ptr_array_new();
    g_autoptr(GPtrArray) conditions = conditions_of(file, branch);
    if (conditions->len && ((char **)conditions->pdata[0])[1])
        add_once(selections, select_all(conditions->pdata[0]));
    for (unsigned i = 0; i < conditions->len; i++) {
        char **words = conditions->pdata[i];
        for (char **word = words + 1; *word; word++) {
            if (!is_macro(*word))
                continue;
            const char *value = compared_value(words, word);
            guint64 number = value ? g_ascii_strtoull(value, NULL, 0) : 0;
            if (!value)
                add_once(selections, g_strdup_printf("-U%s", *word));
            // Sizes are often powers of two, and zero is seldom one.
            const guint64 values[] = {2 * number, number + 1, number, number / 2,
                                      number ? number - 1 : 2};
            for (size_t v = !number; v < G_N_ELEMENTS(values); v++)
                add_once(selections, g_strdup_printf("-D%s=%" G_GUINT64_FORMAT, *word, values[v]));
        }
    }
    return to_strv(selections);
}
