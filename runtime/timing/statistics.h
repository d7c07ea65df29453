// Summaries of timings that assume nothing about their distribution.
#ifndef RUNTIME_TIMING_STATISTICS_H
#define RUNTIME_TIMING_STATISTICS_H

#include <stdbool.h>
#include <stddef.h>

// A median and its 95% confidence interval, from order statistics.
typedef struct {
    double median, low, high;
} Estimate;

enum { LEAST_SAMPLES = 6 }; // fewer cannot give such an interval

Estimate estimate_median(const double *samples, size_t count);
// Of each pair's ratio, so that a drift in the machine's speed cancels out.
Estimate estimate_ratio(const double *numerators, const double *denominators, size_t count);

// Whether a speed-up stands clear of 1, and of the control: the original against itself.
bool is_measurable(Estimate speedup, Estimate control);

#endif
