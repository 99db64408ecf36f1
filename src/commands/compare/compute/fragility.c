/* Whether the leading pair's result rests on one data set, benchmark or cluster. */
#include "commands/compare/compute.h"

#include "base/parallel.h"
#include "base/sort.h"
#include "infer/jackknife.h"
#include "infer/tests/bayes.h"
#include <math.h>

enum {
    MIN_UNITS = 3,
    MIN_RETESTED = 10,
    MAX_RETESTED = 500,
    MAX_SCORES_RETESTED = 4000000 /* over all retests, so that the cost stays linear */
};

typedef struct RetestJob {
    const Comparison *comparison;
    const int32_t *units; /* by task; NULL if each is its own */
    const int32_t *order; /* the units, from the one whose absence most narrows the lead */
    bool are_benchmarks;
    bool from_the_end;
    double threshold;
    bool *changes; /* by retest */
} RetestJob;

static size_t unit_of(const RetestJob *job, size_t task) {
    return job->units != NULL ? (size_t)job->units[task] : task;
}

/* The comparison without one unit. It keeps only the leading pair, as models 0 and 1, unless the
 * test ranks all models. */
static Status leave_out(Context *context, const RetestJob *job, size_t unit, Scores *scores,
                        ComparisonData *data) {
    const Comparison *comparison = job->comparison;
    const ComparisonData *whole = &comparison->data;
    *scores = comparison->scores;
    if (comparison->test->critical_difference == NULL) {
        TRY(scores_of_pair(context, scores, comparison->leading[0], comparison->leading[1],
                           scores));
    }
    double *values;
    double *weights;
    NEW_UNSET(context->arena, values, scores->model_count * scores->task_count);
    NEW_UNSET(context->arena, weights, scores->task_count);
    for (size_t task = 0, kept = 0; task < scores->task_count; task++) {
        const bool stays = unit_of(job, task) != unit;
        for (size_t model = 0; model < scores->model_count; model++) {
            values[model * scores->task_count + task] =
                stays ? *scores_at(scores, model, task) : NAN;
        }
        if (stays && whole->weights != NULL) {
            weights[kept++] = whole->weights[task];
        }
    }
    scores->values = values;
    *data = (ComparisonData){.scores = scores,
                             .weights = whole->weights != NULL ? weights : NULL,
                             .rope = whole->rope,
                             .resamples = whole->resamples,
                             .needs_only_p = true,
                             .wild_weights = whole->wild_weights,
                             .has_baseline = whole->has_baseline};
    TRY(scores_match_tasks(context, scores, scores));
    return comparison_data_prepare(context, comparison->test, NULL, data);
}

static size_t retested_unit(const RetestJob *job, size_t index) {
    const size_t last = job->comparison->fragility.unit_count - 1;
    return (size_t)job->order[job->from_the_end ? last - index : index];
}

static bool changes_conclusion(const RetestJob *job, const Inference *result) {
    const Pair pair = leading_pair(job->comparison);
    const bool decisive = result_is_decisive(result, job->threshold, job->comparison->level);
    return decisive != pair.significant ||
           (decisive && (result->direction > 0) != (pair.result.direction > 0));
}

/* Every data set at once, since the Bayesian test can share its draws among them. */
static Status retest_posteriors(Context *context, const RetestJob *job) {
    const Comparison *comparison = job->comparison;
    SamplingDesign design;
    const Statistic pair = comparison_data_difference(&comparison->data, comparison->leading[0],
                                                      comparison->leading[1], &design);
    Posterior *posteriors;
    NEW(context->arena, posteriors, pair.count);
    TRY(signed_rank_without_each(context, &pair, posteriors));
    for (size_t index = 0; index < comparison->fragility.tested; index++) {
        const Posterior own = posteriors[retested_unit(job, index)];
        job->changes[index] =
            changes_conclusion(job, &(Inference){.method = comparison->test,
                                                 .posterior = own,
                                                 .direction = own.a_greater - own.b_greater});
    }
    return ASSAY_OK;
}

static Status retest(Context *context, void *shared, size_t index) {
    const RetestJob *job = shared;
    const Comparison *comparison = job->comparison;
    Scores scores;
    ComparisonData data;
    TRY(leave_out(context, job, retested_unit(job, index), &scores, &data));
    const bool keeps_all = comparison->test->critical_difference != NULL;
    Inference result;
    TRY(test_pair(context, comparison->test, &data, keeps_all ? comparison->leading[0] : 0,
                  keeps_all ? comparison->leading[1] : 1, &result));
    job->changes[index] = changes_conclusion(job, &result);
    return progress_poll(context);
}

static const char *unit_name(Arena *arena, const RetestJob *job, size_t unit) {
    const Scores *scores = &job->comparison->scores;
    if (job->are_benchmarks) {
        return scores->benchmarks[unit].name;
    }
    if (job->units == NULL) {
        return task_name(arena, scores, unit);
    }
    if (scores->cluster_names != NULL) {
        return scores->cluster_names[unit];
    }
    size_t member = 0;
    while (unit_of(job, member) != unit) {
        member++;
    }
    return phrase(arena, "the cluster of %s", task_name(arena, scores, member));
}

static Status retest_units(Context *context, Comparison *comparison, RetestJob *job) {
    Fragility *fragility = &comparison->fragility;
    const bool significant = leading_pair(comparison).significant;
    const bool shares_draws = (comparison->test->abilities & GIVES_POSTERIOR) && job->units == NULL;
    const double affordable = MAX_SCORES_RETESTED / (double)comparison->scores.task_count;
    fragility->tested = shares_draws
                            ? fragility->unit_count
                            : (size_t)fmin((double)fragility->unit_count,
                                           fmax(MIN_RETESTED, fmin(MAX_RETESTED, affordable)));
    job->from_the_end = !significant;
    job->threshold = comparison_threshold(comparison, comparison->significant_count - significant);
    NEW(context->arena, job->changes, fragility->tested);
    return shares_draws ? retest_posteriors(context, job)
                        : parallel_for(context, fragility->tested, retest, job);
}

static Status examine(Context *context, Comparison *comparison, RetestJob *job, size_t count,
                      const char *noun) {
    Fragility *fragility = &comparison->fragility;
    const Scores *scores = &comparison->scores;
    const bool is_loss = scores->scale.lower_is_better;
    const GroupedPairs leaders = {scores->task_count,
                                  scores_at(scores, comparison->leading[is_loss], 0),
                                  scores_at(scores, comparison->leading[!is_loss], 0),
                                  comparison->data.weights,
                                  job->units,
                                  count};
    double *gains;
    int32_t *order;
    NEW(context->arena, gains, count);
    NEW(context->arena, order, count);
    TRY(jackknife_differences(context->arena, &leaders, gains));
    TRY(sort_order(context->arena, gains, count, order));
    while (count > 0 && isnan(gains[order[count - 1]])) {
        count--;
    }
    if (count < (job->are_benchmarks ? 2 : MIN_UNITS)) {
        return ASSAY_OK;
    }
    *fragility = (Fragility){.unit = noun, .unit_count = count};
    job->order = order;
    TRY(retest_units(context, comparison, job));
    for (size_t index = 0; index < fragility->tested; index++) {
        if (job->changes[index]) {
            TRY(text_list_add(context->arena, &fragility->decisive,
                              unit_name(context->arena, job, retested_unit(job, index))));
        }
    }
    const Pair pair = leading_pair(comparison);
    const double gain = is_loss ? -pair.result.estimate.value : pair.result.estimate.value;
    const size_t most =
        (size_t)(gain - gains[order[0]] >= gains[order[count - 1]] - gain ? order[0]
                                                                          : order[count - 1]);
    fragility->gain_without = gains[most];
    fragility->most_influential = unit_name(context->arena, job, most);
    return ASSAY_OK;
}

Status comparison_fragility(Context *context, Comparison *comparison) {
    const Scores *scores = &comparison->scores;
    RetestJob job = {.comparison = comparison};
    if (!has_paired_values(comparison) ||
        !isfinite(leading_pair(comparison).result.estimate.value)) {
        return ASSAY_OK;
    }
    if (scores_are_pooled(scores)) {
        int32_t *benchmarks;
        TRY(suite_benchmark_of_items(context->arena, scores, &benchmarks));
        job.units = benchmarks;
        job.are_benchmarks = true;
        return examine(context, comparison, &job, scores->benchmark_count, "task");
    }
    if (scores->design.clusters != NULL) {
        job.units = scores->design.clusters;
        return examine(context, comparison, &job, scores->design.cluster_count, "cluster");
    }
    return scores->task_kind != TASK_DATASET
               ? ASSAY_OK
               : examine(context, comparison, &job, scores->task_count, scores_task_noun(scores));
}
