/* The legend: columns above the frame, where it can cover no data. */
#include "report/plot/chart.h"

#include <math.h>

enum {
    MAX_ENTRIES = 24,
    LINE_KEY_WIDTH = 22,
    SPOT_KEY_WIDTH = 14,
    KEY_GAP = 4,
    COLUMN_GAP = 12,
    GAP_BELOW = 6
};

static bool is_listed(const Series *const *listed, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++) {
        if (text_equal(listed[i]->name, name)) {
            return true;
        }
    }
    return false;
}

static Status gather_entries(Arena *arena, const Figure *figure, Legend *legend) {
    const char *names[MAX_ENTRIES + 1];
    size_t omitted = 0;
    NEW(arena, legend->series, COUNT_OF(names));
    for (size_t i = 0; i < figure->series_count; i++) {
        const Series *series = &figure->series[i];
        if (series->name == NULL || series->count == 0 ||
            is_listed(legend->series, legend->count, series->name)) {
            continue;
        }
        if (legend->count == MAX_ENTRIES) {
            omitted++;
        } else {
            names[legend->count] = series->name;
            legend->series[legend->count++] = series;
            const bool is_long = is_line(series) || is_rule(series);
            legend->key_width = fmax(legend->key_width, is_long ? LINE_KEY_WIDTH : SPOT_KEY_WIDTH);
        }
    }
    if (omitted > 0) {
        TRY(allocated(names[legend->count++] = arena_format(arena, "and %zu more", omitted)));
    }
    TRY(short_names(arena, names, legend->count, &legend->names));
    for (size_t i = 0; i < legend->count && i < MAX_ENTRIES; i++) {
        const char *remark = legend->series[i]->remark;
        if (remark != NULL) {
            TRY(allocated(legend->names[i] =
                              arena_format(arena, "%s: %s", legend->names[i], remark)));
        }
    }
    return ASSAY_OK;
}

/* Sets where each column starts, from 0, and returns the width of them all. */
static double set_columns(Legend *legend, size_t columns) {
    double width = 0;
    legend->columns = columns;
    for (size_t column = 0; column < columns; column++) {
        double widest = 0;
        for (size_t i = column; i < legend->count; i += columns) {
            widest = fmax(widest, text_extent(legend->names[i], SMALL_TEXT_SIZE));
        }
        legend->starts[column] = width;
        width += legend->key_width + KEY_GAP + widest + COLUMN_GAP;
    }
    return width - COLUMN_GAP;
}

Status legend_lay_out(Chart *chart, double *height) {
    Legend *legend = &chart->legend;
    TRY(gather_entries(chart->sheet.arena, chart->figure, legend));
    NEW(chart->sheet.arena, legend->starts, legend->count);
    double width = 0;
    size_t rows = 0;
    while (rows < legend->count && (rows == 0 || width > chart->sheet.width - 2 * MARGIN)) {
        rows++;
        width = set_columns(legend, (legend->count + rows - 1) / rows);
    }
    TRY(sheet_set_width(&chart->sheet, fmax(chart->sheet.width, width + 2 * MARGIN)));
    const double left = fmin(chart->frame.left, chart->sheet.width - MARGIN - width);
    for (size_t column = 0; column < legend->columns; column++) {
        legend->starts[column] += left;
    }
    legend->top = chart->sheet.top;
    *height = rows > 0 ? (double)rows * LINE_HEIGHT + GAP_BELOW : 0;
    return ASSAY_OK;
}

static void draw_key(const Chart *chart, const Series *series, Point middle) {
    Buffer *svg = chart->sheet.svg;
    start_series_group(svg, "key", series);
    buffer_add(svg, ">");
    if (is_box(series)) {
        start_box(svg, (Box){middle.x - 7, middle.y - 5, middle.x + 7, middle.y + 5});
        buffer_add(svg, "/>");
    } else if (series->mark != MARK_POINTS) {
        buffer_add(svg, "<path d=\"");
        path_rule(svg, (Point){middle.x - LINE_KEY_WIDTH / 2.0, middle.y},
                  (Point){middle.x + LINE_KEY_WIDTH / 2.0, middle.y});
        buffer_add(svg, "\"");
        add_stroke(svg, series, chart->varies_dashes);
        buffer_add(svg, "/>");
    }
    if (series->mark == MARK_POINTS || series->mark == MARK_TRACE) {
        start_symbol(svg, series, middle, fmax(mark_radius(series), 3));
        add_symbol_paint(svg, series);
        buffer_add(svg, "/>");
    }
    buffer_add(svg, "</g>");
}

void legend_draw(const Chart *chart) {
    const Legend *legend = &chart->legend;
    Buffer *svg = chart->sheet.svg;
    buffer_format(svg, "<g class=\"legend\" font-size=\"%d\">\n", SMALL_TEXT_SIZE);
    for (size_t i = 0; i < legend->count; i++) {
        const Series *series = legend->series[i];
        const size_t row = i / legend->columns;
        const Point at = {legend->starts[i % legend->columns],
                          legend->top + ((double)row + 0.5) * LINE_HEIGHT};
        if (series != NULL) {
            draw_key(chart, series, (Point){at.x + legend->key_width / 2.0, at.y});
        }
        draw_label(svg, (Label){.text = legend->names[i],
                                .whole = series != NULL ? series->name : NULL,
                                .at = {at.x + legend->key_width + KEY_GAP, at.y}});
    }
    buffer_add(svg, "</g>\n");
}
