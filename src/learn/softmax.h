/* From scores for each class to probabilities. */
#ifndef ASSAY_LEARN_SOFTMAX_H
#define ASSAY_LEARN_SOFTMAX_H

#include <stddef.h>

/* Turns scores that are `stride` apart into probabilities. Returns the log of the sum of their
 * exponentials. */
double softmax(double *scores, size_t count, size_t stride);

#endif
