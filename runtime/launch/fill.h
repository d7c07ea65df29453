// Generates what a buffer holds before a kernel runs. The same seed gives the same bytes.
#ifndef RUNTIME_LAUNCH_FILL_H
#define RUNTIME_LAUNCH_FILL_H

#include "runtime/launch/launch.h"

// Each number depends only on the seed and on its position, so a longer buffer starts with the
// contents of a shorter one. Inference relies on that when it resizes buffers.
void fill_memory(const Fill *fill, NumberType type, guint8 *bytes, size_t size);

// `size` bytes of an argument's first contents, from a multiple of 8. They go on past its end.
void fill_argument(const Argument *argument, GBytes *data, size_t from, size_t size, guint8 *bytes);

// SplitMix64's output for one position of a stream.
guint64 random_at(guint64 seed, guint64 position);

#endif
