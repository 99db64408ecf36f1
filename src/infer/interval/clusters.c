/* Intervals from the CR2 error, on a scale where they keep their coverage near a limit. */
#include "infer/interval/clusters.h"

#include "infer/interval.h"

#include <math.h>

enum { MAX_CLASS_CLUSTER_COUNTS = 1000000 };

/* Kish's count, where simulation found coverage to fall short; a little under, for rounding. */
static const double FEW_EFFECTIVE_CLUSTERS = 9.99;

static const char METHOD[] = "cr2";
static const Scale SHARE = {.maximum = 1};

/* Wilson's interval on the trials that would give this error, cut for the degrees of freedom (Korn
 * and Graubard 1998). Clusters never make a share surer than independent rows would. */
static Estimate share_by_clusters(MeanError found, double level) {
    const double share = fmin(fmax(found.mean, 0), 1);
    const double trials =
        fmin(share * (1 - share) / (found.error * found.error), found.effective_rows) *
        pow(critical_value(level, INFINITY) / critical_value(level, found.df), 2);
    const Estimate wilson = wilson_interval(share * trials, trials, level);
    return estimate_within(found.mean, wilson.low, wilson.high, SHARE, METHOD);
}

static Estimate interval_of(MeanError found, Scale scale, bool is_proportion, double level) {
    if (found.reason != NULL) {
        return estimate_without_bounds(found.mean, METHOD, found.reason);
    }
    if (found.error == 0) {
        return interval_without_spread(found.mean, found.effective_count, scale, level, METHOD);
    }
    if (is_proportion) {
        return share_by_clusters(found, level);
    }
    return stepped_interval(found.mean, critical_value(level, found.df) * found.error, found.skew,
                            scale, METHOD);
}

/* Losses have a long tail, which a few clusters are apt to miss. */
static void note_few_clusters(Context *context, MeanError found, Scale scale) {
    const bool has_one_limit = isfinite(scale.minimum) != isfinite(scale.maximum);
    if (has_one_limit && found.error > 0 && found.effective_count < FEW_EFFECTIVE_CLUSTERS) {
        add_note(context, NOTE_WEAK_INTERVAL,
                 "The clusters are worth fewer than ten of equal size, so the interval of a mean "
                 "loss, such as mae or rmse, may be a little too narrow. Test on more clusters, "
                 "with a like number of rows from each.");
    }
}

Status cluster_mean_interval(Context *context, const MeanSample *sample, Scale scale,
                             bool is_proportion, Estimate *estimate) {
    MeanError found;
    TRY(cluster_error(context, sample, NULL, &found));
    note_few_clusters(context, found, scale);
    *estimate = interval_of(found, scale, is_proportion, context->level);
    return ASSAY_OK;
}

bool cluster_rates_are_affordable(const ModelPredictions *predictions) {
    return predictions->actual.class_count * predictions->clusters->level_count <=
           MAX_CLASS_CLUSTER_COUNTS;
}

/* Sums of a power of the rows' shares of the weight, by class and then cluster. */
static Status count_classes(Arena *arena, const ModelPredictions *predictions, double whole,
                            bool squares, ClassCounts **counts) {
    const size_t clusters = predictions->clusters->level_count;
    NEW(arena, *counts, predictions->actual.class_count * clusters);
    for (size_t row = 0; row < predictions->count; row++) {
        const double share = weight_at(predictions->weights, row) / whole;
        const double weight = squares ? share * share : share;
        const size_t actual = (size_t)predictions->actual.classes[row];
        const size_t predicted = (size_t)predicted_class(predictions, row);
        ClassCounts *first = *counts + predictions->clusters->codes[row];
        first->total += weight;
        first[actual * clusters].actual += weight;
        first[actual * clusters].right += actual == predicted ? weight : 0;
        first[predicted * clusters].predicted += weight;
    }
    for (size_t cell = clusters; cell < predictions->actual.class_count * clusters; cell++) {
        (*counts)[cell].total = (*counts)[cell - clusters].total;
    }
    return ASSAY_OK;
}

/* One class's counts in each cluster. */
typedef struct ClassByCluster {
    size_t count;
    const ClassCounts *weights;
    const ClassCounts *squares;
    ClusterTotal *totals; /* scratch */
    ClassCounts overall;
} ClassByCluster;

static Estimate rate_by_clusters(const ClassByCluster *counts, Rate rate, double level) {
    const Ratio overall = rate_as_proportion(rate, counts->overall);
    if (!(overall.whole > 0)) {
        return estimate_undefined(METHOD, rate_undefined_reason(rate));
    }
    const double share = ratio_share(overall);
    const double whole = overall.whole / counts->overall.total;
    for (size_t cluster = 0; cluster < counts->count; cluster++) {
        const Ratio own = rate_as_proportion(rate, counts->weights[cluster]);
        const Ratio squared = rate_as_proportion(rate, counts->squares[cluster]);
        counts->totals[cluster] = (ClusterTotal){
            .weight = fmax(own.whole, 0),
            .squared_weights = fmax(squared.whole, 0),
            .residual = (own.part - share * own.whole) / whole,
            .squared_residuals =
                (squared.part * (1 - 2 * share) + squared.whole * share * share) / whole / whole};
    }
    MeanError found = cluster_error_of_totals(share, 1, counts->totals, counts->count);
    found.error = share == 0 || share == 1 ? 0 : found.error; /* any is rounding */
    return rate_from_proportion(rate, counts->overall, interval_of(found, SHARE, true, level));
}

Status cluster_rates(Context *context, const ModelPredictions *predictions,
                     const Confusion *margins, ClassEstimates *classes) {
    const size_t count = predictions->clusters->level_count;
    ClassCounts *weights;
    ClassCounts *squares;
    ClusterTotal *totals;
    TRY(count_classes(context->arena, predictions, margins->total, false, &weights));
    TRY(count_classes(context->arena, predictions, margins->total, true, &squares));
    NEW(context->arena, totals, count);
    for (size_t label = 0; label < margins->class_count; label++) {
        TRY(progress_poll(context));
        const ClassByCluster counts = {count, weights + label * count, squares + label * count,
                                       totals, confusion_class(margins, label)};
        for (Rate rate = 0; rate <= RATE_F1; rate++) {
            *class_rate(&classes[label], rate) = rate_by_clusters(&counts, rate, context->level);
        }
    }
    return ASSAY_OK;
}
