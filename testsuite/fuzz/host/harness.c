// Runs two versions of kernels as plain functions, on random launches, and compares what they do.
//
// Usage: harness TRIALS ORIGINAL.so REWRITTEN.so KERNEL:ELEMENT-SIZE:TRAITS...
// Prints "KERNEL same", "KERNEL wider" if it took fewer accesses too, or "KERNEL" and the fault.
#include "testsuite/fuzz/host/groups.h"
#include "testsuite/fuzz/host/layout.h"
#include "testsuite/fuzz/host/memory.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SECONDS_PER_KERNEL = 60, TRIALS_PER_TRIAL_WITH_COPIES = 4 };

typedef void Kernel(void *in, void *key, void *out, void *totals, int n, int pitch, int a, int b,
                    int stride);
typedef void CopyKernel(void *src, void *dst, void *totals, int n, int a, unsigned pad);

typedef struct {
    const char *traits;
    int element_size;
    void *versions[VERSIONS];
} Subject;

typedef struct {
    int in, key, out; // offsets in memory
    int n, pitch, a, b, stride;
    Grid grid;
    CopyOrder order;
} Trial;

static Subject subject;
static Trial trial;
static Version version;

static bool has(char trait)
{
    return strchr(subject.traits, trait) != NULL;
}

static int below(int limit)
{
    return (int)(random() % limit);
}

// One work-item, whose id is the global offset. Alone, it cannot race however its buffers overlap.
static void choose_lone_trial(int number)
{
    static const int longest[2][4] = {{20, 70, 140, LONGEST}, {12, 40, LONGEST_ROW, LONGEST_ROW}};
    trial = (Trial){.key = BUFFER_SIZE,
                    .out = 2 * BUFFER_SIZE,
                    .pitch = PITCH,
                    .a = MARGIN,
                    .grid = {{1, 1, 1}, {1, 1, 1}, {(size_t)below(2)}}};
    trial.n = below(longest[has(TRAIT_HAS_ROWS)][number / 3 % 4] + 1);
    trial.stride = below(2 * FARTHEST + 1) - FARTHEST;
    if (number % 3) {
        trial.a += below(16);
        trial.pitch += below(16);
    }
    trial.b = number % 3 == 2 ? trial.a + below(33) - 16 : trial.a;
    if (has(TRAIT_MAY_ALIAS) && below(3) == 0) {
        trial.out = trial.in;
        trial.b = below(2) ? trial.b : trial.a + (below(3) - 1) * (below(2) ? 16 : 1);
    }
    if (has(TRAIT_MAY_BE_ODD) && below(4) == 0) {
        trial.in += below(17) * subject.element_size;
        trial.key += below(17) * subject.element_size;
        trial.out += below(17) * subject.element_size;
    }
}

static void choose_copy_trial(int number)
{
    static const size_t shapes[][3] = {{2, 1, 1}, {3, 1, 1}, {2, 2, 1}, {1, 1, 1}, {1, 1, 3}};
    static const size_t required[3] = {GROUP_LIMIT, 1, 1};
    trial = (Trial){.out = has(TRAIT_MAY_ALIAS) && below(2) ? 0 : 2 * BUFFER_SIZE,
                    .order = number % 3 ? COPY_LATE_AND_BACKWARDS : COPY_AT_ONCE};
    trial.n = (number + 3) % 5;
    trial.a = below(2) ? below(17) : 16 * below(2);
    trial.stride = -below(FARTHEST);
    const size_t *shape = has(TRAIT_IS_UNEVEN) ? required : shapes[below(5)];
    memcpy(trial.grid.local, shape, sizeof trial.grid.local);
    memcpy(trial.grid.global, shape, sizeof trial.grid.global);
    trial.grid.global[0] += has(TRAIT_IS_UNEVEN) ? 1 + (size_t)below(GROUP_LIMIT) : shape[0];
    trial.grid.offset[0] = (size_t)below(4);
}

static void call_kernel(void)
{
    uint8_t *memory = memory_enter(version);
    uint8_t *totals = memory + (size_t)3 * BUFFER_SIZE;
    union {
        void *address;
        Kernel *plain;
        CopyKernel *with_copies;
    } kernel = {subject.versions[version]};
    if (has(TRAIT_HAS_COPIES))
        kernel.with_copies(memory + trial.in, memory + trial.out, totals, trial.n, trial.a,
                           (unsigned)trial.stride);
    else
        kernel.plain(memory + trial.in, memory + trial.key, memory + trial.out, totals, trial.n,
                     trial.pitch, trial.a, trial.b, trial.stride);
}

static const char *run_trial(void)
{
    memory_reset(subject.traits);
    version = ORIGINAL;
    if (run_grid(&trial.grid, COPY_AT_ONCE, call_kernel))
        return "is generated wrongly";
    version = REWRITTEN;
    const char *fault = run_grid(&trial.grid, trial.order, call_kernel);
    return fault ? fault : memory_fault(has(TRAIT_IS_PADDED));
}

static void print_fault(const char *fault)
{
    const Grid *grid = &trial.grid;
    printf("%s, with n = %d, a = %d, ", fault, trial.n, trial.a);
    if (has(TRAIT_HAS_COPIES))
        printf("pad = %d, global = %zu, local = %zu, copies made %s, ", trial.stride,
               grid->global[0], grid->local[0], trial.order == COPY_AT_ONCE ? "at once" : "late");
    else
        printf("b = %d, pitch = %d, stride = %d, ", trial.b, trial.pitch, trial.stride);
    printf("global offset %zu, input at %d, output at %d\n", grid->offset[0], trial.in, trial.out);
}

static void compare(int trials)
{
    bool is_wider = false;
    bool has_copies = has(TRAIT_HAS_COPIES);
    for (int number = 0; number < trials / (has_copies ? TRIALS_PER_TRIAL_WITH_COPIES : 1);
         number++) {
        (has_copies ? choose_copy_trial : choose_lone_trial)(number);
        const char *fault = run_trial();
        if (fault) {
            print_fault(fault);
            return;
        }
        is_wider |= !has_copies && memory_accesses(REWRITTEN) < memory_accesses(ORIGINAL);
    }
    puts(is_wider ? "wider" : "same");
}

static void *found(void *address)
{
    if (!address) {
        fprintf(stderr, "%s\n", dlerror());
        exit(2);
    }
    return address;
}

int main(int argc, char **argv)
{
    if (argc < 4)
        return 2;
    void *libraries[VERSIONS] = {found(dlopen(argv[2], RTLD_NOW)), NULL};
    libraries[REWRITTEN] = found(dlopen(argv[3], RTLD_NOW));
    for (int i = 4; i < argc; i++) {
        char *rest = argv[i];
        const char *name = strsep(&rest, ":");
        subject.element_size = (int)strtol(rest, &rest, 10);
        subject.traits = rest;
        for (Version each = ORIGINAL; each < VERSIONS; each++)
            subject.versions[each] = found(dlsym(libraries[each], name));
        printf("%s ", name);
        fflush(stdout); // so that a crash has a name
        alarm(SECONDS_PER_KERNEL);
        srandom((unsigned)strtoul(name + 1, NULL, 10)); // the kernel's number
        compare((int)strtol(argv[1], NULL, 10));
    }
    return 0;
}
