/* Bringing scores or predictions into the one shape that a comparison works on. */
#include "commands/compare/compute.h"

#include "commands/score/compute.h"
#include "commands/shared/lead_report.h"
#include "commands/shared/prediction_scores.h"
#include "data/aggregate.h"
#include "infer/interval/catalog.h"
#include "metric/catalog.h"
#include "report/section.h"

/* What a comparison has beside its own scores. */
typedef struct Setting {
    Given given;
    const Estimate *means;    /* by model, where more than the scores went into them; else NULL */
    const Results *tasks;     /* if the scores lead several tasks; else NULL */
    const Scores *with_folds; /* if they are means over the folds of data sets; else NULL */
    const CompareOptions *fold_options;
    Report *report;
    Value *into;
} Setting;

/* Other sections of a page, or the parts of a run on several data sets, may draw the resamples. */
static void note_unused_flags(Context *context, const Comparison *comparison,
                              const Setting *setting) {
    const bool stands_alone = setting->into == report_root(setting->report);
    const bool is_all = (stands_alone || comparison->scores.task_kind != TASK_DATASET) &&
                        !report_in_section(setting->report) && comparison->part_count == 0;
    if (is_all && comparison->rank_resamples == 0 &&
        leading_pair(comparison).result.resamples == 0) {
        const IntervalOptions intervals = interval_options_of(comparison->options);
        note_unused_resamples(context, &intervals);
    }
}

static Status test_and_report(Context *context, Comparison *comparison, const Setting *setting) {
    comparison->lasting = value_arena(setting->into);
    TRY(comparison_test(context, comparison));
    TRY(comparison_rank(context, comparison));
    TRY(check_omnibus(context, comparison));
    TRY(comparison_fragility(context, comparison, setting->tasks));
    TRY(comparison_gate(context, comparison, &setting->given));
    if (setting->with_folds != NULL) {
        TRY(compare_within_datasets(context, setting->with_folds, setting->fold_options, comparison,
                                    setting->into));
    }
    const Value *pairs;
    TRY(put_comparison(context, comparison, setting->into, &pairs));
    if (setting->tasks != NULL) {
        TRY(compare_within_tasks(context, setting->tasks, comparison, setting->into));
    }
    comparison_add_notes(context, comparison);
    note_unused_flags(context, comparison, setting);
    const bool stands_alone = setting->into == report_root(setting->report);
    TRY(comparison_figures(context, comparison, stands_alone && !report_in_section(setting->report),
                           setting->report));
    comparison_evidence(comparison, pairs, stands_alone, setting->report);
    TRY(report_gate(context, comparison, setting->report, setting->into));
    return comparison_answer(context, comparison, setting->report);
}

static bool has_folds_in_datasets(const Scores *scores) {
    return scores->task_resampling != NULL && scores->repeat_count > 1;
}

/* With folds in several data sets, a named test serves within each if it allows for overlapping
 * training sets, and across them if it is for data sets. The other level has its default. */
static void share_out_test(const CompareOptions *options, CompareOptions *within,
                           CompareOptions *across) {
    const char *name = requested_test(options);
    const unsigned abilities = requested_abilities(options);
    const bool serves_within = (abilities & FOR_OVERLAP) && !(abilities & ONLY_UNPAIRED);
    *within = *across = *options;
    within->interval = NULL;
    within->test = serves_within ? name : NULL;
    across->test = serves_within && !(abilities & FOR_DATASETS) ? NULL : options->test;
}

static Status pair_tasks(Context *context, const Scores *scores, Scores *shared) {
    TRY(scores_match_tasks(context, scores, shared));
    if (shared->task_count == 0) {
        const char *noun = scores_task_noun(scores);
        return BAD_INPUT(context,
                         "%s: no %s has a score from every model; score them on the same %ss, or "
                         "give ⟦--unpaired⟧ to treat them as independent samples",
                         scores->name != NULL ? scores->name : "scores", noun, noun);
    }
    return shared->task_count == scores->task_count ? ASSAY_OK
                                                    : scores_keep_shared(context, scores, shared);
}

static Status compare_table(Context *context, const Scores *scores, const CompareOptions *options,
                            Setting setting) {
    TRY(check_against_scores(context, scores, options));
    Comparison comparison = {.options = options,
                             .scores = *scores,
                             .data.unpaired =
                                 compare_is_unpaired(options) || scores->model_resampling != NULL};
    if (!comparison.data.unpaired) {
        TRY(pair_tasks(context, scores, &comparison.scores));
    }
    setting.given.scores = *scores;
    comparison.means = comparison.scores.task_count == scores->task_count ? setting.means : NULL;
    const Scores with_repeats = comparison.scores;
    CompareOptions within;
    CompareOptions across;
    if (!comparison.data.unpaired && has_folds_in_datasets(scores)) {
        share_out_test(options, &within, &across);
        comparison.options = &across;
        setting.with_folds = &with_repeats;
        setting.fold_options = &within;
    }
    TRY(scores_aggregate(context, &with_repeats, &comparison.scores));
    return test_and_report(context, &comparison, &setting);
}

Status compare_scores(Context *context, const Scores *scores, const Estimate *means,
                      const CompareOptions *options, Report *report, Value *into) {
    return compare_table(context, scores, options,
                         (Setting){.means = means, .report = report, .into = into});
}

Status compare_check_shape(Context *context, const Scores *shape, const CompareOptions *options) {
    if (shape->model_count < 2 && options->require_better == NULL &&
        options->require_no_worse == NULL) {
        return ASSAY_OK;
    }
    TRY(check_against_scores(context, shape, options));
    CompareOptions within = *options;
    CompareOptions across = *options;
    if (has_folds_in_datasets(shape)) {
        share_out_test(options, &within, &across);
    }
    if (shape->task_kind == TASK_ITEM && (requested_abilities(&across) & (FOR_AUC | FOR_METRICS))) {
        return ASSAY_OK;
    }
    /* Zeros suit every test, so only the design can be found wanting. */
    Scores blank = *shape;
    double *zeros;
    NEW(context->arena, zeros, shape->model_count * shape->task_count);
    blank.values = zeros;
    blank.repeat_count = 1;
    const ComparisonData data = {.scores = &blank,
                                 .unpaired = compare_is_unpaired(options),
                                 .has_baseline = options->baseline != NULL};
    const Test *test;
    return comparison_data_choose_test(context, requested_test(&across), &data, &test);
}

/* The weights above 0, or NULL if those are all the same. */
static Status keep_weights(Arena *arena, const double *all, size_t row_count,
                           const double **weights) {
    *weights = NULL;
    if (all == NULL) {
        return ASSAY_OK;
    }
    double *kept;
    NEW(arena, kept, row_count);
    for (size_t row = 0, count = 0; row < row_count; row++) {
        if (all[row] > 0) {
            kept[count++] = all[row];
            *weights = all[row] != kept[0] ? kept : *weights;
        }
    }
    return ASSAY_OK;
}

static Status compare_rows(Context *context, const Predictions *predictions, const Metric *metric,
                           Comparison *comparison, const Setting *setting) {
    TRY(check_against_scores(context, &comparison->scores, comparison->options));
    Predictions pooled;
    TRY(predictions_pool(context, predictions, &pooled));
    comparison->data.unpaired = compare_is_unpaired(comparison->options);
    if (comparison->scores.values == NULL) {
        comparison->data.metric = metric;
        comparison->data.predictions = &pooled;
    } else {
        TRY(means_on_test_set(context, &pooled, metric, comparison->options, &comparison->means));
        TRY(scores_match_tasks(context, &comparison->scores, &comparison->scores));
        TRY(keep_weights(context->arena, pooled.weights, pooled.row_count,
                         &comparison->data.weights));
    }
    return test_and_report(context, comparison, setting);
}

/* Whether the test that was asked for needs a value for each row. */
static bool needs_row_values(const CompareOptions *options) {
    return options->unpaired ||
           (requested_test(options) != NULL && !(requested_abilities(options) & FOR_METRICS));
}

/* On rows, rmse has no value for each, but its square has. */
static Status score_for_test(Context *context, const Predictions *sets, size_t count,
                             const CompareOptions *options, const Metric **metric, Scores *scores) {
    TRY(scores_of_predictions(context, sets, count, *metric, scores));
    if (scores->values != NULL || (*metric)->type->root_of == NULL || !needs_row_values(options)) {
        return ASSAY_OK;
    }
    add_note(
        context, NOTE_SQUARED_ERRORS,
        "This test needs a value for each row, so the comparison is of mse, the square of rmse. "
        "The models keep their order, but differences and any ⟦--tolerance⟧ are in squared units.");
    TRY(metric_parse(context, (*metric)->type->root_of->entry.name, metric));
    return scores_of_predictions(context, sets, count, *metric, scores);
}

static Status compare_sets(Context *context, const Predictions *sets, size_t count,
                           const Metric *metric, const CompareOptions *options, Setting setting) {
    Comparison comparison = {.options = options};
    TRY(score_for_test(context, sets, count, options, &metric, &comparison.scores));
    setting.given.scores = comparison.scores;
    if (comparison.scores.task_kind == TASK_FOLD) {
        TRY(means_over_folds(context, sets, metric, options, &setting.means));
    }
    if (comparison.scores.task_kind != TASK_ITEM) {
        return compare_table(context, &comparison.scores, options, setting);
    }
    return compare_rows(context, sets, metric, &comparison, &setting);
}

Status compare_predictions(Context *context, const Predictions *predictions, const Metric *metric,
                           const CompareOptions *options, Report *report, Value *into) {
    return compare_sets(context, predictions, 1, metric, options,
                        (Setting){.report = report, .into = into});
}

static Status compare_apart(Context *context, const Results *results, const Metric *metric,
                            const CompareOptions *options, Setting setting) {
    Scores *each;
    NEW(context->arena, each, results->prediction_count);
    for (size_t set = 0; set < results->prediction_count; set++) {
        const Predictions *predictions = &results->predictions[set];
        TRY(score_for_test(context, predictions, 1, options, &metric, &each[set]));
        if (each[set].values == NULL || each[set].task_kind != each[0].task_kind ||
            (each[set].task_kind == TASK_ITEM &&
             (each[set].design.clusters != NULL || predictions->weights != NULL))) {
            return BAD_USAGE(
                context,
                "%s: an unpaired test needs every model's %s by fold, or else by independent, "
                "unweighted row; test the models on the same rows instead",
                predictions->name, metric->name);
        }
    }
    Scores apart;
    TRY(scores_side_by_side(context, each, results->prediction_count, &apart));
    return compare_table(context, &apart, options, setting);
}

static Status compare_tasks(Context *context, const Results *results, const CompareOptions *options,
                            Setting setting) {
    const Scores *lead = scores_lead(results->scores, compare_is_unpaired(options));
    report_lead(results->scores, lead, setting.report, setting.into);
    setting.tasks = scores_benchmark_count(results->scores) > 1 ? results : NULL;
    if (setting.tasks != NULL && !scores_are_pooled(lead) &&
        (options->require_better != NULL || options->require_no_worse != NULL)) {
        return BAD_USAGE(context,
                         "a gate needs one result, and %s and %s cannot be pooled; give one task's "
                         "files, or pick one filter with ⟦--value METRIC,FILTER⟧",
                         scores_benchmark(results->scores, 0)->name,
                         scores_benchmark(results->scores, 1)->name);
    }
    return compare_table(context, lead, options, setting);
}

/* Whether the reader kept models apart because they have different numbers of folds. */
static bool differ_in_folds(const Predictions *sets, size_t count) {
    bool differ = false;
    for (const Predictions *set = sets + 1; set < sets + count; set++) {
        if (set->splits == NULL || sets->splits == NULL ||
            text_equal(set->models->name, sets->models->name)) {
            return false;
        }
        differ |= set->resampling.folds != sets->resampling.folds;
    }
    return differ;
}

Status compare_results(Context *context, const Results *results, const Metric *metric,
                       const CompareOptions *options, Report *report, Value *into) {
    Setting setting = {.given.results = results, .report = report, .into = into};
    const size_t sets = results->prediction_count;
    if (sets > 0 && results->scores != NULL) {
        return BAD_INPUT(context,
                         "%s holds predictions and %s holds scores; compare one kind at a time",
                         results->predictions->name, scores_benchmark(results->scores, 0)->name);
    }
    if (sets == 0) {
        return compare_tasks(context, results, options, setting);
    }
    if (metric == NULL) {
        TRY(metric_default(context, results->predictions, sets, &metric));
    }
    return sets > 1 && (compare_is_unpaired(options) || differ_in_folds(results->predictions, sets))
               ? compare_apart(context, results, metric, options, setting)
               : compare_sets(context, results->predictions, sets, metric, options, setting);
}
