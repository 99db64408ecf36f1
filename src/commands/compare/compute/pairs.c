/* The test of every pair. */
#include "commands/compare/compute.h"

#include "base/parallel.h"
#include "infer/power.h"
#include <math.h>

enum {
    MAX_TASKS = 512, /* the pairs are dealt out to threads in this many runs */
    MAX_EXACT_SHIFTS = 1000,
    FREEDOMS_REMEMBERED = 256
};

/* Where a is less than b. */
static size_t pair_index(const Comparison *comparison, size_t a, size_t b) {
    if (comparison->baseline != NO_MODEL) {
        return a == comparison->baseline ? b - 1 : a;
    }
    return a * (2 * comparison->scores.model_count - a - 1) / 2 + (b - a - 1);
}

static Status lay_out(Arena *arena, Comparison *comparison) {
    const size_t count = comparison->scores.model_count;
    const size_t baseline = comparison->baseline;
    comparison->pair_count = baseline != NO_MODEL ? count - 1 : count * (count - 1) / 2;
    NEW_UNSET(arena, comparison->pairs, comparison->pair_count);
    Pair *next = comparison->pairs;
    for (size_t a = 0; a < count; a++) {
        for (size_t b = a + 1; b < count; b++) {
            if (baseline == NO_MODEL || a == baseline || b == baseline) {
                *next++ = (Pair){.a = a, .b = b, .detectable = NAN};
            }
        }
    }
    return ASSAY_OK;
}

typedef struct Round {
    const Comparison *comparison;
    PairTask task;
    const void *shared;
    size_t run_length;
    double *p; /* by pair */
} Round;

static Status do_run_of_pairs(Context *context, void *shared, size_t run) {
    const Round *round = shared;
    const Comparison *comparison = round->comparison;
    const size_t first = run * round->run_length;
    size_t index = first;
    for (; index < first + round->run_length && index < comparison->pair_count; index++) {
        TRY(progress_poll(context));
        TRY(round->task(context, round->shared, &comparison->pairs[index], &round->p[index]));
    }
    progress_advance(context, index - first);
    return ASSAY_OK;
}

Status comparison_each_pair(Context *context, const Comparison *comparison, PairTask task,
                            const void *shared, const double **adjusted) {
    const size_t count = comparison->pair_count;
    Round round = {comparison, task, shared, count / MAX_TASKS + 1, NULL};
    NEW(context->arena, round.p, count);
    *adjusted = round.p;
    progress_begin(context, "comparing", count);
    TRY(parallel_for(context, (count + round.run_length - 1) / round.run_length, do_run_of_pairs,
                     &round));
    return is_adjusted(comparison)
               ? adjust_p_values(context->arena, comparison->options->adjust, round.p, count)
               : ASSAY_OK;
}

static Status test_pair(Context *context, const void *shared, Pair *pair, double *p) {
    const Comparison *comparison = shared;
    const Samples samples = comparison_data_samples(&comparison->data, pair->a, pair->b);
    TRY(test_run(context, comparison->test, &samples, &pair->result));
    *p = pair->result.p;
    return ASSAY_OK;
}

bool result_is_decisive(const TestResult *result, double threshold, double level) {
    if (is_bayesian(result->test)) {
        return result->posterior.a_greater > level || result->posterior.b_greater > level;
    }
    return result->p < threshold;
}

static Status find_significant(Context *context, Comparison *comparison) {
    const double *p;
    TRY(comparison_each_pair(context, comparison, test_pair, comparison, &p));
    for (size_t index = 0; index < comparison->pair_count; index++) {
        Pair *pair = &comparison->pairs[index];
        pair->p_adjusted = p[index];
        pair->significant = is_bayesian(comparison->test)
                                ? result_is_decisive(&pair->result, 0, comparison->level)
                                : is_significant(pair->p_adjusted, comparison->level);
        comparison->significant_count += pair->significant;
    }
    return ASSAY_OK;
}

double comparison_threshold(const Comparison *comparison, size_t found) {
    const double alpha = 1 - comparison->level;
    if (!is_adjusted(comparison)) {
        return alpha;
    }
    double tested = 0;
    for (size_t index = 0; index < comparison->pair_count; index++) {
        tested += !isnan(comparison->pairs[index].p_adjusted);
    }
    return comparison->options->adjust == ADJUST_HOLM ? alpha / (tested - (double)found)
                                                      : alpha * (double)(found + 1) / tested;
}

/* The shift is slow to find, so it is kept for each whole number of degrees of freedom. Among many
 * pairs that each have their own, those are rounded down, which errs on the safe side. */
static void find_detectable_differences(Comparison *comparison) {
    const double alpha = comparison->test->abilities & ADJUSTS_ITSELF
                             ? (1 - comparison->level) / (double)comparison->pair_count
                             : comparison_threshold(comparison, comparison->significant_count);
    const Scale scale = comparison->scores.scale;
    const bool rounds = comparison->data.unpaired && comparison->pair_count > MAX_EXACT_SHIFTS;
    double freedoms[FREEDOMS_REMEMBERED] = {0};
    double shifts[FREEDOMS_REMEMBERED] = {0};
    for (size_t index = 0; index < comparison->pair_count; index++) {
        Pair *pair = &comparison->pairs[index];
        if (pair->significant || isnan(pair->p_adjusted)) {
            continue;
        }
        if (pair->result.df >= 1) {
            const size_t slot = (size_t)fmin(pair->result.df, FREEDOMS_REMEMBERED - 1);
            const double df = rounds ? (double)slot : pair->result.df;
            if (freedoms[slot] != df) {
                freedoms[slot] = df;
                shifts[slot] = detectable_shift(df, alpha, USUAL_POWER);
            }
            pair->detectable = detectable_difference(&pair->result, shifts[slot]);
        }
        if (pair->result.least_p >= alpha || pair->detectable > scale.maximum - scale.minimum) {
            pair->detectable = INFINITY;
        }
    }
}

Status comparison_test(Context *context, Comparison *comparison) {
    const CompareOptions *options = comparison->options;
    ComparisonData *data = &comparison->data;
    comparison->level = context->level;
    comparison->critical_difference = NAN;
    TRY(find_model(context, &comparison->scores, "baseline", options->baseline,
                   &comparison->baseline));
    data->scores = data->metric == NULL ? &comparison->scores : NULL;
    data->resamplings = comparison->scores.model_resampling;
    data->has_baseline = comparison->baseline != NO_MODEL;
    data->options =
        (TestOptions){.rope = options->rope,
                      .interval = options->interval,
                      .resamples = options->resamples > 0 ? (size_t)options->resamples : 0};
    TRY(comparison_data_choose_test(context, requested_test(options), data, &comparison->test));
    TRY(comparison_data_prepare(context, comparison->test, data));
    TRY(comparison_order(context, comparison));
    TRY(lay_out(comparison->lasting != NULL ? comparison->lasting : context->arena, comparison));
    TRY(find_significant(context, comparison));
    TRY(comparison_confirm(context, comparison));
    find_detectable_differences(comparison);
    return ASSAY_OK;
}

static Estimate negated(Estimate estimate) {
    const double low = estimate.low;
    estimate.value = -estimate.value;
    estimate.low = -estimate.high;
    estimate.high = -low;
    return estimate;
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
    pair.result.difference = negated(pair.result.difference);
    pair.result.posterior = mirrored(pair.result.posterior);
    pair.result.direction = -pair.result.direction;
    return pair;
}

Estimate pair_gain(const Comparison *comparison, const Pair *pair) {
    return comparison->scores.scale.lower_is_better ? negated(pair->result.difference)
                                                    : pair->result.difference;
}

Posterior pair_posterior(const Comparison *comparison, const Pair *pair) {
    return comparison->scores.scale.lower_is_better ? mirrored(pair->result.posterior)
                                                    : pair->result.posterior;
}
