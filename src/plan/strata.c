/* Strata of rows and of groups, and their random line-ups. */
#include "plan/strata.h"

#include <math.h>
#include <string.h>

#include "base/order.h"
#include "base/sort.h"

enum { MAX_BINS = 10 };

/* Equal values share a bin. */
static Status bin_values(Arena *arena, const double *values, size_t count, size_t bin_count,
                         int32_t *bins) {
    int32_t *order;
    NEW_UNSET(arena, order, count);
    TRY(sort_order(arena, values, count, order));
    for (size_t i = 0; i < count; i++) {
        const bool tied = i > 0 && values[order[i]] == values[order[i - 1]];
        bins[order[i]] = tied ? bins[order[i - 1]] : (int32_t)(i * bin_count / count);
    }
    arena_release(arena, order);
    return ASSAY_OK;
}

Status stratum_codes(Arena *arena, const Target *target, size_t count, const int32_t **codes,
                     size_t *code_count) {
    if (target->classes != NULL) {
        *codes = target->classes;
        *code_count = target->class_count;
        return ASSAY_OK;
    }
    int32_t *bins;
    NEW(arena, bins, count);
    *codes = bins;
    *code_count = 1;
    if (target->values == NULL) {
        return ASSAY_OK;
    }
    *code_count = (size_t)fmin(sqrt((double)count), MAX_BINS);
    return bin_values(arena, target->values, count, *code_count, bins);
}

/* By share of the class rather than of the group, or a rare class would never count. */
static Status leading_classes(Arena *arena, const Target *target, const Units *units,
                              int32_t *classes) {
    const ArenaMark mark = arena_mark(arena);
    GroupCounts group_counts;
    TRY(group_counts_make(arena, units, target->classes, target->class_count, &group_counts));
    for (size_t group = 0; group < units->count; group++) {
        double largest = 0;
        for (size_t i = group_counts.starts[group]; i < group_counts.starts[group + 1]; i++) {
            const Tally tally = group_counts.tallies[i];
            const double share = tally.rows / (double)group_counts.totals[tally.code];
            if (share > largest) {
                largest = share;
                classes[group] = tally.code;
            }
        }
    }
    arena_rewind(arena, mark);
    return ASSAY_OK;
}

/* Replaces a target by row with one by group. */
static Status summarise_groups(Arena *arena, const Units *units, const double *sizes,
                               Target *target) {
    if (target->classes != NULL) {
        int32_t *classes;
        NEW(arena, classes, units->count);
        TRY(leading_classes(arena, target, units, classes));
        target->classes = classes;
    } else if (target->values != NULL) {
        double *means;
        NEW(arena, means, units->count);
        for (size_t row = 0; row < units->row_count; row++) {
            means[units->of_row[row]] += target->values[row] / sizes[units->of_row[row]];
        }
        target->values = means;
    }
    return ASSAY_OK;
}

static Status gather_strata(Arena *arena, const Target *target, const double *keys, size_t count,
                            Strata *strata) {
    const int32_t *codes;
    size_t code_count;
    int32_t *order = NULL;
    TRY(stratum_codes(arena, target, count, &codes, &code_count));
    if (keys != NULL) {
        NEW_UNSET(arena, order, count);
        TRY(sort_order(arena, keys, count, order));
    }
    strata->keys = keys;
    return buckets_make(arena, codes, code_count, order, count, &strata->units);
}

Status strata_make(Arena *arena, const Target *target, const Units *units, Strata *strata) {
    if (units->of_row == NULL) {
        return gather_strata(arena, target, NULL, units->count, strata);
    }
    double *sizes;
    NEW(arena, sizes, units->count);
    for (size_t row = 0; row < units->row_count; row++) {
        sizes[units->of_row[row]]++;
    }
    Target of_groups = *target;
    TRY(summarise_groups(arena, units, sizes, &of_groups));
    return gather_strata(arena, &of_groups, sizes, units->count, strata);
}

Status strata_make_fine(Arena *arena, const Target *target, const Units *units, Strata *strata) {
    if (units->of_row == NULL && target->classes == NULL) {
        return gather_strata(arena, &(Target){0}, target->values, units->count, strata);
    }
    return strata_make(arena, target, units, strata);
}

static void shuffle_ties(Random *random, const double *keys, int32_t *units, size_t count) {
    for (size_t start = 0, end = 0; start < count; start = end) {
        do {
            end++;
        } while (end < count && keys[units[end]] == keys[units[start]]);
        random_shuffle(random, units + start, end - start);
    }
}

/* The first window has a random length, so that no two units are always kept apart. */
static void shuffle_windows(Random *random, size_t window, int32_t *units, size_t count) {
    size_t end = 1 + (size_t)random_below(random, (uint32_t)window);
    for (size_t start = 0; start < count; start = end, end += window) {
        random_shuffle(random, units + start, (end < count ? end : count) - start);
    }
}

Status strata_line_up(Arena *arena, const Strata *strata, size_t window, Random *random,
                      int32_t *line) {
    const Buckets *units = &strata->units;
    int32_t *turns;
    NEW_UNSET(arena, turns, units->count);
    order_randomly(random, turns, units->count);
    for (size_t i = 0; i < units->count; i++) {
        const size_t start = units->starts[turns[i]];
        const size_t count = units->starts[turns[i] + 1] - start;
        memcpy(line, units->items + start, count * sizeof *line);
        if (strata->keys == NULL) {
            random_shuffle(random, line, count);
        } else {
            shuffle_ties(random, strata->keys, line, count);
            shuffle_windows(random, window, line, count);
        }
        line += count;
    }
    return ASSAY_OK;
}
