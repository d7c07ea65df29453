// clrewrite-mutant FILE SEED NUMBER: prints FILE with one slip of the kind that people make, and
// describes it on standard error. For one seed, each number gives another slip; past the last, the
// status is 1.
#include <glib.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    int begin, end;
    char *text;
} Slip;

// Each match of the pattern may be replaced. The kernels put spaces around their operators.
static const char *const rules[][2] = {
    {" < ", " <= "},
    {" <= ", " < "},
    {" > ", " >= "},
    {" >= ", " > "},
    {" < ", " > "},
    {" == ", " != "},
    {" != ", " == "},
    {" == ", " >= "},
    {" != ", " > "},
    {" \\+ ", " - "},
    {" - ", " + "},
    {" \\* ", " + "},
    {" / ", " * "},
    {" % ", " / "},
    {" && ", " || "},
    {" \\|\\| ", " && "},
    {" >> ", " << "},
    {" \\| ", " & "},
    {" & ", " | "},
    {" \\+= ", " = "},
    {" \\+= ", " -= "},
    {"\\bmin\\(", "max("},
    {"\\bmax\\(", "min("},
    {"\\blong\\b", "int"},
    {"\\bconst uchar\\b", "const char"},
    {"\\(long\\)", ""},
    {"get_global_id", "get_local_id"},
    {"get_local_size", "get_global_size"},
    {"\\bfabs\\b", ""},
    {" [-+] 1\\b(?!\\.)", ""},
    {" (&&|\\|\\|) [^&|()?;]*(?=[);])", ""},
    {"(?m)(?<=^    )\\s*(\\w[^ (]* [-+]?= .*|barrier.*|break|return|.*\\+\\+);$", ";"},
};

static GArray *matches_of(const char *pattern, const char *text, int from)
{
    GArray *spans = g_array_new(FALSE, FALSE, sizeof(Slip));
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match_full(regex, text, -1, from, 0, &match, NULL); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        Slip span = {0};
        g_match_info_fetch_pos(match, 0, &span.begin, &span.end);
        g_array_append_val(spans, span);
    }
    return spans;
}

static void add_slip(GArray *slips, Slip span, char *text)
{
    span.text = text;
    g_array_append_val(slips, span);
}

static void slip_clear(gpointer data)
{
    g_free(((Slip *)data)->text);
}

static void add_numbers(GArray *slips, const char *text, int from)
{
    g_autoptr(GArray) spans = matches_of("(?<![\\w.])\\d+(\\.\\d+f)?\\b", text, from);
    for (unsigned i = 0; i < spans->len; i++) {
        Slip span = g_array_index(spans, Slip, i);
        double value = g_ascii_strtod(text + span.begin, NULL);
        bool is_real = text[span.end - 1] == 'f';
        add_slip(slips, span,
                 is_real ? g_strdup_printf("%.3ff", value + 0.125)
                         : g_strdup_printf("%.0f", value + 1));
        if (!is_real && value > 0)
            add_slip(slips, span, g_strdup_printf("%.0f", value - 1));
    }
}

// A variable in place of another that the kernel declares.
static void add_names(GArray *slips, const char *text, int from, GRand *random)
{
    g_autoptr(GArray) declared = matches_of("\\b(u?int|float|long) \\K\\w+(?=[,)]| =)", text, 0);
    g_autoptr(GArray) used =
        matches_of("(?<=[-+*/%<>] |[<>]= |\\[)[a-z]\\w*\\b(?![(\\[.]|->)", text, from);
    for (unsigned i = 0; declared->len > 0 && i < used->len; i++) {
        Slip span = g_array_index(used, Slip, i);
        Slip other =
            g_array_index(declared, Slip, g_rand_int_range(random, 0, (gint32)declared->len));
        g_autofree char *name = g_strndup(text + other.begin, (gsize)(other.end - other.begin));
        bool is_same = span.end - span.begin == other.end - other.begin &&
                       g_str_has_prefix(text + span.begin, name);
        if (other.end < span.begin && !is_same)
            add_slip(slips, span, g_steal_pointer(&name));
    }
}

int main(int count, char **words)
{
    g_autofree char *text = NULL;
    if (count != 4 || !g_file_get_contents(words[1], &text, NULL, NULL) || !strstr(text, "\n{")) {
        fputs("usage: clrewrite-mutant FILE SEED NUMBER\n", stderr);
        return 2;
    }
    int body = (int)(strstr(text, "\n{") - text);
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)g_ascii_strtoull(words[2], NULL, 10));
    g_autoptr(GArray) slips = g_array_new(FALSE, FALSE, sizeof(Slip));
    g_array_set_clear_func(slips, slip_clear);
    for (size_t rule = 0; rule < G_N_ELEMENTS(rules); rule++) {
        g_autoptr(GArray) spans = matches_of(rules[rule][0], text, body);
        for (unsigned i = 0; i < spans->len; i++)
            add_slip(slips, g_array_index(spans, Slip, i), g_strdup(rules[rule][1]));
    }
    add_numbers(slips, text, body);
    add_names(slips, text, body, random);
    for (guint64 earlier = g_ascii_strtoull(words[3], NULL, 10); earlier > 0 && slips->len > 0;
         earlier--)
        g_array_remove_index(slips, (guint)g_rand_int_range(random, 0, (gint32)slips->len));
    if (slips->len == 0)
        return 1;
    Slip slip = g_array_index(slips, Slip, g_rand_int_range(random, 0, (gint32)slips->len));
    int line = 1;
    int column = 1;
    for (int at = 0; at < slip.begin; at++) {
        line += text[at] == '\n';
        column = text[at] == '\n' ? 1 : column + 1;
    }
    printf("%.*s%s%s", slip.begin, text, slip.text, text + slip.end);
    g_autofree char *old = g_strndup(text + slip.begin, (gsize)(slip.end - slip.begin));
    fprintf(stderr, "%d:%d '%s' to '%s'\n", line, column, g_strstrip(old), g_strstrip(slip.text));
    return 0;
}
