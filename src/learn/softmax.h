/* From scores for each class to probabilities. */
#ifndef ASSAY_LEARN_SOFTMAX_H
#define ASSAY_LEARN_SOFTMAX_H

#include <stddef.h>

/* Turns scores into probabilities, in place. */
void softmax(double *scores, size_t count);

#endif
