// The state shared by the files that write a variant, and the spelling of code for one lane.
#ifndef PASSES_LAUNCH_WRITER_H
#define PASSES_LAUNCH_WRITER_H

#include "passes/config/guard.h"
#include "passes/edit/layout.h"
#include "passes/launch/positions.h"

// Outside the fused body there is one lane at a time, whose ids are parameters.
enum { LONE_LANE = -1 };

typedef struct {
    Arena *arena;
    const Survey *survey;
    const VariantRequest *request;
    const LaunchShape *shape;
    Lines lines;
    bool is_stuck; // something could not be spelled, so the lines are useless
    bool spells_out_macros;
    int names; // given so far

    // For the fused body
    const Lanes *lanes;
    const Positions *positions;
    GHashTable *stand_ins;              // a load or an object -> its text in each lane, as char *[]
    GHashTable *widened;                // the set of objects that are moved in words
    uint8_t multiples[PARAMETER_LIMIT]; // what the words need each parameter to be a multiple of
    bool needs_aligned_id;
} Writer;

Writer writer_new(const Survey *survey, const VariantRequest *request);

// Declares `lane` and visits the lanes that differ along `spread`.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define FOR_EACH_LANE(lane, writer, spread)                                                        \
    for (int lane = 0; lane < shape_lanes((writer)->shape); lane++)                                \
        if (lane_within(writer, lane, spread) == lane)
// NOLINTEND(bugprone-macro-parentheses)

// The first lane that agrees with this one along `spread`.
int lane_within(const Writer *writer, int lane, Spread spread);
// How far a lane's id is from the first lane's, in one of the host's dimensions.
int lane_distance(const Writer *writer, int lane, int dimension);
Spread merged_dimensions(const LaunchShape *shape);

const char *spell_for_lane(Writer *writer, const Node *node, int lane);
// Lane 0 keeps the variable's own name.
const char *lane_variable(const Writer *writer, const Decl *variable, int lane);
const char *new_name(Writer *writer, const char *stem);
// `T name`, with its bounds and const.
const char *declarator(Writer *writer, const Type *type, const char *name);
// Makes `node` be spelled as `text` in every lane that agrees with this one along `spread`.
void stand_in(Writer *writer, const Node *node, int lane, Spread spread, const char *text);

const char *id_type(const Writer *writer);
// The host's global size or offset in one of its dimensions.
const char *host_size(const Writer *writer, int dimension);
const char *host_offset(const Writer *writer, int dimension);
// The name of the copy of a function that takes its ids as parameters, and those parameters.
const char *copy_name(const Writer *writer, const Decl *function);
const char *id_parameters(const Writer *writer);
const char *id_arguments(const Writer *writer, int lane);

// In fuse.c. Adds the statements of the kernel, run by all lanes together, as the body of a
// function that returns false if they must start over. Sets `is_stuck` if they cannot be fused.
void write_fused_body(Writer *writer);
// In steps.c. Adds a run of definitions and expressions, with their accesses merged into words.
void write_steps(Writer *writer, const GPtrArray *steps);
// Each lane's value of a cell goes to a variable that stands in for the object; or back.
void write_cell_load(Writer *writer, const Node *object);
void write_cell_store(Writer *writer, const Node *object);
// In variant.c. The tests of the guard are made before the lanes run together.
Writer write_variant(const Survey *survey, const VariantRequest *request, Guard guard);
// In contraction.c. Whether a compiler might fuse other products and sums than in the original.
bool lanes_may_round_anew(const Lanes *lanes);
// In traits.c
KernelTraits kernel_traits(const Survey *survey);

#endif
