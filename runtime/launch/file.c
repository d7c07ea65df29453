#include "runtime/launch/file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    const char *path;
    const char *at, *end;
    unsigned line;
    GPtrArray *sections; // of LaunchSpec, whose values still hold their alternatives
    GHashTable *names;
    GError *error;
} Reader;

static void clear_setting(gpointer data)
{
    Setting *setting = data;
    g_ref_string_release(setting->key);
    g_ref_string_release(setting->value);
    g_clear_pointer(&setting->choices, g_ptr_array_unref);
}

LaunchSpec *spec_new(const char *section)
{
    LaunchSpec *spec = g_new0(LaunchSpec, 1);
    spec->section = g_strdup(section);
    spec->name = g_strdup(section);
    spec->settings = g_array_new(FALSE, FALSE, sizeof(Setting));
    g_array_set_clear_func(spec->settings, clear_setting);
    return spec;
}

void spec_free(LaunchSpec *spec)
{
    g_array_unref(spec->settings);
    g_free(spec->name);
    g_free(spec->section);
    g_free(spec->path);
    g_free(spec);
}

GPtrArray *spec_array_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)spec_free);
}

static Setting *setting_at(const LaunchSpec *spec, unsigned index)
{
    return &g_array_index(spec->settings, Setting, index);
}

static Setting *find_setting(const LaunchSpec *spec, const char *key)
{
    for (unsigned i = 0; i < spec->settings->len; i++)
        if (strcmp(setting_at(spec, i)->key, key) == 0)
            return setting_at(spec, i);
    return NULL;
}

const Setting *spec_find(const LaunchSpec *spec, const char *key)
{
    return find_setting(spec, key);
}

static void add_setting(LaunchSpec *spec, const char *key, const char *value, unsigned line)
{
    Setting setting = {g_ref_string_new(key), g_ref_string_new(value), line, NULL};
    g_array_append_val(spec->settings, setting);
}

LaunchSpec *spec_copy(const LaunchSpec *spec)
{
    LaunchSpec *copy = spec_new(spec->section);
    g_free(copy->name);
    copy->name = g_strdup(spec->name);
    copy->path = g_strdup(spec->path);
    copy->line = spec->line;
    copy->provenance = spec->provenance;
    for (unsigned i = 0; i < spec->settings->len; i++) {
        const Setting *setting = setting_at(spec, i);
        add_setting(copy, setting->key, setting->value, setting->line);
        setting_at(copy, i)->choices = setting->choices ? g_ptr_array_ref(setting->choices) : NULL;
    }
    return copy;
}

void spec_set(LaunchSpec *spec, const char *key, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *value = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    Setting *setting = find_setting(spec, key);
    if (setting) {
        g_ref_string_release(setting->value);
        setting->value = g_ref_string_new(value);
    } else {
        add_setting(spec, key, value, 0);
    }
}

bool spec_blame(const LaunchSpec *spec, const char *key, GError **error)
{
    const Setting *setting = spec_find(spec, key);
    if (spec->path)
        g_prefix_error(error, "%s:%u: error: [%s] %s: ", spec->path,
                       setting ? setting->line : spec->line, spec->section, key);
    else
        g_prefix_error(error, "%s: ", key);
    return false;
}

bool spec_is_for_timing(const LaunchSpec *spec)
{
    return strcmp(spec->section, SPEED_SECTION) == 0 ||
           g_str_has_prefix(spec->section, SPEED_SECTION ".");
}

bool spec_has_other_keys(const LaunchSpec *spec)
{
    for (unsigned i = 0; i < spec->settings->len; i++)
        if (g_str_has_prefix(setting_at(spec, i)->key, OTHER_PREFIX))
            return true;
    return false;
}

static bool is_knob_at(const LaunchSpec *spec, unsigned index)
{
    return g_str_has_prefix(setting_at(spec, index)->key, KNOB_PREFIX);
}

static char **options_from(const LaunchSpec *spec, const Setting *setting, GError **error)
{
    g_auto(GStrv) words = NULL;
    g_autoptr(GError) cause = NULL;
    if (setting && *setting->value && !g_shell_parse_argv(setting->value, NULL, &words, &cause)) {
        g_set_error_literal(error, RUNTIME_ERROR, RUNTIME_ERROR_INPUT, cause->message);
        spec_blame(spec, setting->key, error);
        return NULL;
    }
    g_autoptr(GStrvBuilder) options = g_strv_builder_new();
    if (words)
        g_strv_builder_addv(options, (const char **)words);
    for (unsigned i = 0; i < spec->settings->len; i++) {
        if (!is_knob_at(spec, i))
            continue;
        const Setting *knob = setting_at(spec, i);
        g_autofree char *macro =
            g_strdup_printf("-D%s=%s", knob->key + strlen(KNOB_PREFIX), knob->value);
        g_strv_builder_add(options, macro);
    }
    return g_strv_builder_end(options);
}

char **spec_options(const LaunchSpec *spec, GError **error)
{
    return options_from(spec, spec_find(spec, "kernel.options"), error);
}

char **spec_other_options(const LaunchSpec *spec, GError **error)
{
    const Setting *own = spec_find(spec, OTHER_PREFIX "kernel.options");
    return own ? options_from(spec, own, error) : spec_options(spec, error);
}

char *spec_format(const LaunchSpec *spec)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "[%s]\n", spec->section);
    for (unsigned i = 0; i < spec->settings->len; i++)
        g_string_append_printf(text, "%s = %s\n", setting_at(spec, i)->key,
                               setting_at(spec, i)->value);
    return g_string_free(text, FALSE);
}

static G_GNUC_PRINTF(2, 3) bool refuse_line(Reader *reader, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return BAD_INPUT(&reader->error, "%s:%u: error: %s", reader->path, reader->line, message);
}

static bool take_section(Reader *reader, const char *name)
{
    if (strlen(name) > LAUNCH_KEY_LIMIT)
        return refuse_line(reader, "a section's name is limited to %d bytes", LAUNCH_KEY_LIMIT);
    LaunchSpec *section = spec_new(name);
    section->path = g_strdup(reader->path);
    section->line = reader->line;
    g_ptr_array_add(reader->sections, section);
    return g_hash_table_add(reader->names, section->section) ||
           refuse_line(reader, "the section [%s] appears twice", name);
}

static bool take_setting(Reader *reader, const char *key, const char *value)
{
    if (reader->sections->len == 0)
        return refuse_line(reader, "%s: a [section] must come before the first key", key);
    LaunchSpec *section = g_ptr_array_index(reader->sections, reader->sections->len - 1);
    if (spec_find(section, key))
        return refuse_line(reader, "[%s] %s: already set on line %u", section->section, key,
                           spec_find(section, key)->line);
    if (section->settings->len == LAUNCH_KEY_LIMIT)
        return refuse_line(reader, "a section is limited to %d keys", LAUNCH_KEY_LIMIT);
    add_setting(section, key, value, reader->line);
    return true;
}

// INI libraries cut long lines or drop line numbers, and take a `;` in quotes for a comment.
static bool take_line(Reader *reader)
{
    const char *start = reader->at;
    while (reader->at < reader->end && *reader->at != '\n' && *reader->at != '\r')
        reader->at++;
    size_t length = (size_t)(reader->at - start);
    reader->at += reader->at < reader->end && *reader->at == '\r';
    reader->at += reader->at < reader->end && *reader->at == '\n';
    if (length > LAUNCH_LINE_LIMIT)
        return refuse_line(reader, "a line is limited to %d bytes", LAUNCH_LINE_LIMIT);

    g_autofree char *line = g_strstrip(g_strdelimit(g_strndup(start, length), "\v", ' '));
    if (!*line || *line == '#' || *line == ';')
        return true;
    char *mark = strpbrk(line, *line == '[' ? "]" : "=:");
    if (!mark)
        return refuse_line(reader, "expected `key = value`, a [section] or a # comment");
    *mark = '\0';
    return *line == '[' ? take_section(reader, g_strstrip(line + 1))
                        : take_setting(reader, g_strchomp(line), g_strchug(mark + 1));
}

// Cuts at each `|`, and drops a comment, outside brackets and quotes. Gives GRefStrings.
static GPtrArray *split_alternatives(const char *value)
{
    GPtrArray *parts = g_ptr_array_new_with_free_func((GDestroyNotify)g_ref_string_release);
    int open = 0;
    char quote = '\0';
    for (const char *start = value, *at = value;; at++) {
        if (quote ? *at == quote : *at == '"' || (*at == '\'' && open == 0))
            quote = quote ? '\0' : *at;
        open += quote ? 0 : (*at == '(') - (*at == ')');
        bool is_plain = !quote && open <= 0;
        bool is_comment = (*at == '#' || *at == ';') && at > value && g_ascii_isspace(at[-1]);
        if (*at && !(is_plain && (*at == '|' || is_comment)))
            continue;
        g_autofree char *part = g_strstrip(g_strndup(start, (gsize)(at - start)));
        g_ptr_array_add(parts, g_ref_string_new(part));
        if (*at != '|')
            return parts;
        start = at + 1;
    }
}

// The last key's alternatives change fastest.
static LaunchSpec *combination(const LaunchSpec *section, GPtrArray *choices, size_t number,
                               size_t total)
{
    LaunchSpec *spec = spec_new(section->section);
    GString *name = g_string_new(section->section);
    for (unsigned i = 0; i < choices->len; i++) {
        GPtrArray *values = g_ptr_array_index(choices, i);
        bool is_knob = is_knob_at(section, i);
        unsigned count = is_knob ? 1 : values->len;
        total /= count;
        Setting setting = {g_ref_string_acquire(setting_at(section, i)->key),
                           g_ref_string_acquire(values->pdata[number / total % count]),
                           setting_at(section, i)->line, is_knob ? g_ptr_array_ref(values) : NULL};
        g_array_append_val(spec->settings, setting);
        if (count > 1)
            g_string_append_printf(name, " %.80s=%.80s", setting.key, setting.value);
    }
    g_free(spec->name);
    spec->name = g_string_free(name, FALSE);
    spec->path = g_strdup(section->path);
    spec->line = section->line;
    return spec;
}

static bool check_knob(const LaunchSpec *section, unsigned index, GPtrArray *values, GError **error)
{
    const char *key = setting_at(section, index)->key;
    if (!is_knob_at(section, index))
        return true;
    if (!g_regex_match_simple("^[A-Za-z_]\\w*$", key + strlen(KNOB_PREFIX), G_REGEX_RAW, 0))
        return BAD_INPUT(error, "a knob is named as a macro is") || spec_blame(section, key, error);
    return !g_ptr_array_find_with_equal_func(values, "", g_str_equal, NULL) ||
           BAD_INPUT(error, "a value is empty") || spec_blame(section, key, error);
}

static bool expand_section(const LaunchSpec *section, GPtrArray *specs, GError **error)
{
    g_autoptr(GPtrArray) choices =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    size_t total = 1;
    for (unsigned i = 0; i < section->settings->len; i++) {
        GPtrArray *values = split_alternatives(setting_at(section, i)->value);
        g_ptr_array_add(choices, values);
        total *= is_knob_at(section, i) ? 1 : values->len;
        if (!check_knob(section, i, values, error))
            return false;
        if (specs->len + total > LAUNCH_COUNT_LIMIT)
            return BAD_INPUT(error, "a file is limited to %d launches, counting every combination",
                             LAUNCH_COUNT_LIMIT) ||
                   spec_blame(section, setting_at(section, i)->key, error);
    }
    for (size_t number = 0; number < total; number++)
        g_ptr_array_add(specs, combination(section, choices, number, total));
    return true;
}

static bool read_sections(Reader *reader)
{
    size_t length = (size_t)(reader->end - reader->at);
    if (length > LAUNCH_FILE_SIZE_LIMIT)
        return refuse_line(reader, "a launch file is limited to %d bytes", LAUNCH_FILE_SIZE_LIMIT);
    if (memchr(reader->at, '\0', length))
        return refuse_line(reader, "the file holds NUL bytes; if it is UTF-16, save it as UTF-8");
    if (length >= 3 && memcmp(reader->at, "\xef\xbb\xbf", 3) == 0)
        reader->at += 3;
    for (; reader->at < reader->end; reader->line++)
        if (!take_line(reader))
            return false;
    reader->line = 1;
    return reader->sections->len > 0 || refuse_line(reader, "the file has no [section]");
}

GPtrArray *launch_file_parse(const char *path, const char *text, size_t length, GError **error)
{
    g_autoptr(GPtrArray) sections = spec_array_new();
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    Reader reader = {path, text, text + length, 1, sections, names, NULL};
    if (!read_sections(&reader)) {
        g_propagate_error(error, reader.error);
        return NULL;
    }
    g_autoptr(GPtrArray) specs = spec_array_new();
    for (unsigned i = 0; i < sections->len; i++)
        if (!expand_section(g_ptr_array_index(sections, i), specs, error))
            return NULL;
    return g_steal_pointer(&specs);
}

GPtrArray *launch_file_read(const char *path, GError **error)
{
    // One byte past the limit is enough to refuse a file, even an endless one.
    g_autofree char *text = g_malloc(LAUNCH_FILE_SIZE_LIMIT + 1);
    FILE *file = fopen(path, "rbe");
    size_t length = file ? fread(text, 1, LAUNCH_FILE_SIZE_LIMIT + 1, file) : 0;
    bool read =
        (file && !ferror(file)) || BAD_INPUT(error, "cannot read %s: %s", path, g_strerror(errno));
    if (file)
        (void)fclose(file);
    return read ? launch_file_parse(path, text, length, error) : NULL;
}
