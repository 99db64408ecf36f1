/* Each class's rates, as statistics on their own denominators. Their variances come from counts, so
 * the time is O(rows + classes), or for CR2 O(rows + classes x clusters). In time order
 * each rate takes a pass over the rows. */
#include "infer/interval/intervals.h"

#include "base/buckets.h"

#include <math.h>

/* Beyond this, a count for each class in each cluster is too much to keep. */
enum { MAX_CLASS_CLUSTER_COUNTS = 1000000 };

/* Sums over the clusters in which a class occurs or is predicted, with weights as shares. */
typedef struct ClusterSums {
    ClassCounts current;
    size_t touched;
    double squared_totals;
    UnitSums rates[RATE_COUNT];
} ClusterSums;

typedef struct RateSums {
    const ModelPredictions *predictions;
    Confusion margins;

    /* For independent rows. */
    double lighten;
    Confusion squares; /* the margins of the squared weights */

    /* For the sandwich over clusters. */
    ClusterSums *classes;
    size_t cluster_count; /* of those that have weight */
    double squared_totals;

    /* For CR2: the rows' shares of the weight and their squares, [class][cluster]. */
    ClassCounts *shares;
    ClassCounts *squared_shares;
    ClusterTotal *totals; /* scratch */
} RateSums;

static double ratio_share(Ratio ratio) {
    return fmin(fmax(ratio.part / ratio.whole, 0), 1);
}

/* F1 is 2J / (1 + J) for Jaccard's J, a proportion: of the rows that are, or are called, the class,
 * those that are both. */
static Ratio rate_as_proportion(Rate rate, ClassCounts counts) {
    return rate == RATE_F1 ? (Ratio){counts.right, counts.actual + counts.predicted - counts.right}
                           : rate_ratio(rate, counts);
}

static Estimate f1_from_jaccard(ClassCounts counts, Estimate jaccard) {
    const double value = ratio_share(rate_ratio(RATE_F1, counts));
    return isnan(jaccard.low) ? estimate_without_bounds(value, jaccard.method, jaccard.reason)
                              : estimate_within(value, 2 * jaccard.low / (1 + jaccard.low),
                                                2 * jaccard.high / (1 + jaccard.high), SHARE_SCALE,
                                                jaccard.method);
}

static Status sum_rows(Context *context, RateSums *all) {
    ModelPredictions squared = *all->predictions;
    all->lighten = weights_lighten(squared.weights, squared.count);
    all->squares = all->margins;
    if (squared.weights == NULL) {
        return ASSAY_OK;
    }
    double *weights = NULL;
    NEW_UNSET(context->arena, weights, squared.count);
    for (size_t row = 0; row < squared.count; row++) {
        weights[row] =
            (squared.weights[row] * all->lighten) * (squared.weights[row] * all->lighten);
    }
    squared.weights = weights;
    return confusion_margins(context, &squared, &all->squares);
}

static SampleSummary summarise_rows(const RateSums *all, size_t label, Rate rate, Ratio ratio) {
    const double whole = ratio.whole * all->lighten;
    const double share = ratio_share(ratio);
    const Ratio squared = rate_as_proportion(rate, confusion_class(&all->squares, label));
    const double kish_count = squared.whole > 0 ? fmax(whole * (whole / squared.whole), 1) : 1;
    const double residuals =
        squared.part * (1 - share) * (1 - share) + (squared.whole - squared.part) * share * share;
    return (SampleSummary){.value = share,
                           .effective_rows =
                               effective_trials(share, kish_count, residuals / whole / whole)};
}

static void add_units(UnitSums *sums, size_t count, double squares, Ratio unit, double value) {
    const double residual = unit.part - value * unit.whole;
    sums->count += unit.whole > 0 ? count : 0;
    sums->squared_weights += squares * unit.whole * unit.whole;
    sums->squared_residuals += squares * residual * residual;
}

static void close_class(const RateSums *all, int32_t label, double total) {
    ClusterSums *sums = &all->classes[label];
    if (sums->current.actual == 0 && sums->current.predicted == 0) {
        return;
    }
    sums->current.total = total;
    sums->touched++;
    sums->squared_totals += total * total;
    for (Rate rate = 0; rate <= RATE_F1; rate++) {
        const Ratio overall = rate_ratio(rate, confusion_class(&all->margins, (size_t)label));
        add_units(&sums->rates[rate], 1, 1, rate_ratio(rate, sums->current), ratio_share(overall));
    }
    sums->current = (ClassCounts){0};
}

static void add_cluster(RateSums *all, const int32_t *rows, size_t count) {
    const int32_t *actual = all->predictions->actual.classes;
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t row = (size_t)rows[i];
        const double weight = weight_at(all->predictions->weights, row) / all->margins.total;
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
    all->cluster_count += count > 0;
    all->squared_totals += total * total;
}

static Status sum_clusters(Context *context, RateSums *all) {
    const ModelPredictions *predictions = all->predictions;
    Buckets groups;
    NEW(context->arena, all->classes, all->margins.class_count);
    TRY(buckets_of_weighted(context->arena, predictions->clusters->codes,
                            predictions->clusters->level_count, predictions->weights,
                            predictions->count, &groups));
    for (size_t group = 0; group < groups.count; group++) {
        add_cluster(all, groups.items + groups.starts[group],
                    groups.starts[group + 1] - groups.starts[group]);
    }
    return ASSAY_OK;
}

/* The clusters that a class does not touch hold only true negatives, and are added at once. */
static SampleSummary summarise_clusters(const RateSums *all, size_t label, Rate rate, Ratio ratio) {
    const ClusterSums *touched = &all->classes[label];
    UnitSums sums = touched->rates[rate];
    add_units(&sums, all->cluster_count - touched->touched,
              fmax(all->squared_totals - touched->squared_totals, 0),
              rate_ratio(rate, (ClassCounts){.total = 1}), ratio_share(ratio));
    sums.are_clusters = true;
    sums.weight = ratio.whole / all->margins.total;
    return sandwich_of_sums(ratio_share(ratio), 1, sums);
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

static Status sum_cells(Context *context, RateSums *all) {
    const ModelPredictions *predictions = all->predictions;
    NEW(context->arena, all->totals, predictions->clusters->level_count);
    TRY(count_classes(context->arena, predictions, all->margins.total, false, &all->shares));
    return count_classes(context->arena, predictions, all->margins.total, true,
                         &all->squared_shares);
}

static SampleSummary summarise_cells(const RateSums *all, size_t label, Rate rate, Ratio ratio) {
    const size_t count = all->predictions->clusters->level_count;
    const double share = ratio_share(ratio);
    const double whole = ratio.whole / all->margins.total;
    for (size_t cluster = 0; cluster < count; cluster++) {
        const Ratio own = rate_as_proportion(rate, all->shares[label * count + cluster]);
        const Ratio squared =
            rate_as_proportion(rate, all->squared_shares[label * count + cluster]);
        all->totals[cluster] = (ClusterTotal){
            .weight = fmax(own.whole, 0),
            .squared_weights = fmax(squared.whole, 0),
            .residual = (own.part - share * own.whole) / whole,
            .squared_residuals =
                (squared.part * (1 - 2 * share) + squared.whole * share * share) / whole / whole};
    }
    SampleSummary summary = cr2_of_totals(share, 1, all->totals, count);
    if (share == 0 || share == 1) {
        summary.standard_error = 0; /* any is rounding */
    }
    return summary;
}

/* A rate is the mean of a value for each row of its denominator. */
typedef struct RateRows {
    const ModelPredictions *predictions;
    int32_t label;
    Rate rate;
} RateRows;

static void fill_rate(const void *source, size_t first, size_t count, double *values) {
    const RateRows *rows = source;
    for (size_t i = 0; i < count; i++) {
        const bool is_actual = rows->predictions->actual.classes[first + i] == rows->label;
        const bool is_predicted = predicted_class(rows->predictions, first + i) == rows->label;
        const Ratio own =
            rate_as_proportion(rows->rate, (ClassCounts){.right = is_actual && is_predicted,
                                                         .actual = is_actual,
                                                         .predicted = is_predicted,
                                                         .total = 1});
        values[i] = own.whole > 0 ? own.part : NAN;
    }
}

static Status summarise_in_time(Context *context, RateRows rows, SampleSummary *summary) {
    MeanSample sample = sample_of_rows(rows.predictions);
    sample.fill = fill_rate;
    sample.source = &rows;
    return summarise_sample(context, sample, VARIANCE_LONG_RUN, NULL, summary);
}

/* How the rates' variances are found. */
typedef struct RateVariance {
    Status (*sum)(Context *context, RateSums *all);
    SampleSummary (*summarise)(const RateSums *all, size_t label, Rate rate, Ratio ratio);
    bool takes_jaccard; /* in place of F1 */
} RateVariance;

static RateVariance rate_variance(const Method *method, const SamplingDesign *design) {
    if (design->clusters == NULL || method == &long_run_interval) {
        return (RateVariance){sum_rows, summarise_rows, true};
    }
    return method == &t_interval ? (RateVariance){sum_clusters, summarise_clusters, false}
                                 : (RateVariance){sum_cells, summarise_cells, true};
}

Status infer_class_rates(Context *context, const ModelPredictions *predictions,
                         IntervalRequest request, ClassEstimates *classes) {
    const SamplingDesign design = design_of_rows(predictions);
    const size_t class_count = predictions->actual.class_count;
    SampleSummary summary;
    Statistic statistic = share_statistic(&summary);
    statistic.properties |=
        IS_RATE | HAS_INFLUENCE | (request.is_unadjusted ? IS_UNADJUSTED : 0U) |
        (class_count * design.cluster_count <= MAX_CLASS_CLUSTER_COUNTS ? HAS_CLUSTER_TOTALS : 0U);
    const Method *method = choose_method(request.named, &statistic, &design);
    const RateVariance variance = rate_variance(method, &design);
    const ArenaMark mark = arena_mark(context->arena);
    RateSums all = {.predictions = predictions};
    TRY(confusion_margins(context, predictions, &all.margins));
    TRY(variance.sum(context, &all));
    for (size_t label = 0; label < class_count; label++) {
        TRY(progress_poll(context));
        const ClassCounts counts = confusion_class(&all.margins, label);
        for (Rate rate = 0; rate <= RATE_F1; rate++) {
            const bool is_jaccard = rate == RATE_F1 && variance.takes_jaccard;
            const Ratio ratio = (is_jaccard ? rate_as_proportion : rate_ratio)(rate, counts);
            summary = ratio.whole > 0
                          ? variance.summarise(&all, label, rate, ratio)
                          : (SampleSummary){.value = NAN, .reason = rate_undefined_reason(rate)};
            if (ratio.whole > 0 && method == &long_run_interval) {
                TRY(summarise_in_time(context, (RateRows){predictions, (int32_t)label, rate},
                                      &summary));
            }
            Inference found;
            TRY(infer(context, method, &statistic, &design, &found));
            classes[label].of[rate] = is_jaccard && ratio.whole > 0
                                          ? f1_from_jaccard(counts, found.estimate)
                                          : found.estimate;
        }
    }
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}
