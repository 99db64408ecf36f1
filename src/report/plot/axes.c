/* A chart's grid, frame, ticks and the text along its axes. */
#include "report/plot/chart.h"

static bool is_table(const Chart *chart) {
    return chart->below.names != NULL && chart->beside.names != NULL;
}

static bool has_lanes(const Chart *chart) {
    for (size_t i = 0; i < chart->figure->series_count; i++) {
        if (chart->lanes[i].count > 1) {
            return true;
        }
    }
    return false;
}

static size_t stop_count(const Scale *scale) {
    return scale->axis->names != NULL ? scale->axis->name_count : scale->tick_count;
}

static double stop_value(const Scale *scale, size_t i) {
    return scale->axis->names != NULL ? (double)i : scale->ticks[i].value;
}

/* A line leads from each name to its marks, or parts it from the next where it has several. */
static double grid_pixel(const Scale *scale, size_t i, bool parts_names) {
    const bool is_between = parts_names && scale->axis->names != NULL;
    return scale_pixel(scale, stop_value(scale, i) + (is_between ? 0.5 : 0));
}

/* Every second category is shaded, to show which lanes belong together. */
static void draw_stripes(const Chart *chart) {
    const bool are_rows = chart->beside.names != NULL;
    const Scale *scale = are_rows ? &chart->y : &chart->x;
    const Box frame = chart->frame;
    for (size_t i = 1; i < scale->axis->name_count; i += 2) {
        const double from = grid_pixel(scale, i - 1, true);
        const double to = grid_pixel(scale, i, true);
        start_box(chart->sheet.svg, are_rows ? (Box){frame.left, from, frame.right, to}
                                             : (Box){from, frame.top, to, frame.bottom});
        buffer_add(chart->sheet.svg, " fill-opacity=\"0.045\"/>\n");
    }
}

void grid_draw(const Chart *chart) {
    Buffer *svg = chart->sheet.svg;
    const Box frame = chart->frame;
    const bool parts_names = is_table(chart) || has_lanes(chart);
    if (has_lanes(chart)) {
        draw_stripes(chart);
    }
    buffer_add(svg, "<path class=\"grid\" fill=\"none\" stroke=\"#e8e8e8\" d=\"");
    for (size_t i = 0; i < stop_count(&chart->x); i++) {
        const double x = grid_pixel(&chart->x, i, parts_names);
        path_rule(svg, (Point){x, frame.top}, (Point){x, frame.bottom});
    }
    for (size_t i = 0; i < stop_count(&chart->y); i++) {
        const double y = grid_pixel(&chart->y, i, parts_names);
        path_rule(svg, (Point){frame.left, y}, (Point){frame.right, y});
    }
    buffer_add(svg, "\"/>\n<g fill=\"none\" stroke=\"currentColor\" stroke-opacity=\"0.55\" "
                    "stroke-width=\"0.8\">");
    start_box(svg, frame);
    buffer_add(svg, " class=\"frame\"/><path d=\"");
    for (size_t i = 0; i < stop_count(&chart->x); i++) {
        const double x = grid_pixel(&chart->x, i, false);
        path_rule(svg, (Point){x, frame.bottom}, (Point){x, frame.bottom + TICK_LENGTH});
    }
    for (size_t i = 0; i < stop_count(&chart->y); i++) {
        const double y = grid_pixel(&chart->y, i, false);
        path_rule(svg, (Point){frame.left - TICK_LENGTH, y}, (Point){frame.left, y});
    }
    buffer_add(svg, "\"/></g>\n");
}

static Label stop_label(const Scale *scale, const Margin *margin, size_t i, Anchor anchor) {
    if (margin->names != NULL) {
        return (Label){.text = margin->names[i], .whole = scale->axis->names[i], .anchor = anchor};
    }
    return (Label){.text = scale->ticks[i].label.text, .anchor = anchor};
}

static void draw_stop_labels(const Chart *chart) {
    Buffer *svg = chart->sheet.svg;
    const Box frame = chart->frame;
    const bool is_slanted = chart->below.is_slanted;
    const double drop = TICK_LABEL_GAP + SMALL_TEXT_SIZE / 2.0;
    for (size_t i = 0; i < stop_count(&chart->x); i++) {
        Label label =
            stop_label(&chart->x, &chart->below, i, is_slanted ? ANCHOR_END : ANCHOR_MIDDLE);
        label.at = (Point){grid_pixel(&chart->x, i, false),
                           frame.bottom + (is_slanted ? TICK_LABEL_GAP + 2 : drop)};
        label.turn = is_slanted ? -45 : 0;
        draw_label(svg, label);
        if (chart->below.names == NULL && frame.bottom - frame.top > TALL_FRAME) {
            label.at.y = frame.top - drop + TICK_LENGTH;
            draw_label(svg, label);
        }
    }
    for (size_t i = 0; i < stop_count(&chart->y); i++) {
        Label label = stop_label(&chart->y, &chart->beside, i, ANCHOR_END);
        label.at = (Point){frame.left - TICK_LABEL_GAP, grid_pixel(&chart->y, i, false)};
        draw_label(svg, label);
    }
}

void axes_draw(const Chart *chart) {
    Buffer *svg = chart->sheet.svg;
    const Box frame = chart->frame;
    buffer_format(svg, "<g class=\"ticks\" font-size=\"%d\">\n", SMALL_TEXT_SIZE);
    draw_stop_labels(chart);
    buffer_add(svg, "</g>\n<g class=\"axis-labels\">\n");
    const TextList below = chart->below.label;
    for (size_t i = 0; i < below.count; i++) {
        const double drop = chart->below.depth + AXIS_LABEL_GAP + ((double)i + 0.5) * LINE_HEIGHT;
        draw_label(svg, (Label){.text = below.items[i],
                                .at = {(frame.left + frame.right) / 2, frame.bottom + drop},
                                .anchor = ANCHOR_MIDDLE});
    }
    const TextList beside = chart->beside.label;
    for (size_t i = 0; i < beside.count; i++) {
        const double lines = (double)(beside.count - i) - 0.5;
        const double x = frame.left - chart->beside.depth - AXIS_LABEL_GAP - lines * LINE_HEIGHT;
        draw_label(svg, (Label){.text = beside.items[i],
                                .at = {x, (frame.top + frame.bottom) / 2},
                                .anchor = ANCHOR_MIDDLE,
                                .turn = -90});
    }
    buffer_add(svg, "</g>\n");
}
