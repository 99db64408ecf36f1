/* Measuring with any metric: a mean of row values here, and the others by their families. */
#include "metric/gauge.h"

#include <math.h>

MeanSample outcomes_sample(const Outcomes *outcomes) {
    MeanSample sample = {.count = outcomes->count, .weights = outcomes->weights};
    if (outcomes->clusters != NULL) {
        sample.clusters = outcomes->clusters->codes;
        sample.cluster_count = outcomes->clusters->level_count;
    }
    return sample;
}

typedef struct Terms {
    const Outcomes *outcomes;
    const Metric *metric;
    double shrink;
    double factor;
} Terms;

static void fill_terms(const void *source, size_t first, size_t count, double *values) {
    const Terms *terms = source;
    terms->metric->row_values(terms->outcomes, first, count, values);
}

static void fill_squares(const void *source, size_t first, size_t count, double *values) {
    const Terms *terms = source;
    fill_terms(source, first, count, values);
    for (size_t i = 0; i < count; i++) {
        values[i] = (values[i] * terms->shrink) * (values[i] * terms->shrink) * terms->factor;
    }
}

static Status terms_new(Context *context, const Outcomes *outcomes, const Metric *metric,
                        MeanSample *sample, Terms **made) {
    Terms *terms = NULL;
    NEW(context->arena, terms, 1);
    *terms = (Terms){outcomes, metric, 1, 1};
    *sample = outcomes_sample(outcomes);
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

Status metric_terms(Context *context, const Outcomes *outcomes, const Metric *metric,
                    MeanSample *sample, double *unit) {
    Terms *terms = NULL;
    TRY(terms_new(context, outcomes, metric, sample, &terms));
    *unit = 1 / terms->shrink;
    return ASSAY_OK;
}

static bool has_weight(const Outcomes *outcomes) {
    for (size_t row = 0; row < outcomes->count; row++) {
        if (weight_at(outcomes->weights, row) > 0) {
            return true;
        }
    }
    return false;
}

/* The family's place in the gauge, or the first free one. */
static size_t place_of(const Gauge *gauge, const Family *family) {
    size_t place = 0;
    while (place + 1 < MOST_FAMILIES && gauge->families[place] != NULL &&
           gauge->families[place] != family) {
        place++;
    }
    return place;
}

Status gauge_open(Context *context, const Outcomes *outcomes, MetricList metrics, GaugeUse use,
                  Gauge *gauge) {
    *gauge = (Gauge){.outcomes = outcomes, .metrics = metrics, .has_weight = has_weight(outcomes)};
    const DigestRequest request = {.outcomes = outcomes, .use = use, .metrics = metrics};
    for (size_t index = 0; index < metrics.count; index++) {
        TRY(metric_check(context, metrics.items[index], outcomes));
        const Family *family = metrics.items[index]->family;
        const size_t place = place_of(gauge, family);
        if (family != NULL && gauge->has_weight && gauge->families[place] == NULL) {
            gauge->families[place] = family;
            TRY(family->digest(context, &request, &gauge->digests[place]));
        }
    }
    return ASSAY_OK;
}

const void *gauge_digest(const Gauge *gauge, const Metric *metric) {
    return metric->family == NULL ? NULL : gauge->digests[place_of(gauge, metric->family)];
}

static Status measure_mean(Context *context, const Outcomes *outcomes, const Metric *metric,
                           Measurement *found) {
    MeanSample sample;
    SampleSums sums;
    double unit = 1;
    TRY(metric_terms(context, outcomes, metric, &sample, &unit));
    TRY(sample_sums(context, &sample, &sums));
    found->value = metric->is_root_mean_square ? unit * sqrt(sums.mean) : sums.mean;
    found->reason = sums.reason;
    return ASSAY_OK;
}

Status gauge_measure(Context *context, const Gauge *gauge, const Metric *metric,
                     Measurement *found) {
    *found = (Measurement){.value = NAN, .variance = NAN};
    if (!gauge->has_weight) {
        found->reason =
            gauge->outcomes->count == 0 ? "there are no rows" : "every row has weight 0";
        return ASSAY_OK;
    }
    TRY(metric->family == NULL
            ? measure_mean(context, gauge->outcomes, metric, found)
            : metric->family->measure(context, gauge_digest(gauge, metric), metric, found));
    if (found->reason == NULL && !isfinite(found->value)) {
        found->reason = "the values are too large to represent";
    }
    /* Rounding can step over an end of the range. */
    found->value = found->reason != NULL
                       ? (double)NAN
                       : fmin(fmax(found->value, metric->minimum), metric->maximum) + 0.0;
    return ASSAY_OK;
}

Status gauge_influence(Context *context, const Gauge *gauge, const Metric *metric,
                       MeanSample *sample) {
    if (metric->family != NULL) {
        *sample = outcomes_sample(gauge->outcomes);
        return metric->family->influence(context, gauge_digest(gauge, metric), metric, sample);
    }
    Terms *terms = NULL;
    TRY(terms_new(context, gauge->outcomes, metric, sample, &terms));
    if (metric->is_root_mean_square) {
        SampleSums sums;
        TRY(sample_sums(context, sample, &sums));
        terms->factor = sums.mean > 0 ? 0.5 / sqrt(sums.mean) / terms->shrink : 0;
    }
    return ASSAY_OK;
}

Status gauge_recount(Context *context, const Gauge *gauge, const int32_t *counts, double *values) {
    const ArenaMark mark = arena_mark(context->arena);
    Outcomes outcomes = *gauge->outcomes;
    double *weights = NULL;
    NEW_UNSET(context->arena, weights, outcomes.count);
    for (size_t row = 0; row < outcomes.count; row++) {
        weights[row] = weight_at(outcomes.weights, row) * counts[row];
    }
    outcomes.weights = weights;
    Gauge again = *gauge;
    again.outcomes = &outcomes;
    again.has_weight = has_weight(&outcomes);
    for (size_t place = 0; place < MOST_FAMILIES && gauge->families[place] != NULL; place++) {
        const DigestRequest request = {&outcomes, FOR_VALUES, gauge->digests[place], counts,
                                       gauge->metrics};
        TRY(gauge->families[place]->digest(context, &request, &again.digests[place]));
    }
    for (size_t index = 0; index < gauge->metrics.count; index++) {
        Measurement found;
        TRY(gauge_measure(context, &again, gauge->metrics.items[index], &found));
        values[index] = found.value;
    }
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}

void measurement_add_notes(Context *context, const Outcomes *outcomes, const Metric *metric,
                           Measurement found) {
    if (found.caveat != NULL) {
        add_note(context, "undefined-metric", "%s", found.caveat);
    }
    if (metric->add_notes != NULL) {
        metric->add_notes(context, outcomes);
    }
}
