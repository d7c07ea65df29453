#include "runtime/launch/term.h"

#include <errno.h>
#include <math.h>
#include <string.h>

typedef struct {
    const char *at;
    unsigned nesting;
    GError **error;
} Parser;

static Term *parse_sum(Parser *parser);

void term_free(Term *term)
{
    g_ptr_array_unref(term->kids);
    g_free(term->text);
    g_free(term);
}

const Term *term_kid(const Term *term, unsigned index)
{
    return g_ptr_array_index(term->kids, index);
}

bool term_is(const Term *term, TermKind kind, const char *text)
{
    return term->kind == kind && g_strcmp0(term->text, text) == 0;
}

unsigned term_length(const Term *term)
{
    return term->kind == TERM_LIST ? term->kids->len : 1;
}

const Term *term_item(const Term *term, unsigned index)
{
    return term->kind == TERM_LIST ? term_kid(term, index) : term;
}

static Term *new_term(TermKind kind)
{
    Term *term = g_new0(Term, 1);
    term->kind = kind;
    term->kids = g_ptr_array_new_with_free_func((GDestroyNotify)term_free);
    return term;
}

static bool too_deep(GError **error)
{
    return BAD_INPUT(error, "the expression is more than %d levels deep", TERM_DEPTH_LIMIT);
}

// False if `kid` is NULL, which is how a failed parse comes back.
static bool adopt(Parser *parser, Term *parent, Term *kid)
{
    if (!kid)
        return false;
    g_ptr_array_add(parent->kids, kid);
    parent->depth = MAX(parent->depth, kid->depth + 1);
    return parent->depth <= TERM_DEPTH_LIMIT || too_deep(parser->error);
}

static char peek(Parser *parser)
{
    while (g_ascii_isspace(*parser->at))
        parser->at++;
    return *parser->at;
}

static bool take(Parser *parser, char symbol)
{
    if (peek(parser) != symbol)
        return false;
    parser->at++;
    return true;
}

static bool expected(Parser *parser, const char *what)
{
    if (!peek(parser))
        return BAD_INPUT(parser->error, "expected %s at the end", what);
    return BAD_INPUT(parser->error, "expected %s before '%.20s'", what, parser->at);
}

static bool close_bracket(Parser *parser)
{
    return take(parser, ')') || expected(parser, "')'");
}

static bool parse_items(Parser *parser, Term *parent)
{
    do {
        if (!adopt(parser, parent, parse_sum(parser)))
            return false;
    } while (take(parser, ','));
    return true;
}

static Term *parse_list(Parser *parser)
{
    g_autoptr(Term) list = new_term(TERM_LIST);
    if (!parse_items(parser, list))
        return NULL;
    return list->kids->len == 1 ? g_ptr_array_steal_index(list->kids, 0) : g_steal_pointer(&list);
}

static Term *parse_number(Parser *parser)
{
    char *real_end = NULL;
    char *integer_end = NULL;
    double real = g_ascii_strtod(parser->at, &real_end);
    unsigned base = g_ascii_strncasecmp(parser->at, "0x", 2) == 0 ? 16 : 10;
    errno = 0;
    guint64 integer = g_ascii_strtoull(parser->at, &integer_end, base);
    bool is_real = real_end > integer_end;
    if (real_end == parser->at || (!is_real && errno == ERANGE)) {
        expected(parser, "a number of up to 64 bits");
        return NULL;
    }
    parser->at =
        is_real ? real_end + strspn(real_end, "fF") : integer_end + strspn(integer_end, "uUlL");
    Term *term = new_term(TERM_NUMBER);
    term->value = (Value){is_real ? (Number)real : (Number)integer, is_real};
    return term;
}

// Up to the bracket that closes the call, or between double quotes.
static Term *parse_text(Parser *parser)
{
    bool quoted = take(parser, '"');
    const char *start = parser->at;
    for (int open = 0; *parser->at; parser->at++) {
        open += (*parser->at == '(') - (*parser->at == ')');
        if (quoted ? *parser->at == '"' : open < 0)
            break;
    }
    Term *term = new_term(TERM_TEXT);
    term->text = g_strndup(start, (gsize)(parser->at - start));
    if (!quoted || !take(parser, '"'))
        g_strchomp(term->text);
    return term;
}

static bool is_name_byte(char c)
{
    return g_ascii_isalnum(c) || c == '_' || c == '.' || (guchar)c >= 0x80;
}

static Term *parse_name_or_call(Parser *parser)
{
    const char *start = parser->at;
    while (is_name_byte(*parser->at))
        parser->at++;
    g_autoptr(Term) term = new_term(TERM_NAME);
    term->text = g_strndup(start, (gsize)(parser->at - start));
    if (!take(parser, '('))
        return g_steal_pointer(&term);
    term->kind = TERM_CALL;
    bool takes_text = term_is(term, TERM_CALL, "file") || term_is(term, TERM_CALL, "bytes");
    bool parsed = takes_text ? adopt(parser, term, parse_text(parser))
                             : peek(parser) == ')' || parse_items(parser, term);
    return parsed && close_bracket(parser) ? g_steal_pointer(&term) : NULL;
}

static Term *combine(Parser *parser, char symbol, Term *left, Term *right)
{
    g_autoptr(Term) term = new_term(TERM_OPERATOR);
    term->symbol = symbol;
    term->depth = left->depth + 1;
    g_ptr_array_add(term->kids, left);
    return adopt(parser, term, right) ? g_steal_pointer(&term) : NULL;
}

static Term *parse_factor(Parser *parser)
{
    if (parser->nesting >= TERM_DEPTH_LIMIT) {
        too_deep(parser->error);
        return NULL;
    }
    Term *term = NULL;
    parser->nesting++;
    if (take(parser, '-')) {
        Term *sign = new_term(TERM_NUMBER);
        sign->value.number = -1;
        term = combine(parser, '*', sign, parse_factor(parser));
    } else if (take(parser, '+')) {
        term = parse_factor(parser);
    } else if (take(parser, '(')) {
        term = parse_list(parser);
        if (term && !close_bracket(parser))
            g_clear_pointer(&term, term_free);
    } else if (g_ascii_isdigit(*parser->at) || *parser->at == '.') {
        term = parse_number(parser);
    } else if (is_name_byte(*parser->at)) {
        term = parse_name_or_call(parser);
    } else {
        expected(parser, "a number or a name");
    }
    parser->nesting--;
    return term;
}

static Term *parse_chain(Parser *parser, const char *symbols, Term *(*parse_operand)(Parser *))
{
    Term *term = parse_operand(parser);
    while (term && peek(parser) && strchr(symbols, *parser->at)) {
        char symbol = *parser->at++;
        term = combine(parser, symbol, term, parse_operand(parser));
    }
    return term;
}

static Term *parse_product(Parser *parser)
{
    return parse_chain(parser, "*/%", parse_factor);
}

static Term *parse_sum(Parser *parser)
{
    return parse_chain(parser, "+-", parse_product);
}

Term *term_parse(const char *text, GError **error)
{
    Parser parser = {text, 0, error};
    g_autoptr(Term) term = parse_list(&parser);
    if (term && peek(&parser) && !expected(&parser, "an operator"))
        return NULL;
    return g_steal_pointer(&term);
}

static bool apply(char symbol, Value left, Value right, Value *result, GError **error)
{
    Number a = left.number;
    Number b = right.number;
    result->is_real = left.is_real || right.is_real;
    if (symbol == '+' || symbol == '-')
        result->number = symbol == '+' ? a + b : a - b;
    else if (symbol == '*')
        result->number = a * b;
    else if (!result->is_real && b == 0)
        return BAD_INPUT(error, "division by zero");
    else if (symbol == '%')
        result->number = fmodl(a, b);
    else
        result->number = result->is_real ? a / b : (a - fmodl(a, b)) / b;
    return result->is_real || fabsl(result->number) < 0x1p64L ||
           BAD_INPUT(error, "the result does not fit in 64 bits");
}

static bool evaluate(const Term *term, Scope *scope, Value *value, GError **error)
{
    Value left = {0};
    Value right = {0};
    switch (term->kind) {
    case TERM_NUMBER:
        *value = term->value;
        return true;
    case TERM_NAME:
        return scope->look_up(scope, term->text, value, error);
    case TERM_OPERATOR:
        return term_evaluate(term_kid(term, 0), scope, &left, error) &&
               term_evaluate(term_kid(term, 1), scope, &right, error) &&
               apply(term->symbol, left, right, value, error);
    case TERM_CALL:
        return BAD_INPUT(error, "expected a number, not %s(...)", term->text);
    default:
        return BAD_INPUT(error, "expected one number, not a list");
    }
}

bool term_evaluate(const Term *term, Scope *scope, Value *value, GError **error)
{
    if (scope->depth > TERM_DEPTH_LIMIT)
        return too_deep(error);
    scope->depth++;
    bool done = evaluate(term, scope, value, error);
    scope->depth--;
    return done;
}
