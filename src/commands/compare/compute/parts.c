/* The same comparison within each task of a suite, each subgroup, or the folds of each data set.
 * The parts' tests are adjusted for together. */
#include "commands/compare/compute.h"

#include "base/buckets.h"
#include "base/moments.h"
#include "commands/score/compute.h"
#include "commands/shared/prediction_scores.h"
#include "infer/refits.h"
#include <math.h>

enum { MAX_PAIRS_IN_DATASETS = 2000000, MAX_PAIRS_IN_TASKS = 100000 };

/* `rows` is NULL unless the scores, which have one repeat, only name the models of a metric. */
static Status prepare_part(Context *context, const Comparison *whole, const CompareOptions *options,
                           const Scores *own, const Predictions *rows, Part *part) {
    Comparison *within;
    NEW(context->arena, within, 1);
    *within = (Comparison){.options = options,
                           .lasting = whole->lasting,
                           .scores = *own,
                           .data = {.unpaired = compare_is_unpaired(options) || own->totals != NULL,
                                    .metric = whole->data.metric,
                                    .predictions = rows}};
    Scores *scores = &within->scores;
    if (!within->data.unpaired && rows == NULL) {
        TRY(scores_match_tasks(context, scores, scores));
    }
    if (scores->model_count < 2 || scores->task_count == 0 ||
        (options->baseline != NULL && scores_find_model(scores, options->baseline) == NO_MODEL)) {
        return ASSAY_OK;
    }
    within->data.weights = rows == NULL ? scores->design.weights : NULL;
    part->within = within;
    return comparison_prepare(context, true, within);
}

/* With a `hub`, only that model's pairs are tested. */
static Status test_parts(Context *context, const Comparison *whole, const char *hub,
                         bool hub_is_picked) {
    Comparison **family;
    size_t count = 0;
    size_t passed_over = 0;
    NEW(context->arena, family, whole->part_count);
    for (const Part *part = whole->parts; part < whole->parts + whole->part_count; part++) {
        Comparison *within = part->within;
        if (within == NULL) {
            continue;
        }
        const size_t models = within->scores.model_count;
        if (hub != NULL) {
            const size_t own = scores_find_model(&within->scores, hub);
            within->hub = own != NO_MODEL ? own : (size_t)within->order[0];
            passed_over += hub_is_picked ? (models - 1) * (models - 2) / 2 : 0;
        }
        family[count++] = within;
    }
    return comparisons_test(context, family, count, passed_over);
}

/* The folds of one data set that every model has. `*lost` counts those that only some have. */
static Status folds_of_dataset(Arena *arena, const Scores *all, size_t set, Scores *folds,
                               size_t *lost) {
    size_t *kept;
    size_t count = 0;
    NEW(arena, kept, all->repeat_count);
    for (size_t fold = 0; fold < all->repeat_count; fold++) {
        size_t present = 0;
        for (size_t model = 0; model < all->model_count; model++) {
            present += isnan(scores_at(all, model, set)[fold]) ? 0U : 1U;
        }
        kept[count] = fold;
        count += present == all->model_count;
        *lost += present > 0 && present < all->model_count;
    }
    double *values;
    Resampling *resampling;
    NEW_UNSET(arena, values, all->model_count * count);
    NEW(arena, resampling, 1);
    for (size_t model = 0; model < all->model_count; model++) {
        for (size_t fold = 0; fold < count; fold++) {
            values[model * count + fold] = scores_at(all, model, set)[kept[fold]];
        }
    }
    *resampling = all->task_resampling[set];
    if (resampling->split_count != count) {
        resampling->split_count = count;
        resampling->folds = 1;
    }
    *folds = (Scores){.name = all->name,
                      .scale = all->scale,
                      .chance = NAN,
                      .model_count = all->model_count,
                      .models = all->models,
                      .task_kind = TASK_FOLD,
                      .task_count = count,
                      .repeat_count = 1,
                      .values = values,
                      .design.resampling = resampling};
    return ASSAY_OK;
}

static void count_wins(Comparison *comparison, const Comparison *within) {
    for (size_t index = 0; index < within->pair_count; index++) {
        const Pair *pair = &within->pairs[index];
        if (pair->significant) {
            Pair *across = &comparison->pairs[index];
            ++*(pair_favours_a(within, pair) ? &across->wins : &across->losses);
        }
    }
}

Status compare_within_datasets(Context *context, const Scores *with_folds,
                               const CompareOptions *options, Comparison *comparison) {
    if (comparison->pair_count * with_folds->task_count > MAX_PAIRS_IN_DATASETS) {
        add_note(context, NOTE_TOO_MANY_PAIRS,
                 "The models were not compared within each data set, since that would take %s "
                 "tests. Give ⟦--baseline⟧ to have it done against one model.",
                 number_count(comparison->pair_count * with_folds->task_count).text);
        return ASSAY_OK;
    }
    comparison->part_count = with_folds->task_count;
    NEW(context->arena, comparison->parts, comparison->part_count);
    size_t lost = 0;

    /* Within a data set nothing is averaged with another, so it keeps its own unit. The sets that
     * are compared are among those, in their order. */
    const Scores *all = with_folds->absolute != NULL && with_folds->tasks != NULL
                            ? with_folds->absolute
                            : with_folds;
    for (size_t set = 0, own = 0; set < comparison->part_count; set++, own++) {
        while (all->tasks != NULL && all->tasks[own] != with_folds->tasks[set]) {
            own++;
        }
        Part *part = &comparison->parts[set];
        part->name = task_name(context->arena, with_folds, set);
        Scores folds;
        TRY(folds_of_dataset(context->arena, all, own, &folds, &lost));
        TRY(prepare_part(context, comparison, options, &folds, NULL, part));
    }
    TRY(test_parts(context, comparison, NULL, false));
    for (size_t set = 0; set < comparison->part_count; set++) {
        const Comparison *within = comparison->parts[set].within;
        if (within != NULL) {
            count_wins(comparison, within);
            comparison->fold_test = within->test;
        }
    }
    if (lost > 0) {
        add_note(context, NOTE_UNMATCHED,
                 "Some model lacks a score on %s of the data sets' folds. The test within each set "
                 "leaves those out, while each model's mean on a set uses all that it has. Fill "
                 "the gaps so that the means are of the same folds.",
                 number_count(lost).text);
    }
    return ASSAY_OK;
}

/* Each item's mean, for the models that have any score. */
static Status present_models(Context *context, const Scores *scores, Scores *present) {
    size_t *members;
    size_t count = 0;
    TRY(scores_aggregate(context, scores, present));
    NEW(context->arena, members, present->model_count);
    for (size_t model = 0; model < present->model_count; model++) {
        members[count] = model;
        count += moments_of(scores_at(present, model, 0), present->task_count).count > 0;
    }
    return count == present->model_count
               ? ASSAY_OK
               : scores_of_models(context, present, members, count, present);
}

static Status prepare_task(Context *context, const Comparison *whole, const Scores *task,
                           const char *group, Part *part) {
    Scores present = *task;
    *part = (Part){.name = task->name, .group = group, .given = task};
    TRY(task->task_count > 0 ? present_models(context, task, &present) : ASSAY_OK);
    TRY(prepare_part(context, whole, whole->options, &present, NULL, part));
    part->member_count = whole->options->require_no_worse != NULL ? task->benchmark_count : 0;
    NEW(context->arena, part->members, part->member_count);
    for (size_t index = 0; index < part->member_count; index++) {
        TRY(prepare_task(context, whole, &task->benchmarks[index],
                         group != NULL ? group : task->name, &part->members[index]));
    }
    return ASSAY_OK;
}

/* A test that needs refits has none for a subgroup, and leave-one-out no folds: there, only the
 * gaps between subgroups are tested. */
static Status prepare_folds(Context *context, const Comparison *whole, Predictions *rows,
                            Part *part) {
    Scores own;
    rows->splits_stay_apart = true;
    if (rows->splits == NULL || refits_for_test(whole->test) != REFITS_NONE) {
        return ASSAY_OK;
    }
    TRY(scores_of_predictions(context, rows, 1, whole->metric, &own));
    return prepare_part(context, whole, whole->options, &own, NULL, part);
}

/* `rows` is NULL where the whole's scores are by item. */
static Status prepare_subgroup(Context *context, Comparison *whole, const Predictions *rows,
                               const Buckets *buckets, size_t subgroup) {
    Scores own = whole->scores;
    Predictions *selected = NULL;
    if (rows != NULL) {
        const size_t first = buckets->starts[subgroup];
        own.task_count = buckets->starts[subgroup + 1] - first;
        NEW(context->arena, selected, 1);
        TRY(predictions_select(context, rows, buckets->items + first, own.task_count, selected));
    } else {
        TRY(scores_of_subgroup(context, &own, subgroup, &own));
        TRY(present_models(context, &own, &own));
    }
    if (own.task_count == 0) {
        return ASSAY_OK;
    }
    Part *part = &whole->parts[whole->part_count++];
    *part = (Part){
        .name = whole->scores.subgroup_names[subgroup], .is_subgroup = true, .subgroup = subgroup};
    return selected != NULL && own.task_kind == TASK_FOLD
               ? prepare_folds(context, whole, selected, part)
               : prepare_part(context, whole, whole->options, &own, selected, part);
}

Status compare_within_parts(Context *context, const Predictions *rows, Comparison *comparison) {
    Scores *scores = &comparison->scores;
    const bool has_folds = scores->task_kind == TASK_FOLD && comparison->rows != NULL;
    if (has_folds) {
        const Column *column = comparison->rows->subgroups;
        scores->subgroup_column = column->name;
        scores->subgroup_names = column->levels;
        scores->subgroup_count = column->level_count;
    }
    rows = has_folds ? comparison->rows : comparison->data.metric != NULL ? rows : NULL;
    const size_t subgroups = has_folds || scores->subgroups != NULL ? scores->subgroup_count : 0;
    NEW(context->arena, comparison->parts, suite_size(comparison) + subgroups);
    for (; comparison->part_count < suite_size(comparison); comparison->part_count++) {
        const Scores *task = scores_benchmark(comparison->results->scores, comparison->part_count);
        TRY(prepare_task(context, comparison, task, NULL,
                         &comparison->parts[comparison->part_count]));
    }
    Buckets buckets = {0};
    if (rows != NULL && subgroups > 0) {
        TRY(buckets_of_weighted(context->arena, rows->subgroups->codes, subgroups, NULL,
                                rows->row_count, &buckets));
    }
    for (size_t subgroup = 0; subgroup < subgroups; subgroup++) {
        TRY(prepare_subgroup(context, comparison, rows, &buckets, subgroup));
    }
    if (comparison->hub != NO_MODEL ||
        comparison->pair_count * comparison->part_count <= MAX_PAIRS_IN_TASKS) {
        return test_parts(context, comparison, NULL, false);
    }
    const CompareOptions *options = comparison->options;
    const char *gated =
        options->require_no_worse != NULL ? options->require_no_worse : options->require_better;
    const char *hub = gated != NULL ? gated : scores->models[comparison->leading[0]];
    add_note(context, NOTE_TOO_MANY_PAIRS,
             "Within each task only %s was compared with the rest, since all pairs would take %s "
             "tests. Name another with ⟦--baseline⟧.",
             hub, number_count(comparison->pair_count * comparison->part_count).text);
    return test_parts(context, comparison, hub, gated == NULL);
}

/* Of two models' logs of a suite, as in `old/ new/`, the second is the new one. */
static size_t implied_baseline(const Comparison *comparison) {
    const bool is_old_and_new = !comparison->results->are_tables && suite_size(comparison) > 0 &&
                                comparison->scores.model_count == 2;
    return comparison->baseline == NO_MODEL && is_old_and_new ? 0 : comparison->baseline;
}

/* A run's learners have no old and new, so there the leader is always the subject. */
static void choose_focus(Comparison *comparison) {
    const size_t *leading = comparison->leading;
    const size_t count = comparison->requirement_count;
    const Pair *gated = count > 0 ? &comparison->requirements[count - 1].hardest : NULL;
    const bool trails =
        comparison->results != NULL &&
        (gated != NULL ? gated->a == leading[1] : implied_baseline(comparison) == leading[0]);
    comparison->focus[0] = leading[trails];
    comparison->focus[1] = leading[!trails];
    if (gated != NULL && comparison->part_count > 0 && comparison->fold_test == NULL) {
        comparison->focus[0] = gated->a;
        comparison->focus[1] = gated->b;
    }
}

void comparison_focus(Comparison *comparison) {
    const Scores *scores = &comparison->scores;
    const size_t *focus = comparison->focus;
    choose_focus(comparison);
    for (size_t side = 0; side < 2 && comparison->data.unpaired; side++) {
        comparison->focus_counts[side] =
            comparison->estimates != NULL ? (size_t)comparison->estimates->counts[focus[side]]
            : scores->values != NULL
                ? moments_of(scores_at(scores, focus[side], 0), scores->task_count).count
                : 0;
    }
    for (Part *part = comparison->parts; part < comparison->parts + comparison->part_count;
         part++) {
        if (part->within == NULL) {
            continue;
        }
        const size_t a = scores_find_model(&part->within->scores, scores->models[focus[0]]);
        const size_t b = scores_find_model(&part->within->scores, scores->models[focus[1]]);
        part->has_focus = a != NO_MODEL && b != NO_MODEL;
        part->pair = part->has_focus ? comparison_pair(part->within, a, b) : part->pair;
    }
}

Status comparison_gaps(Context *context, Comparison *comparison) {
    const Scores *scores = &comparison->scores;
    const Predictions *rows = comparison->rows;
    const size_t *focus = comparison->focus;
    if (comparison->data.unpaired || (rows == NULL && scores->subgroups == NULL)) {
        return ASSAY_OK;
    }
    NEW(context->arena, comparison->gaps.gaps, scores->subgroup_count);
    const ArenaMark mark = arena_mark(context->arena);
    GapSample sample;
    if (rows != NULL) {
        Predictions pooled;
        Buckets groups;
        TRY(predictions_pool(context, rows, &pooled));
        TRY(buckets_of_weighted(context->arena, rows->subgroups->codes, scores->subgroup_count,
                                NULL, rows->row_count, &groups));
        TRY(gaps_of_metric(context, &pooled, comparison->metric, focus[0], focus[1], groups,
                           &sample));
        sample.variance_factor = training_variance_factor(rows);
    } else {
        TRY(gaps_of_scores(context, scores, focus[0], focus[1], &sample));
    }
    TRY(test_gaps(context, &sample, 0, &comparison->gaps));
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}
