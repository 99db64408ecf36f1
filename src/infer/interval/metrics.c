/* The choice of an interval for each metric on one test set. */
#include "infer/interval/adjusted.h"
#include "infer/interval/analytic.h"
#include "infer/interval/bootstrap.h"
#include "infer/interval/clusters.h"
#include "infer/interval/mean.h"
#include "infer/interval/proportion.h"
#include "metric/class_sizes.h"
#include "metric/evaluator.h"

#include <math.h>

/* An interval narrower than this share of a bounded range comes of rounding. */
static const double NO_WIDTH = 1e-13;

/* The metrics of one need, which share their work. */
typedef struct Batch {
    const ModelPredictions *predictions;
    const IntervalMethod *named; /* may be NULL */
    bool adjusts;                /* the defaults are the adjusted intervals */
    const double *class_sizes;   /* NULL for metrics of numbers */
    size_t resamples;
    const MetricEvaluator *evaluator; /* the caller's; may be NULL */
    bool has_rows;
    BootstrapRows rows;
    ClassEstimates *classes; /* NULL until needed */
} Batch;

/* F1 counts, since it follows from a proportion. */
static bool is_proportion(const Metric *metric, const Target *target) {
    return metric->type->interval == BY_PROPORTION ||
           metric_is_class_rate(metric, target, &(Rate){0});
}

/* The others work from a value for each row, or from counts. */
static bool needs_gauge(IntervalKind kind) {
    return kind != INTERVAL_PROPORTION && kind != INTERVAL_ADJUSTED_T && kind != INTERVAL_T;
}

static bool fits(IntervalKind kind, const Metric *metric, const ModelPredictions *predictions) {
    if (predictions->clusters != NULL && (kind == INTERVAL_PROPORTION || is_adjusted_kind(kind))) {
        return false;
    }
    switch (kind) {
    case INTERVAL_PROPORTION:
        return is_proportion(metric, &predictions->actual);
    case INTERVAL_ADJUSTED_T:
    case INTERVAL_T:
        return metric_has_row_losses(metric) ||
               (predictions->clusters != NULL &&
                metric_is_class_rate(metric, &predictions->actual, &(Rate){0}));
    case INTERVAL_CR2:
        return predictions->clusters != NULL;
    case INTERVAL_ADJUSTED_DELTA:
        return metric->type->interval == BY_TABLE_DELTA ||
               metric->type->interval == BY_RANK_DELTA || metric->type->interval == BY_MOMENT_DELTA;
    case INTERVAL_ADJUSTED_DELONG:
    case INTERVAL_DELONG:
    case INTERVAL_DELONG_LOGIT:
        return metric->type->interval == BY_DELONG;
    case INTERVAL_OVER_SPLITS:
        return false;
    default:
        return true;
    }
}

static Status check_named(Context *context, const IntervalMethod *named,
                          const ModelPredictions *predictions, MetricList metrics) {
    ModelPredictions independent = *predictions;
    independent.clusters = NULL;
    bool fits_independent = false;
    for (size_t index = 0; index < metrics.count; index++) {
        if (fits(named->kind, metrics.items[index], predictions)) {
            return ASSAY_OK;
        }
        fits_independent |= fits(named->kind, metrics.items[index], &independent);
    }
    if (fits_independent) {
        return BAD_USAGE(context,
                         "the interval '%s' needs independent rows, but these come in groups; "
                         "leave out ⟦--interval⟧",
                         named->entry.name);
    }
    if (named->kind == INTERVAL_CR2) {
        return BAD_USAGE(context, "the interval 'cr2' is for rows that come in groups; give "
                                  "⟦--cluster⟧, or leave out ⟦--interval⟧");
    }
    static const char *const subjects[] = {
        [INTERVAL_PROPORTION] = "a proportion",
        [INTERVAL_ADJUSTED_T] = "a mean over rows",
        [INTERVAL_T] = "a mean over rows",
        [INTERVAL_ADJUSTED_DELONG] = "an AUC",
        [INTERVAL_ADJUSTED_DELTA] = "a metric such as kappa, average_precision or r2",
        [INTERVAL_DELONG] = "an AUC",
        [INTERVAL_DELONG_LOGIT] = "an AUC",
        [INTERVAL_OVER_SPLITS] = "a mean over folds or other splits"};
    return BAD_USAGE(context,
                     "the interval '%s' is for %s, which %s is not%s; leave out ⟦--interval⟧",
                     named->entry.name, subjects[named->kind], metrics.items[0]->name,
                     metrics.count > 1 ? ", nor are the other metrics" : "");
}

static Status choose(Context *context, Batch *batch, const Metric *metric, IntervalKind *kind) {
    const ModelPredictions *predictions = batch->predictions;
    const bool is_named = batch->named != NULL && fits(batch->named->kind, metric, predictions);
    if (is_named) {
        *kind = batch->named->kind;
    } else if (predictions->clusters != NULL) {
        *kind = INTERVAL_CR2;
    } else if (is_proportion(metric, &predictions->actual)) {
        *kind = INTERVAL_PROPORTION;
    } else if (batch->adjusts && fits(INTERVAL_ADJUSTED_DELTA, metric, predictions)) {
        *kind = INTERVAL_ADJUSTED_DELTA;
    } else if (metric_has_row_losses(metric)) {
        *kind = batch->adjusts ? INTERVAL_ADJUSTED_T : INTERVAL_T;
    } else if (metric->type->interval == BY_DELONG) {
        *kind = batch->adjusts ? INTERVAL_ADJUSTED_DELONG : INTERVAL_DELONG;
    } else {
        *kind = metric->type->interval == BY_FOLDED_DELTA ? INTERVAL_DELTA : INTERVAL_BCA;
    }
    if (is_bootstrap_kind(*kind) && !batch->has_rows) {
        TRY(bootstrap_rows(context, predictions, metric->type->need, &batch->rows));
        batch->has_rows = true;
    }
    if (*kind == INTERVAL_BCA && !is_named && !batch->rows.is_quick) {
        *kind = INTERVAL_DELTA;
    }
    return ASSAY_OK;
}

/* NULL for the default. */
static const IntervalMethod *proportion_method(const Batch *batch) {
    const IntervalMethod *named = batch->named;
    if (named != NULL && named->kind == INTERVAL_PROPORTION) {
        return named;
    }
    return batch->adjusts ? NULL : &wilson_method;
}

static Estimate mean_interval_of_kind(Context *context, const Batch *batch, IntervalKind kind,
                                      MeanError found, Scale scale) {
    if (kind == INTERVAL_ADJUSTED_T) {
        return adjusted_t_interval(context, found, scale);
    }
    if (kind != INTERVAL_PROPORTION || isnan(found.mean)) {
        return mean_t_interval(found, batch->predictions->clusters != NULL, scale, context->level);
    }
    const double variance = found.error * found.error * found.df / (found.df + 1);
    return share_interval(context, proportion_method(batch), found.mean,
                          effective_trials(found.mean, found.effective_count, variance));
}

static Status estimate_row_mean(Context *context, const Batch *batch, const Metric *metric,
                                IntervalKind kind, Estimate *estimate) {
    const ModelPredictions *predictions = batch->predictions;
    MeanSample sample;
    MeanError found;
    double unit = 1;
    TRY(metric_terms(context, predictions, metric, &sample, &unit));
    measurement_add_notes(context, predictions, metric, (Measurement){0});
    const Scale scale = metric_scale_on(metric, &predictions->actual);
    if (kind == INTERVAL_CR2) {
        TRY(cluster_mean_interval(context, &sample, scale, metric->type->scale.is_fraction,
                                  estimate));
    } else {
        sample.wants_shape = kind == INTERVAL_ADJUSTED_T;
        TRY(mean_error(context, &sample, &found));
        *estimate = mean_interval_of_kind(context, batch, kind, found, scale);
    }
    if ((kind == INTERVAL_ADJUSTED_T || kind == INTERVAL_CR2) &&
        metric->type->need == NEEDS_PROBABILITIES && !isnan(estimate->low)) {
        note_rare_class_loss(context, batch->class_sizes, predictions->actual.class_count);
    }
    estimate->value = metric_of_mean(metric, unit, estimate->value);
    estimate->low = metric_of_mean(metric, unit, estimate->low);
    estimate->high = metric_of_mean(metric, unit, estimate->high);
    return ASSAY_OK;
}

static Status estimate_class_rate(Context *context, Batch *batch, Rate rate, Estimate *estimate) {
    const Target *target = &batch->predictions->actual;
    if (batch->classes == NULL) {
        const IntervalMethod *method =
            batch->predictions->clusters != NULL ? batch->named : proportion_method(batch);
        const IntervalOptions options = {.method = method == NULL ? NULL : method->entry.name};
        NEW(context->arena, batch->classes, target->class_count);
        TRY(estimate_by_class(context, batch->predictions, &options, batch->classes));
    }
    *estimate = *class_rate(&batch->classes[target->positive], rate);
    return ASSAY_OK;
}

typedef struct Minority {
    const int32_t *classes;
    int32_t commonest;
} Minority;

static void mark_minority(const void *source, size_t first, size_t count, double *values) {
    const Minority *minority = source;
    for (size_t i = 0; i < count; i++) {
        values[i] = minority->classes[first + i] == minority->commonest ? NAN : 1;
    }
}

/* Lowers `*count` to the independent rows outside a class, which may be MISSING_CODE. */
static Status count_outside(Context *context, const ModelPredictions *predictions, int32_t label,
                            double *count) {
    const Minority minority = {predictions->actual.classes, label};
    MeanSample sample = sample_of_rows(predictions);
    sample.values = predictions->actual.values;
    if (predictions->actual.kind == TARGET_CLASSES) {
        sample.fill = mark_minority;
        sample.source = &minority;
    }
    MeanError found;
    TRY(mean_error(context, &sample, &found));
    *count = fmin(*count, found.effective_count);
    return ASSAY_OK;
}

/* The independent rows that a metric rests on. Where it sets classes against each other, these are
 * the rows outside the commonest class: of two classes, the smaller. */
static Status supporting_count(Context *context, const ModelPredictions *predictions,
                               const Metric *metric, double *count) {
    *count = INFINITY;
    if (classes_to_balance(metric, &predictions->actual) == NULL) {
        return count_outside(context, predictions, MISSING_CODE, count);
    }
    const double *shares = NULL;
    TRY(class_shares(context->arena, predictions, &shares));
    int32_t first = 0; /* and last, of those that tie as the commonest */
    int32_t last = 0;
    size_t occurring = 0;
    for (int32_t label = 0; label < (int32_t)predictions->actual.class_count; label++) {
        first = shares[label] > shares[first] ? label : first;
        last = shares[label] >= shares[last] ? label : last;
        occurring += shares[label] > 0;
    }
    TRY(count_outside(context, predictions, occurring > 1 ? first : MISSING_CODE, count));
    return last == first ? ASSAY_OK : count_outside(context, predictions, last, count);
}

static Status widen_if_certain(Context *context, Batch *batch, const Metric *metric,
                               Estimate *estimate) {
    const Target *target = &batch->predictions->actual;
    const Scale scale = metric_scale_on(metric, target);
    const double range = scale.maximum - scale.minimum;
    if (!(estimate->high - estimate->low <= (isfinite(range) ? NO_WIDTH * range : 0))) {
        return ASSAY_OK;
    }
    Rate rate;
    if (metric_is_class_rate(metric, target, &rate)) {
        return estimate_class_rate(context, batch, rate, estimate);
    }
    double count = 0;
    TRY(supporting_count(context, batch->predictions, metric, &count));
    *estimate =
        interval_without_spread(estimate->value, count, scale, context->level, estimate->method);
    return ASSAY_OK;
}

static Status estimate_unresampled(Context *context, Batch *batch, const Metric *metric,
                                   IntervalKind kind, const MetricEvaluator *evaluator,
                                   Estimate *estimate) {
    Rate rate;
    const bool is_rate = metric_is_class_rate(metric, &batch->predictions->actual, &rate);
    if (kind == INTERVAL_CR2 ? !is_rate && !metric_has_row_losses(metric) : needs_gauge(kind)) {
        return analytic_interval(context, evaluator, metric, kind, batch->class_sizes, estimate);
    }
    return is_rate ? estimate_class_rate(context, batch, rate, estimate)
                   : estimate_row_mean(context, batch, metric, kind, estimate);
}

/* Estimates those of the metrics that have this need. At most one kind of bootstrap is among them,
 * since a named one fits all. */
static Status estimate_batch(Context *context, Batch batch, MetricNeed need, MetricList metrics,
                             Estimate *estimates) {
    IntervalKind *kinds = NULL;
    Estimate *drawn = NULL;
    MetricList resampled = {0};
    MetricList analytic = {0};
    NEW(context->arena, kinds, metrics.count);
    NEW(context->arena, drawn, metrics.count);
    NEW(context->arena, resampled.items, metrics.count);
    NEW(context->arena, analytic.items, metrics.count);
    for (size_t index = 0; index < metrics.count; index++) {
        if (metrics.items[index]->type->need == need) {
            TRY(choose(context, &batch, metrics.items[index], &kinds[index]));
        }
        if (needs_gauge(kinds[index])) {
            MetricList *list = is_bootstrap_kind(kinds[index]) ? &resampled : &analytic;
            list->items[list->count++] = metrics.items[index];
        }
    }
    if (resampled.count > 0) {
        const bool is_bca = batch.named == NULL || batch.named->kind != INTERVAL_PERCENTILE;
        TRY(bootstrap_intervals(context, &batch.rows, resampled, is_bca, batch.resamples, drawn));
    }
    MetricEvaluator evaluator;
    if (batch.evaluator != NULL) {
        evaluator = *batch.evaluator;
    } else {
        TRY(evaluator_open(context, batch.predictions, analytic, FOR_ANALYSIS, &evaluator));
    }
    for (size_t index = 0; index < metrics.count; index++) {
        const Metric *metric = metrics.items[index];
        if (metric->type->need != need) {
            continue;
        }
        if (is_bootstrap_kind(kinds[index])) {
            estimates[index] = *drawn++;
        } else {
            TRY(estimate_unresampled(context, &batch, metric, kinds[index], &evaluator,
                                     &estimates[index]));
        }
        TRY(widen_if_certain(context, &batch, metric, &estimates[index]));
    }
    return ASSAY_OK;
}

/* One note for the metrics that share a reason. A repeated note is kept once. */
static Status note_undefined(Context *context, MetricList metrics, const Estimate *estimates,
                             const char *reason) {
    TextList names = {0};
    for (size_t index = 0; index < metrics.count; index++) {
        if (isnan(estimates[index].value) && text_equal(estimates[index].reason, reason)) {
            TRY(text_list_add(context->arena, &names, metrics.items[index]->name));
        }
    }
    Buffer words = {.arena = context->arena};
    const char *listed = NULL;
    buffer_add_names(&words, names.items, names.count, names.count);
    TRY(buffer_finish(&words, &listed));
    add_note(context, NOTE_UNDEFINED_METRIC,
             "There is no value for %s where %s. A 0 would mislead, so none is given; judge by "
             "the other metrics.",
             listed, reason);
    return ASSAY_OK;
}

Status estimate_on_rows(Context *context, const ModelPredictions *predictions, MetricList metrics,
                        const IntervalOptions *options, Estimate *estimates) {
    const IntervalOptions given = options == NULL ? (IntervalOptions){0} : *options;
    Batch batch = {.predictions = predictions,
                   .adjusts = predictions->clusters == NULL && !given.is_unadjusted,
                   .evaluator = given.evaluator,
                   .resamples = given.resamples < 1 ? DEFAULT_RESAMPLES : (size_t)given.resamples};
    TRY(interval_method_find(context, given.method, &batch.named));
    for (size_t index = 0; index < metrics.count; index++) {
        TRY(metric_check(context, metrics.items[index], predictions));
    }
    if (batch.named != NULL && metrics.count > 0) {
        TRY(check_named(context, batch.named, predictions, metrics));
    }
    const ArenaMark mark = arena_mark(context->arena);
    if (predictions->actual.kind == TARGET_CLASSES) {
        TRY(class_sizes(context->arena, predictions, &batch.class_sizes));
    }
    const ArenaMark batch_mark = arena_mark(context->arena);
    for (MetricNeed need = NEEDS_CLASSES; need <= NEEDS_VALUES; need++) {
        TRY(estimate_batch(context, batch, need, metrics, estimates));
        arena_rewind(context->arena, batch_mark);
    }
    for (size_t index = 0; index < metrics.count; index++) {
        if (isnan(estimates[index].value)) {
            TRY(note_undefined(context, metrics, estimates, estimates[index].reason));
        }
    }
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}
