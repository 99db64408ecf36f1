/* Adjusting p-values for the number of tests made. */
#ifndef ASSAY_INFER_ADJUST_H
#define ASSAY_INFER_ADJUST_H

#include "base/arena.h"

typedef enum Adjustment { ADJUST_HOLM, ADJUST_BENJAMINI_HOCHBERG, ADJUST_NONE } Adjustment;

/* In place. A NaN stays so, and does not count as a test. */
MUST_USE Status adjust_p_values(Arena *arena, Adjustment adjustment, double *p, size_t count);

#endif
