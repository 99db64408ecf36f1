/* The critical-difference diagram (Demsar 2006, figure 1). */
#include "report/plot/chart.h"

enum {
    AXIS_LENGTH = 360,
    MIN_AXIS_LENGTH = 140,
    ELBOW = 12, /* how far a model's line runs past the axis */
    BAR_PITCH = 7,
    BAR_OVERHANG = 3,
    RULER_HEIGHT = 30,
    MAX_ON_WHOLE_AXIS = 12 /* with more models, the axis covers only the ranks that occur */
};

typedef struct Diagram {
    const RankDiagram *ranks;
    Buffer *svg;
    const char **names;
    double rank_width; /* of the number beside each name */
    size_t left_count;
    Axis axis;
    Scale scale;
    double last_rank; /* where the axis ends; the scale may go on, to hold the ruler */
    double axis_y;
    size_t *bar_rows; /* by model, from 1; 0 if no bar starts there */
    size_t bar_row_count;
} Diagram;

static bool has_ruler(const RankDiagram *ranks) {
    return isfinite(ranks->critical_difference) && ranks->critical_difference > 0;
}

static double rank_pixel(const Diagram *diagram, size_t model) {
    return scale_pixel(&diagram->scale, diagram->ranks->mean_ranks[model]);
}

static void fit_axis(Diagram *diagram, double left, double length) {
    const RankDiagram *ranks = diagram->ranks;
    const size_t count = ranks->model_count;
    const bool is_whole = count <= MAX_ON_WHOLE_AXIS;
    const double first = is_whole ? 1 : floor(ranks->mean_ranks[0]);
    diagram->last_rank =
        fmax(first + 1, is_whole ? (double)count : ceil(ranks->mean_ranks[count - 1]));
    const double last =
        fmax(diagram->last_rank, has_ruler(ranks) ? first + ranks->critical_difference : 0);
    diagram->axis = (Axis){.minimum = first, .maximum = last, .is_whole = true};
    diagram->scale = scale_fit(&diagram->axis, (Extent){.least = first, .most = last});
    scale_choose_ticks(&diagram->scale, length, true);
    diagram->scale.start = left;
    diagram->scale.end = left + length;
}

/* A bar within another is left out. Each of the rest takes the first row in which it is clear. */
static Status stack_bars(Arena *arena, Diagram *diagram) {
    const RankDiagram *ranks = diagram->ranks;
    double *row_ends = NULL;
    NEW(arena, row_ends, ranks->model_count);
    NEW(arena, diagram->bar_rows, ranks->model_count);
    for (size_t i = 0, reached = 0; i < ranks->model_count; i++) {
        const size_t end = ranks->bar_ends[i];
        if (end <= i || end <= reached) {
            continue;
        }
        size_t row = 0;
        while (row_ends[row] + 4 * BAR_OVERHANG > rank_pixel(diagram, i) &&
               row < diagram->bar_row_count) {
            row++;
        }
        row_ends[row] = rank_pixel(diagram, end);
        diagram->bar_rows[i] = row + 1;
        diagram->bar_row_count += row == diagram->bar_row_count;
        reached = end;
    }
    return ASSAY_OK;
}

static void draw_axis(const Diagram *diagram) {
    Buffer *svg = diagram->svg;
    const Scale *scale = &diagram->scale;
    const double y = diagram->axis_y;
    const double end = scale_pixel(scale, diagram->last_rank);
    size_t count = 0;
    buffer_add(svg, "<path fill=\"none\" stroke=\"currentColor\" d=\"");
    path_rule(svg, (Point){scale->start, y}, (Point){end, y});
    for (; count < scale->tick_count && scale->ticks[count].value <= diagram->last_rank; count++) {
        const double x = scale_pixel(scale, scale->ticks[count].value);
        path_rule(svg, (Point){x, y - TICK_LENGTH}, (Point){x, y});
    }
    buffer_add(svg, "\"/>\n");
    for (size_t i = 0; i < count; i++) {
        draw_label(svg, (Label){.text = scale->ticks[i].label.text,
                                .at = {scale_pixel(scale, scale->ticks[i].value), y - 13},
                                .anchor = ANCHOR_MIDDLE});
    }
    draw_label(svg, (Label){.text = "Mean rank (1 is best)",
                            .at = {(scale->start + end) / 2, y - 15 - LINE_HEIGHT},
                            .anchor = ANCHOR_MIDDLE});
}

static Status draw_ruler(Arena *arena, const Diagram *diagram, double top) {
    Buffer *svg = diagram->svg;
    const double difference = diagram->ranks->critical_difference;
    const double ends[] = {diagram->scale.start,
                           scale_pixel(&diagram->scale, diagram->scale.first + difference)};
    const double y = top + LINE_HEIGHT + TICK_LENGTH;
    const char *text =
        arena_format(arena, "Critical difference: %s", number_fixed(difference, 2).text);
    TRY(allocated(text));
    draw_label(svg, (Label){.text = text, .at = {ends[0], top + LINE_HEIGHT / 2.0}});
    buffer_add(svg, "<path fill=\"none\" stroke=\"currentColor\" d=\"");
    path_rule(svg, (Point){ends[0], y}, (Point){ends[1], y});
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        path_rule(svg, (Point){ends[i], y - 3}, (Point){ends[i], y + 3});
    }
    buffer_add(svg, "\"/>\n");
    return ASSAY_OK;
}

static double names_top(const Diagram *diagram) {
    return diagram->axis_y + (double)(diagram->bar_row_count + 1) * BAR_PITCH + TICK_LENGTH;
}

/* The better half is named on the left, and the outermost models first, so that no lines cross. */
static void draw_model(const Diagram *diagram, size_t model) {
    Buffer *svg = diagram->svg;
    const RankDiagram *ranks = diagram->ranks;
    const bool is_left = model < diagram->left_count;
    const size_t row = is_left ? model : ranks->model_count - 1 - model;
    const double outward = is_left ? -1 : 1;
    const Point corner = {rank_pixel(diagram, model),
                          names_top(diagram) + ((double)row + 0.5) * LINE_HEIGHT};
    const double edge =
        is_left ? diagram->scale.start : scale_pixel(&diagram->scale, diagram->last_rank);
    const NumberText rank = number_fixed(ranks->mean_ranks[model], 2);
    buffer_add(svg, "<path fill=\"none\" stroke=\"currentColor\" stroke-opacity=\"0.55\" "
                    "stroke-width=\"0.8\" d=\"");
    path_rule(svg, (Point){corner.x, diagram->axis_y}, corner);
    path_step(svg, 'L', (Point){edge + outward * ELBOW, corner.y});
    buffer_add(svg, "\"/><g fill-opacity=\"0.7\">");
    Label label = {.text = rank.text,
                   .at = {edge + outward * (ELBOW + TICK_LENGTH), corner.y},
                   .anchor = is_left ? ANCHOR_END : ANCHOR_START};
    draw_label(svg, label);
    buffer_add(svg, "</g>");
    label.text = diagram->names[model];
    label.whole = ranks->models[model];
    label.at.x += outward * diagram->rank_width;
    draw_label(svg, label);
}

static void draw_bars(const Diagram *diagram) {
    Buffer *svg = diagram->svg;
    start_series_group(svg, "series", &(Series){0});
    buffer_add(svg, " stroke=\"currentColor\" stroke-width=\"3.5\" stroke-linecap=\"round\">\n");
    for (size_t i = 0; i < diagram->ranks->model_count; i++) {
        const size_t end = diagram->ranks->bar_ends[i];
        const double y = diagram->axis_y + (double)diagram->bar_rows[i] * BAR_PITCH + 2;
        if (diagram->bar_rows[i] > 0) {
            buffer_add(svg, "<path class=\"bar\" d=\"");
            path_rule(svg, (Point){rank_pixel(diagram, i) - BAR_OVERHANG / 2.0, y},
                      (Point){rank_pixel(diagram, end) + BAR_OVERHANG / 2.0, y});
            buffer_add(svg, "\"><title>Not told apart: from ");
            add_escaped(svg, diagram->ranks->models[i]);
            buffer_add(svg, " to ");
            add_escaped(svg, diagram->ranks->models[end]);
            buffer_add(svg, "</title></path>\n");
        }
    }
    buffer_add(svg, "</g>\n");
}

Status rank_diagram_draw(Sheet *sheet) {
    const RankDiagram *ranks = sheet->figure->ranks;
    const size_t half = (ranks->model_count + 1) / 2;
    Diagram diagram = {.ranks = ranks, .svg = sheet->svg, .left_count = half};
    TRY(short_names(sheet->arena, ranks->models, ranks->model_count, &diagram.names));
    diagram.rank_width =
        text_extent(number_fixed((double)ranks->model_count, 2).text, TEXT_SIZE) + TICK_LENGTH;
    const double side = MARGIN + ELBOW + TICK_LENGTH + diagram.rank_width;
    const double left = side + widest_extent(diagram.names, half, TEXT_SIZE);
    const double right =
        side + widest_extent(diagram.names + half, ranks->model_count - half, TEXT_SIZE);
    fit_axis(&diagram, left,
             sheet->paper == NULL
                 ? AXIS_LENGTH
                 : fmax(MIN_AXIS_LENGTH, floor(sheet->paper->width - left - right)));
    TRY(stack_bars(sheet->arena, &diagram));
    TRY(sheet_set_width(sheet, diagram.scale.end + right));
    diagram.axis_y =
        sheet->top + (has_ruler(ranks) ? RULER_HEIGHT : 0) + 2 * LINE_HEIGHT + TICK_LABEL_GAP;
    sheet_start(sheet, names_top(&diagram) + (double)half * LINE_HEIGHT + MARGIN);
    sheet_add_heading(sheet);
    if (has_ruler(ranks)) {
        TRY(draw_ruler(sheet->arena, &diagram, sheet->top));
    }
    draw_axis(&diagram);
    for (size_t model = 0; model < ranks->model_count; model++) {
        draw_model(&diagram, model);
    }
    draw_bars(&diagram);
    return ASSAY_OK;
}
