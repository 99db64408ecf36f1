/* What each group brings to a test of gaps: its value, its size, and its units' influence. */
#include "infer/gaps.h"

#include "base/parallel.h"
#include "infer/replicated_influence.h"
#include "metric/class_sizes.h"
#include "metric/classes.h"

#include <math.h>

/* Replication takes one more recount than this for each group. */
enum { REPLICATED_CLUSTERS = 31, MIN_TIME_SPANS = 10 };

/* A smooth function of means is off by O(1 / n): up to this many standard errors over root n. */
static const double SMALL_SAMPLE_BIAS = 2;

double training_variance_factor(const Predictions *predictions) {
    const bool is_split = predictions->splits != NULL || predictions->leaves_one_out;
    return is_split ? 2 + fmin(fmax(predictions->resampling.test_ratio, 0), 1) : 1;
}

size_t time_span_count(size_t period_count) {
    return (size_t)fmin((double)period_count,
                        fmax(MIN_TIME_SPANS, 1.5 * cbrt((double)period_count)));
}

size_t gap_cluster_count(const GapSample *sample, Dependence dependence) {
    const SamplingDesign *design = &sample->design;
    const size_t most = sample->is_replicated ? REPLICATED_CLUSTERS : SIZE_MAX;
    size_t count = design->periods != NULL ? time_span_count(design->period_count) : 0;
    if (dependence == BY_CLUSTER) {
        const bool is_needed = sample->is_replicated && design->periods == NULL;
        count = design->clusters != NULL ? design->cluster_count : is_needed ? most : 0;
    }
    return count < most ? count : most;
}

size_t gap_cluster_of(const GapSample *sample, Dependence dependence, size_t count, size_t unit) {
    const SamplingDesign *design = &sample->design;
    if (dependence == BY_TIME_SPAN) {
        return (size_t)design->periods[unit] * count / design->period_count;
    }
    const size_t cluster = design_cluster_of(design, unit);
    const uint32_t golden = 2654435769U; /* scatters any cycle in the rows */
    return design->clusters != NULL && design->cluster_count == count
               ? cluster
               : (size_t)(((uint32_t)cluster * golden * (uint64_t)count) >> 32U);
}

static Status make_room(Arena *arena, GapSample *sample) {
    NEW(arena, sample->summaries, sample->groups.count);
    for (size_t group = 0; group < sample->groups.count; group++) {
        sample->summaries[group].value = NAN;
    }
    if (gap_cluster_count(sample, BY_CLUSTER) + gap_cluster_count(sample, BY_TIME_SPAN) > 0) {
        NEW(arena, sample->residuals, sample->groups.starts[sample->groups.count]);
    }
    return ASSAY_OK;
}

static bool is_ratio_of_counts(const Metric *metric, const Target *target) {
    return metric_is_class_ratio(metric) && metric->type->averaging == AVERAGE_BINARY &&
           has_positive_class(target);
}

Status gaps_open_metric(Arena *arena, const Predictions *rows, const Metric *metric,
                        bool is_difference, Buckets groups, GapSample *sample) {
    const ModelPredictions first = model_predictions(rows, 0);
    const Statistic statistic = metric_statistic(&first, metric);
    const Scale scale = statistic.scale;
    Rate rate;
    const bool counts_twice = metric_is_class_rate(metric, &rows->actual, &rate) && rate == RATE_F1;
    *sample = (GapSample){
        .groups = groups,
        .design = design_of_rows(&first),
        .scale = scale,
        .is_bounded = !is_difference && isfinite(scale.minimum) && isfinite(scale.maximum),
        .is_proportion = !is_difference && (statistic.properties & IS_PROPORTION) && !counts_twice,
        .is_linear = (metric_has_row_losses(metric) && metric->type->root_of == NULL) ||
                     is_ratio_of_counts(metric, &rows->actual),
        .is_replicated = !metric_has_influence(metric),
        .variance_factor = 1};
    return make_room(arena, sample);
}

/* The share of the rows that a metric rests on: a ratio's divisor, or where it sets classes against
 * each other the chance that two rows differ in class. */
static Status supporting_share(Context *context, const Statistic *statistic, double *share) {
    const ModelPredictions *rows = statistic->evaluator->predictions;
    const Metric *metric = statistic->metric;
    *share = 1;
    if (is_ratio_of_counts(metric, &rows->actual)) {
        const MetricInput input = evaluator_input(statistic->evaluator, metric);
        const ClassCounts counts =
            confusion_class(margins_shares(&input), (size_t)rows->actual.positive);
        *share = ((const ClassRatio *)metric->type->details)->terms(metric, counts).whole;
    } else if (!metric_has_row_losses(metric) && rows->actual.kind == TARGET_CLASSES) {
        const double *shares;
        TRY(class_shares(context->arena, rows, &shares));
        for (size_t label = 0; label < rows->actual.class_count; label++) {
            *share -= shares[label] * shares[label];
        }
    }
    return ASSAY_OK;
}

/* Adds `sign` times each unit's share of the error of the influence values' mean. */
static Status add_residuals(Context *context, const MeanSample *influence, double sign,
                            double *residuals) {
    SampleSums sums;
    double values[BLOCK_ROWS];
    TRY(sample_sums(context, influence, &sums));
    for (size_t first = 0; first < influence->count && sums.reason == NULL; first += BLOCK_ROWS) {
        const size_t count = sample_block(influence, first, values);
        for (size_t i = 0; i < count; i++) {
            const double share =
                weight_at(influence->weights, first + i) * sums.lighten / sums.weight;
            residuals[first + i] +=
                share > 0 && !isnan(values[i]) ? sign * share * (values[i] - sums.mean) : 0;
        }
    }
    return ASSAY_OK;
}

static Status find_influence(Context *context, const GapSample *sample, size_t group,
                             const Statistic *statistic, MeanSample *influence) {
    if (!sample->is_replicated) {
        return evaluator_influence(context, statistic->evaluator, statistic->metric, influence);
    }
    const int32_t *units = sample->groups.items + sample->groups.starts[group];
    SamplingDesign design = {.weights = statistic->evaluator->predictions->weights};
    for (Dependence dependence = 0; dependence < DEPENDENCE_COUNT; dependence++) {
        const size_t count = gap_cluster_count(sample, dependence);
        int32_t *codes;
        NEW_UNSET(context->arena, codes, statistic->count);
        for (size_t unit = 0; unit < statistic->count && count > 0; unit++) {
            codes[unit] = (int32_t)gap_cluster_of(sample, dependence, count, (size_t)units[unit]);
        }
        if (count > 0) { /* replication is by whatever stands as the periods and the clusters */
            *(design.periods == NULL ? &design.period_count : &design.cluster_count) = count;
            *(design.periods == NULL ? &design.periods : &design.clusters) = codes;
        }
    }
    return replicated_influence(context, statistic, &design, influence);
}

/* The weight and Kish's count of the units that have a value. `values` may be NULL. */
static void count_units(const double *values, const double *weights, size_t count, double lighten,
                        GroupSummary *summary) {
    double weight = values == NULL && weights == NULL ? (double)count : 0;
    double squares = weight;
    for (size_t unit = 0; unit < count && (values != NULL || weights != NULL); unit++) {
        const double own = values != NULL && isnan(values[unit]) ? 0 : weight_at(weights, unit);
        weight += own * lighten;
        squares += (own * lighten) * (own * lighten);
    }
    summary->weight = weight / lighten;
    summary->support = squares > 0 ? weight * weight / squares : 0;
}

/* The group's own stretch of the residuals, or scratch. */
static Status residuals_of(Arena *arena, const GapSample *sample, size_t group,
                           double **residuals) {
    const size_t *starts = sample->groups.starts;
    if (sample->residuals != NULL) {
        *residuals = sample->residuals + starts[group];
    } else {
        NEW(arena, *residuals, starts[group + 1] - starts[group]);
    }
    return ASSAY_OK;
}

static double variance_of(const double *residuals, size_t count, double support) {
    double squares = 0;
    for (size_t unit = 0; unit < count; unit++) {
        squares += residuals[unit] * residuals[unit];
    }
    return support > 1 ? squares * support / (support - 1) : (double)NAN;
}

Status gaps_add_metric(Context *context, const GapSample *sample, size_t group,
                       const Metric *metric, const MetricEvaluator *evaluator,
                       const MetricEvaluator *less) {
    const ModelPredictions *rows = evaluator->predictions;
    const ArenaMark mark = arena_mark(context->arena);
    GroupSummary summary = {0};
    double *residuals = NULL;
    double least_share = 1;
    for (size_t side = 0; side < (less != NULL ? 2 : 1); side++) {
        const double sign = side == 0 ? 1 : -1;
        const MetricEvaluator *own = side == 0 ? evaluator : less;
        Statistic statistic = metric_statistic(own->predictions, metric);
        statistic.evaluator = own;
        Measurement found;
        double share;
        TRY(evaluator_measure(context, own, metric, &found));
        if (found.reason != NULL) {
            return ASSAY_OK;
        }
        TRY(supporting_share(context, &statistic, &share));
        least_share = fmin(least_share, share);
        summary.value += sign * found.value;
        summary.bias = fmax(summary.bias, found.inflation);
        summary.variance = found.variance;
        if (isnan(found.variance) && found.no_interval != NULL) {
            least_share = 0;
        } else if (isnan(found.variance) || less != NULL || sample->residuals != NULL) {
            MeanSample influence;
            TRY(residuals == NULL ? residuals_of(context->arena, sample, group, &residuals)
                                  : ASSAY_OK);
            TRY(find_influence(context, sample, group, &statistic, &influence));
            TRY(add_residuals(context, &influence, sign, residuals));
        }
    }
    const double lighten = rows->weights != NULL ? weights_lighten(rows->weights, rows->count) : 1;
    count_units(NULL, rows->weights, rows->count, lighten, &summary);
    if (residuals != NULL) {
        summary.variance = variance_of(residuals, rows->count, summary.support);
    }
    summary.weight *= least_share;
    summary.support *= least_share;
    if (!sample->is_linear && !(metric->type->traits & METRIC_IS_AUC)) {
        summary.bias += SMALL_SAMPLE_BIAS / sqrt(fmax(summary.support, 1));
    }
    sample->summaries[group] = summary;
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}

typedef struct MetricJob {
    Predictions rows; /* of the one model, or of the two */
    const Metric *metric;
    const GapSample *sample;
} MetricJob;

static Status measure_group(Context *context, void *shared, size_t group) {
    MetricJob *job = shared;
    const Buckets *groups = &job->sample->groups;
    const size_t count = groups->starts[group + 1] - groups->starts[group];
    if (count == 0) {
        return ASSAY_OK;
    }
    Predictions selected;
    ModelPredictions models[2];
    MetricEvaluator evaluators[2];
    const bool has_rival = job->rows.model_count == 2;
    const EvaluatorUse use =
        has_rival || job->sample->residuals != NULL ? FOR_RESAMPLING : FOR_ANALYSIS;
    TRY(predictions_select(context, &job->rows, groups->items + groups->starts[group], count,
                           &selected));
    for (size_t side = 0; side < (has_rival ? 2 : 1); side++) {
        models[side] = model_predictions(&selected, side);
        TRY(evaluator_open(context, &models[side], (MetricList){&job->metric, 1}, use,
                           &evaluators[side]));
    }
    return gaps_add_metric(context, job->sample, group, job->metric, &evaluators[0],
                           has_rival ? &evaluators[1] : NULL);
}

Status gaps_of_metric(Context *context, const Predictions *rows, const Metric *metric, size_t model,
                      size_t rival, Buckets groups, GapSample *sample) {
    const ModelOutputs models[] = {rows->models[model],
                                   rows->models[rival != NO_MODEL ? rival : model]};
    MetricJob job = {*rows, metric, sample};
    job.rows.models = models;
    job.rows.model_count = rival != NO_MODEL ? 2 : 1;
    TRY(gaps_open_metric(context->arena, &job.rows, metric, rival != NO_MODEL, groups, sample));
    job.rows.clusters = job.rows.subgroups = NULL; /* the sample has the design */
    job.rows.items = job.rows.periods = NULL;
    return parallel_for(context, groups.count, measure_group, &job);
}

static Status add_mean(Context *context, const GapSample *sample, size_t group, const double *a,
                       const double *b) {
    const int32_t *units = sample->groups.items + sample->groups.starts[group];
    const size_t count = sample->groups.starts[group + 1] - sample->groups.starts[group];
    const ArenaMark mark = arena_mark(context->arena);
    double *values;
    double *weights;
    double *residuals;
    NEW_UNSET(context->arena, values, count);
    NEW_UNSET(context->arena, weights, count);
    for (size_t unit = 0; unit < count; unit++) {
        values[unit] = a[units[unit]] - (b != NULL ? b[units[unit]] : 0);
        weights[unit] = weight_at(sample->design.weights, (size_t)units[unit]);
    }
    const MeanSample mean = {.values = values, .count = count, .weights = weights};
    SampleSums sums;
    TRY(sample_sums(context, &mean, &sums));
    if (sums.reason == NULL) {
        GroupSummary *summary = &sample->summaries[group];
        TRY(residuals_of(context->arena, sample, group, &residuals));
        TRY(add_residuals(context, &mean, 1, residuals));
        count_units(values, weights, count, sums.lighten, summary);
        summary->value = sums.mean;
        summary->variance = variance_of(residuals, count, summary->support);
    }
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}

Status gaps_of_scores(Context *context, const Scores *scores, size_t model, size_t rival,
                      GapSample *sample) {
    const Statistic mean = scores_statistic(scores, model);
    const bool is_proportion = rival == NO_MODEL && (mean.properties & IS_PROPORTION);
    *sample = (GapSample){.design = scores->design,
                          .scale = is_proportion ? (Scale){.maximum = 1} : scores->scale,
                          .is_proportion = is_proportion,
                          .is_linear = true,
                          .variance_factor = 1};
    sample->is_bounded =
        rival == NO_MODEL && isfinite(sample->scale.minimum) && isfinite(sample->scale.maximum);
    TRY(buckets_of_weighted(context->arena, scores->subgroups, scores->subgroup_count, NULL,
                            scores->task_count, &sample->groups));
    TRY(make_room(context->arena, sample));
    for (size_t group = 0; group < scores->subgroup_count; group++) {
        TRY(add_mean(context, sample, group, scores_at(scores, model, 0),
                     rival != NO_MODEL ? scores_at(scores, rival, 0) : NULL));
    }
    return ASSAY_OK;
}
