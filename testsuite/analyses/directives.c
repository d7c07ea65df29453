// Directives are found without lexing the long stretches of code between them.
#include "testsuite/analyses/suites.h"

// Each @ stands for many lines: of code, or blank ones.
static const struct {
    const char *text;
    const char *found; // each directive's keyword and words; a skipped one's after a '!'
} files[] = {
    {"@#define A 1\n@#undef A\n@", "define A 1;undef A;"},
    {"@  %:define A\n@#undef A", "define A;undef A;"},
    {"@#define A\r\n@#undef A\r\n", "define A;undef A;"},
    {"/*\n@#define HIDDEN\n@*/\n#define A\n", "define A;"},
    {"@/*\n@*/ #define A\n", "define A;"},
    {"#define A /*\n@*/ 1\n@", "define A 1;"},
    {"#define A \\\n1\n@#define B \\ \n\\\n2\n@", "define A 1;define B 2;"},
    {"@/\\\n*\n@#define HIDDEN\n@*\\\n/\n@#define A\n", "define A;"},
    {"@// \\\n#define HIDDEN\n@// /*\n@#define A\n", "define A;"},
    {"@constant char s[] = \"/*\";\n@#define A\n", "define A;"},
    {"#define ID(x) x\nID(ID(@/* */ @))\n#undef ID\n", "define ID ( x ) x;undef ID;"},
    {"#if 0\n@it's\n@#define A\n@#else\n@#define B\n#endif\n",
     "!if 0;!define A;else;define B;endif;"},
};

START_TEST(finds_directives)
{
    g_autoptr(GString) filler = g_string_new(NULL), text = g_string_new(files[_i / 2].text);
    for (int line = 0; line < 600; line++)
        g_string_append(filler, _i % 2 ? "typedef int word;\n" : "\n");
    g_string_replace(text, "@", filler->str, 0);
    g_autoptr(Unit) unit = parsed(text->str);
    g_autoptr(GString) found = g_string_new(NULL);
    FOR_EACH (const Directive, directive, source_directives(unit->main)) {
        g_string_append_printf(found, "%s%s", directive->is_active ? "" : "!", directive->keyword);
        FOR_EACH (const Token, word, directive->words)
            g_string_append_printf(found, " %s", word->text);
        g_string_append_c(found, ';');
        FOR_EACH_TOKEN (token, directive->span)
            ck_assert_ptr_eq(token->directive, directive);
    }
    ck_assert_str_eq(found->str, files[_i / 2].found);
}

void add_directive_tests(TCase *tests)
{
    tcase_add_loop_test(tests, finds_directives, 0, 2 * G_N_ELEMENTS(files));
}
