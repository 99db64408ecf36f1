/* The public calls for a proportion and a metric on plain arrays. */
#include "api/arguments.h"
#include "assay/arrays.h"
#include "base/limits.h"
#include "base/number.h"
#include "commands/shared/inference.h"
#include "metric/catalog.h"

#include <math.h>

static Status begin(Call *call, double level, Estimate *estimate, assay_error *error) {
    if (estimate != NULL) {
        *estimate = estimate_undefined(NULL, "the call failed");
    }
    TRY(call_open_at_level(call, level, error));
    return estimate == NULL ? call_close(call, BAD_USAGE(&call->context, "`estimate` is NULL"))
                            : ASSAY_OK;
}

assay_status assay_proportion(uint64_t successes, uint64_t trials, const char *method, double level,
                              assay_estimate *estimate, assay_error *error) {
    Call call;
    TRY(begin(&call, level, estimate, error));
    return call_close(&call, proportion_interval(&call.context, (double)successes, (double)trials,
                                                 method, estimate));
}

static Status check_finite(Context *context, const char *name, const double *values, size_t count,
                           double least) {
    if (values == NULL) {
        return BAD_USAGE(context, "`%s` is NULL", name);
    }
    for (size_t row = 0; row < count; row++) {
        if (!isfinite(values[row]) || values[row] < least) {
            return BAD_INPUT(context, "%s[%zu] is %s; correct that row or leave it out", name, row,
                             isfinite(values[row]) ? "negative" : "missing or infinite");
        }
    }
    return ASSAY_OK;
}

/* Raises `*class_count` to cover the classes seen. */
static Status as_classes(Context *context, const char *name, const double *values, size_t count,
                         const int32_t **classes, size_t *class_count) {
    int32_t *codes = NULL;
    NEW_UNSET(context->arena, codes, count);
    for (size_t row = 0; row < count; row++) {
        const double value = values[row];
        if (value < 0 || value >= MAX_CLASSES || value != (int32_t)value) {
            return BAD_INPUT(context, "%s[%zu] is %s, but a class is a whole number from 0 to %d",
                             name, row, number_exact(value).text, MAX_CLASSES - 1);
        }
        codes[row] = (int32_t)value;
        if ((size_t)codes[row] >= *class_count) {
            *class_count = (size_t)codes[row] + 1;
        }
    }
    *classes = codes;
    return ASSAY_OK;
}

static Status as_scores(Context *context, const Metric *metric, const double *scores,
                        ModelPredictions *predictions) {
    const bool are_probabilities = metric->type->need == NEEDS_PROBABILITIES;
    if (predictions->actual.class_count != 2) {
        return BAD_INPUT(context, "%s on one score for each row needs the classes 0 and 1",
                         metric->name);
    }
    for (size_t row = 0; are_probabilities && row < predictions->count; row++) {
        if (scores[row] < 0 || scores[row] > 1) {
            return BAD_INPUT(context, "predicted[%zu] is %s, but %s needs probabilities, 0 to 1",
                             row, number_exact(scores[row]).text, metric->name);
        }
    }
    predictions->model.scores = scores;
    predictions->model.scores_are_probabilities = are_probabilities;
    return ASSAY_OK;
}

/* `outcomes` comes with its count and weights. */
static Status fill_outcomes(Context *context, const Metric *metric, const double *actual,
                            const double *predicted, ModelPredictions *predictions) {
    const size_t count = predictions->count;
    const TargetKind problem = metric_target_kind(metric);
    if (metric->type->target > OF_NUMBERS) {
        return BAD_USAGE(context, "%s needs more than one number a row; use ⟦`assay score`⟧",
                         metric->name);
    }
    if (count == 0 || count > MAX_ROWS) {
        return BAD_INPUT(context, "a metric needs from 1 to %s rows", number_count(MAX_ROWS).text);
    }
    TRY(check_finite(context, "actual", actual, count, -INFINITY));
    TRY(check_finite(context, "predicted", predicted, count, -INFINITY));
    if (predictions->weights != NULL) {
        TRY(check_finite(context, "weights", predictions->weights, count, 0));
    }
    Target *target = &predictions->actual;
    *target = (Target){.kind = problem, .positive = MISSING_CODE};
    if (problem == TARGET_NUMBERS) {
        target->values = actual;
        predictions->model.values = predicted;
        return ASSAY_OK;
    }
    target->class_count = 2;
    TRY(as_classes(context, "actual", actual, count, &target->classes, &target->class_count));
    TRY(metric->type->need == NEEDS_CLASSES
            ? as_classes(context, "predicted", predicted, count, &predictions->model.classes,
                         &target->class_count)
            : as_scores(context, metric, predicted, predictions));
    target->positive = target->class_count == 2 ? 1 : MISSING_CODE;
    return ASSAY_OK;
}

static Status measure(Context *context, const char *name, const double *actual,
                      const double *predicted, ModelPredictions *predictions, Estimate *estimate) {
    if (name == NULL) {
        return BAD_USAGE(context, "`metric` is NULL");
    }
    const Metric *metric = NULL;
    TRY(metric_parse(context, name, &metric));
    TRY(fill_outcomes(context, metric, actual, predicted, predictions));
    const IntervalOptions defaults = {.resamples = -1};
    return estimate_on_rows(context, predictions, (MetricList){&metric, 1}, &defaults, estimate);
}

assay_status assay_metric(const char *metric, const double *actual, const double *predicted,
                          const double *weights, size_t count, double level,
                          assay_estimate *estimate, assay_error *error) {
    ModelPredictions predictions = {.count = count, .weights = weights};
    Call call;
    TRY(begin(&call, level, estimate, error));
    return call_close(&call,
                      measure(&call.context, metric, actual, predicted, &predictions, estimate));
}
