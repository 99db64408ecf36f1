/* Labels inside the frame. Each takes the best free place beside its mark, or is left to hover. */
#include "report/plot/chart.h"

enum { GRAIN = 2, LABEL_HEIGHT = 13, LABEL_GAP = 3 };

/* What covers a spot. A label may hide a piece of a line if it must, but nothing solid. */
typedef enum Cover { COVER_NONE, COVER_LINE, COVER_SOLID } Cover;

/* The frame, in squares of GRAIN pixels. */
typedef struct Occupancy {
    Box frame;
    size_t columns;
    uint8_t *covers;
} Occupancy;

/* Raises the cover under a box to at least `cover`, and returns the most that it was. */
static Cover cover_box(const Occupancy *room, Box box, Cover cover) {
    const Box frame = room->frame;
    const double left = fmax(fmin(box.left, box.right), frame.left) - frame.left;
    const double right = fmin(fmax(box.left, box.right), frame.right) - frame.left;
    const double top = fmax(fmin(box.top, box.bottom), frame.top) - frame.top;
    const double bottom = fmin(fmax(box.top, box.bottom), frame.bottom) - frame.top;
    Cover most = COVER_NONE;
    if (left > right || top > bottom) {
        return most;
    }
    for (size_t row = (size_t)top / GRAIN; row <= (size_t)bottom / GRAIN; row++) {
        for (size_t column = (size_t)left / GRAIN; column <= (size_t)right / GRAIN; column++) {
            uint8_t *spot = &room->covers[row * room->columns + column];
            most = *spot > most ? *spot : most;
            *spot = *spot > cover ? *spot : (uint8_t)cover;
        }
    }
    return most;
}

static Box box_around(Point middle, double half_width, double half_height) {
    return (Box){middle.x - half_width, middle.y - half_height, middle.x + half_width,
                 middle.y + half_height};
}

static void cover_segment(const Occupancy *room, Point from, Point to, Cover cover) {
    const double length = hypot(to.x - from.x, to.y - from.y);
    for (int step = 0; step * GRAIN < length; step++) {
        const double share = step * GRAIN / length;
        const Point at = {from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)};
        cover_box(room, box_around(at, 0.5, 0.5), cover);
    }
}

static void cover_series(const Occupancy *room, const Chart *chart, const Series *series) {
    Point previous = {NAN, NAN};
    for (size_t i = 0; i < series->count; i++) {
        const Point at = mark_place(chart, series, i);
        Point ends[2];
        if (isnan(at.x) || isnan(at.y)) {
            continue;
        }
        if (is_line(series)) {
            cover_segment(room, previous, at,
                          series->emphasis == EMPHASIS_REFERENCE ? COVER_LINE : COVER_SOLID);
        } else if (is_rule(series)) {
            cover_segment(room, at, rule_end(chart, series, at), COVER_LINE);
        } else if (mark_interval(chart, series, i, ends)) {
            cover_segment(room, ends[0], ends[1], COVER_SOLID);
        }
        if (series->mark == MARK_BARS) {
            cover_box(room, mark_box(chart, series, i), COVER_SOLID);
        } else if (series->mark == MARK_POINTS || series->mark == MARK_TRACE) {
            cover_box(room, box_around(at, mark_radius(series), mark_radius(series)), COVER_SOLID);
        }
        previous = at;
    }
}

static bool is_free(const Occupancy *room, Box box, Cover allowed) {
    const Box frame = room->frame;
    return box.left > frame.left && box.right < frame.right && box.top > frame.top &&
           box.bottom < frame.bottom && cover_box(room, box, COVER_NONE) <= allowed;
}

/* A label lies against one side or corner of `mark`. */
static bool place_beside(const Occupancy *room, Buffer *svg, Box mark, Cover allowed, Label label) {
    static const Point sides[] = {{1, 0}, {-1, 0}, {0, -1},  {0, 1},
                                  {1, 1}, {1, -1}, {-1, -1}, {-1, 1}};
    const Point half = {text_extent(label.text, SMALL_TEXT_SIZE) / 2, LABEL_HEIGHT / 2.0};
    for (const Point *side = sides; side < sides + COUNT_OF(sides); side++) {
        const double gap = side->x != 0 && side->y != 0 ? GRAIN : LABEL_GAP;
        const Point middle = {(mark.left + mark.right) / 2 +
                                  side->x * (fabs(mark.right - mark.left) / 2 + gap + half.x),
                              (mark.top + mark.bottom) / 2 +
                                  side->y * (fabs(mark.bottom - mark.top) / 2 + gap + half.y)};
        const Box box = box_around(middle, half.x, half.y);
        if (!is_free(room, box, allowed)) {
            continue;
        }
        if (cover_box(room, box, COVER_SOLID) != COVER_NONE) {
            start_box(svg, box);
            buffer_add(svg, " class=\"ground\" fill=\"#fff\" fill-opacity=\"0.8\"/>");
        }
        label.at = (Point){middle.x - side->x * half.x, middle.y};
        label.anchor = (Anchor)(ANCHOR_MIDDLE - (int)side->x);
        draw_label(svg, label);
        return true;
    }
    return false;
}

/* A rule's label may slide along it. */
static bool place_label(const Occupancy *room, const Chart *chart, const Series *series, size_t i,
                        Cover allowed, Label label) {
    const Point at = mark_place(chart, series, i);
    Buffer *svg = chart->sheet.svg;
    if (!is_rule(series)) {
        const double radius = mark_radius(series);
        return place_beside(room, svg, box_around(at, radius, radius), allowed, label);
    }
    const Point end = rule_end(chart, series, at);
    const double length = hypot(end.x - at.x, end.y - at.y);
    for (int step = LABEL_HEIGHT / 2 + LABEL_GAP; step < length; step += LABEL_HEIGHT) {
        const Point along = {at.x + step / length * (end.x - at.x),
                             at.y + step / length * (end.y - at.y)};
        if (place_beside(room, svg, box_around(along, 1, 1), allowed, label)) {
            return true;
        }
    }
    return false;
}

static void draw_cell_label(const Chart *chart, const Series *series, size_t i, Label label) {
    const Box cell = mark_box(chart, series, i);
    const bool is_dark = cell_shade(series, i) > 0.65;
    if (text_extent(label.text, SMALL_TEXT_SIZE) < fabs(cell.right - cell.left) + 1) {
        label.at = mark_place(chart, series, i);
        label.anchor = ANCHOR_MIDDLE;
        buffer_add(chart->sheet.svg, is_dark ? "<g class=\"ground\" fill=\"#fff\">" : "");
        draw_label(chart->sheet.svg, label);
        buffer_add(chart->sheet.svg, is_dark ? "</g>" : "");
    }
}

static Status draw_series_labels(const Occupancy *room, const Chart *chart, const Series *series) {
    const char **shorts = NULL;
    TRY(short_names(chart->sheet.arena, series->labels, series->count, &shorts));
    for (size_t i = 0; i < series->count; i++) {
        const Label label = {.text = shorts[i], .whole = series->labels[i]};
        if (*label.text == '\0' || !frame_holds(chart, mark_place(chart, series, i))) {
            continue;
        }
        if (series->mark == MARK_CELLS) {
            draw_cell_label(chart, series, i, label);
        } else if (!place_label(room, chart, series, i, COVER_NONE, label)) {
            place_label(room, chart, series, i, COVER_LINE, label);
        }
    }
    return ASSAY_OK;
}

static Status survey(const Chart *chart, Occupancy *room) {
    const Box frame = chart->frame;
    *room = (Occupancy){.frame = frame, .columns = (size_t)(frame.right - frame.left) / GRAIN + 1};
    NEW(chart->sheet.arena, room->covers,
        room->columns * ((size_t)(frame.bottom - frame.top) / GRAIN + 1));
    for (size_t i = 0; i < chart->figure->series_count; i++) {
        cover_series(room, chart, &chart->figure->series[i]);
    }
    return ASSAY_OK;
}

Status labels_draw(const Chart *chart) {
    static const Emphasis order[] = {EMPHASIS_STRONG, EMPHASIS_USUAL, EMPHASIS_REFERENCE};
    Occupancy room = {0};
    for (size_t turn = 0; turn < COUNT_OF(order); turn++) {
        for (size_t i = 0; i < chart->figure->series_count; i++) {
            const Series *series = &chart->figure->series[i];
            if (series->emphasis != order[turn] || !series->prints_labels ||
                series->labels == NULL) {
                continue;
            }
            if (room.covers == NULL && series->mark != MARK_CELLS) {
                TRY(survey(chart, &room));
            }
            buffer_format(chart->sheet.svg,
                          "<g class=\"labels\" data-series=\"%zu\" font-size=\"%d\">\n", i,
                          SMALL_TEXT_SIZE);
            TRY(draw_series_labels(&room, chart, series));
            buffer_add(chart->sheet.svg, "</g>\n");
        }
    }
    return ASSAY_OK;
}
