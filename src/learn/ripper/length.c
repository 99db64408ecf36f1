/* Description lengths, in bits (Quinlan 1995, "MDL and categorical theories (continued)"). */
#include "learn/ripper/stage.h"

#include <math.h>

/* Cohen halves a rule's length, since conditions are often redundant. */
#define REDUNDANCY 0.5
#define MIN_CHANCE 1e-12

/* To say which `chosen` of `count` things are meant, when `expected` of them should be. */
static double subset_length(double count, double chosen, double expected) {
    if (count <= 0) {
        return 0;
    }
    const double chance = fmin(fmax(expected / count, MIN_CHANCE), 1 - MIN_CHANCE);
    return -chosen * log2(chance) - fmax(count - chosen, 0) * log2(1 - chance);
}

double clause_length(size_t conditions, double possible_conditions) {
    if (conditions == 0) {
        return 0;
    }
    const double count = (double)conditions;
    const double count_length = conditions > 1 ? log2(count) + 2 * log2(log2(count)) : 0;
    return REDUNDANCY * (count_length + subset_length(possible_conditions, count, count));
}

/* The larger part's errors are coded by the share expected of it, and the other's by their own. */
double exceptions_length(Coverage total, Coverage covered, double false_positive_share) {
    const double all = total.positive + total.negative;
    const double inside = covered.positive + covered.negative;
    const double outside = all - inside;
    const double false_positives = covered.negative;
    const double false_negatives = total.positive - covered.positive;
    const double errors = false_positives + false_negatives;
    const bool covers_most = inside > outside;
    return log2(all + 1) +
           subset_length(inside, false_positives,
                         covers_most ? false_positive_share * errors : false_positives) +
           subset_length(outside, false_negatives,
                         covers_most ? false_negatives : (1 - false_positive_share) * errors);
}
