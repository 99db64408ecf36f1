/* Holm's (1979) step-down and Benjamini and Hochberg's (1995) step-up adjustments. */
#include "infer/adjust.h"

#include "base/sort.h"
#include <math.h>

static void step_down(double *p, const int32_t *order, size_t count) {
    double greatest = 0;
    for (size_t place = 0; place < count; place++) {
        greatest = fmax(greatest, p[order[place]] * (double)(count - place));
        p[order[place]] = fmin(greatest, 1);
    }
}

static void step_up(double *p, const int32_t *order, size_t count) {
    double least = 1;
    for (size_t place = count; place-- > 0;) {
        least = fmin(least, p[order[place]] * ((double)count / (double)(place + 1)));
        p[order[place]] = least;
    }
}

Status adjust_p_values(Arena *arena, Adjustment adjustment, double *p, size_t count) {
    if (adjustment == ADJUST_NONE) {
        return ASSAY_OK;
    }
    const ArenaMark mark = arena_mark(arena);
    int32_t *order;
    NEW(arena, order, count);
    TRY(sort_order(arena, p, count, order));
    while (count > 0 && isnan(p[order[count - 1]])) {
        count--;
    }
    if (adjustment == ADJUST_HOLM) {
        step_down(p, order, count);
    } else {
        step_up(p, order, count);
    }
    arena_rewind(arena, mark);
    return ASSAY_OK;
}

double step_threshold(Adjustment adjustment, double alpha, size_t tested, size_t rejected) {
    const double m = (double)tested;
    const double j = (double)rejected;
    if (adjustment == ADJUST_NONE) {
        return alpha;
    }
    return adjustment == ADJUST_HOLM ? alpha / (m - j) : alpha * (j + 1) / m;
}
