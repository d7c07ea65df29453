// The fast path of a loop that may stop at any iteration. It loads only the aligned 16 bytes that a
// certain read lies in, which --assume-padded allows.
#include "passes/loops/wide_loop.h"

#include <inttypes.h>

// The tests of wrapping and overlap cover this many iterations at once.
enum { TESTED_ITERATIONS = 256 };

// The iterations that a chunk can hold. Sets `is_even` if they take every stream to the next chunk.
static int chunk_iterations(const FastPath *path, bool *is_even)
{
    int iterations = SEARCH_CHUNK;
    FOR_EACH (const Window, window, path->windows)
        iterations = MIN(iterations, (SEARCH_CHUNK - 1) / (int)window->stream->stride + 1);
    *is_even = true;
    FOR_EACH (const Window, window, path->windows)
        *is_even &= window->stream->stride * iterations == SEARCH_CHUNK;
    return iterations;
}

// `whole`, if given, is true where the starts are known to be aligned; otherwise the chunk ends
// after `part` iterations.
static void add_chunk(WideLoop *loop, int iterations, const char *whole, const char *part)
{
    FastPath *path = loop->path;
    Lines *lines = &loop->lines;
    FOR_EACH (const Window, window, path->windows) {
        add_words(lines, window, SEARCH_CHUNK);
        lines_add(lines, "CLRW_PEEK(%s, %s, %s, %s);", window->words,
                  window->stream->space == SPACE_GLOBAL ? "__global" : "__constant", window->start,
                  whole ? whole : "0");
        add_unpack(lines, window, SEARCH_CHUNK, "0");
    }
    const char *stop = arena_printf(path->arena, "%s == %s", loop->iteration, part);
    add_iterations(loop, iterations,
                   whole ? arena_printf(path->arena, "!%s && %s", whole, stop) : stop, "");
}

// `iterations`, or fewer if a stream's chunk ends sooner.
static const char *spell_to_boundary(WideLoop *loop, const char *iterations)
{
    FOR_EACH (const Window, window, loop->path->windows)
        iterations = arena_printf(loop->path->arena,
                                  "clrw_min(%s, (15 - (int)((size_t)%s & 15)) / %" PRId64 " + 1)",
                                  iterations, window->start, window->stream->stride);
    return iterations;
}

// A part of a chunk, then whole ones: in that order, work-items of all alignments run the whole
// ones together. As in steps.c, the compiler makes both from one text.
static void add_tiers(WideLoop *loop, int iterations)
{
    FastPath *path = loop->path;
    Lines *lines = &loop->lines;
    const char *whole = loop_fresh_name(loop, "whole"), *part = loop_fresh_name(loop, "part");
    lines_add(lines, "#pragma unroll\nfor (int %s = 0; %s < 2; %s++) {", whole, whole, whole);
    lines_add(lines, "if (%s != (%s >= %d && %s))\n%scontinue;", whole, path->count, iterations,
              spell_aligned(loop, path->windows), lines->level);
    lines_add(lines, "const int %s = %s ? %d : %s;", part, whole, iterations,
              spell_to_boundary(loop, path->count));
    lines_add(lines, "#pragma unroll 1\nfor (;;) {"); // Mesa aborts on this hint before `do`
    add_chunk(loop, iterations, whole, part);
    add_advance(loop, part);
    lines_add(lines, "if ((%s -= %s) < %d || !%s)\n%sbreak;\n}", path->count, part, iterations,
              whole, lines->level);
    lines_add(lines, "}");
}

void add_search(WideLoop *loop)
{
    FastPath *path = loop->path;
    Lines *lines = &loop->lines;
    FOR_EACH_NODE (node, loop->node->kids[LOOP_BODY]) {
        if (node->kind == NODE_BREAK && node_jump_target(node) == loop->node)
            g_hash_table_insert(path->speller.replaced, node,
                                arena_printf(path->arena, "goto %s;", loop->exit_label));
    }
    // A short search cannot repay the set-up. Where no limit tells, it starts byte by byte.
    const char *limit = spell_iterations(path);
    Pace pace = loop_pace(path->plan, SEARCH_CHUNK);
    end_setup(loop);
    if (limit)
        add_length_test(path, loop->tests, pace);
    else
        add_iterations(loop, pace.least, NULL, "");

    bool is_even;
    int iterations = chunk_iterations(path, &is_even),
        most = is_even ? TESTED_ITERATIONS : iterations;
    replace_accesses(path, (Position){loop->iteration, iterations, NULL, NULL});
    lines_add(lines, "for (;;) {");
    if (limit)
        lines_add(lines, "int %s = clrw_min(%s, %d);\nif (!%s)\n%sbreak;", path->count, limit, most,
                  path->count, lines->level);
    else
        lines_add(lines, "int %s = %d;", path->count, most);
    add_starts(loop);
    if (!is_even)
        lines_add(lines, "%s = %s;", path->count, spell_to_boundary(loop, path->count));
    GPtrArray *tests = arena_list(path->arena);
    add_value_tests(path, tests);
    if (tests->len)
        lines_add(lines, "if (!(%s))\n%sbreak;", arena_join(path->arena, " && ", tests),
                  lines->level);
    add_trace(loop);
    if (is_even)
        add_tiers(loop, iterations);
    else
        add_chunk(loop, iterations, NULL, path->count);
    lines_add(lines, "}");
}
