/* The variance of a mean of units in time order, whose neighbours may correlate.
 *
 * Units of one time are summed, which allows for any dependence among them (Driscoll and Kraay
 * 1998). The series of sums is projected on its q slowest cosines. If those are as variable as the
 * mean is, their mean square is its variance, on q degrees of freedom: the equal-weighted cosine
 * estimator (Müller 2007). In a short or persistent series they are less variable. So, and this is
 * assay's own, each is divided by its variance under each of a grid of AR(1) models, with and
 * without added noise. The models' estimates are averaged in logs, by posterior probability, and
 * their disagreement costs degrees of freedom. The constants were chosen by simulation. */
#include "infer/variance.h"

#include <math.h>

/* A longer series is summed into this many spans, which keeps its slow cosines. */
enum { MAX_SPANS = 256, COSINES_PER_ROOT = 4, MAX_COSINES = 64 };

static const double CORRELATIONS[] = {0, 0.2, 0.4, 0.55, 0.7, 0.8, 0.87, 0.92, 0.96, 0.985};
static const double NOISE_SHARES[] = {0, 0.6};

/* The prior of independence, where any other correlation has 1. It is a sixth of the times within
 * these limits, since few times cannot rule out a faint effect that persists. */
static const double LEAST_PRIOR = 7;
static const double GREATEST_PRIOR = 15;

/* What the posterior variance of the estimate's log adds to 1 / df. */
static const double COST_OF_DOUBT = 0.3;

/* Cosines that hold less than this share of the series' variance hold only rounding. */
static const double ROUNDING = 1e-20;

/* Sums each run of periods that carry weight into one span, in place. Returns how many. */
static size_t sum_spans(ClusterTotal *totals, size_t count) {
    size_t present = 0;
    for (size_t period = 0; period < count; period++) {
        totals[present] = totals[period];
        present += totals[period].weight > 0;
    }
    for (size_t period = 1; present > MAX_SPANS && period < present; period++) {
        const size_t span = period * MAX_SPANS / present;
        const ClusterTotal own = totals[period];
        if (span != (period - 1) * MAX_SPANS / present) {
            totals[span] = (ClusterTotal){0};
        }
        totals[span].weight += own.weight;
        totals[span].squared_weights += own.squared_weights;
        totals[span].residual += own.residual;
        totals[span].squared_residuals += own.squared_residuals;
    }
    return present > MAX_SPANS ? MAX_SPANS : present;
}

typedef struct Spectrum {
    double length;                   /* of the series */
    size_t count;                    /* of cosines, besides the constant, which has the index 0 */
    double cosines[MAX_COSINES + 1]; /* of each one's frequency, pi j / length */
    double powers[MAX_COSINES + 1];  /* its squared coefficient, on the scale of the mean */
} Spectrum;

/* A heavy span pulls the mean towards itself, so its residual is enlarged as in CR2. */
static Spectrum spectrum_of(const ClusterTotal *spans, size_t count) {
    const double length = (double)count;
    Spectrum spectrum = {.length = length,
                         .count = (size_t)fmin(length - 1, COSINES_PER_ROOT * sqrt(length))};
    double now[MAX_COSINES] = {0};
    double before[MAX_COSINES] = {0};
    double sums[MAX_COSINES] = {0};
    spectrum.cosines[0] = 1;
    for (size_t j = 0; j < spectrum.count; j++) {
        now[j] = before[j] = cos(acos(-1) * (double)(j + 1) / (2 * length));
        spectrum.cosines[j + 1] = 2 * now[j] * now[j] - 1;
    }
    for (size_t span = 0; span < count; span++) {
        const double residual =
            spans[span].residual * sqrt((1 - 1 / length) / (1 - spans[span].weight));
        for (size_t j = 0; j < MAX_COSINES; j++) { /* by Chebyshev's recurrence */
            const double next = 2 * spectrum.cosines[j + 1] * now[j] - before[j];
            sums[j] += residual * now[j];
            before[j] = now[j];
            now[j] = next;
        }
    }
    for (size_t j = 0; j < spectrum.count; j++) {
        spectrum.powers[j + 1] = 2 * sums[j] * sums[j];
    }
    return spectrum;
}

/* The variance of the j-th orthonormal cosine's coefficient, for an AR(1) series of variance 1: the
 * spectral density, less a term for the series' two ends. `decay` is rho^length. */
static double cosine_variance(const Spectrum *spectrum, size_t j, double rho, double decay) {
    const double cosine = spectrum->cosines[j];
    const double inverse = 1 / (1 - 2 * rho * cosine + rho * rho);
    const double ends = (j == 0 ? 1 : 2) * rho * (1 - rho) * (1 - rho) * (1 + cosine) *
                        (j % 2 == 0 ? 1 - decay : 1 + decay) / spectrum->length;
    return (1 - rho * rho - ends * inverse) * inverse;
}

typedef struct Fit {
    double log_variance;  /* of the mean */
    double log_posterior; /* but for a constant */
} Fit;

/* The coefficients are taken as independent and normal, with an unknown scale. */
static Fit fit_model(const Spectrum *spectrum, double rho, double noise) {
    const double decay = pow(rho, spectrum->length);
    const double count = (double)spectrum->count;
    double scale = 0;
    double determinant = 1;
    for (size_t j = 1; j <= spectrum->count; j++) {
        const double variance = noise + (1 - noise) * cosine_variance(spectrum, j, rho, decay);
        scale += spectrum->powers[j] / variance;
        determinant *= variance;
    }
    const double of_mean = noise + (1 - noise) * cosine_variance(spectrum, 0, rho, decay);
    const double prior =
        rho == 0 ? fmin(fmax(spectrum->length / 6, LEAST_PRIOR), GREATEST_PRIOR) : 1;
    return (Fit){log(scale / count * of_mean),
                 log(prior) - (log(determinant) + count * log(scale)) / 2};
}

/* The posterior mean and variance of the log of the mean's variance. */
static void average_models(const Spectrum *spectrum, double *mean, double *variance) {
    Fit fits[COUNT_OF(CORRELATIONS) * COUNT_OF(NOISE_SHARES)];
    double best = -INFINITY;
    for (size_t model = 0; model < COUNT_OF(fits); model++) {
        fits[model] = fit_model(spectrum, CORRELATIONS[model / COUNT_OF(NOISE_SHARES)],
                                NOISE_SHARES[model % COUNT_OF(NOISE_SHARES)]);
        best = fmax(best, fits[model].log_posterior);
    }
    double total = 0;
    double sum = 0;
    double squares = 0;
    for (size_t model = 0; model < COUNT_OF(fits); model++) {
        const double weight = exp(fits[model].log_posterior - best);
        const double excess = fits[model].log_variance - fits[0].log_variance;
        total += weight;
        sum += weight * excess;
        squares += weight * excess * excess;
    }
    *mean = fits[0].log_variance + sum / total;
    *variance = squares / total - sum / total * sum / total;
}

/* Spans of uneven weight lose the degrees of freedom that they would lose as clusters. */
static SampleSummary summarise_series(ClusterTotals periods) {
    const size_t count = sum_spans(periods.totals, periods.count);
    SampleSummary summary = cr2_of_totals(periods.mean, periods.unit, periods.totals, count);
    if (count < 2) {
        summary.reason = periods.reason != NULL ? periods.reason
                                                : "an interval needs at least two different times";
    }
    if (!(summary.standard_error > 0)) {
        return summary;
    }
    const Spectrum spectrum = spectrum_of(periods.totals, count);
    double log_variance;
    double doubt;
    average_models(&spectrum, &log_variance, &doubt);
    const double standard_error = exp(log_variance / 2) * periods.unit;
    if (standard_error > sqrt(ROUNDING) * summary.standard_error) { /* a cycle has no slow part */
        summary.standard_error = standard_error;
        summary.df = fmax(1 / (1 / (double)spectrum.count + COST_OF_DOUBT * doubt + 1 / summary.df -
                               1 / (spectrum.length - 1)),
                          1);
    }
    return summary;
}

/* Whether some cluster has units at several times, as a series does. */
static Status clusters_span_times(Arena *arena, const MeanSample *sample, bool *span) {
    int32_t *seen; /* by cluster: 1 more than a period of it */
    NEW(arena, seen, sample->cluster_count);
    *span = false;
    for (size_t unit = 0; unit < sample->count && !*span; unit++) {
        int32_t *period = &seen[sample->clusters[unit]];
        *span = *period != 0 && *period != sample->periods[unit] + 1;
        *period = sample->periods[unit] + 1;
    }
    return ASSAY_OK;
}

/* Two-way clustering (Thompson 2011): the variance over time, plus that over clusters, less that of
 * independent units, which both hold; and no less than either. */
static Status add_clusters(Context *context, MeanSample sample, const Target *balanced,
                           SampleSummary *summary) {
    SampleSummary across;
    TRY(cr2_of_sample(context, sample, balanced, &across));
    if (!(across.standard_error > 0)) { /* one series is all that there is to speak of */
        return ASSAY_OK;
    }
    const double over_time = pow(summary->standard_error / across.standard_error, 2);
    const double both = over_time + 1 - pow(across.independent_error / across.standard_error, 2);
    summary->df = summary->standard_error > 0 ? fmin(summary->df, across.df) : across.df;
    summary->standard_error = sqrt(fmax(both, fmax(over_time, 1))) * across.standard_error;
    summary->effective_count = fmin(summary->effective_count, across.effective_count);
    return ASSAY_OK;
}

Status long_run_of_sample(Context *context, MeanSample sample, const Target *balanced,
                          SampleSummary *summary) {
    const ArenaMark mark = arena_mark(context->arena);
    MeanSample by_period = sample;
    by_period.clusters = sample.periods;
    by_period.cluster_count = sample.period_count;
    ClusterTotals periods;
    TRY(cluster_totals(context, by_period, balanced, &periods));
    *summary = summarise_series(periods);
    bool has_series = false;
    if (sample.clusters != NULL && summary->reason == NULL) {
        TRY(clusters_span_times(context->arena, &sample, &has_series));
    }
    TRY(has_series ? add_clusters(context, sample, balanced, summary) : ASSAY_OK);
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}
