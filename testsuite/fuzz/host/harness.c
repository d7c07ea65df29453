// Runs kernels over bytes as plain functions, and sees each access that they make. That shows what
// no device does: a word that covers one byte which the original leaves alone, inside a buffer.
//
// Usage: harness ORIGINAL.so REWRITTEN.so KERNEL:TRAITS...
// Prints "KERNEL same", "KERNEL wider" if it took fewer accesses too, or "KERNEL" and the fault.
#include "testsuite/fuzz/host/layout.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BUFFER_SIZE = (2 * PITCH + 64) * WIDEST, BUFFERS = 4, MEMORY_SIZE = BUFFERS * BUFFER_SIZE };
enum { TRIALS = 96, SECONDS_PER_KERNEL = 60, PADDING = 16 };

typedef void Kernel(void *in, void *key, void *out, void *totals, int n, int pitch, int a, int b);

typedef struct {
    int in, key, out; // offsets in `memory`
    int n, pitch, a, b;
    size_t id;
} Trial;

typedef struct {
    uint8_t read[MEMORY_SIZE], written[MEMORY_SIZE], contents[MEMORY_SIZE];
    unsigned accesses;
    bool misaligned;
} Trace;

static _Alignas(256) uint8_t memory[MEMORY_SIZE];
static uint8_t noise[2 * MEMORY_SIZE];
static Trace *trace;
static size_t running_id;

static void note_access(uint8_t *marks, uintptr_t address, size_t size, size_t alignment)
{
    uintptr_t offset = address - (uintptr_t)memory;
    if (offset > MEMORY_SIZE - size) // private memory
        return;
    memset(marks + offset, 1, size);
    trace->accesses++;
    trace->misaligned |= offset % alignment != 0;
}

#define TRACER(name, marks, size)                                                                  \
    void name(uintptr_t address);                                                                  \
    void name(uintptr_t address)                                                                   \
    {                                                                                              \
        note_access(trace->marks, address, size, size);                                            \
    }
#define TRACERS(size) TRACER(trace_load##size, read, size) TRACER(trace_store##size, written, size)
TRACERS(1)
TRACERS(2)
TRACERS(4)
TRACERS(8)
TRACERS(16)

size_t work_item(void);
size_t work_item(void)
{
    return running_id;
}

static int below(int limit)
{
    return (int)(random() % limit);
}

static Trial choose_trial(int number, const char *traits)
{
    static const int longest[] = {20, 70, 140, LONGEST};
    Trial trial = {.key = BUFFER_SIZE, .out = 2 * BUFFER_SIZE, .pitch = PITCH, .a = MARGIN};
    trial.n = below(longest[number / 3 % 4] + 1);
    trial.id = (size_t)below(2);
    if (number % 3) {
        trial.a += below(16);
        trial.pitch += below(16);
    }
    trial.b = number % 3 == 2 ? trial.a + below(33) - 16 : trial.a;
    if (strchr(traits, TRAIT_MAY_ALIAS) && below(3) == 0) {
        trial.out = trial.in;
        trial.b = below(2) ? trial.b : trial.a + (below(3) - 1) * 16;
    }
    if (strchr(traits, TRAIT_MAY_BE_ODD) && below(4) == 0) {
        trial.in += below(17);
        trial.key += below(17);
        trial.out += below(17);
    }
    return trial;
}

static void run(Kernel *kernel, const Trial *trial, const uint8_t *contents, Trace *into)
{
    trace = memset(into, 0, sizeof *into);
    running_id = trial->id;
    memcpy(memory, contents, MEMORY_SIZE);
    kernel(memory + trial->in, memory + trial->key, memory + trial->out, memory + 3 * BUFFER_SIZE,
           trial->n, trial->pitch, trial->a, trial->b);
    memcpy(into->contents, memory, MEMORY_SIZE);
}

// The smallest padded buffers that hold what the original touches may be read anywhere.
static void allow_padding(Trace *original)
{
    for (size_t start = 0; start < MEMORY_SIZE; start += BUFFER_SIZE) {
        uint8_t *read = original->read + start;
        for (size_t i = 0; i < BUFFER_SIZE; i++)
            read[i] |= original->written[start + i];
        const uint8_t *first = memchr(read, 1, BUFFER_SIZE);
        const uint8_t *last = memrchr(read, 1, BUFFER_SIZE);
        if (!first)
            continue;
        size_t from = (size_t)(first - read) / PADDING * PADDING;
        memset(read + from, 1, ((size_t)(last - read) / PADDING + 1) * PADDING - from);
    }
}

static const char *find_fault(const Trace *original, const Trace *rewritten)
{
    uint8_t reads_more = 0;
    for (size_t i = 0; i < MEMORY_SIZE; i++)
        reads_more |= rewritten->read[i] & ~original->read[i];
    if (memcmp(original->contents, rewritten->contents, MEMORY_SIZE) != 0)
        return "gives other results";
    if (memcmp(original->written, rewritten->written, MEMORY_SIZE) != 0)
        return "stores other bytes than the original";
    if (reads_more)
        return "reads a byte that the original does not";
    return rewritten->misaligned ? "makes a misaligned access" : NULL;
}

static void compare(Kernel *original, Kernel *rewritten, const char *traits)
{
    static Trace before, after;
    bool is_wider = false;
    srandom(1);
    for (int number = 0; number < TRIALS; number++) {
        Trial trial = choose_trial(number, traits);
        const uint8_t *contents = noise + below(MEMORY_SIZE);
        run(original, &trial, contents, &before);
        run(rewritten, &trial, contents, &after);
        if (strchr(traits, TRAIT_IS_PADDED))
            allow_padding(&before);
        const char *fault = find_fault(&before, &after);
        if (fault) {
            printf("%s, with n = %d, pitch = %d, a = %d, b = %d, id = %zu, in at %d, out at %d\n",
                   fault, trial.n, trial.pitch, trial.a, trial.b, trial.id, trial.in, trial.out);
            return;
        }
        is_wider |= after.accesses < before.accesses;
    }
    puts(is_wider ? "wider" : "same");
}

static Kernel *load(const char *library, const char *name)
{
    void *handle = dlopen(library, RTLD_NOW);
    Kernel *kernel = NULL;
    if (handle)
        *(void **)&kernel = dlsym(handle, name);
    if (!kernel) {
        fprintf(stderr, "%s\n", dlerror());
        exit(2);
    }
    return kernel;
}

int main(int argc, char **argv)
{
    for (size_t i = 0; i < sizeof noise; i++)
        noise[i] = (uint8_t)below(256);
    for (int i = 3; i < argc; i++) {
        char *traits = argv[i];
        const char *name = strsep(&traits, ":");
        printf("%s ", name);
        fflush(stdout); // so that a crash has a name
        alarm(SECONDS_PER_KERNEL);
        compare(load(argv[1], name), load(argv[2], name), traits ? traits : "");
    }
    return 0;
}
