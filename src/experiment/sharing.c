/* Finding the records that are siblings, and cutting each repeat's rows into parts. */
#include "experiment/sharing.h"

#include "base/parallel.h"
#include "learn/partition.h"

#include <math.h>
#include <string.h>

/* A large fold is cut into several parts, by the rows' order, so that threads get equal shares. */
enum { MIN_FOLD_ROWS = 64, MIN_PART_ROWS = 2048, MAX_CUTS = 4 };

/* Summaries are kept for as many repeats as take this multiple of the data's own size. */
static const double MAX_KEPT_SHARE = 4;

static bool are_alike(const PreparedLearner *a, const PreparedLearner *b) {
    return a->spec->entry == b->spec->entry && a->has_scaled_weights == b->has_scaled_weights;
}

static bool may_have_siblings(const PreparedLearner *learner) {
    return learner->candidates == NULL && (learner_of(learner->spec)->traits & SERVES_SIBLINGS);
}

/* Siblings are adjacent. Saved predictions are written learner by learner, so those have none. */
static Status find_siblings(Arena *arena, const Experiment *experiment, DatasetRun *run) {
    const void **settings = NULL;
    NEW(arena, settings, run->record_count);
    Record *eldest = run->records;
    for (size_t index = 0; index < run->record_count; index++) {
        Record *record = &run->records[index];
        const bool is_saved =
            index < experiment->learner_count && experiment->prediction_file != NULL;
        const bool follows = index != experiment->learner_count && !is_saved &&
                             may_have_siblings(&eldest->learner) &&
                             may_have_siblings(&record->learner) &&
                             are_alike(&eldest->learner, &record->learner);
        eldest = follows ? eldest : record;
        eldest->sibling_count++;
        settings[index] = record->learner.spec->settings;
        record->sibling_settings = &settings[index];
    }
    return ASSAY_OK;
}

typedef struct Cutting {
    const DatasetRun *run;
    size_t cuts;
    Partition *partitions;
} Cutting;

/* Rows that no fold tests make one more fold. */
static Status cut_repeat(Context *context, void *shared, size_t repeat) {
    const Cutting *cutting = shared;
    const size_t folds = cutting->run->splits.resampling.folds;
    const size_t row_count = cutting->run->dataset.row_count;
    uint8_t *parts = memset(cutting->partitions[repeat].parts, (int)folds, row_count);
    for (size_t fold = 0; fold < folds; fold++) {
        const ArenaMark mark = arena_mark(context->arena);
        Split split;
        TRY(splits_get(context->arena, &cutting->run->splits, repeat * folds + fold, &split));
        for (size_t place = 0; place < split.test.count; place++) {
            parts[split.test.rows[place]] = (uint8_t)fold;
        }
        arena_rewind(context->arena, mark);
        TRY(progress_poll(context));
    }
    for (size_t cut = 1; cut < cutting->cuts; cut++) {
        for (size_t row = row_count * cut / cutting->cuts;
             row < row_count * (cut + 1) / cutting->cuts; row++) {
            parts[row] = (uint8_t)(parts[row] + cut * (folds + 1));
        }
    }
    return ASSAY_OK;
}

/* The parts do not depend on the number of repeats, which a store lets change. */
static Status open_partitions(Context *context, const DatasetRun *run, size_t summary_size,
                              Partitions *opened) {
    const size_t folds = run->splits.resampling.folds;
    const size_t rows = run->dataset.row_count;
    const double data_size =
        (double)rows * (double)(run->dataset.feature_count + 1) * sizeof(double);
    const double fold_share = (double)folds * (double)summary_size / data_size;
    if (summary_size == 0 || folds < 2 || folds >= MAX_PARTS / MAX_CUTS ||
        rows < folds * MIN_FOLD_ROWS || fold_share > MAX_KEPT_SHARE / 2) {
        return ASSAY_OK;
    }
    const double cuts = fmin((double)rows / (double)(folds * MIN_PART_ROWS), 1 / fold_share);
    Cutting cutting = {.run = run, .cuts = (size_t)fmax(1, fmin(cuts, MAX_CUTS))};
    const size_t part_count = cutting.cuts * (folds + 1);
    const size_t repeats = run_split_count(run) / folds;
    NEW(context->arena, cutting.partitions, repeats);
    for (size_t repeat = 0; repeat < repeats; repeat++) {
        Partition *partition = &cutting.partitions[repeat];
        partition->part_count = part_count;
        NEW_UNSET(context->arena, partition->parts, rows);
        NEW(context->arena, partition->states, part_count);
        if ((double)((repeat + 1) * cutting.cuts) * fold_share <= MAX_KEPT_SHARE) {
            NEW_UNSET(context->arena, partition->summaries, part_count * summary_size);
        }
    }
    *opened = (Partitions){cutting.partitions, repeats, folds};
    return parallel_for(context, repeats, cut_repeat, &cutting);
}

static Status give_partitions(Context *context, DatasetRun *run, Record *record) {
    PreparedLearner *learner = &record->learner;
    const Record *first = run->records;
    while (!are_alike(&first->learner, learner)) {
        first++;
    }
    learner->partitions = first->learner.partitions;
    if (first == record) {
        TRY(open_partitions(context, run, learner_of(learner->spec)->summary_size(learner->dataset),
                            &learner->partitions));
    }
    for (size_t i = 0; learner->candidates != NULL && i < learner->spec->grid->count; i++) {
        learner->candidates[i].partitions = learner->partitions;
    }
    return ASSAY_OK;
}

Status share_work(Context *context, const Experiment *experiment, DatasetRun *run) {
    for (size_t index = 0; run->parent == NULL && index < run->record_count; index++) {
        Record *record = &run->records[index];
        if (learner_of(record->learner.spec)->summary_size != NULL) {
            TRY(give_partitions(context, run, record));
        }
    }
    return find_siblings(context->arena, experiment, run);
}
