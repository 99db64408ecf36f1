/* A ceiling check of scores, of predictions, or of a suite and each of its benchmarks. */
#include "commands/ceiling/compute.h"

#include "base/moments.h"
#include "base/number.h"
#include "commands/shared/inference.h"
#include "commands/shared/prediction_scores.h"
#include "data/aggregate.h"
#include "infer/ranks.h"
#include "metric/baseline.h"
#include "metric/catalog.h"
#include <math.h>

static Status check_scores(Context *context, const Scores *scores, const CeilingOptions *options) {
    if (options->margin >= scores->scale.maximum - scores->scale.minimum) {
        return BAD_USAGE(
            context,
            "⟦--margin %s⟧ spans the scores' whole range, %s to %s; give it in their own unit",
            number_exact(options->margin).text, number_exact(scores->scale.minimum).text,
            number_exact(scores->scale.maximum).text);
    }
    if (scores->model_resampling != NULL) {
        return BAD_INPUT(context,
                         "%s: the models were tested on different splits, so no split has a best "
                         "score; test them on the same ones",
                         scores->name);
    }
    if (scores->model_count < 2) {
        return BAD_INPUT(context,
                         "%s has scores for one model, '%s', and a ceiling check needs two; add "
                         "a column for each model, after one that names the items",
                         scores->name, scores->models[0]);
    }
    if (scores->task_count < 2) {
        return BAD_INPUT(context,
                         "%s has one %s that all models were scored on, and a ceiling check needs "
                         "two; give scores item by item, not only their means",
                         scores->name, scores_task_noun(scores));
    }
    if (options->baseline != NULL && scores_find_model(scores, options->baseline) == NO_MODEL) {
        return BAD_USAGE(
            context, "⟦--baseline⟧: %s has no model '%s'; %s", scores->name, options->baseline,
            suggest_name(context->arena, options->baseline, scores->models, scores->model_count));
    }
    return ASSAY_OK;
}

static Status summarise_models(Context *context, CeilingCheck *check) {
    const Scores *means = &check->aggregated;
    NEW(context->arena, check->means, means->model_count);
    for (size_t model = 0; model < means->model_count; model++) {
        TRY(estimate_model_mean(context, check, means, model, &check->means[model]));
        TRY(progress_poll(context));
    }
    ModelRanks ranks;
    TRY(rank_models(context, means, NULL, &ranks));
    check->mean_ranks = ranks.means;
    return ASSAY_OK;
}

/* Keeps the `count` best models, in their given order. */
static Status keep_top(Context *context, const double *means, const int32_t *order, size_t count,
                       CeilingCheck *check) {
    Scores *scores = &check->scores;
    bool *is_kept;
    size_t *members;
    if (means[order[count]] == means[order[count - 1]]) {
        check->tied_at_cut[0] = scores->models[order[count - 1]];
        check->tied_at_cut[1] = scores->models[order[count]];
    }
    NEW(context->arena, is_kept, scores->model_count);
    NEW(context->arena, members, count);
    for (size_t place = 0; place < count; place++) {
        is_kept[order[place]] = true;
    }
    for (size_t model = 0, kept = 0; kept < count; model++) {
        members[kept] = model;
        kept += is_kept[model];
    }
    TRY(scores_of_models(context, scores, members, count, scores));
    return scores_aggregate(context, scores, &check->aggregated);
}

/* Of `check->scores`, which have no gaps. What decides the verdict on items is found before --top,
 * so that the verdict does not depend on it. */
static Status measure(Context *context, const CeilingOptions *options, CeilingCheck *check) {
    Scores *scores = &check->scores;
    Field *field = &check->field;
    Scores *all;
    NEW(context->arena, all, 1);
    TRY(check_rankable(context, scores->scale));
    TRY(check_scores(context, scores, options));
    TRY(scores_aggregate(context, scores, all));
    check->baseline = options->baseline;
    if (options->baseline != NULL) {
        const size_t model = scores_find_model(scores, options->baseline);
        field->baseline = scores_at(all, model, 0);
        scores->chance = all->chance = scores_mean(all, model);
    }
    double *means;
    int32_t *order;
    TRY(order_by_mean(context, all, &means, &order));
    const bool has_rows =
        check->predictions != NULL && check->predictions->row_count == all->task_count;
    TRY(review_tasks(context, all, has_rows ? check->predictions : NULL, &check->review));
    field->means = all;
    field->broken = check->review.broken;
    TRY(test_leaders(context, (size_t)order[0], (size_t)order[1], check));
    check->aggregated = *all;
    if (options->top > 0 && (size_t)options->top < scores->model_count) {
        TRY(keep_top(context, means, order, (size_t)options->top, check));
    }
    TRY(ceiling_measure(context, scores, &check->aggregated, field, options->margin,
                        &check->ceiling));
    return summarise_models(context, check);
}

Status ceiling_of_scores(Context *context, const Scores *scores, const CeilingOptions *options,
                         CeilingCheck *check) {
    *check = (CeilingCheck){.given = scores};
    TRY(scores_keep_shared(context, scores, &check->scores));
    return measure(context, options, check);
}

static Status check_benchmarks(Context *context, const Scores *suite, const CeilingOptions *options,
                               CeilingCheck *whole) {
    whole->suite = suite;
    NEW(context->arena, whole->benchmarks, suite->benchmark_count);
    for (size_t index = 0; index < suite->benchmark_count; index++) {
        CeilingCheck *check = &whole->benchmarks[index];
        check->given = &suite->benchmarks[index];
        TRY(scores_match_tasks(context, check->given, &check->scores));
        if (check->scores.model_count < 2 || check->scores.task_count < 2) {
            check->obstacle = "it needs two models that share two scores";
        } else if (options->baseline != NULL &&
                   scores_find_model(check->given, options->baseline) == NO_MODEL) {
            check->obstacle = "the baseline has no scores here";
        } else {
            TRY(measure(context, options, check));
        }
    }
    return ASSAY_OK;
}

/* The reader applies these flags to tables of scores only. */
static Status apply_limits(Context *context, const ScoresOptions *options, Scores *scores) {
    Scale *scale = &scores->scale;
    scale->minimum = isnan(options->minimum) ? scale->minimum : options->minimum;
    scale->maximum = isnan(options->maximum) ? scale->maximum : options->maximum;
    scores->chance = isnan(options->chance) ? scores->chance : options->chance;
    const Moments all = moments_of(scores->values, scores_size(scores));
    if (fmin(all.least, scores->chance) < scale->minimum ||
        fmax(all.greatest, scores->chance) > scale->maximum) {
        return BAD_USAGE(context,
                         "%s: its %s runs from %s to %s; give ⟦--min⟧, ⟦--max⟧ and ⟦--chance⟧ in "
                         "that unit, with limits that hold every score",
                         scores->name, scale->name, number_exact(all.least).text,
                         number_exact(all.greatest).text);
    }
    return ASSAY_OK;
}

/* What the best constant prediction scores, averaged over the data sets. It is unknown for errors
 * that are relative to the models' own. */
static Status find_chance(Context *context, const Results *results, Scores *scores,
                          const char **guess) {
    if (!isnan(scores->chance) || scores->scale.is_relative) {
        return ASSAY_OK;
    }
    const size_t count = results->prediction_count;
    const Metric *metric;
    double *chances;
    NEW(context->arena, chances, count);
    TRY(metric_parse(context, scores->scale.name, &metric));
    for (size_t set = 0; set < count; set++) {
        const Predictions *predictions = &results->predictions[set];
        const Baseline *baseline;
        TRY(baseline_of(context, &predictions->actual, predictions->weights, predictions->row_count,
                        &baseline));
        chances[set] = metric_baseline(metric, baseline);
        *guess =
            count == 1 && metric->type->need == NEEDS_CLASSES ? baseline->majority_class : NULL;
    }
    scores->chance = moments_of(chances, count).mean;
    return ASSAY_OK;
}

/* An AUC's items are only the rows of the rarer class, or of equals the first. */
static Status find_rows(Arena *arena, CeilingCheck *check) {
    const Predictions *predictions = check->predictions;
    if (check->scores.task_count == predictions->row_count ||
        predictions->actual.class_count != 2) {
        return ASSAY_OK;
    }
    size_t ones = 0;
    for (size_t row = 0; row < predictions->row_count; row++) {
        ones += (size_t)predictions->actual.classes[row];
    }
    NEW(arena, check->rows, predictions->row_count);
    for (size_t row = 0, task = 0; row < predictions->row_count; row++) {
        check->rows[task] = row;
        task += predictions->actual.classes[row] == (2 * ones < predictions->row_count);
    }
    return ASSAY_OK;
}

Status ceiling_of_results(Context *context, const Results *results, MetricList metrics,
                          const ScoresOptions *limits, const CeilingOptions *options,
                          CeilingCheck *check) {
    const Scores *given = results->scores;
    if (given != NULL) {
        TRY(ceiling_of_scores(context, scores_lead(given, false), options, check));
        return given->benchmarks != NULL ? check_benchmarks(context, given, options, check)
                                         : ASSAY_OK;
    }
    const Predictions *sets = results->predictions;
    const size_t count = results->prediction_count;
    Scores *scores;
    NEW(context->arena, scores, 1);
    TRY(plain_scores_of_predictions(context, sets, count, metrics, "a ceiling check", AS_PLACEMENTS,
                                    scores));
    *check = (CeilingCheck){.given = scores, .metric = metrics.count > 0 ? metrics.items[0] : NULL};
    TRY(check->metric == NULL ? metric_default(context, sets, count, &check->metric) : ASSAY_OK);
    TRY(apply_limits(context, limits, scores));
    TRY(options->baseline == NULL ? find_chance(context, results, scores, &check->guess)
                                  : ASSAY_OK);
    TRY(scores_keep_shared(context, scores, &check->scores));
    if (scores->task_kind == TASK_ITEM && scores->task_count < 2 &&
        (check->metric->type->traits & METRIC_IS_AUC)) {
        return BAD_INPUT(context,
                         "%s has a single row of one class, and a ceiling check by auc needs two; "
                         "add more rows of it",
                         scores->name);
    }
    if (scores->task_kind == TASK_ITEM) {
        check->predictions = sets;
        TRY(find_rows(context->arena, check));
    }
    return measure(context, options, check);
}
