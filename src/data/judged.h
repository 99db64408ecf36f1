/* JudgedScores: a cheap rating of every item, and a trusted label for a few. */
#ifndef ASSAY_DATA_JUDGED_H
#define ASSAY_DATA_JUDGED_H

#include "data/scores.h"

typedef struct JudgedScores {
    Scores ratings; /* the judge's, with one repeat; but the scale is that of the labels */
    const double
        *labels; /* laid out as the ratings are; NaN for most, and where there is no rating */
} JudgedScores;

#endif
