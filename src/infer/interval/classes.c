/* Intervals for each class's rates, on their own denominators. */
#include "infer/interval/classes.h"

#include "base/buckets.h"
#include "infer/interval/clusters.h"
#include "infer/interval/mean.h"
#include "infer/interval/proportion.h"
#include "metric/evaluator.h"

#include <math.h>

static const Scale SHARE = {.maximum = 1};

Estimate *class_rate(ClassEstimates *estimates, Rate rate) {
    Estimate *const places[] = {[RATE_PRECISION] = &estimates->precision,
                                [RATE_RECALL] = &estimates->recall,
                                [RATE_SPECIFICITY] = &estimates->specificity,
                                [RATE_FPR] = &estimates->fpr,
                                [RATE_F1] = &estimates->f1};
    return places[rate];
}

double ratio_share(Ratio ratio) {
    return fmin(fmax(ratio.part / ratio.whole, 0), 1);
}

Ratio rate_as_proportion(Rate rate, ClassCounts counts) {
    return rate == RATE_F1 ? (Ratio){counts.right, counts.actual + counts.predicted - counts.right}
                           : rate_ratio(rate, counts);
}

Estimate rate_from_proportion(Rate rate, ClassCounts counts, Estimate found) {
    if (rate != RATE_F1) {
        return found;
    }
    const double value = ratio_share(rate_ratio(rate, counts));
    return isnan(found.low)
               ? estimate_without_bounds(value, found.method, found.reason)
               : estimate_within(value, 2 * found.low / (1 + found.low),
                                 2 * found.high / (1 + found.high), SHARE, found.method);
}

static Estimate independent_rate(Context *context, const IntervalMethod *method, Rate rate,
                                 ClassCounts counts, ClassCounts squares, double lighten) {
    const Ratio ratio = rate_as_proportion(rate, counts);
    if (!(ratio.whole > 0)) {
        return estimate_undefined((method != NULL ? method : &wilson_method)->entry.name,
                                  rate_undefined_reason(rate));
    }
    const double whole = ratio.whole * lighten;
    const double share = ratio_share(ratio);
    const Ratio squared = rate_as_proportion(rate, squares);
    const double kish_count = squared.whole > 0 ? fmax(whole * (whole / squared.whole), 1) : 1;
    const double residuals =
        squared.part * (1 - share) * (1 - share) + (squared.whole - squared.part) * share * share;
    const Estimate found = share_interval(
        context, method, share, effective_trials(share, kish_count, residuals / whole / whole));
    return rate_from_proportion(rate, counts, found);
}

static Status by_rows(Context *context, const ModelPredictions *predictions,
                      const Confusion *margins, const IntervalMethod *method,
                      ClassEstimates *classes) {
    const double lighten = weights_lighten(predictions->weights, predictions->count);
    Confusion squares = *margins;
    if (predictions->weights != NULL) {
        ModelPredictions squared = *predictions;
        double *weights = NULL;
        NEW_UNSET(context->arena, weights, predictions->count);
        for (size_t row = 0; row < predictions->count; row++) {
            weights[row] =
                (predictions->weights[row] * lighten) * (predictions->weights[row] * lighten);
        }
        squared.weights = weights;
        TRY(confusion_margins(context, &squared, &squares));
    }
    for (size_t label = 0; label < margins->class_count; label++) {
        TRY(progress_poll(context));
        for (Rate rate = 0; rate <= RATE_F1; rate++) {
            *class_rate(&classes[label], rate) =
                independent_rate(context, method, rate, confusion_class(margins, label),
                                 confusion_class(&squares, label), lighten);
        }
    }
    return ASSAY_OK;
}

/* Sums over the clusters in which a class occurs or is predicted, with weights as shares. */
typedef struct ClusterSums {
    ClassCounts current;
    size_t touched;
    double squared_totals;
    UnitSums rates[RATE_COUNT];
} ClusterSums;

typedef struct Clustered {
    const ModelPredictions *predictions;
    const Confusion *margins;
    ClusterSums *classes;
    size_t count; /* of the clusters that have weight */
    double squared_totals;
} Clustered;

static void add_units(UnitSums *sums, size_t count, double squares, Ratio unit, double value) {
    const double residual = unit.part - value * unit.whole;
    sums->count += unit.whole > 0 ? count : 0;
    sums->squared_weights += squares * unit.whole * unit.whole;
    sums->squared_residuals += squares * residual * residual;
}

static void close_class(const Clustered *all, int32_t label, double total) {
    ClusterSums *sums = &all->classes[label];
    if (sums->current.actual == 0 && sums->current.predicted == 0) {
        return;
    }
    sums->current.total = total;
    sums->touched++;
    sums->squared_totals += total * total;
    for (Rate rate = 0; rate <= RATE_F1; rate++) {
        const Ratio overall = rate_ratio(rate, confusion_class(all->margins, (size_t)label));
        add_units(&sums->rates[rate], 1, 1, rate_ratio(rate, sums->current), ratio_share(overall));
    }
    sums->current = (ClassCounts){0};
}

static void add_cluster(Clustered *all, const int32_t *rows, size_t count) {
    const int32_t *actual = all->predictions->actual.classes;
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t row = (size_t)rows[i];
        const double weight = weight_at(all->predictions->weights, row) / all->margins->total;
        const int32_t predicted = predicted_class(all->predictions, row);
        total += weight;
        all->classes[actual[row]].current.actual += weight;
        all->classes[actual[row]].current.right += actual[row] == predicted ? weight : 0;
        all->classes[predicted].current.predicted += weight;
    }
    for (size_t i = 0; i < count; i++) {
        close_class(all, actual[rows[i]], total);
        close_class(all, predicted_class(all->predictions, (size_t)rows[i]), total);
    }
    all->count += count > 0;
    all->squared_totals += total * total;
}

/* The clusters that a class does not touch hold only true negatives, and are added at once. */
static Estimate clustered_rate(const Clustered *all, size_t label, Rate rate, double level) {
    const Ratio ratio = rate_ratio(rate, confusion_class(all->margins, label));
    if (!(ratio.whole > 0)) {
        return estimate_undefined("cluster-t", rate_undefined_reason(rate));
    }
    const ClusterSums *touched = &all->classes[label];
    UnitSums sums = touched->rates[rate];
    add_units(&sums, all->count - touched->touched,
              fmax(all->squared_totals - touched->squared_totals, 0),
              rate_ratio(rate, (ClassCounts){.total = 1}), ratio_share(ratio));
    sums.are_clusters = true;
    sums.weight = ratio.whole / all->margins->total;
    return mean_t_interval(mean_error_of_units(ratio_share(ratio), 1, sums), true, SHARE, level);
}

static Status by_clusters(Context *context, const ModelPredictions *predictions,
                          const Confusion *margins, ClassEstimates *classes) {
    Clustered all = {.predictions = predictions, .margins = margins};
    Buckets groups;
    NEW(context->arena, all.classes, margins->class_count);
    TRY(buckets_of_weighted(context->arena, predictions->clusters->codes,
                            predictions->clusters->level_count, predictions->weights,
                            predictions->count, &groups));
    for (size_t group = 0; group < groups.count; group++) {
        add_cluster(&all, groups.items + groups.starts[group],
                    groups.starts[group + 1] - groups.starts[group]);
    }
    for (size_t label = 0; label < margins->class_count; label++) {
        for (Rate rate = 0; rate <= RATE_F1; rate++) {
            *class_rate(&classes[label], rate) = clustered_rate(&all, label, rate, context->level);
        }
    }
    return ASSAY_OK;
}

Status estimate_by_class(Context *context, const ModelPredictions *predictions,
                         const IntervalOptions *options, ClassEstimates *classes) {
    const IntervalMethod *method = NULL;
    TRY(interval_method_find(context, options == NULL ? NULL : options->method, &method));
    const bool is_t = method != NULL && method->kind == INTERVAL_T;
    if (method != NULL && method->kind != INTERVAL_PROPORTION) {
        method = NULL;
    }
    const ArenaMark mark = arena_mark(context->arena);
    Confusion margins;
    TRY(confusion_margins(context, predictions, &margins));
    if (predictions->clusters == NULL) {
        TRY(by_rows(context, predictions, &margins, method, classes));
    } else if (is_t || !cluster_rates_are_affordable(predictions)) {
        TRY(by_clusters(context, predictions, &margins, classes));
    } else {
        TRY(cluster_rates(context, predictions, &margins, classes));
    }
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}
