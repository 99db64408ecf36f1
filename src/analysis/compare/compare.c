/* Bringing scores or predictions into the one shape that a comparison works on. */
#include "analysis/compare/comparison.h"

#include "infer/interval.h"
#include <math.h>

static const char *const adjustments[] = {"holm", "bh", "none", NULL};

static const Parameter parameters[] = {
    {.name = "test",
     .kind = PARAMETER_TEXT,
     .offset = offsetof(CompareOptions, test),
     .placeholder = "NAME",
     .help = "one of `assay list tests`; by default, the one that suits the design"},
    {.name = "adjust",
     .kind = PARAMETER_CHOICE,
     .offset = offsetof(CompareOptions, adjust),
     .fallback = "holm",
     .choices = adjustments,
     .help = "how p-values allow for the number of pairs tested"},
    {0},
};

const OptionGroup compare_options = {.title = "Comparison", .parameters = parameters};

Status compare_check_options(Context *context, const CompareOptions *options) {
    const Entry *entry;
    return options->test == NULL ? ASSAY_OK
                                 : catalog_find(context, &test_catalog, options->test, &entry);
}

static Status require_two_models(Context *context, const char *name, size_t count) {
    if (count < 2) {
        return BAD_INPUT(context, "%s: a comparison needs two models or more, but there %s",
                         name != NULL ? name : "scores", count == 1 ? "is one" : "are none");
    }
    return ASSAY_OK;
}

static Status test_and_report(Context *context, Comparison *comparison, const char *test,
                              Report *report, Value *into) {
    TRY(test_choose(context, test, &comparison->scores, comparison->weights != NULL,
                    &comparison->test));
    TRY(comparison_test(context, comparison));
    comparison_add_notes(context, comparison);
    comparison_report(comparison, report, into);
    return comparison_answer(context, comparison, report);
}

static Status estimate_score_means(Context *context, Comparison *comparison) {
    const Scores *scores = &comparison->scores;
    Estimate *means;
    NEW(context->arena, means, scores->model_count);
    for (size_t model = 0; model < scores->model_count; model++) {
        const double *values = scores_at(scores, model, 0);
        if (scores->task_kind == TASK_FOLD) {
            means[model] =
                estimate_over_splits(values, scores->resampling, scores->scale, context->level);
        } else {
            TRY(estimate_mean(context, values, scores->task_count, scores->clusters,
                              scores->cluster_count, scores->scale, &means[model]));
        }
    }
    comparison->means = means;
    return ASSAY_OK;
}

Status compare_scores(Context *context, const Scores *scores, const CompareOptions *options,
                      Report *report, Value *into) {
    TRY(require_two_models(context, scores->name, scores->model_count));
    Comparison comparison = {.level = context->level, .adjust = options->adjust};
    TRY(scores_task_means(context, scores, &comparison.scores));
    TRY(scores_keep_shared(context, &comparison.scores, &comparison.scores));
    TRY(estimate_score_means(context, &comparison));
    return test_and_report(context, &comparison, options->test, report, into);
}

/* The models' names and means, and the rows as tasks without values. */
static Status describe_predictions(Context *context, const Predictions *predictions,
                                   const Metric *metric, Comparison *comparison) {
    const char **names;
    bool *optimistic;
    Estimate *means;
    NEW(context->arena, names, predictions->model_count);
    NEW(context->arena, optimistic, predictions->model_count);
    NEW(context->arena, means, predictions->model_count);
    const IntervalOptions usual = {.resamples = -1};
    for (size_t model = 0; model < predictions->model_count; model++) {
        const Outcomes outcomes = outcomes_of(predictions, model);
        names[model] = outcomes.model.name;
        optimistic[model] = outcomes.model.optimistic;
        TRY(estimate_on_rows(context, &outcomes, (MetricList){.items = &metric, .count = 1}, &usual,
                             &means[model]));
    }
    const Column *clusters = predictions->clusters;
    comparison->means = means;
    comparison->scores = (Scores){.name = predictions->name,
                                  .scale = metric_scale(metric),
                                  .chance = NAN,
                                  .model_count = predictions->model_count,
                                  .models = names,
                                  .optimistic = optimistic,
                                  .task_kind = TASK_ITEM,
                                  .task_count = predictions->row_count,
                                  .clusters = clusters != NULL ? clusters->codes : NULL,
                                  .cluster_count = clusters != NULL ? clusters->level_count : 0,
                                  .repeat_count = 1};
    return ASSAY_OK;
}

/* Gives the scores their values, unless the metric has none for a single row. Rows without weight
 * are no evidence, and are left out. */
static Status score_rows(Context *context, const Predictions *predictions, const Metric *metric,
                         Scores *scores) {
    const size_t count = predictions->row_count;
    double *values;
    NEW_UNSET(context->arena, values, predictions->model_count * count);
    for (size_t model = 0; model < predictions->model_count; model++) {
        const ArenaMark mark = arena_mark(context->arena);
        const Outcomes outcomes = outcomes_of(predictions, model);
        const double *rows;
        TRY(metric_row_values(context, &outcomes, metric, &rows));
        if (rows == NULL) {
            return ASSAY_OK;
        }
        for (size_t row = 0; row < count; row++) {
            const bool counts = outcomes.weights == NULL || outcomes.weights[row] > 0;
            values[model * count + row] = counts ? rows[row] : NAN;
        }
        arena_rewind(context->arena, mark);
    }
    scores->values = values;
    return scores_match_tasks(context, scores, scores);
}

/* The weights above 0, or NULL if those are all the same. */
static Status keep_weights(Arena *arena, const Predictions *predictions, const double **weights) {
    *weights = NULL;
    if (predictions->weights == NULL) {
        return ASSAY_OK;
    }
    double *kept;
    NEW(arena, kept, predictions->row_count);
    for (size_t row = 0, count = 0; row < predictions->row_count; row++) {
        if (predictions->weights[row] > 0) {
            kept[count++] = predictions->weights[row];
            *weights = predictions->weights[row] != kept[0] ? kept : *weights;
        }
    }
    return ASSAY_OK;
}

Status compare_predictions(Context *context, const Predictions *predictions, const Metric *metric,
                           const CompareOptions *options, Report *report, Value *into) {
    TRY(require_two_models(context, predictions->name, predictions->model_count));
    const bool is_root = text_equal(metric->entry.name, "rmse");
    if (is_root) {
        metric = (const Metric *)catalog_lookup(&metric_catalog, "mse");
    }
    Comparison comparison = {.level = context->level, .adjust = options->adjust};
    TRY(describe_predictions(context, predictions, metric, &comparison));
    TRY(score_rows(context, predictions, metric, &comparison.scores));
    if (comparison.scores.values == NULL) {
        TRY(comparison_without_test(context, &comparison,
                                    "this metric has no value for a single item"));
        comparison_report(&comparison, report, into);
        return comparison_answer(context, &comparison, report);
    }
    TRY(keep_weights(context->arena, predictions, &comparison.weights));
    TRY(test_and_report(context, &comparison, options->test, report, into));
    if (is_root) {
        report_answer(report, "The comparison is of squared errors: mse is rmse squared, so both "
                              "put the models in the same order.");
    }
    return ASSAY_OK;
}
