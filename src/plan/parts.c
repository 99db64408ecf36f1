/* Gathering the rows of a split's parts. */
#include "plan/parts.h"

#include "base/processor.h"

Status split_by_part(Arena *arena, const Units *units, const uint8_t *parts, Split *split) {
    size_t counts[PART_COUNT] = {0};
    for (size_t row = 0; row < units->row_count; row++) {
        counts[parts[unit_of(units, row)]]++;
    }
    int32_t *ends[PART_COUNT];
    NEW_UNSET(arena, ends[0], units->row_count);
    for (size_t part = 1; part < PART_COUNT; part++) {
        ends[part] = ends[part - 1] + counts[part - 1];
    }
    split->training = (Rows){ends[PART_TRAINING], counts[PART_TRAINING]};
    split->validation = (Rows){ends[PART_VALIDATION], counts[PART_VALIDATION]};
    split->test = (Rows){ends[PART_TEST], counts[PART_TEST]};
    for (size_t row = 0; row < units->row_count; row++) {
        *ends[parts[unit_of(units, row)]]++ = (int32_t)row;
    }
    return ASSAY_OK;
}

KERNEL void count_members(const int32_t *folds, size_t row_count, int32_t fold, size_t *count) {
    uint32_t found = 0;
    for (size_t row = 0; row < row_count; row++) {
        found += folds[row] == fold;
    }
    *count = found;
}

DISPATCH(count_fold, count_members,
         (const int32_t *folds, size_t row_count, int32_t fold, size_t *count),
         (folds, row_count, fold, count))

Status split_by_fold(Arena *arena, const int32_t *folds, size_t row_count, size_t fold,
                     Split *split) {
    size_t test_count = 1;
    if (folds != NULL) {
        count_fold(folds, row_count, (int32_t)fold, &test_count);
    }
    /* Each row is written to both parts and kept in one, which spares a branch that shuffled folds
     * would make unpredictable. So each part has a spare place. */
    int32_t *training;
    int32_t *test;
    NEW_UNSET(arena, training, row_count - test_count + 1);
    NEW_UNSET(arena, test, test_count + 1);
    size_t tested = 0;
    for (size_t row = 0; row < row_count; row++) {
        training[row - tested] = test[tested] = (int32_t)row;
        tested += (folds == NULL ? row : (size_t)folds[row]) == fold;
    }
    split->training = (Rows){training, row_count - test_count};
    split->test = (Rows){test, test_count};
    return ASSAY_OK;
}

void size_up_folds(size_t row_count, size_t folds, size_t repeats, Splits *splits) {
    splits->resampling = (Resampling){.split_count = folds * repeats,
                                      .folds = folds,
                                      .test_ratio = 1 / (double)(folds - 1),
                                      .tested_rows = row_count};
    if (folds == row_count && repeats == 1) {
        splits->combination = COMBINE_POOLED;
    }
}

Status measure_repeats(Context *context, size_t row_count, size_t repeats, Splits *splits) {
    Resampling *resampling = &splits->resampling;
    *resampling = (Resampling){.split_count = repeats, .folds = 1};
    bool *tested;
    NEW(context->arena, tested, row_count);
    size_t training_total = 0;
    size_t test_total = 0;
    for (size_t index = 0; index < repeats; index++) {
        TRY(progress_poll(context));
        const ArenaMark mark = arena_mark(context->arena);
        Split split;
        TRY(splits_get(context->arena, splits, index, &split));
        training_total += rows_distinct_count(split.training);
        test_total += split.test.count;
        for (size_t i = 0; i < split.test.count; i++) {
            resampling->tested_rows += !tested[split.test.rows[i]];
            tested[split.test.rows[i]] = true;
        }
        arena_rewind(context->arena, mark);
    }
    arena_release(context->arena, tested);
    resampling->test_ratio = (double)test_total / (double)training_total;
    return ASSAY_OK;
}

Status describe_splits(Arena *arena, const char *name, const Units *units, size_t repeats,
                       Splits *splits) {
    TRY(allocated(name));
    Buffer words = {.arena = arena};
    buffer_format(&words, "%s%s", name, units->of_row == NULL ? "" : ", by group");
    if (repeats > 1) {
        buffer_format(&words, ", repeated %zu times", repeats);
    }
    return buffer_finish(&words, &splits->description);
}

Status stored_split_get(Arena *arena, const Splits *splits, size_t index, Split *split) {
    (void)arena;
    (void)index;
    *split = *(const Split *)splits->state;
    return ASSAY_OK;
}
