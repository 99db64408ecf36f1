/* Parting the items of several tasks into Scores for each, and pooling them into one overall. */
#include "roles/scores/pool.h"

#include "roles/scores/scale.h"
#include <math.h>
#include <string.h>

enum { NAMES_SHOWN = 3 };

typedef struct Task {
    size_t *items;
    size_t item_count;
    bool repeats_items; /* another filter of a task before it */
} Task;

bool holds_tasks_of_items(const Frame *frame, const Scores *all, const LogTable *logs,
                          const ScoresOptions *options) {
    const Key *keys = frame->keys;
    if (all->task_kind != TASK_ITEM || !frame_has(frame, KEY_DATASET)) {
        return false;
    }
    /* Tasks that the user calls clusters are parts of one benchmark. */
    const bool are_clusters = options->cluster != NULL &&
                              keys[KEY_CLUSTER].count == keys[KEY_DATASET].count &&
                              memcmp(keys[KEY_CLUSTER].codes, keys[KEY_DATASET].codes,
                                     frame->table->row_count * sizeof(int32_t)) == 0;
    return logs != NULL || (!are_clusters && keys[KEY_DATASET].count < all->task_count);
}

static Status list_items(Context *context, const Frame *frame, const Key *items, Task *tasks) {
    const Key *names = &frame->keys[KEY_DATASET];
    int32_t *task_of;
    NEW(context->arena, task_of, items->count);
    for (size_t row = 0; row < frame->table->row_count; row++) {
        if (!frame->left_out[row]) {
            task_of[items->codes[row]] = names->codes[row];
        }
    }
    for (size_t item = 0; item < items->count; item++) {
        tasks[task_of[item]].item_count++;
    }
    for (Task *task = tasks; task < tasks + names->count; task++) {
        NEW(context->arena, task->items, task->item_count);
        task->item_count = 0;
    }
    for (size_t item = 0; item < items->count; item++) {
        Task *task = &tasks[task_of[item]];
        task->items[task->item_count++] = item;
    }
    return ASSAY_OK;
}

static void take_from_logs(const LogTable *logs, const ScoresOptions *options, Task *task,
                           Scores *scores) {
    const Column *names = table_lookup(&logs->table, "task");
    for (size_t level = 0; level < names->level_count; level++) {
        if (text_equal(names->levels[level], scores->name)) {
            scores->scale = scale_with_flags(logs->scales[level], options);
            task->repeats_items = logs->repeats_items[level];
        }
    }
}

/* "TASK, ITEM" becomes "ITEM". */
static Status name_task(Context *context, const char *name, Scores *scores) {
    const size_t skipped = strlen(name) + strlen(", ");
    const char **items;
    NEW(context->arena, items, scores->task_count);
    for (size_t item = 0; item < scores->task_count; item++) {
        items[item] = scores->tasks[item] + skipped;
    }
    scores->name = name;
    scores->tasks = items;
    return ASSAY_OK;
}

static bool same_limit(double a, double b) {
    return a == b || (!isfinite(a) && !isfinite(b));
}

/* False, with a note, if the tasks' scores cannot be added up. */
static bool find_pooled_scale(Context *context, const Task *tasks, const Results *results,
                              Scale *scale) {
    const Scores *first = results->scores;
    *scale = first->scale;
    for (size_t index = 1; index < results->score_count; index++) {
        const Scale *own = &results->scores[index].scale;
        if (tasks[index].repeats_items) {
            continue;
        }
        if (own->lower_is_better != scale->lower_is_better ||
            !same_limit(own->minimum, scale->minimum) ||
            !same_limit(own->maximum, scale->maximum)) {
            add_note(context, NOTE_NOT_POOLED,
                     "There is no overall result, since %s is scored by %s and %s by %s, on "
                     "another scale. To pool them, pick one measure with ⟦--value⟧, or give "
                     "⟦--min⟧ and ⟦--max⟧.",
                     first->name, first->scale.name, results->scores[index].name, own->name);
            return false;
        }
        scale->name = text_equal(own->name, scale->name) ? scale->name : "score";
    }
    return true;
}

static Status pool_tasks(Context *context, const Scores *all, const Task *tasks,
                         const ScoresOptions *options, Results *results) {
    Task pooled = {0};
    TextList passed_over = {0};
    int32_t *sources;
    NEW(context->arena, pooled.items, all->task_count);
    NEW(context->arena, sources, all->task_count);
    for (size_t index = 0; index < results->score_count; index++) {
        const Task *task = &tasks[index];
        if (task->repeats_items) {
            TRY(text_list_add(context->arena, &passed_over, results->scores[index].name));
        } else {
            for (size_t item = 0; item < task->item_count; item++) {
                sources[pooled.item_count] = (int32_t)index;
                pooled.items[pooled.item_count++] = task->items[item];
            }
        }
    }
    Scale scale;
    if (results->score_count - passed_over.count < 2 ||
        !find_pooled_scale(context, tasks, results, &scale)) {
        return ASSAY_OK;
    }
    if (passed_over.count > 0) {
        Buffer names = {.arena = context->arena};
        buffer_add_names(&names, passed_over.items, passed_over.count, NAMES_SHOWN);
        add_note(context, NOTE_FIRST_FILTER,
                 "The overall result takes only each task's first filter, so that no item counts "
                 "twice. It leaves out %s.",
                 buffer_text(&names));
    }
    Scores *overall;
    NEW(context->arena, overall, 1);
    TRY(scores_of_items(context, all, pooled.items, pooled.item_count, overall));
    overall->name = "overall";
    overall->scale = scale;
    overall->sources = sources;
    results->overall = overall;
    return settle_chance(context, options, overall);
}

Status part_tasks(Context *context, const Frame *frame, const Key *items, const Scores *all,
                  const LogTable *logs, const ScoresOptions *options, Results *results) {
    const Key *names = &frame->keys[KEY_DATASET];
    Task *tasks;
    NEW(context->arena, tasks, names->count);
    NEW(context->arena, results->scores, names->count);
    results->score_count = names->count;
    TRY(list_items(context, frame, items, tasks));
    for (size_t index = 0; index < names->count; index++) {
        Scores *scores = &results->scores[index];
        TRY(scores_of_items(context, all, tasks[index].items, tasks[index].item_count, scores));
        if (scores->model_count == 0) {
            return BAD_INPUT(context, "%s: every score of task '%s' is missing; remove its rows",
                             frame->table->source, names->names[index]);
        }
        TRY(name_task(context, names->names[index], scores));
        if (logs != NULL) {
            take_from_logs(logs, options, &tasks[index], scores);
        }
        TRY(settle_chance(context, options, scores));
    }
    return pool_tasks(context, all, tasks, options, results);
}
