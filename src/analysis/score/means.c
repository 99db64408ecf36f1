/* Scoring a table of scores: each model's mean. */
#include "analysis/score/sources.h"

#include <math.h>

#include "base/moments.h"
#include "infer/interval/adjusted.h"
#include "infer/interval/proportion.h"

/* The methods that take rows know only metrics. A mean is the least value plus the mean absolute
 * error of predicting it, and their intervals move with such a shift. */
static Status resample_mean(Context *context, const Scores *means, const double *values,
                            const IntervalOptions *intervals, Estimate *estimate) {
    const double least = moments_of(values, means->task_count).least;
    double *actual = NULL;
    double *predicted = NULL;
    int32_t *codes = NULL;
    NEW(context->arena, actual, means->task_count);
    NEW(context->arena, predicted, means->task_count);
    NEW(context->arena, codes, means->task_count);
    const Column clusters = {
        .type = COLUMN_NOMINAL, .codes = codes, .level_count = means->cluster_count};
    Outcomes outcomes = {.actual = {.problem = PROBLEM_REGRESSION, .values = actual},
                         .model = {.name = means->name, .values = predicted},
                         .clusters = means->clusters == NULL ? NULL : &clusters};
    for (size_t task = 0; task < means->task_count; task++) {
        if (!isnan(values[task])) {
            codes[outcomes.count] = means->clusters == NULL ? 0 : means->clusters[task];
            actual[outcomes.count] = values[task];
            predicted[outcomes.count++] = least;
        }
    }
    const Metric *distance = (const Metric *)catalog_lookup(&metric_catalog, "mae");
    Estimate found;
    TRY(estimate_on_rows(context, &outcomes, (MetricList){&distance, 1}, intervals, &found));
    if (!isnan(found.low)) {
        *estimate = estimate_within(estimate->value, least + found.low, least + found.high,
                                    means->scale, found.method);
    }
    return ASSAY_OK;
}

static Status apply_student(Context *context, const Scores *means, const double *values,
                            IntervalKind kind, Estimate *estimate) {
    const MeanSample sample = {.values = values,
                               .count = means->task_count,
                               .clusters = means->clusters,
                               .cluster_count = means->cluster_count,
                               .wants_shape = true};
    MeanError found;
    TRY(mean_error(context, &sample, &found));
    const Estimate named = kind == INTERVAL_T ? mean_t_interval(found, means->clusters != NULL,
                                                                means->scale, context->level)
                                              : adjusted_t_interval(context, found, means->scale);
    *estimate = isnan(named.low) ? *estimate : named;
    return ASSAY_OK;
}

/* `estimate` comes with the default interval, which stays if the named one has no width. */
static Status apply_named_interval(Context *context, const Scores *means, const double *values,
                                   const IntervalOptions *intervals, Estimate *estimate) {
    const Entry *entry = NULL;
    TRY(catalog_find(context, &interval_catalog, intervals->method, &entry));
    const IntervalMethod *usual =
        (const IntervalMethod *)catalog_lookup(&interval_catalog, estimate->method);
    const IntervalKind kind = ((const IntervalMethod *)entry)->kind;
    if (kind == INTERVAL_T || (kind == INTERVAL_ADJUSTED_T && means->clusters == NULL)) {
        return apply_student(context, means, values, kind, estimate);
    }
    if (kind == INTERVAL_PERCENTILE || kind == INTERVAL_BCA) {
        return resample_mean(context, means, values, intervals, estimate);
    }
    if (usual == NULL || usual->kind != INTERVAL_PROPORTION) {
        return BAD_USAGE(context,
                         "--interval %s does not fit the mean of the scores in %s; choose "
                         "t, bootstrap or bca, or leave the flag out",
                         entry->name, means->name);
    }
    const double count = (double)moments_of(values, means->task_count).count;
    return proportion_interval(context, round(estimate->value * count), count, entry->name,
                               estimate);
}

Status score_means(Context *context, const Scores *means, size_t model,
                   const IntervalOptions *intervals, Scorecard *card) {
    const double *values = scores_at(means, model, 0);
    const size_t count = moments_of(values, means->task_count).count;
    *card = (Scorecard){.dataset = means->name,
                        .model = means->models[model],
                        .count = count,
                        .optimistic = means->optimistic != NULL && means->optimistic[model],
                        .figure_count = 1};
    card->basis = arena_format(context->arena, "from %s %s%s", number_count(count).text,
                               scores_task_noun(means), plural(count));
    TRY(allocated(card->basis));
    NEW(context->arena, card->figures, 1);
    CardEntry *figure = card->figures;
    figure->scale = means->scale;
    if (means->task_kind == TASK_FOLD) {
        TRY(check_split_interval(context, intervals, means->name, "give --rows items"));
        figure->estimate =
            figure_over_splits(context, values, means->resampling, intervals, means->scale);
        return ASSAY_OK;
    }
    TRY(estimate_mean(context, values, means->task_count, means->clusters, means->cluster_count,
                      means->scale, &figure->estimate));
    const bool keeps_default = intervals->method == NULL || count == 0 ||
                               text_equal_loosely(intervals->method, figure->estimate.method);
    return keeps_default
               ? ASSAY_OK
               : apply_named_interval(context, means, values, intervals, &figure->estimate);
}
