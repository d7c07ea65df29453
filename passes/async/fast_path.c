#include "passes/async/fast_path.h"

#include "passes/async/variants.h"
#include "passes/edit/layout.h"
#include "passes/edit/placement.h"

const char *fast_path_obstacle(const Pass *pass, const Node *statement)
{
    if (statement->span.source != pass->unit->main)
        return "it is in an included file";
    if (!node_is_exact(statement) || span_has_preprocessing(statement->span) ||
        (node_is_loop(statement->parent) && statement->position != LOOP_BODY) ||
        statement->parent->kind == NODE_OTHER)
        return "it is part of a macro or of a larger statement, or holds a directive";
    return pass_protected(pass, statement->span) ? "it is in a 'clrewrite off' region"
                                                 : wrapping_obstacle(statement, statement);
}

void fast_path_add(Pass *pass, const Node *first, const Node *last, Guard guard, const char *code)
{
    Arena *arena = pass->unit->arena;
    const char *opening =
        arena_printf(arena, "#if %s%s%s", pass_switch(pass, SWITCH_GPU),
                     guard.condition ? " && " : "", guard.condition ? guard.condition : "");
    bool has_tests = guard.tests && guard.tests->len > 0;
    Lines lines = lines_new(first);
    lines_add(&lines, "%s", opening);
    if (has_tests)
        lines_add(
            &lines, "if (%s) {",
            arena_join(arena, arena_printf(arena, " &&\n%s", layout_level(first)), guard.tests));
    if (*code)
        lines_add_code(&lines, 0, code);
    lines_add(&lines, has_tests ? "} else {\n#endif" : "#else");
    edits_before_statement(pass->edits, first, lines_text(&lines));
    edits_after_statement(pass->edits, last,
                          has_tests ? arena_printf(arena, "%s\n}\n#endif", opening) : "#endif");
}
