/* The softmax, shifted so that no exponential overflows. */
#include "learn/softmax.h"

#include <math.h>

void softmax(double *scores, size_t count) {
    double greatest = scores[0];
    for (size_t label = 1; label < count; label++) {
        greatest = scores[label] > greatest ? scores[label] : greatest;
    }
    double total = 0;
    for (size_t label = 0; label < count; label++) {
        double *score = &scores[label];
        *score = *score == greatest ? 1 : exp(*score - greatest);
        total += *score;
    }
    const double inverse = 1 / total;
    for (size_t label = 0; label < count; label++) {
        scores[label] *= inverse;
    }
}
