#include "testsuite/fuzz/generator/draft.h"

const Family *family_of(unsigned number)
{
    static const Family families[FAMILY_PERIOD] = {
        {.name = "bytes"},
        {"copies", .kind = KIND_COPIES},
        {"padded", .is_padded = true},
        {"damaged", KIND_COPIES, .is_faulty = true},
        {"tuned", .is_tuned = true},
        {"staged", .is_staged = true},
        {"widen-all", .is_padded = true, .widens_all = true},
        {"tuned-copies", KIND_COPIES, .is_tuned = true},
        {"elements", .kind = KIND_ELEMENTS},
        {"tuned-elements", KIND_ELEMENTS, .is_tuned = true},
        {"staged-elements", KIND_ELEMENTS, .is_staged = true},
        {"padded-elements", KIND_ELEMENTS, .is_padded = true},
        {"macro-bytes", .has_macro_traps = true},
        {"macro-elements", KIND_ELEMENTS, .has_macro_traps = true},
        {"edge-copies", KIND_COPIES, .has_edges = true},
        {"named-bytes", .has_collisions = true},
        {"named-elements", KIND_ELEMENTS, .has_collisions = true},
        {"named-copies", KIND_COPIES, .has_collisions = true},
        {"elements", .kind = KIND_ELEMENTS},
        {.name = "bytes"},
        {"elements", .kind = KIND_ELEMENTS},
        {"tuned", .is_tuned = true},
        {"elements", .kind = KIND_ELEMENTS},
        {"tuned-elements", KIND_ELEMENTS, .is_tuned = true},
        {.name = "bytes"},
        {"elements", .kind = KIND_ELEMENTS},
        {"macro-bytes", .has_macro_traps = true},
        {"macro-elements", KIND_ELEMENTS, .has_macro_traps = true},
        {"elements", .kind = KIND_ELEMENTS},
        {"tuned-elements", KIND_ELEMENTS, .is_tuned = true},
        {"padded", .is_padded = true},
        {"elements", .kind = KIND_ELEMENTS},
        {"tuned", .is_tuned = true},
        {"elements", .kind = KIND_ELEMENTS},
        {.name = "bytes"},
        {"elements", .kind = KIND_ELEMENTS},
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
                       .common_options = g_string_new(NULL),
                       .macros = g_string_new(NULL),
                       .other_macros = g_string_new(NULL),
                       .element_size = 1};
    Draft draft = {.number = number,
                   .family = family_of(number),
                   .sample = sample,
                   .dice = g_rand_new_with_seed(number),
                   .strings = g_string_chunk_new(1024),
                   .preamble = g_string_new(NULL)};
    if (draft.family->kind == KIND_COPIES)
        write_copy_kernel(&draft);
    else if (draft.family->kind == KIND_ELEMENTS)
        write_element_kernel(&draft);
    else
        write_byte_kernel(&draft);
    g_assert(g_str_has_suffix(sample->input->str, "\n" KERNEL_END "\n"));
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
    g_string_free(sample->common_options, TRUE);
    g_string_free(sample->macros, TRUE);
    g_string_free(sample->other_macros, TRUE);
    g_free(sample);
}
