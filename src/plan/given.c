/* A caller's own splits. Their design is read from the rows, never from what made them: test sets
 * that share no row are the folds of a repeat, and any others are repeated holdouts. */
#include "plan/given.h"

#include <inttypes.h>

#include "base/dictionary.h"
#include "base/number.h"
#include "base/sort.h"
#include "plan/cautions.h"
#include "plan/parts.h"

typedef struct Settings {
    const char *digest;
    const GivenSplitList *list;
    const Dataset *datasets; /* by input */
    size_t dataset_count;
} Settings;

/* Never parsed: it is how a store tells that the splits have changed. */
static const Parameter parameters[] = {{PARAMETER(TEXT, "digest", Settings, digest)}, {0}};

static Status sorted_copy(Context *context, size_t split, Rows *part) {
    Arena *arena = context->arena;
    int32_t *rows = NULL;
    uint64_t *keys = NULL;
    NEW_UNSET(arena, rows, part->count);
    const ArenaMark mark = arena_mark(arena);
    NEW_UNSET(arena, keys, part->count);
    for (size_t i = 0; i < part->count; i++) {
        if (part->rows[i] < 0) {
            return BAD_USAGE(context, "split %zu of ⟦--plan⟧ has the row %d; count rows from 0",
                             split, (int)part->rows[i]);
        }
        keys[i] = (uint64_t)(rows[i] = part->rows[i]);
    }
    TRY(sort_keys(arena, keys, rows, part->count));
    arena_rewind(arena, mark);
    part->rows = rows;
    return ASSAY_OK;
}

/* Whether two ascending lists together hold each row below some bound once. */
static bool are_complements(Rows training, Rows test) {
    size_t trained = 0;
    size_t tested = 0;
    for (int32_t row = 0; (size_t)row < training.count + test.count; row++) {
        if (trained < training.count && training.rows[trained] == row) {
            trained++;
        } else if (tested < test.count && test.rows[tested] == row) {
            tested++;
        } else {
            return false;
        }
    }
    return true;
}

Status given_splits_add(Context *context, GivenSplitList *list, size_t input, Rows training,
                        Rows test) {
    if (training.count == 0 || test.count == 0) {
        return BAD_USAGE(context, "split %zu of ⟦--plan⟧ has an empty part; give both some rows",
                         list->count);
    }
    RESERVE(context->arena, list->items, list->capacity, list->count + 1);
    TRY(sorted_copy(context, list->count, &test));
    if (rows_distinct_count(test) < test.count) {
        return BAD_USAGE(context, "split %zu of ⟦--plan⟧ tests a row twice; list each once",
                         list->count);
    }
    const ArenaMark mark = arena_mark(context->arena);
    TRY(sorted_copy(context, list->count, &training));
    GivenSplit split = {input, training, test, 0};
    if (are_complements(training, test)) { /* else leave-one-out's would fill n^2 memory */
        split = (GivenSplit){input, {0}, test, training.count + test.count};
        arena_rewind(context->arena, mark);
    }
    list->items[list->count++] = split;
    return ASSAY_OK;
}

static size_t last_row(Rows rows) {
    return (size_t)rows.rows[rows.count - 1];
}

/* One past the split's last row. */
static size_t reach_of(const GivenSplit *split) {
    if (split->span > 0) {
        return split->span;
    }
    const size_t trained = last_row(split->training);
    return 1 + (trained > last_row(split->test) ? trained : last_row(split->test));
}

static bool tests_later_rows(const GivenSplit *split) {
    const size_t first = (size_t)split->test.rows[0];
    return split->span > 0 ? first + split->test.count == split->span
                           : last_row(split->training) < first;
}

/* One data set's splits. */
typedef struct BoundSplits {
    GivenSplit *items;
    size_t count;
    int32_t *places; /* by row of the input: its row in the data set, or MISSING_CODE */
    size_t input_rows;
} BoundSplits;

static Status place_rows(Arena *arena, const BoundSplits *bound, Rows given, Rows *placed) {
    int32_t *rows = NULL;
    NEW_UNSET(arena, rows, given.count);
    *placed = (Rows){rows, 0};
    for (size_t i = 0; i < given.count; i++) {
        rows[placed->count] = bound->places[given.rows[i]];
        placed->count += rows[placed->count] != MISSING_CODE;
    }
    return ASSAY_OK;
}

static Status get(Arena *arena, const Splits *splits, size_t index, Split *split) {
    const BoundSplits *bound = splits->state;
    const GivenSplit *given = &bound->items[index];
    Rows training = given->training;
    if (given->span > 0) {
        int32_t *rows = NULL;
        NEW_UNSET(arena, rows, given->span);
        training.rows = rows;
        for (size_t row = 0, tested = 0; row < given->span; row++) {
            if (tested < given->test.count && (size_t)given->test.rows[tested] == row) {
                tested++;
            } else {
                rows[training.count++] = (int32_t)row;
            }
        }
    }
    TRY(place_rows(arena, bound, training, &split->training));
    return place_rows(arena, bound, given->test, &split->test);
}

/* The last rows of an input may have been left out of its data set, so those can only be told from
 * rows that never were where none was left out. */
static Status bind_splits(Context *context, const Settings *settings, const Population *population,
                          BoundSplits *bound) {
    size_t input = 0;
    while (input < settings->dataset_count &&
           settings->datasets[input].source != population->source) {
        input++;
    }
    NEW(context->arena, bound->items, settings->list->count);
    for (size_t i = 0; input < settings->dataset_count && i < settings->list->count; i++) {
        const GivenSplit *split = &settings->list->items[i];
        if (split->input == input) {
            bound->items[bound->count++] = *split;
            bound->input_rows =
                reach_of(split) > bound->input_rows ? reach_of(split) : bound->input_rows;
        }
    }
    if (bound->count == 0) {
        return BAD_USAGE(context, "⟦--plan⟧ has no split of %s; give some", population->source);
    }
    const Dataset *dataset = &settings->datasets[input];
    if (dataset->source_rows == NULL && bound->input_rows > population->row_count) {
        return BAD_INPUT(context, "%s has %s rows, but ⟦--plan⟧ names the row %s, counted from 0",
                         population->source, number_count(population->row_count).text,
                         number_count(bound->input_rows - 1).text);
    }
    NEW_UNSET(context->arena, bound->places, bound->input_rows);
    for (size_t row = 0; row < bound->input_rows; row++) {
        bound->places[row] = MISSING_CODE;
    }
    for (int32_t row = 0; (size_t)row < population->row_count; row++) {
        const int32_t source = dataset_source_row(dataset, row);
        if ((size_t)source < bound->input_rows) {
            bound->places[source] = row;
        }
    }
    return ASSAY_OK;
}

static bool tests_training_rows(const Split *split) {
    for (size_t trained = 0, tested = 0;
         trained < split->training.count && tested < split->test.count;) {
        const int32_t lead = split->training.rows[trained] - split->test.rows[tested];
        if (lead == 0) {
            return true;
        }
        trained += lead < 0;
        tested += lead > 0;
    }
    return false;
}

/* Refuses an empty part, and notes the leaks of the first split that has any. */
static Status check_splits(Context *context, const Population *population, Splits *splits) {
    const size_t notes = context->journal->count;
    for (size_t index = 0; index < ((const BoundSplits *)splits->state)->count; index++) {
        TRY(progress_poll(context));
        const ArenaMark mark = arena_mark(context->arena);
        Split split = {0};
        TRY(get(context->arena, splits, index, &split));
        if (split.training.count == 0 || split.test.count == 0) {
            return BAD_INPUT(context,
                             "%s: a part of split %zu has only rows that were left out; take those "
                             "out before splitting",
                             population->source, index);
        }
        splits->optimistic |= tests_training_rows(&split);
        TRY(context->journal->count > notes ? ASSAY_OK
                                            : note_given_split(context, population, &split));
        arena_rewind(context->arena, mark);
    }
    if (splits->optimistic) {
        add_note(context, NOTE_OPTIMISTIC,
                 "The splits given for %s test rows that they also train on, so the results are "
                 "better than new data will give. Keep each split's parts apart.",
                 population->source);
    }
    return ASSAY_OK;
}

/* The k for which each k splits in turn test the same rows, once each; 1 if there is none. */
static Status count_folds(Arena *arena, const BoundSplits *bound, size_t *folds) {
    int32_t *times_tested = NULL;
    NEW(arena, times_tested, bound->input_rows);
    int32_t repeat = 0;
    size_t in_repeat = 0;
    bool is_regular = true;
    *folds = 0;
    for (size_t index = 0; is_regular && index < bound->count; index++, in_repeat++) {
        const Rows test = bound->items[index].test;
        if (times_tested[test.rows[0]] > repeat) {
            is_regular = repeat == 0 || in_repeat == *folds;
            *folds = in_repeat;
            in_repeat = 0;
            repeat++;
        }
        for (size_t i = 0; i < test.count; i++) {
            is_regular &= times_tested[test.rows[i]]++ == repeat;
        }
    }
    is_regular &= repeat == 0 || in_repeat == *folds;
    *folds = is_regular ? in_repeat : 1;
    arena_release(arena, times_tested);
    return ASSAY_OK;
}

static const char *describe(Arena *arena, const Splits *splits) {
    const size_t count = splits->resampling.split_count;
    const size_t folds = splits->resampling.folds;
    if (count == 1) {
        return "the split given";
    }
    if (splits->combination == COMBINE_POOLED) {
        return "leave-one-out cross-validation";
    }
    if (folds <= 1) {
        return arena_format(arena, "the %zu splits given", count);
    }
    if (splits->plan->follows_time) {
        return arena_format(arena, "validation on the %zu successive periods given", count);
    }
    return folds == count
               ? arena_format(arena, "cross-validation on the %zu folds given", folds)
               : arena_format(arena, "cross-validation on the %zu repeats of %zu folds given",
                              count / folds, folds);
}

static Status make(Context *context, const Population *population, const void *settings,
                   Splits *splits) {
    BoundSplits *bound = NULL;
    NEW(context->arena, bound, 1);
    TRY(bind_splits(context, settings, population, bound));
    splits->state = bound;
    TRY(check_splits(context, population, splits));
    TRY(measure_repeats(context, population->row_count, bound->count, splits));
    Resampling *resampling = &splits->resampling;
    TRY(count_folds(context->arena, bound, &resampling->folds));
    if (resampling->folds == population->row_count && resampling->folds == bound->count) {
        splits->combination = COMBINE_POOLED;
    }
    return allocated(splits->description = describe(context->arena, splits));
}

#define GIVEN_ENTRY \
    { "given", "the caller's own splits", parameters, sizeof(Settings) }

static const Plan given_plan = {.entry = GIVEN_ENTRY, .make = make, .get = get};
static const Plan given_periods_plan = {
    .entry = GIVEN_ENTRY, .make = make, .get = get, .follows_time = true};

bool plan_is_given(const Spec *plan) {
    return ((const Plan *)plan->entry)->make == make;
}

Status given_plan_open(Context *context, const GivenSplitList *list, Spec *plan) {
    uint64_t digest = 0;
    bool follows_time = list->count > 1;
    for (const GivenSplit *split = list->items; split < list->items + list->count; split++) {
        digest = hash_bytes(split->test.rows, split->test.count * sizeof(int32_t), digest);
        digest = split->span > 0 ? hash_bytes(&split->span, sizeof split->span, digest)
                                 : hash_bytes(split->training.rows,
                                              split->training.count * sizeof(int32_t), digest);
        follows_time &= tests_later_rows(split);
    }
    Settings *settings = NULL;
    NEW(context->arena, settings, 1);
    settings->list = list;
    *plan = (Spec){.text = given_plan.entry.name,
                   .entry = follows_time ? &given_periods_plan.entry : &given_plan.entry,
                   .settings = settings};
    return allocated(settings->digest = arena_format(context->arena, "%016" PRIx64, digest));
}

Status given_plan_bind(Arena *arena, const Dataset *datasets, size_t count, Spec *plan) {
    if (plan_is_given(plan)) {
        Settings *settings = NULL;
        NEW(arena, settings, 1);
        *settings = *(const Settings *)plan->settings;
        settings->datasets = datasets;
        settings->dataset_count = count;
        plan->settings = settings;
    }
    return ASSAY_OK;
}
