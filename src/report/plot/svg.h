/* Draws a figure as SVG. docs/reference/output.md lists the classes and attributes for pages. */
#ifndef ASSAY_REPORT_PLOT_SVG_H
#define ASSAY_REPORT_PLOT_SVG_H

#include "base/text.h"
#include "report/figure.h"

typedef enum SvgUse {
    SVG_STANDALONE, /* a file: white ground, the caption as its description */
    SVG_UNTITLED,   /* the same without a printed title, for a paper */
    SVG_INLINE      /* in a page, which prints the title and caption itself */
} SvgUse;

/* `number` keeps the ids of the figures in one page apart. */
MUST_USE Status svg_write(Context *context, const Figure *figure, SvgUse use, size_t number,
                          Buffer *output);

/* In pixels. */
typedef struct Paper {
    double width;
    double height;
} Paper;

/* Lays the figure out for the paper's width, and leaves there the size that it came to, which is
 * wider only if its names or categories need that. */
MUST_USE Status svg_write_on_paper(Context *context, const Figure *figure, SvgUse use, Paper *paper,
                                   Buffer *output);

/* With no name, the main one. */
MUST_USE Status svg_find_figure(Context *context, const Report *report, const char *name,
                                const Figure **figure);

#endif
