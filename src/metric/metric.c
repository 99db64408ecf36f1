/* The catalog of metrics, and measuring with any of them. */
#include "metric/metric.h"

#include "metric/evaluator.h"

#include <math.h>

extern const Metric accuracy_metric, error_metric, balanced_accuracy_metric, kappa_metric,
    mcc_metric, precision_metric, recall_metric, specificity_metric, fpr_metric, f1_metric,
    precision_macro_metric, precision_micro_metric, precision_weighted_metric, recall_macro_metric,
    recall_micro_metric, recall_weighted_metric, f1_macro_metric, f1_micro_metric,
    f1_weighted_metric, cost_metric, auc_metric, auc_hand_till_metric, average_precision_metric,
    log_loss_metric, deviance_metric, quadratic_loss_metric, brier_metric, ece_metric, mse_metric,
    rmse_metric, mae_metric, rse_metric, rae_metric, r2_metric, correlation_metric,
    correlation_squared_metric;

static const Entry *const entries[] = {
    &accuracy_metric.entry,
    &error_metric.entry,
    &balanced_accuracy_metric.entry,
    &kappa_metric.entry,
    &mcc_metric.entry,
    &precision_metric.entry,
    &recall_metric.entry,
    &specificity_metric.entry,
    &fpr_metric.entry,
    &f1_metric.entry,
    &precision_macro_metric.entry,
    &precision_micro_metric.entry,
    &precision_weighted_metric.entry,
    &recall_macro_metric.entry,
    &recall_micro_metric.entry,
    &recall_weighted_metric.entry,
    &f1_macro_metric.entry,
    &f1_micro_metric.entry,
    &f1_weighted_metric.entry,
    &cost_metric.entry,
    &auc_metric.entry,
    &auc_hand_till_metric.entry,
    &average_precision_metric.entry,
    &log_loss_metric.entry,
    &deviance_metric.entry,
    &quadratic_loss_metric.entry,
    &brier_metric.entry,
    &ece_metric.entry,
    &mse_metric.entry,
    &rmse_metric.entry,
    &mae_metric.entry,
    &rse_metric.entry,
    &rae_metric.entry,
    &r2_metric.entry,
    &correlation_metric.entry,
    &correlation_squared_metric.entry,
};

const Catalog metric_catalog = {"metric", entries, COUNT_OF(entries)};

ModelPredictions model_predictions(const Predictions *predictions, size_t model) {
    return (ModelPredictions){.count = predictions->row_count,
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

Scale metric_scale_on(const Metric *metric, const Target *target) {
    Scale scale = metric_scale(metric);
    if (metric == &brier_metric && target->class_count == 2) {
        scale.maximum = 1;
    }
    if (metric->needs_costs && target->costs != NULL) {
        scale.minimum = scale.maximum = target->costs[0];
        for (size_t cell = 0; cell < target->class_count * target->class_count; cell++) {
            scale.minimum = fmin(scale.minimum, target->costs[cell]);
            scale.maximum = fmax(scale.maximum, target->costs[cell]);
        }
    }
    return scale;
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
            return BAD_USAGE(context, "%s is for %s but %s is for %s; give ⟦--metric⟧ one kind",
                             first->entry.name, problem_noun(metric_problem(first)), entry->name,
                             problem_noun(metric_problem(metric)));
        }
        if (!is_listed(*metrics, metric)) {
            metrics->items[metrics->count++] = metric;
        }
    }
    return ASSAY_OK;
}

static const char *what_is_lacking(const Metric *metric, const ModelPredictions *predictions) {
    const ModelOutputs *model = &predictions->model;
    const bool has_scores = model->scores != NULL && predictions->actual.class_count == 2;
    if (metric_problem(metric) != predictions->actual.problem) {
        return metric->need == NEEDS_VALUES
                   ? "is for numbers, but the target holds classes; choose another ⟦--metric⟧, or "
                     "give ⟦--problem regression⟧"
                   : "is for classes, but the target holds numbers; choose another ⟦--metric⟧, or "
                     "give ⟦--problem classification⟧";
    }
    if (metric->need == NEEDS_VALUES) {
        return model->values != NULL ? NULL
                                     : "needs predicted numbers; name them with ⟦--predicted⟧";
    }
    if (metric->need == NEEDS_CLASSES) {
        if (!predicts_classes(predictions)) {
            return "needs predicted classes, and these scores only rank; give ⟦--threshold⟧";
        }
        return metric->needs_costs && predictions->actual.costs == NULL
                   ? "needs the cost of each kind of error; give ⟦--cost-matrix⟧"
                   : NULL;
    }
    if (model->probabilities != NULL) {
        return NULL;
    }
    if (metric->need == NEEDS_SCORES) {
        return has_scores ? NULL
                          : "needs scores or probabilities, not just predicted classes; name their "
                            "column with ⟦--score⟧";
    }
    if (!has_scores) {
        return "needs probabilities, not just predicted classes; name their column with ⟦--score⟧";
    }
    return model->scores_are_probabilities
               ? NULL
               : "needs probabilities, and these scores only rank; rescale them to run from 0 to "
                 "1, or choose auc";
}

bool metric_applies(const Metric *metric, const ModelPredictions *predictions, const char **why) {
    const char *lack = what_is_lacking(metric, predictions);
    if (why != NULL) {
        *why = lack;
    }
    return lack == NULL;
}

Status metric_check(Context *context, const Metric *metric, const ModelPredictions *predictions) {
    const char *lack = what_is_lacking(metric, predictions);
    return lack == NULL ? ASSAY_OK : BAD_INPUT(context, "%s %s", metric->entry.name, lack);
}

Status metrics_applicable(Context *context, const ModelPredictions *predictions,
                          MetricList *metrics) {
    metrics->count = 0;
    NEW(context->arena, metrics->items, COUNT_OF(entries));
    for (size_t index = 0; index < COUNT_OF(entries); index++) {
        const Metric *metric = (const Metric *)entries[index];
        if (metric_applies(metric, predictions, NULL) &&
            !(metric->is_for_many_classes && has_positive_class(&predictions->actual))) {
            metrics->items[metrics->count++] = metric;
        }
    }
    return ASSAY_OK;
}

Status metrics_class_sentence(Context *context, const Target *target, MetricList metrics,
                              const char **sentence) {
    const char *names[COUNT_OF(entries)];
    size_t count = 0;
    *sentence = NULL;
    for (size_t index = 0; index < metrics.count && count < COUNT_OF(names); index++) {
        const Metric *metric = metrics.items[index];
        if (metric->is_of_positive && !(metric->is_auc && target->class_count == 2)) {
            names[count++] = metric->entry.name;
        }
    }
    if (count == 0) {
        return ASSAY_OK;
    }
    Buffer words = {.arena = context->arena};
    buffer_add(&words, count == 1 ? "The metric " : "The metrics ");
    buffer_add_names(&words, names, count, count);
    if (has_positive_class(target)) {
        buffer_format(&words, " take%s '%s' as the positive class.", count == 1 ? "s" : "",
                      target->class_names[target->positive]);
    } else {
        buffer_format(&words, " %s the plain (macro) mean over the classes, each against the rest.",
                      count == 1 ? "is" : "are each");
    }
    return buffer_finish(&words, sentence);
}

Status metrics_measure(Context *context, const ModelPredictions *predictions, MetricList metrics,
                       Estimate *values) {
    const ArenaMark mark = arena_mark(context->arena);
    MetricEvaluator evaluator;
    TRY(evaluator_open(context, predictions, metrics, FOR_VALUES, &evaluator));
    for (size_t index = 0; index < metrics.count; index++) {
        Measurement found;
        TRY(evaluator_measure(context, &evaluator, metrics.items[index], &found));
        measurement_add_notes(context, predictions, metrics.items[index], found);
        values[index] = estimate_undefined(NULL, found.reason);
        values[index].value = found.value;
    }
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}

Status metric_row_values(Context *context, const ModelPredictions *predictions,
                         const Metric *metric, const double **values) {
    double *rows = NULL;
    TRY(metric_check(context, metric, predictions));
    if (metric->row_values != NULL && !metric->is_root_mean_square) {
        NEW_UNSET(context->arena, rows, predictions->count);
        metric->row_values(predictions, 0, predictions->count, rows);
    }
    *values = rows;
    return ASSAY_OK;
}

Status metric_no_information(Context *context, const ModelPredictions *predictions,
                             const Metric *metric, double *value) {
    TRY(metric_check(context, metric, predictions));
    const ArenaMark mark = arena_mark(context->arena);
    TRY(metric->no_information(context, predictions, metric, value));
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}
