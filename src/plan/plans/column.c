/* The plan column: the user's own folds, or one split whose parts are named in the column. */
#include <string.h>

#include "base/number.h"
#include "base/sort.h"
#include "plan/cautions.h"
#include "plan/parts.h"
#include "plan/plans.h"

typedef struct Settings {
    const char *name;
} Settings;

static const Parameter parameters[] = {
    {PARAMETER(TEXT, "name", Settings, name), .placeholder = "COLUMN",
     .help = "the column that holds each row's fold, or 'train', 'validation' or 'test'"},
    {0},
};

const char *plan_fold_column(const Spec *plan) {
    return plan->entry == &column_plan.entry ? ((const Settings *)plan->settings)->name : NULL;
}

typedef struct GivenSplits {
    Units rows;
    int32_t *folds; /* by row; NULL where the column names the parts of one split */
    Split split;
} GivenSplits;

static uint8_t part_named(const char *label) {
    static const struct {
        const char *word;
        uint8_t part;
    } words[] = {
        {"train", PART_TRAINING},        {"training", PART_TRAINING}, {"test", PART_TEST},
        {"testing", PART_TEST},          {"val", PART_VALIDATION},    {"valid", PART_VALIDATION},
        {"validation", PART_VALIDATION}, {"dev", PART_VALIDATION}};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (text_equal_folded(label, words[i].word)) {
            return words[i].part;
        }
    }
    return PART_UNUSED;
}

static Status make_parts(Context *context, const Population *population, const bool *named,
                         GivenSplits *given, Splits *splits) {
    const Column *column = population->folds;
    /* Without a test part, what is called validation is the part held out. */
    const bool tests_validation = !named[PART_TEST];
    uint8_t *of_level;
    uint8_t *parts;
    NEW(context->arena, of_level, column->level_count);
    NEW_UNSET(context->arena, parts, population->row_count);
    for (size_t level = 0; level < column->level_count; level++) {
        const uint8_t part = part_named(column->levels[level]);
        if (part == PART_UNUSED) {
            return BAD_INPUT(context,
                             "%s: column '%s' marks training rows, but also holds '%s'; use only "
                             "'train', 'validation' and 'test', or number the folds",
                             population->source, column->name, column->levels[level]);
        }
        of_level[level] = tests_validation && part == PART_VALIDATION ? PART_TEST : part;
    }
    for (size_t row = 0; row < population->row_count; row++) {
        parts[row] = of_level[column->codes[row]];
    }
    TRY(split_by_part(context->arena, &given->rows, parts, &given->split));
    if (given->split.test.count == 0) {
        return BAD_INPUT(context, "%s: column '%s' marks no row as 'test'; mark some",
                         population->source, column->name);
    }
    TRY(measure_repeats(context, population->row_count, 1, splits));
    TRY(allocated(splits->description = arena_format(
                      context->arena, "the split given in column '%s'", column->name)));
    return note_given_split(context, population, &given->split);
}

/* Folds that are all numbers run in ascending order, and others in the order of their levels. */
static Status number_folds(Arena *arena, const Column *column, size_t row_count, int32_t *folds) {
    double *keys;
    int32_t *order;
    int32_t *ranks;
    NEW(arena, keys, column->level_count);
    NEW(arena, order, column->level_count);
    NEW(arena, ranks, column->level_count);
    bool numeric = true;
    for (size_t level = 0; numeric && level < column->level_count; level++) {
        numeric = number_parse(column->levels[level], strlen(column->levels[level]), &keys[level]);
    }
    TRY(sort_order(arena, keys, column->level_count, order));
    for (size_t i = 0; i < column->level_count; i++) {
        ranks[numeric ? (size_t)order[i] : i] = (int32_t)i;
    }
    for (size_t row = 0; row < row_count; row++) {
        folds[row] = ranks[column->codes[row]];
    }
    return ASSAY_OK;
}

static Status make_folds(Context *context, const Population *population, GivenSplits *given,
                         Splits *splits) {
    const Column *column = population->folds;
    const size_t count = column->level_count;
    NEW_UNSET(context->arena, given->folds, population->row_count);
    TRY(number_folds(context->arena, column, population->row_count, given->folds));
    size_up_folds(population->row_count, count, 1, splits);
    TRY(allocated(splits->description = arena_format(
                      context->arena, "cross-validation on the %zu folds of column '%s'", count,
                      column->name)));
    note_ignored_times(context, population, &column_plan);
    TRY(note_cut_groups(context, population, given->folds));
    return note_rare_classes(context, population, &given->rows, count, "some folds test none");
}

static Status make(Context *context, const Population *population, const void *settings,
                   Splits *splits) {
    const Column *column = population->folds;
    if (column == NULL) {
        return BAD_USAGE(context, "%s has no column '%s' of folds; choose another plan",
                         population->source, ((const Settings *)settings)->name);
    }
    if (column->level_count < 2) {
        return BAD_INPUT(
            context, "%s: column '%s' puts every row in the same fold; it takes two folds or more",
            population->source, column->name);
    }
    GivenSplits *given;
    NEW(context->arena, given, 1);
    given->rows = (Units){.count = population->row_count, .row_count = population->row_count};
    splits->state = given;

    bool named[PART_COUNT] = {false};
    for (size_t level = 0; level < column->level_count; level++) {
        named[part_named(column->levels[level])] = true;
    }
    return named[PART_TRAINING] ? make_parts(context, population, named, given, splits)
                                : make_folds(context, population, given, splits);
}

static Status get(Arena *arena, const Splits *splits, size_t index, Split *split) {
    const GivenSplits *given = splits->state;
    if (given->folds == NULL) {
        *split = given->split;
        return ASSAY_OK;
    }
    return split_by_fold(arena, given->folds, given->rows.count, index, split);
}

const Plan column_plan = {
    .entry = {"column", "your own folds, from a column of the data", parameters, sizeof(Settings)},
    .make = make,
    .get = get,
};
