/* Bringing scores or predictions into the one shape that a comparison works on. */
#include "commands/compare/compute.h"

#include "base/ask.h"
#include "commands/score/compute.h"
#include "commands/shared/prediction_scores.h"
#include "data/aggregate.h"
#include "metric/catalog.h"
#include <string.h>

static Status test_whole(Context *context, Comparison *comparison) {
    TRY(comparison_test(context, comparison));
    TRY(check_omnibus(context, comparison));
    TRY(comparison_frontier(context, comparison));
    return scale_has_direction(comparison->scores.scale) ? comparison_fragility(context, comparison)
                                                         : ASSAY_OK;
}

static Status conclude(Context *context, Comparison *comparison) {
    TRY(comparison_gate(context, comparison));
    comparison_focus(comparison);
    return comparison_gaps(context, comparison);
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

/* An unpaired test needs each model's own spread. */
static bool each_has_several(const Scores *scores) {
    for (size_t model = 0; model < scores->model_count; model++) {
        size_t count = 0;
        for (size_t task = 0; task < scores->task_count; task++) {
            count += scores_count_runs(scores, model, task) > 0;
        }
        if (count < 2) {
            return false;
        }
    }
    return true;
}

/* The member with scores on the fewest tasks, as a place in `members`. */
static size_t find_sparsest(const Scores *scores, const size_t *members, size_t count,
                            size_t *fewest) {
    size_t sparsest = 0;
    *fewest = SIZE_MAX;
    for (size_t place = 0; place < count; place++) {
        size_t own = 0;
        for (size_t task = 0; task < scores->task_count; task++) {
            own += scores_count_runs(scores, members[place], task) > 0;
        }
        sparsest = own < *fewest ? place : sparsest;
        *fewest = own < *fewest ? own : *fewest;
    }
    return sparsest;
}

static void offer_own_tasks(Question *question, const Scores *scores) {
    if (each_has_several(scores)) {
        OFFER(question, "to treat them as independent samples", {"unpaired", NULL});
    }
    OFFER_COMMAND(question, "for each model's mean over its own", "score", {NULL, NULL});
}

/* A few models that lack most tasks may leave the others almost none to be compared on. */
static Status ask_about_sparse_models(Context *context, const Scores *scores,
                                      const Scores *shared) {
    enum { MIN_SHARED = 5, MIN_GAIN = 3 };
    if (shared->task_count >= MIN_SHARED) {
        return ASSAY_OK;
    }
    size_t *members;
    size_t count = scores->model_count;
    NEW(context->arena, members, count);
    for (size_t model = 0; model < count; model++) {
        members[model] = model;
    }
    Buffer sparse = {.arena = context->arena};
    Scores rest = *shared;
    while (rest.task_count < MIN_SHARED || rest.task_count < MIN_GAIN * shared->task_count) {
        size_t fewest;
        const size_t place = find_sparsest(scores, members, count, &fewest);
        const char *name = scores->models[members[place]];
        if (count <= 2 || 2 * fewest > scores->task_count || 2 * count <= scores->model_count ||
            strchr(name, ',') != NULL) {
            return ASSAY_OK;
        }
        buffer_format(&sparse, sparse.length > 0 ? ",%s" : "%s", name);
        members[place] = members[--count];
        TRY(scores_of_models(context, scores, members, count, &rest));
        TRY(scores_match_tasks(context, &rest, &rest));
    }
    Question question = question_start(context);
    OFFER(&question, "to compare the others", {"exclude", buffer_text(&sparse)});
    if (shared->task_count == 0) {
        offer_own_tasks(&question, scores);
    } else if (shared->task_kind == TASK_DATASET && shared->tasks != NULL) {
        Buffer tasks = {.arena = context->arena};
        for (size_t task = 0; task < shared->task_count; task++) {
            buffer_format(&tasks, task > 0 ? ",%s" : "%s", shared->tasks[task]);
        }
        OFFER(&question, "to compare all on what they share", {"only", buffer_text(&tasks)});
    }
    return ASK(&question, "%s: the models share %zu of %zu %ss, but would share %zu without %.200s",
               scores->name != NULL ? scores->name : "scores", shared->task_count,
               scores->task_count, scores_task_noun(scores), rest.task_count, buffer_text(&sparse));
}

static Status pair_tasks(Context *context, const Scores *scores, bool can_exclude, Scores *shared) {
    TRY(scores_match_tasks(context, scores, shared));
    TRY(can_exclude ? ask_about_sparse_models(context, scores, shared) : ASSAY_OK);
    if (shared->task_count == 0) {
        Question question = question_start(context);
        offer_own_tasks(&question, scores);
        return ASK(&question, "%s: no %s has a score from every model",
                   scores->name != NULL ? scores->name : "scores", scores_task_noun(scores));
    }
    return shared->task_count == scores->task_count ? ASSAY_OK
                                                    : scores_keep_shared(context, scores, shared);
}

/* Unpaired models may have other items, but their averages must be of the same tasks. */
static Status keep_shared_strata(Context *context, const Scores *suite, Scores *shared) {
    const size_t strata = suite->design.stratum_count;
    size_t *holders; /* by stratum: how many of the first models all have a score in it */
    size_t *items;
    size_t count = 0;
    NEW(context->arena, holders, strata);
    NEW(context->arena, items, suite->task_count);
    for (size_t model = 0; model < suite->model_count; model++) {
        for (size_t item = 0; item < suite->task_count; item++) {
            size_t *own = &holders[suite->design.strata[item]];
            *own += *own == model && scores_count_runs(suite, model, item) > 0;
        }
    }
    for (size_t item = 0; item < suite->task_count; item++) {
        items[count] = item;
        count += holders[suite->design.strata[item]] == suite->model_count;
    }
    if (count == 0) {
        Question question = question_start(context);
        OFFER_COMMAND(&question, "for each model's mean on its own", "score", {NULL, NULL});
        return ASK(&question, "%s: no task has scores from every model", suite->name);
    }
    return count == suite->task_count ? ASSAY_OK
                                      : scores_of_items(context, suite, items, count, shared);
}

static Status refuse_subgroups(Context *context, const char *name) {
    return BAD_USAGE(context,
                     "⟦--by⟧ needs the models on the rows of one data set, and %s has several "
                     "data sets, or other rows for each model; pick one subgroup with ⟦--where⟧",
                     name);
}

Status comparison_of_scores(Context *context, const Scores *scores, Comparison *comparison) {
    const CompareOptions *options = comparison->options;
    TRY(check_against_scores(context, scores, options));
    comparison->unmatched = *scores;
    comparison->data.unpaired = compare_is_unpaired(options) || scores->model_resampling != NULL;
    Scores with_repeats = *scores;
    if (!comparison->data.unpaired && scores->totals == NULL) {
        const Scores *read = comparison->results != NULL ? comparison->results->scores : NULL;
        const bool can_exclude = read != NULL && read->benchmarks == NULL;
        TRY(pair_tasks(context, scores, can_exclude, &with_repeats));
    } else if (scores_are_pooled(scores)) {
        TRY(keep_shared_strata(context, scores, &with_repeats));
    }
    comparison->means = with_repeats.task_count == scores->task_count ? comparison->means : NULL;
    CompareOptions *levels = NULL; /* within data sets, and across them */
    if (!comparison->data.unpaired && has_folds_in_datasets(scores)) {
        if (scores->subgroups != NULL) {
            return refuse_subgroups(context, scores->name);
        }
        NEW(context->arena, levels, 2);
        share_out_test(options, &levels[0], &levels[1]);
        comparison->options = &levels[1];
    }
    TRY(scores_aggregate(context, &with_repeats, &comparison->scores));
    comparison->data.weights = comparison->scores.design.weights;
    TRY(suite_average(context->arena, &comparison->scores, &comparison->average));
    TRY(test_whole(context, comparison));
    TRY(levels != NULL ? compare_within_datasets(context, &with_repeats, &levels[0], comparison)
                       : compare_within_parts(context, NULL, comparison));
    return conclude(context, comparison);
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
    const Method *test;
    return choose_test(context, requested_test(&across), &data, &test);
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
                           Comparison *comparison) {
    TRY(check_against_scores(context, &comparison->scores, comparison->options));
    comparison->unmatched = comparison->scores;
    Predictions *pooled;
    NEW(context->arena, pooled, 1);
    TRY(predictions_pool(context, predictions, pooled));
    comparison->data.unpaired = compare_is_unpaired(comparison->options);
    if (pooled->subgroups != NULL) {
        comparison->scores.subgroup_column = pooled->subgroups->name;
        comparison->scores.subgroup_names = pooled->subgroups->levels;
        comparison->scores.subgroup_count = pooled->subgroups->level_count;
        comparison->scores.subgroups = pooled->subgroups->codes;
    }
    if (comparison->scores.values == NULL) {
        comparison->data.metric = metric;
        comparison->data.predictions = pooled;
    } else {
        TRY(means_on_test_set(context, pooled, metric, comparison->options, &comparison->means));
        TRY(scores_match_tasks(context, &comparison->scores, &comparison->scores));
        TRY(keep_weights(context->arena, pooled->weights, pooled->row_count,
                         &comparison->data.weights));
    }
    TRY(test_whole(context, comparison));
    TRY(compare_within_parts(context, pooled, comparison));
    return conclude(context, comparison);
}

/* Whether the test that was asked for needs a value for each row. */
static bool needs_row_values(const CompareOptions *options) {
    return options->unpaired ||
           (requested_test(options) != NULL && !(requested_abilities(options) & FOR_METRICS));
}

/* On rows, rmse has no value for each, but its square has. */
static Status score_for_test(Context *context, const Predictions *sets, size_t count,
                             const CompareOptions *options, const Metric **metric, Scores *scores) {
    TRY(compare_tests_rows(options) ? forget_left_out(context->arena, count, &sets) : ASSAY_OK);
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

/* `shape` has the sets' models side by side. */
static Status compare_cohorts(Context *context, const Predictions *sets, const Scores *shape,
                              const Metric *metric, Comparison *comparison) {
    const CompareOptions *options = comparison->options;
    const bool by_delong = options->test != NULL && text_equal(options->test, "delong") &&
                           (metric->type->traits & METRIC_IS_AUC);
    Scores unclustered = *shape; /* each model's own interval allows for its clusters */
    unclustered.design.clusters = NULL;
    ModelEstimates *estimates;
    NEW(context->arena, estimates, 1);
    TRY(estimates_of_cohorts(context, sets, &unclustered, metric, interval_options_of(options),
                             by_delong, estimates));
    comparison->data.unpaired = true;
    return comparison_of_estimates(context, estimates, comparison);
}

Status comparison_of_predictions(Context *context, const Predictions *sets, size_t count,
                                 const Metric *metric, Comparison *comparison) {
    Scores scores;
    TRY(score_for_test(context, sets, count, comparison->options, &metric, &scores));
    if (scores.task_kind == TASK_ITEM && scores.values == NULL && comparison->options->unpaired) {
        return compare_cohorts(context, sets, &scores, metric, comparison);
    }
    comparison->rows = count == 1 && sets->subgroups != NULL ? sets : NULL;
    comparison->metric = metric;
    if (scores.task_kind == TASK_ITEM) {
        comparison->scores = scores;
        return compare_rows(context, sets, metric, comparison);
    }
    if (scores.task_kind == TASK_FOLD) {
        TRY(means_over_folds(context, sets, metric, comparison->options, &comparison->means));
    }
    return comparison_of_scores(context, &scores, comparison);
}

static Status compare_apart(Context *context, const Results *results, const Metric *metric,
                            Comparison *comparison) {
    Scores *each;
    NEW(context->arena, each, results->prediction_count);
    bool are_plain_means = true;
    for (size_t set = 0; set < results->prediction_count; set++) {
        const Predictions *predictions = &results->predictions[set];
        TRY(score_for_test(context, predictions, 1, comparison->options, &metric, &each[set]));
        if (each[set].task_kind != each[0].task_kind) {
            return BAD_USAGE(context,
                             "%s: an unpaired test needs every model's %s by fold, or else every "
                             "model's on one test set; leave out the folds with ⟦--ignore⟧",
                             predictions->name, metric->name);
        }
        are_plain_means &= each[set].task_kind != TASK_ITEM ||
                           (each[set].values != NULL && each[set].design.clusters == NULL &&
                            predictions->weights == NULL);
    }
    Scores apart;
    TRY(scores_side_by_side(context, each, results->prediction_count, &apart));
    return are_plain_means
               ? comparison_of_scores(context, &apart, comparison)
               : compare_cohorts(context, results->predictions, &apart, metric, comparison);
}

/* One tolerance must suit every task, and the whole must stand for them all. */
static Status check_gate_on_suite(Context *context, const Scores *suite, const Scores *lead) {
    const Scores *odd = NULL;
    for (size_t index = 0; index < suite->benchmark_count; index++) {
        const Scores *own = &suite->benchmarks[index];
        if (own->scale.lower_is_better != lead->scale.lower_is_better ||
            own->scale.is_fraction != lead->scale.is_fraction) {
            odd = own;
            break;
        }
        odd = odd == NULL && own != lead && !own->is_left_out && lead != suite ? own : odd;
    }
    return odd == NULL
               ? ASSAY_OK
               : BAD_USAGE(context,
                           "a gate needs one result, and %s cannot be averaged with %s; leave one "
                           "out with ⟦--exclude⟧, and gate it on its own",
                           odd->name, lead != suite ? lead->name : "the other tasks");
}

/* A table's totals lie beside its scores, which may also list models that have none. */
static Status gather_totals(Context *context, const Results *results, Scores *scores) {
    size_t *members;
    NEW(context->arena, members, results->total_count);
    for (size_t model = 0; scores->prices != NULL && model < results->total_count; model++) {
        members[model] = scores_find_model(scores, results->totals[model].model);
    }
    TRY(scores_of_models(context, scores, members, results->total_count, scores));
    scores->gaps = NULL;
    return scores_take_totals(context->arena, results->totals, results->total_count, scores);
}

static Status compare_benchmarks(Context *context, const Results *results, Comparison *comparison) {
    const CompareOptions *options = comparison->options;
    comparison->lead = scores_lead(results->scores, compare_is_unpaired(options));
    Scores scores = *comparison->lead;
    if (results->totals != NULL && results->scores->totals == NULL) {
        TRY(gather_totals(context, results, &scores));
    }
    if (scores.model_count > 1 &&
        (options->require_better != NULL || options->require_no_worse != NULL)) {
        TRY(check_gate_on_suite(context, results->scores, comparison->lead));
    }
    TRY(scores.totals != NULL ? check_against_totals(context, &scores, options) : ASSAY_OK);
    return comparison_of_scores(context, &scores, comparison);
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

Status comparison_of_estimates(Context *context, const ModelEstimates *estimates,
                               Comparison *comparison) {
    comparison->estimates = estimates;
    comparison->scores = comparison->unmatched = estimates->scores;
    TRY(check_against_scores(context, &estimates->scores, comparison->options));
    TRY(check_against_estimates(context, estimates, comparison->options));
    TRY(comparison_test(context, comparison));
    return conclude(context, comparison);
}

Status comparison_of_results(Context *context, const Results *results, const Metric *metric,
                             Comparison *comparison) {
    comparison->results = results;
    if (has_model_estimates(results)) {
        ModelEstimates *estimates;
        NEW(context->arena, estimates, 1);
        TRY(estimates_of_results(context, results, estimates));
        return comparison_of_estimates(context, estimates, comparison);
    }
    const size_t sets = results->prediction_count;
    if (sets > 0 && results->scores != NULL) {
        return BAD_INPUT(context,
                         "%s holds predictions and %s holds scores; compare one kind at a time",
                         results->predictions->name, scores_benchmark(results->scores, 0)->name);
    }
    if (sets == 0) {
        return compare_benchmarks(context, results, comparison);
    }
    if (metric == NULL) {
        TRY(metric_default(context, results->predictions, sets, &metric));
    }
    TRY(sets > 1 && (compare_is_unpaired(comparison->options) ||
                     differ_in_folds(results->predictions, sets))
            ? compare_apart(context, results, metric, comparison)
            : comparison_of_predictions(context, results->predictions, sets, metric, comparison));
    return comparison->options->needs_subgroups && comparison->scores.subgroup_column == NULL
               ? refuse_subgroups(context, results->predictions->name)
               : ASSAY_OK;
}
