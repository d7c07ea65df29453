#include "testsuite/fuzz/host/memory.h"
#include "testsuite/fuzz/host/layout.h"

#include <stdlib.h>
#include <string.h>

enum { MEMORY_SIZE = BUFFERS * BUFFER_SIZE, LINE = 64, NOISE_SIZE = 1 << 14, PADDING = 16 };

typedef struct {
    _Alignas(256) uint8_t contents[MEMORY_SIZE];
    uint8_t read[MEMORY_SIZE], written[MEMORY_SIZE];
    size_t first[BUFFERS], end[BUFFERS]; // of what was touched
    unsigned accesses;
    bool misaligned;
} Memory;

typedef struct {
    uint8_t bytes[NOISE_SIZE];
    uint16_t halves[NOISE_SIZE / 2];
    float floats[NOISE_SIZE / 4];
    double doubles[NOISE_SIZE / 8];
} Noises;

static Memory memories[VERSIONS], *current;
static const uint8_t *noise;
static size_t noise_start;
// A line is filled when it is first touched, so a trial costs only as much as it touches.
static bool is_filled[MEMORY_SIZE / LINE];
static size_t filled[MEMORY_SIZE / LINE], filled_count;

static const uint8_t *noise_for(const char *traits)
{
    static Noises all;
    static bool is_ready;
    unsigned seed = 1;
    for (size_t i = 0; i < NOISE_SIZE && !is_ready; i++) {
        int bits = rand_r(&seed);
        all.bytes[i] = (uint8_t)(bits >> 8);
        all.halves[i / 2] = (uint16_t)(0x3000 | (bits & 0x8fff));
        all.doubles[i / 8] = 2.0 * bits / RAND_MAX - 1;
        all.floats[i / 4] = (float)all.doubles[i / 8];
    }
    is_ready = true;
    return strchr(traits, TRAIT_HALVES)    ? (const uint8_t *)all.halves
           : strchr(traits, TRAIT_FLOATS)  ? (const uint8_t *)all.floats
           : strchr(traits, TRAIT_DOUBLES) ? (const uint8_t *)all.doubles
                                           : all.bytes;
}

void memory_reset(const char *traits)
{
    noise = noise_for(traits);
    noise_start = (size_t)random() * sizeof(double);
    while (filled_count)
        is_filled[filled[--filled_count]] = false;
    for (Memory *memory = memories; memory < memories + VERSIONS; memory++) {
        for (size_t buffer = 0; buffer < BUFFERS; buffer++) {
            memory->first[buffer] = MEMORY_SIZE;
            memory->end[buffer] = 0;
        }
        memory->accesses = 0;
        memory->misaligned = false;
    }
}

uint8_t *memory_enter(Version version)
{
    current = &memories[version];
    return current->contents;
}

bool is_global(const void *address)
{
    return (uintptr_t)address - (uintptr_t)current->contents < MEMORY_SIZE;
}

static void fill(size_t line)
{
    is_filled[line] = true;
    filled[filled_count++] = line;
    size_t start = line * LINE;
    for (Memory *memory = memories; memory < memories + VERSIONS; memory++) {
        memcpy(memory->contents + start, noise + (noise_start + start) % (NOISE_SIZE - LINE), LINE);
        memset(memory->read + start, 0, LINE);
        memset(memory->written + start, 0, LINE);
    }
}

void note_access(bool is_store, uintptr_t address, size_t size, size_t alignment)
{
    size_t offset = address - (uintptr_t)current->contents;
    if (offset > MEMORY_SIZE - size || size == 0) // private or local memory
        return;
    for (size_t line = offset / LINE; line * LINE < offset + size; line++)
        if (!is_filled[line])
            fill(line);
    memset((is_store ? current->written : current->read) + offset, 1, size);
    size_t buffer = offset / BUFFER_SIZE;
    if (offset < current->first[buffer])
        current->first[buffer] = offset;
    if (offset + size > current->end[buffer])
        current->end[buffer] = offset + size;
    current->accesses++;
    current->misaligned |= (offset & (alignment - 1)) != 0;
}

// The compiler calls these before each access.
#define TRACER(name, is_store, size)                                                               \
    void name(uintptr_t address);                                                                  \
    void name(uintptr_t address)                                                                   \
    {                                                                                              \
        note_access(is_store, address, size, size);                                                \
    }
#define TRACERS(size) TRACER(trace_load##size, false, size) TRACER(trace_store##size, true, size)
TRACERS(1)
TRACERS(2)
TRACERS(4)
TRACERS(8)
TRACERS(16)

// For other sizes, and for accesses that ask for less than their size as alignment.
void trace_load_any(uintptr_t address, size_t size) __asm__("trace_loadN");
void trace_load_any(uintptr_t address, size_t size)
{
    note_access(false, address, size, 1);
}

void trace_store_any(uintptr_t address, size_t size) __asm__("trace_storeN");
void trace_store_any(uintptr_t address, size_t size)
{
    note_access(true, address, size, 1);
}

void *trace_memcpy(void *to, const void *from, size_t size);
void *trace_memcpy(void *to, const void *from, size_t size)
{
    trace_load_any((uintptr_t)from, size);
    trace_store_any((uintptr_t)to, size);
    return memmove(to, from, size);
}

void *trace_memset(void *to, int value, size_t size);
void *trace_memset(void *to, int value, size_t size)
{
    trace_store_any((uintptr_t)to, size);
    return memset(to, value, size);
}

unsigned memory_accesses(Version version)
{
    return memories[version].accesses;
}

// The smallest padded buffers that hold what the original touches may be read anywhere.
static bool is_in_padded_buffer(size_t offset)
{
    const Memory *original = &memories[ORIGINAL];
    size_t buffer = offset / BUFFER_SIZE;
    size_t word = offset / PADDING * PADDING;
    return word + PADDING > original->first[buffer] && word < original->end[buffer];
}

const char *memory_fault(bool is_padded)
{
    const Memory *original = &memories[ORIGINAL];
    const Memory *rewritten = &memories[REWRITTEN];
    const char *fault = rewritten->misaligned ? "makes a misaligned access" : NULL;
    for (size_t i = 0; i < filled_count; i++) {
        size_t start = filled[i] * LINE;
        if (memcmp(original->contents + start, rewritten->contents + start, LINE) != 0)
            return "gives other results";
        if (memcmp(original->written + start, rewritten->written + start, LINE) != 0)
            fault = "stores other bytes than the original";
        if (memcmp(original->read + start, rewritten->read + start, LINE) == 0)
            continue;
        for (size_t at = start; at < start + LINE; at++)
            if (rewritten->read[at] > original->read[at] && !(is_padded && is_in_padded_buffer(at)))
                fault = "reads a byte that the original does not";
    }
    return fault;
}
