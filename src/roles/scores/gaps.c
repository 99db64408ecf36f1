/* How many runs of each task a model should have, going by what else it has. */
#include "roles/scores/gaps.h"

#include "base/scalar.h"

typedef struct Listing {
    const Frame *frame;
    const Scores *scores;
    const bool *is_listed;
    size_t *benchmark; /* by task */
    size_t *most_runs; /* by task: the most that any model lists */
    size_t *pass;      /* by task and repeat: the code in the column of repeats plus 1, or 0 */
} Listing;

static const bool *listed_at(const Listing *listing, size_t model, size_t task) {
    const Scores *scores = listing->scores;
    return listing->is_listed + (model * scores->task_count + task) * scores->repeat_count;
}

static size_t count_true(const bool *flags, size_t count) {
    size_t found = 0;
    for (size_t index = 0; index < count; index++) {
        found += flags[index];
    }
    return found;
}

static size_t count_listed(const Listing *listing, size_t model, size_t task) {
    return count_true(listed_at(listing, model, task), listing->scores->repeat_count);
}

/* A model is due the same number of runs on every item of a benchmark: one for each repeat that it
 * uses there. If no task has that many, the repeats' names are not shared between tasks, and the
 * model's fullest task decides. A data set may be run less often, if it is so for every model. */
static Status count_due_runs(Arena *arena, const Listing *listing, size_t model, size_t *due) {
    const Scores *scores = listing->scores;
    const size_t repeats = scores->repeat_count;
    const size_t benchmarks = listing->frame->keys[KEY_DATASET].count;
    bool *uses;
    size_t *own_most;
    size_t *any_most;
    NEW(arena, uses, benchmarks * repeats);
    NEW(arena, own_most, benchmarks);
    NEW(arena, any_most, benchmarks);
    for (size_t task = 0; task < scores->task_count; task++) {
        const size_t benchmark = listing->benchmark[task];
        own_most[benchmark] = max_size(own_most[benchmark], count_listed(listing, model, task));
        any_most[benchmark] = max_size(any_most[benchmark], listing->most_runs[task]);
        for (size_t repeat = 0; repeat < repeats; repeat++) {
            uses[benchmark * repeats + repeat] |= listed_at(listing, model, task)[repeat];
        }
    }
    for (size_t task = 0; task < scores->task_count; task++) {
        const size_t benchmark = listing->benchmark[task];
        const size_t used = count_true(uses + benchmark * repeats, repeats);
        size_t runs = used <= any_most[benchmark] ? used : own_most[benchmark];
        if (scores->task_kind == TASK_DATASET && runs > listing->most_runs[task]) {
            runs = listing->most_runs[task];
        }
        due[task] = max_size(runs, 1);
    }
    return ASSAY_OK;
}

/* A model is due every split, but for whole passes over the folds or data sets that it never began.
 */
static Status count_due_splits(Arena *arena, const Listing *listing, size_t model, size_t *due) {
    const Key *keys = listing->frame->keys;
    const size_t repeats = listing->scores->repeat_count;
    const size_t splits = listing->scores->task_count * repeats;
    const bool *is_listed = listed_at(listing, model, 0);
    const bool may_skip = (keys[KEY_FOLD].count > 1 || keys[KEY_DATASET].count > 1) &&
                          count_true(is_listed, splits) > 0;
    bool *began;
    NEW(arena, began, keys[KEY_REPEAT].count + 1);
    for (size_t split = 0; split < splits; split++) {
        began[listing->pass[split]] |= is_listed[split];
    }
    for (size_t split = 0; split < splits; split++) {
        const size_t pass = listing->pass[split];
        due[split / repeats] += pass > 0 && (began[pass] || !may_skip);
    }
    return ASSAY_OK;
}

static Status fill_gaps(Context *context, const Listing *listing, size_t model, ScoreGap *gaps) {
    const Scores *scores = listing->scores;
    const ArenaMark mark = arena_mark(context->arena);
    size_t *due;
    NEW(context->arena, due, scores->task_count);
    TRY(frame_has(listing->frame, KEY_ITEM)
            ? count_due_runs(context->arena, listing, model, due)
            : count_due_splits(context->arena, listing, model, due));
    for (size_t task = 0; task < scores->task_count; task++) {
        gaps[task] =
            (ScoreGap){.runs = (uint32_t)(due[task] - scores_count_runs(scores, model, task)),
                       .is_absent = count_listed(listing, model, task) == 0};
    }
    arena_rewind(context->arena, mark);
    return progress_poll(context);
}

Status settle_gaps(Context *context, const Frame *frame, const Key *task, const Key *repeat,
                   const bool *is_listed, Scores *scores) {
    Listing listing = {.frame = frame, .scores = scores, .is_listed = is_listed};
    ScoreGap *gaps;
    NEW(context->arena, gaps, scores->model_count * scores->task_count);
    const ArenaMark mark = arena_mark(context->arena);
    NEW(context->arena, listing.benchmark, scores->task_count);
    NEW(context->arena, listing.most_runs, scores->task_count);
    NEW(context->arena, listing.pass, scores->task_count * scores->repeat_count);
    for (size_t row = 0; row < frame->table->row_count; row++) {
        if (!frame->left_out[row]) {
            const size_t own = (size_t)task->codes[row];
            listing.benchmark[own] = (size_t)key_code(&frame->keys[KEY_DATASET], row);
            listing.pass[own * scores->repeat_count + (size_t)key_code(repeat, row)] =
                (size_t)key_code(&frame->keys[KEY_REPEAT], row) + 1;
        }
    }
    for (size_t model = 0; model < scores->model_count; model++) {
        for (size_t own = 0; own < scores->task_count; own++) {
            listing.most_runs[own] =
                max_size(listing.most_runs[own], count_listed(&listing, model, own));
        }
    }
    for (size_t model = 0; model < scores->model_count; model++) {
        TRY(fill_gaps(context, &listing, model, gaps + model * scores->task_count));
    }
    arena_rewind(context->arena, mark);
    scores->gaps = gaps;
    return ASSAY_OK;
}

Missing scores_missing(const Scores *scores, size_t model) {
    Missing missing = {.model = scores->models[model], .unit = scores_task_noun(scores)};
    for (size_t task = 0; task < scores->task_count; task++) {
        const ScoreGap gap = scores_gap(scores, model, task);
        const size_t expected = gap.runs + gap.merged + scores_count_runs(scores, model, task);
        *(gap.is_absent ? &missing.absent : &missing.lost) += gap.runs;
        missing.expected += expected;
        missing.unit = expected > 1 ? "run" : missing.unit;
    }
    return missing;
}

/* `dropped` may be NULL. */
static Status drop_unscored(Context *context, Scores *scores, MissingList *dropped) {
    if (scores == NULL || scores->gaps == NULL) {
        return ASSAY_OK;
    }
    size_t *members;
    size_t count = 0;
    NEW(context->arena, members, scores->model_count);
    for (size_t model = 0; model < scores->model_count; model++) {
        const Missing missing = scores_missing(scores, model);
        if (missing.absent + missing.lost < missing.expected) {
            members[count++] = model;
        } else if (dropped != NULL && missing.lost > 0) {
            TRY(missing_add(context->arena, dropped, missing));
        }
    }
    if (count == 0) {
        return BAD_INPUT(context, "every score of '%s' is missing; remove its rows", scores->name);
    }
    return count == scores->model_count ? ASSAY_OK
                                        : scores_of_models(context, scores, members, count, scores);
}

Status drop_unscored_models(Context *context, Results *results) {
    Scores *scores = results->scores;
    MissingList *dropped = scores_are_pooled(scores) ? NULL : &results->missing;
    for (size_t i = 0; i < scores_benchmark_count(scores) && scores->benchmarks != NULL; i++) {
        TRY(drop_unscored(context, &scores->benchmarks[i], dropped));
    }
    return drop_unscored(context, scores, &results->missing);
}
