#include "testsuite/fuzz/generator/draft.h"

const Family *family_of(unsigned number)
{
    static const Family families[FAMILY_PERIOD] = {
        {.name = "bytes"},
        {"copies", .is_async = true},
        {"padded", .is_padded = true},
        {"damaged", .is_async = true, .is_faulty = true},
        {"tuned", .is_tuned = true},
        {"staged", .is_staged = true},
        {"widen-all", .is_padded = true, .widens_all = true},
        {"tuned-copies", .is_async = true, .is_tuned = true},
        {.name = "bytes"},
        {"tuned", .is_tuned = true},
    };
    return &families[number / BATCH_SIZE % FAMILY_PERIOD];
}

Sample *sample_new(unsigned number)
{
    Sample *sample = g_new(Sample, 1);
    // Oclgrind confuses kernels if one's name starts with another's.
    *sample = (Sample){.name = g_strdup_printf("k%u_", number),
                       .input = g_string_new(NULL),
                       .reference = g_string_new(NULL),
                       .launches = g_ptr_array_new_with_free_func(g_free),
                       .macros = g_string_new(NULL),
                       .other_macros = g_string_new(NULL)};
    Draft draft = {.number = number,
                   .family = family_of(number),
                   .sample = sample,
                   .dice = g_rand_new_with_seed(number),
                   .strings = g_string_chunk_new(1024),
                   .preamble = g_string_new(NULL)};
    if (draft.family->is_async)
        write_copy_kernel(&draft);
    else
        write_byte_kernel(&draft);
    g_string_prepend(sample->input, draft.preamble->str);
    g_string_prepend(sample->reference, draft.preamble->str);
    g_string_free(draft.preamble, TRUE);
    g_string_chunk_free(draft.strings);
    g_rand_free(draft.dice);
    return sample;
}

void sample_free(Sample *sample)
{
    g_free(sample->name);
    g_string_free(sample->input, TRUE);
    g_string_free(sample->reference, TRUE);
    g_ptr_array_unref(sample->launches);
    g_string_free(sample->macros, TRUE);
    g_string_free(sample->other_macros, TRUE);
    g_free(sample);
}
