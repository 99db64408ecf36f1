/* Keeping and recalling one learner's trials. */
#include "base/clock.h"
#include "experiment/trial_cache.h"

#include <math.h>
#include <string.h>

#include "base/shell_word.h"
#include "experiment/tuning.h"

bool learner_cache_owns(const LearnerCache *cache, size_t slot) {
    const Shard shard = cache == NULL ? (Shard){0} : cache->dataset->cache->shard;
    return shard.count == 0 || (cache->first_place + slot) % shard.count == shard.number - 1;
}

static TrialKey key_of(const LearnerCache *cache, size_t slot) {
    const bool is_training = slot == cache->dataset->split_count;
    return (TrialKey){cache->id, is_training,
                      is_training ? cache->dataset->training_split : (int64_t)slot};
}

static void pass_on_notes(Context *context, const Note *notes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        journal_add(context->journal,
                    (Note){.code = notes[i].code, .text = notes[i].text, .task = context->task});
    }
}

/* A trial's notes go first to a journal of its own, since the task's would drop a repeated one. */
static Status close_journal(Context *context, Journal *journal, Status status) {
    pass_on_notes(context, journal->notes, journal->count);
    arena_free(&journal->arena);
    return status;
}

static Status recall(Context *context, const LearnerCache *learner_cache,
                     const PreparedLearner *learner, size_t slot, Rows test, RecalledTrial *found) {
    TrialCache *cache = learner_cache->dataset->cache;
    const Target *target = &learner->dataset->target;
    *found = (RecalledTrial){.count = test.count, .class_count = target->class_count};
    if (!learner_cache->is_held[slot]) {
        return ASSAY_OK;
    }
    NEW_UNSET(context->arena, found->rows, test.count);
    NEW_UNSET(context->arena, found->outputs, test.count * target_width(target));
    TRY(store_writer_find(context, cache->writer, key_of(learner_cache, slot), found));
    if (!found->is_found) {
        return ASSAY_OK;
    }
    if (memcmp(found->rows, test.rows, test.count * sizeof *test.rows) != 0) {
        return store_damaged(context, &cache->store, "a trial's rows are not those of its split");
    }
    const SpecGrid *grid = learner->spec->grid;
    if (grid != NULL && (uint64_t)found->trial.choice >= grid->count) {
        return store_damaged(context, &cache->store, "a trial chose a setting that there is not");
    }
    return ASSAY_OK;
}

static void count_as_reused(Context *context, const LearnerCache *cache, const StoredTrial *trial) {
    pass_on_notes(context, trial->notes, trial->note_count);
    atomic_fetch_add(&cache->dataset->cache->reused_count, 1);
}

static bool needs_split(const LearnerCache *cache, size_t slot) {
    const CachedDataset *dataset = cache->dataset;
    return dataset->variant == NULL && slot < dataset->split_count &&
           !atomic_load(&dataset->is_queued[slot]);
}

/* The context's journal is the trial's own. */
static Status keep(Context *context, const LearnerCache *cache, const PreparedLearner *learner,
                   size_t slot, Rows test, const double *outputs, StoredTrial *stored) {
    const CachedDataset *dataset = cache->dataset;
    if (context->journal->out_of_memory || context->arena->out_of_memory) {
        return ASSAY_OUT_OF_MEMORY;
    }
    stored->key = key_of(cache, slot);
    stored->notes = context->journal->notes;
    stored->note_count = context->journal->count;
    stored->split.dataset = dataset->id;
    TRY(blocks_format(context->arena, test.rows, test.count, learner->dataset->target.class_count,
                      outputs, &stored->blocks));
    TRY(store_writer_add(context, dataset->cache->writer, stored));
    if (stored->split.training != NULL) {
        atomic_store(&dataset->is_queued[slot], true);
    }
    atomic_fetch_add(&dataset->cache->trained_count, 1);
    return ASSAY_OK;
}

static Status format_split(Arena *arena, const Split *split, StoredSplit *stored) {
    *stored = (StoredSplit){.repeat = split->repeat,
                            .fold = split->fold,
                            .training_count = rows_distinct_count(split->training),
                            .test_count = split->test.count};
    TRY(rows_format(arena, split->training.rows, split->training.count, &stored->training));
    TRY(rows_format(arena, split->validation.rows, split->validation.count, &stored->validation));
    return rows_format(arena, split->test.rows, split->test.count, &stored->test);
}

static Status train_and_keep(Context *context, const LearnerCache *cache,
                             const PreparedLearner *learner, size_t slot, const Split *split,
                             size_t replicate, Trial *trial) {
    const double start = seconds_now();
    TRY(tuned_trial(context, learner, split, replicate, trial));
    const Complexity size = trial->complexity;
    StoredTrial stored = {
        .seconds = seconds_now() - start,
        .choice = learner->candidates == NULL ? STORE_NULL : (int64_t)trial->choice.candidate,
        .choice_score = trial->choice.score,
        .sizes = {size.nodes, size.leaves, size.depth, size.rules, size.literals, size.parameters}};
    if (needs_split(cache, slot)) {
        TRY(format_split(context->arena, split, &stored.split));
    }
    return keep(context, cache, learner, slot, split->test, trial->outputs, &stored);
}

Status learner_cache_trial(Context *context, const LearnerCache *cache,
                           const PreparedLearner *learner, size_t slot, const Split *split,
                           size_t replicate, Trial *trial) {
    if (cache == NULL) {
        return tuned_trial(context, learner, split, replicate, trial);
    }
    RecalledTrial found;
    TRY(recall(context, cache, learner, slot, split->test, &found));
    if (found.is_found) {
        const StoredTrial *stored = &found.trial;
        const double *size = stored->sizes;
        *trial = (Trial){.outputs = found.outputs,
                         .choice = {learner->candidates == NULL ? 0 : (size_t)stored->choice,
                                    stored->choice_score},
                         .complexity = {size[0], size[1], size[2], size[3], size[4], size[5]}};
        count_as_reused(context, cache, stored);
        return ASSAY_OK;
    }
    Journal journal = {0};
    Context own = *context;
    own.journal = &journal;
    return close_journal(context, &journal,
                         train_and_keep(&own, cache, learner, slot, split, replicate, trial));
}

/* To a millionth of the largest, since threads or another processor may change the rounding. */
static bool outputs_agree(const double *stored, const double *fresh, size_t count) {
    double largest = 0;
    for (size_t i = 0; i < count; i++) {
        largest = fmax(largest, fabs(stored[i]));
    }
    for (size_t i = 0; i < count; i++) {
        if (isnan(stored[i]) != isnan(fresh[i]) || fabs(stored[i] - fresh[i]) > 1e-6 * largest) {
            return false;
        }
    }
    return true;
}

Status learner_cache_recheck(Context *context, const LearnerCache *cache,
                             const PreparedLearner *learner, size_t slot, const Split *split,
                             size_t replicate) {
    RecalledTrial found;
    TRY(recall(context, cache, learner, slot, split->test, &found));
    if (!found.is_found) {
        return ASSAY_OK;
    }
    const char *name = learner_of(learner->spec)->entry.name;
    const char *store = cache->dataset->cache->store.path;
    Trial trial;
    const Status status = tuned_trial(context, learner, split, replicate, &trial);
    if (status == ASSAY_LEARNER_FAILED) {
        const Error cause = *context->error;
        return FAIL(context, ASSAY_LEARNER_FAILED,
                    "'%.100s' now fails on a split that %s holds; mend it, or reuse its trials "
                    "unchecked with ⟦--trust-stored⟧. %s",
                    name, store, cause.message);
    }
    TRY(status);
    if (outputs_agree(found.outputs, trial.outputs,
                      split->test.count * target_width(&learner->dataset->target))) {
        return ASSAY_OK;
    }
    const char *word = shell_word(context->arena, name);
    TRY(allocated(word));
    return BAD_INPUT(
        context,
        "the learner '%.100s' was trained again on a split of %s, and its predictions differ from "
        "those in %s. If it has changed, as when a file that it imports is edited, give it a new "
        "name or name a new store; if it is only not repeatable, go on with ⟦--trust-stored %s⟧",
        name, learner->dataset->name, store, word);
}

/* A trial that has a time was fitted, and is left to learner_cache_trial. */
static Status recall_shortcut(Context *context, const LearnerCache *cache,
                              const PreparedLearner *learner, Rows rows, double *outputs,
                              bool *is_done) {
    const size_t width = target_width(&learner->dataset->target);
    for (size_t slot = 0; slot < rows.count; slot++) {
        if (!learner_cache_owns(cache, slot)) {
            continue;
        }
        TRY(progress_poll(context));
        const ArenaMark mark = arena_mark(context->arena);
        RecalledTrial found;
        TRY(recall(context, cache, learner, slot, (Rows){rows.rows + slot, 1}, &found));
        is_done[slot] = found.is_found && isnan(found.trial.seconds);
        if (is_done[slot]) {
            memcpy(outputs + slot * width, found.outputs, width * sizeof *outputs);
            count_as_reused(context, cache, &found.trial);
        }
        arena_rewind(context->arena, mark);
    }
    return ASSAY_OK;
}

/* In constant time, where listing the training rows would not be. */
static Status format_left_out(Arena *arena, Rows rows, size_t slot, StoredSplit *stored) {
    *stored = (StoredSplit){
        .fold = slot, .training_count = rows.count - 1, .test_count = 1, .validation = "[]"};
    Buffer training = {.arena = arena};
    buffer_add(&training, "[");
    rows_add_run(&training, 0, (int32_t)slot - 1);
    rows_add_run(&training, (int32_t)slot + 1, (int32_t)rows.count - 1);
    buffer_add(&training, "]");
    TRY(buffer_finish(&training, &stored->training));
    return rows_format(arena, rows.rows + slot, 1, &stored->test);
}

static Status take_and_keep_shortcut(Context *context, const LearnerCache *cache,
                                     const PreparedLearner *learner, Rows rows, double *outputs,
                                     bool *is_done) {
    const size_t width = target_width(&learner->dataset->target);
    TRY(trial_shortcut(context, learner, rows, outputs, is_done));
    for (size_t slot = 0; slot < rows.count; slot++) {
        if (!is_done[slot] || !learner_cache_owns(cache, slot)) {
            continue;
        }
        if (cache->is_held[slot]) {
            count_as_reused(context, cache, &(StoredTrial){0});
            continue;
        }
        TRY(progress_poll(context));
        const ArenaMark mark = arena_mark(context->arena);
        StoredTrial stored = {.seconds = NAN,
                              .choice = STORE_NULL,
                              .choice_score = NAN,
                              .sizes = {NAN, NAN, NAN, NAN, NAN, NAN}};
        if (needs_split(cache, slot)) {
            TRY(format_left_out(context->arena, rows, slot, &stored.split));
        }
        TRY(keep(context, cache, learner, slot, (Rows){rows.rows + slot, 1}, outputs + slot * width,
                 &stored));
        arena_rewind(context->arena, mark);
    }
    return ASSAY_OK;
}

Status learner_cache_shortcut(Context *context, const LearnerCache *cache,
                              const PreparedLearner *learner, Rows rows, double *outputs,
                              bool *is_done) {
    if (cache == NULL) {
        return trial_shortcut(context, learner, rows, outputs, is_done);
    }
    bool is_complete = true;
    for (size_t slot = 0; slot < rows.count; slot++) {
        is_complete &= cache->is_held[slot] || !learner_cache_owns(cache, slot);
    }
    if (is_complete) {
        return recall_shortcut(context, cache, learner, rows, outputs, is_done);
    }
    Journal journal = {0};
    Context own = *context;
    own.journal = &journal;
    return close_journal(context, &journal,
                         take_and_keep_shortcut(&own, cache, learner, rows, outputs, is_done));
}
