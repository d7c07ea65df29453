// What the parts of a kernel with async copies share.
//
// The generator follows what is in flight, and writes each wait and barrier that the specification
// asks for. It never takes a wait for a barrier.
#ifndef TESTSUITE_FUZZ_GENERATOR_COPIES_H
#define TESTSUITE_FUZZ_GENERATOR_COPIES_H

#include "testsuite/fuzz/generator/draft.h"

enum { TILE_COUNT = 3, ROWS = 4 };

typedef struct {
    const char *name;
    const char *event; // of the copy that is in flight, or NULL
    bool is_incoming;
    bool was_read, was_written; // by work-items, since the last barrier
} Tile;

typedef struct {
    Draft *draft;
    const char *type;
    int width; // a tile holds ROWS rows of this many elements
    Tile tiles[TILE_COUNT];
    int tile_count;
    int slots;   // stretches of dst that are taken
    int damages; // that may still be done
} Copier;

// A wait, which in a damaged kernel may be missing or wrong.
void write_wait(Copier *copier, const char *count, const char *list);
void write_barrier(Copier *copier, bool may_be_lost);
Tile *next_tile(Copier *copier, const Tile *tile);
// Waits for the tile's copy, if it has one.
void settle(Copier *copier, Tile *tile);
// Writes what must come before a copy into the tile, or out of it.
void prepare(Copier *copier, Tile *tile, bool is_incoming);
// Adds `count` elements to the checksum.
void write_sum(Copier *copier, const char *start, int count);
// Where the group may copy a tile from, or to.
const char *far_side(Copier *copier, bool is_incoming);

// These leave nothing of their own in flight.
void write_rows(Copier *copier, Tile *tile);
void write_event_list(Copier *copier);
void write_double_buffer(Copier *copier, Tile *tile);
void write_steered_copy(Copier *copier, Tile *tile);
void write_edge_pair(Copier *copier, Tile *tile);
void write_round_trip(Copier *copier, Tile *from, Tile *to);

#endif
