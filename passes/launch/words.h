// Gathers the cells that lanes read or write at known distances, and moves them in aligned words.
// A word holds only bytes that some lane would have moved anyway.
#ifndef PASSES_LAUNCH_WORDS_H
#define PASSES_LAUNCH_WORDS_H

#include "passes/analysis/roots.h"
#include "passes/launch/writer.h"

typedef struct Cluster Cluster;

typedef struct {
    Cluster *cluster;
    int64_t offset;     // in bytes, within its cluster
    const Node *object; // the last that named it
    const char *value;  // to be stored; or, once loaded, its bits
    bool is_wide;       // loaded as part of a word
} Cell;

// Cells of one size whose addresses differ by constants.
struct Cluster {
    const char *key;
    const Linear *address; // of offset 0
    Roots roots;
    int64_t size;
    GPtrArray *cells;
    const char *anchor; // for stores: a pointer to the first cell's bytes
};

bool fits_in_words(const Writer *writer, const Node *object);
// Equal for two objects if, in each lane, they fall into one cluster.
const char *cluster_key(Writer *writer, const Node *object, int lane);
// The cell that this lane's object is, among `clusters`; added if it is new.
Cell *find_cell(Writer *writer, GPtrArray *clusters, const Node *object, int lane);

// Adds a load unless an earlier one covers the cell. Returns its value.
const char *load_cell(Writer *writer, Cell *cell, const Node *object, int lane);
// Notes what to store, which write_stores() does later.
void store_cell(Writer *writer, Cell *cell, const Node *object, int lane, const char *value);
void write_stores(Writer *writer, Cluster *cluster);

#endif
