/* Each split puts its training units in one order, and a subset is the start of that order. */
#include "plan/subsets.h"

#include <math.h>

#include "base/sort.h"
#include "plan/strata.h"

typedef struct Subsets {
    const Splits *whole;
    SubsetSize size;
    Units units;
    Strata strata;
    bool takes_latest;
    const double *times; /* NULL where the rows are in order of time */
    uint64_t seed;
} Subsets;

/* Spreads each stratum's units evenly over [0, 1), so that every start holds its share of each. */
static Status place_at_random(Arena *arena, const Subsets *subsets, const size_t *sizes,
                              size_t index, double *places) {
    const Buckets *strata = &subsets->strata.units;
    int32_t *members = NULL;
    NEW_UNSET(arena, members, subsets->units.count);
    Random random = random_stream(subsets->seed, "training subsets", index);
    for (size_t stratum = 0; stratum < strata->count; stratum++) {
        size_t count = 0;
        for (size_t i = strata->starts[stratum]; i < strata->starts[stratum + 1]; i++) {
            if (sizes[strata->items[i]] > 0) {
                members[count++] = strata->items[i];
            }
        }
        random_shuffle(&random, members, count);
        const double offset = random_uniform(&random);
        for (size_t i = 0; i < count; i++) {
            places[members[i]] = ((double)i + offset) / (double)count;
        }
    }
    return ASSAY_OK;
}

static void place_latest_first(const Subsets *subsets, Rows training, double *places) {
    for (size_t unit = 0; unit < subsets->units.count; unit++) {
        places[unit] = INFINITY;
    }
    for (size_t i = 0; i < training.count; i++) {
        const int32_t row = training.rows[i];
        double *place = &places[unit_of(&subsets->units, (size_t)row)];
        *place = fmin(*place, subsets->times == NULL ? -(double)row : -subsets->times[row]);
    }
}

static Status cut_down(Arena *arena, const Subsets *subsets, size_t index, Rows *training) {
    const Units *units = &subsets->units;
    size_t *sizes = NULL; /* by unit: its distinct training rows */
    double *places = NULL;
    int32_t *order = NULL;
    int32_t *kept = NULL;
    NEW(arena, sizes, units->count);
    NEW(arena, places, units->count);
    NEW_UNSET(arena, order, units->count);
    NEW_UNSET(arena, kept, training->count);
    size_t total = 0;
    for (size_t i = 0; i < training->count; i++) {
        const bool is_new = i == 0 || training->rows[i] != training->rows[i - 1];
        sizes[unit_of(units, (size_t)training->rows[i])] += is_new;
        total += is_new;
    }
    if (subsets->takes_latest) {
        place_latest_first(subsets, *training, places);
    } else {
        TRY(place_at_random(arena, subsets, sizes, index, places));
    }
    TRY(sort_order(arena, places, units->count, order));
    const size_t wanted = subsets->size.rows + (size_t)round(subsets->size.share * (double)total);
    for (size_t i = 0, taken = 0; i < units->count; i++) {
        sizes[order[i]] = taken == 0 || taken < wanted ? sizes[order[i]] : 0;
        taken += sizes[order[i]];
    }
    size_t count = 0;
    for (size_t i = 0; i < training->count; i++) {
        if (sizes[unit_of(units, (size_t)training->rows[i])] > 0) {
            kept[count++] = training->rows[i];
        }
    }
    *training = (Rows){kept, count};
    return ASSAY_OK;
}

static Status get(Arena *arena, const Splits *splits, size_t index, Split *split) {
    const Subsets *subsets = splits->state;
    TRY(splits_get(arena, subsets->whole, index, split));
    return cut_down(arena, subsets, index, &split->training);
}

static const Plan subset_plan = {.entry = {.name = "subsets"}, .get = get};

Status splits_cut_down(Context *context, const Population *population, const Splits *whole,
                       SubsetSize size, Splits *cut) {
    Subsets *subsets = NULL;
    NEW(context->arena, subsets, 1);
    *subsets = (Subsets){.whole = whole,
                         .size = size,
                         .takes_latest = text_equal(whole->plan->entry.name, "time"),
                         .times = population->times,
                         .seed = context->seed};
    TRY(units_make(context, population, 1, "a learning curve", &subsets->units));
    TRY(strata_make(context->arena, &population->target, &subsets->units, &subsets->strata));
    *cut = *whole;
    cut->plan = &subset_plan;
    cut->state = subsets;
    return ASSAY_OK;
}
