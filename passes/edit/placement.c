#include "passes/edit/placement.h"

#include "passes/config/adjacent_text.h"
#include "passes/config/macros.h"
#include "passes/edit/layout.h"

// What a stretch of text does to the depth of braces.
typedef struct {
    int least, last;
} Depths;

static Depths branch_depths(const Directive *branch)
{
    Depths depths = {0, 0};
    FOR_EACH_TOKEN (token,
                    ((Span){branch->span.source, branch->span.end, branch->next->span.begin})) {
        if (!token->directive)
            depths.last += token_is(token, "{") - token_is(token, "}");
        depths.least = MIN(depths.least, depths.last);
    }
    return depths;
}

static bool branches_nest_alike(const Directive *opening)
{
    Depths first = branch_depths(opening);
    const Directive *branch = opening;
    while (branch->next->next) {
        branch = branch->next;
        Depths other = branch_depths(branch);
        if (other.least != first.least || other.last != first.last)
            return false;
    }
    return branch->kind == DIRECTIVE_ELSE || (!first.least && !first.last);
}

static bool nests_always(Span span)
{
    if (source_branch_at(span.source, span.begin) != source_branch_at(span.source, span.end))
        return false;
    unsigned end = source_directive_index(span.source, span.end);
    for (unsigned i = source_directive_index(span.source, span.begin); i < end; i++) {
        const Directive *directive = span.source->directives->pdata[i];
        if (directive->kind == DIRECTIVE_IF && !branches_nest_alike(directive))
            return false;
    }
    return true;
}

static bool may_be_else(const MacroEvent *macro, void *unused G_GNUC_UNUSED)
{
    return macro->body->len ? g_str_equal(macro->body->pdata[0], "else")
                            : macro->is_definition && macro->is_setting;
}

// A body that follows one header or another is one statement in each case.
static bool may_be_joined(const Node *first, Span span)
{
    Unit *unit = span.source->unit;
    FOR_EACH (const AdjacentText, adjacent, text_before(span)) {
        if (adjacent->macro
                ? macro_may_change(unit, adjacent->macro) && !macro_is_hint(unit, adjacent->macro)
                : first->parent->kind == NODE_BLOCK)
            return true;
    }
    FOR_EACH (const AdjacentText, adjacent, text_after(span)) {
        if (!adjacent->macro || macro_reaches(unit, adjacent->macro, may_be_else, NULL))
            return true;
    }
    return false;
}

const char *wrapping_obstacle(const Node *first, const Node *last)
{
    Span span = {first->span.source, first->span.begin, last->span.end}, led = span;
    if (!statement_lead_in(first, &led.begin))
        return "a pragma or attribute before it could be parted from it";
    if (!nests_always(led))
        return "a conditional holds one of its ends or braces, and not the other";
    return may_be_joined(first, span)
               ? "a macro or a skipped branch beside it may make it part of another statement"
               : NULL;
}

unsigned block_start(const Node *block)
{
    Source *source = block->span.source;
    unsigned start = block->span.begin + 1;
    const Directive *outside = source_branch_at(source, start);
    FOR_EACH_TOKEN (token, ((Span){source, start, block->span.end})) {
        const Directive *directive = token->directive;
        const Span *invocation = source_invocation_at(source, token->begin);
        if (directive && pragma_opens_block(directive)) {
            while (directive->parent && directive->parent != outside)
                directive = directive->parent;
            while (directive->next)
                directive = directive->next;
            start = directive->span.end;
        } else if (invocation && !directive &&
                   macro_opens_block(source->unit, span_next_token(*invocation, NULL)->text) &&
                   !(block->kid_count && block->kids[0]->span.begin < invocation->end)) {
            start = MAX(start, invocation->end);
        } else if (token_is_code(token)) {
            break;
        }
    }
    return start;
}
