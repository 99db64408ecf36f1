/* Metrics of a predicted number. */
#include "base/moments.h"
#include "base/sort.h"
#include "metric/metric.h"
#include "metric/weighted.h"

#include <math.h>

static void absolute_errors(const Outcomes *outcomes, double *values) {
    for (size_t row = 0; row < outcomes->count; row++) {
        values[row] = fabs(outcomes->model.values[row] - outcomes->actual.values[row]);
    }
}

static void squared_errors(const Outcomes *outcomes, double *values) {
    for (size_t row = 0; row < outcomes->count; row++) {
        const double error = outcomes->model.values[row] - outcomes->actual.values[row];
        values[row] = error * error;
    }
}

/* The root of the weighted mean of (value - centre)^2. */
static double spread_about(const Outcomes *outcomes, const double *values, double centre,
                           double *scratch) {
    for (size_t row = 0; row < outcomes->count; row++) {
        scratch[row] = values[row] - centre;
    }
    const double unit = unit_of(scratch, outcomes->weights, outcomes->count);
    for (size_t row = 0; row < outcomes->count; row++) {
        scratch[row] = (scratch[row] / unit) * (scratch[row] / unit);
    }
    return unit * sqrt(weighted_mean(scratch, outcomes->weights, outcomes->count).value);
}

/* For independent Y and P, E(Y - P)^2 = E(Y - EY)^2 + E(P - EY)^2. */
static Status chance_rmse(Context *context, const Outcomes *outcomes, double *value) {
    double *scratch = NULL;
    NEW_UNSET(context->arena, scratch, outcomes->count);
    const double *actual = outcomes->actual.values;
    const double mean = weighted_mean(actual, outcomes->weights, outcomes->count).value;
    const double of_actual = spread_about(outcomes, actual, mean, scratch);
    *value = hypot(of_actual, spread_about(outcomes, outcomes->model.values, mean, scratch));
    return ASSAY_OK;
}

static Status chance_mse(Context *context, const Outcomes *outcomes, double *value) {
    TRY(chance_rmse(context, outcomes, value));
    *value *= *value;
    return ASSAY_OK;
}

/* Sorted values, walked upwards with the share of the weight that has been passed. */
typedef struct Walk {
    const double *values;
    int32_t *order;
    size_t place;
    Sum passed;
} Walk;

static double walk_next(const Walk *walk, size_t count) {
    return walk->place < count ? walk->values[walk->order[walk->place]] : (double)INFINITY;
}

/* With distribution functions F and G, E|Y - P| is the integral of F(1 - G) + G(1 - F). */
static Status chance_mae(Context *context, const Outcomes *outcomes, double *value) {
    const size_t count = outcomes->count;
    Walk walks[2] = {{.values = outcomes->actual.values}, {.values = outcomes->model.values}};
    for (size_t side = 0; side < 2; side++) {
        NEW_UNSET(context->arena, walks[side].order, count);
        TRY(sort_order(context->arena, walks[side].values, count, walks[side].order));
    }
    Sum total = {0};
    for (size_t row = 0; row < count; row++) {
        sum_add(&total, weight_at(outcomes->weights, row));
    }
    Sum area = {0};
    double previous = fmin(walk_next(&walks[0], count), walk_next(&walks[1], count));
    for (size_t step = 0; step < 2 * count; step++) {
        const bool second =
            walks[0].place == count || walk_next(&walks[1], count) < walk_next(&walks[0], count);
        Walk *walk = &walks[second];
        const double actual = sum_total(walks[0].passed) / sum_total(total);
        const double predicted = sum_total(walks[1].passed) / sum_total(total);
        const double next = walk_next(walk, count);
        sum_add(&area, (next - previous) * (actual * (1 - predicted) + predicted * (1 - actual)));
        sum_add(&walk->passed, weight_at(outcomes->weights, (size_t)walk->order[walk->place++]));
        previous = next;
    }
    *value = count > 0 ? sum_total(area) : (double)NAN;
    return ASSAY_OK;
}

const Metric mse_metric = {
    .entry = {.name = "mse", .summary = "the mean squared error"},
    .need = NEEDS_VALUES,
    .lower_is_better = true,
    .maximum = INFINITY,
    .row_values = squared_errors,
    .no_information = chance_mse,
};

const Metric rmse_metric = {
    .entry = {.name = "rmse", .summary = "the root of the mean squared error"},
    .need = NEEDS_VALUES,
    .lower_is_better = true,
    .maximum = INFINITY,
    .row_values = absolute_errors,
    .is_root_mean_square = true,
    .no_information = chance_rmse,
};

const Metric mae_metric = {
    .entry = {.name = "mae", .summary = "the mean absolute error"},
    .need = NEEDS_VALUES,
    .lower_is_better = true,
    .maximum = INFINITY,
    .row_values = absolute_errors,
    .no_information = chance_mae,
};
