#include "passes/edit/fast_path.h"

#include "passes/edit/expression.h"
#include "passes/edit/layout.h"
#include "passes/edit/names.h"
#include "passes/edit/placement.h"

const char *fast_path_obstacle(const Pass *pass, const Node *first, const Node *last)
{
    Span span = {first->span.source, first->span.begin, last->span.end};
    if (span.source != pass->unit->main || last->span.source != span.source)
        return "it is in an included file";
    if (!node_is_exact(first) || !node_is_exact(last) || first->parent->kind == NODE_OTHER ||
        (node_is_loop(first->parent) && first->position != LOOP_BODY))
        return "it is part of a macro or of a larger statement";
    statement_lead_in(first, &span.begin);
    return pass_protected(pass, span) ? "it is in a 'clrewrite off' region"
                                      : wrapping_obstacle(first, last);
}

bool loop_can_hoist_init(const Node *loop)
{
    const Node *init = loop->kids[LOOP_INIT];
    return !init ||
           (loop->starts_in_text && node_is_exact(init) &&
            !source_invocation_at(loop->span.source, loop->span.begin) &&
            !source_invocation_at(loop->span.source, init->span.end - 1) &&
            !span_has_directive((Span){loop->span.source, loop->span.begin, init->span.end}));
}

static const char *opening(Pass *pass, const Guarded *path)
{
    const char *condition = guard_condition(pass->unit->arena, path->guard);
    return arena_printf(pass->unit->arena, "#if %s%s%s",
                        pass_switch(pass, path->devices ? path->devices : SWITCH_GPU),
                        condition ? " && " : "", condition ? condition : "");
}

static void add_code(Lines *lines, const char *code)
{
    if (code && *code)
        lines_add_code(lines, 0, code);
}

// statement_is_fallback() knows the fallback by how this ends: in `#else`, `else` or `}`.
static void add_conditional(Pass *pass, const Guarded *path, Lines *lines)
{
    const char *test = guard_test(lines->arena, path->guard);
    lines_add(lines, "%s", opening(pass, path));
    if (path->comment)
        add_code(lines, arena_printf(lines->arena, "// %s", path->comment));
    add_code(lines, path->setup);
    if (test)
        lines_add(lines, "if (%s) {", test);
    else if (path->continues)
        lines_add(lines, "{");
    add_code(lines, path->site ? pass_trace(pass, path->site) : NULL);
    add_code(lines, path->code);
    lines_add(lines, path->continues ? "}\n#endif" : test ? "} else\n#endif" : "#else");
}

static const char *clash_obstacle(const Node *near, const char *code)
{
    const char *clash = code ? find_clash(node_function(near), code) : NULL;
    return clash ? arena_printf(near->span.source->unit->arena,
                                "new code needs OpenCL's '%s', which is redefined here", clash)
                 : NULL;
}

const char *fast_path_add(Pass *pass, Guarded path)
{
    const Node *first = path.first, *last = path.last ? path.last : first;
    const char *parts[] = {path.setup, path.code,
                           arena_join(pass->unit->arena, " ", path.guard.run_tests)};
    const char *obstacle = path.guard.obstacle;
    for (size_t i = 0; !obstacle && i < G_N_ELEMENTS(parts); i++)
        obstacle = clash_obstacle(first, parts[i]);
    if (obstacle)
        return obstacle;
    const Node *init = path.hoists_init ? first->kids[LOOP_INIT] : NULL;
    bool has_else = !path.continues && guard_has_tests(path.guard);
    bool has_block = init && first->parent->kind == NODE_BLOCK; // others get braces anyway
    Lines before = lines_new(first), after = lines_new(first);
    if (has_block)
        lines_add(&before, "{");
    if (init) {
        Speller speller = speller_new(pass->unit);
        add_code(&before, spell(&speller, init));
        edits_replace(pass->edits, init->span, ";");
    }
    add_conditional(pass, &path, &before);
    bool is_bare = has_else && init; // one loop, with a brace after it
    if (has_else && !is_bare)
        lines_add(&before, "{");
    after.depth = before.depth;
    if (!path.continues && !is_bare)
        lines_add(&after, has_else ? "}" : "#endif");
    if (path.exit_label)
        lines_add(&after, "%s\n%s:;\n#endif", opening(pass, &path), path.exit_label);
    if (has_block)
        lines_add(&after, "}");
    edits_enclose(pass->edits, first, last, lines_text(&before), lines_text(&after),
                  before.depth + is_bare);
    return NULL;
}

// Whether a jump from outside may land in it, so that there cannot be two copies.
static bool has_entry(const Node *root)
{
    FOR_EACH_NODE (node, (Node *)root) {
        const Node *owner = node;
        while (node->kind == NODE_CASE && owner->kind != NODE_SWITCH)
            owner = owner->parent;
        if (node->kind == NODE_LABEL || !node_holds(root, owner))
            return true;
    }
    return false;
}

const char *guarded_text(Pass *pass, const Node *node, Guard guard, const char *text)
{
    Arena *arena = pass->unit->arena;
    Speller plain = speller_new(pass->unit);
    const char *original = spell(&plain, node);
    const char *test = guard_test(arena, guard), *condition = guard_condition(arena, guard);
    if (clash_obstacle(node, text) ||
        (test && (node->kind == NODE_DECLARATION || node->kind == NODE_LIST || has_entry(node))))
        return NULL;
    if (test)
        text = node_is_statement(node)
                   ? arena_printf(arena, "if (%s) { %s } else { %s }", test, text, original)
                   : arena_printf(arena, "CLRW_EITHER(%s, (%s), (%s))", test, text, original);
    return condition
               ? arena_printf(arena, "\n#if %s\n%s\n#else\n%s\n#endif\n", condition, text, original)
               : text;
}

const char *unless_guard(const Node *near, Guard guard, const char *code)
{
    Lines lines = lines_new(near);
    const char *test = guard_test(lines.arena, guard);
    const char *condition = guard_condition(lines.arena, guard);
    if (condition)
        lines_add(&lines, test ? "#if %s" : "#if !(%s)", condition);
    if (test)
        lines_add(&lines, condition ? "if (!(%s))\n#endif\n{" : "if (!(%s)) {", test);
    add_code(&lines, code);
    lines_add(&lines, test ? "}" : "#endif");
    return lines_text(&lines);
}
