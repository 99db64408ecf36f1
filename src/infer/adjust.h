/* Adjusting p-values for the number of tests made. */
#ifndef ASSAY_INFER_ADJUST_H
#define ASSAY_INFER_ADJUST_H

#include "base/arena.h"

typedef enum Adjustment { ADJUST_HOLM, ADJUST_BENJAMINI_HOCHBERG, ADJUST_NONE } Adjustment;

/* The i-th least of m p-values becomes, by Holm, the greatest (m - j + 1) p[j] for j <= i, and by
 * Benjamini and Hochberg the least m p[j] / j for j >= i; at most 1. In place. A NaN stays so, and
 * does not count as a test. O(m log m). */
MUST_USE Status adjust_p_values(Arena *arena, Adjustment adjustment, double *p, size_t count);

/* What an unadjusted p-value must be below to be the next rejected, after j of m: alpha / (m - j)
 * for Holm, and alpha (j + 1) / m for Benjamini and Hochberg. Not finite without a test. O(1). */
double step_threshold(Adjustment adjustment, double alpha, size_t tested, size_t rejected);

#endif
