/* Draws a figure as SVG. docs/figures.md lists the classes and attributes that a page may use. */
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

#endif
