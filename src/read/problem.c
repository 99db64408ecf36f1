/* Finding the few whole numbers that may stand for classes. */
#include "read/problem.h"

#include <math.h>

const char *const problem_names[] = {
    [PROBLEM_CLASSIFICATION] = "classification", [PROBLEM_REGRESSION] = "regression", NULL};

WholeNumbers whole_numbers(const double *values, size_t count) {
    WholeNumbers seen = {0};
    for (size_t row = 0; row < count; row++) {
        size_t matches = 0;
        for (size_t at = 0; at < seen.count; at++) {
            matches += seen.values[at] == values[row];
        }
        if (matches == 0) {
            if (seen.count == MOST_CLASS_NUMBERS || values[row] != floor(values[row])) {
                return seen;
            }
            seen.values[seen.count++] = values[row];
        }
    }
    seen.are_few = true;
    return seen;
}
