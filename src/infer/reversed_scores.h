/* Classifiers whose scores run the wrong way, which turns every ranking of models upside down. */
#ifndef ASSAY_INFER_REVERSED_SCORES_H
#define ASSAY_INFER_REVERSED_SCORES_H

#include "base/text.h"
#include "data/predictions.h"

/* Lists the models that fail a one-sided Mann-Whitney test on up to 1,000 rows of each class: for m
 * positives and n negatives, AUC < min(0.4, 1/2 - 3 sqrt((m + n + 1) / (12 m n))). None without a
 * positive class or with an empty one. It visits under 100,000 rows, however many there are. */
MUST_USE Status find_reversed_scores(Arena *arena, const Predictions *predictions, TextList *names);

#endif
