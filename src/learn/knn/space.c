/* The distance between rows. */
#include "learn/knn/space.h"

#include "base/processor.h"

#include <float.h>
#include <math.h>

/* In units of an axis. They keep every square finite. */
static const double FARTHEST_VALUE = 0x1p200;
static const double MIN_RANGE = 0x1p-200;

enum { LANES = 8 };

static void keep_two_least(double *least, double value) {
    if (value < least[1]) {
        least[1] = fmax(least[0], value);
        least[0] = fmin(least[0], value);
    }
}

/* False if the feature does not vary. */
static bool learn_range(const Column *feature, const int32_t *rows, size_t count, Axis *axis) {
    double low[2] = {INFINITY, INFINITY};
    double negated[2] = {INFINITY, INFINITY};
    for (size_t place = 0; place < count; place++) {
        keep_two_least(low, feature->numbers[rows[place]]);
        keep_two_least(negated, -feature->numbers[rows[place]]);
    }
    if (low[0] >= -negated[0]) {
        return false;
    }
    const double unit = ldexp(1, -ilogb(fmax(-fmin(low[0], negated[0]), DBL_MIN)));
    *axis = (Axis){.feature = feature,
                   .unit = unit,
                   .lowest = {low[0] * unit, low[1] * unit},
                   .highest = {-negated[0] * unit, -negated[1] * unit}};
    return true;
}

Status space_learn(Context *context, const Dataset *dataset, const int32_t *rows, size_t count,
                   Space *space) {
    *space = (Space){.has_avx2 = HAS_AVX2()};
    NEW(context->arena, space->axes, dataset->feature_count);
    for (size_t index = 0; index < dataset->feature_count; index++) {
        const Column *feature = &dataset->features[index];
        TRY(progress_poll(context));
        if (feature->type == COLUMN_NUMERIC) {
            space->count += learn_range(feature, rows, count, &space->axes[space->count]);
        }
    }
    space->numeric_count = space->count;
    NEW_UNSET(context->arena, space->origins, space->count);
    NEW_UNSET(context->arena, space->scales, space->count);
    for (size_t index = 0; index < space->count; index++) {
        space->origins[index] = space->axes[index].lowest[0];
        space->scales[index] = 1 / (space->axes[index].highest[0] - space->origins[index]);
    }
    for (size_t index = 0; index < dataset->feature_count; index++) {
        if (dataset->features[index].type == COLUMN_NOMINAL) {
            space->axes[space->count++] = (Axis){.feature = &dataset->features[index]};
        }
    }
    return ASSAY_OK;
}

/* Column by column, since the values of one row tend to compete for one set of the cache. */
void space_locate(const Space *space, const int32_t *rows, size_t count, double *points) {
    const size_t width = space->count;
    for (size_t index = 0; index < space->numeric_count; index++) {
        const double *numbers = space->axes[index].feature->numbers;
        const double unit = space->axes[index].unit;
        const double *next =
            space->axes[index + (index + 1 < space->numeric_count)].feature->numbers;
        for (size_t place = 0; place < count; place++) {
            __builtin_prefetch(next + rows[place]);
            const double value = numbers[rows[place]] * unit;
            points[place * width + index] =
                fabs(value) > FARTHEST_VALUE ? copysign(FARTHEST_VALUE, value) : value;
        }
    }
    for (size_t index = space->numeric_count; index < width; index++) {
        for (size_t place = 0; place < count; place++) {
            const int32_t code = space->axes[index].feature->codes[rows[place]];
            points[place * width + index] = code == MISSING_CODE ? (double)NAN : code;
        }
    }
}

/* A missing value lies at whichever end of the range is farther from the other value. */
static double gap_to_missing(const Space *space, size_t index, double value, double other) {
    const double known =
        ((isnan(value) ? other : value) - space->origins[index]) * space->scales[index];
    return isnan(known) ? 1 : fmax(known, 1 - known);
}

static double squared_gap(const Space *space, size_t index, const double *point,
                          const double *other) {
    double gap = (point[index] - other[index]) * space->scales[index];
    if (isnan(gap)) {
        gap = gap_to_missing(space, index, point[index], other[index]);
    }
    return gap * gap;
}

/* Over the axes below `end`, which is a multiple of LANES. It is NaN if a value is missing. */
KERNEL double sum_gaps(const Space *space, const double *point, const double *other, size_t end) {
    typedef double Half
        __attribute__((vector_size(LANES / 2 * sizeof(double)), aligned(8), may_alias));
    Half sums[2] = {{0}};
    for (size_t index = 0; index < end; index += LANES) {
        for (size_t half = 0; half < 2; half++) {
            const size_t first = index + half * LANES / 2;
            const Half gaps = (*(const Half *)(point + first) - *(const Half *)(other + first)) *
                              *(const Half *)(space->scales + first);
            sums[half] += gaps * gaps;
        }
    }
    const Half sum = sums[0] + sums[1];
    return (sum[0] + sum[2]) + (sum[1] + sum[3]);
}

WITH_AVX2 static double wide_sum_gaps(const Space *space, const double *point, const double *other,
                                      size_t end) {
    return sum_gaps(space, point, other, end);
}

double space_distance(const Space *space, const double *point, const double *other) {
    size_t done = space->numeric_count - space->numeric_count % LANES;
    double sum = space->has_avx2 ? wide_sum_gaps(space, point, other, done)
                                 : sum_gaps(space, point, other, done);
    if (isnan(sum)) {
        sum = 0;
        done = 0;
    }
    for (; done < space->numeric_count; done++) {
        sum += squared_gap(space, done, point, other);
    }
    size_t mismatches = 0;
    for (size_t index = space->numeric_count; index < space->count; index++) {
        mismatches += point[index] != other[index];
    }
    return sum + (double)mismatches;
}

Rescaling space_without(const Space *space, const double *point, Space *without) {
    Rescaling rescaling = SCALE_KEPT;
    *without = (Space){space->axes,          without->origins, without->scales,
                       space->numeric_count, space->count,     space->has_avx2};
    for (size_t index = 0; index < space->numeric_count; index++) {
        const Axis *axis = &space->axes[index];
        const double least = axis->lowest[point[index] == axis->lowest[0]];
        const double greatest = axis->highest[point[index] == axis->highest[0]];
        if (greatest - least < MIN_RANGE) {
            return SCALE_LOST;
        }
        if (least != axis->lowest[0] || greatest != axis->highest[0]) {
            rescaling = SCALE_CHANGED;
        }
        without->origins[index] = least;
        without->scales[index] = 1 / (greatest - least);
    }
    return rescaling;
}
