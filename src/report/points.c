/* Gathering estimates, one at a time, into a series of a figure. */
#include "report/points.h"

#include <math.h>

#include "base/text.h"

enum { WIDE_RATIO = 20 };

Status points_open(Arena *arena, size_t capacity, Points *points) {
    points->count = 0;
    NEW(arena, points->places, capacity);
    NEW(arena, points->values, capacity);
    NEW(arena, points->lows, capacity);
    NEW(arena, points->highs, capacity);
    points->labels = (const char **)arena_allocate(arena, capacity, sizeof *points->labels);
    return allocated((const void *)points->labels);
}

void points_add(Points *points, double place, Estimate estimate, const char *label) {
    const size_t last = points->count++;
    points->places[last] = place;
    points->values[last] = estimate.value;
    points->lows[last] = estimate.low;
    points->highs[last] = estimate.high;
    points->labels[last] = label;
}

void points_add_value(Points *points, double place, double value, const char *label) {
    points_add(points, place, (Estimate){.value = value, .low = NAN, .high = NAN}, label);
}

void points_draw(Points *points, Figure *figure, Series look) {
    look.count = points->count;
    look.x = look.spans_x ? points->values : points->places;
    look.y = look.spans_x ? points->places : points->values;
    for (size_t i = 0; i < points->count; i++) {
        if (!isnan(points->lows[i])) {
            look.low = points->lows;
            look.high = points->highs;
        }
        if (points->labels[i] != NULL) {
            look.labels = points->labels;
        }
    }
    if (points->count > 0) {
        figure_add(figure, &look);
    }
    points->count = 0;
}

Axis axis_for_values(const char *label, const double *values, size_t count) {
    double least = INFINITY;
    double most = -INFINITY;
    bool is_whole = true;
    for (size_t i = 0; i < count; i++) {
        least = fmin(least, values[i]);
        most = fmax(most, values[i]);
        is_whole &= values[i] == floor(values[i]);
    }
    size_t crowded = 0; /* into the lowest quarter of a linear axis */
    for (size_t i = 0; i < count; i++) {
        crowded += values[i] < least + (most - least) / 4;
    }
    return (Axis){.label = label,
                  .is_whole = is_whole,
                  .is_logarithmic =
                      least > 0 && most >= WIDE_RATIO * least && 2 * crowded >= count};
}

Axis axis_for_settings(const char *label, const char *const *names, double *places, size_t count) {
    bool are_numbers = true;
    for (size_t i = 0; i < count; i++) {
        are_numbers &= isfinite(places[i]) != 0;
    }
    if (are_numbers) {
        return axis_for_values(label, places, count);
    }
    for (size_t i = 0; i < count; i++) {
        places[i] = (double)i;
    }
    return (Axis){.label = label, .names = names, .name_count = count};
}

const char *model_on_dataset(Arena *arena, const char *model, const char *dataset) {
    return text_equal(model, dataset) ? model : arena_format(arena, "%s on %s", model, dataset);
}
