#include <common/statistics.h>

#include <math.h>
#include <stdlib.h>

static int compare_samples(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double percentile(double *samples, size_t count, double percent)
{
    if (count == 0)
        return 0;
    qsort(samples, count, sizeof *samples, compare_samples);
    size_t rank = (size_t)ceil(percent * (double)count / 100);
    return samples[rank ? rank - 1 : 0];
}
