/* Tests of a metric that is no mean of rows: DeLong's, the delta method and the paired bootstrap.
 * Each model is measured once, and a pair takes one pass over what that leaves. */
#include "infer/tests/tests.h"

#include "base/moments.h"
#include "base/parallel.h"
#include "infer/interval.h"
#include "infer/interval/bootstrap.h"
#include "infer/interval/resample.h"
#include <math.h>

/* Resampling takes about a tenth of a second a model at this many rows. */
enum { MAX_QUICK_ROWS = 5000 };

/* A difference or an error below this share of the metric's values comes of rounding. */
static const double ROUNDING = 1e-13;

bool bootstrap_is_wanted(const ComparisonData *data) {
    const Predictions *predictions = data->predictions;
    const bool sorts_each_class =
        data->metric->type->need == NEEDS_SCORES && !has_positive_class(&predictions->actual);
    const size_t passes = sorts_each_class ? predictions->actual.class_count : 1;
    return data->options.resamples > 0 || predictions->row_count * passes <= MAX_QUICK_ROWS;
}

typedef struct Measuring {
    const ComparisonData *data;
    size_t resamples; /* 0 for influence values */
    MeasuredModel *models;
    double **kept; /* by model: its influence values or replicates */
} Measuring;

/* DeLong's variance divides by one less than each class's rows, and a mean's by one less than all
 * rows. These factors on the influence values turn the second into the first. */
static void find_delong_factors(const ModelPredictions *predictions, double factors[2]) {
    const double rows = (double)predictions->count;
    size_t ones = 0;
    for (size_t row = 0; row < predictions->count; row++) {
        ones += (size_t)predictions->actual.classes[row];
    }
    const double sizes[] = {rows - (double)ones, (double)ones};
    for (size_t label = 0; label < 2; label++) {
        factors[label] = sqrt(sizes[label] / (sizes[label] - 1) * (rows - 1) / rows);
    }
}

static bool is_plain_auc(const Metric *metric, const ModelPredictions *predictions) {
    return metric->type->interval == BY_DELONG && predictions->actual.class_count == 2 &&
           predictions->weights == NULL && predictions->clusters == NULL;
}

static Status keep_influence(Context *context, const MetricEvaluator *evaluator,
                             double *influence) {
    const Metric *metric = evaluator->metrics.items[0];
    const ModelPredictions *predictions = evaluator->predictions;
    MeanSample sample;
    TRY(evaluator_influence(context, evaluator, metric, &sample));
    if (is_plain_auc(metric, predictions)) {
        double factors[2];
        find_delong_factors(predictions, factors);
        for (size_t row = 0; row < sample.count; row++) {
            influence[row] = sample.values[row] * factors[predictions->actual.classes[row]];
        }
        return ASSAY_OK;
    }
    for (size_t first = 0; first < sample.count; first += BLOCK_ROWS) {
        (void)sample_block(&sample, first, influence + first);
    }
    return ASSAY_OK;
}

/* Every model draws from the same streams, which pairs their replicates. */
static Status keep_replicates(Context *context, const MetricEvaluator *evaluator, size_t resamples,
                              double *replicates) {
    Resampler resampler;
    int32_t *counts;
    TRY(resampler_open(context->arena, evaluator->predictions, NULL, false, &resampler));
    NEW_UNSET(context->arena, counts, evaluator->predictions->count);
    for (size_t draw = 0; draw < resamples; draw++) {
        TRY(progress_poll(context));
        Random random = random_stream(context->seed, "paired bootstrap", draw);
        resampler_draw(&resampler, &random, counts);
        TRY(evaluator_recount(context, evaluator, counts, &replicates[draw]));
    }
    return ASSAY_OK;
}

static Status measure_model(Context *context, void *shared, size_t index) {
    const Measuring *job = shared;
    MeasuredModel *model = &job->models[index];
    const Metric *metric = job->data->metric;
    const ModelPredictions predictions = model_predictions(job->data->predictions, index);
    MetricEvaluator evaluator;
    const IntervalOptions options = {.method = job->data->options.interval,
                                     .resamples = (int64_t)job->data->options.resamples,
                                     .evaluator = &evaluator};
    Measurement found;
    TRY(evaluator_open(context, &predictions, (MetricList){&metric, 1}, FOR_RESAMPLING,
                       &evaluator));
    TRY(evaluator_measure(context, &evaluator, metric, &found));
    TRY(estimate_on_rows(context, &predictions, evaluator.metrics, &options, &model->estimate));
    model->untestable = found.reason != NULL ? found.reason : found.no_interval;
    if (model->untestable != NULL) {
        return ASSAY_OK;
    }
    if (job->resamples > 0) {
        model->replicates = job->kept[index];
        model->replicate_count = job->resamples;
        return keep_replicates(context, &evaluator, job->resamples, job->kept[index]);
    }
    model->influence = job->kept[index];
    return keep_influence(context, &evaluator, job->kept[index]);
}

static Status measure_models(Context *context, ComparisonData *data, size_t resamples) {
    const Predictions *predictions = data->predictions;
    Measuring job = {.data = data, .resamples = resamples};
    NEW(context->arena, job.models, predictions->model_count);
    NEW(context->arena, job.kept, predictions->model_count);
    for (size_t model = 0; model < predictions->model_count; model++) {
        NEW_UNSET(context->arena, job.kept[model],
                  resamples > 0 ? resamples : predictions->row_count);
    }
    data->measured = job.models;
    return parallel_for(context, predictions->model_count, measure_model, &job);
}

Status prepare_influence(Context *context, ComparisonData *data) {
    return data->metric != NULL ? measure_models(context, data, 0) : ASSAY_OK;
}

static Status prepare_replicates(Context *context, ComparisonData *data) {
    return measure_models(context, data, resamples_or(&data->options, DEFAULT_RESAMPLES));
}

typedef struct MeasuredPair {
    const MeasuredModel *a;
    const MeasuredModel *b;
} MeasuredPair;

static void fill_influence_gaps(const void *source, size_t first, size_t count, double *values) {
    const MeasuredPair *pair = source;
    for (size_t i = 0; i < count; i++) {
        values[i] = pair->a->influence[first + i] - pair->b->influence[first + i];
    }
}

/* Resampling G units understates the variance by (G - 1) / G, which matters for few clusters. */
static Status bootstrap_error(Context *context, MeasuredPair pair, MeanError *spread) {
    const size_t count = pair.a->replicate_count;
    double *gaps;
    NEW_UNSET(context->arena, gaps, count);
    for (size_t draw = 0; draw < count; draw++) {
        gaps[draw] = pair.a->replicates[draw] - pair.b->replicates[draw];
    }
    const Moments moments = moments_of(gaps, count);
    spread->error = moments.deviation * sqrt(1 + 1 / spread->df);
    if (2 * moments.count < count) {
        spread->reason = "the metric is undefined in most resamples";
    } else if (moments.count < 2) {
        spread->reason = "a test needs two resamples or more";
    }
    return ASSAY_OK;
}

static Status find_spread(Context *context, const Samples *samples, const Test *test,
                          MeasuredPair pair, MeanError *spread) {
    spread->reason = pair.a->untestable != NULL ? pair.a->untestable : pair.b->untestable;
    if (spread->reason != NULL) {
        return ASSAY_OK;
    }
    MeanSample gaps = task_sample(samples, NULL);
    if (pair.a->replicates != NULL) {
        TRY(mean_error(context, &gaps, spread)); /* for the count of units */
        return spread->reason == NULL ? bootstrap_error(context, pair, spread) : ASSAY_OK;
    }
    gaps.fill = fill_influence_gaps;
    gaps.source = &pair;
    return error_of_tasks(context, samples, test, gaps, spread);
}

static const char *method_of(const Samples *samples, MeasuredPair pair) {
    const bool has_clusters = samples->clusters != NULL;
    if (pair.a->replicates != NULL) {
        return has_clusters ? "cluster-bootstrap-error" : "bootstrap-error";
    }
    if (samples->data->metric->type->interval == BY_DELONG) {
        return has_clusters ? "cluster-delong" : "delong";
    }
    return has_clusters ? "cluster-delta" : "delta";
}

Status run_measured(Context *context, const Samples *samples, TestResult *result) {
    const MeasuredPair pair = {&samples->data->measured[samples->a_model],
                               &samples->data->measured[samples->b_model]};
    const double a = pair.a->estimate.value;
    const double b = pair.b->estimate.value;
    const double slack = ROUNDING * fmax(fabs(a), fabs(b));
    const double difference = fabs(a - b) <= slack ? 0 : a - b;
    MeanError spread;
    TRY(find_spread(context, samples, result->test, pair, &spread));
    if (spread.reason != NULL) {
        *result = test_undefined(result->test, spread.reason);
        result->difference.value = result->direction = difference;
        return ASSAY_OK;
    }
    const bool is_normal = result->test == &delong_test && samples->clusters == NULL;
    const StudentMean estimate = {.method =
                                      result->test == &cr2_test ? "cr2" : method_of(samples, pair),
                                  .mean = difference,
                                  .standard_error = spread.error <= slack ? 0 : spread.error,
                                  .df = is_normal ? (double)INFINITY : spread.df};
    student_conclude(estimate, samples->scale, context->level, result);
    result->resamples = pair.a->replicate_count;
    return ASSAY_OK;
}

const Test delong_test = {
    .entry = {.name = "delong", .summary = "two AUCs on the same rows; the default for AUC"},
    .title = "DeLong test",
    .source = "DeLong et al. 1988",
    .abilities = FOR_AUC | FOR_WEIGHTS | FOR_CLUSTERS,
    .prepare = prepare_influence,
    .run = run_measured,
};

const Test bootstrap_test = {
    .entry = {.name = "bootstrap",
              .summary = "resamples the rows; the default for metrics such as f1, on few rows"},
    .title = "paired bootstrap test",
    .abilities = FOR_METRICS | FOR_WEIGHTS | FOR_CLUSTERS,
    .prepare = prepare_replicates,
    .run = run_measured,
};

const Test delta_test = {
    .entry = {.name = "delta",
              .summary = "the bootstrap's analytic form, which takes its place on many rows"},
    .title = "paired delta-method test",
    .abilities = FOR_METRICS | FOR_WEIGHTS | FOR_CLUSTERS,
    .prepare = prepare_influence,
    .run = run_measured,
};
