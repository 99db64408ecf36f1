/* Fitting an axis to its data, and choosing round ticks. */
#include "report/plot/scale.h"

#include "report/plot/lettering.h"
#include "report/style.h"
#include <math.h>
#include <stdio.h>

enum { TICK_SPACING = 40, UPRIGHT_TICK_SPACING = 30, LABEL_GAP = 14, FARTHEST_PIXEL = 500000 };

static const double padding = 0.04; /* of the data's range, at each end */
static const double largest = 1e305;
static const double least_range = 1e-300;
static const double noise = 1e-12;
static const double slack = 1e-6; /* of a step, for a tick at the very end */

bool axis_can_show(const Axis *axis, double value) {
    return isfinite(value) && (!axis->is_logarithmic || value > 0);
}

void extent_include(Extent *extent, const Axis *axis, double value) {
    if (axis_can_show(axis, value)) {
        extent->least = fmin(extent->least, value);
        extent->most = fmax(extent->most, value);
    }
}

static double straighten(const Axis *axis, double value) {
    const double bounded = fmax(-largest, fmin(value, largest));
    return axis->is_logarithmic ? log10(fmax(bounded, 1 / largest)) : bounded;
}

static double unstraighten(const Axis *axis, double value) {
    return axis->is_logarithmic ? pow(10, fmax(-307, fmin(value, 307))) : value;
}

static bool are_alike(double a, double b) {
    return fabs(b - a) <= fmax(least_range, noise * fabs(a));
}

/* For data that are all alike. */
static double room_around(const Axis *axis, double value) {
    if (*style_unit(axis->style) != '\0' && !axis->is_logarithmic && fabs(value) <= 1) {
        return 0.01;
    }
    const double room = fabs(value) > least_range / noise ? fabs(value) / 10 : 1;
    return axis->is_whole && !axis->is_logarithmic ? fmax(room, 0.5) : room;
}

Scale scale_fit(const Axis *axis, Extent extent) {
    if (axis->names != NULL) {
        return (Scale){.axis = axis, .first = -0.5, .last = (double)axis->name_count - 0.5};
    }
    const bool is_fixed = !are_alike(axis->minimum, axis->maximum);
    const bool has_minimum = is_fixed && axis_can_show(axis, axis->minimum);
    const bool has_maximum = is_fixed && axis_can_show(axis, axis->maximum);
    extent_include(&extent, axis, has_minimum ? axis->minimum : NAN);
    extent_include(&extent, axis, has_maximum ? axis->maximum : NAN);
    const bool is_empty = extent.least > extent.most;
    double first = is_empty ? 0 : straighten(axis, has_minimum ? axis->minimum : extent.least);
    double last = is_empty ? 1 : straighten(axis, has_maximum ? axis->maximum : extent.most);
    if (are_alike(first, last)) {
        const double room = room_around(axis, first);
        const bool is_share =
            axis->style == STYLE_PERCENT && !axis->is_logarithmic && first >= 0 && first <= 1;
        first = is_share ? fmax(first - room, 0) : first - room;
        last = is_share ? fmin(last + room, 1) : last + room;
    }
    const double room = padding * (last - first);
    first -= has_minimum || (extent.stands_on_zero && extent.least == 0) ? 0 : room;
    last += has_maximum ? 0 : room;
    return (Scale){.axis = axis,
                   .first = unstraighten(axis, first),
                   .last = unstraighten(axis, last),
                   .counts_from_one = axis->is_whole && ceil(extent.least) == 1};
}

double scale_pixel(const Scale *scale, double value) {
    if (isnan(value)) {
        return NAN;
    }
    const double first = straighten(scale->axis, scale->first);
    const double share =
        (straighten(scale->axis, value) - first) / (straighten(scale->axis, scale->last) - first);
    const double pixel = scale->start + share * (scale->end - scale->start);
    return fmax(-FARTHEST_PIXEL, fmin(pixel, FARTHEST_PIXEL));
}

bool scale_holds(const Scale *scale, double pixel) {
    return pixel >= fmin(scale->start, scale->end) - 0.5 &&
           pixel <= fmax(scale->start, scale->end) + 0.5;
}

static int decade_of(double value) {
    return (int)floor(log10(value) + noise);
}

/* `step` gives the last digit that matters, and `magnitude` the greatest size among its fellows. */
static void add_tick(Scale *scale, double value, double step, double magnitude) {
    if (scale->tick_count == MAX_TICKS) {
        return;
    }
    const double factor = *style_unit(scale->axis->style) != '\0' ? 100 : 1;
    const double size = fabs(value * factor);
    const int place = decade_of(step * factor);
    NumberText digits = number_fixed(size, place < 0 ? -place : 0);
    if (magnitude * factor >= 1e9 || magnitude * factor < 1e-4) {
        digits = number_rounded(size, size > 0 ? decade_of(size) - place + 1 : 1);
    } else if (place >= 0) {
        digits = number_count((size_t)round(size));
    }
    Tick *tick = &scale->ticks[scale->tick_count++];
    tick->value = value;
    snprintf(tick->label.text, sizeof tick->label.text, "%s%.30s%s", value < 0 ? "\u2212" : "",
             digits.text, scale->axis->style == STYLE_PERCENT ? "%" : "");
}

/* The least of 1, 2 and 5 times a power of ten that is not below `rough`. */
static double round_step(double rough) {
    const double power = pow(10, decade_of(rough));
    const double ratio = rough / power - slack;
    if (ratio <= 2) {
        return ratio <= 1 ? power : 2 * power;
    }
    return ratio <= 5 ? 5 * power : 10 * power;
}

static void add_even_ticks(Scale *scale, double least, double most, double intervals) {
    const double step = fmax(round_step((most - least) / intervals), scale->axis->is_whole ? 1 : 0);
    const bool starts_at_one = scale->counts_from_one && step > 2;
    const double first = fmax(ceil(least / step - slack), scale->counts_from_one ? 1 : -INFINITY);
    if (starts_at_one) {
        add_tick(scale, 1, 1, 1);
    }
    const double count = floor(most / step + slack) - first + 1;
    for (int i = 0; i < count && i < MAX_TICKS; i++) {
        add_tick(scale, (first + i) * step, step, fmax(fabs(least), fabs(most)));
    }
}

static void add_logarithmic_ticks(Scale *scale, double least, double most, double intervals) {
    static const double multiples[] = {1, 2, 5};
    const double decades = log10(most) - log10(least);
    const size_t multiple_count = decades * 3 <= intervals ? COUNT_OF(multiples) : 1;
    const int stride = (int)round_step(fmax(1, decades / intervals));
    for (int decade = decade_of(least); decade <= decade_of(most); decade++) {
        const double power = pow(10, decade);
        for (size_t i = 0; i < multiple_count && decade % stride == 0; i++) {
            const double value = multiples[i] * power;
            if (value >= least * (1 - slack) && value <= most * (1 + slack) &&
                (value >= 1 || !scale->axis->is_whole)) {
                add_tick(scale, value, power, value);
            }
        }
    }
}

static bool labels_have_room(const Scale *scale, double length) {
    Scale laid = *scale;
    laid.start = 0;
    laid.end = length;
    for (size_t i = 1; i < scale->tick_count; i++) {
        const Tick *pair = &scale->ticks[i - 1];
        const double needed = text_extent(pair[0].label.text, SMALL_TEXT_SIZE) / 2 +
                              text_extent(pair[1].label.text, SMALL_TEXT_SIZE) / 2 + LABEL_GAP;
        if (fabs(scale_pixel(&laid, pair[1].value) - scale_pixel(&laid, pair[0].value)) < needed) {
            return false;
        }
    }
    return true;
}

void scale_choose_ticks(Scale *scale, double length, bool is_horizontal) {
    const double least = fmin(scale->first, scale->last);
    const double most = fmax(scale->first, scale->last);
    const double spacing = is_horizontal ? TICK_SPACING : UPRIGHT_TICK_SPACING;
    const int most_intervals = (int)fmax(2, fmin(length / spacing, 9));
    for (int intervals = most_intervals; intervals > 0 && scale->axis->names == NULL; intervals--) {
        scale->tick_count = 0;
        if (scale->axis->is_logarithmic && most / least >= 10) {
            add_logarithmic_ticks(scale, least, most, intervals);
        } else {
            add_even_ticks(scale, least, most, intervals);
        }
        if (!is_horizontal || labels_have_room(scale, length)) {
            return;
        }
    }
}
