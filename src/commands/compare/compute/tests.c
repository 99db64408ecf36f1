/* The test of every pair. */
#include "commands/compare/compute.h"

#include "base/moments.h"
#include "infer/power.h"
#include <math.h>

enum { MAX_EXACT_SHIFTS = 1000, SHIFTS_REMEMBERED = 256 };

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

static Status test_one_pair(Context *context, const void *shared, Pair *pair, double *p) {
    const Comparison *comparison = shared;
    TRY(test_pair(context, comparison->test, &comparison->data, pair->a, pair->b, &pair->result));
    *p = pair->result.p;
    return ASSAY_OK;
}

static Status find_significant(Context *context, Comparison *comparison) {
    const double *p;
    TRY(comparison_each_pair(context, comparison, test_one_pair, comparison, &p));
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

/* The shift is slow to find, so it is kept for each whole number of degrees of freedom. Among many
 * pairs that each have their own, those are rounded down, which errs on the safe side. */
static void find_detectable_differences(Comparison *comparison) {
    const double threshold = comparison_threshold(comparison, comparison->significant_count);
    const double alpha = comparison->test->abilities & ADJUSTS_ITSELF
                             ? (1 - comparison->level) / (double)comparison->pair_count
                             : threshold;
    const Scale scale = comparison->scores.scale;
    const bool rounds = comparison->data.unpaired && comparison->pair_count > MAX_EXACT_SHIFTS;
    double dfs[SHIFTS_REMEMBERED] = {0};
    double shifts[SHIFTS_REMEMBERED] = {0};
    for (size_t index = 0; index < comparison->pair_count; index++) {
        Pair *pair = &comparison->pairs[index];
        if (pair->significant || isnan(pair->p_adjusted)) {
            continue;
        }
        if (pair->result.df >= 1) {
            const size_t slot = (size_t)fmin(pair->result.df, SHIFTS_REMEMBERED - 1);
            const double df = rounds ? (double)slot : pair->result.df;
            if (dfs[slot] != df) {
                dfs[slot] = df;
                shifts[slot] = detectable_shift(df, alpha, USUAL_POWER);
            }
            pair->detectable = detectable_difference(&pair->result, shifts[slot]);
        }
        pair->lacks_resamples = pair->result.resamples > 0 && pair->result.least_p >= threshold;
        if (pair->result.least_p >= alpha || pair->detectable > scale.maximum - scale.minimum) {
            pair->detectable = INFINITY;
        }
    }
}

static void count_findings(Comparison *comparison) {
    const Scores *scores = &comparison->scores;
    for (const Pair *pair = comparison->pairs; pair < comparison->pairs + comparison->pair_count;
         pair++) {
        comparison->better_count += pair->significant && pair_favours_a(comparison, pair) ==
                                                             (pair->b == comparison->baseline);
    }
    for (size_t i = 0; i < 2 && comparison->data.unpaired && scores->values != NULL; i++) {
        comparison->leading_counts[i] =
            moments_of(scores_at(scores, comparison->leading[i], 0), scores->task_count).count;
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
    data->rope = options->rope;
    data->resamples = options->resamples > 0 ? (size_t)options->resamples : 0;
    TRY(choose_test(context, requested_test(options), data, &comparison->test));
    TRY(prepare_test(context, comparison->test, options->interval, data));
    TRY(comparison_order(context, comparison));
    TRY(allocated(comparison->lasting));
    TRY(lay_out(comparison->lasting, comparison));
    TRY(find_significant(context, comparison));
    find_detectable_differences(comparison);
    count_findings(comparison);
    return comparison_rank(context, comparison);
}
