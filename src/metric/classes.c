/* Metrics of the predicted class. All but cost follow from the confusion table's margins. */
#include "metric/classes.h"

#include "base/processor.h"
#include "metric/baseline.h"

#include <math.h>

/* A formula is a Rate, or one of these. A ratio of another file has none. */
enum { KAPPA = FORMULA_KAPPA, ACCURACY, ERROR, COST, MCC };

KERNEL void fill_right(const ModelPredictions *given, size_t first, size_t count, double *values) {
    const ModelPredictions predictions = *given; /* which `values` then cannot overlap */
    for (size_t i = 0; i < count; i++) {
        values[i] =
            predicted_class(&predictions, first + i) == predictions.actual.classes[first + i];
    }
}

DISPATCH(mark_right, fill_right,
         (const ModelPredictions *predictions, size_t first, size_t count, double *values),
         (predictions, first, count, values))

/* The zero-one loss, or for accuracy its complement. O(1) a row. */
static void row_hits(const MetricInput *input, size_t first, size_t count, double *values) {
    mark_right(input->predictions, first, count, values);
    for (size_t i = 0; input->metric->type->formula == ERROR && i < count; i++) {
        values[i] = 1 - values[i];
    }
}

/* The misclassification cost C[actual][predicted]. O(1) a row. */
static void row_costs(const MetricInput *input, size_t first, size_t count, double *values) {
    const ModelPredictions *predictions = input->predictions;
    const Target *target = &predictions->actual;
    for (size_t i = 0; i < count; i++) {
        values[i] = target->costs[(size_t)target->classes[first + i] * target->class_count +
                                  (size_t)predicted_class(predictions, first + i)];
    }
}

/* The margins as shares of the total weight. Any cells stay counts. */
typedef struct Shares {
    const ModelPredictions *predictions;
    Confusion of;
} Shares;

Status margins_as_statistics(Arena *arena, const ModelPredictions *predictions, Confusion of,
                             const void **statistics) {
    for (size_t label = 0; label < of.class_count; label++) {
        of.actual[label] /= of.total;
        of.predicted[label] /= of.total;
        of.right[label] /= of.total;
    }
    of.total = 1;
    Shares *shares = NULL;
    NEW(arena, shares, 1);
    *shares = (Shares){predictions, of};
    *statistics = shares;
    return ASSAY_OK;
}

Status margins_statistics(Context *context, const StatisticsRequest *request,
                          const void **statistics) {
    Confusion margins;
    TRY(confusion_margins(context, request->predictions, &margins));
    return margins_as_statistics(context->arena, request->predictions, margins, statistics);
}

/* The formulas below also give their slope in each class's shares, unless `slopes` is NULL. */

/* With actual shares a and predicted shares p, guessing errs with chance e = sum a (1 - p). Cohen's
 * (1960) kappa is (e - error) / e. Matthews' correlation, as Gorodkin (2004) extends it, divides
 * instead by sqrt(sum a (1 - a) sum p (1 - p)). Undefined where the divisor is 0. O(classes). */
static void agreement(const Confusion *of, int formula, Measurement *found, ClassCounts *slopes) {
    double wrong = 0;
    double wrong_by_chance = 0;
    double actual_variance = 0;
    double predicted_variance = 0;
    size_t predicted_classes = 0;
    for (size_t label = 0; label < of->class_count; label++) {
        wrong += of->actual[label] - of->right[label];
        wrong_by_chance += of->actual[label] * (1 - of->predicted[label]);
        actual_variance += of->actual[label] * (1 - of->actual[label]);
        predicted_variance += of->predicted[label] * (1 - of->predicted[label]);
        predicted_classes += of->predicted[label] > 0;
    }
    const double scale =
        formula == KAPPA ? wrong_by_chance : sqrt(actual_variance * predicted_variance);
    if (formula == MCC && predicted_classes < 2) {
        found->reason = "only one class is ever predicted";
    } else if (!(scale > 0)) {
        found->reason = "all rows belong to one class";
    }
    const double value = predicted_classes < 2 ? 0 : (wrong_by_chance - wrong) / scale;
    found->value = value;
    for (size_t label = 0; slopes != NULL && label < of->class_count; label++) {
        const double actual = of->actual[label];
        const double predicted = of->predicted[label];
        ClassCounts slope = {1 / scale, -predicted / scale, -actual / scale, 0};
        slope.actual += value * (formula == KAPPA ? predicted / scale : actual / actual_variance);
        slope.predicted +=
            value * (formula == KAPPA ? actual / scale : predicted / predicted_variance);
        slopes[label] = slope;
    }
}

static double weight_of_class(Averaging averaging, ClassCounts counts) {
    return averaging == AVERAGE_WEIGHTED ? counts.actual
                                         : counts.actual > 0 || counts.predicted > 0;
}

static double weight_in_mean(const Shares *shares, Averaging averaging, size_t label) {
    const Target *target = &shares->predictions->actual;
    if (averaging == AVERAGE_BINARY && has_positive_class(target)) {
        return label == (size_t)target->positive;
    }
    return weight_of_class(averaging, confusion_class(&shares->of, label));
}

bool metric_is_class_ratio(const Metric *metric) {
    return metric->type->value == margins_value && metric->type->details != NULL;
}

Ratio class_mean_term(const Metric *metric, ClassCounts counts) {
    const Ratio ratio = ((const ClassRatio *)metric->type->details)->terms(metric, counts);
    const double weight = weight_of_class(metric->type->averaging, counts);
    return ratio.whole > 0 ? (Ratio){weight * (ratio.part / ratio.whole), weight} : (Ratio){0};
}

/* The derivative of part / whole in one count, but for its factor 1 / whole. */
static double ratio_slope(const Metric *metric, double value, ClassCounts direction) {
    const Ratio step = ((const ClassRatio *)metric->type->details)->terms(metric, direction);
    return step.part - value * step.whole;
}

/* The mean of part / whole over the classes that the averaging counts. A class whose whole is 0 is
 * left out, and the mean is undefined if all are. O(classes). */
static void mean_rate(const Shares *shares, const Metric *metric, Measurement *found,
                      ClassCounts *slopes) {
    const ClassRatio *rate = metric->type->details;
    const Averaging averaging = metric->type->averaging;
    double total = 0;
    double mass = 0;
    bool skips = false;
    for (size_t label = 0; label < shares->of.class_count; label++) {
        const Ratio ratio = rate->terms(metric, confusion_class(&shares->of, label));
        const double weight = weight_in_mean(shares, averaging, label);
        if (ratio.whole > 0) {
            total += weight * (ratio.part / ratio.whole);
            mass += weight;
        } else {
            skips |= weight > 0;
        }
    }
    if (mass == 0) {
        found->reason = averaging == AVERAGE_WEIGHTED ? "no class that occurs is ever predicted"
                                                      : rate->undefined;
        return;
    }
    found->value = total / mass;
    found->caveat = skips ? rate->caveat : NULL;
    for (size_t label = 0; slopes != NULL && label < shares->of.class_count; label++) {
        const Ratio ratio = rate->terms(metric, confusion_class(&shares->of, label));
        if (ratio.whole > 0) {
            const double value = ratio.part / ratio.whole;
            const double factor = weight_in_mean(shares, averaging, label) / mass / ratio.whole;
            slopes[label] = (ClassCounts){
                .right = factor * ratio_slope(metric, value, (ClassCounts){.right = 1}),
                .actual = factor * ratio_slope(metric, value, (ClassCounts){.actual = 1}) +
                          (averaging == AVERAGE_WEIGHTED ? (value - found->value) / mass : 0),
                .predicted = factor * ratio_slope(metric, value, (ClassCounts){.predicted = 1})};
        }
    }
}

static void evaluate(const Shares *shares, const Metric *metric, Measurement *found,
                     ClassCounts *slopes) {
    if (metric->type->details == NULL) {
        agreement(&shares->of, metric->type->formula, found, slopes);
    } else {
        mean_rate(shares, metric, found, slopes);
    }
}

Status margins_value(Context *context, const MetricInput *input, Measurement *found) {
    (void)context;
    evaluate(input->statistics, input->metric, found, NULL);
    return ASSAY_OK;
}

typedef struct ClassInfluence {
    const ModelPredictions *predictions;
    const ClassCounts *slopes;
} ClassInfluence;

static void fill_influence(const void *source, size_t first, size_t count, double *values) {
    const ModelPredictions *predictions = ((const ClassInfluence *)source)->predictions;
    const ClassCounts *slopes = ((const ClassInfluence *)source)->slopes;
    mark_right(predictions, first, count, values);
    for (size_t i = 0; i < count; i++) {
        const ClassCounts *actual = &slopes[predictions->actual.classes[first + i]];
        values[i] = values[i] * actual->right + actual->actual +
                    slopes[predicted_class(predictions, first + i)].predicted;
    }
}

Status margins_sample(Arena *arena, const ModelPredictions *predictions, const ClassCounts *slopes,
                      MeanSample *sample) {
    ClassInfluence *source = NULL;
    NEW(arena, source, 1);
    *source = (ClassInfluence){predictions, slopes};
    sample->fill = fill_influence;
    sample->source = source;
    return ASSAY_OK;
}

Status margins_count_values(Arena *arena, const MetricInput *input, MeanSample *sample) {
    const Confusion *table = &((const Shares *)input->statistics)->of;
    if (table->cells == NULL) {
        return ASSAY_OK;
    }
    const ClassInfluence *source = sample->source;
    const size_t width = table->class_count;
    ValueCounts *counts = NULL;
    double *values = NULL;
    double *rows = NULL;
    NEW(arena, counts, 1);
    NEW_UNSET(arena, values, width * width);
    NEW_UNSET(arena, rows, width * width);
    *counts = (ValueCounts){source, 0, values, rows};
    for (size_t actual = 0; actual < width; actual++) {
        const ClassCounts *slope = &source->slopes[actual];
        for (size_t said = 0; said < width; said++) {
            values[counts->count] =
                (actual == said) * slope->right + slope->actual + source->slopes[said].predicted;
            rows[counts->count] = table->cells[actual * width + said];
            counts->count += rows[counts->count] > 0;
        }
    }
    sample->counts = counts;
    return ASSAY_OK;
}

const Confusion *margins_shares(const MetricInput *input) {
    return &((const Shares *)input->statistics)->of;
}

double margins_slopes(const ModelPredictions *predictions, const Metric *metric, Confusion shares,
                      ClassCounts *slopes) {
    Measurement found = {.value = NAN};
    evaluate(&(Shares){predictions, shares}, metric, &found, slopes);
    return found.value;
}

Status margins_influence(Context *context, const MetricInput *input, MeanSample *sample) {
    const Shares *shares = input->statistics;
    ClassCounts *slopes = NULL;
    NEW(context->arena, slopes, shares->of.class_count);
    (void)margins_slopes(shares->predictions, input->metric, shares->of, slopes);
    TRY(margins_sample(context->arena, shares->predictions, slopes, sample));
    return margins_count_values(context->arena, input, sample);
}

typedef struct Cell {
    size_t actual;
    size_t predicted;
} Cell;

/* The classes whose prediction moves the metric most in this direction, and next most. */
static void find_steepest_predictions(const Confusion *of, const ClassCounts *slopes,
                                      double direction, size_t steepest[2]) {
    double pulls[2] = {-INFINITY, -INFINITY};
    steepest[0] = steepest[1] = 0;
    for (size_t label = 0; label < of->class_count; label++) {
        const double pull = direction * slopes[label].predicted;
        if (pull <= pulls[1] || (of->actual[label] == 0 && of->predicted[label] == 0)) {
            continue;
        }
        const size_t place = pull > pulls[0] ? 0 : 1;
        pulls[1] = pulls[0];
        steepest[1] = steepest[0];
        pulls[place] = pull;
        steepest[place] = label;
    }
    steepest[1] = isinf(pulls[1]) ? steepest[0] : steepest[1]; /* only one class is in play */
}

static double cell_slope(const ClassCounts *slopes, Cell cell) {
    return slopes[cell.actual].actual + slopes[cell.predicted].predicted +
           (cell.actual == cell.predicted ? slopes[cell.actual].right : 0);
}

/* To first order, the cell in which one more row moves the metric most in this direction. */
static Cell steepest_cell(const Confusion *of, const ClassCounts *slopes, const double *sizes,
                          double direction) {
    double centre = 0;
    for (size_t label = 0; label < of->class_count; label++) {
        centre += slopes[label].right * of->right[label] +
                  slopes[label].actual * of->actual[label] +
                  slopes[label].predicted * of->predicted[label];
    }
    size_t said[2];
    find_steepest_predictions(of, slopes, direction, said);
    Cell steepest = {0};
    double most = -INFINITY;
    for (size_t label = 0; label < of->class_count; label++) {
        const Cell cells[] = {{label, label}, {label, said[said[0] == label]}};
        for (size_t i = 0; sizes[label] > 0 && i < COUNT_OF(cells); i++) {
            const double share = of->actual[label] / sizes[label];
            const double move = direction * share * (cell_slope(slopes, cells[i]) - centre);
            steepest = move > most ? cells[i] : steepest;
            most = fmax(most, move);
        }
    }
    return steepest;
}

static Status value_with_row(Arena *arena, const Shares *shares, const Metric *metric, Cell cell,
                             double share, double *value) {
    Shares more = *shares;
    NEW_UNSET(arena, more.of.actual, more.of.class_count);
    NEW_UNSET(arena, more.of.predicted, more.of.class_count);
    NEW_UNSET(arena, more.of.right, more.of.class_count);
    for (size_t label = 0; label < more.of.class_count; label++) {
        const double actual = label == cell.actual ? share : 0;
        const double predicted = label == cell.predicted ? share : 0;
        more.of.actual[label] = (shares->of.actual[label] + actual) / (1 + share);
        more.of.predicted[label] = (shares->of.predicted[label] + predicted) / (1 + share);
        more.of.right[label] = (shares->of.right[label] + fmin(actual, predicted)) / (1 + share);
    }
    Measurement found = {.value = NAN};
    evaluate(&more, metric, &found, NULL);
    *value = found.value;
    return ASSAY_OK;
}

/* The change on adding one row to the steepest cell in each direction. It is assay's own.
 * O(classes). */
Status margins_row_effects(Context *context, const MetricInput *input, const double *sizes,
                           RowEffects *effects) {
    const Shares *shares = input->statistics;
    ClassCounts *slopes = NULL;
    NEW(context->arena, slopes, shares->of.class_count);
    Measurement found = {0};
    evaluate(shares, input->metric, &found, slopes);
    *effects = (RowEffects){0};
    for (int direction = -1; direction <= 1; direction += 2) {
        const Cell cell = steepest_cell(&shares->of, slopes, sizes, direction);
        const double share = shares->of.actual[cell.actual] / sizes[cell.actual];
        double value = 0;
        TRY(value_with_row(context->arena, shares, input->metric, cell, share, &value));
        effects->fall = fmax(effects->fall, found.value - value);
        effects->rise = fmax(effects->rise, value - found.value);
    }
    return ASSAY_OK;
}

bool metric_is_class_rate(const Metric *metric, const Target *target, Rate *rate) {
    *rate = (Rate)(metric->type->formula % RATE_COUNT);
    return metric->type->details == &class_rates[*rate] &&
           metric->type->averaging == AVERAGE_BINARY && has_positive_class(target);
}

/* Under independence, each cell's share is the product of its two margins. O(rows + classes), and
 * O(classes^2) for cost. */
Status margins_no_information(Context *context, const MetricInput *input, double *value) {
    const MetricType *type = input->metric->type;
    const void *shares = NULL;
    TRY(margins_statistics(context, &(StatisticsRequest){.predictions = input->predictions},
                           &shares));
    const Confusion *of = &((const Shares *)shares)->of;
    double right = 0;
    double cost = 0;
    for (size_t label = 0; label < of->class_count; label++) {
        of->right[label] = of->actual[label] * of->predicted[label];
        right += of->right[label];
        for (size_t said = 0; type->formula == COST && said < of->class_count; said++) {
            cost += of->actual[label] * of->predicted[said] *
                    input->predictions->actual.costs[label * of->class_count + said];
        }
    }
    right = right > 1 ? 1 : right;
    Measurement found = {.value = type->formula == ERROR ? 1 - right : right};
    if (type->value != NULL) {
        evaluate(shares, input->metric, &found, NULL);
    }
    *value = found.reason != NULL || isnan(right) ? (double)NAN : found.value;
    *value = type->formula == COST ? cost : *value;
    return ASSAY_OK;
}

double margins_baseline(const Metric *metric, const Baseline *baseline) {
    const double values[] = {[RATE_RECALL] = 1 / (double)baseline->class_count,
                             [ACCURACY] = baseline->majority_share,
                             [ERROR] = 1 - baseline->majority_share,
                             [KAPPA] = 0,
                             [MCC] = 0};
    return values[metric->type->formula];
}

static void narrow_to_costs(const Metric *metric, const Target *target, Scale *scale) {
    (void)metric;
    for (size_t cell = 0; target->costs != NULL && cell < target->class_count * target->class_count;
         cell++) {
        scale->minimum = fmin(cell == 0 ? (double)INFINITY : scale->minimum, target->costs[cell]);
        scale->maximum = fmax(cell == 0 ? -(double)INFINITY : scale->maximum, target->costs[cell]);
    }
}

#define CLASS_METRIC(id, words, ...) \
    const MetricType id##_metric = {.entry = {.name = #id, .summary = (words)}, __VA_ARGS__}
#define OF_LOSSES(losses, which) \
    .row_losses = (losses), .no_information = margins_no_information, .formula = (which)
#define OF_HITS(which)                                                         \
    OF_LOSSES(row_hits, which), .scale.is_fraction = true, .scale.maximum = 1, \
                                .traits = METRIC_IS_PROPORTION
#define RATE(rate, how) RATIO_METRIC(&class_rates[rate], how), .formula = (rate)
#define BINARY(rate, shown) RATE(rate, AVERAGE_BINARY), .listing = (shown)
#define AVERAGED(rate, how) RATE(rate, how), .listing = LISTED_FOR_MANY_CLASSES
#define POOLED OF_HITS(ACCURACY), .listing = LISTED_FOR_MANY_CLASSES
#define MAIN .listing = LISTED_ALWAYS, .baseline = margins_baseline

CLASS_METRIC(accuracy, "the share of rows given the right class", OF_HITS(ACCURACY), MAIN);
CLASS_METRIC(error, "the share of rows given a wrong class", OF_HITS(ERROR),
             .scale.lower_is_better = true, .listing = LISTED_IN_FULL,
             .baseline = margins_baseline);
CLASS_METRIC(balanced_accuracy, "the mean recall of the classes that occur",
             RATE(RATE_RECALL, AVERAGE_MACRO), MAIN);
CLASS_METRIC(mcc, "Matthews' correlation of predicted and actual classes", OF_MARGINS,
             .scale = {.minimum = -1, .maximum = 1}, .formula = MCC, MAIN);
CLASS_METRIC(precision, "the share of predicted positives that are positive",
             BINARY(RATE_PRECISION, LISTED_ALWAYS));
CLASS_METRIC(recall, "the share of positives that are found", BINARY(RATE_RECALL, LISTED_ALWAYS));
CLASS_METRIC(specificity, "the share of negatives that are called negative",
             BINARY(RATE_SPECIFICITY, LISTED_ALWAYS));
CLASS_METRIC(fpr, "the share of negatives that are called positive",
             BINARY(RATE_FPR, LISTED_IN_FULL), .scale.lower_is_better = true);
CLASS_METRIC(f1, "the harmonic mean of precision and recall", BINARY(RATE_F1, LISTED_ALWAYS));
CLASS_METRIC(precision_macro, "the plain mean of the classes' precisions",
             AVERAGED(RATE_PRECISION, AVERAGE_MACRO));
CLASS_METRIC(precision_micro, "precision of all classes pooled; equals accuracy", POOLED);
CLASS_METRIC(precision_weighted, "the classes' precisions, weighted by their rows",
             AVERAGED(RATE_PRECISION, AVERAGE_WEIGHTED));
CLASS_METRIC(recall_macro, "the plain mean of the classes' recalls",
             AVERAGED(RATE_RECALL, AVERAGE_MACRO));
CLASS_METRIC(recall_micro, "recall of all classes pooled; equals accuracy", POOLED);
CLASS_METRIC(recall_weighted, "the classes' recalls, weighted by their rows; equals accuracy",
             POOLED);
CLASS_METRIC(f1_macro, "the plain mean of the classes' f1", AVERAGED(RATE_F1, AVERAGE_MACRO));
CLASS_METRIC(f1_micro, "f1 of all classes pooled; equals accuracy", POOLED);
CLASS_METRIC(f1_weighted, "the classes' f1, weighted by their rows",
             AVERAGED(RATE_F1, AVERAGE_WEIGHTED));
CLASS_METRIC(cost, "the mean cost of a row under ⟦--cost-matrix⟧", .target = OF_CLASSES_WITH_COSTS,
             .scale = {.lower_is_better = true, .minimum = -INFINITY, .maximum = INFINITY},
             .unit = UNIT_OF_COSTS, .listing = LISTED_ALWAYS, .narrow_scale = narrow_to_costs,
             OF_LOSSES(row_costs, COST));
