#include "runtime/timing/statistics.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

// Code placement alone moves a kernel's time by about this much.
static const double least_effect = 1.02;

static int compare_doubles(const void *first, const void *second)
{
    double a = *(const double *)first;
    double b = *(const double *)second;
    return (a > b) - (a < b);
}

// How many samples can be dropped from each end: the number below the median is binomial.
static size_t interval_rank(size_t count)
{
    double chance = pow(0.5, (double)count);
    double tail = chance;
    size_t rank = 0;
    for (; rank < count / 2; rank++) {
        chance *= (double)(count - rank) / (double)(rank + 1);
        tail += chance;
        if (tail > 0.025)
            break;
    }
    return rank;
}

Estimate estimate_median(const double *samples, size_t count)
{
    g_autofree double *sorted = g_memdup2(samples, count * sizeof *samples);
    qsort(sorted, count, sizeof *sorted, compare_doubles);
    size_t rank = interval_rank(count);
    return (Estimate){(sorted[(count - 1) / 2] + sorted[count / 2]) / 2, sorted[rank],
                      sorted[count - 1 - rank]};
}

Estimate estimate_ratio(const double *numerators, const double *denominators, size_t count)
{
    static const double tick_ms = 1e-6; // a kernel can be quicker than the device's clock
    g_autofree double *ratios = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        ratios[i] = fmax(numerators[i], tick_ms) / fmax(denominators[i], tick_ms);
    return estimate_median(ratios, count);
}

bool is_measurable(Estimate speedup, Estimate control)
{
    if (speedup.median > least_effect)
        return speedup.low > fmax(1, control.high);
    return speedup.median < 1 / least_effect && speedup.high < fmin(1, control.low);
}
