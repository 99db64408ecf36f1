/* Measuring with any metric: a mean of row values here, and the others by their families. */
#include "metric/evaluator.h"

#include <math.h>

MeanSample sample_of_rows(const ModelPredictions *predictions) {
    MeanSample sample = {.count = predictions->count, .weights = predictions->weights};
    if (predictions->clusters != NULL) {
        sample.clusters = predictions->clusters->codes;
        sample.cluster_count = predictions->clusters->level_count;
    }
    return sample;
}

typedef struct Terms {
    const ModelPredictions *predictions;
    const Metric *metric;
    double shrink;
    double factor;
} Terms;

static void fill_terms(const void *source, size_t first, size_t count, double *values) {
    const Terms *terms = source;
    terms->metric->row_values(terms->predictions, first, count, values);
}

static void fill_squares(const void *source, size_t first, size_t count, double *values) {
    const Terms *terms = source;
    fill_terms(source, first, count, values);
    for (size_t i = 0; i < count; i++) {
        values[i] = (values[i] * terms->shrink) * (values[i] * terms->shrink) * terms->factor;
    }
}

static Status terms_new(Context *context, const ModelPredictions *predictions, const Metric *metric,
                        MeanSample *sample, Terms **made) {
    Terms *terms = NULL;
    NEW(context->arena, terms, 1);
    *terms = (Terms){predictions, metric, 1, 1};
    *sample = sample_of_rows(predictions);
    sample->fill = fill_terms;
    sample->source = *made = terms;
    if (metric->is_root_mean_square) {
        SampleSums sums;
        TRY(sample_sums(context, sample, &sums));
        terms->shrink = 1 / sums.unit;
        sample->fill = fill_squares;
    }
    return ASSAY_OK;
}

Status metric_terms(Context *context, const ModelPredictions *predictions, const Metric *metric,
                    MeanSample *sample, double *unit) {
    Terms *terms = NULL;
    TRY(terms_new(context, predictions, metric, sample, &terms));
    *unit = 1 / terms->shrink;
    return ASSAY_OK;
}

static bool has_weight(const ModelPredictions *predictions) {
    for (size_t row = 0; row < predictions->count; row++) {
        if (weight_at(predictions->weights, row) > 0) {
            return true;
        }
    }
    return false;
}

/* The family's place in the evaluator, or the first free one. */
static size_t place_of(const MetricEvaluator *evaluator, const Family *family) {
    size_t place = 0;
    while (place + 1 < MAX_FAMILIES && evaluator->families[place] != NULL &&
           evaluator->families[place] != family) {
        place++;
    }
    return place;
}

Status evaluator_open(Context *context, const ModelPredictions *predictions, MetricList metrics,
                      EvaluatorUse use, MetricEvaluator *evaluator) {
    *evaluator = (MetricEvaluator){
        .predictions = predictions, .metrics = metrics, .has_weight = has_weight(predictions)};
    const DigestRequest request = {.predictions = predictions, .use = use, .metrics = metrics};
    for (size_t index = 0; index < metrics.count; index++) {
        TRY(metric_check(context, metrics.items[index], predictions));
        const Family *family = metrics.items[index]->family;
        const size_t place = place_of(evaluator, family);
        if (family != NULL && evaluator->has_weight && evaluator->families[place] == NULL) {
            evaluator->families[place] = family;
            TRY(family->digest(context, &request, &evaluator->digests[place]));
        }
    }
    return ASSAY_OK;
}

const void *evaluator_digest(const MetricEvaluator *evaluator, const Metric *metric) {
    return metric->family == NULL ? NULL : evaluator->digests[place_of(evaluator, metric->family)];
}

static Status measure_mean(Context *context, const ModelPredictions *predictions,
                           const Metric *metric, Measurement *found) {
    MeanSample sample;
    SampleSums sums;
    double unit = 1;
    TRY(metric_terms(context, predictions, metric, &sample, &unit));
    TRY(sample_sums(context, &sample, &sums));
    found->value = metric->is_root_mean_square ? unit * sqrt(sums.mean) : sums.mean;
    found->reason = sums.reason;
    return ASSAY_OK;
}

Status evaluator_measure(Context *context, const MetricEvaluator *evaluator, const Metric *metric,
                         Measurement *found) {
    *found = (Measurement){.value = NAN, .variance = NAN};
    if (!evaluator->has_weight) {
        found->reason =
            evaluator->predictions->count == 0 ? "there are no rows" : "every row has weight 0";
        return ASSAY_OK;
    }
    TRY(metric->family == NULL
            ? measure_mean(context, evaluator->predictions, metric, found)
            : metric->family->measure(context, evaluator_digest(evaluator, metric), metric, found));
    if (found->reason == NULL && !isfinite(found->value)) {
        found->reason = "the values are too large to represent";
    }
    /* Rounding can step over an end of the range. */
    found->value = found->reason != NULL
                       ? (double)NAN
                       : fmin(fmax(found->value, metric->minimum), metric->maximum) + 0.0;
    return ASSAY_OK;
}

Status evaluator_influence(Context *context, const MetricEvaluator *evaluator, const Metric *metric,
                           MeanSample *sample) {
    if (metric->family != NULL) {
        *sample = sample_of_rows(evaluator->predictions);
        return metric->family->influence(context, evaluator_digest(evaluator, metric), metric,
                                         sample);
    }
    Terms *terms = NULL;
    TRY(terms_new(context, evaluator->predictions, metric, sample, &terms));
    if (metric->is_root_mean_square) {
        SampleSums sums;
        TRY(sample_sums(context, sample, &sums));
        terms->factor = sums.mean > 0 ? 0.5 / sqrt(sums.mean) / terms->shrink : 0;
    }
    return ASSAY_OK;
}

Status evaluator_recount(Context *context, const MetricEvaluator *evaluator, const int32_t *counts,
                         double *values) {
    const ArenaMark mark = arena_mark(context->arena);
    ModelPredictions predictions = *evaluator->predictions;
    double *weights = NULL;
    NEW_UNSET(context->arena, weights, predictions.count);
    for (size_t row = 0; row < predictions.count; row++) {
        weights[row] = weight_at(predictions.weights, row) * counts[row];
    }
    predictions.weights = weights;
    MetricEvaluator again = *evaluator;
    again.predictions = &predictions;
    again.has_weight = has_weight(&predictions);
    for (size_t place = 0; place < MAX_FAMILIES && evaluator->families[place] != NULL; place++) {
        const DigestRequest request = {&predictions, FOR_VALUES, evaluator->digests[place], counts,
                                       evaluator->metrics};
        TRY(evaluator->families[place]->digest(context, &request, &again.digests[place]));
    }
    for (size_t index = 0; index < evaluator->metrics.count; index++) {
        Measurement found;
        TRY(evaluator_measure(context, &again, evaluator->metrics.items[index], &found));
        values[index] = found.value;
    }
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}

void measurement_add_notes(Context *context, const ModelPredictions *predictions,
                           const Metric *metric, Measurement found) {
    if (found.caveat != NULL) {
        add_note(context, NOTE_UNDEFINED_METRIC, "%s", found.caveat);
    }
    if (metric->add_notes != NULL) {
        metric->add_notes(context, predictions);
    }
}
