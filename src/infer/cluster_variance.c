/* CR2 for a mean, where the hat matrix is only each cluster's share of the weight. So nothing is
 * inverted, and the time is linear. */
#include "infer/variance.h"

#include <math.h>

typedef struct Clusters {
    const ClusterTotal *totals;
    size_t count;
    size_t with_weight;
    ClusterTotal all;
    double squared_totals; /* of the clusters' weights */
} Clusters;

static Clusters clusters_of(const ClusterTotal *totals, size_t count) {
    Clusters clusters = {.totals = totals, .count = count};
    for (const ClusterTotal *total = totals; total < totals + count; total++) {
        clusters.with_weight += total->weight > 0;
        clusters.all.weight += total->weight;
        clusters.all.squared_weights += total->squared_weights;
        clusters.all.squared_residuals += total->squared_residuals;
        clusters.squared_totals += total->weight * total->weight;
    }
    return clusters;
}

/* The correlation of two rows in one cluster, by moments, within 0 and 1. */
static double correlation_within(const Clusters *clusters) {
    double products = 0;
    double pairs = 0;
    for (size_t index = 0; index < clusters->count; index++) {
        const ClusterTotal *total = &clusters->totals[index];
        products += total->residual * total->residual - total->squared_residuals;
        pairs += total->weight * total->weight - total->squared_weights;
    }
    const double variance = clusters->all.squared_residuals / clusters->all.squared_weights;
    return pairs > 0 && variance > 0 ? fmin(fmax(products / pairs / variance, 0), 1) : 0;
}

/* Satterthwaite's degrees of freedom for CR2, if the rows are normal and of one variance. With
 * shares h, and variances s that sum to 1, residuals g and k have the covariance h[g] b[k] + b[g]
 * h[k], where b = h / 2 - s. Running sums add up the squares of all of those. */
static double satterthwaite_df(const Clusters *clusters, double correlation) {
    const double whole =
        correlation * clusters->squared_totals + (1 - correlation) * clusters->all.squared_weights;
    double mean = 0;
    double squares = 0;
    double earlier_hh = 0;
    double earlier_hb = 0;
    double earlier_bb = 0;
    for (size_t index = 0; index < clusters->count; index++) {
        const ClusterTotal *total = &clusters->totals[index];
        const double h = total->weight / clusters->all.weight;
        const double s = (correlation * total->weight * total->weight +
                          (1 - correlation) * total->squared_weights) /
                         whole;
        const double b = h / 2 - s;
        const double factor = 1 / (1 - h);
        const double own = factor * (s * (1 - h) * (1 - h) + h * h * (1 - s));
        mean += own;
        squares += own * own +
                   2 * factor * (b * b * earlier_hh + 2 * h * b * earlier_hb + h * h * earlier_bb);
        earlier_hh += factor * h * h;
        earlier_hb += factor * h * b;
        earlier_bb += factor * b * b;
    }
    return fmin(fmax(mean * mean / squares, 1), (double)clusters->with_weight - 1);
}

SampleSummary cr2_of_totals(double mean, double unit, const ClusterTotal *totals, size_t count) {
    const Clusters clusters = clusters_of(totals, count);
    const double weight = clusters.all.weight;
    SampleSummary summary = {.value = mean,
                             .standard_error = NAN,
                             .effective_count = weight * weight / clusters.squared_totals,
                             .effective_rows = weight * weight / clusters.all.squared_weights};
    if (clusters.with_weight < 2) {
        summary.reason = "an interval needs at least two clusters";
        return summary;
    }
    double variance = 0;
    double squares = 0;
    double cubes = 0;
    for (const ClusterTotal *total = totals; total < totals + count; total++) {
        variance += total->residual * total->residual * weight / (weight - total->weight);
        squares += total->residual * total->residual;
        cubes += total->residual * total->residual * total->residual;
    }
    if (!isfinite(variance)) {
        summary.reason = "one cluster has all but a trace of the weight";
        return summary;
    }
    summary.standard_error = sqrt(variance) * unit;
    summary.independent_error = sqrt(clusters.all.squared_residuals) * unit;
    if (summary.standard_error * sqrt(summary.effective_count) <= ROUNDING_OF_MEAN * fabs(mean)) {
        summary.standard_error = 0;
    }
    summary.skewness = summary.standard_error > 0 ? cubes / squares / sqrt(squares) : 0;
    summary.df = satterthwaite_df(&clusters, correlation_within(&clusters));
    return summary;
}

/* What the commonest class's weights are multiplied by. */
typedef struct Balance {
    const int32_t *classes; /* NULL if there is none */
    int32_t commonest;
    double factor;
} Balance;

static Status find_balance(Arena *arena, const MeanSample *sample, const SampleSums *rows,
                           const Target *target, Balance *balance) {
    *balance = (Balance){.factor = 1};
    if (target == NULL) {
        return ASSAY_OK;
    }
    double *weights;
    NEW(arena, weights, target->class_count);
    for (size_t row = 0; row < sample->count; row++) {
        weights[target->classes[row]] += weight_at(sample->weights, row) * rows->lighten;
    }
    double rest = 0;
    size_t commonest = 0;
    for (size_t label = 1; label < target->class_count; label++) {
        rest += fmin(weights[label], weights[commonest]);
        commonest = weights[label] > weights[commonest] ? label : commonest;
    }
    if (rest > 0 && rest < weights[commonest]) {
        *balance = (Balance){target->classes, (int32_t)commonest, rest / weights[commonest]};
    }
    return ASSAY_OK;
}

static size_t unit_count(const MeanSample *sample) {
    return sample->clusters != NULL ? sample->cluster_count : sample->count;
}

static Status sum_clusters(Arena *arena, const MeanSample *sample, const SampleSums *rows,
                           Balance balance, ClusterTotal **totals) {
    NEW(arena, *totals, unit_count(sample));
    const double shrink = 1 / rows->unit;
    double values[BLOCK_ROWS];
    for (size_t first = 0; first < sample->count; first += BLOCK_ROWS) {
        const size_t count = sample_block(sample, first, values);
        for (size_t i = 0, row = first; i < count; i++, row++) {
            const double share = weight_at(sample->weights, row) * rows->lighten / rows->weight;
            if (!(share > 0) || isnan(values[i])) {
                continue;
            }
            const bool is_common =
                balance.classes != NULL && balance.classes[row] == balance.commonest;
            const double size = is_common ? share * balance.factor : share;
            const double residual = share * (values[i] * shrink - rows->mean * shrink);
            ClusterTotal *total =
                &(*totals)[sample->clusters != NULL ? (size_t)sample->clusters[row] : row];
            total->weight += size;
            total->squared_weights += size * size;
            total->residual += residual;
            total->squared_residuals += residual * residual;
        }
    }
    return ASSAY_OK;
}

Status cluster_totals(Context *context, MeanSample sample, const Target *balanced,
                      ClusterTotals *clusters) {
    SampleSums rows;
    TRY(sample_sums(context, &sample, &rows));
    if (rows.reason != NULL) {
        *clusters = (ClusterTotals){.mean = NAN, .reason = rows.reason};
        return ASSAY_OK;
    }
    Balance balance;
    ClusterTotal *totals;
    TRY(find_balance(context->arena, &sample, &rows, balanced, &balance));
    TRY(sum_clusters(context->arena, &sample, &rows, balance, &totals));
    *clusters =
        (ClusterTotals){totals, unit_count(&sample), rows.mean, rows.unit, rows.weight, NULL};
    const double whole = clusters_of(totals, clusters->count).all.weight;
    for (ClusterTotal *total = totals; total < totals + clusters->count; total++) {
        total->weight /= whole;
        total->squared_weights /= whole * whole;
    }
    return ASSAY_OK;
}

Status cr2_of_sample(Context *context, MeanSample sample, const Target *balanced,
                     SampleSummary *summary) {
    const ArenaMark mark = arena_mark(context->arena);
    ClusterTotals clusters;
    TRY(cluster_totals(context, sample, balanced, &clusters));
    *summary = cr2_of_totals(clusters.mean, clusters.unit, clusters.totals, clusters.count);
    summary->reason = clusters.reason != NULL ? clusters.reason : summary->reason;
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}
