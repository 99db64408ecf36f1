/* Laying a chart out: the frame is sized for its data, and the sheet grows around it to hold the
 * text. */
#include "report/plot/chart.h"

#include <math.h>
#include <string.h>

enum {
    FRAME_WIDTH = 520,
    NARROW_FRAME_WIDTH = 420, /* beside names */
    FRAME_HEIGHT = 320,
    SQUARE_SIDE = 400,
    MIN_ROW = 16,
    ROOMY_ROW = 30,
    MIN_COLUMN = 19, /* at which slanted names stay apart */
    LANE_WIDTH = 9,
    ROOMY_CELL = 110,
    MAX_LANES = 8,
    MIN_SHEET_WIDTH = 400,
    MIN_FRAME_WIDTH = 190,
    MIN_FRAME_HEIGHT = 220, /* on paper, of an axis of values */
    FITTING_PASSES = 4
};

static double bar_spacing(const Figure *figure, const Series *series) {
    double least = INFINITY;
    for (size_t i = 1; i < series->count && !bars_lie_flat(figure) && figure->x.names == NULL;
         i++) {
        const double gap = fabs(series->x[i] - series->x[i - 1]);
        least = gap > 0 && gap < least ? gap : least;
    }
    return isfinite(least) ? least : 1;
}

static Extent extent_along(const Figure *figure, const Axis *axis) {
    const bool is_x = axis == &figure->x;
    Extent extent = {.least = INFINITY, .most = -INFINITY};
    for (size_t index = 0; index < figure->series_count; index++) {
        const Series *series = &figure->series[index];
        const bool is_spanned = spans_x(figure, series) == is_x;
        const bool is_bars = series->mark == MARK_BARS;
        const double half = is_bars && !is_spanned ? bar_spacing(figure, series) / 2 : 0;
        const double *values = is_x ? series->x : series->y;
        for (size_t i = 0; i < series->count && (is_spanned || !is_rule(series)); i++) {
            if (!is_rule(series) && !(axis_can_show(&figure->x, series->x[i]) &&
                                      axis_can_show(&figure->y, series->y[i]))) {
                continue;
            }
            extent_include(&extent, axis, values[i] - half);
            extent_include(&extent, axis, values[i] + half);
            if (is_spanned && series->low != NULL) {
                extent_include(&extent, axis, series->low[i]);
                extent_include(&extent, axis, series->high[i]);
            }
        }
        if (is_bars && is_spanned) {
            extent_include(&extent, axis, 0);
            extent.stands_on_zero = true;
        }
    }
    return extent;
}

static bool takes_lane(const Series *series, Mark mark) {
    return series->mark == mark &&
           (mark == MARK_BARS || series->low != NULL || series->emphasis == EMPHASIS_USUAL);
}

/* Takes the first lane that is free in all of the series' categories; `taken` has a bit for each.
 */
static size_t claim_lane(const Axis *axis, const double *places, size_t count, uint32_t *taken) {
    uint32_t busy = 0;
    for (size_t i = 0; i < count; i++) {
        busy |=
            places[i] >= 0 && places[i] < (double)axis->name_count ? taken[(size_t)places[i]] : 0;
    }
    size_t lane = 0;
    while (lane < MAX_LANES && (busy >> lane & 1U) != 0) {
        lane++;
    }
    for (size_t i = 0; i < count; i++) {
        if (places[i] >= 0 && places[i] < (double)axis->name_count) {
            taken[(size_t)places[i]] |= 1U << lane;
        }
    }
    return lane;
}

/* Too many points for lanes share one, as a strip. */
static Status assign_lanes(Chart *chart, Mark mark, size_t *most_lanes) {
    const Figure *figure = chart->figure;
    const Axis *axis = figure->y.names != NULL ? &figure->y : &figure->x;
    uint32_t *taken = NULL;
    NEW(chart->sheet.arena, taken, axis->name_count);
    size_t count = 0;
    for (size_t i = 0; i < figure->series_count; i++) {
        const Series *series = &figure->series[i];
        if (takes_lane(series, mark)) {
            const double *places = axis == &figure->y ? series->y : series->x;
            const size_t lane = mark == MARK_BARS && axis->names == NULL
                                    ? count
                                    : claim_lane(axis, places, series->count, taken);
            chart->lanes[i] = (Lane){.index = lane, .spacing = bar_spacing(figure, series)};
            count = lane < count ? count : lane + 1;
        }
    }
    const bool is_strip = mark != MARK_BARS && count > MAX_LANES;
    for (size_t i = 0; i < figure->series_count; i++) {
        if (takes_lane(&figure->series[i], mark)) {
            chart->lanes[i].count = is_strip ? 1 : count;
        }
    }
    *most_lanes = !is_strip && count > *most_lanes ? count : *most_lanes;
    return ASSAY_OK;
}

static double category_room(const Axis *axis, size_t lanes, double least, double roomy,
                            double total) {
    const double count = (double)axis->name_count;
    const double needed =
        fmax(least, (double)lanes * LANE_WIDTH + (lanes > 1 ? LANE_WIDTH + 2 : 0));
    return count * fmax(needed, fmin(roomy, floor(total / count)));
}

static Point frame_size(const Chart *chart, size_t lanes) {
    const Axis *x = &chart->figure->x;
    const Axis *y = &chart->figure->y;
    if (x->names != NULL && y->names != NULL) {
        return (Point){category_room(x, 1, MIN_COLUMN, ROOMY_CELL, SQUARE_SIDE),
                       category_room(y, 1, MIN_COLUMN, ROOMY_CELL, SQUARE_SIDE)};
    }
    if (y->names != NULL) {
        return (Point){NARROW_FRAME_WIDTH,
                       category_room(y, lanes, MIN_ROW, ROOMY_ROW, SQUARE_SIDE)};
    }
    if (x->names != NULL) {
        return (Point){category_room(x, lanes, MIN_COLUMN, FRAME_WIDTH, FRAME_WIDTH), FRAME_HEIGHT};
    }
    const bool is_square = chart->x.first == chart->y.first && chart->x.last == chart->y.last;
    return is_square ? (Point){SQUARE_SIDE, SQUARE_SIDE} : (Point){FRAME_WIDTH, FRAME_HEIGHT};
}

/* Differences of fractions are ticked without their unit, so the label has to give it. */
static Status wrap_axis_label(Arena *arena, const Axis *axis, double room, TextList *lines) {
    const char *label = axis->label;
    if (axis->style == STYLE_POINTS && label != NULL && strstr(label, "points") == NULL) {
        const size_t length = strlen(label);
        TRY(allocated(label = length > 0 && label[length - 1] == ')'
                                  ? arena_format(arena, "%.*s; in points)", (int)length - 1, label)
                                  : arena_format(arena, "%s (points)", label)));
    }
    return wrap_lines(arena, label, TEXT_SIZE, room, lines);
}

static double widest_tick(const Scale *scale) {
    double widest = 0;
    for (size_t i = 0; i < scale->tick_count; i++) {
        widest = fmax(widest, text_extent(scale->ticks[i].label.text, SMALL_TEXT_SIZE));
    }
    return widest;
}

static Status measure_margin(Arena *arena, Scale *scale, double length, bool is_below,
                             Margin *margin) {
    const Axis *axis = scale->axis;
    scale_choose_ticks(scale, length, is_below);
    double widest = widest_tick(scale);
    if (axis->names != NULL) {
        TRY(short_names(arena, axis->names, axis->name_count, &margin->names));
        widest = widest_extent(margin->names, axis->name_count, SMALL_TEXT_SIZE);
        margin->is_slanted = is_below && widest + TICK_LENGTH > length / (double)axis->name_count;
    }
    const double height = SMALL_TEXT_SIZE + (margin->is_slanted ? widest * M_SQRT1_2 : 0);
    margin->depth = TICK_LABEL_GAP + (is_below ? height : widest);
    /* A column of names needs no label so much as to have it broken over a short frame. */
    const bool is_cramped = !is_below && axis->names != NULL && axis->label != NULL &&
                            text_extent(axis->label, TEXT_SIZE) > 2 * length;
    return is_cramped ? ASSAY_OK : wrap_axis_label(arena, axis, length + MARGIN, &margin->label);
}

static double margin_depth(const Margin *margin) {
    const size_t lines = margin->label.count;
    return margin->depth + (lines > 0 ? AXIS_LABEL_GAP + (double)lines * LINE_HEIGHT : 0);
}

/* How far the text below the frame reaches to the left of it. */
static double overhang(const Chart *chart, double width) {
    double overhang = widest_tick(&chart->x) / 2;
    const size_t count = chart->below.is_slanted ? chart->figure->x.name_count : 0;
    for (size_t i = 0; i < count; i++) {
        overhang = fmax(overhang, text_extent(chart->below.names[i], SMALL_TEXT_SIZE) * M_SQRT1_2 -
                                      ((double)i + 0.5) * width / (double)count);
    }
    return overhang;
}

/* Dashes may back up colours only where they mean nothing else. */
static bool may_vary_dashes(const Figure *figure) {
    for (size_t i = 0; i < figure->series_count; i++) {
        const Series *series = &figure->series[i];
        if (series->is_dashed && series->emphasis == EMPHASIS_USUAL && !is_rule(series)) {
            return false;
        }
    }
    return true;
}

static double frame_left(const Chart *chart, Point size) {
    return ceil(MARGIN + fmax(margin_depth(&chart->beside), overhang(chart, size.x)));
}

static double sheet_width(const Chart *chart, Point size) {
    return frame_left(chart, size) + size.x + MARGIN + widest_tick(&chart->x) / 2;
}

static Status measure_margins(Chart *chart, Point size) {
    chart->below = chart->beside = (Margin){0};
    TRY(measure_margin(chart->sheet.arena, &chart->x, size.x, true, &chart->below));
    return measure_margin(chart->sheet.arena, &chart->y, size.y, false, &chart->beside);
}

/* Text keeps its size, and the frame takes the room that is left. The ticks and the lines of the
 * labels change with it, so this is repeated. */
static Status fit_to_paper(Chart *chart, size_t lanes, Point *size) {
    const Figure *figure = chart->figure;
    const Point natural = *size;
    const double least = figure->x.names == NULL
                             ? MIN_FRAME_WIDTH
                             : category_room(&figure->x, lanes, MIN_COLUMN, 0, 0);
    for (size_t pass = 0; pass < FITTING_PASSES; pass++) {
        const double spare = chart->sheet.paper->width - sheet_width(chart, *size);
        if (pass > 0 && spare >= 0) {
            break;
        }
        size->x = fmax(least, floor(size->x + spare));
        if (figure->y.names == NULL || figure->x.names != NULL) {
            const double rows = figure->y.names != NULL ? (double)figure->y.name_count * MIN_COLUMN
                                                        : fmin(MIN_FRAME_HEIGHT, size->x);
            size->y = fmax(rows, floor(natural.y * fmin(1, size->x / natural.x)));
        }
        TRY(measure_margins(chart, *size));
    }
    return ASSAY_OK;
}

static Status place_frame(Chart *chart, Point size) {
    const double left = frame_left(chart, size);
    const double right = left + size.x;
    const double least = chart->sheet.paper == NULL ? MIN_SHEET_WIDTH : 0;
    TRY(sheet_set_width(&chart->sheet, fmax(sheet_width(chart, size), least)));
    chart->frame = (Box){.left = left, .right = right};
    double legend_height = 0;
    TRY(legend_lay_out(chart, &legend_height));
    const bool has_upper_ticks = chart->figure->x.names == NULL && size.y > TALL_FRAME;
    chart->frame.top =
        ceil(chart->sheet.top + legend_height + (has_upper_ticks ? LINE_HEIGHT : 0) + 4);
    chart->frame.bottom = chart->frame.top + size.y;
    chart->height = chart->frame.bottom + margin_depth(&chart->below) + MARGIN;
    const bool runs_down = chart->figure->y.names != NULL;
    chart->x.start = left;
    chart->x.end = right;
    chart->y.start = runs_down ? chart->frame.top : chart->frame.bottom;
    chart->y.end = runs_down ? chart->frame.bottom : chart->frame.top;
    return ASSAY_OK;
}

Status chart_lay_out(Chart *chart) {
    const Figure *figure = chart->figure;
    Arena *arena = chart->sheet.arena;
    chart->x = scale_fit(&figure->x, extent_along(figure, &figure->x));
    chart->y = scale_fit(&figure->y, extent_along(figure, &figure->y));
    chart->varies_dashes = may_vary_dashes(figure);
    size_t lanes = 1;
    NEW(arena, chart->lanes, figure->series_count);
    TRY(assign_lanes(chart, MARK_POINTS, &lanes));
    TRY(assign_lanes(chart, MARK_BARS, &lanes));
    Point size = frame_size(chart, lanes);
    TRY(measure_margins(chart, size));
    TRY(chart->sheet.paper == NULL ? ASSAY_OK : fit_to_paper(chart, lanes, &size));
    return place_frame(chart, size);
}
