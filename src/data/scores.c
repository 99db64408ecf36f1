/* Reshaping Scores for analysis: matching tasks across models, and averaging repeats. */
#include "data/scores.h"

#include "base/dictionary.h"
#include "base/moments.h"
#include "base/number.h"
#include "base/text.h"
#include <math.h>
#include <string.h>

enum { MAX_NAMES_SHOWN = 3 };

const char *scores_task_noun(const Scores *scores) {
    if (scores->task_kind == TASK_FOLD) {
        return scores->resampling != NULL && scores->resampling->folds == 1 ? "split" : "fold";
    }
    if (scores->task_kind == TASK_ITEM) {
        return "item";
    }
    return scores->kind_is_guessed ? "task" : "data set";
}

size_t scores_count_runs(const Scores *scores, size_t model, size_t task) {
    const double *repeats = scores_at(scores, model, task);
    size_t count = 0;
    for (size_t repeat = 0; repeat < scores->repeat_count; repeat++) {
        count += isnan(repeats[repeat]) ? 0 : 1;
    }
    return count;
}

ScoreGap scores_gap(const Scores *scores, size_t model, size_t task) {
    if (scores->gaps != NULL) {
        return scores->gaps[model * scores->task_count + task];
    }
    const bool is_absent = scores_count_runs(scores, model, task) == 0;
    return (ScoreGap){.runs = is_absent, .is_absent = is_absent};
}

/* Without an early exit, so that it runs on vectors. */
static bool has_nan(const double *values, size_t count) {
    double found = 0;
    for (size_t index = 0; index < count; index++) {
        found = isnan(values[index]) ? 1 : found;
    }
    return found != 0;
}

bool scores_have_nan(const Scores *scores) {
    return has_nan(scores->values, scores->model_count * scores->task_count * scores->repeat_count);
}

/* The names, clusters and sources of the chosen tasks. Cluster codes stay dense. */
static Status select_labels(Arena *arena, const Scores *scores, const size_t *chosen,
                            Scores *kept) {
    const char **tasks;
    const char **cluster_names;
    int32_t *clusters;
    int32_t *sources;
    Dictionary seen = {.arena = arena};
    NEW(arena, tasks, kept->task_count);
    NEW(arena, cluster_names, scores->clusters != NULL ? kept->task_count : 0);
    NEW(arena, clusters, kept->task_count);
    NEW(arena, sources, kept->task_count);
    for (size_t index = 0; index < kept->task_count; index++) {
        const size_t task = chosen[index];
        tasks[index] = scores->tasks != NULL ? scores->tasks[task] : NULL;
        sources[index] = scores->sources != NULL ? scores->sources[task] : 0;
        if (scores->clusters != NULL) {
            const int32_t old = scores->clusters[task];
            TRY(dictionary_add(&seen, (const char *)&old, sizeof old, &clusters[index]));
            cluster_names[clusters[index]] =
                scores->cluster_names != NULL ? scores->cluster_names[old] : NULL;
        }
    }
    kept->tasks = scores->tasks != NULL ? tasks : NULL;
    kept->sources = scores->sources != NULL ? sources : NULL;
    kept->clusters = scores->clusters != NULL ? clusters : NULL;
    kept->cluster_names = scores->cluster_names != NULL ? cluster_names : NULL;
    kept->cluster_count = seen.count;
    return ASSAY_OK;
}

/* Copies the blocks of `size` bytes that belong to kept tasks, and returns the end of the copy. */
static void *copy_kept(void *to, const void *from, size_t size, const bool *lacking, size_t count) {
    char *next = to;
    for (size_t task = 0; task < count; task++) {
        if (!lacking[task]) {
            memcpy(next, (const char *)from + task * size, size);
            next += size;
        }
    }
    return next;
}

static Status select_resampling(Arena *arena, const Scores *scores, const bool *lacking,
                                Scores *kept) {
    Resampling *resampling;
    if (scores->task_kind == TASK_FOLD) {
        /* With gaps the folds no longer make whole repeats, and count as separate splits. */
        NEW(arena, resampling, 1);
        *resampling = *scores->resampling;
        resampling->split_count = kept->task_count;
        resampling->folds = 1;
    } else {
        NEW(arena, resampling, kept->task_count);
        copy_kept(resampling, scores->resampling, sizeof *resampling, lacking, scores->task_count);
    }
    kept->resampling = resampling;
    kept->model_resampling = NULL;
    return ASSAY_OK;
}

static Status select_tasks(Arena *arena, const Scores *scores, const bool *lacking, Scores *kept) {
    double *values;
    NEW_UNSET(arena, values, scores->model_count * kept->task_count * scores->repeat_count);
    kept->values = values;
    kept->gaps = NULL;
    for (size_t model = 0; model < scores->model_count; model++) {
        values = copy_kept(values, scores_at(scores, model, 0),
                           scores->repeat_count * sizeof *values, lacking, scores->task_count);
    }
    size_t *chosen;
    NEW(arena, chosen, scores->task_count);
    for (size_t task = 0, count = 0; task < scores->task_count; task++) {
        chosen[count] = task;
        count += !lacking[task];
    }
    TRY(select_labels(arena, scores, chosen, kept));
    return scores->resampling == NULL ? ASSAY_OK : select_resampling(arena, scores, lacking, kept);
}

/* The scores on the tasks that no model lacks, and the names of the models with gaps. */
static Status match_tasks(Arena *arena, const Scores *scores, Scores *shared,
                          TextList *incomplete) {
    bool *lacking;
    NEW(arena, lacking, scores->task_count);
    *shared = *scores;
    for (size_t model = 0; model < scores->model_count; model++) {
        if (!has_nan(scores_at(scores, model, 0), scores->task_count * scores->repeat_count)) {
            continue;
        }
        bool complete = true;
        for (size_t task = 0; task < scores->task_count; task++) {
            if (scores_count_runs(scores, model, task) == 0) {
                shared->task_count -= !lacking[task];
                lacking[task] = true;
                complete = false;
            }
        }
        if (!complete) {
            TRY(text_list_add(arena, incomplete, scores->models[model]));
        }
    }
    return incomplete->count == 0 ? ASSAY_OK : select_tasks(arena, scores, lacking, shared);
}

Status scores_match_tasks(Context *context, const Scores *scores, Scores *shared) {
    const Scores all = *scores;
    TextList incomplete = {0};
    return match_tasks(context->arena, &all, shared, &incomplete);
}

Status scores_keep_shared(Context *context, const Scores *scores, Scores *shared) {
    const Scores all = *scores;
    TextList incomplete = {0};
    TRY(match_tasks(context->arena, &all, shared, &incomplete));
    if (incomplete.count == 0) {
        return ASSAY_OK;
    }
    const char *noun = scores_task_noun(&all);
    Buffer names = {.arena = context->arena};
    buffer_add_names(&names, incomplete.items, incomplete.count, MAX_NAMES_SHOWN);
    if (shared->task_count == 0) {
        return BAD_INPUT(context,
                         "%s: no %s has a score from every model (there are gaps in %s); score "
                         "the models on the same %ss",
                         all.name != NULL ? all.name : "scores", noun, buffer_text(&names), noun);
    }
    const size_t lost = all.task_count - shared->task_count;
    add_note(context, NOTE_UNMATCHED,
             "%s of the %s %ss %s left out, since not every model has a score there (the gaps are "
             "in %s). If the missing scores are failures, the rest flatter those models: fill "
             "the gaps to use every %s.",
             number_count(lost).text, number_count(all.task_count).text, noun,
             lost == 1 ? "was" : "were", buffer_text(&names), noun);
    return ASSAY_OK;
}

size_t scores_find_model(const Scores *scores, const char *name) {
    for (size_t model = 0; name != NULL && model < scores->model_count; model++) {
        if (text_equal(scores->models[model], name)) {
            return model;
        }
    }
    return NO_MODEL;
}

Status scores_count_units(Context *context, const Scores *scores, double *units) {
    *units = (double)scores->task_count;
    if (scores->clusters != NULL) {
        double *sizes = NULL;
        NEW(context->arena, sizes, scores->cluster_count);
        double squares = 0;
        for (size_t task = 0; task < scores->task_count; task++) {
            squares += 2 * sizes[scores->clusters[task]]++ + 1;
        }
        *units *= *units / squares;
    }
    return ASSAY_OK;
}

Status scores_task_means(Context *context, const Scores *scores, Scores *means) {
    const double *values = scores->values;
    if (scores->repeat_count > 1) {
        const size_t count = scores->model_count * scores->task_count;
        double *averages;
        NEW_UNSET(context->arena, averages, count);
        for (size_t cell = 0; cell < count; cell++) {
            averages[cell] =
                moments_of(values + cell * scores->repeat_count, scores->repeat_count).mean;
        }
        values = averages;
    }
    *means = *scores;
    means->values = values;
    means->repeat_count = 1;
    return ASSAY_OK;
}

static Status select_models(Context *context, const Scores *scores, const size_t *members,
                            size_t count, Scores *selected) {
    const size_t size = scores->task_count * scores->repeat_count;
    double *values;
    const char **models;
    bool *optimistic;
    NEW_UNSET(context->arena, values, count * size);
    NEW(context->arena, models, count);
    NEW(context->arena, optimistic, count);
    for (size_t side = 0; side < count; side++) {
        memcpy(values + side * size, scores_at(scores, members[side], 0), size * sizeof *values);
        models[side] = scores->models[members[side]];
        optimistic[side] = scores->optimistic != NULL && scores->optimistic[members[side]];
    }
    Scores some = *scores;
    some.model_count = count;
    some.models = models;
    some.optimistic = optimistic;
    some.values = values;
    some.gaps = NULL;
    some.model_resampling = NULL;
    return scores_match_tasks(context, &some, selected);
}

Status scores_of_pair(Context *context, const Scores *scores, size_t a, size_t b, Scores *pair) {
    const size_t members[] = {a, b};
    return select_models(context, scores, members, COUNT_OF(members), pair);
}

Status scores_of_model(Context *context, const Scores *scores, size_t model, Scores *one) {
    const Resampling *own = scores->model_resampling;
    TRY(select_models(context, scores, &model, 1, one));
    one->resampling = own != NULL ? &own[model] : one->resampling;
    return ASSAY_OK;
}

/* One more than the last repeat in which the model has a score on any of the items. */
static size_t repeats_used(const Scores *scores, size_t model, const size_t *items, size_t count) {
    size_t used = 0;
    for (size_t index = 0; index < count && used < scores->repeat_count; index++) {
        const double *repeats = scores_at(scores, model, items[index]);
        for (size_t repeat = used; repeat < scores->repeat_count; repeat++) {
            used = isnan(repeats[repeat]) ? used : repeat + 1;
        }
    }
    return used;
}

Status scores_of_items(Context *context, const Scores *scores, const size_t *items, size_t count,
                       Scores *some) {
    const Scores all = *scores;
    size_t *members;
    const char **models;
    NEW(context->arena, members, all.model_count);
    NEW(context->arena, models, all.model_count);
    *some = (Scores){.name = all.name,
                     .scale = all.scale,
                     .chance = all.chance,
                     .models = models,
                     .task_kind = all.task_kind,
                     .task_count = count,
                     .repeat_count = 1};
    for (size_t model = 0; model < all.model_count; model++) {
        const size_t used = repeats_used(&all, model, items, count);
        some->repeat_count = used > some->repeat_count ? used : some->repeat_count;
        if (used > 0) {
            models[some->model_count] = all.models[model];
            members[some->model_count++] = model;
        }
    }
    double *values;
    NEW_UNSET(context->arena, values, some->model_count * count * some->repeat_count);
    some->values = values;
    ScoreGap *gaps;
    NEW_UNSET(context->arena, gaps, all.gaps != NULL ? some->model_count * count : 0);
    some->gaps = all.gaps != NULL ? gaps : NULL;
    for (size_t member = 0; member < some->model_count; member++) {
        for (size_t index = 0; index < count; index++, values += some->repeat_count) {
            memcpy(values, scores_at(&all, members[member], items[index]),
                   some->repeat_count * sizeof *values);
            if (all.gaps != NULL) {
                *gaps++ = scores_gap(&all, members[member], items[index]);
            }
        }
    }
    return select_labels(context->arena, &all, items, some);
}
