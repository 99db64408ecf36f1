/* A whole figure as SVG, and the format that writes one. */
#include "report/format.h"
#include "report/plot/chart.h"

/* For a script that moves marks: two values, and the pixels at which they lie. */
static void add_mapping(Buffer *svg, const char *name, const Scale *scale) {
    buffer_format(svg, " data-%s=\"%s %s %s %s\"", name, number_exact(scale->first).text,
                  number_exact(scale->last).text, pixels(scale->start).text,
                  pixels(scale->end).text);
    if (scale->axis->is_logarithmic) {
        buffer_format(svg, " data-%s-log=\"yes\"", name);
    }
}

static Status draw_chart(const Sheet *sheet) {
    Chart chart = {.sheet = *sheet, .figure = sheet->figure};
    TRY(chart_lay_out(&chart));
    sheet_start(&chart.sheet, chart.height);
    add_mapping(sheet->svg, "x", &chart.x);
    add_mapping(sheet->svg, "y", &chart.y);
    sheet_add_heading(&chart.sheet);
    legend_draw(&chart);
    grid_draw(&chart);
    axes_draw(&chart);
    marks_draw(&chart);
    return labels_draw(&chart);
}

static Status draw(Sheet sheet) {
    TRY(sheet.figure->ranks != NULL ? rank_diagram_draw(&sheet) : draw_chart(&sheet));
    buffer_add(sheet.svg, "</svg>\n");
    return sheet.svg->out_of_memory ? ASSAY_OUT_OF_MEMORY : ASSAY_OK;
}

Status svg_write(Context *context, const Figure *figure, SvgUse use, size_t number,
                 Buffer *output) {
    return draw((Sheet){context->arena, output, figure, use, .number = number});
}

Status svg_write_on_paper(Context *context, const Figure *figure, SvgUse use, Paper *paper,
                          Buffer *output) {
    return draw((Sheet){context->arena, output, figure, use, .paper = paper});
}

Status svg_find_figure(Context *context, const Report *report, const char *name,
                       const Figure **figure) {
    TextList names = {0};
    for (size_t i = 0; i < report->block_count; i++) {
        *figure = report->blocks[i].figure;
        if (*figure != NULL && (name == NULL || text_equal_loosely(name, (*figure)->name))) {
            return ASSAY_OK;
        }
        TRY(*figure == NULL ? ASSAY_OK : text_list_add(context->arena, &names, (*figure)->name));
    }
    if (!report->wants_figures) {
        return BAD_USAGE(context, "this report was made without figures; set the option 'figures'");
    }
    if (names.count == 0) {
        return BAD_INPUT(context, "these results give no figure; use another format");
    }
    return BAD_USAGE(context, "this report has no figure '%s'; %s", name,
                     suggest_name(context->arena, name, names.items, names.count));
}

typedef struct SvgSettings {
    const char *figure;
    bool title;
} SvgSettings;

static Status render(Context *context, const Report *report, const void *given, Buffer *output) {
    const SvgSettings *settings = given;
    const Figure *figure = NULL;
    TRY(svg_find_figure(context, report, settings->figure, &figure));
    size_t number = 0;
    for (const Block *block = report->blocks; block->figure != figure; block++) {
        number += block->figure != NULL;
    }
    return svg_write(context, figure, settings->title ? SVG_STANDALONE : SVG_UNTITLED, number,
                     output);
}

static const Parameter parameters[] = {
    {PARAMETER(TEXT, "figure", SvgSettings, figure),
     .help = "the figure to draw, in place of the main one; a wrong name lists them"},
    {PARAMETER(SWITCH, "title", SvgSettings, title), .fallback = "yes",
     .help = "print the title; a paper has its own caption"},
    {0},
};

const Format svg_format = {
    .entry = {"svg", "one figure, for a paper or a slide", parameters, sizeof(SvgSettings)},
    .extension = ".svg",
    .render = render,
};
