/* Scoring predictions: on all rows, or fold by fold. */
#include "commands/score/compute.h"

#include "base/buckets.h"
#include "base/parallel.h"
#include "commands/score/left_out.h"
#include "metric/catalog.h"

static size_t part_size(const Buckets *partition, size_t part) {
    return partition->starts[part + 1] - partition->starts[part];
}

static Status select_part(Context *context, const Predictions *predictions,
                          const Buckets *partition, size_t part, Predictions *selected) {
    return predictions_select(context, predictions, partition->items + partition->starts[part],
                              part_size(partition, part), selected);
}

Status predictions_pool(Context *context, const Predictions *predictions, Predictions *pooled) {
    *pooled = *predictions;
    pooled->splits = NULL;
    const int32_t *items = predictions->items;
    if (items == NULL || predictions->item_count == predictions->row_count) {
        return ASSAY_OK;
    }
    size_t *repeats = NULL;
    double *weights = NULL;
    NEW(context->arena, repeats, predictions->item_count);
    NEW_UNSET(context->arena, weights, predictions->row_count);
    for (size_t row = 0; row < predictions->row_count; row++) {
        repeats[items[row]]++;
    }
    for (size_t row = 0; row < predictions->row_count; row++) {
        const double weight = predictions->weights == NULL ? 1 : predictions->weights[row];
        weights[row] = weight / (double)repeats[items[row]];
    }
    pooled->weights = weights;
    if (predictions->clusters == NULL) {
        Column *clusters = NULL;
        NEW(context->arena, clusters, 1);
        *clusters = (Column){.name = "item",
                             .type = COLUMN_NOMINAL,
                             .codes = items,
                             .level_count = predictions->item_count};
        pooled->clusters = clusters;
    }
    return ASSAY_OK;
}

bool metrics_read_order(MetricList metrics) {
    bool any = false;
    for (size_t metric = 0; metric < metrics.count; metric++) {
        any |= (metrics.items[metric]->type->traits & METRIC_READS_ORDER) != 0;
    }
    return any;
}

Status predictions_keep_order(Arena *arena, Predictions *predictions) {
    if (predictions->periods != NULL) {
        return ASSAY_OK;
    }
    const Column *series = predictions->clusters;
    int32_t *periods;
    int32_t *seen;
    NEW_UNSET(arena, periods, predictions->row_count);
    NEW(arena, seen, series != NULL ? series->level_count : 1);
    for (size_t row = 0; row < predictions->row_count; row++) {
        periods[row] = seen[series != NULL ? series->codes[row] : 0]++;
    }
    predictions->periods = periods;
    predictions->period_count = predictions->row_count;
    return ASSAY_OK;
}

Status has_real_folds(Arena *arena, const Predictions *predictions, bool *answer) {
    const bool has_splits = predictions->splits != NULL && predictions->resampling.split_count > 1;
    *answer = has_splits && predictions->splits_stay_apart;
    if (!has_splits || *answer) {
        return ASSAY_OK;
    }
    size_t *members = NULL; /* by split: 1 more than its first row or cluster */
    NEW(arena, members, predictions->resampling.split_count);
    for (size_t row = 0; row < predictions->row_count && !*answer; row++) {
        const Column *clusters = predictions->clusters;
        const size_t member = 1 + (clusters == NULL ? row : (size_t)clusters->codes[row]);
        size_t *first = &members[predictions->splits[row]];
        *answer = *first != 0 && *first != member;
        *first = member;
    }
    return ASSAY_OK;
}

typedef struct FoldJob {
    Predictions predictions;
    Buckets folds;
    const Scorecard *cards;
    SplitValues *values; /* by model */
} FoldJob;

static Status measure_fold(Context *context, void *shared, size_t split) {
    const FoldJob *job = shared;
    if (part_size(&job->folds, split) == 0) {
        return ASSAY_OK;
    }
    Predictions fold;
    TRY(select_part(context, &job->predictions, &job->folds, split, &fold));
    for (size_t model = 0; model < fold.model_count; model++) {
        const ModelPredictions predictions = model_predictions(&fold, model);
        TRY(split_values_measure(context, &predictions, job->cards[model].metrics, split,
                                 job->values[model]));
    }
    return progress_poll(context);
}

static Status pool_repeat(Context *context, void *shared, size_t repeat) {
    const FoldJob *job = shared;
    const Resampling *resampling = &job->predictions.resampling;
    const size_t *starts = job->folds.starts + repeat * resampling->folds;
    if (starts[resampling->folds] == starts[0]) {
        return ASSAY_OK;
    }
    size_t *ends;
    NEW(context->arena, ends, resampling->folds);
    for (size_t fold = 0; fold < resampling->folds; fold++) {
        ends[fold] = starts[fold + 1] - starts[0];
    }
    Predictions rows;
    TRY(predictions_select(context, &job->predictions, job->folds.items + starts[0],
                           ends[resampling->folds - 1], &rows));
    for (size_t model = 0; model < rows.model_count; model++) {
        const PooledFolds pooled = {model_predictions(&rows, model), repeat * resampling->folds,
                                    ends};
        TRY(split_values_pool(context, &pooled, resampling, job->cards[model].metrics,
                              job->values[model]));
    }
    return progress_poll(context);
}

Status score_each_fold(Context *context, const Predictions *predictions, const Scorecard *cards,
                       SplitValues **values) {
    const size_t count = predictions->resampling.split_count;
    FoldJob job = {.predictions = *predictions, .cards = cards};
    const bool reads_order = metrics_read_order(cards->metrics);
    TRY(reads_order ? predictions_keep_order(context->arena, &job.predictions) : ASSAY_OK);
    job.predictions.clusters = reads_order ? predictions->clusters : NULL;
    job.predictions.subgroups = NULL;
    job.predictions.items = job.predictions.splits = NULL;
    TRY(buckets_of_weighted(context->arena, predictions->splits, count, NULL,
                            predictions->row_count, &job.folds));
    NEW(context->arena, job.values, predictions->model_count);
    bool pools = false;
    for (size_t model = 0; model < predictions->model_count; model++) {
        pools |= metrics_pool_folds(cards[model].metrics, &predictions->resampling);
        TRY(split_values_open(context->arena, cards[model].metrics.count, count,
                              &job.values[model]));
    }
    *values = job.values;
    TRY(parallel_for(context, count, measure_fold, &job));
    return pools ? parallel_for(context, count / predictions->resampling.folds, pool_repeat, &job)
                 : ASSAY_OK;
}

static const Predictions *whole_of(const Predictions *predictions) {
    return predictions->population != NULL ? predictions->population : predictions;
}

static Status score_folds(Context *context, const Predictions *predictions,
                          const IntervalOptions *intervals, Scorecard *cards) {
    Resampling resampling = predictions->resampling;
    resampling.tested_rows = cards[0].count;
    SplitValues *values;
    TRY(score_each_fold(context, predictions, cards, &values));
    for (size_t model = 0; model < predictions->model_count; model++) {
        TRY(scorecard_over_splits(context, values[model], resampling,
                                  whole_of(predictions)->clusters, intervals, &cards[model]));
    }
    return ASSAY_OK;
}

static Status score_left_out(Context *context, const Predictions *predictions,
                             const Predictions *refits, const IntervalOptions *intervals,
                             Scorecard *cards) {
    SplitValues *values = NULL;
    Resampling resampling = refits != NULL ? refits->resampling : (Resampling){0};
    resampling.tested_rows = cards[0].count;
    TRY(refits != NULL ? score_each_fold(context, refits, cards, &values) : ASSAY_OK);
    for (size_t model = 0; model < predictions->model_count; model++) {
        const ModelPredictions one_model = model_predictions(predictions, model);
        TRY(scorecard_left_out(context, &one_model, values != NULL ? &values[model] : NULL,
                               resampling, intervals, &cards[model]));
    }
    return ASSAY_OK;
}

Status fill_scorecards(Context *context, const Predictions *predictions,
                       const IntervalOptions *intervals, bool by_fold, Scorecard *cards) {
    for (size_t model = 0; model < predictions->model_count; model++) {
        cards[model].count =
            predictions->items == NULL ? predictions->row_count : predictions->item_count;
    }
    if (by_fold) {
        return score_folds(context, predictions, intervals, cards);
    }
    LeftOut left_out;
    TRY(find_left_out(context->arena, predictions, &left_out));
    if (left_out.applies) {
        return score_left_out(context, predictions, left_out.refits, intervals, cards);
    }
    Predictions pooled;
    TRY(predictions_pool(context, predictions, &pooled));
    for (size_t model = 0; model < predictions->model_count; model++) {
        const ModelPredictions one_model = model_predictions(&pooled, model);
        TRY(scorecard_on_rows(context, &one_model, intervals, &cards[model]));
        TRY(progress_poll(context));
    }
    return ASSAY_OK;
}

static void tell_decisions(Context *context, const ModelPredictions *predictions) {
    if (predictions->actual.class_count == 2) {
        add_reading(context,
                    predictions->actual.costs != NULL
                        ? "Metrics of classes take a probability of %s or more as positive, as the "
                          "costs imply; ⟦--threshold⟧ sets another."
                        : "Metrics of classes take a probability of %s or more as positive; "
                          "⟦--threshold⟧ sets another.",
                    number_rounded(predictions->model.threshold, 4).text);
    } else if (predictions->actual.costs != NULL) {
        add_reading(context, "Metrics of classes take each row's class of least expected cost.");
    }
}

static Status choose_metrics(Context *context, const ModelPredictions *predictions,
                             MetricList chosen, MetricList *metrics) {
    *metrics = chosen;
    for (size_t i = 0; i < chosen.count; i++) {
        TRY(metric_check(context, chosen.items[i], predictions));
    }
    if (chosen.count == 0) {
        TRY(metrics_applicable(context, predictions, metrics));
    }
    for (size_t i = 0; i < metrics->count && predictions->model.decision_is_assumed; i++) {
        if (metrics->items[i]->type->need == NEEDS_CLASSES) {
            tell_decisions(context, predictions);
            break;
        }
    }
    return metrics->count > 0
               ? ASSAY_OK
               : BAD_INPUT(
                     context,
                     "no metric applies to %s; name its column with ⟦--predicted⟧ or ⟦--score⟧",
                     predictions->model.name);
}

static const char *describe_basis(Arena *arena, const Predictions *predictions,
                                  const Scorecard *card) {
    const char *noun = card->count == predictions->row_count ? "row" : "item";
    if (card->split_count == 0 && predictions->actual.kind == TARGET_RANKINGS) {
        return arena_format(arena, card->count == 1 ? "from %s query" : "from %s queries",
                            number_count(card->count).text);
    }
    if (card->split_count == 0) {
        return arena_format(arena, "from %s %s%s", number_count(card->count).text, noun,
                            plural(card->count));
    }
    return arena_format(arena, "averaged over %s folds of %s %ss",
                        number_count(card->split_count).text, number_count(card->count).text, noun);
}

Status score_predictions(Context *context, const Predictions *predictions,
                         const ScoreOptions *options, Scorecard *cards) {
    const Baseline *baseline = NULL;
    const Predictions *whole = whole_of(predictions);
    TRY(baseline_of(context, &whole->actual, whole->weights, whole->row_count, &baseline));
    for (size_t model = 0; model < predictions->model_count; model++) {
        const ModelPredictions one_model = model_predictions(predictions, model);
        MetricList metrics;
        TRY(choose_metrics(context, &one_model, options->metrics, &metrics));
        cards[model] = (Scorecard){.dataset = predictions->name,
                                   .model = one_model.model.name,
                                   .optimistic = one_model.model.optimistic,
                                   .target = &predictions->actual,
                                   .baseline = one_model.model.is_baseline ? NULL : baseline};
        TRY(scorecard_open(context->arena, metrics, &cards[model]));
    }
    bool by_fold;
    TRY(has_real_folds(context->arena, predictions, &by_fold));
    if (by_fold) {
        TRY(check_split_interval(context, &options->intervals, predictions->name,
                                 "remove the column of folds"));
    }
    const ArenaMark mark = arena_mark(context->arena);
    TRY(fill_scorecards(context, predictions, &options->intervals, by_fold, cards));
    arena_rewind(context->arena, mark);
    for (size_t model = 0; model < predictions->model_count; model++) {
        cards[model].basis = describe_basis(context->arena, predictions, &cards[model]);
        TRY(allocated(cards[model].basis));
    }
    return ASSAY_OK;
}
