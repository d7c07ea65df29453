#include "passes/config/generated.h"

bool directive_is_generated(const Directive *directive)
{
    const Directive *opening = directive->opening;
    return opening && opening->words->len &&
           g_str_has_prefix(((const Token *)opening->words->pdata[0])->text, SWITCH_PREFIX);
}

bool span_has_generated(Span span, const char *word)
{
    unsigned end = source_directive_index(span.source, span.end);
    for (unsigned i = source_directive_index(span.source, span.begin); i < end; i++) {
        const Directive *directive = span.source->directives->pdata[i];
        if (directive->kind != DIRECTIVE_IF || !directive_is_generated(directive))
            continue;
        if (!word || g_strstr_len(span.source->text + directive->span.begin,
                                  directive->next->span.begin - directive->span.begin, word))
            return true;
    }
    return false;
}
