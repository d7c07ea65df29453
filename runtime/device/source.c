#include "runtime/device/source.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static const char *const standard_options[] = {"-cl-single-precision-constant",
                                               "-cl-denorms-are-zero",
                                               "-cl-opt-disable",
                                               "-cl-mad-enable",
                                               "-cl-no-signed-zeros",
                                               "-cl-unsafe-math-optimizations",
                                               "-cl-finite-math-only",
                                               "-cl-fast-relaxed-math",
                                               NULL};

Source *source_new(const char *path, const char *text, char *const *options)
{
    Source *source = g_new0(Source, 1);
    source->path = g_strdup(path);
    source->text = g_strdup(text);
    source->digest = g_compute_checksum_for_string(G_CHECKSUM_SHA1, source->text, -1);
    source->options = g_strdupv((char **)options);
    return source;
}

void source_free(Source *source)
{
    g_strfreev(source->options);
    g_free(source->digest);
    g_free(source->text);
    g_free(source->path);
    g_free(source);
}

bool source_includes_files(const Source *source)
{
    return strstr(source->text, "include") ||
           g_strv_contains((const char *const *)source->options, "-include");
}

bool source_may_have_fast_paths(const Source *source)
{
    return strstr(source->text, FAST_MACRO) || source_includes_files(source);
}

// No quoting of a space works on every driver, so such a folder goes by a descriptor that stays
// open for as long as the tool runs.
static void add_include_folder(BuildInput *input, const char *folder)
{
    static GHashTable *aliases;
    if (!strpbrk(folder, " \t\r\n\"'\\#")) {
        g_string_append_printf(input->options, " -I%s", folder);
        return;
    }
    if (!aliases)
        aliases = g_hash_table_new(g_str_hash, g_str_equal);
    if (!g_hash_table_contains(aliases, folder))
        g_hash_table_insert(aliases, g_strdup(folder),
                            g_strdup_printf("/proc/%d/fd/%d", getpid(),
                                            open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC)));
    g_string_append_printf(input->options, " -I%s", (char *)g_hash_table_lookup(aliases, folder));
}

static void add_macro(BuildInput *input, const char *definition, bool is_defined)
{
    int name = (int)strcspn(definition, "=(");
    int head = (int)strcspn(definition, "=");
    g_string_append_printf(input->text, "#undef %.*s\n", name, definition);
    if (is_defined)
        g_string_append_printf(input->text, "#define %.*s %s\n", head, definition,
                               definition[head] ? definition + head + 1 : "1");
}

static void add_options(BuildInput *input, GString *preludes, char *const *words)
{
    for (char *const *word = words; word && *word; word++) {
        const char *option = *word;
        if (strcmp(option, "-include") == 0 && word[1]) {
            g_autofree char *absolute = g_canonicalize_filename(*++word, NULL);
            g_string_append_printf(preludes, "#include \"%s\"\n",
                                   g_file_test(absolute, G_FILE_TEST_EXISTS) ? absolute : *word);
        } else if (option[0] == '-' && option[1] && strchr("DUI", option[1])) {
            const char *value = option[2] || !word[1] ? option + 2 : *++word;
            if (option[1] == 'I')
                add_include_folder(input, value);
            else
                add_macro(input, value, option[1] == 'D');
        } else if (g_strv_contains(standard_options, option) ||
                   g_str_has_prefix(option, "-cl-std=")) {
            g_string_append_printf(input->options, " %s", option);
        } else if (strcmp(option, "-Werror") != 0) {
            g_string_append_printf(input->vendor_options, " %s", option);
        }
    }
}

BuildInput source_prepare(const Source *source, char *const *more)
{
    BuildInput input = {g_string_new(NULL), g_string_new("-w -cl-kernel-arg-info"),
                        g_string_new(NULL)};
    g_autofree char *folder = g_path_get_dirname(source->path);
    add_include_folder(&input, folder);
    g_autoptr(GString) preludes = g_string_new(NULL);
    add_options(&input, preludes, source->options);
    add_options(&input, preludes, more);
    g_autofree char *name = g_strescape(source->path, NULL);
    g_string_append_printf(input.text, "%s#line 1 \"%s\"\n%s", preludes->str, name,
                           source->text + (g_str_has_prefix(source->text, "\xef\xbb\xbf") ? 3 : 0));
    return input;
}

void build_input_clear(BuildInput *input)
{
    g_string_free(input->text, TRUE);
    g_string_free(input->options, TRUE);
    g_string_free(input->vendor_options, TRUE);
}
