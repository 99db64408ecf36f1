/* The intervals of several metrics on one test set, which share what work they can. */
#include "infer/interval/intervals.h"

#include "infer/resample.h"
#include "metric/class_sizes.h"

#include <math.h>

/* The work of one resample, counted in plain rows. QUICK_WORK takes about a tenth of a second. */
enum { QUICK_WORK = 5000, CELL_WORK = 10, CLASS_WORK = 10, SORTED_ROW_WORK = 4 };
enum { MAX_TABLE_CLASSES = 1000 };

/* An interval narrower than this share of a bounded range comes of rounding. */
static const double NO_WIDTH = 1e-13;

/* The metrics that read one output of the model. */
typedef struct Batch {
    const ModelPredictions *predictions;
    SamplingDesign design;
    IntervalRequest request;
    MetricNeed need;
    const double *class_sizes; /* NULL for numbers */
    MetricEvaluator analytic;

    /* The rows to resample. Where it is quicker, each is a cell of the confusion table. */
    bool has_rows;
    ModelPredictions rows;
    MetricEvaluator resampled;
    SharedResamples shared;

    ClassEstimates *classes; /* NULL until needed */
} Batch;

static Status collapse_to_cells(Context *context, Batch *batch) {
    const size_t class_count = batch->rows.actual.class_count;
    Confusion table;
    TRY(confusion_table(context, batch->predictions, &table));
    size_t count = 0;
    for (size_t cell = 0; cell < class_count * class_count; cell++) {
        count += table.cells[cell] > 0;
    }
    if (count * CELL_WORK > batch->rows.count) {
        return ASSAY_OK;
    }
    int32_t *columns = NULL;
    double *weights = NULL;
    NEW(context->arena, columns, 3 * count);
    NEW(context->arena, weights, count);
    for (size_t cell = 0, row = 0; cell < class_count * class_count; cell++) {
        if (table.cells[cell] > 0) {
            columns[row] = (int32_t)(cell / class_count);
            columns[count + row] = (int32_t)(cell % class_count);
            columns[2 * count + row] = (int32_t)table.cells[cell];
            weights[row++] = table.cells[cell];
        }
    }
    batch->rows.count = count;
    batch->rows.weights = weights;
    batch->rows.actual.classes = columns;
    batch->rows.model = (ModelOutputs){.name = batch->rows.model.name, .classes = columns + count};
    batch->shared.copies = columns + 2 * count;
    return ASSAY_OK;
}

static bool rows_are_quick(const Batch *batch) {
    const size_t class_count = batch->rows.actual.class_count;
    size_t work = batch->rows.count * (batch->shared.copies != NULL ? CELL_WORK : 1);
    if (batch->need == NEEDS_SCORES && !has_positive_class(&batch->rows.actual)) {
        work *= class_count * SORTED_ROW_WORK;
    }
    return work + (class_count > 2 ? class_count * CLASS_WORK : 0) <= QUICK_WORK;
}

/* To learn whether resampling is quick takes a pass, so that is assumed until it matters. */
static Status choose(Context *context, Batch *batch, const Metric *metric, const Method **method) {
    const ModelPredictions *predictions = batch->predictions;
    Statistic statistic = metric_statistic(predictions, metric);
    statistic.properties |= batch->request.is_unadjusted ? IS_UNADJUSTED : 0;
    Statistic quick = statistic;
    quick.properties |= IS_QUICK_TO_RESAMPLE;
    *method = choose_method(batch->request.named, &quick, &batch->design);
    if (!((*method)->abilities & DRAWS_RESAMPLES) || !metric_has_influence(metric)) {
        return ASSAY_OK;
    }
    if (!batch->has_rows && batch->need == NEEDS_CLASSES && predictions->weights == NULL &&
        predictions->clusters == NULL && predictions->actual.class_count <= MAX_TABLE_CLASSES) {
        TRY(collapse_to_cells(context, batch));
    }
    batch->has_rows = true;
    if (!rows_are_quick(batch)) {
        *method = choose_method(batch->request.named, &statistic, &batch->design);
    }
    return ASSAY_OK;
}

static Status share_resamples(Context *context, Batch *batch, MetricList metrics) {
    SharedResamples *shared = &batch->shared;
    TRY(evaluator_open(context, &batch->rows, metrics, FOR_RESAMPLING, &batch->resampled));
    NEW_UNSET(context->arena, shared->replicates, metrics.count * batch->request.resamples);
    shared->evaluator = batch->resampled;
    if (shared->copies == NULL) {
        return ASSAY_OK;
    }
    ModelPredictions *cells = NULL; /* in a resample, these take their weights from the draws */
    NEW(context->arena, cells, 1);
    *cells = batch->rows;
    cells->weights = NULL;
    return evaluator_open(context, cells, metrics, FOR_RESAMPLING, &shared->evaluator);
}

static Status infer_rate(Context *context, Batch *batch, const Metric *metric, Inference *result) {
    const Target *target = &batch->predictions->actual;
    if (batch->classes == NULL) {
        NEW(context->arena, batch->classes, target->class_count);
        TRY(infer_class_rates(context, batch->predictions, batch->request, batch->classes));
    }
    Rate rate = 0;
    (void)metric_is_class_rate(metric, target, &rate);
    result->estimate = batch->classes[target->positive].of[rate];
    return ASSAY_OK;
}

static Status infer_mean_loss(Context *context, const Batch *batch, const Method *method,
                              const Statistic *statistic, Inference *result) {
    MeanSample terms;
    double unit = 1;
    TRY(metric_terms(context, batch->predictions, statistic->metric, &terms, &unit));
    Statistic mean = mean_statistic(terms, statistic->scale, statistic->properties & IS_PROPORTION);
    mean.extremes = statistic->extremes;
    TRY(infer(context, method, &mean, &batch->design, result));
    Estimate *estimate = &result->estimate;
    if (isnan(estimate->value) && method->of_count != NULL) {
        estimate->method = t_interval.entry.name; /* without weight there is nothing to count */
    }
    estimate->value = metric_of_mean(statistic->metric, unit, estimate->value);
    estimate->low = metric_of_mean(statistic->metric, unit, estimate->low);
    estimate->high = metric_of_mean(statistic->metric, unit, estimate->high);
    return ASSAY_OK;
}

/* A metric that has only a value is resampled by itself, and row by row. */
static Status infer_resampled(Context *context, Batch *batch, const Method *method,
                              const Metric *metric, Inference *result) {
    const bool shares = metric_has_influence(metric);
    const ModelPredictions *rows = shares ? &batch->rows : batch->predictions;
    const SamplingDesign design = design_of_rows(rows);
    Statistic statistic = metric_statistic(rows, metric);
    MetricEvaluator evaluator = batch->resampled;
    statistic.resamples = batch->request.resamples;
    statistic.evaluator = &evaluator;
    if (shares) {
        statistic.shared = &batch->shared;
        while (evaluator.metrics.items[statistic.place] != metric) {
            statistic.place++;
        }
    } else {
        TRY(evaluator_open(context, rows, (MetricList){&metric, 1}, FOR_RESAMPLING, &evaluator));
    }
    return infer(context, method, &statistic, &design, result);
}

typedef struct Minority {
    const int32_t *classes;
    int32_t commonest;
} Minority;

static void mark_minority(const void *source, size_t first, size_t count, double *values) {
    const Minority *minority = source;
    for (size_t i = 0; i < count; i++) {
        values[i] = minority->classes[first + i] == minority->commonest ? NAN : 1;
    }
}

/* Lowers `*count` to the independent rows outside a class, which may be MISSING_CODE. */
static Status count_outside(Context *context, const Batch *batch, int32_t label, double *count) {
    const Target *target = &batch->predictions->actual;
    const Minority minority = {target->classes, label};
    MeanSample sample = sample_of_rows(batch->predictions);
    sample.values = target->values;
    if (target->values == NULL || batch->class_sizes != NULL) {
        sample.fill = mark_minority;
        sample.source = &minority;
    }
    SampleSummary summary;
    TRY(summarise_sample(context, sample, VARIANCE_SANDWICH, NULL, &summary));
    *count = fmin(*count, summary.effective_count);
    return ASSAY_OK;
}

/* The independent rows that a metric rests on. Where it sets classes against each other, these are
 * the rows outside the commonest class: of two classes, the smaller. */
static Status supporting_count(Context *context, const Batch *batch, const Statistic *statistic,
                               double *count) {
    *count = INFINITY;
    if (statistic->balanced == NULL) {
        return count_outside(context, batch, MISSING_CODE, count);
    }
    const double *shares = NULL;
    TRY(class_shares(context->arena, batch->predictions, &shares));
    int32_t first = 0; /* and last, of those that tie as the commonest */
    int32_t last = 0;
    size_t occurring = 0;
    for (int32_t label = 0; label < (int32_t)statistic->target->class_count; label++) {
        first = shares[label] > shares[first] ? label : first;
        last = shares[label] >= shares[last] ? label : last;
        occurring += shares[label] > 0;
    }
    TRY(count_outside(context, batch, occurring > 1 ? first : MISSING_CODE, count));
    return last == first ? ASSAY_OK : count_outside(context, batch, last, count);
}

static Status widen_if_certain(Context *context, Batch *batch, const Statistic *statistic,
                               Inference *result) {
    Estimate *estimate = &result->estimate;
    const double range = statistic->scale.maximum - statistic->scale.minimum;
    if (!(estimate->high - estimate->low <= (isfinite(range) ? NO_WIDTH * range : 0))) {
        return ASSAY_OK;
    }
    if (statistic->properties & IS_RATE) {
        return infer_rate(context, batch, statistic->metric, result);
    }
    double count = 0;
    TRY(supporting_count(context, batch, statistic, &count));
    *estimate = interval_without_spread(estimate->value, count, statistic->scale, context->level,
                                        estimate->method);
    return ASSAY_OK;
}

/* A metric's interval on independent rows allows for what a small sample lacks, such as any row in
 * one cell of the confusion table. Dependence makes up for none of that. */
static Status hold_independent_interval(Context *context, const Statistic *statistic,
                                        const SamplingDesign *design, Inference *result) {
    if (!(result->estimate.low < result->estimate.high) ||
        !(statistic->properties & HAS_INFLUENCE)) {
        return ASSAY_OK;
    }
    const SamplingDesign independent = {.weights = design->weights};
    Inference found;
    TRY(infer(context, choose_method(NULL, statistic, &independent), statistic, &independent,
              &found));
    result->estimate.low = fmin(result->estimate.low, found.estimate.low);
    result->estimate.high = fmax(result->estimate.high, found.estimate.high);
    return ASSAY_OK;
}

static bool is_taken_as_mean(const Batch *batch, const Method *method, const Metric *metric) {
    return (method->abilities & TAKES_MEAN) &&
           (metric_statistic(batch->predictions, metric).properties & (IS_MEAN | IS_RATE));
}

static Status infer_metric(Context *context, Batch *batch, const Metric *metric,
                           Inference *result) {
    const Method *method = result->method;
    Statistic statistic = metric_statistic(batch->predictions, metric);
    statistic.evaluator = &batch->analytic;
    statistic.class_sizes = batch->class_sizes;
    const char *fault = metric_domain_fault(metric, batch->predictions);
    if (fault != NULL) {
        *result = inference_undefined(method, fault);
        return ASSAY_OK;
    }
    if (is_taken_as_mean(batch, method, metric)) {
        if (statistic.properties & IS_RATE) {
            return infer_rate(context, batch, metric, result);
        }
        TRY(infer_mean_loss(context, batch, method, &statistic, result));
    } else if (method->abilities & DRAWS_RESAMPLES) {
        TRY(infer_resampled(context, batch, method, metric, result));
    } else {
        TRY(infer(context, method, &statistic, &batch->design, result));
        TRY(method == &cr2_interval || method == &long_run_interval
                ? hold_independent_interval(context, &statistic, &batch->design, result)
                : ASSAY_OK);
    }
    return widen_if_certain(context, batch, &statistic, result);
}

/* At most one kind of bootstrap is among those that share resamples, since a named one fits all. */
static Status infer_batch(Context *context, Batch batch, MetricList metrics, Inference *results) {
    MetricList resampled = {0};
    MetricList analytic = {0};
    NEW(context->arena, resampled.items, metrics.count);
    NEW(context->arena, analytic.items, metrics.count);
    for (size_t index = 0; index < metrics.count; index++) {
        const Metric *metric = metrics.items[index];
        if (metric->type->need != batch.need) {
            continue;
        }
        const Method *method = NULL;
        TRY(choose(context, &batch, metric, &method));
        results[index] = inference_undefined(method, NULL);
        const bool draws = method->abilities & DRAWS_RESAMPLES;
        if ((metric_has_influence(metric) || !draws) && !is_taken_as_mean(&batch, method, metric)) {
            MetricList *list = draws ? &resampled : &analytic;
            list->items[list->count++] = metric;
        }
    }
    if (resampled.count > 0) {
        TRY(share_resamples(context, &batch, resampled));
    }
    if (batch.request.evaluator != NULL) {
        batch.analytic = *batch.request.evaluator;
    } else {
        TRY(evaluator_open(context, batch.predictions, analytic, FOR_ANALYSIS, &batch.analytic));
    }
    for (size_t index = 0; index < metrics.count; index++) {
        if (metrics.items[index]->type->need == batch.need) {
            TRY(infer_metric(context, &batch, metrics.items[index], &results[index]));
        }
    }
    return ASSAY_OK;
}

Status infer_metrics(Context *context, const ModelPredictions *predictions, MetricList metrics,
                     IntervalRequest request, Inference *results) {
    request.resamples = request.resamples > 0 ? request.resamples : DEFAULT_RESAMPLES;
    Batch batch = {.predictions = predictions,
                   .design = design_of_rows(predictions),
                   .request = request,
                   .rows = *predictions};
    const ArenaMark mark = arena_mark(context->arena);
    if (predictions->actual.kind == TARGET_CLASSES) {
        TRY(class_sizes(context->arena, predictions, &batch.class_sizes));
    }
    const ArenaMark batch_mark = arena_mark(context->arena);
    for (batch.need = NEEDS_CLASSES; batch.need <= NEEDS_VALUES; batch.need++) {
        TRY(infer_batch(context, batch, metrics, results));
        arena_rewind(context->arena, batch_mark);
    }
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}
