/* The interval for the mean of plain scores, by default or by name. */
#include "infer/interval/scores.h"

#include "base/moments.h"
#include "infer/interval/adjusted.h"
#include "infer/interval/clusters.h"
#include "infer/interval/proportion.h"
#include "metric/catalog.h"

#include <math.h>

bool suits_proportion(Scale scale) {
    return (!isfinite(scale.minimum) || scale.minimum == 0) &&
           (!isfinite(scale.maximum) || scale.maximum == 1);
}

static bool is_pass_or_fail(const double *values, size_t count, Scale scale) {
    if (!suits_proportion(scale)) {
        return false;
    }
    for (size_t index = 0; index < count; index++) {
        if (values[index] != 0 && values[index] != 1 && !isnan(values[index])) {
            return false;
        }
    }
    return true;
}

Status estimate_mean(Context *context, const double *values, size_t count, const int32_t *clusters,
                     size_t cluster_count, Scale scale, Estimate *estimate) {
    const MeanSample sample = {.values = values,
                               .count = count,
                               .clusters = clusters,
                               .cluster_count = cluster_count,
                               .wants_shape = true};
    const bool is_proportion = is_pass_or_fail(values, count, scale);
    if (is_proportion) {
        scale.minimum = 0;
        scale.maximum = 1;
    }
    if (clusters != NULL) {
        return cluster_mean_interval(context, &sample, scale, is_proportion, estimate);
    }
    MeanError found;
    TRY(mean_error(context, &sample, &found));
    if (!is_proportion) {
        *estimate = adjusted_t_interval(context, found, scale);
    } else if (isnan(found.mean)) {
        *estimate = estimate_undefined(wilson_method.entry.name, found.reason);
    } else {
        *estimate = share_interval(context, NULL, found.mean, found.effective_count);
    }
    return ASSAY_OK;
}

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
        .type = COLUMN_NOMINAL, .codes = codes, .level_count = means->design.cluster_count};
    ModelPredictions predictions = {.actual = {.kind = TARGET_NUMBERS, .values = actual},
                                    .model = {.name = means->name, .values = predicted},
                                    .clusters = means->design.clusters == NULL ? NULL : &clusters};
    for (size_t task = 0; task < means->task_count; task++) {
        if (!isnan(values[task])) {
            codes[predictions.count] =
                means->design.clusters == NULL ? 0 : means->design.clusters[task];
            actual[predictions.count] = values[task];
            predicted[predictions.count++] = least;
        }
    }
    const Metric *distance = NULL;
    TRY(metric_parse(context, "mae", &distance));
    Estimate found;
    TRY(estimate_on_rows(context, &predictions, (MetricList){&distance, 1}, intervals, &found));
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
                               .clusters = means->design.clusters,
                               .cluster_count = means->design.cluster_count,
                               .wants_shape = true};
    MeanError found;
    TRY(mean_error(context, &sample, &found));
    const Estimate named =
        kind == INTERVAL_T
            ? mean_t_interval(found, means->design.clusters != NULL, means->scale, context->level)
            : adjusted_t_interval(context, found, means->scale);
    *estimate = isnan(named.low) ? *estimate : named;
    return ASSAY_OK;
}

Status estimate_scores(Context *context, const Scores *means, const double *values,
                       const IntervalOptions *options, Estimate *estimate) {
    const IntervalMethod *named = NULL;
    TRY(interval_method_find(context, options->method, &named));
    TRY(estimate_mean(context, values, means->task_count, means->design.clusters,
                      means->design.cluster_count, means->scale, estimate));
    const bool has_clusters = means->design.clusters != NULL;
    if (named == NULL || isnan(estimate->value) || (named->kind == INTERVAL_CR2 && has_clusters)) {
        return ASSAY_OK;
    }
    if (named->kind == INTERVAL_T || (named->kind == INTERVAL_ADJUSTED_T && !has_clusters)) {
        return apply_student(context, means, values, named->kind, estimate);
    }
    if (is_bootstrap_kind(named->kind)) {
        return resample_mean(context, means, values, options, estimate);
    }
    if (named->kind != INTERVAL_PROPORTION || has_clusters ||
        !is_pass_or_fail(values, means->task_count, means->scale)) {
        return BAD_USAGE(context,
                         "⟦--interval %s⟧ does not fit the mean of the scores in %s%s; choose t, "
                         "bootstrap or bca, or leave the flag out",
                         named->entry.name, means->name,
                         has_clusters ? ", which come in clusters" : "");
    }
    const double count = (double)moments_of(values, means->task_count).count;
    return proportion_interval(context, round(estimate->value * count), count, named->entry.name,
                               estimate);
}
