/* A metric's standard error, and the interval that each analytic method makes of it. */
#include "infer/interval/analytic.h"

#include "infer/interval/adjusted.h"
#include "infer/interval/cluster_variance.h"

#include <math.h>

/* An error below this share of a ratio's distance from its limit comes of rounding. */
static const double ROUNDING = 1e-13;

static Status find_spread(Context *context, const MetricEvaluator *evaluator, const Metric *metric,
                          IntervalKind kind, Measurement found, MeanError *spread) {
    *spread = (MeanError){.error = sqrt(found.variance),
                          .reason = found.reason != NULL ? found.reason : found.no_interval};
    if (spread->reason != NULL || !isnan(found.variance)) {
        return ASSAY_OK;
    }
    MeanSample influence = sample_of_rows(evaluator->predictions);
    influence.values = found.influence;
    if (influence.values == NULL) {
        TRY(evaluator_influence(context, evaluator, metric, &influence));
    }
    influence.wants_shape = is_adjusted_kind(kind) && metric->type->need == NEEDS_VALUES;
    TRY(kind == INTERVAL_CR2
            ? cluster_error(context, &influence,
                            classes_to_balance(metric, &evaluator->predictions->actual), spread)
            : mean_error(context, &influence, spread));
    /* Influence values have a mean of 0, beside which their rounding passes for a spread. */
    const double room =
        fmin(found.value - metric->type->scale.minimum, metric->type->scale.maximum - found.value);
    if (metric->type->need == NEEDS_VALUES && spread->error <= ROUNDING * room) {
        spread->error = 0;
    }
    return ASSAY_OK;
}

static Estimate plain_interval(const Measured *measured, IntervalKind kind, double inflation,
                               const char *method, double level) {
    const ModelPredictions *predictions = measured->evaluator->predictions;
    const Scale scale = metric_scale_on(measured->metric, &predictions->actual);
    const MeanError spread = measured->spread;
    const double value = measured->value;
    const double reach =
        spread.error * critical_value(level, predictions->clusters != NULL ? spread.df : INFINITY);
    if (kind == INTERVAL_DELONG || measured->metric->type->interval == BY_FOLDED_DELTA) {
        return estimate_within(value, value - reach - inflation * spread.error, value + reach,
                               scale, method);
    }
    return stepped_interval(value, reach, kind == INTERVAL_CR2 ? spread.skew : 0, scale, method);
}

static Status estimate_directly(Context *context, const MetricEvaluator *evaluator,
                                const Metric *metric, IntervalKind kind, const double *sizes,
                                Estimate *estimate) {
    static const char *const names[][2] = {
        [INTERVAL_ADJUSTED_DELONG] = {"adjusted-delong"},
        [INTERVAL_ADJUSTED_DELTA] = {"adjusted-delta"},
        [INTERVAL_DELONG] = {"delong", "cluster-delong"},
        [INTERVAL_DELONG_LOGIT] = {"delong-logit", "cluster-delong-logit"},
        [INTERVAL_DELTA] = {"delta", "cluster-delta"},
        [INTERVAL_CR2] = {"cr2", "cr2"}};
    const char *method = names[kind][evaluator->predictions->clusters != NULL];
    const ArenaMark mark = arena_mark(context->arena);
    Measurement found;
    TRY(evaluator_measure(context, evaluator, metric, &found));
    measurement_add_notes(context, evaluator->predictions, metric, found);
    Measured measured = {evaluator, metric, found.value, .class_sizes = sizes};
    TRY(find_spread(context, evaluator, metric, kind, found, &measured.spread));
    arena_rewind(context->arena, mark);
    if (measured.spread.reason != NULL) {
        *estimate = estimate_without_bounds(found.value, method, measured.spread.reason);
        return ASSAY_OK;
    }
    if (is_adjusted_kind(kind)) {
        return adjusted_interval(context, &measured, estimate);
    }
    if (kind == INTERVAL_CR2 && metric->type->need == NEEDS_CLASSES) {
        note_rare_clustered_class(context, &measured);
    }
    *estimate = plain_interval(&measured, kind, found.inflation, method, context->level);
    return ASSAY_OK;
}

Status analytic_interval(Context *context, const MetricEvaluator *evaluator, const Metric *metric,
                         IntervalKind kind, const double *sizes, Estimate *estimate) {
    if (kind != INTERVAL_ADJUSTED_DELTA || metric->type->square_of == NULL) {
        return estimate_directly(context, evaluator, metric, kind, sizes, estimate);
    }
    /* A square has no slope at 0, so its interval is taken from its root's. */
    Estimate root;
    const Metric unsquared = metric_of_type(metric->type->square_of);
    TRY(estimate_directly(context, evaluator, &unsquared, kind, sizes, &root));
    *estimate = root;
    estimate->value = root.value * root.value;
    if (root.reason == NULL) {
        const double nearest = fmax(root.low, fmin(root.high, 0));
        estimate->low = nearest * nearest;
        estimate->high = fmax(root.low * root.low, root.high * root.high);
    }
    return ASSAY_OK;
}
