/* Small-sample adjustments of the t, DeLong and delta intervals. */
#include "infer/interval/adjusted.h"

#include "infer/interval.h"
#include "metric/probability.h"

#include <math.h>

/* How much of a wholly misplaced row is added to a ranking's own evidence of its variance. */
static const double MISPLACED_ROWS = 0.25;

/* On few positives average precision runs high, by up to this many over their number in logits. */
static const double PRECISION_BIAS = 2.5;

/* With fewer degrees of freedom, one outlier would stretch an interval over many powers of ten. */
static const double MIN_FREEDOM = 3;

/* Where the simulations found coverage to fall short. */
static const double FEW_VALUES = 50;
static const double MARKED_SKEW_OF_MEAN = 0.5;
static const double MARKED_SKEW_OF_RATIO = 0.35;
static const double OVERWHELMING_SKEW = 0.8;
static const double FEW_OF_A_CLASS = 5;
static const double FEW_OF_A_CLASS_IN_CLUSTERS = 10;

static bool is_too_skewed(MeanError found, double marked) {
    return fabs(found.skew) > (found.effective_count < FEW_VALUES ? marked : OVERWHELMING_SKEW);
}

static void note_skew(Context *context) {
    add_note(context, NOTE_WEAK_INTERVAL,
             "A few extreme values account for much of the spread. A sample like this often lacks "
             "still more extreme ones, so an interval that rests on it may be too narrow, whatever "
             "the method. Test on more cases, or use a measure that extremes sway less: mae rather "
             "than mse or r2, or brier rather than log_loss.");
}

/* A sample that misses the long tail has both too small a mean and too small a spread. Cornish and
 * Fisher's expansion would shift both ends by the skew, but the sample understates that too, and
 * under heavy tails on both sides points it the wrong way. So the long side is stretched further
 * than it asks, and the short side is left alone. */
Estimate adjusted_t_interval(Context *context, MeanError found, Scale scale) {
    static const char method[] = "adjusted-t";
    if (found.reason != NULL) {
        return estimate_without_bounds(found.mean, method, found.reason);
    }
    if (found.error == 0) {
        return interval_without_spread(found.mean, found.effective_count, scale, context->level,
                                       method);
    }
    if (is_too_skewed(found, MARKED_SKEW_OF_MEAN)) {
        note_skew(context);
    }
    const double reach = critical_value(context->level, found.df) * found.error;
    const double stretch = critical_value(context->level, INFINITY) * found.skew;
    return estimate_within(found.mean, found.mean - reach * (1 + fmax(-stretch, 0)),
                           found.mean + reach * (1 + fmax(stretch, 0)), scale, method);
}

/* A ratio's variance rests on the few rows with the most influence, so those are its degrees of
 * freedom, after Satterthwaite (1946). */
static Estimate ratio_interval(Context *context, const Measured *measured, Scale scale) {
    const MeanError spread = measured->spread;
    if (spread.error > 0 && is_too_skewed(spread, MARKED_SKEW_OF_RATIO)) {
        note_skew(context);
    }
    const double df = fmin(spread.df, fmax(spread.influential_count, MIN_FREEDOM));
    const double reach = critical_value(context->level, df) * spread.error;
    return stepped_interval(measured->value, reach, spread.skew, scale, "adjusted-delta");
}

/* Of the classes that have rows. */
typedef struct ClassSizes {
    double classes;
    double smallest;
    double harmonic_mean;
    double outside_largest;
    double scarce_classes;
} ClassSizes;

static ClassSizes census_of(const double *sizes, size_t class_count) {
    ClassSizes census = {.smallest = INFINITY};
    double largest = 0;
    double inverses = 0;
    for (size_t label = 0; label < class_count; label++) {
        if (sizes[label] > 0) {
            census.classes++;
            census.scarce_classes += sizes[label] < FEW_OF_A_CLASS;
            census.smallest = fmin(census.smallest, sizes[label]);
            census.outside_largest += fmin(largest, sizes[label]);
            largest = fmax(largest, sizes[label]);
            inverses += 1 / sizes[label];
        }
    }
    census.harmonic_mean = census.classes / inverses;
    return census;
}

/* Wilson's interval, on as many trials as would give a proportion this variance (Korn and Graubard
 * 1998). Near 1, a ranking's variance comes from a few misplaced rows that the sample may lack, so
 * part of one is added. A perfect ranking then has as many trials as `rows`. */
static Estimate ranking_interval(const Measured *measured, Scale scale, double level) {
    const Target *target = &measured->evaluator->predictions->actual;
    const bool is_auc = measured->metric->type->interval == BY_DELONG;
    const ClassSizes census = census_of(measured->class_sizes, target->class_count);
    const double rows = fmin(census.classes * census.smallest, census.outside_largest);
    double positives = census.harmonic_mean;
    if (!is_auc && !ranks_each_class(measured->evaluator->predictions, measured->metric)) {
        positives = measured->class_sizes[scored_class(target)];
    }
    const double value = measured->value;
    const double variance = measured->spread.error * measured->spread.error;
    const double added = MISPLACED_ROWS / rows;
    const double trials =
        variance > 0 ? (value * (1 - value) + added) / (variance + added / rows) : rows;
    const double lowered = is_auc ? value : value / (1 + (1 - value) * PRECISION_BIAS / positives);
    return estimate_within(value, wilson_interval(lowered * trials, trials, level).low,
                           wilson_interval(value * trials, trials, level).high, scale,
                           is_auc ? "adjusted-delong" : "adjusted-delta");
}

static void note_scarce_classes(Context *context, const Measured *measured) {
    const size_t class_count = measured->evaluator->predictions->actual.class_count;
    if (metric_is_macro_mean(measured->metric) &&
        census_of(measured->class_sizes, class_count).scarce_classes >= FEW_OF_A_CLASS) {
        add_note(context, NOTE_WEAK_INTERVAL,
                 "Five or more classes have under five rows each. A plain mean over such classes "
                 "is biased, and leaves out any that the sample missed, so its interval may not "
                 "hold the true value. Merge the rare classes, or rely on accuracy or kappa.");
    }
}

/* An empty cell of the confusion table adds nothing to the variance, yet could hold about z^2 rows,
 * as in Wilson's interval for a count of 0. Each end allows for that many in the cell that would
 * move it furthest. */
static Status table_interval(Context *context, const Measured *measured, Scale scale,
                             Estimate *estimate) {
    const double value = measured->value;
    const double rows = measured->spread.effective_count + 1;
    RowEffects effects = {(value - scale.minimum) / rows, (scale.maximum - value) / rows};
    const MetricInput input = evaluator_input(measured->evaluator, measured->metric);
    if (input.metric->type->row_effects != NULL) {
        TRY(input.metric->type->row_effects(context, &input, measured->class_sizes, &effects));
    }
    const double z = critical_value(context->level, INFINITY);
    const double error = measured->spread.error;
    *estimate =
        estimate_within(value, value - z * hypot(error, z * effects.fall),
                        value + z * hypot(error, z * effects.rise), scale, "adjusted-delta");
    return ASSAY_OK;
}

Status adjusted_interval(Context *context, const Measured *measured, Estimate *estimate) {
    const Scale scale =
        metric_scale_on(measured->metric, &measured->evaluator->predictions->actual);
    if (measured->metric->type->interval == BY_MOMENT_DELTA) {
        *estimate = ratio_interval(context, measured, scale);
        return ASSAY_OK;
    }
    note_scarce_classes(context, measured);
    if (measured->metric->type->interval != BY_TABLE_DELTA) {
        *estimate = ranking_interval(measured, scale, context->level);
        return ASSAY_OK;
    }
    return table_interval(context, measured, scale, estimate);
}

void note_rare_class_loss(Context *context, const double *class_sizes, size_t class_count) {
    const ClassSizes census = census_of(class_sizes, class_count);
    if (census.outside_largest < FEW_OF_A_CLASS) {
        add_note(context, NOTE_WEAK_INTERVAL,
                 "Fewer than five rows lie outside the commonest class. Such rows bring much of "
                 "the loss, so the intervals of log_loss and brier may be too narrow, whatever the "
                 "method. Test on more rows, enough to have about twenty of them.");
    }
}

void note_rare_clustered_class(Context *context, const Measured *measured) {
    note_scarce_classes(context, measured);
    const size_t class_count = measured->evaluator->predictions->actual.class_count;
    if (census_of(measured->class_sizes, class_count).outside_largest <
        FEW_OF_A_CLASS_IN_CLUSTERS) {
        add_note(context, NOTE_WEAK_INTERVAL,
                 "Fewer than ten rows lie outside the commonest class. With clusters, the "
                 "intervals of kappa, mcc and means over classes may then be too narrow. Read each "
                 "class's recall and precision instead, or test on more rows.");
    }
}
