/* A comparison's pairs: finding one, turning it round, and working on all at once. */
#include "commands/compare/compute.h"

#include "base/parallel.h"
#include <math.h>

enum { MAX_BATCHES = 512 }; /* in which the pairs are dealt out to threads */

/* Where a is less than b. */
static size_t pair_index(const Comparison *comparison, size_t a, size_t b) {
    if (comparison->baseline != NO_MODEL) {
        return a == comparison->baseline ? b - 1 : a;
    }
    return a * (2 * comparison->scores.model_count - a - 1) / 2 + (b - a - 1);
}

typedef struct PairJob {
    const Comparison *comparison;
    PairFunction function;
    const void *shared;
    size_t batch_size;
    double *p; /* by pair */
} PairJob;

static Status do_batch(Context *context, void *shared, size_t batch) {
    const PairJob *job = shared;
    const Comparison *comparison = job->comparison;
    const size_t first = batch * job->batch_size;
    size_t index = first;
    for (; index < first + job->batch_size && index < comparison->pair_count; index++) {
        TRY(progress_poll(context));
        TRY(job->function(context, job->shared, &comparison->pairs[index], &job->p[index]));
    }
    progress_advance(context, index - first);
    return ASSAY_OK;
}

Status comparison_each_pair(Context *context, const Comparison *comparison, PairFunction function,
                            const void *shared, const double **adjusted) {
    const size_t count = comparison->pair_count;
    PairJob job = {comparison, function, shared, count / MAX_BATCHES + 1, NULL};
    NEW(context->arena, job.p, count);
    *adjusted = job.p;
    progress_begin(context, "comparing", count);
    TRY(parallel_for(context, (count + job.batch_size - 1) / job.batch_size, do_batch, &job));
    return is_adjusted(comparison)
               ? adjust_p_values(context->arena, comparison->options->adjust, job.p, count)
               : ASSAY_OK;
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
    size_t tested = 0;
    for (size_t index = 0; index < comparison->pair_count; index++) {
        tested += isnan(comparison->pairs[index].p_adjusted) ? 0U : 1U;
    }
    return step_threshold(comparison->options->adjust, alpha, tested, found);
}

static Posterior mirrored(Posterior posterior) {
    return (Posterior){posterior.b_greater, posterior.equivalent, posterior.a_greater};
}

Pair comparison_pair(const Comparison *comparison, size_t a, size_t b) {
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
