/* Greedy packing: bulky groups go first, each to the fold where it adds least to the sum over folds
 * of size^2 / rows + the sum over strata of count^2 / total. That is Pearson's chi-square for the
 * fold sizes and for the fold-by-stratum table, but for constants. */
#include "plan/packing.h"

#include <math.h>

#include "base/order.h"
#include "base/sort.h"

enum {
    MAX_CANDIDATES = 32, /* folds tried for a group, so that time does not grow with the folds */
    MAX_CELLS = 1 << 24  /* of the fold-by-stratum table; past it, strata are merged */
};

/* Each group's bulk is scaled by a random factor from this to 1 more, so that repeats differ. */
static const double MIN_JITTER = 0.5;

static Status merge_strata(Arena *arena, size_t row_count, size_t most, const int32_t **codes) {
    int32_t *merged;
    NEW_UNSET(arena, merged, row_count);
    for (size_t row = 0; row < row_count; row++) {
        merged[row] = (*codes)[row] % (int32_t)most;
    }
    *codes = merged;
    return ASSAY_OK;
}

Status packing_make(Arena *arena, const Target *target, const Units *groups, size_t folds,
                    Packing *packing) {
    *packing = (Packing){.groups = *groups, .folds = folds};
    const int32_t *codes;
    TRY(stratum_codes(arena, target, groups->row_count, &codes, &packing->stratum_count));
    const size_t most_strata = 1 + MAX_CELLS / folds;
    if (packing->stratum_count > most_strata) {
        TRY(merge_strata(arena, groups->row_count, most_strata, &codes));
        packing->stratum_count = most_strata;
    }
    GroupCounts *group_counts = &packing->group_counts;
    TRY(group_counts_make(arena, groups, codes, packing->stratum_count, group_counts));

    double *sizes;
    double *bulks;
    NEW(arena, sizes, groups->count);
    NEW(arena, bulks, groups->count);
    for (size_t group = 0; group < groups->count; group++) {
        double squares = 0;
        for (size_t i = group_counts->starts[group]; i < group_counts->starts[group + 1]; i++) {
            const double rows = group_counts->tallies[i].rows;
            sizes[group] += rows;
            squares += rows * rows / (double)group_counts->totals[group_counts->tallies[i].code];
        }
        bulks[group] = sqrt(squares + sizes[group] * sizes[group] / (double)groups->row_count);
    }
    packing->sizes = sizes;
    packing->bulks = bulks;
    return ASSAY_OK;
}

/* What each fold holds so far, as shares of the whole. */
typedef struct Loads {
    double *rows;   /* by fold */
    double *strata; /* [fold][stratum] */
} Loads;

static double added_cost(const Packing *packing, const Loads *loads, size_t group, size_t fold) {
    const GroupCounts *group_counts = &packing->group_counts;
    const double *strata = loads->strata + fold * packing->stratum_count;
    double cost = packing->sizes[group] * loads->rows[fold];
    for (size_t i = group_counts->starts[group]; i < group_counts->starts[group + 1]; i++) {
        cost += group_counts->tallies[i].rows * strata[group_counts->tallies[i].code];
    }
    return cost;
}

static size_t cheapest_fold(const Packing *packing, const Loads *loads, size_t group,
                            Random *random) {
    size_t fold = random_below(random, (uint32_t)packing->folds);
    size_t cheapest = fold;
    double least = INFINITY;
    for (size_t tried = 0; tried < packing->folds && tried < MAX_CANDIDATES; tried++) {
        const double cost = added_cost(packing, loads, group, fold);
        if (cost < least) {
            least = cost;
            cheapest = fold;
        }
        fold = fold + 1 == packing->folds ? 0 : fold + 1;
    }
    return cheapest;
}

static void load_group(const Packing *packing, Loads *loads, size_t group, size_t fold) {
    const GroupCounts *group_counts = &packing->group_counts;
    double *strata = loads->strata + fold * packing->stratum_count;
    loads->rows[fold] += packing->sizes[group] / (double)packing->groups.row_count;
    for (size_t i = group_counts->starts[group]; i < group_counts->starts[group + 1]; i++) {
        const Tally tally = group_counts->tallies[i];
        strata[tally.code] += tally.rows / (double)group_counts->totals[tally.code];
    }
}

Status packing_deal(Arena *arena, const Packing *packing, Random *random, int32_t *folds) {
    const Units *groups = &packing->groups;
    double *keys;
    int32_t *order;
    int32_t *fold_of_group;
    int32_t *first_folds;
    Loads loads;
    NEW_UNSET(arena, keys, groups->count);
    NEW_UNSET(arena, order, groups->count);
    NEW(arena, fold_of_group, groups->count);
    NEW(arena, first_folds, packing->folds);
    NEW(arena, loads.rows, packing->folds);
    NEW(arena, loads.strata, packing->folds * packing->stratum_count);

    for (size_t group = 0; group < groups->count; group++) {
        keys[group] = -packing->bulks[group] * (MIN_JITTER + random_uniform(random));
    }
    TRY(sort_order(arena, keys, groups->count, order));
    order_randomly(random, first_folds, packing->folds);

    for (size_t i = 0; i < groups->count; i++) {
        const size_t group = (size_t)order[i];
        const size_t fold = i < packing->folds ? (size_t)first_folds[i]
                                               : cheapest_fold(packing, &loads, group, random);
        load_group(packing, &loads, group, fold);
        fold_of_group[group] = (int32_t)fold;
    }
    for (size_t row = 0; row < groups->row_count; row++) {
        folds[row] = fold_of_group[groups->of_row[row]];
    }
    return ASSAY_OK;
}
