/* Output formats. Each is one file, and one row in catalog.c. */
#ifndef ASSAY_REPORT_FORMAT_H
#define ASSAY_REPORT_FORMAT_H

#include "base/catalog.h"
#include "report/report.h"

typedef struct Format {
    Entry entry;
    const char *extension; /* of a file in this format: ".json" */
    bool is_binary;
    Status (*render)(Context *context, const Report *report, const void *settings, Buffer *output);
} Format;

extern const Format csv_format;
extern const Format html_format;
extern const Format json_format;
extern const Format latex_format;
extern const Format markdown_format;
extern const Format pdf_format;
extern const Format png_format;
extern const Format svg_format;
extern const Format text_format;
extern const Catalog format_catalog;

/* Appends a finished report in the format that the spec names. */
MUST_USE Status report_render(Context *context, const Report *report, const char *format,
                              Buffer *output);

/* Whether memory ran out anywhere in a rendering. */
MUST_USE Status report_render_status(const Context *context, const Report *report,
                                     const Buffer *output);

#endif
