/* The same comparison within each benchmark of a suite, or within the folds of each data set. */
#include "commands/compare/compute.h"
#include "data/aggregate.h"

#include <math.h>

enum { MAX_PAIRS_IN_PARTS = 2000000 };

static Status open_parts(Context *context, Comparison *comparison, size_t count, const char *noun) {
    if (comparison->pair_count * count > MAX_PAIRS_IN_PARTS) {
        add_note(context, NOTE_TOO_MANY_PAIRS,
                 "The models were not compared within each %s, since that would take %s tests. "
                 "Give ⟦--baseline⟧ to have it done against one model.",
                 noun, number_count(comparison->pair_count * count).text);
        return ASSAY_OK;
    }
    comparison->part_count = count;
    NEW(context->arena, comparison->parts, count);
    return ASSAY_OK;
}

/* The scores have one repeat. */
static Status compare_part(Context *context, const Comparison *whole, const CompareOptions *options,
                           const Scores *own, Part *part) {
    Comparison *within;
    NEW(context->arena, within, 1);
    *within = (Comparison){.options = options,
                           .lasting = whole->lasting,
                           .scores = *own,
                           .data.unpaired = whole->data.unpaired};
    Scores *scores = &within->scores;
    if (!within->data.unpaired) {
        TRY(scores_match_tasks(context, scores, scores));
    }
    if (scores->model_count < 2 || scores->task_count == 0 ||
        (options->baseline != NULL && scores_find_model(scores, options->baseline) == NO_MODEL)) {
        return ASSAY_OK;
    }
    TRY(comparison_test(context, within));
    part->within = within;
    const size_t a = scores_find_model(scores, whole->scores.models[whole->leading[0]]);
    const size_t b = scores_find_model(scores, whole->scores.models[whole->leading[1]]);
    if (a != NO_MODEL && b != NO_MODEL) {
        part->count = scores->task_count;
        part->pair = comparison_pair(within, a, b);
    }
    return ASSAY_OK;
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
    TRY(open_parts(context, comparison, with_folds->task_count, "data set"));
    size_t lost = 0;
    for (size_t set = 0; set < comparison->part_count; set++) {
        Part *part = &comparison->parts[set];
        part->name = task_name(context->arena, with_folds, set);
        Scores folds;
        TRY(folds_of_dataset(context->arena, with_folds, set, &folds, &lost));
        TRY(compare_part(context, comparison, options, &folds, part));
        if (part->within != NULL) {
            count_wins(comparison, part->within);
            comparison->fold_test = part->within->test;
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
static Status present_models(Context *context, const Scores *benchmark, Scores *present) {
    Scores means;
    TRY(scores_aggregate(context, benchmark, &means));
    *present = means;
    if (!scores_have_nan(&means)) {
        return ASSAY_OK;
    }
    double *values;
    const char **names;
    NEW_UNSET(context->arena, values, means.model_count * means.task_count);
    NEW(context->arena, names, means.model_count);
    size_t count = 0;
    for (size_t model = 0; model < means.model_count; model++) {
        bool has_score = false;
        for (size_t item = 0; item < means.task_count; item++) {
            values[count * means.task_count + item] = *scores_at(&means, model, item);
            has_score |= !isnan(*scores_at(&means, model, item));
        }
        names[count] = means.models[model];
        count += has_score;
    }
    present->model_count = count;
    present->models = names;
    present->optimistic = NULL;
    present->values = values;
    present->gaps = NULL;
    return ASSAY_OK;
}

Status compare_within_benchmarks(Context *context, Comparison *comparison) {
    TRY(open_parts(context, comparison, suite_size(comparison), "task"));
    for (size_t index = 0; index < comparison->part_count; index++) {
        const Scores *benchmark = scores_benchmark(comparison->results->scores, index);
        comparison->parts[index].name = benchmark->name;
        Scores present;
        TRY(present_models(context, benchmark, &present));
        TRY(compare_part(context, comparison, comparison->options, &present,
                         &comparison->parts[index]));
    }
    return ASSAY_OK;
}
