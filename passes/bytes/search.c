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

// `whole`, if given, is true where the starts are known to be aligned; otherwise the chunk ends
// after `part` turns.
static void add_chunk(WideLoop *loop, int turns, const char *whole, const char *part)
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
    const char *stop = arena_printf(path->arena, "%s == %s", loop->turn, part);
    add_turns(loop, turns, whole ? arena_printf(path->arena, "!%s && %s", whole, stop) : stop);
}

// `turns`, or fewer if a stream's chunk ends sooner.
static const char *spell_to_boundary(WideLoop *loop, const char *turns)
{
    FOR_EACH (const Window, window, loop->path->windows)
        turns = arena_printf(loop->path->arena,
                             "clrw_min(%s, (15 - (int)((size_t)%s & 15)) / %" PRId64 " + 1)", turns,
                             window->start, window->stream->stride);
    return turns;
}

// A part of a chunk, then whole ones: in that order, work-items of all alignments run the whole
// ones together. As in steps.c, the compiler makes both from one text.
static void add_tiers(WideLoop *loop, int turns)
{
    FastPath *path = loop->path;
    Lines *lines = &loop->lines;
    const char *whole = loop_fresh_name(loop, "whole"), *part = loop_fresh_name(loop, "part");
    lines_add(lines, "#pragma unroll\nfor (int %s = 0; %s < 2; %s++) {", whole, whole, whole);
    lines_add(lines, "if (%s != (%s >= %d && %s))\n%scontinue;", whole, path->count, turns,
              spell_aligned(loop, path->windows), lines->level);
    lines_add(lines, "const int %s = %s ? %d : %s;", part, whole, turns,
              spell_to_boundary(loop, path->count));
    lines_add(lines, "#pragma unroll 1\ndo {");
    add_chunk(loop, turns, whole, part);
    add_advance(loop, part);
    lines_add(lines, "} while (%s && %s >= %d);", whole, path->count, turns);
    lines_add(lines, "}");
}

void add_search(WideLoop *loop, GPtrArray *tests)
{
    FastPath *path = loop->path;
    Lines *lines = &loop->lines;
    FOR_EACH_NODE (node, loop->node->kids[LOOP_BODY]) {
        if (node->kind == NODE_BREAK && node_jump_target(node) == loop->node)
            g_hash_table_insert(path->speller.replaced, node,
                                arena_printf(path->arena, "goto %s;", loop->exit_label));
    }
    // A short search cannot repay the set-up. Where no limit tells, it starts byte by byte.
    const char *limit = spell_turns(path);
    Pace pace = loop_pace(path->plan, SEARCH_CHUNK);
    GPtrArray *entry = arena_list(path->arena);
    g_ptr_array_extend(entry, loop->macro_tests, NULL, NULL);
    if (limit)
        add_length_tests(path, entry, pace);
    if (entry->len)
        lines_add_tests(lines, "if (", entry, ") {");
    if (!limit)
        add_turns(loop, pace.least, NULL);

    bool is_even;
    int turns = chunk_turns(path, &is_even), most = is_even ? TESTED_TURNS : turns;
    replace_accesses(path, loop->turn, turns, NULL);
    lines_add(lines, "for (;;) {");
    if (limit)
        lines_add(lines, "int %s = clrw_min(%s, %d);\nif (!%s)\n%sbreak;", path->count, limit, most,
                  path->count, lines->level);
    else
        lines_add(lines, "int %s = %d;", path->count, most);
    add_starts(loop);
    if (!is_even)
        lines_add(lines, "%s = %s;", path->count, spell_to_boundary(loop, path->count));
    if (tests->len)
        lines_add_tests(lines, "if (!(", tests,
                        arena_printf(path->arena, "))\n%sbreak;", lines->level));
    add_trace(loop);
    if (is_even)
        add_tiers(loop, turns);
    else
        add_chunk(loop, turns, NULL, path->count);
    lines_add(lines, "}");
}
