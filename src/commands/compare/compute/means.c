/* Each model's mean, and the order of the models. */
#include "commands/compare/compute.h"

#include "base/parallel.h"
#include "base/sort.h"
#include "commands/score/compute.h"
#include "commands/shared/inference.h"
#include <string.h>

Status means_on_test_set(Context *context, const Predictions *pooled, const Metric *metric,
                         const CompareOptions *options, const Estimate **means) {
    const IntervalOptions intervals = interval_options_of(options);
    Estimate *found;
    NEW(context->arena, found, pooled->model_count);
    for (size_t model = 0; model < pooled->model_count; model++) {
        const ModelPredictions predictions = model_predictions(pooled, model);
        TRY(estimate_on_rows(context, &predictions, (MetricList){.items = &metric, .count = 1},
                             &intervals, &found[model]));
    }
    *means = found;
    return ASSAY_OK;
}

Status means_over_folds(Context *context, const Predictions *predictions, const Metric *metric,
                        const CompareOptions *options, const Estimate **means) {
    const ScoreOptions scoring = {{.items = &metric, .count = 1},
                                  .intervals = interval_options_of(options)};
    Predictions whole = *predictions;
    whole.subgroups = NULL;
    Scorecard *cards;
    Estimate *found;
    NEW(context->arena, cards, whole.model_count);
    NEW(context->arena, found, whole.model_count);
    TRY(score_predictions(context, &whole, &scoring, cards));
    for (size_t model = 0; model < whole.model_count; model++) {
        found[model] = cards[model].entries->estimate;
    }
    *means = found;
    return ASSAY_OK;
}

typedef struct MeanJob {
    const Comparison *comparison;
    Estimate *means;
} MeanJob;

static Status estimate_model(Context *context, void *shared, size_t model) {
    const MeanJob *job = shared;
    const ComparisonData *data = &job->comparison->data;
    if (data->metric != NULL) {
        job->means[model] = data->measured[model].own.estimate;
        return ASSAY_OK;
    }
    Scores own = *data->scores;
    own.values = scores_at(data->scores, model, 0);
    own.design.weights = data->weights;
    if (data->unpaired) {
        TRY(scores_of_model(context, data->scores, model, &own));
    }
    const IntervalOptions intervals = interval_options_of(job->comparison->options);
    if (intervals.method == NULL && data->passes.bits != NULL && suits_proportion(own.scale) &&
        !scores_are_pooled(&own)) {
        const double count = (double)own.task_count; /* the passes are already counted */
        const SampleSummary counts = {.value = (double)data->passes.totals[model] / count,
                                      .effective_rows = count};
        return estimate_mean(context, share_statistic(&counts), own.design, NULL,
                             &job->means[model]);
    }
    return estimate_scores(context, &own, 0, &intervals, &job->means[model]);
}

/* A grid search has many candidates that score alike on every fold, and would fill the tables. */
static Status find_copies(Arena *arena, Comparison *comparison) {
    const Scores *scores = &comparison->scores;
    const int32_t *order = comparison->order;
    NEW(arena, comparison->is_copy, scores->model_count);
    if (scores->model_count <= MAX_ROWS_SHOWN || scores->task_count < 2 ||
        !has_paired_values(comparison) || comparison->baseline != NO_MODEL) {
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

/* Models of one mean rank go by their means. */
static Status sort_models(Arena *arena, Comparison *comparison) {
    const size_t count = comparison->scores.model_count;
    double *keys;
    int32_t *by_mean;
    int32_t *order;
    NEW(arena, keys, count);
    NEW(arena, by_mean, count);
    NEW(arena, order, count);
    for (size_t model = 0; model < count; model++) {
        const double mean = comparison->means[model].value;
        keys[model] = loss_on(comparison->scores.scale, mean);
    }
    TRY(sort_order(arena, keys, count, by_mean));
    for (size_t place = 0; place < count; place++) {
        keys[place] = orders_by_rank(comparison) ? comparison->mean_ranks[by_mean[place]] : 0;
    }
    TRY(sort_order(arena, keys, count, order));
    for (size_t place = 0; place < count; place++) {
        order[place] = by_mean[order[place]];
    }
    comparison->order = order;
    return ASSAY_OK;
}

/* Of several that tie behind the leader, the first by name, so that their order changes no answer.
 */
static size_t find_runner_up(const Comparison *comparison) {
    const Scores *scores = &comparison->scores;
    const int32_t *order = comparison->order;
    size_t place = 1;
    while (place + 1 < scores->model_count && comparison->is_copy[order[place]]) {
        place++;
    }
    size_t second = (size_t)order[place];
    while (++place < scores->model_count &&
           models_are_level(comparison, second, (size_t)order[place]) &&
           !models_are_level(comparison, second, (size_t)order[0])) {
        const size_t model = (size_t)order[place];
        const bool comes_first = strcmp(scores->models[model], scores->models[second]) < 0;
        second = comes_first && !comparison->is_copy[model] ? model : second;
    }
    return second;
}

Status comparison_order(Context *context, Comparison *comparison) {
    const size_t count = comparison->scores.model_count;
    if (comparison->means == NULL) {
        MeanJob job = {.comparison = comparison};
        NEW(context->arena, job.means, count);
        TRY(parallel_for(context, count, estimate_model, &job));
        comparison->means = job.means;
    }
    TRY(has_paired_values(comparison) && scale_has_direction(comparison->scores.scale)
            ? find_mean_ranks(context, comparison)
            : ASSAY_OK);
    TRY(sort_models(context->arena, comparison));
    const int32_t *order = comparison->order;
    TRY(find_copies(context->arena, comparison));
    comparison->leading[0] = (size_t)order[0];
    const bool baseline_trails =
        comparison->baseline != NO_MODEL && comparison->baseline != (size_t)order[0];
    comparison->leading[1] = baseline_trails ? comparison->baseline : find_runner_up(comparison);
    return ASSAY_OK;
}
