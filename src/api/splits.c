/* The public calls that split rows given as plain arrays. */
#include "api/arguments.h"
#include "assay/arrays.h"

#include <math.h>
#include <string.h>

#include "base/limits.h"
#include "base/order.h"
#include "plan/plan.h"

struct assay_splits {
    Arena arena; /* holds this struct too */
    Splits splits;
    Arena scratch; /* holds `latest` */
    Split latest;
    size_t latest_index; /* SIZE_MAX if there is none */
};

typedef struct Arrays {
    size_t count;
    const int32_t *classes;
    const double *values;
    const int32_t *groups;
    const double *times;
} Arrays;

static Status copy_numbers(Context *context, const char *name, const double *numbers, size_t count,
                           const double **copy) {
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(numbers[i])) {
            return BAD_INPUT(context, "%s[%zu] is not a finite number; leave that row out", name,
                             i);
        }
    }
    double *copied;
    NEW_UNSET(context->arena, copied, count);
    *copy = memcpy(copied, numbers, count * sizeof *copied);
    return ASSAY_OK;
}

static Status rank_by_counting(Arena *arena, const int32_t *codes, size_t count, size_t greatest,
                               int32_t *dense, size_t *distinct) {
    int32_t *ranks;
    NEW(arena, ranks, greatest + 1);
    for (size_t i = 0; i < count; i++) {
        ranks[codes[i]] = 1;
    }
    *distinct = 0;
    for (size_t code = 0; code <= greatest; code++) {
        *distinct += (size_t)ranks[code];
        ranks[code] = (int32_t)*distinct - 1;
    }
    for (size_t i = 0; i < count; i++) {
        dense[i] = ranks[codes[i]];
    }
    return ASSAY_OK;
}

static Status rank_by_sorting(Context *context, const char *name, const int32_t *codes,
                              size_t count, int32_t *dense, size_t *distinct) {
    double *keys;
    NEW_UNSET(context->arena, keys, count);
    for (size_t i = 0; i < count; i++) {
        if (codes[i] < 0) {
            return BAD_INPUT(context, "%s[%zu] is %d; codes count from 0", name, i, codes[i]);
        }
        keys[i] = codes[i];
    }
    const int32_t *ranks;
    TRY(dense_ranks(context->arena, keys, count, &ranks, distinct));
    memcpy(dense, ranks, count * sizeof *dense);
    return ASSAY_OK;
}

/* Renumbers the codes without gaps, so that a large one costs no memory. */
static Status copy_codes(Context *context, const char *name, const int32_t *codes, size_t count,
                         const int32_t **copy, size_t *distinct) {
    int32_t *dense;
    NEW_UNSET(context->arena, dense, count);
    const ArenaMark mark = arena_mark(context->arena);
    uint32_t greatest = 0; /* a negative code passes for a large one */
    for (size_t i = 0; i < count; i++) {
        greatest = (uint32_t)codes[i] > greatest ? (uint32_t)codes[i] : greatest;
    }
    TRY(greatest < count ? rank_by_counting(context->arena, codes, count, greatest, dense, distinct)
                         : rank_by_sorting(context, name, codes, count, dense, distinct));
    arena_rewind(context->arena, mark);
    *copy = dense;
    return ASSAY_OK;
}

static Status copy_arrays(Context *context, const Arrays *arrays, Population *population) {
    const size_t count = arrays->count;
    if (count > MAX_ROWS) {
        return BAD_INPUT(context, "%zu rows are more than the limit of %d", count, MAX_ROWS);
    }
    *population = (Population){.row_count = count};
    Target *target = &population->target;
    if (arrays->classes != NULL) {
        TRY(copy_codes(context, "classes", arrays->classes, count, &target->classes,
                       &target->class_count));
    } else if (arrays->values != NULL) {
        target->kind = TARGET_NUMBERS;
        TRY(copy_numbers(context, "values", arrays->values, count, &target->values));
    }
    if (arrays->groups != NULL) {
        TRY(copy_codes(context, "groups", arrays->groups, count, &population->groups,
                       &population->group_count));
    }
    if (arrays->times != NULL) {
        TRY(copy_numbers(context, "times", arrays->times, count, &population->times));
    }
    return ASSAY_OK;
}

static Status make_handle(Context *context, const char *plan_text, const Arrays *arrays,
                          assay_splits **splits) {
    Spec plan;
    Population population;
    Splits made;
    TRY(plan_parse(context, plan_text, false, false, &plan));
    TRY(copy_arrays(context, arrays, &population));
    TRY(splits_make(context, &plan, &population, &made));
    NEW(context->arena, *splits, 1);
    **splits = (assay_splits){.arena = *context->arena, .splits = made, .latest_index = SIZE_MAX};
    return ASSAY_OK;
}

/* The handle outlives the context, so it is made in an arena of its own. */
static Status open_handle(Context context, const char *plan, const Arrays *arrays,
                          assay_splits **splits) {
    Arena arena = {0};
    context.arena = &arena;
    const Status status = make_handle(&context, plan, arrays, splits);
    if (status != ASSAY_OK) {
        arena_free(&arena);
    }
    return status;
}

assay_status assay_splits_new(const char *plan, size_t row_count, const int32_t *classes,
                              const double *values, const int32_t *groups, const double *times,
                              uint64_t seed, assay_splits **splits, assay_error *error) {
    if (splits == NULL) {
        return refuse_null(__func__, error);
    }
    *splits = NULL;
    const Arrays arrays = {row_count, classes, values, groups, times};
    Call call;
    TRY(call_open(&call, error));
    call.context.seed = seed;
    return call_close(&call, open_handle(call.context, plan, &arrays, splits));
}

size_t assay_splits_count(const assay_splits *splits) {
    return splits == NULL ? 0 : splits->splits.resampling.split_count;
}

static Status find_rows(Context *context, assay_splits *splits, size_t index, assay_part part,
                        const int32_t **rows, size_t *count) {
    if (splits == NULL || rows == NULL || count == NULL) {
        return BAD_USAGE(context, "assay_splits_rows needs splits, and places for its results");
    }
    *rows = NULL;
    *count = 0;
    if (index >= assay_splits_count(splits)) {
        return BAD_USAGE(context, "there is no split %zu; they run from 0 to %zu", index,
                         assay_splits_count(splits) - 1);
    }
    const Rows *parts[] = {[ASSAY_TRAINING] = &splits->latest.training,
                           [ASSAY_VALIDATION] = &splits->latest.validation,
                           [ASSAY_TEST] = &splits->latest.test};
    if ((size_t)part >= COUNT_OF(parts)) {
        return BAD_USAGE(context,
                         "there is no part %d; use ASSAY_TRAINING, ASSAY_VALIDATION or ASSAY_TEST",
                         (int)part);
    }
    if (index != splits->latest_index) {
        splits->latest_index = SIZE_MAX;
        arena_rewind(&splits->scratch, (ArenaMark){0});
        TRY(splits_get(&splits->scratch, &splits->splits, index, &splits->latest));
        splits->latest_index = index;
    }
    *rows = parts[part]->rows;
    *count = parts[part]->count;
    return ASSAY_OK;
}

assay_status assay_splits_rows(assay_splits *splits, size_t index, assay_part part,
                               const int32_t **rows, size_t *count, assay_error *error) {
    Error failure = {0};
    Context context = {.error = &failure};
    return error_deliver(find_rows(&context, splits, index, part, rows, count), &failure, error);
}

void assay_splits_free(assay_splits *splits) {
    if (splits != NULL) {
        arena_free(&splits->scratch);
        Arena arena = splits->arena;
        arena_free(&arena);
    }
}
