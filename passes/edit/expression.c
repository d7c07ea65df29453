#include "passes/edit/expression.h"

#include "passes/config/adjacent_text.h"
#include "passes/config/configurable.h"
#include "passes/config/dependencies.h"
#include "passes/config/macros.h"
#include "passes/edit/layout.h"
#include "passes/edit/names.h"
#include "passes/edit/placement.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef struct {
    Speller *speller;
    GString *text;
    GHashTable *changed; // the nodes at or above a replaced or unrolled one
    size_t margin;       // the indentation that later lines lose
    const Decl *function;
    Span expanded; // the last text that was spelled out
} Writer;

// A stretch of the user's text that gives way to a node, spelled anew.
typedef struct {
    Span span;
    const Node *node;
} Splice;

static void write_node(Writer *writer, const Node *node);

Speller speller_new(Unit *unit)
{
    return (Speller){.unit = unit,
                     .replaced = arena_pointer_map(unit->arena),
                     .unrolled = arena_pointer_map(unit->arena)};
}

void speller_absorb(Speller *speller, const Speller *other)
{
    speller->spelled_out |= other->spelled_out;
    speller->stuck = other->stuck ? other->stuck : speller->stuck;
}

static void put(Writer *writer, const char *text)
{
    g_string_append(writer->text, text);
}

static void put_word(Writer *writer, const char *word, char after)
{
    const GString *text = writer->text;
    char before = text->len ? text->str[text->len - 1] : ' ';
    put(writer, word);
    if (word_needs_mark(writer->function, word, before, after))
        put(writer, USERS_WORD);
}

static void start_line(Writer *writer, const char *indent)
{
    GString *text = writer->text;
    while (text->len && strchr(" \t\n", text->str[text->len - 1]))
        g_string_truncate(text, text->len - 1);
    if (text->len)
        put(writer, "\n");
    put(writer, indent + MIN(writer->margin, strlen(indent)));
}

static bool is_kept(const Token *token)
{
    return token->is_active && token->kind != TOKEN_COMMENT &&
           (!token->directive || token->directive->kind == DIRECTIVE_PRAGMA);
}

static void write_gap(Writer *writer, Source *source, const Token *previous, const Token *token)
{
    if (!previous)
        return;
    bool same_line = strcspn(source->text + previous->end, "\r\n") >= token->begin - previous->end;
    if (token->directive != previous->directive || (!token->directive && !same_line))
        start_line(writer, token->directive ? "" : layout_indent(source, token->begin));
    else if (previous->end < token->begin)
        put(writer, " ");
}

static void write_text(Writer *writer, Span span, const GArray *splices)
{
    const Token *previous = NULL;
    const Splice *splice = NULL;
    guint next = 0;
    FOR_EACH_TOKEN (token, span) {
        if (splice && token->begin < splice->span.end) {
            previous = token;
            continue;
        }
        // A macro's argument may be several nodes.
        while (next < splices->len &&
               g_array_index(splices, Splice, next).span.begin < token->begin)
            next++;
        bool is_spliced =
            next < splices->len && g_array_index(splices, Splice, next).span.begin == token->begin;
        if (!is_spliced && !is_kept(token))
            continue;
        write_gap(writer, span.source, previous, token);
        previous = token;
        if (is_spliced) {
            splice = &g_array_index(splices, Splice, next);
            write_node(writer, splice->node);
        } else if (token->kind == TOKEN_WORD) {
            put_word(writer, token->text, span.source->text[token->end]);
        } else {
            put(writer, token->text);
        }
    }
}

// Whether every use that the macro makes of this text gets the same replacement.
static bool uses_agree(const Writer *writer, const Node *root, Span span, const char *replacement)
{
    FOR_EACH_NODE (node, (Node *)root) {
        if (node->size > 1 || node->written.begin < span.begin || node->written.begin >= span.end)
            continue;
        const Node *use = node;
        while (use != root && !g_hash_table_contains(writer->speller->replaced, use))
            use = use->parent;
        if (use->written.begin != span.begin || use->written.end != span.end ||
            g_strcmp0(g_hash_table_lookup(writer->speller->replaced, use), replacement) != 0)
            return false;
    }
    return true;
}

static bool uses_spelling(const MacroEvent *macro, void *unused G_GNUC_UNUSED)
{
    return macro->body && (g_ptr_array_find_with_equal_func(macro->body, "#", g_str_equal, NULL) ||
                           g_ptr_array_find_with_equal_func(macro->body, "##", g_str_equal, NULL));
}

// Whether a macro may quote or paste this argument, so that its very text matters.
static bool may_be_quoted(Span argument)
{
    FOR_EACH_TOKEN (token, *source_invocation_at(argument.source, argument.begin)) {
        if (token->begin < argument.begin && token->kind == TOKEN_WORD &&
            macro_reaches(argument.source->unit, token->text, uses_spelling, NULL))
            return true;
    }
    return false;
}

static bool find_splices(const Writer *writer, const Node *root, const Node *node, GArray *splices)
{
    FOR_EACH_KID (kid, node) {
        if (!g_hash_table_contains(writer->changed, kid))
            continue;
        const char *replacement = g_hash_table_lookup(writer->speller->replaced, kid);
        bool is_unrolled = g_hash_table_contains(writer->speller->unrolled, kid);
        guint before = splices->len;
        if (!replacement && !is_unrolled && find_splices(writer, root, kid, splices))
            continue;
        g_array_set_size(splices, before);
        Splice splice = {kid->span, kid};
        if (node_is_exact(kid)) {
            if (is_unrolled && !statement_lead_in(kid, &splice.span.begin))
                writer->speller->stuck = kid;
        } else if (!replacement || !node_written_span(kid, &splice.span) ||
                   may_be_quoted(splice.span) ||
                   !uses_agree(writer, root, splice.span, replacement)) {
            return false;
        }
        g_array_append_val(splices, splice);
    }
    return true;
}

static void write_hint(Writer *writer, const Node *loop)
{
    if (!g_hash_table_contains(writer->speller->unrolled, loop))
        return;
    start_line(writer, "");
    put(writer, "#pragma unroll");
    start_line(writer, layout_indent(loop->span.source, loop->span.begin));
}

// Writes `form`, in which $0 to $3 stand for kids, $T for the type, $O for the operator and $H for
// a loop's hint.
static void write_form(Writer *writer, const Node *node, const char *form)
{
    for (; *form; form++) {
        if (*form != '$')
            g_string_append_c(writer->text, *form);
        else if (*++form == 'T')
            put(writer, node->type->kind == TYPE_ARRAY
                            ? node->type->spelling
                            : type_unqualified(writer->speller->unit->arena, node->type));
        else if (*form == 'O')
            put(writer, operator_text(node->op));
        else if (*form == 'H')
            write_hint(writer, node);
        else if (node->kids[*form - '0'])
            write_node(writer, node->kids[*form - '0']);
    }
}

static void write_kids(Writer *writer, const Node *node, const char *open, const char *separator,
                       const char *close)
{
    put(writer, open);
    FOR_EACH_KID (kid, node) {
        put(writer, kid->position ? separator : "");
        write_node(writer, kid);
    }
    put(writer, close);
}

// Fails if the name would be expanded: it can have come only out of that same macro.
static bool write_name(Writer *writer, const Node *node, const char *name)
{
    put_word(writer, name, node->kind == NODE_CALL ? '(' : ' ');
    const MacroEvent *macro =
        macro_state(writer->speller->unit, name, macros_time(node->span.source, node->span.begin));
    return !macro || !macro->is_definition || g_str_equal(macro->text, name) ||
           (macro->parameters && node->kind != NODE_CALL);
}

static bool write_number(Writer *writer, const Node *node)
{
    const Type *type = node->type;
    if (node->decl)
        return write_name(writer, node, node->decl->name);
    if (node_is_free_number(node)) {
        put(writer, free_number_name(node));
    } else if (node->kind == NODE_FLOAT) {
        char digits[G_ASCII_DTOSTR_BUF_SIZE];
        put(writer, g_ascii_dtostr(digits, sizeof digits, node->real));
        put(writer, strpbrk(digits, ".e") ? "" : ".0");
        put(writer, type->size == 4 ? "f" : type->size == 2 ? "h" : "");
    } else if (type->is_signed || type->kind == TYPE_BOOL) {
        g_string_append_printf(writer->text, node->value < 0 ? "(%" PRId64 "%s)" : "%" PRId64 "%s",
                               node->value, type->size == 8 ? "L" : "");
    } else {
        g_string_append_printf(writer->text, "%" PRIu64 "%s", (uint64_t)node->value,
                               type->size == 8 ? "UL" : "u");
    }
    return !node->is_from_compiler && isfinite(node->real) && type->kind != TYPE_OTHER;
}

static bool write_define(Writer *writer, const Node *node)
{
    const Type *type = node->decl->type;
    const char *bounds = strchr(type->spelling, '[');
    Type element = *type;
    if (bounds)
        element.spelling = arena_text(writer->speller->unit->arena, type->spelling,
                                      (size_t)(bounds - type->spelling));
    g_string_append_printf(
        writer->text, "%s%s %s%s", type_unqualified(writer->speller->unit->arena, &element),
        type->is_volatile ? " volatile" : "", node->decl->name, bounds ? bounds : "");
    write_form(writer, node, node->kids[0] ? " = $0;" : ";");
    return node->decl->kind == DECL_VARIABLE && type->space == SPACE_PRIVATE &&
           !bounds == (type->kind != TYPE_ARRAY) && !strchr(type->spelling, '(');
}

typedef struct {
    const char *name;
    bool is_unclear;
} Swizzle;

static void note_swizzle(Swizzle *swizzle, const char *before, const char *word)
{
    swizzle->is_unclear |= g_str_equal(word, "##");
    if (!g_str_equal(before, ".") && !g_str_equal(before, "->"))
        return;
    swizzle->is_unclear |= swizzle->name && !g_str_equal(swizzle->name, word);
    swizzle->name = word;
}

static bool note_swizzles(const MacroEvent *macro, void *data)
{
    Swizzle *swizzle = data;
    const char *before = "";
    FOR_EACH (const char, word, macro->body) {
        note_swizzle(swizzle, before, word);
        swizzle->is_unclear |=
            word == swizzle->name && macro->parameters &&
            g_ptr_array_find_with_equal_func(macro->parameters, word, g_str_equal, NULL);
        before = word;
    }
    return false;
}

// libclang does not say which lanes a swizzle takes. They are known if its text, with the macros in
// it, has but one name after a dot.
static bool write_lanes(Writer *writer, const Node *node)
{
    if (node->kid_count > 1) {
        write_form(writer, node, "$0[$1]");
        return true;
    }
    Swizzle swizzle = {NULL, false};
    const char *before = "";
    FOR_EACH_TOKEN (token, node->span) {
        if (!token_is_code(token))
            continue;
        note_swizzle(&swizzle, before, token->text);
        macro_reaches(writer->speller->unit, token->text, note_swizzles, &swizzle);
        before = token->text;
    }
    if (!swizzle.name || swizzle.is_unclear || !g_ascii_isalpha(*swizzle.name))
        return false;
    write_form(writer, node, node->op == OP_ARROW ? "$0->" : "$0.");
    return write_name(writer, node, swizzle.name);
}

static const Node *written_node(const Node *node)
{
    while (node->kind == NODE_LOAD || node->kind == NODE_DECAY || node->kind == NODE_CONVERT)
        node = node->kids[0];
    return node;
}

static bool is_postfix_form(const Node *node)
{
    NodeKind kind = written_node(node)->kind;
    return kind == NODE_VARIABLE || kind == NODE_SUBSCRIPT || kind == NODE_MEMBER ||
           kind == NODE_PAREN || kind == NODE_INTEGER || kind == NODE_CALL;
}

// The form of a node that needs nothing but its kids, or NULL.
static const char *simple_form(const Speller *speller, const Node *node)
{
    static const char *const forms[NODE_OTHER + 1] = {[NODE_DEREF] = " *$0",
                                                      [NODE_SUBSCRIPT] = "$0[$1]",
                                                      [NODE_COMPOUND] = "($T)$0",
                                                      [NODE_PAREN] = "($0)",
                                                      [NODE_LOAD] = "$0",
                                                      [NODE_DECAY] = "$0",
                                                      [NODE_ADDRESS] = " &$0",
                                                      [NODE_CONVERT] = "$0",
                                                      [NODE_CAST] = "($T)$0",
                                                      [NODE_REINTERPRET] = "as_$T($0)",
                                                      [NODE_UNARY] = " $O$0",
                                                      [NODE_BINARY] = "$0 $O $1",
                                                      [NODE_ASSIGN] = "$0 $O= $1",
                                                      [NODE_INCREMENT] = " $O$O$0",
                                                      [NODE_CHOICE] = "$0 ? $1 : $2",
                                                      [NODE_EXPRESSION] = "$0;",
                                                      [NODE_IF] = "if ($0) $1",
                                                      [NODE_FOR] = "$Hfor (; $1; $2) $3",
                                                      [NODE_WHILE] = "$Hwhile ($1) $3",
                                                      [NODE_DO] = "$Hdo $3 while ($1);",
                                                      [NODE_SWITCH] = "switch ($0) $1",
                                                      [NODE_CASE] = "default: $1",
                                                      [NODE_BREAK] = "break;",
                                                      [NODE_CONTINUE] = "continue;",
                                                      [NODE_RETURN] = "return $0;",
                                                      [NODE_EMPTY] = ";"};
    if (node->kind == NODE_INCREMENT && node->is_postfix)
        return "$0$O$O";
    if (node->kind == NODE_SUBSCRIPT && !is_postfix_form(node->kids[0])) // as in `1[p + 2]`
        return "($0)[$1]";
    if (node->kind == NODE_CAST &&
        node->type->kind == TYPE_VECTOR) // a splat's brackets are no node
        return "($T)($0)";
    if (node->kind == NODE_IF && node->kids[2])
        return "if ($0) $1 else $2";
    if (node->kind == NODE_CASE && node->kids[0])
        return "case $0: $1";
    const Node *init = node->kind == NODE_FOR ? node->kids[LOOP_INIT] : NULL;
    if (init)
        return init->kid_count > 1 && !g_hash_table_contains(speller->replaced, init)
                   ? "{ $0 $Hfor (; $1; $2) $3 }"
                   : "$Hfor ($0 $1; $2) $3";
    return forms[node->kind];
}

// Spells a node from the tree. Its brackets are nodes too, so none need adding.
static bool write_structure(Writer *writer, const Node *node)
{
    switch (node->kind) {
    case NODE_VARIABLE:
        return write_name(writer, node, node->decl->name);
    case NODE_INTEGER:
    case NODE_FLOAT:
        return write_number(writer, node);
    case NODE_MEMBER:
        write_form(writer, node, "$0$O");
        return write_name(writer, node, node->field->name);
    case NODE_LANES:
        return write_lanes(writer, node);
    case NODE_CALL: {
        bool is_spelled = write_name(writer, node, node->decl->name);
        write_kids(writer, node, "(", ", ", ")");
        return is_spelled;
    }
    case NODE_LIST: {
        bool is_vector = node->type->kind == TYPE_VECTOR && node->parent->kind == NODE_COMPOUND;
        write_kids(writer, node, is_vector ? "(" : "{", ", ", is_vector ? ")" : "}");
        return true;
    }
    case NODE_BLOCK:
        write_kids(writer, node, "{ ", " ", " }");
        return true;
    case NODE_DECLARATION:
        write_kids(writer, node, "", " ", "");
        return true;
    case NODE_DEFINE:
        return write_define(writer, node);
    default: {
        const char *form = simple_form(writer->speller, node);
        if (form)
            write_form(writer, node, form);
        return form != NULL;
    }
    }
}

static bool is_attribute(const char *word)
{
    return g_str_has_prefix(word, "__attribute") || g_str_equal(word, "_Alignas");
}

static bool holds_attribute(const MacroEvent *macro, void *unused G_GNUC_UNUSED)
{
    FOR_EACH (const char, word, macro->body) {
        if (is_attribute(word))
            return true;
    }
    return false;
}

// The tree has neither a variable's attributes nor a block's pragmas.
static bool may_lose_annotation(const Node *node)
{
    if (node->kind != NODE_DECLARATION && node->kind != NODE_BLOCK)
        return false;
    Unit *unit = node->span.source->unit;
    FOR_EACH_TOKEN (token, node->span) {
        if (node->kind == NODE_BLOCK
                ? macro_opens_block(unit, token->text) ||
                      (token->directive && pragma_opens_block(token->directive))
                : is_attribute(token->text) ||
                      macro_reaches(unit, token->text, holds_attribute, NULL))
            return true;
    }
    return false;
}

static int compare_splices(const void *a, const void *b)
{
    unsigned left = ((const Splice *)a)->span.begin, right = ((const Splice *)b)->span.begin;
    return (left > right) - (left < right);
}

static bool write_from_tree(Writer *writer, const Node *node)
{
    gsize length = writer->text->len;
    const Node *stuck = g_steal_pointer(&writer->speller->stuck);
    bool is_written =
        write_structure(writer, node) && !may_lose_annotation(node) && !writer->speller->stuck;
    writer->speller->stuck = stuck;
    if (!is_written)
        g_string_truncate(writer->text, length);
    return is_written;
}

static void write_node(Writer *writer, const Node *node)
{
    const char *replacement = g_hash_table_lookup(writer->speller->replaced, node);
    if (replacement) {
        const GString *text = writer->text; // as in `return*p`
        if (text->len && g_ascii_isalpha(text->str[text->len - 1]) && g_ascii_isalpha(*replacement))
            put(writer, " ");
        put(writer, replacement);
        return;
    }
    Span span;
    g_autoptr(GArray) splices = g_array_new(FALSE, FALSE, sizeof(Splice));
    if (node->kind != NODE_DEFINE && node_written_span(node, &span) &&
        find_splices(writer, node, node, splices)) {
        if (writer->speller->prefers_tree && write_from_tree(writer, node))
            return;
        g_array_sort(splices, compare_splices);
        write_hint(writer, node);
        write_text(writer, span, splices);
        return;
    }
    if (!span_holds(writer->expanded, node->span)) {
        writer->expanded = node->span;
        writer->speller->spelled_out |= span_has_changing_macro(node->span);
    }
    if (!write_structure(writer, node) || may_lose_annotation(node))
        writer->speller->stuck = node;
}

const char *spell(Speller *speller, const Node *node)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GHashTable) changed = g_hash_table_new(NULL, NULL);
    FOR_EACH_NODE (each, (Node *)node) {
        if (!g_hash_table_contains(speller->replaced, each) &&
            !g_hash_table_contains(speller->unrolled, each))
            continue;
        for (Node *above = each; above != node && g_hash_table_add(changed, above);)
            above = above->parent;
    }
    size_t margin = strlen(layout_indent(node->span.source, node->span.begin));
    write_node(&(Writer){speller, text, changed, margin, node_function(node), {0}}, node);
    return arena_printf(speller->unit->arena, "%s", g_strchug(text->str));
}

const char *spell_contents(Speller *speller, const Node *statement)
{
    const char *text = spell(speller, statement);
    if (statement->kind != NODE_BLOCK || !g_str_has_prefix(text, "{\n") ||
        !g_str_has_suffix(text, "\n}") || block_start(statement) != statement->span.begin + 1)
        return text;
    g_autoptr(GString) contents = g_string_new_len(text + 1, MAX((gssize)strlen(text) - 3, 1));
    g_string_replace(contents, arena_printf(speller->unit->arena, "\n%s", layout_level(statement)),
                     "\n", 0);
    return arena_printf(speller->unit->arena, "%s", contents->str + 1);
}

const char *spell_operand(Speller *speller, const Node *node)
{
    bool is_tight = written_node(node)->starts_in_text && is_postfix_form(node);
    const char *text = spell(speller, node);
    return is_tight ? text : arena_printf(speller->unit->arena, "(%s)", text);
}
