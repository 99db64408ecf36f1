/* Units are what a plan moves as a whole: groups where there are any, else single rows. */
#ifndef ASSAY_PLAN_UNITS_H
#define ASSAY_PLAN_UNITS_H

#include "base/buckets.h"
#include "plan/plan.h"

typedef struct Units {
    size_t count;
    size_t row_count;
    const int32_t *of_row; /* NULL where each row is its own unit; otherwise no unit is empty */
} Units;

/* Refuses a population with fewer than `fewest` units, which `purpose` ("10 folds") needs. */
MUST_USE Status units_make(Context *context, const Population *population, size_t fewest,
                           const char *purpose, Units *units);

static inline size_t unit_of(const Units *units, size_t row) {
    return units->of_row == NULL ? row : (size_t)units->of_row[row];
}

static inline const char *unit_noun(const Units *units) {
    return units->of_row == NULL ? "row" : "group";
}

typedef struct Tally {
    int32_t code;
    int32_t rows;
} Tally;

/* How many rows of each code each group holds: tallies[starts[g]] up to tallies[starts[g + 1]]. */
typedef struct GroupCounts {
    size_t *starts;
    Tally *tallies;
    size_t *totals; /* rows by code */
} GroupCounts;

/* `units` must be groups. `codes` is by row. */
MUST_USE Status group_counts_make(Arena *arena, const Units *units, const int32_t *codes,
                                  size_t code_count, GroupCounts *group_counts);

#endif
