/* The percentile interval, and the bias-corrected and accelerated one (Efron 1987). */
#include "infer/interval/bootstrap.h"

#include "base/bootstrap.h"
#include "base/cxx.h"
#include "base/sort.h"
#include "infer/interval/mean.h"
#include "infer/interval/resample.h"
#include "metric/confusion.h"

#include <math.h>

/* The work of one resample, counted in plain rows. */
enum { QUICK_WORK = 5000, CELL_WORK = 10, CLASS_WORK = 10, SORTED_ROW_WORK = 4 };
enum { MAX_TABLE_CLASSES = 1000 };

/* Replicates this close to the value, relative to their range, tie with it. */
static const double TIE = 1e-10;

static Status collapse_to_cells(Context *context, const ModelPredictions *predictions,
                                BootstrapRows *rows) {
    const size_t class_count = predictions->actual.class_count;
    Confusion table;
    TRY(confusion_table(context, predictions, &table));
    size_t count = 0;
    for (size_t cell = 0; cell < class_count * class_count; cell++) {
        count += table.cells[cell] > 0;
    }
    if (count * CELL_WORK > predictions->count) {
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
    rows->predictions.count = count;
    rows->predictions.weights = weights;
    rows->predictions.actual.classes = columns;
    rows->predictions.model =
        (ModelOutputs){.name = predictions->model.name, .classes = columns + count};
    rows->copies = columns + 2 * count;
    return ASSAY_OK;
}

Status bootstrap_rows(Context *context, const ModelPredictions *predictions, MetricNeed need,
                      BootstrapRows *rows) {
    const size_t class_count = predictions->actual.class_count;
    *rows = (BootstrapRows){.predictions = *predictions};
    if (need == NEEDS_CLASSES && predictions->weights == NULL && predictions->clusters == NULL &&
        class_count <= MAX_TABLE_CLASSES) {
        TRY(collapse_to_cells(context, predictions, rows));
    }
    size_t work = rows->predictions.count * (rows->copies != NULL ? CELL_WORK : 1);
    if (need == NEEDS_SCORES && !has_positive_class(&predictions->actual)) {
        work *= class_count * SORTED_ROW_WORK;
    }
    rows->is_quick = work + (class_count > 2 ? class_count * CLASS_WORK : 0) <= QUICK_WORK;
    return ASSAY_OK;
}

typedef struct MetricJob {
    MetricEvaluator evaluator;
    MetricEvaluator unweighted; /* of cells, which take their weights from the draws alone */
    Resampler resampler;
    size_t resamples;
    double *replicates; /* [metric][resample] */
} MetricJob;

static Status recount(Context *context, const void *shared, Resample *resample) {
    const MetricJob *job = shared;
    const MetricEvaluator *evaluator =
        job->resampler.copies != NULL ? &job->unweighted : &job->evaluator;
    int32_t *counts = NULL;
    NEW_UNSET(context->arena, counts, evaluator->predictions->count);
    resampler_draw(&job->resampler, &resample->random, counts);
    return evaluator_recount(context, evaluator, counts, resample->values);
}

static Status replicate(Context *context, const BootstrapRows *rows, bool is_bca, MetricJob *job) {
    const MetricList metrics = job->evaluator.metrics;
    bool resample_themselves = !is_bca;
    for (size_t index = 0; index < metrics.count; index++) {
        resample_themselves &= metrics.items[index]->type->stratified_replicates != NULL;
    }
    if (resample_themselves) {
        for (size_t index = 0; index < metrics.count; index++) {
            const MetricInput input = evaluator_input(&job->evaluator, metrics.items[index]);
            TRY(input.metric->type->stratified_replicates(
                context, &input, job->resamples, job->replicates + index * job->resamples));
        }
        return ASSAY_OK;
    }
    if (rows->copies != NULL) {
        ModelPredictions *cells = NULL;
        NEW(context->arena, cells, 1);
        *cells = rows->predictions;
        cells->weights = NULL;
        TRY(evaluator_open(context, cells, metrics, FOR_RESAMPLING, &job->unweighted));
    }
    const Bootstrap bootstrap = {"bootstrap interval", job->resamples, metrics.count, recount, job};
    return bootstrap_run(context, bootstrap, job->replicates);
}

/* A sixth of the skewness of the units' influence, over the root of their number. */
static Status acceleration_of(Context *context, const MetricJob *job, const Metric *metric,
                              double *acceleration) {
    MeanSample sample;
    SampleSums sums;
    TRY(evaluator_influence(context, &job->evaluator, metric, &sample));
    TRY(sample_sums(context, &sample, &sums));
    const size_t unit_count = sample.clusters != NULL ? sample.cluster_count : sample.count;
    double *units = NULL;
    NEW(context->arena, units, unit_count);
    double values[BLOCK_ROWS];
    for (size_t first = 0; first < sample.count; first += BLOCK_ROWS) {
        const size_t count = sample_block(&sample, first, values);
        for (size_t row = first; row < first + count; row++) {
            const double weight = weight_at(sample.weights, row) * sums.lighten;
            const double residual = values[row - first] / sums.unit - sums.mean / sums.unit;
            units[sample.clusters != NULL ? (size_t)sample.clusters[row] : row] +=
                weight > 0 ? weight * residual : 0;
        }
    }
    double squares = 0;
    double cubes = 0;
    for (size_t unit = 0; unit < unit_count; unit++) {
        const double copies = job->resampler.copies == NULL ? 1 : job->resampler.copies[unit];
        const double influence = units[unit] / copies;
        squares += copies * influence * influence;
        cubes += copies * influence * influence * influence;
    }
    *acceleration = squares > 0 ? cubes / (6 * squares * sqrt(squares)) : 0;
    return ASSAY_OK;
}

/* The normal quantile of the share of replicates below the value, ties counting half. */
static double median_bias(const double *sorted, size_t count, double value) {
    const double slack =
        TIE * (sorted_quantile(sorted, count, 0.9) - sorted_quantile(sorted, count, 0.1));
    double below = 0;
    for (size_t i = 0; i < count; i++) {
        below += 0.5 * ((sorted[i] < value - slack) + (sorted[i] <= value + slack));
    }
    return normal_quantile(fmin(fmax(below, 0.5), (double)count - 0.5) / (double)count);
}

double bca_quantile(const double *sorted, size_t count, Bca bca, double z) {
    const double shifted = bca.bias + z;
    const double divisor = 1 - bca.acceleration * shifted;
    return sorted_quantile(sorted, count,
                           divisor > 0 ? normal_cdf(bca.bias + shifted / divisor) : shifted > 0);
}

static Status read_interval(Context *context, const MetricJob *job, size_t index, bool is_bca,
                            Estimate *estimate) {
    const Metric *metric = job->evaluator.metrics.items[index];
    double *sorted = job->replicates + index * job->resamples;
    TRY(sort_numbers(context->arena, sorted, job->resamples));
    size_t count = job->resamples;
    while (count > 0 && isnan(sorted[count - 1])) {
        count--;
    }
    if (2 * count < job->resamples) {
        estimate->reason = "the metric is undefined in most resamples";
        return ASSAY_OK;
    }
    double z = critical_value(context->level, INFINITY);
    if (job->evaluator.predictions->clusters != NULL) { /* they are often few (Hesterberg 2015) */
        const double clusters = (double)job->resampler.unit_count;
        z = critical_value(context->level, clusters - 1) * sqrt(clusters / (clusters - 1));
    }
    double bias = 0;
    double acceleration = 0;
    if (is_bca) {
        bias = median_bias(sorted, count, estimate->value);
        TRY(acceleration_of(context, job, metric, &acceleration));
    }
    *estimate =
        estimate_within(estimate->value, bca_quantile(sorted, count, (Bca){bias, acceleration}, -z),
                        bca_quantile(sorted, count, (Bca){bias, acceleration}, z),
                        metric_scale(metric), estimate->method);
    return ASSAY_OK;
}

Status bootstrap_intervals(Context *context, const BootstrapRows *rows, MetricList metrics,
                           bool is_bca, size_t resamples, Estimate *estimates) {
    const ModelPredictions *predictions = &rows->predictions;
    MetricJob job = {.resamples = resamples};
    TRY(evaluator_open(context, predictions, metrics, FOR_RESAMPLING, &job.evaluator));
    TRY(resampler_open(context->arena, predictions, rows->copies, !is_bca, &job.resampler));
    const UnitSums units = {job.resampler.unit_count, predictions->clusters != NULL, 1, 1, 1};
    const char *too_few = mean_error_of_units(0, 1, units).reason;
    bool is_needed = false;
    for (size_t index = 0; index < metrics.count; index++) {
        Measurement found;
        TRY(evaluator_measure(context, &job.evaluator, metrics.items[index], &found));
        measurement_add_notes(context, predictions, metrics.items[index], found);
        if (metrics.items[index]->type->interval == BY_FOLDED_DELTA) {
            add_note(context, NOTE_BIASED_INTERVAL,
                     "Noise alone raises %s above 0, so its bootstrap interval lies too high for a "
                     "well calibrated model. Leave out ⟦--interval⟧ for one that allows for this.",
                     metrics.items[index]->name);
        }
        const char *reason = found.reason != NULL ? found.reason : found.no_interval;
        estimates[index] = estimate_without_bounds(found.value, is_bca ? "bca" : "bootstrap",
                                                   reason != NULL ? reason : too_few);
        is_needed |= estimates[index].reason == NULL;
    }
    if (!is_needed) {
        return ASSAY_OK;
    }
    NEW_UNSET(context->arena, job.replicates, metrics.count * resamples);
    TRY(replicate(context, rows, is_bca, &job));
    for (size_t index = 0; index < metrics.count; index++) {
        const ArenaMark mark = arena_mark(context->arena);
        if (estimates[index].reason == NULL) {
            TRY(read_interval(context, &job, index, is_bca, &estimates[index]));
        }
        arena_rewind(context->arena, mark);
    }
    return ASSAY_OK;
}
