/* Numbering a Frame's splits, and working out the resampling behind them. */
#include "roles/scores/splits.h"

#include "base/sort.h"
#include <math.h>

enum { USUAL_FOLDS = 10 };

/* What is seen of a series of splits, taken repeat by repeat. */
typedef struct SplitTally {
    size_t splits;
    size_t blanks; /* rows without a score, which in a model's own tally are not splits */
    size_t repeats;
    int32_t current_repeat;
    size_t folds_in_current;
    size_t most_folds;
    int32_t last_fold;
    double training_rows;
    double test_rows;
} SplitTally;

static double ratio_from_fraction(double fraction) {
    return fraction / (1 - fraction);
}

Resampling assume_resampling(Context *context, const Table *table, size_t split_count,
                             const ScoresOptions *options) {
    Resampling resampling = {.split_count = split_count, .folds = 1, .test_ratio = 1};
    if (!isnan(options->test_fraction)) {
        resampling.test_ratio = ratio_from_fraction(options->test_fraction);
    } else if (split_count > 1) {
        const size_t folds = split_count < USUAL_FOLDS ? split_count : USUAL_FOLDS;
        resampling.folds = split_count % folds == 0 ? folds : 1;
        resampling.test_ratio = 1 / (double)(folds - 1);
        add_note(
            context, NOTE_ASSUMED_FOLDS,
            "%s does not say how large its test sets were, so %zu-fold cross-validation was "
            "assumed. Intervals and tests depend on it: if it is wrong, give ⟦--test-fraction⟧.",
            table->source, folds);
    }
    return resampling;
}

static Resampling resampling_of(Context *context, const Frame *frame, const ScoresOptions *options,
                                const SplitTally *tally) {
    const bool balanced = tally->most_folds * tally->repeats == tally->splits;
    Resampling resampling = {.split_count = tally->splits,
                             .folds = balanced ? tally->most_folds : 1};
    if (tally->training_rows > 0 && tally->test_rows > 0) {
        resampling.test_ratio = tally->test_rows / tally->training_rows;
        if (resampling.folds > 1 || tally->splits == 1) {
            resampling.tested_rows = (size_t)round(tally->test_rows / (double)tally->repeats);
        }
    } else if (tally->most_folds == 1) {
        return assume_resampling(context, frame->table, tally->splits, options);
    } else {
        resampling.test_ratio = 1 / (double)(tally->most_folds - 1);
    }
    if (!isnan(options->test_fraction)) {
        resampling.test_ratio = ratio_from_fraction(options->test_fraction);
    }
    return resampling;
}

static void tally_split(const Frame *frame, size_t row, SplitTally *tally) {
    const int32_t repeat = key_code(&frame->keys[KEY_REPEAT], row);
    const int32_t fold = key_code(&frame->keys[KEY_FOLD], row);
    if (tally->splits++ == 0 || repeat != tally->current_repeat) {
        tally->current_repeat = repeat;
        tally->folds_in_current = 0;
        tally->repeats++;
    }
    if (++tally->folds_in_current > tally->most_folds) {
        tally->most_folds = tally->folds_in_current;
    }
    tally->last_fold = fold > tally->last_fold ? fold : tally->last_fold;
    if (frame->training_rows != NULL) {
        tally->training_rows += frame->training_rows[row];
        tally->test_rows += frame->test_rows[row];
    }
}

/* By repeat, and then fold. */
static Status order_rows(Context *context, const Frame *frame, int32_t **ordered) {
    const Key *folds = &frame->keys[KEY_FOLD];
    double *rank;
    NEW_UNSET(context->arena, rank, frame->table->row_count);
    NEW_UNSET(context->arena, *ordered, frame->table->row_count);
    for (size_t row = 0; row < frame->table->row_count; row++) {
        rank[row] =
            key_code(&frame->keys[KEY_REPEAT], row) * (double)folds->count + key_code(folds, row);
    }
    return sort_order(context->arena, rank, frame->table->row_count, *ordered);
}

/* By model and data set. */
static Status tally_models(Context *context, const Frame *frame, const int32_t *ordered,
                           SplitTally **tallies) {
    const Key *datasets = &frame->keys[KEY_DATASET];
    NEW(context->arena, *tallies, frame->keys[KEY_MODEL].count * datasets->count);
    for (size_t series = 0; series < frame->series.count; series++) {
        for (size_t index = 0; index < frame->table->row_count; index++) {
            const size_t row = (size_t)ordered[index];
            const size_t model = series + (size_t)key_code(&frame->keys[KEY_MODEL], row);
            SplitTally *tally =
                &(*tallies)[model * datasets->count + (size_t)key_code(datasets, row)];
            if (!frame->left_out[row] && isnan(frame->series.items[series]->numbers[row])) {
                tally->blanks++;
            } else if (!frame->left_out[row]) {
                tally_split(frame, row, tally);
            }
        }
    }
    return ASSAY_OK;
}

/* Whether a model ran a plan of its own, rather than missing some splits of everyone's: it has
 * whole repeats of the first few folds, or of folds that the others lack. */
static bool has_own_plan(const SplitTally *own, const SplitTally *all) {
    const size_t folds = (size_t)own->last_fold + 1;
    const size_t repeats = (size_t)own->current_repeat + 1;
    return own->splits > 1 && own->splits < all->splits && own->blanks != 1 &&
           own->most_folds * own->repeats == own->splits &&
           (folds * repeats == own->splits || own->splits * 2 <= all->splits);
}

static Status settle_own_plans(Context *context, const Frame *frame, const ScoresOptions *options,
                               const SplitTally *own, const SplitTally *all, Scores *scores) {
    const size_t model_count = frame->keys[KEY_MODEL].count;
    const size_t dataset_count = frame->keys[KEY_DATASET].count;
    size_t cell = 0;
    while (cell < model_count * dataset_count &&
           !has_own_plan(&own[cell], &all[cell % dataset_count])) {
        cell++;
    }
    if (cell == model_count * dataset_count) {
        return ASSAY_OK;
    }
    if (dataset_count > 1) {
        add_note(context, NOTE_DIFFERENT_FOLDS,
                 "%s has %zu of the %zu splits of %s, so splits cannot be paired, and only each "
                 "data set's means are used. Run every model on the same splits to test within "
                 "data sets.",
                 frame->keys[KEY_MODEL].names[cell / dataset_count], own[cell].splits,
                 all[cell % dataset_count].splits,
                 frame->keys[KEY_DATASET].names[cell % dataset_count]);
        scores->task_resampling = NULL;
        return ASSAY_OK;
    }
    Resampling *resampling;
    NEW(context->arena, resampling, model_count);
    for (size_t model = 0; model < model_count; model++) {
        resampling[model] = *scores->design.resampling;
        if (own[model].splits > 0 &&
            own[model].most_folds * own[model].repeats == own[model].splits &&
            own[model].blanks != 1) {
            resampling[model] = resampling_of(context, frame, options, &own[model]);
        } else {
            resampling[model].split_count = own[model].splits;
            resampling[model].folds = 1;
        }
    }
    scores->model_resampling = resampling;
    return ASSAY_OK;
}

/* Also tallies the splits of each data set. */
static Status number_in_order(Context *context, const Frame *frame, const int32_t *ordered,
                              SplitTally *tallies, Key *numbered) {
    const size_t row_count = frame->table->row_count;
    const Key *keys = frame->keys;
    Key labels;
    int32_t *latest; /* by data set: the label of its latest split, plus 1 */
    TRY(key_from_pair(context, row_count, &keys[KEY_REPEAT], &keys[KEY_FOLD], frame->left_out,
                      &labels));
    *numbered = (Key){0};
    NEW(context->arena, latest, keys[KEY_DATASET].count);
    NEW(context->arena, numbered->codes, row_count);
    if (labels.names != NULL) {
        NEW(context->arena, numbered->names, labels.count);
    }
    for (size_t index = 0; index < row_count; index++) {
        const size_t row = (size_t)ordered[index];
        const int32_t dataset = key_code(&keys[KEY_DATASET], row);
        const int32_t label = key_code(&labels, row);
        SplitTally *tally = &tallies[dataset];
        if (frame->left_out[row]) {
            continue;
        }
        if (latest[dataset] != label + 1) {
            latest[dataset] = label + 1;
            if (labels.names != NULL) {
                numbered->names[tally->splits] = labels.names[label];
            }
            tally_split(frame, row, tally);
            numbered->count = tally->splits > numbered->count ? tally->splits : numbered->count;
        }
        numbered->codes[row] = (int32_t)tally->splits - 1;
    }
    return ASSAY_OK;
}

Status place_splits(Context *context, const Frame *frame, const ScoresOptions *options,
                    Key *numbered, Scores *scores) {
    const size_t dataset_count = frame->keys[KEY_DATASET].count;
    int32_t *ordered;
    SplitTally *tallies;
    SplitTally *own;
    Resampling *resampling;
    NEW(context->arena, tallies, dataset_count);
    NEW(context->arena, resampling, dataset_count);
    TRY(order_rows(context, frame, &ordered));
    TRY(number_in_order(context, frame, ordered, tallies, numbered));
    for (size_t dataset = 0; dataset < dataset_count; dataset++) {
        resampling[dataset] = resampling_of(context, frame, options, &tallies[dataset]);
    }
    *(scores->task_kind == TASK_FOLD ? &scores->design.resampling : &scores->task_resampling) =
        resampling;
    TRY(tally_models(context, frame, ordered, &own));
    return settle_own_plans(context, frame, options, own, tallies, scores);
}
