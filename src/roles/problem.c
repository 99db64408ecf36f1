/* What a target's numbers stand for. */
#include "roles/problem.h"

#include <math.h>

WholeNumbers whole_numbers(const double *values, size_t count) {
    WholeNumbers seen = {0};
    enum { SLOTS = 64 };
    double latest[SLOTS]; /* a value that has been seen, by its last bits as an integer */
    for (size_t slot = 0; slot < SLOTS; slot++) {
        latest[slot] = NAN;
    }
    for (size_t row = 0; row < count; row++) {
        double *slot = &latest[fabs(values[row]) < INT32_MAX ? (int)values[row] & (SLOTS - 1) : 0];
        if (*slot == values[row]) {
            continue;
        }
        *slot = values[row];
        size_t matches = 0;
        for (size_t at = 0; at < seen.count; at++) {
            matches += seen.values[at] == values[row];
        }
        if (matches == 0) {
            if (seen.count == MAX_CLASS_NUMBERS || values[row] != floor(values[row])) {
                return seen;
            }
            seen.values[seen.count++] = values[row];
        }
    }
    seen.are_few = true;
    return seen;
}

const char *column_unit(const Column *column) {
    if (column->is_date) {
        return "dates";
    }
    return column->is_percent ? "percentages" : "plain numbers";
}
