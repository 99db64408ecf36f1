/* A comparison's pairs: finding one, and turning it round. */
#include "commands/compare/compute.h"

#include <math.h>

/* Where a is less than b. */
static size_t pair_index(const Comparison *comparison, size_t a, size_t b) {
    if (comparison->hub != NO_MODEL) {
        return a == comparison->hub ? b - 1 : a;
    }
    return a * (2 * comparison->scores.model_count - a - 1) / 2 + (b - a - 1);
}

bool result_is_decisive(const Inference *result, double threshold, double level) {
    if (is_bayesian(result->method)) {
        return result->posterior.a_greater > level || result->posterior.b_greater > level;
    }
    return result->p < threshold;
}

double comparison_threshold(const Comparison *comparison, size_t found) {
    const double alpha = 1 - comparison->level;
    if (!is_adjusted(comparison)) {
        return alpha;
    }
    return step_threshold(comparison->options->adjust, alpha, comparison->family_size, found);
}

static Posterior mirrored(Posterior posterior) {
    return (Posterior){posterior.b_greater, posterior.equivalent, posterior.a_greater};
}

Pair comparison_pair(const Comparison *comparison, size_t a, size_t b) {
    if (comparison->hub != NO_MODEL && a != comparison->hub && b != comparison->hub) {
        const char *reason = comparison->pairs->result.reason;
        Pair pair = {a, b, inference_undefined(comparison->test, NULL), NAN, .detectable = NAN};
        give_up_test(reason != NULL ? reason : "this pair was passed over",
                     comparison->means[a].value - comparison->means[b].value, &pair.result);
        return pair;
    }
    if (a < b) {
        return comparison->pairs[pair_index(comparison, a, b)];
    }
    Pair pair = comparison->pairs[pair_index(comparison, b, a)];
    const uint32_t wins = pair.wins;
    pair.a = a;
    pair.b = b;
    pair.wins = pair.losses;
    pair.losses = wins;
    pair.result.estimate = estimate_negated(pair.result.estimate);
    pair.result.shift = estimate_negated(pair.result.shift);
    pair.result.posterior = mirrored(pair.result.posterior);
    pair.result.direction = -pair.result.direction;
    return pair;
}

Estimate pair_gain(const Comparison *comparison, const Pair *pair) {
    const Estimate difference = tested_difference(&pair->result);
    return comparison->scores.scale.lower_is_better ? estimate_negated(difference) : difference;
}

Posterior pair_posterior(const Comparison *comparison, const Pair *pair) {
    return comparison->scores.scale.lower_is_better ? mirrored(pair->result.posterior)
                                                    : pair->result.posterior;
}
