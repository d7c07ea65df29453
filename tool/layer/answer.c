#include "tool/layer/answer.h"

// Sources and paths come in any encoding, so strings travel as bytes.
#define ANSWER_TYPE "(bbbbayayaayaayaayayu)"
#define ANSWER_FORMAT "(bbbb^ay^ay^aay^aay^aay@ayu)"
enum { END_MARK = 0x636c7277 };

GBytes *answer_encode(const Answer *answer)
{
    GVariant *kernels = g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, answer->kernels->data,
                                                  answer->kernels->len * sizeof(KernelTraits), 1);
    g_autoptr(GVariant) all = g_variant_ref_sink(
        g_variant_new(ANSWER_FORMAT, answer->parsed, answer->may_be_kept, answer->has_variables,
                      answer->order_matters, answer->messages, answer->text, answer->functions,
                      answer->files, answer->rivals, kernels, END_MARK));
    return g_variant_get_data_as_bytes(all);
}

Answer *answer_decode(GBytes *bytes)
{
    g_autoptr(GVariant) all =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(ANSWER_TYPE), bytes, FALSE));
    g_autoptr(Answer) answer = g_new0(Answer, 1);
    g_autoptr(GVariant) kernels = NULL;
    guint32 mark = 0;
    g_variant_get(all, ANSWER_FORMAT, &answer->parsed, &answer->may_be_kept, &answer->has_variables,
                  &answer->order_matters, &answer->messages, &answer->text, &answer->functions,
                  &answer->files, &answer->rivals, &kernels, &mark);
    answer->kernels = g_array_append_vals(
        g_array_new(FALSE, FALSE, sizeof(KernelTraits)), g_variant_get_data(kernels),
        (guint)(g_variant_get_size(kernels) / sizeof(KernelTraits)));
    return mark == END_MARK ? g_steal_pointer(&answer) : NULL;
}

void answer_free(Answer *answer)
{
    g_free(answer->messages);
    g_free(answer->text);
    g_strfreev(answer->functions);
    g_strfreev(answer->files);
    g_strfreev(answer->rivals);
    g_array_unref(answer->kernels);
    g_free(answer);
}
