/* Scores in the target's unit, put on one scale so that they can be averaged over data sets. */
#ifndef ASSAY_DATA_RELATIVE_H
#define ASSAY_DATA_RELATIVE_H

#include "data/scores.h"

/* Divides each data set's scores, or each benchmark's in a suite, by the size of the median of the
 * models' means on it; if that is 0, by the mean of their sizes. Where every score is 0 they all
 * become 1. It does nothing unless the scale `has_target_unit` and there are several sets and
 * models. A `chance` that is some model's mean follows it, and any other becomes unknown.
 * O(scores). */
MUST_USE Status scores_make_relative(Context *context, Scores *scores);

/* If a suite was made relative, does the same to each benchmark on its own, so that one tolerance
 * serves the whole and its parts. */
MUST_USE Status benchmarks_make_relative(Context *context, Scores *suite);

#endif
