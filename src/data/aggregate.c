/* The one place where repeats and tasks are averaged. */
#include "data/aggregate.h"

#include "base/moments.h"
#include <math.h>

/* Runs without a score are NaN. */
static double reduce(RepeatReducer reducer, const double *runs, size_t count) {
    switch (reducer) {
    case REDUCE_MEAN:
        return moments_of(runs, count).mean;
    }
    return NAN;
}

Status scores_aggregate(Context *context, const Scores *scores, Scores *aggregated) {
    const Scores all = *scores;
    *aggregated = all;
    if (all.repeat_count == 1) {
        return ASSAY_OK;
    }
    const size_t count = all.model_count * all.task_count;
    double *values;
    NEW_UNSET(context->arena, values, count);
    for (size_t cell = 0; cell < count; cell++) {
        values[cell] = reduce(all.reducer, all.values + cell * all.repeat_count, all.repeat_count);
    }
    aggregated->values = values;
    aggregated->repeat_count = 1;
    return ASSAY_OK;
}

double scores_mean(const Scores *aggregated, size_t model) {
    const double *values = scores_at(aggregated, model, 0);
    const double *weights = aggregated->design.weights;
    if (weights == NULL) {
        return moments_of(values, aggregated->task_count).mean;
    }
    /* Scaled to at most 1, so that no product overflows. */
    const double heaviest = moments_of(weights, aggregated->task_count).greatest;
    Sum total = {0};
    Sum weight = {0};
    for (size_t task = 0; task < aggregated->task_count; task++) {
        if (!isnan(values[task])) {
            sum_add(&total, weights[task] / heaviest * values[task]);
            sum_add(&weight, weights[task] / heaviest);
        }
    }
    return sum_total(total) / sum_total(weight);
}

Status scores_set_baseline(Context *context, Scores *scores, size_t model) {
    Scores own = *scores;
    own.model_count = 1;
    own.values = scores_at(scores, model, 0);
    TRY(scores_aggregate(context, &own, &own));
    scores->chance = scores_mean(&own, 0);
    return ASSAY_OK;
}
