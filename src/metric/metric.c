/* The catalog of metrics, and measuring with any of them. */
#include "metric/metric.h"

#include "metric/weighted.h"

#include <math.h>

extern const Metric accuracy_metric;
extern const Metric error_metric;
extern const Metric mse_metric;
extern const Metric rmse_metric;
extern const Metric mae_metric;

static const Entry *const entries[] = {
    &accuracy_metric.entry, &error_metric.entry, &mse_metric.entry,
    &rmse_metric.entry,     &mae_metric.entry,
};

const Catalog metric_catalog = {"metric", entries, COUNT_OF(entries)};

Outcomes outcomes_of(const Predictions *predictions, size_t model) {
    return (Outcomes){.count = predictions->row_count,
                      .actual = predictions->actual,
                      .model = predictions->models[model],
                      .weights = predictions->weights,
                      .clusters = predictions->clusters};
}

Scale metric_scale(const Metric *metric) {
    return (Scale){.name = metric->entry.name,
                   .lower_is_better = metric->lower_is_better,
                   .is_fraction = metric->is_fraction,
                   .minimum = metric->minimum,
                   .maximum = metric->maximum};
}

Problem metric_problem(const Metric *metric) {
    return metric->need == NEEDS_VALUES ? PROBLEM_REGRESSION : PROBLEM_CLASSIFICATION;
}

static const char *problem_noun(Problem problem) {
    return problem == PROBLEM_REGRESSION ? "numbers" : "classes";
}

static bool is_listed(MetricList metrics, const Metric *metric) {
    for (size_t index = 0; index < metrics.count; index++) {
        if (metrics.items[index] == metric) {
            return true;
        }
    }
    return false;
}

Status metrics_parse(Context *context, const TextList *names, MetricList *metrics) {
    metrics->count = 0;
    NEW(context->arena, metrics->items, names->count);
    for (size_t index = 0; index < names->count; index++) {
        const Entry *entry = NULL;
        TRY(catalog_find(context, &metric_catalog, names->items[index], &entry));
        const Metric *metric = (const Metric *)entry;
        const Metric *first = metrics->count > 0 ? metrics->items[0] : metric;
        if (metric_problem(metric) != metric_problem(first)) {
            return BAD_USAGE(context, "%s is for %s but %s is for %s; give --metric one kind",
                             first->entry.name, problem_noun(metric_problem(first)), entry->name,
                             problem_noun(metric_problem(metric)));
        }
        if (!is_listed(*metrics, metric)) {
            metrics->items[metrics->count++] = metric;
        }
    }
    return ASSAY_OK;
}

static Status check_need(Context *context, const Outcomes *outcomes, const Metric *metric) {
    if (metric_problem(metric) != outcomes->actual.problem) {
        return BAD_INPUT(context,
                         "%s is for %s, but the target holds %s; choose another --metric, or set "
                         "--problem",
                         metric->entry.name, problem_noun(metric_problem(metric)),
                         problem_noun(outcomes->actual.problem));
    }
    const ModelOutputs *model = &outcomes->model;
    const struct {
        const void *outputs;
        const char *noun;
    } needs[] = {
        [NEEDS_CLASSES] = {model->classes, "predicted classes"},
        [NEEDS_SCORES] = {model->scores, "scores"},
        [NEEDS_PROBABILITIES] = {model->probabilities, "probabilities"},
        [NEEDS_VALUES] = {model->values, "predicted numbers"},
    };
    if (needs[metric->need].outputs == NULL) {
        return BAD_INPUT(context, "%s needs %s, which %s does not give; choose another --metric",
                         metric->entry.name, needs[metric->need].noun,
                         model->name == NULL ? "the model" : model->name);
    }
    return ASSAY_OK;
}

Status metric_terms(Context *context, const Outcomes *outcomes, const Metric *metric,
                    MetricTerms *terms) {
    double *values = NULL;
    TRY(check_need(context, outcomes, metric));
    NEW_UNSET(context->arena, values, outcomes->count);
    metric->row_values(outcomes, values);
    *terms = (MetricTerms){.values = values, .unit = 1};
    if (metric->is_root_mean_square) {
        terms->unit = unit_of(values, outcomes->weights, outcomes->count);
        const double shrink = 1 / terms->unit;
        for (size_t row = 0; row < outcomes->count; row++) {
            values[row] = (values[row] * shrink) * (values[row] * shrink);
        }
    }
    return ASSAY_OK;
}

Estimate metric_from_mean(const Metric *metric, MetricTerms terms, Estimate mean) {
    if (metric->is_root_mean_square) {
        mean.value = terms.unit * sqrt(mean.value);
        mean.low = terms.unit * sqrt(mean.low);
        mean.high = terms.unit * sqrt(mean.high);
    }
    return mean;
}

Status metrics_measure(Context *context, const Outcomes *outcomes, MetricList metrics,
                       Estimate *values) {
    for (size_t index = 0; index < metrics.count; index++) {
        const ArenaMark mark = arena_mark(context->arena);
        MetricTerms terms;
        TRY(metric_terms(context, outcomes, metrics.items[index], &terms));
        const Estimate mean = weighted_mean(terms.values, outcomes->weights, outcomes->count);
        values[index] = metric_from_mean(metrics.items[index], terms, mean);
        arena_rewind(context->arena, mark);
    }
    return ASSAY_OK;
}

Status metric_row_values(Context *context, const Outcomes *outcomes, const Metric *metric,
                         const double **values) {
    MetricTerms terms = {0};
    if (!metric->is_root_mean_square) {
        TRY(metric_terms(context, outcomes, metric, &terms));
    }
    *values = terms.values;
    return ASSAY_OK;
}

Status metric_no_information(Context *context, const Outcomes *outcomes, const Metric *metric,
                             double *value) {
    TRY(check_need(context, outcomes, metric));
    const ArenaMark mark = arena_mark(context->arena);
    TRY(metric->no_information(context, outcomes, value));
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}
