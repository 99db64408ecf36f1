/* The sandwich estimator, and the choice between it and the others. */
#include "infer/variance.h"

#include <math.h>
#include <string.h>

/* Equal weights give Kish's variance, but for this share of it. */
static const double KISH_ROUNDING = 1e-6;

static void fill_zeros(const void *source, size_t first, size_t count, double *values) {
    (void)source;
    (void)first;
    memset(values, 0, count * sizeof *values);
}

MeanSample design_sample(const SamplingDesign *design, const double *values, size_t count) {
    return (MeanSample){.values = values,
                        .count = count,
                        .weights = design->weights,
                        .clusters = design->clusters,
                        .cluster_count = design->cluster_count,
                        .periods = design->periods,
                        .period_count = design->period_count,
                        .fill = values == NULL ? fill_zeros : NULL};
}

double effective_trials(double share, double kish_count, double variance) {
    const double spread = share * (1 - share);
    const bool is_wider = spread > 0 && variance * kish_count > spread * (1 + KISH_ROUNDING);
    return is_wider ? fmax(spread / variance, 1) : kish_count;
}

static Status sum_clusters(Arena *arena, const MeanSample *sample, const SampleSums *rows,
                           UnitSums *sums) {
    const ArenaMark mark = arena_mark(arena);
    struct {
        double weight;
        double residual;
    } *clusters = NULL;
    NEW(arena, clusters, sample->cluster_count);
    const double shrink = 1 / rows->unit;
    double values[BLOCK_ROWS];
    for (size_t first = 0; first < sample->count; first += BLOCK_ROWS) {
        const size_t count = sample_block(sample, first, values);
        for (size_t i = 0; i < count; i++) {
            const double weight = weight_at(sample->weights, first + i) * rows->lighten;
            if (weight > 0 && !isnan(values[i])) {
                const int32_t cluster = sample->clusters[first + i];
                clusters[cluster].weight += weight;
                clusters[cluster].residual += weight * (values[i] * shrink - rows->mean * shrink);
            }
        }
    }
    *sums = (UnitSums){.are_clusters = true, .weight = rows->weight};
    for (size_t cluster = 0; cluster < sample->cluster_count; cluster++) {
        sums->count += clusters[cluster].weight > 0;
        sums->squared_weights += clusters[cluster].weight * clusters[cluster].weight;
        sums->squared_residuals += clusters[cluster].residual * clusters[cluster].residual;
    }
    arena_rewind(arena, mark);
    return ASSAY_OK;
}

SampleSummary sandwich_of_sums(double mean, double unit, UnitSums sums) {
    const double count = (double)sums.count;
    SampleSummary summary = {.value = mean,
                             .standard_error = NAN,
                             .df = count - 1,
                             .effective_count = sums.weight * (sums.weight / sums.squared_weights)};
    if (sums.count > 0 && !isfinite(summary.effective_count)) { /* the squares underflowed */
        summary.effective_count = 1;
    }
    if (sums.count < 2) {
        summary.reason = sums.are_clusters ? "an interval needs at least two clusters"
                                           : "an interval needs at least two values";
        return summary;
    }
    summary.standard_error =
        sqrt(sums.squared_residuals * count / (count - 1)) / sums.weight * unit;
    if (summary.standard_error * sqrt(summary.effective_count) <= ROUNDING_OF_MEAN * fabs(mean)) {
        summary.standard_error = 0;
    }
    return summary;
}

Status summarise_sample(Context *context, MeanSample sample, VarianceEstimator estimator,
                        const Target *balanced, SampleSummary *summary) {
    if (estimator == VARIANCE_CR2 || estimator == VARIANCE_LONG_RUN) {
        return (estimator == VARIANCE_CR2 ? cr2_of_sample : long_run_of_sample)(context, sample,
                                                                                balanced, summary);
    }
    sample.wants_shape = estimator == VARIANCE_WITH_SHAPE;
    SampleSums rows;
    TRY(sample_sums(context, &sample, &rows));
    if (rows.reason != NULL) {
        *summary = (SampleSummary){.value = NAN, .standard_error = NAN, .reason = rows.reason};
        return ASSAY_OK;
    }
    UnitSums sums = {rows.rows, false, rows.weight, rows.squared_weights, rows.squared_residuals};
    if (sample.clusters != NULL) {
        TRY(sum_clusters(context->arena, &sample, &rows, &sums));
    }
    *summary = sandwich_of_sums(rows.mean, rows.unit, sums);
    const double variance =
        summary->standard_error * summary->standard_error * summary->df / (summary->df + 1);
    summary->effective_rows = effective_trials(rows.mean, summary->effective_count, variance);
    if (sample.clusters == NULL && summary->standard_error > 0 && rows.fourth_residuals > 0) {
        const double squares = rows.squared_residuals;
        summary->skewness = rows.cubed_residuals / squares / sqrt(squares);
        summary->influential_count = squares / rows.fourth_residuals * squares;
    }
    return ASSAY_OK;
}
