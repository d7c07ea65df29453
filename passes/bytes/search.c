// The fast path of a loop that may stop at any turn. It loads only the aligned 16 bytes that a
// certain read lies in, which --assume-padded allows.
#include "passes/bytes/wide_loop.h"

#include <inttypes.h>

// The tests of wrapping and overlap cover this many turns at once.
enum { TESTED_TURNS = 256 };

// The turns that a chunk can hold. Sets `is_even` if they take every stream to the next chunk.
static int chunk_turns(const FastPath *path, bool *is_even)
{
    int turns = SEARCH_CHUNK;
    FOR_EACH (const Window, window, path->windows)
        turns = MIN(turns, (SEARCH_CHUNK - 1) / (int)window->stream->stride + 1);
    *is_even = true;
    FOR_EACH (const Window, window, path->windows)
        *is_even &= window->stream->stride * turns == SEARCH_CHUNK;
    return turns;
}

// `whole`, if given, is true where the starts are known to be aligned.
static void add_chunk(WideLoop *loop, int turns, const char *whole)
{
    FastPath *path = loop->path;
    Lines *lines = &loop->lines;
    FOR_EACH (const Window, window, path->windows) {
        add_words(lines, window, SEARCH_CHUNK);
        lines_add(lines, "CLRW_PEEK(%s, %s, %s, %s);", window->words,
                  window->stream->space == SPACE_GLOBAL ? "__global" : "__constant", window->start,
                  whole ? whole : "0");
        lines_add(lines, "%s %s[16];\nclrw_unpack(%s, 16, %s, 0);", window->type, window->bytes,
                  window->bytes, window->words);
    }
    const char *stop = arena_printf(path->arena, "%s == %s", loop->turn, path->count);
    add_turns(loop, turns, whole ? arena_printf(path->arena, "!%s && %s", whole, stop) : stop);
}

static void add_count_to_boundary(WideLoop *loop, const char *condition)
{
    FastPath *path = loop->path;
    FOR_EACH (const Window, window, path->windows)
        lines_add(&loop->lines, "%s%s = min(%s, (15 - (int)((size_t)%s & 15)) / %" PRId64 " + 1);",
                  condition, path->count, path->count, window->start, window->stream->stride);
}

// Whole chunks, then a part of one. As in steps.c, the compiler makes both from one text.
static void add_tiers(WideLoop *loop, int turns)
{
    FastPath *path = loop->path;
    Lines *lines = &loop->lines;
    const char *whole = loop_fresh_name(loop, "whole");
    lines_add(lines, "#pragma unroll\nfor (int %s = 1; %s >= 0; %s--) {", whole, whole, whole);
    lines_add(lines, "if (%s && !(%s))\n%scontinue;", whole, spell_aligned(loop, path->windows),
              lines->level);
    add_count_to_boundary(loop, arena_printf(path->arena, "if (!%s)\n%s", whole, lines->level));
    lines_add(lines, "#pragma unroll 1\nwhile (%s >= (%s ? %d : 1)) {", path->count, whole, turns);
    add_chunk(loop, turns, whole);
    lines_add(lines, "if (!%s)\n%sbreak;", whole, lines->level);
    add_advance(loop, arena_printf(path->arena, "%d", turns));
    lines_add(lines, "}");
    lines_add(lines, "}");
}

void add_search(WideLoop *loop, GPtrArray *tests)
{
    FastPath *path = loop->path;
    Lines *lines = &loop->lines;
    bool is_even;
    int turns = chunk_turns(path, &is_even);
    replace_accesses(path, loop->turn, turns, NULL);
    FOR_EACH_NODE (node, loop->node->kids[LOOP_BODY]) {
        if (node->kind == NODE_BREAK && node_jump_target(node) == loop->node)
            g_hash_table_insert(path->speller.replaced, node,
                                arena_printf(path->arena, "goto %s;", loop->exit_label));
    }

    const char *limit = spell_turns(path);
    int most = is_even ? TESTED_TURNS : turns;
    lines_add(lines, "for (;;) {");
    if (limit)
        lines_add(lines, "int %s = min(%s, %d);\nif (!%s)\n%sbreak;", path->count, limit, most,
                  path->count, lines->level);
    else
        lines_add(lines, "int %s = %d;", path->count, most);
    add_starts(loop);
    if (!is_even)
        add_count_to_boundary(loop, "");
    if (tests->len)
        lines_add_tests(lines, "if (!(", tests,
                        arena_printf(path->arena, "))\n%sbreak;", lines->level));
    add_trace(loop);
    if (is_even)
        add_tiers(loop, turns);
    else
        add_chunk(loop, turns, NULL);
    lines_add(lines, "}");
}
