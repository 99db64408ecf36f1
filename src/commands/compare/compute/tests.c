/* The test of every pair. */
#include "commands/compare/compute.h"

#include "base/parallel.h"
#include "infer/power.h"
#include "infer/totals.h"
#include <math.h>

enum {
    MAX_EXACT_SHIFTS = 1000,
    SHIFTS_REMEMBERED = 256,
    MAX_TOTALS_IN_PAIRS = 1000,
    MAX_BATCHES = 512 /* in which the pairs are dealt out to threads */
};

static Status lay_out(Arena *arena, Comparison *comparison) {
    const size_t count = comparison->scores.model_count;
    const size_t hub = comparison->hub;
    comparison->pair_count = hub != NO_MODEL ? count - 1 : count * (count - 1) / 2;
    NEW_UNSET(arena, comparison->pairs, comparison->pair_count);
    Pair *next = comparison->pairs;
    for (size_t a = 0; a < count; a++) {
        for (size_t b = a + 1; b < count; b++) {
            if (hub == NO_MODEL || a == hub || b == hub) {
                *next++ = (Pair){.a = a, .b = b, .detectable = NAN};
            }
        }
    }
    return ASSAY_OK;
}

static void count_flips(const Comparison *comparison, Pair *pair) {
    const Scores *scores = &comparison->scores;
    Discordance found = {0};
    if (comparison->data.passes.bits != NULL) {
        found = passes_discordance(&comparison->data.passes, pair->a, pair->b);
    } else {
        const double *a = scores_at(scores, pair->a, 0);
        const double *b = scores_at(scores, pair->b, 0);
        for (size_t item = 0; item < scores->task_count; item++) {
            found.only_a += a[item] - b[item] > rounding_slack(a[item], b[item]);
            found.only_b += b[item] - a[item] > rounding_slack(a[item], b[item]);
        }
    }
    pair->wins = (uint32_t)(scores->scale.lower_is_better ? found.only_b : found.only_a);
    pair->losses = (uint32_t)(found.only_a + found.only_b) - pair->wins;
}

Status comparison_test_pair(Context *context, const Comparison *comparison, Pair *pair) {
    const Scores *scores = &comparison->scores;
    if (comparison->estimates != NULL) {
        return estimates_test(context, comparison->estimates, pair->a, pair->b, &pair->result);
    }
    if (is_of_totals(comparison)) {
        pair->result = totals_difference(&scores->totals[pair->a], &scores->totals[pair->b],
                                         scores->scale, context->level);
        return ASSAY_OK;
    }
    if (comparison->counts_flips) {
        count_flips(comparison, pair);
    }
    return test_pair(context, comparison->test, &comparison->data, pair->a, pair->b, &pair->result);
}

static size_t batch_size(const Comparison *comparison) {
    return comparison->pair_count / MAX_BATCHES + 1;
}

static Status test_batch(Context *context, void *shared, size_t batch) {
    const Comparison *comparison = shared;
    const size_t first = batch * batch_size(comparison);
    size_t index = first;
    for (; index < first + batch_size(comparison) && index < comparison->pair_count; index++) {
        TRY(progress_poll(context));
        TRY(comparison_test_pair(context, comparison, &comparison->pairs[index]));
    }
    progress_advance(context, index - first);
    return ASSAY_OK;
}

static Status test_pairs(Context *context, Comparison *comparison) {
    TRY(allocated(comparison->lasting));
    TRY(lay_out(comparison->lasting, comparison));
    const size_t size = batch_size(comparison);
    progress_begin(context, "comparing", comparison->pair_count);
    return parallel_for(context, (comparison->pair_count + size - 1) / size, test_batch,
                        comparison);
}

/* `adjusted` is by pair. Returns how many are significant. */
static size_t find_significant(Comparison *comparison, const double *adjusted) {
    for (size_t index = 0; index < comparison->pair_count; index++) {
        Pair *pair = &comparison->pairs[index];
        pair->p_adjusted = is_adjusted(comparison) ? adjusted[index] : pair->result.p;
        pair->significant = is_bayesian(comparison->test)
                                ? result_is_decisive(&pair->result, 0, comparison->level)
                                : is_significant(pair->p_adjusted, comparison->level);
        comparison->significant_count += pair->significant;
        comparison->better_count += pair->significant && pair_favours_a(comparison, pair) ==
                                                             (pair->b == comparison->baseline);
    }
    return comparison->significant_count;
}

/* The shift is slow to find, so it is kept for each whole number of degrees of freedom. Among many
 * pairs that each have their own, those are rounded down, which errs on the safe side. */
static void find_detectable_differences(Comparison *comparison) {
    const double threshold = comparison_threshold(comparison, comparison->family_found);
    const double alpha = comparison->test->abilities & ADJUSTS_ITSELF
                             ? (1 - comparison->level) / (double)comparison->pair_count
                             : threshold;
    const Scale scale = comparison->scores.scale;
    const bool rounds = (comparison->data.unpaired || comparison->estimates != NULL ||
                         scores_are_pooled(&comparison->scores)) &&
                        comparison->pair_count > MAX_EXACT_SHIFTS;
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

/* Where tests were passed over their p-values are unknown, which leaves Bonferroni's adjustment. */
Status comparisons_test(Context *context, Comparison *const *family, size_t count,
                        size_t passed_over) {
    size_t total = 0;
    for (size_t member = 0; member < count; member++) {
        TRY(test_pairs(context, family[member]));
        total += family[member]->pair_count;
    }
    double *p;
    size_t size = passed_over;
    NEW_UNSET(context->arena, p, total);
    for (size_t member = 0, next = 0; member < count; member++) {
        for (size_t index = 0; index < family[member]->pair_count; index++, next++) {
            p[next] = family[member]->pairs[index].result.p;
            size += isnan(p[next]) ? 0 : 1;
        }
    }
    for (size_t index = 0; passed_over > 0 && index < total; index++) {
        p[index] = p[index] * (double)size > 1 ? 1 : p[index] * (double)size;
    }
    if (passed_over == 0 && count > 0) {
        TRY(adjust_p_values(context->arena, family[0]->options->adjust, p, total));
    }
    size_t found = 0;
    for (size_t member = 0; member < count; p += family[member++]->pair_count) {
        family[member]->family_size = size;
        found += find_significant(family[member], p);
    }
    for (size_t member = 0; member < count; member++) {
        family[member]->family_found = found;
        find_detectable_differences(family[member]);
        TRY(comparison_rank(context, family[member]));
    }
    return ASSAY_OK;
}

/* Without errors nothing is tested, and the leader's differences are enough. */
static Status prepare_totals(Context *context, Comparison *comparison) {
    const Scores *scores = &comparison->scores;
    Estimate *means;
    bool has_errors = false;
    NEW(context->arena, means, scores->model_count);
    for (size_t model = 0; model < scores->model_count; model++) {
        means[model] = total_interval(&scores->totals[model], scores->scale, context->level);
        has_errors |= !isnan(means[model].low);
    }
    comparison->means = means;
    comparison->test = totals_test(scores->totals, scores->model_count);
    TRY(comparison_order(context, comparison));
    if (comparison->hub == NO_MODEL && !has_errors) {
        comparison->hub = (size_t)comparison->order[0];
    }
    if (comparison->hub == NO_MODEL && scores->model_count > MAX_TOTALS_IN_PAIRS) {
        return BAD_USAGE(context, "%s has too many models to test in pairs; give ⟦--baseline⟧",
                         scores->name);
    }
    return ASSAY_OK;
}

/* In a suite, a named test serves wherever it can allow for the design: one without weights within
 * tasks, and the stratified one for averages. */
static const char *test_for(const Comparison *comparison, bool is_part) {
    const char *name = requested_test(comparison->options);
    const unsigned abilities = requested_abilities(comparison->options);
    if (scores_are_pooled(&comparison->scores)) {
        const bool lacks_weights = comparison->data.weights != NULL && !(abilities & FOR_WEIGHTS);
        return lacks_weights && (abilities & FOR_ITEMS) ? NULL : name;
    }
    return is_part && name != NULL && text_equal_loosely(name, "stratified") ? NULL : name;
}

Status comparison_prepare(Context *context, bool is_part, Comparison *comparison) {
    const CompareOptions *options = comparison->options;
    const Scores *scores = &comparison->scores;
    ComparisonData *data = &comparison->data;
    comparison->level = context->level;
    comparison->critical_difference = NAN;
    TRY(find_model(context, scores, "baseline", options->baseline, &comparison->baseline));
    comparison->hub = comparison->baseline;
    if (comparison->estimates != NULL) {
        comparison->test = comparison->estimates->test;
        comparison->means = comparison->estimates->values;
        return comparison_order(context, comparison);
    }
    if (is_of_totals(comparison)) {
        data->unpaired = true;
        return prepare_totals(context, comparison);
    }
    data->scores = data->metric == NULL ? scores : NULL;
    data->resamplings = scores->model_resampling;
    data->has_baseline = comparison->baseline != NO_MODEL;
    data->rope = options->rope;
    data->resamples = options->resamples > 0 ? (size_t)options->resamples : 0;
    /* Without a best score an item is not won or lost, and its value may be only a pseudo-value. */
    comparison->counts_flips = has_paired_values(comparison) && scores->task_kind == TASK_ITEM &&
                               isfinite(scores->scale.maximum);
    TRY(choose_test(context, test_for(comparison, is_part), data, &comparison->test));
    TRY(prepare_test(context, comparison->test, options->interval, data));
    return comparison_order(context, comparison);
}

Status comparison_test(Context *context, Comparison *comparison) {
    TRY(comparison_prepare(context, false, comparison));
    return comparisons_test(context, &comparison, 1, 0);
}
