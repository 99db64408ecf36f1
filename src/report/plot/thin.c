/* Thinning lines and clouds, on a grid that is laid over the frame before its size is known. */
#include "report/plot/thin.h"

#include <math.h>

enum {
    LONGEST_WHOLE_LINE = 200,
    LARGEST_WHOLE_CLOUD = 2000,
    STRIPS = 1500,     /* along a line's axis; no frame is over 700 pixels long */
    CLOUD_CELLS = 100, /* along each axis: about a mark's width */
};

/* One coordinate of a series, as a share of the stretch that will be shown. */
typedef struct Share {
    const double *values;
    bool is_logarithmic;
    double half_start; /* halves, since a range may be wider than a double */
    double half_length;
} Share;

static double half_at(const Share *share, size_t i) {
    const double value = coordinate(share->values, i);
    return (share->is_logarithmic ? log10(value) : value) / 2;
}

static double share_at(const Share *share, size_t i) {
    return (half_at(share, i) - share->half_start) / share->half_length;
}

static Share share_of(const double *values, size_t count, const Axis *axis) {
    const double limits[] = {axis->minimum, axis->maximum};
    const bool is_fixed = isfinite(axis->maximum - axis->minimum) && axis->minimum != axis->maximum;
    Share share = {.values = is_fixed ? limits : values, .is_logarithmic = axis->is_logarithmic};
    double least = INFINITY;
    double most = -INFINITY;
    for (size_t i = 0; i < (is_fixed ? COUNT_OF(limits) : count); i++) {
        const double half = half_at(&share, i);
        least = isfinite(half) && half < least ? half : least;
        most = isfinite(half) && half > most ? half : most;
    }
    share.values = values;
    share.half_start = isfinite(least) ? least : 0;
    share.half_length = most > least ? most - least : 1;
    return share;
}

typedef struct Thinning {
    Arena *arena;
    const Series *series;
    Share x;
    Share y;
    Selection kept;
    size_t capacity;
} Thinning;

static bool is_drawn(const Thinning *thinning, size_t i) {
    return isfinite(half_at(&thinning->x, i)) && isfinite(half_at(&thinning->y, i));
}

/* Ignores an index that does not follow the last. */
static Status keep(Thinning *thinning, size_t index) {
    Selection *kept = &thinning->kept;
    if (kept->count == 0 || index > kept->indices[kept->count - 1]) {
        RESERVE(thinning->arena, kept->indices, thinning->capacity, kept->count + 1);
        kept->indices[kept->count++] = index;
    }
    return ASSAY_OK;
}

/* Consecutive values in one narrow strip of x. Its ends and extremes draw the same line (Jugel and
 * others 2014, "M4"). */
typedef struct Run {
    double strip;
    size_t first;
    size_t lowest;
    size_t highest;
    size_t last;
} Run;

/* Only those of a run's ends and extremes that are far enough from the last point to be seen. */
static Status keep_run(Thinning *thinning, Run run) {
    const bool rises = run.lowest < run.highest;
    const size_t turns[] = {run.first, rises ? run.lowest : run.highest,
                            rises ? run.highest : run.lowest, run.last};
    for (size_t i = 0; i < COUNT_OF(turns); i++) {
        const Selection kept = thinning->kept;
        const size_t previous = kept.count > 0 ? kept.indices[kept.count - 1] : 0;
        if (i == 0 ||
            fabs(share_at(&thinning->y, turns[i]) - share_at(&thinning->y, previous)) * STRIPS >
                0.25) {
            TRY(keep(thinning, turns[i]));
        }
    }
    return ASSAY_OK;
}

static Status thin_line(Thinning *thinning) {
    const double *y = thinning->series->y;
    Run run = {.strip = NAN};
    for (size_t i = 0; i < thinning->series->count; i++) {
        if (!is_drawn(thinning, i)) {
            continue;
        }
        const double strip = floor(share_at(&thinning->x, i) * STRIPS);
        if (strip != run.strip) {
            TRY(isnan(run.strip) ? ASSAY_OK : keep_run(thinning, run));
            run = (Run){strip, i, i, i, i};
        }
        run.lowest = coordinate(y, i) < coordinate(y, run.lowest) ? i : run.lowest;
        run.highest = coordinate(y, i) > coordinate(y, run.highest) ? i : run.highest;
        run.last = i;
    }
    if (isnan(run.strip)) {
        return ASSAY_OK;
    }
    TRY(keep_run(thinning, run));
    return keep(thinning, run.last);
}

static size_t cell_at(const Share *share, size_t i) {
    const double cell = share_at(share, i) * CLOUD_CELLS;
    return cell <= 0 ? 0 : (size_t)(cell < CLOUD_CELLS ? cell : CLOUD_CELLS - 1);
}

static Status thin_cloud(Thinning *thinning) {
    const size_t count = thinning->series->count;
    const size_t stride = count / LARGEST_WHOLE_CLOUD + 1;
    size_t *seen = NULL;
    NEW(thinning->arena, seen, (size_t)CLOUD_CELLS * CLOUD_CELLS);
    for (size_t i = 0; i < count; i++) {
        if (is_drawn(thinning, i)) {
            size_t *left = &seen[cell_at(&thinning->x, i) * CLOUD_CELLS + cell_at(&thinning->y, i)];
            if (*left == 0) {
                TRY(keep(thinning, i));
                *left = stride;
            }
            --*left;
        }
    }
    return ASSAY_OK;
}

Status thin_series(Arena *arena, const Series *series, const Axis *x, const Axis *y,
                   Selection *kept) {
    const size_t count = series->count;
    const bool is_line = series->mark == MARK_LINE || series->mark == MARK_TRACE;
    const bool is_cloud = series->mark == MARK_POINTS && series->low == NULL;
    *kept = (Selection){.count = count};
    if (!(is_line && count > LONGEST_WHOLE_LINE) && !(is_cloud && count > LARGEST_WHOLE_CLOUD)) {
        return ASSAY_OK;
    }
    Thinning thinning = {.arena = arena,
                         .series = series,
                         .x = share_of(series->x, count, x),
                         .y = share_of(series->y, count, y)};
    TRY(is_line ? thin_line(&thinning) : thin_cloud(&thinning));
    *kept = thinning.kept;
    return ASSAY_OK;
}
