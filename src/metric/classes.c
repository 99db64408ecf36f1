/* Metrics of the predicted class. */
#include "metric/metric.h"
#include "metric/weighted.h"

static void mark_right(const Outcomes *outcomes, double *values) {
    for (size_t row = 0; row < outcomes->count; row++) {
        values[row] = outcomes->model.classes[row] == outcomes->actual.classes[row];
    }
}

static void mark_wrong(const Outcomes *outcomes, double *values) {
    for (size_t row = 0; row < outcomes->count; row++) {
        values[row] = outcomes->model.classes[row] != outcomes->actual.classes[row];
    }
}

/* The sum over classes of the actual share times the predicted share. */
static Status chance_accuracy(Context *context, const Outcomes *outcomes, double *value) {
    const size_t class_count = outcomes->actual.class_count;
    double *actual = NULL;
    double *predicted = NULL;
    NEW(context->arena, actual, class_count);
    NEW(context->arena, predicted, class_count);
    for (size_t row = 0; row < outcomes->count; row++) {
        actual[outcomes->actual.classes[row]] += weight_at(outcomes->weights, row);
        predicted[outcomes->model.classes[row]] += weight_at(outcomes->weights, row);
    }
    double total = 0;
    for (size_t label = 0; label < class_count; label++) {
        total += actual[label];
    }
    *value = weighted_mean(predicted, actual, class_count).value / total;
    *value = *value > 1 ? 1 : *value;
    return ASSAY_OK;
}

static Status chance_error(Context *context, const Outcomes *outcomes, double *value) {
    TRY(chance_accuracy(context, outcomes, value));
    *value = 1 - *value;
    return ASSAY_OK;
}

const Metric accuracy_metric = {
    .entry = {.name = "accuracy", .summary = "the share of rows given the right class"},
    .need = NEEDS_CLASSES,
    .is_fraction = true,
    .maximum = 1,
    .row_values = mark_right,
    .no_information = chance_accuracy,
};

const Metric error_metric = {
    .entry = {.name = "error", .summary = "the share of rows given a wrong class"},
    .need = NEEDS_CLASSES,
    .lower_is_better = true,
    .is_fraction = true,
    .maximum = 1,
    .row_values = mark_wrong,
    .no_information = chance_error,
};
