/* Intervals for the means of a ceiling check's series, from resampling tasks or clusters. */
#include "infer/resample.h"
#include "base/bootstrap.h"
#include "base/cxx.h"
#include "base/moments.h"
#include "base/sort.h"
#include "infer/bounds.h"
#include "infer/ceiling/series.h"
#include <math.h>

/* Past MAX_RESAMPLED units, the bootstrap's normal limit is closer than its own sampling error. */
enum { RESAMPLES = 2000, MAX_RESAMPLED = 20000 };

/* A task, or a cluster of them, in one cache line. */
typedef struct Unit {
    double deviations[SERIES_COUNT]; /* from each series' mean, summed over the unit's tasks */
    double tasks;                    /* these two are sums of weights */
    double cross_fitted_tasks;
} Unit;

typedef struct SeriesUnits {
    Unit *units;
    size_t unit_count;
    double t_half_widths[SERIES_COUNT]; /* Student's half-widths; 0 to go by resamples alone */
    bool
        is_open_ended[SERIES_COUNT]; /* its values keep to one side of 0, and have no limit there */
    double *shifts; /* [series][resample]: how far the resample's mean is from the sample's */
} SeriesUnits;

static double tasks_in(const Unit *unit, size_t series) {
    return series < SERIES_CROSS_BOUND ? unit->tasks : unit->cross_fitted_tasks;
}

static Status shift_series(Context *context, const void *shared, Resample *resample) {
    (void)context;
    const SeriesUnits *sample = shared;
    Random random = resample->random;
    Unit total = {0};
    for (size_t draw = 0; draw < sample->unit_count; draw++) {
        const Unit *unit = &sample->units[random_below(&random, (uint32_t)sample->unit_count)];
        for (size_t series = 0; series < SERIES_COUNT; series++) {
            total.deviations[series] += unit->deviations[series];
        }
        total.tasks += unit->tasks;
        total.cross_fitted_tasks += unit->cross_fitted_tasks;
    }
    for (size_t series = 0; series < SERIES_COUNT; series++) {
        const double tasks = tasks_in(&total, series);
        resample->values[series] = tasks > 0 ? total.deviations[series] / tasks : 0;
    }
    return ASSAY_OK;
}

static void gather_units(const Scores *scores, const Utilities *utilities,
                         const Estimate *estimates, Unit *units) {
    for (size_t task = 0; task < scores->task_count; task++) {
        Unit *unit = &units[design_cluster_of(&scores->design, task)];
        const double weight = task_weight(scores, task);
        for (size_t series = 0; series < SERIES_COUNT; series++) {
            const double value = utilities->series[series][task];
            unit->deviations[series] +=
                isnan(value) ? 0 : weight * (value - estimates[series].value);
        }
        unit->tasks += weight;
        unit->cross_fitted_tasks += isnan(utilities->series[SERIES_CROSS_GAP][task]) ? 0 : weight;
    }
}

typedef struct Shape {
    double standard_error;
    double skew; /* of the mean */
} Shape;

static Shape shape_of(const SeriesUnits *sample, size_t series) {
    double squares = 0;
    double cubes = 0;
    double tasks = 0;
    for (size_t index = 0; index < sample->unit_count; index++) {
        const Unit *unit = &sample->units[index];
        const double deviation = unit->deviations[series];
        squares += deviation * deviation;
        cubes += deviation * deviation * deviation;
        tasks += tasks_in(unit, series);
    }
    const double spread = squares * sqrt(squares);
    return (Shape){.standard_error = sqrt(squares) / tasks,
                   .skew = spread > 0 ? cubes / spread : 0};
}

/* Plain percentiles cover too little with few units, so they are moved out to where Student's t
 * would put them (Hesterberg 2015), and then corrected for skew. No resample can show a tail that
 * the sample missed, so the long side also reaches as far as the adjusted t interval's does. A few
 * times or costs seldom show their skew, so an open end has at least a gamma distribution's, which
 * is twice its coefficient of variation. */
static Status add_interval(Context *context, const SeriesUnits *sample, size_t series,
                           double widening, Estimate *estimate) {
    const double count = (double)sample->unit_count;
    const double critical =
        sqrt(count / (count - 1)) * student_quantile((1 + context->level) / 2, count - 1);
    const Shape shape = shape_of(sample, series);
    double above = critical * shape.standard_error;
    double below = -above;
    if (sample->shifts != NULL) {
        double *shifts = sample->shifts + series * RESAMPLES;
        TRY(sort_numbers(context->arena, shifts, RESAMPLES));
        const Bca bca = {shape.skew / 6, shape.skew / 6}; /* for a mean, the two are equal */
        below = fmin(0, bca_quantile(shifts, RESAMPLES, bca, -critical));
        above = fmax(0, bca_quantile(shifts, RESAMPLES, bca, critical));
    }
    const double z = normal_quantile((1 + context->level) / 2);
    const double gamma_skew =
        sample->is_open_ended[series] ? 2 * shape.standard_error / estimate->value : 0;
    const double least_half_width = sample->t_half_widths[series];
    below = fmin(below, -least_half_width * (1 - z * fmin(fmin(shape.skew, gamma_skew), 0)));
    above = fmax(above, least_half_width * (1 + z * fmax(fmax(shape.skew, gamma_skew), 0)));
    estimate->low = estimate->value + widening * below;
    estimate->high = estimate->value + widening * above;
    return ASSAY_OK;
}

Status t_half_width(Context *context, const Scores *scores, const double *values,
                    double *half_width) {
    const SamplingDesign *design = &scores->design;
    SampleSummary mean;
    TRY(summarise_sample(context, design_sample(design, values, scores->task_count),
                         design->clusters == NULL ? VARIANCE_SANDWICH : VARIANCE_CR2, NULL, &mean));
    *half_width = critical_value(context->level, mean.df) * mean.standard_error;
    return ASSAY_OK;
}

/* Scores from 0 to 1 of which higher is better are taken to end there, as accuracies do. */
static bool may_have_long_tail(const Scores *scores) {
    const Moments all = moments_of(scores->values, scores_size(scores));
    const bool are_shares = !scores->scale.lower_is_better && all.least >= 0 && all.greatest <= 1;
    return !are_shares && !isfinite(scores->scale.maximum - scores->scale.minimum);
}

Status estimate_series(Context *context, const Scores *scores, const Utilities *utilities,
                       bool is_pass_fail, Estimate *estimates, size_t *resamples) {
    SeriesUnits sample = {.unit_count = design_cluster_count(&scores->design, scores->task_count)};
    *resamples = sample.unit_count > MAX_RESAMPLED ? 0 : RESAMPLES;
    for (size_t series = 0; series < SERIES_COUNT; series++) {
        estimates[series] = estimate_undefined(*resamples > 0 ? "bca" : "t", NULL);
        estimates[series].value = mean_over_tasks(scores, utilities->series[series]);
        if (sample.unit_count < 2) {
            estimates[series].reason = "an interval needs two clusters or more";
        }
    }
    if (sample.unit_count < 2) {
        return ASSAY_OK;
    }
    const ArenaMark mark = arena_mark(context->arena);
    NEW(context->arena, sample.units, sample.unit_count);
    gather_units(scores, utilities, estimates, sample.units);
    if (*resamples > 0) {
        NEW(context->arena, sample.shifts, (size_t)SERIES_COUNT * RESAMPLES);
        const Bootstrap bootstrap = {"ceiling", RESAMPLES, SERIES_COUNT, shift_series, &sample};
        TRY(bootstrap_run(context, bootstrap, sample.shifts));
    }
    /* Folds share training rows: the variance factor of Nadeau and Bengio (2003). */
    const double widening =
        scores->design.resampling != NULL
            ? sqrt(1 + (double)scores->task_count * scores->design.resampling->test_ratio)
            : 1;
    const bool is_open = !is_pass_fail && may_have_long_tail(scores);
    for (size_t series = 0; series < SERIES_COUNT; series++) {
        const Moments all = moments_of(utilities->series[series], scores->task_count);
        sample.is_open_ended[series] = is_open && (all.least < 0) != (all.greatest > 0);
        if (!is_pass_fail || scores->design.clusters != NULL) {
            TRY(t_half_width(context, scores, utilities->series[series],
                             &sample.t_half_widths[series]));
        }
        TRY(add_interval(context, &sample, series, widening, &estimates[series]));
    }
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}
