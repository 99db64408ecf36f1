/* Metrics of how well scores order the rows, on the kernels in ranking/. */
#include "metric/class_sizes.h"
#include "metric/probability.h"
#include "metric/ranking/ranking.h"

#include <math.h>

typedef struct Ranked {
    const ModelPredictions *predictions;
    EvaluatorUse use;
    const Ranking *ranking; /* of two classes; else NULL */
    const int32_t *counts;  /* in a recount */
    const RankValue *auc;   /* of `ranking`, outside a recount; else NULL */
    const RankValue *average_precision;
    ClassMean *means; /* of many classes, by RankMeasure, if both of the first two are wanted */
} Ranked;

/* With the scores of all classes. */
static ScoredRows rows_of(const ModelPredictions *predictions) {
    const MeanSample sample = sample_of_rows(predictions);
    return (ScoredRows){.count = predictions->count,
                        .scores = predictions->model.probabilities,
                        .stride = predictions->actual.class_count,
                        .classes = predictions->actual.classes,
                        .positive = scored_class(&predictions->actual),
                        .weights = predictions->weights,
                        .clusters = sample.clusters,
                        .cluster_count = sample.cluster_count};
}

static RankMeasure measure_of(const Metric *metric) {
    return (RankMeasure)metric->type->formula;
}

static bool wants(const StatisticsRequest *request, RankMeasure measure) {
    for (size_t i = 0; i < request->metrics.count; i++) {
        const Metric *metric = request->metrics.items[i];
        if (metric->type->sufficient_statistics == request->metric->type->sufficient_statistics &&
            measure_of(metric) == measure) {
            return true;
        }
    }
    return false;
}

static Status measure_both_means(Context *context, Ranked *ranked) {
    const ScoredRows rows = rows_of(ranked->predictions);
    NEW(context->arena, ranked->means, RANK_HAND_TILL);
    for (RankMeasure measure = RANK_AUC; measure < RANK_HAND_TILL; measure++) {
        ranked->means[measure].measure = measure;
        if (ranked->use == FOR_ANALYSIS) {
            NEW_UNSET(context->arena, ranked->means[measure].influence, rows.count);
        }
    }
    return many_class_means(context, &rows, ranked->means, RANK_HAND_TILL);
}

static Status measure_both(Context *context, Ranked *ranked) {
    RankValue *values = NULL;
    NEW(context->arena, values, 2);
    ranked->auc = &values[0];
    ranked->average_precision = &values[1];
    return ranking_measure_both(context, ranked->ranking, &values[0], &values[1]);
}

static RankValue value_of(const Ranked *ranked, RankMeasure measure) {
    const RankValue *known =
        measure == RANK_AVERAGE_PRECISION ? ranked->average_precision : ranked->auc;
    return known != NULL ? *known : ranking_measure(ranked->ranking, measure);
}

static Status rank_statistics(Context *context, const StatisticsRequest *request,
                              const void **statistics) {
    const ModelPredictions *predictions = request->predictions;
    Ranked *ranked = NULL;
    NEW(context->arena, ranked, 1);
    *ranked = (Ranked){.predictions = predictions, .use = request->use, .counts = request->counts};
    *statistics = ranked;
    if (predictions->actual.class_count > 2 && wants(request, RANK_AUC) &&
        wants(request, RANK_AVERAGE_PRECISION)) {
        return measure_both_means(context, ranked);
    }
    if (request->earlier != NULL) {
        ranked->ranking = ((const Ranked *)request->earlier)->ranking;
    } else if (predictions->actual.class_count == 2) {
        ScoredRows rows = rows_of(predictions);
        const bool is_lone = predictions->model.scores != NULL;
        rows.scores = is_lone ? predictions->model.scores : rows.scores + rows.positive;
        rows.stride = is_lone ? 1 : 2;
        Ranking *ranking = NULL;
        NEW(context->arena, ranking, 1);
        TRY(ranking_build(context, &rows, request->use == FOR_RESAMPLING, ranking));
        ranked->ranking = ranking;
        TRY(measure_both(context, ranked));
    }
    return ASSAY_OK;
}

static Status measure_ranks(Context *context, const MetricInput *input, Measurement *found) {
    const Ranked *ranked = input->statistics;
    const Ranking *ranking = ranked->ranking;
    const RankMeasure measure = measure_of(input->metric);
    RankValue value = {0};
    if (ranked->means != NULL && measure != RANK_HAND_TILL) {
        value = ranked->means[measure].found;
        found->influence = ranked->means[measure].influence;
    } else if (ranks_each_class(ranked->predictions, input->metric)) {
        const ScoredRows rows = rows_of(ranked->predictions);
        double *influence = NULL;
        if (ranked->use == FOR_ANALYSIS) {
            NEW_UNSET(context->arena, influence, rows.count);
        }
        TRY(many_class_measure(context, &rows, measure, &value, NULL, influence));
        found->influence = influence;
    } else if (ranked->counts != NULL) {
        TRY(ranking_recount(context->arena, ranking, measure, ranked->counts, &value.value));
    } else {
        value = value_of(ranked, measure);
        if (ranking->positives.count < 2 || ranking->negatives.count < 2) {
            found->no_interval = "an interval needs at least two positives and two negatives";
        }
    }
    found->value = value.value;
    found->reason = value.reason;
    found->variance = value.variance;
    return ASSAY_OK;
}

static Status ranks_influence(Context *context, const MetricInput *input, MeanSample *sample) {
    const Ranked *ranked = input->statistics;
    const RankMeasure measure = measure_of(input->metric);
    double *influence = NULL;
    NEW_UNSET(context->arena, influence, sample->count);
    sample->values = influence;
    if (ranks_each_class(ranked->predictions, input->metric)) {
        const ScoredRows rows = rows_of(ranked->predictions);
        return many_class_measure(context, &rows, measure, &(RankValue){0}, NULL, influence);
    }
    ranking_influence(ranked->ranking, measure, value_of(ranked, measure).value, influence);
    return ASSAY_OK;
}

static Status ranks_replicates(Context *context, const MetricInput *input, size_t count,
                               double *replicates) {
    const Ranked *ranked = input->statistics;
    const RankMeasure measure = measure_of(input->metric);
    const ScoredRows rows = rows_of(ranked->predictions);
    return ranks_each_class(ranked->predictions, input->metric)
               ? many_class_bootstrap(context, &rows, measure, count, replicates)
               : ranking_bootstrap(context, ranked->ranking, measure, count, replicates);
}

static double auc_baseline(const Metric *metric, const Baseline *baseline) {
    (void)metric;
    (void)baseline;
    return 0.5;
}

/* Scores that say nothing have the positives' share as their precision at every threshold. */
static Status chance_value(Context *context, const MetricInput *input, double *value) {
    const ModelPredictions *predictions = input->predictions;
    const double *shares = NULL;
    TRY(class_shares(context->arena, predictions, &shares));
    double occurring = 0;
    for (size_t label = 0; label < predictions->actual.class_count; label++) {
        occurring += shares[label] > 0;
    }
    if (measure_of(input->metric) != RANK_AVERAGE_PRECISION) {
        *value = occurring < 2 ? NAN : 0.5;
    } else {
        *value = ranks_each_class(predictions, input->metric)
                     ? 1 / occurring
                     : shares[scored_class(&predictions->actual)];
        *value = *value > 0 && *value <= 1 ? *value : (double)NAN;
    }
    return ASSAY_OK;
}

#define RANK_METRIC(id, words, ...)                                             \
    const MetricType id##_metric = {.entry = {.name = #id, .summary = (words)}, \
                                    .need = NEEDS_SCORES,                       \
                                    .scale.maximum = 1,                         \
                                    .value = measure_ranks,                     \
                                    .sufficient_statistics = rank_statistics,   \
                                    .influence = ranks_influence,               \
                                    .stratified_replicates = ranks_replicates,  \
                                    .no_information = chance_value,             \
                                    __VA_ARGS__}

RANK_METRIC(auc, "the area under the ROC curve: how often a positive outscores a negative",
            .averaging = AVERAGE_SYMMETRIC, .listing = LISTED_ALWAYS, .interval = BY_DELONG,
            .baseline = auc_baseline, .formula = RANK_AUC);
RANK_METRIC(auc_hand_till, "the mean auc over pairs of classes", .listing = LISTED_FOR_MANY_CLASSES,
            .interval = BY_DELONG, .formula = RANK_HAND_TILL);
RANK_METRIC(average_precision, "the area under the precision-recall steps",
            .averaging = AVERAGE_BINARY, .listing = LISTED_ALWAYS, .interval = BY_RANK_DELTA,
            .formula = RANK_AVERAGE_PRECISION);
