/* A logarithm for loops that are to be vectorised. */
#ifndef ASSAY_BASE_LOGARITHM_H
#define ASSAY_BASE_LOGARITHM_H

#include "base/processor.h"

#include <math.h>
#include <stdint.h>

/* -ln p to a few units in the last place, without branches so that loops over it are vectorised.
 * With p = 2^e m and m within a factor sqrt 2 of 1, ln m = 2 atanh((m - 1) / (m + 1)). */
KERNEL double surprise(double probability) {
    typedef union {
        double number;
        uint64_t bits;
    } Bits;
    const Bits one = {1};
    const Bits root_half = {M_SQRT1_2};
    const Bits whole = {0x1p52}; /* its last bits count units */
    const uint64_t shifted = (Bits){probability}.bits + (one.bits - root_half.bits);
    const double exponent = (Bits){.bits = whole.bits | shifted >> 52U}.number - (0x1p52 + 1023);
    const double m = (Bits){.bits = (shifted & (UINT64_MAX >> 12U)) + root_half.bits}.number;
    const double s = (m - 1) / (m + 1);
    const double z = s * s;
    const double w = z * z;
    const double even = 1 + w * (1.0 / 5 + w * (1.0 / 9 + w * (1.0 / 13 + w * (1.0 / 17))));
    const double odd = 1.0 / 3 + w * (1.0 / 7 + w * (1.0 / 11 + w * (1.0 / 15 + w * (1.0 / 19))));
    return 0 - (exponent * M_LN2 + 2 * s * (even + z * odd));
}

#endif
