/* Each model's mean, and the test of every pair. */
#include "analysis/compare/comparison.h"

#include "analysis/score/sources.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "infer/interval.h"
#include "infer/power.h"
#include <math.h>
#include <string.h>

enum {
    MOST_TASKS = 512, /* the pairs are dealt out to threads in this many runs */
    MOST_EXACT_SHIFTS = 1000,
    FREEDOMS_REMEMBERED = 256
};

typedef struct MeanJob {
    const Comparison *comparison;
    Estimate *means;
} MeanJob;

static Status estimate_model(Context *context, void *shared, size_t model) {
    const MeanJob *job = shared;
    const Contest *contest = &job->comparison->contest;
    if (contest->metric != NULL) {
        job->means[model] = contest->measured[model].estimate;
        return ASSAY_OK;
    }
    Scores own = *contest->scores;
    own.values = scores_at(contest->scores, model, 0);
    if (contest->unpaired) {
        TRY(scores_of_model(context, contest->scores, model, &own));
    }
    const IntervalOptions intervals = interval_options_of(job->comparison->options);
    if (intervals.method != NULL) {
        Scorecard card;
        TRY(score_means(context, &own, 0, &intervals, &card));
        job->means[model] = card.figures->estimate;
        return ASSAY_OK;
    }
    if (own.task_kind == TASK_FOLD) {
        job->means[model] =
            estimate_over_splits(own.values, own.resampling, own.scale, context->level);
        return ASSAY_OK;
    }
    if (contest->passes.bits != NULL && own.clusters == NULL && suits_proportion(own.scale)) {
        job->means[model] = estimate_passes(context, contest->passes.totals[model], own.task_count);
        return ASSAY_OK;
    }
    return estimate_mean(context, own.values, own.task_count, own.clusters, own.cluster_count,
                         own.scale, &job->means[model]);
}

/* A grid search has many candidates that score alike on every fold, and would fill the tables. */
static Status find_copies(Arena *arena, Comparison *comparison) {
    const Scores *scores = &comparison->scores;
    const int32_t *order = comparison->order;
    NEW(arena, comparison->is_copy, scores->model_count);
    if (scores->model_count <= MOST_ROWS_SHOWN || !has_paired_values(comparison) ||
        comparison->baseline != NO_MODEL) {
        return ASSAY_OK;
    }
    for (size_t place = 1; place < scores->model_count; place++) {
        const size_t model = (size_t)order[place];
        const double mean = comparison->means[model].value;
        for (size_t above = place; above-- > 0 && comparison->means[order[above]].value == mean;) {
            if (memcmp(scores_at(scores, model, 0), scores_at(scores, (size_t)order[above], 0),
                       scores->task_count * sizeof *scores->values) == 0) {
                comparison->is_copy[model] = true;
                comparison->copy_count++;
                break;
            }
        }
    }
    return ASSAY_OK;
}

/* Means that the caller has given are kept. */
static Status order_models(Context *context, Comparison *comparison) {
    const size_t count = comparison->scores.model_count;
    if (comparison->means == NULL) {
        MeanJob job = {.comparison = comparison};
        NEW(context->arena, job.means, count);
        TRY(parallel_for(context, count, estimate_model, &job));
        comparison->means = job.means;
    }
    double *losses;
    int32_t *order;
    NEW(context->arena, losses, count);
    NEW(context->arena, order, count);
    for (size_t model = 0; model < count; model++) {
        const double mean = comparison->means[model].value;
        losses[model] = comparison->scores.scale.lower_is_better ? mean : -mean;
    }
    TRY(sort_order(context->arena, losses, count, order));
    comparison->order = order;
    TRY(find_copies(context->arena, comparison));
    size_t second = 1;
    while (second + 1 < count && comparison->is_copy[order[second]]) {
        second++;
    }
    comparison->leading[0] = (size_t)order[0];
    const bool baseline_trails =
        comparison->baseline != NO_MODEL && comparison->baseline != (size_t)order[0];
    comparison->leading[1] = baseline_trails ? comparison->baseline : (size_t)order[second];
    return ASSAY_OK;
}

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

/* One test on every pair. */
typedef struct Round {
    const Comparison *comparison;
    const Contest *contest; /* prepared for the test */
    const Test *test;
    bool lends_intervals; /* to the comparison's own test */
    size_t run_length;
    double *p; /* by pair */
} Round;

static Status test_run_of_pairs(Context *context, void *shared, size_t run) {
    const Round *round = shared;
    const Comparison *comparison = round->comparison;
    const size_t first = run * round->run_length;
    size_t index = first;
    for (; index < first + round->run_length && index < comparison->pair_count; index++) {
        TRY(progress_poll(context));
        Pair *pair = &comparison->pairs[index];
        const Samples samples = contest_samples(round->contest, pair->a, pair->b);
        TestResult result;
        TRY(test_run(context, round->test, &samples, &result));
        round->p[index] = result.p;
        if (round->test == comparison->test) {
            pair->result = result;
        } else if (round->lends_intervals) {
            pair->result.difference = result.difference;
        }
    }
    progress_advance(context, index - first);
    return ASSAY_OK;
}

/* Leaves the adjusted p-values in the round. */
static Status run_round(Context *context, Round *round) {
    const Comparison *comparison = round->comparison;
    const size_t count = comparison->pair_count;
    NEW(context->arena, round->p, count);
    round->run_length = count / MOST_TASKS + 1;
    progress_begin(context, "comparing", count);
    TRY(parallel_for(context, (count + round->run_length - 1) / round->run_length,
                     test_run_of_pairs, round));
    return is_adjusted(comparison)
               ? adjust_p_values(context->arena, comparison->options->adjust, round->p, count)
               : ASSAY_OK;
}

bool result_is_decisive(const TestResult *result, double threshold, double level) {
    if (is_bayesian(result->test)) {
        return result->posterior.a_greater > level || result->posterior.b_greater > level;
    }
    return result->p < threshold;
}

static Status find_significant(Context *context, Comparison *comparison) {
    Round round = {
        .comparison = comparison, .contest = &comparison->contest, .test = comparison->test};
    TRY(run_round(context, &round));
    for (size_t index = 0; index < comparison->pair_count; index++) {
        Pair *pair = &comparison->pairs[index];
        pair->p_adjusted = round.p[index];
        pair->significant = is_bayesian(comparison->test)
                                ? result_is_decisive(&pair->result, 0, comparison->level)
                                : is_significant(pair->p_adjusted, comparison->level);
        comparison->significant_count += pair->significant;
    }
    return ASSAY_OK;
}

static Status run_second_test(Context *context, Comparison *comparison, Round round) {
    Contest contest = comparison->contest;
    round.contest = &contest;
    TRY(contest_prepare(context, round.test, &contest));
    TRY(run_round(context, &round));
    for (size_t index = 0; comparison->stricter != NULL && index < comparison->pair_count;
         index++) {
        Pair *pair = &comparison->pairs[index];
        pair->stricter_p = round.p[index];
        pair->fragile = pair->significant && !is_significant(round.p[index], comparison->level);
    }
    return ASSAY_OK;
}

/* Uneven clusters mislead any test's interval, but not a permutation test's p-value. */
static Status confirm_findings(Context *context, Comparison *comparison) {
    const Test *test = comparison->test;
    const Test *for_uneven;
    TRY(contest_test_for_uneven(context, &comparison->contest, &for_uneven));
    if (for_uneven != NULL && for_uneven != test) {
        comparison->is_uneven = !(test->abilities & IS_DISTRIBUTION_FREE);
        comparison->stricter = comparison->is_uneven ? for_uneven : NULL;
        return run_second_test(
            context, comparison,
            (Round){.comparison = comparison, .test = for_uneven, .lends_intervals = true});
    }
    comparison->stricter = test->stricter;
    return test->stricter == NULL || comparison->significant_count == 0
               ? ASSAY_OK
               : run_second_test(context, comparison,
                                 (Round){.comparison = comparison, .test = test->stricter});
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
    const bool rounds = comparison->contest.unpaired && comparison->pair_count > MOST_EXACT_SHIFTS;
    double freedoms[FREEDOMS_REMEMBERED] = {0};
    double shifts[FREEDOMS_REMEMBERED] = {0};
    for (size_t index = 0; index < comparison->pair_count; index++) {
        Pair *pair = &comparison->pairs[index];
        if (pair->significant || isnan(pair->p_adjusted)) {
            continue;
        }
        if (pair->result.freedom >= 1) {
            const size_t slot = (size_t)fmin(pair->result.freedom, FREEDOMS_REMEMBERED - 1);
            const double freedom = rounds ? (double)slot : pair->result.freedom;
            if (freedoms[slot] != freedom) {
                freedoms[slot] = freedom;
                shifts[slot] = detectable_shift(freedom, alpha, USUAL_POWER);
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
    Contest *contest = &comparison->contest;
    comparison->level = context->level;
    comparison->critical_difference = NAN;
    TRY(find_model(context, &comparison->scores, "baseline", options->baseline,
                   &comparison->baseline));
    contest->scores = contest->metric == NULL ? &comparison->scores : NULL;
    contest->resamplings = comparison->scores.model_resampling;
    contest->has_baseline = comparison->baseline != NO_MODEL;
    contest->options =
        (TestOptions){.rope = options->rope,
                      .interval = options->interval,
                      .resamples = options->resamples > 0 ? (size_t)options->resamples : 0};
    TRY(contest_choose_test(context, requested_test(options), contest, &comparison->test));
    TRY(contest_prepare(context, comparison->test, contest));
    TRY(order_models(context, comparison));
    TRY(lay_out(comparison->lasting != NULL ? comparison->lasting : context->arena, comparison));
    TRY(find_significant(context, comparison));
    TRY(confirm_findings(context, comparison));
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
    pair.result.lean = -pair.result.lean;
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
