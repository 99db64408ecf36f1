/* An error of 10,000 dollars would outweigh any number of errors of 2 degrees. */
#include "data/relative.h"

#include "base/moments.h"
#include "base/sort.h"
#include "data/aggregate.h"
#include <math.h>

static size_t set_of(const Scores *scores, size_t task) {
    if (scores_are_pooled(scores)) {
        return (size_t)scores->design.strata[task];
    }
    return scores->task_kind == TASK_DATASET ? task : 0;
}

/* `means` are by model, and NaN where one has no score. It is 0 only if they all are. */
static Status typical_size(Arena *arena, double *means, size_t model_count, double *size) {
    const size_t count = moments_of(means, model_count).count;
    TRY(sort_numbers(arena, means, model_count));
    *size = count > 0 ? fabs(sorted_quantile(means, count, 0.5)) : 0;
    if (*size == 0) {
        for (size_t model = 0; model < count; model++) {
            *size += fabs(means[model]) / (double)count;
        }
    }
    return ASSAY_OK;
}

static Status find_divisors(Arena *arena, const Scores *means, size_t set_count, double *divisors) {
    const size_t model_count = means->model_count;
    double *by_set; /* [set][model] */
    double *counts;
    NEW(arena, by_set, set_count * model_count);
    NEW(arena, counts, set_count * model_count);
    for (size_t model = 0; model < model_count; model++) {
        for (size_t task = 0; task < means->task_count; task++) {
            const size_t cell = set_of(means, task) * model_count + model;
            const double value = *scores_at(means, model, task);
            if (!isnan(value)) {
                by_set[cell] += (value - by_set[cell]) / ++counts[cell];
            }
        }
    }
    for (size_t cell = 0; cell < set_count * model_count; cell++) {
        by_set[cell] = counts[cell] > 0 ? by_set[cell] : NAN;
    }
    for (size_t set = 0; set < set_count; set++) {
        TRY(typical_size(arena, by_set + set * model_count, model_count, &divisors[set]));
    }
    return ASSAY_OK;
}

static Status divide(Arena *arena, const double *divisors, Scores *scores) {
    const double par = scores->scale.lower_is_better ? 1 : -1; /* the others are negated errors */
    double *values;
    NEW_UNSET(arena, values, scores_size(scores));
    for (size_t index = 0; index < scores_size(scores); index++) {
        const size_t task = index / scores->repeat_count % scores->task_count;
        const double divisor = divisors[set_of(scores, task)];
        const double value = scores->values[index];
        values[index] = divisor > 0 ? value / divisor : value + par;
    }
    scores->values = values;
    return ASSAY_OK;
}

static Status make_relative(Context *context, Scores *scores, size_t set_count) {
    Scale *scale = &scores->scale;
    Scores means;
    double *divisors;
    Scores *absolute;
    NEW(context->arena, divisors, set_count);
    NEW(context->arena, absolute, 1);
    *absolute = *scores;
    scores->absolute = absolute;
    TRY(scores_aggregate(context, scores, &means));
    TRY(find_divisors(context->arena, &means, set_count, divisors));
    TRY(divide(context->arena, divisors, scores));
    *scale = (Scale){.name = arena_format(context->arena, "relative %s", scale->name),
                     .lower_is_better = scale->lower_is_better,
                     .is_relative = true,
                     .minimum = scale->minimum >= 0 ? 0 : -INFINITY,
                     .maximum = scale->maximum <= 0 ? 0 : INFINITY};
    TRY(allocated(scale->name));
    const double chance = scores->chance;
    scores->chance = NAN;
    for (size_t model = 0; model < means.model_count; model++) {
        if (scores_mean(&means, model) == chance) {
            return scores_set_baseline(context, scores, model);
        }
    }
    return ASSAY_OK;
}

static size_t count_sets(const Scores *scores) {
    if (scores_are_pooled(scores)) {
        return scores->design.stratum_count;
    }
    return scores->task_kind == TASK_DATASET ? scores->task_count : 1;
}

Status scores_make_relative(Context *context, Scores *scores) {
    if (!scores->scale.has_target_unit || count_sets(scores) < 2 || scores->model_count < 2) {
        return ASSAY_OK;
    }
    add_reading(context,
                "Each data set has its own unit, so its %s is divided by the median over models: a "
                "difference of 0.01 is 1%% of that.",
                scores->scale.name);
    return make_relative(context, scores, count_sets(scores));
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as groups are nested
Status benchmarks_make_relative(Context *context, Scores *suite) {
    for (size_t index = 0; suite->scale.is_relative && index < suite->benchmark_count; index++) {
        Scores *benchmark = &suite->benchmarks[index];
        if (benchmark->scale.has_target_unit && benchmark->task_count > 0) {
            TRY(make_relative(context, benchmark, count_sets(benchmark)));
            TRY(benchmarks_make_relative(context, benchmark));
        }
    }
    return ASSAY_OK;
}
