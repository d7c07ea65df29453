#include "tool/device/candidates.h"

#include "tool/device/pair.h"
#include "tool/files.h"
#include "tool/messages.h"
#include "tool/plans/plan.h"
#include "tool/report.h"

#include <errno.h>
#include <string.h>

#define MANIFEST "candidates.json"
enum { MANIFEST_VERSION = 1 };

// Up to this many, every combination of choices is a candidate.
enum { COMBINATION_LIMIT = 24, CANDIDATE_LIMIT = 128 };

static void candidate_free(gpointer data)
{
    Candidate *candidate = data;
    g_strfreev(candidate->choices);
    g_free(candidate->variant);
    source_free(candidate->source);
    g_free(candidate);
}

void candidates_clear(Candidates *candidates)
{
    g_clear_pointer(&candidates->list, g_ptr_array_unref);
    g_clear_pointer(&candidates->options, g_strfreev);
}

// Takes the variant and the source.
static bool keep_if_new(Candidates *candidates, char **choices, char *variant, Source *source)
{
    for (unsigned i = 0; i < candidates->list->len; i++) {
        if (strcmp(((Candidate *)candidates->list->pdata[i])->source->digest, source->digest) ==
            0) {
            source_free(source);
            g_free(variant);
            return false;
        }
    }
    Candidate candidate = {g_strdupv(choices), variant, source};
    g_ptr_array_add(candidates->list, g_memdup2(&candidate, sizeof candidate));
    return true;
}

bool candidates_add(Candidates *candidates, const Workbench *bench, char **choices)
{
    RewriteRequest request = source_request(bench->options, bench->file);
    request.fast_everywhere = true;
    request.choices = (const char *const *)choices;
    g_autoptr(RewriteResult) result = workbench_rewrite(bench, request);
    return result && result->output &&
           keep_if_new(candidates, choices, NULL, rewritten_source(bench->file, result));
}

// A site that the user chose for keeps that choice.
static bool is_fixed(const Options *options, const Site *site)
{
    for (char **choice = options->choices; choice && *choice; choice++)
        if (g_str_has_prefix(*choice, site->name) && (*choice)[strlen(site->name)] == '=')
            return true;
    return false;
}

// `picks` holds a choice for each site, or NULL for its default.
static void add_picks(Candidates *candidates, const Workbench *bench, const GPtrArray *sites,
                      const char **picks)
{
    g_auto(GStrv) choices = g_new0(char *, sites->len + 1);
    for (unsigned i = 0; i < sites->len; i++) {
        const Site *site = sites->pdata[i];
        bool is_offered = picks[i] &&
                          g_strv_contains((const char *const *)site->candidates, picks[i]) &&
                          (candidates->list->len == 0 || !is_fixed(bench->options, site));
        choices[i] = g_strjoin("=", site->name, is_offered ? picks[i] : site->choice, NULL);
    }
    if (candidates->list->len < CANDIDATE_LIMIT)
        candidates_add(candidates, bench, choices);
}

// With `only` at sites->len, every site takes `choice`; otherwise just that one does.
static void add_variation(Candidates *candidates, const Workbench *bench, const GPtrArray *sites,
                          unsigned only, const char *choice)
{
    g_autofree const char **picks = g_new0(const char *, sites->len + 1);
    for (unsigned i = 0; i < sites->len; i++)
        picks[i] = only == i || only == sites->len ? choice : NULL;
    add_picks(candidates, bench, sites, picks);
}

static void add_combination(Candidates *candidates, const Workbench *bench, const GPtrArray *sites,
                            size_t number)
{
    g_autofree const char **picks = g_new0(const char *, sites->len + 1);
    for (unsigned i = 0; i < sites->len; i++) {
        char **offered = ((const Site *)sites->pdata[i])->candidates;
        picks[i] = offered[number % g_strv_length(offered)];
        number /= g_strv_length(offered);
    }
    add_picks(candidates, bench, sites, picks);
}

// Where there are too many combinations: all sites alike, then one site at a time.
static void add_variations(Candidates *candidates, const Workbench *bench, const GPtrArray *sites)
{
    g_autoptr(GHashTable) tried = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < sites->len; i++)
        for (char **choice = ((const Site *)sites->pdata[i])->candidates; *choice; choice++)
            if (g_hash_table_add(tried, *choice))
                add_variation(candidates, bench, sites, sites->len, *choice);
    for (unsigned i = 0; i < sites->len; i++)
        for (char **choice = ((const Site *)sites->pdata[i])->candidates; *choice; choice++)
            add_variation(candidates, bench, sites, i, *choice);
}

char **rewriting_options(const Options *options, char *const *compiler)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (char *const *word = compiler; *word; word++) {
        // Only --options takes whatever a host may pass.
        bool is_known = g_regex_match_simple("^-([DUI].|cl-|include$)", *word, G_REGEX_RAW, 0) ||
                        (word > compiler && strcmp(word[-1], "-include") == 0);
        g_autofree char *quoted = g_shell_quote(*word);
        g_autofree char *passed = g_strconcat("--options=", quoted, NULL);
        g_strv_builder_add(words, is_known ? *word : passed);
    }
    for (PassId pass = 0; pass < PASS_COUNT; pass++)
        if ((options->passes ^ PASSES_DEFAULT) & PASS_BIT(pass))
            g_strv_builder_add_many(words,
                                    options->passes & PASS_BIT(pass) ? "--enable" : "--disable",
                                    pass_name(pass), NULL);
    if (options->assume_padded)
        g_strv_builder_add(words, "--assume-padded");
    if (options->widen_all)
        g_strv_builder_add(words, "--widen=all");
    if (options->inline_includes)
        g_strv_builder_add(words, "--inline-includes");
    return g_strv_builder_end(words);
}

static char **reproducing_options(const Workbench *bench)
{
    RewriteRequest request = source_request(bench->options, bench->file);
    g_autoptr(RewriteResult) plain = rewriter_run(&request);
    g_auto(GStrv) compiler = needs_launch_macros(plain, bench->file)
                                 ? workbench_parse_options(bench)
                                 : g_strdupv(bench->options->compiler);
    g_auto(GStrv) usual = rewriting_options(bench->options, compiler);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_addv(words, (const char **)usual);
    g_strv_builder_add(words, "--fast-everywhere");
    return g_strv_builder_end(words);
}

// With the host's launch kept, no fewer groups start, so only lanes that share loads can pay.
static void add_tilings(Candidates *candidates, const Workbench *bench)
{
    static const int tiles[][2] = {{4, 4}, {8, 8}, {2, 2}, {1, 8}};
    RewriteRequest request = source_request(bench->options, bench->file);
    request.fast_everywhere = request.controls_launches = true;
    g_autoptr(RewriteResult) listing = workbench_rewrite(bench, request);
    request.controls_launches = false;
    request.variant_count = 1;
    for (guint i = 0; listing->output && i < listing->kernels->len * G_N_ELEMENTS(tiles); i++) {
        const KernelTraits *traits =
            &g_array_index(listing->kernels, KernelTraits, i / G_N_ELEMENTS(tiles));
        const int *tile = tiles[i % G_N_ELEMENTS(tiles)];
        VariantRequest variant = {
            traits->name,
            {0, {tile[0], tile[1]}, 1, tile[0] > 1 ? WORD_LIMIT : 1, false, 0},
            HOST_LAUNCH_KEPT,
            {1, 1, 1}};
        request.variants = &variant;
        g_autoptr(RewriteResult) result = traits->tiles ? workbench_rewrite(bench, request) : NULL;
        if (result && result->output)
            keep_if_new(candidates, (char *[]){NULL}, variant_format(&variant),
                        rewritten_source(bench->file, result));
    }
}

Status candidates_make(Candidates *candidates, const Workbench *bench)
{
    g_autoptr(RewriteResult) usual =
        workbench_rewrite_or_fail(bench, source_request(bench->options, bench->file));
    if (!usual)
        return STATUS_BAD_INPUT;
    print_diagnostics(usual, bench->options->explain);
    g_auto(Pair) pair = {0};
    g_autoptr(GError) error = NULL;
    pair_find_faults(&pair, bench);
    if (!pair_is_comparable(&pair, &error))
        return report_error(error);
    candidates->list = g_ptr_array_new_with_free_func(candidate_free);
    candidates->options = reproducing_options(bench);
    const GPtrArray *sites = usual->sites;
    add_variation(candidates, bench, sites, sites->len, "off");
    if (candidates->list->len == 0)
        return fail("internal error, please report it: the sites cannot all be turned off");
    add_variation(candidates, bench, sites, sites->len, NULL);
    size_t combinations = 1;
    for (unsigned i = 0; i < sites->len && combinations <= COMBINATION_LIMIT; i++)
        combinations *= g_strv_length(((const Site *)sites->pdata[i])->candidates);
    if (combinations > COMBINATION_LIMIT)
        add_variations(candidates, bench, sites);
    for (size_t number = 0; combinations <= COMBINATION_LIMIT && number < combinations; number++)
        add_combination(candidates, bench, sites, number);
    if (candidates->list->len == CANDIDATE_LIMIT)
        say(SEVERITY_NOTE, "only the first %d candidates are tried; fix some sites with --choose",
            CANDIDATE_LIMIT);
    add_tilings(candidates, bench);
    return STATUS_DONE;
}

static json_t *words_json(char **words)
{
    json_t *array = json_array();
    for (char **word = words; *word; word++)
        json_array_append_new(array, json_text(*word));
    return array;
}

static char *candidate_path(const char *folder, size_t index)
{
    return g_strdup_printf("%s/candidate-%zu.cl", folder, index);
}

Status candidates_write(const Candidates *candidates, const Workbench *bench, const char *folder)
{
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return fail_at(folder, "%s", g_strerror(errno));
    json_auto_t *list = json_array();
    for (unsigned i = 0; i < candidates->list->len; i++) {
        const Candidate *candidate = candidates->list->pdata[i];
        g_autofree char *path = candidate_path(folder, i);
        if (!write_output(path, candidate->source->text, strlen(candidate->source->text)))
            return STATUS_BAD_INPUT;
        json_array_append_new(list, json_pack("{ss ss* so}", "sha1", candidate->source->digest,
                                              "variant", candidate->variant, "choices",
                                              words_json(candidate->choices)));
    }
    json_auto_t *manifest =
        json_pack("{si ss so sO}", "version", MANIFEST_VERSION, "sha1", bench->file->digest,
                  "options", words_json(candidates->options), "candidates", list);
    g_autofree char *text = json_dumps(manifest, JSON_INDENT(2));
    g_autofree char *path = g_build_filename(folder, MANIFEST, NULL);
    return write_output(path, text, strlen(text)) ? STATUS_DONE : STATUS_BAD_INPUT;
}

static char **words_from_json(const json_t *array)
{
    char **words = g_new0(char *, json_array_size(array) + 1);
    for (size_t i = 0; i < json_array_size(array); i++)
        words[i] = g_strdup(json_string_value(json_array_get(array, i)));
    return words;
}

static Status read_candidate(Candidates *candidates, const Workbench *bench, const char *path,
                             const json_t *entry)
{
    g_autoptr(Source) stored = load_source(bench->options, path);
    if (!stored)
        return STATUS_BAD_INPUT;
    if (g_strcmp0(stored->digest, json_string_value(json_object_get(entry, "sha1"))) != 0)
        return fail_at(path, "has changed since it was written");
    g_auto(GStrv) choices = words_from_json(json_object_get(entry, "choices"));
    // Under the original's name, it finds the files that the original includes.
    keep_if_new(candidates, choices, g_strdup(json_string_value(json_object_get(entry, "variant"))),
                source_new(bench->file->path, stored->text, stored->options));
    return STATUS_DONE;
}

Status candidates_read(Candidates *candidates, const Workbench *bench, const char *folder)
{
    g_autofree char *path = g_build_filename(folder, MANIFEST, NULL);
    json_error_t error;
    json_auto_t *manifest = json_load_file(path, 0, &error);
    int version = 0;
    const char *digest = NULL;
    json_t *options = NULL;
    json_t *list = NULL;
    if (!manifest || json_unpack_ex(manifest, &error, 0, "{si ss so so}", "version", &version,
                                    "sha1", &digest, "options", &options, "candidates", &list))
        return fail_at(path, "%s", error.text);
    if (version != MANIFEST_VERSION || json_array_size(list) == 0)
        return fail_at(path, "this version of clrewrite did not write it");
    if (strcmp(digest, bench->file->digest) != 0)
        return fail_at(path, "the candidates were written for another text than that of %s",
                       bench->file->path);
    candidates->list = g_ptr_array_new_with_free_func(candidate_free);
    candidates->options = words_from_json(options);
    if (g_strv_contains((const char *const *)candidates->options, "--assume-padded") &&
        !bench->options->assume_padded)
        return fail_at(path,
                       "the candidates were written with --assume-padded, so give it here too");
    Status status = STATUS_DONE;
    for (size_t i = 0; !status && i < json_array_size(list); i++) {
        g_autofree char *file = candidate_path(folder, i);
        status = read_candidate(candidates, bench, file, json_array_get(list, i));
    }
    return status;
}
