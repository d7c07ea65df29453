// The keys that the user wrote in a partial section of a launch file. Every launch that is inferred
// for that section keeps them.
#ifndef RUNTIME_INFER_GIVEN_H
#define RUNTIME_INFER_GIVEN_H

#include "runtime/launch/file.h"
#include "runtime/launch/launch.h"

typedef struct {
    const LaunchSpec *spec; // NULL if there is none
    // The rest is what does not depend on inferred keys; zeros for what does, or is left out.
    unsigned dimensions;
    size_t global[MAX_DIMENSIONS], local[MAX_DIMENSIONS];
    size_t grain[MAX_DIMENSIONS]; // what other.global divides by; at least 1
} Given;

Given given_read(const LaunchSpec *spec);
bool given_has(const Given *given, const char *key);
// False unless the key is set, and its value follows from other keys that are.
bool given_number(const Given *given, const char *key, unsigned lane, Number *number);

#endif
