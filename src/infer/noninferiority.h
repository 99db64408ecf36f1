/* Whether a loss of a given size is ruled out. */
#ifndef ASSAY_INFER_NONINFERIORITY_H
#define ASSAY_INFER_NONINFERIORITY_H

#include "base/cxx.h"
#include <math.h>

/* The exact binomial test of non-inferiority for paired passes and failures, where a model wins no
 * item and loses each with the probability `margin`: P(Binomial(n, margin) <= -n gain). A normal
 * interval understates it when few items are disputed. 0 for a model that is ahead. O(1). */
static inline double noninferiority_p(size_t items, double gain, double margin) {
    const double lost = -round(gain * (double)items);
    return lost >= 0 ? binomial_cdf(lost, (double)items, fmin(margin, 1)) : 0;
}

#endif
