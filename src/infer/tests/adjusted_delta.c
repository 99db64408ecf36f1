/* The delta method's test for a metric of predicted classes, such as F1, where a class may be rare.
 * If two models happen to agree on its few rows, the standard error misses that they could differ
 * there. So pseudo-rows on which they disagree are added, as is done for two paired rates:
 * se^2 + 1.5 s^2, for the most s that one row's prediction moves the metric. That step to other
 * metrics is assay's own. O(n). */
#include "infer/tests/tests.h"

#include "base/sort.h"
#include <math.h>
#include <string.h>

enum { MAX_CLASSES_TRIED = 10 };

/* Agresti and Min (2005) add 1, and Bonett and Price (2012) 2, which cost much of the power. */
static const double PSEUDO_DISAGREEMENTS = 1.5;

typedef struct Flipping {
    const Metric *metric;
    ModelPredictions predictions; /* its classes are `classes` */
    int32_t *classes;
} Flipping;

static Status measure(Context *context, const Flipping *flipping, double *value) {
    const ArenaMark mark = arena_mark(context->arena);
    Estimate found;
    const Metric *metric = flipping->metric;
    TRY(metrics_measure(context, &flipping->predictions, (MetricList){&metric, 1}, &found));
    arena_rewind(context->arena, mark);
    *value = found.value;
    return ASSAY_OK;
}

/* The metric once a right prediction of `label` becomes `other`; or if there is none, once the
 * wrong one that names the first class is put right. */
static Status measure_flipped(Context *context, const Flipping *flipping, int32_t label,
                              int32_t other, double *value) {
    int32_t *classes = flipping->classes;
    size_t chosen = SIZE_MAX;
    for (size_t row = 0; row < flipping->predictions.count; row++) {
        if (flipping->predictions.actual.classes[row] == label &&
            (chosen == SIZE_MAX || classes[row] == label ||
             (classes[chosen] != label && classes[row] < classes[chosen]))) {
            chosen = row;
        }
    }
    const int32_t given = classes[chosen];
    classes[chosen] = given == label ? other : label;
    TRY(measure(context, flipping, value));
    classes[chosen] = given;
    return ASSAY_OK;
}

/* `labels` are the classes that have rows, rarest first. A slip is to the commonest other one. */
static Status find_step(Context *context, const Flipping *flipping, const int32_t *labels,
                        size_t count, double *step) {
    double value;
    TRY(measure(context, flipping, &value));
    for (size_t place = 0; count > 1 && place < count && place < MAX_CLASSES_TRIED; place++) {
        double flipped;
        TRY(measure_flipped(context, flipping, labels[place],
                            labels[place + 1 < count ? count - 1 : count - 2], &flipped));
        *step = fmax(*step, fabs(flipped - value));
    }
    return progress_poll(context);
}

static Status find_steps(Context *context, ComparisonData *data) {
    const Predictions *predictions = data->predictions;
    const size_t count = predictions->actual.class_count;
    double *steps;
    double *sizes;
    int32_t *labels;
    Flipping flipping = {.metric = data->metric};
    NEW(context->arena, steps, predictions->model_count);
    NEW(context->arena, sizes, count);
    NEW(context->arena, labels, count);
    NEW_UNSET(context->arena, flipping.classes, predictions->row_count);
    for (size_t row = 0; row < predictions->row_count; row++) {
        sizes[predictions->actual.classes[row]]++;
    }
    TRY(sort_order(context->arena, sizes, count, labels));
    size_t empty = 0;
    while (empty < count && sizes[labels[empty]] == 0) {
        empty++;
    }
    for (size_t model = 0; model < predictions->model_count; model++) {
        flipping.predictions = model_predictions(predictions, model);
        memcpy(flipping.classes, flipping.predictions.model.classes,
               predictions->row_count * sizeof *flipping.classes);
        flipping.predictions.model.classes = flipping.classes;
        TRY(find_step(context, &flipping, labels + empty, count - empty, &steps[model]));
    }
    data->steps = steps;
    return ASSAY_OK;
}

static Status compute_adjusted_delta(Context *context, const Statistic *pair,
                                     const SamplingDesign *design, Inference *result) {
    const double step = fmax(pair->data->steps[pair->a_model], pair->data->steps[pair->b_model]);
    SampleSummary summary;
    TRY(pair->type->summarise(context, pair, design, VARIANCE_SANDWICH, &summary));
    summary.standard_error = hypot(summary.standard_error, sqrt(PSEUDO_DISAGREEMENTS) * step);
    summary.name = result->method->entry.name;
    student_conclude(summary, pair->scale, context->level, result);
    return ASSAY_OK;
}

static Misfit applies_to_classes(const Method *test, const Statistic *difference,
                                 const SamplingDesign *design) {
    const Misfit misfit = applies_as_able(test, difference, design);
    if (misfit != FITS || difference->metric->type->need != NEEDS_CLASSES) {
        return misfit != FITS ? misfit : MISFIT_NEEDS_CLASSES;
    }
    return design->weights != NULL    ? MISFIT_WEIGHTS
           : design->clusters != NULL ? MISFIT_CLUSTERS
                                      : FITS;
}

const Method adjusted_delta_test = {
    .entry = {.name = "adjusted-delta",
              .summary = "delta, allowing for a rare class; the default for metrics such as f1"},
    .title = "adjusted delta-method test",
    .abilities = FOR_METRICS,
    .prepare = find_steps,
    .applies = applies_to_classes,
    .compute = compute_adjusted_delta,
};
