// Global memory, once for each version of a kernel, with a record of every access. That shows what
// no device does: a word that covers one byte which the original leaves alone, inside a buffer.
#ifndef TESTSUITE_FUZZ_HOST_MEMORY_H
#define TESTSUITE_FUZZ_HOST_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { BUFFER_SIZE = 1 << 17, BUFFERS = 4 };
typedef enum { ORIGINAL, REWRITTEN, VERSIONS } Version;

// Fills both memories alike. The traits say with what kind of number.
void memory_reset(const char *traits);
// The memory whose accesses are recorded from now on.
uint8_t *memory_enter(Version version);
bool is_global(const void *address);
void note_access(bool is_store, uintptr_t address, size_t size, size_t alignment);
unsigned memory_accesses(Version version);
// What the rewritten version did that the original did not, or NULL.
const char *memory_fault(bool is_padded);

#endif
