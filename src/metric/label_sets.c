/* Metrics of several labels a row, as scikit-learn defines them. The labels are those that occur,
 * in truth or in any model's predictions. Each takes O(1) for each label of each row. */
#include "metric/label_sets.h"

#include "metric/classes.h"

#include <math.h>

LabelWalk label_walk(const ModelPredictions *predictions, size_t row) {
    const LabelSets *sets = predictions->actual.sets;
    const size_t *actual = sets->starts + predictions->actual.classes[row];
    const size_t *predicted = sets->starts + predictions->model.classes[row];
    return (LabelWalk){.actual = sets->labels + actual[0],
                       .actual_end = sets->labels + actual[1],
                       .predicted = sets->labels + predicted[0],
                       .predicted_end = sets->labels + predicted[1]};
}

bool label_step(LabelWalk *walk) {
    const int32_t actual = walk->actual < walk->actual_end ? *walk->actual : INT32_MAX;
    const int32_t predicted = walk->predicted < walk->predicted_end ? *walk->predicted : INT32_MAX;
    walk->label = actual < predicted ? actual : predicted;
    walk->event = actual == predicted ? HIT : actual < predicted ? MISS : FALSE_ALARM;
    if (walk->label == INT32_MAX) {
        return false;
    }
    walk->actual += walk->event != FALSE_ALARM;
    walk->predicted += walk->event != MISS;
    return true;
}

static ClassCounts with_event(ClassCounts counts, Event event, double weight) {
    counts.right += event == HIT ? weight : 0;
    counts.actual += event != FALSE_ALARM ? weight : 0;
    counts.predicted += event != MISS ? weight : 0;
    return counts;
}

static ClassCounts counts_of_row(const ModelPredictions *predictions, size_t row) {
    ClassCounts counts = {0};
    for (LabelWalk walk = label_walk(predictions, row); label_step(&walk);) {
        counts = with_event(counts, walk.event, 1);
    }
    return counts;
}

/* ---- Means over rows ---- */

static void hamming_losses(const MetricInput *input, size_t first, size_t count, double *losses) {
    const double labels = fmax((double)input->predictions->actual.sets->label_count, 1);
    for (size_t i = 0; i < count; i++) {
        const ClassCounts row = counts_of_row(input->predictions, first + i);
        losses[i] = (row.actual + row.predicted - 2 * row.right) / labels;
    }
}

/* A row whose ratio is undefined counts as 0. */
static void row_rates(const MetricInput *input, size_t first, size_t count, double *values) {
    for (size_t i = 0; i < count; i++) {
        const Ratio ratio = rate_ratio((Rate)input->metric->type->formula,
                                       counts_of_row(input->predictions, first + i));
        values[i] = ratio.whole > 0 ? ratio.part / ratio.whole : 0;
    }
}

#define OF_ROWS(id, words, losses, ...)                                         \
    const MetricType id##_metric = {.entry = {.name = #id, .summary = (words)}, \
                                    .target = OF_LABELS,                        \
                                    .need = NEEDS_LISTS,                        \
                                    .scale.is_fraction = true,                  \
                                    .scale.maximum = 1,                         \
                                    .row_losses = (losses),                     \
                                    __VA_ARGS__}

OF_ROWS(hamming, "of several labels a row: the share of all that are wrongly given or withheld",
        hamming_losses, .scale.lower_is_better = true, .listing = LISTED_ALWAYS);
OF_ROWS(precision_samples, "of several labels a row: the mean of the rows' precisions", row_rates,
        .formula = RATE_PRECISION);
OF_ROWS(recall_samples, "of several labels a row: the mean of the rows' recalls", row_rates,
        .formula = RATE_RECALL);
OF_ROWS(f1_samples, "of several labels a row: the mean of the rows' f1", row_rates,
        .formula = RATE_F1);

/* ---- Functions of the labels' margins ---- */

static Status label_margins(Context *context, const StatisticsRequest *request,
                            const void **statistics) {
    const ModelPredictions *predictions = request->predictions;
    Confusion of = {.class_count = predictions->actual.sets->label_count};
    NEW(context->arena, of.actual, of.class_count);
    NEW(context->arena, of.predicted, of.class_count);
    NEW(context->arena, of.right, of.class_count);
    const double lighten = weights_lighten(predictions->weights, predictions->count);
    for (size_t row = 0; row < predictions->count; row++) {
        const double weight = weight_at(predictions->weights, row) * lighten;
        of.total += weight;
        for (LabelWalk walk = label_walk(predictions, row); label_step(&walk);) {
            const ClassCounts added = with_event((ClassCounts){0}, walk.event, weight);
            of.right[walk.label] += added.right;
            of.actual[walk.label] += added.actual;
            of.predicted[walk.label] += added.predicted;
        }
    }
    return margins_as_statistics(context->arena, predictions, of, statistics);
}

typedef struct LabelInfluence {
    const ModelPredictions *predictions;
    const ClassCounts *slopes;
} LabelInfluence;

static void fill_influence(const void *source, size_t first, size_t count, double *values) {
    const LabelInfluence *of = source;
    for (size_t i = 0; i < count; i++) {
        values[i] = 0;
        for (LabelWalk walk = label_walk(of->predictions, first + i); label_step(&walk);) {
            const ClassCounts added = with_event((ClassCounts){0}, walk.event, 1);
            const ClassCounts *slope = &of->slopes[walk.label];
            values[i] += added.right * slope->right + added.actual * slope->actual +
                         added.predicted * slope->predicted;
        }
    }
}

Status label_margins_sample(Arena *arena, const ModelPredictions *predictions,
                            const ClassCounts *slopes, MeanSample *sample) {
    LabelInfluence *source = NULL;
    NEW(arena, source, 1);
    *source = (LabelInfluence){predictions, slopes};
    sample->fill = fill_influence;
    sample->source = source;
    return ASSAY_OK;
}

/* A micro average is the ratio of the counts summed over labels. */
static Ratio pooled_ratio(const MetricInput *input) {
    const Confusion *of = margins_shares(input);
    ClassCounts sum = {0};
    for (size_t label = 0; label < of->class_count; label++) {
        sum.right += of->right[label];
        sum.actual += of->actual[label];
        sum.predicted += of->predicted[label];
    }
    return rate_ratio((Rate)input->metric->type->formula, sum);
}

static Status pooled_value(Context *context, const MetricInput *input, Measurement *found) {
    (void)context;
    const Ratio ratio = pooled_ratio(input);
    found->value = ratio.part / ratio.whole;
    found->reason =
        ratio.whole > 0 ? NULL : rate_undefined_reason((Rate)input->metric->type->formula);
    return ASSAY_OK;
}

typedef struct PooledInfluence {
    const ModelPredictions *predictions;
    Rate rate;
    Ratio all;
} PooledInfluence;

static void fill_pooled(const void *source, size_t first, size_t count, double *values) {
    const PooledInfluence *of = source;
    for (size_t i = 0; i < count; i++) {
        const Ratio own = rate_ratio(of->rate, counts_of_row(of->predictions, first + i));
        values[i] = (own.part - of->all.part / of->all.whole * own.whole) / of->all.whole;
    }
}

static Status pooled_influence(Context *context, const MetricInput *input, MeanSample *sample) {
    PooledInfluence *source = NULL;
    NEW(context->arena, source, 1);
    *source = (PooledInfluence){input->predictions, (Rate)input->metric->type->formula,
                                pooled_ratio(input)};
    sample->fill = fill_pooled;
    sample->source = source;
    return ASSAY_OK;
}

/* A mean over labels, and a typical row's share of the weight. */
typedef struct LabelMean {
    const MetricInput *input;
    Ratio mean;
    double row_share;
} LabelMean;

static LabelMean label_mean(const MetricInput *input) {
    const Confusion *of = margins_shares(input);
    const ModelPredictions *predictions = input->predictions;
    const double lighten = weights_lighten(predictions->weights, predictions->count);
    double total = 0;
    double squares = 0;
    for (size_t row = 0; row < predictions->count; row++) {
        const double weight = weight_at(predictions->weights, row) * lighten;
        total += weight;
        squares += weight * weight;
    }
    LabelMean found = {input, .row_share = squares / (total * total)};
    for (size_t label = 0; label < of->class_count; label++) {
        const Ratio term = class_mean_term(input->metric, confusion_class(of, label));
        found.mean = (Ratio){found.mean.part + term.part, found.mean.whole + term.whole};
    }
    return found;
}

/* What becomes of the mean if one label has these counts instead; 0 if it is then undefined. */
static double change_with(const LabelMean *all, size_t label, ClassCounts counts) {
    const Metric *metric = all->input->metric;
    const Ratio before =
        class_mean_term(metric, confusion_class(margins_shares(all->input), label));
    const Ratio after = class_mean_term(metric, counts);
    const double whole = all->mean.whole - before.whole + after.whole;
    const double value = all->mean.part / all->mean.whole;
    return whole > 0 ? (after.part - before.part - value * (after.whole - before.whole)) / whole
                     : 0;
}

/* The jackknife's. A derivative would find no spread in a label of one row, which is all or
 * nothing. */
static Status mean_influence(Context *context, const MetricInput *input, MeanSample *sample) {
    const Confusion *of = margins_shares(input);
    const LabelMean all = label_mean(input);
    ClassCounts *slopes = NULL;
    NEW(context->arena, slopes, of->class_count);
    for (size_t label = 0; label < of->class_count; label++) {
        const ClassCounts own = confusion_class(of, label);
        const double shares[] = {own.right, own.actual - own.right, own.predicted - own.right};
        double slope[EVENT_COUNT] = {0};
        for (Event event = HIT; event < EVENT_COUNT; event++) {
            const double step =
                shares[event] < all.row_share * (1 + 1e-9) ? shares[event] : all.row_share;
            ClassCounts rest = {.total = own.total};
            for (Event other = HIT; other < EVENT_COUNT; other++) {
                rest = with_event(rest, other, shares[other] - (other == event ? step : 0));
            }
            slope[event] = step > 0 ? -change_with(&all, label, rest) / step : 0;
        }
        slopes[label] = (ClassCounts){slope[HIT] - slope[MISS] - slope[FALSE_ALARM], slope[MISS],
                                      slope[FALSE_ALARM], 0};
    }
    return label_margins_sample(context->arena, input->predictions, slopes, sample);
}

/* The most that one more event of one label moves a mean over labels. */
static Status label_effects(Context *context, const MetricInput *input, const double *sizes,
                            RowEffects *effects) {
    (void)context, (void)sizes;
    const Confusion *of = margins_shares(input);
    const LabelMean all = label_mean(input);
    *effects = (RowEffects){0};
    for (size_t label = 0; label < of->class_count; label++) {
        ClassCounts counts = confusion_class(of, label);
        counts.total += all.row_share;
        for (Event event = HIT; event < EVENT_COUNT; event++) {
            const double change =
                change_with(&all, label, with_event(counts, event, all.row_share));
            *effects = (RowEffects){fmax(effects->fall, -change), fmax(effects->rise, change)};
        }
    }
    return ASSAY_OK;
}

Status metric_on_labels(Arena *arena, const Metric **metric) {
    static const char *const pooled[RATE_COUNT] = {[RATE_PRECISION] = "precision_micro",
                                                   [RATE_RECALL] = "recall_micro",
                                                   [RATE_F1] = "f1_micro"};
    const MetricType *given = (*metric)->type;
    const char *name = given->entry.name;
    MetricType type = {.entry = given->entry,
                       .target = OF_LABELS,
                       .need = NEEDS_LISTS,
                       .scale = given->scale,
                       .listing = LISTED_ALWAYS,
                       .formula = given->formula};
    if (text_equal(name, "accuracy") || text_equal(name, "error")) {
        type.row_losses = given->row_losses; /* equal sets have equal codes */
        type.traits = given->traits;
    } else if (metric_is_class_ratio(*metric) || text_equal(name, "recall_weighted")) {
        const bool is_ratio = metric_is_class_ratio(*metric); /* of classes, that is accuracy */
        type.details = is_ratio ? given->details : &class_rates[RATE_RECALL];
        type.formula = is_ratio ? given->formula : RATE_RECALL;
        type.averaging = is_ratio ? given->averaging : AVERAGE_WEIGHTED;
        type.sufficient_statistics = label_margins;
        type.value = margins_value;
        type.influence = mean_influence;
        type.row_effects = label_effects;
    }
    for (Rate rate = RATE_PRECISION; rate <= RATE_F1; rate++) {
        if (pooled[rate] != NULL && text_equal(name, pooled[rate])) {
            type.formula = (int)rate;
            type.sufficient_statistics = label_margins;
            type.value = pooled_value;
            type.influence = pooled_influence;
        }
    }
    if (type.row_losses == NULL && type.value == NULL) {
        return ASSAY_OK;
    }
    struct {
        Metric metric;
        MetricType type;
    } *made = NULL;
    NEW(arena, made, 1);
    made->type = type;
    made->metric = (Metric){(*metric)->name, &made->type, (*metric)->settings};
    *metric = &made->metric;
    return ASSAY_OK;
}
