/* Testing every pair of models, and all of them at once. */
#include "analysis/compare/comparison.h"

#include "base/parallel.h"
#include "base/sort.h"
#include "infer/power.h"
#include <math.h>

/* One test on every pair. */
typedef struct Round {
    const Comparison *comparison;
    const Test *test;
    double *p; /* by pair */
} Round;

static Status lay_out(Context *context, Comparison *comparison) {
    const size_t count = comparison->scores.model_count;
    comparison->pair_count = count * (count - 1) / 2;
    comparison->critical_difference = NAN;
    NEW(context->arena, comparison->pairs, comparison->pair_count);
    double *losses;
    int32_t *standing;
    NEW(context->arena, losses, count);
    NEW(context->arena, standing, count);
    for (size_t a = 0; a < count; a++) {
        const double mean = comparison->means[a].value;
        losses[a] = comparison->scores.scale.lower_is_better ? mean : -mean;
        for (size_t b = a + 1; b < count; b++) {
            comparison->pairs[pair_index(count, a, b)] =
                (Pair){.a = a, .b = b, .p_adjusted = NAN, .detectable = NAN};
        }
    }
    comparison->standing = standing;
    return sort_order(context->arena, losses, count, standing);
}

static Status test_against_later_models(Context *context, void *shared, size_t a) {
    const Round *round = shared;
    const Comparison *comparison = round->comparison;
    const size_t count = comparison->scores.model_count;
    for (size_t b = a + 1; b < count; b++) {
        TRY(progress_poll(context));
        const size_t index = pair_index(count, a, b);
        Samples samples = samples_of(&comparison->scores, a, b);
        samples.weights = comparison->weights;
        TestResult result;
        TRY(test_run(context, round->test, &samples, &result));
        round->p[index] = result.p;
        if (round->test == comparison->test) {
            comparison->pairs[index].result = result;
        }
    }
    progress_advance(context, count - a - 1);
    return ASSAY_OK;
}

/* Leaves the adjusted p-values in the round. */
static Status run_round(Context *context, Round *round) {
    const Comparison *comparison = round->comparison;
    NEW(context->arena, round->p, comparison->pair_count);
    progress_begin(context, "comparing", comparison->pair_count);
    TRY(parallel_for(context, comparison->scores.model_count - 1, test_against_later_models,
                     round));
    return adjust_p_values(context->arena, comparison->adjust, round->p, comparison->pair_count);
}

static Status find_significant(Context *context, Comparison *comparison) {
    Round round = {.comparison = comparison, .test = comparison->test};
    TRY(run_round(context, &round));
    for (size_t index = 0; index < comparison->pair_count; index++) {
        Pair *pair = &comparison->pairs[index];
        pair->p_adjusted = round.p[index];
        pair->significant = is_significant(pair->p_adjusted, comparison->level);
        comparison->significant_count += pair->significant;
    }
    return ASSAY_OK;
}

static Status find_fragile(Context *context, Comparison *comparison) {
    if (comparison->test->stricter == NULL || comparison->significant_count == 0) {
        return ASSAY_OK;
    }
    Round round = {.comparison = comparison, .test = comparison->test->stricter};
    TRY(run_round(context, &round));
    for (size_t index = 0; index < comparison->pair_count; index++) {
        Pair *pair = &comparison->pairs[index];
        pair->fragile = pair->significant && !is_significant(round.p[index], comparison->level);
    }
    return ASSAY_OK;
}

/* What a p-value must be below for one more pair to be significant. */
static double next_threshold(const Comparison *comparison) {
    double tested = 0;
    for (size_t index = 0; index < comparison->pair_count; index++) {
        tested += !isnan(comparison->pairs[index].p_adjusted);
    }
    const double found = (double)comparison->significant_count;
    const double alpha = 1 - comparison->level;
    if (comparison->adjust == ADJUST_NONE) {
        return alpha;
    }
    return comparison->adjust == ADJUST_HOLM ? alpha / (tested - found)
                                             : alpha * (found + 1) / tested;
}

static void find_detectable(Comparison *comparison) {
    const double alpha = next_threshold(comparison);
    const Scale scale = comparison->scores.scale;
    double freedom = NAN; /* pairs tend to share it, and the shift is slow to find */
    double shift = NAN;
    for (size_t index = 0; index < comparison->pair_count; index++) {
        Pair *pair = &comparison->pairs[index];
        if (pair->significant || isnan(pair->p_adjusted)) {
            continue;
        }
        if (pair->result.freedom != freedom) {
            freedom = pair->result.freedom;
            shift = detectable_shift(freedom, alpha, USUAL_POWER);
        }
        pair->detectable = detectable_difference(&pair->result, shift);
        if (pair->result.least_p >= alpha || pair->detectable > scale.maximum - scale.minimum) {
            pair->detectable = INFINITY;
        }
    }
}

Status comparison_test(Context *context, Comparison *comparison) {
    const Scores *scores = &comparison->scores;
    TRY(lay_out(context, comparison));
    TRY(rank_models(context, scores, comparison->weights, &comparison->ranks));
    comparison->has_omnibus = scores->task_kind == TASK_DATASET && scores->model_count > 2 &&
                              scores->task_count > 1 && scores->clusters == NULL;
    if (comparison->has_omnibus) {
        comparison->omnibus = friedman_test(&comparison->ranks);
        comparison->critical_difference =
            critical_rank_difference(&comparison->ranks, comparison->level);
    }
    TRY(find_significant(context, comparison));
    TRY(find_fragile(context, comparison));
    find_detectable(comparison);
    return ASSAY_OK;
}

Status comparison_without_test(Context *context, Comparison *comparison, const char *reason) {
    TRY(lay_out(context, comparison));
    for (size_t index = 0; index < comparison->pair_count; index++) {
        Pair *pair = &comparison->pairs[index];
        pair->result = test_undefined(NULL, reason);
        pair->result.difference.value = pair->result.lean =
            comparison->means[pair->a].value - comparison->means[pair->b].value;
    }
    return ASSAY_OK;
}

Pair comparison_pair(const Comparison *comparison, size_t a, size_t b) {
    const size_t count = comparison->scores.model_count;
    if (a < b) {
        return comparison->pairs[pair_index(count, a, b)];
    }
    Pair pair = comparison->pairs[pair_index(count, b, a)];
    const Estimate reverse = pair.result.difference;
    pair.a = a;
    pair.b = b;
    pair.result.difference.value = -reverse.value;
    pair.result.difference.low = -reverse.high;
    pair.result.difference.high = -reverse.low;
    pair.result.lean = -pair.result.lean;
    return pair;
}
