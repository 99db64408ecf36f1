/* The catalog of output formats. */
#include "report/format.h"

#include "report/tree.h"

static const Entry *const formats[] = {
    &text_format.entry,     &json_format.entry,  &csv_format.entry,
    &markdown_format.entry, &latex_format.entry, &svg_format.entry,
    &png_format.entry,      &pdf_format.entry,   &html_format.entry};

const Catalog format_catalog = {.noun = "format", .entries = formats, .count = COUNT_OF(formats)};

Status report_render_status(const Context *context, const Report *report, const Buffer *output) {
    TRY(arena_status(context->arena));
    return output->out_of_memory || report->out_of_memory ? ASSAY_OUT_OF_MEMORY : ASSAY_OK;
}

Status report_render(Context *context, const Report *report, const char *format, Buffer *output) {
    Spec spec;
    TRY(spec_parse(context, &format_catalog, format, &spec));
    TRY(((const Format *)spec.entry)->render(context, report, spec.settings, output));
    return report_render_status(context, report, output);
}
