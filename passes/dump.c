#include "passes/dump.h"

#include "passes/loops/sites.h"
#include "passes/report.h"

#include <inttypes.h>

typedef struct {
    Pass *pass;
    GString *text;
} Printer;

static void print_place(const Printer *printer, const Node *node)
{
    Place place = report_place(printer->pass->report, printer->pass->text, node->span);
    g_string_append_printf(printer->text, " at %u:%u", place.line, place.column);
}

static void print_tree(const Printer *printer, const Node *node, int depth)
{
    static const char *const kinds[NODE_OTHER + 1] = {
        "variable", "deref",   "subscript", "member", "lanes",       "compound", "string",
        "paren",    "integer", "float",     "sizeof", "load",        "decay",    "address",
        "convert",  "cast",    "as",        "unary",  "binary",      "assign",   "increment",
        "choice",   "call",    "list",      "block",  "declaration", "define",   "expression",
        "if",       "for",     "while",     "do",     "switch",      "case",     "label",
        "goto",     "break",   "continue",  "return", "empty",       "other"};
    GString *text = printer->text;
    g_string_append_printf(text, "%*s%s", 2 * depth, "", kinds[node->kind]);
    const char *name = node->field ? node->field->name : node->decl ? node->decl->name : "";
    if (node->op || *name)
        g_string_append_printf(text, " %s%s", operator_text(node->op), name);
    if (node->kind == NODE_INTEGER || node->kind == NODE_SIZEOF)
        g_string_append_printf(text, " %" PRId64, node->value);
    if (node->type->kind != TYPE_VOID)
        g_string_append_printf(text, " : %s", node->type->spelling);
    if (node_is_statement(node))
        print_place(printer, node);
    g_string_append_c(text, '\n');
    FOR_EACH_KID (kid, node)
        print_tree(printer, kid, depth + 1);
}

static void print_atom(const Printer *printer, const Atom *atom)
{
    GString *text = printer->text;
    for (int i = 0; i < atom->factor_count; i++) {
        g_string_append(text, i ? "*" : "");
        print_atom(printer, atom->factors[i]);
    }
    if (atom->kind == ATOM_QUOTIENT) {
        g_string_append_printf(text, "/%" PRId64, atom->divisor);
    } else if (atom->kind == ATOM_COUNTER) {
        Place place = report_place(printer->pass->report, printer->pass->text, atom->node->span);
        g_string_append_printf(text, "%s%u", atom->decl ? "some#" : "#", place.line);
    } else if (atom->kind == ATOM_RESIDUE) {
        g_string_append(text, "residue");
    } else if (atom->decl) {
        g_string_append_printf(text, "%s%s", atom->kind == ATOM_ADDRESS ? "&" : "",
                               atom->decl->name);
    } else if (atom->node) {
        g_string_append_printf(text, "(%s)", span_text(atom->node->span));
    }
}

static void print_value(const Printer *printer, const Linear *value)
{
    GString *text = printer->text;
    for (int i = 0; value && i < value->count; i++) {
        g_string_append(text, i ? " + " : "");
        if (value->terms[i].scale != 1)
            g_string_append_printf(text, "%" PRId64 "*", value->terms[i].scale);
        print_atom(printer, value->terms[i].atom);
    }
    if (!value)
        g_string_append(text, "unknown");
    else if (value->low || value->high || !value->count)
        g_string_append_printf(text, "%s%" PRId64, value->count ? " + " : "", value->low);
    if (value && value->low != value->high)
        g_string_append_printf(text, "..%" PRId64, value->high);
}

// Ends the line, and puts each on one of its own.
static void print_provisos(const Printer *printer, const Linear *value)
{
    g_string_append_c(printer->text, '\n');
    for (const Proviso *proviso = value ? value->provisos : NULL; proviso;
         proviso = proviso->next) {
        g_string_append(printer->text, "      if ");
        print_value(printer, proviso->value);
        g_string_append_printf(printer->text, " is in %" PRId64 "..%" PRId64 "\n", proviso->low,
                               proviso->high);
    }
}

static void print_accesses(const Printer *printer, const Trace *trace)
{
    GString *text = printer->text;
    FOR_EACH (const Limit, limit, trace->limits) {
        g_string_append(text, "    while ");
        print_value(printer, limit->low);
        g_string_append(text, limit->is_inequality ? " != " : limit->is_inclusive ? " <= " : " < ");
        print_value(printer, limit->high);
        print_provisos(printer, limit->low);
    }
    FOR_EACH (const Access, access, trace->accesses) {
        g_string_append_printf(text, "    %s %s %" PRId64 " bytes",
                               access->is_certain ? "must" : "may",
                               !access->writes ? "read"
                               : access->reads ? "update"
                                               : "write",
                               access->size);
        print_place(printer, access->node);
        g_string_append(text, ": ");
        print_value(printer, access->address);
        print_provisos(printer, access->address);
    }
}

static void print_plan(const Printer *printer, Arena *arena, const Node *loop)
{
    static const char *const kinds[] = {[STREAM_WIDE] = "wide",
                                        [STREAM_BATCHED] = "batched",
                                        [STREAM_CELL] = "cell",
                                        [STREAM_CARRIED] = "carried"};
    GString *text = printer->text;
    LoopOutcome refusal = {0};
    const AccessPlan *plan = plan_loop(printer->pass, arena, loop, &refusal);
    if (!plan) {
        g_string_append_printf(text, "    no plan: %s\n",
                               refusal.reason ? refusal.reason : "nothing to move");
        return;
    }
    FOR_EACH (const Stream, stream, plan->streams) {
        g_string_append_printf(text, "    %s %s of %" PRId64 " bytes from ", kinds[stream->kind],
                               stream->stores ? "store" : "load", stream->span);
        print_value(printer, stream->base);
        g_string_append(text, ", moving by ");
        print_value(printer, stream->pitch);
        g_string_append_c(text, '\n');
    }
    FOR_EACH (const Separation, separation, plan->separations) {
        g_string_append(text, "    test that ");
        print_value(printer, separation->a);
        g_string_append(text, " never meets ");
        print_value(printer, separation->b);
        g_string_append_c(text, '\n');
    }
    if (plan->provisos->provisos) {
        g_string_append(text, "    test that nothing wraps:");
        print_provisos(printer, plan->provisos);
    }
}

static void print_loop(const Printer *printer, const Node *loop, Dump what)
{
    g_autoptr(Arena) arena = arena_new();
    g_string_append(printer->text, "  loop");
    print_place(printer, loop);
    g_string_append_c(printer->text, '\n');
    if (what == DUMP_PLAN)
        print_plan(printer, arena, loop);
    else
        print_accesses(printer, trace_loop(arena, loop));
}

GString *dump_unit(Pass *pass, Dump what)
{
    Printer printer = {pass, g_string_new(NULL)};
    FOR_EACH (Decl, function, pass->unit->functions) {
        g_string_append_printf(printer.text, "%s\n", function->name);
        if (what == DUMP_TREE)
            print_tree(&printer, function_body(function), 1);
        FOR_EACH_NODE (node, function_body(function)) {
            if (what != DUMP_TREE && node_is_loop(node))
                print_loop(&printer, node, what);
        }
    }
    return printer.text;
}
