// How to run one launch of a kernel: which variant, in which groups, with which loops.
#ifndef TOOL_PLANS_PLAN_H
#define TOOL_PLANS_PLAN_H

#include "passes/launches.h"
#include "runtime/launch/launch.h"

#define PLAIN_SHAPE ((LaunchShape){.lanes = {1, 1}, .step = 1, .word = 1})
#define PLAIN_PLAN ((Plan){.shape = PLAIN_SHAPE})

enum { LOOPS_NAME_SIZE = 32 };

typedef struct {
    LaunchShape shape;
    unsigned group[MAX_DIMENSIONS]; // zeros keep the host's, which only one lane can
    char loops[LOOPS_NAME_SIZE];    // the choice at every site that offers it; empty for the usual
} Plan;

// What is known of a launch when it is enqueued.
typedef struct {
    Grid grid;                          // sizes past its dimensions are 1
    bool is_distinct;                   // no two buffers overlap
    uint8_t multiples[PARAMETER_LIMIT]; // the power of two, up to WORD_LIMIT, in each argument
} Circumstances;

bool shape_equal(const LaunchShape *a, const LaunchShape *b);
bool plan_equal(const Plan *a, const Plan *b);
bool plan_changes_launch(const Plan *plan);

// "lanes=4x2 word=16 group=64x4x1": words for what differs from the plain plan, or "plain".
char *plan_format(const Plan *plan);
bool plan_parse(const char *text, Plan *plan);
// The same in a sentence's words.
char *plan_describe(const Plan *plan);

// The value of --variant: "KERNEL HOST LOCAL PLAN", such as "blur kept 1x1x1 lanes=4x1".
char *variant_format(const VariantRequest *variant);
// The kernel's name is to be freed with g_free.
bool variant_parse(const char *text, VariantRequest *variant);
VariantRequest plan_variant(const Plan *plan, const KernelTraits *traits, const Grid *host,
                            HostLaunch form);

// Fills the sizes past its dimensions with 1.
Grid grid_completed(Grid grid);
// Whether a variant can tell each work-item its ids in this launch.
bool grid_may_change(const Grid *host, const KernelTraits *traits);
bool plan_fits(const Plan *plan, const Circumstances *circumstances);
// Whether the arguments and the offset allow what `traits` needs for words of this size.
bool words_fit(const LaunchShape *shape, const KernelTraits *traits, int divisor,
               const Circumstances *circumstances);
// If not, the host's own kernel will do, in other groups.
bool plan_needs_variant(const Plan *plan, const KernelTraits *traits, const Grid *host);
// The work-items that a variant needs in a dimension, before rounding up to whole groups.
size_t shape_extent(const LaunchShape *shape, const Grid *host, unsigned dimension);
Grid plan_grid(const Plan *plan, const Grid *host, bool has_variant);
// The last argument of a variant; see HOST_IN_ARGUMENT.
enum { HOST_ARGUMENT_WORDS = 8 };
void host_argument(const Grid *host, guint32 words[HOST_ARGUMENT_WORDS]);

// For Circumstances.multiples.
uint8_t multiple_of_bytes(const void *integer, size_t size);

#endif
